//! A virtual environment's packages and standard library, in the order of
//! <https://typing.python.org/en/latest/spec/distributing.html#import-resolution-ordering>.

use std::sync::{Arc, OnceLock};

use naksh_model::{ModuleSystem, is_word};
use naksh_resolve::{Found, LibraryFile, paths};
use rustc_hash::FxHashSet;

use crate::memo::Memo;
use crate::roots::Root;
use crate::words::{self, has_word};
use crate::{Ecosystem, Machine};

pub const ENDINGS: &[&str] = &[".pyi", ".py"];

const ENVIRONMENTS: [&str; 5] = [".venv", "venv", "env", ".env", ".pixi/envs/default"];

/// Where type checkers keep the stubs of the standard library.
const TYPESHEDS: [&str; 4] = [
    "mypy/typeshed/stdlib",
    "pyright/dist/dist/typeshed-fallback/stdlib",
    "basedpyright/dist/typeshed-fallback/stdlib",
    "jedi/third_party/typeshed/stdlib",
];

#[derive(Default)]
pub struct Python {
    environments: Memo<Option<Arc<Environment>>>,
    installed: OnceLock<Option<Arc<Environment>>>,
    /// By the folder or file of a package.
    made_names: Memo<Option<Arc<MadeNames>>>,
}

struct Environment {
    /// The standard library, and then the packages.
    search_path: Vec<String>,
    standard: Vec<String>,
    /// A variable names it, and that may have been set for another project.
    is_borrowed: bool,
}

/// The names that a package may give to its modules and objects while it runs.
#[derive(Default)]
struct MadeNames {
    names: FxHashSet<String>,
    makes_modules: bool,
}

impl Python {
    fn environment(&self, machine: &Machine, project: &str) -> Option<Arc<Environment>> {
        self.environments.get(project, || {
            let own = machine
                .within_workspace(project)
                .flat_map(|folder| ENVIRONMENTS.map(|name| format!("{folder}/{name}")));
            let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(|name| machine.disk.variable(name));
            let mut all = own.map(|prefix| (prefix, false)).chain(active.map(|prefix| (prefix, true)));
            all.find_map(|(prefix, is_borrowed)| read_environment(machine, &prefix, is_borrowed)).map(Arc::new)
        })
    }

    /// For a project without an environment, the machine's own interpreter is a guess that serves to look things up.
    fn environment_or_installed(&self, machine: &Machine, project: &str) -> Option<Arc<Environment>> {
        let installed = || {
            let disk = &machine.disk;
            let program = disk.program("python3").or_else(|| disk.program("python"))?;
            let around = paths::folder(paths::folder(&program));
            // pyenv's stand-in runs the version that a file names.
            let chosen = disk.text(&format!("{around}/version")).filter(|_| program.contains("/shims/"));
            let chosen =
                chosen.and_then(|names| Some(format!("{around}/versions/{}", names.split_whitespace().next()?)));
            let mut prefixes = chosen.as_deref().into_iter().chain([around, paths::folder(&program)]);
            prefixes.find_map(|prefix| read_environment(machine, prefix, true)).map(Arc::new)
        };
        self.environment(machine, project).or_else(|| self.installed.get_or_init(installed).clone())
    }

    fn made_names(&self, machine: &Machine, path: &str) -> Option<Arc<MadeNames>> {
        let root = machine.roots.around(path)?.path;
        let top = path[root.len() + 1..].split('/').next()?;
        let package = format!("{root}/{}", top.trim_end_matches("-stubs"));
        self.made_names.get(&package, || {
            let mut files = words::files_under(&package, &[".py"], &["tests", "test", "__pycache__"])?;
            files.extend(package.ends_with(".py").then(|| package.clone()));
            let mut made = MadeNames::default();
            for file in &files {
                made.add(&words::text(file)?);
            }
            Some(Arc::new(made))
        })
    }

    /// Whether a package that has an `__init__` surely has no module `name`.
    fn lacks_module(&self, machine: &Machine, package: &LibraryFile, name: &str) -> bool {
        let is_plain = machine.disk.text(&package.path).is_some_and(|text| !has_word(&text, "__path__"));
        is_plain
            && package.path.ends_with("/__init__.py")
            && !has_entry(machine, paths::folder(&package.path), name)
            && self.made_names(machine, &package.path).is_some_and(|made| !made.makes_modules)
    }
}

impl MadeNames {
    /// A name is made by assigning it to an object, or from a string.
    fn add(&mut self, text: &str) {
        self.makes_modules |= text.contains("meta_path") || text.contains("sys.modules.");
        let mut assigned = text.split("sys.modules[").skip(1).filter_map(|rest| rest.split_once(']'));
        self.makes_modules |= assigned.any(|(_, after)| is_assigned(after));
        for (at, mark) in text.match_indices(['.', '"', '\'']) {
            let rest = &text[at + 1..];
            let (name, after) = rest.split_at(rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()));
            let is_made =
                if mark == "." { !text[..at].ends_with("self") && is_assigned(after) } else { after.starts_with(mark) };
            if is_made && !name.is_empty() && !self.names.contains(name) {
                self.names.insert(name.to_owned());
            }
        }
    }
}

fn is_assigned(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    after.starts_with('=') && !after.starts_with("==")
}

/// Whether the folder has a module of this name in any form, compiled ones too.
fn has_entry(machine: &Machine, folder: &str, name: &str) -> bool {
    machine.disk.list(folder).iter().any(|entry| entry.split('.').next() == Some(name))
}

