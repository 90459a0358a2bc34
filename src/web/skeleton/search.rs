//! Searches for a layout of a list.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;

use super::document::{Sent, wishes};
use super::list;
use crate::export::Document;
use crate::output_lines::skeleton::{self as output, LastLine};
use crate::search::Report;
use crate::skeleton::{Brief, Layout, Problem, Puzzle, Request};
use crate::web::Refusal;
use crate::web::lines::{Admitted, LineFormat, to_line};
use crate::web::request::Call;
use crate::web::searches::Line;
use crate::web::server::Shared;

pub(in crate::web) async fn make(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (search, budget) = Admitted::repeatable(&server, &call, Brief::DEFAULT_STEPS)?;
    let read = move || {
        let (document, earlier) = read_body(&call)?;
        document.brief(earlier.as_ref()).map_err(Refusal::bad_input)
    };
    let brief = search.prepare(read).await?;
    let request = |out| Request::make(brief.clone(), budget, out);
    let puzzles = server.skeleton.ask(request).await?;
    search.reply(puzzles, brief)
}

pub(in crate::web) async fn solve(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let size = call.require("size")?;
    let (search, budget) = Admitted::new(&server, &call)?;
    let read = move || {
        let (document, earlier) = read_body(&call)?;
        let problem = Problem::new(size, document.list().to_words());
        let problem = problem.and_then(|problem| earlier.iter().try_fold(problem, Problem::keep));
        problem.map_err(Refusal::bad_input)
    };
    let problem = search.prepare(read).await?;
    let request = |out| Request::solve(problem.clone(), budget, out);
    let layouts = server.skeleton.ask(request).await?;
    search.reply(layouts, problem)
}

/// The words, and the layout to keep. Without the parameter `document`, the body is a word list.
fn read_body(call: &Call) -> Result<(Document, Option<Layout>), Refusal> {
    if call.switch("document", false)? {
        let sent = Sent::read(call)?;
        return Ok((sent.list(), sent.layout()?));
    }
    let document = Document::new(&list::read(call)?, &Default::default());
    Ok((document.with_wishes(wishes(call)?), None))
}

impl LineFormat<Puzzle> for Brief {
    fn better(&self, puzzle: &Puzzle, elapsed: Duration) -> Option<Line> {
        Some(to_line(output::Line::of_puzzle(puzzle, elapsed)))
    }

    fn last(&self, report: &Report<Puzzle>) -> Line {
        to_line(LastLine::of_make(self, report))
    }
}

/// Unlike the command's, these lines carry the board's size, so that each can be drawn or exported.
impl LineFormat<Layout> for Problem {
    fn better(&self, layout: &Layout, elapsed: Duration) -> Option<Line> {
        Some(to_line(SizedLine::new(layout, elapsed)))
    }

    fn last(&self, report: &Report<Layout>) -> Line {
        to_line(LastLine::of_solve(self, report))
    }
}

#[derive(Serialize)]
pub(super) struct SizedLine<'a> {
    rows: usize,
    cols: usize,
    #[serde(flatten)]
    line: output::Line<'a>,
}

impl<'a> SizedLine<'a> {
    pub(super) fn new(layout: &'a Layout, elapsed: Duration) -> Self {
        Self {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            line: output::Line::of_layout(layout, elapsed),
        }
    }
}
