//! Python's imports, relative ones kept relative.

use std::ops::Range;

use naksh_model::{LinkKind, Name, is_word};

use super::source::{Specifier, file_named};
use super::{Mends, Move, Mover, Source, below, patterns, split_extension};
use crate::paths;

patterns! {
    // The names that follow the module of a `from`.
    NAMES = r"\A[ \t\\\n]*import\b[ \t]*(\([^)]*\)|(?:\\\n|[^\n;#])*[^\s;#])";
    ITEM = r"#[^\n]*|\w+(?:\s+as\s+(\w+))?";
    NAMED_MODULE = r#"\b(?:patch(?:\.\w+)?|setattr|delattr|import_module|importorskip|include)\(\s*["']([\w.]+)["']"#;
    BESIDE = r"\b__file__\b";
}

const PACKAGE_FILE: &str = "__init__.py";

/// The path of a module without its extension, or the folder of a package.
fn module_path(path: &str) -> &str {
    let (stem, _) = split_extension(path);
    if paths::file_name(stem) == "__init__" { paths::folder(stem) } else { stem }
}

/// The outermost package around `path`. New folders may lie between.
fn top_package<'p>(moving: Move, path: &'p str) -> Option<&'p str> {
    let is_package = |folder: &&str| !folder.is_empty() && moving.project.exists(&paths::join(folder, PACKAGE_FILE));
    paths::ancestors(path).skip_while(|folder| !is_package(folder)).take_while(is_package).last()
}

/// The dotted name of the module at `module`. `root` is a folder that is known to be searched.
fn absolute(moving: Move, module: &str, root: Option<&str>) -> String {
    let inner = paths::join(module, PACKAGE_FILE);
    let of_package = top_package(moving, &inner).map(paths::folder);
    let is_as_before = of_package.is_none_or(|folder| below(folder, moving.from).is_some());
    let root = root.filter(|root| is_as_before && below(root, module).is_some()).or(of_package);
    below(root.unwrap_or(paths::folder(module)), module).unwrap_or(module).replace('/', ".")
}

/// What a specifier stands for: the path of its module, and the folder that it is sought in if it is absolute.
fn meaning<'m>(
    moving: Move<'m>,
    source: &Source,
    specifier: &Specifier,
    known: Option<&'m str>,
) -> Option<(String, Option<&'m str>)> {
    let dotted = specifier.text.trim_start_matches('.');
    let path = dotted.replace('.', "/");
    if let Some(levels_up) = (specifier.text.len() - dotted.len()).checked_sub(1) {
        return Some((paths::join(paths::ancestors(source.path).nth(levels_up)?, &path), None));
    }
    let module = specifier.target.map(|target| module_path(moving.project.path(target))).or(known)?;
    Some((module.to_owned(), Some(module.strip_suffix(&path)?.trim_end_matches('/'))))
}

/// How `importer` names `module` after the move: from `root` if one is given, and else relatively if it can.
fn spell(moving: Move, importer: &str, module: &str, root: Option<&str>) -> String {
    let inner = paths::join(module, PACKAGE_FILE);
    let shares_package = match top_package(moving, importer) {
        Some(package) => below(package, module).is_some(),
        None => top_package(moving, moving.from).is_none() && paths::closeness(importer, &inner) > 0,
    };
    if root.is_some() || !shares_package {
        return absolute(moving, module, root);
    }
    let relative = paths::relative(paths::folder(importer), module);
    let (ups, names): (Vec<&str>, Vec<&str>) =
        relative.split('/').filter(|part| *part != ".").partition(|part| *part == "..");
    ".".repeat(ups.len() + 1) + &names.join(".")
}

pub(super) struct Python;

impl Mover for Python {
    fn refusal(&self, moving: Move) -> Option<String> {
        let name = paths::file_name(module_path(moving.to));
        let is_name = name.chars().all(is_word) && !name.starts_with(char::is_numeric);
        let is_package = paths::file_name(moving.from).starts_with("__init__.");
        if is_package && moving.project.files_in(paths::folder(moving.from)).len() > 1 {
            return Some("That file makes a package of its folder. Move the other files of the folder first.".into());
        }
        let was_name = super::stem(moving.from).chars().all(is_word);
        (was_name && !is_name).then(|| format!("No import can spell {name}. Choose a name of letters, digits and _."))
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let importer = moving.after(source.path);
        for specifier in source.specifiers() {
            let names = NAMES.captures(&source.text[specifier.bytes.end..]).and_then(|groups| groups.get(1));
            let names = names.filter(|_| source.line_before(specifier.bytes.start).trim_end().ends_with("from"));
            let names = names.map(|found| specifier.bytes.end + found.start()..specifier.bytes.end + found.end());
            if specifier.target == Some(moving.file) {
                let Some((_, root)) = meaning(moving, source, &specifier, None) else { continue };
                let new = spell(moving, importer, module_path(moving.to), root);
                if names.is_none() {
                    rename_module(source, specifier.text, &new, mends);
                }
                mends.replace(source, specifier.bytes.clone(), new);
            } else if source.id == moving.file {
                mend_own_import(moving, source, &specifier, mends);
            } else if let Some(names) = names {
                mend_import_of_module(moving, source, &specifier, &names, mends);
            }
        }
        for (old, new) in self.qualified_names(moving) {
            for found in NAMED_MODULE.captures_iter(source.text).filter_map(|groups| groups.get(1)) {
                if found
                    .as_str()
                    .strip_prefix(&old)
                    .is_some_and(|rest| rest.starts_with('.') || rest.is_empty() && old.contains('.'))
                {
                    mends.replace(source, found.start()..found.start() + old.len(), &new);
                }
            }
        }
        if let Some(found) = BESIDE.find(source.text).filter(|_| source.id == moving.file && moving.changes_folder()) {
            mends.doubts.push((found.start(), "it may find other files from where it is".into()));
        }
    }

