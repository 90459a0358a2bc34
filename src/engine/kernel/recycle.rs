//! A cache of small allocations for each thread.
//!
//! A quantum makes and frees reply slots by the thousand, far more than the system allocator keeps
//! at hand. Every block here is an ordinary allocation, so any thread may free it.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

/// Blocks are cached if they are aligned like a pointer, and fewer than this many pointers long.
const CLASSES: usize = 16;

/// The most blocks kept of each size: what a quantum of requests needs, with some to spare.
const BLOCKS_KEPT: usize = 2048;

const WORD: Layout = Layout::new::<Link>();

/// The first word of a free block leads to the next.
type Link = Option<NonNull<u8>>;

struct FreeList {
    first: Cell<Link>,
    length: Cell<usize>,
}

/// The list at index `n` holds blocks of `n` words.
struct Cache([FreeList; CLASSES]);

thread_local! {
    static CACHE: Cache = const {
        Cache([const { FreeList { first: Cell::new(None), length: Cell::new(0) } }; CLASSES])
    };
}

/// Runs `access` on this thread's list of blocks with the layout of `T`, if there is one.
#[inline(always)]
fn with_list<T, R>(access: impl FnOnce(&FreeList) -> Option<R>) -> Option<R> {
    let words = size_of::<T>() / WORD.size();
    if align_of::<T>() != WORD.align()
        || !size_of::<T>().is_multiple_of(WORD.size())
        || !(1..CLASSES).contains(&words)
    {
        return None;
    }
    CACHE
        .try_with(|cache| access(&cache.0[words]))
        .ok()
        .flatten()
}

/// Puts a value on the heap. It is made only once there is a block, so that it is built in place.
#[inline(always)]
pub(super) fn allocate<T>(make: impl FnOnce() -> T) -> NonNull<T> {
    let block = match with_list::<T, _>(FreeList::pop) {
        Some(block) => block.cast(),
        None => NonNull::from(Box::leak(Box::<T>::new_uninit())).cast(),
    };
    // SAFETY: either way the block is ours alone, and has the layout of `T`.
    unsafe { block.write(make()) };
    block
}

/// Frees a block, and returns its value.
///
/// # Safety
/// `block` must come from [`allocate`], and must not be used again.
#[inline(always)]
pub(super) unsafe fn free<T>(block: NonNull<T>) -> T {
    // SAFETY: the caller gives up a block that holds a `T`. It was allocated as a `Box<T>` is,
    // which is also the layout of the blocks on this list.
    unsafe {
        let value = block.read();
        if with_list::<T, _>(|list| list.push(block.cast())).is_none() {
            drop(Box::from_raw(
                block.cast::<std::mem::MaybeUninit<T>>().as_ptr(),
            ));
        }
        value
    }
}

impl FreeList {
    #[inline(always)]
    fn pop(&self) -> Option<NonNull<u8>> {
        let block = self.first.get()?;
        // SAFETY: `push` wrote a link at the start of every block on the list.
        self.first.set(unsafe { block.cast::<Link>().read() });
        self.length.set(self.length.get() - 1);
        Some(block)
    }

    /// Keeps the block, unless the list is full.
    ///
    /// # Safety
    /// The block must be unused, and have the layout of this list's blocks.
    #[inline(always)]
    unsafe fn push(&self, block: NonNull<u8>) -> Option<()> {
        (self.length.get() < BLOCKS_KEPT).then(|| {
            // SAFETY: the block is unused, and at least one aligned word long.
            unsafe { block.cast::<Link>().write(self.first.replace(Some(block))) };
            self.length.set(self.length.get() + 1);
        })
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        for (words, list) in self.0.iter().enumerate() {
            while let Some(block) = list.pop() {
                // SAFETY: the global allocator gave out the block with this very layout.
                unsafe {
                    let layout =
                        Layout::from_size_align_unchecked(words * WORD.size(), WORD.align());
                    alloc::dealloc(block.as_ptr(), layout);
                }
            }
        }
    }
}
