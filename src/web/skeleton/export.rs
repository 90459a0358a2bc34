//! A layout and its list as a finished puzzle: a file, or what the page shows of that file.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::layout::ReturnedLayout;
use super::list;
use crate::export::{self, Crossword, Format, Options};
use crate::web::Refusal;
use crate::web::request::Call;
use crate::web::server::Shared;
use crate::wordlist::{Entry, WordList};

/// Of a title or an author: three lines at the top of a page.
const MAX_HEADING_CHARS: usize = 200;
/// What a format could not hold: a JSON array of sentences, percent-encoded.
const NOTICES: HeaderName = HeaderName::from_static("klique-notices");
const NOT_IN_HEADER: &AsciiSet = &CONTROLS.add(b'%');

pub(in crate::web) async fn export(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (format, options): (Format, _) = (call.require("to")?, options(&call)?);
    let render = move || {
        let (layout, bytes) = ReturnedLayout::split(&call.body)?;
        let list = list::read(&call, bytes)?;
        let options = revealed(&call).fold(options, Options::reveal);
        Crossword::new(&list, &layout.of_list(&list)?, &options)
            .and_then(|crossword| crossword.render(format))
            .map_err(refusal)
    };
    let file = server.run_blocking(render).await?;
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

/// Replies `null` if the list and the layout no longer make a puzzle.
pub(in crate::web) async fn preview(
    State(server): Shared,
    call: Call,
) -> Result<Json<Value>, Refusal> {
    let describe = move || {
        let (layout, bytes) = ReturnedLayout::split(&call.body)?;
        let list = list::read(&call, bytes)?;
        let Ok(layout) = layout.of_list(&list) else {
            return Ok(Json(Value::Null));
        };
        let crossword = Crossword::new(&list, &layout, &hints(&call, &list)?).map_err(refusal)?;
        let numbers: HashMap<_, _> = crossword.numbers().collect();
        let entries: HashMap<_, _> = list
            .entries()
            .iter()
            .map(|entry| (entry.id(), entry))
            .collect();
        let clues = layout.places().iter().filter_map(|place| {
            Some(json!({
                "number": numbers.get(&(place.row(), place.col()))?,
                "row": place.row(),
                "col": place.col(),
                "dir": place.direction(),
                "word": place.word().spelling(),
                "clue": entries.get(place.word().id()).copied().and_then(Entry::clue),
            }))
        });
        Ok(Json(json!({
            "title": crossword.title(),
            "right_to_left": crossword.is_right_to_left(),
            "clues": clues.collect::<Vec<_>>(),
            "given": crossword.given().collect::<Vec<_>>(),
        })))
    };
    server.run_blocking(describe).await
}

/// The options that bear on the grid. A word to reveal that is not in the list may be half typed,
/// so only a download refuses it.
pub(super) fn hints(call: &Call, list: &WordList) -> Result<Options, Refusal> {
    let options = Options::default().hint_letters(call.switch("hint-letters", true)?);
    let known = revealed(call).filter(|word| list.find(word).is_some());
    Ok(known.fold(options, Options::reveal))
}

fn options(call: &Call) -> Result<Options, Refusal> {
    let mut options = Options::default()
        .word_bank(call.switch("word-bank", false)?)
        .large_print(call.switch("large-print", false)?)
        .lengths(call.switch("lengths", false)?)
        .reveal_buttons(call.switch("reveal-buttons", true)?)
        .hint_letters(call.switch("hint-letters", true)?)
        .paper(call.get("paper")?.unwrap_or_default())
        .sheets(call.get("sheets")?.unwrap_or_default());
    if let Some(title) = heading(call, "title")? {
        options = options.title(title);
    }
    if let Some(author) = heading(call, "author")? {
        options = options.author(author);
    }
    Ok(options)
}

fn heading<'a>(call: &'a Call, name: &str) -> Result<Option<&'a str>, Refusal> {
    let text = call.text(name);
    if text.is_some_and(|text| text.chars().count() > MAX_HEADING_CHARS) {
        let why = format!("{name}: longer than the limit of {MAX_HEADING_CHARS} characters");
        return Err(Refusal::bad_input(why));
    }
    Ok(text)
}

fn revealed(call: &Call) -> impl Iterator<Item = &str> {
    let words = call.text("reveal").unwrap_or_default().split(',');
    words.map(str::trim).filter(|word| !word.is_empty())
}

fn refusal(error: export::Error) -> Refusal {
    let setting = error.setting().map(|setting| setting.to_string());
    Refusal::bad_input(error).with(json!({ "setting": setting }))
}
