//! The crates that Cargo has unpacked or vendored, in the versions of `Cargo.lock`, and rust-src.

use std::sync::Arc;

use naksh_model::{ModuleSystem, is_word};
use naksh_resolve::{Found, LibraryFile, paths};
use rustc_hash::{FxHashMap, FxHashSet};
use semver::{Version, VersionReq};
use toml::{Table, Value};

use crate::disk::upwards;
use crate::memo::Memo;
use crate::roots::Root;
use crate::words::{self, names_in};
use crate::{Ecosystem, Machine, bodies};

pub const ENDINGS: &[&str] = &[".rs"];

const STANDARD: [&str; 3] = ["std", "core", "alloc"];
const DEPENDENCIES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub struct Cargo {
    projects: Memo<Arc<Project>>,
    /// By folder, as is the next.
    manifests: Memo<Arc<Table>>,
    surveys: Memo<Option<Arc<Survey>>>,
    locks: Memo<Option<Arc<Lock>>>,
}

struct Project {
    /// The folders that hold a folder for each crate.
    stores: Vec<String>,
    lock: Option<Arc<Lock>>,
    standard: Option<String>,
}

/// By name.
type Lock = FxHashMap<String, Vec<Locked>>;

struct Locked {
    version: String,
    is_from_registry: bool,
    /// Each is a name, and a version if the name has several.
    dependencies: Vec<String>,
}

/// What the text of a whole crate shows.
#[derive(Default)]
struct Survey {
    /// By a name in the header of an `impl`.
    implementing: FxHashMap<String, Vec<String>>,
    /// The names of macros and those in their calls, and the items of files that have a macro or a trait.
    unseen: FxHashSet<String>,
}

fn add_root(machine: &Machine, path: String) -> String {
    let package_of = |inner: &str| {
        let folder = inner.split('/').next().unwrap_or(inner);
        let versioned = folder.match_indices('-').find(|(at, _)| Version::parse(&folder[at + 1..]).is_ok());
        versioned.map_or(folder, |(at, _)| &folder[..at]).replace('-', "_")
    };
    let system = ModuleSystem::Cargo;
    machine.roots.add(Root { path: path.clone(), system, endings: ENDINGS, package_of, mirrors_prelude: |_| false });
    path
}

fn text_at<'t>(table: &'t Table, section: &str, key: &str) -> Option<&'t str> {
    table.get(section)?.get(key)?.as_str()
}

fn read_lock(text: &str) -> Option<Lock> {
    let mut lock = Lock::default();
    for package in text.parse::<Table>().ok()?.get("package")?.as_array()? {
        let field = |key: &str| package.get(key).and_then(Value::as_str).unwrap_or_default();
        let listed = package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
        lock.entry(field("name").to_owned()).or_default().push(Locked {
            version: field("version").to_owned(),
            is_from_registry: field("source").starts_with("registry+") || field("source").starts_with("sparse+"),
            dependencies: listed.filter_map(Value::as_str).map(str::to_owned).collect(),
        });
    }
    Some(lock)
}

/// The key and the entry of the dependency that code calls `name`.
fn dependency<'t>(manifest: &'t Table, name: &str) -> Option<(&'t String, &'t Value)> {
    let targets = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = std::iter::once(manifest).chain(targets.filter_map(Value::as_table));
    let tables = holders.flat_map(|holder| DEPENDENCIES.iter().filter_map(|section| holder.get(*section)?.as_table()));
    tables.flatten().find(|(key, _)| key.replace('-', "_") == name)
}

/// The folder of the crate that holds a library's file.
fn crate_around(machine: &Machine, path: &str) -> Option<String> {
    let root = machine.roots.around(path)?.path;
    Some(format!("{root}/{}", path[root.len() + 1..].split('/').next()?))
}

fn begins_function(line: &str) -> bool {
    let is_modifier =
        |word: &&str| word.starts_with("pub") || matches!(*word, "const" | "async" | "unsafe" | "default");
    line.split(' ').find(|word| !is_modifier(word)) == Some("fn")
}

