//! Skeleton's lines: one for each better layout, and a last one for the outcome.

use std::time::Duration;

use serde::Serialize;

use crate::search::{Outcome, Report, Solution};
use crate::skeleton::{Brief, Direction, Layout, LeftOut, Place, Problem, Puzzle};

/// The one way in which making a puzzle is impossible.
pub(crate) const WHY_NO_PUZZLE: &str = "no word of two letters or more fits the board";

/// A layout, as it is found.
#[derive(Serialize)]
pub(crate) struct Line<'a> {
    score: u64,
    elapsed_ms: f64,
    #[serde(flatten)]
    board: Option<Board>,
    places: Vec<PlaceLine<'a>>,
}

/// What the lines of `make` have besides those of `solve`.
#[derive(Serialize)]
struct Board {
    rows: usize,
    cols: usize,
    words: usize,
    crossings: usize,
}

#[derive(Serialize)]
struct PlaceLine<'a> {
    id: &'a str,
    word: &'a str,
    row: usize,
    col: usize,
    dir: Direction,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<&'a str>>,
}

impl<'a> Line<'a> {
    pub(crate) fn of_layout(layout: &'a Layout, elapsed: Duration) -> Self {
        Self {
            score: layout.score(),
            elapsed_ms: milliseconds(elapsed),
            board: None,
            places: layout.places().iter().map(PlaceLine::from).collect(),
        }
    }

    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub(crate) fn of_puzzle(puzzle: &'a Puzzle, elapsed: Duration) -> Self {
        Self {
            board: Some(puzzle.into()),
            ..Self::of_layout(puzzle.layout(), elapsed)
        }
    }
}

impl From<&Puzzle> for Board {
    fn from(puzzle: &Puzzle) -> Self {
        let layout = puzzle.layout();
        Self {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            words: layout.places().len(),
            crossings: layout.crossings(),
        }
    }
}

impl<'a> From<&'a Place> for PlaceLine<'a> {
    fn from(place: &'a Place) -> Self {
        let word = place.word();
        Self {
            id: word.id(),
            word: word.spelling(),
            row: place.row(),
            col: place.col(),
            dir: place.direction(),
            cells: word.has_wide_cells().then(|| word.cells().collect()),
        }
    }
}

/// How a search ended. With no layout, `score` is null and `left_out` is empty.
#[derive(Serialize)]
pub(crate) struct LastLine {
    outcome: &'static str,
    score: Option<u64>,
    /// No layout scores more.
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<u64>,
    /// Why the problem is impossible.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(flatten)]
    board: Option<Board>,
    steps: u64,
    elapsed_ms: f64,
    left_out: Vec<LeftOutLine>,
}

#[derive(Serialize)]
pub(crate) struct LeftOutLine {
    id: String,
    word: String,
    why: String,
}

impl From<&LeftOut> for LeftOutLine {
    fn from(left_out: &LeftOut) -> Self {
        Self {
            id: left_out.word().id().to_owned(),
            word: left_out.word().spelling().to_owned(),
            why: left_out.reason().to_string(),
        }
    }
}

impl LastLine {
    pub(crate) fn of_solve(problem: &Problem, report: &Report<Layout>) -> Self {
        let best = report.outcome().best();
        let is_impossible = *report.outcome() == Outcome::Impossible;
        Self {
            score: best.map(Layout::score),
            bound: report.bound().copied(),
            why: is_impossible.then(|| why_impossible(problem)),
            ..Self::new(report, best.map(|best| problem.left_out(best)))
        }
    }

    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub(crate) fn of_make(brief: &Brief, report: &Report<Puzzle>) -> Self {
        let best = report.outcome().best();
        Self {
            score: best.map(|best| best.layout().score()),
            board: best.map(Board::from),
            why: (*report.outcome() == Outcome::Impossible).then(|| WHY_NO_PUZZLE.to_owned()),
            ..Self::new(report, best.map(|best| brief.left_out(best)))
        }
    }

    /// For a saved puzzle. It took no search, so nothing is proved of it.
    #[cfg(feature = "export")]
    pub(crate) fn of_saved(puzzle: &Puzzle, left_out: &[LeftOut]) -> Self {
        Self {
            outcome: "deadline",
            score: Some(puzzle.layout().score()),
            bound: None,
            why: None,
            board: Some(puzzle.into()),
            steps: 0,
            elapsed_ms: 0.0,
            left_out: left_out.iter().map(LeftOutLine::from).collect(),
        }
    }

    fn new<S: Solution>(report: &Report<S>, left_out: Option<Vec<LeftOut>>) -> Self {
        Self {
            outcome: super::outcome(report),
            score: None,
            bound: None,
            why: None,
            board: None,
            steps: report.steps(),
            elapsed_ms: milliseconds(report.elapsed()),
            left_out: left_out.iter().flatten().map(LeftOutLine::from).collect(),
        }
    }
}

/// The reason to give for a problem that is proved impossible.
pub(crate) fn why_impossible(problem: &Problem) -> String {
    match problem.obstacle() {
        Some(obstacle) => obstacle.to_string(),
        None => format!(
            "a complete search of the {} board found no layout that meets the demands",
            problem.size()
        ),
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
