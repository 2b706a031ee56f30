//! The bodies in which a type's members are sought: its own declarations, its extensions, and those of its bases.

use std::rc::Rc;

use naksh_model::{BaseOrder, DefKind, Expr, Flags, Name, Space};

use super::fit::Fit;
use super::scopes::Place;
use super::types::{Bindings, DefRef, Env, Hit, Outside, Ty, Type};
use super::values::Tys;
use super::{Resolver, remember};
use crate::publish::{self, Table};

const MAX_ANCESTORS: usize = 256;

#[derive(Clone, Copy)]
pub struct Ancestor {
    /// A declaration or an extension.
    pub def: DefRef,
    pub env: Env,
    /// The type that it declares or extends.
    pub ty: Ty,
    pub distance: u16,
}

#[derive(Default)]
pub struct Lineage {
    pub ancestors: Vec<Ancestor>,
    /// The names of bases from outside the workspace.
    pub outside: Vec<Option<Name>>,
    pub has_unknown: bool,
}

impl Resolver<'_> {
    pub fn lineage(&mut self, ty: Ty) -> Rc<Lineage> {
        let slot = match self.answers.lineages.recall(ty, &self.grounds) {
            Ok(known) => return known,
            Err(slot) => slot,
        };
        let unknown = || Rc::new(Lineage { has_unknown: true, ..Lineage::default() });
        let Type::Instance { def, .. } = self.types[ty] else { return unknown() };
        if self.memo.open_lineages.contains(&def) {
            // Its bases are being read, and may name what is declared inside it.
            self.grounds.note_unknown();
            return Rc::new(Lineage { ancestors: self.declarations(ty), has_unknown: true, ..Lineage::default() });
        }
        self.memo.open_lineages.push(def);
        let (lineage, changes_with) = self.with_grounds(|this| this.deeper(|this| Rc::new(this.trace(ty, def))));
        let lineage = lineage.unwrap_or_else(unknown);
        self.memo.open_lineages.pop();
        self.answers.lineages.settle(slot, &lineage, changes_with);
        lineage
    }

    pub fn is_tracing(&self) -> bool {
        !self.memo.open_lineages.is_empty()
    }

    fn trace(&mut self, ty: Ty, def: DefRef) -> Lineage {
        let own = self.own_bodies(ty);
        let mut lineage = Lineage { ancestors: own.clone(), ..Lineage::default() };
        for base in self.bases_of(&own) {
            match self.types[base] {
                Type::Instance { .. } => {}
                Type::Outside(Outside::Value(name) | Outside::Holder(name)) => {
                    lineage.outside.push(name);
                    lineage
                        .ancestors
                        .extend(self.extensions(base, name).into_iter().map(|body| Ancestor { distance: 1, ..body }));
                    continue;
                }
                _ => {
                    lineage.has_unknown = true;
                    continue;
                }
            }
            let inherited = self.lineage(base);
            lineage.has_unknown |= inherited.has_unknown;
            lineage
                .outside
                .extend(inherited.outside.iter().filter(|name| !lineage.outside.contains(name)).collect::<Vec<_>>());
            for &ancestor in inherited.ancestors.iter().take(MAX_ANCESTORS) {
                let mut ancestor = Ancestor { distance: ancestor.distance + 1, ..ancestor };
                // A base that two paths share comes after everything that derives from it.
                match lineage.ancestors.iter().position(|earlier| earlier.def == ancestor.def) {
                    Some(index) if index < own.len() => continue,
                    Some(index) => ancestor = lineage.ancestors.remove(index),
                    None => {}
                }
                lineage.ancestors.push(ancestor);
            }
        }
        if self.dialect(def.file).base_order == BaseOrder::Shallowest {
            lineage.ancestors.sort_by_key(|ancestor| ancestor.distance);
        }
        lineage
    }

    pub fn direct_bases(&mut self, ty: Ty) -> Tys {
        let own = self.own_bodies(ty);
        self.bases_of(&own)
    }

    pub fn bases_of(&mut self, bodies: &[Ancestor]) -> Tys {
        let mut bases = Tys::new();
        for body in bodies {
            let def = self.def(body.def);
            // The body of an enum's constant is a subclass of the enum.
            let is_bare =
                def.kind == DefKind::Object && def.bases().is_empty() && self.dialect(body.def.file).implicit_this;
            if let Some(holder) =
                self.container(body.def).filter(|&holder| is_bare && self.def(holder).kind == DefKind::Enum)
            {
                bases.push(self.instance(holder, &[]));
            }
            let beneath = def.receiver().filter(|_| def.kind == DefKind::Type);
            for written in def.bases().iter().copied().chain(beneath) {
                let base = self.ty(body.def.file, written);
                let base = self.substitute(base, body.env);
                let base = self.apparent(base);
                match self.types.get(base) {
                    Type::Intersection(parts) => bases.extend(parts.iter().map(|&part| self.apparent(part))),
                    _ => bases.push(self.with_associated_types(base, body)),
                }
            }
        }
        if bodies.first().is_some_and(|body| self.dialect(body.def.file).base_order == BaseOrder::Reversed) {
            bases.reverse();
        }
        bases
    }

    /// A trait of the prelude takes as parameters what its implementations give as member types.
    fn with_associated_types(&mut self, base: Ty, body: &Ancestor) -> Ty {
        let Type::Instance { def, args, .. } = self.types.get(base) else { return base };
        let Some(scope) = self.def(body.def).body().filter(|_| args.is_empty() && self.def(def).kind == DefKind::Trait)
        else {
            return base;
        };
        let (facts, mut args) = (self.facts(body.def.file), Tys::new());
        for name in
            self.def(def).generics().iter().filter_map(|&id| self.facts(def.file).name_of(id)).collect::<Vec<_>>()
        {
            let hits =
                facts.defs_named(scope, name).map(|id| Hit { env: body.env, ..Hit::plain(body.def.sibling(id)) });
            let meaning = self.settle(hits.collect(), Space::Type, Place::Type);
            args.push(self.type_of(&meaning, &[]));
        }
        self.instance(def, &args)
    }

    fn own_bodies(&mut self, ty: Ty) -> Vec<Ancestor> {
        let mut bodies = self.declarations(ty);
        if let Type::Instance { def, .. } = self.types[ty] {
            let (facts, own) = (self.facts(def.file), self.def(def));
            let name = own.known_as().map(|name| facts.names.name(name));
            bodies.extend(self.extensions(ty, name));
        }
        bodies
    }

    fn declarations(&mut self, ty: Ty) -> Vec<Ancestor> {
        let Type::Instance { def, args, captured } = self.types.get(ty) else { return Vec::new() };
        let declare = |this: &mut Self, part: DefRef| {
            let mut bindings = this.bind_generics(part, &args);
            // A star stands for the bound.
            if this.dialect(part.file).smart_casts {
                bindings.retain(|(generic, ty)| *ty != Ty::UNKNOWN || this.def(*generic).value.is_none());
            }
            Ancestor { def: part, env: this.types.extend(captured, &bindings), ty, distance: 0 }
        };
        self.parts(def).iter().map(|&part| declare(self, part)).collect()
    }

    /// Every declaration of the type that `def` declares, in the same order for each of them.
    pub fn parts(&mut self, def: DefRef) -> Rc<[DefRef]> {
        remember!(self.parts[def] or Rc::from([def]), |this| this.find_parts(def))
    }

    fn find_parts(&mut self, at: DefRef) -> Rc<[DefRef]> {
        let (facts, dialect, def) = (self.facts(at.file), self.dialect(at.file), self.def(at));
        let Some(name) = self.name_of(at).filter(|_| def.kind.has_members()) else { return Rc::from([at]) };
        let namespace = publish::namespace(self.path(at.file), facts, dialect, def.scope);
        let mut parts = match namespace {
            Some(namespace) if def.flags.contains(Flags::OPEN) && !self.world.is_prelude(at.file) => {
                self.published(namespace.join(name))
            }
            None if self.rules(at.file).declarations_merge => {
                self.depend_on(at.file, |id| id.join(name));
                let own = || facts.defs_named(def.scope, name).map(|id| at.sibling(id)).collect();
                self.installed_parts(at, name).unwrap_or_else(own)
            }
            _ => vec![at],
        };
        parts.retain(|&part| self.def(part).kind.has_members() && self.def(part).kind != DefKind::Extension);
        if parts.is_empty() { Rc::from([at]) } else { parts.into() }
    }

    pub fn is_same_type(&mut self, one: DefRef, other: DefRef) -> bool {
        // Languages that call each other each have a prelude, which describes the same library.
        let in_preludes = self.world.is_prelude(one.file) && self.world.is_prelude(other.file);
        one == other
            || self.name_of(one).is_some()
                && self.name_of(one) == self.name_of(other)
                && (in_preludes || self.parts(one).contains(&other))
    }

    /// The extensions of `ty`, which goes by `name`.
    pub fn extensions(&mut self, ty: Ty, name: Option<Name>) -> Vec<Ancestor> {
        let Some(name) = name else { return Vec::new() };
        // A template is not in the language of the types that it is given.
        let declaring = if let Type::Instance { def, .. } = self.types[ty] { def.file } else { self.home };
        let entry = Table::Extension.entry_in(self.dialect(declaring), name);
        let mut candidates = match self.types[ty] {
            Type::Instance { def, .. } if self.world.is_prelude(def.file) => {
                self.published_by(def.file, entry).collect()
            }
            Type::Instance { def, .. } if self.is_library(def.file) => self.installed_extensions(def, entry),
            _ => Vec::new(),
        };
        candidates.extend(self.published(entry));
        if self.dialect(declaring).has_tables {
            candidates.extend(self.published(entry.join(Name::of(self.path(declaring)))));
        }
        let mut bodies = Vec::new();
        for extension in candidates {
            let target = self.extended_type(extension);
            let is_same = match (self.types.get(target), self.types.get(ty)) {
                (Type::Instance { def: extended, args: wanted, .. }, Type::Instance { def, args, .. }) => {
                    self.is_same_type(extended, def)
                        && wanted
                            .iter()
                            .zip(&*args)
                            .all(|(&wanted, &arg)| self.types.is_generic(wanted) || self.fit(wanted, arg) != Fit::No)
                }
                (Type::Outside(_), Type::Outside(_)) => true,
                _ => false,
            };
            if is_same {
                let mut bindings = Bindings::new();
                if let (Type::Instance { args: wanted, .. }, Type::Instance { def, args, .. }) =
                    (self.types.get(target), self.types.get(ty))
                {
                    let free = self.generics(extension);
                    wanted.iter().zip(&*args).for_each(|(&wanted, &arg)| self.unify(wanted, arg, &free, &mut bindings));
                    bindings.extend(self.bind_generics(def, &args));
                }
                let captured = if let Type::Instance { captured, .. } = self.types[ty] { captured } else { Env::EMPTY };
                bodies.push(Ancestor { def: extension, env: self.types.extend(captured, &bindings), ty, distance: 0 });
            }
        }
        bodies
    }

    pub fn extended_type(&mut self, extension: DefRef) -> Ty {
        let Some(written) = self.def(extension).value else { return Ty::UNKNOWN };
        if self.dialect(extension.file).has_tables {
            return self.value(extension.file, written);
        }
        match self.ty(extension.file, written) {
            Ty::UNKNOWN if matches!(self.facts(extension.file)[written], Expr::Name { space: Space::Value, .. }) => {
                self.value(extension.file, written)
            }
            ty => ty,
        }
    }
}
