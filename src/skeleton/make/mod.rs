//! Making a puzzle: all the words, on as small a board as can be found.
//!
//! Two kinds of task share the best puzzle. Each [`fitter`] runs the search of `solve`: on a roomy
//! board while words are missing, and on smaller ones after that. For a short list, a [`prover`]
//! goes through every board that could hold a better puzzle.

mod choose;
mod fitter;
mod keeper;
mod likeness;
mod prover;
mod rank;
mod shape;

use std::collections::HashSet;
use std::sync::Arc;

use super::instance::Instance;
use super::placement::{Placement, extent};
use super::{Error, Layout, LeftOut, Place, Problem, Size, Word, bound, keep, memory};
use crate::search::{self, Budget, Limit, Nested, Pace, Solutions, Step, Task};
use keeper::Keeper;
use likeness::Rivals;
pub use rank::Puzzle;
use rank::Rank;

/// A budget of steps is shared by this many lanes, however many threads there are.
const LANES: usize = 2;
/// Fewer steps than this go further in one lane.
const STEPS_FOR_LANES: u64 = 1_000_000;
/// A lane uses no more memory, so that all budgets that allow it give the same puzzle.
const LANE_BYTES: usize = 128 << 20;

/// What it takes to prepare the search of one board.
const SETUP_STEPS: u64 = 100;
const SETUP_STEPS_A_WORD: u64 = 4;

/// What a puzzle is to be made from: the words, and perhaps the board. Points play no part.
///
/// ```
/// use klique::search::Budget;
/// use klique::skeleton::{Brief, Size, Word};
///
/// # #[tokio::main] async fn main() -> Result<(), klique::skeleton::Error> {
/// let brief = Brief::new(["CAT", "COW", "TEN", "WIN"].map(|word| Word::new(word, word, 1)))?;
/// let report = brief.make(Budget::unlimited()).finish().await;
/// let ring = report.outcome().best().expect("the words fit").layout();
/// assert_eq!((ring.size(), ring.crossings()), (Size::square(3)?, 4));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Brief {
    /// The words on the largest board.
    problem: Problem,
    size: Option<Size>,
    earlier: Option<Layout>,
    unclued: Arc<HashSet<Word>>,
    rivals: Rivals,
}

impl Brief {
    /// The steps that the command line and the page give a search unless they are told otherwise.
    pub const DEFAULT_STEPS: u64 = 4_000_000;

    /// Takes the same lists as [`Problem::new`].
    pub fn new(words: impl IntoIterator<Item = Word>) -> Result<Self, Error> {
        Ok(Self {
            problem: Problem::new(Size::LARGEST, words)?,
            size: None,
            earlier: None,
            unclued: Arc::default(),
            rivals: Rivals::default(),
        })
    }

    /// Fixes the board. Without this the search chooses a roughly square one.
    #[must_use]
    pub fn size(self, size: Size) -> Self {
        Self {
            size: Some(size),
            ..self
        }
    }

    /// Keeps the words of an `earlier` layout that are still in the list where they were, relative
    /// to each other, as far as that costs no word. They are told by their cells alone.
    ///
    /// The search ends once the new words have found room, with no claim that its puzzle is best.
    #[must_use]
    pub fn keep(self, earlier: &Layout) -> Self {
        Self {
            earlier: Some(earlier.clone()),
            ..self
        }
    }

    /// Says which words have no clue, so that the player takes them from a word bank. The search
    /// then prefers a layout where they can go in [one way only](super::Fills) to a smaller one.
    #[must_use]
    pub fn unclued(self, has_no_clue: impl Fn(&Word) -> bool) -> Self {
        let unclued = self.words().iter().filter(|word| has_no_clue(word));
        Self {
            unclued: Arc::new(unclued.cloned().collect()),
            ..self
        }
    }

    /// Rules out every puzzle that has `share` or more of the crossings of one of `others`. A
    /// crossing is two words and the letter of each at which they meet, so a share of 1 rules out
    /// just those layouts and their mirror images.
    #[must_use]
    pub fn unlike<'a>(self, others: impl IntoIterator<Item = &'a Layout>, share: f64) -> Self {
        Self {
            rivals: Rivals::new(others, share),
            ..self
        }
    }

    /// The words to place, in the order of the list.
    pub fn words(&self) -> &[Word] {
        self.problem.words()
    }

    /// Starts the search, and returns its stream of ever better puzzles at once: more words, then
    /// more words [kept](Self::keep) in place, then [one fill](Self::unclued), then less area, then
    /// more crossings.
    ///
    /// One-letter words are left out. If no other word fits, the outcome is impossible. An optimal
    /// puzzle has the most words there can be, and no roughly square one with as many is better.
    ///
    /// A budget of steps uses at most two threads, and the same seed gives the same puzzles with
    /// any number of them.
    pub fn make(&self, budget: Budget) -> Solutions<Puzzle> {
        let Limit::Steps(steps) = budget.limit else {
            let budget = memory::with_affordable_threads(budget, &self.problem);
            return search::start(budget, self.root(true));
        };
        let lanes = match steps {
            ..STEPS_FOR_LANES => 1,
            _ => memory::affordable_threads(&budget, &self.problem).clamp(1, LANES),
        };
        let bytes = budget.memory.min(lanes * LANE_BYTES);
        let roots = (0..lanes).map(|lane| self.root(lane == 0)).collect();
        search::lockstep(budget.memory(bytes), steps, roots)
    }

    fn root(&self, may_prove: bool) -> impl Task<Puzzle> + use<> {
        let brief = self.clone();
        search::paced("make", async move |mut pace, slice| {
            let job = Arc::new(Job::new(&brief));
            let seed = slice.with(|slice| slice.seed());
            if let Some(longest) = job.instance.alone(|entry| entry.letters.len() as u64) {
                slice.with(|slice| job.submit(job.layout(&[longest]), 0, true, slice));
            }
            if job.instance.entries.len() <= 1 {
                return Step::Proved;
            }
            if !job.homes.is_empty() {
                Keeper::new(Arc::clone(&job), seed)
                    .run(&mut pace, &slice)
                    .await;
                if slice
                    .best_score()
                    .is_some_and(|best| best.0 >= job.most_words)
                {
                    return Step::Done;
                }
            }
            fitter::begin(job, may_prove, pace, slice).await;
            Step::Done
        })
    }

    /// The words that `puzzle` does not hold, in the order of the list, each with its reason.
    pub fn left_out(&self, puzzle: &Puzzle) -> Vec<LeftOut> {
        puzzle
            .layout()
            .left_out(self.problem.words(), 2..=self.largest().longer_side())
    }

    fn largest(&self) -> Size {
        self.size.unwrap_or(Size::LARGEST)
    }
}

