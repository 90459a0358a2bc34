//! What a supervisor keeps for its process.

use std::task::{Poll, Waker};

use futures::stream::FusedStream;

use crate::engine::{Group, Receiver, SharedReceiver};

/// What [`supervise_with`](crate::supervise_with) keeps from run to run: a [`Receiver`], a
/// [`SharedReceiver`], a tuple of up to four, a `&mut` to any of those, or `()`. They have ended once
/// all of them have, and `()` once the supervisor's group is drained. It is not meant to be
/// implemented elsewhere.
pub trait Inboxes {
    /// Without a waker: whether they have been read to their end. With one: whether nothing is left to
    /// read. It may not be woken while messages are left.
    #[doc(hidden)]
    fn has_ended(&mut self, waker: Option<&Waker>) -> bool;
}

impl<T> Inboxes for Receiver<T> {
    fn has_ended(&mut self, waker: Option<&Waker>) -> bool {
        let found = waker.map(|waker| self.poll_front(waker, None));
        if found == Some(Poll::Ready(true)) {
            self.leave_to_forks();
        }
        found.map_or(self.is_terminated(), |it| it == Poll::Ready(false))
    }
}

impl<T: Clone> Inboxes for SharedReceiver<T> {
    fn has_ended(&mut self, waker: Option<&Waker>) -> bool {
        let _found = waker.map(|waker| self.poll_front(waker));
        self.is_terminated()
    }
}

impl Inboxes for () {
    fn has_ended(&mut self, waker: Option<&Waker>) -> bool {
        waker.is_none() && Group::current().is_some_and(|group| group.is_draining())
    }
}

impl<I: Inboxes> Inboxes for &mut I {
    fn has_ended(&mut self, waker: Option<&Waker>) -> bool {
        I::has_ended(self, waker)
    }
}

macro_rules! tuple_of_inboxes {
    ($($inbox:ident $index:tt),+) => {
        impl<$($inbox: Inboxes),+> Inboxes for ($($inbox,)+) {
            fn has_ended(&mut self, waker: Option<&Waker>) -> bool {
                $(self.$index.has_ended(waker))&&+
            }
        }
    };
}

tuple_of_inboxes!(A 0, B 1);
tuple_of_inboxes!(A 0, B 1, C 2);
tuple_of_inboxes!(A 0, B 1, C 2, D 3);
