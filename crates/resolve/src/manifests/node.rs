//! `package.json` and `tsconfig.json`: the paths that a bare module name may stand for.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::aliases::{self, Alias};
use super::{Entry, Ledger};
use crate::paths;

const BUILD_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "types", "dts"];
const MAX_EXTENDS: usize = 16;
const ENTRY_FIELDS: [&str; 4] = ["source", "module", "main", "types"];
const OFFER_FIELDS: [&str; 6] = ["exports", "module", "types", "typings", "files", "peerDependencies"];
pub(crate) const DEPENDENCY_FIELDS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Default)]
pub struct Candidates {
    /// The likeliest first.
    pub paths: Vec<String>,
    /// Where the aliases of bundlers and test runners lead.
    pub aliased: Vec<String>,
    /// The name is the workspace's own, so failing to find it does not mean that it is a dependency.
    pub is_own: bool,
    /// A configuration says where it is.
    pub is_mapped: bool,
    /// A configuration that could not be read may have given the name another meaning.
    pub is_in_doubt: bool,
}

#[derive(Default)]
pub struct Projects {
    /// Each `package.json` by its folder.
    packages: BTreeMap<String, Value>,
    /// The folders of the packages that go by each name.
    named: BTreeMap<String, BTreeSet<String>>,
    /// The settings in force below each folder that has a `tsconfig.json` or `jsconfig.json`.
    configs: BTreeMap<String, Vec<Config>>,
    /// What the settings of bundlers and test runners in each folder say.
    aliases: BTreeMap<String, Vec<Alias>>,
    /// The folder of each Nuxt project, with those that may hold its sources.
    nuxt: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Default, Hash)]
struct Config {
    /// It, or one that it extends, does not parse.
    is_broken: bool,
    base_url: Option<String>,
    /// The folder of the file that gave the aliases, and the aliases.
    aliases: Option<(String, Value)>,
}

pub(super) fn is_manifest(path: &str) -> bool {
    let name = paths::file_name(path);
    name == "package.json" || name.ends_with(".json") && (path.contains("tsconfig") || name.starts_with("jsconfig"))
}

/// `@scope/name` or `name`, without the path inside the package.
pub fn package_of(specifier: &str) -> &str {
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    specifier.match_indices('/').nth(slashes_in_name).map_or(specifier, |(slash, _)| &specifier[..slash])
}

