//! The runnable goals of a node: strictly by priority, and first in, first out within one.
//!
//! The exception is a *fresh* goal, which a goal has spawned through a set of nodes and which has
//! yet to start. It takes a turn in the line like any other, but that turn goes to the newest fresh
//! goal. So a tree of goals grows depth first, and its oldest branches are left for other nodes.

use std::collections::{BTreeMap, VecDeque};
use std::{iter, mem};

use super::job::Job;

/// Another node takes at most this many goals at once, and looks no further along the line.
const MOST_STOLEN: usize = 256;

/// The goals of one priority.
#[derive(Default)]
struct Level {
    /// `None` is the turn of a fresh goal. It is skipped if other nodes have taken them all.
    line: VecDeque<Option<Job>>,
    fresh: VecDeque<Job>,
}

/// Most programs use one priority at a time, so the highest level is kept out of the map.
#[derive(Default)]
pub(super) struct RunQueue {
    top: Level,
    top_priority: u32,
    /// Levels below `top_priority`.
    lower: BTreeMap<u32, Level>,
    /// An emptied level, kept so that two priorities can alternate without allocating.
    spare: Level,
    /// The fresh goals of all levels.
    pub fresh: usize,
    /// Set once in each of the node's turns, or newer fresh goals could pass the oldest for ever.
    pub oldest_first: bool,
}

impl RunQueue {
    #[inline(always)]
    pub fn push(&mut self, job: Job, priority: u32) {
        self.level(priority).line.push_back(Some(job));
    }

    pub fn push_fresh(&mut self, job: Job, priority: u32) {
        let level = self.level(priority);
        level.line.push_back(None);
        level.fresh.push_back(job);
        self.fresh += 1;
    }

    fn level(&mut self, priority: u32) -> &mut Level {
        match priority == self.top_priority {
            true => &mut self.top,
            false => self.other_level(priority),
        }
    }

    #[cold]
    fn other_level(&mut self, priority: u32) -> &mut Level {
        if priority < self.top_priority {
            return (self.lower.entry(priority)).or_insert_with(|| mem::take(&mut self.spare));
        }
        if !self.top.line.is_empty() {
            let level = mem::replace(&mut self.top, mem::take(&mut self.spare));
            self.lower.insert(self.top_priority, level);
        }
        self.top_priority = priority;
        &mut self.top
    }

    /// Gives nothing once the top level is empty, until [`descend`](Self::descend) finds the next.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Job> {
        self.top.line.pop_front()?.or_else(|| self.pop_fresh())
    }

    fn pop_fresh(&mut self) -> Option<Job> {
        let Level { line, fresh } = &mut self.top;
        let job = match mem::take(&mut self.oldest_first) {
            true => fresh.pop_front(),
            false => fresh.pop_back(),
        };
        self.fresh -= usize::from(job.is_some());
        job.or_else(|| iter::from_fn(|| line.pop_front()).find_map(|job| job))
    }

    /// Goes on to the next level if the top one is empty. Says whether a goal may be runnable.
    pub fn descend(&mut self) -> bool {
        if self.top.line.is_empty()
            && let Some((priority, level)) = self.lower.pop_last()
        {
            self.top_priority = priority;
            self.spare = mem::replace(&mut self.top, level);
        }
        !self.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.top.line.is_empty() && self.lower.is_empty()
    }

    /// The line of the top level, for a node that has no fresh goals to shuffle.
    pub fn line(&mut self) -> &mut VecDeque<Option<Job>> {
        &mut self.top.line
    }

    /// Takes goals of one priority, the highest that has any to give: the older half of the fresh
    /// ones, or else every second one that `may_move`.
    pub fn split_off(&mut self, may_move: impl Fn(Job) -> bool) -> Vec<Job> {
        for Level { line, fresh } in iter::chain([&mut self.top], self.lower.values_mut().rev()) {
            let mut taken = Vec::from_iter(fresh.drain(..fresh.len().div_ceil(2).min(MOST_STOLEN)));
            self.fresh -= taken.len();
            if taken.is_empty() {
                let mut front = Vec::from_iter(line.drain(..line.len().min(MOST_STOLEN)));
                let mut second = [true, false].into_iter().cycle();
                let leaves =
                    |it: &mut Option<Job>| it.is_some_and(&may_move) && second.next() == Some(true);
                taken.extend(front.extract_if(.., leaves).flatten());
                front.into_iter().rev().for_each(|it| line.push_front(it));
            }
            if !taken.is_empty() {
                return taken;
            }
        }
        Vec::new()
    }
}