impl Cargo {
    fn project(&self, machine: &Machine, folder: &str) -> Arc<Project> {
        self.projects.get(folder, || {
            let disk = &machine.disk;
            let home = |variable: &str, usual: &str| {
                disk.variable(variable).or_else(|| Some(format!("{}/{usual}", machine.home()?)))
            };
            let mut stores = Vec::new();
            let mut lock = None;
            for around in upwards(folder) {
                let path = format!("{around}/Cargo.lock");
                lock = self.locks.get(&path, || read_lock(&disk.manifest(&path)?).map(Arc::new));
                if lock.is_some() {
                    let vendor = format!("{around}/vendor");
                    stores.extend(disk.folder(&vendor).filter(|real| *real == vendor));
                    break;
                }
            }
            if let Some(registries) = home("CARGO_HOME", ".cargo").map(|home| format!("{home}/registry/src")) {
                disk.landmark(&registries);
                stores.extend(
                    disk.list(&registries).iter().filter_map(|name| disk.folder(&format!("{registries}/{name}"))),
                );
            }
            stores.iter().for_each(|store| disk.landmark(store));
            let standard = home("RUSTUP_HOME", ".rustup").and_then(|home| {
                let settings: Table = disk.text(&format!("{home}/settings.toml"))?.parse().ok()?;
                let toolchain = settings.get("default_toolchain")?.as_str()?;
                disk.folder(&format!("{home}/toolchains/{toolchain}/lib/rustlib/src/rust/library"))
            });
            let stores = stores.into_iter().map(|store| add_root(machine, store)).collect();
            Arc::new(Project { stores, lock, standard: standard.map(|folder| add_root(machine, folder)) })
        })
    }

    fn manifest(&self, machine: &Machine, folder: &str) -> Arc<Table> {
        self.manifests.get(folder, || {
            let path = format!("{folder}/Cargo.toml");
            if machine.roots.around(folder).is_none() {
                machine.disk.landmark(&path);
            }
            Arc::new(machine.disk.text(&path).and_then(|text| text.parse().ok()).unwrap_or_default())
        })
    }

    /// The package and version of what the crate in `folder` calls `name`.
    fn choose(&self, machine: &Machine, project: &Project, folder: &str, name: &str) -> Option<(String, String)> {
        let manifest = self.manifest(machine, folder);
        let (key, entry) = dependency(&manifest, name)?;
        let mut entry = entry.clone();
        if entry.get("workspace").is_some() {
            let shared =
                |around| self.manifest(machine, around).get("workspace")?.get("dependencies")?.get(key).cloned();
            entry = upwards(folder).find_map(shared)?;
        }
        if entry.get("path").is_some() && machine.roots.around(folder).is_none() || entry.get("git").is_some() {
            return None;
        }
        let package = entry.get("package").and_then(Value::as_str).unwrap_or(key);
        let wanted = VersionReq::parse(entry.as_str().or_else(|| entry.get("version")?.as_str())?).ok()?;
        let versions: Vec<String> = match &project.lock {
            Some(lock) => {
                let mut locked: Vec<&Locked> =
                    lock.get(package)?.iter().filter(|locked| locked.is_from_registry).collect();
                let owners = text_at(&manifest, "package", "name").and_then(|own| lock.get(own));
                let is_listed = |locked: &&Locked| {
                    let written = format!("{package} {}", locked.version);
                    owners.into_iter().flatten().any(|owner| owner.dependencies.contains(&written))
                };
                if locked.iter().any(is_listed) {
                    locked.retain(is_listed);
                }
                locked.iter().map(|locked| locked.version.clone()).collect()
            }
            None => {
                let names = project.stores.iter().flat_map(|store| machine.disk.list(store));
                names.filter_map(|name| Some(name.strip_prefix(package)?.strip_prefix('-')?.to_owned())).collect()
            }
        };
        let fitting = versions
            .iter()
            .filter_map(|version| Version::parse(version).ok())
            .filter(|version| wanted.matches(version));
        Some((package.to_owned(), fitting.max()?.to_string()))
    }

    fn survey(&self, machine: &Machine, path: &str) -> Option<Arc<Survey>> {
        let folder = crate_around(machine, path)?;
        self.surveys.get(&folder, || {
            let mut survey = Survey::default();
            for file in words::files_under(&folder, ENDINGS, &["tests", "benches", "examples"])? {
                survey.add(&file, &words::text(&file)?);
            }
            Some(Arc::new(survey))
        })
    }
}

