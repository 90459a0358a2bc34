//! A future that is `Send` for a reason that the compiler cannot see.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

/// It is `Send` if `Parts` is.
pub(super) struct Sendable<F, Parts>(F, PhantomData<Parts>);

// SAFETY: the promise that `new` asks for.
unsafe impl<F, Parts: Send> Send for Sendable<F, Parts> {}

impl<F, Parts> Sendable<F, Parts> {
    /// # Safety
    /// If `Parts` is `Send`, so must be all that the future holds whenever it changes threads.
    pub unsafe fn new(future: F) -> Self {
        Self(future, PhantomData)
    }
}

impl<F: Future, Parts> Future for Sendable<F, Parts> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the future is never moved out.
        unsafe { self.map_unchecked_mut(|this| &mut this.0) }.poll(cx)
    }
}
