//! The memory of goals and variables: small blocks, cut from pages that each hold one size.
//!
//! A block has no header, and making or freeing one is a few plain instructions on a list of the
//! thread's own. A list that runs empty takes all the free blocks of some page, and one that grows
//! long returns its blocks to their pages. Only that takes the pool's lock, so once for hundreds of
//! blocks. A page whose blocks are all back goes back to [`Pages`].

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::cell::Cell;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::pages::{PAGE, Pages};
use super::sync::per_thread;

/// Class `n` holds blocks of `n` grains. Anything larger comes from the global allocator.
const CLASSES: usize = 33;
const GRAIN: usize = 8;

/// A thread keeps at most this many pages' worth of free blocks of a class: what a quantum of
/// requests needs, with some to spare.
const PAGES_KEPT: usize = 3;

/// The first word of a free block leads to the next.
type Link = Option<NonNull<u8>>;

/// Stands at the start of a page, and is guarded by the pool's lock.
#[repr(align(64))]
struct Page {
    free: Link,
    free_count: usize,
    /// Where the pool lists this page, while it has free blocks.
    index: usize,
}

struct Pool {
    /// For each class, the pages that have free blocks.
    classes: [Vec<NonNull<Page>>; CLASSES],
    pages: Pages,
}

// SAFETY: the pages are plain memory, and are reached only under the lock.
unsafe impl Send for Pool {}

struct FreeList {
    first: Cell<Link>,
    /// How many more blocks it takes. Zero until the thread is sure to empty the list at its end.
    room: Cell<usize>,
}

/// Empties the thread's lists when the thread ends.
struct Keeper;

per_thread! {
    static LISTS: [FreeList; CLASSES] =
        [const { FreeList { first: Cell::new(None), room: Cell::new(0) } }; CLASSES];
}

thread_local! {
    static KEEPER: Keeper = const { Keeper };
}

fn pool() -> MutexGuard<'static, Pool> {
    static POOL: Mutex<Pool> = Mutex::new(Pool {
        classes: [const { Vec::new() }; CLASSES],
        pages: Pages::new(),
    });
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

const fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().div_ceil(GRAIN);
    // loom's threads have no locals of their own, and a sanitizer has to see each block freed.
    let is_checked = cfg!(any(klique_loom, klique_asan));
    match is_checked || layout.align() > GRAIN || class == 0 || class >= CLASSES {
        true => None,
        false => Some(class),
    }
}

const fn blocks_in_page(class: usize) -> usize {
    (PAGE - size_of::<Page>()) / (class * GRAIN)
}

/// Room for a `T`.
#[inline(always)]
pub(super) fn allocate<T>() -> NonNull<T> {
    match const { class_of(Layout::new::<T>()) } {
        Some(class) => (LISTS.with(|lists| lists[class].pop()))
            .unwrap_or_else(|| refill(class))
            .cast(),
        None => NonNull::from(Box::leak(Box::<T>::new_uninit())).cast(),
    }
}

/// Frees a block without dropping its value.
///
/// # Safety
/// `block` must come from [`allocate`], and must not be used again.
#[inline(always)]
pub(super) unsafe fn free<T>(block: NonNull<T>) {
    let Some(class) = (const { class_of(Layout::new::<T>()) }) else {
        // SAFETY: such a block was allocated as a box.
        return drop(unsafe { Box::from_raw(block.cast::<MaybeUninit<T>>().as_ptr()) });
    };
    LISTS.with(|lists| {
        let FreeList { first, room } = &lists[class];
        // SAFETY: the caller gives up a block of this class.
        unsafe { block.cast().write(first.replace(Some(block.cast()))) };
        match room.get() {
            0 => flush(class),
            left => room.set(left - 1),
        }
    });
}

#[cold]
fn refill(class: usize) -> NonNull<u8> {
    let (first, count) = take_blocks(class);
    let block = LISTS.with(|lists| {
        lists[class].first.set(first);
        lists[class].pop()
    });
    match room_in_list(class) {
        0 => flush(class),
        most => LISTS.with(|lists| lists[class].room.set(most - count + 1)),
    }
    block.expect("a page has blocks")
}

/// None once the thread has begun to end.
fn room_in_list(class: usize) -> usize {
    KEEPER
        .try_with(|_| PAGES_KEPT * blocks_in_page(class))
        .unwrap_or(0)
}

/// All the free blocks of some page, and their number.
fn take_blocks(class: usize) -> (Link, usize) {
    let mut pool = pool();
    if let Some(page) = pool.classes[class].pop().map(NonNull::as_ptr) {
        // SAFETY: a listed page is alive, and the pool is locked.
        return unsafe { ((*page).free.take(), mem::take(&mut (*page).free_count)) };
    }
    let page = pool.pages.take();
    drop(pool);
    let header = Page {
        free: None,
        free_count: 0,
        index: 0,
    };
    // SAFETY: the page is ours alone, and the header and every block lie within it.
    let first = unsafe {
        page.cast().write(header);
        (0..blocks_in_page(class))
            .rev()
            .fold(None, |next: Link, index| {
                let block = page.add(size_of::<Page>() + index * class * GRAIN);
                block.cast().write(next);
                Some(block)
            })
    };
    (first, blocks_in_page(class))
}

/// Returns all of the thread's free blocks of a class to their pages.
#[cold]
fn flush(class: usize) {
    let room = room_in_list(class);
    let mut next = LISTS.with(|lists| {
        lists[class].room.set(room);
        lists[class].first.take()
    });
    let Pool { classes, pages } = &mut *pool();
    while let Some(block) = next {
        let (page, listed) = (
            block
                .as_ptr()
                .map_addr(|at| at & !(PAGE - 1))
                .cast::<Page>(),
            &mut classes[class],
        );
        // SAFETY: the blocks of a list are free, linked and of its class. A page lives while one of its
        // blocks is out, and the pool is locked.
        unsafe {
            next = block.cast().replace((*page).free.replace(block));
            (*page).free_count += 1;
            if (*page).free_count == 1 {
                (*page).index = listed.len();
                listed.push(NonNull::new_unchecked(page));
            } else if (*page).free_count == blocks_in_page(class) {
                listed.swap_remove((*page).index);
                if let Some(moved) = listed.get((*page).index) {
                    (*moved.as_ptr()).index = (*page).index;
                }
                pages.give_back(NonNull::new_unchecked(page).cast());
            }
        }
    }
}

impl FreeList {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: the blocks of a list are free and linked.
        self.first.set(unsafe { block.cast().read() });
        self.room.set(self.room.get() + 1);
        Some(block)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        (1..CLASSES).for_each(flush);
    }
}
