//! A mutex that costs no atomic read-modify-write while one node alone uses it.
//!
//! A node that takes the mutex many times in a row becomes the lock's *owner*. From then on it
//! takes the lock with plain stores and loads: it writes the lock's address to its own `holding`
//! word, and checks that it is still the owner. Anyone else takes the mutex and *revokes* the bias:
//! it clears the owner, and waits until `holding` shows another address.
//!
//! # Why the two never overlap
//!
//! Each side writes one word and then reads the other's, so the race to fear is that both read
//! stale values. The revoker rules that out in one of three ways, the cheapest first:
//!
//! 1. The node runs no goal now. It will lock its mailbox before it does, as the revoker has.
//! 2. The node locks its mailbox between two polls, as asked, within a few microseconds.
//! 3. The node is in a long poll, or blocked. The revoker runs the heavy half of a [`barrier`],
//!    whose light half stands between the owner's write and its read.
//!
//! So nothing waits for a poll to end, and the bias changes nothing that a program can observe.
//! Each revocation makes the next bias harder to earn, which keeps them rare.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::lock::{Lock, LockGuard};
use super::mailbox::Mailbox;
use super::sync::{AtomicPtr, AtomicUsize, UnsafeCell, back_off};
use super::{barrier, context, watch};

/// How many times in a row a node takes the mutex to earn a bias, before any penalty.
const STREAK: usize = if cfg!(klique_loom) { 1 } else { 8 };

/// After a streak this long, a bias has paid for its revocation.
const MOST_PENALTY: usize = 1 << 14;

/// How often a revoker looks for the owner's visit to its mailbox before it runs the barrier.
const LOOKS_FOR_VISIT: u32 = if cfg!(klique_loom) { 1 } else { 96 };

#[repr(C)]
pub(crate) struct BiasedLock<S> {
    /// Null or a node's mailbox. It changes only under the mutex.
    owner: AtomicPtr<Mailbox>,
    mutex: Lock<Streak>,
    state: UnsafeCell<S>,
}

// SAFETY: the lock hands the state to one thread at a time, as a mutex does.
unsafe impl<S: Send> Sync for BiasedLock<S> {}

#[derive(Default)]
struct Streak {
    /// The number of the node that took the mutex last, or zero.
    node: u32,
    length: u32,
    revocations: u8,
}

/// It must not be kept across an `await`, where the node may change threads. It is not `Send`.
pub(crate) struct Guard<'a, S, How = Either<'a>> {
    state: *mut S,
    #[cfg(klique_loom)]
    cell: &'a UnsafeCell<S>,
    _lock: std::marker::PhantomData<&'a mut S>,
    _how: How,
}

pub(crate) struct ByBias(&'static AtomicUsize);

pub(crate) struct Either<'a> {
    _bias: Option<ByBias>,
    _mutex: Option<LockGuard<'a, Streak>>,
}

impl<S> BiasedLock<S> {
    pub fn new(state: S) -> Self {
        Self {
            owner: AtomicPtr::new(ptr::null_mut()),
            mutex: Lock::new(Streak::default()),
            state: UnsafeCell::new(state),
        }
    }

    /// Takes the lock if that is free of cost.
    #[inline(always)]
    pub fn lock_if_owner(&self) -> Option<Guard<'_, S, ByBias>> {
        enter(&self.owner).map(|bias| self.guard(bias))
    }

    #[inline]
    pub fn lock(&self) -> Guard<'_, S> {
        let _bias = enter(&self.owner);
        let _mutex = _bias.is_none().then(|| acquire(&self.owner, &self.mutex));
        self.guard(Either { _bias, _mutex })
    }

    #[inline(always)]
    fn guard<How>(&self, _how: How) -> Guard<'_, S, How> {
        Guard {
            state: self.state.with_mut(|state| state),
            #[cfg(klique_loom)]
            cell: &self.state,
            _lock: std::marker::PhantomData,
            _how,
        }
    }
}

