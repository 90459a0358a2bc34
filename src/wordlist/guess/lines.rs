//! The lines that hold entries, without comments, rules, bullets and numbering.

use regex_lite::Regex;

use super::{TOP, headings::signs, separator::first_field};
use crate::wordlist::shape::{self, share};
use crate::wordlist::{Draft, Format, Notes, Options, Row, formats::csv::SEPARATORS};

/// The lines that may hold entries, each a row of one cell.
pub fn content(mut lines: Vec<Row>, options: &Options, notes: &mut Notes) -> Vec<Row> {
    lines.retain(|row| row.line > options.skip.unwrap_or(0) && !is_decoration(row.text(0)));
    let has_semicolon = |row: &Row| row.text(0).trim_start_matches(';').contains(';');
    let has_semicolons = lines.iter().any(has_semicolon);
    let hash_parts = share(&lines, |row| row.text(0).contains(" # ")) > 0.5;
    let (mut kept, mut margin) = (Vec::<Row>::new(), 0);
    for mut row in lines {
        let (text, above) = (row.text(0), kept.last().map_or("", |it| &it.cells[0].raw));
        notes.saw(row.line, text);
        if is_comment(text) || text.starts_with(';') && !has_semicolons {
            notes.set_aside(row.line, None);
            // `#hashtag`, or `# of legs,eight` in a table.
            let in_both = |mark| text.contains(mark) && above.contains(mark);
            if text[1..].starts_with(char::is_alphabetic) || SEPARATORS.into_iter().any(in_both) {
                notes.left_out(row.line, text, "as a comment");
            }
            continue;
        }
        // A glossary may have each letter of the alphabet above its terms.
        let initial = || text.chars().take(1).flat_map(char::to_uppercase);
        let heads = |it: &mut Row| it.text(0).chars().eq(initial()) && first_field(text).is_some();
        if let Some(initial) = kept.pop_if(heads) {
            notes.set_aside(initial.line, None);
        }
        let indent = row.cells[0].raw.find(|c| c != ' ').unwrap_or(0);
        let indented = kept.last().is_some_and(|above| row.follows(above)) && indent > margin + 1;
        margin = if indented { margin } else { indent };
        // Only a bare word or `WORD POINTS` can have a comment after it: in a clue, `#` is text.
        if let Some((before, _)) = text.split_once(" # ")
            && word_and_points(before).is_some_and(|it| !hash_parts || !it.1.is_empty())
        {
            row.cells[0].raw = before.to_owned();
        }
        kept.push(Row { indented, ..row });
    }
    kept
}

/// `#,word,clue` is a header, `#1 apple` is numbered, and `; a; b` has an empty first field.
fn is_comment(text: &str) -> bool {
    let first_field = text.split(SEPARATORS).next().unwrap_or_default();
    text.starts_with(['/', '=', '%', ';', '#'])
        && regex!(r"^(//+$|//[^/]|//+ |==.+==$|% |; [^;]*$|#$|# +[^ ,;\t|]|#[^\d ,;\t|])")
            .is_match(text)
        && !shape::is_sheet_error(first_field)
}

/// A rule, an empty row, a Markdown fence, the header that pandas makes up, a worksheet's line for
/// the pupil's name, or a page's number.
fn is_decoration(text: &str) -> bool {
    regex!(r"^([[:punct:]\s─═—–\x{200b}]*$|```|(Unnamed: \d+\W?)+$)").is_match(text)
        || regex!(r"^(Name.*Date.*__|(Name|Date|Class)[: ]*__+|Page \d+ of \d+)$").is_match(text)
}

/// Parts `WORD POINTS`, where the points may be missing.
fn word_and_points(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let (word, points) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_number = points.trim().bytes().all(|byte| byte.is_ascii_digit());
    (is_number && word.chars().all(char::is_alphanumeric)).then_some((word, points))
}

