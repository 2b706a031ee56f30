//! Members that a type does not have. Whether it may have more than it declares is for its family to say.

use std::rc::Rc;

use naksh_model::{Certainty, Expr, ExprId, FaultKind, Flags, Name, Use};
use rustc_hash::FxHashSet;

use super::Finding;
use super::names::nearest;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::lineage::Lineage;
use crate::resolver::types::{DefRef, Ty, Type};

/// A type with more descendants than this may have anything among them.
const MOST_DESCENDANTS: usize = 1000;

/// A use of a member that lookup did not find in one type.
pub(crate) struct Lack<'a> {
    pub mention: &'a Use,
    /// What stands before the dot; `this` for a bare name.
    pub object: ExprId,
    pub text: &'a str,
    pub owner: DefRef,
    pub lineage: Rc<Lineage>,
    /// It is sought in the class, not in an instance.
    pub via_class: bool,
    /// The receiver is just an instance of `owner`: no union, type parameter or `this`.
    pub is_plain: bool,
}

impl<'w> Resolver<'w> {
    pub(super) fn check_member(&mut self, mention: &Use, object: ExprId) -> Option<Finding> {
        let receiver = self.value(self.home, object);
        self.check_member_of(mention, object, receiver)
    }

    /// Whether lookup found a declaration for the use, in the workspace or in a prelude.
    pub fn has_definition(&mut self, mention: &Use) -> bool {
        let meaning = self.meaning(self.home, self.head_of(mention), naksh_model::Space::Any);
        meaning.iter().any(|sense| matches!(sense, crate::resolver::Sense::Defs(_)))
    }

    /// `receiver` is the type of `object`, or what that points to.
    pub fn check_member_of(&mut self, mention: &Use, object: ExprId, receiver: Ty) -> Option<Finding> {
        let lacks = self.lacks_of(mention, object, receiver)?;
        self.judge_lacks(&lacks, |this, lack| this.family(this.home).certainty_of_missing_member(this, lack))
    }

    /// A member is as surely missing as it is from the type that may most likely have it.
    pub(super) fn judge_lacks(
        &mut self,
        lacks: &[Lack],
        certainty_of: fn(&mut Self, &Lack) -> Option<Certainty>,
    ) -> Option<Finding> {
        let mut certainty = Certainty::Proven;
        for lack in lacks {
            certainty = certainty.max(certainty_of(self, lack)?);
        }
        let first = lacks.first()?;
        let nearest = nearest(first.text, self.member_names(&first.lineage));
        Some((FaultKind::MissingMember { owner: self.spelling(first.owner).into(), nearest }, certainty))
    }

    /// One for each type that `receiver` may be. `None` if one of them is not known, or has the name in some way.
    pub fn lacks_of<'a>(&mut self, mention: &'a Use, object: ExprId, receiver: Ty) -> Option<Vec<Lack<'a>>>
    where
        'w: 'a,
    {
        let names = &self.facts(self.home).names;
        let apparent = self.apparent(receiver);
        let parts = if let Type::Union(parts) = &self.types[apparent] { parts.to_vec() } else { vec![apparent] };
        let mut lacks = Vec::new();
        for part in parts {
            let (instance, via_class) = match self.types[part] {
                Type::Class(instance) => (self.apparent(instance), true),
                _ => (self.apparent(part), false),
            };
            let Type::Instance { def: owner, .. } = self.types[instance] else { return None };
            let lineage = self.lineage(instance);
            let name = names.name(mention.name);
            // An embedded type is a field of its own name.
            let is_base = lineage.ancestors.iter().any(|ancestor| self.name_of(ancestor.def) == Some(name));
            let wants_method =
                self.dialect(self.home).methods_apart && mention.kind == naksh_model::LinkKind::Call && !via_class;
            let mut namesakes = lineage.ancestors.iter().filter_map(|ancestor| self.declared_by(ancestor.def, name));
            if is_base || namesakes.any(|def| !wants_method || self.def(def).kind != naksh_model::DefKind::Variable) {
                return None;
            }
            let text = names.text(mention.name);
            lacks.push(Lack { mention, object, text, owner, lineage, via_class, is_plain: instance == receiver });
        }
        Some(lacks)
    }

    /// A class and those of its bases that no prelude declares, the nearest first.
    pub fn with_own_bases(&mut self, class: DefRef) -> Vec<DefRef> {
        let instance = self.instance(class, &[]);
        self.lineage(instance).ancestors.iter().map(|ancestor| ancestor.def).filter(|&def| self.is_own(def)).collect()
    }

    /// The nearest member of this name, of whatever kind.
    pub fn declaration_in(&self, lineage: &Lineage, name: Name) -> Option<DefRef> {
        lineage.ancestors.iter().find_map(|ancestor| self.declared_by(ancestor.def, name))
    }

    pub fn declared_by(&self, holder: DefRef, name: Name) -> Option<DefRef> {
        let body = self.def(holder).body()?;
        self.facts(holder.file).defs_named(body, name).next().map(|id| holder.sibling(id))
    }

    pub fn member_names(&self, lineage: &Lineage) -> Vec<&'w str> {
        let mut names = Vec::new();
        for holder in lineage.ancestors.iter().map(|ancestor| ancestor.def) {
            let facts = self.facts(holder.file);
            let members = self.def(holder).body().into_iter().flat_map(|body| facts.defs_in(body));
            let shown = members.filter(|&id| !facts[id].flags.contains(Flags::HIDDEN));
            names.extend(shown.map(|id| self.spelling(holder.sibling(id))));
        }
        names
    }

    /// Whether a type that derives from `base` passes `test`, or may. Needs `members_come_from_anywhere`.
    pub fn has_descendant(&mut self, base: DefRef, mut test: impl FnMut(&mut Self, DefRef, &Lineage) -> bool) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![base];
        while let Some(parent) = pending.pop() {
            let Some(name) = self.name_of(parent) else { continue };
            for child in self.published(Table::Derived.entry_in(self.dialect(base.file), name)) {
                if !seen.insert(child) {
                    continue;
                }
                if seen.len() > MOST_DESCENDANTS {
                    return true;
                }
                let instance = self.instance(child, &[]);
                let lineage = self.lineage(instance);
                let derives = lineage.ancestors.iter().any(|ancestor| ancestor.def == base);
                if !derives && !lineage.has_unknown {
                    continue;
                }
                if test(self, child, &lineage) {
                    return true;
                }
                pending.push(child);
            }
        }
        false
    }

    /// Whether any code assigns a member of this name to another object than its own.
    pub fn is_assigned_anywhere(&mut self, text: &str) -> bool {
        !self.publishers(Table::Assigned.entry_in(self.dialect(self.home), Name::of(text))).is_empty()
    }

    /// Whether the file has the name as a string, as it does to ask whether an object has that member.
    pub fn is_quoted_here(&self, text: &str) -> bool {
        let facts = self.facts(self.home);
        let is_it =
            |expr: &Expr| matches!(*expr, Expr::Literal { text: Some(quoted), .. } if facts.names.text(quoted) == text);
        facts.exprs.iter().any(is_it)
    }

    /// A key that a type whose keys are all declared does not have.
    pub fn missing_key(&self, key: &Use, owner: DefRef, keys: Vec<&str>) -> FaultKind {
        let nearest = nearest(self.facts(self.home).names.text(key.name), keys);
        FaultKind::MissingMember { owner: self.spelling(owner).into(), nearest }
    }
}
