//! Uses of definitions that their place may not use.

use std::rc::Rc;

use naksh_model::{DefKind, Expr, FaultKind, FileId, Name, Space, Use, Visibility};
use smallvec::SmallVec;

use super::Finding;
use crate::modules::opening_scopes;
use crate::resolver::types::{DefRef, Ty, Type};
use crate::resolver::{Resolver, Sense};

type Defs = SmallVec<[DefRef; 2]>;

impl Resolver<'_> {
    pub(super) fn check_access(&mut self, mention: &Use) -> Option<Finding> {
        let mut named = self.passed_through(mention);
        if named.is_empty() || named.iter().any(|&def| self.can_access(mention, def)) {
            named = self.named_by(mention);
        }
        let &first = named.first()?;
        if named.iter().any(|&def| self.can_access(mention, def)) {
            return None;
        }
        let kind = FaultKind::Inaccessible { target: self.symbol(first), visibility: self.def(first).visibility };
        let is_meant = self.family(self.home).is_surely_meant(self, mention, first);
        Some((kind, if is_meant { self.certainty_of_failure() } else { naksh_model::Certainty::IfOnceSound }))
    }

    /// The imports and re-exports by which a module offers the name. They have a visibility of their own.
    fn passed_through(&mut self, mention: &Use) -> Defs {
        let facts = self.facts(self.home);
        let Expr::Member { object, name, .. } = facts[self.head_of(mention)] else { return Defs::new() };
        let holder = self.value(self.home, object);
        let Type::Module(module) = &self.types[holder] else { return Defs::new() };
        let Some((file, scope)) = self.body_of(module) else { return Defs::new() };
        let offering = self.facts(file);
        // A glob may offer the name in another space.
        let has_glob = offering.globs.iter().any(|glob| glob.scope == scope && glob.visibility.is_public());
        if has_glob {
            return Defs::new();
        }
        let named = offering.defs_named(scope, facts.names.name(name));
        named.filter(|&id| offering[id].kind != DefKind::Extension).map(|id| DefRef { file, id }).collect()
    }

    /// What the name stands for; for a call, only the overloads and constructors that it runs.
    fn named_by(&mut self, mention: &Use) -> Defs {
        let mut named = Defs::new();
        for sense in self.meaning(self.home, self.head_of(mention), Space::Any) {
            let Sense::Defs(group) = sense else { return Defs::new() };
            named.extend(group.iter().map(|hit| hit.def));
        }
        if let Expr::Call { .. } = self.facts(self.home)[mention.expr] {
            let callees = self.callees(self.home, mention.expr);
            let is_run = |def: &DefRef| {
                named.contains(def) || !callees.named_types.is_empty() && self.def(*def).kind == DefKind::Constructor
            };
            let run: Defs = callees.targets.iter().copied().filter(is_run).collect();
            if !run.is_empty() && named.iter().any(|&def| self.can_access(mention, def)) {
                return run;
            }
        }
        named
    }

    /// True too where that cannot be told.
    pub(super) fn can_access(&mut self, mention: &Use, def: DefRef) -> bool {
        let visibility = self.def(def).visibility;
        if self.world.is_prelude(def.file) || self.def(def).kind == DefKind::Macro {
            return true;
        }
        match visibility {
            Visibility::Public | Visibility::Discouraged | Visibility::Local => true,
            // A companion, or the type of `self`, may give access in ways that the rules do not follow.
            Visibility::Private if self.dialect(def.file).is_unchecked => def.file == self.home,
            Visibility::Protected if self.dialect(def.file).is_unchecked => true,
            Visibility::Private => self.is_in_declaring_type(mention, def),
            Visibility::OwnObject => {
                let facts = self.facts(self.home);
                let Expr::Member { object, .. } = facts[self.head_of(mention)] else { return true };
                matches!(facts[object], Expr::This(_) | Expr::Super(_))
            }
            Visibility::Protected => self.is_in_derived_type(mention, def),
            Visibility::Package => self.is_in_package_of(def),
            Visibility::ProtectedOrPackage => self.is_in_package_of(def) || self.is_in_derived_type(mention, def),
            Visibility::ProtectedInUnit => {
                self.is_in_derived_type(mention, def) && self.is_within(mention, def, Visibility::Unit)
            }
            Visibility::ProtectedOrUnit => {
                self.is_within(mention, def, Visibility::Unit) || self.is_in_derived_type(mention, def)
            }
            Visibility::File
            | Visibility::Module
            | Visibility::ParentModule
            | Visibility::NamedModule
            | Visibility::Unit
            | Visibility::Bundle => self.is_within(mention, def, visibility),
        }
    }

    fn is_within(&mut self, mention: &Use, def: DefRef, region: Visibility) -> bool {
        self.family(def.file).is_within(self, mention.at, def, region)
    }

    pub(super) fn is_in_package_of(&self, def: DefRef) -> bool {
        def.file == self.home || self.package_of(def.file) == self.package_of(self.home)
    }

    /// A file's package is opened before anything else in it.
    fn package_of(&self, file: FileId) -> Option<Name> {
        self.namespace_of(file, opening_scopes(self.facts(file)).last()?)
    }

    fn is_in_declaring_type(&mut self, mention: &Use, def: DefRef) -> bool {
        if def.file == self.home && !self.rules(def.file).private_stays_in_type {
            return true;
        }
        let Some(declaring) = self.declaring_type(def) else { return true };
        // A trait's members are copied into each type that uses it.
        if self.def(declaring).kind == DefKind::Trait {
            return true;
        }
        self.types_around(mention).into_iter().any(|around| match self.types[around] {
            Type::Instance { def: around, .. } => self.is_same_type(around, declaring),
            _ => true,
        })
    }

    fn is_in_derived_type(&mut self, mention: &Use, def: DefRef) -> bool {
        if self.is_in_declaring_type(mention, def) {
            return true;
        }
        let Some(declaring) = self.declaring_type(def) else { return true };
        let declared = self.instance(declaring, &[]);
        let above = self.lineage(declared);
        self.types_around(mention).into_iter().any(|around| {
            let lineage = self.lineage(around);
            // The member may also override one that the code around has from a base.
            let is_related = |ancestor: DefRef| above.ancestors.iter().any(|other| other.def == ancestor);
            lineage.has_unknown || lineage.ancestors.iter().any(|ancestor| is_related(ancestor.def))
        })
    }

    fn declaring_type(&mut self, member: DefRef) -> Option<DefRef> {
        let holder = self.container(member).filter(|&holder| self.def(holder).kind.has_members())?;
        let ty = self.type_declared_by(holder);
        match self.types[ty] {
            Type::Instance { def, .. } => Some(def),
            _ => None,
        }
    }

    fn type_declared_by(&mut self, holder: DefRef) -> Ty {
        if self.def(holder).kind == DefKind::Extension {
            self.extended_type(holder)
        } else {
            self.instance(holder, &[])
        }
    }

    /// The types in whose bodies or extensions a use stands.
    fn types_around(&mut self, mention: &Use) -> SmallVec<[Ty; 2]> {
        let (file, facts) = (self.home, self.facts(self.home));
        let holders = self
            .memo
            .type_bodies
            .get_or_insert_with(|| facts.def_ids().filter(|&id| facts[id].kind.has_members()).collect::<Rc<[_]>>());
        let holders = holders.clone();
        let around = holders.iter().filter(|&&id| facts[id].span.contains(mention.at));
        around.map(|&id| self.type_declared_by(DefRef { file, id })).collect()
    }
}
