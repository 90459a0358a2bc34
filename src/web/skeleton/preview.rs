//! What the page shows of a document: how each entry is spelled, and the puzzle as a file has it.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use serde::Serialize;

use super::document::{Sent, fingerprint};
use crate::export::Document;
use crate::output_lines::skeleton::LeftOutLine;
use crate::skeleton::Direction;
use crate::web::Refusal;
use crate::web::request::Call;
use crate::web::server::Shared;

#[derive(Serialize)]
pub(in crate::web) struct Preview {
    /// Of the rows that make an entry.
    count: usize,
    /// One for each row.
    verdicts: Vec<Verdict>,
    fingerprints: Fingerprints,
    puzzle: Option<Puzzle>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Word(String),
    Fault(String),
}

#[derive(Serialize)]
struct Fingerprints {
    make: u32,
    solve: u32,
}

#[derive(Serialize)]
struct Puzzle {
    /// What it is called if it is given no title.
    title: &'static str,
    right_to_left: bool,
    clues: Vec<Clue>,
    given: Vec<(usize, usize)>,
    left_out: Vec<LeftOutLine>,
}

#[derive(Serialize)]
struct Clue {
    number: usize,
    row: usize,
    col: usize,
    dir: Direction,
    word: String,
    clue: Option<String>,
}

pub(in crate::web) async fn preview(
    State(server): Shared,
    call: Call,
) -> Result<Json<Preview>, Refusal> {
    let describe = move || {
        let sent = Sent::read(&call)?;
        let list = sent.list();
        Ok(Json(Preview {
            count: list.list().entries().len(),
            verdicts: verdicts(&list),
            fingerprints: Fingerprints {
                make: fingerprint(&list, false),
                solve: fingerprint(&list, true),
            },
            puzzle: puzzle(&sent.lay_out(list)?),
        }))
    };
    server.run_blocking(describe).await
}

fn verdicts(document: &Document) -> Vec<Verdict> {
    let entries = document.list().entries().iter();
    let words = entries.map(|entry| (entry.line(), Verdict::Word(entry.word().to_owned())));
    let unused = document.unused().iter();
    let faults = unused.map(|row| (row.index + 1, Verdict::Fault(row.why.clone())));
    let mut verdicts: Vec<_> = words.chain(faults).collect();
    verdicts.sort_by_key(|&(line, _)| line);
    verdicts.into_iter().map(|(_, verdict)| verdict).collect()
}

fn puzzle(document: &Document) -> Option<Puzzle> {
    let (layout, crossword) = (document.layout()?, document.crossword().ok()?);
    let numbers: HashMap<_, _> = crossword.numbers().collect();
    let texts: HashMap<_, _> = crossword.clues().collect();
    let clues = layout.places().iter().filter_map(|place| {
        let word = place.word().spelling();
        Some(Clue {
            number: *numbers.get(&(place.row(), place.col()))?,
            row: place.row(),
            col: place.col(),
            dir: place.direction(),
            word: word.to_owned(),
            clue: texts.get(word).map(|&clue| clue.to_owned()),
        })
    });
    Some(Puzzle {
        title: crossword.default_title(),
        right_to_left: crossword.is_right_to_left(),
        clues: clues.collect(),
        given: crossword.given().collect(),
        left_out: document.left_out().iter().map(LeftOutLine::from).collect(),
    })
}
