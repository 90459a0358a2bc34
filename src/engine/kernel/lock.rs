//! A mutex for short critical sections, at half the cost of std's: releasing it is a plain store.
//!
//! A waiter backs off for some microseconds and then sleeps, so the holder may allocate. The holder
//! looks for sleepers after its store and with no fence, and so may miss one that arrives at that
//! very moment. A sleep therefore has a time limit.

#![allow(unsafe_code)]
// loom explores this lock by itself. Its users get loom's mutex, which keeps their searches small.
#![cfg_attr(klique_loom, allow(dead_code))]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::time::Duration;

use super::barrier;
use super::sync::{AtomicBool, Condvar, Mutex, UnsafeCell, fence};

#[cfg(not(klique_loom))]
pub(super) use self::{LightGuard as LockGuard, LightMutex as Lock};
#[cfg(klique_loom)]
pub(super) use super::sync::{Mutex as Lock, MutexGuard as LockGuard};

/// A waiter stays away for twice as long each time, up to this many times, before it sleeps. The
/// holder's thread meanwhile takes the lock again and again with a warm cache.
const BACK_OFFS: u32 = if cfg!(klique_loom) { 0 } else { 6 };
const FIRST_BACK_OFF: u32 = 16;

const LONGEST_SLEEP: Duration = Duration::from_micros(200);

#[repr(C)]
pub(crate) struct LightMutex<T> {
    raw: Raw,
    value: UnsafeCell<T>,
}

// SAFETY: the lock hands the value to one thread at a time.
unsafe impl<T: Send> Sync for LightMutex<T> {}

#[derive(Default)]
struct Raw {
    locked: AtomicBool,
    /// It changes only under `sleep`.
    has_sleepers: AtomicBool,
    sleep: Mutex<()>,
    released: Condvar,
}

pub(crate) struct LightGuard<'a, T>(&'a LightMutex<T>, PhantomData<&'a mut T>);

impl<T> LightMutex<T> {
    pub fn new(value: T) -> Self {
        Self {
            raw: Raw::default(),
            value: UnsafeCell::new(value),
        }
    }

    #[inline]
    pub fn lock(&self) -> LightGuard<'_, T> {
        if !self.raw.try_lock() {
            self.raw.contend();
        }
        LightGuard(self, PhantomData)
    }
}

impl Raw {
    #[inline]
    fn try_lock(&self) -> bool {
        (self.locked.compare_exchange(false, true, Acquire, Relaxed)).is_ok()
    }

    #[cold]
    fn contend(&self) {
        for round in 0..BACK_OFFS {
            (0..FIRST_BACK_OFF << round).for_each(|_| std::hint::spin_loop());
            if self.try_lock() {
                return;
            }
        }
        let mut sleep = self.sleep.lock();
        loop {
            self.has_sleepers.store(true, Relaxed);
            fence(SeqCst);
            if self.try_lock() {
                return;
            }
            let woken = self.released.wait_timeout(sleep, LONGEST_SLEEP);
            sleep = woken.unwrap_or_else(|poisoned| poisoned.into_inner()).0;
        }
    }

    #[cold]
    fn wake_sleepers(&self) {
        let sleep = self.sleep.lock();
        self.has_sleepers.store(false, Relaxed);
        drop(sleep);
        self.released.notify_all();
    }
}

impl<T> Drop for LightGuard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        let raw = &self.0.raw;
        raw.locked.store(false, Release);
        barrier::light();
        if raw.has_sleepers.load(Relaxed) {
            raw.wake_sleepers();
        }
    }
}

impl<T> Deref for LightGuard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the lock is held for as long as the guard lives.
        self.0.value.with_mut(|value| unsafe { &*value })
    }
}

impl<T> DerefMut for LightGuard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above, and the guard is borrowed uniquely.
        self.0.value.with_mut(|value| unsafe { &mut *value })
    }
}
