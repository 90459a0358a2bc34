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
use crate::engine::kernel::goal_id::{GoalId, PackedGoalId};
use crate::engine::kernel::pair::Pair;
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
    Read(Marks),
}

pub(super) enum Outcome<T> {
    Bound(T),
    Failed(Error),
    /// The writer was dropped, perhaps because its owner failed.
    Dropped(Cause),
    Forwarded(Var<T>),
    Timed(Box<Timer<T>>),
}

/// What is known of a variable before it is bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    flags: u8,
    /// The goal whose result this is, once it has a place.
    pub goal: PackedGoalId,
}

impl Marks {
    /// An end was declared to be outside any closed scope.
    pub const OUTSIDE: u8 = 1;
    /// The goal whose result this is was aborted through its handle.
    pub const ABORTED: u8 = 2;
    /// A closed scope knows the stream on which the writer was sent.
    pub const REPLY: u8 = 4;

    #[inline]
    pub fn new(goal: PackedGoalId) -> Self {
        Self { flags: 0, goal }
    }

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    pub fn set(&mut self, flag: u8) {
        self.flags |= flag;
    }

    pub fn describe<T>(self, site: Site, id: usize) -> (Awaited, bool) {
        let mut awaited = Awaited::new::<T>(WaitKind::Variable, site, id);
        awaited.origin = match self.goal.get() {
            Some(goal) => Origin::Goal(goal.bits()),
            None if self.has(Self::REPLY) => Origin::Reply,
            None => Origin::Unknown,
        };
        (awaited, self.has(Self::OUTSIDE))
    }
}

impl<T> State<T> {
    pub fn readers(&self) -> Option<Arc<Readers<T>>> {
        match self {
            Self::Shared(readers, _) => Some(readers.clone()),
            _ => None,
        }
    }

    /// Makes a goal the reader to be woken, if the variable is unbound and has no other.
    #[inline]
    pub fn park_first(&mut self, goal: GoalId) -> bool {
        let Self::Unbound { reader, .. } = self else {
            return false;
        };
        let reader = reader.get_or_insert_with(|| waker::for_goal(goal));
        waker::goal_of(reader) == Some(goal)
    }

    #[inline]
    pub fn take_for_reader(&mut self) -> Self {
        match self {
            // The writer may still need the way to the other readers.
            Self::Shared(readers, ticket) => Self::Shared(readers.clone(), *ticket),
            Self::Unbound { marks, .. } => {
                let left = Self::Read(*marks);
                mem::replace(self, left)
            }
            _ => mem::replace(self, Self::Read(Marks::default())),
        }
    }
}

/// Reaches the marks of a variable, unless it is settled.
pub(super) fn with_marks<T, R>(cell: &Cell<T>, access: impl Fn(&mut Marks) -> R) -> Option<R> {
    let own = cell.with(|state| match state {
        State::Unbound { marks, .. } | State::Read(marks) => Ok(access(marks)),
        other => Err(other.readers()),
    });
    own.map_or_else(|readers| readers?.with_marks(access), Some)
}

/// Readers that already wait are woken, to wait again under the new rule.
pub(super) fn declare_outside<T>(cell: &Cell<T>) {
    with_marks(cell, |marks| marks.set(Marks::OUTSIDE));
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
            State::Read(_) => return (None, None),
        };
        *state = State::Shared(fresh.clone(), None);
        (Some(fresh.clone()), waiting)
    });
    waker::wake(waiting);
    readers
}
