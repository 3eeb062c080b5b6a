//! Bounds the time, memory and stack of one view, by the same means on every platform.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use mimalloc::MiMalloc;

use crate::give_up;

pub const NESTING: usize = 512;
pub const OUTPUT_BYTES: usize = 64 << 20;
const TIME: Duration = Duration::from_secs(10);
const HEAP_BYTES: isize = 1 << 30;
const STACK_BYTES: usize = 64 << 20;
/// A process that has never needed more than these is small enough to wait for another view.
const MODEST_HEAP_BYTES: isize = 16 << 20;
const MODEST_STACK_BYTES: usize = 1 << 20;

static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

pub struct Clock(SyncSender<()>);

impl Clock {
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        *DEADLINE.lock().unwrap() = Some(Instant::now() + TIME);
        self.0.try_send(()).ok();
        let outcome = work();
        *DEADLINE.lock().unwrap() = None;
        outcome
    }
}

/// Runs `work` on a thread of its own, within the limits. It must end the process.
pub fn watch(work: fn(Clock)) -> ! {
    let (clock, starts) = mpsc::sync_channel(1);
    let limited = move || {
        HEAP_LEFT.set(MODEST_HEAP_BYTES);
        STACK_FLOOR.set(stack_position().saturating_sub(MODEST_STACK_BYTES));
        work(Clock(clock));
    };
    // The second half is for recursion that allocates nothing, such as dropping a deep value.
    if let Err(error) = thread::Builder::new().stack_size(2 * STACK_BYTES).spawn(limited) {
        give_up(&format!("no thread could be started: {error}"));
    }
    loop {
        let deadline = DEADLINE.lock().unwrap();
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        // With the lock held, so that the worker cannot answer too.
        if left == Some(Duration::ZERO) {
            give_up("it ran for more than 10 s");
        }
        drop(deadline);
        if starts.recv_timeout(left.unwrap_or(Duration::MAX)) == Err(mpsc::RecvTimeoutError::Disconnected) {
            give_up("it ended on an internal error");
        }
    }
}

/// Whether this process holds memory that only its end gives back.
pub fn has_grown() -> bool {
    HAS_GROWN.get()
}

thread_local! {
    // Only the working thread is limited, so counting needs no atomic operation.
    static HEAP_LEFT: Cell<isize> = const { Cell::new(isize::MAX / 2) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
    static HAS_GROWN: Cell<bool> = const { Cell::new(false) };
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
    HEAP_LEFT.set(HEAP_LEFT.get() - bytes as isize);
    if HEAP_LEFT.get() < 0 || stack_position() < STACK_FLOOR.get() {
        outgrow();
    }
}

fn refund(bytes: usize) {
    HEAP_LEFT.set(HEAP_LEFT.get() + bytes as isize);
}

fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Past the modest bounds, the real limits take over.
#[cold]
fn outgrow() {
    if !HAS_GROWN.replace(true) {
        HEAP_LEFT.set(HEAP_LEFT.get() + HEAP_BYTES - MODEST_HEAP_BYTES);
        STACK_FLOOR.set(STACK_FLOOR.get().saturating_sub(STACK_BYTES - MODEST_STACK_BYTES));
        return charge(0);
    }
    let cause = if HEAP_LEFT.get() < 0 { "it needed more than 1 GiB of memory" } else { "it recursed too deeply" };
    // Answering allocates.
    HEAP_LEFT.set(HEAP_BYTES);
    STACK_FLOOR.set(0);
    give_up(cause)
}
