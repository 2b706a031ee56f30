//! The classes of the JDK and of a project's jars. A class is read as the Java source that would declare it.
//!
//! The path of one is that of its archive, then `!/`, then that of its entry.

mod archive;
mod gradle;
mod maven;
mod signature;
mod stub;

use std::sync::Arc;

use naksh_model::{ModuleSystem, Name};
use naksh_resolve::{Found, LibraryFile, paths};
use rustc_hash::FxHashMap;

use crate::memo::Memo;
use crate::roots::Root;
use crate::words::numbers_in;
use crate::{Ecosystem, Machine};
use archive::Archive;

const INSIDE: &str = "!/";
const ARCHIVES: &[&str] = &[".jar", ".jmod", "/src.zip"];
const MOST_JARS: usize = 2000;

#[derive(Default)]
pub struct Jvm {
    class_paths: Memo<Arc<ClassPath>>,
    archives: Memo<Option<Arc<Archive>>>,
    namespaces: Memo<Arc<FxHashMap<Name, Vec<usize>>>>,
    repositories: maven::Repositories,
}

struct Jar {
    path: String,
    /// The build takes this very version.
    is_exact: bool,
    is_standard: bool,
}

#[derive(Default)]
struct ClassPath {
    jars: Vec<Jar>,
    /// Every dependency was found.
    is_whole: bool,
    /// The newest release of Java that the build names.
    release: u64,
}

pub fn archive_of(path: &str) -> Option<&str> {
    path.split_once(INSIDE)
        .map(|(archive, _)| archive)
        .filter(|archive| ARCHIVES.iter().any(|ending| archive.ends_with(ending)))
}

/// The real path of an archive that may be read.
fn add_root(machine: &Machine, path: &str) -> Option<String> {
    let real = machine.disk.file(path).filter(|real| ARCHIVES.iter().any(|ending| real.ends_with(ending)))?;
    machine.roots.add(Root {
        path: real.clone(),
        system: ModuleSystem::Jvm,
        endings: &[],
        package_of: str::to_owned,
        mirrors_prelude: |_| false,
    });
    Some(real)
}

/// `21` for `21.0.2`, and `8` for `1.8`.
fn release_of(version: &str) -> u64 {
    numbers_in(version).into_iter().find(|&number| number > 1).unwrap_or(0)
}

fn jdk(machine: &Machine, wanted: u64) -> Vec<Jar> {
    let disk = &machine.disk;
    let beside_program = disk.program("java").map(|program| paths::folder(paths::folder(&program)).to_owned());
    for home in disk.variable("JAVA_HOME").into_iter().chain(beside_program) {
        let about = disk.manifest(&format!("{home}/release")).unwrap_or_default();
        let version = about.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")).map_or(0, release_of);
        let modules = disk.list(&format!("{home}/jmods")).into_iter().filter(|name| name.starts_with("java."));
        let mut archives: Vec<String> = modules.map(|name| format!("{home}/jmods/{name}")).collect();
        if archives.is_empty() {
            let others = ["jre/lib/rt.jar", "lib/rt.jar", "lib/src.zip"].iter().map(|inner| format!("{home}/{inner}"));
            archives.extend(others.filter(|path| disk.file(path).is_some()).take(1));
        }
        if !archives.is_empty() {
            let is_exact = version > 0 && version >= wanted;
            return archives.into_iter().map(|path| Jar { path, is_exact, is_standard: true }).collect();
        }
    }
    Vec::new()
}

impl Jvm {
    fn class_path(&self, machine: &Machine, project: &str) -> Arc<ClassPath> {
        self.class_paths.get(project, || {
            let built = self.repositories.class_path(machine, project);
            let mut class_path =
                built.or_else(|| gradle::class_path(machine, &self.repositories, project)).unwrap_or_default();
            for folder in ["lib", "libs"].map(|name| format!("{project}/{name}")) {
                machine.disk.landmark(&folder);
                let names = machine
                    .disk
                    .list(&folder)
                    .into_iter()
                    .filter(|name| name.ends_with(".jar") && !name.ends_with("-sources.jar"));
                class_path.jars.extend(names.map(|name| Jar {
                    path: format!("{folder}/{name}"),
                    is_exact: true,
                    is_standard: false,
                }));
            }
            let all = jdk(machine, class_path.release).into_iter().chain(std::mem::take(&mut class_path.jars));
            class_path.jars = all.filter_map(|jar| Some(Jar { path: add_root(machine, &jar.path)?, ..jar })).collect();
            Arc::new(class_path)
        })
    }