fn read_environment(machine: &Machine, prefix: &str, is_borrowed: bool) -> Option<Environment> {
    let disk = &machine.disk;
    disk.landmark(prefix);
    disk.folder(prefix)?;
    disk.landmark(&format!("{prefix}/lib"));
    let versions = disk
        .list(&format!("{prefix}/lib"))
        .into_iter()
        .filter(|name| name.starts_with("python") || name.starts_with("pypy"));
    let mut libraries: Vec<String> = versions.map(|name| format!("lib/{name}")).collect();
    libraries.sort_by_key(|library| std::cmp::Reverse(words::numbers_in(library)));
    libraries.push("Lib".into());
    let packages_in = |library: &str| {
        let folder = format!("{library}/site-packages");
        disk.landmark(&folder);
        disk.folder(&folder).filter(|real| real.ends_with("/site-packages"))
    };
    let is_standard = |folder: &str| disk.file(&format!("{folder}/os.py")).is_some();
    let is_in_use = |folder: &str| packages_in(folder).is_some() || is_standard(folder);
    let library = libraries.iter().find(|library| is_in_use(&format!("{prefix}/{library}")))?;
    let packages = packages_in(&format!("{prefix}/{library}"));

    let settings = disk.text(&format!("{prefix}/pyvenv.cfg")).unwrap_or_default();
    let setting = |key: &str| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().replace('\\', "/"))
    };
    let home = setting("home").filter(|home| !home.starts_with("//"));
    let bases = home.iter().flat_map(|home| [paths::folder(home), home.as_str()]).chain([prefix]);
    let mut interpreters = bases.filter_map(|base| disk.folder(&format!("{base}/{library}")));
    let interpreter = interpreters.find(|folder| folder.ends_with(library.as_str()) && is_standard(folder));
    let typeshed = packages.as_ref().and_then(|packages| {
        let mut typesheds = TYPESHEDS.iter().filter_map(|inner| disk.folder(&format!("{packages}/{inner}")));
        typesheds.find(|folder| folder.starts_with(packages))
    });

    let standard: Vec<String> = typeshed.into_iter().chain(interpreter.clone()).collect();
    let mut search_path = standard.clone();
    search_path.extend(packages);
    if setting("include-system-site-packages").as_deref() == Some("true") {
        search_path.extend(interpreter.and_then(|folder| packages_in(&folder)));
    }
    for path in &search_path {
        machine.roots.add(Root {
            path: path.clone(),
            system: ModuleSystem::Python,
            endings: ENDINGS,
            package_of: |inner| inner.split(['/', '.', '-']).next().unwrap_or(inner).to_owned(),
            mirrors_prelude: |inner| inner == "builtins.pyi",
        });
    }
    Some(Environment { search_path, standard, is_borrowed })
}

fn module_at(machine: &Machine, stem: &str) -> Option<LibraryFile> {
    ["/__init__.pyi", "/__init__.py", ".pyi", ".py"].iter().find_map(|ending| machine.file(&format!("{stem}{ending}")))
}

impl Ecosystem for Python {
    fn has_any(&self, machine: &Machine, project: &str) -> bool {
        self.environment(machine, project).is_some()
    }

    fn find_roots(&self, machine: &Machine, project: &str) {
        self.environment_or_installed(machine, project);
    }

    fn module(&self, machine: &Machine, project: &str, _: Option<&str>, specifier: &str) -> Found {
        let Some(environment) = self.environment_or_installed(machine, project) else { return Found::Unknown };
        let inner = specifier.replace('.', "/");
        let (top, rest) = inner.split_at(inner.find('/').unwrap_or(inner.len()));
        for root in &environment.search_path {
            let stems = [format!("{root}/{top}-stubs{rest}"), format!("{root}/{inner}")];
            if let Some(file) = stems.iter().find_map(|stem| module_at(machine, stem)) {
                return Found::File(file);
            }
        }
        for root in &environment.search_path {
            if let Some(folder) = machine.disk.folder(&format!("{root}/{inner}")).filter(|real| real.starts_with(root))
            {
                return Found::Folder(folder);
            }
        }
        let Some((parent, name)) = specifier.rsplit_once('.') else { return Found::Unknown };
        match self.module(machine, project, None, parent) {
            Found::File(package)
                if !self.may_differ(machine, project, &package.path) && self.lacks_module(machine, &package, name) =>
            {
                Found::Missing
            }
            Found::Missing => Found::Missing,
            _ => Found::Unknown,
        }
    }

    fn globals(&self, machine: &Machine, project: &str) -> Vec<LibraryFile> {
        let standard = self.environment(machine, project).and_then(|environment| environment.standard.first().cloned());
        standard.and_then(|folder| machine.file(&format!("{folder}/builtins.pyi"))).into_iter().collect()
    }

    fn file_at(&self, machine: &Machine, path: &str) -> Option<LibraryFile> {
        path.ends_with(".py").then(|| machine.file(&format!("{path}i"))).flatten().or_else(|| machine.file(path))
    }

    /// Compiled modules replace parts of the standard library's source, and its stubs describe all versions at once.
    fn may_differ(&self, machine: &Machine, project: &str, path: &str) -> bool {
        let root = machine.roots.around(path).map(|root| root.path).unwrap_or_default();
        self.environment(machine, project)
            .is_none_or(|environment| environment.is_borrowed || environment.standard.contains(&root))
    }

    fn may_add(&self, machine: &Machine, _: &str, path: &str, word: &str) -> bool {
        // A stub may leave out what its module has.
        let running = path.replacen("-stubs/", "/", 1);
        let running = running.strip_suffix('i').unwrap_or(&running);
        let is_left_out = running != path && {
            let Some(text) = words::text(running) else { return true };
            has_word(&text, word) || text.contains("import *") || text.contains("__getattr__") || word.starts_with('_')
        };
        let is_module =
            paths::file_name(path).starts_with("__init__.") && has_entry(machine, paths::folder(running), word);
        is_left_out || is_module || self.made_names(machine, path).is_none_or(|made| made.names.contains(word))
    }
}
