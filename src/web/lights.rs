//! Lights Out's routes: each game is a process.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use serde::Serialize;

use super::Refusal;
use super::relay::Seat;
use super::request::Call;
use super::server::Shared;
use crate::Merger;
use crate::lights::message::{Reply, Request};
use crate::lights::{Board, Event, Game, Hint, Progress, Size};

/// On a larger board the lights are too small to click.
const MAX_SIDE: usize = 64;

/// All that the page draws.
#[derive(Serialize)]
pub(super) struct View {
    board: Board,
    #[serde(flatten)]
    progress: Progress,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<Hint>,
}

impl View {
    async fn of(game: &Merger<Event>, hint: Option<Hint>) -> Result<Json<Self>, Refusal> {
        Ok(Json(Self {
            board: game.input().ask(Event::redraw).await?,
            progress: game.input().ask(Event::progress).await?,
            hint,
        }))
    }
}

pub(super) async fn start(State(server): Shared, call: Call) -> Result<impl IntoResponse, Refusal> {
    let size = call.get("size")?.unwrap_or(Size::CONTEST);
    if size.rows().max(size.cols()) > MAX_SIDE {
        let why = format!("size: the page takes boards of up to {MAX_SIDE} a side");
        return Err(Refusal::bad_input(why));
    }
    let board = match call.get("seed")? {
        Some(seed) => Board::random(size, seed),
        None => Board::all_on(size),
    };
    let (game, inbox) = crate::merger();
    crate::spawn(Game::new(board).serve(inbox));
    let view = View::of(&game, None).await?;
    let location = format!("/api/lights/{}", server.lights.insert(game)?);
    Ok((StatusCode::CREATED, [(LOCATION, location)], view))
}

pub(super) async fn play(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Json<View>, Refusal> {
    let game = server.lights.get(&id)?;
    let request: Request = call.event()?;
    // A hint is a brief search.
    let _seat = (request == Request::Hint)
        .then(|| Seat::take(&server))
        .transpose()?;
    let reply = request.ask(&game.input());
    match reply.await? {
        Reply::OffBoard(cause) => Err(Refusal::bad_input(cause)),
        Reply::Hint(hint) => View::of(&game, Some(hint)).await,
        _ => View::of(&game, None).await,
    }
}

pub(super) async fn end(State(server): Shared, Path(id): Path<String>) -> StatusCode {
    server.lights.remove(&id);
    StatusCode::NO_CONTENT
}
