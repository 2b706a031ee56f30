//! Turns a module name into a module, and finds what a module offers. Each family of languages has its own file.

mod c;
mod cargo;
mod namespaces;
mod node;
mod python;

use naksh_model::{DefKind, Doubt, Expr, FileId, Flags, ModuleSystem, Name, ScopeId, Space};
use smallvec::smallvec;

use crate::publish::{self, Table};
use crate::resolver::types::{DefRef, Module, Outside, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};
pub(crate) use c::TranslationUnit;

/// Where a module name leads.
enum Target {
    Inside(Module),
    Outside,
    /// It should be in the workspace, and is not.
    Missing,
}

impl Resolver<'_> {
    pub fn load(&mut self, file: FileId, scope: ScopeId, specifier: &str) -> Meaning {
        let target = match self.dialect(file).modules {
            ModuleSystem::Node => self.node_module(file, specifier),
            ModuleSystem::Python => self.python_module(file, specifier),
            ModuleSystem::Cargo => self.cargo_module(file, scope, specifier),
            ModuleSystem::Go => self.go_module(file, specifier),
            ModuleSystem::C | ModuleSystem::Ruby | ModuleSystem::Php => self.included_file(file, specifier),
            _ => Target::Outside,
        };
        match target {
            Target::Inside(module) => self.module_meaning(module),
            Target::Missing => doubt(Doubt::UnresolvedImport),
            Target::Outside => {
                let (parent, last) =
                    specifier.rsplit_once('.').map_or((None, specifier), |(parent, last)| (Some(parent), last));
                self.outside_name(parent.map_or(Name::tag(0), qualified), last)
            }
        }
    }

    fn module_meaning(&mut self, module: Module) -> Meaning {
        smallvec![Sense::Value(self.types.intern(Type::Module(module)))]
    }

    fn file_at(&mut self, path: &str) -> Option<FileId> {
        self.publishers(Table::Path.entry(Name::of(path))).iter().copied().find(|&file| self.path(file) == path)
    }

    pub fn module_value(&mut self, def: DefRef) -> Ty {
        let body = self.def(def).body();
        let shared = body.and_then(|body| {
            publish::namespace(self.path(def.file), self.facts(def.file), self.dialect(def.file), body)
        });
        self.types.intern(Type::Module(shared.map_or(Module::Body(def), Module::Shared)))
    }

    pub fn root_module(&mut self, file: FileId) -> Ty {
        let root = publish::root_namespace(self.path(file), self.facts(file), self.dialect(file));
        self.types.intern(Type::Module(root.map_or(Module::Crates, Module::Shared)))
    }

    /// What every file can name without an import, short of the prelude.
    pub fn at_root(&mut self, file: FileId, name: Name, space: Space) -> Meaning {
        match self.dialect(file).modules {
            _ if self.world.is_prelude(file) => Meaning::new(),
            ModuleSystem::Cargo if space == Space::Macro => self.textual_macro(file, name),
            ModuleSystem::Cargo if matches!(space, Space::Type | Space::Any) => {
                self.export(&Module::Crates, name, space)
            }
            ModuleSystem::Dotnet => {
                let mut files = self.publishers(Table::Globs.entry(Name::tag(0))).to_vec();
                files.sort_by_key(|&other| {
                    (std::cmp::Reverse(crate::paths::closeness(self.path(file), self.path(other))), self.path(other))
                });
                let mut found = files
                    .into_iter()
                    .map(|other| self.in_globs(other, ScopeId::FILE, name, space, false, &mut Vec::new()));
                found.find(|found| !found.is_empty()).unwrap_or_default()
            }
            _ => self.in_namespace_of(file, ScopeId::FILE, name, space),
        }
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
        let system = self.dialect(file).modules;
        let found = match module {
            Module::Shared(_) if system != ModuleSystem::Go => {
                let is_root = self.root_module(file) == self.types.intern(Type::Module(module.clone()));
                let standard = if is_root { self.in_prelude(file, name, space) } else { Meaning::new() };
                if standard.is_empty() { self.outside_name(Name::tag(u64::from(!is_root)), text) } else { standard }
            }
            Module::Crates => self.outside_name(Name::tag(0), text),
            _ if system == ModuleSystem::Python => self.python_submodule(module, text),
            _ if system == ModuleSystem::Cargo && text == "super" => {
                self.parent_module(module).map(|parent| self.module_meaning(parent)).unwrap_or_default()
            }
            Module::File(root) if system == ModuleSystem::Cargo && space != Space::Type => {
                self.textual_macro(*root, name)
            }
            Module::File(exporter) if self.world.unit(*exporter).language.is_none() => {
                smallvec![Sense::Value(Ty::UNKNOWN)]
            }
            // The default import of a CommonJS module is the module.
            Module::File(_) if system == ModuleSystem::Node && text == "default" => self.module_meaning(module.clone()),
            _ => Meaning::new(),
        };
        if !found.is_empty() {
            found
        } else if self.has_outside_glob(module) {
            self.outside_name(Name::tag(1), text)
        } else {
            doubt(Doubt::UnresolvedImport)
        }
    }

    pub fn member_of_outside(&mut self, file: FileId, ty: Ty, path: Name, text: &str, space: Space) -> Meaning {
        let name = Name::of(text);
        let mut found = self.in_standard_module(file, path, name, space);
        if let (Type::Outside(Outside::Named { name: type_name, .. }), true) = (self.types.get(ty), found.is_empty()) {
            let instance = self.types.outside(Outside::Value(Some(type_name)));
            found = self.member_from_extensions(instance, Some(type_name), name, space, true);
        }
        if found.is_empty() { self.outside_name(path, text) } else { found }
    }

    fn in_standard_module(&mut self, file: FileId, path: Name, name: Name, space: Space) -> Meaning {
        let is_standard = self.dialect(file).standard_modules.iter().any(|module| match module.strip_prefix("*.") {
            Some(anywhere) => Name::of(anywhere) == name,
            None => qualified(module) == path,
        });
        if is_standard { self.in_prelude(file, name, space) } else { Meaning::new() }
    }

    /// What `module` offers as `name`.
    pub fn export(&mut self, module: &Module, name: Name, space: Space) -> Meaning {
        let key = (module.clone(), name, space);
        if let Some(known) = self.memo.exports.get(&key) {
            return known.clone();
        }
        let found = self.find_export(module, name, space, false, &mut Vec::new());
        if !found.is_empty() {
            self.memo.exports.insert(key, found.clone());
        }
        found
    }

    fn body_of(&self, module: &Module) -> Option<(FileId, ScopeId)> {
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
            (Module::Crates, _) => {
                return self.crate_root(name).map(|root| self.module_meaning(Module::File(root))).unwrap_or_default();
            }
            _ => return Meaning::new(),
        };
        let is_node = self.dialect(file).modules == ModuleSystem::Node;
        let public_only = public_only || is_node && scope == ScopeId::FILE;
        let found =
            self.in_scope(file, scope, None, name, space, |flags| !public_only || flags.contains(Flags::EXPORTED));
        if !found.is_empty() {
            return found;
        }
        if is_node && name != Name::of("export=") {
            let ty = self.types.intern(Type::Module(module.clone()));
            if let Some(assigned) = self.assigned_export(ty) {
                let value = self.value_of(&assigned);
                let found = self.member(value, value, name, space);
                return if name == Name::of("default") && !matches!(found.first(), Some(Sense::Defs(_))) {
                    assigned
                } else {
                    found
                };
            }
        }
        if is_node && (name == Name::of("default") || name == Name::of("export=")) {
            return found;
        }
        self.in_globs(file, scope, name, space, !public_only, seen)
    }

    /// What a CommonJS module has put in its own place.
    pub fn assigned_export(&mut self, module: Ty) -> Option<Meaning> {
        let Type::Module(Module::File(file)) = self.types[module] else { return None };
        let is_node = self.dialect(file).modules == ModuleSystem::Node;
        is_node
            .then(|| self.export(&Module::File(file), Name::of("export="), Space::Any))
            .filter(|found| !found.is_empty())
    }

    /// What the globs of `scope` bring in as `name`. From inside the scope, those that it does not export count too.
    pub fn in_globs(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        space: Space,
        from_inside: bool,
        seen: &mut Vec<Module>,
    ) -> Meaning {
        let (facts, system) = (self.facts(file), self.dialect(file).modules);
        if facts.is_top(scope) {
            self.depend_on(file, |id| Table::Globs.entry(id));
        }
        if system == ModuleSystem::C && facts.globs.iter().all(|glob| matches!(facts[glob.module], Expr::Module { .. }))
        {
            return Meaning::new();
        }
        let is_usable = |flags: Flags| {
            if system == ModuleSystem::Node { !from_inside } else { from_inside || flags.contains(Flags::EXPORTED) }
        };
        let mut is_doubtful = false;
        let mut overloads = Meaning::new();
        for glob in facts.globs.iter().rev().filter(|glob| glob.scope == scope && is_usable(glob.flags)) {
            let is_written_as_path = matches!(facts[glob.module], Expr::Module { .. });
            if system == ModuleSystem::C && is_written_as_path {
                continue;
            }
            let source = self.meaning(file, glob.module, Space::Any);
            let ty = self.value_of(&source);
            let found = match self.types.get(ty) {
                Type::Module(Module::Shared(package)) if glob.flags.contains(Flags::SELF_NAMED) => {
                    if self.package_name(package) == Some(name) { source } else { Meaning::new() }
                }
                _ if glob.flags.contains(Flags::SELF_NAMED) => Meaning::new(),
                Type::Module(Module::Shared(namespace)) => self.in_namespace(file, namespace, name, space),
                Type::Module(module) if !seen.contains(&module) => {
                    seen.push(module.clone());
                    let public_only =
                        system == ModuleSystem::Cargo && !is_written_as_path && !self.is_inside(file, &module);
                    self.deeper(|this| this.find_export(&module, name, space, public_only, seen)).unwrap_or_default()
                }
                Type::Outside(Outside::Named { path, .. }) if system != ModuleSystem::Cargo => {
                    self.in_standard_module(file, path, name, space)
                }
                Type::Class(_) | Type::Instance { .. } => {
                    let mut found = self.own_member(ty, name, space);
                    found.retain(|sense| {
                        system != ModuleSystem::Cargo
                            || matches!(sense, Sense::Defs(group) if self.def(group[0].def).kind == DefKind::Variant)
                    });
                    found
                }
                Type::Unknown if !source.is_empty() => doubt(Doubt::UnresolvedImport),
                _ => Meaning::new(),
            };
            match (&found[..], overloads.first_mut()) {
                ([], _) => {}
                ([Sense::Doubt(_)], _) => is_doubtful = true,
                ([Sense::Defs(more)], Some(Sense::Defs(group))) => {
                    group.extend(more.iter().filter(|hit| !group.contains(hit)).copied().collect::<Vec<_>>())
                }
                ([Sense::Defs(_)], None) if space == Space::Callee && self.dialect(file).implicit_this => {
                    overloads = found
                }
                _ => return found,
            }
        }
        if is_doubtful && overloads.is_empty() { doubt(Doubt::UnresolvedImport) } else { overloads }
    }

    fn has_outside_glob(&mut self, module: &Module) -> bool {
        let Some((file, scope)) = self.body_of(module) else { return false };
        self.facts(file).globs.iter().filter(|glob| glob.scope == scope).any(|glob| {
            let source = self.value(file, glob.module);
            matches!(self.types[source], Type::Outside(_))
        })
    }

    /// The files that an import of `module` depends on.
    pub fn files_of(&mut self, module: &Module, is_specifier: bool) -> Vec<FileId> {
        match module {
            Module::File(file) if *file != self.home => vec![*file],
            Module::Shared(package) if is_specifier => {
                let mut files = self.publishers(Table::Package.entry(*package)).to_vec();
                files.retain(|&file| !self.path(file).ends_with("_test.go"));
                files.sort_by_key(|&file| self.path(file));
                files
            }
            _ => Vec::new(),
        }
    }
}

/// The qualified name of an outside module, from its dotted form.
fn qualified(dotted: &str) -> Name {
    dotted.split('.').fold(Name::tag(0), |path, part| path.join(Name::of(part)))
}
