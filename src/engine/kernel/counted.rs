//! An `Arc<Mutex<S>>` for variables. One word is both its lock and its count of owners, so an owner
//! can change the state and leave with a single atomic operation.
//!
//! The lock spins, so a critical section never wakes a task or runs a user's code.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicUsize, UnsafeCell, back_off};
use super::{Id, arena, defer, id_of};

const LOCKED: usize = 1;
const OWNER: usize = 2;

struct Block<S> {
    word: AtomicUsize,
    state: UnsafeCell<S>,
}

/// One owner of a locked state. The last to leave frees it.
pub(crate) struct Counted<S>(NonNull<Block<S>>);

// SAFETY: like `Arc<Mutex<S>>`: any thread may reach or drop the state, but never two at once.
unsafe impl<S: Send> Send for Counted<S> {}
// SAFETY: a shared reference reaches the state only under the lock.
unsafe impl<S: Send> Sync for Counted<S> {}

impl<S> Counted<S> {
    #[inline(always)]
    pub fn new<const OWNERS: usize>(state: impl FnOnce() -> S) -> [Self; OWNERS] {
        let block = arena::allocate();
        let (word, state) = (AtomicUsize::new(OWNERS * OWNER), UnsafeCell::new(state()));
        // SAFETY: the block is fresh, and has room for it.
        unsafe { block.write(Block { word, state }) };
        std::array::from_fn(|_| Self(block))
    }

    #[inline(always)]
    fn word(&self) -> &AtomicUsize {
        // SAFETY: the block is freed only after every owner has left, and this one has not.
        unsafe { &(*self.0.as_ptr()).word }
    }

    /// # Safety
    /// The caller must hold the lock, or be the only owner and have it borrowed uniquely.
    unsafe fn state<'a>(&self) -> &'a mut S {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ref().state.with_mut(|state| &mut *state) }
    }

    /// A number that the owners have in common, and no others alive.
    pub fn id(&self) -> Id {
        id_of(self.0.as_ptr())
    }

    /// Whether all other owners are known to have left.
    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.word().load(Acquire) == OWNER
    }

    /// Gives the word as it was. Storing a count there unlocks.
    #[inline(always)]
    fn lock(&self) -> usize {
        let mut attempt = 0;
        loop {
            let free = self.word().load(Relaxed) & !LOCKED;
            match (self.word()).compare_exchange(free, free | LOCKED, Acquire, Relaxed) {
                Ok(word) => return word,
                Err(_) => back_off(attempt),
            }
            attempt = attempt.saturating_add(1);
        }
    }

    /// Reaches the state, and the number of other owners.
    #[inline(always)]
    pub fn with<R>(&self, access: impl FnOnce(&mut S, usize) -> R) -> R {
        let word = self.lock();
        let _unlock = defer(|| self.word().store(word, Release));
        // SAFETY: the lock is held until `access` returns or unwinds.
        access(unsafe { self.state() }, word / OWNER - 1)
    }

    /// The state, if all other owners have left.
    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut S> {
        // SAFETY: this is the only owner, and it is borrowed uniquely.
        self.is_alone().then(|| unsafe { self.state() })
    }

    /// Frees the block and returns its state, if all other owners have left.
    #[inline(always)]
    pub fn into_inner(self) -> Option<S> {
        let this = ManuallyDrop::new(Some(self).filter(Self::is_alone)?);
        // SAFETY: the block came from the arena, and nobody reaches it or its state again.
        unsafe {
            let state = std::ptr::read(this.state());
            arena::free(this.0);
            Some(state)
        }
    }

    /// Reaches the state one last time and leaves, in a single critical section.
    #[inline(always)]
    pub fn leave<R>(self, access: impl FnOnce(&mut S, usize) -> R) -> R {
        let this = ManuallyDrop::new(self);
        let word = if this.is_alone() { OWNER } else { this.lock() };
        // SAFETY: either the lock is held, or no other owner exists.
        let result = access(unsafe { this.state() }, word / OWNER - 1);
        match word {
            OWNER => {
                this.word().store(OWNER, Relaxed);
                drop(ManuallyDrop::into_inner(this).into_inner());
            }
            _ => this.word().store(word - OWNER, Release),
        }
        result
    }
}

impl<S> Clone for Counted<S> {
    fn clone(&self) -> Self {
        // As with `Arc`, only leaks can overflow the count, and going on would be unsound.
        let word = self.lock().checked_add(OWNER);
        (self.word()).store(word.unwrap_or_else(|| std::process::abort()), Release);
        Self(self.0)
    }
}

impl<S> Drop for Counted<S> {
    fn drop(&mut self) {
        Self(self.0).leave(|_, _| ());
    }
}