/// A brief, prepared for the searches.
struct Job {
    brief: Brief,
    /// The words at a point each, on the largest board allowed.
    instance: Arc<Instance>,
    /// No puzzle has more words.
    most_words: usize,
    /// The length of the longest word.
    longest: usize,
    /// Where the words were in the layout to keep, if at least two of them are left.
    homes: Vec<Placement>,
}

/// Runs a search of `problem` within this task, and returns its steps. `improved` sees each better
/// layout.
async fn run_nested(
    problem: &Problem,
    task: Box<dyn Task<Layout>>,
    budget: Budget,
    pace: &mut Pace,
    mut improved: impl FnMut(&Layout),
) -> u64 {
    let mut search = Nested::start(budget, task);
    let (mut score, mut spent) = (
        None,
        SETUP_STEPS + SETUP_STEPS_A_WORD * problem.words().len() as u64,
    );
    pace.spend(spent as f64).await;
    while let Some(steps) = search.run_slice() {
        if let Some(best) = search.best().filter(|best| Some(best.score()) > score) {
            score = Some(best.score());
            improved(&best);
        }
        spent += steps;
        pace.spend(steps as f64).await;
    }
    spent
}

fn rescored(word: &Word, by_length: bool) -> Word {
    let points = if by_length { word.len() as u32 } else { 1 };
    Word::from_cells(word.id(), word.cells(), points)
}

impl Job {
    fn new(brief: &Brief) -> Self {
        let instance = Arc::new(Instance::counting_words(&brief.problem, brief.largest()));
        let homes = brief.earlier.as_ref().map_or_else(Vec::new, |earlier| {
            keep::homes(earlier, &instance, Size::LARGEST)
        });
        Self {
            homes,
            brief: brief.clone(),
            most_words: bound::upper_bound(&instance) as usize,
            longest: instance
                .entries
                .iter()
                .map(|entry| entry.letters.len())
                .max()
                .unwrap_or(1),
            instance,
        }
    }

    /// The words at a point each, on `board`.
    fn counting_words(&self, board: Size) -> Option<Problem> {
        let entries = self.instance.entries.iter();
        Problem::new(board, entries.map(|entry| rescored(&entry.word, false))).ok()
    }

    fn layout(&self, placements: &[Placement]) -> Layout {
        self.frame(
            placements
                .iter()
                .map(|&placement| self.instance.place(placement))
                .collect(),
        )
    }

    /// A layout of [`rescored`] words, with the brief's own.
    fn frame_rescored(&self, layout: &Layout) -> Layout {
        let original = |place: &Place| {
            let word = self.brief.problem.word(place.word().id())?.clone();
            Some(Place::new(
                word,
                place.row(),
                place.col(),
                place.direction(),
            ))
        };
        self.frame(layout.places().iter().filter_map(original).collect())
    }

    /// Centres connected `places` on the given board, or cuts a board to fit them.
    fn frame(&self, places: Vec<Place>) -> Layout {
        let ((top, left), extent) = extent(places.iter().map(|place| (place.start(), place.end())));
        let size = self.brief.size.unwrap_or(extent);
        let margin = (
            (size.rows() - extent.rows()) / 2,
            (size.cols() - extent.cols()) / 2,
        );
        let moved = places.iter().map(|place| {
            let (row, col) = (place.row() - top + margin.0, place.col() - left + margin.1);
            Place::new(place.word().clone(), row, col, place.direction())
        });
        Layout::new(size, moved).expect("the searches keep the rules")
    }

    fn is_shapely(&self, extent: Size) -> bool {
        self.brief.size.is_some() || shape::is_roughly_square(extent, self.longest)
    }

    /// Whether a puzzle of this size has next to no room to grow.
    fn is_full(&self, size: Size) -> bool {
        self.brief.size.is_some() || size.area() >= Size::LARGEST.area() * 15 / 16
    }
}
