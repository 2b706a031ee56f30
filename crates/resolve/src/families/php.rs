//! PHP. Names are found through their namespace, whichever file is included.

use naksh_model::{Certainty, DefKind, Expr, ExprId, Facts, FileId, Flags, LinkKind, Name, ScopeId, Space, Use};

use super::{Family, Rules};
use crate::checks::{Basic, Lack, Mismatch};
use crate::modules::Target;
use crate::publish::{self, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit};

const OF_ENUMS: [&str; 5] = ["cases", "from", "tryFrom", "name", "value"];

pub(super) struct Php;

impl Family for Php {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            must_implement: true,
            namespaces_apart: true,
            containers_are_untyped: true,
            passing_is_exact: true,
            checks_annotations: true,
            members_come_from_anywhere: true,
            private_stays_in_type: true,
            ..Rules::PLAIN
        }
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        resolver.included_file(file, specifier, false)
    }

    /// The files that declare types directly in each namespace.
    fn publish(&self, publication: &mut Publication) {
        let Publication { path, facts, dialect, .. } = *publication;
        for id in facts.def_ids().filter(|&id| facts[id].kind.has_members() && facts.is_top(facts[id].scope)) {
            if let Some((namespace, name)) =
                publish::namespace(path, facts, dialect, facts[id].scope).zip(facts.name_of(id))
            {
                publication.add(Table::Package.entry(namespace), name.short() | 1);
            }
        }
    }

    fn names_in_namespace<'w>(&self, resolver: &mut Resolver<'w>, namespace: Name) -> Vec<&'w str> {
        let mut names = Vec::new();
        for &file in resolver.publishers(Table::Package.entry(namespace)) {
            let facts = resolver.facts(file);
            let types = facts.def_ids().filter(|&id| facts[id].kind.has_members());
            let own = types.filter(|&id| resolver.namespace_of(file, facts[id].scope) == Some(namespace));
            names.extend(own.map(|id| resolver.spelling(DefRef { file, id })));
        }
        names
    }

    /// A namespace that holds our types, under the same vendor's name as the file that asks, is taken to be all ours.
    fn certainty_of_missing_in_namespace(
        &self,
        resolver: &mut Resolver,
        mention: &Use,
        namespace: Name,
    ) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        let head = resolver.head_of(mention);
        let is_qualifier = match mention.kind {
            LinkKind::Import => {
                let alias = facts.defs.iter().find(|def| def.value == Some(head)).and_then(|def| def.name);
                let is_it = |object: ExprId| {
                    object == head
                        || matches!(facts[object], Expr::Name { name, space: Space::Any, .. } if Some(name) == alias)
                };
                facts.exprs.iter().any(|expr| matches!(*expr, Expr::Member { object, .. } if is_it(object)))
            }
            _ => matches!(facts[head], Expr::Member { space: Space::Any, .. }),
        };
        let is_ours = first_part(facts, head)
            .is_some_and(|vendor| facts.defs_named(ScopeId::FILE, vendor).any(|id| facts[id].kind == DefKind::Module));
        let is_type = looks_like_type(facts.names.text(mention.name));
        let is_proven =
            is_type && is_ours && !is_qualifier && !resolver.publishers(Table::Package.entry(namespace)).is_empty();
        is_proven.then_some(Certainty::Proven)
    }

    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        let Expr::Name { scope, space, .. } = facts[resolver.head_of(mention)] else { return None };
        let text = facts.names.text(mention.name);
        // Unlike a function or a constant, a type is never sought outside the file's namespace.
        let is_in_namespace = facts.scope_chain(scope).any(|scope| scope != ScopeId::FILE && facts.is_top(scope));
        let is_proven = match text.starts_with('$') {
            true => !facts.is_top(scope) && is_only_a_receiver(facts, mention),
            false => space == Space::Type && is_in_namespace && looks_like_type(text),
        };
        is_proven.then_some(Certainty::Proven)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        let is_call = lack.mention.kind == LinkKind::Call;
        let is_constant = lack.via_class && lack.text.starts_with(char::is_uppercase);
        let magic: &[&str] = match (is_call, is_constant) {
            (true, _) => &["__call", "__callStatic"],
            (false, false) => &["__get"],
            (false, true) => &[],
        };
        let may_have = |resolver: &mut Resolver, _: DefRef, lineage: &_| {
            // The names of methods are not case-sensitive.
            let names = resolver.member_names(lineage);
            names.iter().any(|name| {
                magic.contains(name) || name.eq_ignore_ascii_case(lack.text) && (is_call || *name == lack.text)
            }) || !resolver.is_known_whole(lineage)
                || lineage.ancestors.iter().any(|ancestor| resolver.def(ancestor.def).flags.contains(Flags::INCOMPLETE))
        };
        let kind = resolver.def(lack.owner).kind;
        let is_of_enum = OF_ENUMS.contains(&lack.text) && matches!(kind, DefKind::Enum | DefKind::Interface);
        let is_own = resolver.is_receiver(lack.object);
        let is_lent = is_own && (kind == DefKind::Trait || resolver.is_in_closure(lack.mention.at));
        if is_of_enum
            || is_lent
            || lack.mention.kind == LinkKind::Write
            || may_have(resolver, lack.owner, &lack.lineage)
        {
            return None;
        }
        let may_be_added = !is_call && !is_constant && resolver.is_assigned_anywhere(lack.text);
        let may_be_other = !resolver.is_sure(resolver.home, lack.object)
            || resolver.had_before_narrowing(lack.object, Name::of(lack.text))
            || !resolver.names_class(lack.object) && resolver.has_descendant(lack.owner, may_have);
        (!may_be_added && !may_be_other && !resolver.is_quoted_here(lack.text)).then_some(Certainty::Proven)
    }

    fn certainty_of_misfit(&self, resolver: &mut Resolver, call: &Use, callee: Hit, _: Certainty) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        let Expr::Call { args, .. } = facts[call.expr] else { return None };
        let callees = resolver.callees(resolver.home, call.expr);
        // More arguments than parameters are no error, and `func_get_args` may read them.
        let mismatches = resolver.mismatches(&facts[args], &resolver.slots(callee));
        let mut is_proven = callees.is_single() && !mismatches.iter().any(|it| matches!(it, Mismatch::TooMany { .. }));
        is_proven &= match facts[resolver.head_of(call)] {
            _ if !callees.named_types.is_empty() => true,
            Expr::Name { name, .. } => resolver.name_of(callee.def) == Some(facts.names.name(name)),
            Expr::Member { object, .. } => {
                let receiver = resolver.value(resolver.home, object);
                let class = resolver.class_behind(receiver);
                resolver.is_sure(resolver.home, object)
                    && class.is_none_or(|class| !resolver.may_run_other(object, class, callee))
            }
            _ => false,
        };
        Some(if is_proven { Certainty::Proven } else { Certainty::IfOnceSound })
    }

    /// Scalars convert to one another, unless a file asks for strict types. `false` is a type that the rules read as null.
    fn basic_type(&self, name: &str) -> Option<Basic> {
        match name {
            "string" | "int" | "float" | "bool" | "a string" | "a number" => Some(Basic::Text),
            "array" => Some(Basic::Map),
            _ => None,
        }
    }

    fn is_nominal_class(&self, _: &mut Resolver, _: DefRef) -> bool {
        true
    }

    fn has_only_known_bases(&self, resolver: &mut Resolver, class: DefRef) -> bool {
        let instance = resolver.instance(class, &[]);
        let lineage = resolver.lineage(instance);
        resolver.is_known_whole(&lineage) && resolver.declaration_in(&lineage, Name::of("__toString")).is_none()
    }

    fn certainty_of_overriding_nothing(&self, resolver: &mut Resolver, method: DefRef) -> Option<Certainty> {
        // A trait's method overrides one of the class that uses it.
        let is_lent = resolver.def(resolver.container(method)?).kind == DefKind::Trait;
        (!is_lent && !resolver.may_override_unseen(method)).then_some(Certainty::Proven)
    }

    /// A trait's method may be taken under another name, and names of methods are not case-sensitive.
    fn must_declare(&self, resolver: &mut Resolver, class: DefRef, method: &str) -> bool {
        let instance = resolver.instance(class, &[]);
        let lineage = resolver.lineage(instance);
        !lineage.ancestors.iter().any(|ancestor| resolver.def(ancestor.def).flags.contains(Flags::INCOMPLETE))
            && !resolver.member_names(&lineage).iter().any(|name| *name != method && name.eq_ignore_ascii_case(method))
    }

    fn abstract_part(&self, resolver: &mut Resolver, class: DefRef) -> Option<DefRef> {
        let def = resolver.def(class);
        let is_no_class = matches!(def.kind, DefKind::Interface | DefKind::Trait | DefKind::Enum);
        (is_no_class || def.flags.contains(Flags::ABSTRACT)).then_some(class)
    }
}

