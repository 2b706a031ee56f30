//! The packages that a workspace publishes to others, and those that it requires.
//!
//! Invariant: nothing here changes how a workspace resolves by itself. It only says which files of another may be put
//! beside its own.

mod cargo;
mod composer;
mod gems;
mod go;
mod jvm;
mod npm;
mod nuget;
mod python;
mod swift;

use std::collections::BTreeMap;

use naksh_model::ModuleSystem;
use regex::Regex;

use crate::families::patterns::pattern;
use crate::paths;

const ECOSYSTEMS: [&dyn Ecosystem; 9] = [
    &npm::Npm,
    &python::Python,
    &go::Go,
    &cargo::Cargo,
    &jvm::Jvm,
    &swift::Swift,
    &nuget::Nuget,
    &composer::Composer,
    &gems::Gems,
];

/// Texts by their paths.
pub type Texts<'t> = BTreeMap<&'t str, &'t str>;

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub system: ModuleSystem,
    /// Empty if no manifest says it plainly.
    pub name: String,
    pub version: String,
    pub folder: String,
    /// No registry has it.
    pub is_private: bool,
    /// What code imports it by, where a manifest says so.
    modules: Vec<String>,
    /// The file at its root, from its folder.
    entry: String,
}

#[derive(Clone, Debug, Default)]
pub struct Requirement {
    pub system: ModuleSystem,
    /// That of its manifest.
    pub folder: String,
    /// Empty if only its path is given.
    pub name: String,
    /// The name by which the code knows it, if that is another.
    pub alias: Option<String>,
    pub source: Source,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    /// With the versions that will do.
    Registry(String),
    /// As it is written.
    Path(String),
    /// A repository, or a part of a larger build.
    #[default]
    Other,
}

#[derive(Default)]
pub struct Packages {
    pub published: Vec<Package>,
    pub required: Vec<Requirement>,
    /// The paths of the manifests that do not parse.
    pub unreadable: Vec<String>,
}

trait Ecosystem: Sync {
    fn system(&self) -> ModuleSystem;

    /// As SCIP's indexers name it.
    fn manager(&self) -> &'static str;

    fn is_manifest(&self, path: &str) -> bool;

    /// `None` if it does not parse. `all` has the other manifests too.
    fn read(&self, manifest: &mut Manifest, all: &Texts) -> Option<()>;

    /// Texts of which any file that imports the package holds one. `files` are those that it offers, from its folder.
    fn spellings(&self, package: &Package, files: &[&str]) -> Vec<String>;

    /// Whether a file of a package can be imported from outside it. `path` is from the package's folder.
    fn offers(&self, _path: &str, is_test: bool) -> bool {
        !is_test
    }

    /// Manifests for a folder beside the package's files, by which the resolver finds it as `alias`, or at all.
    /// Their paths are from the package's folder.
    fn signposts(&self, _package: &Package, _alias: Option<&str>, _files: &[&str]) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The same for all the spellings of one name.
    fn normalise(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Whether code with no manifest is often put on a search path.
    fn has_search_paths(&self) -> bool {
        false
    }

    /// Whether an import names a package so fully that it needs no manifest to say which is meant.
    fn imports_by_address(&self) -> bool {
        false
    }
}

/// One manifest, as it is read.
struct Manifest<'a> {
    system: ModuleSystem,
    path: &'a str,
    text: &'a str,
    found: &'a mut Packages,
}

impl Manifest<'_> {
    fn publish(&mut self, name: &str, version: &str) -> &mut Package {
        let place = self.found.published.len();
        self.found.published.push(Package {
            system: self.system,
            name: name.to_owned(),
            version: version.to_owned(),
            folder: paths::folder(self.path).to_owned(),
            ..Package::default()
        });
        &mut self.found.published[place]
    }

    fn require(&mut self, name: &str, alias: Option<&str>, source: Source) {
        self.found.required.push(Requirement {
            system: self.system,
            folder: paths::folder(self.path).to_owned(),
            name: name.to_owned(),
            alias: alias.map(str::to_owned),
            source,
        });
    }
}

fn ecosystem(system: ModuleSystem) -> Option<&'static dyn Ecosystem> {
    ECOSYSTEMS.into_iter().find(|ecosystem| ecosystem.system() == system)
}

impl Packages {
    pub fn is_manifest(path: &str) -> bool {
        ECOSYSTEMS.iter().any(|ecosystem| ecosystem.is_manifest(path))
    }

    /// Whether code of this system comes in packages that are read.
    pub fn knows(system: ModuleSystem) -> bool {
        ecosystem(system).is_some()
    }

