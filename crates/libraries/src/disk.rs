//! Reads the disk and the environment, and keeps a witness of each thing that it read, misses too.
//!
//! Invariant: while every witness holds, whatever was worked out from this disk is what a new one would give. Tested by
//! `installing_upgrading_and_removing_match_a_rebuild`.
//!
//! There may be thousands, so a call between edits looks only at the landmarks: the folders and files that every
//! installer changes. When one has, all witnesses are checked.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use naksh_vfs::walk::{UNSETTLED, stamp};
use naksh_vfs::{paths, source};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::memo::Memo;

mod moving;

/// So few witnesses are all checked at every call.
const FEW: usize = 100;
/// The stamp of what is not there. Those of files are odd.
const ABSENT: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Probe {
    /// What is at a path, and where it leads.
    Entry,
    Text,
    /// A file that is too large to compare by its content.
    Stamp,
    Listing,
    /// It is checked only when a process starts.
    Variable,
    Program,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Seen {
    digest: u64,
    /// While a file has it, its text need not be read again.
    stamp: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Witnesses {
    seen: FxHashMap<(Probe, String), Seen>,
    landmarks: FxHashMap<String, u64>,
}

#[derive(Clone)]
struct Entry {
    real: String,
    is_folder: bool,
}

#[derive(Default)]
pub struct Disk {
    variables: BTreeMap<String, String>,
    entries: Memo<Option<Entry>>,
    witnesses: Mutex<Witnesses>,
    /// There are witnesses that have not been taken.
    has_grown: AtomicBool,
    /// The same thing has been seen in two states.
    is_torn: AtomicBool,
}

pub fn text_of(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// `path` and the folders around it. The last of an absolute path on Unix is empty.
pub fn upwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |inner| inner.rsplit_once('/').map(|(folder, _)| folder))
}

fn stamp_of(path: &str) -> u64 {
    fs::metadata(path).map_or(ABSENT, |metadata| stamp(&metadata))
}

fn digest_of(text: Option<&str>) -> u64 {
    text.map_or(0, |text| xxh3_64(text.as_bytes()) | 1)
}

/// `path` has no links in it, but may be one.
fn read_entry(path: &str) -> Option<Entry> {
    let metadata = fs::symlink_metadata(path).ok()?;
    if !metadata.is_symlink() {
        return Some(Entry { real: path.to_owned(), is_folder: metadata.is_dir() });
    }
    let real = paths::real(Path::new(path)).ok()?;
    Some(Entry { is_folder: real.is_dir(), real: text_of(&real) })
}

fn digest_of_entry(entry: Option<&Entry>) -> u64 {
    entry.map_or(0, |entry| digest_of(Some(&entry.real)) ^ u64::from(entry.is_folder) << 1)
}

/// Without what tools leave behind when they run.
fn read_listing(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.') && name != "__pycache__");
    names.sort_unstable();
    names
}

impl Disk {
    pub fn new(variables: BTreeMap<String, String>) -> Disk {
        Disk { variables, ..Disk::default() }
    }

    fn note(&self, probe: Probe, subject: &str, digest: u64, stamp: u64) {
        match self.witnesses.lock().seen.insert((probe, subject.to_owned()), Seen { digest, stamp }) {
            None => self.has_grown.store(true, Relaxed),
            Some(earlier) if earlier.digest != digest => self.is_torn.store(true, Relaxed),
            Some(_) => {}
        }
    }

    /// Call it before reading what lies there.
    pub(crate) fn landmark(&self, path: &str) {
        if !self.witnesses.lock().landmarks.contains_key(path) {
            let stamp = stamp_of(path);
            self.witnesses.lock().landmarks.insert(path.to_owned(), stamp);
            self.has_grown.store(true, Relaxed);
        }
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        let is_share = path.starts_with("//") && path.matches('/').count() <= 3;
        let Some((folder, name)) = path.rsplit_once('/').filter(|_| !is_share) else {
            let is_top = path.is_empty() || is_share || cfg!(windows) && path.ends_with(':');
            return is_top.then(|| Entry { real: path.to_owned(), is_folder: true });
        };
        self.entries.get(path, || {
            let around = self.entry(folder).filter(|around| around.is_folder)?;
            match name {
                "" | "." => Some(around),
                ".." => self.entry(around.real.rsplit_once('/')?.0),
                _ => {
                    let path = format!("{}/{name}", around.real);
                    let entry = read_entry(&path);
                    self.note(Probe::Entry, &path, digest_of_entry(entry.as_ref()), UNSETTLED);
                    entry
                }
            }
        })
    }

    /// The real path of a folder.
    pub(crate) fn folder(&self, path: &str) -> Option<String> {
        self.entry(path).filter(|entry| entry.is_folder).map(|entry| entry.real)
    }

    /// The real path of a file.
    pub(crate) fn file(&self, path: &str) -> Option<String> {
        self.entry(path).filter(|entry| !entry.is_folder).map(|entry| entry.real)
    }

    pub(crate) fn text(&self, path: &str) -> Option<String> {
        let real = self.file(path)?;
        let stamp = stamp_of(&real);
        let text = source::read_text(Path::new(&real)).ok();
        self.note(Probe::Text, &real, digest_of(text.as_deref()), stamp);
        text
    }

    /// The text of a file that is edited in place when the libraries change.
    pub(crate) fn manifest(&self, path: &str) -> Option<String> {
        self.landmark(path);
        self.text(path)
    }

    pub(crate) fn open(&self, path: &str) -> Option<fs::File> {
        let real = self.file(path).filter(|real| Path::new(real).is_file())?;
        let stamp = stamp_of(&real);
        self.note(Probe::Stamp, &real, stamp, stamp);
        fs::File::open(real).ok()
    }

    /// The names in a folder, in order.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let Some(real) = self.folder(folder) else { return Vec::new() };
        let stamp = stamp_of(&real);
        let names = read_listing(&real);
        self.note(Probe::Listing, &real, digest_of(Some(&names.join("/"))), stamp);
        names
    }

    /// With forward slashes, since each holds paths.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let value = self.read_variable(name);
        self.note(Probe::Variable, name, digest_of(value.as_deref()), UNSETTLED);
        value
    }

    /// The real path of the program that the name would run.
    pub(crate) fn program(&self, name: &str) -> Option<String> {
        let found = self.find_program(name);
        self.note(Probe::Program, name, digest_of(found.as_deref()), UNSETTLED);
        found
    }

    fn read_variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).filter(|value| !value.is_empty()).map(|value| text_of(Path::new(value)))
    }

    fn find_program(&self, name: &str) -> Option<String> {
        let folders = std::env::split_paths(self.variables.get("PATH").or_else(|| self.variables.get("Path"))?);
        let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        let mut programs = folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(&name));
        Some(text_of(&paths::real(&programs.find(|program| program.is_file())?).ok()?))
    }

    /// Takes in what the stored links rest on, which another process may have read.
    pub fn adopt(&self, stored: Witnesses) {
        let mut own = self.witnesses.lock();
        let is_first = own.seen.is_empty();
        for ((probe, subject), seen) in stored.seen {
            let of_environment = match probe {
                Probe::Variable => Some(self.read_variable(&subject)),
                Probe::Program => Some(self.find_program(&subject)),
                _ => None,
            };
            // Two processes with different environments would otherwise undo each other's work for ever.
            let differs = match of_environment {
                Some(_) if !is_first => continue,
                Some(value) => digest_of(value.as_deref()) != seen.digest,
                None => false,
            };
            if own.seen.entry((probe, subject)).or_insert(seen).digest != seen.digest || differs {
                self.is_torn.store(true, Relaxed);
            }
        }
        for (path, stamp) in stored.landmarks {
            own.landmarks.entry(path).or_insert(stamp);
        }
    }

    /// All witnesses, if there are new ones or `anyway`.
    pub fn witnesses_to_store(&self, anyway: bool) -> Option<Witnesses> {
        (self.has_grown.swap(false, Relaxed) || anyway).then(|| self.witnesses.lock().clone())
    }

    /// Whether anything that was read is otherwise now. Unless `is_thorough`, a file that was edited in place among
    /// many may go unnoticed.
    pub fn has_changed(&self, is_thorough: bool) -> bool {
        let mut witnesses = self.witnesses.lock();
        let mut has_moved = false;
        for (path, known) in &mut witnesses.landmarks {
            let now = stamp_of(path);
            has_moved |= std::mem::replace(known, now) != now || now == UNSETTLED;
        }
        let looks_at_all = is_thorough || has_moved || witnesses.seen.len() <= FEW;
        if looks_at_all && !witnesses.seen.iter_mut().all(|((probe, subject), seen)| holds(*probe, subject, seen)) {
            self.is_torn.store(true, Relaxed);
        }
        self.is_torn.load(Relaxed)
    }
}

fn holds(probe: Probe, subject: &str, seen: &mut Seen) -> bool {
    let read: fn(&str) -> Option<String> = match probe {
        Probe::Variable | Probe::Program => return true,
        Probe::Entry => return digest_of_entry(read_entry(subject).as_ref()) == seen.digest,
        Probe::Stamp => return seen.stamp != UNSETTLED && stamp_of(subject) == seen.stamp,
        Probe::Text => |path| source::read_text(Path::new(path)).ok(),
        Probe::Listing => |folder| Some(read_listing(folder).join("/")),
    };
    let now = stamp_of(subject);
    let is_untouched = std::mem::replace(&mut seen.stamp, now) == now && now != UNSETTLED;
    is_untouched || digest_of(read(subject).as_deref()) == seen.digest
}
