//! Closed scopes, in which deadlock is an error.
//!
//! # Why a report is never false
//!
//! A scope counts its *live* goals. A goal is live from the moment it is spawned or woken until a
//! poll of it ends with nothing having woken it since the poll began. It stays live beyond that if
//! something other than the engine might wake it, and wakers tell us when that is so.
//!
//! Each poll is given a fresh *public* waker. A timer, a socket or any other foreign future can
//! wake the goal only by keeping a clone, and the goal is live while any clone exists. The engine's
//! variables and streams recognize the public waker and keep a *private* one instead, which does
//! not count. One that was declared outside keeps the public waker, like a foreign future.
//!
//! The race to fear is a count that touches zero while a wake-up is on its way, between nodes for
//! instance. It cannot. The private waker makes its goal live at once, on the waker's thread,
//! before the goal's node hears of it. Whoever calls it is a goal of the scope in mid-poll, and so
//! still counted. That holds for a goal that ends too: it is counted until its future has been
//! dropped and its last batch handed over.
//!
//! So at zero no goal runs, none is about to, and only the scope's own goals could wake one.

use std::future::poll_fn;
use std::panic::Location;

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::Group;
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::waker;
use crate::engine::{Error, Goal};

/// Runs `future` as a goal, waits for it and all its descendants, and reports a deadlock among them
/// as an error. Otherwise the result is that goal's.
///
/// The scope is deadlocked when it has goals, and every one of them waits for nothing but the
/// engine's variables, streams and groups. A goal that waits for anything else (a timer, a socket,
/// a search) or for an end that was declared [outside](crate::Writer::outside) counts as live. By
/// calling this you promise that every other end that these goals wait for is held by one of them.
///
/// After a deadlock the goals are aborted, and [`Error::suspended`] describes them. The goal is
/// spawned when the returned future is first polled, and dropping that aborts the scope.
///
/// ```
/// # #[tokio::main] async fn main() {
/// let error = klique::closed_scope(async {
///     let (writer, own_answer) = klique::var::<u32>();
///     writer.bind(own_answer.await.unwrap_or(0));
/// });
/// assert_eq!(error.await.unwrap_err().kind(), klique::ErrorKind::Deadlock);
/// # }
/// ```
#[track_caller]
pub fn closed_scope<F>(future: F) -> impl Future<Output = Result<F::Output, Error>>
where
    F: Future<Output: Send> + Send + 'static,
{
    let site = Location::caller();
    async move {
        let scope = Arc::new(Scope::default());
        let goals = AbortOnDrop(Group::within(Some(scope.clone()), site));
        let result = Goal::new().group(&goals.0).spawn_at(future, site);
        poll_fn(|cx| scope.poll_still(cx)).await;
        let stuck: Vec<_> = goals
            .0
            .members()
            .iter()
            .map(|goal| goal.describe())
            .collect();
        if stuck.is_empty() {
            return result.await;
        }
        let deadlock = Error::deadlock(stuck);
        goals.0.abort_because(deadlock.clone());
        let _ = goals.0.join().await;
        Err(deadlock)
    }
}

struct AbortOnDrop(Group);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Default)]
pub(super) struct Scope(Mutex<Census>);

#[derive(Default)]
struct Census {
    live: usize,
    owner: Option<Waker>,
}

/// One count of [`Census::live`].
pub(super) struct Life(Arc<Scope>);

impl Scope {
    pub fn life(self: &Arc<Self>) -> Life {
        self.0.lock().live += 1;
        Life(self.clone())
    }

    /// Waits until nothing in the scope is live.
    fn poll_still(&self, cx: &mut Context<'_>) -> Poll<()> {
        let mut census = self.0.lock();
        if census.live == 0 {
            return Poll::Ready(());
        }
        let _stale = census.owner.replace(cx.waker().clone());
        drop(census);
        Poll::Pending
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        let mut census = self.0.0.lock();
        census.live -= 1;
        let owner = if census.live == 0 {
            census.owner.take()
        } else {
            None
        };
        drop(census);
        waker::wake(owner);
    }
}
