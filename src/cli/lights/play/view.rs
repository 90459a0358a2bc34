//! Where things are in the window: a status line, as much of the board as fits, and the buttons.

use std::ops::Range;

use crossterm::style::Stylize;

use super::action::{Action, BUTTONS};
use crate::lights::{Board, Size};

/// The status line and a gap above the board; the buttons below it.
const LINES_ABOVE: usize = 2;
const LINES_BELOW: usize = 1;

/// The room that one light takes, with the cursor's brackets at its sides.
#[derive(Clone, Copy)]
struct Tile {
    lines: usize,
    /// The lines that are left empty at its foot.
    gap: usize,
    width: usize,
}

const LARGE: Tile = Tile {
    lines: 3,
    gap: 1,
    width: 6,
};
const MEDIUM: Tile = Tile {
    lines: 2,
    gap: 1,
    width: 4,
};
const SMALL: Tile = Tile {
    lines: 1,
    gap: 0,
    width: 3,
};

pub(super) struct View {
    size: Size,
    pub(super) cursor: (usize, usize),
    /// In lines and columns of characters.
    window: (usize, usize),
    tile: Tile,
    /// The part of the board that is shown.
    rows: Range<usize>,
    cols: Range<usize>,
}

impl View {
    pub(super) fn new(size: Size) -> Self {
        Self {
            size,
            cursor: (0, 0),
            window: (0, 0),
            tile: SMALL,
            rows: 0..0,
            cols: 0..0,
        }
    }

    /// Picks the largest tile that shows the whole board, and scrolls to the cursor if none does.
    pub(super) fn fit(&mut self, window: (usize, usize)) {
        let lines = window.0.saturating_sub(LINES_ABOVE + LINES_BELOW);
        let room = |tile: Tile| (lines / tile.lines, window.1 / tile.width);
        let shows_all =
            |&tile: &Tile| room(tile).0 >= self.size.rows() && room(tile).1 >= self.size.cols();
        self.tile = [LARGE, MEDIUM].into_iter().find(shows_all).unwrap_or(SMALL);
        self.window = window;
        let (rows, cols) = room(self.tile);
        self.rows = scroll(self.rows.start, rows, self.cursor.0, self.size.rows());
        self.cols = scroll(self.cols.start, cols, self.cursor.1, self.size.cols());
    }

    /// How many rows and columns are shown.
    pub(super) fn page(&self) -> (usize, usize) {
        (self.rows.len(), self.cols.len())
    }

    pub(super) fn move_cursor(&mut self, down: isize, right: isize) {
        self.cursor = (
            self.cursor
                .0
                .saturating_add_signed(down)
                .min(self.size.rows() - 1),
            self.cursor
                .1
                .saturating_add_signed(right)
                .min(self.size.cols() - 1),
        );
    }

    /// What a mouse click on this character does.
    pub(super) fn action_at(&self, line: usize, column: usize) -> Option<Action> {
        let line = line.checked_sub(LINES_ABOVE)?;
        if line == self.rows.len() * self.tile.lines {
            let mut end = 0;
            return BUTTONS.into_iter().find_map(|(name, action)| {
                end += button(name).len();
                (column < end).then_some(action)
            });
        }
        let row = self.rows.clone().nth(line / self.tile.lines)?;
        let col = self.cols.clone().nth(column / self.tile.width)?;
        Some(Action::Click { row, col })
    }

    /// The window's text. `status` must be ASCII.
    pub(super) fn lines(&self, board: &Board, status: &str) -> Vec<String> {
        let clipped = |text: &str| text.chars().take(self.window.1).collect::<String>();
        let mut lines = vec![clipped(status)];
        lines.resize(LINES_ABOVE, String::new());
        for row in self.rows.clone() {
            let tiles: String = self
                .cols
                .clone()
                .map(|col| self.tile_text(board, row, col))
                .collect();
            lines.extend(std::iter::repeat_n(tiles, self.tile.lines - self.tile.gap));
            lines.extend(std::iter::repeat_n(String::new(), self.tile.gap));
        }
        let buttons = BUTTONS.map(|(name, _)| button(name)).concat();
        lines.push(clipped(&(buttons + "  arrows move, Space clicks")));
        lines.truncate(self.window.0);
        lines
    }

    /// On and off differ in shape too, for terminals and eyes without colour.
    fn tile_text(&self, board: &Board, row: usize, col: usize) -> String {
        let inner = self.tile.width - 2;
        let face = if board.is_on(row, col) {
            "█".repeat(inner).yellow()
        } else {
            "·".repeat(inner).dark_grey()
        };
        if (row, col) == self.cursor {
            format!("[{face}]")
        } else {
            format!(" {face} ")
        }
    }
}

fn button(name: &str) -> String {
    format!(" [{}]{} ", &name[..1], &name[1..])
}

/// The stretch of at most `room` of `total` places that holds `cursor` and starts nearest `start`.
fn scroll(start: usize, room: usize, cursor: usize, total: usize) -> Range<usize> {
    let shown = room.clamp(1, total);
    let start = start
        .clamp(cursor.saturating_sub(shown - 1), cursor)
        .min(total - shown);
    start..start + shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mouse_finds_the_cursor_where_it_is_drawn_in_any_window() {
        for (rows, cols) in [(1, 1), (5, 5), (9, 14), (200, 300)] {
            let board = Board::all_on(Size::new(rows, cols).unwrap());
            let mut view = View::new(board.size());
            for (window, step) in [
                ((24, 80), 150),
                ((4, 3), -2),
                ((50, 200), -120),
                ((0, 0), 1),
            ] {
                view.move_cursor(step, step);
                view.fit(window);
                assert!(view.lines(&board, "status").len() <= window.0);
                let (row, col) = view.cursor;
                let line = LINES_ABOVE + (row - view.rows.start) * view.tile.lines;
                let column = (col - view.cols.start) * view.tile.width;
                assert!(view.action_at(line, column) == Some(Action::Click { row, col }));
                assert!(window == (0, 0) || line < window.0 && column < window.1);
            }
        }
    }
}
