//! The faults of a use in a template, and templates that are named and missing.
//!
//! A template sees names that no file declares for it, so only what a known type lacks or does not take is a fault.

use naksh_model::template::{Reading, capitalised};
use naksh_model::{Certainty, DefKind, Doubt, Expr, ExprId, FaultKind, Flags, LinkKind, Markup, Name, Use};

use super::{Finding, Lack};
use crate::resolver::Resolver;
use crate::resolver::lineage::Lineage;
use crate::resolver::types::DefRef;

/// A type with one of these answers to any name.
const CATCH_ALLS: [&str; 7] = ["[]", "__getitem__", "__getattr__", "__get", "__call", "offsetGet", "method_missing"];
const LEAST_LIKENESS_OF_TYPO: f64 = 0.75;
/// What every object has, in some language.
const OF_ALL: [&str; 8] =
    ["class", "getClass", "toString", "hashCode", "equals", "constructor", "hasOwnProperty", "valueOf"];

impl Resolver<'_> {
    /// It may come with a library, or be made by a build.
    pub(super) fn check_template_name(&mut self, place: u32, doubt: Option<Doubt>) -> Option<Finding> {
        let is_missing = doubt.is_some() && self.requires_template(self.home, place as usize);
        is_missing.then_some((FaultKind::MissingTemplate, Certainty::IfOnceSound))
    }

    pub(super) fn check_in_markup(&mut self, markup: &Markup, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
        let facts = self.facts(self.home);
        if markup.optional.contains(&mention.at) || facts.has_syntax_errors {
            return None;
        }
        let head = facts[self.head_of(mention)];
        let (kind, mut certainty) = match markup.reading {
            Reading::Host => self.check_as_code(mention, doubt).or_else(|| self.check_field(mention, doubt?))?,
            _ => self.check_arguments(mention).or_else(|| self.check_property(mention, doubt?))?,
        };
        // A plugin may give all components a name, which then is hardly like one of their own.
        if let FaultKind::Unbound { nearest } = &kind {
            certainty = if nearest.is_some() { Certainty::Proven } else { Certainty::IfOnceSound };
        }
        let is_bare = matches!(head, Expr::Name { .. });
        let counts = match kind {
            FaultKind::Unbound { .. } => markup.is_closed,
            FaultKind::MissingMember { .. } => !is_bare || markup.reading != Reading::Host,
            FaultKind::Misfit { .. } | FaultKind::WrongArgument { .. } => true,
            // The class that a template becomes has rights and bases that we do not see.
            _ => false,
        };
        let is_unsure = self.memo.templates.has_unsure_variable && !(is_bare && markup.reading == Reading::Host);
        counts.then_some((kind, if is_unsure { certainty.max(Certainty::IfOnceSound) } else { certainty }))
    }

    /// The checks of classes trust nothing in one whose base is unknown, as that of a template is.
    fn check_field(&mut self, mention: &Use, doubt: Doubt) -> Option<Finding> {
        let is_field = mention.kind != LinkKind::Call && self.family(self.home).class_rules().is_some();
        if is_field && doubt == Doubt::NoSuchMember { self.check_property(mention, doubt) } else { None }
    }

    fn check_property(&mut self, mention: &Use, doubt: Doubt) -> Option<Finding> {
        let (object, receiver) = match (self.facts(self.home)[self.head_of(mention)], doubt) {
            (Expr::Member { object, .. }, Doubt::NoSuchMember) => (object, self.value(self.home, object)),
            (Expr::Name { scope, .. }, Doubt::NoSuchMember) => (ExprId::UNKNOWN, self.subject_of(self.home, scope)),
            (Expr::Name { scope, .. }, Doubt::Unbound) => {
                (ExprId::UNKNOWN, *self.subjects_in_scope(self.home, scope).first()?)
            }
            _ => return None,
        };
        let lacks = self.lacks_of(mention, object, receiver)?;
        self.judge_lacks(&lacks, Self::certainty_of_lack)
    }

    /// A base that only marks a type, or names what the type itself must declare, adds no member.
    pub fn may_inherit_unseen(&self, owner: DefRef, lineage: &Lineage) -> bool {
        let inert = &self.dialect(owner.file).inert_bases;
        let is_inert = |name: Option<Name>| inert.iter().any(|marker| name == Some(Name::of(marker)));
        let mut ancestors = lineage.ancestors.iter().map(|ancestor| ancestor.def);
        lineage.has_unknown
            || !lineage.outside.iter().all(|&name| is_inert(name))
            || ancestors.any(|def| !self.is_own(def) && !is_inert(self.name_of(def)))
    }

    /// A model has members that we do not see, but hardly one that is nearly the name of another.
    fn certainty_of_typo(&mut self, lack: &Lack) -> Option<Certainty> {
        let is_near = |name: &&str| strsim::normalized_damerau_levenshtein(name, lack.text) >= LEAST_LIKENESS_OF_TYPO;
        let is_typo =
            self.member_names(&lack.lineage).iter().any(is_near) && self.is_lacking_in_model(lack.owner, lack.text);
        is_typo.then_some(Certainty::IfOnceSound)
    }

    fn certainty_of_lack(&mut self, lack: &Lack) -> Option<Certainty> {
        let (owner, family) = (self.def(lack.owner), self.family(lack.owner.file));
        let is_catch_all = |name: &&str| self.declaration_in(&lack.lineage, Name::of(name)).is_some();
        if lack.via_class || CATCH_ALLS.iter().any(is_catch_all) {
            return None;
        }
        if family.rules().members_come_from_anywhere {
            return family.certainty_of_missing_member(self, lack).or_else(|| self.certainty_of_typo(lack));
        }
        let getter = format!("get{}", capitalised(lack.text));
        for ancestor in &lack.lineage.ancestors {
            let is_open = self.def(ancestor.def).flags.intersects(Flags::INCOMPLETE | Flags::OPEN);
            // Only for these families does a digest cover the errors.
            let is_damaged = family.class_rules().is_some() && self.facts(ancestor.def.file).has_syntax_errors
                || !family.is_as_written(self, ancestor.def);
            if is_open || is_damaged || family.may_make(self, ancestor.def, &getter) {
                return None;
            }
        }
        // A value of an abstract type has the members of whatever it is.
        let is_abstract = owner.flags.contains(Flags::ABSTRACT) || owner.kind == DefKind::Interface;
        let is_exact = family.rules().is_structural || !is_abstract && owner.kind != DefKind::Enum;
        if !is_exact || OF_ALL.contains(&lack.text) || self.may_inherit_unseen(lack.owner, &lack.lineage) {
            return None;
        }
        // The type of a literal is only what we infer.
        Some(if owner.kind != DefKind::Object { Certainty::Proven } else { Certainty::IfOnceSound })
    }
}
