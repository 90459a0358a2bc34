//! What the reader has to say: errors, warnings, and the settings that would settle them.

use std::fmt;

use super::FileColumn;

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.worded(Advice::to_string))]
pub struct Error {
    pub(super) line: Option<usize>,
    pub(super) cause: String,
    pub(super) advice: Vec<Advice>,
    pub(super) columns: Vec<FileColumn>,
}

/// Something that was left out, merged or guessed on thin evidence: a fault that stopped nothing.
pub type Warning = Error;

impl Error {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self::at(None, cause)
    }

    pub(super) fn at(line: impl Into<Option<usize>>, cause: impl Into<String>) -> Self {
        Self {
            line: line.into(),
            cause: cause.into(),
            advice: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// Adds advice. An empty `value` leaves the choice to the user.
    pub(super) fn advise(mut self, condition: &str, setting: Setting, value: &str) -> Self {
        self.advice.push(Advice {
            condition: condition.into(),
            setting,
            value: value.into(),
        });
        self
    }

    /// The line, or the sheet's row, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The place and the cause, without the advice.
    pub fn message(&self) -> String {
        let place = self.line.map(|line| format!("line {line}: "));
        place.unwrap_or_default() + &self.cause
    }

    /// The settings that may settle it, one for each thing that the user may have meant.
    pub fn advice(&self) -> &[Advice] {
        &self.advice
    }

    /// The message and its advice, where `how` says how a front end's user changes a setting.
    ///
    /// ```
    /// let error = klique::wordlist::read(b"break a leg\nhit the sack", &Default::default());
    /// let text = error.unwrap_err().worded(|advice| format!("see the {} menu", advice.setting()));
    /// assert!(text.ends_with("see the format menu"));
    /// ```
    pub fn worded(&self, how: impl Fn(&Advice) -> String) -> String {
        let clause = |advice: &Advice| format!("; {}, {}", advice.condition, how(advice));
        self.message() + &self.advice.iter().map(clause).collect::<String>()
    }

    /// The file's columns, if it is a table and they were found before the fault was.
    pub fn columns(&self) -> &[FileColumn] {
        &self.columns
    }
}

/// A setting that would settle an error or a warning. It prints like `set skip to 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    condition: String,
    setting: Setting,
    value: String,
}

impl Advice {
    /// When to follow it: `if it is an entry`.
    pub fn condition(&self) -> &str {
        &self.condition
    }

    /// What to change.
    pub fn setting(&self) -> Setting {
        self.setting
    }

    /// What to change it to, such as `0`, `yes` or `clue,word`, unless only the user can know.
    pub fn value(&self) -> Option<&str> {
        Some(&*self.value).filter(|value| !value.is_empty())
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to = if self.value.is_empty() { "" } else { " to " };
        write!(f, "set {}{to}{}", self.setting, self.value)
    }
}

/// A field of [`Options`](super::Options). It prints as that field's name, with `-` for `_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is described at its field")]
pub enum Setting {
    Format,
    Encoding,
    Separator,
    Skip,
    Header,
    Columns,
    Sheet,
    DottedI,
    Language,
}

/// Refuses a file that is past one of the limits.
pub(super) fn at_most(count: usize, limit: usize, what: &str) -> Result<(), Error> {
    let excess = || Error::new(format!("the file has more than {limit} {what}"));
    (count <= limit).then_some(()).ok_or_else(excess)
}

/// The user's text as a message shows it: quoted, short, and without control characters.
pub(super) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut chars = text.chars().map(|c| match c {
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    let shown: String = chars.by_ref().take(SHOWN).collect();
    let more = if chars.next().is_some() { "..." } else { "" };
    format!("\"{shown}{more}\"")
}
