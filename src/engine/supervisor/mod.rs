//! Starting a process again when it fails, with its inboxes intact.

mod inboxes;
mod policy;
mod sendable;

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
use self::sendable::Supervisor;
use super::group::Run;
use super::kernel::{cause, job, scheduler};
use super::{Error, Group, Process, Receiver, yield_now};

/// [`supervise_with`] for a [`Process`]: each run gets a fresh one from `make`.
pub async fn supervise<P: Process>(
    mut inbox: Receiver<P::Message>,
    policy: Restart,
    mut make: impl FnMut() -> P,
) -> Result<(), Error> {
    let mut history = History::new(policy);
    loop {
        let mut run = Run::begin();
        let (name, outcome) = match attempt(Some(&mut run), "factory", async { Ok(make()) }).await {
            Ok(process) => (
                process.name(),
                serve(Some(&mut run), process, &mut inbox).await,
            ),
            Err(failure) => (std::any::type_name::<P>(), Err(failure)),
        };
        match recover(&mut history, name, run, outcome, inbox).await {
            Next::Run(kept) => inbox = kept,
            Next::End(result) => return result,
        }
    }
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
    Supervisor::<_, (I, R, F)>::new(async move {
        let (name, mut history) = (job::name_of::<R>(), History::new(policy));
        loop {
            let mut goals = Run::begin();
            let outcome = attempt(Some(&mut goals), name, async {
                call(&mut run, &mut inboxes).await
            })
            .await;
            match recover(&mut history, name, goals, outcome, inboxes).await {
                Next::Run(kept) => inboxes = kept,
                Next::End(result) => return result,
            }
        }
    })
}

/// Picks the call that leaves `run` in place.
fn call<I>(
    run: &mut impl AsyncFnMut(&mut I) -> Result<(), Error>,
    inboxes: &mut I,
) -> impl Future<Output = Result<(), Error>> {
    run(inboxes)
}

/// Runs a process once, with no supervisor.
pub(super) async fn run_once<P: Process>(
    process: P,
    mut inbox: Receiver<P::Message>,
) -> Result<(), Error> {
    let name = process.name();
    let outcome = serve(None, process, &mut inbox).await;
    outcome.map_err(|failure| give_up(name, failure, inbox))
}

async fn serve<P: Process>(
    run: Option<&mut Run>,
    mut process: P,
    inbox: &mut Receiver<P::Message>,
) -> Result<(), Error> {
    attempt(run, process.name(), async move { process.run(inbox).await }).await
}

/// Runs `future` as part of `run`. What it drops as it fails or panics gets that failure as its cause.
async fn attempt<T>(
    mut run: Option<&mut Run>,
    name: &str,
    future: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let (mut future, mut group) = (
        pin!(Some(future)),
        run.as_ref().map(|run| run.group.clone()),
    );
    poll_fn(|cx| {
        let mut poll = Poll::Pending;
        if run
            .as_mut()
            .and_then(|run| run.failure(cx.waker()))
            .is_none()
        {
            let polled = catch_unwind(AssertUnwindSafe(|| {
                let (future, _process) = (future.as_mut().as_pin_mut(), cause::as_process());
                Group::enter(&mut group, || future.expect("it has not failed").poll(cx))
            }));
            poll = polled.unwrap_or_else(|panic| {
                Poll::Ready(Err(cause::explain_panic(&culprit(name), panic)))
            });
        }
        if !matches!(poll, Poll::Ready(Err(_)))
            && let Some(failure) = run.as_mut().and_then(|run| run.failure(cx.waker()))
        {
            cause::because(&failure.passed_on(), || future.set(None));
            poll = Poll::Ready(Err(failure));
        }
        cause::decide(match &poll {
            Poll::Ready(Err(failure)) => Some(failure),
            _ => None,
        });
        poll
    })
    .await
}

fn culprit(process: &str) -> String {
    match job::with_running(scheduler::describe) {
        Some(goal) => format!("process `{process}` in {goal}"),
        None => format!("process `{process}`"),
    }
}

enum Next<I> {
    Run(I),
    End(Result<(), Error>),
}

/// Clears up after a run. Gives the inboxes back when the next is due.
async fn recover<I: Inboxes>(
    history: &mut History,
    process: &str,
    run: Run,
    outcome: Result<(), Error>,
    mut inboxes: I,
) -> Next<I> {
    run.end().await;
    let is_wanted = outcome.is_err() || history.policy.after_stop;
    // A run that failed at the very end of its work has nothing to make up for it.
    if !is_wanted || inboxes.was_read_to_end() || !history.allows_restart() {
        return Next::End(outcome.map_err(|failure| give_up(process, failure, inboxes)));
    }
    let pause = history.pause();
    if let Err(failure) = &outcome {
        tracing::warn!(process, %failure, ?pause, "restarting a process");
    }
    let rest = async {
        match pause {
            Duration::ZERO => yield_now().await,
            pause => sleep(pause).await,
        }
    };
    let ended = poll_fn(|cx| inboxes.poll_ended(cx.waker()));
    if matches!(select(pin!(ended), pin!(rest)).await, Either::Left(_)) {
        if let Err(failure) = &outcome {
            cause::because(&failure.passed_on(), || drop(inboxes));
        }
        return Next::End(outcome);
    }
    history.run_began = Instant::now();
    Next::Run(inboxes)
}

fn give_up(process: &str, failure: Error, inboxes: impl Inboxes) -> Error {
    tracing::error!(process, %failure, "giving up on a process");
    let passed_on = failure.passed_on();
    Group::fail_running(&passed_on);
    cause::because(&passed_on, || drop(inboxes));
    failure
}
