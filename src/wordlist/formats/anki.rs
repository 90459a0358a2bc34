//! The notes or cards that Anki exports as plain text, below headers such as `#separator:tab`.

use super::csv::{self, Csv};
use super::document::html_text;
use crate::wordlist::row::Cut;
use crate::wordlist::shape::share;
use crate::wordlist::{Cell, Drafts, Error, Notes, Options, Row, guess};

fn header<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let lines = text.trim_start().lines();
    let headers = lines.map_while(|line| line.strip_prefix('#'));
    let mut pairs = headers.filter_map(|line| line.split_once(':'));
    pairs.find_map(|(key, value)| key.trim().eq_ignore_ascii_case(name).then_some(value))
}

pub fn has_headers(text: &str) -> bool {
    let names = "separator,html,columns,tags column,deck column,notetype column,guid column";
    names.split(',').any(|name| header(text, name).is_some())
}

/// Before it wrote headers, Anki could be told only by its markup.
pub fn has_markup(text: &str) -> bool {
    let marks = [
        "<br>", "<br />", "</div>", "</b>", "</i>", "</span>", "&nbsp;", "[sound:",
    ];
    let is_tabbed = || share(text.lines(), |line| line.contains('\t')) > 0.5;
    marks.iter().any(|mark| text.contains(mark)) && is_tabbed()
}

pub fn is_cloze(text: &str) -> bool {
    text.contains("{{c") && regex!(r"\{\{c[\d,]+::").is_match(text)
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let named = header(text, "separator").map(|name| name.trim().to_lowercase());
    let separator = match named.as_deref() {
        Some("comma" | ",") => Some(','),
        Some("semicolon" | ";") => Some(';'),
        Some("pipe" | "|") => Some('|'),
        Some("colon" | ":") => Some(':'),
        Some("space") => Some(' '),
        Some("tab") => None,
        _ => csv::SEPARATORS.into_iter().find(|&it| text.contains(it)),
    };
    let separator = separator.unwrap_or('\t');
    super::check_length(text, &[separator])?;
    let is_html = header(text, "html").is_none_or(|value| value.trim() != "false");
    // These hold Anki's own bookkeeping, and keep their places so that columns can be counted.
    let column = |name| header(text, &format!("{name} column"))?.trim().parse().ok();
    let unread = ["guid", "notetype", "deck", "tags"].map(column);
    let (mut reader, mut rows) = (Csv::new(separator), Vec::new());
    for record in csv::records(text, &[separator]) {
        let cells = reader.cells(&record.cells[0].raw);
        // Anki puts quotes round a field that begins with `#`.
        let is_comment = record.text(0).starts_with('#');
        let field = |(cell, column): (&Cell, usize)| match unread.contains(&Some(column)) {
            true => Cell::default(),
            false => Cell::whole(shown(cell.text(), is_html)),
        };
        let row = record.with(cells.iter().zip(1..).map(field), Cut::Given);
        if !is_comment && row.line > options.skip.unwrap_or(0) && row.filled() > 0 {
            rows.push(row);
        }
    }
    let clozes = Vec::from_iter(rows.extract_if(.., |row| row.texts().any(is_cloze)));
    if clozes.len() > rows.len() {
        let cause = "these are cloze notes; export notes that have a front and a back";
        return Err(Error::at(clozes[0].line, cause));
    }
    for cloze in clozes {
        notes.left_out(cloze.line, cloze.first_text(), "as a cloze note");
    }
    let names = header(text, "columns").map(|names| Row::of(1, names.split(separator)));
    let headed = names.is_some() || guess::has_header(&rows[..rows.len().min(1)]);
    rows.splice(..0, names);
    guess::read_rows(&rows, &options.for_table(headed), notes)
}

/// What a field shows. The back of a card begins with its front, up to the rule that is named
/// `answer`, and a template may add the name of the deck.
fn shown(field: &str, is_html: bool) -> String {
    let unseen = regex!(
        r#"(?xs) ^.*<hr\ id="?answer"?\ ?/?> | \[anki:tts.*?\[/anki:tts\]
        | \[(sound|anki:play):[^\]]*\] | \[\[type:[^\]]*\]\]"#
    );
    let has_any = field.contains('[') || field.contains("<hr");
    let seen = has_any.then(|| unseen.replace_all(field, ""));
    let field = seen.as_deref().unwrap_or(field);
    let html = is_html.then(|| html_text(field));
    let text = html.as_deref().unwrap_or(field);
    let text = text.strip_prefix("Answer:").unwrap_or(text);
    let is_deck = |line: &&str| line.contains("::") && !is_cloze(line) && text.contains('\n');
    Vec::from_iter(text.lines().filter(|line| !is_deck(line))).join("\n")
}
