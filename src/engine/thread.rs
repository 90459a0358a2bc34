//! A goal with a thread to itself. It is the only goal of a node, which that thread runs.

#![allow(unsafe_code)]

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::runtime::Handle;

use super::kernel::context::Venue;
use super::kernel::job::{self, Birth, Homeless};
use super::kernel::scheduler::Scheduler;
use super::kernel::sync::OnDrop;
use super::{JoinHandle, blocking, host};

/// A future that has not been polled yet, or else stays on the thread that polled it.
struct Confined<T>(Pin<Box<dyn Future<Output = T>>>);

// SAFETY: only `spawn` makes one. Until its first poll it holds a closure that is `Send`. Its node is
// in no set, and is run and dropped by one thread, so that is where it is polled and dropped.
unsafe impl<T: Send> Send for Confined<T> {}

impl<T> Future for Confined<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        self.0.as_mut().poll(cx)
    }
}

#[track_caller]
pub(super) fn spawn<F>(
    name: &str,
    make: impl FnOnce() -> F + Send + 'static,
    birth: Birth,
    launch: impl FnOnce(Homeless),
) -> JoinHandle<F::Output>
where
    F: Future<Output: Send> + 'static,
{
    let runtime = Handle::current();
    let (scheduler, node) = Scheduler::new(None, Venue::Thread);
    let future = Confined(Box::pin(async { make().await }));
    let home = node.home();
    let (goal, claim) = job::new(future, Birth { home, ..birth });
    launch(goal);
    if host::is_exploring() {
        host::launch(scheduler, None);
        return JoinHandle::new(claim);
    }
    // The runtime drops this task if it shuts down before the thread has ended.
    let (goal, (running, ended)) = (claim.goal().clone(), tokio::sync::oneshot::channel::<()>());
    let abort = OnDrop(move || goal.abort());
    runtime.spawn(async move { drop((ended.await, abort)) });
    let thread = std::thread::Builder::new().name(name.replace('\0', " "));
    let started = thread.spawn(move || {
        let _context = (runtime.enter(), running);
        blocking::block_on(scheduler.run());
    });
    started.expect("the system gives a thread");
    JoinHandle::new(claim)
}
