//! How many more messages and variables the running goal may handle before it has to yield, and
//! whether its poll needs clearing up after.

use std::cell::Cell;

use super::sync::per_thread;

/// The fuel for one poll: enough to pay for the switch many times over, and a few microseconds of
/// the engine's own work.
pub(crate) const QUANTUM: u32 = 1024;

per_thread! {
    static FUEL: Cell<u32> = Cell::new(0);
    static WITHHELD: Cell<u32> = Cell::new(0);
    /// The poll may leave something behind for the scheduler to clear up.
    static NEEDS_CLEAN_UP: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub(crate) fn left() -> u32 {
    FUEL.with(Cell::get)
}

#[inline(always)]
pub(crate) fn set(amount: u32) {
    FUEL.with(|fuel| fuel.set(amount));
}

/// Takes the fuel away until [`restore`], so that the next operation takes its slow path.
pub(super) fn withhold() {
    WITHHELD.with(|withheld| withheld.set(withheld.get() + FUEL.with(Cell::take)));
}

pub(super) fn restore() {
    set(left() + WITHHELD.with(Cell::take));
}

/// Takes the fuel away for good, from a goal that has made a superior runnable.
pub(super) fn forfeit() {
    set(0);
    WITHHELD.with(Cell::take);
}

#[inline(always)]
pub(super) fn needs_clean_up() -> bool {
    NEEDS_CLEAN_UP.with(Cell::get)
}

pub(super) fn set_needs_clean_up(needed: bool) {
    NEEDS_CLEAN_UP.with(|flag| flag.set(needed));
}
