//! Whether and when a process is started again.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use crate::engine::kernel::context;

/// When a failed process is started again.
#[derive(Clone, Copy, Debug)]
#[must_use = "a policy does nothing until a supervisor gets it"]
pub struct Restart {
    limit: usize,
    window: Option<Duration>,
    pause: Duration,
    /// Present if the pause grows.
    longest_pause: Option<Duration>,
    pub(super) after_stop: bool,
}

impl Restart {
    /// Restarts up to `limit` times, and gives up at the next failure.
    pub fn at_most(limit: usize) -> Self {
        Self {
            limit,
            window: None,
            pause: Duration::ZERO,
            longest_pause: None,
            after_stop: false,
        }
    }

    /// Restarts a process that stops cleanly too, with the same limit and pauses, until its inbox
    /// ends. One that has no inbox is restarted until its group is drained.
    pub fn also_after_stop(mut self) -> Self {
        self.after_stop = true;
        self
    }

    /// Counts only the restarts of the last `window` against the limit.
    pub fn within(mut self, window: Duration) -> Self {
        self.window = Some(window);
        self
    }

    /// Waits for `pause` before each restart. Messages queue up meanwhile.
    pub fn after(mut self, pause: Duration) -> Self {
        (self.pause, self.longest_pause) = (pause, None);
        self
    }

    /// Waits up to `first` before the first restart, and up to twice as long before each further
    /// one, but never above `longest`. A run that lasts `longest` starts the series afresh.
    ///
    /// Each pause is shortened at random by up to half, so that processes that failed together do
    /// not come back together.
    pub fn backoff(mut self, first: Duration, longest: Duration) -> Self {
        (self.pause, self.longest_pause) = (first.min(longest), Some(longest));
        self
    }
}

/// The restarts of one process so far.
pub(super) struct History {
    policy: Restart,
    /// The restarts that count against the limit, and their times if those matter.
    restarts: usize,
    times: VecDeque<Instant>,
    next_pause: Duration,
    pub run_began: Instant,
}

impl History {
    pub fn new(policy: Restart) -> Self {
        Self {
            policy,
            restarts: 0,
            times: VecDeque::new(),
            next_pause: policy.pause,
            run_began: Instant::now(),
        }
    }

    pub fn allows_restart(&mut self) -> bool {
        self.restarts += 1;
        if let Some(window) = self.policy.window {
            self.times.push_back(Instant::now());
            while (self.times.pop_front_if(|time| time.elapsed() > window)).is_some() {}
            self.restarts = self.times.len().max(1);
        }
        self.restarts <= self.policy.limit
    }

    pub fn pause(&mut self) -> Duration {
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
