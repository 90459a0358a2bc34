//! The memory limit, against a count of what the search's thread allocates.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::mpsc;

use klique::search::{self, Budget, Outcome, Pool, Slice, Step};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Game, Solution};

use crate::{assert_solved, budget, outcome, planted, shapes};

/// What the limit does not cover: copies of the game, and the tasks themselves.
const OVERHEAD: usize = 64 << 10;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (held, peak) = HELD.get();
    HELD.set((held + bytes, peak.max(held + bytes)));
}

// SAFETY: every request goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The most that a search holds at once, on a thread that does nothing else.
fn peak_bytes(game: &Game, steps: u64) -> usize {
    let budget = Budget::steps(steps).pool(&Pool::new(1).unwrap());
    outcome(shapeshifter::solve(game, budget.clone()));
    let (report, peak) = mpsc::channel();
    outcome(search::start(budget, move |_: &mut Slice<'_, Solution>| {
        report.send(HELD.get().1).unwrap();
        Step::Done
    }));
    peak.recv().unwrap() as usize
}

fn assert_within(limits: &[usize], steps: u64) {
    let games = [
        planted(3, 8, 8, shapes(26), 1),
        planted(9, 16, 16, shapes(64), 1),
        lab::random_game(24, 24, 30, 1, Start::Won).unwrap(),
    ];
    for game in games {
        for &limit in limits {
            let peak = peak_bytes(&game.clone().with_memory_limit(limit), steps);
            assert!(peak <= limit + OVERHEAD, "{peak} of {limit}: {game:?}");
        }
    }
}

#[test]
fn searches_stay_within_small_limits() {
    assert_within(&[0, 300 << 10, 2 << 20], 12_000);
}

#[test]
#[ignore = "slow: it fills large tables"]
fn searches_stay_within_large_limits() {
    assert_within(&[2 << 20, 8 << 20, 64 << 20], 1_000_000);
}

#[test]
fn the_limit_is_what_holds_a_search_back() {
    let game = planted(3, 8, 8, shapes(26), 1);
    assert!(peak_bytes(&game, 3000) > (2 << 20) + OVERHEAD);
}

#[test]
fn no_memory_is_slow_but_right() {
    assert_solved(&Game::level(20, 1).unwrap().with_memory_limit(0), budget());
    let game = lab::random_game(5, 5, 4, 2, Start::Random).unwrap();
    assert_eq!(lab::first_solution(&game), Outcome::Impossible);
    let search = shapeshifter::solve(&game.with_memory_limit(0), budget());
    assert_eq!(outcome(search), Outcome::Impossible);
}
