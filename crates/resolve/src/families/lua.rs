//! Lua. A module is the value that its file returns, and what is not `local` is global.

use naksh_model::{Certainty, Def, Expr, ExprId, FileId, Flags, LangItem, Name, ScopeId, Space, Use};

use super::{Family, Rules};
use crate::modules::Target;
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::{Hit, Module, Origin};
use crate::resolver::{Meaning, Resolver, Sense};

/// The folders of a project that `package.path` commonly holds.
const SEARCHED: [&str; 4] = ["", "lua", "src", "lib"];

pub(super) struct Lua;

impl Family for Lua {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            files_hide_unexported: true,
            ..Rules::PLAIN
        }
    }

    fn entry_of(&self, path: &str, def: &Def, qualified: Name) -> Name {
        if def.flags.contains(Flags::FILE_LOCAL) { qualified.join(Name::of(path)) } else { qualified }
    }

    /// A variable that is given a module holds what the module returns.
    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let (Expr::Name { .. } | Expr::Member { .. }, &[Sense::Value(module)]) =
            (resolver.facts(file)[expr], &found[..])
        else {
            return None;
        };
        resolver.assigned_export(module)
    }

    /// A function takes any number of arguments.
    fn certainty_of_misfit(&self, _: &mut Resolver, _: &Use, _: Hit, _: Certainty) -> Option<Certainty> {
        None
    }

    /// As <https://www.lua.org/manual/5.4/manual.html#pdf-package.searchpath>, from each folder around the file.
    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        if resolver.dialect(file).library.roots.has(specifier) {
            return Target::Outside(resolver.package(specifier));
        }
        let stem = specifier.replace('.', "/");
        let endings = [format!("{stem}.lua"), format!("{stem}/init.lua")];
        let mut found = Vec::new();
        // The folders below `lua/` are parts of the names of modules.
        let is_root = |folder: &&str| !paths::folder(folder).split('/').any(|part| part == "lua");
        for folder in paths::ancestors(resolver.path(file)).filter(is_root) {
            for searched in SEARCHED {
                let folder = paths::join(folder, searched);
                found.extend(endings.iter().find_map(|ending| resolver.file_at(&paths::join(&folder, ending))));
            }
        }
        found.retain(|&other| other != file);
        match found.first() {
            Some(&first) if found.iter().all(|&other| other == first) => Target::Inside(Module::File(first)),
            Some(&first) => Target::Guessed(first),
            None => elsewhere(resolver, file, &endings),
        }
    }

    fn assigned_export(&self, resolver: &mut Resolver, file: FileId) -> Option<Meaning> {
        resolver.declared_assigned_export(file)
    }

    fn export_before_globs(
        &self,
        resolver: &mut Resolver,
        module: &Module,
        name: Name,
        space: Space,
    ) -> Option<Meaning> {
        let Module::File(file) = *module else { return None };
        if name == LangItem::AssignedExport.name() {
            return None;
        }
        let returned = self.assigned_export(resolver, file)?;
        let table = resolver.value_of(&returned);
        Some(resolver.member(table, table, name, space))
    }
}

/// A search path or a rockspec may give any file of that name to a module.
fn elsewhere(resolver: &mut Resolver, file: FileId, endings: &[String; 2]) -> Target {
    for ending in endings.iter().filter(|ending| ending.contains('/')) {
        match resolver.included_file(file, ending, true) {
            Target::Inside(Module::File(found)) | Target::Guessed(found) => return Target::Guessed(found),
            Target::Unknown => return Target::Unknown,
            _ => {}
        }
    }
    let namesakes = resolver.publishers(Table::Header.entry(Name::of(paths::file_name(&endings[0]))));
    if namesakes.is_empty() { Target::Outside(Origin::UNNAMED) } else { Target::Unknown }
}
