//! Tokens to terms.

use super::error::Position;
use super::lexer::{Lexer, Token};
use super::{Error, Kind, Term};

/// The deepest nesting that is read. It keeps reading, printing and dropping within any stack.
pub const MAX_DEPTH: usize = 200;

/// An iterator over the terms in a text. It ends after the first error.
///
/// A full stop or a comma after each term is optional, so one term a line will do.
///
/// ```
/// # use klique::term::Reader;
/// let lines: Vec<_> = Reader::new("a.\nb(1)\n[c]").map(|term| term.unwrap().line()).collect();
/// assert_eq!(lines, [Some(1), Some(2), Some(3)]);
/// ```
#[derive(Debug)]
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    peeked: Option<(Position, Token)>,
    failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads `text` from its start.
    pub fn new(text: &'a str) -> Self {
        Self {
            lexer: Lexer::new(text),
            peeked: None,
            failed: false,
        }
    }

    /// Numbers the text's first line `line`, for a text that is part of a longer input.
    #[must_use]
    pub fn starting_at_line(mut self, line: usize) -> Self {
        self.lexer.at.line = line;
        self
    }

    /// Reads the one term that the text must hold.
    pub fn only_term(mut self) -> Result<Term, Error> {
        let term = self.term(0)?;
        self.eat('.')?;
        match self.advance()? {
            (_, Token::End) => Ok(term),
            (at, token) => Err(unexpected(at, &token, "the end")),
        }
    }

    fn next_term(&mut self) -> Result<Option<Term>, Error> {
        if *self.peek()? == Token::End {
            return Ok(None);
        }
        let term = self.term(0)?;
        let _separated = self.eat('.')? || self.eat(',')?;
        Ok(Some(term))
    }

    fn term(&mut self, depth: usize) -> Result<Term, Error> {
        let first = self.primary(depth)?;
        if !self.eat(':')? {
            return Ok(first);
        }
        let at = first.at;
        Ok(Term {
            kind: Kind::Functor(":".to_owned(), vec![first, self.term(depth + 1)?]),
            at,
        })
    }

    fn primary(&mut self, depth: usize) -> Result<Term, Error> {
        let (at, token) = self.advance()?;
        if depth > MAX_DEPTH {
            return Err(Error::new(
                at,
                format!("terms nest more than {MAX_DEPTH} deep"),
            ));
        }
        let kind = match token {
            Token::Atom(name) => Kind::Atom(name),
            Token::Variable(name) => Kind::Variable(name),
            Token::Integer(value) => Kind::Integer(value),
            Token::String(text) => Kind::String(text),
            Token::Functor(name) => Kind::Functor(name, self.items_until(')', depth)?),
            Token::Mark('[') if self.eat(']')? => Kind::List(Vec::new()),
            Token::Mark('[') => self.list(depth)?,
            Token::Mark('{') if self.eat('}')? => Kind::Vector(Vec::new()),
            Token::Mark('{') => Kind::Vector(self.items_until('}', depth)?),
            Token::Mark('(') => {
                let inner = self.term(depth + 1)?;
                self.expect(')', "`)`")?;
                return Ok(inner);
            }
            Token::Mark(_) | Token::End => return Err(unexpected(at, &token, "a term")),
        };
        Ok(Term { kind, at: Some(at) })
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Error> {
        let mut items = self.items(depth)?;
        if !self.eat('|')? {
            self.expect(']', "`,` or `]`")?;
            return Ok(Kind::List(items));
        }
        let tail = self.term(depth + 1)?;
        self.expect(']', "`]`")?;
        Ok(match tail.kind {
            Kind::List(more) => {
                items.extend(more);
                Kind::List(items)
            }
            Kind::OpenList(more, tail) => {
                items.extend(more);
                Kind::OpenList(items, tail)
            }
            _ => Kind::OpenList(items, Box::new(tail)),
        })
    }

    fn items_until(&mut self, close: char, depth: usize) -> Result<Vec<Term>, Error> {
        let items = self.items(depth)?;
        self.expect(close, format_args!("`,` or `{close}`"))?;
        Ok(items)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Term>, Error> {
        let mut items = vec![self.term(depth + 1)?];
        while self.eat(',')? {
            items.push(self.term(depth + 1)?);
        }
        Ok(items)
    }

    fn expect(&mut self, mark: char, wanted: impl std::fmt::Display) -> Result<(), Error> {
        match self.advance()? {
            (_, Token::Mark(found)) if found == mark => Ok(()),
            (at, token) => Err(unexpected(at, &token, wanted)),
        }
    }

    fn eat(&mut self, mark: char) -> Result<bool, Error> {
        let found = *self.peek()? == Token::Mark(mark);
        if found {
            self.peeked = None;
        }
        Ok(found)
    }

    fn peek(&mut self) -> Result<&Token, Error> {
        let next = self.advance()?;
        Ok(&self.peeked.insert(next).1)
    }

    fn advance(&mut self) -> Result<(Position, Token), Error> {
        self.peeked.take().map_or_else(|| self.lexer.token(), Ok)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Term, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let next = self.next_term();
        self.failed = next.is_err();
        next.transpose()
    }
}

fn unexpected(at: Position, token: &Token, wanted: impl std::fmt::Display) -> Error {
    let found = match token {
        Token::End => {
            return Error::incomplete(at, format!("expected {wanted}, but the text ends"));
        }
        Token::Mark(mark) => &format!("`{mark}`"),
        Token::Atom(_) | Token::Functor(_) => "a name",
        Token::Variable(_) => "a variable",
        Token::Integer(_) => "an integer",
        Token::String(_) => "a string",
    };
    Error::new(at, format!("expected {wanted}, found {found}"))
}