fn looks_like_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// `A` of `\A\B\C`.
fn first_part(facts: &Facts, mut path: ExprId) -> Option<Name> {
    while let Expr::Member { object, name, .. } = facts[path] {
        if facts[object] == Expr::Root {
            return Some(facts.names.name(name));
        }
        path = object;
    }
    None
}

/// Anywhere else a variable may come into being: as an argument by reference, a `global`, or an array that is added to.
fn is_only_a_receiver(facts: &Facts, variable: &Use) -> bool {
    let first = facts.uses.partition_point(|mention| mention.at < variable.at);
    let is_beside = |mention: &&Use| mention.within == variable.within;
    let before = facts.uses[..first].iter().rev().take_while(is_beside);
    let around: Vec<&Use> = before.chain(facts.uses[first..].iter().take_while(is_beside)).collect();
    let object_of = |mention: &Use| {
        let head = if let Expr::Call { callee, .. } = facts[mention.expr] { callee } else { mention.expr };
        if let Expr::Member { object, .. } = facts[head] { Some(object) } else { None }
    };
    around.iter().all(|mention| match facts.names.text(mention.name) {
        "extract" | "eval" => false,
        _ => mention.name != variable.name || around.iter().any(|other| object_of(other) == Some(mention.expr)),
    })
}
