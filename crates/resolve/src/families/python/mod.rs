//! Python's import rules, with the search path worked out from where packages begin.

mod classes;
mod constructors;
mod coroutines;
mod order;
mod proofs;
mod standard;
mod stars;
mod tuples;

use std::rc::Rc;

use naksh_model::{Certainty, ExprId, Facts, FileId, Name, ScopeId, Space, Use};

use super::{Family, Rules, is_among};
use crate::checks::{Basic, Lack, MadeConstructor};
use crate::manifests::Entry;
use crate::modules::Target;
use crate::paths;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::types::{DefRef, Hit, Module, Origin};
use crate::resolver::{Meaning, Resolver};
pub(crate) use classes::Classes;

/// `sys.stdlib_module_names` of 3.11, with what later versions added.
const STANDARD: &str = "__future__ __main__ _thread _typeshed abc aifc annotationlib antigravity argparse array ast asynchat \
    asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb \
    chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent \
    configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm \
    decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl \
    filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob \
    graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io \
    ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math \
    mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path \
    numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil \
    platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc \
    pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets \
    select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd \
    sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess \
    sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this \
    threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle \
    turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser \
    winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

pub(super) struct Python;

impl Family for Python {
    fn rules(&self) -> &'static Rules {
        &Rules {
            is_structural: true,
            modules_are_values: true,
            passing_is_exact: true,
            checks_annotations: true,
            members_come_from_anywhere: true,
            ..Rules::PLAIN
        }
    }

    fn publish(&self, publication: &mut Publication) {
        let path = publication.path;
        for folder in paths::ancestors(path) {
            publication.add(Table::Folder.entry(Name::of(folder)), EXISTS);
        }
        for part in path.split('/') {
            publication.add(module_name_entry(part.split('.').next().unwrap_or(part)), EXISTS);
        }
        publication.add_top_level_names();
        stars::publish(publication);
    }

    fn glob_takes(&self, resolver: &mut Resolver, module: &Module, name: Name) -> bool {
        let Module::File(file) = module else { return true };
        stars::takes(resolver, *file, name)
    }

    fn assigns_by_name(&self, function: &str) -> bool {
        // SQLAlchemy's two give a class the columns of a table.
        matches!(function, "setattr" | "__setattr__" | "mapper" | "map_imperatively")
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        let own = resolver.path(file);
        let dotted = specifier.trim_start_matches('.');
        let relative = dotted.replace('.', "/").replace(char::is_whitespace, "");
        if let Some(levels_up) = (specifier.len() - dotted.len()).checked_sub(1) {
            let base = paths::ancestors(own).nth(levels_up);
            let found = base.and_then(|base| module_at(resolver, &paths::join(base, &relative), true));
            return found.map_or(Target::Missing, Target::Inside);
        }
        let top = relative.split('/').next().unwrap_or_default();
        let roots = roots(resolver, own);
        for folders_count in [false, true] {
            for root in &roots {
                let Some(package) = module_at(resolver, &paths::join(root, top), folders_count) else { continue };
                if let Some(module) = module_at(resolver, &paths::join(root, &relative), true) {
                    return Target::Inside(module);
                }
                if matches!(package, Module::File(found) if is_package(resolver.path(found))) {
                    return Target::Missing;
                }
            }
        }
        Target::Outside(origin(resolver, top))
    }

    /// Every module has names such as `__file__`, and a package has its modules as members.
    fn implicit_export(&self, resolver: &mut Resolver, _: FileId, package: &Module, name: &str, _: Space) -> Meaning {
        if name.starts_with("__") && is_among(standard::BUILTINS, name) {
            return resolver.outside_name(Origin::UNNAMED, Name::tag(1), name);
        }
        let folder = match package {
            Module::Folder(folder) => folder,
            Module::File(file) if is_package(resolver.path(*file)) => paths::folder(resolver.path(*file)),
            _ => return Meaning::new(),
        };
        let module = module_at(resolver, &paths::join(folder, name), true);
        module.map(|module| resolver.module_meaning(module)).unwrap_or_default()
    }

    fn declares_all_exports(&self, _: &str, facts: &Facts) -> bool {
        !proofs::may_add_names(facts)
    }

    fn certainty_of_missing_module(&self, resolver: &mut Resolver, specifier: &str) -> Certainty {
        let dotted = specifier.trim_start_matches('.');
        let (package, name) = match dotted.rsplit_once('.') {
            Some((_, name)) => (&specifier[..specifier.len() - name.len() - 1], name),
            None => (&specifier[..specifier.len() - dotted.len()], dotted),
        };
        match self.find_module(resolver, resolver.home, ScopeId::FILE, package) {
            Target::Inside(Module::Folder(folder)) => proofs::of_missing_module(resolver, &paths::join(&folder, name)),
            Target::Inside(Module::File(file))
                if is_package(resolver.path(file)) && !may_extend_path(resolver, file) =>
            {
                let stem = paths::join(paths::folder(resolver.path(file)), name);
                proofs::of_missing_module(resolver, &stem)
            }
            Target::Missing if dotted.contains('.') => self.certainty_of_missing_module(resolver, package),
            _ => Certainty::IfOnceSound,
        }
    }

    fn certainty_of_missing_export(&self, resolver: &mut Resolver, file: FileId, name: &str) -> Certainty {
        let path = resolver.path(file);
        // A stub tells only of what its module means to offer.
        if path.ends_with(".pyi") {
            Certainty::IfOnceSound
        } else if is_package(path) {
            proofs::of_missing_module(resolver, &paths::join(paths::folder(path), name))
        } else {
            Certainty::Proven
        }
    }

    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        proofs::of_unbound(resolver, mention)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        proofs::of_missing_member(resolver, lack)
    }

    fn certainty_of_misfit(&self, resolver: &mut Resolver, call: &Use, callee: Hit, _: Certainty) -> Option<Certainty> {
        proofs::of_misfit(resolver, call, callee)
    }

    fn is_as_declared(&self, resolver: &mut Resolver, def: DefRef) -> bool {
        match resolver.def(def).kind {
            naksh_model::DefKind::Class => !classes::makeup(resolver, def).has_new,
            _ => proofs::is_used_as_written(resolver, def),
        }
    }

    fn certainty_of_overriding_nothing(&self, resolver: &mut Resolver, method: DefRef) -> Option<Certainty> {
        proofs::of_overriding_nothing(resolver, method)
    }

    fn made_constructor(&self, resolver: &mut Resolver, class: DefRef) -> Option<Rc<MadeConstructor>> {
        constructors::made(resolver, class)
    }

    fn declared_keys(&self, resolver: &mut Resolver, class: DefRef) -> Option<Rc<MadeConstructor>> {
        let is_dictionary = classes::makeup(resolver, class).style == Some(classes::Style::TypedDict);
        if is_dictionary { constructors::made(resolver, class) } else { None }
    }

    fn certainty_of_missing_key(
        &self,
        resolver: &mut Resolver,
        key: &Use,
        object: ExprId,
        owner: DefRef,
    ) -> Option<Certainty> {
        proofs::of_missing_key(resolver, key, object, owner)
    }

    fn basic_type(&self, name: &str) -> Option<Basic> {
        match name {
            "str" | "bytes" | "a string" => Some(Basic::Text),
            "int" | "float" | "bool" | "a number" | "a boolean" => Some(Basic::Number),
            "list" | "List" | "tuple" | "Tuple" | "set" | "Set" | "frozenset" | "FrozenSet" => Some(Basic::List),
            "dict" | "Dict" => Some(Basic::Map),
            _ => None,
        }
    }

    fn name_of_null(&self) -> &'static str {
        "None"
    }

    fn is_nominal_class(&self, resolver: &mut Resolver, class: DefRef) -> bool {
        self.has_only_known_bases(resolver, class)
    }

    fn has_only_known_bases(&self, resolver: &mut Resolver, class: DefRef) -> bool {
        let facts = resolver.facts(class.file);
        let is_protocol = resolver.def(class).bases().iter().any(|&base| facts.final_name(base) == Some("Protocol"));
        let makeup = classes::makeup(resolver, class);
        !(is_protocol || makeup.is_opaque || makeup.is_value || makeup.is_dynamic || makeup.has_new)
    }

    fn find_other_faults(&self, resolver: &mut Resolver, faults: &mut Vec<naksh_model::Fault>) {
        tuples::check(resolver, faults);
        coroutines::check(resolver, faults);
        order::check(resolver, faults);
    }

    fn abstract_part(&self, resolver: &mut Resolver, class: DefRef) -> Option<DefRef> {
        classes::abstract_method(resolver, class)
    }
}

