//! The complete search for a short list, which ends the making once nothing can be better.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Job, Puzzle, shape};
use crate::search::{self, CurrentSlice, Pace, Slice, Step};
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

/// Searches the largest board for a puzzle with more words, and then every board that is no
/// larger than the best puzzle's for one with as many.
async fn prove(job: &Job, pace: &mut Pace, slice: &CurrentSlice<Puzzle>) -> Option<Step> {
    if slice.best_score()?.0 < job.most_words {
        search_board(job, job.instance.size, 1, pace, slice).await?;
    }
    let (_, Reverse(area), _) = slice.best_score()?;
    for board in rival_boards(job, area).into_iter().rev() {
        search_board(job, board, 0, pace, slice).await?;
    }
    Some(Step::Proved)
}

/// `None` if the board is too large to search.
async fn search_board(
    job: &Job,
    board: Size,
    more_words: u64,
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
        more_words,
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
    /// By how many words a layout must beat the best puzzle.
    more_words: u64,
    is_mirrored: bool,
    slice: &'a CurrentSlice<Puzzle>,
}

impl Seeker for PuzzleSeeker<'_> {
    fn floor(&mut self, _: u64) -> u64 {
        self.slice.best_score().map_or(0, |best| best.0 as u64) + self.more_words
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
        let (merit, is_shapely) = self.job.judge(placements.len(), extent, tree.crossings());
        if self
            .slice
            .best_score()
            .is_none_or(|best| merit > best && (is_shapely || merit.0 > best.0))
        {
            let places = placements
                .into_iter()
                .map(|placement| self.instance.place(placement));
            let puzzle = self.job.frame(places.collect());
            self.slice
                .with(|slice| self.job.referee.submit(puzzle, 0, slice));
        }
    }
}
