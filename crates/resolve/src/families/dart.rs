//! Dart. A library is a file with its parts, and an import brings in all that it exports.

use naksh_model::{Expr, ExprId, Facts, FileId, Flags, Name, ScopeId, Space};

use super::{Family, Rules};
use crate::manifests::Entry;
use crate::modules::Target;
use crate::paths;
use crate::publish::{LISTED, Publication, Table};
use crate::resolver::types::{Module, Origin};
use crate::resolver::{Meaning, Resolver};

pub(super) struct Dart;

impl Family for Dart {
    fn rules(&self) -> &'static Rules {
        &Rules {
            files_hide_unexported: true,
            capitals_construct: true,
            constructors_have_names: true,
            statics_apart: true,
            extensions_come_by_name: true,
            call_method: Some("call"),
            ..Rules::PLAIN
        }
    }

    fn publish(&self, publication: &mut Publication) {
        publication.add_top_level_names();
        for part in parts(publication.path, publication.facts) {
            publication.add(Table::Includer.entry_in(publication.dialect, Name::of(&part)), LISTED);
        }
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, uri: &str) -> Target {
        let own = resolver.path(file);
        let path = match uri.strip_prefix("package:").and_then(|rest| rest.split_once('/')) {
            Some((name, rest)) => match resolver.manifests(Entry::DartPackage.named(name)).dart.folder_of(own, name) {
                Some(folder) => paths::join(folder, &format!("lib/{rest}")),
                None if resolver.is_declared(Entry::DartDependency.named(name)) => {
                    return Target::Outside(resolver.package(name));
                }
                None => return Target::Outside(Origin::Undeclared),
            },
            None if uri.starts_with("dart:") => return Target::Outside(resolver.package(uri)),
            None => paths::join(paths::folder(own), uri),
        };
        // A generator writes `cart.g.dart`, which is often not kept.
        let lost = if paths::file_name(&path).matches('.').count() > 1 { Target::Unknown } else { Target::Missing };
        resolver.file_at(&path).map_or(lost, |found| Target::Inside(Module::File(found)))
    }

    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        resolver.as_inherited(file, expr, found)
    }

    /// The files of a library share all their names, and its imports.
    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        let entry = Table::Includer.entry_in(resolver.dialect(file), Name::of(resolver.path(file)));
        let libraries = resolver.publishers(entry).iter().copied();
        let library = libraries.min_by_key(|&library| resolver.path(library)).unwrap_or(file);
        resolver.depend_on(library, |id| Table::Globs.entry(id));
        let mut members = vec![library];
        for part in parts(resolver.path(library), resolver.facts(library)) {
            members.extend(resolver.file_at(&part));
        }
        for member in members.into_iter().filter(|&member| member != file) {
            let found = resolver.in_scope(member, ScopeId::FILE, None, name, space, |_| true);
            if !found.is_empty() {
                return found;
            }
        }
        if library == file {
            return Meaning::new();
        }
        resolver.in_globs(library, ScopeId::FILE, name, space, true, &mut Vec::new())
    }
}

/// The paths of a library's parts, whose globs are open.
fn parts(path: &str, facts: &Facts) -> Vec<String> {
    let mut parts = Vec::new();
    for glob in facts.globs.iter().filter(|glob| glob.flags.contains(Flags::OPEN)) {
        if let Expr::Module { specifier, .. } = facts[glob.module] {
            parts.push(paths::join(paths::folder(path), facts.names.text(specifier)));
        }
    }
    parts
}
