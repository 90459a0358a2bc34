//! The kernels against plain loops, and every run of the beam against the checker.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::board::{Board, Disc};
use super::front::space::Space;
use super::front::sweep::Sweep;
use super::front::{Beam, Front, Style};
use super::model::Model;
use super::portfolio::constructor;
use super::prices::Aim;
use super::ruin::clear;
use crate::random::Rng;
use crate::search::{self, Budget, Pace};
use crate::skeleton::instance::Instance;
use crate::skeleton::placement::{Cell, Placement};
use crate::skeleton::{Problem, Size, Word};
use crate::vector::Instructions;

/// Boards, word lengths and alphabets on both sides of each limit of the lexicon.
fn random_model(rng: &mut Rng) -> Arc<Model> {
    let shapes = [
        (5, 4, 4),
        (9, 12, 7),
        (20, 20, 19),
        (64, 6, 40),
        (7, 64, 9),
        (64, 28, 9),
        (9, 29, 9),
    ];
    random_model_of(shapes[rng.below(shapes.len())], rng)
}

/// For a board of so many rows and columns, and words of up to so many letters.
pub(super) fn random_model_of(
    (rows, cols, longest): (usize, usize, usize),
    rng: &mut Rng,
) -> Arc<Model> {
    let alphabet = [2, 5, 20, 70][rng.below(4)];
    let mut spelling = || -> String {
        let letter = |index| char::from_u32(0x4e00 + index as u32).unwrap();
        (0..=rng.below(longest))
            .map(|_| letter(rng.below(alphabet)))
            .collect()
    };
    let spellings: BTreeSet<String> = (0..80).map(|_| spelling()).collect();
    let words = spellings
        .iter()
        .map(|spelling| Word::new(spelling, spelling, rng.below(9) as u32));
    let problem = Problem::new(Size::new(rows, cols).unwrap(), words).unwrap();
    let instance = Arc::new(Instance::new(&problem));
    let aim = [Aim::Points, Aim::EveryWord][rng.below(2)];
    Arc::new(Pace::run(async |pace| Model::new(instance, aim, pace).await).0)
}

fn random_cell(size: Size, rng: &mut Rng) -> Cell {
    let (line, pos) = (rng.below(size.rows()) as u8, rng.below(size.cols()) as u8);
    Cell { dir: 0, line, pos }
}

/// Fills a board, then clears and refills it a few times. Each layout must pass the checker.
/// Returns what the last clearing leaves.
fn rebuild_and_check(model: &Arc<Model>, rng: &mut Rng) -> Vec<Placement> {
    let size = model.instance.size;
    let mut beam = Beam::new(Arc::clone(model), size, Instructions::fastest());
    let mut front = Front::new(model);
    let (mut kept, biases) = (Vec::new(), vec![0.0; model.instance.entries.len()]);
    for touches in [2, 1, 64, 2] {
        let sweep = Sweep::spreading(random_cell(size, rng));
        let style = Style {
            touches,
            ..Style::new(sweep, 0.0)
        };
        front.start(model, &mut beam, &kept, style, &biases);
        front.open(model, &mut beam, 5, rng);
        while beam.advance(&mut front, 1 + rng.below(8)).is_some() {}
        let draft = front.best(&beam);
        let layout = model.instance.layout(draft.placements.iter().copied());
        assert_eq!(layout.unwrap().score(), draft.worth.points());
        kept = clear(
            model,
            &draft.placements,
            Disc {
                centre: random_cell(size, rng),
                radius: 2.0,
            },
        );
    }
    kept
}

fn board_with(model: &Model, placements: &[Placement]) -> Board {
    let mut board = Board::new(model.instance.size, &model.lexicon);
    placements
        .iter()
        .for_each(|&placement| board.toggle(&model.lexicon, placement));
    board
}

#[test]
fn every_run_gives_a_legal_layout_of_the_score_that_it_claims() {
    let mut rng = Rng::new(1);
    for _ in 0..150 {
        rebuild_and_check(&random_model(&mut rng), &mut rng);
    }
}

#[test]
fn the_words_that_fit_untouching_are_those_that_the_checker_accepts() {
    let mut rng = Rng::new(2);
    let mut fits = 0;
    for _ in 0..60 {
        let model = random_model(&mut rng);
        let Some(mut words) =
            crate::skeleton::placement::groups(&rebuild_and_check(&model, &mut rng))
                .into_iter()
                .next()
        else {
            continue;
        };
        let board = board_with(&model, &words);
        let cells: Vec<Cell> = words
            .iter()
            .flat_map(|word| word.cells())
            .map(Cell::turned)
            .collect();
        for _ in 0..4 {
            let cell = cells[rng.below(cells.len())];
            let mut accepted = Vec::new();
            for placement in all_through(&model, cell, &board) {
                words.push(placement);
                if model.instance.layout(words.iter().copied()).is_ok() {
                    accepted.push(placement);
                }
                words.pop();
            }
            assert_eq!(fitting(&model, &board, cell), accepted);
            fits += accepted.len();
        }
    }
    assert!(fits > 100, "{fits}");
}

