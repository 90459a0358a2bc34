//! The states of a variable.
//!
//! A variable is one small allocation that its writer and its first reader share:
//!
//! ```text
//! Unbound --bind, fail, forward or drop the writer--> Settled --await--> Read
//! Unbound or Settled --clone the reader, or wait for the readers to leave--> Shared
//! ```
//!
//! Each further reader has a cell of its own, `Shared` from the start, which leads to the
//! [`Readers`] that they have in common. So the usual variable pays nothing for the general one.

use std::mem;
use std::sync::Arc;
use std::task::Waker;

use super::Var;
use super::readers::Readers;
use super::timer::Timer;
use crate::engine::kernel::cause::Cause;
use crate::engine::kernel::pair::Pair;
use crate::engine::kernel::sync::Id;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::waker;
use crate::engine::stall::{Origin, Site};
use crate::engine::{Awaited, Error, WaitKind};

pub(super) type Cell<T> = Pair<State<T>>;

pub(super) enum State<T> {
    Unbound {
        reader: Option<Waker>,
        marks: Marks,
    },
    Settled(Outcome<T>),
    Shared(Arc<Readers<T>>, Option<Ticket>),
    /// The reader has taken the outcome, or left.
    Read,
}

pub(super) enum Outcome<T> {
    Bound(T),
    Failed(Error),
    /// The writer was dropped, perhaps because its owner failed, and perhaps in a message that
    /// nobody had read.
    Dropped {
        cause: Option<Cause>,
        unread: bool,
    },
    Forwarded(Var<T>),
    Timed(Box<Timer<T>>),
}

/// What is known of a variable before it is bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    flags: u8,
    /// The stream of a reply, or the goal of a result.
    origin: Id,
}

impl Marks {
    /// An end was declared to be outside any closed scope.
    const OUTSIDE: u8 = 1;
    const REPLY: u8 = 2;
    const RESULT: u8 = 4;
    /// The reply is passed on to a client, whose own request has been read whatever becomes of this.
    const PASSED_ON: u8 = 8;

    #[inline]
    pub fn reply(stream: Id, outside: bool) -> Self {
        let flags = Self::REPLY | if outside { Self::OUTSIDE } else { 0 };
        Self {
            flags,
            origin: stream,
        }
    }

    #[inline]
    pub fn result(goal: Id) -> Self {
        Self {
            flags: Self::RESULT,
            origin: goal,
        }
    }

    pub fn is_outside(self) -> bool {
        self.flags & Self::OUTSIDE != 0
    }

    pub fn is_reply(self) -> bool {
        self.flags & Self::REPLY != 0
    }

    /// Whether the reader's own request was sent on `stream`.
    pub fn was_asked_on(self, stream: Option<Id>) -> bool {
        self.flags & (Self::REPLY | Self::PASSED_ON) == Self::REPLY && stream == Some(self.origin)
    }

    pub fn pass_on(&mut self) {
        self.flags |= Self::PASSED_ON;
    }

    pub fn describe<T>(self, site: Site, id: Id) -> (Awaited, bool) {
        let mut awaited = Awaited::new::<T>(WaitKind::Variable, site, id);
        if self.is_reply() {
            awaited.origin = Origin::Reply(self.origin);
        } else if self.flags & Self::RESULT != 0 {
            awaited.origin = Origin::Goal(self.origin);
        }
        (awaited, self.is_outside())
    }
}

impl<T> State<T> {
    pub fn readers(&self) -> Option<Arc<Readers<T>>> {
        match self {
            Self::Shared(readers, _) => Some(readers.clone()),
            _ => None,
        }
    }

    #[inline]
    pub fn take_for_reader(&mut self) -> Self {
        match self {
            // The writer may still need the way to the other readers.
            Self::Shared(readers, ticket) => Self::Shared(readers.clone(), *ticket),
            _ => mem::replace(self, Self::Read),
        }
    }
}

/// Reaches the marks of a variable, unless it is settled.
pub(super) fn with_marks<T, R>(cell: &Cell<T>, access: impl Fn(&mut Marks) -> R) -> Option<R> {
    let own = cell.with(|state| match state {
        State::Unbound { marks, .. } => Ok(access(marks)),
        other => Err(other.readers()),
    });
    own.map_or_else(|readers| readers?.with_marks(access), Some)
}

/// Readers that already wait are woken, to wait again under the new rule.
pub(super) fn declare_outside<T>(cell: &Cell<T>) {
    with_marks(cell, |marks| marks.flags |= Marks::OUTSIDE);
    let (reader, readers) = cell.with(|state| match state {
        State::Unbound { reader, .. } => (reader.take(), None),
        other => (None, other.readers()),
    });
    waker::wake(reader);
    readers.inspect(|readers| readers.wake_all());
}

/// Moves a variable's state to [`Readers`], if it is not there yet. Gives nothing if its one reader
/// has left.
pub(super) fn share<T>(cell: &Cell<T>) -> Option<Arc<Readers<T>>> {
    if let Some(readers) = cell.with(|state| state.readers()) {
        return Some(readers);
    }
    let mut fresh = Arc::new(Readers::new(cell.id()));
    let (readers, waiting) = cell.with(|state| {
        let adopter = Arc::get_mut(&mut fresh).expect("it is not shared yet");
        let waiting = match state.take_for_reader() {
            State::Unbound { reader, marks } => {
                adopter.adopt(marks, None);
                reader
            }
            State::Settled(outcome) => {
                adopter.adopt(Marks::default(), Some(outcome));
                None
            }
            State::Shared(readers, _) => return (Some(readers), None),
            State::Read => return (None, None),
        };
        *state = State::Shared(fresh.clone(), None);
        (Some(fresh.clone()), waiting)
    });
    waker::wake(waiting);
    readers
}
