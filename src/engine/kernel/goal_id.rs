//! Where a goal is: the number of its node, and its slot there.

use std::num::NonZeroUsize;

const BITS: u32 = if usize::BITS >= 64 { 48 } else { 32 };
const SLOT_BITS: u32 = if usize::BITS >= 64 { 28 } else { 22 };

pub(super) const MAX_SLOT: usize = (1 << SLOT_BITS) - 1;
pub(super) const MAX_NODE: usize = (1 << (BITS - SLOT_BITS)) - 1;

/// It fits where a pointer would. Nodes are numbered from one, so it is never zero.
///
/// It may outlive its goal, and then means whichever goal has the slot. So it serves only for
/// requests that do a stranger no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GoalId(NonZeroUsize);

/// An `Option<GoalId>` that fits in a variable's padding.
#[derive(Clone, Copy, Default)]
pub(crate) struct PackedGoalId([u8; 6]);

impl GoalId {
    #[inline]
    pub(super) fn new(node: usize, slot: u32) -> Self {
        Self::from_bits(node << SLOT_BITS | slot as usize).expect("nodes are numbered from one")
    }

    /// For the id of a node's first slot: that of another.
    #[inline]
    pub(super) fn with_slot(self, slot: u32) -> Self {
        Self(self.0 | slot as usize)
    }

    #[inline]
    pub(super) fn from_bits(bits: usize) -> Option<Self> {
        NonZeroUsize::new(bits).map(Self)
    }

    #[inline]
    pub fn bits(self) -> usize {
        self.0.get()
    }

    #[inline]
    pub(super) fn node(self) -> usize {
        self.bits() >> SLOT_BITS
    }

    #[inline]
    pub(super) fn slot(self) -> u32 {
        (self.bits() & MAX_SLOT) as u32
    }
}

impl PackedGoalId {
    #[inline]
    pub fn new(goal: Option<GoalId>) -> Self {
        let [bytes @ .., _, _] = (goal.map_or(0, GoalId::bits) as u64).to_le_bytes();
        Self(bytes)
    }

    pub fn get(self) -> Option<GoalId> {
        let [a, b, c, d, e, f] = self.0;
        GoalId::from_bits(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]) as usize)
    }
}
