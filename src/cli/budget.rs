//! The flags that every search takes.

use std::time::Duration;

use super::Failure;
use crate::search::{Budget, Pool};

/// More is surely a slip of the keyboard, and would only exhaust the system.
const MOST_THREADS: i64 = 1024;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchFlags {
    /// How long to search, like 250ms, 2s or 5m; "none" goes on until a proof or Ctrl-C
    #[arg(long, value_name = "DURATION", value_parser = parse_time_limit)]
    time: Option<Duration>,
    /// Search for this many steps instead; with one thread the result is repeatable
    #[arg(long, value_name = "N", conflicts_with = "time")]
    steps: Option<u64>,
    /// How many threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count(0))]
    threads: Option<u16>,
    /// The seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl SearchFlags {
    /// The budget asked for. With neither `--time` nor `--steps` it is `default_time`.
    pub(super) fn budget(&self, default_time: Option<Duration>) -> Result<Budget, Failure> {
        if self.threads == Some(0) {
            return Err(Failure::new(
                "--threads 0 leaves nothing to search on without --nats",
            ));
        }
        self.budget_with_workers(default_time)
    }

    /// The budget asked for. With neither `--time` nor `--steps` it is `default_steps`.
    #[cfg(feature = "export")]
    pub(super) fn budget_or_steps(&self, default_steps: u64) -> Result<Budget, Failure> {
        let steps = self.steps.or(self.time.is_none().then_some(default_steps));
        Self { steps, ..*self }.budget(None)
    }

    /// As [`budget`](Self::budget), for a search that may leave all the work to other machines.
    pub(super) fn budget_with_workers(
        &self,
        default_time: Option<Duration>,
    ) -> Result<Budget, Failure> {
        let budget = match (self.steps, self.time_limit(default_time)) {
            (Some(steps), _) => Budget::steps(steps),
            (None, Some(time)) => Budget::time(time),
            (None, None) => Budget::unlimited(),
        };
        let budget = budget.seed(self.seed);
        match self.threads {
            None => Ok(budget),
            Some(0) => Ok(budget.threads(0)),
            Some(threads) => Ok(budget.pool(&pool(threads)?)),
        }
    }

    /// The time that the search will have, if the clock limits it.
    pub(super) fn time_limit(&self, default_time: Option<Duration>) -> Option<Duration> {
        self.time
            .or(default_time)
            .filter(|&time| self.steps.is_none() && time != Duration::MAX)
    }
}

/// A `value_parser` for `--threads`.
pub(super) fn thread_count(least: i64) -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(least..=MOST_THREADS)
}

pub(super) fn pool(threads: u16) -> Result<Pool, Failure> {
    Pool::new(threads.into())
        .map_err(|cause| Failure::about(format_args!("--threads {threads}"), cause))
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    if text == "none" {
        Ok(Duration::MAX)
    } else {
        parse_duration(text)
    }
}

/// A `value_parser` for durations like `250ms`, `2s` and `5m`. A bare number is seconds.
pub(super) fn parse_duration(text: &str) -> Result<Duration, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_seconds = match unit {
        "ms" => Some(1e-3),
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    unit_seconds
        .zip(number.trim().parse::<f64>().ok())
        .and_then(|(unit_seconds, number)| Duration::try_from_secs_f64(number * unit_seconds).ok())
        .ok_or_else(|| "expected a duration like 250ms, 2s or 5m".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_units_and_fractions() {
        for (text, millis) in [
            ("250ms", 250),
            ("2s", 2000),
            ("5m", 300_000),
            ("1.5", 1500),
            ("0", 0),
        ] {
            assert_eq!(
                parse_duration(text),
                Ok(Duration::from_millis(millis)),
                "{text}"
            );
        }
    }

    #[test]
    fn other_text_is_no_duration() {
        for text in [
            "",
            "s",
            "-1s",
            "2 days",
            "inf",
            "NaN",
            "1e400",
            &"9".repeat(40),
        ] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
