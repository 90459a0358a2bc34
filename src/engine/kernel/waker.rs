//! A goal's waker is its address, a node and a slot, packed where a pointer would be.
//!
//! It owns nothing, so cloning and dropping it are free. It may outlive its goal and wake whichever
//! goal has the slot by then, which costs that goal one spurious poll.

#![allow(unsafe_code)]

use std::ptr;
use std::task::{RawWaker, RawWakerVTable, Waker};

use super::{context, mailbox};

const SLOT_BITS: u32 = if usize::BITS >= 64 { 32 } else { 22 };
pub(super) const MAX_SLOT: usize = (1 << SLOT_BITS) - 1;
pub(super) const MAX_NODE: usize = (usize::MAX >> SLOT_BITS) - 1;

static VTABLE: RawWakerVTable = RawWakerVTable::new(clone, wake, wake, |_| ());

#[inline]
pub(super) fn for_goal(node: usize, slot: u32) -> Waker {
    let address = ptr::without_provenance(node << SLOT_BITS | slot as usize);
    // SAFETY: the table's functions never dereference the address, and are safe on any thread.
    unsafe { Waker::new(address, &VTABLE) }
}

#[inline]
pub(super) fn is_for_goal(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &VTABLE)
}

fn clone(address: *const ()) -> RawWaker {
    RawWaker::new(address, &VTABLE)
}

fn wake(address: *const ()) {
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
