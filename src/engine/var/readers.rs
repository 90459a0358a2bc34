//! What the readers of a variable have in common, once there are several.

use std::sync::Arc;
use std::task::{Poll, Waker};

use super::{Outcome, State, awaited};
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::waiters::{Ticket, Waiters};
use crate::engine::kernel::{cause, watch};
use crate::engine::stall::Site;

pub(super) struct Readers<T> {
    line: Mutex<Line>,
    /// Under a lock of its own, because copying a value may clone a reader of this very variable.
    outcome: Mutex<Option<Outcome<T>>>,
    copy: fn(&T) -> T,
}

struct Line {
    waiters: Waiters,
    readers: usize,
    settled: bool,
    outside: bool,
}

impl<T> Readers<T> {
    /// Takes over from the cell of a single reader, and gives that reader its ticket.
    pub fn adopt(state: State<T>, copy: fn(&T) -> T) -> (Arc<Self>, Ticket) {
        let (outcome, reader, outside) = match state {
            State::Unbound { reader, outside } => (None, reader, outside),
            State::Settled(outcome) => (Some(outcome), None, false),
            State::Shared(..) | State::Read => unreachable!("the cell has one reader"),
        };
        let mut waiters = Waiters::default();
        let ticket = waiters.ticket();
        if let Some(reader) = reader {
            waiters.wait(&mut Some(ticket), reader);
        }
        let line = Mutex::new(Line {
            waiters,
            readers: 1,
            settled: outcome.is_some(),
            outside,
        });
        (
            Arc::new(Self {
                line,
                outcome: Mutex::new(outcome),
                copy,
            }),
            ticket,
        )
    }

    pub fn admit(&self) -> Ticket {
        let mut line = self.line.lock();
        line.readers += 1;
        line.waiters.ticket()
    }

    /// Forgets a reader. The last one takes the outcome with it.
    pub fn leave(&self, ticket: Ticket) -> Option<Outcome<T>> {
        let mut line = self.line.lock();
        line.readers -= 1;
        let (_stale, last) = (line.waiters.leave(Some(ticket)), line.readers == 0);
        drop(line);
        if last {
            self.outcome.lock().take()
        } else {
            None
        }
    }

    pub fn any(&self) -> bool {
        self.line.lock().readers > 0
    }

    pub fn poll(&self, waker: &Waker, ticket: Ticket, site: Site) -> Poll<Outcome<T>> {
        let mut line = self.line.lock();
        if !line.settled {
            let waker = watch::park(waker, line.outside, || awaited::<T>(site));
            let _stale = line.waiters.wait(&mut Some(ticket), waker);
            drop(line);
            return Poll::Pending;
        }
        drop(line);
        Poll::Ready(
            match self
                .outcome
                .lock()
                .as_ref()
                .expect("kept for the last reader")
            {
                Outcome::Bound(value) => Outcome::Bound((self.copy)(value)),
                Outcome::Failed(error) => Outcome::Failed(error.clone()),
                Outcome::Forwarded(source) => Outcome::Forwarded(source.share(self.copy)),
            },
        )
    }

    /// Gives the outcome back if no reader is left.
    pub fn settle(&self, outcome: Outcome<T>) -> Option<Outcome<T>> {
        if !self.any() {
            return Some(outcome);
        }
        *self.outcome.lock() = Some(outcome);
        self.update(|line| line.settled = true);
        None
    }

    pub fn declare_outside(&self) {
        self.update(|line| line.outside = true);
    }

    fn update(&self, change: impl FnOnce(&mut Line)) {
        let mut line = self.line.lock();
        change(&mut line);
        let waiters = line.waiters.take_all();
        drop(line);
        waiters.for_each(cause::wake_reader);
    }
}
