//! Where lookup goes on into the libraries. Each of these finds nothing for a resolver that has no [`Sight`].

use naksh_model::{DefId, DefKind, FileId, Flags, LangItem, Name, ScopeId, Space};
use rustc_hash::FxHashMap;

use super::Project;
use super::shelf::{Bundle, Reached, Shelf};
use crate::families::{self, Packaging, Unbound};
use crate::paths;
use crate::publish::Table;
use crate::resolver::lineage::Ancestor;
use crate::resolver::scopes::Place;
use crate::resolver::types::{DefRef, Group, Hit, Module, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

/// Entering a module of a library counts as this many questions, which bounds the files that one file has read.
const FUEL_PER_MODULE: usize = 200;

/// What a resolver that follows imports into libraries knows besides.
pub(crate) struct Sight<'w> {
    pub(super) shelf: &'w Shelf,
    pub(super) project: Project<'w>,
    pub(super) packaging: &'static Packaging,
    /// It only looks definitions up, and so also enters what the prelude or the checks know by name.
    pub(super) enters_all: bool,
    /// The packages that have been imported, by the entry of their files.
    packages: FxHashMap<Name, &'w Bundle>,
}

impl<'w> Resolver<'w> {
    /// Another resolver of the same file, which sees libraries. `None` if the file's project has none.
    pub(super) fn with_libraries(&mut self, enters_all: bool) -> Option<Resolver<'w>> {
        let dialect = self.dialect(self.home);
        let packaging = families::packaging(dialect)?;
        let shelf = self.world.shelf()?;
        self.lookups.insert(super::key());
        let own = self.path(self.home);
        let is_project = |folder: &&str| {
            folder.is_empty()
                || packaging.manifests.iter().any(|name| self.file_at(&paths::join(folder, name)).is_some())
        };
        let folder = paths::ancestors(own).find(is_project)?;
        let project = Project { system: dialect.modules, folder };
        if !enters_all && !shelf.source.has_any(project) {
            return None;
        }
        let mut second = self.afresh();
        second.sight = Some(Sight { shelf, project, packaging, enters_all, packages: FxHashMap::default() });
        Some(second)
    }

    pub fn is_library(&self, file: FileId) -> bool {
        self.world.is_library(file)
    }

    pub fn library_file_at(&self, path: &str) -> Option<FileId> {
        self.sight.as_ref()?.shelf.file_at(path)
    }

    pub fn is_library_folder(&self, path: &str) -> bool {
        self.sight.as_ref().is_some_and(|sight| sight.shelf.is_folder(path))
    }

    /// What a library's file imports from another library. That is never the workspace.
    pub fn load_for_library(&mut self, file: FileId, specifier: &str) -> Option<Meaning> {
        let packaging = self.sight.as_ref()?.packaging;
        if !self.is_library(file) || (packaging.is_relative)(specifier) {
            return None;
        }
        let origin = self.package(specifier.split('.').next().unwrap_or(specifier));
        Some(self.outside_module(file, origin, specifier))
    }

    pub(super) fn reach(&self, file: FileId, specifier: &str) -> Reached {
        let Some(sight) = &self.sight else { return Reached::Unknown };
        let top = specifier.split('.').next().unwrap_or(specifier);
        if !sight.enters_all && sight.packaging.known_by_name.contains(&top) {
            return Reached::Unknown;
        }
        sight.shelf.module(sight.project, self.is_library(file).then_some(file), specifier)
    }

    /// The module of a library that `file` imports as `specifier`.
    pub fn installed_module(&mut self, file: FileId, origin: Origin, specifier: &str) -> Option<Meaning> {
        if origin == Origin::Undeclared {
            return None;
        }
        let module = match self.reach(file, specifier) {
            Reached::File(found) => self.declared_module(found, specifier).unwrap_or(Module::File(found)),
            Reached::Folder(folder) => Module::Folder((*folder).into()),
            Reached::Bundle(place) => {
                let bundle = self.sight.as_ref()?.shelf.bundle(place);
                let namespace = self.namespace_of(bundle.files[0], ScopeId::FILE)?;
                self.sight.as_mut()?.packages.insert(Table::Package.entry(namespace), bundle);
                Module::Shared(namespace)
            }
            Reached::Missing | Reached::Unknown => return None,
        };
        self.spend_much(FUEL_PER_MODULE);
        Some(self.module_meaning(module))
    }

    /// The module that a file declares by a name in quotes. Of two spellings, one only passes the other on.
    pub(super) fn declared_module(&self, file: FileId, specifier: &str) -> Option<Module> {
        let prefix = self.sight.as_ref()?.packaging.optional_prefix?;
        let facts = self.facts(file);
        let bare = specifier.trim_start_matches(prefix);
        let names = [Name::of(bare), Name::of(&format!("{prefix}{bare}"))];
        let named = names.into_iter().flat_map(|name| facts.defs_named(ScopeId::FILE, name));
        let modules =
            named.filter(|&id| facts[id].kind == DefKind::Module && facts[id].flags.contains(Flags::UNSCOPED));
        let id = modules.max_by_key(|&id| facts[id].span.end - facts[id].span.start)?;
        // In a file that has exports of its own, it only adds to the module.
        let has_exports = facts.defs_in(ScopeId::FILE).any(|id| facts[id].flags.contains(Flags::EXPORTED));
        (!has_exports).then_some(Module::Body(DefRef { file, id }))
    }

    /// What such a module offers through the value that it has put in its own place.
    pub fn in_declared_module(&mut self, module: &Module, text: &str, space: Space) -> Meaning {
        let Module::Body(def) = *module else { return Meaning::new() };
        let is_quoted = self.is_library(def.file) && self.def(def).flags.contains(Flags::UNSCOPED);
        let Some(scope) = self.def(def).body().filter(|_| is_quoted) else { return Meaning::new() };
        let assigned = self.in_scope(def.file, scope, None, LangItem::AssignedExport.name(), Space::Any, |_| true);
        match (assigned.is_empty(), text) {
            (true, "default") => self.module_meaning(module.clone()),
            (true, _) | (false, "default") => assigned,
            (false, _) => {
                let value = self.value_of(&assigned);
                self.member(value, value, Name::of(text), space)
            }
        }
    }

    /// The files of a package that has been imported.
    pub fn installed_publishers(&self, entry: Name) -> Option<&'w [FileId]> {
        self.sight.as_ref()?.packages.get(&entry).map(|&bundle| &bundle.files[..])
    }

    pub fn installed_in_namespace(&self, namespace: Name, name: Name) -> Group {
        let Some(sight) = &self.sight else { return Group::new() };
        if let Some(bundle) = sight.packages.get(&Table::Package.entry(namespace)) {
            return self.in_bundle(bundle, name).iter().copied().map(Hit::plain).collect();
        }
        let Reached::File(file) = self.reach_in_namespace(namespace, name) else { return Group::new() };
        let facts = self.facts(file);
        let is_it = |&id: &DefId| facts.name_of(id) == Some(name) && facts[id].kind.has_members();
        let top = facts.def_ids().filter(is_it).find(|&id| facts.is_top(facts[id].scope));
        top.map(|id| Hit::plain(DefRef { file, id })).into_iter().collect()
    }

    pub fn is_installed_namespace(&self, parent: Name, name: Name) -> bool {
        matches!(self.reach_in_namespace(parent, name), Reached::Folder(_))
    }

    pub(super) fn reach_in_namespace(&self, namespace: Name, name: Name) -> Reached {
        match &self.sight {
            Some(sight) if self.rules(self.home).libraries_share_namespaces => {
                sight.shelf.in_namespace(sight.project, namespace, name)
            }
            _ => Reached::Unknown,
        }
    }

    fn in_bundle(&self, bundle: &'w Bundle, name: Name) -> &'w [DefRef] {
        let names = bundle.names.get_or_init(|| {
            let mut names: FxHashMap<Name, Vec<DefRef>> = FxHashMap::default();
            for &file in &bundle.files {
                let facts = self.facts(file);
                let is_own = |&id: &DefId| !matches!(facts[id].kind, DefKind::Alias | DefKind::Extension);
                for (id, name) in
                    facts.defs_in(ScopeId::FILE).filter(is_own).filter_map(|id| Some((id, facts.name_of(id)?)))
                {
                    names.entry(name).or_default().push(DefRef { file, id });
                }
            }
            names
        });
        names.get(&name).map_or(&[], Vec::as_slice)
    }

    /// What the libraries give to a name that no scope, import or prelude binds.
    pub fn installed_unbound(&mut self, file: FileId, text: &str, space: Space) -> Meaning {
        let Some(sight) = &self.sight else { return Meaning::new() };
        if self.world.is_prelude(file) {
            return Meaning::new();
        }
        let hits = match sight.packaging.unbound {
            Unbound::Package if matches!(space, Space::Type | Space::Any) => {
                return self.installed_module(file, Origin::UNNAMED, text).unwrap_or_default();
            }
            Unbound::Package | Unbound::Nothing => Group::new(),
            Unbound::Global => self.standard_declarations(Name::of(text)),
            Unbound::InNamespace(dotted) => self.in_dotted_namespace(dotted, Name::of(text)),
        };
        self.settle(hits, space, Place::Scope)
    }

    fn in_dotted_namespace(&self, dotted: &str, name: Name) -> Group {
        let root = Name::tag(self.dialect(self.home).modules as u64);
        self.installed_in_namespace(dotted.split('.').map(Name::of).fold(root, Name::join), name)
    }

    /// The standard library's own declarations of a name that the prelude may have too.
    pub(super) fn standard_declarations(&self, name: Name) -> Group {
        let Some(sight) = &self.sight else { return Group::new() };
        if let Unbound::InNamespace(_) = sight.packaging.unbound {
            let modules = self.dialect(self.home).standard_modules.iter();
            let mut found = modules.map(|module| self.in_dotted_namespace(module, name));
            return found.find(|hits| !hits.is_empty()).unwrap_or_default();
        }
        let declared = sight.shelf.globals(sight.project).map(|bundle| self.in_bundle(bundle, name));
        declared.unwrap_or_default().iter().copied().map(Hit::plain).collect()
    }

    fn mirrors_prelude(&self, def: DefRef) -> bool {
        let Some(sight) = self.sight.as_ref().filter(|_| self.is_library(def.file)) else { return false };
        let is_top = || self.container(def).is_none_or(|outer| self.def(outer).flags.contains(Flags::OPEN));
        sight.shelf.get(def.file).file.mirrors_prelude && is_top() && self.facts(def.file).is_top(self.def(def).scope)
    }

    /// What the prelude has in the place of a definition of the standard library.
    pub fn in_prelude_instead(&mut self, def: DefRef, space: Space) -> Option<Meaning> {
        if !self.mirrors_prelude(def) {
            return None;
        }
        let found = self.in_prelude(def.file, self.name_of(def)?, space);
        (!found.is_empty()).then_some(found)
    }

    /// Every declaration of a global type, which several files may share.
    pub fn installed_parts(&self, def: DefRef, name: Name) -> Option<Vec<DefRef>> {
        let is_shared = self.mirrors_prelude(def) && self.rules(def.file).declarations_merge;
        is_shared.then(|| self.standard_declarations(name).iter().map(|hit| hit.def).collect())
    }

    /// A member that the standard library gives to those of `ancestors` which the prelude declares only in part.
    pub fn beyond_prelude(&mut self, ancestors: &[Ancestor], receiver: Ty, name: Name, via_class: bool) -> Group {
        if self.sight.is_none() {
            return Group::new();
        }
        for ancestor in ancestors {
            let Type::Instance { args, .. } = self.types.get(ancestor.ty) else { continue };
            let Some(own) = self.name_of(ancestor.def).filter(|_| self.world.is_prelude(ancestor.def.file)) else {
                continue;
            };
            let declared = self.standard_declarations(own);
            let Some(twin) = declared.iter().find(|hit| self.def(hit.def).kind.has_members()) else { continue };
            let twin = self.instance(twin.def, &args);
            let lineage = self.lineage(twin);
            let mut bodies = lineage.ancestors.clone();
            bodies.retain(|body| self.is_library(body.def.file));
            let hits = self.hits_in(&bodies, receiver, name, Space::Any, via_class);
            if !hits.is_empty() {
                return hits;
            }
        }
        Group::new()
    }

    /// The extensions that a library has for a type of its own.
    pub fn installed_extensions(&self, ty: DefRef, entry: Name) -> Vec<DefRef> {
        let Some(sight) = &self.sight else { return Vec::new() };
        if !sight.packaging.has_extensions {
            return Vec::new();
        }
        let files = sight.shelf.extenders(ty.file, self.spelling(ty));
        files.iter().flat_map(|&file| self.published_by(file, entry)).collect()
    }

    /// A file of the library that `sense` comes from, if it comes from one.
    pub(super) fn library_behind(&self, sense: &Sense) -> Option<FileId> {
        let file = match sense {
            Sense::Defs(group) if group.iter().all(|hit| self.is_library(hit.def.file)) => group.first()?.def.file,
            Sense::Value(ty) => match &self.types[*ty] {
                Type::Module(Module::Shared(namespace)) => {
                    *self.installed_publishers(Table::Package.entry(*namespace))?.first()?
                }
                Type::Module(module) => self.body_of(module)?.0,
                _ => return None,
            },
            _ => return None,
        };
        self.is_library(file).then_some(file)
    }
}
