//! Times the ShapeShifter solver, and replays every answer.
//!
//! `cargo bench --bench shapeshifter -- [FILE.jsonl]... [--seconds S] [--threads N] [--each]`
//!
//! Without files it generates its games. A file has a game on each line, in the JSON of
//! `klique shapeshifter solve`, with an optional `name` and `solvable`.

mod cases;

use std::error::Error;
use std::time::{Duration, Instant};

use klique::search::{Budget, Outcome};
use klique::shapeshifter::{self, Game, Solution};

use self::cases::{Case, Set};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Options {
    files: Vec<String>,
    time: Duration,
    threads: usize,
    /// Whether to print a line for every game.
    each: bool,
}

impl Options {
    fn parse() -> Result<Self> {
        let mut options = Self {
            files: Vec::new(),
            time: Duration::from_secs(1),
            threads: std::thread::available_parallelism()?.get(),
            each: false,
        };
        let mut args = std::env::args().skip(1);
        while let Some(arg) = args.next() {
            let mut value = || args.next().ok_or(format!("{arg} needs a value"));
            match arg.as_str() {
                "--seconds" => options.time = Duration::try_from_secs_f64(value()?.parse()?)?,
                "--threads" => options.threads = value()?.parse()?,
                "--each" => options.each = true,
                // Cargo adds this one.
                "--bench" => {}
                flag if flag.starts_with("--") => return Err(format!("unknown flag {flag}").into()),
                _ => options.files.push(arg),
            }
        }
        Ok(options)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse()?;
    let sets = if options.files.is_empty() {
        cases::generate()?
    } else {
        options
            .files
            .iter()
            .map(|file| cases::read(file))
            .collect::<Result<_>>()?
    };
    println!(
        "{:?} for each game, on {} threads",
        options.time, options.threads
    );
    println!(
        "{:32} games solved impossible  median ms     90% ms    most ms",
        ""
    );
    for set in sets {
        run(&set, &options).await?;
    }
    Ok(())
}

async fn run(set: &Set, options: &Options) -> Result<()> {
    let (mut solved, mut impossible, mut times) = (0, 0, Vec::new());
    for case in &set.cases {
        let budget = Budget::time(options.time).threads(options.threads);
        let start = Instant::now();
        let report = shapeshifter::solve(&case.game, budget).finish().await;
        let millis = start.elapsed().as_secs_f64() * 1000.0;
        let verdict = verdict(case, report.outcome())?;
        solved += usize::from(report.outcome().best().is_some());
        impossible += usize::from(*report.outcome() == Outcome::Impossible);
        times.push(millis);
        if options.each {
            println!("  {:30} {verdict:10} {millis:9.1} ms", case.name);
        }
    }
    times.sort_by(f64::total_cmp);
    let games = times.len();
    let [median, most_of_them, all] =
        [50, 90, 100].map(|percent| times[(games * percent).div_ceil(100) - 1]);
    println!(
        "{:32} {games:5} {solved:6} {impossible:10} {median:10.1} {most_of_them:10.1} {all:10.1}",
        set.name
    );
    Ok(())
}

fn verdict(case: &Case, outcome: &Outcome<Solution>) -> Result<&'static str> {
    let (verdict, is_right) = match outcome.best() {
        Some(solution) => ("solved", wins(&case.game, solution)),
        None if *outcome == Outcome::Impossible => ("impossible", !case.known_solvable),
        None => ("open", true),
    };
    is_right
        .then_some(verdict)
        .ok_or(format!("{}: wrongly called {verdict}", case.name).into())
}

/// A replay that shares no code with the solver's own.
fn wins(game: &Game, solution: &Solution) -> bool {
    let board = game.board();
    let mut cells: Vec<usize> = board.cells().iter().map(|&cell| cell.into()).collect();
    for (shape, at) in game.shapes().iter().zip(solution.moves()) {
        if at.row + shape.rows() > board.rows() || at.col + shape.cols() > board.cols() {
            return false;
        }
        for cell in shape.cells() {
            cells[(at.row + cell.row) * board.cols() + at.col + cell.col] += 1;
        }
    }
    let at_goal = |cell: &usize| cell % usize::from(board.modulus()) == usize::from(game.goal());
    solution.moves().len() == game.shapes().len() && cells.iter().all(at_goal)
}
