//! `package.json` and `tsconfig.json`: the paths that a bare module name may stand for.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::paths;

const BUILD_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "types", "dts"];
const MAX_EXTENDS: usize = 16;

#[derive(Default)]
pub struct Candidates {
    /// The likeliest first.
    pub paths: Vec<String>,
    /// The name is the workspace's own, so failing to find it does not mean that it is a dependency.
    pub is_own: bool,
}

#[derive(Default)]
pub struct Projects {
    /// Each `package.json` by its folder.
    packages: BTreeMap<String, Value>,
    /// The settings in force below each folder that has a `tsconfig.json` or `jsconfig.json`.
    configs: BTreeMap<String, Vec<Config>>,
}

#[derive(Clone, Default)]
struct Config {
    base_url: Option<String>,
    /// The folder of the file that gave the aliases, and the aliases.
    aliases: Option<(String, Value)>,
}

impl Projects {
    pub fn new(files: &BTreeMap<&str, &str>) -> Projects {
        let json = files.iter().filter(|(path, _)| path.ends_with(".json"));
        let parsed: BTreeMap<&str, Value> = json
            .filter_map(|(path, text)| {
                Some((*path, jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()?))
            })
            .collect();
        let mut projects = Projects::default();
        for (path, package) in parsed.iter().filter(|(path, _)| paths::file_name(path) == "package.json") {
            projects.packages.insert(paths::folder(path).to_owned(), package.clone());
        }
        for (path, file) in
            parsed.iter().filter(|(path, _)| matches!(paths::file_name(path), "tsconfig.json" | "jsconfig.json"))
        {
            let folder = paths::folder(path);
            let referenced =
                file["references"].as_array().into_iter().flatten().filter_map(|reference| reference["path"].as_str());
            let beside = referenced
                .map(|reference| paths::join(folder, reference))
                .filter(|other| paths::folder(other) == folder);
            let configs = std::iter::once(path.to_string())
                .chain(beside)
                .map(|path| projects.config(&parsed, &path, &mut 0))
                .collect();
            projects.configs.insert(folder.to_owned(), configs);
        }
        projects
    }

    fn config(&self, parsed: &BTreeMap<&str, Value>, path: &str, files_read: &mut usize) -> Config {
        *files_read += 1;
        let spellings = [path.to_owned(), format!("{path}.json"), paths::join(path, "tsconfig.json")];
        let found = spellings
            .iter()
            .find_map(|path| parsed.get_key_value(path.as_str()))
            .filter(|_| *files_read <= MAX_EXTENDS);
        let Some((path, file)) = found else { return Config::default() };
        let (folder, options) = (paths::folder(path), &file["compilerOptions"]);
        let mut config = Config {
            base_url: options["baseUrl"].as_str().map(|base| paths::join(folder, base)),
            aliases: options.get("paths").map(|aliases| (folder.to_owned(), aliases.clone())),
        };
        for base in strings(&file["extends"]).into_iter().rev() {
            let in_package = self.package_named(path, base).map(|(folder, _, rest)| paths::join(folder, rest));
            let inherited = self.config(parsed, &in_package.unwrap_or_else(|| paths::join(folder, base)), files_read);
            config = Config {
                base_url: config.base_url.or(inherited.base_url),
                aliases: config.aliases.or(inherited.aliases),
            };
        }
        config
    }

    /// The folder and manifest of the workspace's package that `specifier` begins with, and the rest of it.
    fn package_named<'s>(&self, importer: &str, specifier: &'s str) -> Option<(&str, &Value, &'s str)> {
        let named = self.packages.iter().filter_map(|(folder, package)| {
            let rest = specifier
                .strip_prefix(package["name"].as_str()?)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((folder.as_str(), package, rest))
        });
        named.max_by_key(|(folder, ..)| (paths::closeness(importer, folder), std::cmp::Reverse(folder.len())))
    }

    pub fn candidates(&self, importer: &str, specifier: &str) -> Candidates {
        // No package can have such a name: it is an alias, perhaps of a bundler.
        let is_alias = specifier.starts_with(['#', '~', '$', '/']) || specifier.starts_with("@/");
        let mut found = Candidates { paths: Vec::new(), is_own: is_alias };
        for config in paths::ancestors(importer).find_map(|folder| self.configs.get(folder)).into_iter().flatten() {
            if let Some((folder, aliases)) = &config.aliases {
                let targets = mapped(aliases, specifier);
                found.is_own |=
                    !targets.is_empty() && aliases.get("*").is_none() && !targets[0].contains("node_modules");
                found.paths.extend(
                    targets.iter().map(|target| paths::join(config.base_url.as_ref().unwrap_or(folder), target)),
                );
            }
            found.paths.extend(config.base_url.as_ref().map(|base| paths::join(base, specifier)));
        }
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
        let fields = ["source", "module", "main", "types"];
        let named = self
            .packages
            .get(folder)
            .into_iter()
            .flat_map(|package| fields.map(|field| package[field].as_str()))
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
