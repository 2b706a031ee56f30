//! The threads of an update.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use crate::Result;

/// Works on all cores while this thread takes the results, which it stops by failing. A worker's panic goes on here.
pub fn pipeline<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    if let [only] = items {
        return take(only, work(only));
    }
    let ((sender, receiver), next) = (mpsc::sync_channel(256), AtomicUsize::new(0));
    let work = |item| catch_unwind(AssertUnwindSafe(|| work(item)));
    std::thread::scope(|threads| {
        // Not rayon's threads, which must stay free for the questions that are asked meanwhile.
        for sender in vec![sender; rayon::current_num_threads().min(items.len())] {
            let (work, mine) = (&work, std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))));
            threads.spawn(move || mine.map(|item| (item, work(item))).try_for_each(|done| sender.send(done).ok()));
        }
        receiver
            .into_iter()
            .try_for_each(|(item, result)| take(item, result.unwrap_or_else(|panic| resume_unwind(panic))))
    })
}

/// Runs `aside`, if there is one, on a thread of its own while this thread runs `main`.
pub fn alongside<T>(aside: Option<impl FnOnce() -> Result<()> + Send>, main: impl FnOnce() -> Result<T>) -> Result<T> {
    std::thread::scope(|threads| {
        let (aside, result) = (aside.map(|work| threads.spawn(work)), main());
        aside.map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).and(result)
    })
}
