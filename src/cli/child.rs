//! Child processes that leave nothing behind.

#![allow(unsafe_code)]

use std::io;

use tokio::process::{Child, Command};

/// A child in a process group of its own. Dropping it kills the child and all that it started,
/// which would otherwise run on and hold our pipes open.
///
/// The terminal's Ctrl-C does not reach the group, so race the work against
/// [`asked_to_stop`](super::signals::asked_to_stop).
pub(super) struct ProcessGroup {
    pub(super) child: Child,
    #[cfg(unix)]
    id: Option<libc::pid_t>,
}

impl ProcessGroup {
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
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            // SAFETY: `killpg` takes two integers and touches no memory. The group is the one made
            // in `spawn`, and its number is not given to another while it has a member.
            unsafe { libc::killpg(id, libc::SIGKILL) };
        }
    }
}
