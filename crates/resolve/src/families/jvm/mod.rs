//! Java, Kotlin and Scala. Each file names its package, so what no file of the workspace declares is from outside.

mod interop;
mod lombok;
mod packages;
mod scala;

use naksh_model::{DefId, Dialect, ExprId, Facts, FileId, Name};

use super::{Family, Rules};
use crate::checks::ClassRules;
use crate::publish::Publication;
use crate::resolver::types::{DefRef, Ty, Type};
use crate::resolver::{Meaning, Resolver};
pub(super) use scala::Scala;

pub(super) struct Jvm(ClassRules, &'static Rules);

const SHARED: Rules = Rules {
    shares_root_namespace: true,
    libraries_share_namespaces: true,
    has_companions: true,
    lambdas_implement_interfaces: true,
    accessors_cross_languages: true,
    types_must_fit: true,
    variadics_come_last: true,
    calls_pass_over_misfits: true,
    must_implement: true,
    checks_types: true,
    declares_once: true,
    ..Rules::PLAIN
};

const OF_KOTLIN: Rules = Rules { numbers_adapt: true, capitals_construct: true, unpacks_parameters: true, ..SHARED };

pub(super) const JAVA: Jvm = Jvm(
    ClassRules {
        binds_every_name: true,
        runs_base_constructor: true,
        checks_static_calls: true,
        checks_static_reads: true,
        overrides_keep_access: true,
        counts_type_arguments: true,
        ..ClassRules::PLAIN
    },
    &SHARED,
);

pub(super) const KOTLIN: Jvm = Jvm(
    ClassRules {
        binds_every_type: true,
        extensions_take_calls: true,
        extensions_take_reads: true,
        calls_pass_outwards: true,
        overrides_say_so: true,
        methods_are_closed: true,
        classes_are_closed: true,
        counts_type_arguments: true,
        async_colours_callers: true,
        ..ClassRules::PLAIN
    },
    &OF_KOTLIN,
);

impl Family for Jvm {
    fn rules(&self) -> &'static Rules {
        self.1
    }

    fn class_rules(&self) -> Option<&ClassRules> {
        Some(&self.0)
    }

    fn publish(&self, publication: &mut Publication) {
        packages::publish(publication);
        interop::publish_facade(publication);
    }

    fn may_be_added_to(&self, resolver: &mut Resolver, namespaces: &[Name], text: &str) -> bool {
        packages::may_be_added_to(resolver, namespaces, text)
    }

    fn has_unseen_imports(&self, path: &str) -> bool {
        path.ends_with(".kts")
    }

    fn add_entries(&self, path: &str, facts: &Facts, dialect: &Dialect, entries: &mut Vec<(Name, DefId)>) {
        interop::add_facade_members(path, facts, dialect, entries);
    }

    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        interop::respell(resolver, file, expr, found)
    }

    fn takes_null(&self, resolver: &Resolver, file: FileId, ty: Ty) -> bool {
        !is_kotlin(resolver.dialect(file)) || !matches!(resolver.types[ty], Type::Instance { .. } | Type::Function(_))
    }

    fn do_clash(&self, resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
        resolver.is_declared_twice(one, other)
    }

    fn may_make(&self, resolver: &mut Resolver, holder: DefRef, text: &str) -> bool {
        resolver.dialect(holder.file).is_unchecked || lombok::may_make(resolver.facts(holder.file), holder.id, text)
    }

    fn may_change_modifiers(&self, resolver: &mut Resolver, holder: DefRef) -> bool {
        lombok::may_change_modifiers(resolver.facts(holder.file), holder.id)
    }
}

fn is_kotlin(dialect: &Dialect) -> bool {
    dialect.smart_casts
}
