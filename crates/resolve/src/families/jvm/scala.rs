//! Scala, which shares its packages with Java. A class and an object of one name are companions.

use naksh_model::{Certainty, DefKind, Doubt, Expr, ExprId, FileId, Flags, Name, Space, Use};
use smallvec::smallvec;

use super::packages;
use crate::families::{Family, Rules};
use crate::publish::Publication;
use crate::resolver::calls::Call;
use crate::resolver::scopes::prefer;
use crate::resolver::types::{Group, Hit};
use crate::resolver::{Meaning, Resolver, Sense};

pub(in crate::families) struct Scala;

impl Family for Scala {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            lambdas_implement_interfaces: true,
            variadics_come_last: true,
            numbers_adapt: true,
            unpacks_parameters: true,
            globs_come_in_order: true,
            extensions_come_by_name: true,
            receivers_are_named: true,
            naming_calls: true,
            call_method: Some("apply"),
            ..Rules::PLAIN
        }
    }

    fn publish(&self, publication: &mut Publication) {
        packages::publish(publication);
    }

    /// Of two companions, a type means the class and a value the object. An import means both.
    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let (Expr::Name { space, .. } | Expr::Member { space, .. }) = resolver.facts(file)[expr] else { return None };
        let [Sense::Defs(group)] = &found[..] else { return resolver.as_inherited(file, expr, found) };
        let mut group = group.clone();
        match space {
            Space::Type => prefer(&mut group, |hit| !is_object(resolver, hit)),
            Space::Value => {
                prefer(&mut group, |hit| is_object(resolver, hit));
                prefer(&mut group, |hit| resolver.def(hit.def).params().is_empty());
                let nearest = group.iter().map(|hit| hit.level).min();
                group.retain(|hit| Some(hit.level) == nearest);
                if group.iter().filter(|hit| resolver.def(hit.def).kind == DefKind::Function).count() > 1 {
                    return Some(smallvec![Sense::Doubt(Doubt::Ambiguous)]);
                }
            }
            _ => group.sort_by_key(|hit| !is_object(resolver, hit)),
        }
        Some(smallvec![Sense::Defs(group)])
    }

    /// `Name(a)` runs the `apply` of the object, or else constructs the class.
    fn dispatch(
        &self,
        resolver: &mut Resolver,
        file: FileId,
        callee: ExprId,
        args: &[ExprId],
        named: Meaning,
    ) -> Meaning {
        let [Sense::Defs(group)] = &named[..] else { return named };
        let Some(object) = group.iter().copied().find(|hit| is_object(resolver, hit)) else { return named };
        if matches!(
            resolver.facts(file)[callee],
            Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
        ) {
            return named;
        }
        let classes: Group = group.iter().copied().filter(|hit| !is_object(resolver, hit)).collect();
        let instance = resolver.instance(object.def, &[]);
        let mut applies = match resolver.own_member(instance, Name::of("apply"), Space::Callee).pop() {
            Some(Sense::Defs(applies)) => applies,
            _ => Group::new(),
        };
        let call = Call { file, args, constructs: false };
        applies.retain(|hit| resolver.match_arguments(call, *hit).is_some());
        if applies.is_empty() {
            return if classes.is_empty() { named } else { smallvec![Sense::Defs(classes)] };
        }
        // A case class, which the rules mark as a record of fields, has an `apply` that no source declares.
        let is_rival = |hit: &Hit| {
            resolver.def(hit.def).flags.contains(Flags::FIELD) && resolver.match_arguments(call, *hit).is_some()
        };
        let runs = if classes.iter().any(is_rival) { Sense::Doubt(Doubt::Ambiguous) } else { Sense::Defs(applies) };
        smallvec![Sense::Defs(smallvec![object]), runs]
    }

    /// Arguments may be tupled, implied or converted unasked.
    fn certainty_of_misfit(&self, _: &mut Resolver, _: &Use, _: Hit, _: Certainty) -> Option<Certainty> {
        None
    }
}

fn is_object(resolver: &Resolver, hit: &Hit) -> bool {
    resolver.def(hit.def).flags.contains(Flags::SINGLETON)
}