impl Survey {
    fn add(&mut self, file: &str, text: &str) {
        for (before, after) in words::places(text, "impl") {
            let before = before.trim_end_matches("unsafe ").trim_end_matches(' ');
            if !before.is_empty() && !before.ends_with('\n') {
                continue;
            }
            for name in names_in(after.split('{').next().unwrap_or_default()) {
                let files = self.implementing.entry(name.to_owned()).or_default();
                if files.last().is_none_or(|last| last != file) {
                    files.push(file.to_owned());
                }
            }
        }
        for keyword in ["macro_rules", "proc_macro_derive"] {
            self.unseen.extend(
                words::places(text, keyword).filter_map(|(_, after)| names_in(after).next()).map(str::to_owned),
            );
        }
        // A macro at the top of a file may implement anything for a type that it names.
        let mut is_in_macro = false;
        let mut has_macros = false;
        for line in text.lines() {
            if line.starts_with(is_word) {
                is_in_macro = line.trim_start_matches(|letter| is_word(letter) || letter == ':').starts_with('!');
            }
            if is_in_macro && !line.trim_start().starts_with("//") {
                self.unseen.extend(names_in(line).map(str::to_owned));
            }
            has_macros |= is_in_macro;
            is_in_macro &= !line.starts_with(['}', ')', ']', '#', '/']);
        }
        // A trait may be implemented for every type.
        if has_macros || words::has_word(text, "trait") {
            for keyword in ["fn", "const", "type"] {
                let declared = words::places(text, keyword).filter_map(|(_, after)| names_in(after).next());
                self.unseen.extend(declared.map(str::to_owned));
            }
        }
    }
}

impl Ecosystem for Cargo {
    fn has_any(&self, machine: &Machine, folder: &str) -> bool {
        let project = self.project(machine, folder);
        !project.stores.is_empty() || project.standard.is_some()
    }

    fn module(&self, machine: &Machine, folder: &str, importer: Option<&str>, name: &str) -> Found {
        let project = self.project(machine, folder);
        let find = || {
            if STANDARD.contains(&name) {
                return machine.file(&format!("{}/{name}/src/lib.rs", project.standard.as_ref()?));
            }
            let asking = importer.map_or(Some(folder.to_owned()), |importer| crate_around(machine, importer))?;
            let (package, version) = self.choose(machine, &project, &asking, name)?;
            let folders = project
                .stores
                .iter()
                .flat_map(|store| [format!("{store}/{package}-{version}"), format!("{store}/{package}")]);
            folders.filter_map(|folder| machine.disk.folder(&folder)).find_map(|folder| {
                let manifest = self.manifest(machine, &folder);
                let entry = text_at(&manifest, "lib", "path").unwrap_or("src/lib.rs");
                let is_it = text_at(&manifest, "package", "version") == Some(&version);
                is_it.then(|| machine.file(&format!("{folder}/{}", paths::join("", entry))))?
            })
        };
        find().map_or(Found::Unknown, Found::File)
    }

    fn extenders(&self, machine: &Machine, path: &str, name: &str) -> Vec<LibraryFile> {
        let survey = self.survey(machine, path);
        let files = survey.iter().filter_map(|survey| survey.implementing.get(name)).flatten();
        let others = files.map(String::as_str).filter(|file| *file != path);
        std::iter::once(path).chain(others).filter_map(|file| machine.file(file)).collect()
    }

    fn may_differ(&self, machine: &Machine, folder: &str, path: &str) -> bool {
        let project = self.project(machine, folder);
        project.lock.is_none() || project.standard.as_ref().is_some_and(|standard| path.starts_with(standard))
    }

    fn may_add(&self, machine: &Machine, _: &str, path: &str, word: &str) -> bool {
        self.survey(machine, path).is_none_or(|survey| survey.unseen.contains(word))
    }

    fn declarations_in(&self, text: &str) -> Option<String> {
        Some(bodies::blanked(text, begins_function))
    }
}
