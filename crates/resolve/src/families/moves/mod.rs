//! How each family of languages spells where a file is, and so what must change when one moves.
//!
//! Nothing here has to be right for a move to be safe: the caller resolves the edited texts, and compares.

mod cargo;
mod go;
mod includes;
mod namespaces;
mod node;
mod packages;
mod python;
mod source;

use std::ops::Range;

use naksh_model::{FileId, ModuleSystem, Outline, Symbol, SymbolKey, SymbolKind, SymbolRef};

use super::patterns::{patterns, whole_word};
use crate::{Manifests, paths};
pub use source::Source;

/// The workspace as it is before the move.
pub trait Project {
    fn text(&self, path: &str) -> Option<String>;
    fn exists(&self, path: &str) -> bool;
    /// Those directly in it.
    fn files_in(&self, folder: &str) -> Vec<&str>;
    /// No other file of code holds `text`.
    fn files_that_may_say(&self, text: &str) -> Vec<&str>;
    fn path(&self, file: FileId) -> &str;
    fn outline(&self, file: FileId) -> Option<&Outline>;
}

#[derive(Clone, Copy)]
pub struct Move<'m> {
    pub project: &'m dyn Project,
    pub manifests: &'m Manifests,
    pub file: FileId,
    pub from: &'m str,
    pub to: &'m str,
    pub text: &'m str,
}

/// What a move needs of one file. Places are bytes.
#[derive(Default)]
pub struct Mends {
    pub edits: Vec<(Range<usize>, String)>,
    /// What no edit can mend.
    pub obstacles: Vec<(usize, String)>,
    /// What may work otherwise afterwards, although every name means the same.
    pub doubts: Vec<(usize, String)>,
}

/// A class that is not where its loader or compiler looks for it.
pub struct Misplaced {
    pub class: SymbolKey,
    pub reason: String,
    pub is_certain: bool,
}

pub trait Mover {
    /// Why the file cannot move there, as a sentence with its cure.
    fn refusal(&self, _moving: Move) -> Option<String> {
        None
    }

    /// Files that may need an edit, though they neither use the file nor name it.
    fn bystanders(&self, _moving: Move) -> Vec<String> {
        Vec::new()
    }

    /// The strings that are paths.
    fn mend_paths(&self, _moving: Move, _source: &Source, _mends: &mut Mends) {}

    /// Package lines, qualified names and imports of names.
    fn mend_names(&self, _moving: Move, _source: &Source, _mends: &mut Mends) {}

    /// How a string or a setting would name what the file holds, before and after.
    fn qualified_names(&self, _moving: Move) -> Vec<(String, String)> {
        Vec::new()
    }

    /// A regular expression for what code of this family says on a line that needs the file where it is. It serves
    /// for code that is not parsed. `None` if the move changes nothing that it could say but a path.
    fn spelling(&self, moving: Move) -> Option<String> {
        any_word([stem(moving.from)])
    }

    /// What is left for the user to do.
    fn advice(&self, _moving: Move) -> Option<String> {
        None
    }

    /// Where the file at `path` must go when its class `old` is named `new`.
    fn file_of_class(&self, _project: &dyn Project, _path: &str, _old: &str, _new: &str) -> Option<String> {
        None
    }

    fn misplaced(
        &self,
        _project: &dyn Project,
        _path: &str,
        _text: &dyn Fn() -> String,
        _outline: &Outline,
    ) -> Option<Misplaced> {
        None
    }
}

struct Unmoved;

impl Mover for Unmoved {
    fn spelling(&self, moving: Move) -> Option<String> {
        any_word(moving.names_tied_to_folder())
    }
}

pub fn mover(system: ModuleSystem) -> &'static dyn Mover {
    match system {
        ModuleSystem::C => &includes::C,
        ModuleSystem::Cargo => &cargo::Cargo,
        ModuleSystem::Dotnet => &packages::Dotnet,
        ModuleSystem::Go => &go::Go,
        ModuleSystem::Jvm => &packages::Jvm,
        ModuleSystem::Node => &node::Node,
        ModuleSystem::Php => &packages::Php,
        ModuleSystem::Python => &python::Python,
        ModuleSystem::Ruby => &includes::Ruby,
        ModuleSystem::Dart => &includes::Dart,
        ModuleSystem::Lua => &includes::Lua,
        ModuleSystem::Proto => &includes::Proto,
        ModuleSystem::Shell => &includes::Shell,
        ModuleSystem::Elixir
        | ModuleSystem::Sql
        | ModuleSystem::Swift
        | ModuleSystem::Terraform
        | ModuleSystem::None => &Unmoved,
    }
}

