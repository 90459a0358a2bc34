//! The fields that a file gives, and how entries are made of them.

use std::collections::HashMap;

use super::answer::{Alphabet, lost_sign};
use super::shape::{self, is_stray_control, without_colours};
use super::{Entry, Error, Notes, Options, Setting, WordList, headword::headword, quote};

/// The fields of an entry as they stand in the file. A missing one is empty.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub line: usize,
    /// The last line, if it takes up several.
    pub last: usize,
    pub answer: String,
    /// The first form of the answer, without notes.
    pub spelling: String,
    pub clue: String,
    pub points: String,
    pub id: Option<String>,
    /// The file says which field is the answer, so the check for sense does not doubt that.
    pub is_named: bool,
    /// Only a guess shows where its clue begins and ends.
    pub is_guessed: bool,
}

/// What every format is read into.
pub type Drafts = Result<Vec<Draft>, Error>;

impl Draft {
    pub fn new(line: usize, answer: &str, clue: &str, points: &str) -> Self {
        let answer = without_colours(answer).trim().to_owned();
        Self {
            line,
            spelling: headword(&answer),
            answer,
            clue: without_colours(clue).trim().to_owned(),
            points: points.trim().to_owned(),
            ..Self::default()
        }
    }

    pub fn has_answer(&self) -> bool {
        self.answer.contains(char::is_alphanumeric)
    }

    /// A message about one of its fields.
    pub fn said(&self, field: &str, what: &str) -> Error {
        Error::at(self.line, format!("{field} {} {what}", quote(&self.answer)))
    }

    /// Refuses an answer that was damaged before it was saved.
    fn check_answer(&self) -> Result<(), Error> {
        let fault = |what| self.said("the answer", what);
        let control = || fault("holds a control character");
        let is_stray = |&c: &char| is_stray_control(c) || c == '\u{fffd}';
        Err(match self.answer.chars().find(is_stray) {
            Some('\u{fffd}') => fault("lost a letter; type it again and save as UTF-8"),
            Some('\u{80}'..) => control().advise("from a Mac", Setting::Encoding, "macintosh"),
            Some(_) => control(),
            None if is_misdecoded(&self.answer) => {
                fault("was garbled before it was saved; type it again")
            }
            None if shape::is_sheet_error(&self.answer) => fault("is a spreadsheet's error value"),
            None => return Ok(()),
        })
    }

    fn points(&self) -> Result<u32, Error> {
        let (most, found) = (u32::MAX, &self.points);
        let rule = || format!("a whole number from 1 to {most}, not {}", quote(found));
        match shape::whole_number(found) {
            Some(points @ 1..) => Ok(points),
            _ if found.is_empty() => Ok(1),
            _ => Err(self.said("the points of", &format!("must be {}", rule()))),
        }
    }

    /// Warns of whatever the entry does not show as it was typed.
    fn warn_of_losses(&self, entry: &Entry, alphabet: &Alphabet, notes: &mut Notes) {
        let (word, spelling) = (&entry.word, &entry.spelling);
        let read_as = |why: &str| self.said("read", &format!("as {word}{why}"));
        // The lengths in `sea lion (3,4)` are no loss.
        let typed = || (self.answer.replace(", ", ",")).replace(&entry.enumeration, "");
        if *spelling != self.answer && alphabet.word(&typed()) != *word {
            let why = ", without its notes and other forms; to keep them, put “ and ” round it";
            notes.warn(read_as(why));
        } else if let Some(sign) = lost_sign(spelling) {
            notes.warn(read_as(&format!(", without {}", quote(&sign.to_string()))));
        }
        // Spreadsheets write `?` for a letter that the encoding lacks. A question ends in its own.
        let is_question = spelling.ends_with('?') && spelling.contains([' ', '¿']);
        if spelling.matches('?').count() > usize::from(is_question) {
            notes.warn(read_as("; if ? was a letter, retype it and save as UTF-8"));
        }
        if alphabet.drop_accents && alphabet.language.is_none() && spelling.contains(['ñ', 'Ñ']) {
            let lost = read_as(", but Ñ is a letter of its own");
            notes.warn(lost.advise("to keep it", Setting::Language, "es"));
        }
        if self.clue.contains(is_stray_control) {
            notes.warn(self.said("the clue of", "held control characters, which are left out"));
        } else if shape::is_sheet_error(&self.clue) {
            notes.warn(self.said("the clue of", "is a spreadsheet's error value"));
        }
    }
}

