//! `ss_player prompt row...`: moves from standard input, played on a ShapeShifter process.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, Read, Write};
use std::process::ExitCode;

use super::leading_integer;
use crate::Sender;
use crate::cli::input::Input;
use crate::cli::{Failure, block_on, output};
use crate::shapeshifter::lab::GOAL;
use crate::shapeshifter::{self, Board, Error, Event, Game, Position, Shape};

const USAGE: &str = "usage: ss_player prompt(- for blank) grid-row-0 grid-row-1 ....";
/// More than a shape that covers any grid that fits on a command line.
const LONGEST_LINE: usize = 16 << 20;
/// What C's `isspace` accepts.
const SPACES: [char; 6] = [' ', '\t', '\n', '\x0b', '\x0c', '\r'];

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let Some((prompt, rows @ [_, ..])) = arguments.split_first() else {
        return Err(Failure::new(USAGE));
    };
    let board = super::grid(rows)?;
    block_on(play(prompt, board))??;
    Ok(ExitCode::SUCCESS)
}

async fn play(prompt: &OsStr, board: Board) -> Result<(), Failure> {
    let (events, inbox) = crate::stream();
    crate::spawn(shapeshifter::free_play(
        Game::new(board.clone(), GOAL, Vec::new())?,
        inbox,
    ));
    let mut input = Input::stdin().open()?;
    let mut reply = picture(&board);
    loop {
        output::with_stdout(|out| {
            out.write_all(reply.as_bytes())?;
            if prompt != "-" {
                out.write_all(prompt.as_encoded_bytes())?;
                out.write_all(b" ")?;
            }
            Ok(())
        })?;
        let Some(line) = next_line(&mut input)? else {
            return Ok(());
        };
        let words: Vec<&str> = line.split(SPACES).filter(|word| !word.is_empty()).collect();
        reply = match Move::parse(&words, &board) {
            _ if words.is_empty() => String::new(),
            Ok(the_move) => the_move.play(&events).await?,
            Err(fault) => bad_line(fault),
        };
    }
}

/// Blocks the runtime, which has nothing to do until there is a move.
fn next_line(input: &mut impl BufRead) -> Result<Option<String>, Failure> {
    let mut line = Vec::new();
    let read = input
        .take(LONGEST_LINE as u64 + 1)
        .read_until(b'\n', &mut line);
    match read.map_err(|cause| Input::stdin().failure(cause))? {
        0 => Ok(None),
        1..=LONGEST_LINE => Ok(Some(
            String::from_utf8_lossy(&line)
                .trim_start_matches('\u{feff}')
                .into(),
        )),
        _ => Err(Failure::new(format_args!(
            "Error -- a line is longer than {} MiB",
            LONGEST_LINE >> 20
        ))),
    }
}

fn picture(board: &Board) -> String {
    format!("\nThe Grid:\n\n{board}\n\n")
}

fn bad_line(fault: &str) -> String {
    format!("Bad line -- {fault}\n")
}

struct Move {
    shape: Shape,
    row: i32,
    col: i32,
}

impl Move {
    /// The tests are made in the original's order, since the first to fail gives the message.
    fn parse(words: &[&str], board: &Board) -> Result<Self, &'static str> {
        let (rows, row, col) = match words {
            [rows @ .., row, col] if (1..=board.rows()).contains(&rows.len()) => (rows, row, col),
            _ => return Err("too many or too few words"),
        };
        let col = leading_integer(col).or(Err("last word must be a number"))?;
        let row = leading_integer(row).or(Err("penultimate word must be a number"))?;
        if Shape::from_rows(&rows[..1]).is_ok_and(|first_row| first_row.cols() > board.cols()) {
            return Err("the shape's first row is too large.");
        }
        let shape = Shape::from_rows(rows).map_err(|error| match error {
            Error::BadSymbol { .. } => "all elements of the shape must be 0 or 1",
            _ => "each row of the shape must be the same size",
        })?;
        Ok(Self { shape, row, col })
    }

    /// Sends the move to the process, and returns what to print.
    async fn play(self, events: &Sender<Event>) -> Result<String, Failure> {
        let Self { shape, row, col } = self;
        // A negative number is as far off the board as a huge one.
        let index = |number| usize::try_from(number).unwrap_or(usize::MAX);
        let at = Position::new(index(row), index(col));
        Ok(
            match events
                .ask(|reply| Event::Apply { shape, at, reply })
                .await?
            {
                Ok(board) => picture(&board),
                Err(Error::PastBottom { .. }) => {
                    bad_line(&format!("cannot apply the shape to row {row}"))
                }
                Err(_) => bad_line(&format!("cannot apply the shape to column {col}")),
            },
        )
    }
}
