//! The synchronization that the engine is built from: std's, or loom's under `--cfg klique_loom`,
//! so that loom explores the code that ships.

#[cfg(not(klique_loom))]
use std::sync as imp;
use std::sync::{LazyLock, PoisonError};
use std::time::Instant;

pub(crate) use imp::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicUsize, fence};
#[cfg(klique_loom)]
pub(crate) use loom::{cell::UnsafeCell, sync as imp};

/// A mutex without poisoning: every critical section in the engine leaves its data whole.
#[derive(Default)]
pub(crate) struct Mutex<T>(imp::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(imp::Mutex::new(value))
    }

    pub fn lock(&self) -> imp::MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `std::cell::UnsafeCell` with the interface of loom's.
#[cfg(not(klique_loom))]
#[derive(Default)]
pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

#[cfg(not(klique_loom))]
impl<T> UnsafeCell<T> {
    pub fn new(value: T) -> Self {
        Self(std::cell::UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn with_mut<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
        access(self.0.get())
    }
}

/// Runs `action` when the result is dropped, so also during a panic.
pub(crate) fn defer<F: FnOnce()>(action: F) -> impl Sized + use<F> {
    scopeguard::guard((), |()| action())
}

/// The number by which reports know a variable, stream, goal or group: the low bytes of its address.
/// It is short enough to fit in a variable's padding.
pub(crate) type Id = [u8; 6];

pub(crate) fn id_of<T>(address: *const T) -> Id {
    let [low @ .., _, _] = (address.addr() as u64).to_le_bytes();
    low
}

/// Under loom time stands still, so that it decides nothing.
pub(super) fn now() -> Instant {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    match cfg!(klique_loom) {
        true => *START,
        false => Instant::now(),
    }
}

/// The last attempt before which [`back_off`] only spins.
pub(super) const LONGEST_SPIN: u32 = 7;

/// Waits a little for another thread: by spinning ever longer, and then by offering the core, in
/// case that thread has lost its own.
pub(super) fn back_off(attempt: u32) {
    #[cfg(klique_loom)]
    loom::thread::yield_now();
    match attempt {
        _ if cfg!(klique_loom) => {}
        ..=LONGEST_SPIN => (0..1 << attempt).for_each(|_| std::hint::spin_loop()),
        _ => std::thread::yield_now(),
    }
}