#[inline(always)]
fn enter(owner: &AtomicPtr<Mailbox>) -> Option<ByBias> {
    let node = context::node()?;
    let holding = &node.bias.holding;
    // One word can speak for only one lock, so a second goes by its mutex.
    if holding.load(Relaxed) != 0 {
        return None;
    }
    holding.store(ptr::from_ref(owner).addr(), Release);
    let bias = ByBias(holding);
    barrier::light();
    ptr::eq(owner.load(Relaxed), node).then_some(bias)
}

fn acquire<'a>(owner: &AtomicPtr<Mailbox>, mutex: &'a Lock<Streak>) -> LockGuard<'a, Streak> {
    let mut streak = mutex.lock();
    if !owner.load(Relaxed).is_null() || context::is_in_node() {
        update_bias(owner, &mut streak);
    } else {
        streak.node = 0;
    }
    streak
}

fn update_bias(owner: &AtomicPtr<Mailbox>, streak: &mut Streak) {
    // SAFETY: the owner is null or a mailbox, and those are never freed.
    if let Some(node) = unsafe { owner.load(Relaxed).as_ref() } {
        revoke(owner, node, streak);
    }
    let Some(node) = context::node() else {
        streak.node = 0;
        return;
    };
    if streak.node != node.number() as u32 {
        (streak.node, streak.length) = (node.number() as u32, 0);
    }
    streak.length = streak.length.wrapping_add(1);
    if streak.length as usize >= STREAK << streak.revocations {
        consider_bias(owner, node, streak);
    }
}

fn consider_bias(owner: &AtomicPtr<Mailbox>, node: &'static Mailbox, streak: &Streak) {
    let penalty = node.bias.penalty.load(Relaxed);
    // The owner's fast paths record nothing. And a node that holds another lock by its bias would
    // only have to revoke this one from itself.
    let suits = !watch::is_on() && node.bias.holding.load(Relaxed) == 0;
    if streak.length as usize >= penalty && suits && barrier::is_available() {
        node.bias.penalty.store(penalty - penalty / 8, Relaxed);
        owner.store(ptr::from_ref(node).cast_mut(), Relaxed);
    }
}

#[cold]
fn revoke(owner: &AtomicPtr<Mailbox>, node: &Mailbox, streak: &mut Streak) {
    owner.store(ptr::null_mut(), Relaxed);
    let is_ours = context::is_running(node.number());
    if !is_ours && let Some(visited) = node.request_visit() {
        wait_until(|looks| visited() || looks >= LOOKS_FOR_VISIT && barrier::heavy());
        if streak.revocations == 0 {
            let penalty = (2 * node.bias.penalty.load(Relaxed)).clamp(STREAK, MOST_PENALTY);
            node.bias.penalty.store(penalty, Relaxed);
        }
    }
    wait_until(|_| node.bias.holding.load(Acquire) != ptr::from_ref(owner).addr());
    streak.length = 0;
    streak.revocations = (streak.revocations + 3).min(MOST_PENALTY.ilog2() as u8);
}

fn wait_until(mut condition: impl FnMut(u32) -> bool) {
    let mut looks = 0;
    while !condition(looks) {
        back_off(looks);
        looks = looks.saturating_add(1);
    }
}

impl<S> Guard<'_, S> {
    /// Whether the lock was free of cost.
    #[inline]
    pub fn is_by_bias(&self) -> bool {
        self._how._bias.is_some()
    }
}

impl Drop for ByBias {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Release);
    }
}

/// Shows loom that the state was in use until now.
#[cfg(klique_loom)]
impl<S, How> Drop for Guard<'_, S, How> {
    fn drop(&mut self) {
        self.cell.with_mut(|_| ());
    }
}

impl<S, How> Deref for Guard<'_, S, How> {
    type Target = S;

    #[inline(always)]
    fn deref(&self) -> &S {
        // SAFETY: the lock is held for as long as the guard lives.
        unsafe { &*self.state }
    }
}

impl<S, How> DerefMut for Guard<'_, S, How> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut S {
        // SAFETY: as above, and the guard is borrowed uniquely.
        unsafe { &mut *self.state }
    }
}
