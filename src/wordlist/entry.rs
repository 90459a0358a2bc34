//! The entries of a list, and how they are made from the text of its fields.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::answer::Alphabet;
use super::report::{Notes, quote};
use super::{Error, MAX_ANSWER_CELLS, MAX_CLUE_CHARS, MAX_ENTRIES, shape};

/// One answer of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    word: String,
    cells: Vec<String>,
    spelling: String,
    enumeration: String,
    points: u32,
    clue: Option<String>,
    id: String,
    line: usize,
}

impl Entry {
    /// The answer as it stands in the grid: `ICECREAM`. No two entries of a list have the same.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The answer's cells: one grapheme each, in capitals and composed (NFC).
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

/// The fields of an entry as they stand in the file. A missing one is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub line: usize,
    pub answer: String,
    pub clue: String,
    pub points: String,
    pub id: Option<String>,
}

impl Draft {
    pub fn new(line: usize, answer: &str, clue: &str, points: &str) -> Self {
        let [answer, clue, points] = [answer, clue, points].map(|text| text.trim().to_owned());
        Self {
            line,
            answer,
            clue,
            points,
            id: None,
        }
    }
}

/// Checks and spells the drafts, and merges repeats.
pub(super) fn finish(
    mut drafts: Vec<Draft>,
    alphabet: Alphabet,
    notes: &mut Notes,
) -> Result<Vec<Entry>, Error> {
    if drafts.len() > MAX_ENTRIES {
        return Err(Error::new(format!(
            "the list has more than {MAX_ENTRIES} entries"
        )));
    }
    drop_directions(&mut drafts, notes);
    let mut entries: Vec<Entry> = Vec::with_capacity(drafts.len());
    let mut positions: HashMap<String, usize> = HashMap::with_capacity(drafts.len());
    for draft in drafts {
        let Some(entry) = entry_of(draft, alphabet, notes)? else {
            continue;
        };
        let position = *positions.entry(entry.word.clone()).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(first) => merge(first, entry, notes),
            None => entries.push(entry),
        }
    }
    if entries.is_empty() {
        return Err(Error::new("the list has no words"));
    }
    warn_of_missing_clues(&entries, notes);
    if let [
        Entry {
            word,
            clue: Some(_),
            ..
        },
    ] = &entries[..]
    {
        notes.warn(format!(
            "the whole list was read as one answer, {word}, and its clue"
        ));
    }
    Ok(entries)
}

/// Drops the `Across` and `Down` that head the two halves of a list of clues.
fn drop_directions(drafts: &mut Vec<Draft>, notes: &mut Notes) {
    if shape::share(drafts.iter(), |draft| !draft.clue.is_empty()) < 0.5 {
        return;
    }
    let is_heading = |draft: &mut Draft| {
        draft.clue.is_empty()
            && ["across", "down"]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&draft.answer))
    };
    for heading in drafts.extract_if(.., is_heading) {
        notes.warn_at(
            heading.line,
            format!("left out {} as a heading", quote(&heading.answer)),
        );
    }
}

/// Only Turkish and its neighbours have these letters, and there `i` and `ı` must not cross.
pub(super) fn guess_dotted_i(drafts: &[Draft], notes: &mut Notes) -> bool {
    /// One Turkish name in a long English list is no evidence.
    const ONE_IN: usize = 10;
    let turkish = drafts
        .iter()
        .filter(|draft| draft.answer.contains(['ı', 'İ', 'ğ']))
        .count();
    let dotted =
        turkish * ONE_IN >= drafts.len() && drafts.iter().any(|draft| draft.answer.contains('i'));
    if dotted {
        notes.warn("the list looks Turkish, so i becomes İ; if it is not, use --dotted-i no");
    }
    dotted
}

fn entry_of(draft: Draft, alphabet: Alphabet, notes: &mut Notes) -> Result<Option<Entry>, Error> {
    let line = draft.line;
    check_answer(&draft.answer)
        .map_err(|fault| Error::at(line, format!("the answer {} {fault}", quote(&draft.answer))))?;
    let (spelling, aside) = shape::split_aside(&draft.answer);
    let answer = alphabet.spell(spelling);
    if answer.cells.is_empty() {
        let fields = [&draft.answer, &draft.clue, &draft.points];
        if let Some(text) = fields.into_iter().find(|text| !text.is_empty()) {
            notes.warn_at(
                line,
                format!(
                    "left out {}: there is no answer in letters or digits",
                    quote(text)
                ),
            );
        }
        return Ok(None);
    }
    if answer.cells.len() > MAX_ANSWER_CELLS {
        let cause = format!(
            "the answer {} has more than {MAX_ANSWER_CELLS} letters",
            quote(spelling)
        );
        return Err(Error::at(line, cause));
    }
    let word = answer.cells.concat();
    let aside = aside.filter(|aside| aside.replace(' ', "") != answer.enumeration);
    if let Some(lost) = answer.lost.map(String::from).or(aside.map(str::to_owned)) {
        notes.warn_at(
            line,
            format!(
                "read {} as {word}, without {}",
                quote(&draft.answer),
                quote(&lost)
            ),
        );
    }
    if may_have_lost_letter(spelling) {
        let advice = "if ? stands for a letter, type that again and save as UTF-8";
        notes.warn_at(
            line,
            format!("read {} as {word}; {advice}", quote(spelling)),
        );
    }
    Ok(Some(Entry {
        id: draft.id.clone().unwrap_or_else(|| word.to_lowercase()),
        word,
        cells: answer.cells,
        spelling: one_line(spelling.trim_matches(['*', '"', '`', ',', ';'])),
        enumeration: answer.enumeration,
        points: points_of(&draft)?,
        clue: clue_of(&draft, notes)?,
        line,
    }))
}

