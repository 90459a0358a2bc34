//! Starting a process again when it fails, with its inboxes intact.

mod inboxes;
mod policy;

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures::future::{Either, select};
use tokio::time::{Instant, sleep};

pub use self::inboxes::Inboxes;
use self::policy::History;
pub use self::policy::Restart;

use super::kernel::{cause, job};
use super::{Error, Group, Process, Receiver, group::Run, sendable::Sendable, yield_now};

/// [`supervise_with`] for a [`Process`]: each run gets a fresh one from `make`.
pub fn supervise<P: Process>(
    inbox: Receiver<P::Message>,
    policy: Restart,
    mut make: impl FnMut() -> P,
) -> impl Future<Output = Result<(), Error>> {
    supervise_with(inbox, policy, async move |inbox| {
        let mut process = make();
        Run::name_current(process.name());
        process.run(inbox).await
    })
}

/// Calls `run` on the inboxes, and again after each failure that `policy` allows. Spawn the returned
/// future as a goal, or await it in a run of another supervisor.
///
/// A run fails if it returns an error or panics. It also fails if a goal that it started does, unless
/// someone holds that goal's [`JoinHandle`](crate::JoinHandle). Only the message that was being
/// handled is lost, and its reply slot gets the failure.
///
/// **However a run ends, the goals that it started are aborted**, and are gone before the next run
/// begins. Await those that should finish, and put those that should outlive it in another [`Group`].
///
/// An abort is never restarted, nor is a process whose inbox has ended. Giving up is an `ERROR` event,
/// and the last failure then goes to the result, to the [group](Group::failed), and to the reply
/// slots left in the inbox. Dropping this future drops the run and the inboxes.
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
pub fn supervise_with<'a, I, R, F>(
    mut inboxes: I,
    policy: Restart,
    mut run: R,
) -> impl Future<Output = Result<(), Error>> + use<I, R, F>
where
    I: Inboxes + 'a,
    R: AsyncFnMut(&mut I) -> Result<(), Error> + FnOnce(&'a mut I) -> F,
{
    let supervisor = async move {
        let mut history = History::new(policy);
        loop {
            let goals = Run::begin();
            let name = || goals.name().unwrap_or_else(job::name_of::<R>);
            let attempt = catching(name, async { call(&mut run, &mut inboxes).await });
            let (outcome, process) = (goals.drive(attempt).await, name());
            goals.end().await;
            let is_wanted = outcome.is_err() || policy.after_stop;
            // A run that failed at the very end of its work has nothing to make up for it.
            if !is_wanted || inboxes.has_ended(None) || !history.allows_restart() {
                return outcome.map_err(|failure| give_up(process, failure, inboxes));
            }
            let pause = history.pause();
            if let Err(failure) = &outcome {
                tracing::warn!(process, %failure, ?pause, "restarting a process");
            }
            if ends_within(pause, &mut inboxes).await {
                return outcome.inspect_err(|it| cause::because(&it.passed_on(), || drop(inboxes)));
            }
            history.run_began = Instant::now();
        }
    };
    // Rust cannot yet name the future of an `AsyncFnMut`, and fails to prove it `Send` as soon as the
    // closure borrows anything. `F` is the future of the same closure called as `FnOnce`.
    // SAFETY: `F` has the same body as a run, and owns the captures that a run borrows. Those move with
    // the supervisor, whose own state is `Send`, and nobody else can reach them.
    #[allow(unsafe_code)]
    unsafe {
        Sendable::<_, (I, R, F)>::new(supervisor)
    }
}

/// Picks the call that leaves `run` in place.
fn call<I>(
    run: &mut impl AsyncFnMut(&mut I) -> Result<(), Error>,
    inboxes: &mut I,
) -> impl Future<Output = Result<(), Error>> {
    run(inboxes)
}

/// Turns a panic into an error. What the future drops as it fails gets that failure as its cause.
pub(super) async fn catching(
    process: impl Fn() -> &'static str,
    future: impl Future<Output = Result<(), Error>>,
) -> Result<(), Error> {
    let mut future = pin!(future);
    poll_fn(|cx| {
        let in_process = cause::as_process();
        let polled = catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(cx)));
        drop(in_process);
        let poll = polled.unwrap_or_else(|panic| {
            let goal = job::with_running(|goal| Some(format!(" in {}", goal.describe())));
            let culprit = format!("process `{}`{}", process(), goal.unwrap_or_default());
            Poll::Ready(Err(cause::explain_panic(&culprit, panic)))
        });
        cause::decide(match &poll {
            Poll::Ready(Err(failure)) => Some(failure),
            _ => None,
        });
        poll
    })
    .await
}

async fn ends_within(pause: Duration, inboxes: &mut impl Inboxes) -> bool {
    let rest = async {
        match pause {
            Duration::ZERO => yield_now().await,
            pause => sleep(pause).await,
        }
    };
    let ended = poll_fn(|cx| match inboxes.has_ended(Some(cx.waker())) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    });
    matches!(select(pin!(ended), pin!(rest)).await, Either::Left(_))
}

pub(super) fn give_up(process: &str, failure: Error, inboxes: impl Inboxes) -> Error {
    tracing::error!(process, %failure, "giving up on a process");
    let passed_on = failure.passed_on();
    Group::fail_running(&passed_on);
    cause::because(&passed_on, || drop(inboxes));
    failure
}
