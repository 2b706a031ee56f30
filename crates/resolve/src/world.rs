//! The files of a workspace as the resolver sees them, and which of them publishes what.
//!
//! Invariant: a clone shares all that it can with its original, and no change to one shows in the other. So a snapshot
//! is a clone, and a "what if" is a clone with a few files put.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use naksh_model::{DefId, Dialect, Facts, FileId, Framework, Key, KeyedFiles, Name};
use rustc_hash::FxHashSet;

use crate::publish::{self, Published};
use crate::{Manifests, Shelf, installed};

/// How many files are copied together when one of them changes in a clone.
const CHUNK: usize = 256;

/// The files of libraries have the ids from here on, and the preludes those after them.
pub(crate) const FIRST_LIBRARY_FILE: u32 = 1 << 31;
const FIRST_PRELUDE: u32 = u32::MAX - u16::MAX as u32;

/// Gives facts when they are first needed.
///
/// Clones of a world share what it gives, so it must give the facts of the text that was put, not of a later one.
pub trait Library: Sync {
    fn facts(&self, file: FileId) -> Facts;
    fn prelude(&self, language: usize) -> Facts;
}

/// The stored files that a world starts from. Each is read when it is first needed.
pub trait Base: Send + Sync {
    /// No file has an id from this one on.
    fn capacity(&self) -> usize;
    /// A file's path and language.
    fn place(&self, file: FileId) -> Option<(Arc<str>, Option<usize>)>;
    fn published(&self, file: FileId) -> Published;
    fn publishers(&self, key: Key) -> &[FileId];
}

#[derive(Default)]
pub(crate) struct Unit {
    pub path: Arc<str>,
    pub id: Option<Name>,
    pub language: Option<usize>,
    facts: OnceLock<Arc<Facts>>,
    entries: OnceLock<Vec<(Name, DefId)>>,
    /// Whether its facts have been read since the last time that idle ones were forgotten.
    is_in_use: AtomicBool,
    /// `None` for a file that is as the base has it.
    published: Option<Arc<Published>>,
}

impl Unit {
    pub fn of_library(path: String, language: usize) -> Unit {
        Unit { path: path.into(), language: Some(language), ..Unit::default() }
    }
}

/// The files that a file includes directly, and the keys on which that depends.
#[derive(Default)]
pub(crate) struct Includes {
    pub files: Vec<FileId>,
    /// Those of them that are only the nearest of several.
    pub guessed: Vec<FileId>,
    pub lookups: Vec<Key>,
    pub is_header: bool,
}

/// By file. It is shared only between worlds that have the same paths, since those decide where an include leads.
type IncludeTable = OnceLock<Vec<Arc<Vec<OnceLock<Arc<Includes>>>>>>;

struct NoBase;

impl Base for NoBase {
    fn capacity(&self) -> usize {
        0
    }

    fn place(&self, _: FileId) -> Option<(Arc<str>, Option<usize>)> {
        None
    }

    fn published(&self, _: FileId) -> Published {
        Published::default()
    }

    fn publishers(&self, _: Key) -> &[FileId] {
        &[]
    }
}

#[derive(Clone)]
pub struct World {
    base: Arc<dyn Base>,
    /// A slot is empty until its file is put, or is first needed.
    chunks: Vec<Arc<Vec<OnceLock<Arc<Unit>>>>>,
    capacity: usize,
    /// One for each language. They take the highest file ids.
    preludes: Arc<[Unit]>,
    dialects: Arc<[Dialect]>,
    no_dialect: Arc<Dialect>,
    /// It reads them when it is first called.
    frameworks: fn() -> &'static [Framework],
    /// Where they differ from the base's.
    publishers: KeyedFiles,
    includes: Arc<IncludeTable>,
    manifests: Arc<Manifests>,
    /// `None` if libraries are not read.
    shelf: Option<Arc<Shelf>>,
}

impl World {
    pub fn new(dialects: Vec<Dialect>, frameworks: fn() -> &'static [Framework]) -> World {
        let prelude = |language| Unit { language: Some(language), ..Unit::default() };
        World {
            base: Arc::new(NoBase),
            chunks: Vec::new(),
            capacity: 0,
            preludes: (0..dialects.len()).map(prelude).collect(),
            dialects: dialects.into(),
            no_dialect: Arc::default(),
            frameworks,
            publishers: KeyedFiles::default(),
            includes: Arc::default(),
            manifests: Arc::default(),
            shelf: None,
        }
    }

    /// For a world into which nothing has been put.
    pub fn start_from(&mut self, base: Arc<dyn Base>) {
        self.grow_to(base.capacity());
        self.base = base;
    }

    fn grow_to(&mut self, capacity: usize) {
        self.capacity = self.capacity.max(capacity);
        self.chunks.resize_with(self.capacity.div_ceil(CHUNK), || Arc::new(vec![OnceLock::new(); CHUNK]));
    }

