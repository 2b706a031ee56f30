//! The kernel's own list of what has changed in the watched folders. Only Linux has one that is in order.
//!
//! Invariant: a folder is watched before it is listed, and Linux queues a write's event before the write returns.
//! So each write that has returned is in the last listing or in the queue, and reading the queue is the whole barrier.

#[cfg(target_os = "linux")]
pub use inotify_queue::ChangeQueue;
#[cfg(not(target_os = "linux"))]
pub use no_queue::ChangeQueue;

#[cfg(target_os = "linux")]
mod inotify_queue {
    use std::io;
    use std::mem::{MaybeUninit, take};
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use parking_lot::Mutex;
    use rustc_hash::{FxHashMap, FxHashSet};
    use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    /// Beyond this, sweeping the tree is the faster way.
    const MOST_PATHS: usize = 4000;

    pub struct ChangeQueue {
        events: OwnedFd,
        closed: OwnedFd,
        state: Mutex<State>,
    }

    #[derive(Default)]
    struct State {
        /// By watch: its folder, and whether a listing has entered that since the last pruning.
        folders: FxHashMap<i32, (String, bool)>,
        changed: FxHashSet<String>,
        has_lost_events: bool,
        problem: Option<String>,
    }

    impl State {
        /// Half a tree's watches are of no use here, and other programs need them.
        fn give_up(&mut self, events: &OwnedFd, problem: String) {
            self.problem = Some(problem);
            self.folders.drain().for_each(|(watch, _)| _ = inotify::remove_watch(events, watch));
        }
    }

    impl ChangeQueue {
        pub fn open() -> io::Result<ChangeQueue> {
            let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
            Ok(ChangeQueue { events, closed: eventfd(0, EventfdFlags::CLOEXEC)?, state: Mutex::default() })
        }

        pub(crate) fn watch(&self, folder: &Path, name: &str) {
            let writes = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE;
            let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
            let manner = WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW | WatchFlags::EXCL_UNLINK;
            let mut state = self.state.lock();
            if state.problem.is_some() {
                return;
            }
            match inotify::add_watch(&self.events, folder, writes | entries | manner) {
                // A folder that was moved keeps its watch, which takes the new name here.
                Ok(watch) => _ = state.folders.insert(watch, (name.to_owned(), true)),
                // Its parent tells when that changes.
                Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
                Err(Errno::NOSPC) => state.give_up(&self.events, "the system's limit on watches was reached".into()),
                Err(error) => state.give_up(&self.events, error.to_string()),
            }
        }

        /// After a listing of the whole tree, lets go of the folders that are no longer part of it.
        pub(crate) fn prune(&self) {
            self.state.lock().folders.retain(|&watch, (_, was_entered)| {
                if !*was_entered {
                    _ = inotify::remove_watch(&self.events, watch);
                }
                take(was_entered)
            });
        }

        fn read(&self, state: &mut State) {
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut reader = inotify::Reader::new(&self.events, &mut buffer);
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(error) => return state.has_lost_events |= error != Errno::AGAIN,
                };
                let is_loss = event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT);
                if is_loss || state.changed.len() >= MOST_PATHS {
                    state.has_lost_events = true;
                } else if event.events().contains(ReadFlags::IGNORED) {
                    state.folders.remove(&event.wd());
                } else if let Some((folder, _)) = state.folders.get(&event.wd()) {
                    let name = event.file_name().unwrap_or_default().to_string_lossy();
                    state.changed.insert(format!("{folder}/{name}").trim_matches('/').to_owned());
                }
            }
        }

        /// The paths that have changed since the last time; `None` if any may have.
        pub fn take(&self) -> Option<Vec<String>> {
            let mut state = self.state.lock();
            self.read(&mut state);
            let changed = state.changed.drain().collect();
            (!take(&mut state.has_lost_events) && state.problem.is_none()).then_some(changed)
        }

        /// Sleeps until something changes, or until it is closed, which gives `false`.
        pub fn wait(&self) -> bool {
            let mut awaited = [&self.events, &self.closed].map(|source| PollFd::new(source, PollFlags::IN));
            let woken = rustix::io::retry_on_intr(|| poll(&mut awaited, None));
            self.read(&mut self.state.lock());
            woken.is_ok() && awaited[1].revents().is_empty()
        }

        /// Why it has given up, if it has.
        pub fn problem(&self) -> Option<String> {
            self.state.lock().problem.clone()
        }

        pub fn close(&self) {
            self.state.lock().give_up(&self.events, "it is closed".into());
            _ = rustix::io::write(&self.closed, &1u64.to_ne_bytes());
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod no_queue {
    use std::io;
    use std::path::Path;

    pub enum ChangeQueue {}

    impl ChangeQueue {
        pub fn open() -> io::Result<ChangeQueue> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub(crate) fn watch(&self, _: &Path, _: &str) {}

        pub(crate) fn prune(&self) {}

        pub fn take(&self) -> Option<Vec<String>> {
            None
        }

        pub fn wait(&self) -> bool {
            false
        }

        pub fn problem(&self) -> Option<String> {
            None
        }

        pub fn close(&self) {}
    }
}
