//! A project in memory, kept up to date as the index does it: by resolving again only the files that looked up a key
//! which has changed.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use naksh_model::{Facts, FileId, Outline, SymbolRef};
use naksh_resolve::{Library, Manifests, Resolution, World};
use naksh_syntax::Catalog;
use rustc_hash::FxHashSet;

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&[], &BTreeMap::new()).unwrap());

/// The files of a project that is written as `=== path`, each followed by its text.
pub fn files(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.split("\n=== ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")))
}

pub struct Project {
    pub world: World,
    /// By file id. `None` for a file that has been removed.
    pub texts: Vec<(String, Option<String>)>,
    pub resolutions: BTreeMap<FileId, Resolution>,
}

impl Library for Project {
    fn facts(&self, file: FileId) -> Facts {
        self.parse(file).unwrap().1
    }

    fn prelude(&self, language: usize) -> Facts {
        CATALOG.prelude(language).unwrap()
    }
}

impl Project {
    pub fn new(fixture: &str) -> Project {
        Project::of(files(fixture).map(|(path, text)| (path.to_owned(), Some(text.to_owned()))).collect())
    }

    pub fn of(texts: Vec<(String, Option<String>)>) -> Project {
        let dialects = CATALOG.languages().iter().map(|language| language.dialect().clone()).collect();
        let mut project =
            Project { world: World::new(dialects, naksh_syntax::frameworks), texts, resolutions: BTreeMap::new() };
        project.update(&Vec::from_iter((0..project.texts.len() as u32).map(FileId)));
        project
    }

    pub fn id(&self, path: &str) -> FileId {
        FileId(self.texts.iter().position(|(known, _)| known == path).unwrap_or(self.texts.len()) as u32)
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.texts[file.0 as usize].0
    }

    pub fn name_of(&self, symbol: SymbolRef) -> String {
        let name = self.parse(symbol.file).and_then(|(_, _, outline)| Some(outline.get(symbol.key)?.path()));
        format!("{}:{}", self.path(symbol.file), name.unwrap_or_default())
    }

    /// Gives the paths of the files that were resolved again.
    pub fn write(&mut self, path: &str, text: Option<&str>) -> Vec<String> {
        let file = self.id(path);
        self.texts.resize(self.texts.len().max(file.0 as usize + 1), Default::default());
        self.texts[file.0 as usize] = (path.to_owned(), text.map(str::to_owned));
        self.update(&[file]).into_iter().map(|file| self.path(file).to_owned()).collect()
    }

    fn parse(&self, file: FileId) -> Option<(usize, Facts, Outline)> {
        let (path, text) = &self.texts[file.0 as usize];
        let text = text.as_ref().filter(|text| !text.starts_with("-> "))?;
        let language = CATALOG.detect(path, text)?;
        let parsed = CATALOG.languages()[language].parse(&format!("{text}\n")).unwrap();
        Some((language, parsed.facts, parsed.outline))
    }

    fn update(&mut self, edited: &[FileId]) -> Vec<FileId> {
        let mut changed = FxHashSet::default();
        for &file in edited {
            self.resolutions.remove(&file);
            if self.texts[file.0 as usize].1.is_none() {
                self.world.remove(file, &mut changed);
                continue;
            }
            let (language, facts) = self.parse(file).map(|(language, facts, _)| (language, facts)).unzip();
            let dialect = language.map(|language| CATALOG.languages()[language].dialect());
            let published =
                naksh_resolve::publish(self.path(file), facts.as_ref().zip(dialect), naksh_syntax::frameworks());
            self.world.put(
                file,
                self.path(file).into(),
                language,
                published.into(),
                facts.map(Into::into),
                &mut changed,
            );
        }
        let texts = self.texts.iter().filter_map(|(path, text)| Some((path.as_str(), text.as_deref()?)));
        self.world.set_manifests(Manifests::new(&texts.collect()), &mut changed);
        let is_stale = |file: &FileId| {
            self.resolutions.get(file).is_none_or(|known| known.lookups.iter().any(|key| changed.contains(key)))
        };
        let stale: Vec<FileId> = self.world.source_files().filter(is_stale).collect();
        for &file in &stale {
            let resolution = naksh_resolve::resolve(&self.world, self, file);
            self.resolutions.insert(file, resolution);
        }
        stale
    }
}
