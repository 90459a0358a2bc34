//! KL1 terms, the contest's notation: reading and printing.
//!
//! ```
//! use klique::term::Term;
//!
//! let term: Term = r#"word(klic, "KLIC", 13)  % from the contest"#.parse()?;
//! let [id, spelling, points] = term.arguments("word")?;
//! assert_eq!((id.as_atom()?, spelling.as_string()?, points.as_integer()?), ("klic", "KLIC", 13));
//! assert_eq!(term.to_string(), r#"word(klic,"KLIC",13)"#);
//!
//! let error = points.as_atom().unwrap_err();
//! assert_eq!(error.to_string(), "line 1, column 20: expected an atom, found 13");
//! # Ok::<(), klique::term::Error>(())
//! ```
//!
//! Atoms, quoted atoms, strings, integers, lists, vectors, functors, variables and comments are
//! read as KLIC reads them. Floats are refused, and the only operator is the `:` of `lo:game(..)`.
//! Text is Unicode; escapes give bytes, which are taken as UTF-8 if they can be and else as
//! Latin-1. Terms nest at most [`MAX_DEPTH`] deep, but a list may be of any length.

mod error;
mod lexer;
mod print;
mod reader;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use reader::{MAX_DEPTH, Reader};

use error::Position;

/// The name of the empty list, which is an atom.
const NIL: &str = "[]";
/// The name of the functor that lists are chains of.
const CONS: &str = ".";

/// A term, and where it was read. Equality ignores the place.
#[derive(Clone, Debug)]
pub struct Term {
    kind: Kind,
    at: Option<Position>,
}

/// What a term is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `lr` or `'Quoted atom'`.
    Atom(String),
    /// `-12`.
    Integer(i64),
    /// `"KLIC"`.
    String(String),
    /// `Out` or `_`.
    Variable(String),
    /// `[a,b]`, which may also be written `.(a,[b])`, or `[]`.
    List(Vec<Term>),
    /// `[a,b|Tail]`, whose tail is not itself a list.
    OpenList(Vec<Term>, Box<Term>),
    /// `{a,b}`.
    Vector(Vec<Term>),
    /// `name(a,b)`. The qualified `module:goal` is the functor `:` with two arguments.
    Functor(String, Vec<Term>),
}

impl Kind {
    /// Gives a list one form, however it was written.
    fn normalized(self) -> Self {
        match self {
            Self::Atom(name) if name == NIL => Self::List(Vec::new()),
            Self::Functor(name, mut arguments) if name == CONS && arguments.len() == 2 => {
                let tail = arguments.remove(1);
                Self::prepend(arguments, tail)
            }
            other => other,
        }
    }

    fn prepend(mut items: Vec<Term>, tail: Term) -> Self {
        match tail.kind {
            Self::List(more) => {
                items.extend(more);
                Self::List(items)
            }
            Self::OpenList(more, tail) => {
                items.extend(more);
                Self::OpenList(items, tail)
            }
            _ => Self::OpenList(items, Box::new(tail)),
        }
    }
}

impl Term {
    /// An atom. It is quoted when printed if it needs to be.
    pub fn atom(name: impl Into<String>) -> Self {
        Kind::Atom(name.into()).into()
    }

    /// An integer.
    pub fn integer(value: i64) -> Self {
        Kind::Integer(value).into()
    }

    /// A string.
    pub fn string(text: impl Into<String>) -> Self {
        Kind::String(text.into()).into()
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Kind::List(items.into_iter().collect()).into()
    }

    /// A functor, or an atom if there are no arguments.
    pub fn functor(name: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments: Vec<Self> = arguments.into_iter().collect();
        if arguments.is_empty() {
            Self::atom(name)
        } else {
            Kind::Functor(name.into(), arguments).into()
        }
    }

    /// What the term is.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// The line that the term began on, from 1, if it was read from text.
    pub fn line(&self) -> Option<usize> {
        self.at.map(|at| at.line)
    }

    /// The name of an atom. The empty list is one, named `[]`.
    pub fn as_atom(&self) -> Result<&str, Error> {
        match &self.kind {
            Kind::Atom(name) => Ok(name),
            Kind::List(items) if items.is_empty() => Ok(NIL),
            _ => Err(self.expected("an atom")),
        }
    }

    /// The value of an integer.
    pub fn as_integer(&self) -> Result<i64, Error> {
        match self.kind {
            Kind::Integer(value) => Ok(value),
            _ => Err(self.expected("an integer")),
        }
    }

    /// The text of a string.
    pub fn as_string(&self) -> Result<&str, Error> {
        match &self.kind {
            Kind::String(text) => Ok(text),
            _ => Err(self.expected("a string in double quotes")),
        }
    }

    /// The name of a variable.
    pub fn as_variable(&self) -> Result<&str, Error> {
        match &self.kind {
            Kind::Variable(name) => Ok(name),
            _ => Err(self.expected("a variable")),
        }
    }

    /// The items of a list that has no open tail.
    pub fn as_list(&self) -> Result<&[Self], Error> {
        match &self.kind {
            Kind::List(items) => Ok(items),
            _ => Err(self.expected("a complete list")),
        }
    }

    /// The arguments of a functor that has this name and `N` arguments.
    pub fn arguments<const N: usize>(&self, name: &str) -> Result<&[Self; N], Error> {
        match &self.kind {
            Kind::Functor(found, arguments) if found == name => {
                arguments.as_slice().try_into().ok()
            }
            _ => None,
        }
        .ok_or_else(|| self.expected(&format!("{name}/{N}")))
    }

    /// An error at this term's place that says what should have stood there.
    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what}, found {}", print::excerpt(self)))
    }

    /// An error at this term's place.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(self.at, cause)
    }
}

impl From<Kind> for Term {
    fn from(kind: Kind) -> Self {
        Self {
            kind: kind.normalized(),
            at: None,
        }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Term {}

/// Reads exactly one term. A final full stop is optional.
impl std::str::FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Reader::new(text).only_term()
    }
}
