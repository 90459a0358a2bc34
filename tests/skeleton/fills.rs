//! Fills and reveals, against trying every permutation.

use std::collections::{BTreeSet, HashMap};

use klique::skeleton::{Brief, Fills};

use super::*;

type Cell = (usize, usize);

/// For each fill, the cells in which it differs from the layout.
fn all_fills(layout: &Layout, has_no_clue: impl Fn(&Word) -> bool) -> Vec<BTreeSet<Cell>> {
    fn extend<'a>(
        slots: &[&Place],
        bank: &[&'a Word],
        grid: &HashMap<Cell, &'a str>,
        fills: &mut Vec<HashMap<Cell, &'a str>>,
    ) {
        let Some((slot, rest)) = slots.split_first() else {
            return fills.push(grid.clone());
        };
        for word in bank.iter().filter(|word| word.len() == slot.word().len()) {
            let mut grid = grid.clone();
            let mut cells = slot.cells().zip(word.cells());
            if cells.all(|((cell, _), letter)| *grid.entry(cell).or_insert(letter) == letter) {
                let bank: Vec<_> = bank.iter().copied().filter(|other| other != word).collect();
                extend(rest, &bank, &grid, fills);
            }
        }
    }
    let (slots, clued): (Vec<_>, Vec<_>) = layout
        .places()
        .iter()
        .partition(|place| has_no_clue(place.word()));
    let bank: Vec<&Word> = slots.iter().map(|slot| slot.word()).collect();
    let mut fills = Vec::new();
    extend(
        &slots,
        &bank,
        &clued.into_iter().flat_map(Place::cells).collect(),
        &mut fills,
    );
    let intended = layout.grid();
    let differences = |fill: HashMap<Cell, &str>| {
        let wrong = fill
            .into_iter()
            .filter(|&((row, col), letter)| intended[row][col] != Some(letter));
        wrong.map(|(cell, _)| cell).collect()
    };
    fills.into_iter().map(differences).collect()
}

/// Whether `most` of `hints` can show up every wrong fill.
fn can_settle(wrong: &[&BTreeSet<Cell>], hints: &[BTreeSet<Cell>], most: usize) -> bool {
    let Some(first) = wrong.first() else {
        return true;
    };
    let settles = |hint: &BTreeSet<Cell>| {
        let rest: Vec<_> = wrong
            .iter()
            .copied()
            .filter(|fill| fill.is_disjoint(hint))
            .collect();
        can_settle(&rest, hints, most - 1)
    };
    most > 0
        && hints
            .iter()
            .filter(|hint| !hint.is_disjoint(first))
            .any(settles)
}

fn cells_of(place: &Place) -> BTreeSet<Cell> {
    place.cells().map(|(cell, _)| cell).collect()
}

async fn some_layout(list: Vec<Word>, board: &str, steps: u64) -> Layout {
    let problem = Problem::new(size(board), list).unwrap();
    let report = problem
        .solve(Budget::steps(steps).threads(1))
        .finish()
        .await;
    report.into_outcome().into_best().unwrap()
}

