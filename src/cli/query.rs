//! `klique query`: the contest's two programs, called in its own notation.

use std::collections::HashSet;
use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use super::budget::SearchFlags;
use super::follow::{Update, follow};
use super::input::Input;
use super::lights::{Reading, spawn_game};
use super::skeleton::ask_solver;
use super::{Failure, Status, output};
use crate::lights::{self, Board};
use crate::skeleton::{Layout, Problem, Request, Size, Word};
use crate::term::{self, Kind, Term};

const DEFAULT_TIME: Option<Duration> = Some(Duration::from_secs(2));
/// Room for a million clicks.
const MOST_BYTES: usize = 32 << 20;
const GOALS: &str = "lo:game(Events) or skeleton:solve(Size,Words,Solutions)";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  klique query 'lo:game([click(0,4,O1),redraw(O2)])'
  klique query --time 1s 'skeleton:solve(9,[word(klic,\"KLIC\",13),word(cont,\"CONTEST\",9)],S)'

A search takes 2s unless --time or --steps says otherwise, and ends early on a proof.")]
pub(super) struct Query {
    /// The goal, or - to read it from standard input
    goal: String,
    /// What redraw(O) does in the middle of a game
    #[arg(long, value_name = "READING", default_value = "repaint")]
    redraw: Reading,
    #[command(flatten)]
    search: SearchFlags,
}

enum Call<'a> {
    /// Each event, with the name of its variable.
    Game(Vec<(lights::message::Request, &'a str)>),
    Solve(Problem),
}

impl Query {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let (source, text) = match self.goal.as_str() {
            "-" => (
                Input::stdin().to_string(),
                &Input::stdin().text(MOST_BYTES)?,
            ),
            _ => ("the query".to_owned(), &self.goal),
        };
        let term = text
            .parse()
            .map_err(|cause| Failure::about(&source, cause))?;
        match call(&term).map_err(|cause| Failure::about(&source, cause))? {
            Call::Game(events) => self.play(events).await,
            Call::Solve(problem) => self.solve(problem).await,
        }
    }

    async fn play(&self, events: Vec<(lights::message::Request, &str)>) -> Result<Status, Failure> {
        let game = spawn_game(Board::all_on(lights::Size::CONTEST), self.redraw);
        for (request, variable) in events {
            let reply = request.ask(&game).await?;
            if variable != "_" {
                output::line(format_args!("{variable} = {reply}"))?;
            }
        }
        Ok(Status::Answer)
    }

    async fn solve(&self, problem: Problem) -> Result<Status, Failure> {
        let budget = self.search.budget(DEFAULT_TIME)?;
        let solutions = ask_solver(|out| Request::solve(problem, budget, out)).await?;
        let report = follow(solutions, |update, _| match update {
            Update::Better(layout) => output::line(layout_term(&layout)),
            Update::Tick => Ok(()),
        });
        Ok(Status::of(report.await?.outcome()))
    }
}

fn call(term: &Term) -> Result<Call<'_>, term::Error> {
    let [module, call] = term.arguments(":").map_err(|_| term.expected(GOALS))?;
    match module.kind() {
        Kind::Atom(name) if name == "lo" => {
            let [events] = call.arguments("game")?;
            game_events(events).map(Call::Game)
        }
        Kind::Atom(name) if name == "skeleton" => {
            let [size, words, solutions] = call.arguments("solve")?;
            solutions.as_variable()?;
            problem(size, words).map(Call::Solve)
        }
        _ => Err(term.expected(GOALS)),
    }
}

fn game_events(events: &Term) -> Result<Vec<(lights::message::Request, &str)>, term::Error> {
    let mut taken = HashSet::new();
    let read = |event| match lights::message::Request::from_term(event)? {
        (_, name) if name != "_" && !taken.insert(name) => {
            Err(event.error(format!("{name} is already the reply to an earlier event")))
        }
        request => Ok(request),
    };
    events.as_list()?.iter().map(read).collect()
}

fn problem(size: &Term, words: &Term) -> Result<Problem, term::Error> {
    let side = usize::try_from(size.as_integer()?).map_err(|_| size.expected("a positive size"))?;
    let board = Size::square(side).map_err(|cause| size.error(cause.to_string()))?;
    let list: Vec<Word> = words
        .as_list()?
        .iter()
        .map(word)
        .collect::<Result<_, _>>()?;
    Problem::new(board, list).map_err(|cause| words.error(cause.to_string()))
}

fn word(term: &Term) -> Result<Word, term::Error> {
    let [id, spelling, points] = term.arguments("word")?;
    let range = || points.expected(&format!("points from 0 to {}", u32::MAX));
    let points = points.as_integer()?.try_into().map_err(|_| range())?;
    Ok(Word::from_cells(
        id.as_atom()?,
        spelling.as_string()?.graphemes(true),
        points,
    ))
}

fn layout_term(layout: &Layout) -> Term {
    Term::list(layout.places().iter().map(|place| {
        let [row, col] = [place.row(), place.col()].map(|at| Term::integer(at as i64));
        Term::functor(
            "place",
            [
                Term::atom(place.word().id()),
                row,
                col,
                Term::atom(place.direction().to_string()),
            ],
        )
    }))
}
