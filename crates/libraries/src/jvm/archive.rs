//! The classes in a jar, a module of the JDK, or an archive of sources.

use naksh_model::{ModuleSystem, Name};
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};
use rustc_hash::FxHashMap;

use crate::Machine;

const LARGEST_ENTRY: u64 = 8 << 20;
/// Enough for the record that ends an archive, which is all that opening one reads.
const END_BYTES: usize = 4096;

pub struct Archive {
    path: String,
    /// By the qualified name, in which that of a nested class has a `$`.
    entries: FxHashMap<Name, Entry>,
    /// Each package and those around it, with whether it has classes of its own.
    pub namespaces: FxHashMap<Name, bool>,
}

struct Entry {
    name: Box<str>,
    place: ZipArchiveEntryWayfinder,
    is_deflated: bool,
}

pub struct Open<'a> {
    archive: &'a Archive,
    zip: ZipArchive<FileReader>,
}

/// The name under which the resolver knows `java/util/List`, or a package.
pub fn name_of(class: &str) -> Name {
    let parts = class.split('/').filter(|part| !part.is_empty());
    parts.map(Name::of).fold(Name::tag(ModuleSystem::Jvm as u64), Name::join)
}

/// The class that an entry holds. The JDK's archives put a folder before it.
fn class_in<'e>(archive: &str, entry: &'e str) -> Option<&'e str> {
    let class = entry.strip_suffix(".class").or_else(|| entry.strip_suffix(".java"))?;
    let class = if archive.ends_with(".jar") { class } else { class.split_once('/')?.1 };
    (!class.contains('-')).then_some(class)
}

impl Archive {
    pub fn read(machine: &Machine, path: &str) -> Option<Archive> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let zip = ZipArchive::from_file(machine.disk.open(path)?, &mut buffer).ok()?;
        let mut archive =
            Archive { path: path.to_owned(), entries: FxHashMap::default(), namespaces: FxHashMap::default() };
        let mut entries = zip.entries(&mut buffer);
        // Entries come package by package.
        let mut last = (String::from("/"), Name::tag(0));
        while let Some(entry) = entries.next_entry().ok()? {
            let raw = entry.file_path();
            let Ok(name) = std::str::from_utf8(raw.as_ref()) else { continue };
            let Some(class) = class_in(path, name) else { continue };
            let (package, own) = class.rsplit_once('/').unwrap_or(("", class));
            if package != last.0 {
                last = (package.to_owned(), name_of(package));
                for around in crate::disk::upwards(package).chain([""]) {
                    *archive.namespaces.entry(name_of(around)).or_default() |= around == package && !package.is_empty();
                }
            }
            let is_deflated = entry.compression_method() == CompressionMethod::DEFLATE;
            let found = Entry { name: name.into(), place: entry.wayfinder(), is_deflated };
            let known = archive.entries.entry(last.1.join(Name::of(own)));
            if name.ends_with(".class") {
                known.insert_entry(found);
            } else {
                known.or_insert(found);
            }
        }
        Some(archive)
    }

    pub fn entry_of(&self, qualified: Name) -> Option<&str> {
        self.entries.get(&qualified).map(|entry| &*entry.name)
    }

    /// The class that one of its entries holds.
    pub fn class_at<'e>(&self, entry: &'e str) -> Option<&'e str> {
        class_in(&self.path, entry).filter(|class| self.entry_of(name_of(class)) == Some(entry))
    }

    /// It is not kept open, since a class path may have hundreds.
    pub fn open(&self, machine: &Machine) -> Option<Open<'_>> {
        let zip = ZipArchive::from_file(machine.disk.open(&self.path)?, &mut [0; END_BYTES]).ok()?;
        Some(Open { archive: self, zip })
    }
}

impl Open<'_> {
    pub fn bytes(&self, class: &str) -> Option<Vec<u8>> {
        use std::io::Read;
        let entry = self.archive.entries.get(&name_of(class))?;
        let mut stored = Vec::new();
        self.zip.get_entry(entry.place).ok()?.reader().take(LARGEST_ENTRY).read_to_end(&mut stored).ok()?;
        if !entry.is_deflated {
            return Some(stored);
        }
        miniz_oxide::inflate::decompress_to_vec_with_limit(&stored, LARGEST_ENTRY as usize).ok()
    }
}
