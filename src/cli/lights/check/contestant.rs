//! The program under test, kept within limits of time and memory whatever it does.

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::cli::Failure;
use crate::cli::child::ProcessGroup;

/// The longest right reply has about 300 bytes.
const MAX_REPLY_BYTES: usize = 4096;
/// Enough of standard error for the end of a stack trace.
const LAST_WORDS_BYTES: usize = 1000;
/// How long a program that has closed its output, or been killed, is given to be gone.
const GRACE: Duration = Duration::from_secs(1);

/// What a program did in place of the right thing.
pub(super) enum Fault {
    Said(String),
    Flooded,
    Silent(Duration),
    Lingered(Duration),
    /// It closed its output, and perhaps exited.
    Ended(Option<ExitStatus>),
    Unreadable(io::Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(line) if line.is_empty() => f.write_str("an empty line"),
            Self::Said(line) => f.write_str(line),
            Self::Flooded => write!(f, "a line of more than {MAX_REPLY_BYTES} bytes"),
            Self::Silent(limit) => {
                write!(
                    f,
                    "no reply within the time limit of {limit:?} (is each line flushed?)"
                )
            }
            Self::Lingered(limit) => write!(f, "no exit within the time limit of {limit:?}"),
            Self::Ended(Some(status)) => write!(f, "the program ended ({status})"),
            Self::Ended(None) => f.write_str("the program closed its output"),
            Self::Unreadable(cause) => write!(f, "an error: {cause}"),
        }
    }
}

pub(super) struct Contestant {
    /// `None` once the program has been killed.
    group: Option<ProcessGroup>,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    errors: JoinHandle<Vec<u8>>,
    time_limit: Duration,
}

impl Contestant {
    /// `command` is a program and its arguments.
    pub(super) fn start(command: &[OsString], time_limit: Duration) -> Result<Self, Failure> {
        let (program, arguments) = command
            .split_first()
            .ok_or_else(|| Failure::new("no command"))?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command).map_err(|cause| {
            Failure::about(format_args!("running {}", program.display()), cause)
        })?;
        let child = &mut group.child;
        Ok(Self {
            input: child.stdin.take(),
            output: BufReader::new(child.stdout.take().expect("it was piped")),
            errors: tokio::spawn(tail(child.stderr.take().expect("it was piped"))),
            group: Some(group),
            time_limit,
        })
    }

    /// Sends a line and waits for a line.
    pub(super) async fn ask(&mut self, event: &str) -> Result<String, Fault> {
        let limit = self.time_limit;
        let exchange = async {
            if let Some(input) = &mut self.input {
                // If the program has gone, reading tells more than the broken pipe would.
                let _ = input.write_all(format!("{event}\n").as_bytes()).await;
            }
            read_line(&mut self.output).await
        };
        match timeout(limit, exchange).await {
            Ok(Ok(Some(line))) => Ok(line),
            Ok(Ok(None)) => Err(Fault::Ended(
                timeout(GRACE, exit_status(self.group.take()))
                    .await
                    .ok()
                    .flatten(),
            )),
            Ok(Err(fault)) => Err(fault),
            Err(_) => Err(Fault::Silent(limit)),
        }
    }

    /// Ends the input, after which the program should exit with nothing more to say.
    pub(super) async fn finish(&mut self) -> Result<(), Fault> {
        self.input = None;
        let exit = async {
            match exit_status(self.group.take()).await {
                Some(status) if status.success() => Ok(()),
                other => Err(Fault::Ended(other)),
            }
        };
        let silence = async {
            while let Some(line) = read_line(&mut self.output).await? {
                if !line.is_empty() {
                    return Err(Fault::Said(line));
                }
            }
            Ok(())
        };
        let both = async { tokio::try_join!(silence, exit).map(drop) };
        timeout(self.time_limit, both)
            .await
            .unwrap_or(Err(Fault::Lingered(self.time_limit)))
    }

    /// Kills the program, and returns the end of what it wrote to standard error.
    pub(super) async fn last_words(mut self) -> String {
        self.group = None;
        let bytes = timeout(GRACE, self.errors)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Waits for the program, and then kills whatever it left to hold the output open.
async fn exit_status(group: Option<ProcessGroup>) -> Option<ExitStatus> {
    group?.child.wait().await.ok()
}

/// `None` at the end of the output.
async fn read_line(output: &mut BufReader<ChildStdout>) -> Result<Option<String>, Fault> {
    let mut line = Vec::new();
    let mut allowed = output.take(MAX_REPLY_BYTES as u64 + 1);
    match allowed
        .read_until(b'\n', &mut line)
        .await
        .map_err(Fault::Unreadable)?
    {
        0 => Ok(None),
        1..=MAX_REPLY_BYTES => Ok(Some(String::from_utf8_lossy(&line).trim().to_owned())),
        _ => Err(Fault::Flooded),
    }
}

/// Reads everything, so that the program never blocks on it, and keeps the end.
async fn tail(mut errors: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::with_capacity(16 * LAST_WORDS_BYTES);
    while let Ok(1..) = errors.read_buf(&mut kept).await {
        kept.drain(..kept.len().saturating_sub(LAST_WORDS_BYTES));
    }
    kept
}