    pub fn read(all: &Texts) -> Packages {
        let mut found = Packages::default();
        for ecosystem in ECOSYSTEMS {
            let system = ecosystem.system();
            for (path, text) in all.iter().filter(|(path, _)| ecosystem.is_manifest(path)) {
                let text = text.trim_start_matches('\u{feff}');
                if ecosystem.read(&mut Manifest { system, path, text, found: &mut found }, all).is_none() {
                    found.unreadable.push((*path).to_owned());
                }
            }
            if ecosystem.has_search_paths() {
                found.published.push(Package { system, ..Package::default() });
            }
        }
        // Of several manifests in one folder, one may name the package and the others only build it.
        let named: Vec<(ModuleSystem, String)> =
            found.published.iter().filter(|it| !it.name.is_empty()).map(|it| (it.system, it.folder.clone())).collect();
        found.published.retain(|it| !it.name.is_empty() || !named.contains(&(it.system, it.folder.clone())));
        found
            .published
            .dedup_by(|one, other| (one.system, &one.folder, &one.name) == (other.system, &other.folder, &other.name));
        found
    }

    /// The innermost package around a file of this system.
    pub fn holder(&self, path: &str, system: ModuleSystem) -> Option<&Package> {
        let around = self.published.iter().filter(|it| it.system == system && it.inner_path(path).is_some());
        around.min_by_key(|package| std::cmp::Reverse(package.folder.len()))
    }
}

impl Package {
    pub fn manager(&self) -> &'static str {
        ecosystem(self.system).map_or("", Ecosystem::manager)
    }

    /// `path` from its folder, if it lies there.
    pub fn inner_path<'p>(&self, path: &'p str) -> Option<&'p str> {
        if self.folder.is_empty() { Some(path) } else { path.strip_prefix(&self.folder)?.strip_prefix('/') }
    }

    pub fn is_named(&self, name: &str) -> bool {
        let is_same = |ecosystem: &dyn Ecosystem| ecosystem.normalise(&self.name) == ecosystem.normalise(name);
        !name.is_empty() && ecosystem(self.system).is_some_and(is_same)
    }

    pub fn offers(&self, path: &str, is_test: bool) -> bool {
        ecosystem(self.system).zip(self.inner_path(path)).is_some_and(|(it, inner)| it.offers(inner, is_test))
    }

    pub fn is_imported_by_address(&self) -> bool {
        ecosystem(self.system).is_some_and(Ecosystem::imports_by_address)
    }

    /// Texts of which any file that imports it holds one. `files` are those that it offers, from its folder.
    pub fn spellings(&self, files: &[&str]) -> Vec<String> {
        let mut spellings = ecosystem(self.system).map(|it| it.spellings(self, files)).unwrap_or_default();
        spellings.sort();
        spellings.dedup();
        spellings
    }

    /// The manifests that must be added to its workspace's own for a user to find it, by their paths in that workspace.
    pub fn signposts(&self, alias: Option<&str>, files: &[&str]) -> Vec<(String, String)> {
        let signposts = ecosystem(self.system).map(|it| it.signposts(self, alias, files)).unwrap_or_default();
        signposts.into_iter().map(|(path, text)| (paths::join(&self.folder, &path), text)).collect()
    }

    /// Whether `wanted` plainly asks for another major version than this one.
    pub fn is_other_major_than(&self, wanted: &str) -> bool {
        let major = |version: &str| version.split('.').next()?.parse::<u32>().ok();
        // Projects that are numbered as they are released hold this meanwhile.
        if self.version.starts_with("0.0.0") || wanted.contains(['|', ',', '<']) {
            return false;
        }
        let pinned = wanted.trim_start_matches("~>").trim_start_matches(['^', '~', '=', 'v', ' ']);
        major(pinned).zip(major(&self.version)).is_some_and(|(wanted, own)| wanted != own)
    }
}

/// The folder, inside a package's own, of the signpost for `alias`.
fn folder_for(alias: &str) -> String {
    format!("{{{}}}", alias.replace('/', " "))
}

/// What the groups of `pattern` match, for each match. A group that takes no part is empty.
fn matches<'t, const N: usize>(pattern: &Regex, text: &'t str) -> Vec<[&'t str; N]> {
    let groups = |found: regex::Captures<'t>| std::array::from_fn(|at| found.get(at + 1).map_or("", |it| it.as_str()));
    pattern.captures_iter(text).map(groups).collect()
}

fn first_match<'t>(pattern: &Regex, text: &'t str) -> Option<&'t str> {
    Some(pattern.captures(text)?.get(1)?.as_str())
}
