//! Running a test under many schedules.

mod pct;
mod run;
mod stepper;
mod time;

use std::env;
use std::panic::Location;

use self::pct::{MOST_DEPTH, Schedule};
pub(super) use self::stepper::{adopt, before_dropping_inbox, is_exploring};
use self::time::Patience;
use super::kernel::{Home, context};
use super::{Error, Goal, JoinHandle, Site};
use crate::random::Rng;

/// Names the one seed to run, in place of a search.
const REPLAY: &str = "KLIQUE_SEED";

/// Runs an async test under many schedules, as [`Explorer::run`] does with its defaults. Call it
/// from a plain `#[test]`. It needs the feature `test-util`.
///
/// ```
/// use futures::StreamExt;
/// klique::explore(|| async {
///     let (log, entries) = klique::merger();
///     for n in 0..3 {
///         log.add(futures::stream::iter([n]));
///     }
///     drop(log);
///     assert_eq!(entries.fold(0, async |sum, n| sum + n).await, 3);
/// });
/// ```
///
/// # Panics
/// If any schedule fails.
#[track_caller]
pub fn explore<F>(test: impl FnMut() -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    Explorer::new().run(test);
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
    let runtime = tokio::runtime::Handle::current().id();
    std::future::poll_fn(|cx| Home::poll_quiet(runtime, cx.waker())).await;
}

/// Looks for a schedule under which an async test fails. It needs the feature `test-util`.
///
/// Each run has a runtime of its own, with time paused: timers fire at once when no goal can run.
/// The test is a goal, and the explorer chooses the next goal of every node at every `await` on the
/// engine. It keeps to priorities, but not to the order of equals. Other nodes may also run just before
/// an inbox is dropped, which is where a message is most easily lost. A run ends with the test's future.
///
/// While a goal waits for an end that was declared [outside](crate::Writer::outside), or the test uses
/// `spawn_blocking`, a thread may be at work. Time then passes at its real speed, for up to two seconds.
///
/// A run fails if any goal panics (unless a supervisor deals with that, or the panic is
/// [allowed](Self::allow_panic)), if goals are deadlocked, or if the test does not end.
///
/// The strategy is probabilistic concurrency testing (PCT). A bug of *depth* `d` needs `d` events
/// each to come before some other. With `n` goals and `k` choices in a run, each run of that depth
/// finds it with a chance of at least `1 / (n * k^(d - 1))`.
///
/// A seed replays a run exactly, unless it depends on something that the explorer does not control:
/// a `tokio::select!` without `biased;`, `futures::select!`, the order of a `HashMap`, threads and
/// so searches, sockets, or the system's clock. Plain tokio tasks do replay, but always run as soon
/// as they can.
#[derive(Clone, Debug)]
#[must_use = "nothing is explored until `run` or `check` is called"]
pub struct Explorer {
    runs: usize,
    depth: usize,
    steps: u64,
    allowed_panics: Vec<String>,
    seed: u64,
    site: Site,
}

/// A schedule under which a test failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("run {run} failed: {error}\nto replay it, set {REPLAY}={seed}")]
#[non_exhaustive]
pub struct Counterexample {
    /// Replays it, in [`Explorer::replay`] or the environment variable `KLIQUE_SEED`.
    pub seed: u64,
    /// How many runs it took to find, counting this one.
    pub run: usize,
    /// A panic, a deadlock, or [`TimedOut`](crate::ErrorKind::TimedOut) for a test that did not end.
    pub error: Error,
}

impl Explorer {
    /// 200 runs, for bugs of depth 3 or less, of at most 200,000 polls each.
    #[track_caller]
    pub fn new() -> Self {
        Self {
            runs: 200,
            depth: 3,
            steps: 200_000,
            allowed_panics: Vec::new(),
            seed: 0,
            site: Location::caller(),
        }
    }

    /// Sets how many schedules are tried.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs, ..self }
    }

    /// Sets the greatest depth of bug to aim for, from 1 to 15. The runs take the depths in turn.
    pub fn depth(self, depth: usize) -> Self {
        let depth = depth.clamp(1, MOST_DEPTH);
        Self { depth, ..self }
    }

    /// Sets the number of polls after which a test is taken not to end.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Lets goals panic with a message that contains `text`, for a test of what follows from that.
    /// The test's own future still must not.
    pub fn allow_panic(mut self, text: impl Into<String>) -> Self {
        self.allowed_panics.push(text.into());
        self
    }

    /// Chooses another series of schedules. Without this, every call tries the same ones.
    pub fn series(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// A number for a test's own dice, such as those of a network that loses messages. In a goal of
    /// a run it follows from the run's seed, and so replays. Elsewhere it is simply random.
    pub fn random() -> u64 {
        context::random()
    }

    /// Runs the test under each schedule, or under the one that `KLIQUE_SEED` names.
    ///
    /// # Panics
    /// At the first that fails, with its seed. Also if `KLIQUE_SEED` is no seed, and inside a tokio
    /// runtime.
    #[track_caller]
    pub fn run<F>(&self, test: impl FnMut() -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let outcome = match env::var_os(REPLAY).filter(|text| !text.is_empty()) {
            None => self.check(test),
            Some(text) => match text.to_string_lossy().trim().parse() {
                Ok(seed) => self.replay(seed, test),
                Err(why) => panic!("{REPLAY}={} is not a seed: {why}", text.display()),
            },
        };
        if let Err(counterexample) = outcome {
            panic!("{counterexample}");
        }
    }

    /// Runs the test under each schedule, and returns the first that fails.
    pub fn check<F>(&self, mut test: impl FnMut() -> F) -> Result<(), Counterexample>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (mut rng, mut choices, mut patience) = (Rng::new(self.seed), 0, Patience::default());
        for run in 1..=self.runs {
            let seed = Schedule::seed(&mut rng, 1 + (run - 1) % self.depth, choices);
            let outcome = self.run_once(seed, &mut patience, &mut || self.spawn(test()));
            choices = choices.max(outcome.map_err(|error| Counterexample { seed, run, error })?);
        }
        Ok(())
    }

    /// Runs the test under the schedule of a [`Counterexample`].
    pub fn replay<F>(&self, seed: u64, mut test: impl FnMut() -> F) -> Result<(), Counterexample>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (run, mut patience) = (1, Patience::default());
        let outcome = self.run_once(seed, &mut patience, &mut || self.spawn(test()));
        (outcome.map(drop)).map_err(|error| Counterexample { seed, run, error })
    }

    fn spawn(&self, test: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        Goal::new().name("test").site(self.site).spawn(test)
    }
}

impl Default for Explorer {
    fn default() -> Self {
        Self::new()
    }
}
