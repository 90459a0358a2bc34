//! The entries of a list, and how they are made from the text of its fields.

use std::collections::HashMap;

use super::answer::Alphabet;
use super::message::quote;
use super::shape::{self, is_stray_control, one_line};
use super::{Error, MAX_ANSWER_CELLS, MAX_CLUE_CHARS, MAX_ENTRIES, Notes, Options, Setting};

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

/// The fields of an entry as they stand in the file. A missing one is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub line: usize,
    pub answer: String,
    pub clue: String,
    pub points: String,
    pub id: Option<String>,
}

/// What every format is read into.
pub(super) type Drafts = Result<Vec<Draft>, Error>;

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

/// The alphabet that the options ask for. Only Turkish and its neighbours have `ı`, `İ` and `ğ`,
/// and there `i` and `ı` must not cross.
pub(super) fn alphabet(drafts: &[Draft], options: &Options, notes: &mut Notes) -> Alphabet {
    /// One Turkish name in a long English list is no evidence.
    const TURKISH_SHARE: f32 = 0.1;
    let with = |letters: &[char]| shape::share(drafts, |draft| draft.answer.contains(letters));
    let language = options.language.clone();
    let given = options
        .dotted_i
        .or(language.as_ref().map(|known| known.has_dotted_i()));
    let guessed = given.is_none() && with(&['ı', 'İ', 'ğ']) >= TURKISH_SHARE && with(&['i']) > 0.0;
    if guessed {
        let guess = Error::new("the list looks Turkish, so i becomes İ");
        notes.warn(guess.advise("if it is not", Setting::DottedI, "no"));
    }
    Alphabet {
        language,
        dotted_i: given.unwrap_or(guessed),
        drop_accents: options.drop_accents,
    }
}

/// Checks and spells the drafts, and merges repeats.
pub(super) fn finish(
    drafts: Vec<Draft>,
    alphabet: &Alphabet,
    notes: &mut Notes,
) -> Result<Vec<Entry>, Error> {
    /// A few faults in a short list are easier to mend when the rest is shown.
    const TOLERATED_FAULTS: usize = 5;
    if drafts.len() > MAX_ENTRIES {
        return Err(Error::new(format!(
            "the list has more than {MAX_ENTRIES} entries"
        )));
    }
    let mut entries: Vec<Entry> = Vec::with_capacity(drafts.len());
    let mut positions: HashMap<String, usize> = HashMap::with_capacity(drafts.len());
    for draft in &drafts {
        let Some(entry) = entry_of(draft, alphabet, notes)? else {
            continue;
        };
        let position = *positions.entry(entry.word.clone()).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(first) => merge(first, entry, alphabet, notes),
            None => entries.push(entry),
        }
    }
    if let Some((count, mut first)) = notes.faults.take()
        && count > TOLERATED_FAULTS.max(drafts.len() / 2)
    {
        first.cause += &format!("; {count} lines are at fault, which is most of the list");
        return Err(first);
    }
    warn_of_missing_clues(&entries, notes);
    match &entries[..] {
        [] => return Err(Error::new("the list has no words")),
        [only] if only.clue.is_some() => {
            let word = &only.word;
            notes.warn(Error::new(format!(
                "the whole list was read as one answer, {word}, and its clue"
            )));
        }
        _ => {}
    }
    Ok(entries)
}

fn entry_of(draft: &Draft, alphabet: &Alphabet, notes: &mut Notes) -> Result<Option<Entry>, Error> {
    let (line, typed) = (draft.line, draft.answer.as_str());
    check_answer(typed, line)?;
    let (named, aside) = shape::split_aside(typed);
    let first = shape::first_alternative(named).filter(|_| !draft.clue.is_empty());
    let spelling = first.unwrap_or(named);
    let answer = alphabet.spell(spelling);
    if answer.cells.is_empty() {
        if let Some(text) = [typed, &draft.clue, &draft.points]
            .iter()
            .find(|text| !text.is_empty())
        {
            let cause = format!(
                "left out {}: there is no answer in letters or digits",
                quote(text)
            );
            notes.fault(Error::at(line, cause));
        }
        return Ok(None);
    }
    if answer.cells.len() > MAX_ANSWER_CELLS {
        let cause = format!(
            "the answer {} has more than {MAX_ANSWER_CELLS} letters",
            quote(typed)
        );
        return Err(Error::at(line, cause));
    }
    let word = answer.cells.concat();
    let read_as = |why: &str| Error::at(line, format!("read {} as {word}{why}", quote(typed)));
    if let Some(aside) = aside.filter(|aside| aside.replace(' ', "") != answer.enumeration) {
        notes.warn(read_as(&format!(", without {}", quote(aside))));
    }
    if first.is_some() {
        notes.warn(read_as(
            ", the first of its forms; if it is one answer, put “ and ” round it",
        ));
    }
    if let Some(sign) = answer.lost {
        notes.warn(read_as(&format!(", without {}", quote(&sign.to_string()))));
    }
    if may_have_lost_letter(spelling) {
        notes.warn(read_as(
            "; if ? stands for a letter, type that again and save as UTF-8",
        ));
    }
    if alphabet.drop_accents && alphabet.language.is_none() && typed.contains(['ñ', 'Ñ']) {
        let lost = read_as(", but Ñ is a letter of its own");
        notes.warn(lost.advise("to keep it", Setting::Language, "es"));
    }
    let bare = || spelling.trim_matches(['*', '"', '`', ',', ';', ' ']);
    Ok(Some(Entry {
        id: draft.id.clone().unwrap_or_else(|| word.to_lowercase()),
        word,
        cells: answer.cells,
        spelling: one_line(shape::unquoted(spelling).unwrap_or_else(bare)),
        enumeration: answer.enumeration,
        points: points_of(draft)?,
        clue: clue_of(draft, notes)?,
        line,
    }))
}

