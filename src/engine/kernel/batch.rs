//! A vector that is read from the front. Unlike `vec::IntoIter` it gives its buffer back, and unlike
//! `VecDeque` it has no index to wrap.

#![allow(unsafe_code)]

use std::mem;
use std::ptr;

pub(crate) struct Batch<T> {
    /// Its length is zero. The items are those at `next..end` of its capacity.
    buffer: Vec<T>,
    next: usize,
    /// The items before this are *released*: only those can be popped. It is at most `end`.
    released: usize,
    end: usize,
}

impl<T> Batch<T> {
    pub fn new(mut items: Vec<T>) -> Self {
        let end = items.len();
        // SAFETY: a shorter length is always sound. The batch owns the items from now on.
        unsafe { items.set_len(0) };
        Self {
            buffer: items,
            next: 0,
            released: 0,
            end,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.end - self.next
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.next == self.end
    }

    pub fn capacity(&self) -> usize {
        self.buffer.capacity()
    }

    #[inline]
    pub fn has_released(&self) -> bool {
        self.next < self.released
    }

    /// Releases up to `count` more items, and gives their number.
    pub fn release(&mut self, count: usize) -> usize {
        let count = count.min(self.end - self.released);
        self.released += count;
        count
    }

    pub fn front(&self) -> Option<&T> {
        // SAFETY: there is an item at `next`.
        (!self.is_empty()).then(|| unsafe { &*self.buffer.as_ptr().add(self.next) })
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        if !self.has_released() {
            return None;
        }
        self.next += 1;
        // SAFETY: there was an item there, which the batch no longer counts as its own.
        Some(unsafe { self.buffer.as_ptr().add(self.next - 1).read() })
    }

    /// Takes the buffer of a batch that has been read to its end.
    pub fn take_buffer(&mut self) -> Vec<T> {
        assert!(self.is_empty());
        (self.next, self.released, self.end) = (0, 0, 0);
        mem::take(&mut self.buffer)
    }
}

impl<T> Drop for Batch<T> {
    fn drop(&mut self) {
        // SAFETY: these are the batch's items. The buffer frees its memory afterwards.
        unsafe {
            let first = self.buffer.as_mut_ptr().add(self.next);
            ptr::slice_from_raw_parts_mut(first, self.len()).drop_in_place();
        }
    }
}
