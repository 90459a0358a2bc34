//! Reads a word list, and gives an account of it.

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use crate::output_lines::wordlist::EntryLine;
use crate::web::Refusal;
use crate::web::request::Call;
use crate::web::server::Shared;
use crate::wordlist::{self, Advice, Entry, FileColumn, Options, WordList};

/// Enough entries, or warnings, to see how a list was read.
const SHOWN: usize = 500;

pub(in crate::web) async fn words(
    State(server): Shared,
    call: Call,
) -> Result<Json<Value>, Refusal> {
    let describe = move || {
        let (options, wants_text) = (options(&call)?, call.switch("text", false)?);
        let source = wants_text
            .then(|| wordlist::source_text(&call.body, &options).ok())
            .flatten();
        let list = wordlist::read(&call.body, &options).map_err(|error| {
            refusal(&error).with(json!({
                "columns": columns_of_refused(&error, &call.body, &options),
                "text": source,
                "is_verbatim": source.is_some(),
            }))
        })?;
        let mut account = account(&list);
        if wants_text {
            account["is_verbatim"] = source.is_some().into();
            account["text"] = source.unwrap_or_else(|| list.to_text()).into();
        }
        Ok(Json(account))
    };
    server.run_blocking(describe).await
}

pub(super) fn read(call: &Call, bytes: &[u8]) -> Result<WordList, Refusal> {
    wordlist::read(bytes, &options(call)?).map_err(|error| refusal(&error))
}

fn options(call: &Call) -> Result<Options, Refusal> {
    Ok(Options {
        file_name: call.get("name")?,
        format: call.get("format")?,
        encoding: call.get("encoding")?,
        separator: call.get("separator")?,
        skip: call.get("skip")?,
        header: call.get("header")?,
        columns: call.list("columns")?,
        sheet: call.get("sheet")?,
        language: call.get("language")?,
        dotted_i: call.get("dotted-i")?,
        drop_accents: call.switch("drop-accents", false)?,
        points_unused: call.switch("points-unused", false)?,
    })
}

fn account(list: &WordList) -> Value {
    let entries = list.entries().iter().take(SHOWN).map(EntryLine::from);
    let warnings = list.warnings().iter().take(SHOWN);
    let notes = warnings
        .clone()
        .map(|warning| note(warning.message(), warning.advice()));
    json!({
        "reading": list.reading().to_string(),
        "title": list.reading().title,
        "count": list.entries().len(),
        "entries": entries.collect::<Vec<_>>(),
        "warning_count": list.warnings().len(),
        "warnings": warnings.map(ToString::to_string).collect::<Vec<_>>(),
        "notes": notes.collect::<Vec<_>>(),
        "columns": columns(list.columns()),
        "fingerprints": { "make": fingerprint(list, |_| 1), "solve": fingerprint(list, Entry::points) },
    })
}

fn refusal(error: &wordlist::Error) -> Refusal {
    Refusal::bad_input(error).with(note(error.message(), error.advice()))
}

/// The columns' menus must stay even when it is their own choice that was refused.
fn columns_of_refused(error: &wordlist::Error, bytes: &[u8], options: &Options) -> Vec<Value> {
    if options.columns.is_none() || !error.columns().is_empty() {
        return columns(error.columns());
    }
    let guessing = Options {
        columns: None,
        ..options.clone()
    };
    match wordlist::read(bytes, &guessing) {
        Ok(list) => columns(list.columns()),
        Err(error) => columns(error.columns()),
    }
}

/// A warning or an error, with its advice apart so that the page can make buttons of it.
fn note(message: String, advice: &[Advice]) -> Value {
    let advice = advice.iter().map(|advice| {
        json!({
            "condition": advice.condition(),
            "setting": advice.setting().to_string(),
            "value": advice.value(),
        })
    });
    json!({ "message": message, "advice": advice.collect::<Vec<_>>() })
}

fn columns(columns: &[FileColumn]) -> Vec<Value> {
    let describe = |column: &FileColumn| {
        json!({
            "heading": column.heading(),
            "samples": column.samples(),
            "role": column.role().to_string(),
        })
    };
    columns.iter().take(SHOWN).map(describe).collect()
}

/// A checksum of the words and their worth, whatever their order and their clues. Browsers keep
/// it, so if it changed, every saved puzzle would be marked out of date.
fn fingerprint(list: &WordList, worth: fn(&Entry) -> u32) -> u32 {
    let line = |entry: &Entry| format!("{} {}\n", entry.cells().join(" "), worth(entry));
    let mut lines: Vec<String> = list.entries().iter().map(line).collect();
    lines.sort_unstable();
    crc32fast::hash(lines.concat().as_bytes())
}
