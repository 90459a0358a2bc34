//! The lab's five programs, run as a student would run them.

#![cfg(feature = "cli")]

mod enumerate;
mod player;
mod random_game;
mod solver;
#[cfg(unix)]
mod tester;

use std::io::{Seek, Write};
use std::process::Command;

const ENUM: &str = env!("CARGO_BIN_EXE_enum");
const PLAYER: &str = env!("CARGO_BIN_EXE_ss_player");
const RANDOM_GAME: &str = env!("CARGO_BIN_EXE_ss_random_game");
const SOLVER: &str = env!("CARGO_BIN_EXE_ss_solver");

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// What a run printed, which must have gone well.
    #[track_caller]
    fn answer(self) -> String {
        assert_eq!((self.status, &*self.stderr), (0, ""));
        self.stdout
    }

    /// The message of a run that must have failed.
    #[track_caller]
    fn complaint(self) -> String {
        assert_eq!((self.status, &*self.stdout), (1, ""));
        self.stderr
    }
}

fn run(program: &str, arguments: &str, input: &str) -> Run {
    Run::of(
        Command::new(program).args(arguments.split_whitespace()),
        input,
    )
}