    /// Adds or replaces a file, and adds to `changed` each key that now gives another answer.
    pub fn put(
        &mut self,
        file: FileId,
        path: Arc<str>,
        language: Option<usize>,
        published: Arc<Published>,
        facts: Option<Arc<Facts>>,
        changed: &mut FxHashSet<Key>,
    ) {
        let facts = facts.map_or_else(OnceLock::new, OnceLock::from);
        let unit = Unit { id: Some(Name::of(&path)), path, language, facts, ..Unit::default() };
        self.replace(file, unit, published, changed);
    }

    pub fn remove(&mut self, file: FileId, changed: &mut FxHashSet<Key>) {
        self.replace(file, Unit::default(), Arc::default(), changed);
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.unit(file).path
    }

    /// The files that were put or removed in one of the two worlds. Adds to `changed` each key that they may answer
    /// otherwise. `None` if they have different bases.
    pub fn differences(&self, other: &World, changed: &mut FxHashSet<Key>) -> Option<Vec<FileId>> {
        if !Arc::ptr_eq(&self.base, &other.base) {
            return None;
        }
        if !Arc::ptr_eq(&self.manifests, &other.manifests) {
            changed.extend(self.manifests.differences(&other.manifests));
        }
        if !self.has_libraries_of(other.shelf()) {
            changed.insert(installed::key());
        }
        let mut files = Vec::new();
        for place in 0..self.chunks.len().max(other.chunks.len()) {
            let chunks = [self.chunks.get(place), other.chunks.get(place)];
            if matches!(chunks, [Some(own), Some(others)] if Arc::ptr_eq(own, others)) {
                continue;
            }
            for index in 0..CHUNK {
                let [own, others] = chunks.map(|chunk| chunk?[index].get()?.published.as_ref());
                if own.map(Arc::as_ptr) == others.map(Arc::as_ptr) {
                    continue;
                }
                let file = FileId((place * CHUNK + index) as u32);
                let [own, others] = [own, others].map(|put| self.put_or_stored(file, put));
                files.push(file);
                for (one, another) in [(&own, &others), (&others, &own)] {
                    let differing = one.0.iter().filter(|(key, digest)| another.digest(*key) != Some(*digest));
                    changed.extend(differing.map(|(key, _)| *key));
                }
            }
        }
        Some(files)
    }

    fn put_or_stored(&self, file: FileId, put: Option<&Arc<Published>>) -> Arc<Published> {
        put.cloned().unwrap_or_else(|| Arc::new(self.base.published(file)))
    }

    pub fn manifests(&self) -> &Manifests {
        &self.manifests
    }

    /// Adds to `changed` the key of each entry that the new manifests give otherwise.
    pub fn set_manifests(&mut self, manifests: Manifests, changed: &mut FxHashSet<Key>) {
        changed.extend(manifests.differences(&self.manifests));
        if manifests.links != self.manifests.links {
            self.includes = Arc::default();
        }
        self.manifests = Arc::new(manifests);
    }

    /// Resolves with these libraries from now on.
    pub fn set_shelf(&mut self, shelf: Option<Arc<Shelf>>) {
        self.shelf = shelf;
    }

    /// Adds the key that the files have looked up whose links may rest on libraries.
    pub fn note_changed_libraries(changed: &mut FxHashSet<Key>) {
        changed.insert(installed::key());
    }

    pub(crate) fn shelf(&self) -> Option<&Shelf> {
        self.shelf.as_deref()
    }

    fn has_libraries_of(&self, other: Option<&Shelf>) -> bool {
        match (self.shelf(), other) {
            (Some(own), Some(other)) => Arc::ptr_eq(&own.source, &other.source),
            (own, other) => own.is_none() && other.is_none(),
        }
    }

    pub fn source_files(&self) -> impl Iterator<Item = FileId> {
        (0..self.capacity as u32).map(FileId).filter(|&file| self.has_code(file))
    }

    pub fn has_code(&self, file: FileId) -> bool {
        self.unit(file).language.is_some()
    }

    /// Lets go of the facts that the library can give again.
    pub fn forget_facts(&mut self) {
        self.forget_facts_where(|_| true);
    }

    /// Lets go of those that have not been read since the last time.
    pub fn forget_idle_facts(&mut self) {
        self.forget_facts_where(|unit| !unit.is_in_use.swap(false, Relaxed));
    }

    fn forget_facts_where(&mut self, is_unwanted: impl Fn(&Unit) -> bool) {
        for chunk in &mut self.chunks {
            for index in 0..CHUNK {
                let Some(unit) = chunk[index].get() else { continue };
                if unit.facts.get().is_some() && is_unwanted(unit) {
                    let bare = Unit {
                        path: unit.path.clone(),
                        id: unit.id,
                        language: unit.language,
                        published: unit.published.clone(),
                        ..Unit::default()
                    };
                    Arc::make_mut(chunk)[index] = Arc::new(bare).into();
                }
            }
        }
    }

