//! Processes: goals that serve an inbox, and can be restarted with that inbox intact.

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use async_trait::async_trait;
use futures::FutureExt;
use tokio::time::Instant;

use super::kernel::cause;
use super::{Error, Goal, Group, JoinHandle, Receiver, yield_now};

/// A goal that serves an inbox. Any `async fn` over a stream can do that too; this trait is for
/// processes that are chosen at run time, or [restarted](supervise) when they fail.
///
/// It is object safe, and its future is boxed once for each run, not for each message.
///
/// ```
/// use futures::StreamExt;
/// use klique::{Error, Process, Receiver, Writer};
///
/// struct Counter(u32);
///
/// #[klique::async_trait]
/// impl Process for Counter {
///     type Message = Writer<u32>;
///
///     async fn run(&mut self, inbox: &mut Receiver<Writer<u32>>) -> Result<(), Error> {
///         while let Some(reply) = inbox.next().await {
///             self.0 += 1;
///             reply.bind(self.0);
///         }
///         Ok(())
///     }
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Error> {
/// let (counter, inbox) = klique::stream();
/// klique::start(Counter(0), inbox);
/// assert_eq!(counter.ask(|reply| reply).await?, 1);
/// # Ok(()) }
/// ```
#[async_trait]
pub trait Process: Send + 'static {
    /// What the inbox carries.
    type Message: Send + 'static;

    /// Serves the inbox. `Ok` is a clean stop; an error or a panic is a failure.
    async fn run(&mut self, inbox: &mut Receiver<Self::Message>) -> Result<(), Error>;

    /// The name for errors, stall reports and tracing. By default, that of the type.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

#[async_trait]
impl<P: Process + ?Sized> Process for Box<P> {
    type Message = P::Message;

    async fn run(&mut self, inbox: &mut Receiver<Self::Message>) -> Result<(), Error> {
        (**self).run(inbox).await
    }

    fn name(&self) -> &'static str {
        (**self).name()
    }
}

/// Spawns a process as a goal under its own name. If it fails, the reply slots left in its inbox
/// fail for the same reason.
#[track_caller]
pub fn start<P: Process>(process: P, inbox: Receiver<P::Message>) -> JoinHandle<Result<(), Error>> {
    let goal = Goal::new().name(process.name());
    let mut process = Some(process);
    goal.spawn(supervise(inbox, Restart::at_most(0), move || {
        process.take().expect("made once")
    }))
}

/// When a failed process is started again.
#[derive(Clone, Copy, Debug)]
pub struct Restart {
    limit: usize,
    window: Option<Duration>,
    pause: Duration,
}

impl Restart {
    /// Restarts up to `limit` times, and gives up at the next failure.
    pub fn at_most(limit: usize) -> Self {
        Self {
            limit,
            window: None,
            pause: Duration::ZERO,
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
        Self { pause, ..self }
    }

    /// Whether one more restart is allowed now. If so, it is added to `history`.
    fn allows(&self, history: &mut VecDeque<Instant>) -> bool {
        let expired =
            |restart: &mut Instant| self.window.is_some_and(|window| restart.elapsed() > window);
        while history.pop_front_if(expired).is_some() {}
        history.push_back(Instant::now());
        history.len() <= self.limit
    }
}

/// Runs a process from `make` on `inbox`, and a fresh one after each failure that `policy` allows.
/// Spawn the returned future as a goal.
///
/// Only the message that was being handled is lost; the rest of the inbox is intact. A clean stop
/// and an abort are never restarted. When the policy gives up, the last failure is the result, and
/// also goes to the reply slots left in the inbox. Dropping this future drops process and inbox.
pub async fn supervise<P: Process>(
    mut inbox: Receiver<P::Message>,
    policy: Restart,
    mut make: impl FnMut() -> P,
) -> Result<(), Error> {
    let mut history = VecDeque::new();
    loop {
        let Err(failure) = run_once(make(), &mut inbox).await else {
            return Ok(());
        };
        if !policy.allows(&mut history) {
            Group::current().inspect(|group| group.record_failure(&failure));
            cause::drop_because(inbox, failure.clone());
            return Err(failure);
        }
        tracing::warn!(%failure, "restarting a process");
        if policy.pause.is_zero() {
            yield_now().await;
        } else {
            tokio::time::sleep(policy.pause).await;
        }
    }
}

async fn run_once<P: Process>(
    mut process: P,
    inbox: &mut Receiver<P::Message>,
) -> Result<(), Error> {
    let culprit = format!("process `{}`", process.name());
    let outcome = AssertUnwindSafe(process.run(inbox)).catch_unwind().await;
    let result = outcome.unwrap_or_else(|payload| Err(cause::explain_panic(&culprit, payload)));
    result.inspect_err(|failure| cause::drop_because(process, failure.clone()))
}
