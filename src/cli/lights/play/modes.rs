//! The terminal, borrowed for a game and always given back.

use std::{io, panic};

use crossterm::cursor::{Hide, Show};
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};

/// Raw mode, the alternate screen and mouse reports, until it is dropped or any thread panics.
pub(super) struct Modes(());

impl Modes {
    pub(super) fn enter() -> io::Result<Self> {
        // Restoring first lets the panic's message outlive the alternate screen.
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode()?;
        let modes = Self(());
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, Hide)?;
        Ok(modes)
    }
}

impl Drop for Modes {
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
