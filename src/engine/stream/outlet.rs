//! What an address and a bounded sender have in common: the futures that send, and the sink.

use std::mem;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use pin_project_lite::pin_project;
use tokio::time::Sleep;

use super::permit::{Claim, Permit};
use super::send_half::SendHalf;
use crate::engine::kernel::coop;
use crate::engine::{Error, SendError, Var, Writer};

pub(super) struct Outlet<T> {
    pub half: SendHalf<T>,
    /// The [`Claim`] that `Sink::poll_ready` has made. If that send is given up, the next of any kind
    /// takes the claim over, or it could wait behind itself.
    sink_claim: AtomicU64,
}

impl<T> Outlet<T> {
    #[inline]
    pub fn new(half: SendHalf<T>) -> Self {
        let sink_claim = AtomicU64::new(Claim::NONE.0);
        Self { half, sink_claim }
    }

    /// A permit that has yet to be granted, unless it takes over one from the sink.
    #[inline(always)]
    pub fn apply(&self) -> Permit<'_, T> {
        let claim = match Claim(self.sink_claim.load(Relaxed)) {
            Claim::NONE => Claim::NONE,
            _ => Claim(self.sink_claim.swap(Claim::NONE.0, Relaxed)),
        };
        Permit::new(&self.half.channel, claim)
    }

    #[inline(always)]
    pub fn send(&self, message: T) -> Sending<'_, T> {
        Sending::new(self.apply(), message)
    }

    #[inline(always)]
    #[track_caller]
    pub fn ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Asking<'_, T, R> {
        let (slot, reply) = self.half.reply_slot();
        let sending = self.send(request(slot));
        Asking { reply, sending }
    }

    pub fn poll_ready(&mut self, waker: &Waker) -> Poll<()> {
        let mut permit = self.apply();
        let poll = permit.poll_place(waker);
        *self.sink_claim.get_mut() = permit.into_claim().0;
        poll
    }

    pub fn start_send(&mut self, message: T) -> Result<(), SendError<T>> {
        coop::spend(1);
        self.apply().send(message)
    }

    pub fn disconnect(&mut self) {
        drop(self.apply());
        self.half.disconnect();
    }
}

impl<T> Drop for Outlet<T> {
    #[inline]
    fn drop(&mut self) {
        drop(self.apply());
    }
}

/// Makes a wrapper of an [`Outlet`] a sink.
macro_rules! impl_sink {
    ($sender:ident) => {
        impl<T> futures::Sink<T> for $sender<T> {
            type Error = SendError<T>;

            /// Never fails: on a closed stream it is `start_send` that does, and gives the message back.
            fn poll_ready(
                self: Pin<&mut Self>,
                cx: &mut Context<'_>,
            ) -> Poll<Result<(), Self::Error>> {
                self.get_mut().0.poll_ready(cx.waker()).map(Ok)
            }

            fn start_send(self: Pin<&mut Self>, message: T) -> Result<(), Self::Error> {
                self.get_mut().0.start_send(message)
            }

            fn poll_flush(
                self: Pin<&mut Self>,
                _: &mut Context<'_>,
            ) -> Poll<Result<(), Self::Error>> {
                Poll::Ready(Ok(()))
            }

            fn poll_close(
                self: Pin<&mut Self>,
                _: &mut Context<'_>,
            ) -> Poll<Result<(), Self::Error>> {
                self.get_mut().0.disconnect();
                Poll::Ready(Ok(()))
            }
        }
    };
}

pub(super) use impl_sink;

/// Waits for a place, and fills it. These futures are written out, since an `async fn` would hold
/// the message once for each level of calls, and copy it from one to the next.
pub(super) struct Sending<'a, T> {
    permit: Permit<'a, T>,
    message: Option<T>,
}

impl<'a, T> Sending<'a, T> {
    #[inline(always)]
    pub fn new(permit: Permit<'a, T>, message: T) -> Self {
        let message = Some(message);
        Self { permit, message }
    }
}

impl<T> Future for Sending<'_, T> {
    type Output = Result<(), SendError<T>>;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { permit, message } = self.get_mut();
        ready!(permit.poll_send(message, cx.waker()));
        Poll::Ready(match message.is_some() {
            false => Ok(()),
            true => Err(SendError(message.take().expect("it was refused"))),
        })
    }
}

impl<T> Unpin for Sending<'_, T> {}

/// Sends a request, and waits for its reply.
pub(super) struct Asking<'a, T, R> {
    /// Declared first, so that the slot in a request that was never sent has nobody to tell.
    reply: Var<R>,
    sending: Sending<'a, T>,
}

impl<'a, T, R> Asking<'a, T, R> {
    /// Waits only until the request is sent.
    pub async fn sent(self) -> Result<Var<R>, SendError<T>> {
        self.sending.await.map(|()| self.reply)
    }

    pub fn within(self, limit: Duration) -> Timed<'a, T, R> {
        Timed {
            asking: self,
            limit,
            timer: None,
        }
    }
}

impl<T, R> Future for Asking<'_, T, R> {
    type Output = Result<R, Error>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { reply, sending } = self.get_mut();
        if sending.message.is_some()
            && let Err(refused) = ready!(Pin::new(sending).poll(cx))
        {
            drop((mem::replace(reply, Var::spent()), refused));
            return Poll::Ready(Err(Error::closed()));
        }
        Pin::new(reply).poll(cx)
    }
}

pin_project! {
    /// Asks, and gives up after a time.
    pub(super) struct Timed<'a, T, R> {
        asking: Asking<'a, T, R>,
        limit: Duration,
        #[pin]
        timer: Option<Sleep>,
    }
}

impl<T, R> Future for Timed<'_, T, R> {
    type Output = Result<R, Error>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        if let Poll::Ready(reply) = Pin::new(&mut *this.asking).poll(cx) {
            return Poll::Ready(reply);
        }
        if this.timer.is_none() {
            this.timer.set(Some(tokio::time::sleep(*this.limit)));
        }
        ready!(this.timer.as_pin_mut().expect("it is set").poll(cx));
        let late = Error::timed_out(*this.limit);
        Poll::Ready(Err(match this.asking.sending.message {
            Some(_) => late.unread(),
            None => late,
        }))
    }
}
