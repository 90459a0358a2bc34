//! Tokens to terms.

use super::error::Position;
use super::lexer::{Lexer, Token};
use super::print::EXCERPT_LETTERS;
use super::{CONS, Error, Kind, Term};

/// The deepest nesting that is read. It keeps reading, printing and dropping within any stack.
pub const MAX_DEPTH: usize = 200;

/// Takes the items of the outermost lists, where they are not to be kept.
type Visitor<'v> = Option<&'v mut dyn FnMut(&Term) -> Result<(), Error>>;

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
    /// How many parts of the current term are in memory.
    parts: usize,
    most_parts: usize,
}

impl<'a> Reader<'a> {
    /// Reads `text` from its start.
    pub fn new(text: &'a str) -> Self {
        Self {
            lexer: Lexer::new(text),
            peeked: None,
            failed: false,
            parts: 0,
            most_parts: usize::MAX,
        }
    }

    /// Numbers the text's first line `line`, for a text that is part of a longer input.
    #[must_use]
    pub fn starting_at_line(mut self, line: usize) -> Self {
        self.lexer.at.line = line;
        self
    }

    /// Refuses a term of more than `parts` atoms, numbers, lists and so on. Each takes about 100
    /// bytes, however short its text.
    #[must_use]
    pub fn most_parts(mut self, parts: usize) -> Self {
        self.most_parts = parts;
        self
    }

    /// Reads the one term that the text must hold.
    pub fn only_term(self) -> Result<Term, Error> {
        self.whole_text(&mut None)
    }

    /// As [`only_term`](Self::only_term), in little memory however long the term's lists are. Each
    /// item of an outermost list goes to `visit`, whose error ends the reading, and the term that
    /// is returned keeps just enough of them for its own error messages.
    ///
    /// ```
    /// # use klique::term::Reader;
    /// let mut sum = 0;
    /// let call = Reader::new("add([1,2|[3]],Sum)").visit_items(|item| Ok(sum += item.as_integer()?))?;
    /// assert_eq!((call.arguments::<2>("add")?[1].as_variable()?, sum), ("Sum", 6));
    /// # Ok::<(), klique::term::Error>(())
    /// ```
    pub fn visit_items(
        self,
        mut visit: impl FnMut(&Term) -> Result<(), Error>,
    ) -> Result<Term, Error> {
        self.whole_text(&mut Some(&mut visit))
    }

    fn whole_text(mut self, visitor: &mut Visitor<'_>) -> Result<Term, Error> {
        let term = self.term(0, visitor)?;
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
        self.parts = 0;
        let term = self.term(0, &mut None)?;
        let _separated = self.eat('.')? || self.eat(',')?;
        Ok(Some(term))
    }

    fn term(&mut self, depth: usize, visitor: &mut Visitor<'_>) -> Result<Term, Error> {
        let first = self.primary(depth, visitor)?;
        if !self.eat(':')? {
            return Ok(first);
        }
        let at = first.at;
        let second = self.term(depth + 1, visitor)?;
        Ok(Term {
            kind: Kind::Functor(":".to_owned(), vec![first, second]),
            at,
        })
    }

    fn primary(&mut self, depth: usize, visitor: &mut Visitor<'_>) -> Result<Term, Error> {
        let (at, token) = match self.advance()? {
            (at, Token::Mark(mark)) => (at, self.lexer.mark_as_name(mark)),
            other => other,
        };
        self.count_part(at, depth)?;
        let kind = match token {
            Token::Atom(name) => Kind::Atom(name),
            Token::Variable(name) => Kind::Variable(name),
            Token::Integer(value) => Kind::Integer(value),
            // Outside all brackets, the next string is the next term.
            Token::String(text) if depth == 0 => Kind::String(text),
            Token::String(text) => Kind::String(self.join_strings(text)?),
            Token::Functor(name) if name == CONS => {
                let head = self.item(depth, visitor)?;
                Kind::Functor(name, self.more_until(')', head, depth, visitor)?)
            }
            Token::Functor(name) => Kind::Functor(name, self.arguments(')', depth, visitor)?),
            Token::Mark('[') if self.eat(']')? => Kind::List(Vec::new()),
            Token::Mark('[') => self.list(depth, visitor)?,
            Token::Mark('{') if self.eat('}')? => Kind::Vector(Vec::new()),
            Token::Mark('{') => Kind::Vector(self.arguments('}', depth, visitor)?),
            Token::Mark('(') => {
                let inner = self.term(depth + 1, visitor)?;
                self.expect(')', "`)`")?;
                return Ok(inner);
            }
            Token::Mark(_) | Token::End => return Err(unexpected(at, &token, "a term")),
        };
        Ok(Term {
            kind: kind.normalized(),
            at: Some(at),
        })
    }

    fn count_part(&mut self, at: Position, depth: usize) -> Result<(), Error> {
        self.parts += 1;
        let excess = if depth > MAX_DEPTH {
            format!("terms nest more than {MAX_DEPTH} deep")
        } else if self.parts > self.most_parts {
            format!("a term has more than {} parts", self.most_parts)
        } else {
            return Ok(());
        };
        Err(Error::new(at, excess))
    }

    fn join_strings(&mut self, mut text: String) -> Result<String, Error> {
        while let Token::String(more) = self.peek()? {
            text += more;
            self.peeked = None;
        }
        Ok(text)
    }

    fn list(&mut self, depth: usize, visitor: &mut Visitor<'_>) -> Result<Kind, Error> {
        let mut items = vec![self.item(depth, visitor)?];
        while self.eat(',')? {
            let parts_before = self.parts;
            let item = self.item(depth, visitor)?;
            if visitor.is_none() || 2 * items.len() <= EXCERPT_LETTERS {
                items.push(item);
            } else {
                self.parts = parts_before;
            }
        }
        if !self.eat('|')? {
            self.expect(']', "`,` or `]`")?;
            return Ok(Kind::List(items));
        }
        let tail = self.term(depth + 1, visitor)?;
        self.expect(']', "`]`")?;
        Ok(Kind::prepend(items, tail))
    }

    fn item(&mut self, depth: usize, visitor: &mut Visitor<'_>) -> Result<Term, Error> {
        let item = self.term(depth + 1, &mut None)?;
        if let Some(visit) = visitor {
            visit(&item)?;
        }
        Ok(item)
    }

    fn arguments(
        &mut self,
        close: char,
        depth: usize,
        visitor: &mut Visitor<'_>,
    ) -> Result<Vec<Term>, Error> {
        let first = self.term(depth + 1, visitor)?;
        self.more_until(close, first, depth, visitor)
    }

    fn more_until(
        &mut self,
        close: char,
        first: Term,
        depth: usize,
        visitor: &mut Visitor<'_>,
    ) -> Result<Vec<Term>, Error> {
        let mut terms = vec![first];
        while self.eat(',')? {
            terms.push(self.term(depth + 1, visitor)?);
        }
        self.expect(close, format_args!("`,` or `{close}`"))?;
        Ok(terms)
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
