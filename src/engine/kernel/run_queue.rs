//! The runnable goals of a node: strictly by priority, and first in, first out within one.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

/// Most programs use one priority at a time, so the highest level is kept out of the map.
#[derive(Default)]
pub(super) struct RunQueue {
    top: VecDeque<u32>,
    top_priority: u32,
    /// Levels below `top_priority`, none of them empty.
    lower: BTreeMap<u32, VecDeque<u32>>,
    /// An emptied level, kept so that two priorities can alternate without allocating.
    spare: VecDeque<u32>,
}

impl RunQueue {
    #[inline]
    pub fn push(&mut self, slot: u32, priority: u32) {
        if priority == self.top_priority {
            self.top.push_back(slot);
        } else {
            self.push_on_other_level(slot, priority);
        }
    }

    #[cold]
    fn push_on_other_level(&mut self, slot: u32, priority: u32) {
        if priority < self.top_priority {
            let level = self
                .lower
                .entry(priority)
                .or_insert_with(|| mem::take(&mut self.spare));
            return level.push_back(slot);
        }
        if !self.top.is_empty() {
            let level = mem::replace(&mut self.top, mem::take(&mut self.spare));
            self.lower.insert(self.top_priority, level);
        }
        self.top_priority = priority;
        self.top.push_back(slot);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        self.top.pop_front().or_else(|| self.highest()?.pop_front())
    }

    /// The highest level that has a goal.
    #[inline]
    pub fn highest(&mut self) -> Option<&mut VecDeque<u32>> {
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
