//! Making puzzles.

use std::cmp::Reverse;

use futures::StreamExt;
use klique::search::{Pool, Solution};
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
    let brief = brief("ABC AXY AZW A FJQ EMU MUSHROOM").size(size("5"));
    let left_out = brief.left_out(&best_puzzle(&brief).await);
    let reasons: Vec<Reason> = left_out.iter().map(|absent| absent.reason()).collect();
    assert_eq!(
        reasons,
        [
            Reason::NoRoom,
            Reason::OneLetter,
            Reason::NoSharedLetter,
            Reason::NoLetterOnBoard,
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
async fn the_number_of_threads_changes_nothing() {
    let brief = english(20).unclued(|_| true);
    let run = async |threads| {
        let budget = Budget::steps(1_000_000).pool(&Pool::new(threads).unwrap());
        brief.make(budget).collect::<Vec<Puzzle>>().await.pop()
    };
    let (alone, together) = tokio::join!(run(1), run(3));
    assert_eq!(alone.as_ref().unwrap().score().0, 20);
    assert_eq!(alone, together);
}

#[tokio::test]
async fn words_with_no_clue_are_placed_though_their_fills_are_hard_to_count() {
    for count in [100, 300] {
        let numbers = random_words(
            &mut fastrand::Rng::with_seed(13),
            count,
            5..=5,
            "0123456789",
        );
        let brief = Brief::new(numbers).unwrap().unclued(|_| true);
        let mut puzzles = brief.make(Budget::steps(200_000));
        let mut most = 0;
        while most < count
            && let Some(puzzle) = puzzles.next().await
        {
            most = puzzle.layout().places().len();
        }
        assert_eq!(most, count);
    }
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

/// The most words that lie in `later` as they do in `earlier`, but for a shift of the whole.
fn unmoved(earlier: &Layout, later: &Layout) -> usize {
    let mut shifts = std::collections::HashMap::new();
    for (old, new) in earlier
        .places()
        .iter()
        .flat_map(|old| later.places().iter().map(move |new| (old, new)))
    {
        if (old.word().spelling(), old.direction()) == (new.word().spelling(), new.direction()) {
            let shift = (
                old.row().wrapping_sub(new.row()),
                old.col().wrapping_sub(new.col()),
            );
            *shifts.entry(shift).or_insert(0) += 1;
        }
    }
    shifts.into_values().max().unwrap_or(0)
}

async fn last_layout(brief: &Brief, steps: u64, seed: u64) -> Layout {
    puzzles(brief, steps, seed)
        .await
        .pop()
        .unwrap()
        .layout()
        .clone()
}

#[tokio::test]
async fn an_unchanged_list_keeps_its_grid_whatever_its_ids() {
    let earlier = last_layout(&english(25), 40_000, 0).await;
    let renamed = |word: &Word| Word::new(format!("new {}", word.id()), word.spelling(), 3);
    let brief = Brief::new(english(25).words().iter().map(renamed)).unwrap();
    let later = last_layout(&brief.keep(&earlier), 400_000, 1).await;
    assert_eq!(later.to_string(), earlier.to_string());
}

#[tokio::test]
async fn new_words_go_around_the_old_ones() {
    let earlier = last_layout(&english(25), 40_000, 0).await;
    let list = [english(25).words(), &words("TREASON ISLAND NOTE")].concat();
    let later = last_layout(&Brief::new(list).unwrap().keep(&earlier), 400_000, 1).await;
    assert_eq!((later.places().len(), unmoved(&earlier, &later)), (28, 25));
    assert!(later.size().area() < 2 * earlier.size().area(), "{later}");
}

#[tokio::test]
async fn most_words_stay_when_one_is_taken_out() {
    let earlier = last_layout(&english(25), 40_000, 0).await;
    let mut stayed = 0;
    for gone in (0..25).step_by(2) {
        let mut list = english(25).words().to_vec();
        list.remove(gone);
        let later = last_layout(&Brief::new(list).unwrap().keep(&earlier), 400_000, 1).await;
        assert_eq!(later.places().len(), 24);
        stayed += unmoved(&earlier, &later);
    }
    assert!(stayed >= 13 * 21, "{stayed}");
}

#[tokio::test]
async fn more_words_come_before_keeping_a_layout() {
    let earlier = best_puzzle(&brief("AB AC")).await;
    let later = last_layout(&brief("AB AC BXC AYZ").keep(earlier.layout()), 400_000, 0).await;
    assert_eq!(later.places().len(), 4);
    let cramped = brief("AB AC").size(size("1x2")).keep(earlier.layout());
    assert_eq!(last_layout(&cramped, 400_000, 0).await.places().len(), 1);
}

#[test]
fn a_seed_chooses_from_a_list_of_any_length() {
    let list = random_words(&mut fastrand::Rng::with_seed(10), 20_000, 1..=12, ENGLISH);
    let choose = |list: &[Word], count, seed| {
        Brief::choose(list.to_vec(), count, seed, Some(size("9")), |_| false)
            .map(|brief| brief.words().to_vec())
    };
    let chosen = choose(&list, 30, 1).unwrap();
    assert!(chosen.len() == 30 && chosen.iter().all(|word| (2..=9).contains(&word.len())));
    assert_ne!(choose(&list, 30, 2).unwrap(), chosen);
    let shorter: Vec<Word> = list
        .iter()
        .filter(|&word| *word != chosen[0])
        .cloned()
        .collect();
    let again = choose(&shorter, 30, 1).unwrap();
    assert!(again.iter().filter(|word| chosen.contains(word)).count() >= 27);
    assert_eq!(choose(&chosen, 99, 1).unwrap(), chosen);
    assert_eq!(choose(&list, 0, 1).unwrap(), []);
    assert_eq!(
        choose(&list, 6_000, 1),
        Err(klique::skeleton::Error::TooManyWords)
    );
}

#[tokio::test]
async fn the_chosen_words_of_a_sparse_list_can_cross() {
    let letters: String = ('\u{4e00}'..).take(3_000).collect();
    let list = random_words(&mut fastrand::Rng::with_seed(11), 6_000, 4..=4, &letters);
    let brief = Brief::choose(list, 12, 3, None, |_| false).unwrap();
    let words = brief.words().iter();
    let at_a_point = words.map(|word| Word::new(word.id(), word.spelling(), 1));
    let best = prove(&Problem::new(size("30"), at_a_point).unwrap()).await;
    assert_eq!(best.score(), 12, "{:?}", brief.words());
}

#[tokio::test]
async fn it_places_as_many_words_as_solve_does_on_the_largest_board() {
    let mut rng = fastrand::Rng::with_seed(12);
    let ideographs: String = ('\u{4e00}'..).take(90).collect();
    for (length, letters) in [(3, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), (4, &ideographs)] {
        let at_a_point = |word: &Word| Word::new(word.id(), word.spelling(), 1);
        let list: Vec<Word> = random_words(&mut rng, 30, length..=length, letters)
            .iter()
            .map(at_a_point)
            .collect();
        let problem = Problem::new(size("64"), list.clone()).unwrap();
        let solved = problem
            .solve(Budget::steps(50_000).threads(1))
            .finish()
            .await;
        let made = last_layout(&Brief::new(list).unwrap(), 400_000, 0).await;
        assert!(
            made.score() >= solved.outcome().best().unwrap().score(),
            "{made}"
        );
    }
}
