//! Gives freed memory back to the system. Left alone, glibc's allocator keeps the most that it has
//! ever held; with other allocators these functions do nothing.

#![allow(unsafe_code)]

/// Has large blocks mapped one by one, and so unmapped when they are freed. By default the
/// threshold rises with each such block, and with it the slack at the top of every thread's heap.
pub(super) fn map_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const LARGE_BYTES: libc::c_int = 1 << 20;
        // SAFETY: it takes two integers, and sets them under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES) };
    }
}

/// Releases the free pages in the midst of the heaps.
pub(super) fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only free memory, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
