//! Terraform. The files of a folder are one module, in which `var`, `local` and each type of resource is a namespace.

use naksh_model::{Dialect, Doubt, Expr, ExprId, Facts, FileId, Flags, ModuleSystem, Name, ScopeId};
use smallvec::smallvec;

use super::{Family, Rules};
use crate::modules::Target;
use crate::paths;
use crate::publish::{EXISTS, LISTED, Publication, Table};
use crate::resolver::types::{Module, Origin, Ty};
use crate::resolver::{Meaning, Resolver, Sense};

pub(super) struct Terraform;

impl Family for Terraform {
    fn rules(&self) -> &'static Rules {
        &Rules::PLAIN
    }

    fn root_namespace(&self, path: &str, _: &Facts, _: &Dialect) -> Option<Name> {
        Some(namespace_of(paths::folder(path)))
    }

    /// The rules mark outputs as exported.
    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        publication.add(Table::Package.entry(namespace_of(paths::folder(publication.path))), LISTED);
        for name in facts.defs.iter().filter(|def| def.flags.contains(Flags::EXPORTED)).filter_map(|def| def.name) {
            publication.add(Table::Member.entry_in(publication.dialect, facts.names.name(name)), EXISTS);
        }
    }

    /// See <https://developer.hashicorp.com/terraform/language/modules/sources#local-paths>.
    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, source: &str) -> Target {
        if !matches!(source.split('/').next(), Some("." | "..")) {
            return Target::Outside(Origin::UNNAMED);
        }
        Target::Inside(Module::Shared(namespace_of(&paths::join(paths::folder(resolver.path(file)), source))))
    }

    fn files_of_namespace(&self, resolver: &mut Resolver, namespace: Name) -> Vec<FileId> {
        let mut files = resolver.publishers(Table::Package.entry(namespace)).to_vec();
        files.sort_by_key(|&file| resolver.path(file));
        files
    }

    /// An attribute of an unknown value is a provider's, unless that value may be a module with such an output.
    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let facts = resolver.facts(file);
        let Expr::Member { object, name, .. } = facts[expr] else { return None };
        let is_own_name = matches!(facts.final_name(object), Some("var" | "local" | "module" | "output"));
        let is_provided = found[..] == [Sense::Doubt(Doubt::UnknownReceiver)]
            && !is_own_name
            && !resolver.is_member_name(file, facts.names.name(name));
        is_provided.then(|| smallvec![Sense::Value(Ty::UNKNOWN)])
    }
}

fn namespace_of(folder: &str) -> Name {
    Name::tag(ModuleSystem::Terraform as u64).join(Name::of(folder))
}
