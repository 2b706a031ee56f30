//! Where one package's `package.json` says that its declarations are.

use naksh_resolve::{LibraryFile, paths};
use serde_json::{Map, Value};

use crate::Machine;

/// The conditions of `exports` that hold. The first of a package's own that leads to declarations wins.
const CONDITIONS: [&str; 6] = ["types", "import", "require", "node", "module", "default"];

/// What a module's name ends in, and what its declarations may.
const DECLARED: [(&str, &[&str]); 4] = [
    (".js", &[".d.ts", ".ts", ".tsx"]),
    (".mjs", &[".d.mts", ".mts"]),
    (".cjs", &[".d.cts", ".cts"]),
    ("", &[".d.ts", ".ts", ".tsx", "/index.d.ts", "/index.ts"]),
];

pub struct Package {
    pub folder: String,
    manifest: Value,
}

impl Package {
    pub fn read(machine: &Machine, folder: &str) -> Package {
        let text = machine.disk.text(&format!("{folder}/package.json")).unwrap_or_default();
        Package { folder: folder.to_owned(), manifest: serde_json::from_str(&text).unwrap_or_default() }
    }

    /// `rest` is empty, or begins with a slash.
    pub fn declarations(&self, machine: &Machine, rest: &str) -> Option<LibraryFile> {
        let exported = self.exported(rest).and_then(|(target, star)| self.through(machine, target, &star));
        exported.or_else(|| self.by_layout(machine, rest.trim_start_matches('/')))
    }

    /// What the package's own files mean by a name that begins with `#`.
    pub fn imported(&self, machine: &Machine, specifier: &str) -> Option<LibraryFile> {
        let (target, star) = best_match(self.manifest["imports"].as_object()?, specifier)?;
        self.through(machine, target, &star)
    }

    /// Whether no setting of a compiler or bundler finds a module there.
    pub fn lacks(&self, machine: &Machine, rest: &str) -> bool {
        let Some((inner, name)) = rest.rsplit_once('/') else { return false };
        let stem = name.split(['.', '?']).next().unwrap_or(name);
        let entries = machine.disk.list(&format!("{}{inner}", self.folder));
        let is_on_disk = stem.is_empty() || entries.iter().any(|entry| entry.split('.').next() == Some(stem));
        // Without `exports`, a build may alias a path that the package does not have.
        let is_closed = !self.manifest["exports"].is_null() && self.manifest["typesVersions"].is_null();
        is_closed && self.exported(rest).is_none() && !is_on_disk
    }

    /// Whether one name may lead to declarations that differ.
    pub fn has_variants(&self) -> bool {
        fn is_varied(target: &Value) -> bool {
            let is_other =
                |key: &String| !key.starts_with('.') && !CONDITIONS.contains(&key.as_str()) && key != "source";
            target.as_object().is_some_and(|map| map.iter().any(|(key, inner)| is_other(key) || is_varied(inner)))
        }
        is_varied(&self.manifest["exports"])
    }

    /// <https://nodejs.org/api/packages.html#package-entry-points>
    fn exported(&self, rest: &str) -> Option<(&Value, String)> {
        match &self.manifest["exports"] {
            Value::Object(map) if map.keys().any(|key| key.starts_with('.')) => best_match(map, &format!(".{rest}")),
            Value::Null => None,
            only => rest.is_empty().then(|| (only, String::new())),
        }
    }

    fn through(&self, machine: &Machine, target: &Value, star: &str) -> Option<LibraryFile> {
        match target {
            Value::String(path) => self.declaring(machine, &path.replace('*', star)),
            Value::Array(options) => options.iter().find_map(|option| self.through(machine, option, star)),
            Value::Object(map) => {
                let mut holding = map.iter().filter(|(condition, _)| CONDITIONS.contains(&condition.as_str()));
                holding.find_map(|(_, inner)| self.through(machine, inner, star))
            }
            _ => None,
        }
    }

    fn by_layout(&self, machine: &Machine, inner: &str) -> Option<LibraryFile> {
        let fields = ["types", "typings", "main"].iter().filter_map(|field| self.manifest[field].as_str());
        let entries: Vec<&str> = if inner.is_empty() { fields.chain(["index"]).collect() } else { vec![inner] };
        let found = entries.iter().find_map(|entry| {
            let entry = entry.trim_start_matches("./");
            self.for_newest_compiler(machine, entry).or_else(|| self.declaring(machine, entry))
        });
        found.or_else(|| {
            // A folder of a package may have a manifest of its own.
            let folder = machine.disk.folder(&format!("{}/{inner}", self.folder)).filter(|_| !inner.is_empty())?;
            Package::read(machine, &folder).by_layout(machine, "")
        })
    }

    /// <https://www.typescriptlang.org/docs/handbook/declaration-files/publishing.html#version-selection-with-typesversions>
    fn for_newest_compiler(&self, machine: &Machine, entry: &str) -> Option<LibraryFile> {
        let mut ranges = self.manifest["typesVersions"].as_object()?.iter();
        let (_, mapping) = ranges.find(|(range, _)| !range.contains('<'))?;
        let (targets, star) = best_match(mapping.as_object()?, entry)?;
        self.through(machine, targets, &star)
    }

    fn declaring(&self, machine: &Machine, inner: &str) -> Option<LibraryFile> {
        let path = format!("{}/{}", self.folder, paths::join("", inner));
        machine.file(&path).or_else(|| {
            let (stem, endings) =
                DECLARED.iter().find_map(|(ending, declared)| Some((path.strip_suffix(ending)?, *declared)))?;
            endings.iter().find_map(|ending| machine.file(&format!("{stem}{ending}")))
        })
    }
}

/// The entry whose key is `wanted`, else the pattern with the longest start, with what its `*` stands for.
fn best_match<'m>(map: &'m Map<String, Value>, wanted: &str) -> Option<(&'m Value, String)> {
    if let Some(target) = map.get(wanted) {
        return Some((target, String::new()));
    }
    let matches = map.iter().filter_map(|(key, target)| {
        let (start, end) = key.split_once('*').or_else(|| key.ends_with('/').then_some((key, "")))?;
        Some(((start.len(), end.len()), target, wanted.strip_prefix(start)?.strip_suffix(end)?))
    });
    matches.max_by_key(|(lengths, ..)| *lengths).map(|(_, target, star)| (target, star.to_owned()))
}
