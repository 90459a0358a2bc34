//! Skeleton's routes. The server keeps no list: each request brings the file's bytes.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Refusal;
use super::relay::{Narrator, Seat, budget};
use super::request::Call;
use super::server::Shared;
use crate::export::{self, Crossword, Format};
use crate::output_lines::skeleton::{LastLine, Line};
use crate::output_lines::wordlist::EntryLine;
use crate::search::Report;
use crate::skeleton::{Brief, Direction, Layout, Place, Problem, Puzzle, Request, Size};
use crate::wordlist::{self, WordList};

/// Enough entries, or warnings, to see how a list was read.
const SHOWN: usize = 500;
/// Three lines at the top of a page.
const MAX_TITLE_CHARS: usize = 200;
/// What a format could not hold: a JSON array of sentences, percent-encoded.
const NOTICES: HeaderName = HeaderName::from_static("klique-notices");
const NOT_IN_HEADER: &AsciiSet = &CONTROLS.add(b'%');

pub(super) async fn words(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let describe = move || {
        let list = read_list(&call, &call.body)?;
        let entries = list.entries().iter().take(SHOWN).map(EntryLine::from);
        let warnings = list.warnings().iter().take(SHOWN).map(ToString::to_string);
        let account = json!({
            "reading": list.reading().to_string(),
            "title": list.reading().title,
            "count": list.entries().len(),
            "entries": entries.collect::<Vec<_>>(),
            "warning_count": list.warnings().len(),
            "warnings": warnings.collect::<Vec<_>>(),
        });
        Ok(Json(account).into_response())
    };
    server.chore(describe).await
}

pub(super) async fn make(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (budget, size) = (budget(&server, &call)?, call.get("size")?);
    let seat = Seat::take(&server)?;
    let read =
        move || Brief::new(read_list(&call, &call.body)?.to_words()).map_err(Refusal::bad_input);
    let mut brief = server.chore(read).await?;
    if let Some(size) = size {
        brief = brief.size(size);
    }
    let request = |out| Request::make(brief.clone(), budget, out);
    let puzzles = server.skeleton.input().ask(request).await?;
    Ok(seat.stream(puzzles, brief))
}

pub(super) async fn solve(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (budget, size) = (budget(&server, &call)?, call.require("size")?);
    let seat = Seat::take(&server)?;
    let read = move || {
        Problem::new(size, read_list(&call, &call.body)?.to_words()).map_err(Refusal::bad_input)
    };
    let problem = server.chore(read).await?;
    let request = |out| Request::solve(problem.clone(), budget, out);
    let layouts = server.skeleton.input().ask(request).await?;
    Ok(seat.stream(layouts, problem))
}

impl Narrator<Puzzle> for Brief {
    fn better(&self, puzzle: &Puzzle, elapsed: Duration) -> Option<impl Serialize> {
        Some(Line::of_puzzle(puzzle, elapsed))
    }

    fn last(&self, report: &Report<Puzzle>) -> impl Serialize {
        LastLine::of_make(self, report)
    }
}

/// Unlike the command's, these lines carry the board's size, so that each can be drawn or exported.
impl Narrator<Layout> for Problem {
    fn better(&self, layout: &Layout, elapsed: Duration) -> Option<impl Serialize> {
        Some(SizedLine {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            line: Line::of_layout(layout, elapsed),
        })
    }

    fn last(&self, report: &Report<Layout>) -> impl Serialize {
        LastLine::of_solve(self, report)
    }
}

#[derive(Serialize)]
struct SizedLine<'a> {
    rows: usize,
    cols: usize,
    #[serde(flatten)]
    line: Line<'a>,
}

/// The body is one of a search's lines, followed by the list.
pub(super) async fn export(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (format, look): (Format, _) = (call.require("to")?, look(&call)?);
    let render = move || {
        let mut parts = call.body.splitn(2, |&byte| byte == b'\n');
        let line: ReturnedLine = serde_json::from_slice(parts.next().unwrap_or_default())
            .map_err(|cause| Refusal::bad_input(format_args!("not a layout: {cause}")))?;
        let list = read_list(&call, parts.next().unwrap_or_default())?;
        Crossword::new(&list, &line.layout(&list)?, &look)
            .and_then(|crossword| crossword.render(format))
            .map_err(Refusal::bad_input)
    };
    let file = server.chore(render).await?;
    let disposition = format!("attachment; filename=\"crossword.{}\"", format.extension());
    let headers = [
        (CONTENT_TYPE, format.media_type().to_owned()),
        (CONTENT_DISPOSITION, disposition),
        (
            NOTICES,
            utf8_percent_encode(&json!(file.notices()).to_string(), NOT_IN_HEADER).to_string(),
        ),
    ];
    Ok((headers, file.into_bytes()).into_response())
}

/// A layout as the page hands it back. Nothing in it is trusted.
#[derive(Deserialize)]
struct ReturnedLine {
    rows: usize,
    cols: usize,
    places: Vec<ReturnedPlace>,
}

#[derive(Deserialize)]
struct ReturnedPlace {
    id: String,
    row: usize,
    col: usize,
    dir: Direction,
}

impl ReturnedLine {
    fn layout(&self, list: &WordList) -> Result<Layout, Refusal> {
        let problem = Size::new(self.rows, self.cols)
            .and_then(|size| Problem::new(size, list.to_words()))
            .map_err(Refusal::bad_input)?;
        let place = |ReturnedPlace { id, row, col, dir }: &ReturnedPlace| match problem.word(id) {
            Some(word) => Ok(Place::new(word.clone(), *row, *col, *dir)),
            None => Err(Refusal::bad_input(format_args!(
                "{id:?} is not in the word list"
            ))),
        };
        let places: Vec<Place> = self.places.iter().map(place).collect::<Result<_, _>>()?;
        problem.check(places).map_err(Refusal::bad_input)
    }
}

fn read_list(call: &Call, bytes: &[u8]) -> Result<WordList, Refusal> {
    let options = wordlist::Options {
        file_name: call.get("name")?,
        format: call.get("format")?,
        encoding: call.get("encoding")?,
        separator: call.get("separator")?,
        skip: call.get("skip")?,
        header: call.get("header")?,
        columns: call.list("columns")?,
        sheet: call.get("sheet")?,
        dotted_i: call.get("dotted-i")?,
        drop_accents: call.get("drop-accents")?.unwrap_or(false),
        ..Default::default()
    };
    wordlist::read(bytes, &options).map_err(Refusal::bad_input)
}

fn look(call: &Call) -> Result<export::Options, Refusal> {
    let mut options = export::Options::default()
        .word_bank(call.get("word-bank")?.unwrap_or(false))
        .paper(call.get("paper")?.unwrap_or_default())
        .sheets(call.get("sheets")?.unwrap_or_default());
    if let Some(title) = call.text("title") {
        if title.chars().count() > MAX_TITLE_CHARS {
            let why = format!("title: longer than the limit of {MAX_TITLE_CHARS} characters");
            return Err(Refusal::bad_input(why));
        }
        options = options.title(title);
    }
    let revealed = call
        .text("reveal")
        .unwrap_or_default()
        .split(',')
        .map(str::trim);
    Ok(revealed
        .filter(|word| !word.is_empty())
        .fold(options, export::Options::reveal))
}
