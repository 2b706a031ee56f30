//! Parsing is mostly small allocations, at which mimalloc is faster than the system.
//!
//! Trees have a heap of their own. In the common one they would fill the gaps between facts, which lie all over memory.

use std::ffi::c_void;
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use libmimalloc_sys::{mi_free, mi_heap_calloc, mi_heap_malloc, mi_heap_new, mi_heap_realloc, mi_heap_t};
use tree_sitter::Allocator;

/// Any thread may allocate from it.
static HEAP: AtomicPtr<mi_heap_t> = AtomicPtr::new(std::ptr::null_mut());

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY, for all three: tree-sitter gets them only once the heap is made, and that is never destroyed.
    unsafe { mi_heap_malloc(HEAP.load(Relaxed), size) }
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    unsafe { mi_heap_calloc(HEAP.load(Relaxed), count, size) }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    unsafe { mi_heap_realloc(HEAP.load(Relaxed), block, size) }
}

pub fn choose_allocator() {
    static CHOSEN: Once = Once::new();
    // SAFETY: every use of tree-sitter begins with a catalog, which is made only after this.
    CHOSEN.call_once(|| unsafe {
        HEAP.store(mi_heap_new(), Relaxed);
        tree_sitter::set_allocator(Some(Allocator { malloc, calloc, realloc, free: mi_free }));
    });
}
