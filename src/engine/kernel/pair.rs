//! A state with two owners. One word is its lock, its count of owners, and the place in the source
//! where it was made.
//!
//! The lock spins, so a critical section only moves a few fields. It never allocates, wakes a task
//! or runs a user's code: those are done before it, or handed out of the closure.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::panic::Location;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::arena;
use super::sync::{AtomicPtr, Id, UnsafeCell, back_off, id_of};
use crate::engine::stall::Site;

const LOCKED: usize = 1;
/// One half has left.
const ALONE: usize = 2;

/// A [`Site`], with the flags in the bits that its alignment leaves.
type Word = *mut Location<'static>;

struct Shared<S> {
    word: AtomicPtr<Location<'static>>,
    state: UnsafeCell<S>,
}

/// Holds the lock, and stores `leave_as` to release it.
struct Held<'a> {
    word: &'a AtomicPtr<Location<'static>>,
    leave_as: Word,
}

impl<'a> Held<'a> {
    #[inline]
    fn acquire(word: &'a AtomicPtr<Location<'static>>) -> Self {
        Self::try_acquire(word).unwrap_or_else(|| Self::contend(word))
    }

    #[inline]
    fn try_acquire(word: &'a AtomicPtr<Location<'static>>) -> Option<Self> {
        let free = word.load(Relaxed).map_addr(|bits| bits & !LOCKED);
        let swapped = word.compare_exchange(free, with_flag(free, LOCKED), Acquire, Relaxed);
        swapped.ok().map(|leave_as| Self { word, leave_as })
    }

    #[cold]
    fn contend(word: &'a AtomicPtr<Location<'static>>) -> Self {
        let mut attempt = 0;
        loop {
            back_off(attempt);
            if let Some(held) = Self::try_acquire(word) {
                return held;
            }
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

#[inline]
fn with_flag(word: Word, flag: usize) -> Word {
    word.map_addr(|bits| bits | flag)
}

/// One of the at most two owners of a locked state. The last to leave frees it.
pub(crate) struct Pair<S>(NonNull<Shared<S>>);

// SAFETY: like `Arc<Mutex<S>>`: either thread may reach or drop the state, but never both at once.
unsafe impl<S: Send> Send for Pair<S> {}
// SAFETY: a shared reference reaches the state only under the lock.
unsafe impl<S: Send> Sync for Pair<S> {}

impl<S> Pair<S> {
    #[inline(always)]
    pub fn new(site: Site, state: impl FnOnce() -> S) -> (Self, Self) {
        let shared = Self::allocate(site, 0, state);
        (Self(shared), Self(shared))
    }

    /// A half whose partner has already left.
    pub fn single(site: Site, state: S) -> Self {
        Self(Self::allocate(site, ALONE, || state))
    }

    #[inline(always)]
    fn allocate(site: Site, flags: usize, state: impl FnOnce() -> S) -> NonNull<Shared<S>> {
        const { assert!(align_of::<Location<'_>>() > (LOCKED | ALONE)) };
        let block = arena::allocate();
        // SAFETY: the block is fresh, and has room for it.
        unsafe {
            block.write(Shared {
                word: AtomicPtr::new(with_flag(ptr::from_ref(site).cast_mut(), flags)),
                state: UnsafeCell::new(state()),
            });
        }
        block
    }

    #[inline]
    fn shared(&self) -> &Shared<S> {
        // SAFETY: the allocation is freed only after both halves have left, and this one has not.
        unsafe { self.0.as_ref() }
    }

    /// A number that the two halves have in common, and no other pair alive.
    pub fn id(&self) -> Id {
        id_of(self.0.as_ptr())
    }

    pub fn site(&self) -> Site {
        let word = self.shared().word.load(Relaxed);
        // SAFETY: without its flags, the word is the static reference that it was made from.
        unsafe { &*word.map_addr(|bits| bits & !(LOCKED | ALONE)) }
    }

    /// Whether the partner is known to have left.
    #[inline]
    pub fn is_alone(&self) -> bool {
        self.shared().word.load(Acquire).addr() & ALONE != 0
    }

    #[inline(always)]
    pub fn with<R>(&self, access: impl FnOnce(&mut S) -> R) -> R {
        let Shared { word, state } = self.shared();
        let _held = Held::acquire(word);
        // SAFETY: the lock is held until `access` returns or unwinds.
        state.with_mut(|state| access(unsafe { &mut *state }))
    }

    /// The state, if the partner has left.
    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut S> {
        if !self.is_alone() {
            return None;
        }
        let state = &self.shared().state;
        // SAFETY: this is the only half, and it is borrowed uniquely.
        state.with_mut(|state| Some(unsafe { &mut *state }))
    }

    /// Reaches the state one last time and leaves, in a single critical section.
    #[inline(always)]
    pub fn leave<R>(self, access: impl FnOnce(&mut S) -> R) -> R {
        // SAFETY: `self` is consumed and its destructor is suppressed, so it leaves once.
        unsafe { Self::depart(ManuallyDrop::new(self).0, access) }
    }

    /// Frees the pair and returns its state, if the partner has left.
    #[inline(always)]
    pub fn into_inner(self) -> Option<S> {
        // SAFETY: this is the only half, and its destructor is suppressed.
        (self.is_alone()).then(|| unsafe { Self::take(ManuallyDrop::new(self).0) })
    }

    /// # Safety
    /// Both halves must have left.
    #[inline(always)]
    unsafe fn take(shared: NonNull<Shared<S>>) -> S {
        // SAFETY: the pointer came from `allocate`, and nobody else has it.
        unsafe {
            let state = shared.read().state.into_inner();
            arena::free(shared);
            state
        }
    }

    /// # Safety
    /// Both halves must have left.
    #[inline(never)]
    unsafe fn destroy(shared: NonNull<Shared<S>>) {
        // SAFETY: the caller's promise.
        drop(unsafe { Self::take(shared) });
    }

    /// # Safety
    /// `shared` must come from a half that is never used again.
    #[inline(always)]
    unsafe fn depart<R>(shared: NonNull<Shared<S>>, access: impl FnOnce(&mut S) -> R) -> R {
        // SAFETY: the caller's half keeps the allocation alive until `held` is dropped, and these
        // references are not used after that.
        let Shared { word, state } = unsafe { shared.as_ref() };
        let mut held = (word.load(Acquire).addr() & ALONE == 0).then(|| Held::acquire(word));
        let last = held.as_mut().is_none_or(|held| {
            let found = held.leave_as;
            held.leave_as = with_flag(found, ALONE);
            found == held.leave_as
        });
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
