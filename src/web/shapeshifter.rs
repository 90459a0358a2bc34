//! ShapeShifter's routes.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::lines::{Admitted, LastLineOnly, LineFormat, to_line};
use super::request::Call;
use super::searches::Line;
use super::server::{Server, Shared};
use super::{Refusal, games};
use crate::gamefile;
use crate::output_lines::shapeshifter::End;
use crate::search::Report;
use crate::shapeshifter::{self, Error, Event, Game, Position, Progress, Shape, Solution};

/// Of a board or a shape: over twice the real game's largest.
const MAX_SIDE: usize = 32;
/// Likewise.
const MAX_SHAPES: usize = 100;
/// The largest game, with a move for each shape.
const MAX_SAVED_BYTES: usize = 256 << 10;
/// Less than other searches may have, since this one fills what it is given.
const SEARCH_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Apply { shape: Shape, at: Position },
    Undo,
    Show,
}

/// A game as the page keeps it.
#[derive(Deserialize)]
struct Saved {
    start: Game,
    moves: Vec<Request>,
}

/// All that the page draws.
#[derive(Serialize)]
pub(super) struct View {
    #[serde(flatten)]
    rest: Game,
    won: bool,
    /// A saved page's own names for the symbols, at the start of its game.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symbols: Vec<String>,
}

impl View {
    async fn of(game: &games::Game<Event>, symbols: Vec<String>) -> Result<Json<Self>, Refusal> {
        let rest = game.ask(|reply| Event::Show { reply }).await?;
        Ok(Json(Self {
            won: rest.is_won(),
            rest,
            symbols,
        }))
    }
}

/// Starts the game of the parameter `level`, or else the one in the body.
pub(super) async fn start(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let deal = move || match call.get("level")? {
        Some(level) => {
            let game = Game::level(level, call.seed()?).map_err(Refusal::bad_input)?;
            Ok((game, Vec::new()))
        }
        None => gamefile::read_with_symbols(&call.body).map_err(Refusal::bad_input),
    };
    let (start, symbols) = server.run_blocking(deal).await?;
    open(
        &server,
        Saved {
            start,
            moves: Vec::new(),
        },
        symbols,
    )
    .await
}

pub(super) async fn resume(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    open(
        &server,
        call.json("a saved game", MAX_SAVED_BYTES)?,
        Vec::new(),
    )
    .await
}

async fn open(server: &Server, saved: Saved, symbols: Vec<String>) -> Result<Response, Refusal> {
    let start = within_limits(saved.start)?;
    let game = server
        .shapeshifter
        .start(|events| shapeshifter::game(start, events))?;
    game.open(async {
        for request in saved.moves {
            perform(&game, request).await?;
        }
        View::of(&game, symbols).await
    })
    .await
}

fn within_limits(game: Game) -> Result<Game, Refusal> {
    let shape_sides = game
        .shapes()
        .iter()
        .flat_map(|shape| [shape.rows(), shape.cols()]);
    let mut sides = shape_sides.chain([game.board().rows(), game.board().cols()]);
    if game.shapes().len() > MAX_SHAPES || sides.any(|side| side > MAX_SIDE) {
        return Err(Refusal::bad_input(format_args!(
            "the page takes up to {MAX_SHAPES} shapes and {MAX_SIDE} cells a side; \
             `klique shapeshifter solve` takes more"
        )));
    }
    Ok(game)
}

pub(super) async fn play(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Json<View>, Refusal> {
    let game = server.shapeshifter.find(&id)?;
    perform(&game, call.event()?).await?;
    View::of(&game, Vec::new()).await
}

async fn perform(game: &games::Game<Event>, request: Request) -> Result<(), Refusal> {
    let played = match request {
        Request::Apply { shape, at } => game.ask(|reply| Event::Apply { shape, at, reply }).await?,
        Request::Undo => game.ask(|reply| Event::Undo { reply }).await?,
        Request::Show => return Ok(()),
    };
    played
        .map(drop)
        .map_err(|cause| Refusal::bad_input(counted_from_one(cause)))
}

/// The page numbers rows and columns as people do.
fn counted_from_one(error: Error) -> Error {
    let shift = |at: Position| Position::new(at.row.saturating_add(1), at.col.saturating_add(1));
    match error {
        Error::PastBottom { at } => Error::PastBottom { at: shift(at) },
        Error::PastRight { at } => Error::PastRight { at: shift(at) },
        other => other,
    }
}

pub(super) async fn solve(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Response, Refusal> {
    let game = server.shapeshifter.find(&id)?;
    let (search, budget) = Admitted::new(&server, &call)?;
    let request = |reply| Event::Solve {
        budget: budget.memory(SEARCH_BYTES),
        progress: Progress::default(),
        reply,
    };
    let solutions = game.ask(request).await?;
    search.reply(solutions, LastLineOnly)
}

impl LineFormat<Solution> for LastLineOnly {
    fn last(&self, report: &Report<Solution>) -> Line {
        to_line(End::new(report))
    }
}

pub(super) async fn end(State(server): Shared, Path(id): Path<String>) -> StatusCode {
    server.shapeshifter.end(&id).await
}
