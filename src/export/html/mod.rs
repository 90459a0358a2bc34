//! One HTML file that can be solved in a browser.
//!
//! The whole puzzle is in the markup, as escaped text. The script is the same for every puzzle and
//! learns the rest from `data-` attributes.

mod spelling;

use super::crossword::{Answer, Cell, Position};
use super::escape::{attribute, language_attribute, markup};
use super::fingerprint::fingerprint;
use super::lists::{Item, Section};
use super::{Crossword, Rendered};
use crate::skeleton::Direction;

const STYLE: &str = include_str!("player/style.css");
/// Each comes after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("player/puzzle.js"),
    include_str!("player/spelling.js"),
    include_str!("player/fills.js"),
    include_str!("player/storage.js"),
    include_str!("player/game.js"),
    include_str!("player/view.js"),
    include_str!("player/main.js"),
];
const REVEAL_BUTTONS: &str = r#"<button id="reveal-letter">Reveal letter</button>
<button id="reveal-word">Reveal word</button>
<button id="reveal-all">Reveal all</button>
"#;

pub fn render(puzzle: &Crossword) -> Rendered {
    let look = puzzle.look();
    let only_if = |wanted, markup| if wanted { markup } else { "" };
    let large_print = only_if(look.large_print, r#" class="large-print""#);
    let reveal_buttons = only_if(look.reveal_buttons, REVEAL_BUTTONS);
    let language = language_attribute("lang", puzzle.language());
    let title = markup(&puzzle.heading());
    let author = puzzle.author().map_or(String::new(), |author| {
        format!(r#"<p id="author" dir="auto">{}</p>"#, markup(author))
    });
    let direction = if puzzle.right_to_left { "rtl" } else { "ltr" };
    let (identity, script) = (identity(puzzle), script());
    // Another program's cell may hold any text, and this would end the element.
    let spelling = spelling::tables(puzzle).to_string().replace('<', "\\u003c");
    let [rows, cols] = puzzle.extent();
    let cells: String = puzzle
        .cells
        .iter()
        .map(|(&position, content)| cell(puzzle, position, (rows.start, cols.start), content))
        .collect();
    let (rows, cols) = (rows.len(), cols.len());
    let sections = |lists: Vec<Section<'_>>, class, item| -> String {
        let lists = lists.iter();
        lists.map(|list| section(list, class, item)).collect()
    };
    let clues = sections(puzzle.clue_sections(), "clues", clue);
    let words = sections(puzzle.word_sections(), "words", word);
    Rendered::new(format!(
        r#"<!DOCTYPE html>
<html{language}{large_print}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body dir="{direction}">
<header><h1 dir="auto">{title}</h1>{author}</header>
<noscript><p id="no-script" lang="en" dir="ltr">This puzzle needs JavaScript to be solved on the screen. Save the file and open it in a web browser, not in a preview, or print it.</p></noscript>
<main style="--rows: {rows}; --cols: {cols}">
<div id="board" data-puzzle="{identity:016x}">
<div id="bar">
<div id="clue-bar" hidden><p id="current" dir="auto"></p></div>
<p id="status" role="status" lang="en" dir="ltr"></p>
<p id="unsaved" role="alert" lang="en" dir="ltr" hidden>This browser is not saving your answers, so keep the page open.</p>
</div>
<div id="scroller"><div id="grid" role="group" aria-label="Grid">
{cells}</div></div>
<div id="controls" lang="en" dir="ltr" hidden>
<button id="check">Check</button>
{reveal_buttons}<button id="restart">Start again</button>
<button id="zoom" aria-pressed="false" hidden>Zoom</button>
</div>
</div>
<div id="lists">
{clues}{words}</div>
</main>
<script type="application/json" id="spelling">{spelling}</script>
<script type="module">
{script}</script>
</body>
</html>
"#
    ))
}

/// The modules as one. Having one scope, they need no imports, which take a line each.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|text| text.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// The name under which a browser keeps the progress. It must not change from release to release,
/// so it depends on what the maker chose and not on how that is shown.
fn identity(puzzle: &Crossword) -> u64 {
    let look = puzzle.look();
    let mut lines = vec![
        look.title.clone().unwrap_or_default(),
        look.author.clone().unwrap_or_default(),
        format!("{} {}", look.word_bank, !look.reveal_buttons),
    ];
    lines.extend(puzzle.answers.iter().map(|answer| {
        let (slot, word, revealed) = (slot_name(answer), answer.entry.word(), answer.revealed);
        let clue = answer.entry.clue().unwrap_or_default();
        format!("{slot} {word} {revealed} {clue}")
    }));
    fingerprint(lines.join("\n").as_bytes())
}

/// The grid's columns count from where reading starts, as ours do. It is drawn from `corner` on.
fn cell(puzzle: &Crossword, (row, col): Position, corner: Position, cell: &Cell) -> String {
    let number = puzzle
        .shown_number(cell)
        .map_or(String::new(), |number| format!("<small>{number}</small>"));
    let letter = attribute(&cell.letter);
    let given = if cell.revealed {
        format!(r#" class="given" value="{letter}""#)
    } else {
        String::new()
    };
    let (row, col) = (row + 1, col + 1);
    let (seen_row, seen_col) = (row - corner.0, col - corner.1);
    format!(
        r#"<div style="grid-area: {seen_row} / {seen_col}">{number}<input data-row="{row}" data-col="{col}" data-letter="{letter}" aria-label="Row {seen_row}, column {seen_col}"{given}></div>
"#
    )
}

fn section(section: &Section<'_>, class: &str, item: fn(&Item<'_>) -> String) -> String {
    let heading = markup(&section.heading);
    let items: String = section.items.iter().map(|each| item(each) + "\n").collect();
    format!(
        "<section class=\"{class}\">\n<h2><bdi>{heading}</bdi></h2>\n<ul>\n{items}</ul>\n</section>\n"
    )
}

fn clue(item: &Item<'_>) -> String {
    let (number, text, slot) = (
        item.answer.number,
        markup(&item.text),
        slot_name(item.answer),
    );
    let unclued = item.answer.entry.clue().map_or(" data-unclued", |_| "");
    format!(r#"<li><button id="{slot}"{unclued}><b>{number}</b> <bdi>{text}</bdi></button></li>"#)
}

fn word(item: &Item<'_>) -> String {
    let (word, text) = (attribute(item.answer.entry.word()), markup(&item.text));
    format!(r#"<li data-word="{word}"><bdi>{text}</bdi></li>"#)
}

/// The script finds a word's clue by this name.
fn slot_name(answer: &Answer) -> String {
    let (row, col) = answer.positions[0];
    let direction = match answer.direction {
        Direction::Across => "across",
        Direction::Down => "down",
    };
    format!("{direction}-{}-{}", row + 1, col + 1)
}
