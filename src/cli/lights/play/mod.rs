//! `klique lights play`: a terminal client of the game's process.

mod action;
mod keys;
mod modes;
mod screen;
mod view;

use std::io::{self, IsTerminal};

use self::action::Action;
use self::screen::Screen;
use self::view::View;
use super::setup::{Reading, StartFlags, fresh_seed, spawn_game};
use crate::Sender;
use crate::cli::signals::asked_to_stop;
use crate::cli::{Failure, Status};
use crate::lights::{Board, Event, Flips, Hint, Progress};

#[derive(clap::Args)]
#[command(after_help = "\
Click a light with the mouse, or move with the arrow keys and click with Space or Enter.
u undoes, r restarts, h moves to a good click, n deals a random board, and q quits.")]
pub(in crate::cli) struct Play {
    #[command(flatten)]
    start: StartFlags,
}

impl Play {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let board = self.start.board()?;
        if !io::stdout().is_terminal() {
            return Err(Failure::new(
                "playing needs a terminal; scripts can use `klique lights stream`",
            ));
        }
        let mut player = Player::new(spawn_game(board, Reading::Repaint)).await?;
        // Signals are caught before the screen is opened, and losing the race drops it.
        tokio::select! {
            biased;
            () = asked_to_stop()? => Ok(Status::NoAnswer),
            result = player.play() => result.map(|()| Status::Answer),
        }
    }
}

fn terminal_failure(cause: io::Error) -> Failure {
    Failure::about("the terminal", cause)
}

struct Player {
    game: Sender<Event>,
    /// The lights as the game's replies have painted them.
    board: Board,
    view: View,
    /// A word on the last action.
    remark: String,
}

impl Player {
    async fn new(game: Sender<Event>) -> Result<Self, Failure> {
        let board = game.ask(Event::redraw).await?;
        Ok(Self {
            view: View::new(board.size()),
            game,
            board,
            remark: String::new(),
        })
    }

    async fn play(&mut self) -> Result<(), Failure> {
        let mut screen = Screen::open().map_err(terminal_failure)?;
        loop {
            let status = self.status(self.game.ask(Event::progress).await?);
            self.view.fit(screen.size());
            screen
                .show(&self.view.lines(&self.board, &status))
                .map_err(terminal_failure)?;
            let action = loop {
                let input = screen.next_input().await.map_err(terminal_failure)?;
                if let Some(action) = Action::of(&input, &self.view) {
                    break action;
                }
            };
            match action {
                Action::Quit => return Ok(()),
                action => self.act(action).await?,
            }
        }
    }

    async fn act(&mut self, action: Action) -> Result<(), Failure> {
        if action != Action::Repaint {
            self.remark.clear();
        }
        match action {
            Action::Move { down, right } => self.view.move_cursor(down, right),
            Action::Click { row, col } => {
                let flips = self
                    .game
                    .ask(|out| Event::click(row as i32, col as i32, out))
                    .await??;
                self.paint(flips);
            }
            Action::Undo => match self.game.ask(Event::undo).await? {
                Some(flips) => self.paint(flips),
                None => self.remark = "Nothing to undo.".into(),
            },
            Action::Restart => self.board = self.game.ask(Event::restart).await?,
            Action::Deal => {
                self.board = self
                    .game
                    .ask(|out| Event::scramble(fresh_seed(), out))
                    .await?
            }
            Action::Hint => match self.game.ask(Event::hint).await? {
                Hint::Click {
                    row,
                    col,
                    remaining,
                } => {
                    self.view.cursor = (row, col);
                    self.remark = format!("Hint: click here ({remaining} to go).");
                }
                Hint::Impossible => self.remark = "This board cannot be solved.".into(),
                Hint::Solved => {}
            },
            Action::Repaint | Action::Quit => {}
        }
        Ok(())
    }

    fn paint(&mut self, flips: Flips) {
        self.view.cursor = flips.clicked();
        for light in flips.lights() {
            self.board.set(light.row, light.col, light.on);
        }
    }

    fn status(&self, Progress { moves, lit }: Progress) -> String {
        let (size, (row, col)) = (self.board.size(), self.view.cursor);
        let remark = if lit == 0 { "Solved!" } else { &self.remark };
        format!("Moves: {moves}  On: {lit}  At: ({row},{col}) of {size}  {remark}")
    }
}
