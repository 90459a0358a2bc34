//! `ss_tester your-solver my-solver player game`: judges one solver against another.

mod program;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use crate::cli::budget::parse_duration;
use crate::cli::input::Input;
use crate::cli::signals::asked_to_stop;
use crate::cli::{Failure, block_on, files, output};
use crate::gamefile;
use crate::shapeshifter::Game;
use program::{Fault, run_trusted};

const USAGE: &str = "usage: sh ss_tester.sh your-solver my-solver player output-of-ss_random_game";
/// The arguments are fixed by the lab, so the one setting is in the environment.
const TIME_VARIABLE: &str = "SS_TESTER_TIME";
const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let [yours, mine, player, game_file] = arguments else {
        output::line(USAGE)?;
        return Ok(ExitCode::FAILURE);
    };
    let test = Test {
        yours,
        mine,
        player,
        game: read_game(game_file)?,
        time_limit: time_limit()?,
    };
    let verdict = block_on(async {
        tokio::select! {
            biased;
            () = asked_to_stop()? => Err(Failure::new("No verdict -- interrupted")),
            verdict = test.judge() => verdict,
        }
    });
    output::line(verdict??)?;
    Ok(ExitCode::SUCCESS)
}

fn read_game(file: &OsStr) -> Result<Game, Failure> {
    let file = Input::from(file.to_owned());
    gamefile::lab::read_game(&file.bytes(gamefile::MAX_BYTES)?).map_err(|error| file.failure(error))
}

fn time_limit() -> Result<Duration, Failure> {
    let Some(text) = std::env::var_os(TIME_VARIABLE) else {
        return Ok(DEFAULT_TIME);
    };
    parse_duration(&text.to_string_lossy()).map_err(|cause| Failure::about(TIME_VARIABLE, cause))
}

struct Test<'a> {
    yours: &'a OsStr,
    mine: &'a OsStr,
    player: &'a OsStr,
    game: Game,
    time_limit: Duration,
}

impl Test<'_> {
    async fn judge(&self) -> Result<Verdict, Failure> {
        let grid = self.game.board().to_string();
        let rows: Vec<&str> = grid.lines().collect();
        let pieces: String = self
            .game
            .shapes()
            .iter()
            .map(|shape| format!("{shape}\n"))
            .collect();
        save("tmp-pieces.txt", pieces.as_bytes())?;

        let my_answer = run_trusted(self.mine, &rows, pieces.as_bytes(), self.time_limit).await?;
        let your_run = program::run(self.yours, &rows, pieces.as_bytes(), self.time_limit).await?;
        save("tmp-youroutput.txt", &your_run.output)?;
        if let Some(fault) = your_run.fault {
            return Ok(Verdict::Broke(fault));
        }
        let your_answer = String::from_utf8_lossy(&your_run.output);
        let your_moves = your_answer
            .lines()
            .filter(|line| line.contains(['0', '1']))
            .count();
        match (my_answer.lines().count(), your_moves) {
            (0, 0) => return Ok(Verdict::Correct),
            (0, _) => return Ok(Verdict::NotSolvable),
            (needed, given) if needed != given => return Ok(Verdict::WrongCount { needed }),
            _ => {}
        }

        let prompt_and_rows = [&["-"], &rows[..]].concat();
        let replay = run_trusted(
            self.player,
            &prompt_and_rows,
            &your_run.output,
            self.time_limit,
        )
        .await?;
        save("tmp-yourgame.txt", replay.as_bytes())?;
        if replay.contains("Bad") {
            return Ok(Verdict::BadLines);
        }
        let no_grid = || Failure::about(self.player.display(), "the player printed no grid");
        let (_, last_grid) = replay.rsplit_once("The Grid:").ok_or_else(no_grid)?;
        if last_grid.contains('0') {
            return Ok(Verdict::NotSolved);
        }

        let your_pieces = without_positions(&your_answer);
        save("tmp-yourpieces.txt", your_pieces.as_bytes())?;
        Ok(if your_pieces == pieces {
            Verdict::Correct
        } else {
            Verdict::WrongPieces
        })
    }
}

fn save(name: &str, bytes: &[u8]) -> Result<(), Failure> {
    files::write(Path::new(name), bytes)
}

fn without_positions(answer: &str) -> String {
    let moves = answer
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    let moves = moves.filter(|words| !words.is_empty());
    moves
        .map(|words| words[..words.len().saturating_sub(2)].join(" ") + "\n")
        .collect()
}

enum Verdict {
    Correct,
    Broke(Fault),
    NotSolvable,
    WrongCount { needed: usize },
    BadLines,
    NotSolved,
    WrongPieces,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self {
            Self::Correct => return f.write_str("Correct"),
            Self::Broke(fault) => &format!("your solver {fault}"),
            Self::NotSolvable => "puzzle not solvable, yet you give a solution",
            Self::WrongCount { needed } => &format!("your solution does not have {needed} shapes"),
            Self::BadLines => "your solution has bad lines in it",
            Self::NotSolved => "your solution does not solve the puzzle correctly.",
            Self::WrongPieces => {
                "your solution does not use the correct pieces in the correct order."
            }
        };
        write!(f, "Incorrect -- {reason}")
    }
}
