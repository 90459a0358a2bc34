//! A move, drawn on the board.

use std::fmt;

use crate::shapeshifter::{Board, Position, Shape};

pub(super) const KEY: &str = "\
Each board is shown before its move. [ ] marks the cells that the shape covers, and ( ) its
top-left corner where that is not one of them. Rows and columns count from 0.";

/// A board with numbered rows and columns, and perhaps a shape marked on it.
pub(super) struct Picture<'a> {
    pub(super) board: &'a Board,
    pub(super) shape: Option<(&'a Shape, Position)>,
}

impl Picture<'_> {
    fn brackets(&self, cell: Position) -> (char, char) {
        let Some((shape, corner)) = self.shape else {
            return (' ', ' ');
        };
        let in_shape = cell
            .row
            .checked_sub(corner.row)
            .zip(cell.col.checked_sub(corner.col));
        if in_shape.is_some_and(|within| shape.covers(within.into())) {
            ('[', ']')
        } else if cell == corner {
            ('(', ')')
        } else {
            (' ', ' ')
        }
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let margin = (rows - 1).to_string().len();
        // Two digits are all that fit over a cell.
        let numbers: String = (0..cols).map(|col| format!("{:>3}", col % 100)).collect();
        write!(
            f,
            "{:margin$} {numbers}\n{:margin$} +{}",
            "",
            "",
            "---".repeat(cols)
        )?;
        for (row, symbols) in self.board.cells().chunks(cols).enumerate() {
            let mut line = String::new();
            for (col, &symbol) in symbols.iter().enumerate() {
                let (open, close) = self.brackets(Position { row, col });
                line.extend([open, char::from(b'0' + symbol), close]);
            }
            write!(f, "\n{row:>margin$} |{}", line.trim_end())?;
        }
        Ok(())
    }
}
