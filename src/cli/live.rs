//! Progress that redraws in place on standard error.

use std::io::{self, IsTerminal, Write};

use crossterm::cursor::MoveToPreviousLine;
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};
use unicode_width::UnicodeWidthChar;

use super::output::printable;
use super::signals::printing;

/// A block of lines at the foot of the terminal. Dropping it wipes the block.
pub(super) struct Live {
    lines_drawn: u16,
}

impl Live {
    /// `None` unless standard error is a terminal that can redraw.
    pub(super) fn on_terminal() -> Option<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        (io::stderr().is_terminal() && !is_dumb).then(|| Self { lines_drawn: 0 })
    }

    /// Replaces the block with as much of `text` as the window holds, so put what matters first.
    pub(super) fn draw(&mut self, text: &str) {
        // Progress is a courtesy: a terminal that fails must not fail the search.
        let _ = self.try_draw(text);
    }

    /// Wipes the block, as is needed before anything else is printed.
    pub(super) fn clear(&mut self) {
        self.draw("");
    }

    fn try_draw(&mut self, text: &str) -> io::Result<()> {
        let size = terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((80, 24));
        let mut frame = Vec::new();
        if self.lines_drawn > 0 {
            queue!(frame, MoveToPreviousLine(self.lines_drawn))?;
        }
        self.lines_drawn = 0;
        // A line that wrapped or scrolled away could not be drawn over.
        for line in printable(text).lines().take(usize::from(rows) - 1) {
            frame.extend(clip(line, usize::from(columns) - 1).as_bytes());
            queue!(frame, Clear(ClearType::UntilNewLine))?;
            frame.push(b'\n');
            self.lines_drawn += 1;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        printing(|| io::stderr().write_all(&frame))
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.clear();
    }
}

fn clip(line: &str, columns: usize) -> &str {
    let mut width = 0;
    let end = line.find(|letter: char| {
        width += letter.width().unwrap_or(0);
        width > columns
    });
    &line[..end.unwrap_or(line.len())]
}
