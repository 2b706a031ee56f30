//! Tries again the uses that declarations leave undecided, with weaker evidence: doc comments, the types that take a
//! mixin on, and what callers pass.
//!
//! Invariant: the checks have run by then and never see such a type, so none grounds a fault.

use naksh_model::{Doubt, Expr, FileId, LinkKind, Name, Outcome, Space, Use};

use super::answers::Evidence;
use super::links::{Targets, Verdict};
use super::types::{DefRef, Outside, Ty, Type};
use super::{Meaning, Memo, Resolver};
use crate::publish::Table;

impl Resolver<'_> {
    pub(super) fn look_again(&mut self, verdicts: &mut [Verdict]) {
        let uses = &self.facts(self.home).uses;
        let levels: &[Evidence] = match self.dialect(self.home).untyped {
            true => &[Evidence::Documented, Evidence::Observed],
            false if self.rules(self.home).calls_pass_over_misfits => &[Evidence::Observed],
            false => return,
        };
        let mut open: Vec<usize> =
            (0..uses.len()).filter(|&at| self.is_worth_a_look(&uses[at], &verdicts[at])).collect();
        let first_look = std::mem::take(&mut self.memo);
        for &evidence in levels {
            self.memo = Memo::default();
            self.grounds.evidence = evidence;
            let mut found = Vec::new();
            for at in std::mem::take(&mut open) {
                match self.firm_targets(&uses[at]) {
                    Some(targets) => found.push((at, targets)),
                    None => open.push(at),
                }
            }
            let has_guess = self.guesses();
            for (at, targets) in found {
                let verdict = &mut verdicts[at];
                if evidence == Evidence::Documented && !has_guess(&targets) {
                    verdict.doubt = None;
                    verdict.fault = None;
                }
                verdict.targets = targets;
                verdict.outcome = Outcome::Inferred;
            }
        }
        self.memo = first_look;
        self.grounds.evidence = Evidence::Declared;
    }

    fn is_worth_a_look(&mut self, mention: &Use, verdict: &Verdict) -> bool {
        let Outcome::Undecided(Doubt::UnknownReceiver | Doubt::NoSuchMember | Doubt::Unbound) = verdict.outcome else {
            return false;
        };
        let (dialect, name) = (self.dialect(self.home), self.facts(self.home).names.name(mention.name));
        if !dialect.untyped {
            return !self.publishers(Table::AddedMember.entry_in(dialect, name)).is_empty();
        }
        mention.kind != LinkKind::Import && self.is_member_name(self.home, name)
    }

    /// Whether any type or shared namespace of the family of `file` declares the name. Only for untyped languages.
    pub fn is_member_name(&mut self, file: FileId, name: Name) -> bool {
        !self.publishers(Table::Member.entry_in(self.dialect(file), name)).is_empty()
    }

    fn firm_targets(&mut self, mention: &Use) -> Option<Targets> {
        let mut targets = Targets::new();
        let doubt = self.find_targets(mention, &mut targets);
        (doubt.is_none() && !targets.is_empty() && !self.is_exhausted()).then_some(targets)
    }

    /// The type that a doc comment gives a variable, a parameter or the result of a function.
    pub(super) fn documented_type(&mut self, def: DefRef) -> Option<Ty> {
        let written = self.facts(def.file).documented_type(def.id)?;
        if !self.grounds.admit(Evidence::Documented) {
            return None;
        }
        let ty = self.ty(def.file, written);
        // A name that leads nowhere may be a type that only the comments define.
        (!matches!(self.types[ty], Type::Unknown | Type::Outside(_))).then_some(ty)
    }

    /// What the types that derive from its own have, for a `this` that lacks the member.
    pub(super) fn member_from_below(&mut self, this: Ty, name: Name, space: Space) -> Meaning {
        let mut found = Meaning::new();
        let Type::Param(owner) = self.types[this] else { return found };
        if space == Space::Any
            || !self.rules(owner.file).members_come_from_anywhere
            || !self.def(owner).kind.has_members()
            || !self.grounds.admit(Evidence::Documented)
            || !self.is_member_name(owner.file, name)
        {
            return found;
        }
        let has_too_many = self.parts(owner).iter().any(|&part| {
            self.has_descendant(part, |resolver, child, _| {
                let derived = resolver.instance(child, &[]);
                for sense in resolver.own_member(derived, name, space) {
                    if !found.contains(&sense) {
                        found.push(sense);
                    }
                }
                false
            })
        });
        if has_too_many { Meaning::new() } else { found }
    }

    /// Whether an extension may be taken for a member of a library's value, whose true type we cannot see.
    pub(super) fn may_guess_extension(&self, extension: DefRef, extended: Ty, receiver: Ty) -> bool {
        let (facts, name) = (self.facts(self.home), self.name_of(extension));
        let is_imported = || {
            facts.exprs.iter().any(|expr| matches!(*expr, Expr::Member { name: own, space: Space::Any, .. } if Some(facts.names.name(own)) == name))
        };
        let may_be_extended = match (&self.types[receiver], &self.types[extended]) {
            (Type::Outside(Outside::Value(None)), _) | (Type::Outside(_), Type::Outside(_)) => true,
            // Few of a library's types derive from a standard class that has no type parameters.
            (Type::Outside(_), Type::Instance { args, .. }) => !args.is_empty(),
            _ => false,
        };
        may_be_extended
            && self.grounds.admit(Evidence::Observed)
            && (extension.file == self.home || self.rules(self.home).extensions_come_by_namespace || is_imported())
            && !name.is_some_and(|name| self.dialect(self.home).library.common_members.has_name(name))
    }
}