    fn replace(&mut self, file: FileId, unit: Unit, published: Arc<Published>, changed: &mut FxHashSet<Key>) {
        let index = file.0 as usize;
        let is_new_place = index >= self.capacity;
        self.grow_to(index + 1);
        let displaced = self.unit(file);
        let was_published = self.put_or_stored(file, displaced.published.as_ref());
        if is_new_place || displaced.path != unit.path {
            self.includes = Arc::default();
        } else {
            self.forget_includes(index);
        }
        self.republish(file, &was_published, &published, changed);
        let unit = Arc::new(Unit { published: Some(published), ..unit });
        Arc::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK] = unit.into();
    }

    fn forget_includes(&mut self, index: usize) {
        let Some(mut chunks) = self.includes.get().cloned() else {
            self.includes = Arc::default();
            return;
        };
        Arc::make_mut(&mut chunks[index / CHUNK])[index % CHUNK].take();
        self.includes = Arc::new(OnceLock::from(chunks));
    }

    fn republish(&mut self, file: FileId, old: &Published, new: &Published, changed: &mut FxHashSet<Key>) {
        for &(key, digest) in old.0.iter().filter(|(key, _)| new.digest(*key).is_none()) {
            let is_unread = publish::is_crowded_out(digest, self.publishers(key).len());
            self.publishers.remove(key, file, self.base.publishers(key));
            if self.publishers(key).is_empty() || digest != publish::EXISTS && !is_unread {
                changed.insert(key);
            }
        }
        for &(key, digest) in new.0.iter().filter(|(key, digest)| old.digest(*key) != Some(*digest)) {
            let publishers = self.publishers(key).len();
            if digest != publish::EXISTS && !publish::is_crowded_out(digest, publishers) || publishers == 0 {
                changed.insert(key);
            }
            if old.digest(key).is_none() {
                self.publishers.add(key, file, self.base.publishers(key));
            }
        }
    }

    pub(crate) fn unit(&self, file: FileId) -> &Unit {
        if self.is_prelude(file) {
            return &self.preludes[(u32::MAX - file.0) as usize];
        }
        match self.shelf_of(file) {
            Some(shelf) => &shelf.get(file).unit,
            None => self.chunks[file.0 as usize / CHUNK][file.0 as usize % CHUNK].get_or_init(|| self.stored(file)),
        }
    }

    fn stored(&self, file: FileId) -> Arc<Unit> {
        let Some((path, language)) = self.base.place(file) else { return Arc::default() };
        Arc::new(Unit { id: Some(Name::of(&path)), path, language, ..Unit::default() })
    }

    fn shelf_of(&self, file: FileId) -> Option<&Shelf> {
        if self.is_library(file) { self.shelf() } else { None }
    }

    pub(crate) fn is_library(&self, file: FileId) -> bool {
        (FIRST_LIBRARY_FILE..FIRST_PRELUDE).contains(&file.0)
    }

    pub(crate) fn is_prelude(&self, file: FileId) -> bool {
        file.0 >= FIRST_PRELUDE
    }

    pub(crate) fn prelude_of(&self, file: FileId) -> FileId {
        FileId(u32::MAX - self.unit(file).language.unwrap_or(0) as u32)
    }

    pub(crate) fn dialect(&self, file: FileId) -> &Dialect {
        self.unit(file).language.map_or(&*self.no_dialect, |language| &self.dialects[language])
    }

    pub fn frameworks(&self) -> &'static [Framework] {
        (self.frameworks)()
    }

    pub(crate) fn publishers(&self, key: Key) -> &[FileId] {
        self.publishers.get(key).unwrap_or_else(|| self.base.publishers(key))
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Every file that reaches a header needs its includes, so they are worked out once for all.
    pub(crate) fn includes(&self, file: FileId, work_out: impl FnOnce() -> Includes) -> &Includes {
        let blank = || self.chunks.iter().map(|_| Arc::new(vec![OnceLock::new(); CHUNK])).collect();
        let chunks = self.includes.get_or_init(blank);
        chunks[file.0 as usize / CHUNK][file.0 as usize % CHUNK].get_or_init(|| Arc::new(work_out()))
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
                Some(_) => match self.shelf_of(file) {
                    Some(shelf) => shelf.source.facts(&shelf.get(file).file.path),
                    None => library.facts(file),
                },
                None => Facts::default(),
            };
            if facts.scopes.is_empty() {
                facts.scopes.push(naksh_model::Scope { parent: None, owner: None });
            }
            facts.build_tables();
            Arc::new(facts)
        })
    }

    /// For another world to hold too.
    pub fn shared_facts(&self, file: FileId, library: &dyn Library) -> Option<Arc<Facts>> {
        self.facts(file, library);
        self.unit(file).facts.get().cloned()
    }

    /// The definitions that `file` publishes under `name`.
    pub(crate) fn entries(&self, file: FileId, name: Name, library: &dyn Library) -> impl Iterator<Item = DefId> {
        let unit = self.unit(file);
        let entries = unit.entries.get_or_init(|| {
            publish::entries(&unit.path, self.facts(file, library), self.dialect(file), self.frameworks())
        });
        let first = entries.partition_point(|(entry, _)| *entry < name);
        entries[first..].iter().take_while(move |(entry, _)| *entry == name).map(|(_, def)| *def)
    }
}
