//! What a project's own configuration says about where modules are.

mod node;

use std::collections::BTreeMap;

use naksh_model::Name;

use crate::paths;
pub(crate) use node::Candidates;

#[derive(Default)]
pub struct Manifests {
    node: node::Projects,
    /// Module paths with their folders.
    go_modules: Vec<(String, String)>,
    python_projects: Vec<String>,
    crates: Vec<Crate>,
}

struct Crate {
    folder: String,
    /// The name by which other crates use its library.
    name: Name,
    library: String,
    other_roots: Vec<String>,
}

impl Manifests {
    pub fn is_manifest(path: &str) -> bool {
        let name = paths::file_name(path);
        ["package.json", "Cargo.toml", "go.mod", "pyproject.toml", "setup.cfg", "setup.py"].contains(&name)
            || name.ends_with(".json") && (path.contains("tsconfig") || name.starts_with("jsconfig"))
    }

    /// Reads manifests, given by path. One that cannot be read says nothing.
    pub fn new(files: &BTreeMap<&str, &str>) -> Manifests {
        let mut manifests = Manifests { node: node::Projects::new(files), ..Manifests::default() };
        for (path, text) in files {
            let folder = paths::folder(path).to_owned();
            match paths::file_name(path) {
                "go.mod" => {
                    let module =
                        text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
                    manifests.go_modules.extend(module.map(|module| (module.trim_matches('"').to_owned(), folder)));
                }
                "pyproject.toml" | "setup.cfg" | "setup.py" => manifests.python_projects.push(folder),
                "Cargo.toml" => manifests.crates.extend(Crate::read(folder, text)),
                _ => {}
            }
        }
        manifests.python_projects.dedup();
        manifests
    }

    pub(crate) fn node_candidates(&self, importer: &str, specifier: &str) -> Candidates {
        self.node.candidates(importer, specifier)
    }

    /// The entry points that a `package.json` in `folder` names.
    pub(crate) fn node_entries(&self, folder: &str) -> Vec<String> {
        self.node.entries(folder)
    }

    pub(crate) fn python_projects(&self) -> impl Iterator<Item = &str> {
        self.python_projects.iter().map(String::as_str)
    }

    /// The folder that an import path names, if a module of the workspace holds it.
    pub(crate) fn go_folder(&self, importer: &str, import_path: &str) -> Option<String> {
        let holders = self.go_modules.iter().filter_map(|(module, folder)| {
            let rest = import_path.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(((module.len(), paths::closeness(importer, folder)), paths::join(folder, rest)))
        });
        holders.max().map(|(_, folder)| folder)
    }

    pub(crate) fn crate_root(&self, user: &str, name: Name) -> Option<&str> {
        let named = self.crates.iter().filter(|found| found.name == name);
        named.max_by_key(|found| paths::closeness(user, &found.folder)).map(|found| found.library.as_str())
    }

    pub(crate) fn declared_crate_roots(&self) -> impl Iterator<Item = &str> {
        self.crates.iter().flat_map(|found| found.other_roots.iter().chain([&found.library])).map(String::as_str)
    }

    pub(crate) fn cargo_package<'p>(&self, path: &'p str) -> Option<&'p str> {
        paths::ancestors(path).find(|folder| self.crates.iter().any(|found| found.folder == *folder))
    }

    pub(crate) fn is_crate_root(&self, path: &str) -> bool {
        let in_package = self.cargo_package(path).map(|package| path[package.len()..].trim_start_matches('/'));
        matches!(paths::file_name(path), "lib.rs" | "main.rs")
            || in_package.is_some_and(|inner| {
                inner == "build.rs" || ["tests", "examples", "benches", "src/bin"].contains(&paths::folder(inner))
            })
            || self.declared_crate_roots().any(|root| root == path)
    }
}

impl Crate {
    fn read(folder: String, text: &str) -> Option<Crate> {
        let manifest: toml::Table = text.parse().ok()?;
        let text_at = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = text_at("lib", "name").or(text_at("package", "name"))?.replace('-', "_");
        let targets =
            ["bin", "test", "example", "bench"].into_iter().filter_map(|kind| manifest.get(kind)?.as_array()).flatten();
        let other_roots =
            targets.filter_map(|target| Some(paths::join(&folder, target.get("path")?.as_str()?))).collect();
        let library = paths::join(&folder, text_at("lib", "path").unwrap_or("src/lib.rs"));
        Some(Crate { folder, name: Name::of(&name), library, other_roots })
    }
}
