//! The lab's five programs. Their arguments, messages and statuses are those of the originals, so
//! they use neither the flags nor the statuses of `klique`.

mod enumerate;
mod player;
mod random_game;
mod solver;
mod tester;

use std::ffi::OsString;
use std::num::{IntErrorKind, ParseIntError};
use std::process::ExitCode;
use std::str::FromStr;

use super::{Failure, output, status};
use crate::shapeshifter::lab::MODULUS;
use crate::shapeshifter::{Board, Error};

/// Runs `enum` on the process's arguments.
pub fn enumerate() -> ExitCode {
    run(enumerate::run)
}

/// Runs `ss_player` on the process's arguments.
pub fn player() -> ExitCode {
    run(player::run)
}

/// Runs `ss_random_game` on the process's arguments.
pub fn random_game() -> ExitCode {
    run(random_game::run)
}

/// Runs `ss_solver` on the process's arguments.
pub fn solver() -> ExitCode {
    run(solver::run)
}

/// Runs `ss_tester` on the process's arguments.
pub fn tester() -> ExitCode {
    run(tester::run)
}

fn run(program: fn(&[OsString]) -> Result<ExitCode, Failure>) -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    status::exit(program(&arguments), |message| {
        output::note(message);
        ExitCode::FAILURE
    })
}

/// A grid given as one argument for each row.
fn grid(rows: &[OsString]) -> Result<Board, Failure> {
    Board::from_rows(MODULUS, rows.iter().map(|row| row.to_string_lossy())).map_err(|error| {
        Failure::new(match error {
            Error::BadSymbol { .. } => "Error -- grid must be composed solely of zero's and ones",
            Error::RaggedRow { .. } => "Error -- each row of the grid must be the same size.",
            _ => "Error -- grid rows cannot be empty",
        })
    })
}

/// The integer with which `word` starts, as C++ reads one: `1x`, `+1` and `1.5` are all 1.
fn leading_integer<T: FromStr>(word: &str) -> Result<T, T::Err> {
    let word = word.trim_ascii_start();
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    word[..word.len() - rest.len()].parse()
}

/// A count that is too large to hold is still a count, and is past every limit.
fn saturated(count: Result<usize, ParseIntError>) -> Option<usize> {
    match count {
        Err(cause) if *cause.kind() == IntErrorKind::PosOverflow => Some(usize::MAX),
        count => count.ok(),
    }
}

fn within_limit(name: &str, count: usize, limit: usize) -> Result<(), Failure> {
    if count > limit {
        return Err(Failure::new(format_args!(
            "Too large -- {name} may be at most {limit}"
        )));
    }
    Ok(())
}
