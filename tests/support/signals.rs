//! Signals, for the tests of commands.

#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Undoes any ignoring of signals that the tests have inherited, as under `nohup`, and that the
/// command would inherit in turn.
pub fn heeding(command: &mut Command) -> &mut Command {
    // SAFETY: `signal` may be called after a fork.
    unsafe {
        command.pre_exec(|| {
            for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
                libc::signal(number, libc::SIG_DFL);
            }
            Ok(())
        })
    }
}

pub fn send(child: &Child, signal: libc::c_int) {
    // SAFETY: `kill` takes two integers and touches no memory.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
}
