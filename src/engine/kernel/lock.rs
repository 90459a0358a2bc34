//! A lock that costs one atomic read-modify-write, where a mutex costs two, and a two-owner
//! pointer that keeps its reference count in the same word.
//!
//! Critical sections are a few instructions long. They never wake a task or drop a user's value:
//! both are handed out of the closure and dealt with after the lock is released.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::recycle;
use super::sync::{AtomicUsize, UnsafeCell, back_off};

const FREE: usize = 0;
const LOCKED: usize = 1;
/// Free, and one half of the [`Pair`] has left.
const ALONE: usize = 2;

/// Holds a lock, and stores `leave_as` to release it.
struct Held<'a> {
    word: &'a AtomicUsize,
    leave_as: usize,
}

impl<'a> Held<'a> {
    #[inline]
    fn acquire(word: &'a AtomicUsize) -> Self {
        let leave_as = match word.compare_exchange(FREE, LOCKED, Acquire, Relaxed) {
            Ok(_) => FREE,
            Err(_) => Self::contend(word),
        };
        Self { word, leave_as }
    }

    #[cold]
    fn contend(word: &AtomicUsize) -> usize {
        let mut attempt = 0;
        loop {
            let seen = word.load(Relaxed);
            if seen != LOCKED
                && word
                    .compare_exchange(seen, LOCKED, Acquire, Relaxed)
                    .is_ok()
            {
                return seen;
            }
            back_off(attempt);
            attempt = attempt.saturating_add(1);
        }
    }
}

impl Drop for Held<'_> {
    #[inline]
    fn drop(&mut self) {
        self.word.store(self.leave_as, Release);
    }
}

pub(crate) struct SpinLock<S> {
    word: AtomicUsize,
    state: UnsafeCell<S>,
}

// SAFETY: the lock hands the state to one thread at a time, as a mutex does.
unsafe impl<S: Send> Sync for SpinLock<S> {}

impl<S> SpinLock<S> {
    pub fn new(state: S) -> Self {
        Self {
            word: AtomicUsize::new(FREE),
            state: UnsafeCell::new(state),
        }
    }

    #[inline(always)]
    pub fn with<R>(&self, access: impl FnOnce(&mut S) -> R) -> R {
        let _held = Held::acquire(&self.word);
        // SAFETY: the lock is held until `access` returns or unwinds.
        self.state.with_mut(|state| access(unsafe { &mut *state }))
    }
}

/// One of the at most two owners of a locked state. The last to leave frees it.
pub(crate) struct Pair<S>(NonNull<SpinLock<S>>);

// SAFETY: like `Arc<Mutex<S>>`: either thread may reach or drop the state, but never both at once.
unsafe impl<S: Send> Send for Pair<S> {}
// SAFETY: a shared reference reaches the state only under the lock.
unsafe impl<S: Send> Sync for Pair<S> {}

/// Proof that a half of some [`Pair`] is borrowed uniquely, with its type erased.
pub(crate) struct Borrowed<'a>(NonNull<()>, PhantomData<&'a mut ()>);

impl<S> Pair<S> {
    #[inline(always)]
    pub fn new(state: impl FnOnce() -> S) -> (Self, Self) {
        let shared = Self::allocate(FREE, state);
        (Self(shared), Self(shared))
    }

    /// A half whose partner has already left.
    pub fn single(state: S) -> Self {
        Self(Self::allocate(ALONE, || state))
    }

    #[inline(always)]
    fn allocate(word: usize, state: impl FnOnce() -> S) -> NonNull<SpinLock<S>> {
        recycle::allocate(|| SpinLock {
            word: AtomicUsize::new(word),
            state: UnsafeCell::new(state()),
        })
    }

    #[inline]
    fn lock(&self) -> &SpinLock<S> {
        // SAFETY: the allocation is freed only after both halves have left, and this one has not.
        unsafe { self.0.as_ref() }
    }

    /// Whether the partner is known to have left.
    #[inline]
    pub fn is_alone(&self) -> bool {
        self.lock().word.load(Acquire) == ALONE
    }

    #[inline]
    pub fn with<R>(&self, access: impl FnOnce(&mut S) -> R) -> R {
        self.lock().with(access)
    }

    /// The state, if the partner has left.
    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut S> {
        if !self.is_alone() {
            return None;
        }
        // SAFETY: this is the only half, and it is borrowed uniquely.
        self.lock()
            .state
            .with_mut(|state| Some(unsafe { &mut *state }))
    }

    /// Reaches the state one last time and leaves, in a single critical section.
    #[inline(always)]
    pub fn leave<R>(self, access: impl FnOnce(&mut S) -> R) -> R {
        // SAFETY: `self` is consumed and its destructor is suppressed, so it leaves once.
        unsafe { Self::depart(ManuallyDrop::new(self).0, access) }
    }

    #[inline]
    pub fn borrowed(&mut self) -> Borrowed<'_> {
        Borrowed(self.0.cast(), PhantomData)
    }

    /// Leaves with a plain store if `other` is the partner, since no other thread can then be
    /// involved. Otherwise gives this half back.
    #[inline]
    pub fn leave_to(self, other: Borrowed<'_>) -> Option<Self> {
        if self.0.cast() != other.0 {
            return Some(self);
        }
        ManuallyDrop::new(self).lock().word.store(ALONE, Release);
        None
    }

    /// Frees the pair and returns its state, if the partner has left.
    #[inline(always)]
    pub fn into_inner(self) -> Option<S> {
        if !self.is_alone() {
            return None;
        }
        // SAFETY: this is the only half, and its destructor is suppressed.
        let lock = unsafe { recycle::free(ManuallyDrop::new(self).0) };
        Some(lock.state.into_inner())
    }

    /// # Safety
    /// Both halves must have left.
    #[inline(never)]
    unsafe fn destroy(shared: NonNull<SpinLock<S>>) {
        // SAFETY: the pointer came from `allocate`, and nobody else has it.
        drop(unsafe { recycle::free(shared) });
    }

    /// # Safety
    /// `shared` must come from a half that is never used again.
    #[inline(always)]
    unsafe fn depart<R>(shared: NonNull<SpinLock<S>>, access: impl FnOnce(&mut S) -> R) -> R {
        // SAFETY: the caller's half keeps the allocation alive until `held` is dropped, and these
        // references are not used after that.
        let (word, state) = unsafe { (&shared.as_ref().word, &shared.as_ref().state) };
        let mut held = (word.load(Acquire) != ALONE).then(|| Held::acquire(word));
        let last = held
            .as_mut()
            .is_none_or(|held| std::mem::replace(&mut held.leave_as, ALONE) == ALONE);
        // SAFETY: either the lock is held, or no other half exists.
        let result = state.with_mut(|state| access(unsafe { &mut *state }));
        drop(held);
        if last {
            // SAFETY: both halves have now left.
            unsafe { Self::destroy(shared) };
        }
        result
    }
}

impl<S> Drop for Pair<S> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: a value is not used after its destructor.
        unsafe { Self::depart(self.0, |_| ()) }
    }
}
