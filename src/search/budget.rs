//! What a search may use.

use std::time::{Duration, Instant};

use super::Pool;

/// When a search must end, how many threads and how much memory it may use, and its seed.
///
/// ```
/// # use std::time::Duration;
/// # use klique::search::Budget;
/// let timed = Budget::time(Duration::from_secs(1));
/// let repeatable = Budget::steps(1_000_000).threads(1).seed(7);
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    pub(crate) limit: Limit,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: usize,
    /// When the clock started, if that was before the search did.
    pub(crate) since: Option<Instant>,
    /// When a search in lockstep must end, even if it has steps left.
    pub(crate) cutoff: Option<Duration>,
    pub(crate) seed: u64,
    pub(crate) pool: Option<Pool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time(Duration),
    Steps(u64),
    Unlimited,
}

impl Budget {
    /// Ends the search this long after it starts.
    pub fn time(time: Duration) -> Self {
        Self::new(Limit::Time(time))
    }

    /// Ends the search once its tasks have spent this many steps together. The clock then plays
    /// no part, so on one thread the same seed gives the same result.
    pub fn steps(steps: u64) -> Self {
        Self::new(Limit::Steps(steps))
    }

    /// Lets the search run until it has a proof, or is stopped or dropped.
    pub fn unlimited() -> Self {
        Self::new(Limit::Unlimited)
    }

    /// Uses at most this many of the pool's threads at once, and at least one. The default is all.
    ///
    /// A search on a cluster takes 0 to mean that only the workers search.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Counts the time from `start`, such as the arrival of a request, and not from the start of
    /// the search.
    #[must_use]
    pub fn since(mut self, start: Instant) -> Self {
        self.since = Some(start);
        self
    }

    /// Asks the search to keep its tables on this machine within so many bytes, even if it then
    /// finds less in its time. Its tasks read this as [`Slice::memory`](super::Slice::memory), and
    /// may need some least amount. By default there is no limit.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Sets the seed from which the tasks' seeds derive. The default is 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Runs on `pool`. The default is a pool for the whole process, with a thread for each core.
    #[must_use]
    pub fn pool(mut self, pool: &Pool) -> Self {
        self.pool = Some(pool.clone());
        self
    }

    fn new(limit: Limit) -> Self {
        Self {
            limit,
            threads: None,
            memory: usize::MAX,
            since: None,
            cutoff: None,
            seed: 0,
            pool: None,
        }
    }
}
