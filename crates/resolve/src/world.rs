//! The files of a workspace as the resolver sees them, and which of them publishes what.

use std::sync::{Arc, OnceLock};

use naksh_model::{DefId, Dialect, Facts, FileId, Key, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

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
    published: Published,
}

/// What a file's place held before it was replaced.
pub struct Displaced(FileId, Unit);

pub struct World {
    units: Vec<Unit>,
    /// One for each language. They take the highest file ids.
    preludes: Vec<Unit>,
    dialects: Vec<Dialect>,
    no_dialect: Dialect,
    publishers: FxHashMap<Key, SmallVec<[FileId; 2]>>,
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
            publishers: FxHashMap::default(),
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
        let unit = Unit { id: Some(Name::of(&path)), path, language, facts, entries: OnceLock::new(), published };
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

    fn replace(&mut self, file: FileId, unit: Unit, changed: &mut FxHashSet<Key>) -> Displaced {
        let index = file.0 as usize;
        if index >= self.units.len() {
            self.units.resize_with(index + 1, Unit::default);
        }
        let displaced = std::mem::replace(&mut self.units[index], unit);
        let (old, new) = (&displaced.published, &self.units[index].published);
        for &(key, digest) in old.0.iter().filter(|(key, _)| new.digest(*key).is_none()) {
            let files = self.publishers.entry(key).or_default();
            files.retain(|publisher| *publisher != file);
            if files.is_empty() {
                self.publishers.remove(&key);
                changed.insert(key);
            } else if digest != publish::EXISTS {
                changed.insert(key);
            }
        }
        for &(key, digest) in new.0.iter().filter(|(key, digest)| old.digest(*key) != Some(*digest)) {
            let files = self.publishers.entry(key).or_default();
            if files.is_empty() || digest != publish::EXISTS {
                changed.insert(key);
            }
            if old.digest(key).is_none() {
                files.push(file);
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
        self.publishers.get(&key).map_or(&[], |files| files)
    }

    pub fn facts(&self, file: FileId, library: &dyn Library) -> &Facts {
        let unit = self.unit(file);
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
