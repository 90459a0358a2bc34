//! A list that is filtered as it is filled, with no branch for the processor to guess wrong.

use std::ops::Deref;

#[derive(Default)]
pub(super) struct Sieve<T> {
    /// It never shrinks. Those past `len` mean nothing.
    slots: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Sieve<T> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends what `judge` makes of each of `items`, if it also says `true`.
    #[inline(always)]
    pub(super) fn sift<I: Copy>(&mut self, items: &[I], mut judge: impl FnMut(I) -> (T, bool)) {
        let mut len = self.len;
        if self.slots.len() < len + items.len() {
            self.grow(len + items.len());
        }
        let slots = &mut self.slots[..];
        for &item in items {
            let (value, is_kept) = judge(item);
            slots[len] = value;
            len += usize::from(is_kept);
        }
        self.len = len;
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.slots.resize(slots.next_power_of_two(), T::default());
    }
}

impl<T> Deref for Sieve<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots[..self.len]
    }
}
