//! Reading solutions as they arrive: lists of `place` terms, or JSON lines.

use std::collections::VecDeque;

use serde::Deserialize;

use super::problem::Names;
use crate::cli::Failure;
use crate::cli::input::{Input, Lines};
use crate::skeleton::{Direction, Layout, Place, Problem, Rule, Violation, Word};
use crate::term::{self, Term};

/// Far more than a full 64x64 board takes.
const MOST_MIB_A_SOLUTION: usize = 4;

/// A solution as it was written, not yet judged.
pub(super) struct Claim {
    pub(super) line: usize,
    places: Vec<ClaimedPlace>,
    score: Option<u64>,
}

#[derive(Deserialize)]
struct ClaimedPlace {
    id: Option<String>,
    word: Option<String>,
    row: i64,
    col: i64,
    dir: Direction,
}

#[derive(Deserialize)]
struct JsonLine {
    places: Option<Vec<ClaimedPlace>>,
    score: Option<u64>,
    outcome: Option<String>,
}

/// Why a claim is wrong.
pub(super) struct Fault {
    pub(super) rule: Option<u8>,
    pub(super) cell: Option<(i64, i64)>,
    pub(super) why: String,
}

impl From<Violation> for Fault {
    fn from(violation: Violation) -> Self {
        Self {
            rule: violation.rule().number(),
            cell: violation.cell().map(|(row, col)| (row as i64, col as i64)),
            why: violation.to_string(),
        }
    }
}

impl Claim {
    pub(super) fn judge(&self, problem: &Problem, names: &Names) -> Result<Layout, Fault> {
        let layout = problem.check(self.places(names)?)?;
        match self.score.filter(|&score| score != layout.score()) {
            None => Ok(layout),
            Some(score) => {
                let why = format!("the score is given as {score}, but is {}", layout.score());
                Err(Fault {
                    rule: None,
                    cell: None,
                    why,
                })
            }
        }
    }

    pub(super) fn places(&self, names: &Names) -> Result<Vec<Place>, Fault> {
        self.places
            .iter()
            .map(|place| place.resolve(names))
            .collect()
    }
}

impl ClaimedPlace {
    fn word<'a>(&self, names: &'a Names) -> Option<&'a Word> {
        match (&self.word, &self.id) {
            (Some(word), _) => names.by_spelling(word),
            (None, Some(id)) => names.by_id(id).or_else(|| names.by_spelling(id)),
            (None, None) => None,
        }
    }

    fn resolve(&self, names: &Names) -> Result<Place, Fault> {
        let (row, col) = (self.row, self.col);
        let fault = |rule, why| Fault {
            rule,
            cell: Some((row, col)),
            why,
        };
        let name = self
            .word
            .as_ref()
            .or(self.id.as_ref())
            .map_or("", String::as_str);
        let Some(word) = self.word(names) else {
            return Err(fault(
                None,
                format!("at ({row},{col}): {name:?} is not in the word list"),
            ));
        };
        let by_id = self.id.as_ref().and_then(|id| names.by_id(id));
        if let Some(other) = by_id.filter(|&other| other != word) {
            let why = format!(
                "at ({row},{col}): the id {:?} is not that of {name}",
                other.id()
            );
            return Err(fault(None, why));
        }
        match (row.try_into(), col.try_into()) {
            (Ok(row), Ok(col)) => Ok(Place::new(word.clone(), row, col, self.dir)),
            _ => {
                let why = format!(
                    "rule 1 is broken at ({row},{col}): {} starts off the board",
                    word.spelling()
                );
                Err(fault(Rule::Reads.number(), why))
            }
        }
    }
}

/// The solutions in a file, each as soon as its last line is read.
pub(super) struct Claims<'a> {
    input: &'a Input,
    source: Lines,
    lines_read: usize,
    ready: VecDeque<Claim>,
    has_any: bool,
}

impl<'a> Claims<'a> {
    pub(super) fn open(input: &'a Input) -> Result<Self, Failure> {
        Ok(Self {
            input,
            source: input.lines()?,
            lines_read: 0,
            ready: VecDeque::new(),
            has_any: false,
        })
    }

    /// The next solution. A file that ends without any is a failure.
    pub(super) fn next(&mut self) -> Result<Option<Claim>, Failure> {
        while self.ready.is_empty()
            && self
                .read_more()
                .map_err(|cause| self.input.failure(cause))?
        {}
        self.has_any |= !self.ready.is_empty();
        if !self.has_any {
            return Err(self.input.failure("there is no solution in it"));
        }
        Ok(self.ready.pop_front())
    }