/// Each way to lay a word over the letter in `cell`, legal or not.
fn all_through(model: &Model, cell: Cell, board: &Board) -> Vec<Placement> {
    let mut all = Vec::new();
    for (entry, word) in model.instance.entries.iter().zip(0..) {
        let len = entry.letters.len() as u8;
        let befores = (0..len.min(cell.pos + 1))
            .rev()
            .filter(|&index| entry.letters[usize::from(index)] == board.letter(cell));
        all.extend(befores.map(|before| Placement {
            word,
            start: Cell {
                pos: cell.pos - before,
                ..cell
            },
            len,
        }));
    }
    all
}

fn fitting(model: &Model, board: &Board, cell: Cell) -> Vec<Placement> {
    let (lexicon, mut found) = (&model.lexicon, Vec::new());
    if let Some(gap) = board.gap(cell, 0) {
        for shelf in lexicon.shelves(board.letter(cell)) {
            let hooks = board
                .fitting(lexicon, &gap, shelf)
                .slots()
                .map(|slot| lexicon.pages[shelf.page].hooks[slot]);
            found.extend(hooks.map(|hook| hook.on(cell)));
        }
    }
    found.retain(|&placement| lexicon.is_exact || board.agrees_with(lexicon, placement));
    found.sort_by_key(|placement| (placement.word, placement.start.pos));
    found
}

#[test]
fn the_census_counts_what_a_plain_loop_counts() {
    let mut rng = Rng::new(3);
    for _ in 0..20 {
        let model = random_model(&mut rng);
        let (size, words) = (model.instance.size, rebuild_and_check(&model, &mut rng));
        let corners = || {
            (0..=size.rows()).flat_map(|row| (0..=size.cols().min(63)).map(move |col| (row, col)))
        };
        let mut is_free: HashMap<_, _> = corners().map(|corner| (corner, true)).collect();
        for (row, col) in words
            .iter()
            .flat_map(|word| word.cells())
            .map(Cell::row_and_col)
        {
            for corner in 0..4 {
                is_free.insert(
                    (usize::from(row) + corner / 2, usize::from(col) + corner % 2),
                    false,
                );
            }
        }
        let marks = [(); 3].map(|()| random_cell(size, &mut rng));
        let is_near = |&(row, col): &(usize, usize)| {
            let is_near = |corner: usize, cell: u8| (corner + 2).wrapping_sub(cell.into()) < 6;
            marks
                .iter()
                .any(|mark| is_near(row, mark.line) && is_near(col, mark.pos))
        };
        let count = |near_only: bool, high: usize, wide: usize| {
            let is_clear = |&(row, col): &(usize, usize)| {
                (0..high * wide).all(|index| {
                    is_free.get(&(row + index / wide, col + index % wide)) == Some(&true)
                })
            };
            let counted = corners().filter(|corner| !near_only || is_near(corner));
            counted.filter(is_clear).count() as f32
        };
        let expected = [false, true].map(|near_only| {
            let count = |high, wide| count(near_only, high, wide);
            [
                count(1, 1),
                count(1, 2) + count(2, 1),
                count(2, 2),
                count(2, 4) + count(4, 2),
            ]
        });
        let (mut space, board) = (Space::new(size), board_with(&model, &words));
        marks.into_iter().for_each(|mark| space.mark(mark));
        assert_eq!(space.census(&board), expected);
        assert_eq!(space.census(&board), [expected[0], [0.0; 4]]);
    }
}

#[test]
fn every_instruction_set_finds_the_same_layout() {
    let mut rng = Rng::new(2);
    for shape in [(17, 23, 18), (9, 12, 7), (20, 20, 9)] {
        let model = random_model_of(shape, &mut rng);
        let best = |instructions| {
            let root = constructor(Arc::clone(&model.instance), instructions, None);
            let report = search::start(Budget::steps(20_000).threads(1), root).blocking_finish();
            report.into_outcome().into_best().unwrap()
        };
        let portable = best(Instructions::PORTABLE);
        for instructions in Instructions::available().skip(1) {
            assert_eq!(best(instructions), portable, "{instructions:?}");
        }
    }
}
