//! Rust's tree of crates and modules, read from the layout that Cargo prescribes.

use naksh_model::{DefKind, Doubt, FileId, Name, ScopeId};
use smallvec::smallvec;

use super::Target;
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Hit, Module};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

impl Resolver<'_> {
    /// `specifier` is `self`, `super`, `crate`, the name of a child module, or the path in its attribute.
    pub(super) fn cargo_module(&mut self, file: FileId, scope: ScopeId, specifier: &str) -> Target {
        let here = self.module_around(file, scope);
        let found = match specifier {
            "self" => Some(here),
            "super" => self.parent_module(&here),
            "crate" => self.crate_of(file).map(Module::File),
            _ => self.child_file(file, scope, specifier).map(Module::File),
        };
        found.map_or(Target::Missing, Target::Inside)
    }

    fn module_around(&self, file: FileId, scope: ScopeId) -> Module {
        let facts = self.facts(file);
        let owner = facts
            .scope_chain(scope)
            .filter_map(|scope| facts[scope].owner)
            .find(|&id| facts[id].kind == DefKind::Module);
        owner.map_or(Module::File(file), |id| Module::Body(DefRef { file, id }))
    }

    fn child_file(&mut self, file: FileId, scope: ScopeId, name: &str) -> Option<FileId> {
        let (own, facts) = (self.path(file), self.facts(file));
        if name.ends_with(".rs") {
            return self.file_at(&paths::join(paths::folder(own), name));
        }
        let inline = facts.scope_chain(scope).filter_map(|scope| facts[facts[scope].owner?].name);
        let inner = inline.fold(name.trim_start_matches("r#").to_owned(), |path, outer| {
            format!("{}/{path}", facts.names.text(outer))
        });
        let stem = paths::join(self.children_folder(file), &inner);
        self.file_at(&format!("{stem}.rs")).or_else(|| self.file_at(&format!("{stem}/mod.rs")))
    }

    pub(super) fn parent_module(&mut self, module: &Module) -> Option<Module> {
        let file = match module {
            Module::Body(def) => return Some(self.module_around(def.file, self.def(*def).scope)),
            Module::File(file) => *file,
            _ => return None,
        };
        let own = self.path(file);
        let stem = own.strip_suffix("/mod.rs").unwrap_or(own.trim_end_matches(".rs"));
        let (folder, name) = (paths::folder(stem), Name::of(paths::file_name(stem)));
        let mut candidates = vec![format!("{folder}.rs")];
        candidates.extend(["mod.rs", "lib.rs", "main.rs"].map(|name| paths::join(folder, name)));
        candidates.extend(
            self.world.manifests.declared_crate_roots().filter(|root| paths::folder(root) == folder).map(str::to_owned),
        );
        let mut parents: Vec<FileId> =
            candidates.iter().filter_map(|path| self.file_at(path)).filter(|&parent| parent != file).collect();
        parents.sort_by_cached_key(|&parent| {
            self.depend_on(parent, |id| id.join(name));
            self.facts(parent).defs_named(ScopeId::FILE, name).next().is_none()
        });
        parents.first().copied().filter(|_| !self.world.manifests.is_crate_root(own)).map(Module::File)
    }

    /// A module shows its private names to the files below it.
    pub(super) fn is_inside(&self, file: FileId, module: &Module) -> bool {
        let Module::File(outer) = module else { return false };
        self.path(file).strip_prefix(self.children_folder(*outer)).is_some_and(|rest| rest.starts_with('/'))
    }

    fn children_folder(&self, file: FileId) -> &str {
        let own = self.path(file);
        let owns_folder = paths::file_name(own) == "mod.rs" || self.world.manifests.is_crate_root(own);
        if owns_folder { paths::folder(own) } else { own.trim_end_matches(".rs") }
    }

    fn crate_of(&mut self, file: FileId) -> Option<FileId> {
        let mut current = file;
        for _ in 0..64 {
            if self.world.manifests.is_crate_root(self.path(current)) {
                return Some(current);
            }
            let Module::File(parent) = self.parent_module(&Module::File(current))? else { return None };
            current = parent;
        }
        None
    }

    pub(super) fn crate_root(&mut self, name: Name) -> Option<FileId> {
        let root = self.world.manifests.crate_root(self.path(self.home), name)?;
        self.file_at(root)
    }

    /// A `macro_rules!` macro is seen by place in the text rather than by path, so any in the same package may be meant.
    pub(super) fn textual_macro(&mut self, file: FileId, name: Name) -> Meaning {
        let package = |this: &Self, file| this.world.manifests.cargo_package(this.path(file));
        let all = self.published(Table::Macro.entry_in(self.dialect(file), name));
        let is_near = |def: &&DefRef| {
            package(self, def.file) == package(self, file) && self.facts(def.file).is_top(self.def(**def).scope)
        };
        let near: Vec<DefRef> = all.iter().filter(is_near).copied().collect();
        match near.first() {
            Some(first) if near.iter().all(|def| def.file == first.file) => {
                smallvec![Sense::Defs(near.into_iter().map(Hit::plain).collect())]
            }
            _ if all.is_empty() => Meaning::new(),
            _ => doubt(Doubt::Ambiguous),
        }
    }
}
