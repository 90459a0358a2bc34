//! One HTML file that can be solved in a browser.
//!
//! The whole puzzle is in the markup, as escaped text. The script is the same for every puzzle and
//! learns the rest from `data-` attributes.

use super::crossword::{Answer, Cell, Position};
use super::escape::{attribute, markup};
use super::lists::{Item, Section};
use super::{Crossword, Rendered};
use crate::skeleton::Direction;

const STYLE: &str = include_str!("player.css");
const SCRIPT: &str = include_str!("player.js");

pub fn render(puzzle: &Crossword) -> Rendered {
    let title = markup(puzzle.title());
    let direction = if puzzle.right_to_left { "rtl" } else { "ltr" };
    let cols = puzzle.cols;
    let cells: String = puzzle
        .cells
        .iter()
        .map(|(&position, content)| cell(puzzle, position, content))
        .collect();
    let clues: String = puzzle
        .clue_sections()
        .iter()
        .map(|list| section(list, "clues", clue))
        .collect();
    let words: String = puzzle
        .word_sections()
        .iter()
        .map(|list| section(list, "words", word))
        .collect();
    Rendered::new(format!(
        r#"<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body dir="{direction}">
<h1 dir="auto">{title}</h1>
<main>
<div id="board" style="--cols: {cols}">
<p id="current" dir="auto"></p>
<div id="scroller"><div id="grid" role="group" aria-label="Grid">
{cells}</div></div>
<div id="controls" lang="en" dir="ltr">
<button id="check">Check</button>
<button id="reveal-letter">Reveal letter</button>
<button id="reveal-word">Reveal word</button>
<button id="reveal-all">Reveal all</button>
<button id="restart">Start again</button>
<p id="status" role="status"></p>
</div>
</div>
<div id="lists">
{clues}{words}</div>
</main>
<script type="module">
{SCRIPT}</script>
</body>
</html>
"#
    ))
}

/// The grid's columns count from where reading starts, as ours do.
fn cell(puzzle: &Crossword, (row, col): Position, cell: &Cell) -> String {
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
    format!(
        r#"<div style="grid-area: {row} / {col}">{number}<input data-row="{row}" data-col="{col}" data-letter="{letter}" aria-label="Row {row}, column {col}"{given}></div>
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
    format!(r#"<li><button id="{slot}"><b>{number}</b> <bdi>{text}</bdi></button></li>"#)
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
