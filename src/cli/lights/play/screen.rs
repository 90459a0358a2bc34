//! The terminal, borrowed for a game and always given back.

use std::io::{self, Write};
use std::{panic, thread};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use futures::StreamExt;

use crate::Receiver;

/// For a terminal that does not tell, in lines and columns.
const USUAL_SIZE: (usize, usize) = (24, 80);

/// Raw mode, the alternate screen and mouse reports, until it is dropped or any thread panics.
pub(super) struct Screen {
    inputs: Receiver<io::Result<Event>>,
}

impl Screen {
    pub(super) fn open() -> io::Result<Self> {
        // Restoring first lets the panic's message outlive the alternate screen.
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        let (sender, inputs) = crate::stream();
        let screen = Self { inputs };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, Hide)?;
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
        out.write_all(&frame)?;
        out.flush()
    }

    pub(super) async fn next_input(&mut self) -> io::Result<Event> {
        self.inputs
            .next()
            .await
            .unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // Leaving the alternate screen twice would move the cursor back over a panic's message.
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        // A terminal that has gone away needs no restoring.
        let _ = execute!(
            io::stdout(),
            Show,
            DisableMouseCapture,
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
