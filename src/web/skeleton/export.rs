//! A document as a file.

use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

use super::document::Sent;
use crate::export::{self, Format};
use crate::web::Refusal;
use crate::web::request::Call;
use crate::web::server::Shared;

/// Of a title or an author: three lines at the top of a page.
const MAX_HEADING_CHARS: usize = 200;
/// What a format could not hold: a JSON array of sentences, percent-encoded.
const NOTICES: HeaderName = HeaderName::from_static("klique-notices");
const NOT_IN_HEADER: &AsciiSet = &CONTROLS.add(b'%');

pub(in crate::web) async fn export(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let format: Format = call.require("to")?;
    let render = move || {
        let sent = Sent::read(&call)?;
        check_heading("title", sent.contents.look.title.as_deref())?;
        check_heading("author", sent.contents.look.author.as_deref())?;
        let document = sent.lay_out(sent.list())?;
        let file = match format {
            Format::Ipuz => document.save(),
            _ => document
                .crossword()
                .and_then(|puzzle| puzzle.render(format)),
        };
        file.map_err(refusal)
    };
    let file = server.run_blocking(render).await?;
    let disposition = format!("attachment; filename=\"crossword.{}\"", format.extension());
    let notices = serde_json::to_string(file.notices()).map_err(Refusal::fault)?;
    let headers = [
        (CONTENT_TYPE, format.media_type().to_owned()),
        (CONTENT_DISPOSITION, disposition),
        (
            NOTICES,
            utf8_percent_encode(&notices, NOT_IN_HEADER).to_string(),
        ),
    ];
    Ok((headers, file.into_bytes()).into_response())
}

fn check_heading(name: &str, text: Option<&str>) -> Result<(), Refusal> {
    if text.is_some_and(|text| text.chars().count() > MAX_HEADING_CHARS) {
        let why = format!("{name}: longer than the limit of {MAX_HEADING_CHARS} characters");
        return Err(Refusal::bad_input(why));
    }
    Ok(())
}

fn refusal(error: export::Error) -> Refusal {
    #[derive(Serialize)]
    struct Remedy {
        setting: Option<String>,
    }
    let setting = error.setting().map(|setting| setting.to_string());
    Refusal::bad_input(error).with(Remedy { setting })
}
