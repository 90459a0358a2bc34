//! The memory of goals and variables: small blocks, cut from pages that each hold one size.
//!
//! A block has no header, and making or freeing one is a few plain instructions on a list of the
//! thread's own. Any thread may free a block. When its list grows long, it returns the blocks to
//! their pages, under the lock of the heap that made each page. A page whose blocks are all back
//! goes back to [`Pages`].

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::pages::{Origin, PAGE, PAGE_ALIGN, Pages};
use super::sync::per_thread;

/// Class `n` holds blocks of `n` grains. Anything larger comes from the global allocator.
const CLASSES: usize = 33;
const GRAIN: usize = 8;

/// A thread keeps at most this many pages' worth of free blocks of a class: what a quantum of
/// requests needs, with some to spare.
const PAGES_KEPT: usize = 4;

/// The first word of a free block leads to the next.
type Link = Option<NonNull<u8>>;

/// Stands at the start of a page. What changes is guarded by the heap's lock.
#[repr(align(64))]
struct Page {
    heap: Arc<Heap>,
    origin: Origin,
    free: Link,
    free_count: usize,
    /// Where the heap lists this page, while it has free blocks.
    index: usize,
}

/// The pages that one thread made.
struct Heap(Mutex<HeapState>);

struct HeapState {
    /// For each class, the pages that have free blocks.
    classes: [Vec<NonNull<Page>>; CLASSES],
    pages: Pages,
}

// SAFETY: the pages are plain memory, and are reached only under the lock.
unsafe impl Send for Heap {}
// SAFETY: as above.
unsafe impl Sync for Heap {}

struct FreeList {
    first: Cell<Link>,
    /// How many more blocks it takes. Zero until the thread is sure to empty the list at its end.
    room: Cell<usize>,
}

/// Empties the thread's lists when the thread ends.
struct Owner(Arc<Heap>);

per_thread! {
    static LISTS: [FreeList; CLASSES] =
        [const { FreeList { first: Cell::new(None), room: Cell::new(0) } }; CLASSES];
    /// A bit for each class whose list has overflowed since the last [`trim`].
    static OVERFLOWED: Cell<u64> = Cell::new(0);
}

thread_local! {
    static OWNER: Owner = Owner(Heap::new());
}

const fn class_of<T>() -> Option<usize> {
    let class = size_of::<T>().div_ceil(GRAIN);
    // loom's threads have locals that do not outlive the test.
    if cfg!(klique_loom) || align_of::<T>() > GRAIN || class == 0 || class >= CLASSES {
        return None;
    }
    Some(class)
}

const fn blocks_in_page(class: usize) -> usize {
    (PAGE.size() - size_of::<Page>()) / (class * GRAIN)
}

/// Puts a value on the heap. It is made only once there is a block, so that it is built in place.
#[inline(always)]
pub(super) fn allocate<T>(make: impl FnOnce() -> T) -> NonNull<T> {
    let Some(class) = (const { class_of::<T>() }) else {
        return NonNull::from(Box::leak(Box::new(make())));
    };
    let block = LISTS.with(|lists| lists[class].pop());
    let block = block.unwrap_or_else(|| refill(class));
    sanitizer::allow(block, size_of::<T>());
    // SAFETY: the block is ours alone, and large and aligned enough for its class.
    unsafe { block.cast().write(make()) };
    block.cast()
}

/// Frees a block without dropping its value.
///
/// # Safety
/// `block` must come from [`allocate`], and must not be used again.
#[inline(always)]
pub(super) unsafe fn free<T>(block: NonNull<T>) {
    let Some(class) = (const { class_of::<T>() }) else {
        // SAFETY: such a block was allocated as a box.
        return drop(unsafe { Box::from_raw(block.cast::<std::mem::MaybeUninit<T>>().as_ptr()) });
    };
    sanitizer::forbid(block.cast(), class * GRAIN);
    LISTS.with(|lists| {
        let list = &lists[class];
        // SAFETY: the caller gives up a block of this class.
        unsafe { set_next(block.cast(), list.first.replace(Some(block.cast()))) };
        match list.room.get() {
            0 => overflow(class),
            room => list.room.set(room - 1),
        }
    });
}

/// After a burst, gives back the last few blocks too, each of which may keep a whole page alive.
#[inline]
pub(super) fn trim() {
    let overflowed = OVERFLOWED.with(Cell::take);
    if overflowed != 0 {
        (1..CLASSES)
            .filter(|class| overflowed >> class & 1 == 1)
            .for_each(flush);
    }
}

#[cold]
fn refill(class: usize) -> NonNull<u8> {
    let own = OWNER.try_with(|owner| owner.0.take_blocks(class));
    let (first, count) = own.unwrap_or_else(|_| Heap::new().take_blocks(class));
    let block = LISTS.with(|lists| {
        lists[class].first.set(first);
        lists[class].room.set(room_in_list(class) - count);
        lists[class].pop()
    });
    if own.is_err() {
        flush(class);
    }
    block.expect("a page has blocks")
}

#[cold]
fn overflow(class: usize) {
    OVERFLOWED.with(|classes| classes.set(classes.get() | 1 << class));
    flush(class);
}

