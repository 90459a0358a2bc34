//! What the readers of a variable have in common, once there may be several.

use std::mem;
use std::task::{Poll, Waker};

use super::cell::{Marks, Outcome};
use crate::engine::kernel::sync::{Id, Mutex, OnDrop, retry};
use crate::engine::kernel::waiters::{Ticket, Waiters};
use crate::engine::kernel::{waker, watch};
use crate::engine::stall::Site;
use crate::engine::{Awaited, Error, WaitKind};

pub(super) struct Readers<T> {
    /// That of the writer's cell.
    id: Id,
    common: Mutex<Common<T>>,
}

struct Common<T> {
    count: usize,
    waiters: Waiters,
    marks: Marks,
    settled: bool,
    /// Absent while a reader copies it. That runs a user's code, so the lock is not held, and the
    /// value need not be `Sync`, so readers take turns.
    outcome: Option<Outcome<T>>,
    /// Known from the second reader on.
    copy: Option<fn(&T) -> T>,
    /// The writer, while it waits for the readers to leave.
    writer: Option<Waker>,
}

impl<T> Readers<T> {
    pub fn new(id: Id) -> Self {
        let common = Mutex::new(Common {
            count: 1,
            waiters: Waiters::default(),
            marks: Marks::default(),
            settled: false,
            outcome: None,
            copy: None,
            writer: None,
        });
        Self { id, common }
    }

    /// Takes over from the cell of a single reader.
    pub fn adopt(&mut self, marks: Marks, outcome: Option<Outcome<T>>) {
        let common = self.common.get_mut();
        (common.marks, common.settled, common.outcome) = (marks, outcome.is_some(), outcome);
    }

    pub fn admit(&self, copy: fn(&T) -> T) {
        let mut common = self.common.lock();
        common.count += 1;
        common.copy = Some(copy);
    }

    /// Forgets a reader. The last one takes the outcome with it.
    pub fn leave(&self, ticket: Option<Ticket>) -> Option<Outcome<T>> {
        let mut common = self.common.lock();
        common.count -= 1;
        let (_stale, last) = (common.waiters.leave(ticket), common.count == 0);
        let (outcome, writer) = (
            common.outcome.take_if(|_| last),
            common.writer.take_if(|_| last),
        );
        drop(common);
        waker::wake(writer);
        outcome
    }

    pub fn any(&self) -> bool {
        self.common.lock().count > 0
    }

    pub fn with_marks<R>(&self, access: impl FnOnce(&mut Marks) -> R) -> Option<R> {
        let mut common = self.common.lock();
        (!common.settled).then(|| access(&mut common.marks))
    }

    pub fn poll(&self, waker: &Waker, ticket: &mut Option<Ticket>, site: Site) -> Poll<Outcome<T>> {
        let mut common = self.common.lock();
        if !common.settled {
            let waker = watch::park(waker, || common.marks.describe::<T>(site, self.id));
            let _stale = common.waiters.wait(ticket, waker);
            drop(common);
            return Poll::Pending;
        }
        let copy = common.copy.filter(|_| common.count > 1);
        drop(common);
        let Some(outcome) = retry(|| self.common.lock().outcome.take()) else {
            waker.wake_by_ref();
            return Poll::Pending;
        };
        Poll::Ready(match copy {
            Some(copy) => self.copy_and_return(outcome, copy),
            None => outcome,
        })
    }

    fn copy_and_return(&self, outcome: Outcome<T>, copy: fn(&T) -> T) -> Outcome<T> {
        let borrowed = std::cell::RefCell::new(Some(outcome));
        let _return = OnDrop(|| self.common.lock().outcome = borrowed.take());
        match borrowed.borrow().as_ref().expect("it was just put there") {
            Outcome::Bound(value) => Outcome::Bound(copy(value)),
            Outcome::Failed(error) => Outcome::Failed(error.clone()),
            Outcome::Dropped { cause, unread } => Outcome::Dropped {
                cause: cause.clone(),
                unread: *unread,
            },
            Outcome::Forwarded(source) => Outcome::Forwarded(source.share(copy)),
            Outcome::Timed(timer) => Outcome::Timed(Box::new(timer.for_another_reader())),
        }
    }

    /// Fails a variable that was forwarded to itself. The ring would otherwise keep itself alive.
    pub fn break_ring(&self) {
        let (failed, mut common) = (Outcome::Failed(Error::circular()), self.common.lock());
        let _forward = (common.outcome.as_mut()).map(|outcome| mem::replace(outcome, failed));
        drop(common);
    }

    /// Waits, for the writer, until no reader is left.
    pub fn poll_unwanted(&self, waker: &Waker, site: Site) -> Poll<()> {
        let mut common = self.common.lock();
        if common.count == 0 {
            return Poll::Ready(());
        }
        let awaited = || Awaited::new::<T>(WaitKind::Unwanted, site, self.id);
        let waker = watch::park(waker, || (awaited(), common.marks.is_outside()));
        let _stale = common.writer.replace(waker);
        drop(common);
        Poll::Pending
    }

    /// Gives the outcome back if no reader is left.
    pub fn settle(&self, outcome: impl FnOnce(Marks) -> Outcome<T>) -> Option<Outcome<T>> {
        let mut common = self.common.lock();
        let outcome = outcome(common.marks);
        if common.count == 0 {
            return Some(outcome);
        }
        (common.outcome, common.settled) = (Some(outcome), true);
        drop(common);
        self.wake_all();
        None
    }

    pub fn wake_all(&self) {
        let mut common = self.common.lock();
        let (readers, writer) = (common.waiters.take_all(), common.writer.take());
        let settled = common.settled;
        drop(common);
        waker::wake_all(readers);
        waker::wake(writer.filter(|_| !settled));
    }
}