/// Whether a text is like `GrÃ¼n`, which is UTF-8 that was once read as Latin-1.
fn is_misdecoded(text: &str) -> bool {
    let mut rests = text.split('Ã').skip(1);
    rests.any(|rest| rest.starts_with(|c| matches!(c, '¡'..='¿' | 'Ÿ')))
}

/// Checks and spells the drafts, and merges repeats.
pub fn finish(drafts: &[Draft], options: &Options, notes: &mut Notes) -> Result<WordList, Error> {
    let alphabet = alphabet(drafts, options, notes);
    let (mut entries, mut positions) = (Vec::new(), HashMap::with_capacity(drafts.len()));
    for draft in drafts {
        draft.check_answer()?;
        let (line, spelling) = (draft.line, &*draft.spelling);
        let spelled = alphabet.cells_and_lengths(spelling);
        if spelled.0.is_empty() {
            let text = [&*draft.answer, &draft.clue].join(" ");
            notes.left_out(line, text.trim(), "since it has no answer");
            continue;
        }
        let entry = Entry::new(line, [spelling, &draft.clue], spelled, draft.points()?);
        let mut entry = entry.map_err(|cause| Error::at(line, cause))?;
        entry.id = draft.id.clone().unwrap_or(entry.id);
        draft.warn_of_losses(&entry, &alphabet, notes);
        let position = *positions.entry(entry.word.clone()).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(first) => merge(first, entry, alphabet.dotted_i, notes),
            None => entries.push(entry),
        }
    }
    // Where most entries have a clue, one without may be a heading or a line that did not split.
    let bare = Vec::from_iter(entries.iter().filter(|entry| entry.clue.is_none()));
    for Entry { line, spelling, .. } in bare.iter().filter(|_| bare.len() * 2 <= entries.len()) {
        notes.warn(Error::at(*line, quote(spelling) + " has no clue"));
    }
    if entries.is_empty() {
        return Err(Error::new("the list has no words"));
    } else if let ([Entry { word, .. }], []) = (&entries[..], &bare[..]) {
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
    let (mut dotted_i, language) = (options.dotted_i, options.language.clone());
    let is_open = dotted_i.is_none() && language.is_none();
    if is_open && with(&['ı', 'İ', 'ğ']) >= TURKISH_SHARE && with(&['i']) > 0.0 {
        let guess = Error::new("the list looks Turkish, so i becomes İ");
        notes.warn(guess.advise("if it is not", Setting::DottedI, "no"));
        dotted_i = Some(true);
    }
    Alphabet::new(language, dotted_i, options.drop_accents)
}

fn merge(first: &mut Entry, repeat: Entry, dotted_i: bool, notes: &mut Notes) {
    first.clue = first.clue.take().or(repeat.clue.clone());
    let other_clue = repeat.clue.is_some() && repeat.clue != first.clue;
    let kept = match (other_clue, repeat.points != first.points) {
        (true, true) => ", whose clue and points are kept",
        (true, false) => ", whose clue is kept",
        (false, true) => ", whose points are kept",
        (false, false) => "",
    };
    let (Entry { word, line, .. }, accented) = (&first, Alphabet::new(None, Some(dotted_i), false));
    let merged = |why| Error::at(repeat.line, format!("{why}; merged with line {line}{kept}"));
    if accented.word(&first.spelling) == accented.word(&repeat.spelling) {
        notes.warn(merged(format!("{word} is a repeat")));
    } else {
        let both = quote(&first.spelling) + " and " + &quote(&repeat.spelling);
        notes.warn(merged(format!("without accents, {both} are both {word}")));
    }
}
