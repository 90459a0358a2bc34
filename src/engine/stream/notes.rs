//! What some messages have besides their content: urgency, and the span of their sender.

use std::task::Waker;

use super::channel::{FORKED, Kind, NOTES, ON_DEMAND, State};
use crate::engine::kernel::traced::Request;

#[derive(Default)]
pub(super) struct Note {
    pub request: Option<Request>,
    /// It overtook the others, and has no place.
    pub urgent: bool,
}

impl<T> State<T> {
    /// Adds the note for the message that is about to be put at `index`.
    #[cold]
    pub fn add_note(&mut self, index: usize, note: Note) {
        self.irregular |= NOTES;
        let notes = &mut self.extras().notes;
        notes.resize_with(notes.len().max(index), Note::default);
        notes.insert(index, note);
    }

    /// Puts a message ahead of all but earlier urgent ones.
    pub fn overtake(&mut self, message: T, note: Note) {
        let extras = self.extras();
        let index = extras.urgent_at;
        extras.urgent_at += usize::from(note.urgent);
        self.add_note(index, note);
        self.queue.insert(index, message);
    }

    /// Lets no later message overtake those that are there now, and gives their number. Those that a
    /// fork may take instead do not count.
    pub fn seal(&mut self, kind: Kind) -> usize {
        let length = self.queue.len() * usize::from(self.irregular & FORKED == 0);
        if length > 0 && kind == Kind::Inbox {
            self.irregular |= NOTES;
            self.extras().notes.resize_with(length, Note::default);
            self.extras().urgent_at = length;
        }
        length
    }

    /// Takes out the first message, which keeps its place until it is consumed or put back.
    pub fn lend(&mut self) -> Option<(T, Note)> {
        let (message, extras) = (self.queue.pop_front()?, self.extras());
        let note = extras.notes.pop_front().unwrap_or_default();
        extras.lent += 1;
        extras.urgent_at = extras.urgent_at.saturating_sub(1);
        if extras.notes.is_empty() {
            extras.notes.shrink_to(64);
            self.irregular &= !NOTES;
        }
        Some((message, note))
    }

    /// Takes back a message that was lent to a receiver.
    pub fn put_back(&mut self, message: T, note: Note) {
        self.extras().lent -= 1;
        if !note.urgent {
            return self.overtake(message, note);
        }
        self.extras().urgent_at += 1;
        self.add_note(0, note);
        self.queue.push_front(message);
    }

    /// A message that was lent has been received. Gives the sender to wake, if one gets a place by that.
    pub fn consume(&mut self, note: &Note) -> Option<Waker> {
        self.extras().lent -= 1;
        if note.urgent {
            return None;
        }
        if self.irregular & ON_DEMAND == 0 {
            return self.free_place();
        }
        self.demanded = false;
        let others_wait = !self.extras().turns.line.is_empty();
        others_wait.then(|| self.demand())?
    }
}
