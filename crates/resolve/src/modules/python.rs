//! Python's import rules, with the search path worked out from where packages begin.

use naksh_model::{FileId, Name};

use super::Target;
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::Module;
use crate::resolver::{Meaning, Resolver};

impl Resolver<'_> {
    pub(super) fn python_module(&mut self, file: FileId, specifier: &str) -> Target {
        let own = self.path(file);
        let dotted = specifier.trim_start_matches('.');
        let relative = dotted.replace('.', "/").replace(char::is_whitespace, "");
        if let Some(levels_up) = (specifier.len() - dotted.len()).checked_sub(1) {
            let found = paths::ancestors(own)
                .nth(levels_up)
                .and_then(|base| self.python_at(&paths::join(base, &relative), true));
            return found.map_or(Target::Missing, Target::Inside);
        }
        let (top, roots) = (relative.split('/').next().unwrap_or_default(), self.python_roots(own));
        for &folders_count in &[false, true] {
            for root in &roots {
                let Some(package) = self.python_at(&paths::join(root, top), folders_count) else { continue };
                match self.python_at(&paths::join(root, &relative), true) {
                    Some(module) => return Target::Inside(module),
                    None if matches!(package, Module::File(found) if self.path(found).contains("__init__.")) => {
                        return Target::Missing;
                    }
                    None => {}
                }
            }
        }
        Target::Outside
    }

    /// The folders from which `path` can import, the likeliest first.
    fn python_roots(&mut self, path: &str) -> Vec<String> {
        let mut roots = Vec::new();
        for folder in paths::ancestors(path).chain(self.world.manifests.python_projects()) {
            if folder.is_empty() || self.file_at(&paths::join(folder, "__init__.py")).is_none() {
                roots.push(folder.to_owned());
                for inner in [paths::join(folder, "src"), paths::join(folder, "lib")] {
                    roots.extend(self.has_python(&inner).then_some(inner));
                }
            }
        }
        roots
    }

    fn has_python(&mut self, folder: &str) -> bool {
        !self.publishers(Table::Folder.entry(Name::of(folder))).is_empty()
    }

    fn python_at(&mut self, stem: &str, folders_count: bool) -> Option<Module> {
        let endings = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
        let file = endings.iter().find_map(|ending| self.file_at(format!("{stem}{ending}").trim_start_matches('/')));
        file.map(Module::File).or_else(|| (folders_count && self.has_python(stem)).then(|| Module::Folder(stem.into())))
    }

    pub(super) fn python_submodule(&mut self, package: &Module, name: &str) -> Meaning {
        let folder = match package {
            Module::Folder(folder) => folder,
            Module::File(file) if paths::file_name(self.path(*file)).starts_with("__init__.") => {
                paths::folder(self.path(*file))
            }
            _ => return Meaning::new(),
        };
        self.python_at(&paths::join(folder, name), true).map(|module| self.module_meaning(module)).unwrap_or_default()
    }
}
