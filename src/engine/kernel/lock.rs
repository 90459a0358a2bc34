//! The lock of each stream and each node. It spins, so a critical section only moves a few fields.
//! It never wakes a task or drops a user's value: those are handed out, and done afterwards.
//!
//! # The bias
//!
//! A node that takes a lock many times in a row becomes its *owner*, and from then on needs no
//! atomic read-modify-write. It writes the lock's address to its own `holding` word, and checks that
//! it is still the owner. Anyone else *revokes* the bias: it takes the lock word from the owner, and
//! waits until `holding` shows another address.
//!
//! Each side writes one word and then reads the other's, so the race to fear is that both read
//! stale values. The revoker rules that out in one of three ways, the cheapest first:
//!
//! 1. The node is between turns, and will fence before its next.
//! 2. The node answers a request, which it does every few polls and whenever it waits for a lock.
//! 3. The node is in a long poll. The revoker runs the heavy half of a [`barrier`], whose light half
//!    stands between the owner's write and its read.
//!
//! So nothing waits for a poll to end, and the bias changes nothing that a program can observe.

use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};

use super::sync::{AtomicBool, AtomicPtr, AtomicUsize, LONGEST_SPIN, UnsafeCell, back_off, fence};
use super::{barrier, here};

/// How many times in a row a node takes a new lock to earn its bias. Each revocation makes the next
/// streak four times as long, up to one that has paid for the barrier.
const FIRST_STREAK: u16 = if cfg!(klique_loom) { 1 } else { 16 };
const MOST_REVOCATIONS: u8 = 3;

/// How often a revoker looks for the owner's answer before it runs the barrier.
const LOOKS_FOR_ANSWER: u32 = if cfg!(klique_loom) { 1 } else { 6 };

const FREE: *mut Owner = ptr::null_mut();
const LOCKED: *mut Owner = ptr::without_provenance_mut(1);

/// A node's part in the protocol. It is written for each message, so it has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Owner {
    /// The address of the lock that the node holds by its bias now, or null.
    holding: AtomicPtr<Owner>,
    in_turn: AtomicBool,
    requests: AtomicUsize,
    answers: AtomicUsize,
}

impl Owner {
    /// The one for whom this thread takes locks.
    #[inline(always)]
    fn current() -> Option<&'static Self> {
        here().home.get().map(|home| &home.owner)
    }

    pub fn begin_turn(&self) {
        self.in_turn.store(true, Release);
        fence(SeqCst);
    }

    /// The thread must hold no lock.
    pub fn end_turn(&self) {
        self.in_turn.store(false, Release);
    }

    /// Shows the revokers so far what this node holds, and the node what they have revoked.
    pub fn answer(&self) {
        let requests = self.requests.load(Acquire);
        if requests != self.answers.load(Relaxed) {
            self.answers.store(requests, Release);
        }
    }

    /// Waits until the node, which has lost the bias of `lock`, is not inside it.
    fn wait_to_leave(&self, lock: *mut Self) {
        fence(SeqCst);
        if self.in_turn.load(Acquire) {
            let request = self.requests.fetch_add(1, AcqRel);
            wait_until(|looks| {
                let unanswered = request.wrapping_sub(self.answers.load(Acquire));
                unanswered.cast_signed() < 0
                    || !self.in_turn.load(Acquire)
                    || looks >= LOOKS_FOR_ANSWER && barrier::heavy()
            });
        }
        wait_until(|_| self.holding.load(Acquire) != lock);
    }
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Lock<S> {
    head: Head,
    state: UnsafeCell<S>,
}

// SAFETY: the lock hands the state to one thread at a time, as a mutex does.
unsafe impl<S: Send> Sync for Lock<S> {}

#[derive(Default)]
struct Head {
    /// `FREE`, `LOCKED`, or the owner.
    word: AtomicPtr<Owner>,
    /// It belongs to whoever has set the word to `LOCKED`.
    streak: UnsafeCell<Streak>,
}

#[derive(Default)]
struct Streak {
    /// Some bits of the address of the node that took the lock last, or zero.
    taker: u32,
    length: u16,
    revocations: u8,
}

/// It must not be kept across an `await`, where the node may change threads. It is not `Send`.
pub(crate) struct Guard<'a, S> {
    state: &'a UnsafeCell<S>,
    /// Clearing this word unlocks: it is the lock's own, or its owner's `holding`.
    held: &'a AtomicPtr<Owner>,
}

