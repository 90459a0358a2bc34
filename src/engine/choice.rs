//! Committed choice: wait on several things, and take from exactly one.

use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use derive_where::derive_where;
use futures::future::FusedFuture;

use super::kernel::{context, coop};
use super::{Error, ErrorKind, Receiver, SharedReceiver, Var};

/// A committed choice, as among the clauses of a KL1 predicate. Add clauses, then await it.
///
/// A clause *waits* while its variable is unbound or its stream is empty. It *fails* if its guard
/// rejects the value, or none will ever come. Otherwise it can commit. The choice commits to one
/// such clause, any one, and gives what its body returns. No other clause consumes anything, and
/// neither does a choice that is dropped.
///
/// If every clause fails, the result is the error of the first variable or stream that broke off,
/// or else [`ErrorKind::NoMatch`].
///
/// ```
/// use klique::Choice;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (_alarm, mut urgent) = klique::stream::<u32>();
/// let (post, mut routine) = klique::stream();
/// post.send(7)?;
/// let taken = Choice::new()
///     .on(&mut urgent, |n| ("urgent", n))
///     .alternatively()
///     .when(&mut routine, |n| *n > 0, |n| ("routine", n));
/// assert_eq!(taken.await?, ("routine", 7));
/// # Ok(()) }
/// ```
#[must_use = "a choice does nothing until it is awaited"]
#[derive_where(Debug, Default)]
#[derive_where(skip_inner)]
pub struct Choice<'a, R> {
    /// In the order written.
    clauses: Vec<(Rank, Clause<'a, R>)>,
    rank: Rank,
    cause: Option<Error>,
}

/// How many `otherwise` and how many `alternatively` come before a clause.
#[derive(Clone, Copy, Default, PartialEq)]
struct Rank {
    otherwise: u32,
    alternatively: u32,
}

/// A clause that fails may have a cause to tell.
type Attempt<R> = Poll<Result<R, Option<Error>>>;

/// Absent once it has failed.
type Clause<'a, R> = Option<Box<dyn FnMut(&Waker) -> Attempt<R> + Send + 'a>>;

impl<'a, R> Choice<'a, R> {
    /// A choice with no clauses yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a clause for the value of a variable, or the next message of a stream.
    pub fn on<S: Source>(
        self,
        source: &'a mut S,
        body: impl FnOnce(S::Item) -> R + Send + 'a,
    ) -> Self {
        self.when(source, |_| true, body)
    }

    /// Adds a clause with a guard. A value that the guard rejects stays where it is.
    pub fn when<S: Source>(
        self,
        source: &'a mut S,
        mut guard: impl FnMut(&S::Item) -> bool + Send + 'a,
        body: impl FnOnce(S::Item) -> R + Send + 'a,
    ) -> Self {
        self.clause(move |waker| source.attempt(waker, &mut guard), body)
    }

