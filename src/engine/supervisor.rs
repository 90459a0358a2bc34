//! Starting a process again when it fails, with its inboxes intact.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Poll, Waker, ready};
use std::time::Duration;

use futures::future::{Either, select};
use futures::stream::FusedStream;
use tokio::time::{Instant, sleep};

use super::kernel::{cause, context};
use super::{Error, Group, Process, Receiver, SharedReceiver, yield_now};

/// When a failed process is started again.
#[derive(Clone, Copy, Debug)]
pub struct Restart {
    limit: usize,
    window: Option<Duration>,
    pause: Duration,
    /// Present if the pause grows.
    longest_pause: Option<Duration>,
}

impl Restart {
    /// Restarts up to `limit` times, and gives up at the next failure.
    pub fn at_most(limit: usize) -> Self {
        Self {
            limit,
            window: None,
            pause: Duration::ZERO,
            longest_pause: None,
        }
    }

    /// Counts only the restarts of the last `window` against the limit.
    #[must_use]
    pub fn within(self, window: Duration) -> Self {
        Self {
            window: Some(window),
            ..self
        }
    }

    /// Waits for `pause` before each restart. Messages queue up meanwhile.
    #[must_use]
    pub fn after(self, pause: Duration) -> Self {
        Self {
            pause,
            longest_pause: None,
            ..self
        }
    }

    /// Waits up to `first` before the first restart, and up to twice as long before each further
    /// one, but never above `longest`. A run that lasts `longest` starts the series afresh.
    ///
    /// Each pause is shortened at random by up to half, so that processes that failed together do
    /// not come back together.
    #[must_use]
    pub fn backoff(self, first: Duration, longest: Duration) -> Self {
        Self {
            pause: first.min(longest),
            longest_pause: Some(longest),
            ..self
        }
    }
}

/// Runs a process from `make` on `inbox`, and a fresh one after each failure that `policy` allows.
/// Spawn the returned future as a goal.
///
/// Only the message that was being handled is lost, and its reply slot gets the failure. The goals
/// that a failed run spawned are aborted, and gone before the next run begins; put those that are
/// to outlive it in another [`Group`].
///
/// A clean stop and an abort are never restarted, nor is a process whose inbox has ended. Giving up
/// is an `ERROR` event, and the last failure then goes to the result, to the
/// [group](Group::failed), and to the reply slots left in the inbox. Dropping this future drops
/// process and inbox.
pub async fn supervise<P: Process>(
    mut inbox: Receiver<P::Message>,
    policy: Restart,
    mut make: impl FnMut() -> P,
) -> Result<(), Error> {
    let mut supervisor = Supervisor::new(policy, &inbox);
    loop {
        let run = &mut supervisor.begin_run();
        let (name, outcome) = match attempt(run, "factory", async { Ok(make()) }).await {
            Ok(process) => (process.name(), serve(run, process, &mut inbox).await),
            Err(failure) => (std::any::type_name::<P>(), Err(failure)),
        };
        let Err(failure) = outcome else { return Ok(()) };
        inbox = supervisor.recover(name, run, failure, inbox).await?;
    }
}

/// [`supervise`] for any async closure, and for any number of [`Inboxes`]. Each call of `run` is one
/// run, so a start-up that waits or fails is restarted like any other failure.
///
/// ```
/// use klique::{Error, Restart, Writer, address, supervise_with};
/// # #[tokio::main(flavor = "current_thread", start_paused = true)] async fn main() -> Result<(), Error> {
/// let (prices, inbox) = address::<Writer<u32>>(64);
/// let second = std::time::Duration::from_secs(1);
/// let mut connections = [Err("refused"), Ok(42)].into_iter();
/// klique::spawn(supervise_with(inbox, Restart::at_most(5).backoff(second, 60 * second), async move |inbox| {
///     let price = connections.next().unwrap().map_err(Error::new)?;
///     while let Some(reply) = inbox.recv().await? {
///         reply.bind(price);
///     }
///     Ok(())
/// }));
/// assert_eq!(prices.ask(|reply| reply).await?, 42);
/// # Ok(()) }
/// ```
pub async fn supervise_with<I: Inboxes, R>(
    mut inboxes: I,
    policy: Restart,
    mut run: R,
) -> Result<(), Error>
where
    R: AsyncFnMut(&mut I) -> Result<(), Error>,
{
    let name = std::any::type_name::<R>().trim_end_matches("::{{closure}}");
    let mut supervisor = Supervisor::new(policy, &inboxes);
    loop {
        let group = &mut supervisor.begin_run();
        let Err(failure) = attempt(group, name, async { run(&mut inboxes).await }).await else {
            return Ok(());
        };
        inboxes = supervisor.recover(name, group, failure, inboxes).await?;
    }
}

/// Runs a process once, with no supervisor.
pub(super) async fn run_once<P: Process>(
    process: P,
    mut inbox: Receiver<P::Message>,
) -> Result<(), Error> {
    let name = process.name();
    inbox.mark_as_inbox();
    let outcome = serve(&mut Group::current(), process, &mut inbox).await;
    outcome.map_err(|failure| give_up(name, failure, inbox))
}

async fn serve<P: Process>(
    group: &mut Option<Group>,
    mut process: P,
    inbox: &mut Receiver<P::Message>,
) -> Result<(), Error> {
    attempt(
        group,
        process.name(),
        async move { process.run(inbox).await },
    )
    .await
}

