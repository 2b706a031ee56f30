//! Turns a module name into a module, and finds what a module offers, by asking the file's family.

mod files;
pub(crate) mod globs;
mod namespaces;
mod outside;

use naksh_model::{Doubt, FileId, Flags, LangItem, Name, ScopeId, Space};
use smallvec::smallvec;

use crate::publish;
use crate::resolver::types::{DefRef, Module, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

pub(crate) use namespaces::opening_scopes;

/// Where a module name leads.
pub(crate) enum Target {
    Inside(Module),
    /// The nearest of several files, among which only the build can choose.
    Guessed(FileId),
    Outside(Origin),
    /// It should be in the workspace, and is not.
    Missing,
    /// It is in the workspace, and we cannot tell where.
    Unknown,
}

impl Resolver<'_> {
    pub fn load(&mut self, file: FileId, scope: ScopeId, specifier: &str) -> Meaning {
        if let Some(found) = self.load_for_library(file, specifier) {
            return found;
        }
        match self.family(file).find_module(self, file, scope, specifier) {
            Target::Inside(module) => self.module_meaning(module),
            Target::Guessed(found) => {
                self.guessed_files.insert(found);
                self.module_meaning(Module::File(found))
            }
            Target::Missing | Target::Unknown => doubt(Doubt::UnresolvedImport),
            Target::Outside(origin) => self.outside_module(file, origin, specifier),
        }
    }

    pub fn module_meaning(&mut self, module: Module) -> Meaning {
        smallvec![Sense::Value(self.types.intern(Type::Module(module)))]
    }

    pub fn module_value(&mut self, def: DefRef) -> Ty {
        let body = self.def(def).body();
        let shared = body.and_then(|body| {
            publish::namespace(self.path(def.file), self.facts(def.file), self.dialect(def.file), body)
        });
        self.types.intern(Type::Module(shared.map_or(Module::Body(def), Module::Shared)))
    }

    pub fn root_module(&mut self, file: FileId) -> Ty {
        let root = self.family(file).root_namespace(self.path(file), self.facts(file), self.dialect(file));
        self.types.intern(Type::Module(root.map_or(Module::Packages, Module::Shared)))
    }

    /// What every file can name without an import, short of the prelude.
    pub fn at_root(&mut self, file: FileId, name: Name, space: Space) -> Meaning {
        if self.world.is_prelude(file) {
            return Meaning::new();
        }
        if self.is_library(file) {
            return self.in_namespace_of(file, ScopeId::FILE, name, space);
        }
        self.family(file).at_root(self, file, name, space)
    }

    /// `module.name` as written in `file`. Never empty.
    pub fn member_of_module(&mut self, file: FileId, module: &Module, text: &str, space: Space) -> Meaning {
        let name = Name::of(text);
        let found = match module {
            Module::Shared(namespace) => self.in_namespace(file, *namespace, name, space),
            _ => self.export(module, name, space),
        };
        if !found.is_empty() {
            return found;
        }
        let family = self.family(file);
        let found = match module {
            Module::Shared(_) if family.rules().libraries_share_namespaces => {
                let found = family.implicit_export(self, file, module, text, space);
                if found.is_empty() { self.added_by_library(file, module, text, space) } else { found }
            }
            Module::Packages => {
                let installed = self.installed_unbound(file, text, Space::Any);
                let origin = family.origin_of_unbound(self, file, text, Space::Any);
                if installed.is_empty() { self.outside_name(origin, Name::tag(0), text) } else { installed }
            }
            Module::Body(def) if self.is_library(def.file) && self.rules(def.file).declarations_merge => {
                self.in_declared_module(module, text, space)
            }
            Module::File(exporter) if self.world.unit(*exporter).language.is_none() => {
                smallvec![Sense::Value(Ty::UNKNOWN)]
            }
            _ => family.implicit_export(self, file, module, text, space),
        };
        if !found.is_empty() {
            return found;
        }
        match self.origin_of_globs(module) {
            Some(origin) => self.outside_name(origin, Name::tag(1), text),
            None => doubt(Doubt::UnresolvedImport),
        }
    }

    fn added_by_library(&mut self, file: FileId, namespace: &Module, text: &str, space: Space) -> Meaning {
        let is_root = self.root_module(file) == self.types.intern(Type::Module(namespace.clone()));
        if is_root {
            let standard = self.in_prelude(file, Name::of(text), space);
            if !standard.is_empty() {
                return standard;
            }
        }
        self.outside_name(Origin::UNNAMED, Name::tag(u64::from(!is_root)), text)
    }

    /// What `module` offers as `name`.
    pub fn export(&mut self, module: &Module, name: Name, space: Space) -> Meaning {
        let slot = match self.answers.exports.recall((module.clone(), name, space), &self.grounds) {
            Ok(known) => return known,
            Err(slot) => slot,
        };
        let (found, changes_with) =
            self.with_grounds(|this| this.find_export(module, name, space, false, &mut Vec::new()));
        if !found.is_empty() {
            self.answers.exports.settle(slot, &found, changes_with);
        }
        found
    }

    pub fn body_of(&self, module: &Module) -> Option<(FileId, ScopeId)> {
        match module {
            Module::File(file) => Some((*file, ScopeId::FILE)),
            Module::Body(def) => Some((def.file, self.def(*def).body()?)),
            _ => None,
        }
    }

    fn find_export(
        &mut self,
        module: &Module,
        name: Name,
        space: Space,
        public_only: bool,
        seen: &mut Vec<Module>,
    ) -> Meaning {
        let (file, scope) = match (module, self.body_of(module)) {
            (_, Some(body)) => body,
            (Module::Shared(namespace), _) => return self.in_namespace(self.home, *namespace, name, space),
            (Module::Packages, _) => {
                let root = self.family(self.home).package_root(self, name);
                return root.map(|root| self.module_meaning(root)).unwrap_or_default();
            }
            _ => return Meaning::new(),
        };
        let family = self.family(file);
        let public_only = public_only || family.rules().files_hide_unexported && scope == ScopeId::FILE;
        let found =
            self.in_scope(file, scope, None, name, space, |flags| !public_only || flags.contains(Flags::EXPORTED));
        if !found.is_empty() {
            return found;
        }
        match family.export_before_globs(self, module, name, space) {
            Some(found) => found,
            None => self.in_globs(file, scope, name, space, !public_only, seen),
        }
    }

    /// What a file has put in the place of its module.
    pub fn assigned_export(&mut self, module: Ty) -> Option<Meaning> {
        let Type::Module(Module::File(file)) = self.types[module] else { return None };
        self.family(file).assigned_export(self, file)
    }

    /// The same, for a family whose rules declare it as an export of a special name.
    pub fn declared_assigned_export(&mut self, file: FileId) -> Option<Meaning> {
        let found = self.export(&Module::File(file), LangItem::AssignedExport.name(), Space::Any);
        (!found.is_empty()).then_some(found)
    }

    /// The files that an import of `module` depends on.
    pub fn files_of(&mut self, module: &Module, is_specifier: bool) -> Vec<FileId> {
        match module {
            Module::File(file) if *file != self.home => vec![*file],
            Module::Shared(namespace) if is_specifier => self.family(self.home).files_of_namespace(self, *namespace),
            _ => Vec::new(),
        }
    }
}
