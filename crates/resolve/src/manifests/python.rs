//! Where Python projects begin, and the distributions that they require.

use std::collections::BTreeMap;

use toml::Value;

use super::{Entry, Ledger};
use crate::paths;

const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.cfg", "setup.py"];

/// Distributions whose modules are not named after them.
const IMPORT_NAMES: [(&str, &str); 23] = [
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("biopython", "bio"),
    ("djangorestframework", "rest_framework"),
    ("dnspython", "dns"),
    ("gitpython", "git"),
    ("grpcio", "grpc"),
    ("matplotlib", "mpl_toolkits"),
    ("mysqlclient", "mysqldb"),
    ("opencv_python", "cv2"),
    ("opencv_python_headless", "cv2"),
    ("pillow", "pil"),
    ("protobuf", "google"),
    ("pycryptodome", "crypto"),
    ("pygobject", "gi"),
    ("pymongo", "bson"),
    ("pymupdf", "fitz"),
    ("pytest", "_pytest"),
    ("scikit_image", "skimage"),
    ("scikit_learn", "sklearn"),
    ("setuptools", "pkg_resources"),
    ("django_filter", "django_filters"),
    ("django_cors_headers", "corsheaders"),
];

/// The first version that evaluates an annotation only when it is asked for.
const DEFERRING: (u32, u32) = (3, 14);

#[derive(Default)]
pub(crate) struct Projects {
    folders: Vec<String>,
    /// By folder, for the projects that say which versions they run on.
    defers_annotations: BTreeMap<String, bool>,
}

pub(crate) fn is_manifest(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_list = name.ends_with(".txt") || name.ends_with(".in");
    PROJECT_FILES.contains(&name)
        || matches!(name, "Pipfile" | "environment.yml" | "environment.yaml")
        || is_list && (name.contains("requirements") || paths::file_name(paths::folder(path)) == "requirements")
}

impl Projects {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Projects {
        let mut folders = Vec::new();
        let mut defers_annotations = BTreeMap::new();
        for (path, text) in files.iter().filter(|(path, _)| is_manifest(path)) {
            let name = paths::file_name(path);
            if PROJECT_FILES.contains(&name) {
                folders.push(paths::folder(path).to_owned());
                if let Some(least) = least_version(text) {
                    defers_annotations.insert(paths::folder(path).to_owned(), least >= DEFERRING);
                }
            }
            let requirements = match name {
                "pyproject.toml" | "Pipfile" => ledger.read_toml(path, text).map_or_else(Vec::new, in_toml),
                "setup.cfg" => in_setup_cfg(text),
                "setup.py" => in_setup_py(text),
                _ => in_list(text),
            };
            for module in requirements.iter().flat_map(|requirement| import_names(requirement)) {
                ledger.declare(Entry::PythonDependency.named(&module));
            }
        }
        folders.dedup();
        ledger.cover(Entry::PythonProjects.whole(), &folders);
        ledger.cover(Entry::PythonVersions.whole(), &defers_annotations);
        Projects { folders, defers_annotations }
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().map(String::as_str)
    }

    /// Whether every version that the file may run on does.
    pub fn defers_annotations(&self, file: &str) -> bool {
        paths::ancestors(file).find_map(|folder| self.defers_annotations.get(folder)).is_some_and(|&defers| defers)
    }
}

/// From `requires-python`, or what setuptools and Poetry have for it.
fn least_version(manifest: &str) -> Option<(u32, u32)> {
    let is_key = |key: &str| matches!(key.trim(), "requires-python" | "python_requires" | "python");
    let (_, range) = manifest.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| is_key(key))?;
    let bound = range.split(',').find(|bound| !bound.contains(['<', '!']))?;
    let mut numbers = bound.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

/// The standard tables, and those of Poetry, PDM, uv, Hatch and Pipenv.
pub(crate) fn in_toml(manifest: toml::Table) -> Vec<String> {
    let mut found = Vec::new();
    let mut pending: Vec<(String, Value, bool)> =
        manifest.into_iter().map(|(key, value)| (key, value, false)).collect();
    while let Some((key, value, is_within)) = pending.pop() {
        let lists_them = key.contains("dependenc") || matches!(&*key, "requires" | "packages" | "dev-packages");
        match value {
            // `packages` is a table in a Pipfile, and elsewhere a list of the project's own.
            Value::Array(items) if (is_within || lists_them) && key != "packages" => {
                found.extend(items.iter().filter_map(Value::as_str).map(str::to_owned));
            }
            Value::Table(table) => {
                for (name, source) in table {
                    let is_local = source.get("path").is_some() || source.get("where").is_some();
                    if lists_them && !source.is_array() && !is_local {
                        found.push(name);
                    } else {
                        pending.push((name, source, lists_them));
                    }
                }
            }
            _ => {}
        }
    }
    found
}

/// A requirements file, or a conda environment.
pub(crate) fn in_list(text: &str) -> Vec<String> {
    text.lines().map(|line| line.trim().trim_start_matches("- ").to_owned()).collect()
}

pub(crate) fn in_setup_cfg(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut in_extras = false;
    let mut in_list = false;
    for line in text.lines() {
        if line.starts_with('[') {
            in_extras = line.contains("extras_require");
            in_list = false;
        } else if line.starts_with(char::is_whitespace) {
            if in_list {
                found.push(line.trim().to_owned());
            }
        } else if let Some((key, value)) = line.split_once('=') {
            in_list = in_extras || key.contains("_require");
            if in_list {
                found.extend(value.split(';').map(|requirement| requirement.trim().to_owned()));
            }
        }
    }
    found
}

/// The strings in the brackets that follow a name such as `install_requires`. The script is not run.
pub(crate) fn in_setup_py(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let lowered = text.to_lowercase();
    for after_name in lowered.split("require").skip(1) {
        let value = after_name.trim_start_matches(|c: char| c.is_alphanumeric() || "_=: \"'".contains(c));
        if !value.starts_with(['[', '{', '(']) {
            continue;
        }
        let mut depth = 0;
        for (index, piece) in value.split(['"', '\'']).enumerate() {
            if index % 2 == 1 {
                found.push(piece.to_owned());
                continue;
            }
            depth += piece.matches(['[', '{', '(']).count() as isize;
            depth -= piece.matches([']', '}', ')']).count() as isize;
            if depth <= 0 {
                break;
            }
        }
    }
    found
}

/// The top-level modules, in lower case, that a requirement such as `PyYAML[extra]>=6` is taken to give.
fn import_names(requirement: &str) -> Vec<String> {
    let end = requirement.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).unwrap_or(requirement.len());
    let is_path = requirement[end..].starts_with('/');
    if is_path || !requirement.starts_with(char::is_alphanumeric) {
        return Vec::new();
    }
    let name = requirement[..end].to_lowercase().replace(['-', '.'], "_");
    let mut names = vec![name.clone()];
    for prefix in ["python_", "py", "types_"] {
        names.extend(name.strip_prefix(prefix).map(str::to_owned));
    }
    for suffix in ["_python", "_py", "_binary", "_stubs"] {
        names.extend(name.strip_suffix(suffix).map(str::to_owned));
    }
    for namespace in ["google", "azure", "zope", "ruamel", "opentelemetry", "sphinxcontrib"] {
        if name.strip_prefix(namespace).is_some_and(|rest| rest.starts_with('_')) {
            names.push(namespace.to_owned());
        }
    }
    names.extend(IMPORT_NAMES.iter().filter(|(known, _)| *known == name).map(|(_, module)| (*module).to_owned()));
    names
}
