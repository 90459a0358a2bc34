//! The entries of a list, and how they are made from the text of its fields.

use std::collections::HashMap;

use super::answer::Alphabet;
use super::headword::headword;
use super::shape::{self, is_stray_control, one_line, without_colours};
use super::{Error, MAX_ANSWER_CELLS, MAX_CLUE_CHARS, Notes, Options, Setting, WordList, quote};

/// One answer of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) word: String,
    pub(super) cells: Vec<String>,
    pub(super) spelling: String,
    pub(super) enumeration: String,
    pub(super) points: u32,
    pub(super) clue: Option<String>,
    pub(super) id: String,
    pub(super) line: usize,
}

impl Entry {
    /// The answer as it stands in the grid: `ICECREAM`. No two entries of a list have the same.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The answer's cells: one grapheme each, or the Dutch `IJ`, in capitals and composed (NFC).
    pub fn cells(&self) -> &[String] {
        &self.cells
    }

    /// The answer as typed: `ice cream`.
    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The lengths of the answer's parts: `(3,5)`, `(2-2)` or `(5)`.
    pub fn enumeration(&self) -> &str {
        &self.enumeration
    }

    /// What placing it is worth: at least 1, which is the default.
    pub fn points(&self) -> u32 {
        self.points
    }

    /// The clue as typed, on one line and without control characters.
    pub fn clue(&self) -> Option<&str> {
        self.clue.as_deref()
    }

    /// Its name in solutions: the atom of a contest term, or else the word in small letters.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its line in the file, or its row in the sheet, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// How much of a draft is known, and not guessed. The check for sense doubts only the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Trust {
    #[default]
    Guessed,
    /// The file shows where each field ends.
    Cut,
    /// The file also says which is the answer.
    Named,
}

/// The fields of an entry as they stand in the file. A missing one is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub line: usize,
    /// The last line, if it takes up several.
    pub last: usize,
    pub answer: String,
    pub clue: String,
    pub points: String,
    pub id: Option<String>,
    pub trust: Trust,
    /// Its row has text that is not read, and could be a clue.
    pub has_spare: bool,
}

/// What every format is read into.
pub(super) type Drafts = Result<Vec<Draft>, Error>;

impl Draft {
    pub fn new(line: usize, answer: &str, clue: &str, points: &str) -> Self {
        Self {
            line,
            answer: without_colours(answer).trim().to_owned(),
            clue: without_colours(clue).trim().to_owned(),
            points: points.trim().to_owned(),
            ..Self::default()
        }
    }

    /// A message about one of its fields.
    pub fn said(&self, field: &str, what: &str) -> Error {
        Error::at(self.line, format!("{field} {} {what}", quote(&self.answer)))
    }

    /// Refuses fields that no entry can have.
    fn check(&self) -> Result<(), Error> {
        let fault = |what| self.said("the answer", what);
        let control = || fault("holds a control character");
        let is_stray = |&c: &char| is_stray_control(c) || c == '\u{fffd}';
        Err(match self.answer.chars().find(is_stray) {
            Some('\u{fffd}') => fault("lost a letter; type it again and save as UTF-8"),
            Some('\u{80}'..) => control().advise("from a Mac", Setting::Encoding, "macintosh"),
            Some(_) => control(),
            None if shape::is_sheet_error(&self.answer) => fault("is a spreadsheet's error value"),
            None if self.clue.chars().count() > MAX_CLUE_CHARS => {
                let excess = format!("has more than {MAX_CLUE_CHARS} characters");
                self.said("the clue of", &excess)
            }
            None => return Ok(()),
        })
    }

    fn points(&self) -> Result<u32, Error> {
        let (most, found) = (u32::MAX, quote(&self.points));
        let rule = || format!("must be a whole number from 1 to {most}, not {found}");
        match shape::whole_number(&self.points) {
            Some(points @ 1..) => Ok(points),
            _ if self.points.is_empty() => Ok(1),
            _ => Err(self.said("the points of", &rule())),
        }
    }

