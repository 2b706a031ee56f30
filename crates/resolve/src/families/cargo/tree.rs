//! Which file a `mod` item names, and which `mod` item names a file:
//! <https://doc.rust-lang.org/reference/items/modules.html>.

use naksh_model::{DefId, DefKind, Expr, Facts, FileId, Name, ScopeId};

use super::{crates, macros};
use crate::paths;
use crate::publish::{Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Module};

/// The name of the module that a `mod` item declares, or the path in its attribute.
pub(super) fn specifier(facts: &Facts, id: DefId) -> Option<&str> {
    let Expr::Module { specifier, .. } = facts[facts[id].value?] else { return None };
    let specifier = facts.names.text(specifier);
    (facts[id].kind == DefKind::Alias && !matches!(specifier, "self" | "super" | "crate")).then_some(specifier)
}

/// The files of a folder that declare a module of this name.
fn declarers_in(folder: &str, name: &str) -> Name {
    Table::ModuleName.entry(Name::of(folder).join(Name::of(name.trim_start_matches("r#"))))
}

/// The files that name this one in an attribute.
fn declarers_of(path: &str) -> Name {
    Table::ModuleName.entry(Name::tag(0).join(Name::of(path)))
}

/// The modules around `scope` that are written in the file, as a path that ends in `last`.
fn inline_path(facts: &Facts, scope: ScopeId, last: &str) -> String {
    let around = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
    let names = around.filter(|&id| facts[id].kind == DefKind::Module).filter_map(|id| facts[id].name);
    names.fold(last.to_owned(), |path, outer| format!("{}/{path}", facts.names.text(outer))).replace("r#", "")
}

pub(super) fn publish(publication: &mut Publication) {
    let Publication { path, facts, .. } = *publication;
    for id in facts.def_ids() {
        let Some(specifier) = specifier(facts, id) else { continue };
        let inner = inline_path(facts, facts[id].scope, specifier);
        let digest = Name::of(&inner).join(Name::tag(macros::is_for_some_builds(facts, id).into())).short() | 1;
        if specifier.ends_with(".rs") {
            for folder in [paths::folder(path), path.trim_end_matches(".rs")] {
                publication.add(declarers_of(&paths::join(folder, &inner)), digest);
            }
        } else {
            publication.add(declarers_in(paths::folder(path), specifier), digest);
        }
    }
}

pub(super) fn module_around(resolver: &Resolver, file: FileId, scope: ScopeId) -> Module {
    let facts = resolver.facts(file);
    let owner =
        facts.scope_chain(scope).filter_map(|scope| facts[scope].owner).find(|&id| facts[id].kind == DefKind::Module);
    owner.map_or(Module::File(file), |id| Module::Body(DefRef { file, id }))
}

pub(super) fn children_folder<'w>(resolver: &Resolver<'w>, file: FileId) -> &'w str {
    let own = resolver.path(file);
    let owns_folder = paths::file_name(own) == "mod.rs" || crates(resolver).is_root(own);
    if owns_folder { paths::folder(own) } else { own.trim_end_matches(".rs") }
}

pub(super) fn child_file(resolver: &mut Resolver, file: FileId, scope: ScopeId, name: &str) -> Option<FileId> {
    let own = resolver.path(file);
    let inner = inline_path(resolver.facts(file), scope, name);
    let has_path = name.ends_with(".rs");
    let folder = if has_path && inner == name { paths::folder(own) } else { children_folder(resolver, file) };
    let in_folder = |resolver: &mut Resolver, folder: &str| {
        let stem = paths::join(folder, &inner);
        if has_path {
            return resolver.file_at(&stem);
        }
        resolver.file_at(&format!("{stem}.rs")).or_else(|| resolver.file_at(&format!("{stem}/mod.rs")))
    };
    if let Some(child) = in_folder(resolver, folder) {
        return Some(child);
    }
    // A file that an attribute names has its children beside it.
    let is_named_by_path = !resolver.publishers(declarers_of(own)).is_empty();
    if is_named_by_path { in_folder(resolver, paths::folder(own)) } else { None }
}

fn stem_of(path: &str) -> &str {
    path.strip_suffix("/mod.rs").unwrap_or(path.trim_end_matches(".rs"))
}

/// The `mod` item that names a file. Of several, the one in the nearest folder, and a library's before a program's.
pub(super) fn declaration(resolver: &mut Resolver, file: FileId) -> Option<DefRef> {
    let own = resolver.path(file);
    let stem = stem_of(own);
    let name = paths::file_name(stem);
    for entry in paths::ancestors(stem).map(|folder| declarers_in(folder, name)).chain([declarers_of(own)]) {
        let mut declarers = resolver.publishers(entry).to_vec();
        declarers.retain(|&declarer| declarer != file);
        declarers.sort_by_key(|&declarer| (!resolver.path(declarer).ends_with("lib.rs"), resolver.path(declarer)));
        for declarer in declarers {
            let facts = resolver.facts(declarer);
            for id in facts.def_ids() {
                let Some(specifier) = specifier(facts, id).filter(|it| it.ends_with(name) || it.ends_with(".rs"))
                else {
                    continue;
                };
                if child_file(resolver, declarer, facts[id].scope, specifier) == Some(file) {
                    return Some(DefRef { file: declarer, id });
                }
            }
        }
    }
    None
}

pub(super) fn parent_module(resolver: &mut Resolver, module: &Module) -> Option<Module> {
    let file = match module {
        Module::Body(def) => return Some(module_around(resolver, def.file, resolver.def(*def).scope)),
        Module::File(file) => *file,
        _ => return None,
    };
    if let Some(known) = resolver.memo.parent_modules.get(&file) {
        return known.clone();
    }
    let parent = if crates(resolver).is_root(resolver.path(file)) {
        None
    } else if let Some(item) = declaration(resolver, file) {
        Some(module_around(resolver, item.file, resolver.def(item).scope))
    } else {
        parent_by_layout(resolver, file).map(Module::File)
    };
    resolver.memo.parent_modules.insert(file, parent.clone());
    parent
}

/// For a file whose `mod` item we do not see.
fn parent_by_layout(resolver: &mut Resolver, file: FileId) -> Option<FileId> {
    let folder = paths::folder(stem_of(resolver.path(file)));
    let mut candidates = vec![format!("{folder}.rs")];
    candidates.extend(["mod.rs", "lib.rs", "main.rs"].map(|name| paths::join(folder, name)));
    candidates
        .extend(crates(resolver).declared_roots().filter(|root| paths::folder(root) == folder).map(str::to_owned));
    candidates.iter().filter_map(|path| resolver.file_at(path)).find(|&parent| parent != file)
}

pub(super) fn crate_of(resolver: &mut Resolver, file: FileId) -> Option<FileId> {
    let mut current = file;
    for _ in 0..64 {
        if crates(resolver).is_root(resolver.path(current)) {
            return Some(current);
        }
        let parent = parent_module(resolver, &Module::File(current))?;
        current = resolver.body_of(&parent)?.0;
    }
    None
}
