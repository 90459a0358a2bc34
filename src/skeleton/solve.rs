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
        crate::search::start(memory::with_affordable_threads(budget, self), self.whole())
    }

    /// A task that prepares the problem on the pool, settles it if that takes no search, and
    /// otherwise goes on as the task that `search` makes.
    fn root(&self, search: Strategy) -> Box<dyn Task<Layout>> {
        let problem = self.clone();
        let mut task: Option<Box<dyn Task<Layout>>> = None;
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

type Strategy = Box<dyn Fn(Arc<Instance>) -> Box<dyn Task<Layout>> + Send>;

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

    fn island(&self) -> Box<dyn Task<Layout>> {
        self.root(Box::new(|instance| Box::new(heuristic::island(instance))))
    }

    fn piece(&self, piece: Piece) -> Box<dyn Task<Layout>> {
        self.root(Box::new(move |instance| {
            Box::new(exact::prove(instance, piece))
        }))
    }

    fn whole(&self) -> Box<dyn Task<Layout>> {
        self.root(Box::new(|instance| {
            let exact = exact::prove(Arc::clone(&instance), Piece::WHOLE);
            Box::new(heuristic::portfolio(instance, Box::new(exact)))
        }))
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Layout>>) -> Option<Box<dyn Task<Layout>>> {
        Some(self.root(Box::new(move |instance| {
            let exact = exact::serve(Arc::clone(&instance), Arc::clone(&pieces));
            Box::new(heuristic::portfolio(instance, Box::new(exact)))
        })))
    }

    fn bound(&self) -> Option<u64> {
        Some(bound::upper_bound(&Instance::new(self)))
    }

    fn piece_levels(&self) -> u32 {
        exact::level_by_size(&Instance::new(self))
    }
}
