//! The declarations in `node_modules`, found as <https://www.typescriptlang.org/docs/handbook/modules/reference.html>
//! describes.

mod package;

use std::sync::Arc;

use naksh_model::ModuleSystem;
use naksh_resolve::{Found, LibraryFile, paths};
use rustc_hash::FxHashSet;

use crate::disk::upwards;
use crate::memo::Memo;
use crate::roots::Root;
use crate::{Ecosystem, Machine, words};
use package::Package;

pub const ENDINGS: &[&str] = &[".ts", ".tsx", ".mts", ".cts"];

/// What npm, pnpm and Yarn write at each install.
const RECEIPTS: [&str; 4] = [".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity"];

#[derive(Default)]
pub struct Node {
    /// By the folder from which they are seen, nearest first.
    installations: Memo<Arc<[String]>>,
    packages: Memo<Arc<Package>>,
    /// By the folder of a package: the names in those of its files that add to other modules. `None` if not known.
    additions: Memo<Option<Arc<FxHashSet<String>>>>,
    /// By project and package: the folders of the packages that may add to it.
    plugins: Memo<Arc<[String]>>,
}

/// The name of the package, and the rest from its slash on.
fn split(specifier: &str) -> (&str, &str) {
    let slashes = usize::from(specifier.starts_with('@'));
    specifier.split_at(specifier.match_indices('/').nth(slashes).map_or(specifier.len(), |(at, _)| at))
}

/// The folder of the package that holds a file, and that package's name.
fn package_around(path: &str) -> (&str, &str) {
    let start = path.rfind("node_modules/").map_or(0, |at| at + "node_modules/".len());
    let (name, _) = split(&path[start..]);
    (&path[..start + name.len()], name)
}

/// The package that one of `@types` describes.
fn described(name: &str) -> String {
    match name.strip_prefix("@types/") {
        Some(scoped) if scoped.contains("__") => format!("@{}", scoped.replacen("__", "/", 1)),
        Some(plain) => plain.to_owned(),
        None => name.to_owned(),
    }
}

fn is_global_file(name: &str) -> bool {
    let is_current = name.starts_with("lib.es") && !name.contains("full") || name.starts_with("lib.dom.");
    is_current && name.ends_with(".d.ts")
}

impl Node {
    fn installations(&self, machine: &Machine, project: &str) -> Arc<[String]> {
        self.installations.get(project, || {
            let mut found = Vec::new();
            for path in upwards(project).map(|folder| format!("{folder}/node_modules")) {
                machine.disk.landmark(&path);
                let Some(real) = machine.disk.folder(&path).filter(|real| real.ends_with("/node_modules")) else {
                    continue;
                };
                for receipt in RECEIPTS.iter().filter_map(|name| machine.disk.file(&format!("{real}/{name}"))) {
                    machine.disk.landmark(&receipt);
                }
                machine.roots.add(Root {
                    path: real.clone(),
                    system: ModuleSystem::Node,
                    endings: ENDINGS,
                    package_of: |inner| described(package_around(inner).1),
                    mirrors_prelude: |inner| {
                        package_around(inner).1 == "typescript" && is_global_file(paths::file_name(inner))
                    },
                });
                found.push(real);
            }
            found.into()
        })
    }

    /// A link to a folder of the workspace is no library.
    fn package(&self, machine: &Machine, folder: &str) -> Option<Arc<Package>> {
        let real = machine.disk.folder(folder).filter(|real| machine.roots.around(real).is_some())?;
        Some(self.packages.get(&real, || Arc::new(Package::read(machine, &real))))
    }

    fn additions(&self, package: &str) -> Option<Arc<FxHashSet<String>>> {
        self.additions.get(package, || {
            let mut names = FxHashSet::default();
            for file in words::files_under(package, &[".d.ts", ".d.mts", ".d.cts"], &["node_modules"])? {
                let text = words::text(&file)?;
                let mut marks = words::places(&text, "module").chain(words::places(&text, "global"));
                let is_declaration = |(before, after): (&str, &str)| {
                    before.ends_with("declare ") || before.ends_with("  ") && after.starts_with(" {")
                };
                // A script's names are global, and merge with those of other scripts.
                let is_script = !text.lines().any(|line| line.starts_with("export ") || line.starts_with("import "));
                if is_script || marks.any(is_declaration) {
                    names.extend(words::names_in(&text).map(str::to_owned));
                }
            }
            Some(Arc::new(names))
        })
    }