fn is_package(path: &str) -> bool {
    paths::file_name(path).starts_with("__init__.")
}

/// Whether a package may have modules in other folders. One that answers for any name still has only its own.
fn may_extend_path(resolver: &mut Resolver, package: FileId) -> bool {
    let name = Name::of("__path__");
    resolver.depend_on(package, |id| id.join(name));
    resolver.facts(package).defs_named(ScopeId::FILE, name).next().is_some()
}

pub(crate) fn is_standard(module: &str) -> bool {
    is_among(STANDARD, module)
}

fn module_name_entry(name: &str) -> Name {
    Table::ModuleName.entry(Name::of(name))
}

/// Of a top-level module that no known root holds.
fn origin(resolver: &mut Resolver, top: &str) -> Origin {
    if is_standard(top) || resolver.is_declared(Entry::PythonDependency.named(&top.to_lowercase())) {
        return resolver.package(top);
    }
    // A search path can lead only to a file or folder of that very name.
    let links = &resolver.manifests(Entry::Links.whole()).links;
    let is_linked = [top, &format!("{top}.py")].iter().any(|name| !links.paths_ending_in(name).is_empty());
    if is_linked || !resolver.publishers(module_name_entry(top)).is_empty() {
        return Origin::Undeclared;
    }
    resolver.package(top)
}

/// The folders from which `path` can import, the likeliest first.
fn roots(resolver: &mut Resolver, path: &str) -> Vec<String> {
    let projects = &resolver.manifests(Entry::PythonProjects.whole()).python;
    let mut roots = Vec::new();
    for folder in paths::ancestors(path).chain(projects.folders()) {
        if !folder.is_empty() && resolver.file_at(&paths::join(folder, "__init__.py")).is_some() {
            continue;
        }
        roots.push(folder.to_owned());
        for inner in [paths::join(folder, "src"), paths::join(folder, "lib")] {
            if has_python(resolver, &inner) {
                roots.push(inner);
            }
        }
    }
    roots
}

fn has_python(resolver: &mut Resolver, folder: &str) -> bool {
    let folder = resolver.follow_links(folder);
    !resolver.publishers(Table::Folder.entry(Name::of(&folder))).is_empty() || resolver.is_library_folder(&folder)
}

fn module_at(resolver: &mut Resolver, stem: &str, folders_count: bool) -> Option<Module> {
    for ending in ["/__init__.py", ".py", "/__init__.pyi", ".pyi"] {
        if let Some(file) = resolver.file_at([stem, ending].concat().trim_start_matches('/')) {
            return Some(Module::File(file));
        }
    }
    (folders_count && has_python(resolver, stem)).then(|| Module::Folder(stem.into()))
}
