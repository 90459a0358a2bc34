//! `ss_random_game rows cols nshapes [seed] solvable`.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::process::ExitCode;
use std::time::SystemTime;

use super::{leading_integer, saturated, within_limit};
use crate::cli::{Failure, output};
use crate::shapeshifter::lab::{self, Start};

const USAGE: &str = "usage: ss_random_game rows cols nshapes solvable(y|u)";
// The grid is printed first but finished last, so the whole game is held in memory. These keep it
// to a few hundred megabytes.
const MOST_SHAPES: usize = 1_000_000;
const MOST_CELLS: usize = 25_000_000;
const MOST_CELLS_TIMES_SHAPES: usize = 500_000_000;

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let (rows, cols, shapes, seed, solvable) = match arguments {
        [rows, cols, shapes, solvable] => (rows, cols, shapes, OsStr::new("0"), solvable),
        [rows, cols, shapes, seed, solvable] => (rows, cols, shapes, seed.as_os_str(), solvable),
        _ => return Err(Failure::new(USAGE)),
    };
    let rows = count(rows, "rows")?;
    let cols = count(cols, "cols")?;
    let shapes = count(shapes, "nshapes")?;
    let seed = match leading_integer::<i64>(&seed.to_string_lossy()).map_err(|_| bad("seed"))? {
        0 => seed_from_clock(),
        // Like srand48, keep the low 32 bits.
        seed => seed as u32,
    };
    let start = match solvable.to_str() {
        Some("y") => Start::Won,
        Some("u") => Start::Random,
        _ => return Err(bad("solvable")),
    };
    let cells = rows.saturating_mul(cols);
    within_limit("nshapes", shapes, MOST_SHAPES)?;
    within_limit("rows * cols", cells, MOST_CELLS)?;
    within_limit(
        "rows * cols * nshapes",
        cells.saturating_mul(shapes),
        MOST_CELLS_TIMES_SHAPES,
    )?;

    let game = lab::random_game(rows, cols, shapes, seed, start)?;
    output::with_stdout(|out| {
        writeln!(
            out,
            "Grid: {}\nShapes:",
            game.board().to_string().replace('\n', " ")
        )?;
        game.shapes()
            .iter()
            .try_for_each(|shape| writeln!(out, "{shape}"))
    })?;
    Ok(ExitCode::SUCCESS)
}

fn count(word: &OsStr, name: &str) -> Result<usize, Failure> {
    match saturated(leading_integer(&word.to_string_lossy())) {
        Some(count @ 1..) => Ok(count),
        _ => Err(bad(name)),
    }
}

fn bad(name: &str) -> Failure {
    Failure::new(format_args!("{USAGE}\nBad {name}"))
}

/// Microseconds, so that a script's loop does not get one game over and over.
fn seed_from_clock() -> u32 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros() as u32
}
