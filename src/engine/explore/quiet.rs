//! Waiting until no goal has anything to do.

use std::future::poll_fn;
use std::mem;
use std::task::{Poll, Waker};

use tokio::runtime::{self, Handle};

use crate::engine::kernel::home::Home;
use crate::engine::kernel::waker;

/// What a node keeps for those who wait for it to be quiet.
#[derive(Default)]
pub(crate) struct Watchers {
    pub runtime: Option<runtime::Id>,
    sleeps: u64,
    waiting: Vec<Waker>,
}

/// Watchers who are to be woken once the node's lock is released.
pub(crate) struct Due(Vec<Waker>);

impl Watchers {
    #[inline]
    pub fn fall_asleep(&mut self) -> Due {
        self.sleeps += 1;
        Due(mem::take(&mut self.waiting))
    }
}

impl Due {
    /// Says whether there were any.
    #[inline]
    pub fn wake(self) -> bool {
        let any = !self.0.is_empty();
        any.then(|| waker::wake_all(self.0)).is_some()
    }
}

/// Waits until every other goal of this runtime, on any node, is waiting for something. All that a
/// test has set going has then happened, apart from what needs a timer, a socket, a plain task or a
/// thread that is no goal's. It needs the feature `test-util`, and works outside the explorer too.
///
/// ```
/// use futures::StreamExt;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let ((front, inbox), (back, log)) = (klique::address(8), klique::stream());
/// klique::Nodes::per_core().spawn(inbox.map(Ok).forward(back));
/// front.send("noted").await?;
/// klique::quiet().await;
/// assert_eq!(log.len(), 1);
/// # Ok(()) }
/// ```
///
/// # Panics
/// Outside a tokio runtime.
pub async fn quiet() {
    let runtime = Some(Handle::current().id());
    // Gives the sum of the nodes' sleeps if all are quiet, and otherwise waits for one that is not.
    let survey = |waker: &Waker| {
        let mut sleeps = Some(0);
        Home::each(
            |watchers, is_quiet| match sleeps.filter(|_| watchers.runtime == runtime) {
                Some(sum) if is_quiet => sleeps = Some(sum + watchers.sleeps),
                Some(_) => {
                    watchers.waiting.push(waker.clone());
                    sleeps = None;
                }
                None => {}
            },
        );
        sleeps
    };
    // Nodes are looked at one by one. If none has run between two looks, all were quiet at once.
    poll_fn(|cx| {
        let mut earlier = None;
        while let Some(sleeps) = survey(cx.waker()) {
            if earlier.replace(sleeps) == Some(sleeps) {
                return Poll::Ready(());
            }
        }
        Poll::Pending
    })
    .await;
}
