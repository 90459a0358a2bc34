//! Where the arena's pages come from: one by one from the global allocator at first, and in a burst
//! from chunks that Linux can back with one huge page each, which spares most page faults.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr::NonNull;

/// Pages are aligned to this, which is how a block finds its page.
pub(super) const PAGE_ALIGN: usize = 32 * 1024;

/// A little less, so that an allocator's own header does not push the next page out of line.
pub(super) const PAGE: Layout = layout(PAGE_ALIGN - 16, PAGE_ALIGN);

/// A set of the pages of one chunk.
type PageSet = u64;

const HUGE_PAGE: usize = PAGE_ALIGN * PageSet::BITS as usize;
const CHUNK: Layout = layout(HUGE_PAGE, HUGE_PAGE);

/// Chunks are used once this many single pages are.
const MOST_SINGLE: usize = if os::HAS_HUGE_PAGES { 128 } else { usize::MAX };

/// Free pages whose chunks are still in use keep their memory, up to this many.
const MOST_RESIDENT: u32 = 128;

const fn layout(size: usize, align: usize) -> Layout {
    match Layout::from_size_align(size, align) {
        Ok(layout) => layout,
        Err(_) => unreachable!(),
    }
}

#[derive(Default)]
pub(super) struct Pages {
    single: usize,
    /// The chunks that have free pages.
    open: BTreeMap<NonNull<u8>, Chunk>,
    resident: u32,
}

#[derive(Default)]
struct Chunk {
    free: PageSet,
    /// The free pages that have been used since the system last took them back.
    resident: PageSet,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Single,
    Chunk,
}

impl Pages {
    pub fn take(&mut self) -> (NonNull<u8>, Origin) {
        if self.open.is_empty() {
            if self.single < MOST_SINGLE {
                self.single += 1;
                return (allocate(PAGE), Origin::Single);
            }
            let start = allocate(CHUNK);
            advise_huge(start.as_ptr(), HUGE_PAGE);
            self.open.entry(start).or_default().free = PageSet::MAX;
        }
        let mut first = self.open.first_entry().expect("a chunk is open");
        let (start, chunk) = (*first.key(), first.get_mut());
        let index = chunk.free.trailing_zeros() as usize;
        self.resident -= (chunk.resident >> index & 1) as u32;
        chunk.free &= !(1 << index);
        chunk.resident &= chunk.free;
        if chunk.free == 0 {
            first.remove();
        }
        // SAFETY: the page lies within its chunk.
        (unsafe { start.add(index * PAGE_ALIGN) }, Origin::Chunk)
    }

    /// # Safety
    /// The page and its origin must come from [`take`](Self::take) here, and it is not used again.
    pub unsafe fn give_back(&mut self, page: NonNull<u8>, origin: Origin) {
        if let Origin::Single = origin {
            self.single -= 1;
            // SAFETY: it was allocated so.
            return unsafe { alloc::dealloc(page.as_ptr(), PAGE) };
        }
        let offset = page.addr().get() % HUGE_PAGE;
        // SAFETY: a chunk is aligned to its size.
        let start = unsafe { page.sub(offset) };
        let chunk = self.open.entry(start).or_default();
        chunk.free |= 1 << (offset / PAGE_ALIGN);
        chunk.resident |= 1 << (offset / PAGE_ALIGN);
        self.resident += 1;
        if chunk.free == PageSet::MAX {
            self.resident -= chunk.resident.count_ones();
            self.open.remove(&start);
            // SAFETY: it was allocated so, and none of its pages is in use.
            unsafe { alloc::dealloc(start.as_ptr(), CHUNK) };
        } else if self.resident > MOST_RESIDENT {
            self.release_free_pages();
        }
    }

    /// Keeps a few survivors of a burst from holding on to whole chunks.
    fn release_free_pages(&mut self) {
        self.resident = 0;
        for (start, chunk) in &mut self.open {
            while chunk.resident != 0 {
                let index = chunk.resident.trailing_zeros() as usize;
                chunk.resident &= chunk.resident - 1;
                // SAFETY: the page lies within its chunk, and is free.
                unsafe { os::release(start.add(index * PAGE_ALIGN), PAGE_ALIGN) };
            }
        }
    }
}

fn allocate(layout: Layout) -> NonNull<u8> {
    // SAFETY: neither layout is empty.
    let start = NonNull::new(unsafe { alloc::alloc(layout) });
    start.unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

/// Asks for huge pages under a buffer that is large enough for one.
pub(crate) fn advise_huge(start: *const u8, length: usize) {
    if length >= HUGE_PAGE {
        os::advise_huge(start, length);
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
mod os {
    use std::ptr::NonNull;

    pub const HAS_HUGE_PAGES: bool = true;

    fn page_size() -> usize {
        // SAFETY: it takes no pointer.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    pub fn advise_huge(start: *const u8, length: usize) {
        // Rounded outwards, since advice on a part of a mapping splits it, and it then cannot grow.
        let before = start.addr() % page_size();
        let start = start.wrapping_sub(before).cast_mut();
        // SAFETY: this advice changes no contents, and fails harmlessly.
        unsafe { libc::madvise(start.cast(), before + length, libc::MADV_HUGEPAGE) };
    }

    /// # Safety
    /// The memory must be the caller's, and aligned to its length. Its contents are lost.
    pub unsafe fn release(start: NonNull<u8>, length: usize) {
        if length >= page_size() {
            // SAFETY: the range is whole pages of the system's, so nothing beyond it is touched.
            unsafe { libc::madvise(start.as_ptr().cast(), length, libc::MADV_DONTNEED) };
        }
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
mod os {
    pub const HAS_HUGE_PAGES: bool = false;

    pub fn advise_huge(_: *const u8, _: usize) {}

    pub unsafe fn release(_: std::ptr::NonNull<u8>, _: usize) {}
}
