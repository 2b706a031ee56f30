//! Rust's `macro_rules!`: which a file defines, and which definition of another file a call means.
//!
//! Invariant: a file's facts follow from its text and from the macros that it asked other files for. It keeps a digest
//! of each answer, misses too, so that it can be read again when one changes.

pub(crate) mod captures;
pub(crate) mod expansion;
mod fragments;
pub(crate) mod made;
pub(crate) mod tokens;

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use tokens::{Kind, Token, inside, lex, text_at};

/// The folders of a package in which Cargo looks for code.
const TARGET_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

/// A macro as other files see it.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Macro {
    pub name: Box<str>,
    /// Without comments, and with empty strings, so that it holds no secret.
    rules: Box<str>,
    is_exported: bool,
}

/// The macros of a workspace.
pub trait Macros: Sync {
    /// Each definition of the name, with the path of its file, in the order of the paths.
    fn named(&self, name: &str) -> Vec<(&str, &Macro)>;
}

/// For a text that stands alone.
impl Macros for () {
    fn named(&self, _: &str) -> Vec<(&str, &Macro)> {
        Vec::new()
    }
}

/// Where a text stands.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub path: &'a str,
    pub macros: &'a dyn Macros,
}

impl Surroundings<'static> {
    pub const NONE: Self = Surroundings { path: "", macros: &() };
}

/// A name for which a file asked, with a digest of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub name: Box<str>,
    digest: u64,
}

/// A macro of another file.
pub(crate) struct Borrowed<'a> {
    pub rules: &'a str,
    /// What its `$crate` stands for, if that is another package.
    pub package: Option<String>,
}

impl<'a> Surroundings<'a> {
    pub fn would_answer(&self, asked: &[Asked]) -> bool {
        asked.iter().all(|asked| self.ask(&asked.name) == *asked)
    }

    fn others(&self, name: &str) -> Vec<(&'a str, &'a Macro)> {
        let mut found = self.macros.named(name);
        found.retain(|(path, _)| *path != self.path);
        found
    }

    pub(crate) fn ask(&self, name: &str) -> Asked {
        let mut hasher = FxHasher::default();
        self.others(name).hash(&mut hasher);
        Asked { name: name.into(), digest: hasher.finish() }
    }

    /// The nearest macro of this name in the file's own package, else the one that a package exports which `text` names.
    pub(crate) fn borrow(&self, name: &str, text: &str) -> Option<Borrowed<'a>> {
        let (package, target) = package_of(self.path);
        let (mut found, mut exported): (Vec<_>, Vec<_>) =
            self.others(name).into_iter().partition(|(path, _)| package_of(path).0 == package);
        found.retain(|(path, _)| ["src", target].contains(&package_of(path).1));
        let is_own = !found.is_empty();
        if !is_own {
            exported.retain(|(path, found)| found.is_exported && text.contains(&crate_name(path)));
            found = exported;
        }
        let closeness = |path: &str| path.split('/').zip(self.path.split('/')).take_while(|(a, b)| a == b).count();
        let nearest = found.iter().map(|(path, _)| closeness(path)).max()?;
        found.retain(|(path, _)| closeness(path) == nearest);
        // Of one for each set of features, the longest is the one that does something.
        let &(path, chosen) = found.iter().max_by_key(|(_, found)| found.rules.len())?;
        let is_plain = found.iter().all(|(other, found)| *other == path || found.rules == chosen.rules);
        is_plain.then(|| Borrowed { rules: &chosen.rules, package: (!is_own).then(|| crate_name(path)) })
    }
}

/// The folder of the package that holds `path`, and the folder in that.
fn package_of(path: &str) -> (&str, &str) {
    let mut rest = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let own_folder = rest;
    let mut found = None;
    while !rest.is_empty() {
        let (above, folder) = rest.rsplit_once('/').unwrap_or(("", rest));
        if folder == "src" {
            return (above, folder);
        }
        if TARGET_FOLDERS.contains(&folder) {
            found = found.or(Some((above, folder)));
        }
        rest = above;
    }
    found.unwrap_or((own_folder, ""))
}

/// By habit, a package's folder has its name.
pub(crate) fn crate_name(path: &str) -> String {
    let folder = package_of(path).0;
    let name = folder.rsplit('/').next().filter(|name| !name.is_empty());
    name.unwrap_or("crate").replace('-', "_")
}

/// A macro in the text that is being read.
pub(crate) struct Definition<'t> {
    pub name: &'t str,
    pub rules: Vec<Token<'t>>,
    pub at: u32,
    /// The bytes of the function that holds it.
    pub function: Option<Range<u32>>,
    is_exported: bool,
}

pub(crate) fn definitions(text: &str) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    if memchr::memmem::find(text.as_bytes(), b"macro_rules").is_none() {
        return found;
    }
    let tokens = lex(text, 0);
    let mut function = 0..0;
    let mut is_in_header = false;
    let mut is_exported = false;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        match token.text {
            "macro_export" => is_exported = true,
            "fn" if tokens.get(index + 1).is_some_and(|name| name.kind == Kind::Word) => is_in_header = true,
            ";" => is_in_header = false,
            "{" if std::mem::take(&mut is_in_header) && !function.contains(&token.at) => {
                function = token.at..tokens[index + token.tree - 1].at;
            }
            "macro_rules" if text_at(&tokens, index + 1) == "!" => {
                if let Some(rules) = tokens.get(index + 3..).and_then(inside) {
                    found.push(Definition {
                        name: tokens[index + 2].text,
                        rules: rules.to_vec(),
                        at: token.at,
                        function: function.contains(&token.at).then(|| function.clone()),
                        is_exported: std::mem::take(&mut is_exported),
                    });
                    index += rules.len() + 4;
                }
            }
            _ => {}
        }
        index += 1;
    }
    found
}

/// The macros of a text that other files may call.
pub(crate) fn offered(text: &str) -> Vec<Macro> {
    let mut offered = Vec::new();
    for definition in definitions(text).iter().filter(|found| found.function.is_none()) {
        let mut rules = String::new();
        for token in &definition.rules {
            rules.extend(token.is_spaced.then_some(' '));
            rules.push_str(if token.kind == Kind::String { "\"\"" } else { token.text });
        }
        offered.push(Macro { name: definition.name.into(), rules: rules.into(), is_exported: definition.is_exported });
    }
    offered
}
