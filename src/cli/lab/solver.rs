//! `ss_solver row...`, with the shapes on standard input.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use crate::cli::input::Input;
use crate::cli::{Failure, block_on, output};
use crate::gamefile;
use crate::search::{Budget, Ending, Outcome};
use crate::shapeshifter::{self, Game, Solution, lab};

const USAGE: &str = "usage: ss_solver grid-row-0 grid-row-1 .... (shapes on standard input)";

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode, Failure> {
    if arguments.is_empty() {
        return Err(Failure::new(USAGE));
    }
    let board = super::grid(arguments)?;
    let input = Input::stdin();
    let shapes = gamefile::lab::read_shapes(&input.bytes(gamefile::MAX_BYTES)?)
        .map_err(|error| Failure::new(format_args!("Error -- {input}: {error}")))?;
    let game = Game::new(board, lab::GOAL, shapes)?;
    if let Some(solution) = decide(&game)? {
        output::with_stdout(|out| {
            let mut moves = game.shapes().iter().zip(solution.moves());
            moves.try_for_each(|(shape, at)| writeln!(out, "{shape} {} {}", at.row, at.col))
        })?;
    }
    Ok(ExitCode::SUCCESS)
}

/// `None` only on a proof, because silence is this program's way to say "impossible".
fn decide(game: &Game) -> Result<Option<Solution>, Failure> {
    let in_order = lab::first_solution(game);
    if in_order != Outcome::NothingYet {
        return Ok(in_order.into_best());
    }
    let report = block_on(shapeshifter::solve(game, Budget::unlimited()).finish())?;
    match (report.outcome(), report.ending()) {
        (Outcome::NothingYet, Ending::Failed(why)) => {
            Err(Failure::new(format_args!("Error -- {why}")))
        }
        (Outcome::NothingYet, _) => {
            Err(Failure::new("Error -- the search ended without an answer"))
        }
        _ => Ok(report.into_outcome().into_best()),
    }
}
