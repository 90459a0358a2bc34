//! Runs someone else's program, which may crash, hang or never stop printing.

use std::ffi::OsStr;
use std::fmt;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::TIME_VARIABLE;
use crate::cli::Failure;
use crate::cli::child::ProcessGroup;

/// Enough for a player to print a grid of a million cells after each of a hundred moves.
const MOST_OUTPUT: usize = 128 << 20;

/// Why a run does not count.
pub(super) enum Fault {
    Crashed(ExitStatus),
    Hung(Duration),
    Flooded,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crashed(status) => write!(f, "crashed ({status})"),
            Self::Hung(limit) => write!(
                f,
                "did not finish within the time limit of {limit:?} ({TIME_VARIABLE})"
            ),
            Self::Flooded => write!(f, "printed more than {} MiB", MOST_OUTPUT >> 20),
        }
    }
}

pub(super) struct Run {
    /// Whatever was printed, even before a fault.
    pub(super) output: Vec<u8>,
    pub(super) fault: Option<Fault>,
}

/// Runs `program` on `input`. It is a failure, not a fault, if it cannot be started.
pub(super) async fn run(
    program: &OsStr,
    arguments: &[&str],
    input: &[u8],
    time_limit: Duration,
) -> Result<Run, Failure> {
    let failure = |cause| Failure::about(format_args!("cannot run {}", program.display()), cause);
    let mut group = start(program, arguments).map_err(failure)?;
    let mut output = Vec::new();
    let talk = talk(&mut group.child, input, &mut output);
    let fault = match tokio::time::timeout(time_limit, talk).await {
        Ok(fault) => fault.map_err(failure)?,
        Err(_) => Some(Fault::Hung(time_limit)),
    };
    Ok(Run { output, fault })
}

/// Runs a program that is not on trial: after a fault of its there can be no verdict.
pub(super) async fn run_trusted(
    program: &OsStr,
    arguments: &[&str],
    input: &[u8],
    time_limit: Duration,
) -> Result<String, Failure> {
    let Run { output, fault } = run(program, arguments, input, time_limit).await?;
    match fault {
        None => Ok(String::from_utf8_lossy(&output).into_owned()),
        Some(fault) => Err(Failure::new(format_args!(
            "No verdict -- {} {fault}",
            program.display()
        ))),
    }
}

fn start(program: &OsStr, arguments: &[&str]) -> io::Result<ProcessGroup> {
    let spawn = |command: &mut Command| {
        ProcessGroup::spawn(
            command
                .args(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped()),
        )
    };
    match spawn(&mut Command::new(program)) {
        // A script without a `#!` line, which only a shell will run.
        #[cfg(unix)]
        Err(cause) if cause.raw_os_error() == Some(libc::ENOEXEC) => spawn(
            Command::new("sh")
                .args(["-c", r#"exec "$0" "$@""#])
                .arg(program),
        ),
        started => started,
    }
}

async fn talk(child: &mut Child, input: &[u8], output: &mut Vec<u8>) -> io::Result<Option<Fault>> {
    let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) else {
        return Err(io::ErrorKind::NotConnected.into());
    };
    let feed = async move {
        // A program is free not to read its input.
        let _ = stdin.write_all(input).await;
        drop(stdin);
        std::future::pending().await
    };
    let mut stdout = stdout.take(MOST_OUTPUT as u64 + 1);
    let printed = tokio::select! {
        printed = stdout.read_to_end(output) => printed?,
        never = feed => never,
    };
    if printed > MOST_OUTPUT {
        return Ok(Some(Fault::Flooded));
    }
    // An answer is judged whatever the status, as in the original. Silence must be deliberate.
    let status = child.wait().await?;
    let answered = status.code().is_some() && output.iter().any(|byte| b"01".contains(byte));
    Ok((!status.success() && !answered).then_some(Fault::Crashed(status)))
}
