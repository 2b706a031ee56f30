//! GOROOT, `vendor` and the module cache, as <https://go.dev/ref/mod> describes them.

use std::sync::Arc;

use naksh_model::ModuleSystem;
use naksh_resolve::{Found, LibraryFile, paths};

use crate::memo::Memo;
use crate::roots::Root;
use crate::words::{self, numbers_in};
use crate::{Ecosystem, Machine, bodies};

pub const ENDINGS: &[&str] = &[".go"];

/// The ends of names that tie a file to another system or processor than the one for which packages are read.
const OTHER_PLATFORMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js nacl netbsd openbsd plan9 solaris \
    wasip1 windows zos 386 arm arm64 loong64 mips mipsle mips64 mips64le ppc ppc64 ppc64le riscv64 s390x sparc64 wasm";

#[derive(Default)]
pub struct Go {
    projects: Memo<Arc<Project>>,
    /// By folder.
    packages: Memo<Vec<LibraryFile>>,
}

#[derive(Default)]
struct Project {
    standard: Option<String>,
    /// The project asks for a newer release, which `go` would fetch.
    is_standard_old: bool,
    vendor: Option<String>,
    cache: Option<String>,
    /// Each module's path, with the folder in the cache of what stands for it.
    modules: Vec<(String, Option<String>)>,
    /// A `go.work` may choose other versions.
    has_workspace: bool,
}

/// Capitals are written as `!` and the small letter.
fn folder_in_cache(module: &str, version: &str) -> String {
    let escape =
        |letter: char| letter.is_ascii_uppercase().then_some('!').into_iter().chain([letter.to_ascii_lowercase()]);
    format!("{module}@{version}").chars().flat_map(escape).collect()
}

fn import_path_of(inner: &str) -> String {
    let parts = paths::folder(inner).split('/').map(|part| part.split('@').next().unwrap_or(part));
    let escaped = parts.collect::<Vec<_>>().join("/");
    let mut pieces = escaped.split('!');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |path, piece| {
        let (capital, rest) = piece.split_at_checked(1).unwrap_or(("", piece));
        path + &capital.to_ascii_uppercase() + rest
    })
}

fn add_root(machine: &Machine, path: &str) -> String {
    machine.roots.add(Root {
        path: path.to_owned(),
        system: ModuleSystem::Go,
        endings: ENDINGS,
        package_of: import_path_of,
        mirrors_prelude: |_| false,
    });
    path.to_owned()
}

fn read_project(machine: &Machine, folder: &str) -> Project {
    let disk = &machine.disk;
    let manifest = disk.manifest(&format!("{folder}/go.mod")).unwrap_or_default();
    let directives = naksh_resolve::go_directives(&manifest);
    let mut project = Project::default();
    let mut release = "";
    for words in &directives {
        match words[..] {
            ["go", version] => release = version,
            ["require", module, version] => {
                project.modules.push((module.into(), Some(folder_in_cache(module, version))))
            }
            _ => {}
        }
    }
    for words in &directives {
        let (module, stand_in) = match words[..] {
            ["replace", module, "=>", other, version] => (module, Some(folder_in_cache(other, version))),
            ["replace", module, ..] => (module, None),
            _ => continue,
        };
        project
            .modules
            .iter_mut()
            .filter(|(own, _)| own == module)
            .for_each(|(_, folder)| folder.clone_from(&stand_in));
    }
    project.has_workspace =
        crate::disk::upwards(folder).any(|around| disk.file(&format!("{around}/go.work")).is_some());

    let first_path =
        || disk.variable("GOPATH").and_then(|all| Some(crate::disk::text_of(&std::env::split_paths(&all).next()?)));
    let go_path = || first_path().or_else(|| Some(format!("{}/go", machine.home()?)));
    let cache = disk.variable("GOMODCACHE").or_else(|| Some(format!("{}/pkg/mod", go_path()?)));
    cache.iter().for_each(|cache| disk.landmark(cache));
    project.cache = cache.and_then(|cache| disk.folder(&cache)).map(|real| add_root(machine, &real));

    let vendor = format!("{folder}/vendor");
    if disk.manifest(&format!("{vendor}/modules.txt")).is_some() {
        project.vendor = disk.folder(&vendor).filter(|real| *real == vendor).map(|real| add_root(machine, &real));
    }

    let beside_program = disk.program("go").map(|program| paths::folder(paths::folder(&program)).to_owned());
    let homes = disk.variable("GOROOT").into_iter().chain(beside_program);
    let mut toolchains = homes.filter_map(|home| {
        let source =
            disk.folder(&format!("{home}/src")).filter(|source| disk.folder(&format!("{source}/runtime")).is_some())?;
        Some((source, disk.manifest(&format!("{home}/VERSION")).unwrap_or_default()))
    });
    if let Some((source, version)) = toolchains.next() {
        let minor = |version: &str| numbers_in(version).get(1).copied();
        project.is_standard_old = minor(&version) < minor(release) || version.is_empty();
        project.standard = Some(add_root(machine, &source));
    }
    project
}

