//! SQL and Protobuf. Each has one namespace for all its files, divided by schemas or packages.

use naksh_model::{DefKind, Expr, FileId, Name, ScopeId};

use super::{Family, Rules};
use crate::modules::Target;
use crate::resolver::Resolver;
use crate::resolver::scopes::prefer;
use crate::resolver::types::{Group, Module};

pub(super) struct Sql;

impl Family for Sql {
    fn rules(&self) -> &'static Rules {
        // A search path may lead a bare name into any schema.
        &Rules { shares_root_namespace: true, unbound_may_be_anything: true, ..Rules::PLAIN }
    }

    /// Which of a file's definitions of a name holds depends on the order in which statements are run.
    fn visible_in_namespace(
        &self,
        resolver: &mut Resolver,
        _: FileId,
        _: Name,
        _: Name,
        mut declared: Group,
    ) -> Option<Group> {
        // No use names an index or a trigger, and one may have the name of its function.
        declared.retain(|hit| resolver.def(hit.def).kind != DefKind::Variable);
        let is_repeated = declared.windows(2).any(|pair| pair[0].def.file == pair[1].def.file);
        (!is_repeated).then_some(declared)
    }
}

pub(super) struct Proto;

impl Family for Proto {
    fn rules(&self) -> &'static Rules {
        &Rules { shares_root_namespace: true, libraries_share_namespaces: true, ..Rules::PLAIN }
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, path: &str) -> Target {
        resolver.included_file(file, path, true)
    }

    /// Of several definitions, a file means its own or the one that it imports.
    fn visible_in_namespace(
        &self,
        resolver: &mut Resolver,
        asker: FileId,
        _: Name,
        _: Name,
        mut declared: Group,
    ) -> Option<Group> {
        if declared.len() > 1 {
            let facts = resolver.facts(asker);
            let mut seen = vec![asker];
            for expr in &facts.exprs {
                if let Expr::Module { specifier, .. } = *expr
                    && let Target::Inside(Module::File(file)) =
                        resolver.included_file(asker, facts.names.text(specifier), true)
                {
                    seen.push(file);
                }
            }
            prefer(&mut declared, |hit| seen.contains(&hit.def.file));
        }
        Some(declared)
    }
}
