//! An asymmetric fence: [`light`] on one thread and [`heavy`] on another order memory as two
//! `SeqCst` fences would, and only the second costs anything.
//!
//! Linux's `membarrier` interrupts the running threads of the process, each of which then fences.

pub(super) use imp::*;

#[cfg(all(target_os = "linux", not(klique_loom), not(miri)))]
mod imp {
    #![allow(unsafe_code)]

    use std::sync::atomic::Ordering::{Relaxed, SeqCst};
    use std::sync::atomic::{AtomicBool, compiler_fence};

    use libc::c_int;

    const PRIVATE_EXPEDITED: c_int = 1 << 3;
    const REGISTER_PRIVATE_EXPEDITED: c_int = 1 << 4;

    static AVAILABLE: AtomicBool = AtomicBool::new(false);

    /// Registering takes a microsecond before `main`, and many milliseconds once there are threads.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static AT_START: extern "C" fn() = register;

    extern "C" fn register() {
        membarrier(REGISTER_PRIVATE_EXPEDITED);
    }

    fn membarrier(command: c_int) -> bool {
        // SAFETY: the call takes no pointer, and changes no memory.
        let allowed = unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) } == 0;
        if allowed != is_available() {
            AVAILABLE.store(allowed, Relaxed);
        }
        allowed
    }

    pub fn is_available() -> bool {
        AVAILABLE.load(Relaxed)
    }

    #[inline(always)]
    pub fn light() {
        compiler_fence(SeqCst);
    }

    /// Gives `false` if the system refuses, as a sandbox that was entered since may.
    pub fn heavy() -> bool {
        is_available() && membarrier(PRIVATE_EXPEDITED)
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