impl Projects {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Projects {
        // `None` for a file that does not parse.
        let mut parsed: BTreeMap<&str, Option<Value>> = BTreeMap::new();
        for (path, text) in files.iter().filter(|(path, _)| is_manifest(path)) {
            let value = jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default());
            parsed.insert(path, value.map_err(|error| ledger.report(path, error)).ok());
        }
        let mut projects = Projects::default();
        for (path, package) in parsed.iter().filter(|(path, _)| paths::file_name(path) == "package.json") {
            if let Some(package) = package {
                projects.add_package(paths::folder(path), package, ledger);
            }
        }
        for (name, folders) in &projects.named {
            for folder in folders {
                let exports = projects.packages.get(folder).map(|package| package["exports"].to_string());
                ledger.cover(Entry::NodePackage.named(name), (folder, exports, projects.entries(folder)));
            }
        }
        for (path, file) in
            parsed.iter().filter(|(path, _)| matches!(paths::file_name(path), "tsconfig.json" | "jsconfig.json"))
        {
            let folder = paths::folder(path);
            let referenced = file
                .iter()
                .filter_map(|file| file["references"].as_array())
                .flatten()
                .filter_map(|reference| reference["path"].as_str());
            let beside = referenced
                .map(|reference| paths::join(folder, reference))
                .filter(|other| paths::folder(other) == folder);
            let configs: Vec<Config> = std::iter::once(path.to_string())
                .chain(beside)
                .map(|path| projects.config(&parsed, &path, &mut 0))
                .collect();
            ledger.cover(Entry::NodeFolder.named(folder), &configs);
            projects.configs.insert(folder.to_owned(), configs);
        }
        for (path, text) in files {
            if aliases::is_settings(path) || paths::file_name(path) == "package.json" {
                projects.add_aliases(path, text, ledger);
            }
        }
        projects
    }

    fn add_aliases(&mut self, path: &str, text: &str, ledger: &mut Ledger) {
        let folder = paths::folder(path);
        let mut found = aliases::read(folder, text);
        if paths::file_name(path).starts_with("nuxt.config.") {
            let sources = aliases::setting(text, "srcDir").map_or(vec!["app", ""], |source| vec![source]);
            let sources: Vec<String> = sources.iter().map(|source| paths::join(folder, source)).collect();
            found.extend(sources.iter().flat_map(|source| ["~", "@"].map(|name| aliases::of_folder(name, source))));
            found.extend(["~~", "@@"].map(|name| aliases::of_folder(name, folder)));
            found.push(aliases::of_folder("#shared", &paths::join(folder, "shared")));
            ledger.cover(Entry::NuxtProjects.whole(), (folder, &sources));
            self.nuxt.insert(folder.to_owned(), sources);
        }
        if found.is_empty() {
            return;
        }
        // Settings may stand in a folder of their own, below the package that they are for.
        let package = paths::ancestors(path).find(|folder| self.packages.contains_key(*folder)).unwrap_or(folder);
        ledger.cover(Entry::NodeFolder.named(package), &found);
        self.aliases.entry(package.to_owned()).or_default().extend(found);
    }

    /// The Nuxt project that holds a file, and the folders of its sources.
    pub fn nuxt_around(&self, path: &str) -> Option<(&str, &[String])> {
        let (root, sources) = paths::ancestors(path).find_map(|folder| self.nuxt.get_key_value(folder))?;
        Some((root, sources))
    }

    /// Whether only the workspace can import a file. `None` if its package does not say.
    pub fn is_application(&self, path: &str, packages: &[&String]) -> Option<bool> {
        let (folder, package) = paths::ancestors(path).find_map(|folder| self.packages.get_key_value(folder))?;
        let stem = |path: &str| path.rsplit_once('.').map_or(path, |(stem, _)| stem).to_owned();
        if OFFER_FIELDS.iter().any(|field| package.get(field).is_some())
            || self.entries(folder).iter().any(|entry| stem(entry) == stem(path))
        {
            return Some(false);
        }
        let is_needed = |name: &&String| package["dependencies"].get(name.as_str()).is_some();
        (package["private"] == true || package.get("main").is_none() && packages.iter().any(is_needed)).then_some(true)
    }

    fn add_package(&mut self, folder: &str, package: &Value, ledger: &mut Ledger) {
        self.packages.insert(folder.to_owned(), package.clone());
        ledger.cover(Entry::NodeFolder.named(folder), (package["imports"].to_string(), self.entries(folder)));
        let has_fields = (OFFER_FIELDS.map(|field| package.get(field).is_some()), package.get("main").is_some());
        let needed: Vec<&String> = package["dependencies"].as_object().into_iter().flat_map(|it| it.keys()).collect();
        ledger.cover(Entry::NodeOffer.named(folder), (has_fields, package["private"] == true, needed));
        if let Some(name) = package["name"].as_str() {
            self.named.entry(name.to_owned()).or_default().insert(folder.to_owned());
        }
        for (name, source) in DEPENDENCY_FIELDS.iter().filter_map(|field| package[field].as_object()).flatten() {
            let source = source.as_str().unwrap_or_default();
            let local = ["file:", "link:", "portal:"].iter().find_map(|scheme| source.strip_prefix(scheme));
            match local.map(|local| paths::join(folder, local)) {
                Some(local) if !local.starts_with("..") && !local.ends_with(".tgz") => {
                    self.named.entry(name.clone()).or_default().insert(local);
                }
                _ if source.starts_with("workspace:") => {}
                _ => {
                    ledger.declare(Entry::NodeDependency.named(name));
                    // `@types/babel__core` describes `@babel/core`.
                    if let Some(described) = name.strip_prefix("@types/") {
                        let scoped = described.split_once("__").map(|(scope, name)| format!("@{scope}/{name}"));
                        ledger.declare(Entry::NodeDependency.named(scoped.as_deref().unwrap_or(described)));
                    }
                }
            }
        }
    }

    fn config(&self, parsed: &BTreeMap<&str, Option<Value>>, path: &str, files_read: &mut usize) -> Config {
        *files_read += 1;
        let spellings = [path.to_owned(), format!("{path}.json"), paths::join(path, "tsconfig.json")];
        let found = spellings
            .iter()
            .find_map(|path| parsed.get_key_value(path.as_str()))
            .filter(|_| *files_read <= MAX_EXTENDS);
        let Some((path, file)) = found else { return Config::default() };
        let Some(file) = file else { return Config { is_broken: true, ..Config::default() } };
        let (folder, options) = (paths::folder(path), &file["compilerOptions"]);
        let mut config = Config {
            is_broken: false,
            base_url: options["baseUrl"].as_str().map(|base| paths::join(folder, base)),
            aliases: options.get("paths").map(|aliases| (folder.to_owned(), aliases.clone())),
        };
        for base in strings(&file["extends"]).into_iter().rev() {
            let in_package = self.package_named(path, base).map(|(folder, _, rest)| paths::join(folder, rest));
            let inherited = self.config(parsed, &in_package.unwrap_or_else(|| paths::join(folder, base)), files_read);
            config = Config {
                is_broken: config.is_broken || inherited.is_broken,
                base_url: config.base_url.or(inherited.base_url),
                aliases: config.aliases.or(inherited.aliases),
            };
        }
        config
    }

    /// The folder and manifest of the workspace's package that `specifier` begins with, and the rest of it.
    fn package_named<'s>(&self, importer: &str, specifier: &'s str) -> Option<(&str, &Value, &'s str)> {
        let name = package_of(specifier);
        let folders = self.named.get(name)?.iter();
        let folder =
            folders.max_by_key(|folder| (paths::closeness(importer, folder), std::cmp::Reverse(folder.len())))?;
        Some((folder, self.packages.get(folder).unwrap_or(&Value::Null), &specifier[name.len()..]))
    }

    pub fn candidates(&self, importer: &str, specifier: &str) -> Candidates {
        // No package can have such a name: it is an alias, perhaps of a bundler.
        let is_alias = specifier.starts_with(['#', '~', '$', '/']) || specifier.starts_with("@/");
        let mut found = Candidates { is_own: is_alias, ..Candidates::default() };
        for config in paths::ancestors(importer).find_map(|folder| self.configs.get(folder)).into_iter().flatten() {
            found.is_in_doubt |= config.is_broken;
            if let Some((folder, aliases)) = &config.aliases {
                let targets = mapped(aliases, specifier);
                found.is_mapped |=
                    !targets.is_empty() && aliases.get("*").is_none() && !targets[0].contains("node_modules");
                found.is_own |= found.is_mapped;
                found.paths.extend(
                    targets.iter().map(|target| paths::join(config.base_url.as_ref().unwrap_or(folder), target)),
                );
            }
            found.paths.extend(config.base_url.as_ref().map(|base| paths::join(base, specifier)));
        }
        let aliases = paths::ancestors(importer).filter_map(|folder| self.aliases.get(folder)).flatten();
        found.aliased.extend(aliases.filter_map(|alias| alias.apply(specifier)));
        if let Some((folder, package)) =
            paths::ancestors(importer).find_map(|folder| self.packages.get_key_value(folder))
        {
            found
                .paths
                .extend(mapped(&package["imports"], specifier).iter().flat_map(|target| with_sources(folder, target)));
            found
                .paths
                .extend(specifier.strip_prefix("$lib").map(|rest| paths::join(folder, &format!("src/lib{rest}"))));
        }
        if let Some((folder, package, rest)) = self.package_named(importer, specifier) {
            let exports = &package["exports"];
            let has_subpaths =
                exports.as_object().is_some_and(|entries| entries.keys().any(|key| key.starts_with('.')));
            let targets = match has_subpaths {
                true => mapped(exports, &format!(".{rest}")),
                false => strings(exports).into_iter().filter(|_| rest.is_empty()).map(str::to_owned).collect(),
            };
            found.paths.extend(targets.iter().flat_map(|target| with_sources(folder, target)));
            found.paths.extend(if rest.is_empty() { self.entries(folder) } else { vec![paths::join(folder, rest)] });
            found
                .paths
                .extend([paths::join(folder, &format!("src{rest}/index")), paths::join(folder, &format!("src{rest}"))]);
            found.paths.extend(rest.is_empty().then(|| paths::join(folder, "index")));
            found.is_own = true;
        }
        found
    }

    pub fn entries(&self, folder: &str) -> Vec<String> {
        let named = self
            .packages
            .get(folder)
            .into_iter()
            .flat_map(|package| ENTRY_FIELDS.map(|field| package[field].as_str()))
            .flatten();
        named.flat_map(|entry| with_sources(folder, entry)).collect()
    }
}