/// Spreadsheets write `?` for a letter that the chosen encoding lacks. A question ends in its own.
fn may_have_lost_letter(spelling: &str) -> bool {
    let spelling = shape::unquoted(spelling).unwrap_or(spelling);
    let is_question = spelling.contains([' ', '¿']);
    let rest = spelling.strip_suffix('?').filter(|_| is_question);
    rest.unwrap_or(spelling).contains('?')
}

fn check_answer(text: &str, line: usize) -> Result<(), Error> {
    /// Room for the longest answer with several marks on each letter.
    const MAX_BYTES: usize = 20 * MAX_ANSWER_CELLS;
    let fault = |what: &str| Error::at(line, format!("the answer {} {what}", quote(text)));
    Err(if text.len() > MAX_BYTES {
        fault("is far too long")
    } else if text.contains(|c| is_stray_control(c) && !c.is_ascii()) {
        fault("holds a control character").advise(
            "if a Mac saved it",
            Setting::Encoding,
            "macintosh",
        )
    } else if text.contains(is_stray_control) {
        fault("holds a control character")
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        fault("lost a letter when the file was saved; type it again and save as UTF-8")
    } else if shape::is_sheet_error(text) {
        fault("is a spreadsheet's error value")
    } else {
        return Ok(());
    })
}

fn points_of(draft: &Draft) -> Result<u32, Error> {
    match shape::whole_number(&draft.points) {
        Some(points @ 1..) => Ok(points),
        _ if draft.points.is_empty() => Ok(1),
        _ => {
            let (answer, points) = (quote(&draft.answer), quote(&draft.points));
            let range = format!("a whole number from 1 to {}", u32::MAX);
            let cause = format!("the points of {answer} must be {range}, not {points}");
            Err(Error::at(draft.line, cause))
        }
    }
}

fn clue_of(draft: &Draft, notes: &mut Notes) -> Result<Option<String>, Error> {
    let fault = |what: &str| {
        Error::at(
            draft.line,
            format!("the clue of {} {what}", quote(&draft.answer)),
        )
    };
    if draft.clue.chars().nth(MAX_CLUE_CHARS).is_some() {
        return Err(fault(&format!("has more than {MAX_CLUE_CHARS} characters")));
    }
    if draft.clue.contains(is_stray_control) {
        notes.warn(fault("held control characters, which are left out"));
    }
    if shape::is_sheet_error(&draft.clue) {
        notes.warn(fault("is a spreadsheet's error value"));
    }
    Ok(Some(one_line(&draft.clue)).filter(|clue| !clue.is_empty()))
}

fn merge(first: &mut Entry, repeat: Entry, alphabet: &Alphabet, notes: &mut Notes) {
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
    let (word, merged) = (
        &first.word,
        format!("merged with line {}{kept}", first.line),
    );
    let accented = Alphabet {
        language: None,
        drop_accents: false,
        ..*alphabet
    };
    if accented.spell(&first.spelling).cells == accented.spell(&repeat.spelling).cells {
        notes.warn_at(repeat.line, format!("{word} is a repeat; {merged}"));
    } else {
        let (one, other) = (quote(&first.spelling), quote(&repeat.spelling));
        notes.warn_at(
            repeat.line,
            format!("without accents, {one} and {other} are both {word}; {merged}"),
        );
    }
}

/// Where most entries have a clue, one without may be a heading or a line that did not split.
fn warn_of_missing_clues(entries: &[Entry], notes: &mut Notes) {
    let bare = || entries.iter().filter(|entry| entry.clue.is_none());
    if bare().count() * 2 <= entries.len() {
        for entry in bare() {
            notes.warn_at(
                entry.line,
                format!("{} has no clue", quote(&entry.spelling)),
            );
        }
    }
}
