//! The unread messages of a stream, in batches that the receiver takes whole.

use std::collections::VecDeque;
use std::mem;

/// The most messages in a batch. It spreads the cost of a lock and an allocation thinly, and is
/// also how far a receiver runs on before it looks whether it should yield.
pub(super) const BATCH: usize = 256;

pub(super) struct Backlog<T> {
    /// The batch that single messages are added to.
    newest: VecDeque<T>,
    /// The batches before it, oldest first. None is empty.
    older: VecDeque<VecDeque<T>>,
    /// A buffer that the receiver has emptied, for the sender to fill again.
    spare: Vec<T>,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self {
            newest: VecDeque::new(),
            older: VecDeque::new(),
            spare: Vec::new(),
        }
    }
}

impl<T> Backlog<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.newest.is_empty() && self.older.is_empty()
    }

    #[inline]
    pub fn push(&mut self, message: T) {
        if self.newest.len() >= BATCH {
            let fresh = self.buffer(BATCH).into();
            self.older.push_back(mem::replace(&mut self.newest, fresh));
        }
        self.newest.push_back(message);
    }

    pub fn push_batch(&mut self, mut batch: Vec<T>) {
        if batch.len() <= batch.capacity() / 2 {
            // Queueing half-empty buffers would waste memory.
            batch.drain(..).for_each(|message| self.push(message));
            self.spare = batch;
            return;
        }
        if !self.newest.is_empty() {
            self.older.push_back(mem::take(&mut self.newest));
        }
        self.older.push_back(batch.into());
    }

    /// An empty buffer with room for at least `capacity` messages.
    pub fn buffer(&mut self, capacity: usize) -> Vec<T> {
        let mut buffer = mem::take(&mut self.spare);
        buffer.reserve_exact(capacity);
        buffer
    }

    /// Exchanges the oldest batch for the receiver's `emptied` one.
    #[inline]
    pub fn take_batch(&mut self, emptied: &mut VecDeque<T>) {
        match self.older.pop_front() {
            Some(batch) => self.spare = mem::replace(emptied, batch).into(),
            None => mem::swap(emptied, &mut self.newest),
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        let Some(oldest) = self.older.front_mut() else {
            return self.newest.pop_front();
        };
        let message = oldest.pop_front();
        if oldest.is_empty() {
            self.spare = self.older.pop_front()?.into();
        }
        message
    }

    /// Undoes a [`pop`](Self::pop).
    pub fn put_back(&mut self, message: T) {
        self.older
            .front_mut()
            .unwrap_or(&mut self.newest)
            .push_front(message);
    }
}
