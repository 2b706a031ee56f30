//! Threads for slow calls. Node's own pool would be filled by a long index, and is waited for at exit.

use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};

type Job = Box<dyn FnOnce() + Send>;

const MOST_IDLE: usize = 8;

/// The last to have worked is used first, since its caches are warm.
static IDLE: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

/// Starts `job` at once, however many others are running.
pub fn run(job: impl FnOnce() + Send + 'static) {
    let idle = IDLE.lock().ok().and_then(|mut idle| idle.pop());
    _ = idle.unwrap_or_else(start_worker).send(Box::new(job));
}

fn start_worker() -> Sender<Job> {
    let (sender, jobs) = channel::<Job>();
    let own = sender.clone();
    std::thread::spawn(move || {
        for job in jobs {
            job();
            let Some(mut idle) = IDLE.lock().ok().filter(|idle| idle.len() < MOST_IDLE) else { return };
            idle.push(own.clone());
        }
    });
    sender
}
