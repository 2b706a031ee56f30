//! The files of a workspace as the resolver sees them, and which of them publishes what.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use naksh_model::{DefId, Dialect, Facts, FileId, Key, KeyedFiles, Name};
use rustc_hash::FxHashSet;

use crate::Manifests;
use crate::publish::{self, Published};

/// Gives facts when they are first needed.
pub trait Library: Sync {
    fn facts(&self, file: FileId) -> Facts;
    fn prelude(&self, language: usize) -> Facts;
}

#[derive(Default)]
pub(crate) struct Unit {
    pub path: Arc<str>,
    pub id: Option<Name>,
    pub language: Option<usize>,
    facts: OnceLock<Facts>,
    entries: OnceLock<Vec<(Name, DefId)>>,
    /// Whether its facts have been read since the last time that idle ones were forgotten.
    is_in_use: AtomicBool,
    includes: OnceLock<Includes>,
    published: Published,
}

/// The files that a C file includes directly, and the keys on which that depends.
pub(crate) struct Includes {
    pub files: Vec<FileId>,
    pub lookups: Vec<Key>,
    pub is_header: bool,
}

/// What a file's place held before it was replaced.
pub struct Displaced(FileId, Unit);

pub struct World {
    units: Vec<Unit>,
    /// One for each language. They take the highest file ids.
    preludes: Vec<Unit>,
    dialects: Vec<Dialect>,
    no_dialect: Dialect,
    publishers: KeyedFiles,
    knows_includes: AtomicBool,
    pub manifests: Manifests,
}

impl World {
    pub fn new(dialects: Vec<Dialect>) -> World {
        let prelude = |language| Unit { language: Some(language), ..Unit::default() };
        World {
            units: Vec::new(),
            preludes: (0..dialects.len()).map(prelude).collect(),
            dialects,
            no_dialect: Dialect::default(),
            publishers: KeyedFiles::default(),
            knows_includes: AtomicBool::new(false),
            manifests: Manifests::default(),
        }
    }

    /// Adds or replaces a file, and adds to `changed` each key that now gives another answer.
    pub fn put(
        &mut self,
        file: FileId,
        path: Arc<str>,
        language: Option<usize>,
        published: Published,
        facts: Option<Facts>,
        changed: &mut FxHashSet<Key>,
    ) -> Displaced {
        let facts = facts.map_or_else(OnceLock::new, OnceLock::from);
        let unit = Unit { id: Some(Name::of(&path)), path, language, facts, published, ..Unit::default() };
        self.replace(file, unit, changed)
    }

    pub fn remove(&mut self, file: FileId, changed: &mut FxHashSet<Key>) -> Displaced {
        self.replace(file, Unit::default(), changed)
    }

    pub fn restore(&mut self, Displaced(file, unit): Displaced) {
        self.replace(file, unit, &mut FxHashSet::default());
    }

    pub fn source_files(&self) -> impl Iterator<Item = FileId> {
        (0..).zip(&self.units).filter(|(_, unit)| unit.language.is_some()).map(|(id, _)| FileId(id))
    }

    /// Frees the facts that the library can give again.
    pub fn forget_facts(&mut self) {
        for unit in &mut self.units {
            (unit.facts, unit.entries) = Default::default();
        }
    }

    /// Frees those that have not been read since the last time.
    pub fn forget_idle_facts(&mut self) {
        for unit in &mut self.units {
            if !std::mem::take(unit.is_in_use.get_mut()) {
                (unit.facts, unit.entries) = Default::default();
            }
        }
    }

    fn replace(&mut self, file: FileId, unit: Unit, changed: &mut FxHashSet<Key>) -> Displaced {
        let index = file.0 as usize;
        if index >= self.units.len() {
            self.units.resize_with(index + 1, Unit::default);
        }
        let mut displaced = std::mem::replace(&mut self.units[index], unit);
        displaced.includes.take();
        // Where an include leads depends only on which paths there are.
        if displaced.path != self.units[index].path && std::mem::take(self.knows_includes.get_mut()) {
            self.units.iter_mut().for_each(|unit| drop(unit.includes.take()));
        }
        let (old, new) = (&displaced.published, &self.units[index].published);
        for &(key, digest) in old.0.iter().filter(|(key, _)| new.digest(*key).is_none()) {
            self.publishers.remove(key, file);
            if self.publishers.get(key).is_empty() || digest != publish::EXISTS {
                changed.insert(key);
            }
        }
        for &(key, digest) in new.0.iter().filter(|(key, digest)| old.digest(*key) != Some(*digest)) {
            if digest != publish::EXISTS || self.publishers.get(key).is_empty() {
                changed.insert(key);
            }
            if old.digest(key).is_none() {
                self.publishers.add(key, file);
            }
        }
        Displaced(file, displaced)
    }

    pub(crate) fn unit(&self, file: FileId) -> &Unit {
        self.units.get(file.0 as usize).unwrap_or_else(|| &self.preludes[(u32::MAX - file.0) as usize])
    }

    pub(crate) fn is_prelude(&self, file: FileId) -> bool {
        file.0 as usize >= self.units.len()
    }

    pub(crate) fn prelude_of(&self, file: FileId) -> FileId {
        FileId(u32::MAX - self.unit(file).language.unwrap_or(0) as u32)
    }

    pub(crate) fn dialect(&self, file: FileId) -> &Dialect {
        self.unit(file).language.map_or(&self.no_dialect, |language| &self.dialects[language])
    }

    pub(crate) fn publishers(&self, key: Key) -> &[FileId] {
        self.publishers.get(key)
    }

    pub(crate) fn capacity(&self) -> usize {
        self.units.len()
    }

    /// Every file that reaches a header needs its includes, so they are worked out once for all.
    pub(crate) fn includes(&self, file: FileId, work_out: impl FnOnce() -> Includes) -> &Includes {
        self.unit(file).includes.get_or_init(|| {
            self.knows_includes.store(true, Relaxed);
            work_out()
        })
    }

    pub fn facts(&self, file: FileId, library: &dyn Library) -> &Facts {
        let unit = self.unit(file);
        // Writing each time would make the cores fight over this memory.
        if !unit.is_in_use.load(Relaxed) {
            unit.is_in_use.store(true, Relaxed);
        }
        unit.facts.get_or_init(|| {
            let mut facts = match unit.language {
                Some(language) if self.is_prelude(file) => library.prelude(language),
                Some(_) => library.facts(file),
                None => Facts::default(),
            };
            if facts.scopes.is_empty() {
                facts.scopes.push(naksh_model::Scope { parent: None, owner: None });
            }
            facts.build_tables();
            facts
        })
    }

    /// The definitions that `file` publishes under `name`.
    pub(crate) fn entries(&self, file: FileId, name: Name, library: &dyn Library) -> impl Iterator<Item = DefId> {
        let unit = self.unit(file);
        let entries =
            unit.entries.get_or_init(|| publish::entries(&unit.path, self.facts(file, library), self.dialect(file)));
        let first = entries.partition_point(|(entry, _)| *entry < name);
        entries[first..].iter().take_while(move |(entry, _)| *entry == name).map(|(_, def)| *def)
    }
}
