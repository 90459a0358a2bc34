//! The beam's tables against direct calculation, and its vector code against the portable code.

use super::Beam;
use super::belief::Beliefs;
use super::boards::Boards;
use super::judge::{Judge, SCORE_PER_CHANGE};
use super::model::Model;
use super::outlook::{Outlook, SCORE_PER_BIT};
use super::region::Window;
use crate::search::Pace;
use crate::shapeshifter::solver::Progress;
use crate::shapeshifter::solver::puzzle::{Puzzle, Tile, hit};
use crate::shapeshifter::{Board, Game};
use crate::vector::Instructions;

fn level(number: u32) -> Puzzle {
    Puzzle::new(&Game::level(number, 1).unwrap()).unwrap()
}

fn model(puzzle: &Puzzle, rows: usize, cols: usize) -> Model<'_> {
    let window = Window { rows, cols };
    Pace::run(async |pace| Model::new(puzzle, window, Instructions::fastest(), pace).await).0
}

fn beliefs<'a>(model: &'a Model<'a>, rounds: usize) -> Beliefs<'a> {
    let (beliefs, _) = Pace::run(async |pace| {
        let mut beliefs = Beliefs::new(model, pace).await;
        beliefs.refine(rounds, pace).await;
        beliefs
    });
    beliefs
}

fn outlooks(beliefs: &Beliefs<'_>) -> Vec<Outlook> {
    Pace::run(async |pace| Outlook::after_each(beliefs, pace).await).0
}

fn after(puzzle: &Puzzle, need: &[u8], tile: &Tile, position: usize) -> Vec<u8> {
    let mut need = need.to_vec();
    for cell in &tile.cells {
        need[position + cell] = hit(need[position + cell], puzzle.modulus);
    }
    need
}

/// A board's score, window by window.
fn score(model: &Model<'_>, outlook: &Outlook, need: &[u8]) -> i32 {
    let sites = (0..need.len()).filter(|&site| model.window.fits_at(model.puzzle, site));
    let state = |site| model.regions[0].state_at(model.puzzle, need, site);
    sites
        .map(|site| i32::from(outlook.score(site, state(site))))
        .sum()
}

/// The chance that `tiles`, falling at random, clear a board.
fn chance(puzzle: &Puzzle, need: &[u8], tiles: &[Tile]) -> f32 {
    let Some((tile, later)) = tiles.split_first() else {
        return f32::from(need.iter().all(|&hits| hits == 0));
    };
    let chance_at = |position| chance(puzzle, &after(puzzle, need, tile, position), later);
    tile.positions().map(chance_at).sum::<f32>() / tile.choices() as f32
}

#[test]
fn one_window_over_the_whole_board_gives_exact_chances() {
    let shapes = ["11 10", "1 1", "11", "11", "1", "1"].map(|shape| shape.parse().unwrap());
    let game = Game::new(
        Board::from_rows(3, ["112", "210"]).unwrap(),
        0,
        shapes.to_vec(),
    )
    .unwrap();
    let puzzle = Puzzle::new(&game).unwrap();
    let model = model(&puzzle, 2, 3);
    let outlook = &outlooks(&beliefs(&model, 0))[0];
    let (first, later) = puzzle.tiles.split_first().unwrap();
    for position in first.positions() {
        let need = after(&puzzle, &puzzle.need, first, position);
        let bits = score(&model, outlook, &need) as f32 / f32::from(SCORE_PER_BIT);
        assert!((bits - chance(&puzzle, &need, later).log2()).abs() < 0.1);
    }
}

#[test]
fn the_judge_scores_each_position_as_the_board_that_it_leaves() {
    let puzzle = level(85);
    let model = model(&puzzle, 3, 2);
    let (cpu, tile) = (model.instructions, &puzzle.tiles[0]);
    let outlook = &outlooks(&beliefs(&model, 2))[0];
    let mut boards = Boards::new(puzzle.modulus, &puzzle.need, puzzle.tiles.iter());
    let mut judge = Judge::new(&model, 1000);
    Pace::run(async |pace| judge.turn_to(0, pace).await);
    let base = judge.judge(outlook, boards.follow(&[], 0, cpu), cpu);
    assert_eq!(base, score(&model, outlook, &puzzle.need));

    // Each window that the tile touches is rounded by half a unit at most.
    let unit = i32::from(SCORE_PER_CHANGE);
    let rounding = model.footprints[0][0].contacts.len() as i32 * unit / 2;
    for (position, &change) in tile.positions().zip(judge.changes.as_flattened()) {
        let expected = score(
            &model,
            outlook,
            &after(&puzzle, &puzzle.need, tile, position),
        );
        assert!(
            (base + unit * i32::from(change) - expected).abs() <= rounding,
            "{position}"
        );
    }
}

#[test]
fn propagation_finds_tiles_that_lie_apart() {
    let board = Board::from_rows(3, ["220000", "200000", "000222", "000020"]).unwrap();
    let shapes = ["111 010", "11 10"].map(|shape| shape.parse().unwrap());
    let puzzle = Puzzle::new(&Game::new(board, 0, shapes.to_vec()).unwrap()).unwrap();
    let model = model(&puzzle, 2, 2);
    let beliefs = beliefs(&model, 10);
    assert!(beliefs.open[0].chances[11] > 0.99 && beliefs.open[1].chances[0] > 0.99);
}

#[test]
fn every_instruction_set_takes_the_same_steps_to_the_same_solution() {
    for number in [42, 66] {
        let puzzle = level(number);
        let search = |instructions| {
            let ladders = Beam::new(&puzzle, 1 << 26).unwrap().ladders;
            let beam = Beam {
                ladders,
                instructions,
            };
            Pace::run(async |pace| beam.search(&puzzle, 0, 1, &Progress::default(), pace).await)
        };
        let results: Vec<_> = Instructions::available().map(search).collect();
        assert!(
            results.iter().all(|result| *result == results[0]),
            "level {number}"
        );
    }
}