/// A list in which every line is `WORD POINTS` leaves nothing to guess, unless it is a table or
/// begins with a title such as `Week 12`.
pub fn scored_words(lines: &[Row], options: &Options) -> Option<Vec<Draft>> {
    let is_titled = lines.first()?.text(0).contains(char::is_lowercase) && signs(lines, false) > 2;
    let is_told = options.separator.is_some() || options.columns.is_some();
    let is_table = is_told || lines.iter().all(|line| line.text(0).contains('\t'));
    let is_allowed = matches!(options.format, None | Some(Format::Points));
    let draft = |row: &Row| {
        let (word, points) = word_and_points(row.text(0))?;
        (!points.is_empty()).then(|| Draft::new(row.line, word, "", points))
    };
    let is_plain = is_allowed && !is_titled && !is_table && options.header != Some(true);
    is_plain.then(|| lines.iter().map(draft).collect())?
}

/// Takes off bullets and numbering, and gives a line of its own to each item of `1. oak  2. elm`.
pub fn strip_markers(lines: &mut Vec<Row>) {
    let next = regex!(r"\s\d+[.)] ");
    let items = |row: &Row| {
        let items = next.split(after_number(row.text(0)).unwrap_or(row.text(0)));
        Vec::from_iter(items.map(|item| Row::of(row.line, [item])))
    };
    let is_run = |row: &Row| after_number(row.text(0)).is_some_and(|it| next.is_match(it));
    if share(lines.iter().take(TOP), is_run) > 0.6 {
        *lines = lines.iter().flat_map(items).collect();
    }
    // `o` and `§` are Word's bullets of the second and third level, as they are pasted.
    let bullet = regex!(
        r"^((?:[•·◦‣▪▫■□●○◆►▸➢➤✓✔☐・\x{f0b7}\x{f0a7}]|[-–—*+>]\s|[o§]\t)\s*(?:\[[ x]\])?)|^(-)[^-\d]"
    );
    let letter = regex!(r"^(\(?(?:[a-zA-Z]|[ivxlIVXL]+)[.)])\s");
    // Neither `3 x 4` nor `3-D` is numbered.
    let count = regex!(r"^(\d+) +[^\d\s,;|](?:$|\S| \D)|^(\d+-)[^\d\s,;|]{2}");
    // `A. Lincoln` has an initial, and `9 tin` has points, so these markers must be in order.
    let is_lettered = |it: &[&str]| regex!(r"(?i)^\W?(a\W+b|i\W+ii)\W").is_match(&it.concat());
    let is_counted = |it: &[&str]| it.len() > 1 && shape::is_index(it.iter().copied());
    strip(lines, bullet, |_| true);
    if !strip(lines, number(), |_| true) && !strip(lines, letter, is_lettered) {
        strip(lines, count, is_counted);
    }
}

/// `1.`, `(1)`, `#1`, `Q1.`, `1:` or `1 Across:`, but not `1.5`, `9 - 4` or `1066 - Hastings`.
fn number() -> &'static Regex {
    regex!(
        r"(?xi) ^([(\[\#QA]? [\d０-９٠-٩]+ (?:\ across|\ down)? [.)\]．、）º°]+ (?:\ ?[-–:]\ )?) (?:\D|$)
        | ^(\#? \d{1,3} (?:\ across|\ down)? (?::|\ ?[-–])) \ +[^\d\s]
        | ^(\#\d+) \s"
    )
}

pub fn after_number(text: &str) -> Option<&str> {
    Some(split_marker(number(), text)?.1)
}

/// Parts a line after the group of the pattern that matched.
fn split_marker<'a>(marker: &Regex, text: &'a str) -> Option<(&'a str, &'a str)> {
    let end = marker.captures(text)?.iter().flatten().last()?.end();
    Some((&text[..end], text[end..].trim_start()))
}

/// Markers count if half of the lines have them; or a quarter, if there are several, since examples
/// may stand between the entries.
fn strip(lines: &mut Vec<Row>, marker: &Regex, is_in_order: fn(&[&str]) -> bool) -> bool {
    let (all, top) = (lines.len().min(TOP), lines.iter().take(TOP));
    let found = Vec::from_iter(top.filter_map(|it| Some(split_marker(marker, it.text(0))?.0)));
    let is_usual = found.len() * 2 >= all.max(1);
    if !is_usual && found.len() * 4 < all.max(5) || !is_in_order(&found) {
        return false;
    }
    for line in lines.iter_mut() {
        match split_marker(marker, line.text(0)) {
            Some((_, rest)) => line.cells[0].raw = rest.to_owned(),
            None => line.unmarked = is_usual,
        }
    }
    lines.retain(|line| line.filled() > 0);
    true
}