    /// Reads lines until they hold only whole solutions. Returns `false` at the end of the file.
    fn read_more(&mut self) -> Result<bool, String> {
        let first_line = self.lines_read + 1;
        let mut text = String::new();
        let mut open_brackets = 0;
        loop {
            let before = text.len();
            let is_end = !self.read_line(&mut text)?;
            open_brackets += brackets_opened(&text[before..]);
            if open_brackets > 0 && !is_end {
                continue;
            }
            match parse(&text, first_line) {
                Ok(claims) => self.ready.extend(claims),
                Err(error) if error.is_incomplete && !is_end => continue,
                Err(error) => return Err(error.message),
            }
            return Ok(!is_end);
        }
    }

    fn read_line(&mut self, text: &mut String) -> Result<bool, String> {
        self.lines_read += 1;
        let at = |cause: &dyn std::fmt::Display| format!("line {}: {cause}", self.lines_read);
        let limit = MOST_MIB_A_SOLUTION << 20;
        let Some(line) = self.source.next(limit).map_err(|cause| at(&cause))? else {
            return Ok(false);
        };
        if text.len() + line.len() > limit {
            return Err(at(&format_args!(
                "a solution is longer than {MOST_MIB_A_SOLUTION} MiB"
            )));
        }
        if line.contains(char::REPLACEMENT_CHARACTER) {
            return Err(at(&"not UTF-8 or UTF-16 text"));
        }
        text.extend([line.trim_start_matches('\u{feff}'), "\n"]);
        Ok(true)
    }
}

/// How many more brackets `line` opens than it closes. This spares parsing a long solution again
/// after each of its lines.
fn brackets_opened(line: &str) -> i64 {
    let (mut opened, mut quote) = (0, None);
    let mut marks = line.chars();
    while let Some(mark) = marks.next() {
        match (quote, mark) {
            (Some(_), '\\') => _ = marks.next(),
            (Some(closing), _) if mark == closing => quote = None,
            (None, '"' | '\'') => quote = Some(mark),
            (None, '[' | '{') => opened += 1,
            (None, ']' | '}') => opened -= 1,
            (None, '%') => break,
            _ => {}
        }
    }
    opened
}

struct SyntaxError {
    message: String,
    /// More text might mend it.
    is_incomplete: bool,
}

fn parse(text: &str, first_line: usize) -> Result<Vec<Claim>, SyntaxError> {
    if text.trim_start().starts_with('{') {
        return parse_json(text, first_line);
    }
    let terms = term::Reader::new(text).starting_at_line(first_line);
    let claims: Result<_, term::Error> = terms.map(|term| claim_of_term(&term?)).collect();
    claims.map_err(|error| SyntaxError {
        message: error.to_string(),
        is_incomplete: error.is_incomplete(),
    })
}

fn parse_json(text: &str, first_line: usize) -> Result<Vec<Claim>, SyntaxError> {
    let mut claims = Vec::new();
    for object in serde_json::Deserializer::from_str(text).into_iter::<JsonLine>() {
        let object = object.map_err(|error| {
            let (line, column) = (first_line + error.line().saturating_sub(1), error.column());
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            SyntaxError {
                message: format!("line {line}, column {column}: {cause}"),
                is_incomplete: error.is_eof(),
            }
        })?;
        match object.places {
            Some(places) => claims.push(Claim {
                line: first_line,
                places,
                score: object.score,
            }),
            None if object.outcome.is_some() => {}
            None => {
                let message = format!("line {first_line}: the object has no \"places\"");
                return Err(SyntaxError {
                    message,
                    is_incomplete: false,
                });
            }
        }
    }
    Ok(claims)
}

fn claim_of_term(term: &Term) -> Result<Claim, term::Error> {
    let place = |term: &Term| {
        let [id, row, col, dir] = term.arguments("place")?;
        Ok(ClaimedPlace {
            id: Some(id.as_atom()?.to_owned()),
            word: None,
            row: row.as_integer()?,
            col: col.as_integer()?,
            dir: dir
                .as_atom()?
                .parse()
                .map_err(|_| dir.expected("lr or tb"))?,
        })
    };
    let places = term
        .as_list()?
        .iter()
        .map(place)
        .collect::<Result<_, term::Error>>()?;
    Ok(Claim {
        line: term.line().unwrap_or(1),
        places,
        score: None,
    })
}
