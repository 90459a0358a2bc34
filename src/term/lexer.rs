//! Text to tokens.

use super::error::Position;
use super::{Error, NIL};

/// The one-letter escapes and the bytes that they stand for.
pub(super) const ESCAPES: [(char, u8); 11] = [
    ('a', 0x07),
    ('b', 0x08),
    ('t', b'\t'),
    ('n', b'\n'),
    ('v', 0x0b),
    ('f', 0x0c),
    ('r', b'\r'),
    ('\'', b'\''),
    ('"', b'"'),
    ('?', b'?'),
    ('\\', b'\\'),
];

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Atom(String),
    /// A name with its opening bracket, between which no space may stand.
    Functor(String),
    Variable(String),
    Integer(i64),
    String(String),
    /// One of `( ) [ ] { } , | :` or the full stop.
    Mark(char),
    End,
}

pub(super) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_symbol(letter: char) -> bool {
    "+-*/\\^<>=~:.?@#$&`".contains(letter)
}

#[derive(Debug)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    pub(super) at: Position,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            rest: text.strip_prefix('\u{feff}').unwrap_or(text),
            at: Position { line: 1, column: 1 },
        }
    }

    pub(super) fn token(&mut self) -> Result<(Position, Token), Error> {
        self.skip_blanks()?;
        let start = self.at;
        let mut ahead = self.rest.chars();
        let token = match (ahead.next(), ahead.next()) {
            (None, _) => Token::End,
            (Some('0'..='9'), _) | (Some('-'), Some('0'..='9')) => Token::Integer(self.integer()?),
            (Some('"'), _) => Token::String(self.quoted('"')?),
            (Some('\''), _) => {
                let name = self.quoted('\'')?;
                self.named(name)
            }
            (Some('['), _) if self.eat("[](") => Token::Functor(NIL.to_owned()),
            (Some(mark @ ('(' | ')' | '[' | ']' | '{' | '}' | ',' | '|')), _) => self.mark(mark),
            (Some(mark @ (':' | '.')), next) if !next.is_some_and(is_symbol) => self.mark(mark),
            (Some(first), _) if first == '_' || first.is_uppercase() => {
                Token::Variable(self.take_while(is_name_part).to_owned())
            }
            (Some(first), _) if first.is_alphabetic() => self.name_of(is_name_part),
            (Some(first), _) if is_symbol(first) => self.name_of(is_symbol),
            (Some(solo @ ('!' | ';')), _) => {
                self.bump();
                self.named(solo.to_string())
            }
            (Some(other), _) => {
                return Err(Error::new(start, format!("unexpected character {other:?}")));
            }
        };
        Ok((start, token))
    }

    fn mark(&mut self, mark: char) -> Token {
        self.bump();
        Token::Mark(mark)
    }

    /// The mark that was just read, as a name, which it is where a term should begin. A full stop
    /// stays one.
    pub(super) fn mark_as_name(&mut self, mark: char) -> Token {
        let ends_text = self.rest.chars().next().is_none_or(char::is_whitespace);
        match mark {
            '|' => Token::Atom(mark.to_string()),
            '.' if ends_text => Token::Mark(mark),
            '.' | ':' => self.named(mark.to_string()),
            _ => Token::Mark(mark),
        }
    }

    fn name_of(&mut self, belongs: fn(char) -> bool) -> Token {
        let name = self.take_while(belongs).to_owned();
        self.named(name)
    }

    fn named(&mut self, name: String) -> Token {
        if self.eat("(") {
            Token::Functor(name)
        } else {
            Token::Atom(name)
        }
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        loop {
            self.take_while(char::is_whitespace);
            let start = self.at;
            if self.eat("%") {
                self.take_while(|letter| letter != '\n' && letter != '\r');
            } else if self.eat("/*") {
                let length = self.rest.find("*/");
                let length = length
                    .ok_or_else(|| Error::incomplete(start, "this comment is never closed"))?;
                self.take(length + "*/".len());
            } else {
                return Ok(());
            }
        }
    }

    /// Decimal, `Base'Digits` or `0'c`, each with an optional minus.
    fn integer(&mut self) -> Result<i64, Error> {
        let start = self.at;
        let sign = if self.eat("-") { -1 } else { 1 };
        let digits = self.take_while(|digit| digit.is_ascii_digit());
        let magnitude = if self.eat("'") {
            match digits.parse() {
                Ok(0) => self.bump().map(|letter| u32::from(letter).into()),
                // Base 1 counts the ones.
                Ok(1) => match self.take_while(|digit| matches!(digit, '0' | '1')) {
                    "" => None,
                    tally => Some(tally.matches('1').count() as i128),
                },
                Ok(base @ 2..=36) => {
                    i128::from_str_radix(self.take_while(char::is_alphanumeric), base).ok()
                }
                _ => return Err(Error::new(start, "a base is from 1 to 36")),
            }
        } else if self
            .rest
            .strip_prefix('.')
            .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()))
        {
            return Err(Error::new(
                start,
                "expected a whole number, found a fraction",
            ));
        } else {
            digits.parse().ok()
        };
        magnitude
            .and_then(|magnitude: i128| i64::try_from(sign * magnitude).ok())
            .ok_or_else(|| Error::new(start, "not an integer that fits in 64 bits"))
    }

    fn quoted(&mut self, quote: char) -> Result<String, Error> {
        let start = self.at;
        let unclosed = || format!("this {quote} is not closed on its line");
        let mut text = String::new();
        self.bump();
        loop {
            text += self.take_while(|letter| ![quote, '\\', '\n', '\r'].contains(&letter));
            if self.rest.starts_with('\\') {
                text += &self.escapes()?;
                continue;
            }
            match self.bump() {
                Some(end) if end == quote && self.eat(quote.encode_utf8(&mut [0; 4])) => {
                    text.push(quote)
                }
                Some(end) if end == quote => return Ok(text),
                Some(_) => return Err(Error::new(start, unclosed())),
                None => return Err(Error::incomplete(start, unclosed())),
            }
        }
    }

    /// A run of escapes, taken together because several bytes may spell one character.
    fn escapes(&mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        while self.rest.starts_with('\\') {
            bytes.extend(self.escape()?);
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|latin1| latin1.as_bytes().iter().copied().map(char::from).collect()))
    }

    /// The byte of one escape; an escaped line end has none.
    fn escape(&mut self) -> Result<Option<u8>, Error> {
        let start = self.at;
        self.bump();
        let octal_digits = self
            .rest
            .bytes()
            .take(3)
            .take_while(|digit| (b'0'..=b'7').contains(digit))
            .count();
        let byte = if self.eat("\r\n") || self.eat("\n") {
            return Ok(None);
        } else if octal_digits > 0 {
            u8::from_str_radix(self.take(octal_digits), 8).ok()
        } else if self.eat("x") {
            u8::from_str_radix(self.take_while(|digit| digit.is_ascii_hexdigit()), 16).ok()
        } else {
            let letter = self.bump();
            ESCAPES
                .iter()
                .find(|&&(name, _)| Some(name) == letter)
                .map(|&(_, byte)| byte)
        };
        byte.map(Some)
            .ok_or_else(|| Error::new(start, "this escape is unknown, or does not fit in a byte"))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest.starts_with(text);
        if found {
            self.take(text.len());
        }
        found
    }

    fn bump(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.take(letter.len_utf8());
        Some(letter)
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(
            self.rest
                .find(|letter| !belongs(letter))
                .unwrap_or(self.rest.len()),
        )
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        for letter in taken.chars() {
            self.at = match letter {
                '\n' => Position {
                    line: self.at.line + 1,
                    column: 1,
                },
                _ => Position {
                    column: self.at.column + 1,
                    ..self.at
                },
            };
        }
        self.rest = rest;
        taken
    }
}
