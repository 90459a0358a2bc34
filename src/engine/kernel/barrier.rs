//! An asymmetric fence: [`light`] on one thread and [`heavy`] on another order memory as two
//! `SeqCst` fences would, and only the second costs anything.
//!
//! Linux's `membarrier` interrupts the running threads of the process, each of which then fences.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence};

/// A model checker gets a real fence on both sides.
const IS_MODEL: bool = cfg!(any(klique_loom, miri));

static AVAILABLE: AtomicBool = AtomicBool::new(IS_MODEL);

/// Registering takes a microsecond before `main`, and many milliseconds once there are threads.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = {
    extern "C" fn register() {
        const REGISTER_PRIVATE_EXPEDITED: i32 = 1 << 4;
        AVAILABLE.store(IS_MODEL || membarrier(REGISTER_PRIVATE_EXPEDITED), Relaxed);
    }
    register
};

#[cfg(target_os = "linux")]
fn membarrier(command: i32) -> bool {
    // SAFETY: the call takes no pointer, and changes no memory.
    unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn membarrier(_: i32) -> bool {
    false
}

pub(super) fn is_available() -> bool {
    AVAILABLE.load(Relaxed)
}

#[inline]
pub(super) fn light() {
    match IS_MODEL {
        true => super::sync::fence(SeqCst),
        false => compiler_fence(SeqCst),
    }
}

/// Gives `false` if the system refuses, as a sandbox that was entered since may.
pub(super) fn heavy() -> bool {
    const PRIVATE_EXPEDITED: i32 = 1 << 3;
    light();
    let is_done = IS_MODEL || is_available() && membarrier(PRIVATE_EXPEDITED);
    if !is_done {
        AVAILABLE.store(false, Relaxed);
    }
    is_done
}
