//! Python's distributions, as <https://packaging.python.org/en/latest/specifications/> describes them.

use naksh_model::ModuleSystem;
use toml::{Table, Value};

use super::{Ecosystem, Manifest, Package, Source, Texts, first_match, pattern};
use crate::families::is_standard_in_python;
use crate::manifests::python::{in_list, in_setup_cfg, in_setup_py, in_toml, is_manifest};
use crate::paths;

/// What stands beside a project's modules, and is not installed with them.
const NOT_INSTALLED: [&str; 12] = [
    "setup",
    "conftest",
    "noxfile",
    "manage",
    "test",
    "tests",
    "doc",
    "docs",
    "example",
    "examples",
    "scripts",
    "benchmarks",
];

pub(super) struct Python;

impl Ecosystem for Python {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Python
    }

    fn manager(&self) -> &'static str {
        "python"
    }

    fn is_manifest(&self, path: &str) -> bool {
        is_manifest(path)
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let text = manifest.text;
        let mut local = Vec::new();
        let requirements = match paths::file_name(manifest.path) {
            "pyproject.toml" | "Pipfile" => {
                let table: Table = text.parse().ok()?;
                let project = table.get("project").or_else(|| table.get("tool")?.get("poetry"));
                let field = |key| project.and_then(|project| project.get(key)?.as_str()).unwrap_or_default();
                if project.is_some() {
                    manifest.publish(field("name"), field("version"));
                }
                find_paths(&table, &mut local);
                in_toml(table)
            }
            "setup.cfg" => {
                if let Some(name) = first_match(pattern!(r"(?m)^\[metadata\][^\[]*?^name\s*=\s*(\S+)"), text) {
                    manifest
                        .publish(name, first_match(pattern!(r"(?m)^version\s*=\s*(\d\S*)"), text).unwrap_or_default());
                }
                in_setup_cfg(text)
            }
            "setup.py" => {
                let name = first_match(pattern!(r#"(?i)\bname\s*=\s*["']([\w.-]+)["']"#), text);
                let version = first_match(pattern!(r#"(?i)\bversion\s*=\s*["'](\d[^"']*)["']"#), text);
                manifest.publish(name.unwrap_or_default(), version.unwrap_or_default());
                in_setup_py(text)
            }
            _ => in_list(text),
        };
        for (name, path) in &local {
            manifest.require(name, None, Source::Path(path.clone()));
        }
        for (name, source) in requirements.iter().filter_map(|requirement| parse(requirement)) {
            if local.iter().all(|(other, _)| self.normalise(other) != self.normalise(name)) {
                manifest.require(name, None, source);
            }
        }
        Some(())
    }

    fn spellings(&self, _: &Package, files: &[&str]) -> Vec<String> {
        let modules = files.iter().map(|path| top_module(path));
        modules.flat_map(|module| [format!("import {module}"), format!("from {module}")]).collect()
    }

    fn offers(&self, path: &str, _: bool) -> bool {
        let module = top_module(path);
        !NOT_INSTALLED.contains(&module) && !module.starts_with("test_") && !is_standard_in_python(module)
    }

    /// A build may take the modules from any folder. The resolver looks beside each `setup.cfg`.
    fn signposts(&self, package: &Package, _: Option<&str>, files: &[&str]) -> Vec<(String, String)> {
        let folders = files.iter().filter_map(|path| path.strip_suffix("/__init__.py"));
        let own = folders.filter(|folder| package.is_named(paths::file_name(folder))).min_by_key(|folder| folder.len());
        let roots = std::iter::once("").chain(own.map(paths::folder));
        roots.map(|root| (paths::join(root, "setup.cfg"), String::new())).collect()
    }

    fn normalise(&self, name: &str) -> String {
        name.to_lowercase().replace(['_', '.'], "-")
    }

    fn has_search_paths(&self) -> bool {
        true
    }
}

fn top_module(path: &str) -> &str {
    let path = path.strip_prefix("src/").unwrap_or(path);
    path.split(['/', '.']).next().unwrap_or(path)
}

/// Entries such as `shop = { path = "../shop" }`, as Poetry, uv and Pipenv have them.
fn find_paths(table: &Table, found: &mut Vec<(String, String)>) {
    for (name, value) in table {
        match (value.get("path").and_then(Value::as_str), value.as_table()) {
            (Some(path), _) => found.push((name.clone(), path.to_owned())),
            (None, Some(inner)) => find_paths(inner, found),
            _ => {}
        }
    }
}

/// A requirement such as `shop[extra]==1.2`, `shop @ file:../shop` or `-e ../shop`.
fn parse(requirement: &str) -> Option<(&str, Source)> {
    let requirement = requirement.split(" #").next()?.split(';').next()?;
    let requirement = requirement.trim_start_matches("--editable").trim_start_matches("-e ").trim();
    let local = |text: &str| {
        let path = text.trim().trim_start_matches("file://").trim_start_matches("file:");
        path.starts_with(['.', '/']).then(|| Source::Path(path.split(['[', '#']).next().unwrap_or(path).to_owned()))
    };
    let egg = first_match(pattern!(r"#egg=([\w.-]+)"), requirement);
    if let Some(path) = local(requirement) {
        return Some((egg.unwrap_or_default(), path));
    }
    if let Some(egg) = egg {
        return Some((egg, Source::Other));
    }
    let found = pattern!(r"^([[:alnum:]][\w.-]*)\s*(?:\[[^\]]*\])?\s*(.*)").captures(requirement)?;
    let (_, [name, rest]) = found.extract();
    Some(match rest.strip_prefix('@') {
        Some(address) => (name, local(address).unwrap_or(Source::Other)),
        None => (name, Source::Registry(rest.to_owned())),
    })
}
