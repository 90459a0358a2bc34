//! The complete search for a short list, which ends the making once nothing can be better.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Job, Merit, Puzzle, shape};
use crate::search::{Slice, Solution, Step, Task};
use crate::skeleton::exact::{Catalogue, Pause, Tree};
use crate::skeleton::instance::{Instance, Spot};
use crate::skeleton::{Direction, Place, Size};

/// A list this short may be proved on any board.
const FEW_WORDS: usize = 14;
/// So may any list on a board this small.
const FEW_CELLS: usize = 36;

/// Searches the largest board for a puzzle with more words, and then every board that is no
/// larger than the best puzzle's for one with as many.
pub(super) struct Prover {
    job: Arc<Job>,
    /// The boards to search after this one; `None` until the most words are known.
    boards: Option<Vec<Size>>,
    sweep: Option<Sweep>,
}

/// The search of one board.
struct Sweep {
    instance: Arc<Instance>,
    tree: Tree,
    next_branch: usize,
}

impl Sweep {
    /// What the tree has found, unless it is no better than `best`, or misshapen for no more words.
    fn puzzle_better_than(&self, best: Merit, job: &Job, is_mirrored: bool) -> Option<Puzzle> {
        let spots = self
            .tree
            .spots()
            .map(|spot| if is_mirrored { mirrored(spot) } else { spot });
        let places: Vec<Place> = spots.map(|spot| self.instance.place(spot)).collect();
        let (_, extent) = shape::extent(places.iter().map(|place| (place.start(), place.end())));
        let (merit, is_shapely) = job.judge(places.len(), extent, self.tree.crossings());
        (merit > best && (is_shapely || merit.0 > best.0)).then(|| job.frame(places))
    }
}

/// `spot`, mirrored in the diagonal.
fn mirrored(spot: Spot) -> Spot {
    let direction = match spot.direction {
        Direction::Across => Direction::Down,
        Direction::Down => Direction::Across,
    };
    Spot {
        row: spot.col,
        col: spot.row,
        direction,
        ..spot
    }
}

impl Prover {
    /// Adds a prover to the search, if it stands a chance.
    pub(super) fn spawn(job: &Arc<Job>, slice: &mut Slice<'_, Puzzle>) {
        if job.instance.entries.len() <= FEW_WORDS || job.instance.size.area() <= FEW_CELLS {
            slice.spawn(Self {
                job: Arc::clone(job),
                boards: None,
                sweep: None,
            });
        }
    }

    /// Moves on to the next board, or ends the task.
    fn next_board(&mut self, best: Merit) -> Step {
        let (words, Reverse(area), _) = best;
        let job = &self.job;
        let has_sought_words = self.sweep.take().is_some() || words >= job.most_words;
        let board = if self.boards.is_none() && !has_sought_words {
            Some(job.instance.size)
        } else {
            self.boards
                .get_or_insert_with(|| rival_boards(job, area))
                .pop()
        };
        let Some(board) = board else {
            return Step::Proved;
        };
        let instance = Arc::new(Instance::counting_words(&job.brief.problem, board));
        let Some(catalogue) = Catalogue::new(Arc::clone(&instance)) else {
            return Step::Done;
        };
        self.sweep = Some(Sweep {
            instance,
            tree: Tree::new(Arc::new(catalogue)),
            next_branch: 0,
        });
        Step::Again
    }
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

impl Task<Puzzle> for Prover {
    fn run(&mut self, slice: &mut Slice<'_, Puzzle>) -> Step {
        let Some(mut best) = slice.best_score() else {
            return Step::Done;
        };
        // The tree meets one of each two mirror images. The seed chooses between them.
        let may_mirror = self.job.brief.size.is_none_or(|size| size == size.turned());
        let is_mirrored = may_mirror && slice.seed().is_multiple_of(2);
        while let Some(sweep) = &mut self.sweep {
            let floor = best.0 as u64 + u64::from(self.boards.is_none());
            match sweep.tree.advance(floor) {
                Pause::Found => {
                    if let Some(puzzle) = sweep.puzzle_better_than(best, &self.job, is_mirrored) {
                        let merit = puzzle.score();
                        if self.job.referee.submit(puzzle, 0, slice) {
                            best = merit;
                        }
                    }
                    slice.spend(1);
                }
                Pause::Finished if sweep.tree.enter(sweep.next_branch, floor) => {
                    sweep.next_branch += 1
                }
                Pause::Finished => break,
                Pause::Tired => {}
            }
            if !slice.spend(sweep.tree.take_steps()) {
                return Step::Again;
            }
        }
        self.next_board(best)
    }
}
