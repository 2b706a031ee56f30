//! C#: namespaces, and the `global using` lines that hold in every file.

use std::cmp::Reverse;

use naksh_model::{Def, DefKind, Expr, ExprId, Facts, FileId, Flags, Name, ScopeId, Space};
use smallvec::smallvec;

use super::{Family, Rules};
use crate::checks::ClassRules;
use crate::paths;
use crate::publish::{Publication, Table};
use crate::resolver::types::{Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

pub(super) struct Dotnet;

impl Family for Dotnet {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            has_globals: true,
            has_project_globs: true,
            extensions_come_by_namespace: true,
            calls_pass_over_misfits: true,
            generics_fit_exactly: true,
            numbers_adapt: true,
            unpacks_parameters: true,
            must_implement: true,
            checks_types: true,
            ..Rules::PLAIN
        }
    }

    fn class_rules(&self) -> Option<&ClassRules> {
        Some(&ClassRules {
            extensions_take_calls: true,
            runs_base_constructor: true,
            checks_static_calls: true,
            statics_need_type: true,
            overrides_say_so: true,
            methods_are_closed: true,
            overrides_keep_access: true,
            ..ClassRules::PLAIN
        })
    }

    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let facts = resolver.facts(file);
        match facts[expr] {
            Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. } => {
                attribute_class(resolver, file, expr)
            }
            Expr::Member { object, name, .. } if !matches!(found.first(), Some(Sense::Defs(_))) => {
                let (ty, text) = (resolver.value(file, object), facts.names.text(name));
                let owner = resolver.class_behind(ty)?;
                if self.takes_null(resolver, file, ty) {
                    return None;
                }
                // Our types do not show the `Nullable` around a struct.
                if text == "Value" && resolver.is_optional(file, object) != Some(false) {
                    return Some(smallvec![Sense::Value(ty)]);
                }
                let sort = if resolver.def(owner).kind == DefKind::Enum { "__enum" } else { "__struct" };
                resolver.is_given_to(sort, text).then(|| smallvec![Sense::Value(Ty::UNKNOWN)])
            }
            _ => None,
        }
    }

    fn takes_null(&self, resolver: &Resolver, _: FileId, ty: Ty) -> bool {
        let Type::Instance { def, .. } = resolver.types[ty] else { return true };
        !matches!(resolver.def(def).kind, DefKind::Struct | DefKind::Enum)
    }

    /// An explicit implementation is reached only through its interface.
    fn is_called_by_name(&self, method: &Def) -> bool {
        !method.flags.contains(Flags::FILE_LOCAL)
    }

    fn publish(&self, publication: &mut Publication) {
        if publication.facts.globs.iter().any(|glob| glob.flags.contains(Flags::EXPORTED)) {
            let digest = publication.digester.globs();
            publication.add(Table::project_globs(), digest);
        }
    }

    /// A project file can add a `using` too.
    fn declares_globals(&self, _: &Facts) -> bool {
        true
    }

    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        let own = resolver.path(file);
        let mut files = resolver.publishers(Table::project_globs()).to_vec();
        files.sort_by_key(|&other| (Reverse(paths::closeness(own, resolver.path(other))), resolver.path(other)));
        for other in files {
            let found = resolver.in_globs(other, ScopeId::FILE, name, space, false, &mut Vec::new());
            if !found.is_empty() {
                return found;
            }
        }
        Meaning::new()
    }
}

/// `[Audited]` means the class `AuditedAttribute`, if there is one.
fn attribute_class(resolver: &mut Resolver, file: FileId, expr: ExprId) -> Option<Meaning> {
    if file != resolver.home || !resolver.names_attribute(expr) {
        return None;
    }
    let facts = resolver.facts(file);
    let text = format!("{}Attribute", facts.final_name(expr)?);
    let found = match facts[expr] {
        Expr::Name { scope, .. } => type_in_scope(resolver, scope, Name::of(&text)),
        Expr::Member { object, .. } => {
            let holder = resolver.value(file, object);
            resolver.member(holder, holder, Name::of(&text), Space::Type)
        }
        _ => return None,
    };
    matches!(found.first(), Some(Sense::Defs(_))).then_some(found)
}

/// A type of the workspace by a name that the file being resolved does not spell.
fn type_in_scope(resolver: &mut Resolver, start: ScopeId, name: Name) -> Meaning {
    let file = resolver.home;
    for scope in resolver.facts(file).scope_chain(start) {
        let mut found = resolver.in_scope(file, scope, None, name, Space::Type, |_| true);
        if found.is_empty() {
            found = resolver.in_namespace_of(file, scope, name, Space::Type);
        }
        if found.is_empty() {
            found = resolver.in_globs(file, scope, name, Space::Type, true, &mut Vec::new());
        }
        if matches!(found.first(), Some(Sense::Defs(_))) {
            return found;
        }
    }
    resolver.at_root(file, name, Space::Type)
}