fn is_for_other_platform(name: &str) -> bool {
    let mut ends = name.trim_end_matches(".go").split('_').skip(1).collect::<Vec<_>>().into_iter().rev().take(2);
    ends.any(|end| OTHER_PLATFORMS.split(' ').any(|platform| platform == end))
}

fn is_source(name: &str) -> bool {
    name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with('_')
}

/// The lines before the first declaration.
fn header(text: &str) -> &str {
    &text[..text.find("\npackage ").unwrap_or(0)]
}

impl Go {
    fn project(&self, machine: &Machine, folder: &str) -> Arc<Project> {
        self.projects.get(folder, || Arc::new(read_project(machine, folder)))
    }

    fn package(&self, machine: &Machine, folder: &str) -> Vec<LibraryFile> {
        self.packages.get(folder, || {
            let mut names = machine.disk.list(folder);
            names.retain(|name| is_source(name) && !is_for_other_platform(name));
            let mut files: Vec<LibraryFile> =
                names.iter().filter_map(|name| machine.file(&format!("{folder}/{name}"))).collect();
            files.retain(|file| {
                let text = machine.disk.text(&file.path).unwrap_or_default();
                let is_program = text.lines().find(|line| line.starts_with("package ")) == Some("package main");
                !is_program && !header(&text).contains("build ignore") && paths::folder(&file.path) == folder
            });
            files
        })
    }

    fn package_at(&self, machine: &Machine, folder: &str) -> Option<Found> {
        let files = self.package(machine, &machine.disk.folder(folder)?);
        (!files.is_empty()).then_some(Found::Package(files))
    }
}

impl Ecosystem for Go {
    fn has_any(&self, machine: &Machine, folder: &str) -> bool {
        let project = self.project(machine, folder);
        project.standard.is_some() || project.vendor.is_some() || project.cache.is_some()
    }

    fn module(&self, machine: &Machine, folder: &str, _: Option<&str>, path: &str) -> Found {
        let project = self.project(machine, folder);
        let mut holders: Vec<_> = project
            .modules
            .iter()
            .filter_map(|(module, stored)| {
                let rest =
                    path.strip_prefix(module.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
                Some((rest, stored))
            })
            .collect();
        if holders.is_empty() {
            let Some(standard) = &project.standard else { return Found::Unknown };
            let folder = format!("{standard}/{path}");
            let top = path.split('/').next().unwrap_or(path);
            let is_missing = || {
                let has_top = machine.disk.folder(&format!("{standard}/{top}")).is_some();
                has_top && !project.is_standard_old && machine.disk.folder(&folder).is_none()
            };
            return self
                .package_at(machine, &folder)
                .unwrap_or_else(|| if is_missing() { Found::Missing } else { Found::Unknown });
        }
        if let Some(vendor) = &project.vendor {
            return self.package_at(machine, &format!("{vendor}/{path}")).unwrap_or(Found::Unknown);
        }
        holders.sort_by_key(|(rest, _)| rest.len());
        for (rest, stored) in holders {
            let Some((cache, stored)) = project.cache.as_ref().zip(stored.as_ref()) else { return Found::Unknown };
            let module = format!("{cache}/{stored}");
            if machine.disk.folder(&module).is_none() {
                machine.disk.landmark(&module);
                return Found::Unknown;
            }
            if let Some(found) = self.package_at(machine, &format!("{module}{rest}")) {
                return found;
            }
        }
        // It may be a module of its own, which `go mod tidy` would add.
        Found::Unknown
    }

    fn extenders(&self, machine: &Machine, path: &str, _: &str) -> Vec<LibraryFile> {
        self.package(machine, paths::folder(path))
    }

    fn may_differ(&self, machine: &Machine, folder: &str, path: &str) -> bool {
        let project = self.project(machine, folder);
        let is_standard = project.standard.as_ref().is_some_and(|standard| path.starts_with(standard));
        let is_constrained = paths::folder(path).ends_with("syscall")
            && words::text(path).is_none_or(|text| header(&text).contains("go:build"));
        is_constrained || if is_standard { project.is_standard_old } else { project.has_workspace }
    }

    /// Another build has other files.
    fn may_add(&self, machine: &Machine, _: &str, path: &str, word: &str) -> bool {
        let folder = paths::folder(path);
        machine.disk.list(folder).iter().filter(|name| is_source(name)).any(|name| {
            let Some(text) = words::text(&format!("{folder}/{name}")) else { return true };
            (is_for_other_platform(name) || header(&text).contains("build ")) && words::has_word(&text, word)
        })
    }

    fn declarations_in(&self, text: &str) -> Option<String> {
        Some(bodies::blanked(text, |line| line.starts_with("func ")))
    }
}
