//! mimalloc for small blocks, where it saves a fifth of a busy call's time, and the system's allocator for large ones.
//! A transfer makes its buffers on one thread and frees them on another, and mimalloc keeps hundreds of MiB of those.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;

use mimalloc::MiMalloc;

const LARGEST_SMALL: usize = 8 << 10;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

struct BySize;

fn is_small(size: usize) -> bool {
    size <= LARGEST_SMALL
}

// SAFETY: a block is always handed back with the size that it was made with, so it returns to the allocator that made
// it. Each call passes on its caller's guarantees unchanged.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if is_small(layout.size()) { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_small(layout.size()), is_small(size)) {
            (true, true) => unsafe { MiMalloc.realloc(block, layout, size) },
            (false, false) => unsafe { System.realloc(block, layout, size) },
            // SAFETY: the caller guarantees that `size` suits the alignment, and both blocks hold the bytes copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_survive_a_move_between_the_allocators() {
        let original: Vec<u8> = (0..=255).cycle().take(LARGEST_SMALL).collect();
        let mut block = original.clone();
        block.reserve_exact(1);
        assert_eq!(block, original);
        block.shrink_to_fit();
        assert_eq!(block, original);
    }
}
