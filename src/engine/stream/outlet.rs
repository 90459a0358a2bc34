//! What unbounded and bounded senders have in common: a counted hold on the channel.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::Receiver;
use super::channel::Channel;
use crate::engine::kernel::cause;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::{Error, Var, WaitKind, Writer, var};

pub(super) struct Outlet<T> {
    pub channel: Arc<Channel<T>>,
}

impl<T> Outlet<T> {
    /// Makes a stream, bounded if it has a capacity.
    #[track_caller]
    pub fn open(capacity: Option<usize>) -> (Self, Receiver<T>) {
        let channel = Channel::new(capacity);
        (
            Self {
                channel: channel.clone(),
            },
            Receiver::new(channel),
        )
    }

    /// Another input of the same stream, which thereby is a merger's.
    pub fn fork(&self) -> Self {
        self.channel.state.with(|state| {
            state.senders += 1;
            state.merged = true;
        });
        Self {
            channel: self.channel.clone(),
        }
    }

    /// Lets go of the stream, as dropping would. Later sends fail.
    pub fn disconnect(&mut self) {
        *self = Self::open(None).0;
    }

    pub fn is_closed(&self) -> bool {
        self.channel.state.with(|state| state.closed)
    }

    /// Waits until the stream takes no more messages.
    pub async fn closed(&self) {
        let mut mourner = Mourner {
            channel: &self.channel,
            ticket: None,
        };
        std::future::poll_fn(|cx| mourner.poll(cx)).await;
    }

    /// Records why the stream breaks off. The first failure is the one that the receiver learns.
    pub fn fail(&self, error: Error) {
        let _later = self.channel.state.with(|state| match state.failure {
            Some(_) => Some(error),
            None => state.failure.replace(error),
        });
    }

    /// Joins `rest` onto the end of the stream. A merger's input cannot, and gives it back.
    pub fn append(&self, rest: Receiver<T>) -> Option<Receiver<T>> {
        let (joined, rest) = (rest.channel.clone(), Box::new(rest));
        let (merged, unused) = self.channel.state.with(|state| {
            let refused = state.merged || state.gone;
            (
                state.merged,
                if refused {
                    Some(rest)
                } else {
                    state.rest.replace(rest)
                },
            )
        });
        if self.channel.is_outside() {
            joined.declare_outside();
        }
        unused.filter(|_| merged).map(|rest| *rest)
    }

    /// A reply slot for a message on this stream. It goes where the message goes, so it is outside
    /// a closed scope if the stream is.
    #[inline]
    #[track_caller]
    pub fn reply_slot<R>(&self) -> (Writer<R>, Var<R>) {
        let (writer, reply) = var();
        (
            if self.channel.is_outside() {
                writer.outside()
            } else {
                writer
            },
            reply,
        )
    }
}

impl<T> Drop for Outlet<T> {
    fn drop(&mut self) {
        if let Some(error) = cause::current() {
            self.fail(error);
        }
        let reader = self.channel.state.with(|state| {
            state.senders -= 1;
            if state.senders == 0 {
                self.channel.take_reader(state)
            } else {
                None
            }
        });
        reader.into_iter().for_each(cause::wake_reader);
    }
}

struct Mourner<'a, T> {
    channel: &'a Channel<T>,
    ticket: Option<Ticket>,
}

impl<T> Mourner<'_, T> {
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let (poll, _stale): (_, Option<Waker>) = self.channel.state.with(|state| {
            if state.closed {
                return (Poll::Ready(()), None);
            }
            let waker = self.channel.park(cx.waker(), WaitKind::Closing);
            (Poll::Pending, state.mourners.wait(&mut self.ticket, waker))
        });
        poll
    }
}

impl<T> Drop for Mourner<'_, T> {
    fn drop(&mut self) {
        let _stale = self
            .channel
            .state
            .with(|state| state.mourners.leave(self.ticket));
    }
}
