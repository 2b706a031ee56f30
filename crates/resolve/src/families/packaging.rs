//! How the code of each family reaches the libraries that are installed.

use naksh_model::Facts;

use super::Family;

/// What a name may be that no scope, import or prelude binds.
#[derive(Clone, Copy)]
pub(crate) enum Unbound {
    Nothing,
    /// A declaration of the standard library's global files.
    Global,
    /// A dependency.
    Package,
    /// A member of this namespace.
    InNamespace(&'static str),
}

pub(crate) struct Packaging {
    /// The files whose folder is a project, which may have libraries of its own.
    pub manifests: &'static [&'static str],
    /// Whether a module name in a library's file is found from the path of that file.
    pub is_relative: fn(&str) -> bool,
    /// The modules that the prelude stands in for, or that the checks know by name. They are not entered.
    pub known_by_name: &'static [&'static str],
    /// Files may declare modules by their names, which mean the same with and without this.
    pub optional_prefix: Option<&'static str>,
    pub unbound: Unbound,
    /// A type may get members in other files of its package.
    pub has_extensions: bool,
    /// Whether the module of a file may have names that it does not declare.
    pub may_add_names: fn(&Facts) -> bool,
    /// A type with this member gives a value of another type where it is read as a field.
    pub marks_stand_ins: Option<&'static str>,
    /// The names by which code asks, while it runs, which version or system it has.
    pub version_tests: &'static [&'static str],
}

const PLAIN: Packaging = Packaging {
    manifests: &[],
    is_relative: |_| false,
    known_by_name: &[],
    optional_prefix: None,
    unbound: Unbound::Nothing,
    has_extensions: false,
    may_add_names: |_| false,
    marks_stand_ins: None,
    version_tests: &[],
};

pub(super) const NODE: Packaging = Packaging {
    manifests: &["package.json"],
    is_relative: |specifier| specifier.starts_with('.'),
    optional_prefix: Some("node:"),
    unbound: Unbound::Global,
    ..PLAIN
};

pub(super) const PYTHON: Packaging = Packaging {
    manifests: &["pyproject.toml", "setup.py", "requirements.txt"],
    is_relative: |specifier| specifier.starts_with('.'),
    known_by_name: &[
        "abc",
        "builtins",
        "collections",
        "contextlib",
        "copy",
        "dataclasses",
        "enum",
        "functools",
        "typing",
        "typing_extensions",
    ],
    unbound: Unbound::Global,
    may_add_names: |facts| !super::python::Python.declares_all_exports("", facts),
    marks_stand_ins: Some("__get__"),
    version_tests: &["version_info", "__version__", "VERSION", "Version", "parse_version", "platform", "find_spec"],
    ..PLAIN
};

pub(super) const GO: Packaging = Packaging { manifests: &["go.mod"], has_extensions: true, ..PLAIN };

pub(super) const CARGO: Packaging = Packaging {
    manifests: &["Cargo.toml"],
    is_relative: |_| true,
    known_by_name: &["std", "core", "alloc"],
    unbound: Unbound::Package,
    has_extensions: true,
    ..PLAIN
};

pub(super) const JVM: Packaging = Packaging {
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
    unbound: Unbound::InNamespace("java.lang"),
    ..PLAIN
};
