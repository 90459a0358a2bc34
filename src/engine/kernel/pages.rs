//! Where the arena's pages come from: chunks of the size of a huge page. In a burst, Linux is asked
//! to back each with one, which spares most page faults.

use std::alloc::{self, GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::ptr::NonNull;

/// Pages are aligned to their size, which is how a block finds its page.
pub(super) const PAGE: usize = 32 * 1024;

/// A set of the pages of one chunk.
type PageSet = u64;

const HUGE_PAGE: usize = PAGE * PageSet::BITS as usize;

/// Chunks come from the system's allocator, since another may not expect advice on its memory.
const CHUNK: Layout = match Layout::from_size_align(HUGE_PAGE, HUGE_PAGE) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// The first chunks get small pages, so that a small program pays only for what it touches.
const SMALL_CHUNKS: usize = 2;

/// Free pages whose chunks are still in use keep their memory, up to this many.
const MOST_RESIDENT: u32 = 128;

#[derive(Default)]
pub(super) struct Pages {
    chunks: usize,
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

impl Pages {
    pub fn take(&mut self) -> NonNull<u8> {
        if self.open.is_empty() {
            self.add_chunk();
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
        unsafe { start.add(index * PAGE) }
    }

    fn add_chunk(&mut self) {
        // SAFETY: the layout is not empty.
        let start = NonNull::new(unsafe { System.alloc(CHUNK) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(CHUNK));
        self.chunks += 1;
        self.open.entry(start).or_default().free = PageSet::MAX;
        // SAFETY: the chunk is ours, and holds nothing yet.
        unsafe {
            if self.chunks > SMALL_CHUNKS {
                advise(start.as_ptr(), HUGE_PAGE, Advice::Huge);
                start.write_volatile(0);
            }
            // It keeps the huge page that it has. But once pages of it are released, Linux would
            // otherwise fill them in again by itself.
            advise(start.as_ptr(), HUGE_PAGE, Advice::NotHuge);
        }
    }

    /// # Safety
    /// The page must come from [`take`](Self::take) here, and is not used again.
    pub unsafe fn give_back(&mut self, page: NonNull<u8>) {
        let offset = page.addr().get() % HUGE_PAGE;
        // SAFETY: a chunk is aligned to its size.
        let start = unsafe { page.sub(offset) };
        let chunk = self.open.entry(start).or_default();
        chunk.free |= 1 << (offset / PAGE);
        chunk.resident |= 1 << (offset / PAGE);
        self.resident += 1;
        if chunk.free == PageSet::MAX && self.chunks > SMALL_CHUNKS {
            self.chunks -= 1;
            self.resident -= chunk.resident.count_ones();
            self.open.remove(&start);
            // SAFETY: it was allocated so, and none of its pages is in use.
            unsafe {
                advise(start.as_ptr(), HUGE_PAGE, Advice::Release);
                System.dealloc(start.as_ptr(), CHUNK);
            }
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
                unsafe { advise(start.add(index * PAGE).as_ptr(), PAGE, Advice::Release) };
            }
        }
    }
}

/// Makes room for `more`, in huge pages if the buffer holds a flood.
#[cold]
pub(crate) fn grow<T>(buffer: &mut Vec<T>, more: usize) {
    buffer.reserve_exact(more);
    let length = buffer.capacity().saturating_mul(size_of::<T>());
    if length >= HUGE_PAGE {
        // SAFETY: this advice changes no contents.
        unsafe { advise(buffer.as_mut_ptr().cast(), length, Advice::Huge) };
    }
}

enum Advice {
    Huge,
    NotHuge,
    Release,
}

/// # Safety
/// Memory that is released must be the caller's, and aligned to its length. Its contents are lost.
#[cfg(all(target_os = "linux", not(miri)))]
unsafe fn advise(start: *mut u8, length: usize, advice: Advice) {
    // SAFETY: it takes no pointer.
    let system_page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let advice = match advice {
        Advice::Huge => libc::MADV_HUGEPAGE,
        Advice::NotHuge => libc::MADV_NOHUGEPAGE,
        Advice::Release if length >= system_page => libc::MADV_DONTNEED,
        Advice::Release => return,
    };
    // Rounded outwards, since advice on a part of a mapping splits it, and it then cannot grow.
    let before = start.addr() % system_page;
    // SAFETY: what is released is whole pages of the system's, so nothing beyond it is touched.
    unsafe { libc::madvise(start.wrapping_sub(before).cast(), before + length, advice) };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
unsafe fn advise(_: *mut u8, _: usize, _: Advice) {}
