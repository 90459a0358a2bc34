//! ShapeShifter's routes: each game is a process.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::relay::{Narrator, Seat, budget};
use super::request::Call;
use super::server::Shared;
use crate::output_lines::shapeshifter::End;
use crate::search::Report;
use crate::shapeshifter::{self, Event, Game, Position, Progress, Shape, Solution};
use crate::{Merger, gamefile};

/// Of a board or a shape: over twice the real game's largest.
const MAX_SIDE: usize = 32;
/// Likewise.
const MAX_SHAPES: usize = 100;
/// For the tables of one search, of which there may be dozens at once.
const SEARCH_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Apply { shape: Shape, at: Position },
    Undo,
    Show,
}

/// All that the page draws.
#[derive(Serialize)]
pub(super) struct View {
    #[serde(flatten)]
    rest: Game,
    won: bool,
}

impl View {
    async fn of(game: &Merger<Event>) -> Result<Json<Self>, Refusal> {
        let rest = game.input().ask(|reply| Event::Show { reply }).await?;
        Ok(Json(Self {
            won: rest.is_won(),
            // The limit is the server's own business, and at its default it is not written.
            rest: rest.with_memory_limit(Game::DEFAULT_MEMORY_LIMIT),
        }))
    }
}

pub(super) async fn start(State(server): Shared, call: Call) -> Result<impl IntoResponse, Refusal> {
    let start = server.chore(move || deal(&call)).await?;
    let (game, inbox) = crate::merger();
    crate::spawn(shapeshifter::game(start, inbox));
    let view = View::of(&game).await?;
    let location = format!("/api/shapeshifter/{}", server.shapeshifter.insert(game)?);
    Ok((StatusCode::CREATED, [(LOCATION, location)], view))
}

/// The game of the parameter `level`, or else the one in the body.
fn deal(call: &Call) -> Result<Game, Refusal> {
    let game = match call.get("level")? {
        Some(level) => {
            Game::level(level, call.get("seed")?.unwrap_or(0)).map_err(Refusal::bad_input)?
        }
        None => gamefile::read(&call.body).map_err(Refusal::bad_input)?,
    };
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
    Ok(game.with_memory_limit(SEARCH_BYTES))
}

pub(super) async fn play(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Json<View>, Refusal> {
    let game = server.shapeshifter.get(&id)?;
    let played = match call.event()? {
        Request::Apply { shape, at } => {
            game.input()
                .ask(|reply| Event::Apply { shape, at, reply })
                .await?
        }
        Request::Undo => game.input().ask(|reply| Event::Undo { reply }).await?,
        Request::Show => return View::of(&game).await,
    };
    played.map_err(Refusal::bad_input)?;
    View::of(&game).await
}

pub(super) async fn solve(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Response, Refusal> {
    let (game, budget) = (server.shapeshifter.get(&id)?, budget(&server, &call)?);
    let seat = Seat::take(&server)?;
    let request = |reply| Event::Solve {
        budget,
        progress: Progress::default(),
        reply,
    };
    let solutions = game.input().ask(request).await?;
    Ok(seat.stream(solutions, OnlyTheEnd))
}

struct OnlyTheEnd;

impl Narrator<Solution> for OnlyTheEnd {
    fn better(&self, _: &Solution, _: Duration) -> Option<impl Serialize> {
        None::<()>
    }

    fn last(&self, report: &Report<Solution>) -> impl Serialize {
        End::new(report)
    }
}

pub(super) async fn end(State(server): Shared, Path(id): Path<String>) -> StatusCode {
    server.shapeshifter.remove(&id);
    StatusCode::NO_CONTENT
}
