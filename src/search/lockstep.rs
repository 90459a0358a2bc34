//! Searching on several threads with a result that does not depend on their timing.
//!
//! Each lane is a search of its own, on one thread at a time. The lanes meet after fixed numbers
//! of steps, and only there do they learn of each other's solutions. The first lane's reach the
//! reader at once, and the others' at the next meeting, so even ties fall the same way each time.

use std::iter;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Budget, Ending, Limit, Nested, Slice, Solution, Solutions, Step, Task};
use crate::random::Rng;

/// The steps between meetings. They are few at first, so that a quick search ends quickly.
const SHORTEST_LEG: u64 = 2_000;
const LONGEST_LEG: u64 = 40_000;

/// Runs a lane for each of `roots`, with equal shares of `steps` and of the budget's memory, until
/// the meeting at which one has ended. Of `budget`'s limits, only the cutoff counts.
pub(crate) fn lockstep<S: Solution>(
    budget: Budget,
    steps: u64,
    roots: Vec<impl Task<S>>,
) -> Solutions<S> {
    let lanes = roots.len();
    let share = Budget::steps(steps / lanes as u64).memory(budget.memory / lanes);
    let seeds = iter::successors(Some(budget.seed), |seed| Some(Rng::new(!seed).next_u64()));
    let start = |(root, seed)| Nested::start(share.clone().seed(seed), root);
    let mut searches: Vec<_> = roots.into_iter().zip(seeds).map(start).collect();
    let limit = budget.cutoff.map_or(Limit::Unlimited, Limit::Time);
    let root = move |slice: &mut Slice<'_, S>| {
        set_off(std::mem::take(&mut searches), 0, slice);
        Step::Done
    };
    super::start(Budget { limit, ..budget }, root)
}

/// Spawns the leg that follows a meeting at `steps`.
fn set_off<S: Solution>(searches: Vec<Nested<S>>, steps: u64, slice: &mut Slice<'_, S>) {
    let arrived = Arc::new(Mutex::new(searches.iter().map(|_| None).collect()));
    for (lane, search) in searches.into_iter().enumerate() {
        slice.spawn(Leg {
            lane,
            search: Some(search),
            until: steps + (steps / 4).clamp(SHORTEST_LEG, LONGEST_LEG),
            arrived: Arc::clone(&arrived),
        });
    }
}

/// One lane's way to the next meeting.
struct Leg<S: Solution> {
    lane: usize,
    search: Option<Nested<S>>,
    until: u64,
    arrived: Arc<Mutex<Vec<Option<Nested<S>>>>>,
}

impl<S: Solution> Task<S> for Leg<S> {
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step {
        let search = self.search.as_mut().expect("a leg arrives once");
        if search.steps() < self.until
            && let Some(steps) = search.run_slice()
        {
            slice.spend(steps);
            if self.lane == 0 {
                publish(search, slice);
            }
            return Step::Again;
        }
        // No thread waits: the last lane to arrive holds the meeting.
        let mut arrived = self.arrived.lock().unwrap_or_else(PoisonError::into_inner);
        arrived[self.lane] = self.search.take();
        if arrived.iter().all(Option::is_some) {
            meet(arrived.drain(..).flatten().collect(), self.until, slice);
        }
        Step::Done
    }

    fn name(&self) -> &'static str {
        "lane"
    }
}

fn meet<S: Solution>(searches: Vec<Nested<S>>, steps: u64, slice: &mut Slice<'_, S>) {
    searches.iter().for_each(|search| publish(search, slice));
    let endings = searches.iter().filter_map(Nested::ending);
    let urgency = |ending: &Ending| {
        (
            matches!(ending, Ending::Failed(_)),
            *ending == Ending::Proof,
        )
    };
    if let Some(ending) = endings.max_by_key(urgency) {
        return slice.end_search(ending);
    }
    if let Some(best) = slice.best() {
        searches.iter().for_each(|search| search.offer(&best));
    }
    set_off(searches, steps, slice);
}

fn publish<S: Solution>(search: &Nested<S>, slice: &mut Slice<'_, S>) {
    let best = search.best();
    if let Some(best) = best.filter(|best| Some(best.score()) > slice.best_score()) {
        slice.offer(S::clone(&best));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Pool;

    /// A height, which often ties, and a mark of who reached it.
    #[derive(Clone, Debug, PartialEq)]
    struct Climb(usize, u64);

    impl Solution for Climb {
        type Score = usize;
        fn score(&self) -> usize {
            self.0
        }
    }

    fn climber(fails: bool) -> impl Task<Climb> {
        let mut rng = None;
        move |slice: &mut Slice<'_, Climb>| {
            assert!(!fails, "slipped");
            let rng = rng.get_or_insert_with(|| Rng::new(slice.seed()));
            let Climb(height, mark) = slice.best().map_or(Climb(0, 0), Arc::unwrap_or_clone);
            slice.offer(Climb(height + rng.below(2), mark ^ rng.next_u64()));
            slice.spend(1 + rng.below(900) as u64);
            Step::Again
        }
    }

    #[test]
    fn any_number_of_threads_gives_the_same_result() {
        let run = |threads| {
            let budget = Budget::unlimited().pool(&Pool::new(threads).unwrap());
            let roots = [false; 3].map(climber).into();
            let report = lockstep(budget, 600_000, roots).blocking_finish();
            assert_eq!(*report.ending(), Ending::Deadline);
            assert!((600_000..610_000).contains(&report.steps()));
            report.into_outcome()
        };
        let alone = run(1);
        for threads in [2, 3, 8].repeat(5) {
            assert_eq!(run(threads), alone);
        }
    }

    #[test]
    fn a_panic_in_any_lane_fails_the_search() {
        let roots = [false, true].map(climber).into();
        let report = lockstep(Budget::unlimited(), u64::MAX, roots).blocking_finish();
        assert!(matches!(report.ending(), Ending::Failed(why) if why.contains("slipped")));
    }

    #[test]
    fn the_cutoff_ends_a_search_that_has_steps_left() {
        let mut budget = Budget::unlimited();
        budget.cutoff = Some(std::time::Duration::from_millis(5));
        let report = lockstep(budget, u64::MAX, vec![climber(false)]).blocking_finish();
        assert_eq!(*report.ending(), Ending::Deadline);
    }
}
