//! The complete search for a short list, which ends the making once nothing can be better.

use std::sync::Arc;

use super::{Job, Puzzle, Rank, shape};
use crate::search::{self, CurrentSlice, Pace, Slice, Solution, Step};
use crate::skeleton::Size;
use crate::skeleton::exact::{Catalogue, Seeker, Tree};
use crate::skeleton::instance::Instance;
use crate::skeleton::placement::{Placement, extent};

/// A list this short may be proved on any board.
const FEW_WORDS: usize = 14;
/// So may any list on a board this small.
const FEW_CELLS: usize = 36;

/// Adds a prover to the search, if it stands a chance.
pub(super) fn spawn(job: &Arc<Job>, slice: &mut Slice<'_, Puzzle>) {
    if job.instance.entries.len() <= FEW_WORDS || job.instance.size.area() <= FEW_CELLS {
        let job = Arc::clone(job);
        slice.spawn(search::paced(
            "puzzle proof",
            async move |mut pace, slice| prove(&job, &mut pace, &slice).await.unwrap_or(Step::Done),
        ));
    }
}

/// What a board is searched for.
#[derive(Clone, Copy)]
enum Goal {
    MoreWords,
    /// Any puzzle that is better, with as many words.
    Better,
    /// The same, but only until the best puzzle has one fill.
    OneFill,
}

/// Searches the largest board for a puzzle with more words, and then every board that is no
/// larger than the best puzzle's for one with as many. If that leaves a puzzle with several fills,
/// a larger one may still beat it.
async fn prove(job: &Job, pace: &mut Pace, slice: &CurrentSlice<Puzzle>) -> Option<Step> {
    let (largest, best) = (job.instance.size, || slice.with(|slice| slice.best()));
    if slice.best_score()?.0 < job.most_words {
        search_board(job, largest, Goal::MoreWords, pace, slice).await?;
    }
    loop {
        let start = best()?;
        for board in rival_boards(job, start.layout().size().area())
            .into_iter()
            .rev()
        {
            search_board(job, board, Goal::Better, pace, slice).await?;
        }
        if job.brief.size.is_some() || !may_lose_to_a_larger(job, start.score()) {
            return Some(Step::Proved);
        }
        search_board(job, largest, Goal::OneFill, pace, slice).await?;
        if may_lose_to_a_larger(job, slice.best_score()?) {
            return Some(Step::Proved);
        }
    }
}

fn may_lose_to_a_larger(job: &Job, best: Rank) -> bool {
    job.hope(best.0, Size::LARGEST, 0) > best
}

/// `None` if the board is too large to search.
async fn search_board(
    job: &Job,
    board: Size,
    goal: Goal,
    pace: &mut Pace,
    slice: &CurrentSlice<Puzzle>,
) -> Option<()> {
    let instance = Arc::new(Instance::counting_words(&job.brief.problem, board));
    let mut tree = Tree::new(Arc::new(Catalogue::new(Arc::clone(&instance))?));
    // The tree meets one of each two mirror images. The seed chooses between them.
    let may_mirror = job.brief.size.is_none_or(|size| size == size.turned());
    let is_mirrored = may_mirror && slice.with(|slice| slice.seed()).is_multiple_of(2);
    let mut seeker = PuzzleSeeker {
        job,
        instance,
        goal,
        is_mirrored,
        slice,
    };
    let mut branch = 0;
    while tree.search(branch, &mut seeker, pace).await {
        branch += 1;
    }
    Some(())
}

/// The boards that hold every puzzle of at most `area`.
fn rival_boards(job: &Job, area: usize) -> Vec<Size> {
    if let Some(size) = job.brief.size {
        return vec![size];
    }
    let mut boards: Vec<Size> = Vec::new();
    for board in shape::widest_within(area, job.longest) {
        boards.retain(|lower| lower.cols() > board.cols());
        boards.push(board);
    }
    boards
}

struct PuzzleSeeker<'a> {
    job: &'a Job,
    instance: Arc<Instance>,
    goal: Goal,
    is_mirrored: bool,
    slice: &'a CurrentSlice<Puzzle>,
}

impl Seeker for PuzzleSeeker<'_> {
    fn floor(&mut self, _: u64) -> u64 {
        self.slice.best_score().map_or(0, |best| {
            let needs_more = match self.goal {
                Goal::MoreWords => true,
                Goal::Better => false,
                Goal::OneFill => !may_lose_to_a_larger(self.job, best),
            };
            best.0 as u64 + u64::from(needs_more)
        })
    }

    /// Submits the layout, unless it is no better than the best, or misshapen for no more words.
    fn found(&mut self, tree: &Tree) {
        let oriented = |placement: Placement| {
            if self.is_mirrored {
                placement.mirrored()
            } else {
                placement
            }
        };
        let placements: Vec<Placement> = tree.placements().map(oriented).collect();
        let (_, extent) = extent(placements.iter().map(|placement| placement.ends()));
        let hope = self.job.hope(placements.len(), extent, tree.crossings());
        if self
            .slice
            .best_score()
            .is_none_or(|best| hope > best && (self.job.is_shapely(extent) || hope.0 > best.0))
        {
            let places = placements
                .into_iter()
                .map(|placement| self.instance.place(placement));
            let layout = self.job.frame(places.collect());
            self.slice
                .with(|slice| self.job.submit(layout, 0, true, slice));
        }
    }
}
