//! Values whose type is plainly not the one that their place calls for.
//!
//! Invariant: two types clash only if nothing could turn one into the other, and a clash is a fault only if both are
//! known for sure. It is tested first, since it is cheap and rare.

use naksh_model::{
    Certainty, Conversion, DefKind, Expr, ExprId, Fault, FaultKind, FileId, Flags, LangItem, LiteralKind, Name,
    SymbolKey,
};

use crate::resolver::Resolver;
use crate::resolver::lineage::Lineage;
use crate::resolver::types::{DefRef, Outside, Ty, Type};

impl Resolver<'_> {
    /// Results, initialisers and assignments.
    pub(super) fn check_types(&mut self, faults: &mut Vec<Fault>) {
        let facts = self.facts(self.home);
        if !self.rules(self.home).checks_types || facts.has_syntax_errors {
            return;
        }
        for conversion in &facts.conversions {
            let Some(wanted) = self.type_called_for(conversion) else { continue };
            let Some(given) = self.clashing_value(wanted, conversion.given) else { continue };
            if self.may_be_small_constant(wanted, given) || !self.is_place_sure(conversion.wanted) {
                continue;
            }
            let wanted = self.type_text(wanted, self.home);
            faults.push(Fault {
                span: conversion.span,
                line: conversion.line,
                within: SymbolKey::FILE,
                name: "".into(),
                kind: FaultKind::WrongType { wanted, given: self.given_text(conversion.given, given) },
                certainty: Certainty::Proven,
            });
        }
    }

    fn type_called_for(&mut self, conversion: &Conversion) -> Option<Ty> {
        let facts = self.facts(self.home);
        // A loop may cast each element to the type of its variable.
        if facts.final_name(conversion.given) == Some(LangItem::Item.text()) && !self.is_library_exact() {
            return None;
        }
        let wanted = self.value(self.home, conversion.wanted);
        let Expr::Expected { call, .. } = facts[conversion.wanted] else { return Some(wanted) };
        let Expr::Def(function) = facts[call] else { return None };
        let function = &facts[function];
        if function.name.is_none() || function.flags.intersects(Flags::GENERATOR | Flags::LAMBDA) {
            return None;
        }
        if !function.flags.contains(Flags::ASYNC) || self.class_rules().is_some_and(|rules| rules.async_colours_callers)
        {
            return Some(wanted);
        }
        self.declared_member(wanted, LangItem::Awaited.name())
    }

    fn is_place_sure(&mut self, place: ExprId) -> bool {
        match self.facts(self.home)[place] {
            Expr::Instance(_) | Expr::Expected { .. } => true,
            _ => {
                let variable = self.only_meaning(place);
                variable.is_some_and(|hit| self.def(hit.def).flags.contains(Flags::TYPED)) && self.is_type_sure(place)
            }
        }
    }

    fn may_be_small_constant(&mut self, wanted: Ty, given: Ty) -> bool {
        let Type::Instance { def, .. } = self.types[wanted] else { return false };
        let small = &self.dialect(self.home).library.takes_constants;
        self.world.is_prelude(def.file) && small.has(self.spelling(def)) && self.boxed(given).is_some()
    }

    /// The type of `value`, if it is sure and cannot stand where `wanted` is called for.
    pub(super) fn clashing_value(&mut self, wanted: Ty, value: ExprId) -> Option<Ty> {
        let facts = self.facts(self.home);
        match facts[value] {
            Expr::Labelled { value, .. } => return self.clashing_value(wanted, value),
            Expr::Literal { kind: LiteralKind::Null, .. } => return self.boxed(wanted).map(|_| Ty::NOTHING),
            // Numbers in the arms of a choice are converted to one another first.
            Expr::Union(arms) if self.is_library_exact() && self.boxed(wanted).is_none() => {
                return facts[arms].iter().find_map(|&arm| {
                    let given = self.deeper(|this| this.clashing_value(wanted, arm))??;
                    (self.boxed(given).is_none() && self.unboxed(given).is_none()).then_some(given)
                });
            }
            _ => {}
        }
        let given = self.value(self.home, value);
        let given = self.without_this(given);
        let is_wrong = self.types_clash(wanted, given)
            && self.is_type_sure(value)
            && (!self.may_be_smart_cast(value, given) || self.are_disjoint(wanted, given));
        is_wrong.then_some(given)
    }

    /// Whether no value can be of both types, given that `given` is no `wanted`.
    fn are_disjoint(&mut self, wanted: Ty, given: Ty) -> bool {
        let is_class = |ty: Ty| match self.types[ty] {
            Type::Instance { def, .. } => self.def(def).kind != DefKind::Interface,
            _ => false,
        };
        is_class(wanted) && is_class(given) && self.types_clash(given, wanted)
    }

    /// Whether no value of type `given` can stand where `wanted` is called for.
    pub(super) fn types_clash(&mut self, wanted: Ty, given: Ty) -> bool {
        if wanted == given {
            return false;
        }
        let is_exact = self.is_library_exact();
        match (self.types.get(wanted), self.types.get(given)) {
            (Type::Instance { .. }, Type::Instance { .. }) => {
                let converted = match (self.boxed(wanted), self.boxed(given)) {
                    (None, Some(boxed)) => boxed,
                    (Some(_), None) => self.unboxed(given).unwrap_or(given),
                    _ => given,
                };
                self.deeper(|this| this.instances_clash(wanted, converted)).unwrap_or(false)
            }
            (Type::Instance { .. }, Type::Nothing) | (Type::Nothing, Type::Instance { .. }) => is_exact,
            (Type::Instance { def, .. }, Type::Outside(Outside::Value(Some(name)) | Outside::Holder(Some(name)))) => {
                is_exact && self.is_final_type(def) && self.name_of(def) != Some(name)
            }
            (Type::Outside(Outside::Value(Some(name)) | Outside::Holder(Some(name))), Type::Instance { def, .. }) => {
                is_exact && self.name_of(def) != Some(name) && !self.may_derive_from_outside(given, name)
            }
            (Type::Outside(Outside::Value(Some(one))), Type::Outside(Outside::Value(Some(other)))) => {
                let unrelated = &self.dialect(self.home).library.unrelated;
                unrelated.has_name(one) && unrelated.has_name(other)
            }
            _ => false,
        }
    }

    fn may_derive_from_outside(&mut self, ty: Ty, base: Name) -> bool {
        let lineage = self.lineage(ty);
        let dialect = self.dialect(self.home);
        if dialect.library.implied_bases.has_name(base) || !self.has_only_inert_outside(&lineage) {
            return true;
        }
        let is_final = lineage.ancestors.first().is_some_and(|own| self.is_final_type(own.def));
        lineage.ancestors.iter().any(|ancestor| {
            let is_inert = dialect.inert_bases.iter().any(|inert| inert == self.spelling(ancestor.def));
            // The prelude gives all the bases only of its final types.
            let is_listed = is_inert || is_final && self.world.is_prelude(lineage.ancestors[0].def.file);
            self.name_of(ancestor.def) == Some(base) || self.world.is_prelude(ancestor.def.file) && !is_listed
        })
    }

    fn has_only_inert_outside(&self, lineage: &Lineage) -> bool {
        let inert = &self.dialect(self.home).inert_bases;
        let is_inert = |name: &Option<Name>| inert.iter().any(|base| *name == Some(Name::of(base)));
        !lineage.has_unknown && lineage.outside.iter().all(is_inert)
    }

    fn instances_clash(&mut self, wanted: Ty, given: Ty) -> bool {
        let Type::Instance { def, args, .. } = self.types.get(wanted) else { return false };
        let Type::Instance { def: own, .. } = self.types[given] else { return false };
        if self.dialect(def.file).root_type.as_deref() == Some(self.spelling(def)) {
            return false;
        }
        let lineage = self.lineage(given);
        // A namesake may be a copy of the type in another project, of which we have taken the wrong one.
        if let Some(ancestor) = lineage.ancestors.iter().find(|it| self.name_of(it.def) == self.name_of(def)) {
            let Type::Instance { args: given_args, .. } = self.types.get(ancestor.ty) else { return false };
            let is_one_way = self.is_library_exact() || ancestor.distance == 0;
            // Variance is not recorded, so only arguments that are unrelated count.
            return is_one_way
                && args.len() == given_args.len()
                && args.iter().zip(&*given_args).any(|(&a, &b)| self.types_clash(a, b) && self.types_clash(b, a));
        }
        let above = self.lineage(wanted);
        if lineage.has_unknown || !self.is_plainly_declared(&lineage) || !self.is_plainly_declared(&above) {
            return false;
        }
        if self.world.is_prelude(def.file) {
            return self.clashes_with_standard(def, own, &lineage);
        }
        let is_nominal = match self.def(def).kind {
            DefKind::Class | DefKind::Struct | DefKind::Enum => !self.rules(def.file).is_structural,
            DefKind::Interface => self.class_rules().is_some(),
            _ => false,
        };
        // A literal may stand for a case of an enum, or for a type that conforms to a standard protocol.
        let takes_literals = self.def(def).kind == DefKind::Enum || above.has_unknown || !above.outside.is_empty();
        if !is_nominal || self.world.is_prelude(own.file) && !self.is_library_exact() && takes_literals {
            return false;
        }
        // A base that is not in the workspace may be made by the build, and derive from one that is.
        self.is_final_type(def) || lineage.outside.iter().all(|&name| self.outside_members(name).is_some())
    }

    /// Whether all of a lineage is in the language of this file, was parsed, and declares no conversion.
    fn is_plainly_declared(&self, lineage: &Lineage) -> bool {
        lineage.ancestors.iter().all(|ancestor| {
            self.is_readable(ancestor.def) && self.declared_by(ancestor.def, LangItem::Convert.name()).is_none()
        })
    }

    fn clashes_with_standard(&self, wanted: DefRef, given: DefRef, lineage: &Lineage) -> bool {
        if self.is_library_exact() {
            return self.is_final_type(wanted) || self.has_only_inert_outside(lineage);
        }
        let Some(group) = self.scalar_group(wanted) else { return false };
        if self.world.is_prelude(given.file) {
            return self.scalar_group(given) != Some(group);
        }
        let is_nominal = matches!(self.def(given).kind, DefKind::Class | DefKind::Struct | DefKind::Interface);
        is_nominal && lineage.outside.iter().all(|&name| self.outside_members(name).is_some())
    }

    pub fn scalar_group(&self, def: DefRef) -> Option<usize> {
        let groups = &self.dialect(def.file).library.scalars;
        groups.iter().position(|group| self.world.is_prelude(def.file) && group.has(self.spelling(def)))
    }

    pub(super) fn given_text(&self, value: ExprId, given: Ty) -> Box<str> {
        match self.facts(self.home)[value] {
            Expr::Literal { kind: LiteralKind::Null, .. } => "null".into(),
            _ => self.type_text(given, self.home),
        }
    }

    /// `file` is where it is written, which has the names of the types from outside.
    pub(super) fn type_text(&self, ty: Ty, file: FileId) -> Box<str> {
        match &self.types[ty] {
            Type::Nothing => "void".into(),
            Type::Param(def) => self.spelling(*def).into(),
            Type::Instance { def, args, .. } => {
                let name = match self.spelling(*def) {
                    "" => "an anonymous class",
                    name if self.world.is_prelude(def.file) => name.trim_start_matches('_'),
                    name => name,
                };
                let args: Vec<Box<str>> = args.iter().map(|&arg| self.type_text(arg, file)).collect();
                if args.is_empty() { name.into() } else { format!("{name}<{}>", args.join(", ")).into() }
            }
            Type::Outside(Outside::Value(Some(name)) | Outside::Holder(Some(name))) => {
                let mut texts = self.facts(file).names.texts();
                texts.find(|text| Name::of(text) == *name).unwrap_or("a type of a library").into()
            }
            _ => "?".into(),
        }
    }
}
