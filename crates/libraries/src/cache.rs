//! The declarations of each text that any workspace of the machine has read, in a file named after that text.
//!
//! Invariant: an entry that is missing, damaged or half written is only made again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use naksh_model::Facts;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// The cache of another release is deleted when nothing has been added to it for this long.
const KEPT: Duration = Duration::from_secs(30 * 86_400);

static WRITES: AtomicU64 = AtomicU64::new(0);

pub struct Cache {
    folder: Option<PathBuf>,
    prepared: Once,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Cache {
        Cache { folder, prepared: Once::new() }
    }

    pub fn facts(&self, language: usize, text: &str, lower: impl FnOnce() -> Facts) -> Facts {
        let Some(folder) = &self.folder else { return lower() };
        let path = folder.join(format!("{:032x}", xxh3_128_with_seed(text.as_bytes(), language as u64)));
        if let Some(facts) = read(&path) {
            return facts;
        }
        let facts = lower();
        self.prepared.call_once(|| prepare(folder));
        if let Err(error) = write(&path, &facts) {
            tracing::debug!(%error, "the declarations of a library's file were not kept");
        }
        facts
    }
}

fn read(path: &Path) -> Option<Facts> {
    let bytes = fs::read(path).ok()?;
    let (data, checksum) = bytes.split_last_chunk()?;
    (xxh3_64(data) == u64::from_le_bytes(*checksum)).then(|| postcard::from_bytes(data).ok())?
}

fn write(path: &Path, facts: &Facts) -> std::io::Result<()> {
    let mut bytes = postcard::to_stdvec(facts).map_err(std::io::Error::other)?;
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    let temporary = path.with_extension(format!("{}-{}", std::process::id(), WRITES.fetch_add(1, Relaxed)));
    let written = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    if written.is_err() {
        _ = fs::remove_file(temporary);
    }
    written
}

fn prepare(folder: &Path) {
    _ = fs::create_dir_all(folder);
    let others = folder.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten().flatten();
    for other in others.filter(|other| other.path() != folder) {
        let age = other.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT) {
            _ = fs::remove_dir_all(other.path());
        }
    }
}