#[tokio::test]
async fn counts_and_fewest_reveals_agree_with_every_permutation() {
    let mut rng = fastrand::Rng::with_seed(21);
    let (mut unique, mut need_several) = (0, 0);
    for case in 0..120 {
        let list = random_words(
            &mut rng,
            8,
            3..=3 + case % 2,
            ["AB", "ABC", "ABCDE"][case % 3],
        );
        let layout = some_layout(list, "12", 300).await;
        let has_no_clue = |word: &Word| case % 4 > 0 || word.points() > 2;
        let given = (case % 5 == 0).then(|| (layout.places()[0].row(), layout.places()[0].col()));
        let mut expected = all_fills(&layout, has_no_clue);
        expected.retain(|fill| given.is_none_or(|cell| !fill.contains(&cell)));
        let fills = Fills::new(&layout, has_no_clue, given);
        assert_eq!(fills.count(), Some(expected.len() as u64), "{layout}");
        assert_eq!(fills.is_unique(), expected.len() == 1, "{layout}");

        let wrong: Vec<_> = expected.iter().filter(|fill| !fill.is_empty()).collect();
        let check = |chosen: Vec<BTreeSet<Cell>>, hints: Vec<BTreeSet<Cell>>| {
            assert!(can_settle(&wrong, &chosen, chosen.len()), "{layout}");
            assert!(
                chosen.is_empty() || !can_settle(&wrong, &hints, chosen.len() - 1),
                "{layout}"
            );
        };
        let (places, alone) = (|| layout.places().iter(), |cell| BTreeSet::from([cell]));
        let (letters, words) = (fills.letters_to_reveal(), fills.words_to_reveal());
        unique += usize::from(letters.is_empty());
        need_several += usize::from(letters.len() > 1);
        check(
            letters.into_iter().map(alone).collect(),
            places().flat_map(cells_of).map(alone).collect(),
        );
        let revealed = places().filter(|place| words.contains(place.word()));
        check(
            revealed.map(cells_of).collect(),
            places().map(cells_of).collect(),
        );
    }
    assert!(
        unique >= 10 && need_several >= 10,
        "{unique} {need_several}"
    );
}

#[tokio::test]
async fn a_grid_of_hundreds_of_like_words_is_settled() {
    let list = random_words(&mut fastrand::Rng::with_seed(22), 400, 5..=5, "ABCD");
    let layout = some_layout(list, "40", 3_000).await;
    let fills = Fills::new(&layout, |_| true, []);
    assert!(!fills.is_unique() && fills.count() != Some(1));
    let letters = fills.letters_to_reveal();
    assert!(
        letters.len() < 2 * layout.places().len(),
        "{}",
        letters.len()
    );
    assert!(Fills::new(&layout, |_| true, letters).is_unique());
}

#[tokio::test]
async fn the_days_of_the_week_get_a_grid_with_one_fill() {
    let days = words("MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY");
    let brief = Brief::new(days).unwrap().unclued(|_| true);
    for seed in 0..10 {
        let report = brief
            .make(Budget::steps(800_000).threads(1).seed(seed))
            .finish()
            .await;
        let layout = report.outcome().best().unwrap().layout();
        assert_eq!(
            (layout.places().len(), all_fills(layout, |_| true).len()),
            (7, 1),
            "{layout}"
        );
    }
}

#[tokio::test]
async fn no_word_is_given_up_for_the_sake_of_one_fill() {
    let brief = Brief::new(words("CAT COW")).unwrap().unclued(|_| true);
    let report = brief.make(ample()).finish().await;
    let Outcome::Optimal(puzzle) = report.outcome() else {
        panic!("{report:?}");
    };
    assert_eq!(all_fills(puzzle.layout(), |_| true).len(), 2);
}

#[tokio::test]
async fn a_puzzle_with_several_fills_is_optimal_only_if_none_has_one() {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut with_one_fill = 0;
    for _ in 0..20 {
        let (board, list) = (size("4"), random_words(&mut rng, 4, 3..=3, "ABC"));
        let rank = |layout: &Layout| {
            let has_one_fill = all_fills(layout, |_| true).len() == 1;
            (layout.places().len(), has_one_fill, layout.crossings())
        };
        let expected = oracle::all_layouts(board, &list)
            .into_iter()
            .map(|places| rank(&Layout::new(board, places).unwrap()))
            .max();
        let brief = Brief::new(list).unwrap().size(board).unclued(|_| true);
        let report = brief.make(ample()).finish().await;
        let Outcome::Optimal(puzzle) = report.outcome() else {
            panic!("{report:?}");
        };
        assert_eq!(Some(rank(puzzle.layout())), expected);
        with_one_fill += usize::from(rank(puzzle.layout()).1);
    }
    assert!((1..20).contains(&with_one_fill), "{with_one_fill}");
}