impl<'m> Move<'m> {
    /// Where the file at `path` is afterwards.
    fn after<'p>(self, path: &'p str) -> &'p str
    where
        'm: 'p,
    {
        if path == self.from { self.to } else { path }
    }

    fn changes_folder(self) -> bool {
        paths::folder(self.from) != paths::folder(self.to)
    }

    fn symbol(self, symbol: SymbolRef) -> Option<&'m Symbol> {
        self.project.outline(symbol.file)?.get(symbol.key)
    }

    /// The symbol at the top of its file that is or holds `symbol`.
    fn top_of(self, symbol: SymbolRef) -> Option<&'m Symbol> {
        let outline = self.project.outline(symbol.file)?;
        let holders = std::iter::successors(outline.get(symbol.key), |inner| outline.get(inner.parent));
        holders.take_while(|holder| holder.kind != SymbolKind::Module).last()
    }

    /// Where a folder is a namespace: the names that leave it, and its own if it is left empty.
    fn names_tied_to_folder(self) -> Vec<&'m str> {
        if !self.changes_folder() {
            return Vec::new();
        }
        let tops = self.project.outline(self.file).into_iter().flat_map(top_symbols);
        let mut names: Vec<&str> = tops.map(Symbol::name).collect();
        let folder = paths::folder(self.from);
        let is_alike = |path: &&str| split_extension(path).1 == split_extension(self.from).1;
        if self.project.files_in(folder).into_iter().filter(is_alike).count() == 1 {
            names.push(paths::file_name(folder));
        }
        names
    }

    /// The file's stem, or the name of its folder if the stem is `entry`.
    fn module_name(self, entry: &str) -> &'m str {
        if stem(self.from) == entry { paths::file_name(paths::folder(self.from)) } else { stem(self.from) }
    }

    /// The nearest folder around `path` that has a file of this name.
    fn folder_with<'p>(self, name: &str, path: &'p str) -> Option<&'p str> {
        paths::ancestors(path).find(|folder| self.project.exists(&paths::join(folder, name)))
    }
}

impl Mends {
    fn replace(&mut self, source: &Source, bytes: Range<usize>, text: impl Into<String>) {
        let edit = (bytes, text.into());
        let overlaps = |(other, _): &(Range<usize>, String)| other.start < edit.0.end && edit.0.start < other.end;
        if source.text[edit.0.clone()] != edit.1 && !self.edits.iter().any(|other| *other == edit || overlaps(other)) {
            self.edits.push(edit);
        }
    }

    fn insert(&mut self, source: &Source, at: usize, text: impl Into<String>) {
        self.replace(source, at..at, text);
    }
}

/// The symbols at the top of a file, or of a namespace in it.
pub fn top_symbols(outline: &Outline) -> impl Iterator<Item = &Symbol> {
    let is_top = |symbol: &&Symbol| outline.get(symbol.parent).is_none_or(|parent| parent.kind == SymbolKind::Module);
    outline.symbols.iter().filter(|symbol| symbol.kind != SymbolKind::Module).filter(is_top)
}

/// A regular expression for any of `words`, each as a whole name. `None` if there are none.
fn any_word<'w>(words: impl IntoIterator<Item = &'w str>) -> Option<String> {
    let words: Vec<String> = words.into_iter().filter(|word| !word.is_empty()).map(regex::escape).collect();
    (!words.is_empty()).then(|| whole_word(&format!("(?:{})", words.join("|"))))
}

/// The part of `path` below `folder`.
fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() {
        return Some(path);
    }
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A path without its extension, and that with its dot.
fn split_extension(path: &str) -> (&str, &str) {
    let name = paths::file_name(path);
    path.split_at(path.len() - name.rfind('.').filter(|&dot| dot > 0).map_or(0, |dot| name.len() - dot))
}

fn stem(path: &str) -> &str {
    paths::file_name(split_extension(path).0)
}
