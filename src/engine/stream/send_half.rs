//! What every kind of sender has in common: a counted hold on the channel.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use super::Receiver;
use super::channel::{CLOSABLE_OUTSIDE, Channel, INBOX, MERGED, OUTSIDE};
use super::reading::Counting;
use super::room::{self, UNBOUNDED};
use crate::engine::kernel::cause;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::watch::{self, End, Event};
use crate::engine::{Error, Var, WaitKind, Writer, var};

pub(super) struct SendHalf<T> {
    pub channel: Arc<Channel<T>>,
}

impl<T> SendHalf<T> {
    #[track_caller]
    pub fn open(capacity: usize) -> (Self, Receiver<T>) {
        let channel = Channel::new(capacity);
        let counting = match room::is_counted(capacity) {
            true => Counting::Places,
            false => Counting::Nothing,
        };
        let receiver = Receiver::new(channel.clone(), counting);
        (Self { channel }, receiver)
    }

    /// Another input of the same stream, which thereby is a merger's.
    pub fn fork(&self) -> Self {
        self.channel.mark(MERGED);
        self.channel.state.lock().senders += 1;
        Self {
            channel: self.channel.clone(),
        }
    }

    /// Lets go of the stream, as dropping would. Later sends fail.
    pub fn disconnect(&mut self) {
        *self = Self::open(UNBOUNDED).0;
    }

    pub fn is_closed(&self) -> bool {
        self.channel.state.lock().closed
    }

    /// Records why the stream breaks off. The first failure is the one that the receiver learns.
    pub fn fail(&self, error: Error) {
        let mut state = self.channel.state.lock();
        state.extras().failure.get_or_insert_with(|| error.clone());
        drop(state);
    }

    /// For a sender that is being dropped: if its owner has failed, so has the stream.
    #[inline]
    pub fn pass_on_cause(&self) {
        if let Some(cause) = cause::current() {
            self.channel.record_cause(cause);
        }
    }

    /// Joins `rest` onto the end of the stream. A merger's input cannot, and gives it back.
    pub fn append(&self, rest: Receiver<T>) -> Option<Receiver<T>> {
        if self.channel.has(MERGED) {
            return Some(rest);
        }
        let joined = rest.channel.clone();
        let mut state = self.channel.state.lock();
        let _unused = if state.gone {
            Some(rest)
        } else {
            state.extras().rest.replace(rest)
        };
        drop(state);
        let flags = [OUTSIDE, CLOSABLE_OUTSIDE].into_iter();
        (flags.filter(|flag| self.channel.has(*flag))).for_each(|flag| joined.declare(flag));
        None
    }

    /// A reply slot for a message on this stream. It goes where the message goes, so it is outside
    /// a closed scope if the stream is.
    #[inline(always)]
    #[track_caller]
    pub fn reply_slot<R>(&self) -> (Writer<R>, Var<R>) {
        let (mut writer, reply) = var();
        self.channel.mark(INBOX);
        if self.channel.has(OUTSIDE) {
            writer = writer.outside();
        }
        if watch::is_on() {
            writer.note_asked(self.channel.id());
        }
        (writer, reply)
    }
}

impl<T> Channel<T> {
    /// Waits until nothing more can be sent.
    pub async fn over(&self) {
        let mut waiter = CloseWaiter {
            channel: self,
            ticket: None,
        };
        poll_fn(|cx| waiter.poll(cx.waker())).await;
    }
}

struct CloseWaiter<'a, T> {
    channel: &'a Channel<T>,
    ticket: Option<Ticket>,
}

impl<T> CloseWaiter<'_, T> {
    fn poll(&mut self, waker: &Waker) -> Poll<()> {
        let mut state = self.channel.state.lock();
        if state.is_over() {
            return Poll::Ready(());
        }
        let waker = self.channel.park(waker, WaitKind::Closing);
        let _stale = state.extras().close_waiters.wait(&mut self.ticket, waker);
        drop(state);
        Poll::Pending
    }
}

impl<T> Drop for CloseWaiter<'_, T> {
    fn drop(&mut self) {
        let mut state = self.channel.state.lock();
        let _stale = (state.extras.as_mut()).map(|it| it.close_waiters.leave(self.ticket));
        drop(state);
    }
}

impl<T> Drop for SendHalf<T> {
    fn drop(&mut self) {
        watch::note(|| Event::Dropped(End::Sender(self.channel.id())));
        let mut state = self.channel.state.lock();
        state.senders -= 1;
        if state.senders == 0 {
            self.channel.wake_everyone(state);
        }
    }
}
