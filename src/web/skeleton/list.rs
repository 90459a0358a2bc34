//! Makes entries of a text or a file, and gives an account of how.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::document::fingerprint;
use super::search::SizedLine;
use crate::export::{Contents, Document, Look, Row, Spelling, Wishes};
use crate::output_lines::skeleton::Line;
use crate::skeleton::Puzzle;
use crate::web::Refusal;
use crate::web::request::Call;
use crate::web::server::Shared;
use crate::wordlist::{self, Advice, FileColumn, Options, WordList};

/// Enough warnings to see how a list was read.
const MOST_NOTES: usize = 500;

#[derive(Default, Serialize)]
struct Account<'a> {
    /// How it was guessed at, if it was.
    reading: Option<String>,
    title: Option<&'a str>,
    entries: Vec<Row>,
    spelling: Spelling,
    notes: Vec<Note>,
    columns: Vec<Column>,
    saved: Option<Saved<'a>>,
}

/// The rest of a saved puzzle.
#[derive(Serialize)]
struct Saved<'a> {
    look: Look,
    search: Wishes,
    layout: Option<SavedLayout<'a>>,
    /// There is none if the layout is out of date.
    fingerprint: Option<u32>,
    retired: Vec<Row>,
}

/// As the search that made it would have sent it.
#[derive(Serialize)]
#[serde(untagged)]
enum SavedLayout<'a> {
    ForPoints(SizedLine<'a>),
    Made(Line<'a>),
}

/// A warning or an error, with its advice apart so that the page can make buttons of it.
#[derive(Serialize)]
struct Note {
    message: String,
    advice: Vec<Remedy>,
}

#[derive(Serialize)]
struct Remedy {
    condition: String,
    setting: String,
    value: Option<String>,
}

#[derive(Serialize)]
struct Column {
    heading: Option<String>,
    samples: Vec<String>,
    role: String,
}

/// What is known of a list that is refused.
#[derive(Serialize)]
struct Remains {
    columns: Vec<Column>,
    text: Option<String>,
}

pub(in crate::web) async fn words(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let describe = move || {
        let (options, bytes) = (options(&call)?, &call.body);
        if Document::is_ipuz(bytes, options.file_name.as_deref()) {
            return Ok(saved(&Document::open(bytes).map_err(Refusal::bad_input)?));
        }
        if let Some(row) = typed_row(&call, &options)? {
            let account = Account {
                entries: vec![row],
                spelling: Spelling::asked_by(&options),
                ..Account::default()
            };
            return Ok(Json(account).into_response());
        }
        let list = wordlist::read(bytes, &options).map_err(|error| {
            refusal(&error).with(Remains {
                columns: columns_of_refused(&error, bytes, &options),
                text: wordlist::source_text(bytes, &options).ok(),
            })
        })?;
        Ok(Json(account(&list)).into_response())
    };
    server.run_blocking(describe).await
}

pub(super) fn read(call: &Call) -> Result<WordList, Refusal> {
    wordlist::read(&call.body, &options(call)?).map_err(|error| refusal(&error))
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

/// With the parameter `has-clues`, text that is no file's may be one more entry for a list.
fn typed_row(call: &Call, options: &Options) -> Result<Option<Row>, Refusal> {
    let has_clues = call
        .get("has-clues")?
        .filter(|_| options.file_name.is_none());
    let line = has_clues.zip(str::from_utf8(&call.body).ok());
    Ok(line.and_then(|(has_clues, line)| Row::of_line(line, has_clues, !options.points_unused)))
}

fn account(list: &WordList) -> Account<'_> {
    let Contents {
        mut entries,
        spelling,
        ..
    } = Document::new(list, &Default::default()).contents();
    for (row, entry) in entries.iter_mut().zip(list.entries()) {
        row.word = Some(entry.word().to_owned());
    }
    let warnings = list.warnings().iter().take(MOST_NOTES);
    Account {
        reading: Some(list.reading().to_string()),
        title: list.reading().title.as_deref(),
        entries,
        spelling,
        notes: warnings.map(|it| note(it.message(), it.advice())).collect(),
        columns: columns(list.columns()),
        saved: None,
    }
}

fn saved(document: &Document) -> Response {
    let contents = document.contents();
    let (retired, entries) = contents.entries.into_iter().partition(|row| row.removed);
    let retire = |row| Row {
        removed: false,
        ..row
    };
    let for_points = contents.search.for_points;
    let puzzle = document.layout().cloned().map(Puzzle::from);
    let layout = puzzle.as_ref().map(|puzzle| match for_points {
        true => SavedLayout::ForPoints(SizedLine::new(puzzle.layout(), Duration::ZERO)),
        false => SavedLayout::Made(Line::of_puzzle(puzzle, Duration::ZERO)),
    });
    let losses = document.losses().iter();
    let account = Account {
        entries,
        spelling: contents.spelling,
        notes: losses.map(|loss| note(loss.clone(), &[])).collect(),
        saved: Some(Saved {
            look: contents.look,
            search: contents.search,
            layout,
            fingerprint: (!contents.outdated).then(|| fingerprint(document, for_points)),
            retired: Vec::into_iter(retired).map(retire).collect(),
        }),
        ..Account::default()
    };
    Json(account).into_response()
}

fn refusal(error: &wordlist::Error) -> Refusal {
    Refusal::bad_input(error).with(note(error.message(), error.advice()))
}

/// The columns' menus must stay even when it is their own choice that was refused.
fn columns_of_refused(error: &wordlist::Error, bytes: &[u8], options: &Options) -> Vec<Column> {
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

fn note(message: String, advice: &[Advice]) -> Note {
    let remedy = |advice: &Advice| Remedy {
        condition: advice.condition().to_owned(),
        setting: advice.setting().to_string(),
        value: advice.value().map(str::to_owned),
    };
    Note {
        message,
        advice: advice.iter().map(remedy).collect(),
    }
}

fn columns(columns: &[FileColumn]) -> Vec<Column> {
    let describe = |column: &FileColumn| Column {
        heading: column.heading().map(str::to_owned),
        samples: column.samples().to_vec(),
        role: column.role().to_string(),
    };
    columns.iter().map(describe).collect()
}