    fn to_entry(&self, alphabet: &Alphabet, notes: &mut Notes) -> Result<Option<Entry>, Error> {
        self.check()?;
        let spelling = &headword(&self.answer);
        let answer = alphabet.spell(spelling);
        if answer.cells.is_empty() {
            let text = [&*self.answer, &self.clue].join(" ");
            notes.left_out(self.line, text.trim(), "since it has no answer");
            return Ok(None);
        }
        if answer.cells.len() > MAX_ANSWER_CELLS {
            let excess = format!("has more than {MAX_ANSWER_CELLS} letters");
            return Err(self.said("the answer", &excess));
        }
        let word = answer.cells.concat();
        let read_as = |why: &str| self.said("read", &format!("as {word}{why}"));
        // The lengths in `sea lion (3,4)` are no loss.
        let typed = self.answer.replace(", ", ",");
        let typed = typed.replace(&answer.enumeration, "");
        if *spelling != typed && alphabet.spell(&typed).cells != answer.cells {
            let why = ", without its notes and other forms; to keep them, put “ and ” round it";
            notes.warn(read_as(why));
        } else if let Some(sign) = answer.lost {
            notes.warn(read_as(&format!(", without {}", quote(&sign.to_string()))));
        }
        // Spreadsheets write `?` for a letter that the encoding lacks. A question ends in its own.
        let is_question = |text: &&str| text.contains([' ', '¿']);
        let question = spelling.strip_suffix('?').filter(is_question);
        if question.unwrap_or(spelling).contains('?') {
            notes.warn(read_as("; if ? was a letter, retype it and save as UTF-8"));
        }
        if alphabet.drop_accents && alphabet.language.is_none() && spelling.contains(['ñ', 'Ñ']) {
            let lost = read_as(", but Ñ is a letter of its own");
            notes.warn(lost.advise("to keep it", Setting::Language, "es"));
        }
        if self.clue.contains(is_stray_control) {
            notes.warn(self.said("the clue of", "held control characters, which are left out"));
        }
        if shape::is_sheet_error(&self.clue) {
            notes.warn(self.said("the clue of", "is a spreadsheet's error value"));
        }
        Ok(Some(Entry {
            id: self.id.clone().unwrap_or_else(|| word.to_lowercase()),
            word,
            cells: answer.cells,
            spelling: one_line(spelling),
            enumeration: answer.enumeration,
            points: self.points()?,
            clue: Some(one_line(&self.clue)).filter(|clue| !clue.is_empty()),
            line: self.line,
        }))
    }
}

/// Checks and spells the drafts, and merges repeats.
pub(super) fn finish(
    drafts: &[Draft],
    options: &Options,
    notes: &mut Notes,
) -> Result<WordList, Error> {
    let alphabet = alphabet(drafts, options, notes);
    let (mut entries, mut positions) = (Vec::new(), HashMap::new());
    for draft in drafts {
        if let Some(entry) = draft.to_entry(&alphabet, notes)? {
            let position = *positions.entry(entry.word.clone()).or_insert(entries.len());
            match entries.get_mut(position) {
                Some(first) => merge(first, entry, &alphabet, notes),
                None => entries.push(entry),
            }
        }
    }
    if entries.is_empty() {
        return Err(Error::new("the list has no words"));
    }
    // Where most entries have a clue, one without may be a heading or a line that did not split.
    let bare = Vec::from_iter(entries.iter().filter(|entry| entry.clue.is_none()));
    for Entry { line, spelling, .. } in bare.iter().filter(|_| bare.len() * 2 <= entries.len()) {
        notes.warn(Error::at(*line, quote(spelling) + " has no clue"));
    }
    if let ([Entry { word, .. }], []) = (&entries[..], &bare[..]) {
        let cause = format!("the whole list was read as one answer, {word}, and its clue");
        notes.warn(Error::new(cause));
    }
    Ok(WordList {
        entries,
        warnings: notes.warnings(),
        reading: notes.reading.clone(),
        columns: notes.columns.clone(),
        alphabet,
    })
}

/// Only Turkish and its neighbours have `ı`, `İ` and `ğ`, and there `i` and `ı` must not cross.
fn alphabet(drafts: &[Draft], options: &Options, notes: &mut Notes) -> Alphabet {
    /// One Turkish name in a long English list is no evidence.
    const TURKISH_SHARE: f32 = 0.1;
    let with = |letters: &[char]| shape::share(drafts, |draft| draft.answer.contains(letters));
    let tag = options.language.as_ref().map(|language| language.primary());
    let custom = tag.map(|tag| matches!(tag, "tr" | "az"));
    let given = options.dotted_i.or(custom);
    let guessed = given.is_none() && with(&['ı', 'İ', 'ğ']) >= TURKISH_SHARE && with(&['i']) > 0.0;
    if guessed {
        let guess = Error::new("the list looks Turkish, so i becomes İ");
        notes.warn(guess.advise("if it is not", Setting::DottedI, "no"));
    }
    Alphabet {
        language: options.language.clone(),
        dotted_i: given.unwrap_or(guessed),
        drop_accents: options.drop_accents,
    }
}

fn merge(first: &mut Entry, repeat: Entry, alphabet: &Alphabet, notes: &mut Notes) {
    first.clue = first.clue.take().or(repeat.clue.clone());
    let other_clue = repeat.clue.is_some() && repeat.clue != first.clue;
    let kept = match (other_clue, repeat.points != first.points) {
        (true, true) => ", whose clue and points are kept",
        (true, false) => ", whose clue is kept",
        (false, true) => ", whose points are kept",
        (false, false) => "",
    };
    let Entry { word, line, .. } = &first;
    let merged = |why| Error::at(repeat.line, format!("{why}; merged with line {line}{kept}"));
    let mut accented = alphabet.clone();
    (accented.language, accented.drop_accents) = (None, false);
    if accented.spell(&first.spelling).cells == accented.spell(&repeat.spelling).cells {
        notes.warn(merged(format!("{word} is a repeat")));
    } else {
        let both = quote(&first.spelling) + " and " + &quote(&repeat.spelling);
        notes.warn(merged(format!("without accents, {both} are both {word}")));
    }
}
