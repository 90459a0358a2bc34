//! The seven workloads: their sizes, and their answers worked out with no concurrency at all.

use klique::lights::{Board, Flips, OffBoard, Size};

pub const CLICKS: u64 = 1_000_000;
pub const INTEGERS: u64 = 10_000_000;
pub const SIEVE_LIMIT: u32 = 30_000;
pub const RING_SIZE: usize = 1_000;
pub const HOPS: u64 = 10_000_000;
pub const PRODUCERS: u64 = 100;
pub const EACH: u64 = 100_000;
pub const PROCESSES: u64 = 1_000_000;

/// The `stream` workload keeps its sum to 24 bits, as its KL1 original must.
pub const SUM_MASK: u64 = (1 << 24) - 1;

pub const NAMES: [&str; 7] = [
    "pipelined",
    "pingpong",
    "stream",
    "sieve",
    "ring",
    "merger",
    "spawn",
];

/// A harder form of `pipelined`, which the table adds to the seven.
pub const BACKLOG: &str = "backlog";

pub type Reply = Result<Flips, OffBoard>;

pub struct Expected {
    pub answer: u64,
    /// What the time is divided by.
    pub messages: u64,
}

pub fn expected(workload: &str) -> Expected {
    let (answer, messages) = match workload {
        "pipelined" | "pingpong" | BACKLOG => (lights_turned_on(), CLICKS),
        "stream" => ((0..INTEGERS).sum::<u64>() & SUM_MASK, INTEGERS),
        "sieve" => trial_division(),
        "ring" => (HOPS, HOPS),
        "merger" => (PRODUCERS * (0..EACH).sum::<u64>(), PRODUCERS * EACH),
        "spawn" => (PROCESSES, PROCESSES),
        other => panic!("there is no workload `{other}`"),
    };
    Expected { answer, messages }
}

/// The row and column of a click: the clicks sweep the board again and again.
pub fn place(click: u64) -> (u8, u8) {
    ((click % 5) as u8, (click / 5 % 5) as u8)
}

pub fn turned_on(flips: Flips) -> u64 {
    flips.turned_on() as u64
}

fn lights_turned_on() -> u64 {
    let mut board = Board::all_on(Size::CONTEST);
    let places = (0..CLICKS).map(place);
    places
        .map(|(row, col)| turned_on(board.click(row.into(), col.into()).unwrap()))
        .sum()
}

/// The number of primes, and of messages that the sieve's processes receive to find them.
fn trial_division() -> (u64, u64) {
    let (mut primes, mut messages) = (Vec::new(), 0);
    for number in 2..=SIEVE_LIMIT {
        let divisor = primes.iter().position(|prime| number % prime == 0);
        messages += divisor.unwrap_or(primes.len()) as u64 + 1;
        if divisor.is_none() {
            primes.push(number);
        }
    }
    (primes.len() as u64, messages)
}
