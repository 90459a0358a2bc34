//! Terms to text that reads back as the same term.

use std::fmt::{self, Display, Formatter, Write};

use super::lexer::{ESCAPES, is_name_part};
use super::{Kind, Term};

/// How much of a term an error message quotes.
pub(super) const EXCERPT_LETTERS: usize = 40;

/// Prints on one line with no spaces, as KLIC does.
impl Display for Term {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Atom(name) => atom(out, name),
            Kind::Integer(value) => write!(out, "{value}"),
            Kind::String(text) => quoted(out, text, '"'),
            Kind::Variable(name) => out.write_str(name),
            Kind::List(items) => write!(out, "[{}]", Commas(items)),
            Kind::OpenList(items, tail) => write!(out, "[{}|{tail}]", Commas(items)),
            Kind::Vector(items) => write!(out, "{{{}}}", Commas(items)),
            Kind::Functor(name, arguments) => match (name.as_str(), arguments.as_slice()) {
                (
                    ":",
                    [
                        Term {
                            kind: Kind::Atom(module),
                            ..
                        },
                        goal @ Term {
                            kind: Kind::Atom(_) | Kind::Functor(..),
                            ..
                        },
                    ],
                ) => {
                    atom(out, module)?;
                    write!(out, ":{goal}")
                }
                _ => {
                    atom(out, name)?;
                    write!(out, "({})", Commas(arguments))
                }
            },
        }
    }
}

pub(super) fn excerpt(term: &Term) -> String {
    let text = term.to_string();
    match text.char_indices().nth(EXCERPT_LETTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

struct Commas<'a>(&'a [Term]);

impl Display for Commas<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (index, term) in self.0.iter().enumerate() {
            write!(out, "{}{term}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}

fn atom(out: &mut Formatter<'_>, name: &str) -> fmt::Result {
    let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.is_ascii()
        && name.chars().all(is_name_part);
    if is_plain {
        out.write_str(name)
    } else {
        quoted(out, name, '\'')
    }
}

fn quoted(out: &mut Formatter<'_>, text: &str, quote: char) -> fmt::Result {
    out.write_char(quote)?;
    for letter in text.chars() {
        if letter != quote && letter != '\\' && !letter.is_control() {
            out.write_char(letter)?;
        } else if let Some((name, _)) = ESCAPES
            .iter()
            .find(|&&(_, byte)| char::from(byte) == letter)
        {
            write!(out, "\\{name}")?;
        } else {
            for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
                write!(out, "\\{byte:03o}")?;
            }
        }
    }
    out.write_char(quote)
}
