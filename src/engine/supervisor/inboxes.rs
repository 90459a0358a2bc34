//! What a supervisor keeps for its process.

use std::task::{Poll, Waker, ready};

use futures::stream::FusedStream;

use crate::engine::{Group, Receiver, SharedReceiver};

/// What [`supervise_with`](crate::supervise_with) keeps from run to run: a [`Receiver`], a
/// [`SharedReceiver`], a tuple of up to four, a `&mut` to any of those, or `()`. They have ended once
/// all of them have, and `()` once the supervisor's group is drained. It cannot be implemented elsewhere.
pub trait Inboxes: sealed::Inbox {}

impl<I: sealed::Inbox> Inboxes for I {}

mod sealed {
    pub trait Inbox {
        /// Ready once nothing is left to read. It may not wake the caller while messages are left.
        fn poll_ended(&mut self, waker: &super::Waker) -> super::Poll<()>;

        fn was_read_to_end(&self) -> bool;
    }
}

use sealed::Inbox;

impl<T> Inbox for Receiver<T> {
    fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        Receiver::poll_ended(self, waker)
    }

    fn was_read_to_end(&self) -> bool {
        self.is_terminated()
    }
}

impl<T: Clone> Inbox for SharedReceiver<T> {
    fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        match ready!(self.poll_front(waker)) {
            true => Poll::Pending,
            false => Poll::Ready(()),
        }
    }

    fn was_read_to_end(&self) -> bool {
        self.is_terminated()
    }
}

impl Inbox for () {
    fn poll_ended(&mut self, _: &Waker) -> Poll<()> {
        Poll::Pending
    }

    fn was_read_to_end(&self) -> bool {
        Group::current().is_some_and(|group| group.is_draining())
    }
}

impl<I: Inbox> Inbox for &mut I {
    fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        I::poll_ended(self, waker)
    }

    fn was_read_to_end(&self) -> bool {
        I::was_read_to_end(self)
    }
}

macro_rules! tuple_of_inboxes {
    ($($inbox:ident $index:tt),+) => {
        impl<$($inbox: Inbox),+> Inbox for ($($inbox,)+) {
            fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
                $(ready!(self.$index.poll_ended(waker));)+
                Poll::Ready(())
            }

            fn was_read_to_end(&self) -> bool {
                $(self.$index.was_read_to_end())&&+
            }
        }
    };
}

tuple_of_inboxes!(A 0, B 1);
tuple_of_inboxes!(A 0, B 1, C 2);
tuple_of_inboxes!(A 0, B 1, C 2, D 3);
