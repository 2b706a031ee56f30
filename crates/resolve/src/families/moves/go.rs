//! Go, where a file that changes its folder changes its package.

use std::collections::BTreeSet;
use std::ops::Range;

use naksh_model::{LinkKind, SymbolKey, is_word};

use super::source::Specifier;
use super::{Mends, Move, Mover, Source, any_word, below, patterns};
use crate::families::go::platforms;
use crate::paths;

patterns! {
    PACKAGE = r"(?m)^package[ \t]+(\w+)";
    MODULE = r#"(?m)^module[ \t]+"?([^\s"]+)"#;
    TIED_TO_FOLDER = r#"(?m)^//go:embed |^func init\(|^import "C""#;
}

fn declared(text: &str) -> &str {
    PACKAGE.captures(text).and_then(|groups| groups.get(1)).map_or("", |name| name.as_str())
}

/// The name of the package in `folder` after the move.
fn package_name(moving: Move, folder: &str) -> String {
    let files =
        moving.project.files_in(folder).into_iter().filter(|path| path.ends_with(".go") && *path != moving.from);
    let texts = files.filter_map(|path| moving.project.text(path)).filter(|text| !text.contains("//go:build ignore"));
    let own = declared(moving.text).trim_end_matches("_test");
    match texts.into_iter().next() {
        Some(text) => declared(&text).trim_end_matches("_test").to_owned(),
        None if folder == paths::folder(moving.from) || own == "main" && moving.text.contains("func main(") => {
            own.to_owned()
        }
        None => paths::file_name(folder).chars().filter(|&c| is_word(c)).collect(),
    }
}

fn import_path(moving: Move, folder: &str) -> Option<String> {
    let inner = paths::join(folder, "go.mod");
    let root = moving.folder_with("go.mod", &inner)?;
    let manifest = moving.project.text(&paths::join(root, "go.mod"))?;
    Some(paths::join(&MODULE.captures(&manifest)?[1], below(root, folder)?))
}

pub(super) struct Go;

