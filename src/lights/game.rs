//! The `lo:game` process.

use std::collections::VecDeque;
use std::pin::pin;

use futures::{Stream, StreamExt};

use super::event::Kind;
use super::{Board, Event, Flips, Hint, OffBoard, Progress, Size, solve};
use crate::search::{Budget, Ending, Outcome};

/// More than a player takes back, and it keeps an endless stream of clicks to half a megabyte.
const UNDO_DEPTH: usize = 1 << 16;

/// About 50 ms, which finds the shortest solution for most sizes of board.
const HINT_STEPS: u64 = 50_000;

/// The contest's `lo:game`: serves a 5x5 board, all on at first, until `inbox` ends.
pub fn game(inbox: impl Stream<Item = Event>) -> impl Future<Output = ()> {
    Game::new(Board::all_on(Size::CONTEST)).serve(inbox)
}

/// What `redraw` does in the middle of a game, which the contest leaves open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Redraw {
    /// The reply is the lights as they stand, and the game goes on.
    #[default]
    Repaint,
    /// The game goes back to its start position, and the reply is that position.
    Restart,
}

/// A game from any start position.
///
/// ```
/// use klique::lights::{Board, Event, Game, Redraw};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let start = Board::random("4x7".parse()?, 1);
/// let (events, inbox) = klique::stream();
/// klique::spawn(Game::new(start.clone()).on_redraw(Redraw::Restart).serve(inbox));
/// events.ask(|out| Event::click(3, 6, out)).await??;
/// assert_eq!(events.ask(Event::redraw).await?, start);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    start: Board,
    board: Board,
    redraw: Redraw,
    moves: u64,
    /// The latest clicks, oldest first.
    history: VecDeque<(u32, u32)>,
    /// The rest of the solution that hints come from. A search that is cut short may find another
    /// solution each time, so without it hints could lead in circles.
    plan: Option<Board>,
}

impl Game {
    /// A game in which `redraw` repaints.
    pub fn new(start: Board) -> Self {
        Self {
            board: start.clone(),
            start,
            redraw: Redraw::default(),
            moves: 0,
            history: VecDeque::new(),
            plan: None,
        }
    }

    /// Chooses the reading of `redraw`.
    #[must_use]
    pub fn on_redraw(self, redraw: Redraw) -> Self {
        Self { redraw, ..self }
    }

    /// Answers events until `inbox` ends. An event takes effect even if nobody awaits its reply.
    pub async fn serve(mut self, inbox: impl Stream<Item = Event>) {
        let mut inbox = pin!(inbox);
        while let Some(Event(event)) = inbox.next().await {
            match event {
                Kind::Click(row, col, out) => out.bind(self.click(row, col)),
                Kind::Redraw(out) => out.bind(self.redraw()),
                Kind::Undo(out) => out.bind(self.undo()),
                Kind::Restart(out) => out.bind(self.restart()),
                Kind::Scramble(seed, out) => out.bind(self.scramble(seed)),
                Kind::Progress(out) => out.bind(self.progress()),
                Kind::Hint(out) => match self.hint().await {
                    Ok(hint) => out.bind(hint),
                    Err(why) => out.fail(why),
                },
            }
        }
    }

    #[inline]
    fn click(&mut self, row: i32, col: i32) -> Result<Flips, OffBoard> {
        // A negative number becomes one that is past the side of any board.
        let place = (row.cast_unsigned(), col.cast_unsigned());
        let flips = self.flip(place)?;
        if self.history.len() == UNDO_DEPTH {
            self.history.pop_front();
        }
        self.history.push_back(place);
        self.moves += 1;
        Ok(flips)
    }

    fn undo(&mut self) -> Option<Flips> {
        let place = self.history.pop_back()?;
        self.moves -= 1;
        self.flip(place).ok()
    }

    #[inline]
    fn flip(&mut self, (row, col): (u32, u32)) -> Result<Flips, OffBoard> {
        let (row, col) = (row as usize, col as usize);
        let flips = self.board.click(row, col)?;
        if self.plan.is_some() {
            self.follow_plan(row, col);
        }
        Ok(flips)
    }

    #[cold]
    fn follow_plan(&mut self, row: usize, col: usize) {
        match &mut self.plan {
            Some(plan) if plan.is_on(row, col) => plan.set(row, col, false),
            _ => self.plan = None,
        }
    }

    fn redraw(&mut self) -> Board {
        match self.redraw {
            Redraw::Repaint => self.board.clone(),
            Redraw::Restart => self.restart(),
        }
    }

    fn restart(&mut self) -> Board {
        self.board = self.start.clone();
        self.moves = 0;
        self.history.clear();
        self.plan = None;
        self.board.clone()
    }

    fn scramble(&mut self, seed: u64) -> Board {
        self.start = Board::random(self.start.size(), seed);
        self.restart()
    }

    fn progress(&self) -> Progress {
        Progress {
            moves: self.moves,
            lit: self.board.lit(),
        }
    }

    /// Fails only if the search does.
    async fn hint(&mut self) -> Result<Hint, String> {
        if self.plan.is_none() {
            self.plan = brief_search(&self.board).await?;
        }
        let Some(plan) = &self.plan else {
            return Ok(Hint::Impossible);
        };
        Ok(plan
            .first_on()
            .map_or(Hint::Solved, |(row, col)| Hint::Click {
                row,
                col,
                remaining: plan.lit(),
            }))
    }
}

/// The clicks of a good solution, or `None` if there is no solution.
async fn brief_search(board: &Board) -> Result<Option<Board>, String> {
    let mut steps = HINT_STEPS;
    loop {
        let report = solve(board.clone(), Budget::steps(steps).threads(1))
            .finish()
            .await;
        match (report.outcome(), report.ending()) {
            (_, Ending::Failed(why)) => return Err(why.clone()),
            // A huge board takes longer to get any solution.
            (Outcome::NothingYet, _) => steps *= 4,
            (outcome, _) => return Ok(outcome.best().map(|best| best.clicks().clone())),
        }
    }
}
