//! Tells apart overloads that differ in whether they take null. Our types leave that out, so it is read from how
//! the types are written.

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, LiteralKind, Space};

use super::calls::Call;
use super::scopes::prefer;
use super::types::{DefRef, Group, Hit, Ty, Type};
use super::{Resolver, Sense};

/// What one overload takes in one place.
#[derive(Clone, Copy)]
struct Wanted {
    ty: Ty,
    is_optional: bool,
    takes_null: bool,
}

impl Resolver<'_> {
    pub(super) fn narrow_by_nulls(&mut self, call: Call, group: &mut Group) {
        for (place, &arg) in call.args.iter().enumerate() {
            if group.len() < 2 {
                return;
            }
            let Some(is_optional) = self.is_optional(call.file, arg) else { continue };
            let wanted: Option<Vec<(Hit, Wanted)>> =
                group.iter().map(|&hit| Some((hit, self.wanted_at(call, hit, place)?))).collect();
            let Some(wanted) = wanted else { continue };
            // A test may have shown that a variable holds no null.
            let is_null = matches!(self.facts(call.file)[arg], Expr::Literal { .. });
            let is_typed_so = wanted.iter().any(|(_, own)| own.is_optional || !own.takes_null);
            if !is_typed_so || is_optional && !is_null && self.dialect(call.file).smart_casts {
                continue;
            }
            let mut best = Group::new();
            for &(hit, own) in &wanted {
                let has_twin = wanted.iter().any(|&(twin, other)| {
                    other.ty == own.ty && other.is_optional == is_optional && self.has_same_parameters(hit, twin)
                });
                if own.is_optional == is_optional || !has_twin && (!is_optional || own.takes_null) {
                    best.push(hit);
                }
            }
            prefer(group, |hit| best.contains(hit));
        }
    }

    fn wanted_at(&mut self, call: Call, function: Hit, place: usize) -> Option<Wanted> {
        let param = (*self.match_arguments(call, function)?.get(place)?)?;
        let ty = self.argument_type(param);
        let takes_null =
            self.def(param).flags.contains(Flags::VARIADIC) || self.family(param.file).takes_null(self, param.file, ty);
        // Where null fits either way, it tells nothing apart, and other overloads may differ elsewhere.
        let is_of_class = takes_null && matches!(self.types[ty], Type::Instance { .. });
        let ty = if is_of_class { self.types.intern(Type::Param(param)) } else { ty };
        Some(Wanted { ty, is_optional: self.is_declared_optional(param) == Some(true), takes_null })
    }

    /// Whether the type of a value admits null. `None` if nothing says.
    pub fn is_optional(&mut self, file: FileId, value: ExprId) -> Option<bool> {
        let is_optional = self.deeper(|this| this.find_is_optional(file, value))??;
        let ty = self.value(file, value);
        Some(is_optional || self.unboxed(ty).is_some())
    }

    fn find_is_optional(&mut self, file: FileId, value: ExprId) -> Option<bool> {
        let facts = self.facts(file);
        match facts[value] {
            Expr::Literal { kind, .. } => Some(kind == LiteralKind::Null),
            Expr::Instance(ty) => Some(matches!(facts[ty], Expr::Optional(_))),
            Expr::This(_) | Expr::Call { constructs: true, .. } => Some(false),
            Expr::Labelled { value, .. } => self.is_optional(file, value),
            Expr::First(parts) => {
                facts[parts].iter().try_fold(false, |is_any, &part| Some(self.is_optional(file, part)? || is_any))
            }
            Expr::Name { .. } | Expr::Member { .. } => match &self.meaning(file, value, Space::Any)[..] {
                [Sense::Defs(group)] => self.is_declared_optional(group[0].def),
                [Sense::Value(ty)] if matches!(self.types[*ty], Type::Instance { .. }) => Some(false),
                _ => None,
            },
            Expr::Call { .. } => {
                let function = self.callees(file, value).functions().next()?;
                self.is_declared_optional(function.def)
            }
            _ => None,
        }
    }

    fn is_declared_optional(&mut self, at: DefRef) -> Option<bool> {
        let def = self.def(at);
        let (is_optional, ty) = match def.kind {
            DefKind::Function => (matches!(self.facts(at.file)[def.value?], Expr::Optional(_)), self.result(at)),
            DefKind::Variable | DefKind::Parameter => (self.is_optional(at.file, def.value?)?, self.def_value(at)),
            _ => return None,
        };
        // A type parameter may stand for an optional type.
        (is_optional || !matches!(self.types[ty], Type::Param(_))).then_some(is_optional)
    }
}
