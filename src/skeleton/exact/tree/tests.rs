//! The search with graphs against the search without, which shares none of their bounds.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::*;
use crate::random::Rng;
use crate::skeleton::instance::Instance;
use crate::skeleton::{Direction, Problem, Size, Word};

/// Each word with its first cell, in the order of the list.
type Places = Vec<(u16, (usize, usize, usize))>;

struct Collector {
    floor: u64,
    /// Whether each layout raises the floor past itself.
    is_greedy: bool,
    layouts: Vec<(u64, Places)>,
}

impl Seeker for Collector {
    fn floor(&mut self, _: u64) -> u64 {
        self.floor
    }

    fn found(&mut self, tree: &Tree) {
        // A shifted copy may be met on the way to another layout, or not.
        if tree.nodes[tree.depth].edges_missing != 0 {
            return;
        }
        let layout = tree.catalogue.instance.layout(tree.placements());
        let score = layout.expect("the layout is legal").score();
        let place = |placement: Placement| (placement.word, placement.start.indices());
        let mut places: Places = tree.placements().map(place).collect();
        places.sort_unstable();
        self.layouts.push((score, places));
        if self.is_greedy {
            self.floor = score + 1;
        }
    }
}

/// The layouts of `branches` that reach `floor`, by rising score.
fn search(tree: &mut Tree, branches: &[usize], floor: u64, is_greedy: bool) -> Vec<(u64, Places)> {
    let mut collector = Collector {
        floor,
        is_greedy,
        layouts: Vec::new(),
    };
    for &branch in branches {
        Pace::run(async |pace| tree.search(branch, &mut collector, pace).await);
    }
    collector.layouts.sort();
    collector.layouts
}

fn best_score(tree: &mut Tree, branches: &[usize]) -> u64 {
    search(tree, branches, 0, true)
        .pop()
        .map_or(0, |(score, _)| score)
}

/// A quarter of the words have no points.
fn random_problem(
    rng: &mut Rng,
    size: Size,
    count: usize,
    lengths: RangeInclusive<usize>,
    alphabet: usize,
) -> Problem {
    let mut spellings = BTreeSet::new();
    while spellings.len() < count {
        let len = lengths.start() + rng.below(lengths.clone().count());
        let letters = (0..len).map(|_| char::from(b'A' + rng.below(alphabet) as u8));
        spellings.insert(letters.collect::<String>());
    }
    let word =
        |spelling: &String| Word::new(spelling, spelling, rng.below(8).saturating_sub(1) as u32);
    Problem::new(size, spellings.iter().map(word)).unwrap()
}

fn small_problem(rng: &mut Rng) -> Problem {
    let size = Size::new(4 + rng.below(2), 4 + rng.below(3)).unwrap();
    let (shortest, alphabet) = (1 + rng.below(2), 5 + rng.below(6));
    random_problem(rng, size, 9, shortest..=4, alphabet)
}

fn with_pin(rng: &mut Rng, problem: Problem) -> Problem {
    let word = &problem.words()[rng.below(problem.words().len())];
    let pinned = problem
        .clone()
        .pin(word.id(), rng.below(4), 0, Direction::Across);
    pinned.unwrap_or(problem)
}

fn catalogue(problem: &Problem) -> Arc<Catalogue> {
    Arc::new(Catalogue::new(Arc::new(Instance::new(problem))).unwrap())
}

/// Returns how many layouts of `branches` come within `slack` of their best.
fn assert_graphs_lose_nothing(catalogue: &Arc<Catalogue>, branches: &[usize], slack: u64) -> usize {
    let tree = |instructions, uses_graphs| Tree {
        uses_graphs,
        ..Tree::with_instructions(Arc::clone(catalogue), instructions)
    };
    let floor =
        best_score(&mut tree(Instructions::fastest(), true), branches).saturating_sub(slack);
    let expected = search(
        &mut tree(Instructions::PORTABLE, false),
        branches,
        floor,
        false,
    );
    // A root alone is in each of its branches.
    assert!(
        expected.is_sorted_by(|one, next| one < next || one.1.len() == 1),
        "a layout is met twice"
    );
    let mut impatient = tree(Instructions::fastest(), true);
    impatient.review.patience = 2_000;
    let trees = Instructions::available().map(|instructions| tree(instructions, true));
    for mut tree in trees.chain([impatient]) {
        let found = search(&mut tree, branches, floor, false);
        assert!(found == expected, "{:?}", catalogue.instance.problem);
    }
    expected.len()
}

#[test]
fn graphs_lose_no_layout_that_reaches_the_floor() {
    let mut rng = Rng::new(1);
    let mut layouts = 0;
    for case in 0..60 {
        let mut problem = small_problem(&mut rng);
        if case % 3 == 1 {
            let required = problem.words()[rng.below(9)].clone();
            problem = problem.require(required.id()).unwrap();
        }
        for _ in 0..(case % 5_usize).saturating_sub(2) {
            problem = with_pin(&mut rng, problem);
        }
        let catalogue = catalogue(&problem);
        let branches: Vec<usize> = (0..Tree::branches(&catalogue, 0)).collect();
        layouts += assert_graphs_lose_nothing(&catalogue, &branches, rng.below(6) as u64);
    }
    assert!(layouts > 1_000, "{layouts}");
}

#[test]
fn graphs_of_several_strips_lose_no_layout() {
    let mut rng = Rng::new(2);
    for cols in [8, 9] {
        let problem = random_problem(&mut rng, Size::new(9, cols).unwrap(), 24, 3..=7, 22);
        let (catalogue, branches) = (catalogue(&problem), [0, 40, 80]);
        assert!(assert_graphs_lose_nothing(&catalogue, &branches, 4) > 0);
        let mut tree = Tree::new(catalogue);
        best_score(&mut tree, &branches);
        assert!(tree.graphs[0].clashes.strips() > 1 && tree.graphs.len() > 2);
    }
}

#[test]
fn a_layout_is_in_the_same_branch_whatever_the_floor_and_the_instructions() {
    let mut rng = Rng::new(3);
    for _ in 0..20 {
        let problem = small_problem(&mut rng);
        let catalogue = catalogue(&with_pin(&mut rng, problem));
        let branches: Vec<usize> = (0..Tree::branches(&catalogue, 0)).collect();
        assert!(catalogue.branches_per_root() > 1);
        let mut tree = Tree::new(Arc::clone(&catalogue));
        let floor = best_score(&mut tree, &branches).saturating_sub(3);
        for branch in branches {
            let mut fresh = Tree::with_instructions(Arc::clone(&catalogue), Instructions::PORTABLE);
            let mut all = search(&mut fresh, &[branch], 0, false);
            all.retain(|&(score, _)| score >= floor);
            assert!(search(&mut tree, &[branch], floor, false) == all);
        }
    }
}
