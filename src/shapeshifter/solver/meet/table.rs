//! The table in which the two halves meet.

use crate::shapeshifter::solver::key::{Key, scatter};

/// The filter has 2 to the power of this many bits for each chain.
const FILTER_BITS_LOG: u32 = 5;
const END_OF_CHAIN: u32 = u32::MAX;

/// A multimap of fixed capacity from keys to pairs of list entries. Nearly every look-up misses,
/// and a filter of bits says so without a mispredicted branch.
pub(super) struct Table {
    hash_bits: u32,
    filter: Vec<u32>,
    chains: Vec<u32>,
    items: Vec<Item>,
}

struct Item {
    key: Key,
    pair: [u32; 2],
    next: u32,
}

impl Table {
    pub(super) const ITEM_BYTES: usize = size_of::<Item>() + 2 * size_of::<u32>();

    /// `capacity` is a power of two.
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            hash_bits: capacity.ilog2() + FILTER_BITS_LOG,
            filter: vec![0; capacity],
            chains: vec![0; capacity],
            items: Vec::with_capacity(capacity),
        }
    }

    pub(super) fn capacity(&self) -> usize {
        self.chains.len()
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// A chain counts only while its word of the filter has a bit set.
    pub(super) fn clear(&mut self) {
        self.filter.fill(0);
        self.items.clear();
    }

    #[inline]
    pub(super) fn insert(&mut self, key: Key, pair: [u32; 2]) {
        let (chain, bit) = self.locate(key);
        let head = std::mem::replace(&mut self.chains[chain], self.items.len() as u32);
        let next = std::hint::select_unpredictable(self.filter[chain] == 0, END_OF_CHAIN, head);
        self.filter[chain] |= bit;
        self.items.push(Item { key, pair, next });
    }

    #[inline]
    pub(super) fn may_hold(&self, key: Key) -> bool {
        let (chain, bit) = self.locate(key);
        self.filter[chain] & bit != 0
    }

    pub(super) fn get(&self, key: Key) -> impl Iterator<Item = [u32; 2]> {
        let item = |index: u32| self.items.get(index as usize);
        let head = item(self.chains[self.locate(key).0]).filter(|_| self.may_hold(key));
        std::iter::successors(head, move |last| item(last.next))
            .filter(move |item| item.key == key)
            .map(|item| item.pair)
    }

    #[inline]
    fn locate(&self, key: Key) -> (usize, u32) {
        let hash = scatter(key, self.hash_bits);
        (
            hash >> FILTER_BITS_LOG,
            1 << (hash % (1 << FILTER_BITS_LOG)),
        )
    }
}
