//! The loop that follows a search to its end.

use std::pin::pin;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use tokio::time::MissedTickBehavior;

use super::signals::asked_to_stop;
use super::{Failure, output};
use crate::search::{Ending, Report, Solution, Solutions};

/// How often progress is redrawn.
const TICK: Duration = Duration::from_millis(100);

/// What [`follow`] tells its caller.
pub(super) enum Update<S> {
    Better(S),
    /// It is time to redraw any progress.
    Tick,
}

/// Reads a search to its end, passing on each solution. Ctrl-C or SIGTERM ends it with its
/// best result.
pub(super) async fn follow<S: Solution>(
    mut solutions: Solutions<S>,
    mut on_update: impl FnMut(Update<S>, &Solutions<S>) -> Result<(), Failure>,
) -> Result<Report<S>, Failure> {
    let mut interrupt = pin!(asked_to_stop().fuse());
    let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + TICK, TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            biased;
            Ok(()) = &mut interrupt => solutions.stop(),
            next = solutions.next() => match next {
                Some(solution) => on_update(Update::Better(solution), &solutions)?,
                None => break,
            },
            _ = ticks.tick() => on_update(Update::Tick, &solutions)?,
        }
    }
    // The callback may own progress on the terminal, which must go before a warning is printed.
    drop(on_update);
    let report = solutions.finish().await;
    if let Ending::Failed(why) = report.ending() {
        output::warn(why);
    }
    Ok(report)
}
