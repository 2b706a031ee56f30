//! Links that no name spells out: from a method to the one that it overrides, and from a type to the interfaces
//! that it fits by its methods alone.

use naksh_model::{DefKind, Flags, Link, LinkKind, Name, Overloads, Space};

use super::lineage::Ancestor;
use super::types::{DefRef, Env, Hit, Ty, Type};
use super::values::Tys;
use super::{Resolver, Sense};
use crate::publish::Table;

impl Resolver<'_> {
    pub fn hierarchy(&mut self) -> Vec<Link> {
        let mut links = Vec::new();
        let (file, facts) = (self.home, self.facts(self.home));
        let is_structural = self.dialect(file).structural_interfaces;
        for def in facts.def_ids().map(|id| DefRef { file, id }) {
            let (Some(source), Some(name)) = (facts[def.id].symbol, self.name_of(def)) else { continue };
            let holder = self.container(def).filter(|&holder| self.def(holder).kind.has_members());
            let targets = match (facts[def.id].kind, holder) {
                (DefKind::Function, Some(holder)) if is_structural => self.satisfied_methods(holder, name),
                (DefKind::Function, Some(holder)) => self.overridden(def, holder, name),
                (DefKind::Struct | DefKind::Type, _) if is_structural => self.satisfied_interfaces(def),
                _ => continue,
            };
            for (target, kind) in targets {
                links.extend(self.symbol(target).map(|target| Link {
                    source,
                    target,
                    kind,
                    line: 0,
                    at: 0,
                    length: 0,
                    is_guess: false,
                    spelled: Name::tag(0).key(),
                }));
            }
        }
        if self.is_exhausted() { Vec::new() } else { links }
    }

    fn overridden(&mut self, method: DefRef, holder: DefRef, name: Name) -> Vec<(DefRef, LinkKind)> {
        let dialect = self.dialect(method.file);
        let this = self.types.intern(Type::Param(holder));
        let own = self.apparent(this);
        let mut bases = match self.def(holder).kind {
            DefKind::Extension if self.rules(method.file).extensions_implement_one_base => {
                self.bases_of(&[Ancestor { def: holder, env: Env::EMPTY, ty: own, distance: 0 }])
            }
            DefKind::Object if !dialect.implicit_this => Tys::from_slice(&[self.context(holder)]),
            _ => self.direct_bases(own),
        };
        bases.iter_mut().for_each(|base| *base = self.apparent(*base));
        let is_static = self.def(method).flags.contains(Flags::STATIC);
        let mut found = Vec::new();
        for base in bases {
            let lineage = self.lineage(base);
            let mut hits = self.hits_in(&lineage.ancestors, this, name, Space::Callee, is_static);
            hits.retain(|hit| {
                let def = self.def(hit.def);
                let is_comparable = hit.def != method
                    && !def.flags.intersects(Flags::FILE_LOCAL | Flags::ASSIGNED)
                    && def.flags.contains(Flags::STATIC) == is_static;
                is_comparable
                    && (!dialect.has_clauses || def.params().len() == self.def(method).params().len())
                    && (dialect.overloads == Overloads::Merged || self.has_same_parameters(Hit::plain(method), *hit))
            });
            if let Some(hit) = hits.first() {
                let kind = match self.container(hit.def).map(|base| self.def(base).kind) {
                    Some(DefKind::Interface | DefKind::Trait | DefKind::Object) => LinkKind::MethodImplements,
                    _ => LinkKind::MethodOverrides,
                };
                found.extend((!found.contains(&(hit.def, kind))).then_some((hit.def, kind)));
            }
        }
        found
    }

    fn satisfied_methods(&mut self, holder: DefRef, name: Name) -> Vec<(DefRef, LinkKind)> {
        let own = self.extended_type(holder);
        let mut declared = self.published(Table::InterfaceMethod.entry_in(self.dialect(self.home), name));
        declared.retain(|&method| {
            self.def(holder).kind == DefKind::Extension
                && self.container(method).is_some_and(|interface| self.satisfies(own, interface))
        });
        declared.into_iter().map(|method| (method, LinkKind::MethodImplements)).collect()
    }

    fn satisfied_interfaces(&mut self, def: DefRef) -> Vec<(DefRef, LinkKind)> {
        let own = self.instance(def, &[]);
        let mut interfaces = Vec::new();
        for (name, _) in self.methods(own) {
            for method in self.published(Table::InterfaceMethod.entry_in(self.dialect(self.home), name)) {
                interfaces.extend(self.container(method).filter(|interface| !interfaces.contains(interface)));
            }
        }
        interfaces.retain(|&interface| self.satisfies(own, interface));
        interfaces.into_iter().map(|interface| (interface, LinkKind::Implements)).collect()
    }

    pub fn methods(&mut self, ty: Ty) -> Vec<(Name, DefRef)> {
        let mut methods = Vec::new();
        for body in &self.lineage(ty).ancestors {
            let facts = self.facts(body.def.file);
            let members = self.def(body.def).body().into_iter().flat_map(|scope| facts.defs_in(scope));
            let functions = members.filter(|&id| facts[id].kind == DefKind::Function);
            methods.extend(functions.filter_map(|id| Some((facts.name_of(id)?, body.def.sibling(id)))));
        }
        methods
    }

    fn satisfies(&mut self, ty: Ty, interface: DefRef) -> bool {
        let wanted = self.instance(interface, &[]);
        self.methods(wanted).into_iter().all(|(name, declared)| self.has_method(ty, name, declared) == Some(true))
    }

    /// Whether its method of that name has the same parameters and result as `declared`; `None` if it has none.
    pub fn has_method(&mut self, ty: Ty, name: Name, declared: DefRef) -> Option<bool> {
        let Some(Sense::Defs(group)) = self.own_member(ty, name, Space::Callee).pop() else { return None };
        let types = |this: &mut Self, function: DefRef| -> Tys {
            let params = this.def(function).params().iter().map(|&id| function.sibling(id));
            let params: Vec<DefRef> =
                params.filter(|&param| !this.def(param).flags.contains(Flags::RECEIVER)).collect();
            let mut types: Tys = params.into_iter().map(|param| this.def_value(param)).collect();
            types.push(this.result(function));
            types
        };
        let (own, wanted) = (types(self, group[0].def), types(self, declared));
        Some(
            own.len() == wanted.len()
                && own.into_iter().zip(wanted).all(|(a, b)| self.types.is_generic(b) || self.is_same_erased(a, b)),
        )
    }
}
