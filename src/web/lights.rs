//! Lights Out's routes.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::games::Game;
use super::lines::{Admitted, LastLineOnly, LineFormat, to_line};
use super::request::Call;
use super::searches::Line;
use super::server::{Server, Shared};
use crate::lights::message::{Reply, Request};
use crate::lights::{self, Board, Event, Hint, Progress, Size, Solution};
use crate::output_lines::lights::Last;
use crate::search::Report;
use crate::text;

/// On a larger board the lights are too small to click.
const MAX_SIDE: usize = 64;
/// The largest board, with each light written as a float in full.
const MAX_BOARD_BYTES: usize = 128 << 10;
/// As many clicks as a game can take back.
const MAX_SAVED_BYTES: usize = 2 << 20;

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
    async fn of(game: &Game<Event>, hint: Option<Hint>) -> Result<Json<Self>, Refusal> {
        Ok(Json(Self {
            board: game.ask(Event::redraw).await?,
            progress: game.ask(Event::progress).await?,
            hint,
        }))
    }
}

/// A game as the page keeps it.
#[derive(Deserialize)]
struct Saved {
    start: Start,
    moves: Vec<Move>,
}

#[derive(Deserialize)]
struct Start {
    board: Board,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Move {
    Click { row: i32, col: i32 },
}

/// Starts from the board in the body, or else from the one that the parameters describe.
pub(super) async fn start(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let size = within_limit(call.get("size")?.unwrap_or(Size::CONTEST))?;
    let board = match call.get("seed")? {
        _ if !call.body.is_empty() => read_board(&call)?,
        Some(seed) => Board::random(size, seed),
        None => Board::all_on(size),
    };
    open(&server, board, Vec::new()).await
}

pub(super) async fn resume(State(server): Shared, call: Call) -> Result<Response, Refusal> {
    let Saved { start, moves } = call.json("a saved game", MAX_SAVED_BYTES)?;
    open(&server, start.board, moves).await
}

fn read_board(call: &Call) -> Result<Board, Refusal> {
    let bytes = call.short_body("a board", MAX_BOARD_BYTES)?;
    let rows = text::decode(bytes, None).text;
    rows.parse().map_err(Refusal::bad_input)
}

fn within_limit(size: Size) -> Result<Size, Refusal> {
    if size.rows().max(size.cols()) > MAX_SIDE {
        let why = format!("the page takes boards of up to {MAX_SIDE} a side");
        return Err(Refusal::bad_input(why));
    }
    Ok(size)
}

async fn open(server: &Server, board: Board, moves: Vec<Move>) -> Result<Response, Refusal> {
    within_limit(board.size())?;
    let game = server
        .lights
        .start(|events| lights::Game::new(board).serve(events))?;
    game.open(async {
        for Move::Click { row, col } in moves {
            let clicked = game.ask(|out| Event::click(row, col, out)).await?;
            clicked.map_err(Refusal::bad_input)?;
        }
        View::of(&game, None).await
    })
    .await
}

pub(super) async fn play(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Json<View>, Refusal> {
    let game = server.lights.find(&id)?;
    let request: Request = call.event()?;
    // A hint is a brief search.
    let _slot = (request == Request::Hint)
        .then(|| server.searches.quota.try_take())
        .transpose()?;
    match game.exchange(request.into_event()).await? {
        Reply::OffBoard(cause) => Err(Refusal::bad_input(cause)),
        Reply::Hint(hint) => View::of(&game, Some(hint)).await,
        _ => View::of(&game, None).await,
    }
}

pub(super) async fn solve(
    State(server): Shared,
    Path(id): Path<String>,
    call: Call,
) -> Result<Response, Refusal> {
    let game = server.lights.find(&id)?;
    let (search, budget) = Admitted::new(&server, &call)?;
    let solutions = lights::solve(game.ask(Event::redraw).await?, budget);
    search.reply(solutions, LastLineOnly)
}

impl LineFormat<Solution> for LastLineOnly {
    fn last(&self, report: &Report<Solution>) -> Line {
        to_line(Last::new(report))
    }
}

pub(super) async fn end(State(server): Shared, Path(id): Path<String>) -> StatusCode {
    server.lights.end(&id).await
}
