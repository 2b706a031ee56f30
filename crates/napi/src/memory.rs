//! The allocator, and when it returns memory to the system.

use libmimalloc_sys::{mi_collect, mi_option_purge_delay, mi_option_set_default};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With mimalloc's own second, a short index keeps all that it ever used. With none, it takes the same pages again and
/// again.
const PURGE_DELAY_MS: std::ffi::c_long = 5;

pub fn configure() {
    // SAFETY: it sets one number, which the allocator reads anew each time.
    unsafe { mi_option_set_default(mi_option_purge_delay, PURGE_DELAY_MS) };
}

/// The allocator keeps what a thread has freed until that thread is busy again, which an idle server never is.
pub fn give_back() {
    // SAFETY: any thread may call it at any time.
    let collect = || unsafe { mi_collect(true) };
    rayon::broadcast(|_| collect());
    collect();
}
