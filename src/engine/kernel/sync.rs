//! The synchronization that the engine is built from: std's, or loom's under `--cfg klique_loom`,
//! so that loom explores the code that ships.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::sync::PoisonError;

pub(crate) use imp::*;

/// A mutex without poisoning: every critical section in the engine leaves its data whole.
#[derive(Default)]
pub(crate) struct Mutex<T>(RawMutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(RawMutex::new(value))
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An optional value for [`per_thread`], which allows no destructor. Whoever sets it takes it out.
pub(crate) struct Local<T>(RefCell<ManuallyDrop<Option<T>>>);

impl<T> Local<T> {
    pub const fn empty() -> Self {
        Self(RefCell::new(ManuallyDrop::new(None)))
    }

    #[inline]
    pub fn replace(&self, value: Option<T>) -> Option<T> {
        mem::replace(&mut *self.0.borrow_mut(), value)
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.borrow().is_some()
    }

    /// `access` must not reach this value again.
    #[inline(always)]
    pub fn map<R>(&self, access: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.0.borrow_mut().as_mut().map(access)
    }
}

/// Runs a closure when it is dropped, so also during a panic.
pub(crate) struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    #[inline]
    fn drop(&mut self) {
        (self.0)();
    }
}

/// The number by which reports know a variable, stream, goal or group: the low bytes of its address.
#[inline]
pub(crate) fn id_of<T>(address: *const T) -> Id {
    let [low @ .., _, _] = (address.addr() as u64).to_le_bytes();
    low
}

/// It is short enough to fit in a variable's padding.
pub(crate) type Id = [u8; 6];

/// The last attempt before which [`back_off`] only spins.
pub(crate) const LONGEST_SPIN: u32 = 7;

/// Repeats `attempt` while another thread is in the way, for a short while.
pub(crate) fn retry<R>(mut attempt: impl FnMut() -> Option<R>) -> Option<R> {
    const ATTEMPTS: u32 = if cfg!(klique_loom) { 2 } else { 300 };
    (0..ATTEMPTS).find_map(|tried| {
        attempt().or_else(|| {
            back_off(tried);
            None
        })
    })
}

#[cfg(not(klique_loom))]
mod imp {
    pub(super) use std::sync::Mutex as RawMutex;
    pub(crate) use std::sync::MutexGuard;
    pub(crate) use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicUsize, fence};
    use std::{hint, thread};

    /// `std::cell::UnsafeCell` with the interface of loom's.
    pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

    impl<T> UnsafeCell<T> {
        pub fn new(value: T) -> Self {
            Self(std::cell::UnsafeCell::new(value))
        }

        pub fn into_inner(self) -> T {
            self.0.into_inner()
        }

        #[inline(always)]
        pub fn with_mut<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
            access(self.0.get())
        }
    }

    #[inline]
    pub(crate) fn now() -> std::time::Instant {
        std::time::Instant::now()
    }

    /// Waits a little for another thread: by spinning ever longer, and then by offering the core,
    /// in case that thread has lost its own.
    pub(crate) fn back_off(attempt: u32) {
        match attempt {
            ..=super::LONGEST_SPIN => (0..1 << attempt).for_each(|_| hint::spin_loop()),
            _ => thread::yield_now(),
        }
    }

    /// Like `thread_local!`, but an access compiles to a plain load even in another crate, where
    /// `LocalKey::with` is left as two calls.
    macro_rules! per_thread {
        ($($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;)*) => {$(
            $(#[$doc])*
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            struct $name;

            impl $name {
                #[inline(always)]
                #[allow(unsafe_code)]
                fn with<R>(&self, access: impl FnOnce(&$type) -> R) -> R {
                    const { assert!(!std::mem::needs_drop::<$type>()) };
                    std::thread_local!(static KEY: $type = const { $value });
                    let address = KEY.try_with(std::ptr::from_ref).expect("it has no destructor");
                    // SAFETY: with no destructor, the value lasts as long as this thread.
                    access(unsafe { &*address })
                }
            }
        )*};
    }

    macro_rules! per_process {
        ($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;) => {
            $(#[$doc])*
            static $name: std::sync::LazyLock<$type> = std::sync::LazyLock::new(|| $value);
        };
    }

    pub(crate) use {per_process, per_thread};
}

#[cfg(klique_loom)]
mod imp {
    pub(crate) use loom::cell::UnsafeCell;
    pub(super) use loom::sync::Mutex as RawMutex;
    pub(crate) use loom::sync::MutexGuard;
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicUsize, fence};

    /// Time stands still, so that it decides nothing.
    pub(crate) fn now() -> std::time::Instant {
        static START: std::sync::LazyLock<std::time::Instant> =
            std::sync::LazyLock::new(std::time::Instant::now);
        *START
    }

    pub(crate) fn back_off(_attempt: u32) {
        loom::thread::yield_now();
    }

    macro_rules! per_thread {
        ($($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;)*) => {
            $(loom::thread_local! { static $name: $type = $value; })*
        };
    }

    macro_rules! per_process {
        ($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;) => {
            loom::lazy_static! { static ref $name: $type = $value; }
        };
    }

    pub(crate) use {per_process, per_thread};
}
