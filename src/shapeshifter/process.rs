//! A game as a process: a stream of events in, each with a slot for its reply.

use std::collections::VecDeque;
use std::pin::pin;

use futures::{Stream, StreamExt};

use super::{Board, Error, Game, Position, Progress, Shape, Solution, solve};
use crate::Writer;
use crate::search::{Budget, Solutions};

/// What a [`game()`] process is asked to do. Events are answered in order.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Plays a shape. Any of those left may be next, since order makes no difference to the board.
    Apply {
        /// The shape, which is used up.
        shape: Shape,
        /// Where its top-left corner goes.
        at: Position,
        /// The board afterwards, or why nothing changed.
        reply: Writer<Result<Board, Error>>,
    },
    /// Takes back the latest move that still stands, and returns its shape to its place in line.
    Undo {
        /// The board afterwards, or [`Error::NothingToUndo`].
        reply: Writer<Result<Board, Error>>,
    },
    /// Changes nothing.
    Show {
        /// What is left to play: the board as it stands, and the unused shapes.
        reply: Writer<Game>,
    },
    /// Starts a search for a way to win from here. Play may go on meanwhile.
    Solve {
        /// What the search may spend.
        budget: Budget,
        /// Keep a clone to see how the search is getting on.
        progress: Progress,
        /// The running search. Its solution has a move for each unused shape.
        reply: Writer<Solutions<Solution>>,
    },
}

/// Plays `start`, until `inbox` ends.
///
/// ```
/// use klique::shapeshifter::{self, Board, Event, Game, Position, Shape};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let shape: Shape = "11".parse()?;
/// let start = Game::new(Board::from_rows(2, ["100"])?, 1, vec![shape.clone()])?;
/// let (events, inbox) = klique::stream();
/// klique::spawn(shapeshifter::game(start, inbox));
///
/// let at = Position::new(0, 1);
/// let board = events.ask(|reply| Event::Apply { shape, at, reply }).await??;
/// assert_eq!(board.to_string(), "111");
/// assert!(events.ask(|reply| Event::Show { reply }).await?.is_won());
/// # Ok(()) }
/// ```
pub async fn game(start: Game, inbox: impl Stream<Item = Event>) {
    Play::new(start, Supply::Dealt).serve(inbox).await;
}

/// Like [`game()`], but any shape may be applied and none is used up, as in the lab's player.
pub async fn free_play(start: Game, inbox: impl Stream<Item = Event>) {
    Play::new(start, Supply::Endless).serve(inbox).await;
}

enum Supply {
    Dealt,
    Endless,
}

struct Play {
    start: Game,
    supply: Supply,
    board: Board,
    unused: VecDeque<Shape>,
    history: Vec<Move>,
}

struct Move {
    shape: Shape,
    at: Position,
    /// Where the shape stood among the unused, if it came from there.
    place_in_line: Option<usize>,
}

impl Play {
    fn new(start: Game, supply: Supply) -> Self {
        let (board, unused) = (start.board().clone(), start.shapes().to_vec().into());
        Self {
            start,
            supply,
            board,
            unused,
            history: Vec::new(),
        }
    }

    async fn serve(mut self, inbox: impl Stream<Item = Event>) {
        let mut inbox = pin!(inbox);
        while let Some(event) = inbox.next().await {
            // An event takes effect whether or not anyone waits for the reply.
            match event {
                Event::Apply { shape, at, reply } => reply.bind(self.apply(shape, at)),
                Event::Undo { reply } => reply.bind(self.undo()),
                Event::Show { reply } => reply.bind(self.rest()),
                Event::Solve {
                    budget,
                    progress,
                    reply,
                } => {
                    reply.bind(solve::with_progress(&self.rest(), budget, progress));
                }
            }
        }
    }

    fn apply(&mut self, shape: Shape, at: Position) -> Result<Board, Error> {
        let place_in_line = match self.supply {
            Supply::Dealt => Some(
                self.unused
                    .iter()
                    .position(|unused| *unused == shape)
                    .ok_or(Error::NoSuchShape)?,
            ),
            Supply::Endless => None,
        };
        self.board.apply(&shape, at)?;
        if let Some(place) = place_in_line {
            self.unused.remove(place);
        }
        self.history.push(Move {
            shape,
            at,
            place_in_line,
        });
        Ok(self.board.clone())
    }

    fn undo(&mut self) -> Result<Board, Error> {
        let Move {
            shape,
            at,
            place_in_line,
        } = self.history.pop().ok_or(Error::NothingToUndo)?;
        self.board.take_back(&shape, at)?;
        if let Some(place) = place_in_line {
            self.unused.insert(place, shape);
        }
        Ok(self.board.clone())
    }

    fn rest(&self) -> Game {
        self.start
            .continued(self.board.clone(), self.unused.iter().cloned().collect())
    }
}
