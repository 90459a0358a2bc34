//! Searches for a layout of a list.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;

use super::layout::ReturnedLayout;
use super::{export, list};
use crate::export::{Document, Wishes};
use crate::output_lines::skeleton::{self as output, LastLine};
use crate::search::Report;
use crate::skeleton::{Brief, Layout, Problem, Puzzle, Request};
use crate::web::Refusal;
use crate::web::lines::{Admitted, LineFormat, to_line};
use crate::web::request::Call;
use crate::web::searches::Line;
use crate::web::server::Shared;
use crate::wordlist::WordList;

pub(in crate::web) async fn make(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let (size, words) = (call.get("size")?, call.get("words")?);
    let (search, budget) = Admitted::new(&server, &call)?;
    let read = move || {
        let (list, earlier) = read_body(&call)?;
        let wishes = Wishes {
            size,
            words,
            seed: Some(call.seed()?),
            for_points: false,
        };
        let document = Document::new(&list, &export::hints(&call, &list)?);
        let earlier = earlier.map(|earlier| earlier.as_it_was()).transpose()?;
        let brief = document.with_wishes(wishes).brief(earlier.as_ref());
        brief.map_err(Refusal::bad_input)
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
        let (list, earlier) = read_body(&call)?;
        let problem = Problem::new(size, list.to_words()).map_err(Refusal::bad_input)?;
        match earlier {
            Some(earlier) => problem
                .keep(&earlier.as_it_was()?)
                .map_err(Refusal::bad_input),
            None => Ok(problem),
        }
    };
    let problem = search.prepare(read).await?;
    let request = |out| Request::solve(problem.clone(), budget, out);
    let layouts = server.skeleton.ask(request).await?;
    search.reply(layouts, problem)
}

/// The list and, with the parameter `keep`, the layout that comes before it.
fn read_body(call: &Call) -> Result<(WordList, Option<ReturnedLayout>), Refusal> {
    if call.switch("keep", false)? {
        let (earlier, bytes) = ReturnedLayout::split(&call.body)?;
        Ok((list::read(call, bytes)?, Some(earlier)))
    } else {
        Ok((list::read(call, &call.body)?, None))
    }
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
        Some(to_line(SizedLine {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            line: output::Line::of_layout(layout, elapsed),
        }))
    }

    fn last(&self, report: &Report<Layout>) -> Line {
        to_line(LastLine::of_solve(self, report))
    }
}

#[derive(Serialize)]
struct SizedLine<'a> {
    rows: usize,
    cols: usize,
    #[serde(flatten)]
    line: output::Line<'a>,
}
