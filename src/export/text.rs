//! Plain text, for a terminal or any font of fixed width.

use unicode_width::UnicodeWidthStr;

use super::crossword::Cell;
use super::lists::Section;
use super::{Crossword, Label, Rendered, Sheets};

/// Follows each letter of a right-to-left grid, so that a viewer does not reorder the cells.
const LEFT_TO_RIGHT_MARK: &str = "\u{200E}";
const MIN_CELL_WIDTH: usize = 3;

pub fn render(puzzle: &Crossword) -> Rendered {
    let heading = puzzle.heading();
    let heading: Vec<&str> = [&*heading].into_iter().chain(puzzle.author()).collect();
    let mut blocks = vec![heading.join("\n")];
    if puzzle.look().sheets != Sheets::Key {
        blocks.push(grid(puzzle, |cell| unsolved(puzzle, cell)));
        blocks.extend(puzzle.clue_sections().iter().map(section));
        blocks.push(puzzle.word_notes().join("\n"));
    }
    if puzzle.look().sheets != Sheets::Worksheet {
        blocks.push(puzzle.look().wording(Label::Key).to_owned());
        blocks.push(grid(puzzle, |cell| format!(" {}", letter(puzzle, cell))));
    }
    blocks.retain(|block| !block.is_empty());
    Rendered::new(blocks.join("\n\n") + "\n")
}

fn unsolved(puzzle: &Crossword, cell: &Cell) -> String {
    let number = puzzle
        .shown_number(cell)
        .map_or(" ".to_owned(), |number| number.to_string());
    if cell.revealed {
        number + &letter(puzzle, cell)
    } else {
        number
    }
}

fn letter(puzzle: &Crossword, cell: &Cell) -> String {
    cell.letter.clone()
        + if puzzle.right_to_left {
            LEFT_TO_RIGHT_MARK
        } else {
            ""
        }
}

fn section(section: &Section<'_>) -> String {
    let items = section
        .items
        .iter()
        .map(|item| format!("\n{:>3}. {}", item.number.unwrap_or_default(), item.text));
    section.heading.clone() + &items.collect::<String>()
}

/// Boxes each square, and shades those that are not cells.
fn grid(puzzle: &Crossword, content: impl Fn(&Cell) -> String) -> String {
    let cells: Vec<Vec<Option<String>>> = puzzle
        .seen()
        .into_iter()
        .map(|row| row.into_iter().map(|cell| cell.map(&content)).collect())
        .collect();
    let width = cells
        .iter()
        .flatten()
        .flatten()
        .map(|text| text.width())
        .fold(MIN_CELL_WIDTH, usize::max);

    let mut lines = vec![border(puzzle, 0, width)];
    for (row, cells) in cells.iter().enumerate() {
        let padded = cells.iter().map(|cell| match cell {
            Some(text) => format!("{text}{}│", " ".repeat(width - text.width())),
            None => format!("{}│", "▒".repeat(width)),
        });
        lines.push(format!("│{}", padded.collect::<String>()));
        lines.push(border(puzzle, row + 1, width));
    }
    lines.join("\n")
}

/// The line above `row`.
fn border(puzzle: &Crossword, row: usize, cell_width: usize) -> String {
    let [first, between, last] = match row {
        0 => ['┌', '┬', '┐'],
        _ if row == puzzle.rows => ['└', '┴', '┘'],
        _ => ['├', '┼', '┤'],
    };
    let edges = vec!["─".repeat(cell_width); puzzle.cols];
    format!("{first}{}{last}", edges.join(&between.to_string()))
}
