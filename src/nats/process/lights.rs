//! `lo:game`'s events, between machines.

use serde::{Deserialize, Serialize};

use super::{IncomingSlots, Message, OutgoingSlots};
use crate::lights::{Event, EventKind};

/// An [`Event`] without its reply slot.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body {
    Click(i32, i32),
    Redraw,
    Undo,
    Restart,
    Scramble(u64),
    Hint,
    Progress,
}

impl Message for Event {
    const KIND: &'static str = "lo:game 1";

    type Body = Body;

    fn pack(self, slots: &mut OutgoingSlots) -> Body {
        let ((), body) = match self.0 {
            EventKind::Click(row, col, out) => (slots.keep(out), Body::Click(row, col)),
            EventKind::Redraw(out) => (slots.keep(out), Body::Redraw),
            EventKind::Undo(out) => (slots.keep(out), Body::Undo),
            EventKind::Restart(out) => (slots.keep(out), Body::Restart),
            EventKind::Scramble(seed, out) => (slots.keep(out), Body::Scramble(seed)),
            EventKind::Hint(out) => (slots.keep(out), Body::Hint),
            EventKind::Progress(out) => (slots.keep(out), Body::Progress),
        };
        body
    }

    fn unpack(body: Body, slots: &mut IncomingSlots) -> Self {
        match body {
            Body::Click(row, col) => Self::click(row, col, slots.make()),
            Body::Redraw => Self::redraw(slots.make()),
            Body::Undo => Self::undo(slots.make()),
            Body::Restart => Self::restart(slots.make()),
            Body::Scramble(seed) => Self::scramble(seed, slots.make()),
            Body::Hint => Self::hint(slots.make()),
            Body::Progress => Self::progress(slots.make()),
        }
    }
}
