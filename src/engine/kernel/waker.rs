//! A goal's waker is its address, a node and a slot, packed where a pointer would be.
//!
//! It owns nothing, so cloning and dropping it are free. It may outlive its goal and wake whichever
//! goal has the slot by then, which costs that goal one spurious poll.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr;
use std::task::{RawWaker, RawWakerVTable, Waker};

use super::{context, mailbox};

const SLOT_BITS: u32 = if usize::BITS >= 64 { 32 } else { 22 };
pub(super) const MAX_SLOT: usize = (1 << SLOT_BITS) - 1;
pub(super) const MAX_NODE: usize = (usize::MAX >> SLOT_BITS) - 1;

static VTABLE: RawWakerVTable = RawWakerVTable::new(raw, wake_address, wake_address, |_| ());

#[inline]
fn raw(address: *const ()) -> RawWaker {
    RawWaker::new(address, &VTABLE)
}

#[inline]
fn at(address: *const ()) -> Waker {
    // SAFETY: the table's functions never dereference the address, and are safe on any thread.
    unsafe { Waker::from_raw(raw(address)) }
}

#[inline]
pub(super) fn for_goal(node: usize, slot: u32) -> ManuallyDrop<Waker> {
    ManuallyDrop::new(at(ptr::without_provenance(
        node << SLOT_BITS | slot as usize,
    )))
}

#[inline]
pub(super) fn is_for_goal(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &VTABLE)
}

/// Clones any waker, and a goal's without an indirect call.
#[inline]
pub(crate) fn clone(waker: &Waker) -> Waker {
    if is_for_goal(waker) {
        at(waker.data())
    } else {
        waker.clone()
    }
}

/// Wakes any waker, and a goal's without an indirect call.
#[inline(always)]
pub(crate) fn wake(waker: Option<Waker>) {
    match waker {
        Some(waker) if is_for_goal(&waker) => wake_address(ManuallyDrop::new(waker).data()),
        Some(waker) => waker.wake(),
        None => {}
    }
}

fn wake_address(address: *const ()) {
    let (node, slot) = (
        address.addr() >> SLOT_BITS,
        (address.addr() & MAX_SLOT) as u32,
    );
    if context::is_running(node) {
        context::with_table(|table| table.wake(slot));
    } else {
        mailbox::wake(node, slot);
    }
}
