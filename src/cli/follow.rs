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

/// Reads a search to its end, passing on each solution. A signal or a closed pipe ends it with
/// its best result, which the caller may still have to save.
pub(super) async fn follow<S: Solution>(
    mut solutions: Solutions<S>,
    mut on_update: impl FnMut(Update<S>, &Solutions<S>) -> Result<(), Failure>,
) -> Result<Report<S>, Failure> {
    let mut interrupt = pin!(asked_to_stop()?.fuse());
    let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + TICK, TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let update = tokio::select! {
            biased;
            () = &mut interrupt => {
                solutions.stop();
                continue;
            }
            next = solutions.next() => match next {
                Some(solution) => Update::Better(solution),
                None => break,
            },
            _ = ticks.tick() => Update::Tick,
        };
        match on_update(update, &solutions) {
            Err(Failure::ClosedPipe) => solutions.stop(),
            shown => shown?,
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
