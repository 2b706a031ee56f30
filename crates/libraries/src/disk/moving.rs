//! Carries the witnesses of one work tree over to another.
//!
//! What was seen in the old root must be so in the new one. Installers' folders are also looked for above the root, so
//! none may lie in a folder that is above only one of the two.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use naksh_vfs::walk::UNSETTLED;

use super::{Disk, Entry, Probe, Seen, Witnesses, digest_of_entry, read_entry, stamp_of, text_of, upwards};

/// `None` if `path` is not in `from`.
fn moved(path: &str, from: &str, to: &str) -> Option<String> {
    let rest = path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
    Some(format!("{to}{rest}"))
}

fn is_at_or_above(folder: &str, path: &str) -> bool {
    upwards(path).any(|around| around == folder)
}

/// The digest of the entry at `path` in the root `to`, if it is what `seen` says of its twin in `from`.
fn digest_if_alike(path: &str, seen: Seen, from: &str, to: &str) -> Option<u64> {
    let entry = read_entry(path);
    let twin = match &entry {
        Some(entry) => match moved(&entry.real, to, from) {
            Some(real) => Some(Entry { real, ..*entry }),
            None if is_at_or_above(from, &entry.real) => return None,
            None => Some(entry.clone()),
        },
        None => None,
    };
    (digest_of_entry(twin.as_ref()) == seen.digest).then(|| digest_of_entry(entry.as_ref()))
}

impl Witnesses {
    fn moved(self, from: &str, to: &str) -> Option<Witnesses> {
        let only_above_new: Vec<&str> =
            upwards(to).skip(1).filter(|it| *it == from || !is_at_or_above(it, from)).collect();
        let mut new = Witnesses::default();
        let mut sought_above = Vec::new();
        for ((probe, subject), mut seen) in self.seen {
            let (folder, name) = subject.rsplit_once('/').unwrap_or_default();
            if let Some(path) = moved(&subject, from, to) {
                if probe == Probe::Entry {
                    seen.digest = digest_if_alike(&path, seen, from, to)?;
                }
                new.seen.insert((probe, path), Seen { stamp: UNSETTLED, ..seen });
                continue;
            }
            if probe == Probe::Entry && is_at_or_above(&subject, from) {
                continue;
            }
            if probe == Probe::Entry && is_at_or_above(folder, from) {
                if upwards(from).nth(1) == Some(folder) {
                    sought_above.push(name.to_owned());
                }
                if seen.digest != digest_of_entry(None) && !is_at_or_above(folder, to) {
                    return None;
                }
            }
            new.seen.insert((probe, subject), seen);
        }
        for (path, stamp) in self.landmarks {
            new.landmarks.insert(moved(&path, from, to).unwrap_or(path), stamp);
        }
        for folder in only_above_new {
            for name in &sought_above {
                let path = format!("{folder}/{name}");
                new.landmarks.insert(path.clone(), stamp_of(&path));
                new.seen.insert((Probe::Entry, path), Seen { digest: digest_of_entry(None), stamp: UNSETTLED });
            }
        }
        Some(new)
    }
}

impl Disk {
    /// Like [`Disk::adopt`], for links that were made in the root `from`. False if they cannot hold in `to`.
    pub fn adopt_moved(&self, stored: Witnesses, from: &Path, to: &Path) -> bool {
        let Some(witnesses) = stored.moved(&text_of(from), &text_of(to)) else { return false };
        self.adopt(witnesses);
        self.has_grown.store(true, Relaxed);
        true
    }
}
