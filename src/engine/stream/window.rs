//! Where the readers of a shared stream are. The messages between the slowest and the fastest are in
//! a *window*. A position counts the messages before it.

use std::collections::VecDeque;
use std::iter;
use std::task::{Poll, Waker, ready};

use super::{Receiver, channel::Kind};
use crate::engine::kernel::{context, here};

/// The most messages that are moved into the window at once.
const BATCH: usize = 256;

pub(super) struct Window<T> {
    pub source: Receiver<T>,
    pub first: u64,
    pub end: u64,
    /// The readers at each position from `first` on. A late subscriber starts beyond the messages
    /// that are still in the source.
    readers: VecDeque<usize>,
    pub all_readers: usize,
    limit: usize,
}

impl<T> Window<T> {
    pub fn new(source: Receiver<T>) -> Self {
        Self {
            limit: source.channel.capacity.max(1) as usize,
            source,
            first: 0,
            end: 0,
            readers: VecDeque::new(),
            all_readers: 0,
        }
    }

    /// How many more messages it may hold.
    pub fn space(&self) -> usize {
        self.limit - (self.end - self.first) as usize
    }

    /// The position for a new reader. It counts the messages to skip, so an urgent one must not pass them.
    pub fn seal(&self) -> u64 {
        let first = Some(self.source.channel.clone());
        let joined = iter::successors(first, |channel| channel.state.lock().rest());
        let queued = joined.map(|channel| channel.state.lock().seal(channel.kind));
        self.end + (self.source.batch_len() + queued.sum::<usize>()) as u64
    }

    pub fn readers_at(&mut self, position: u64) -> &mut usize {
        let index = (position - self.first) as usize;
        if index >= self.readers.len() {
            self.readers.resize(index + 1, 0);
        }
        &mut self.readers[index]
    }

    /// Moves messages from the source to `messages`. Gives `false` at its end.
    pub fn poll_extend(&mut self, messages: &mut VecDeque<T>, waker: &Waker) -> Poll<bool> {
        // An urgent message overtakes only what is still in the source.
        let is_inbox = self.source.channel.kind == Kind::Inbox;
        let batch = if is_inbox { 1 } else { BATCH };
        let Some(more) = self.space().min(batch).checked_sub(1) else {
            return Poll::Pending;
        };
        if messages.is_empty() {
            messages.shrink_to(4 * BATCH);
            self.readers.shrink_to(4 * BATCH);
        }
        // No one reader waits on the source, so no scope should hear of it.
        let _unrecorded = context::scoped(&here().watch, None);
        let Some(first) = ready!(self.source.fetch::<false>(waker, None)) else {
            return Poll::Ready(false);
        };
        messages.push_back(first);
        messages.extend(iter::from_fn(|| self.source.take_queued()).take(more));
        self.end = self.first + messages.len() as u64;
        Poll::Ready(true)
    }

    /// Whether every reader has passed the first message.
    pub fn is_passed(&self) -> bool {
        self.first < self.end && self.readers.front().is_none_or(|count| *count == 0)
    }

    pub fn pop_passed(&mut self, messages: &mut VecDeque<T>) -> Option<T> {
        let message = messages.pop_front_if(|_| self.is_passed())?;
        self.readers.pop_front();
        self.first += 1;
        Some(message)
    }
}
