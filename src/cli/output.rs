//! Standard output, standard error and files.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Failure;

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
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|cause| match cause.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::about("standard output", cause),
        })
}

/// Tells the user something on standard error.
pub(super) fn note(text: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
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

/// Writes a file whole or not at all: a failure leaves what was there before.
pub(super) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write_files([(path, bytes)])
}

/// Replaces no file until all are on the disk, so that a full one leaves no old and new mixed.
pub(super) fn write_files<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
) -> Result<(), Failure> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let draft = draft(path, bytes).map_err(|cause| Failure::about(path.display(), cause))?;
        drafts.extend(draft.map(|draft| (path, draft)));
    }
    for (path, (draft, destination)) in drafts {
        let replaced = draft.persist(destination);
        replaced.map_err(|failed| Failure::about(path.display(), failed.error))?;
    }
    Ok(())
}

/// A temporary file that holds `bytes`, and the file that it is to replace. A device or a pipe
/// cannot be replaced, and is written to at once.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    // Write through a link rather than over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
    {
        // A folder gives the right error this way too.
        return fs::write(&path, bytes).map(|()| None);
    }
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    // Opening it ourselves gives it an ordinary file's permissions, not a temporary file's.
    let draft = tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), |name| {
        fs::File::create_new(name)
    })?;
    // Written through the draft itself, an error would name the temporary file.
    let mut file = draft.as_file();
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    file.sync_all()?;
    Ok(Some((draft, path)))
}
