//! Making puzzles.

use std::cmp::Reverse;

use futures::StreamExt;
use klique::search::Solution;
use klique::skeleton::{Brief, Puzzle, Reason};

use super::*;

async fn best_puzzle(brief: &Brief) -> Puzzle {
    match brief.make(ample()).finish().await.into_outcome() {
        Outcome::Optimal(puzzle) => puzzle,
        other => panic!("no proof: {other:?}"),
    }
}

fn brief(list: &str) -> Brief {
    Brief::new(words(list)).unwrap()
}

fn english(count: usize) -> Brief {
    Brief::new(random_words(
        &mut fastrand::Rng::with_seed(7),
        count,
        3..=9,
        ENGLISH,
    ))
    .unwrap()
}

async fn puzzles(brief: &Brief, steps: u64, seed: u64) -> Vec<Puzzle> {
    brief
        .make(Budget::steps(steps).threads(1).seed(seed))
        .collect()
        .await
}

#[tokio::test]
async fn among_equals_less_area_and_more_crossings_win() {
    let ring = best_puzzle(&brief("CAT COW TEN WIN")).await;
    assert_eq!(ring.score(), (4, Reverse(9), 4));
    let block = best_puzzle(&brief("AT NO AN TO")).await;
    assert_eq!(block.score(), (4, Reverse(4), 4));
}

#[tokio::test]
async fn the_board_is_small_or_the_given_one() {
    let small = best_puzzle(&brief("RIVER ROAD DRIVE")).await;
    assert!(small.layout().places().len() == 3 && small.layout().size().area() <= 25);
    let given = best_puzzle(&brief("RIVER ROAD DRIVE").size(size("5x7"))).await;
    assert_eq!(
        (given.layout().places().len(), given.layout().size()),
        (3, size("5x7"))
    );
}

#[tokio::test]
async fn more_words_come_before_a_square_board() {
    let chain = best_puzzle(&brief("ABCDEFG GH HIJKLMN")).await;
    assert_eq!(chain.score(), (3, Reverse(2 * 13), 2));
}

#[tokio::test]
async fn points_play_no_part() {
    let puzzle = best_puzzle(&brief("CAT TAB BAT MOON:50 NOUN:50")).await;
    assert_eq!(spellings(puzzle.layout()), ["BAT", "CAT", "TAB"]);
}

#[tokio::test]
async fn each_word_left_out_has_its_reason() {
    let brief = brief("ABC AXY AZW A FIQ PINEAPPLE").size(size("5"));
    let left_out = brief.left_out(&best_puzzle(&brief).await);
    let reasons: Vec<Reason> = left_out.iter().map(|absent| absent.reason()).collect();
    assert_eq!(
        reasons,
        [
            Reason::NoRoom,
            Reason::OneLetter,
            Reason::NoSharedLetter,
            Reason::TooLong
        ]
    );
}

#[tokio::test]
async fn one_word_makes_a_puzzle_and_none_does_not() {
    assert_eq!(
        best_puzzle(&brief("CAT")).await.layout().size(),
        size("1x3")
    );
    assert_eq!(
        best_puzzle(&brief("CAT").size(size("4x1")))
            .await
            .layout()
            .score(),
        1
    );
    assert_eq!(
        best_puzzle(&brief("HORSE PUG"))
            .await
            .layout()
            .places()
            .len(),
        1
    );
    for brief in [brief(""), brief("A I"), brief("HORSE").size(size("4"))] {
        assert_eq!(
            brief.make(ample()).finish().await.outcome(),
            &Outcome::Impossible
        );
    }
}

#[tokio::test]
async fn a_proof_on_a_given_board_agrees_with_naive_enumeration() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..25 {
        let (board, list) = (size("3x4"), random_words(&mut rng, 5, 2..=4, "ABC"));
        let merit = |places: Vec<Place>| {
            (
                places.len(),
                Reverse(12),
                Layout::new(board, places).unwrap().crossings(),
            )
        };
        let expected = oracle::all_layouts(board, &list)
            .into_iter()
            .map(merit)
            .max();
        assert_eq!(
            Some(
                best_puzzle(&Brief::new(list).unwrap().size(board))
                    .await
                    .score()
            ),
            expected
        );
    }
}

#[tokio::test]
async fn no_roughly_square_board_beats_a_proved_puzzle() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..4 {
        let brief = Brief::new(random_words(&mut rng, 5, 2..=5, "ABCDE")).unwrap();
        let best = best_puzzle(&brief).await.score();
        for (rows, wider_by) in (2..8).flat_map(|rows| (0..3).map(move |wider_by| (rows, wider_by)))
        {
            let given = brief
                .clone()
                .size(Size::new(rows, rows + wider_by).unwrap());
            let rival = given
                .make(ample())
                .finish()
                .await
                .into_outcome()
                .into_best();
            assert!(rival.is_none_or(|rival| rival.score() <= best), "{brief:?}");
        }
    }
}

#[tokio::test]
async fn a_seed_and_steps_fix_the_puzzle() {
    let brief = english(20);
    let first = puzzles(&brief, 30_000, 1).await.pop();
    assert_eq!(puzzles(&brief, 30_000, 1).await.pop(), first);
    assert_ne!(puzzles(&brief, 30_000, 2).await.pop(), first);
}

#[tokio::test]
async fn seeds_differ_even_where_one_puzzle_and_its_mirror_image_are_best() {
    let square = brief("BAT ORE WED BOW ARE TED");
    let mut boards = std::collections::BTreeSet::new();
    for seed in 0..12 {
        boards.insert(
            puzzles(&square, 1_000_000, seed)
                .await
                .last()
                .unwrap()
                .layout()
                .to_string(),
        );
    }
    assert_eq!(boards.len(), 2);
}

#[tokio::test]
async fn short_and_long_lists_are_all_placed_on_a_tight_square_board() {
    for count in [5, 30, 200] {
        let puzzles = puzzles(&english(count), 150_000, 0).await;
        assert!(puzzles.is_sorted_by(|earlier, later| earlier.score() < later.score()));
        let best = puzzles.last().unwrap().layout();
        assert!(best.places().len() == count && oracle::is_legal(best.size(), best.places()));
        let (rows, cols) = (best.size().rows(), best.size().cols());
        assert!(
            rows.max(cols) <= 9.max(rows.min(cols) * 4 / 3),
            "{count} words on {rows}x{cols}"
        );
        let letters = best.grid().into_iter().flatten().flatten().count();
        assert!(
            letters * 5 > rows * cols * 2,
            "{letters} letters on {rows}x{cols}"
        );
    }
}
