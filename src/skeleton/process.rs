//! The Skeleton process: word lists in, streams of solutions out.

use std::pin::pin;

use futures::{Stream, StreamExt};

use super::{Brief, Layout, Problem, Puzzle};
use crate::Writer;
use crate::search::{Budget, Solutions};

/// A message to [`solver`]: what to search for, and the variable to bind to the search.
#[derive(Debug)]
pub struct Request(Kind);

#[derive(Debug)]
enum Kind {
    Solve(Problem, Budget, Writer<Solutions<Layout>>),
    Make(Brief, Budget, Writer<Solutions<Puzzle>>),
}

impl Request {
    /// Asks for [`Problem::solve`].
    pub fn solve(problem: Problem, budget: Budget, out: Writer<Solutions<Layout>>) -> Self {
        Self(Kind::Solve(problem, budget, out))
    }

    /// Asks for [`Brief::make`].
    pub fn make(brief: Brief, budget: Budget, out: Writer<Solutions<Puzzle>>) -> Self {
        Self(Kind::Make(brief, budget, out))
    }
}

/// Starts a search for each request and binds its stream at once, until `inbox` ends.
///
/// The searches run side by side on the pool and outlive the process. Each ends when its stream is
/// dropped, as it is when nobody waits for the reply.
///
/// ```
/// use klique::search::Budget;
/// use klique::skeleton::{self, Problem, Request, Size, Word};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let (requests, inbox) = klique::stream();
/// klique::spawn(skeleton::solver(inbox));
///
/// let words = [Word::new("cat", "CAT", 2), Word::new("tab", "TAB", 3)];
/// let problem = Problem::new(Size::square(3)?, words)?;
/// let solutions = requests.ask(|out| Request::solve(problem, Budget::unlimited(), out)).await?;
/// assert_eq!(solutions.finish().await.bound(), Some(&5));
/// # Ok(()) }
/// ```
pub async fn solver(inbox: impl Stream<Item = Request>) {
    let mut inbox = pin!(inbox);
    while let Some(Request(request)) = inbox.next().await {
        match request {
            Kind::Solve(problem, budget, out) => out.bind(problem.solve(budget)),
            Kind::Make(brief, budget, out) => out.bind(brief.make(budget)),
        }
    }
}
