//! `lo:game`'s events, between machines.

use super::{IncomingSlots, Message, OutgoingSlots};
use crate::lights::event::Kind;
use crate::lights::{Event, Request};

impl Message for Event {
    const KIND: &'static str = "lo:game 1";

    type Body = Request;

    fn pack(self, slots: &mut OutgoingSlots) -> Request {
        let ((), body) = match self.0 {
            Kind::Click(row, col, out) => (slots.keep(out), Request::Click(row, col)),
            Kind::Redraw(out) => (slots.keep(out), Request::Redraw),
            Kind::Undo(out) => (slots.keep(out), Request::Undo),
            Kind::Restart(out) => (slots.keep(out), Request::Restart),
            Kind::Scramble(seed, out) => (slots.keep(out), Request::Scramble(seed)),
            Kind::Hint(out) => (slots.keep(out), Request::Hint),
            Kind::Progress(out) => (slots.keep(out), Request::Progress),
        };
        body
    }

    fn unpack(body: Request, slots: &mut IncomingSlots) -> Self {
        match body {
            Request::Click(row, col) => Self::click(row, col, slots.make()),
            Request::Redraw => Self::redraw(slots.make()),
            Request::Undo => Self::undo(slots.make()),
            Request::Restart => Self::restart(slots.make()),
            Request::Scramble(seed) => Self::scramble(seed, slots.make()),
            Request::Hint => Self::hint(slots.make()),
            Request::Progress => Self::progress(slots.make()),
        }
    }
}
