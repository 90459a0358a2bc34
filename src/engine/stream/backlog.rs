//! The unread messages of a stream, in batches that the receiver takes whole.

use std::collections::VecDeque;
use std::mem;

/// The most messages in a batch. It spreads the cost of a lock and an allocation thinly, and is
/// also how far a receiver runs on before it looks whether it should yield.
pub(super) const BATCH: usize = 256;

/// With more unread messages than this, the receiver has fallen behind.
const LONG: usize = 4 * BATCH;

pub(super) struct Backlog<T> {
    /// The batch that single messages are added to.
    newest: VecDeque<T>,
    /// The batches before it, oldest first. None is empty.
    older: VecDeque<VecDeque<T>>,
    length: usize,
    /// A buffer that the receiver has emptied, for the sender to fill again.
    spare: Vec<T>,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self {
            newest: VecDeque::new(),
            older: VecDeque::new(),
            length: 0,
            spare: Vec::new(),
        }
    }
}

impl<T> Backlog<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn is_long(&self) -> bool {
        self.length > LONG
    }

    #[inline]
    pub fn push(&mut self, message: T) {
        if self.newest.len() >= BATCH {
            self.start_batch();
        }
        self.newest.push_back(message);
        self.length += 1;
    }

    #[cold]
    fn start_batch(&mut self) {
        let fresh = self.buffer(BATCH).into();
        self.older.push_back(mem::replace(&mut self.newest, fresh));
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
        self.length += batch.len();
        self.older.push_back(batch.into());
    }

    /// An empty buffer with room for at least `capacity` messages.
    pub fn buffer(&mut self, capacity: usize) -> Vec<T> {
        let mut buffer = mem::take(&mut self.spare);
        buffer.reserve_exact(capacity);
        buffer
    }

    /// Moves the oldest batch to the receiver's buffer, which must be empty.
    #[inline]
    pub fn take_batch(&mut self, buffer: &mut VecDeque<T>) {
        match self.older.pop_front() {
            Some(batch) => self.spare = mem::replace(buffer, batch).into(),
            None => mem::swap(buffer, &mut self.newest),
        }
        self.length -= buffer.len();
    }

    /// Moves the oldest message, if there is one, to the receiver's buffer.
    #[inline]
    pub fn take_one(&mut self, buffer: &mut VecDeque<T>) {
        let oldest = self.older.front_mut().unwrap_or(&mut self.newest);
        let Some(message) = oldest.pop_front() else {
            return;
        };
        buffer.push_back(message);
        self.length -= 1;
        if let Some(emptied) = self.older.pop_front_if(|batch| batch.is_empty()) {
            self.spare = emptied.into();
        }
    }

    /// Undoes [`take_one`](Self::take_one).
    pub fn put_back(&mut self, message: T) {
        self.older
            .front_mut()
            .unwrap_or(&mut self.newest)
            .push_front(message);
        self.length += 1;
    }
}
