//! Starting a search.

use std::sync::Arc;

use super::instance::Instance;
use super::{Error, Layout, Problem, Size, Word, bound, exact, heuristic, memory, obstacle};
use crate::search::{Budget, Divisible, Piece, PieceSource, Slice, Solutions, Step, Task};

/// Searches for the best layout of `words` on a square board: the contest's `skeleton:solve`.
///
/// This is short for [`Problem::new`] and [`Problem::solve`], which also take rectangular boards
/// and demands.
pub fn solve(
    side: usize,
    words: impl IntoIterator<Item = Word>,
    budget: Budget,
) -> Result<Solutions<Layout>, Error> {
    Ok(Problem::new(Size::square(side)?, words)?.solve(budget))
}

impl Problem {
    /// Starts the search, and returns its stream of ever better layouts at once.
    ///
    /// If no word fits the board, the one solution is the empty layout.
    pub fn solve(&self, budget: Budget) -> Solutions<Layout> {
        let root = self.root(|instance| {
            let exact = exact::prove(Arc::clone(&instance), Piece::WHOLE);
            heuristic::portfolio(instance, Box::new(exact))
        });
        crate::search::start(memory::with_affordable_threads(budget, self), root)
    }

    /// The root task of the heuristics alone, for [`search::start`](crate::search::start).
    pub fn island(&self) -> Box<dyn Task<Layout>> {
        self.root(heuristic::island)
    }

    /// The root task of the complete search of one `piece` alone. Its proof means that the piece
    /// holds nothing better.
    pub fn piece(&self, piece: Piece) -> Box<dyn Task<Layout>> {
        self.root(move |instance| exact::prove(instance, piece))
    }

    /// A task that prepares the problem on the pool, settles it if that takes no search, and
    /// otherwise goes on as the task that `search` makes.
    fn root<T: Task<Layout>>(
        &self,
        search: impl Fn(Arc<Instance>) -> T + Send + 'static,
    ) -> Box<dyn Task<Layout>> {
        let (problem, mut task) = (self.clone(), None::<T>);
        Box::new(move |slice: &mut Slice<'_, Layout>| {
            if let Some(task) = &mut task {
                return task.run(slice);
            }
            let instance = Arc::new(Instance::new(&problem));
            if is_settled(&instance, slice) {
                return Step::Proved;
            }
            task.insert(search(instance)).run(slice)
        })
    }
}

/// Tells the pool what is known without a search, and says whether that is all there is to know.
fn is_settled(instance: &Instance, slice: &mut Slice<'_, Layout>) -> bool {
    if obstacle::find(instance).is_some() {
        return true;
    }
    let problem = &instance.problem;
    if let Some(start) = problem
        .start()
        .filter(|start| problem.check_demands(start).is_ok())
    {
        slice.offer(start.clone());
    }
    if instance.entries.is_empty() {
        slice.offer(Layout::empty(instance.size));
        return true;
    }
    slice.bound(bound::upper_bound(instance));
    false
}

impl Divisible for Problem {
    type Solution = Layout;

    fn accepts(&self, layout: &Layout) -> bool {
        layout.size() == self.size() && self.check(layout.places().iter().cloned()).is_ok()
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Layout>>) -> Box<dyn Task<Layout>> {
        self.root(move |instance| {
            let exact = exact::serve(Arc::clone(&instance), Arc::clone(&pieces));
            heuristic::portfolio(instance, Box::new(exact))
        })
    }

    fn bound(&self) -> Option<u64> {
        Some(bound::upper_bound(&Instance::new(self)))
    }
}