/// Spreadsheets write `?` for a letter that the chosen encoding lacks. A question ends in its own.
fn may_have_lost_letter(spelling: &str) -> bool {
    let is_question = spelling.contains([' ', '¿']);
    let rest = spelling.strip_suffix('?').filter(|_| is_question);
    rest.unwrap_or(spelling).contains('?')
}

fn check_answer(text: &str) -> Result<(), &'static str> {
    /// Room for the longest answer with several marks on each letter.
    const MAX_BYTES: usize = 20 * MAX_ANSWER_CELLS;
    if text.len() > MAX_BYTES {
        Err("is far too long")
    } else if text.contains(|c| is_stray_control(c) && !c.is_ascii()) {
        Err("holds a control character; the file may need --encoding, such as --encoding macintosh")
    } else if text.contains(is_stray_control) {
        Err("holds a control character")
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        Err("lost a letter when the file was saved; type it again and save as UTF-8")
    } else if shape::is_sheet_error(text) {
        Err("is a spreadsheet's error value")
    } else {
        Ok(())
    }
}

fn points_of(draft: &Draft) -> Result<u32, Error> {
    if draft.points.is_empty() {
        return Ok(1);
    }
    shape::whole_number(&draft.points)
        .filter(|&points| points > 0)
        .ok_or_else(|| {
            let (answer, points) = (quote(&draft.answer), quote(&draft.points));
            let range = format!("a whole number from 1 to {}", u32::MAX);
            Error::at(
                draft.line,
                format!("the points of {answer} must be {range}, not {points}"),
            )
        })
}

fn clue_of(draft: &Draft, notes: &mut Notes) -> Result<Option<String>, Error> {
    let fault = |what: &str| format!("the clue of {} {what}", quote(&draft.answer));
    if draft.clue.chars().nth(MAX_CLUE_CHARS).is_some() {
        let what = format!("has more than {MAX_CLUE_CHARS} characters");
        return Err(Error::at(draft.line, fault(&what)));
    }
    if draft.clue.contains(is_stray_control) {
        notes.warn_at(
            draft.line,
            fault("held control characters, which are left out"),
        );
    }
    if shape::is_sheet_error(&draft.clue) {
        notes.warn_at(draft.line, fault("is a spreadsheet's error value"));
    }
    Ok(Some(one_line(&draft.clue)).filter(|clue| !clue.is_empty()))
}

fn is_stray_control(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
}

/// Composes the text, turns line breaks, tabs and no-break spaces into a space, and drops other
/// control characters.
pub(super) fn one_line(text: &str) -> String {
    let text: String = text.nfc().filter(|&c| !is_stray_control(c)).collect();
    let text = text.replace('\u{a0}', " ");
    let pieces = text.split(char::is_control).map(str::trim);
    pieces
        .filter(|piece| !piece.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn merge(first: &mut Entry, repeat: Entry, notes: &mut Notes) {
    if first.clue.is_none() {
        first.clue.clone_from(&repeat.clue);
    }
    let other_clue = repeat.clue.is_some() && repeat.clue != first.clue;
    let kept = match (other_clue, repeat.points != first.points) {
        (true, true) => ", whose clue and points are kept",
        (true, false) => ", whose clue is kept",
        (false, true) => ", whose points are kept",
        (false, false) => "",
    };
    notes.warn_at(
        repeat.line,
        format!(
            "{} is a repeat; merged with line {}{kept}",
            first.word, first.line
        ),
    );
}

/// Where most entries have a clue, one without may be a heading or a line that did not split.
fn warn_of_missing_clues(entries: &[Entry], notes: &mut Notes) {
    let bare: Vec<_> = entries
        .iter()
        .filter(|entry| entry.clue.is_none())
        .collect();
    if bare.len() * 2 <= entries.len() {
        for entry in bare {
            notes.warn_at(
                entry.line,
                format!("{} has no clue", quote(&entry.spelling)),
            );
        }
    }
}
