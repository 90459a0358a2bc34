//! Time as a variable and as a stream. A goal may just as well await tokio's own timers.

use std::panic::Location;
use std::pin::pin;
use std::time::Duration;

use futures::future::select;
use tokio::time::{self, MissedTickBehavior};
use tokio_stream::wrappers::IntervalStream;
use tokio_stream::{Stream, StreamExt};

use super::{Var, var};

/// tokio's timers tick no faster than this.
const RESOLUTION: Duration = Duration::from_millis(1);

/// A variable that is bound once `delay` has passed. Like any other, it can have many readers and
/// take part in a [`Choice`](crate::Choice). Its timer goes with its readers.
///
/// # Panics
/// Outside a tokio runtime with timers.
#[track_caller]
pub fn after(delay: Duration) -> Var<()> {
    let (mut writer, elapsed) = var::marked(Location::caller(), var::Role::Timer, [0; 6], false);
    let sleep = time::sleep(delay);
    tokio::spawn(async move {
        select(pin!(sleep), pin!(writer.closed())).await;
        writer.bind(());
    });
    elapsed
}

/// An endless stream with an element at the end of each `period`, which is at least a millisecond.
/// Ticks that a slow reader misses are skipped. Dropping the stream stops the timer.
///
/// # Panics
/// Outside a tokio runtime with timers.
#[track_caller]
pub fn every(period: Duration) -> impl Stream<Item = ()> + Send + Unpin {
    let mut ticks = time::interval(period.max(RESOLUTION));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    IntervalStream::new(ticks).skip(1).map(drop)
}
