//! The allocator, and when it returns memory to the system.

use libmimalloc_sys::{
    mi_collect, mi_option_arena_purge_immediate_size, mi_option_page_full_retain, mi_option_purge_delay,
    mi_option_set_default,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With mimalloc's own second, a short index keeps all that it ever used. With none, it takes the same pages again and
/// again.
const PURGE_DELAY_MS: std::ffi::c_long = 5;
/// Freed ranges of this size go back at once, or pages that are mostly empty would lie on them and keep them resident.
/// That spares a first index 12 MB, for a fiftieth of its time.
const PURGED_AT_ONCE_KIB: std::ffi::c_long = 256;

pub fn configure() {
    // SAFETY: each sets one number, which the allocator reads when it needs it.
    unsafe {
        mi_option_set_default(mi_option_purge_delay, PURGE_DELAY_MS);
        mi_option_set_default(mi_option_arena_purge_immediate_size, PURGED_AT_ONCE_KIB);
        // A full page that a thread holds on to is not freed when other threads have emptied it.
        mi_option_set_default(mi_option_page_full_retain, 0);
    }
}

/// The allocator keeps what a thread has freed until that thread is busy again, which an idle server never is.
pub fn give_back() {
    // SAFETY: any thread may call it at any time.
    let collect = || unsafe { mi_collect(true) };
    rayon::broadcast(|_| collect());
    collect();
}
