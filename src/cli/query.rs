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
use crate::skeleton::{self, Layout, Problem, Request, Size, Word};
use crate::term::{self, Kind, Reader, Term};

const DEFAULT_TIME: Option<Duration> = Some(Duration::from_secs(2));
/// Room for a million clicks.
const MOST_BYTES: usize = 32 << 20;
/// An event or a word has a handful.
const MOST_PARTS: usize = 10_000;
/// Far more than any board holds. A word takes ten times the memory of its text.
const MOST_LETTERS: usize = 1_000;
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

enum Call {
    /// The events, and the names of their variables, a line each.
    Game(Vec<lights::Request>, String),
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
        match call(text).map_err(|cause| Failure::about(&source, cause))? {
            Call::Game(events, variables) => self.play(events, &variables).await,
            Call::Solve(problem) => self.solve(problem).await,
        }
    }

    async fn play(&self, events: Vec<lights::Request>, variables: &str) -> Result<Status, Failure> {
        let game = spawn_game(Board::all_on(lights::Size::CONTEST), self.redraw);
        for (request, variable) in events.into_iter().zip(variables.lines()) {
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

/// Reads the text twice, for its outline and then for its list, which is never held as terms.
fn call(text: &str) -> Result<Call, term::Error> {
    let reader = || Reader::new(text).most_parts(MOST_PARTS);
    let outline = reader().visit_items(|_| Ok(()))?;
    let [module, call] = outline
        .arguments(":")
        .map_err(|_| outline.expected(GOALS))?;
    match module.kind() {
        Kind::Atom(name) if name == "lo" => {
            let [events] = call.arguments("game")?;
            events.as_list()?;
            game(reader())
        }
        Kind::Atom(name) if name == "skeleton" => {
            let [size, words, solutions] = call.arguments("solve")?;
            solutions.as_variable()?;
            problem(size, words, reader()).map(Call::Solve)
        }
        _ => Err(outline.expected(GOALS)),
    }
}

fn game(reader: Reader<'_>) -> Result<Call, term::Error> {
    let (mut events, mut variables) = (Vec::new(), String::new());
    let mut taken = HashSet::<Box<str>>::new();
    reader.visit_items(|event| {
        let (request, name) = lights::Request::from_term(event)?;
        if name != "_" && !taken.insert(name.into()) {
            return Err(event.error(format!("{name} is already the reply to an earlier event")));
        }
        events.push(request);
        variables.extend([name, "\n"]);
        Ok(())
    })?;
    Ok(Call::Game(events, variables))
}

fn problem(size: &Term, words: &Term, reader: Reader<'_>) -> Result<Problem, term::Error> {
    let side = usize::try_from(size.as_integer()?).map_err(|_| size.expected("a positive size"))?;
    let board = Size::square(side).map_err(|cause| size.error(cause.to_string()))?;
    let refusal = |cause: skeleton::Error| words.error(cause.to_string());
    words.as_list()?;
    let mut list = Vec::new();
    reader.visit_items(|item| {
        if list.len() == Problem::MAX_WORDS {
            return Err(refusal(skeleton::Error::TooManyWords));
        }
        list.push(word(item)?);
        Ok(())
    })?;
    Problem::new(board, list).map_err(refusal)
}

fn word(term: &Term) -> Result<Word, term::Error> {
    let [id, spelling, points] = term.arguments("word")?;
    let range = || points.expected(&format!("points from 0 to {}", u32::MAX));
    let points = points.as_integer()?.try_into().map_err(|_| range())?;
    let (id, letters) = (id.as_atom()?, spelling.as_string()?.graphemes(true));
    if letters.clone().nth(MOST_LETTERS).is_some() {
        return Err(spelling.error(format!("a word has more than {MOST_LETTERS} letters")));
    }
    Ok(Word::from_cells(id, letters, points))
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