const fn room_in_list(class: usize) -> usize {
    PAGES_KEPT * blocks_in_page(class)
}

/// Returns all of the thread's free blocks of a class to their pages.
fn flush(class: usize) {
    let room = OWNER.try_with(|_| room_in_list(class)).unwrap_or(0);
    let mut next = LISTS.with(|lists| {
        lists[class].room.set(room);
        lists[class].first.take()
    });
    while let Some(first) = next {
        // Neighbours on the list are often of one page, and go back under one lock.
        let (mut last, mut count) = (first, 1);
        // SAFETY: the blocks of a list are free, linked and of its class.
        unsafe {
            next = get_next(last);
            while let Some(block) = next.filter(|block| page_of(*block) == page_of(first)) {
                (last, count, next) = (block, count + 1, get_next(block));
            }
            give_back(class, first, last, count);
        }
    }
}

fn page_of(block: NonNull<u8>) -> *mut Page {
    let start = block.as_ptr().map_addr(|at| at & !(PAGE_ALIGN - 1));
    start.cast()
}

/// # Safety
/// `first` to `last` must be `count` linked free blocks of one page of this class.
unsafe fn give_back(class: usize, first: NonNull<u8>, last: NonNull<u8>, count: usize) {
    let page = page_of(first);
    // SAFETY: the page lives while one of its blocks is out, and changes only under its heap's lock.
    // The heap is held apart from the page, which another thread may free once the lock is released.
    unsafe {
        let heap = (*page).heap.clone();
        let mut state = heap.lock();
        let pages = &mut state.classes[class];
        if (*page).free_count == 0 {
            (*page).index = pages.len();
            pages.push(NonNull::new_unchecked(page));
        }
        set_next(last, (*page).free.replace(first));
        (*page).free_count += count;
        if (*page).free_count == blocks_in_page(class) {
            pages.swap_remove((*page).index);
            if let Some(moved) = pages.get((*page).index) {
                (*moved.as_ptr()).index = (*page).index;
            }
            let header = page.read();
            (state.pages).give_back(NonNull::new_unchecked(page).cast(), header.origin);
        }
    }
}

impl Heap {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(HeapState {
            classes: [const { Vec::new() }; CLASSES],
            pages: Pages::default(),
        })))
    }

    fn lock(&self) -> MutexGuard<'_, HeapState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the free blocks of some page, and their number.
    fn take_blocks(self: &Arc<Self>, class: usize) -> (Link, usize) {
        let mut state = self.lock();
        let Some(page) = state.classes[class].pop().map(NonNull::as_ptr) else {
            drop(state);
            return (self.add_page(class), blocks_in_page(class));
        };
        // SAFETY: a listed page is alive, and its heap is locked.
        unsafe { ((*page).free.take(), std::mem::take(&mut (*page).free_count)) }
    }

    fn add_page(self: &Arc<Self>, class: usize) -> Link {
        let (page, origin) = self.lock().pages.take();
        let header = Page {
            heap: self.clone(),
            origin,
            free: None,
            free_count: 0,
            index: 0,
        };
        // SAFETY: the page is ours alone, and the header and every block lie within it.
        unsafe {
            page.cast().write(header);
            (0..blocks_in_page(class)).rev().fold(None, |next, index| {
                let block = page.add(size_of::<Page>() + index * class * GRAIN);
                sanitizer::forbid(block, class * GRAIN);
                set_next(block, next);
                Some(block)
            })
        }
    }
}

impl FreeList {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: the blocks of a list are free and linked.
        self.first.set(unsafe { get_next(block) });
        self.room.set(self.room.get() + 1);
        Some(block)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        (1..CLASSES).for_each(flush);
    }
}

/// # Safety
/// The block must be free, and linked.
#[inline(always)]
unsafe fn get_next(block: NonNull<u8>) -> Link {
    sanitizer::allow(block, GRAIN);
    // SAFETY: `set_next` wrote the link.
    let next = unsafe { block.cast().read() };
    sanitizer::forbid(block, GRAIN);
    next
}

/// # Safety
/// The block must be free.
#[inline(always)]
unsafe fn set_next(block: NonNull<u8>, next: Link) {
    sanitizer::allow(block, GRAIN);
    // SAFETY: a block is at least one aligned grain long.
    unsafe { block.cast().write(next) };
    sanitizer::forbid(block, GRAIN);
}

/// Under `--cfg klique_asan`, tells AddressSanitizer which blocks are free.
mod sanitizer {
    use std::ptr::NonNull;

    unsafe extern "C" {
        safe fn __asan_poison_memory_region(start: NonNull<u8>, length: usize);
        safe fn __asan_unpoison_memory_region(start: NonNull<u8>, length: usize);
    }

    #[inline(always)]
    pub fn forbid(start: NonNull<u8>, length: usize) {
        if cfg!(klique_asan) {
            __asan_poison_memory_region(start, length);
        }
    }

    #[inline(always)]
    pub fn allow(start: NonNull<u8>, length: usize) {
        if cfg!(klique_asan) {
            __asan_unpoison_memory_region(start, length);
        }
    }
}
