//! Mergers: many inputs, which may be added at any time, and one output.
//!
//! The inputs write straight into the output's channel, so merging costs nothing.

use std::fmt;
use std::pin::pin;

use futures::future::select;
use futures::{Sink, SinkExt};
use tokio_stream::{Stream, StreamExt};

use super::outlet::Outlet;
use super::{BoundedSender, Receiver, Sender};
use crate::engine::spawn;

/// Makes a merger and its output. Each input's order is kept, and the output ends once every input
/// has ended and every handle to the merger is dropped.
///
/// ```
/// use futures::StreamExt;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (merger, output) = klique::merger();
/// merger.input().send(1)?;
/// merger.add(futures::stream::iter([2, 3]));
/// drop(merger);
/// assert_eq!(output.collect::<Vec<_>>().await, [1, 2, 3]);
/// # Ok(()) }
/// ```
#[track_caller]
pub fn merger<T>() -> (Merger<T>, Receiver<T>) {
    let (outlet, output) = Outlet::open(None);
    (Merger { outlet }, output)
}

/// Makes a [`merger`] whose output holds at most `capacity` unread messages, from all its inputs
/// together.
#[track_caller]
pub fn bounded_merger<T>(capacity: usize) -> (BoundedMerger<T>, Receiver<T>) {
    let (outlet, output) = Outlet::open(Some(capacity));
    (BoundedMerger { outlet }, output)
}

/// A handle for adding inputs to a [`merger`]. Clone it freely.
pub struct Merger<T> {
    outlet: Outlet<T>,
}

/// A handle for adding inputs to a [`bounded_merger`]. Clone it freely.
pub struct BoundedMerger<T> {
    outlet: Outlet<T>,
}

impl<T: Send + 'static> Merger<T> {
    /// Opens a new input.
    pub fn input(&self) -> Sender<T> {
        Sender {
            outlet: self.outlet.fork(),
        }
    }

    /// Makes any stream an input. A goal reads it until it ends or the output is closed.
    #[track_caller]
    pub fn add(&self, input: impl Stream<Item = T> + Send + 'static) {
        spawn(pump(input, self.outlet.fork(), self.input()));
    }
}

impl<T: Send + 'static> BoundedMerger<T> {
    /// Opens a new input.
    pub fn input(&self) -> BoundedSender<T> {
        BoundedSender::new(self.outlet.fork())
    }

    /// Makes any stream an input. A goal reads it, at most one message ahead of the room for it,
    /// until it ends or the output is closed.
    #[track_caller]
    pub fn add(&self, input: impl Stream<Item = T> + Send + 'static) {
        spawn(pump(input, self.outlet.fork(), self.input()));
    }
}

/// Copies `input` to `sink`. `output` is the same stream, and tells when to stop waiting for input.
async fn pump<T>(input: impl Stream<Item = T>, output: Outlet<T>, mut sink: impl Sink<T> + Unpin) {
    let copy = async {
        let mut input = pin!(input);
        while let Some(message) = input.next().await {
            if sink.feed(message).await.is_err() {
                break;
            }
        }
    };
    select(pin!(copy), pin!(output.closed())).await;
}

/// [`pump`] for a stream that is joined onto an input, and passes its failure on.
pub(super) async fn pump_rest<T>(
    mut rest: Receiver<T>,
    output: Outlet<T>,
    sink: impl Sink<T> + Unpin,
) {
    pump(&mut rest, output.fork(), sink).await;
    if let Some(failure) = rest.failure() {
        output.fail(failure);
    }
}

impl<T> Clone for Merger<T> {
    fn clone(&self) -> Self {
        Self {
            outlet: self.outlet.fork(),
        }
    }
}

impl<T> Clone for BoundedMerger<T> {
    fn clone(&self) -> Self {
        Self {
            outlet: self.outlet.fork(),
        }
    }
}

impl<T> fmt::Debug for Merger<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Merger").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for BoundedMerger<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundedMerger").finish_non_exhaustive()
    }
}
