//! Mergers: many inputs, which may be added at any time, and one output.
//!
//! The inputs write straight into the output's channel, so merging costs nothing.

use std::any::Any;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Poll, Waker};

use derive_where::derive_where;
use futures::future::select;
use futures::{Sink, SinkExt};
use tokio_stream::{Stream, StreamExt};

use super::channel::{Kind, State};
use super::{BoundedSender, Receiver, Sender, SharedReceiver, outlet::Outlet};
use crate::engine::{Error, spawn};

/// Makes a merger and its output. Each input's order is kept, and the output ends once every input
/// has ended and every handle to the merger is dropped.
///
/// At its end, [`recv`](Receiver::recv) gives the failure of an input that stated one, or whose goal
/// failed. An input that was aborted just ends. For the inbox of a service, which no client should be
/// able to fail, use an [`address`](crate::address).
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
    Outlet::open(Kind::Merger, None, Merger)
}

/// Makes a [`merger`] whose output holds at most `capacity` unread messages, from all its inputs
/// together.
#[track_caller]
pub fn bounded_merger<T>(capacity: usize) -> (BoundedMerger<T>, Receiver<T>) {
    Outlet::open(Kind::Merger, Some(capacity), BoundedMerger)
}

/// A handle for adding inputs to a [`merger`]. Clone it freely.
#[derive_where(Clone, Debug)]
pub struct Merger<T>(#[derive_where(skip)] Outlet<T>);

/// A handle for adding inputs to a [`bounded_merger`]. Clone it freely.
#[derive_where(Clone, Debug)]
pub struct BoundedMerger<T>(#[derive_where(skip)] Outlet<T>);

impl<T: Send + 'static> Merger<T> {
    /// Opens a new input.
    pub fn input(&self) -> Sender<T> {
        Sender(self.0.clone())
    }

    /// Makes any stream an input. A goal reads it until it ends or the output is closed.
    #[track_caller]
    pub fn add(&self, input: impl Stream<Item = T> + Send + 'static) {
        spawn(pump(input, self.0.clone(), self.input()));
    }
}

impl<T: Send + 'static> BoundedMerger<T> {
    /// Opens a new input.
    pub fn input(&self) -> BoundedSender<T> {
        BoundedSender(self.0.clone())
    }

    /// Makes any stream an input. A goal reads it, at most one message ahead of the room for it,
    /// until it ends or the output is closed.
    #[track_caller]
    pub fn add(&self, input: impl Stream<Item = T> + Send + 'static) {
        spawn(pump(input, self.0.clone(), self.input()));
    }
}

/// Copies `input` to `sink`. `output` is the same stream: it tells when to stop waiting for input,
/// and learns if one of the engine's own streams broke off.
pub(super) async fn pump<T: 'static>(
    input: impl Stream<Item = T> + 'static,
    output: Outlet<T>,
    mut sink: impl Sink<T> + Unpin,
) {
    let mut input = Box::pin(input);
    let copy = async {
        while let Some(message) = input.next().await {
            if sink.feed(message).await.is_err() {
                break;
            }
        }
    };
    select(pin!(copy), pin!(output.channel.wait_for(State::is_over))).await;
    if let Some(failure) = poll_fn(|cx| poll_failure::<T>(&mut input, cx.waker())).await {
        output.fail(failure);
    }
}

fn poll_failure<T: 'static>(input: &mut dyn Any, waker: &Waker) -> Poll<Option<Error>> {
    if let Some(input) = input.downcast_mut::<Pin<Box<Receiver<T>>>>() {
        input.channel.poll_failure(waker)
    } else if let Some(input) = input.downcast_mut::<Pin<Box<SharedReceiver<T>>>>() {
        input.poll_failure(waker)
    } else {
        Poll::Ready(None)
    }
}
