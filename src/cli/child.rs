//! Child processes that leave nothing behind, and the signals on which to clean up.

#![allow(unsafe_code)]

use std::io;

use tokio::process::{Child, Command};

/// A child in a process group of its own. Dropping it kills the child and all that it started,
/// which would otherwise run on and hold our pipes open.
///
/// The terminal's Ctrl-C does not reach the group, so race the work against [`asked_to_stop`].
pub(super) struct Group {
    pub(super) child: Child,
    #[cfg(unix)]
    id: Option<libc::pid_t>,
}

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let child = command.kill_on_drop(true).spawn()?;
        Ok(Self {
            #[cfg(unix)]
            id: child.id().and_then(|id| id.try_into().ok()),
            child,
        })
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            // SAFETY: `killpg` takes two integers and touches no memory. The group is the one made
            // in `spawn`, and its number is not given to another while it has a member.
            unsafe { libc::killpg(id, libc::SIGKILL) };
        }
    }
}

/// Waits for Ctrl-C, or for a request to terminate, hang up or quit. From the first poll on, these
/// no longer end the process by themselves.
pub(super) async fn asked_to_stop() -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminate = signal(SignalKind::terminate())?;
        let mut hangup = signal(SignalKind::hangup())?;
        let mut quit = signal(SignalKind::quit())?;
        tokio::select! {
            interrupt = tokio::signal::ctrl_c() => interrupt,
            _ = terminate.recv() => Ok(()),
            _ = hangup.recv() => Ok(()),
            _ = quit.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