/// Every string in a value: the targets under all conditions. Declaration files come last, after what they describe.
fn strings(value: &Value) -> Vec<&str> {
    let mut found: Vec<&str> = match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(entries) => entries.values().flat_map(strings).collect(),
        _ => Vec::new(),
    };
    found.sort_by_key(|target| target.contains(".d."));
    found
}

/// The targets for `name` in a table whose keys may hold one `*`. The longest prefix wins.
fn mapped(table: &Value, name: &str) -> Vec<String> {
    let matches =
        table.as_object().into_iter().flatten().filter_map(|(pattern, targets)| match pattern.split_once('*') {
            Some((before, after)) => Some((before.len(), name.strip_prefix(before)?.strip_suffix(after)?, targets)),
            None => (pattern == name).then_some((usize::MAX, "", targets)),
        });
    let best = matches.max_by_key(|(length, ..)| *length);
    best.map(|(_, star, targets)| strings(targets).iter().map(|target| target.replace('*', star)).collect())
        .unwrap_or_default()
}

/// A package's file, after the source from which it would be built.
fn with_sources(folder: &str, target: &str) -> Vec<String> {
    let built = paths::join("", target);
    let inner: Vec<&str> = built.split('/').skip_while(|part| BUILD_FOLDERS.contains(part)).collect();
    let inner = inner.join("/");
    let source = (inner != built).then(|| paths::join(folder, &format!("src/{}", inner.trim_start_matches("src/"))));
    source.into_iter().chain([paths::join(folder, &built)]).collect()
}
