//! What every kind of sender has in common: a counted hold on the channel.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use super::Receiver;
use super::channel::{CLOSABLE_OUTSIDE, Channel, Kind, OUTSIDE, State};
use crate::engine::kernel::cause::{self, Cause};
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::watch::{self, End, Event};
use crate::engine::{Error, ErrorKind, Var, WaitKind, Writer, var};

pub(super) struct SendHalf<T> {
    pub channel: Arc<Channel<T>>,
}

impl<T> SendHalf<T> {
    #[inline]
    #[track_caller]
    pub fn open(kind: Kind, capacity: Option<usize>) -> (Self, Receiver<T>) {
        let channel = Channel::new(kind, capacity);
        let receiver = Receiver::new(channel.clone());
        (Self { channel }, receiver)
    }

    /// Another sender of a stream, unless it has none left.
    #[inline]
    pub fn another(channel: Arc<Channel<T>>) -> Option<Self> {
        let mut state = channel.state.lock();
        let senders = Some(state.senders).filter(|senders| *senders > 0)?;
        state.senders = senders.checked_add(1).expect("too many senders");
        drop(state);
        Some(Self { channel })
    }

    #[inline]
    pub fn fork(&self) -> Self {
        Self::another(self.channel.clone()).expect("this is one")
    }

    /// Lets go of the stream, as dropping would. Later sends fail.
    pub fn disconnect(&mut self) {
        *self = Self::open(self.channel.kind, None).0;
    }

    pub fn is_closed(&self) -> bool {
        self.channel.state.lock().closed
    }

    /// Records why the stream breaks off. The first failure is the one that the receiver learns.
    pub fn fail(&self, error: &Error) {
        let mut state = self.channel.state.lock();
        state.extras().failure.get_or_insert_with(|| error.clone());
    }

    /// For a producer that is being dropped: if its owner has failed, so has the stream.
    #[inline]
    pub fn pass_on_cause(&self) {
        if let Some(cause) = cause::current(false) {
            self.record_cause(&cause);
        }
    }

    #[cold]
    fn record_cause(&self, cause: &Cause) {
        let aborted = matches!(cause, Cause::Known(error) if error.kind() == ErrorKind::Aborted);
        let mut state = self.channel.state.lock();
        if state.closed || aborted && self.channel.kind == Kind::Merger {
            return;
        }
        // Only a poll that is under way has a cause that is open, so the list stays short.
        let causes = &mut state.extras().causes;
        causes.retain(|earlier| earlier.is_failure() != Some(false));
        if !causes
            .iter()
            .any(|it| it.is_same(cause) || it.is_failure() == Some(true))
        {
            causes.push(cause.clone());
        }
    }

    /// Joins `rest` onto the end of the stream. A merger's input cannot, and gives it back.
    pub fn append(&self, mut rest: Receiver<T>) -> Option<Receiver<T>> {
        if self.channel.kind == Kind::Merger {
            return Some(rest);
        }
        rest.give_back();
        let joined = rest.channel.clone();
        let mut state = self.channel.state.lock();
        let _unused = match state.gone {
            true => Some(rest),
            false => state.extras().rest.replace(rest),
        };
        drop(state);
        let flags = [OUTSIDE, CLOSABLE_OUTSIDE].into_iter();
        (flags.filter(|flag| self.channel.is_declared(*flag)))
            .for_each(|flag| joined.declare(flag));
        None
    }

    /// A reply slot for a message on this stream. It goes where the message goes, so it is outside
    /// a closed scope if the stream is.
    #[inline(always)]
    #[track_caller]
    pub fn reply_slot<R>(&self) -> (Writer<R>, Var<R>) {
        var::reply_on(self.channel.id(), self.channel.is_declared(OUTSIDE))
    }
}

impl<T> Channel<T> {
    /// Waits until nothing more can be sent.
    pub async fn over(&self) {
        self.wait_for(State::is_over).await;
    }

    /// Waits until the last receiver is dropped, and gives the failure that it was dropped for.
    pub async fn ending(&self) -> Option<Error> {
        self.wait_for(|state| state.gone).await;
        let cause = self.state.lock().extras.as_ref()?.ending.clone()?;
        poll_fn(|cx| cause.poll(cx.waker())).await
    }

    async fn wait_for(&self, condition: fn(&State<T>) -> bool) {
        let mut watcher = Watcher {
            channel: self,
            ticket: None,
        };
        poll_fn(|cx| watcher.poll(cx.waker(), condition)).await;
    }
}

struct Watcher<'a, T> {
    channel: &'a Channel<T>,
    ticket: Option<Ticket>,
}

impl<T> Watcher<'_, T> {
    fn poll(&mut self, waker: &Waker, condition: fn(&State<T>) -> bool) -> Poll<()> {
        let mut state = self.channel.state.lock();
        if condition(&state) {
            return Poll::Ready(());
        }
        let waker = self.channel.park(waker, WaitKind::Closing);
        let _stale = state.extras().watchers.wait(&mut self.ticket, waker);
        drop(state);
        Poll::Pending
    }
}

impl<T> Drop for Watcher<'_, T> {
    fn drop(&mut self) {
        let mut state = self.channel.state.lock();
        let _stale = (state.extras.as_mut()).map(|it| it.watchers.leave(self.ticket));
        drop(state);
    }
}

impl<T> Drop for SendHalf<T> {
    #[inline]
    fn drop(&mut self) {
        watch::note(|| Event::Dropped(End::Sender(self.channel.id())));
        let mut state = self.channel.state.lock();
        state.senders -= 1;
        if state.senders == 0 {
            Channel::wake_everyone(state);
        }
    }
}
