//! Plain mismatches of type, and wrong numbers of type arguments, in languages where nothing converts unasked.
//!
//! References and pointers are not told from what they point to, so only types that differ in their kind are compared.

use naksh_model::{Counted, DefKind, Expr, ExprId, Fault, FaultKind, Flags, LinkKind, LiteralKind, Space, Span, Use};
use rustc_hash::{FxHashMap, FxHashSet};

use super::results::Miscount;
use crate::resolver::types::{DefRef, Hit, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// What a family knows for sure about a type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    /// A built-in type of numbers, by the one name that stands for all its spellings.
    Number(&'static str),
    Text,
    Truth,
    /// A struct, an enum or a container, as an instance.
    Named(Ty),
    /// A type of its own that takes the literals and the unnamed types which the one beneath takes.
    Defined {
        ty: Ty,
        beneath: Ty,
    },
    Tuple(Ty),
}

impl<'w> Resolver<'w> {
    pub(super) fn check_nominal_types(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        if !self.rules(file).is_nominal {
            return;
        }
        for place in &facts.conversions {
            let wanted = self.value(file, place.wanted);
            if let Some(given) = self.mismatch(wanted, place.given)
                && self.is_grounded(place.wanted)
                && !faults.iter().any(|fault| fault.line == place.line)
            {
                faults.push(self.mismatch_at(place.span, place.line, "", given, wanted));
            }
        }
        for call in facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call) {
            self.check_argument_sorts(call, faults);
        }
        self.check_type_argument_counts(faults);
    }

    fn check_argument_sorts(&mut self, call: &Use, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        let Expr::Call { args, .. } = facts[call.expr] else { return };
        let args = &facts[args];
        let callees = self.callees(file, call.expr);
        let Some(callee) = callees.functions().next().or_else(|| callees.made()?.1) else { return };
        let is_plain = callees.is_single() && callees.misfit.is_none() && !self.world.is_prelude(callee.def.file);
        if !is_plain || args.iter().any(|&arg| facts[arg] == Expr::Spread) || self.has_alternatives(call, callee) {
            return;
        }
        for (index, &arg) in args.iter().enumerate() {
            let Some(param) = self.parameter_at(callee, index) else { return };
            let wanted = self.argument_type(param);
            let wanted = self.substitute(wanted, callee.env);
            if let Some(given) = self.mismatch(wanted, arg)
                && self.family(file).is_surely_meant(self, call, callee.def)
            {
                let place =
                    facts.uses.iter().find(|mention| mention.expr == arg && arg != ExprId::UNKNOWN).unwrap_or(call);
                let name = format!("argument {} of {}", index + 1, facts.names.text(call.name));
                faults.push(self.mismatch_at(place.span(), place.line, &name, given, wanted));
            }
        }
    }

    /// Another implementation of the same trait, or a function for another system, may take other types.
    fn has_alternatives(&mut self, call: &Use, callee: Hit) -> bool {
        let is_for_base =
            |holder: DefRef| self.def(holder).kind == DefKind::Extension && !self.def(holder).bases().is_empty();
        let is_optional = |&id: &_| self.def(callee.def.sibling(id)).flags.contains(Flags::OPTIONAL);
        if self.container(callee.def).is_some_and(is_for_base) || self.def(callee.def).params().iter().any(is_optional)
        {
            return true;
        }
        let takes_receiver_first = !callee.is_bound
            && !self.names_its_receiver(callee.def)
            && self.container(callee.def).is_some_and(|holder| self.def(holder).kind == DefKind::Interface);
        takes_receiver_first
            || matches!(&self.meaning(self.home, self.head_of(call), Space::Any)[..], [Sense::Defs(group)] if group.len() > 1)
    }

    fn mismatch_at(&mut self, span: Span, line: u32, name: &str, given: String, wanted: Ty) -> Fault {
        let kind = FaultKind::WrongType { given: given.into(), wanted: self.sort_name(wanted).into() };
        let mut fault = self.fault_at(span, line, name, kind);
        // An alias may name another type in each build, and inference has taken the first.
        if !self.family(self.home).is_in_every_build(self, span.start) {
            fault.certainty = fault.certainty.max(naksh_model::Certainty::IfOnceSound);
        }
        fault
    }

    /// The name of the type of `given`, if that surely is not `wanted`.
    fn mismatch(&mut self, wanted: Ty, given: ExprId) -> Option<String> {
        let (file, family) = (self.home, self.family(self.home));
        let mut sort = family.sort_of(self, wanted)?;
        if let Expr::Literal { kind, .. } = self.facts(file)[given] {
            if let Sort::Defined { beneath, .. } = sort {
                sort = family.sort_of(self, beneath)?;
            }

            let (name, fits) = match (kind, sort) {
                (_, Sort::Defined { .. }) => return None,
                (LiteralKind::String, Sort::Named(ty)) => ("a string", family.is_written_as_string(self, ty)),
                (LiteralKind::String, _) => ("a string", sort == Sort::Text),
                (LiteralKind::Number, _) => ("a number", matches!(sort, Sort::Number(_))),
                (LiteralKind::Boolean, _) => ("a boolean", sort == Sort::Truth),
                _ => return None,
            };
            return (!fits).then(|| name.to_owned());
        }
        let ty = self.value(file, given);
        (self.differs(wanted, ty) && self.is_grounded(given)).then(|| self.sort_name(ty))
    }

    pub(super) fn differs(&mut self, wanted: Ty, given: Ty) -> bool {
        let family = self.family(self.home);
        if wanted == given || !self.spend() {
            return false;
        }
        let Some(one) = family.sort_of(self, wanted) else { return false };
        let Some(other) = family.sort_of(self, given) else { return false };
        match (one, other) {
            (Sort::Named(one), Sort::Named(other)) | (Sort::Tuple(one), Sort::Tuple(other)) => {
                self.parts_differ(one, other)
            }
            (Sort::Defined { ty: one, .. }, Sort::Defined { ty: other, .. }) => self.parts_differ(one, other),
            (Sort::Defined { beneath, .. }, Sort::Named(named))
            | (Sort::Named(named), Sort::Defined { beneath, .. }) => {
                self.deeper(|this| this.differs(beneath, named)).unwrap_or(false)
            }
            (Sort::Named(named), Sort::Text) => !family.is_written_as_string(self, named),
            _ => one != other,
        }
    }

    fn parts_differ(&mut self, one: Ty, other: Ty) -> bool {
        let (parts, others) = match (self.types.get(one), self.types.get(other)) {
            (Type::Instance { def, args, .. }, Type::Instance { def: other, args: others, .. }) if def == other => {
                (args, others)
            }
            (Type::Tuple(parts), Type::Tuple(others)) if parts.len() == others.len() => (parts, others),
            _ => return true,
        };
        parts.iter().zip(&*others).any(|(&part, &other)| self.differs(part, other))
    }

    fn sort_name(&mut self, ty: Ty) -> String {
        let sort = self.family(self.home).sort_of(self, ty);
        let ty = match sort {
            None => return "_".into(),
            Some(Sort::Number(name)) => return name.into(),
            Some(Sort::Text) => return "a string".into(),
            Some(Sort::Truth) => return "bool".into(),
            Some(Sort::Named(ty) | Sort::Tuple(ty) | Sort::Defined { ty, .. }) => ty,
        };
        let (name, parts) = match self.types.get(ty) {
            Type::Instance { def, args, .. } => (self.spelling(def).trim_start_matches("__"), args),
            Type::Tuple(parts) => ("", parts),
            _ => return "_".into(),
        };
        let parts: Vec<String> = parts.iter().map(|&part| self.sort_name(part)).collect();
        match name {
            "" => format!("({})", parts.join(", ")),
            _ if parts.is_empty() => name.into(),
            _ => format!("{name}<{}>", parts.join(", ")),
        }
    }

    fn check_type_argument_counts(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut given: FxHashMap<ExprId, usize> = FxHashMap::default();
        // Before a member, in a literal and in a pattern, the arguments may be left to inference.
        let mut inferred: FxHashSet<ExprId> = FxHashSet::default();
        for &expr in &facts.exprs {
            match expr {
                Expr::Apply { base, args } => _ = given.insert(base, facts[args].len()),
                Expr::Member { object, .. } => _ = inferred.insert(object),
                Expr::Keyed { value, .. } => {
                    if let Expr::Instance(written) = facts[value] {
                        inferred.insert(written);
                    }
                }
                _ => {}
            }
        }
        for mention in facts.uses.iter().filter(|mention| mention.kind != LinkKind::Import) {
            let head = self.head_of(mention);
            let is_type =
                matches!(facts[head], Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. });
            let count = given.get(&head).copied();
            if count.is_none() && (!is_type || inferred.contains(&head)) {
                continue;
            }
            let meaning = self.meaning(file, head, Space::Any);
            let [Sense::Defs(group)] = &meaning[..] else { continue };
            let [Hit { def: named, .. }] = group[..] else { continue };
            let (def, count) = (self.def(named), count.unwrap_or(0));
            let is_required = |&&id: &&_| !self.def(named.sibling(id)).flags.contains(Flags::OPTIONAL);
            let (least, most) = (def.generics().iter().filter(is_required).count(), def.generics().len());
            let has = match def.kind {
                DefKind::Struct | DefKind::Enum | DefKind::Interface | DefKind::Type | DefKind::Trait
                    if count < least =>
                {
                    least
                }
                // The associated types of a trait are given among its arguments.
                DefKind::Struct | DefKind::Enum | DefKind::Interface | DefKind::Type | DefKind::Function
                    if count > most =>
                {
                    most
                }
                _ => continue,
            };
            let family = self.family(file);
            if !self.world.is_prelude(named.file)
                && family.is_as_written(self, named)
                && family.is_surely_meant(self, mention, named)
            {
                let miscount = Miscount { name: self.spelling(named), of: Counted::TypeArguments, has, wanted: count };
                faults.push(self.miscount_at(mention.span(), mention.line, miscount));
            }
        }
    }
}
