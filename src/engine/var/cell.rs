//! The states of a variable, which is one small allocation that its writer and its readers own.
//!
//! ```text
//! Unbound --the writer leaves--> Bound, Failed or Forwarded --the last reader takes that--> Read
//! ```
//!
//! The usual variable has one reader, and pays nothing for the rest. With a second, its state moves
//! into [`Shared`], and each further reader is a cell of its own, a `Seat`.

use std::mem;
use std::sync::Arc;
use std::task::Waker;

use super::Var;
use crate::engine::kernel::{Counted, Id, Mutex, Ticket, Waiters, cause::Cause, waker};
use crate::engine::{Awaited, Error, Site, WaitKind};

pub(super) type Cell<T> = Counted<State<T>>;

pub(super) enum State<T> {
    /// With the waker of the first reader.
    Unbound(Option<Waker>, Marks),
    Bound(T),
    /// Without a cause, the writer was just dropped. The flag says that nobody had read its message.
    Failed(Option<Cause>, bool),
    Forwarded(Var<T>),
    Read,
    Shared(Box<Shared<T>>),
    Seat(Cell<T>, Option<Ticket>),
    /// A settled state that readers copy. That runs a user's code, and the value need not be `Sync`.
    Common(Arc<Mutex<Self>>),
}

pub(super) struct Shared<T> {
    pub state: State<T>,
    /// The seats that wait, and the writer while it waits for the readers to leave.
    pub waiters: Waiters,
    pub writer: Option<Ticket>,
    pub copy: Option<fn(&T) -> T>,
}

/// What is known of a variable before it is bound.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub site: Site,
    pub role: Role,
    /// The stream of a reply, or the goal of a result.
    pub origin: Id,
    /// An end was declared to be outside any closed scope.
    pub outside: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Role {
    Plain,
    Reply,
    /// A reply that is passed on to a client, whose own request has been read whatever becomes of this.
    PassedOn,
    Result,
    /// Time binds it, so waiting for it is like waiting for a timer of tokio's.
    Timer,
}

impl Marks {
    pub fn describe<T>(self, kind: WaitKind, end: Id) -> Awaited {
        let is_known = kind == WaitKind::Variable && self.role != Role::Plain;
        let mut awaited = Awaited::new::<T>(kind, self.site, end, self.outside);
        awaited.holder = is_known.then_some(self.origin);
        awaited
    }
}

/// Reaches the variable that a cell stands for.
pub(super) fn resolve<T, R>(cell: &Cell<T>, access: impl Fn(&Cell<T>) -> R) -> R {
    let seated = cell.with(|state, _| match state {
        State::Seat(variable, _) => Some(variable.clone()),
        _ => None,
    });
    access(seated.as_ref().unwrap_or(cell))
}

/// Changes the marks of a variable that is unbound. Whoever waits for it has to do so anew.
pub(super) fn mark<T>(cell: &Option<Cell<T>>, change: impl Fn(&mut Marks)) {
    let Some(cell) = cell else { return };
    let update = |state: &mut State<T>, _| {
        let (state, waiters) = state.parts();
        let mut wakers = waiters.map(Waiters::take_all).unwrap_or_default();
        if let State::Unbound(reader, marks) = state {
            change(marks);
            wakers.extend(reader.take());
        }
        wakers
    };
    waker::wake_all(resolve(cell, |variable| variable.with(update)));
}

impl<T> State<T> {
    pub fn failed(error: Error) -> Self {
        Self::Failed(Some(Cause::known(error)), false)
    }

    #[inline(always)]
    pub fn parts(&mut self) -> (&mut Self, Option<&mut Waiters>) {
        match self {
            Self::Shared(shared) => (&mut shared.state, Some(&mut shared.waiters)),
            own => (own, None),
        }
    }

    pub fn marks(&mut self) -> Option<Marks> {
        match self.parts().0 {
            Self::Unbound(_, marks) => Some(*marks),
            _ => None,
        }
    }

    pub fn shared(&mut self) -> &mut Shared<T> {
        if let Self::Shared(shared) = self {
            return shared;
        }
        *self = Self::Shared(Box::new(Shared {
            state: mem::replace(self, Self::Read),
            waiters: Waiters::default(),
            writer: None,
            copy: None,
        }));
        self.shared()
    }

    /// For the last reader.
    pub fn take(&mut self) -> Self {
        match mem::replace(self.parts().0, Self::Read) {
            Self::Common(common) => common.lock().take(),
            own => own,
        }
    }

    /// For any other reader.
    pub fn common(&mut self) -> Arc<Mutex<Self>> {
        let common = match mem::replace(self, Self::Read) {
            Self::Common(common) => common,
            own => Arc::new(Mutex::new(own)),
        };
        *self = Self::Common(common.clone());
        common
    }

    pub fn copy(&self, copy: fn(&T) -> T) -> Self {
        match self {
            Self::Bound(value) => Self::Bound(copy(value)),
            Self::Failed(cause, unread) => Self::Failed(cause.clone(), *unread),
            Self::Forwarded(source) => Self::Forwarded(source.share(copy)),
            _ => unreachable!("only a settled state is copied"),
        }
    }
}
