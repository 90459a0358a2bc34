//! `lights play` on a pseudo-terminal.

#![allow(unsafe_code)]

// No input makes the player panic, so the test of that runs this part of it on its own.
#[path = "../../src/cli/lights/play/modes.rs"]
mod modes;

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;

use crate::commands::{lights, run};
use crate::signals::{heeding, send};

const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";
const PATIENCE_MS: i32 = 60_000;

struct Session {
    player: Child,
    keyboard: File,
    /// The player's side, held open so that its settings can be read afterwards.
    terminal: File,
    unread: Vec<u8>,
}

impl Session {
    fn start(arguments: &[&str]) -> Self {
        let mut session = Self::of(heeding(&mut lights(&[&["play"], arguments].concat())));
        session.expect("Moves: 0");
        session
    }

    fn of(command: &mut Command) -> Self {
        let (mut keyboard, mut terminal) = (0, 0);
        let mut window = libc::winsize {
            ws_row: 24,
            ws_col: 80,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        // SAFETY: the pointers are valid or allowed to be null, and the new descriptors are ours.
        let (keyboard, terminal) = unsafe {
            assert_eq!(
                libc::openpty(
                    &mut keyboard,
                    &mut terminal,
                    null_mut(),
                    null_mut(),
                    &raw mut window
                ),
                0
            );
            (File::from_raw_fd(keyboard), File::from_raw_fd(terminal))
        };
        command
            .stdin(terminal.try_clone().unwrap())
            .stdout(terminal.try_clone().unwrap())
            .stderr(terminal.try_clone().unwrap());
        // SAFETY: `setsid` may be called after a fork. It hides the terminal that the tests run in.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                Ok(())
            })
        };
        Self {
            player: command.spawn().unwrap(),
            keyboard,
            terminal,
            unread: Vec::new(),
        }
    }

    /// Reads up to the next occurrence of `text`.
    #[track_caller]
    fn expect(&mut self, text: &str) {
        loop {
            if let Some(at) = self
                .unread
                .windows(text.len())
                .position(|seen| seen == text.as_bytes())
            {
                self.unread.drain(..at + text.len());
                return;
            }
            let mut waiting = libc::pollfd {
                fd: self.keyboard.as_raw_fd(),
                events: libc::POLLIN,
                revents: 0,
            };
            // SAFETY: `waiting` is one valid entry.
            let ready = unsafe { libc::poll(&mut waiting, 1, PATIENCE_MS) };
            assert_eq!(
                ready,
                1,
                "no {text:?} in {:?}",
                String::from_utf8_lossy(&self.unread)
            );
            let mut bytes = [0; 4096];
            let length = self.keyboard.read(&mut bytes).unwrap();
            self.unread.extend(&bytes[..length]);
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, shown: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.expect(shown);
    }

    fn is_raw(&self) -> bool {
        // SAFETY: all zeros is a valid `termios`, and the call only writes to it.
        let settings = unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.terminal.as_raw_fd(), &mut settings), 0);
            settings
        };
        settings.c_lflag & (libc::ICANON | libc::ECHO) == 0
    }

    #[track_caller]
    fn assert_ends_restored(mut self, status: i32) {
        assert_eq!(self.player.wait().unwrap().code(), Some(status));
        assert!(!self.is_raw());
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.player.kill();
        let _ = self.player.wait();
    }
}

/// The report of a left click, counted from 1 as terminals do.
fn mouse(line: usize, column: usize) -> String {
    format!("\x1b[<0;{column};{line}M")
}

#[test]
fn a_game_is_played_with_keys_mouse_and_hints() {
    let mut session = Session::start(&[]);
    session.press("\x1b[B\x1b[C ", "Moves: 1  On: 20  At: (1,1)");
    session.press(&mouse(15, 27), "Moves: 2  On: 17  At: (4,4)");
    session.press("u", "Moves: 1  On: 20");
    session.press(&mouse(18, 13), "Moves: 0  On: 25");
    session.press("u", "Nothing to undo");
    session.press(&"h\r".repeat(15), "Moves: 15  On: 0");
    session.expect("Solved!");
    session.press("n", "Moves: 0");
    session.press("q", LEAVE_ALTERNATE_SCREEN);
    session.assert_ends_restored(0);
}

#[test]
fn a_board_larger_than_the_window_scrolls() {
    let mut session = Session::start(&["--size", "100x200"]);
    session.press(&"\x1b[6~".repeat(5), "At: (99,0)");
    session.press(&mouse(3, 1), "Moves: 1  On: 19996  At: (79,0)");
}

#[test]
fn the_terminal_is_restored_on_ctrl_c_and_on_signals() {
    let mut session = Session::start(&[]);
    assert!(session.is_raw());
    session.press("\x03", LEAVE_ALTERNATE_SCREEN);
    session.assert_ends_restored(0);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        let mut session = Session::start(&[]);
        send(&session.player, signal);
        session.expect(LEAVE_ALTERNATE_SCREEN);
        session.assert_ends_restored(3);
    }
}

/// Runs itself again on a terminal, where it panics in a thread that does not hold the modes.
#[test]
fn the_terminal_is_restored_before_a_panic_is_reported() {
    const IS_CHILD: &str = "KLIQUE_TEST_PANIC";
    if std::env::var_os(IS_CHILD).is_some() {
        let _modes = modes::Modes::enter().unwrap();
        println!("playing");
        std::io::stdin().read_exact(&mut [0]).unwrap();
        let _ = std::thread::spawn(|| panic!("out of cheese")).join();
        // Without dropping the modes.
        std::process::exit(7);
    }
    let mut session = Session::of(
        Command::new(std::env::current_exe().unwrap())
            .args(["--nocapture", "before_a_panic_is_reported"])
            .env(IS_CHILD, "1"),
    );
    session.expect("playing");
    assert!(session.is_raw());
    session.press("x", LEAVE_ALTERNATE_SCREEN);
    session.expect("out of cheese");
    session.assert_ends_restored(7);
}

#[test]
fn playing_needs_a_terminal() {
    let run = run(&["play"], "");
    assert_eq!((run.status, run.out.as_str()), (2, ""));
}
