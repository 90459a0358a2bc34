//! Drawing on the terminal, and reading its keys and mouse.

use std::io::{self, Write};
use std::thread;

use crossterm::cursor::MoveTo;
use crossterm::event::{self, Event};
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};
use futures::StreamExt;

use super::modes::Modes;
use crate::Receiver;
use crate::cli::signals::printing;

/// For a terminal that does not tell, in lines and columns.
const USUAL_SIZE: (usize, usize) = (24, 80);

pub(super) struct Screen {
    inputs: Receiver<io::Result<Event>>,
    _modes: Modes,
}

impl Screen {
    pub(super) fn open() -> io::Result<Self> {
        let (sender, inputs) = crate::stream();
        let screen = Self {
            inputs,
            _modes: Modes::enter()?,
        };
        thread::Builder::new().spawn(move || {
            loop {
                let input = event::read();
                let failed = input.is_err();
                if sender.send(input).is_err() || failed {
                    break;
                }
            }
        })?;
        Ok(screen)
    }

    /// In lines and columns.
    pub(super) fn size(&self) -> (usize, usize) {
        match terminal::size() {
            Ok((columns @ 1.., lines @ 1..)) => (lines.into(), columns.into()),
            _ => USUAL_SIZE,
        }
    }

    pub(super) fn show(&mut self, lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        for (number, line) in (0..).zip(lines) {
            // Clearing after a line that fills the window would wipe its last character.
            queue!(frame, MoveTo(0, number), Clear(ClearType::UntilNewLine))?;
            frame.extend(line.as_bytes());
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        let mut out = io::stdout();
        printing(|| out.write_all(&frame).and_then(|()| out.flush()))
    }

    pub(super) async fn next_input(&mut self) -> io::Result<Event> {
        self.inputs
            .next()
            .await
            .unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }
}
