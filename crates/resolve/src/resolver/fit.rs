//! Whether a value of one type can be given where another is wanted.

use naksh_model::{DefKind, Flags, LangItem, Name};

use super::Resolver;
use super::types::{Outside, Ty, Type};

/// Whether a value can be passed as a type, and if so through how many steps of inheritance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Yes(u16),
    Maybe,
    No,
}

/// The distance of a conversion that a type declares, or that only a literal has.
pub const CONVERTED: u16 = 90;
/// The distance to a type that takes anything. Whatever else may fit would be closer.
const ANYTHING: u16 = 100;
/// The distance that boxing or unboxing adds. It is tried only when nothing fits without it (JLS 15.12.2).
const BOXING: u16 = 2 * ANYTHING;

impl Resolver<'_> {
    pub fn fit(&mut self, wanted: Ty, given: Ty) -> Fit {
        if wanted == given && wanted != Ty::UNKNOWN {
            return Fit::Yes(0);
        }
        match self.deeper(|this| this.find_fit(wanted, given)).unwrap_or(Fit::Maybe) {
            Fit::No if self.is_converted(wanted, given) => Fit::Yes(CONVERTED),
            fit => fit,
        }
    }

    /// Whether one of the two types declares an implicit conversion between them.
    fn is_converted(&mut self, wanted: Ty, given: Ty) -> bool {
        for ty in [wanted, given] {
            let Type::Instance { def: holder, .. } = self.types[ty] else { continue };
            let Some(body) = self.def(holder).body() else { continue };
            for id in self.facts(holder.file).defs_named(body, LangItem::Convert.name()) {
                let conversion = holder.sibling(id);
                let Some(&param) = self.def(conversion).params().first() else { continue };
                let (takes, gives) = (self.def_value(holder.sibling(param)), self.result(conversion));
                if self.is_same_erased(gives, wanted)
                    && (takes == given || matches!(self.find_fit(takes, given), Fit::Yes(_)))
                {
                    return true;
                }
            }
        }
        false
    }

    /// A standard type of another language of the family, as the file being resolved knows it.
    fn as_known_at_home(&mut self, ty: Ty) -> Ty {
        let Type::Instance { def, .. } = self.types[ty] else { return ty };
        if !self.world.is_prelude(def.file) || !self.is_across_languages(self.home, def) {
            return ty;
        }
        match self.dialect(self.home).counterparts.get(self.spelling(def)) {
            Some(own) => self.prelude_type(self.home, Some(own), &[]),
            None => ty,
        }
    }

    fn find_fit(&mut self, wanted: Ty, given: Ty) -> Fit {
        let (wanted, given) = (self.as_known_at_home(wanted), self.as_known_at_home(given));
        if let Some(fit) = self.fit_through_box(wanted, given) {
            return fit;
        }
        let is_parameter = matches!(self.types[wanted], Type::Param(_));
        let (wanted, given) = (self.apparent(wanted), self.apparent(given));
        if is_parameter && wanted == Ty::UNKNOWN || wanted != Ty::UNKNOWN && wanted == self.root_type(self.home) {
            return Fit::Yes(ANYTHING);
        }
        let is_structural = self.rules(self.home).is_structural;
        match (self.types.get(wanted), self.types.get(given)) {
            (Type::Unknown, _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Nothing, Type::Nothing) => Fit::Yes(0),
            (Type::Nothing, _) => Fit::No,
            (_, Type::Nothing) => Fit::Maybe,
            (_, Type::Union(parts)) => {
                let fits: Vec<Fit> =
                    parts.iter().filter(|part| **part != Ty::UNKNOWN).map(|&part| self.fit(wanted, part)).collect();
                fits.into_iter().max().unwrap_or(Fit::Maybe)
            }
            (Type::Union(parts), _) => parts.iter().map(|&part| self.fit(part, given)).min().unwrap_or(Fit::Maybe),
            (Type::Intersection(parts), _) => {
                parts.iter().map(|&part| self.fit(part, given)).max().unwrap_or(Fit::Maybe)
            }
            (_, Type::Intersection(parts)) => {
                parts.iter().map(|&part| self.fit(wanted, part)).min().unwrap_or(Fit::Maybe)
            }
            (Type::Outside(wanted), Type::Outside(given)) => match (wanted, given) {
                (Outside::Value(a) | Outside::Holder(a), Outside::Value(b) | Outside::Holder(b))
                    if a == b && a.is_some() =>
                {
                    Fit::Yes(0)
                }
                _ => Fit::Maybe,
            },
            (Type::Outside(Outside::Value(name) | Outside::Holder(name)), Type::Instance { def, .. }) => {
                let lineage = self.lineage(given);
                let is_open = self.world.is_prelude(def.file) && !self.def(def).flags.contains(Flags::FINAL);
                match lineage.outside.contains(&name) {
                    true => Fit::Yes(1),
                    false if is_structural || is_open || lineage.has_unknown || !lineage.outside.is_empty() => {
                        Fit::Maybe
                    }
                    false => Fit::No,
                }
            }
            (Type::Outside(_), _) => Fit::Maybe,
            (_, Type::Function(lambda)) => match self.signature(wanted) {
                Some(signature) => {
                    let (takes, given) = (self.parameters(signature).len(), self.def(lambda[0].def).params());
                    let is_implicit =
                        given.iter().any(|&id| self.def(lambda[0].def.sibling(id)).flags.contains(Flags::OPTIONAL));
                    if takes == given.len() || takes == 0 && is_implicit && given.len() == 1 {
                        Fit::Yes(0)
                    } else if is_structural || is_implicit || lambda.len() > 1 {
                        Fit::Maybe
                    } else {
                        Fit::No
                    }
                }
                None => Fit::No,
            },
            (Type::Instance { def, .. }, Type::Outside(outside)) => {
                let is_final = self.def(def).flags.contains(Flags::FINAL)
                    && matches!(outside, Outside::Value(Some(_)) | Outside::Holder(Some(_)));
                let may_conform = is_structural
                    || self.def(def).kind == DefKind::Trait
                    || self.rules(def.file).conforms_retroactively;
                if may_conform || self.world.is_prelude(def.file) && !is_final { Fit::Maybe } else { Fit::No }
            }
            (Type::Instance { def, args, .. }, Type::Instance { def: own, .. }) => {
                // Each prelude has only some of the bases that the other gives a type.
                let is_translated = self.world.is_prelude(def.file)
                    && self.is_across_languages(own.file, def)
                    && self.scalar_group(def).is_none()
                    && self.scalar_group(own).is_none()
                    && self.boxed(wanted).or(self.boxed(given)).is_none()
                    && ![def, own].iter().any(|&it| self.def(it).flags.contains(Flags::FINAL));
                let lineage = self.lineage(given);
                if let Some(ancestor) = lineage.ancestors.iter().find(|ancestor| self.is_same_type(ancestor.def, def)) {
                    let Type::Instance { args: given, .. } = self.types.get(ancestor.ty) else { return Fit::Maybe };
                    let is_mismatch =
                        args.iter().zip(&*given).any(|(&wanted, &given)| self.fit(wanted, given) == Fit::No);
                    return if is_mismatch { Fit::No } else { Fit::Yes(ancestor.distance) };
                }
                let (is_standard, is_final) =
                    (self.world.is_prelude(def.file), self.def(def).flags.contains(Flags::FINAL));
                let is_open =
                    is_translated || lineage.has_unknown || is_standard && !is_final && !lineage.outside.is_empty();
                let may_conform = is_structural
                    && !is_standard
                    && !self.world.is_prelude(own.file)
                    && self.def(def).kind != DefKind::Class;
                if is_open
                    || may_conform
                    || is_structural && is_standard && self.def(own).kind == DefKind::Object && !args.is_empty()
                {
                    Fit::Maybe
                } else {
                    Fit::No
                }
            }
            (Type::Function(_), Type::Instance { .. }) if self.signature(given).is_none() => Fit::No,
            (Type::Class(wanted), Type::Class(given)) => self.fit(wanted, given),
            _ => Fit::Maybe,
        }
    }

    /// The class that stands in for a primitive where an object is needed.
    pub fn boxed(&mut self, primitive: Ty) -> Option<Ty> {
        self.counterpart(primitive, |[primitive, class]| (primitive, class))
    }

    pub fn unboxed(&mut self, class: Ty) -> Option<Ty> {
        self.counterpart(class, |[primitive, class]| (class, primitive))
    }

    fn counterpart(&mut self, ty: Ty, direction: fn(&[String; 2]) -> (&String, &String)) -> Option<Ty> {
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        if !self.world.is_prelude(def.file) {
            return None;
        }
        let name = self.name_of(def)?;
        let (_, other) = self.dialect(def.file).boxes.iter().map(direction).find(|(own, _)| Name::of(own) == name)?;
        Some(self.prelude_type(def.file, Some(other), &[]))
    }

    /// `None` unless just one of the two is a primitive.
    fn fit_through_box(&mut self, wanted: Ty, given: Ty) -> Option<Fit> {
        let converted = match (self.boxed(wanted), self.boxed(given)) {
            (None, None) => return None,
            // A language without primitives has one type for both.
            _ if self.dialect(self.home).boxes.is_empty() => return Some(Fit::Maybe),
            (None, Some(boxed)) => boxed,
            (Some(_), None) => self.unboxed(given)?,
            _ => return None,
        };
        Some(match self.fit(wanted, converted) {
            Fit::Yes(distance) => Fit::Yes(distance.saturating_add(BOXING)),
            other => other,
        })
    }
}