impl<S> Lock<S> {
    pub fn new(state: S) -> Self {
        let (head, state) = (Head::default(), UnsafeCell::new(state));
        Self { head, state }
    }

    #[inline(always)]
    pub fn lock(&self) -> Guard<'_, S> {
        let held = (self.head.enter_by_bias()).unwrap_or_else(|| self.head.enter_by_word());
        let state = &self.state;
        Guard { state, held }
    }
}

impl Head {
    fn address(&self) -> *mut Owner {
        ptr::from_ref(self).cast_mut().cast()
    }

    #[inline(always)]
    fn enter_by_bias(&self) -> Option<&AtomicPtr<Owner>> {
        let owner = Owner::current()?;
        // One word can speak for only one lock, so a second is taken the ordinary way.
        if !owner.holding.load(Relaxed).is_null() {
            return None;
        }
        owner.holding.store(self.address(), Release);
        barrier::light();
        if !ptr::eq(self.word.load(Relaxed), owner) {
            owner.holding.store(FREE, Release);
            return None;
        }
        Some(&owner.holding)
    }

    #[inline(never)]
    fn enter_by_word(&self) -> &AtomicPtr<Owner> {
        let revoked = self.try_take(FREE).is_err_and(|found| self.contend(found));
        let node = Owner::current();
        // SAFETY: this thread has set the word to `LOCKED`.
        let earned = (self.streak).with_mut(|streak| unsafe { &mut *streak }.extend(node, revoked));
        match node {
            Some(owner) if earned && owner.holding.load(Relaxed).is_null() => {
                owner.holding.store(self.address(), Release);
                self.word.store(ptr::from_ref(owner).cast_mut(), Release);
                &owner.holding
            }
            _ => &self.word,
        }
    }

    fn try_take(&self, from: *mut Owner) -> Result<*mut Owner, *mut Owner> {
        self.word.compare_exchange(from, LOCKED, Acquire, Relaxed)
    }

    /// Takes the word from whoever has it. Says whether that was an owner.
    #[cold]
    fn contend(&self, mut found: *mut Owner) -> bool {
        wait_until(|looks| {
            if found == LOCKED && looks == 0 {
                // Two threads that take turns move a cache line for each message. So a plain task
                // stands back for some microseconds, in which the other gets through a whole run.
                if Owner::current().is_none() {
                    back_off(LONGEST_SPIN);
                }
                return false;
            }
            let taken = self.try_take(if found == LOCKED { FREE } else { found });
            found = taken.unwrap_or_else(|other| other);
            taken.is_ok()
        });
        // SAFETY: a word that is neither `FREE` nor `LOCKED` was made from a static reference.
        let Some(owner) = (unsafe { found.as_ref() }) else {
            return false;
        };
        if !Owner::current().is_some_and(|own| ptr::eq(own, owner)) {
            owner.wait_to_leave(self.address());
        }
        true
    }
}

impl Streak {
    /// Says whether `node` has earned the bias.
    fn extend(&mut self, node: Option<&Owner>, revoked: bool) -> bool {
        let taker = (node.map_or(0, |node| ptr::from_ref(node).addr()) / size_of::<Owner>()) as u32;
        if revoked {
            (self.length, self.revocations) = (0, MOST_REVOCATIONS.min(self.revocations + 1));
        }
        if taker != self.taker {
            let crossed = u32::from(self.taker != 0);
            here().crossings.update(|count| count.wrapping_add(crossed));
            (self.taker, self.length) = (taker, 0);
        }
        self.length = self.length.saturating_add(1);
        self.length >= FIRST_STREAK << (2 * self.revocations) && barrier::is_available()
    }
}

/// A node answers while it waits, or two that revoke from each other would both need the barrier.
fn wait_until(mut condition: impl FnMut(u32) -> bool) {
    let mut looks = 0;
    while !condition(looks) {
        Owner::current().inspect(|own| own.answer());
        back_off(looks);
        looks = looks.saturating_add(1);
    }
}

impl<S> Drop for Guard<'_, S> {
    #[inline(always)]
    fn drop(&mut self) {
        self.held.store(FREE, Release);
    }
}

impl<S> Deref for Guard<'_, S> {
    type Target = S;

    #[inline(always)]
    fn deref(&self) -> &S {
        // SAFETY: the lock is held for as long as the guard lives.
        self.state.with_mut(|state| unsafe { &*state })
    }
}

impl<S> DerefMut for Guard<'_, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut S {
        // SAFETY: as above, and the guard is borrowed uniquely.
        self.state.with_mut(|state| unsafe { &mut *state })
    }
}
