//! Bounds the time, memory and stack of one view, by the same means on every platform.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use mimalloc::MiMalloc;

use crate::failure::Failure;

pub const NESTING: usize = 512;
pub const OUTPUT_BYTES: usize = 64 << 20;
const TIME: Duration = Duration::from_secs(10);
const HEAP_BYTES: isize = 1 << 30;
const STACK_BYTES: usize = 64 << 20;

/// Runs `work` on a thread of its own. The caller must exit afterwards: a thread that is out of time runs on.
pub fn within<T: Send + 'static>(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Result<T, Failure> {
    let (done, outcome) = mpsc::channel();
    let limited = move || {
        HEAP_LEFT.set(HEAP_BYTES);
        STACK_FLOOR.set(stack_position().saturating_sub(STACK_BYTES));
        done.send(work()).ok();
    };
    // The second half is for recursion that allocates nothing, such as dropping a deep value.
    let worker = thread::Builder::new().stack_size(2 * STACK_BYTES);
    worker.spawn(limited).map_err(|error| Failure::Failed(format!("no thread could be started: {error}")))?;
    outcome.recv_timeout(TIME).unwrap_or_else(|error| {
        Err(Failure::Failed(match error {
            RecvTimeoutError::Timeout => "it ran for more than 10 s".into(),
            RecvTimeoutError::Disconnected => "it ended on an internal error".into(),
        }))
    })
}

thread_local! {
    // Only the working thread is limited, so counting needs no atomic operation.
    static HEAP_LEFT: Cell<isize> = const { Cell::new(isize::MAX / 2) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

/// Counts the heap, and watches the stack too: jaq allocates at every level of a recursive filter.
struct Metered;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

// SAFETY: every call goes to mimalloc unchanged, and the bookkeeping neither allocates nor unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge(layout.size());
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        refund(layout.size());
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // Both blocks exist during the copy.
        charge(size);
        refund(layout.size());
        unsafe { MiMalloc.realloc(block, layout, size) }
    }
}

fn charge(bytes: usize) {
    let left = HEAP_LEFT.get() - bytes as isize;
    if left < 0 {
        give_up("it needed more than 1 GiB of memory");
    }
    if stack_position() < STACK_FLOOR.get() {
        give_up("it recursed too deeply");
    }
    HEAP_LEFT.set(left);
}

fn refund(bytes: usize) {
    HEAP_LEFT.set(HEAP_LEFT.get() + bytes as isize);
}

fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

#[cold]
fn give_up(cause: &str) -> ! {
    // Exiting may allocate.
    HEAP_LEFT.set(HEAP_BYTES);
    STACK_FLOOR.set(0);
    std::io::Write::write_all(&mut std::io::stderr(), cause.as_bytes()).ok();
    process::exit(Failure::Failed(String::new()).exit_code())
}