impl Mover for Go {
    fn refusal(&self, moving: Move) -> Option<String> {
        let is_built_alike = platforms(moving.from) == platforms(moving.to)
            && moving.from.ends_with("_test.go") == moving.to.ends_with("_test.go");
        if !is_built_alike || paths::file_name(moving.to).starts_with(['_', '.']) {
            return Some(
                "A file's name tells Go when to build it, and that would change. Keep the name's ending.".into(),
            );
        }
        let is_same_module = moving.folder_with("go.mod", moving.from) == moving.folder_with("go.mod", moving.to);
        (!is_same_module)
            .then(|| "The file would change its module, whose requirements are not checked. Move it by hand.".into())
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        if !moving.changes_folder() {
            return;
        }
        let is_moved = source.id == moving.file;
        let is_external_test = declared(source.text).ends_with("_test");
        let own_folder = paths::folder(moving.after(source.path));
        if let Some(name) = PACKAGE.captures(source.text).and_then(|groups| groups.get(1)).filter(|_| is_moved) {
            let ending = if is_external_test { "_test" } else { "" };
            mends.replace(source, name.range(), package_name(moving, own_folder) + ending);
            if let Some(found) = TIED_TO_FOLDER.find(source.text) {
                mends.doubts.push((found.start(), "this depends on the package or folder that the file is in".into()));
            }
        }
        let imports = source.specifiers();
        let mut needed = BTreeSet::new();
        let mut dropped_qualifiers = Vec::new();
        for (mention, bytes, word) in source.words().filter(|(mention, ..)| mention.kind != LinkKind::Import) {
            let Some(&target) = mention.targets.iter().find(|target| (target.file == moving.file) != is_moved) else {
                continue;
            };
            let Some(symbol) = moving.symbol(target).filter(|symbol| symbol.is_named(word) && !mention.is_local) else {
                continue;
            };
            let folder = paths::folder(moving.after(moving.project.path(target.file)));
            let is_outside = folder != own_folder || is_external_test;
            let before = source.line_before(bytes.start);
            let start = source.qualifier_start(bytes.start, ".");
            // An embedded field has the name of its type.
            let follows_package = source.words().any(|(head, name, _)| {
                name == (start..bytes.start.saturating_sub(1)) && !head.is_local && head.targets.is_empty()
            });
            let is_field = mention.is_member && !follows_package;
            let is_top = symbol.parent == SymbolKey::FILE && symbol.container().is_empty() && !is_field;
            if is_outside && is_top && before.starts_with("func (") && !before.contains(')') {
                mends.obstacles.push((bytes.start, format!("a method must be in the package of its type, {word}")));
            } else if is_outside && !word.starts_with(char::is_uppercase) {
                mends.obstacles.push((bytes.start, format!("{word} is not exported, and would be in another package")));
            } else if is_top && !is_outside {
                mends.replace(source, start..bytes.start, "");
                dropped_qualifiers.push(start);
            } else if is_top && (!is_moved || start == bytes.start) {
                let Some(path) = import_path(moving, folder) else { continue };
                let name = package_name(moving, folder);
                if name == "main" || !may_import(own_folder, folder) {
                    mends.obstacles.push((bytes.start, format!("this file may not import {path}")));
                }
                let known = imports.iter().find(|import| import.text == path).map(|import| alias_of(source, import));
                needed.extend(known.is_none().then_some(path));
                mends.replace(source, start..bytes.start, format!("{}.", known.flatten().unwrap_or(&name)));
                dropped_qualifiers.push(start);
            }
        }
        let is_unused = |import: &&Specifier| {
            let Some(target) = import.target else { return false };
            let name = package_name(moving, paths::folder(moving.project.path(target)));
            let name = alias_of(source, import).unwrap_or(&name);
            let uses =
                source.words().filter(|(mention, _, word)| *word == name && !mention.is_member && !mention.is_local);
            let starts: Vec<usize> = uses.map(|(_, bytes, _)| bytes.start).collect();
            let is_rewritten = |start: &usize| {
                mends.edits.iter().any(|(bytes, _)| bytes.start == *start && dropped_qualifiers.contains(start))
            };
            !starts.is_empty() && starts.iter().all(is_rewritten)
        };
        let unused: Vec<&Specifier> = imports.iter().filter(is_unused).collect();
        for import in &unused {
            mends.replace(source, source.lines_around(import.bytes.clone()), "");
        }
        for path in needed {
            add_import(source, &imports, &path, mends);
        }
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        any_word(moving.names_tied_to_folder())
    }
}

/// What is under `internal` is for the tree around that alone.
fn may_import(importer: &str, folder: &str) -> bool {
    let inner = paths::join(folder, "_");
    let internal = paths::ancestors(&inner).find(|folder| paths::file_name(folder) == "internal");
    internal.is_none_or(|internal| below(paths::folder(internal), importer).is_some())
}

fn alias_of<'s>(source: &Source<'s>, import: &Specifier) -> Option<&'s str> {
    let before = source.line_before(import.bytes.start - 1);
    before.split_whitespace().last().filter(|word| !["import", "(", "_", "."].contains(word))
}

/// Among the imports that are most like it, in the order that gofmt keeps.
fn add_import(source: &Source, imports: &[Specifier], path: &str, mends: &mut Mends) {
    let closeness = |import: &&Specifier| paths::closeness(import.text, path);
    let Some(most) = imports.iter().map(|import| closeness(&import)).max() else {
        let package: Range<usize> = PACKAGE.find(source.text).map_or(0..0, |found| found.range());
        return mends.insert(source, source.lines_around(package).end, format!("\nimport \"{path}\"\n"));
    };
    let alike: Vec<&Specifier> = imports.iter().filter(|import| closeness(import) == most).collect();
    let next = alike.iter().find(|import| import.text > path);
    let Some(neighbour) = next.or(alike.last()) else { return };
    let line = source.lines_around(neighbour.bytes.clone());
    let start = if source.text[line.clone()].starts_with("import") { "import " } else { "\t" };
    mends.insert(source, if next.is_some() { line.start } else { line.end }, format!("{start}\"{path}\"\n"));
}
