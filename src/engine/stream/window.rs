//! The messages of a shared stream that lie between its slowest reader and its fastest.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

/// The most messages that are moved into the window at once.
pub(super) const BATCH: usize = 256;

/// A position counts the messages before it.
pub(super) struct Window<T> {
    entries: VecDeque<Entry<T>>,
    first: u64,
    /// The number of readers at each position from the end on. A late subscriber starts beyond the
    /// messages that are still in the source.
    beyond: BTreeMap<u64, usize>,
    pub readers: usize,
    limit: usize,
}

struct Entry<T> {
    /// Absent while a reader tests or clones it. That runs a user's code, so the lock is not held,
    /// and the message need not be `Sync`, so readers take turns.
    message: Option<T>,
    /// The readers that will read it next.
    readers: usize,
}

/// What a reader finds at its position.
pub(super) enum Found<T> {
    /// It must be [put back](Window::put_back), unless nobody else will read it.
    Message {
        message: T,
        last_reader: bool,
    },
    InUse,
    Nothing,
}

impl<T> Window<T> {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: VecDeque::new(),
            first: 0,
            beyond: BTreeMap::new(),
            readers: 0,
            limit,
        }
    }

    #[inline]
    pub fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    /// How many more messages it may hold.
    #[inline]
    pub fn space(&self) -> usize {
        self.limit - self.entries.len()
    }

    #[inline]
    fn entry(&mut self, position: u64) -> Option<&mut Entry<T>> {
        self.entries.get_mut((position - self.first) as usize)
    }

    pub fn add_reader(&mut self, position: u64) {
        self.readers += 1;
        match self.entry(position) {
            Some(entry) => entry.readers += 1,
            None => self.add_beyond(position),
        }
    }

    pub fn remove_reader(&mut self, position: u64) {
        self.readers -= 1;
        match self.entry(position) {
            Some(entry) => entry.readers -= 1,
            None => {
                if let Some(count @ 2..) = self.beyond.remove(&position) {
                    self.beyond.insert(position, count - 1);
                }
            }
        }
    }

    /// Moves a reader past its message. Says whether every reader has now passed the oldest.
    #[inline]
    pub fn advance(&mut self, position: u64) -> bool {
        let index = (position - self.first) as usize;
        match self.entries.get_mut(index + 1) {
            Some(next) => next.readers += 1,
            None => self.add_beyond(position + 1),
        }
        let left = &mut self.entries[index].readers;
        *left -= 1;
        index == 0 && *left == 0
    }

    #[cold]
    fn add_beyond(&mut self, position: u64) {
        *self.beyond.entry(position).or_default() += 1;
    }

    pub fn push(&mut self, message: T) {
        let end = self.end();
        let waiting = self.beyond.first_entry().filter(|it| *it.key() == end);
        self.entries.push_back(Entry {
            message: Some(message),
            readers: waiting.map_or(0, |waiting| waiting.remove()),
        });
    }

    #[inline]
    pub fn take(&mut self, position: u64) -> Found<T> {
        let is_first = position == self.first;
        let Some(entry) = self.entry(position) else {
            return Found::Nothing;
        };
        let last_reader = is_first && entry.readers == 1;
        (entry.message.take()).map_or(Found::InUse, |message| Found::Message {
            message,
            last_reader,
        })
    }

    #[inline]
    pub fn put_back(&mut self, position: u64, message: T) {
        let entry = self.entry(position).expect("its reader is still there");
        // It is empty, and forgetting that saves a test for a destructor.
        mem::forget(entry.message.replace(message));
    }

    /// Removes the oldest entry if every reader has passed it. Its message may have been taken.
    #[inline]
    pub fn pop_passed(&mut self) -> Option<Option<T>> {
        let entry = self.entries.pop_front_if(|entry| entry.readers == 0)?;
        self.first += 1;
        if self.entries.is_empty() {
            self.entries.shrink_to(4 * BATCH);
        }
        Some(entry.message)
    }
}
