//! The runnable goals of a node: strictly by priority, and first in, first out within one.

use std::collections::BTreeMap;
use std::mem;

/// A queue of slots. It moves them down when it is full, which spares each push and pop the
/// wrapping of an index.
#[derive(Default)]
pub(super) struct Level {
    slots: Vec<u32>,
    head: usize,
}

impl Level {
    const LEAST_SPACE: usize = 32;

    pub fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.slots[self.head..]
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.head == self.slots.len()
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.slots.len() == self.slots.capacity()
    }

    #[inline]
    fn push(&mut self, slot: u32) {
        if self.is_full() {
            self.make_space();
        }
        self.slots.push(slot);
    }

    #[cold]
    fn make_space(&mut self) {
        self.slots.drain(..mem::take(&mut self.head));
        self.slots.reserve(self.slots.len().max(Self::LEAST_SPACE));
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        let slot = *self.slots.get(self.head)?;
        self.head += 1;
        Some(slot)
    }

    pub fn retain(&mut self, keep: impl FnMut(&u32) -> bool) {
        self.slots.drain(..mem::take(&mut self.head));
        self.slots.retain(keep);
    }
}

/// Most programs use one priority at a time, so the highest level is kept out of the map.
#[derive(Default)]
pub(super) struct RunQueue {
    top: Level,
    top_priority: u32,
    /// Levels below `top_priority`, none of them empty.
    lower: BTreeMap<u32, Level>,
    /// An emptied level, kept so that two priorities can alternate without allocating.
    spare: Level,
}

impl RunQueue {
    #[inline]
    pub fn push(&mut self, slot: u32, priority: u32) {
        if priority == self.top_priority {
            self.top.push(slot);
        } else {
            self.push_on_other_level(slot, priority);
        }
    }

    /// Pushes, if that takes no allocation and no other level.
    #[inline(always)]
    pub fn try_push(&mut self, slot: u32, priority: u32) -> bool {
        let fits = priority == self.top_priority && !self.top.is_full();
        if fits {
            self.top.push(slot);
        }
        fits
    }

    #[cold]
    fn push_on_other_level(&mut self, slot: u32, priority: u32) {
        if priority < self.top_priority {
            let level = self
                .lower
                .entry(priority)
                .or_insert_with(|| mem::take(&mut self.spare));
            return level.push(slot);
        }
        if !self.top.is_empty() {
            let level = mem::replace(&mut self.top, mem::take(&mut self.spare));
            self.lower.insert(self.top_priority, level);
        }
        self.top_priority = priority;
        self.top.push(slot);
    }

    /// Gives nothing once the top level is empty, until [`highest`](Self::highest) finds the next.
    #[inline(always)]
    pub fn pop_from_top(&mut self) -> Option<u32> {
        self.top.pop()
    }

    /// The highest level that has a goal.
    #[inline]
    pub fn highest(&mut self) -> Option<&mut Level> {
        if self.top.is_empty() {
            (!self.lower.is_empty()).then(|| self.descend())??;
        }
        Some(&mut self.top)
    }

    #[cold]
    fn descend(&mut self) -> Option<()> {
        let (priority, level) = self.lower.pop_last()?;
        self.top_priority = priority;
        self.spare = mem::replace(&mut self.top, level);
        Some(())
    }
}
