//! A goal's future, with its type erased.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use super::context;
use super::lock::Borrowed;
use crate::engine::Writer;

pub(crate) type BoxedJob = Pin<Box<dyn Job>>;

pub(crate) trait Job: Send {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()>;

    fn name(&self) -> Cow<'static, str>;

    /// Lets go of the variable for the result, if its reader has left or is `leaving`.
    fn forget_result(self: Pin<&mut Self>, leaving: Option<Borrowed<'_>>);
}

/// Runs `future` and binds `result` to its output.
pub(crate) fn boxed<F>(future: F, result: Writer<F::Output>) -> BoxedJob
where
    F: Future<Output: Send> + Send + 'static,
{
    Box::pin(Computation { future, result })
}

/// An `async` block would do, but would store the future twice.
struct Computation<F: Future> {
    future: F,
    /// Spent once the result is bound or unwanted. An `Option` around it would cost another word.
    result: Writer<F::Output>,
}

impl<F: Future> Computation<F> {
    fn project(self: Pin<&mut Self>) -> (Pin<&mut F>, &mut Writer<F::Output>) {
        // SAFETY: `future` is pinned structurally. It is never moved, and this type has neither a
        // destructor nor an `Unpin` implementation of its own.
        unsafe {
            let this = self.get_unchecked_mut();
            (Pin::new_unchecked(&mut this.future), &mut this.result)
        }
    }
}

impl<F: Future<Output: Send> + Send> Job for Computation<F> {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let (future, result) = self.project();
        let output = ready!(future.poll(cx));
        if let Some(result) = result.take() {
            // Whoever sees the result must also see everything that the goal sent.
            context::run_deferred();
            result.bind(output);
        }
        Poll::Ready(())
    }

    fn name(&self) -> Cow<'static, str> {
        std::any::type_name::<F>()
            .trim_end_matches("::{{closure}}")
            .into()
    }

    fn forget_result(self: Pin<&mut Self>, leaving: Option<Borrowed<'_>>) {
        self.project().1.retire(leaving);
    }
}
