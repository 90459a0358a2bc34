//! An asymmetric fence: [`light`] on one thread and [`heavy`] on another order memory as two
//! `SeqCst` fences would, and only the second costs anything.
//!
//! Linux's `membarrier` interrupts the running threads of the process, each of which then fences.

pub(super) use imp::*;

#[cfg(all(target_os = "linux", not(klique_loom), not(miri)))]
mod imp {
    #![allow(unsafe_code)]

    use std::sync::LazyLock;
    use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

    use libc::{c_int, c_long};

    const QUERY: c_int = 0;
    const PRIVATE_EXPEDITED: c_int = 1 << 3;
    const REGISTER_PRIVATE_EXPEDITED: c_int = 1 << 4;

    fn membarrier(command: c_int) -> c_long {
        // SAFETY: the call takes no pointer, and changes no memory.
        unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) }
    }

    pub fn is_available() -> bool {
        static COMMANDS: LazyLock<c_long> = LazyLock::new(|| membarrier(QUERY).max(0));
        *COMMANDS & c_long::from(PRIVATE_EXPEDITED) != 0
    }

    #[inline(always)]
    pub fn light() {
        compiler_fence(SeqCst);
    }

    /// Gives `false` if the system refuses, as a sandbox that was entered since may.
    pub fn heavy() -> bool {
        // Registering takes some milliseconds, so it waits until a fence is really needed.
        membarrier(PRIVATE_EXPEDITED) == 0
            || membarrier(REGISTER_PRIVATE_EXPEDITED) == 0 && membarrier(PRIVATE_EXPEDITED) == 0
    }
}

#[cfg(not(all(target_os = "linux", not(klique_loom), not(miri))))]
mod imp {
    use super::super::sync::fence;

    /// With a real fence on both sides there is nothing to gain, except for a model checker.
    pub fn is_available() -> bool {
        cfg!(any(klique_loom, miri))
    }

    pub fn light() {
        fence(std::sync::atomic::Ordering::SeqCst);
    }

    pub fn heavy() -> bool {
        light();
        true
    }
}
