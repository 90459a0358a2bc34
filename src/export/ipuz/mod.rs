//! ipuz, the open JSON format for puzzles, which is also how a [`Document`] is saved.
//!
//! The standard fields say what the solver sees, and are believed over ours, so that a file can be
//! edited in any program. `standard` reads them. What they cannot hold is in our `extension`, and
//! for a file that has none, `plain` works out as much of it as can be seen.

mod extension;
mod grid;
mod plain;
mod standard;
mod write;

use serde_json::Value;
pub use write::{render, render_without_grid};

use super::Document;
use crate::text;

const BLOCK: &str = "#";

/// Whether the file begins as ipuz does, and has its `kind`.
pub fn names_itself(bytes: &[u8]) -> bool {
    // This passes over a byte-order mark, and the zeros of UTF-16.
    let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
    matches!(first, Some(b'{' | b'i')) && {
        let text = text::decode(bytes, None).text;
        let is_kind = |rest: &str| {
            let kinds = rest.trim_start_matches([':', ' ', '\t', '\r', '\n']);
            let kinds = kinds.strip_prefix('[').and_then(|it| it.split(']').next());
            kinds.is_some_and(|kinds| kinds.contains("ipuz.org"))
        };
        text.split("\"kind\"").skip(1).any(is_kind)
    }
}

/// The document, and a warning for each thing of the file's that it cannot hold.
pub fn read(bytes: &[u8]) -> Result<(Document, Vec<String>), String> {
    let file = parse(bytes)?;
    let ours = file.get(extension::NAME).map(extension::read).transpose()?;
    let sheet = standard::read(&file)?;
    let document = match ours {
        Some(ours) => sheet.lay_out(ours.complete(&sheet))?,
        None => plain::document(&sheet)?,
    };
    Ok((document, standard::not_kept(&file)))
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    if bytes.len() > Document::MAX_BYTES {
        let limit = Document::MAX_BYTES >> 20;
        return Err(format!("larger than the limit of {limit} MiB"));
    }
    let text = text::decode(bytes, None).text;
    // The format's first version wrapped the JSON in a call.
    let call = text.trim().trim_end_matches(';').strip_prefix("ipuz(");
    let json = call
        .and_then(|call| call.strip_suffix(')'))
        .unwrap_or(&text);
    let file: Value = serde_json::from_str(json)
        .map_err(|cause| format!("line {}: not valid ipuz: {cause}", cause.line()))?;
    let mut kinds = file["kind"].as_array().into_iter().flatten();
    let is_crossword = |kind: &str| kind.contains("ipuz.org/crossword");
    if !kinds.any(|kind| kind.as_str().is_some_and(is_crossword)) {
        return Err("not an ipuz crossword: its \"kind\" names none".to_owned());
    }
    Ok(file)
}
