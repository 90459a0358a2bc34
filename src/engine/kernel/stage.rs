//! A buffer that one node at a time may lease, and then fill with no atomic read-modify-write.
//!
//! The lease word holds `VACANT` or the holder's key, and in its lowest bit an alert, which makes
//! the holder's next [`Stage::push`] fail and so sends it through the stream's lock. Only the
//! holder touches the buffer. That is exclusive because at most one thread runs a node at any
//! moment, and [`context::node_key`] gives a node's key to that thread alone.

#![allow(unsafe_code)]

use std::mem;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::context::{self, NO_NODE};
use super::sync::{AtomicUsize, UnsafeCell};

const VACANT: usize = 0;
const ALERT: usize = 1;

pub(crate) struct Stage<T> {
    lease: AtomicUsize,
    batch: UnsafeCell<Vec<T>>,
}

// SAFETY: only the holder of the lease reaches the buffer, and the lease passes between threads
// with release and acquire.
unsafe impl<T: Send> Sync for Stage<T> {}

impl<T> Stage<T> {
    pub fn new() -> Self {
        Self {
            lease: AtomicUsize::new(VACANT),
            batch: UnsafeCell::new(Vec::new()),
        }
    }

    /// Stages a message, if this node holds the lease, there is room and no alert is raised.
    #[inline(always)]
    pub fn push(&self, message: T) -> Result<(), T> {
        if self.lease.load(Relaxed) != context::node_key() {
            return Err(message);
        }
        self.batch.with_mut(|batch| {
            // SAFETY: this thread holds the lease, and nothing below can call back into the stage.
            let batch = unsafe { &mut *batch };
            if batch.len() == batch.capacity() {
                return Err(message);
            }
            batch.push(message);
            Ok(())
        })
    }

    #[inline]
    pub fn is_leased(&self) -> bool {
        self.lease.load(Relaxed) != VACANT
    }

    /// Leases the stage to this thread's node, if it is vacant, with `buffer` to fill.
    pub fn lease(&self, buffer: Vec<T>) {
        let key = context::node_key();
        if key != NO_NODE
            && self
                .lease
                .compare_exchange(VACANT, key, Acquire, Relaxed)
                .is_ok()
        {
            drop(self.swap_buffer(buffer));
        }
    }

    /// Ends the lease and returns what was staged, if this thread's node is the holder.
    pub fn vacate(&self) -> Option<Vec<T>> {
        let batch = self.swap_buffer(Vec::new())?;
        self.lease.store(VACANT, Release);
        Some(batch)
    }

    fn swap_buffer(&self, buffer: Vec<T>) -> Option<Vec<T>> {
        let holding = self.lease.load(Relaxed) & !ALERT == context::node_key();
        if !holding {
            return None;
        }
        self.batch.with_mut(|batch| {
            // SAFETY: this thread holds the lease.
            Some(mem::replace(unsafe { &mut *batch }, buffer))
        })
    }

    /// Asks the holder, if there is one, to hand its batch over at its next send.
    pub fn alert(&self) {
        let raise = |lease| (lease != VACANT).then_some(lease | ALERT);
        let _ = self.lease.fetch_update(Relaxed, Relaxed, raise);
    }
}
