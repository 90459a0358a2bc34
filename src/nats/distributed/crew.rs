//! The work that one machine does for a search.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{interval, sleep};

use super::Portable;
use super::protocol::{Found, Request, SearchId};
use super::queue::Queue;
use crate::nats::Cluster;
use crate::nats::cluster::PATIENCE;
use crate::search::{self, Budget, Ending, Handle, Limit, Piece, Report, Slice, Step, Task};

/// How often a running part learns of better solutions from elsewhere.
const EXCHANGE_INTERVAL: Duration = Duration::from_millis(10);
/// Pieces always keep at least one turn in 2 to the power of this.
const MOST_PIECE_LEVELS: u32 = 10;

/// Runs parts of a search as searches of their own, which all share the best solution in `hub`.
pub(super) struct Crew<'a, P: Portable> {
    pub(super) cluster: &'a Cluster,
    pub(super) search: &'a SearchId,
    pub(super) problem: &'a Arc<P>,
    pub(super) hub: &'a Handle<P::Solution>,
    pub(super) budget: Budget,
}

impl<P: Portable> Crew<'_, P> {
    pub(super) async fn run(&self, make_root: fn(&P) -> Box<dyn Task<P::Solution>>) -> Ending {
        self.run_part(self.budget.clone(), make_root)
            .await
            .ending()
            .clone()
    }

    pub(super) async fn run_pieces(&self) -> Infallible {
        let queue = Queue::new(self.cluster, self.search.clone());
        let turns_passed = (1 << self.problem.piece_levels().min(MOST_PIECE_LEVELS)) - 1;
        let budget = Budget {
            limit: Limit::Unlimited,
            turns_passed,
            ..self.budget.clone()
        };
        loop {
            let job = queue.take().await;
            tokio::select! {
                () = self.run_piece(job.piece, budget.clone()) => {}
                never = job.hold() => match never {},
            }
            // If the desk did not hear, it queues the piece again.
            job.remove().await;
        }
    }

    async fn run_piece(&self, piece: Piece, budget: Budget) {
        let report = self
            .run_part(budget, move |problem| problem.piece(piece))
            .await;
        if let Ending::Failed(why) = report.ending() {
            self.cluster.notices.tell(why);
        }
        let proved = *report.ending() == Ending::Proof;
        let result = Request::Piece {
            index: piece.index(),
            proved,
            best: report.outcome().best().map(Found::new),
        };
        if let Err(error) = self
            .cluster
            .insist::<()>(&self.search.desk(), &result)
            .await
            && !error.may_pass()
        {
            self.cluster
                .notices
                .tell(format_args!("a piece's result was not taken: {error}"));
            // Leave the next pieces to machines whose results are.
            sleep(PATIENCE).await;
        }
    }

    async fn run_part(
        &self,
        budget: Budget,
        make_root: impl Fn(&P) -> Box<dyn Task<P::Solution>> + Send + 'static,
    ) -> Report<P::Solution> {
        let (problem, hub) = (Arc::clone(self.problem), self.hub.clone());
        // Making the root may take time or panic, so that too happens on the pool.
        let mut solutions = search::start(budget, move |slice: &mut Slice<'_, P::Solution>| {
            if let Some(best) = hub.best() {
                slice.offer(Arc::unwrap_or_clone(best));
            }
            slice.spawn(make_root(&problem));
            Step::Done
        });
        let part = Handle::of(&solutions);
        let mut exchange = interval(EXCHANGE_INTERVAL);
        let (mut counted, mut running) = (0, true);
        while running {
            tokio::select! {
                next = solutions.next() => match next {
                    Some(solution) => _ = self.hub.offer(solution),
                    None => running = false,
                },
                _ = exchange.tick() => copy_if_better(self.hub, &part),
            }
            let steps = part.steps();
            self.hub
                .add_steps(steps - std::mem::replace(&mut counted, steps));
        }
        solutions.finish().await
    }
}

fn copy_if_better<S: search::Solution>(from: &Handle<S>, to: &Handle<S>) {
    if from.best_score() > to.best_score()
        && let Some(best) = from.best()
    {
        to.offer(Arc::unwrap_or_clone(best));
    }
}