    /// A package that adds to another names it in its manifest, as a rule among its peers.
    fn plugins(&self, machine: &Machine, project: &str, name: &str) -> Arc<[String]> {
        self.plugins.get(&format!("{project}\0{name}"), || {
            // A plugin of `vue` may add to `@vue/runtime-core`, and one of `express` to `express-serve-static-core`.
            let family = name.trim_start_matches('@').split(['/', '-']).next().unwrap_or(name);
            let mut plugins = Vec::new();
            for installation in self.installations(machine, project).iter() {
                for shelf in [installation.clone(), format!("{installation}/.pnpm/node_modules")] {
                    let names = machine.disk.list(&shelf).into_iter().flat_map(|name| match name.starts_with('@') {
                        true => machine
                            .disk
                            .list(&format!("{shelf}/{name}"))
                            .iter()
                            .map(|inner| format!("{name}/{inner}"))
                            .collect(),
                        false => vec![name],
                    });
                    for other in names {
                        let folder = format!("{shelf}/{other}");
                        let is_related = other.starts_with("@types/")
                            || other.contains(family)
                            || words::may_hold(&format!("{folder}/package.json"), family);
                        plugins.extend(is_related.then(|| machine.disk.folder(&folder)).flatten());
                    }
                }
            }
            plugins.into()
        })
    }

    fn may_be_added(&self, machine: &Machine, project: &str, package: &str, word: &str) -> bool {
        let plugins = self.plugins(machine, project, &described(package_around(package).1));
        let mut all = std::iter::once(package).chain(plugins.iter().map(String::as_str));
        all.any(|folder| {
            self.additions(folder).is_none_or(|names| words::names_in(word).all(|name| names.contains(name)))
        })
    }
}

impl Ecosystem for Node {
    fn has_any(&self, machine: &Machine, project: &str) -> bool {
        !self.installations(machine, project).is_empty()
    }

    fn module(&self, machine: &Machine, project: &str, importer: Option<&str>, specifier: &str) -> Found {
        if let Some(importer) = importer.filter(|_| specifier.starts_with('#')) {
            let own = self.package(machine, package_around(importer).0);
            return own.and_then(|own| own.imported(machine, specifier)).map_or(Found::Unknown, Found::File);
        }
        let around = importer.into_iter().flat_map(|importer| upwards(paths::folder(importer)));
        let inner = around.take_while(|folder| folder.contains("/node_modules"));
        let mut installations: Vec<String> =
            inner
                .map(|folder| {
                    if folder.ends_with("/node_modules") { folder.to_owned() } else { format!("{folder}/node_modules") }
                })
                .collect();
        // What a library imports must not depend on the project that reached it.
        let outer =
            importer.and_then(|importer| importer.split_once("/node_modules/")).map_or(project, |(outer, _)| outer);
        installations.extend(self.installations(machine, outer).iter().cloned());

        let (name, rest) = split(specifier);
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let mut nearest = None;
        for installation in installations.iter().filter(|_| !specifier.contains(':')) {
            for name in [name, &types] {
                let Some(package) = self.package(machine, &format!("{installation}/{name}")) else { continue };
                if let Some(file) = package.declarations(machine, rest) {
                    return Found::File(file);
                }
                nearest.get_or_insert(package);
            }
        }
        let built_in = specifier.trim_start_matches("node:");
        let of_runtime = |installation: &String| machine.file(&format!("{installation}/@types/node/{built_in}.d.ts"));
        if let Some(file) = installations.iter().find_map(of_runtime) {
            return Found::File(file);
        }
        let is_missing = |package: Arc<Package>| {
            importer.is_none()
                && package.lacks(machine, rest)
                && !self.may_be_added(machine, project, &package.folder, specifier)
        };
        if nearest.is_some_and(is_missing) { Found::Missing } else { Found::Unknown }
    }

    fn globals(&self, machine: &Machine, project: &str) -> Vec<LibraryFile> {
        let installations = self.installations(machine, project);
        let mut folders =
            installations.iter().filter_map(|folder| machine.disk.folder(&format!("{folder}/typescript/lib")));
        let Some(folder) = folders.next() else { return Vec::new() };
        let mut names = machine.disk.list(&folder);
        names.retain(|name| is_global_file(name));
        // The oldest declares each type with its usual overloads.
        names.sort_by_key(|name| !matches!(name.as_str(), "lib.es5.d.ts" | "lib.dom.d.ts"));
        names.iter().filter_map(|name| machine.file(&format!("{folder}/{name}"))).collect()
    }

    /// Which of TypeScript's own files count is a setting of each project.
    fn may_differ(&self, _: &Machine, _: &str, path: &str) -> bool {
        package_around(path).1 == "typescript" && paths::file_name(path).starts_with("lib.")
    }

    fn may_add(&self, machine: &Machine, project: &str, path: &str, word: &str) -> bool {
        let (folder, _) = package_around(path);
        let has_variants = self.package(machine, folder).is_none_or(|package| package.has_variants());
        // Another condition of its `exports` may lead to a file that has the name.
        let is_elsewhere = || {
            let files = words::files_under(folder, ENDINGS, &["node_modules"]);
            files.is_none_or(|files| files.iter().any(|file| words::may_hold(file, word)))
        };
        self.may_be_added(machine, project, folder, word) || has_variants && is_elsewhere()
    }
}
