//! Saved puzzles, which stand in for a word list wherever one is read.

use std::path::Path;

use crate::cli::input::Input;
use crate::cli::{Failure, output};
use crate::export::Document;

/// The puzzle in `bytes`, or `None` if they are a word list.
pub(super) fn open(file: &Input, bytes: &[u8]) -> Result<Option<Document>, Failure> {
    let is_saved = Document::is_ipuz(bytes, file.path().and_then(Path::to_str));
    is_saved.then(|| read(file, bytes)).transpose()
}

/// Opens a puzzle, and prints its warnings.
pub(super) fn read(file: &Input, bytes: &[u8]) -> Result<Document, Failure> {
    let saved = Document::open(bytes).map_err(|cause| file.failure(cause))?;
    for warning in saved.warnings() {
        output::warn(format_args!("{file}: {warning}"));
    }
    Ok(saved)
}
