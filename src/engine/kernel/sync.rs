//! The synchronization that the engine is built from: std's, or loom's under `--cfg klique_loom`,
//! so that loom explores the code that ships.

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

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(klique_loom))]
mod imp {
    pub(super) use std::sync::Mutex as RawMutex;
    pub(crate) use std::sync::MutexGuard;
    pub(crate) use std::sync::atomic::{AtomicBool, AtomicUsize};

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

    /// Waits a little for another thread: by spinning at first, then by giving up the CPU, in case
    /// that thread was descheduled.
    pub(crate) fn back_off(attempt: u32) {
        const SPINS: u32 = 64;
        if attempt < SPINS {
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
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
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicUsize};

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
