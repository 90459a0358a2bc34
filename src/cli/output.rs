//! Standard output and standard error.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::Failure;
use super::signals::printing;

static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a line of results and flushes it.
pub(super) fn line(text: impl Display) -> Result<(), Failure> {
    with_stdout(|out| writeln!(out, "{text}"))
}

/// Prints `value` as a line of JSON and flushes it.
pub(super) fn json(value: &impl serde::Serialize) -> Result<(), Failure> {
    with_stdout(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Lends `write` a buffered standard output and then flushes it.
pub(super) fn with_stdout(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    printing(move || write(&mut out).and_then(|()| out.flush())).map_err(|cause| {
        if cause.kind() != ErrorKind::BrokenPipe {
            return Failure::about("standard output", cause);
        }
        PIPE_CLOSED.store(true, Ordering::Relaxed);
        Failure::ClosedPipe
    })
}

/// Whether some results were lost because nobody reads standard output any more.
pub(super) fn pipe_closed() -> bool {
    PIPE_CLOSED.load(Ordering::Relaxed)
}

/// Tells the user something on standard error.
pub(super) fn note(text: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = printing(|| writeln!(io::stderr(), "{}", printable(&text.to_string())));
}

pub(super) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Replaces the control characters that a terminal would obey. Line ends and tabs stay.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(is_command) {
        text.replace(is_command, "\u{fffd}").into()
    } else {
        text.into()
    }
}
