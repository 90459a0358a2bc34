//! The check that a reading makes sense, whichever parser or guess it came from.

use std::collections::HashMap;

use super::guess::{self, Separator};
use super::names::{Kind, kind_of};
use super::shape::{ends_like_sentence, mentions, share};
use super::{Column, Draft, Drafts, Error, Format, MAX_ENTRIES, Notes, Setting, at_most, quote};

/// Fewer rows than this may be odd by chance.
const SEVERAL: usize = 3;

/// Refuses a reading that has garbled the list, and says which setting would mend it.
pub fn check(drafts: &[Draft], notes: &Notes) -> Result<(), Error> {
    let (all, reading) = (drafts.len(), &notes.reading);
    let mend = match reading.format {
        _ if !reading.columns.is_empty() => ("to say what each column holds", Setting::Columns, ""),
        Format::Clues => ("if the lines are phrases", Setting::Format, "lines"),
        Format::Lines => ("to say what parts answer from clue", Setting::Separator, ""),
        _ => ("to read it as another kind of list", Setting::Format, ""),
    };
    let (setting, value) = match reading.columns[..] {
        [] => (Setting::Format, reading.format.to_string()),
        _ => (Setting::Columns, Column::list(&reading.columns)),
    };
    // Refuses if more than one draft in so many is odd.
    let limit = |part, fault: &str, (condition, remedy, to), is_odd: &dyn Fn(&Draft) -> bool| {
        let odd = Vec::from_iter(drafts.iter().filter(|it| is_odd(it)));
        let count = odd.len();
        if count < all.clamp(2, SEVERAL) || count * part <= all {
            return Ok(());
        }
        let sample = quote([&*odd[0].answer, &odd[0].clue].join(" ").trim());
        let cause = format!("{count} of {all} rows would {fault}, such as {sample}");
        let error = Error::at(odd[0].line, cause).advise(condition, remedy, to);
        Err(error.advise("to read it so all the same", setting, &value))
    };
    limit(2, "have no answer", mend, &|it| !it.has_answer())?;
    let has_joiner = |it: &Draft| it.clue.is_empty() && it.answer.contains(['-', '_']);
    let all_joined = all > SEVERAL + 1 && share(drafts, has_joiner) > 0.9;
    let sample = drafts.iter().step_by(1 + all / 500);
    let mut marks = Vec::from_iter(sample.map(|draft| stray_mark(draft, all_joined)));
    // What most of them have is in the middle.
    marks.sort_unstable();
    if let Some(&usual @ Some((field, mark))) = marks.get(marks.len() / 2) {
        let fault = format!("keep {} inside the {field}", quote(mark.name()));
        let mend = ("if that is the separator", Setting::Separator, mark.name());
        limit(2, &fault, mend, &|it| stray_mark(it, all_joined) == usual)?;
    }
    let is_sentence = |it: &Draft| !it.is_named && guess::is_no_answer(&it.answer);
    limit(2, "have a sentence as answer", mend, &is_sentence)?;
    // An entry that is listed twice loses nothing when it is merged, but one with another clue does.
    let firsts: HashMap<_, _> = drafts.iter().rev().map(|it| (&it.spelling, it)).collect();
    let differ = |it: &Draft, first: &Draft| it.answer != first.answer || it.clue != first.clue;
    let is_merged = |it: &Draft| differ(it, firsts[&it.spelling]);
    limit(3, "be merged as repeats", mend, &is_merged)?;
    let has_text_below = |it: &Draft| notes.unused.range(it.line..it.line + 3).count() > 0;
    let has_lost = |it: &Draft| it.clue.is_empty() && has_text_below(it);
    limit(2, "lose the clue that they have", mend, &has_lost)
}

/// The first mark that may be a separator that was missed, and its field. Answers may be spelled
/// with hyphens, so those count only if the whole of a longer list is joined by them.
fn stray_mark(draft: &Draft, all_joined: bool) -> Option<(&str, Separator<'_>)> {
    let answer = draft.answer.lines().next().unwrap_or_default();
    let answer = answer.trim_matches(|c: char| !c.is_alphanumeric());
    let in_answer = Separator::all_in(answer).find(|mark| match mark.0 {
        "-" | "_" => all_joined,
        // Beside a clue, these part the forms of one answer.
        "/" | " / " | "," | ";" | "，" | "、" => draft.clue.is_empty(),
        mark => !matches!(mark, ". " | "..." | "…" | "&"),
    });
    let is_stray = |mark: &Separator| match mark.0.trim_matches([' ', '.', ',', '_', '*', '=']) {
        "://" | "->" | "</" | "/>" | "><" | "></" => false,
        mark => mark.chars().count() > 1 || mark.contains(['|', '\t', '#', '@', '\\']),
    };
    let in_clue = Separator::all_in(if draft.is_guessed { &draft.clue } else { "" }).find(is_stray);
    let in_answer = Some("answer").zip(in_answer.filter(|_| !draft.is_named));
    in_answer.or(Some("clue").zip(in_clue))
}

/// Checks a reading, unless the options asked for it, and lists the lines that are in no entry.
/// Those that nothing explains get a warning if they are more than a little, or may be entries.
pub fn review(drafts: Vec<Draft>, is_told: bool, notes: &mut Notes) -> Drafts {
    /// More lines than this are not a little, however long the list is.
    const MANY: usize = 20;
    at_most(drafts.len(), MAX_ENTRIES, "entries")?;
    for lines in drafts.iter().map(|it| it.line..=it.line.max(it.last)) {
        notes.unused.extract_if(lines, |_, _| true).for_each(drop);
    }
    if !is_told {
        check(&drafts, notes)?;
    }
    let mut unused = std::mem::take(&mut notes.unused);
    notes.reading.unused_lines.extend(unused.keys());
    notes.reading.unused_lines.sort_unstable();
    notes.reading.unused_lines.dedup();
    // An example below a whole entry is no loss.
    unused.retain(|&line, text| {
        let above = drafts[..drafts.partition_point(|it| it.line < line)].last();
        let label = text.split_once(':').and_then(|it| kind_of(it.0));
        let is_example = |it: &Draft| label == Some(Kind::Note) || mentions(text, &it.spelling);
        !above.is_some_and(|it| !it.clue.is_empty() && is_example(it)) || may_be_entry(text)
    });
    let lost: usize = unused.values().map(String::len).sum();
    let size = |draft: &Draft| draft.answer.len() + draft.clue.len();
    let kept: usize = drafts.iter().map(size).sum();
    if unused.len() <= MANY && (unused.len() < SEVERAL || lost * 4 < kept) {
        unused.retain(|_, text| may_be_entry(text));
    }
    for (line, text) in unused {
        notes.warn(Error::at(line, quote(&text) + " is in no entry"));
    }
    Ok(drafts)
}

/// `Date: Monday` has a label and no answer.
fn may_be_entry(text: &str) -> bool {
    let is_term = |answer| kind_of(answer).is_none() && !ends_like_sentence(answer);
    guess::likely_answer(text).is_some_and(|(answer, _)| is_term(answer))
}