    fn archive(&self, machine: &Machine, path: &str) -> Option<Arc<Archive>> {
        machine.roots.around(path).filter(|root| root.path == path)?;
        self.archives.get(path, || Archive::read(machine, path).map(Arc::new))
    }

    /// The places in the class path of the jars that have each package, or one inside it.
    fn namespaces(&self, machine: &Machine, project: &str) -> Arc<FxHashMap<Name, Vec<usize>>> {
        self.namespaces.get(project, || {
            let mut namespaces: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
            for (place, jar) in self.class_path(machine, project).jars.iter().enumerate() {
                for &namespace in self.archive(machine, &jar.path).iter().flat_map(|archive| archive.namespaces.keys())
                {
                    namespaces.entry(namespace).or_default().push(place);
                }
            }
            Arc::new(namespaces)
        })
    }

    pub fn in_namespace(&self, machine: &Machine, project: &str, namespace: Name, name: Name) -> Found {
        let class_path = self.class_path(machine, project);
        let namespaces = self.namespaces(machine, project);
        let qualified = namespace.join(name);
        let mut holders = Vec::new();
        for jar in namespaces.get(&namespace).into_iter().flatten().map(|&place| &class_path.jars[place]) {
            let Some(archive) = self.archive(machine, &jar.path) else { continue };
            if let Some(entry) = archive.entry_of(qualified) {
                let file = self.file_in_archive(machine, &format!("{}{INSIDE}{entry}", jar.path));
                return file.map_or(Found::Unknown, Found::File);
            }
            holders.extend((archive.namespaces.get(&namespace) == Some(&true)).then_some(jar));
        }
        if namespaces.contains_key(&qualified) {
            return Found::Folder(String::new());
        }
        // Any jar may add to the package of another, but none to one of the JDK's.
        let is_closed = |jar: &&Jar| jar.is_exact && (class_path.is_whole || jar.is_standard);
        if !holders.is_empty() && holders.iter().all(is_closed) { Found::Missing } else { Found::Unknown }
    }

    pub fn file_in_archive(&self, machine: &Machine, path: &str) -> Option<LibraryFile> {
        let archive = self.archive(machine, archive_of(path)?)?;
        let package = paths::folder(archive.class_at(path.split_once(INSIDE)?.1)?).replace('/', ".");
        let language = machine.catalog.position("java")?;
        let mirrors_prelude = machine.catalog.languages()[language].dialect().standard_modules.contains(&package);
        Some(LibraryFile { path: path.to_owned(), language, package, mirrors_prelude })
    }

    pub fn text(&self, machine: &Machine, path: &str) -> Option<String> {
        let archive = self.archive(machine, archive_of(path)?)?;
        let entry = path.split_once(INSIDE)?.1;
        let open = archive.open(machine)?;
        let class = archive.class_at(entry)?;
        match entry.ends_with(".class") {
            true => stub::source(class, &|class| open.bytes(class)),
            false => naksh_vfs::source::decode(&open.bytes(class)?).ok(),
        }
    }

    pub fn source_of(&self, machine: &Machine, path: &str) -> Option<String> {
        let compiled = archive_of(path)?;
        let archive = self.archive(machine, compiled)?;
        let class = archive.class_at(path.split_once(INSIDE)?.1)?;
        let sources = sources_beside(machine, compiled)?;
        Some(format!("{sources}{INSIDE}{}", self.archive(machine, &sources)?.entry_of(archive::name_of(class))?))
    }
}

fn sources_beside(machine: &Machine, archive: &str) -> Option<String> {
    match archive.strip_suffix(".jar") {
        Some(stem) => add_root(machine, &format!("{stem}-sources.jar")),
        None => add_root(machine, &format!("{}/lib/src.zip", paths::folder(paths::folder(archive)))),
    }
}

impl Ecosystem for Jvm {
    /// The class path is worked out only when a name is sought in it.
    fn has_any(&self, _: &Machine, _: &str) -> bool {
        true
    }

    fn find_roots(&self, machine: &Machine, project: &str) {
        self.class_path(machine, project);
    }

    fn may_differ(&self, machine: &Machine, project: &str, path: &str) -> bool {
        !self
            .class_path(machine, project)
            .jars
            .iter()
            .any(|jar| jar.is_exact && Some(jar.path.as_str()) == archive_of(path))
    }
}
