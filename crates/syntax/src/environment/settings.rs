//! The contents of `grammars/environment.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Words, data};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// By language, the code that reads the variable `NAME`.
    pub read: BTreeMap<String, String>,
    /// The kinds of node that are strings.
    pub strings: Words,
    /// Those between which text stands for itself, the longest first.
    pub quotes: Vec<String>,
    /// What may stand before the quote, and what must then follow the read.
    pub prefixes: BTreeMap<String, String>,
    /// Where any expression may stand: a parent's kind, or `kind.field`.
    pub places: Words,
    /// The kinds of node in which, at any depth, only constants may.
    pub constant_places: Words,
    /// The name that the read relies on.
    pub needs: String,
    /// A file sees the names of the others in its folder.
    pub shares_folder: bool,
    /// A pattern for a line that gives `needs` its usual meaning.
    pub imported: Option<String>,
    pub import: Option<Import>,
    pub constant: Option<Constant>,
    /// A pattern for code that runs where there is no environment.
    pub in_browser: Option<String>,
    /// How `{file}` gets loaded.
    pub loading: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Import {
    pub line: String,
    /// The kinds of node that must come before it.
    pub after: Words,
    pub after_docstring: bool,
    /// The kind of a list of imports, to which `entry` is added instead.
    pub list: String,
    pub entry: String,
}

/// How a declaration with the keyword `const` is made a variable's.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constant {
    pub declaration: Words,
    pub becomes: String,
    /// In place of `becomes`, for the first kind of `declaration`.
    pub in_type: Option<String>,
    /// The kind of each constant of a group.
    pub member: String,
    /// The only type that a member may declare.
    pub string_type: String,
}

#[derive(Deserialize)]
struct Table {
    languages: Vec<Settings>,
}

pub fn of(language: &str) -> Option<&'static Settings> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        toml::from_str(data::file("environment.toml").expect("it is embedded")).expect("a test reads it")
    });
    TABLE.languages.iter().find(|settings| settings.read.contains_key(language))
}