    fn qualified_names(&self, moving: Move) -> Vec<(String, String)> {
        let old = module_path(moving.from);
        let project =
            ["pyproject.toml", "setup.py", "manage.py"].iter().find_map(|name| moving.folder_with(name, moving.from));
        let root = match top_package(moving, moving.from) {
            Some(package) => paths::folder(package),
            None => project.unwrap_or_default(),
        };
        let sources = paths::join(root, "src");
        let root = Some(if below(&sources, old).is_some() && top_package(moving, moving.from).is_none() {
            &sources
        } else {
            root
        });
        vec![(absolute(moving, old, root), absolute(moving, module_path(moving.to), root))]
    }

    fn advice(&self, moving: Move) -> Option<String> {
        let marker = paths::join(paths::folder(moving.to), PACKAGE_FILE);
        let is_lacking =
            top_package(moving, moving.to).is_some() && marker != moving.to && !moving.project.exists(&marker);
        is_lacking.then(|| {
            format!("Add an empty {marker}: imports work without it, but packaging and test discovery may not.")
        })
    }
}

/// A relative import in the file that moves, or one of a script beside it.
fn mend_own_import(moving: Move, source: &Source, specifier: &Specifier, mends: &mut Mends) {
    if !moving.changes_folder() {
        return;
    }
    match meaning(moving, source, specifier, None) {
        Some((module, None)) => mends.replace(source, specifier.bytes.clone(), spell(moving, moving.to, &module, None)),
        Some((_, Some(root)))
            if root == paths::folder(moving.from) && !root.is_empty() && top_package(moving, moving.to).is_none() =>
        {
            mends
                .doubts
                .push((specifier.bytes.start, "a script finds this module only while it stands beside it".into()));
        }
        _ => {}
    }
}

/// `from package import module`.
fn mend_import_of_module(moving: Move, source: &Source, package: &Specifier, names: &Range<usize>, mends: &mut Mends) {
    let (old_module, new_module) = (module_path(moving.from), module_path(moving.to));
    let named = source
        .words()
        .find(|(mention, bytes, _)| names.contains(&bytes.start) && file_named(mention) == Some(moving.file));
    let Some((_, bytes, old)) = named else { return };
    let meaning = meaning(moving, source, package, Some(paths::folder(old_module)));
    let Some((_, root)) = meaning.filter(|(folder, _)| folder == paths::folder(old_module)) else { return };
    let items: Vec<_> =
        ITEM.captures_iter(&source.text[names.clone()]).filter(|item| !item[0].starts_with('#')).collect();
    let Some(own) = items.iter().find(|item| item.get(0).is_some_and(|all| names.start + all.start() == bytes.start))
    else {
        return;
    };
    let item = bytes.start..bytes.start + own[0].len();

    let new = paths::file_name(new_module);
    // What a package imports, it offers under that name.
    let must_keep_name = source.path.ends_with(PACKAGE_FILE)
        || source.facts.defs.iter().any(|def| def.name.is_some_and(|name| source.facts.names.text(name) == new))
        || source.trace.uses.iter().any(|mention| mention.name == Name::of(new) && !mention.is_member);
    let text = match own.get(1).map(|alias| alias.as_str()) {
        Some(alias) if alias != new => format!("{new} as {alias}"),
        None if old != new && must_keep_name => format!("{new} as {old}"),
        alias => {
            rename_module(source, if alias.is_some() { new } else { old }, new, mends);
            new.to_owned()
        }
    };
    let holder = paths::folder(new_module);
    if holder == paths::folder(old_module) {
        return mends.replace(source, item, text);
    }
    let is_at_root = !absolute(moving, new_module, root).contains('.');
    let statement = match is_at_root {
        true => format!("import {text}"),
        false => format!("from {} import {text}", spell(moving, moving.after(source.path), holder, root)),
    };
    let start = source.text[..package.bytes.start].trim_end().len() - "from".len();
    if items.len() == 1 {
        mends.replace(source, start..names.end, statement);
    } else {
        mends.replace(source, source.with_comma(item), "");
        mends.insert(source, start, format!("{statement}\n{}", source.indent_at(start)));
    }
}

/// Respells each use of a module under the dotted name that an import gave it.
fn rename_module(source: &Source, old: &str, new: &str, mends: &mut Mends) {
    let is_bound =
        |specifier: &Specifier| source.text[specifier.bytes.end..].trim_start_matches(' ').starts_with("as ");
    if source.specifiers().iter().any(|specifier| specifier.text == old && is_bound(specifier)) {
        return;
    }
    for (mention, bytes, _) in source.words() {
        let is_spelled = source.text[bytes.start..].strip_prefix(old).is_some_and(|rest| !rest.starts_with(is_word));
        let is_module = !mention.is_member && !mention.is_local && mention.targets.is_empty();
        if is_spelled && is_module && mention.kind != LinkKind::Import {
            mends.replace(source, bytes.start..bytes.start + old.len(), new);
        }
    }
}