    /// Adds a clause for the output of any future, such as a timer. The future is dropped with the
    /// choice, and whether that consumes anything is up to it.
    pub fn on_ready<F>(self, future: F, body: impl FnOnce(F::Output) -> R + Send + 'a) -> Self
    where
        F: Future + Send + 'a,
    {
        let mut future = Box::pin(future);
        let mut head = move |waker: &Waker| future.as_mut().poll(&mut Context::from_waker(waker));
        self.clause(move |waker| head(waker).map(Ok), body)
    }

    /// Adds a clause that can always commit: the default, after `otherwise` or `alternatively`.
    pub fn always(self, body: impl FnOnce() -> R + Send + 'a) -> Self {
        self.clause(|_| Poll::Ready(Ok(())), |()| body())
    }

    /// The clauses that follow are tried only once all before them have failed.
    pub fn otherwise(mut self) -> Self {
        self.rank.otherwise += 1;
        self
    }

    /// The clauses before are preferred, but those that follow may commit while they wait.
    pub fn alternatively(mut self) -> Self {
        self.rank.alternatively += 1;
        self
    }

    fn clause<T>(
        mut self,
        mut head: impl FnMut(&Waker) -> Attempt<T> + Send + 'a,
        body: impl FnOnce(T) -> R + Send + 'a,
    ) -> Self {
        let mut body = Some(body);
        let mut commit = move |value| body.take().expect("a choice commits once")(value);
        let attempt = move |waker: &Waker| head(waker).map_ok(&mut commit);
        self.clauses.push((self.rank, Some(Box::new(attempt))));
        self
    }

    fn poll_clauses(&mut self, waker: &Waker) -> Poll<Result<R, Error>> {
        let mut waiting = None;
        for equals in self.clauses.chunk_by_mut(|a, b| a.0 == b.0) {
            let tier = equals[0].0.otherwise;
            if waiting.is_some_and(|waiting| waiting < tier) {
                break;
            }
            // Starting at a different clause each time keeps a busy stream from starving the rest.
            let (later, first) = equals.split_at_mut(context::pick(equals.len()));
            for (_, clause) in first.iter_mut().chain(later) {
                match clause.as_mut().map(|attempt| attempt(waker)) {
                    Some(Poll::Ready(Ok(result))) => return Poll::Ready(Ok(result)),
                    Some(Poll::Ready(Err(cause))) => {
                        *clause = None;
                        self.cause = self.cause.take().or(cause);
                    }
                    Some(Poll::Pending) => waiting = Some(tier),
                    None => {}
                }
            }
        }
        let no_match = || Error::described(ErrorKind::NoMatch, "every clause of the choice failed");
        match waiting {
            Some(_) => Poll::Pending,
            None => Poll::Ready(Err(self.cause.take().unwrap_or_else(no_match))),
        }
    }
}

impl<R> Future for Choice<'_, R> {
    type Output = Result<R, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        coop::read(cx.waker(), || self.poll_clauses(cx.waker()))
    }
}

/// What a clause of a [`Choice`] can look at without consuming it: a [`Var`], a [`Receiver`] or a
/// [`SharedReceiver`]. It is not meant to be implemented elsewhere.
pub trait Source: Send {
    /// The value or message.
    type Item;

    #[doc(hidden)]
    fn attempt(&mut self, waker: &Waker, guard: Guard<'_, Self::Item>) -> Attempt<Self::Item>;
}

type Guard<'a, T> = &'a mut dyn FnMut(&T) -> bool;

impl<T: Send> Source for Var<T> {
    type Item = T;

    fn attempt(&mut self, waker: &Waker, guard: Guard<'_, T>) -> Attempt<T> {
        if self.is_terminated() {
            return Poll::Ready(Err(None));
        }
        let (restored, cause) = match ready!(self.poll_result(waker)) {
            Ok(value) if guard(&value) => return Poll::Ready(Ok(value)),
            Ok(value) => (Var::bound(value), None),
            Err(error) => (Var::failed(error.clone()), Some(error)),
        };
        *self = restored;
        Poll::Ready(Err(cause))
    }
}

impl<T: Send> Source for Receiver<T> {
    type Item = T;

    fn attempt(&mut self, waker: &Waker, guard: Guard<'_, T>) -> Attempt<T> {
        if !ready!(self.poll_front(waker, None)) {
            return self.poll_failure(waker).map(Err);
        }
        if !self.front().is_some_and(guard) {
            self.leave_to_forks();
            return Poll::Ready(Err(None));
        }
        Poll::Ready(self.take_front().ok_or(None))
    }
}

impl<T: Clone + Send> Source for SharedReceiver<T> {
    type Item = T;

    fn attempt(&mut self, waker: &Waker, guard: Guard<'_, T>) -> Attempt<T> {
        if !ready!(self.poll_front(waker)) {
            return self.poll_failure(waker).map(Err);
        }
        let passes = self.front().is_some_and(|copy| guard(&copy));
        Poll::Ready(passes.then(|| self.take_front()).flatten().ok_or(None))
    }
}
