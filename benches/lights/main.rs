//! The Lights Out solver beside a textbook one. Every answer is replayed, and every proved count
//! is compared with the rival's if that finishes.
//!
//! `cargo bench --bench lights [-- GROUP...]`, where the groups are `click`, `small`, `proof`,
//! `large` and `unproved`.

mod rival;

use std::hint::black_box;
use std::time::{Duration, Instant};

use klique::lights::{self, Board, Flips, Size, Solution};
use klique::search::{Budget, Outcome};
use rival::{Rival, Verdict};

/// The rival would need hours for some of these boards.
const RIVAL_LIMIT: Duration = Duration::from_secs(2);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let wanted = |group: &str| chosen.is_empty() || chosen.iter().any(|word| word == group);
    if wanted("click") {
        clicks();
    }
    println!(
        "{:<26} {:<34} {:<34} ratio",
        "board", "klique", "rival, on one thread"
    );
    if wanted("small") {
        small_boards().await;
    }
    if wanted("proof") {
        for side in [47, 39] {
            let board = Board::all_on(size(side, side));
            race("all on", &board, Budget::unlimited(), RIVAL_LIMIT).await;
            race(
                "1 thread",
                &board,
                Budget::unlimited().threads(1),
                RIVAL_LIMIT,
            )
            .await;
        }
    }
    if wanted("large") {
        race(
            "all on",
            &Board::all_on(size(10_000, 10_000)),
            Budget::unlimited(),
            RIVAL_LIMIT,
        )
        .await;
        for (rows, cols) in [
            (1000, 1000),
            (10_000, 10_000),
            (100, 1_000_000),
            (10_000_000, 5),
        ] {
            race(
                "random",
                &Board::random(size(rows, cols), 1),
                Budget::unlimited(),
                RIVAL_LIMIT,
            )
            .await;
        }
    }
    if wanted("unproved") {
        let time = Duration::from_millis(500);
        for side in [79, 319, 1279] {
            race(
                "random",
                &Board::random(size(side, side), 1),
                Budget::time(time).threads(1),
                time,
            )
            .await;
        }
    }
}

fn size(rows: usize, cols: usize) -> Size {
    Size::new(rows, cols).expect("within the limits")
}

/// The rule alone, without the process around it.
fn clicks() {
    const ROUNDS: usize = 2_000_000;
    let mut board = black_box(Board::all_on(Size::CONTEST));
    let places: Vec<_> = board.lights().collect();
    let mut turned_on = 0;
    let started = Instant::now();
    for _ in 0..ROUNDS {
        for place in &places {
            turned_on += board
                .click(place.row, place.col)
                .map_or(0, Flips::turned_on);
        }
    }
    let nanos = started.elapsed().as_nanos() as f64 / (ROUNDS * places.len()) as f64;
    // A round makes 105 flips, and two rounds leave the board as it was.
    assert_eq!((turned_on, board.lit()), (105 * ROUNDS / 2, 25));
    println!("a click on the 5x5 board: {nanos:.1} ns\n");
}

/// The squares to 60 whose null space has at most 24 dimensions, all on and at random.
async fn small_boards() {
    let mut races = Vec::new();
    for side in (1..=60).filter(|side| ![39, 47].contains(side)) {
        let size = size(side, side);
        for (kind, board) in [
            ("all on", Board::all_on(size)),
            ("random", Board::random(size, 1)),
        ] {
            races.push(Race::run(kind, &board, Budget::unlimited(), RIVAL_LIMIT).await);
        }
    }
    assert!(races.iter().all(|race| race.ours.proved));
    races.sort_by_key(|race| race.ours.time);
    println!(
        "{}  (the median of {})",
        races[races.len() / 2],
        races.len()
    );
    println!("{}  (the slowest)", races[races.len() - 1]);
}

async fn race(kind: &str, board: &Board, budget: Budget, rival_limit: Duration) {
    println!("{}", Race::run(kind, board, budget, rival_limit).await);
}

struct Run {
    count: Option<usize>,
    proved: bool,
    time: Duration,
}

struct Race {
    name: String,
    ours: Run,
    theirs: Run,
}

impl Race {
    async fn run(kind: &str, board: &Board, budget: Budget, rival_limit: Duration) -> Self {
        let started = Instant::now();
        let outcome = lights::solve(board.clone(), budget)
            .finish()
            .await
            .into_outcome();
        let time = started.elapsed();
        let best = outcome.best().expect("every board here is solvable");
        replay(board, best);
        let ours = Run {
            count: Some(best.count()),
            proved: matches!(outcome, Outcome::Optimal(_)),
            time,
        };

        let rival = Rival::new(board);
        let started = Instant::now();
        let (count, proved) = match rival.solve(started + rival_limit) {
            Verdict::Proved(count) => (Some(count), true),
            Verdict::Unfinished(count) => (count, false),
        };
        let theirs = Run {
            count,
            proved,
            time: started.elapsed(),
        };
        for (prover, other) in [(&ours, &theirs), (&theirs, &ours)] {
            assert!(
                !prover.proved || other.count.is_none() || prover.count <= other.count,
                "a false proof"
            );
        }
        Self {
            name: format!("{}, {kind}", board.size()),
            ours,
            theirs,
        }
    }
}

/// Panics unless the solution puts out every light with as many clicks as it claims.
fn replay(board: &Board, solution: &Solution) {
    let clicked = |row, col| solution.clicks().is_on(row, col);
    let mut count = 0;
    board.lights().for_each(|light| {
        let (row, col) = (light.row, light.col);
        let vertical = clicked(row.wrapping_sub(1), col) ^ clicked(row + 1, col);
        let horizontal = clicked(row, col.wrapping_sub(1)) ^ clicked(row, col + 1);
        assert_eq!(light.on, vertical ^ horizontal ^ clicked(row, col));
        count += usize::from(clicked(row, col));
    });
    assert_eq!(count, solution.count());
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let answer = match (self.count, self.proved) {
            (Some(count), true) => format!("{count} proved"),
            (Some(count), false) => format!("{count} so far"),
            (None, _) => "nothing".to_owned(),
        };
        f.pad(&format!(
            "{:>9.3} ms  {answer}",
            self.time.as_secs_f64() * 1e3
        ))
    }
}

impl std::fmt::Display for Race {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let speedup = self.theirs.time.as_secs_f64() / self.ours.time.as_secs_f64();
        let ratio = match (self.ours.proved, self.theirs.proved) {
            (true, true) => format!("{speedup:.2}x"),
            (true, false) => format!("over {speedup:.0}x"),
            (false, _) => "-".to_owned(),
        };
        write!(
            f,
            "{:<26} {:<34} {:<34} {ratio}",
            self.name, self.ours, self.theirs
        )
    }
}
