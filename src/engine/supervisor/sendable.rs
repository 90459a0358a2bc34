//! Lets a supervisor be spawned whenever its closure's runs can be.
//!
//! Rust cannot yet name the future of an `AsyncFnMut`, and fails to prove it `Send` as soon as the
//! closure borrows anything. It can name the future of the same closure called as `FnOnce`. That one
//! has the same body, and owns the captures that the other borrows.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

pin_project_lite::pin_project! {
    /// A future that is `Send` if `Parts` is.
    pub(super) struct Supervisor<F, Parts> {
        #[pin]
        future: F,
        parts: PhantomData<Parts>,
    }
}

// SAFETY: only `supervise_with` makes one. `Parts` is the inboxes, the closure, and the future of its
// last call. The supervisor's own state is `Send`, and a run holds what that future would, or borrows
// it from the closure and the inboxes, which move with it and which nobody else can reach.
unsafe impl<F, Parts: Send> Send for Supervisor<F, Parts> {}

impl<F, Parts> Supervisor<F, Parts> {
    pub fn new(future: F) -> Self {
        let parts = PhantomData;
        Self { future, parts }
    }
}

impl<F: Future, Parts> Future for Supervisor<F, Parts> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        self.project().future.poll(cx)
    }
}
