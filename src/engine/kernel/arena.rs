//! The memory of goals and variables: small blocks, cut from pages that each hold one size.
//!
//! A block has no header, and making or freeing one is a few plain instructions on a list of the
//! thread's own. A list that runs empty takes all the free blocks of some page, and one that grows
//! long returns its blocks to their pages. Only that takes the pool's lock, so once for hundreds of
//! blocks. A page whose blocks are all back goes back to [`Pages`].

use std::alloc::Layout;
use std::cell::Cell;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;
use std::sync::LazyLock;

use scopeguard::ScopeGuard;

use super::Mutex;
use super::pages::{PAGE, Pages};

/// Class `n` holds blocks of `n` grains. Anything larger comes from the global allocator.
const CLASSES: usize = 32;
const GRAIN: usize = 8;

/// A thread keeps at most this many pages' worth of free blocks of a class: what a quantum of
/// requests needs, with some to spare.
const PAGES_KEPT: usize = 3;

/// The first word of a free block leads to the next.
type Link = Option<NonNull<u8>>;

/// Stands at the start of a page, and is guarded by the pool's lock.
#[derive(Default)]
#[repr(align(64))]
struct Page {
    free: Link,
    free_count: usize,
    /// Where the pool lists this page, while it has free blocks.
    index: usize,
}

#[derive(Default)]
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

thread_local! {
    static LISTS: [FreeList; CLASSES] =
        const { [const { FreeList { first: Cell::new(None), room: Cell::new(0) } }; CLASSES] };
    /// Empties the lists when the thread ends.
    static KEEPER: ScopeGuard<(), fn(())> = scopeguard::guard((), |()| (1..CLASSES).for_each(flush));
}

/// Compiles to a plain address, as `context::here` does.
#[inline(always)]
fn list(class: usize) -> &'static FreeList {
    let lists = LISTS.try_with(std::ptr::from_ref);
    // SAFETY: with no destructor it lasts as long as this thread, which a reference cannot leave.
    unsafe { &(*lists.expect("it has no destructor"))[class] }
}

static POOL: LazyLock<Mutex<Pool>> = LazyLock::new(Mutex::default);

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
        Some(class) => list(class).pop().unwrap_or_else(|| refill(class)).cast(),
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
    let FreeList { first, room } = list(class);
    // SAFETY: the caller gives up a block of this class.
    unsafe { block.cast().write(first.replace(Some(block.cast()))) };
    match room.get() {
        0 => flush(class),
        left => room.set(left - 1),
    }
}

#[cold]
fn refill(class: usize) -> NonNull<u8> {
    let (first, count) = take_blocks(class);
    list(class).first.set(first);
    let block = list(class).pop().expect("a page has blocks");
    match room_in_list(class) {
        0 => flush(class),
        most => list(class).room.set(most - count + 1),
    }
    block
}

/// None once the thread has begun to end.
fn room_in_list(class: usize) -> usize {
    (KEEPER.try_with(|_| PAGES_KEPT * blocks_in_page(class))).unwrap_or(0)
}

/// All the free blocks of some page, and their number.
fn take_blocks(class: usize) -> (Link, usize) {
    let mut pool = POOL.lock();
    if let Some(page) = pool.classes[class].pop().map(NonNull::as_ptr) {
        // SAFETY: a listed page is alive, and the pool is locked.
        return unsafe { ((*page).free.take(), mem::take(&mut (*page).free_count)) };
    }
    let page = pool.pages.take();
    drop(pool);
    let mut first: Link = None;
    // SAFETY: the page is ours alone, and the header and every block lie within it.
    unsafe {
        page.cast().write(Page::default());
        for index in (0..blocks_in_page(class)).rev() {
            let block = page.add(size_of::<Page>() + index * class * GRAIN);
            block.cast().write(first.replace(block));
        }
    }
    (first, blocks_in_page(class))
}

/// Returns all of the thread's free blocks of a class to their pages.
#[cold]
fn flush(class: usize) {
    list(class).room.set(room_in_list(class));
    let mut next = list(class).first.take();
    let Pool { classes, pages } = &mut *POOL.lock();
    let listed = &mut classes[class];
    while let Some(block) = next {
        let page: *mut Page = block.as_ptr().map_addr(|at| at & !(PAGE - 1)).cast();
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
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: the blocks of a list are free and linked.
        self.first.set(unsafe { block.cast().read() });
        self.room.set(self.room.get() + 1);
        Some(block)
    }
}
