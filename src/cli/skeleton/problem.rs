//! The arguments that pose a problem: the list, the board and the demands.

use std::collections::HashMap;

use super::words::ListArgs;
use crate::cli::Failure;
use crate::cli::input::Input;
use crate::skeleton::{Direction, Problem, Size, Word};
use crate::wordlist::WordList;

#[derive(clap::Args)]
pub(super) struct ProblemArgs {
    /// The board: N, or ROWSxCOLS, up to 64 a side
    #[arg(long, value_name = "N|RxC")]
    size: Size,
    /// Words that every solution must hold
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    require: Vec<String>,
    /// A word that every solution must hold at this place, such as KLIC,0,2,lr or KLIC,0,2,tb;
    /// rows and columns count from 0
    #[arg(long, value_name = "WORD,ROW,COL,DIR", value_parser = parse_pin)]
    pin: Vec<Pin>,
    #[command(flatten)]
    list: ListArgs,
}

#[derive(Clone)]
struct Pin {
    name: String,
    row: usize,
    col: usize,
    direction: Direction,
}

fn parse_pin(text: &str) -> Result<Pin, String> {
    let fields: Vec<&str> = text.rsplitn(4, ',').map(str::trim).collect();
    let [direction, col, row, name] = fields[..] else {
        return Err("expected WORD,ROW,COL,DIR, such as KLIC,0,2,lr".to_owned());
    };
    let number = |field: &str| {
        field
            .parse()
            .map_err(|_| format!("`{field}` is not a row or column number"))
    };
    Ok(Pin {
        name: name.to_owned(),
        row: number(row)?,
        col: number(col)?,
        direction: direction
            .parse::<Direction>()
            .map_err(|cause| cause.to_string())?,
    })
}

impl ProblemArgs {
    /// `other` is another file that the command reads.
    pub(super) fn load(&self, other: Option<&Input>) -> Result<(Problem, Names), Failure> {
        let file = &self.list.file;
        if file.path().is_none() && other.is_some_and(|other| other.path().is_none()) {
            return Err(Failure::new(
                "only one of the two files can be standard input",
            ));
        }
        let list = self.list.load()?;
        let mut problem =
            Problem::new(self.size, list.to_words()).map_err(|cause| file.failure(cause))?;
        let names = Names::new(&problem, list);
        let id_of =
            |flag: &str, name: &str| match names.by_spelling(name).or_else(|| names.by_id(name)) {
                Some(word) => Ok(word.id()),
                None => Err(Failure::about(
                    flag,
                    format_args!("`{name}` is not in {file}"),
                )),
            };
        for name in &self.require {
            problem = problem.require(id_of("--require", name)?)?;
        }
        for pin in &self.pin {
            problem = problem.pin(id_of("--pin", &pin.name)?, pin.row, pin.col, pin.direction)?;
        }
        Ok((problem, names))
    }
}

/// Finds the words that arguments and solutions name.
pub(super) struct Names {
    problem: Problem,
    spelled: HashMap<String, Word>,
    list: WordList,
}

impl Names {
    fn new(problem: &Problem, list: WordList) -> Self {
        let spelled = |word: &Word| (word.spelling().to_owned(), word.clone());
        Self {
            problem: problem.clone(),
            spelled: problem.words().iter().map(spelled).collect(),
            list,
        }
    }

    pub(super) fn by_id(&self, id: &str) -> Option<&Word> {
        self.problem.word(id)
    }

    /// The word that is spelled so, or that the list would have read so.
    pub(super) fn by_spelling(&self, typed: &str) -> Option<&Word> {
        self.spelled
            .get(typed)
            .or_else(|| self.spelled.get(self.list.find(typed)?.word()))
    }
}