/// Runs `future` in `group`. What it drops as it fails or panics gets that failure as its cause.
async fn attempt<T>(
    group: &mut Option<Group>,
    name: &str,
    future: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let mut future = pin!(future);
    poll_fn(|cx| {
        let poll = || Group::enter(group, || cause::as_process(|| future.as_mut().poll(cx)));
        let poll = catch_unwind(AssertUnwindSafe(poll)).unwrap_or_else(|payload| {
            let culprit = format!("process `{name}`");
            Poll::Ready(Err(cause::explain_panic(&culprit, payload)))
        });
        cause::decide(match &poll {
            Poll::Ready(Err(failure)) => Some(failure),
            _ => None,
        });
        poll
    })
    .await
}

fn give_up(process: &str, failure: Error, inboxes: impl Inboxes) -> Error {
    tracing::error!(process, %failure, "giving up on a process");
    Group::current().inspect(|group| group.record_failure(&failure));
    cause::drop_because(inboxes, failure.clone());
    failure
}

struct Supervisor {
    policy: Restart,
    /// The restarts that count against the limit, and their times if those matter.
    restarts: usize,
    times: VecDeque<Instant>,
    next_pause: Duration,
    run_began: Instant,
}

impl Supervisor {
    fn new(policy: Restart, inboxes: &impl Inboxes) -> Self {
        inboxes.adopt();
        Self {
            policy,
            restarts: 0,
            times: VecDeque::new(),
            next_pause: policy.pause,
            run_began: Instant::now(),
        }
    }

    /// The group for the goals that the run spawns.
    fn begin_run(&mut self) -> Option<Group> {
        self.run_began = Instant::now();
        Some(Group::new())
    }

    /// Clears up after a failed run. Gives the inboxes back when the next run is due.
    async fn recover<I: Inboxes>(
        &mut self,
        process: &str,
        run: &Option<Group>,
        failure: Error,
        mut inboxes: I,
    ) -> Result<I, Error> {
        if let Some(descendants) = run {
            descendants.abort();
            let _aborted = descendants.join().await;
        }
        // A run that failed at the very end of its work has nothing to make up for it.
        if inboxes.was_read_to_end() || !self.allows_restart() {
            return Err(give_up(process, failure, inboxes));
        }
        let pause = self.pause();
        tracing::warn!(process, %failure, ?pause, "restarting a process");
        let rest = async {
            match pause {
                Duration::ZERO => yield_now().await,
                pause => sleep(pause).await,
            }
        };
        let ended = poll_fn(|cx| inboxes.poll_ended(cx.waker()));
        let ended = matches!(select(pin!(ended), pin!(rest)).await, Either::Left(_));
        if ended { Err(failure) } else { Ok(inboxes) }
    }

    fn allows_restart(&mut self) -> bool {
        self.restarts += 1;
        if let Some(window) = self.policy.window {
            self.times.push_back(Instant::now());
            while (self.times.pop_front_if(|time| time.elapsed() > window)).is_some() {}
            self.restarts = self.times.len().max(1);
        }
        self.restarts <= self.policy.limit
    }

    fn pause(&mut self) -> Duration {
        let Some(longest) = self.policy.longest_pause else {
            return self.policy.pause;
        };
        if self.run_began.elapsed() >= longest {
            self.next_pause = self.policy.pause;
        }
        let full = self.next_pause;
        self.next_pause = full.saturating_mul(2).min(longest);
        full - (full / 2).mul_f64(context::random() as f64 / u64::MAX as f64)
    }
}

/// What [`supervise_with`] keeps from run to run: a [`Receiver`], a [`SharedReceiver`], a tuple of
/// up to four, or `()`. They have ended once all of them have, which `()` never does. It cannot be
/// implemented elsewhere.
pub trait Inboxes: sealed::Inbox {}

impl<I: sealed::Inbox> Inboxes for I {}

mod sealed {
    pub trait Inbox {
        fn adopt(&self) {}

        /// Ready once nothing is left to read. It may not wake the caller while messages are left.
        fn poll_ended(&mut self, waker: &super::Waker) -> super::Poll<()>;

        fn was_read_to_end(&self) -> bool;
    }
}

use sealed::Inbox;

fn at_end(front: Poll<bool>) -> Poll<()> {
    match ready!(front) {
        true => Poll::Pending,
        false => Poll::Ready(()),
    }
}

impl<T> Inbox for Receiver<T> {
    fn adopt(&self) {
        self.mark_as_inbox();
    }

    fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        at_end(self.poll_front(Some(waker)))
    }

    fn was_read_to_end(&self) -> bool {
        self.is_terminated()
    }
}

impl<T: Clone> Inbox for SharedReceiver<T> {
    fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        at_end(self.poll_front(waker))
    }

    fn was_read_to_end(&self) -> bool {
        self.is_terminated()
    }
}

impl Inbox for () {
    fn poll_ended(&mut self, _: &Waker) -> Poll<()> {
        Poll::Pending
    }

    fn was_read_to_end(&self) -> bool {
        false
    }
}

macro_rules! tuple_of_inboxes {
    ($($inbox:ident $index:tt),+) => {
        impl<$($inbox: Inbox),+> Inbox for ($($inbox,)+) {
            fn adopt(&self) {
                $(self.$index.adopt();)+
            }

            fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
                $(ready!(self.$index.poll_ended(waker));)+
                Poll::Ready(())
            }

            fn was_read_to_end(&self) -> bool {
                $(self.$index.was_read_to_end())&&+
            }
        }
    };
}

tuple_of_inboxes!(A 0, B 1);
tuple_of_inboxes!(A 0, B 1, C 2);
tuple_of_inboxes!(A 0, B 1, C 2, D 3);
