//! The second look at a file's uses, by a resolver that sees libraries.

use naksh_model::{DefKind, Doubt, Expr, ExprId, FaultKind, LangItem, LinkKind, Name, Outcome, Space, SymbolRef, Use};

use crate::resolver::links::{Targets, Verdict};
use crate::resolver::types::{Origin, Outside, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

impl<'w> Resolver<'w> {
    /// `verdicts` are those of the file's uses, in their order.
    pub fn review_with_libraries(&mut self, verdicts: &mut [Verdict]) {
        let Some(mut second) = self.with_libraries(false) else { return };
        for (mention, verdict) in self.facts(self.home).uses.iter().zip(verdicts) {
            if !self.may_learn_more(mention, verdict) {
                continue;
            }
            let reviewed = second.review(mention, verdict);
            if second.is_exhausted() {
                break;
            }
            let Some((mut reviewed, package)) = reviewed else { continue };
            if reviewed.outcome == Outcome::External {
                reviewed.package = match package.filter(|_| verdict.package.is_none()).map(|name| self.package(name)) {
                    Some(Origin::Package(number)) => number,
                    _ => verdict.package,
                };
            }
            *verdict = reviewed;
        }
        self.lookups.extend(second.lookups);
    }

    fn may_learn_more(&self, mention: &Use, first: &Verdict) -> bool {
        if first.fault.is_some() {
            return false;
        }
        match first.outcome {
            Outcome::Undecided(doubt) => {
                matches!(
                    doubt,
                    Doubt::UnknownReceiver | Doubt::NoSuchMember | Doubt::Ambiguous | Doubt::UnresolvedImport
                )
            }
            // A bare name is judged where it is imported.
            Outcome::External => {
                let is_bare = matches!(self.facts(self.home)[self.head_of(mention)], Expr::Name { .. });
                !is_bare || first.package.is_some() && self.has_arguments_to_count(mention)
            }
            _ => false,
        }
    }

    /// Whether it is a call, and no tag.
    pub(super) fn has_arguments_to_count(&self, mention: &Use) -> bool {
        let facts = self.facts(self.home);
        matches!(facts[mention.expr], Expr::Call { args, .. } if self.props_of(&facts[args]).is_none())
    }

    /// A better verdict than `first`, with the package that declares what the use means.
    fn review(&mut self, mention: &Use, first: &Verdict) -> Option<(Verdict, Option<&'w str>)> {
        let head = self.head_of(mention);
        let meaning = self.meaning(self.home, head, Space::Any);
        if meaning[..] == [Sense::Doubt(Doubt::UnknownReceiver)] || !self.has_settled_receiver(head) {
            return None;
        }
        let mut targets = Targets::new();
        let mut doubt = None;
        // Which overload of a library is meant changes nothing here, and is costly to tell.
        if meaning.len() != 1 || !self.has_library_definition(&meaning) {
            doubt = self.find_targets(mention, &mut targets);
            targets.retain(|(target, _)| !self.is_library(target.file));
        }
        let decided = |outcome, targets| Verdict { outcome, targets, doubt: None, fault: None, package: None };
        if let Some(fault) = self.fault_against_library(mention, doubt, &meaning) {
            let is_misfit = matches!(fault.kind, FaultKind::Misfit { .. });
            let outcome = if is_misfit { Outcome::Misfit } else { Outcome::Missing };
            let doubt = if is_misfit { None } else { doubt.or(Some(Doubt::NoSuchMember)) };
            return Some((Verdict { doubt, fault: Some(Box::new(fault)), ..decided(outcome, targets) }, None));
        }
        if !targets.is_empty() {
            let is_guess = |(target, _): &(SymbolRef, LinkKind)| {
                target.file != self.home && self.guessed_files.contains(&target.file)
                    || self.guessed.iter().any(|&def| self.symbol(def) == Some(*target))
            };
            let is_proven = doubt.is_none() && !targets.iter().any(is_guess);
            return is_proven.then(|| (decided(Outcome::Resolved, targets), None));
        }
        if !first.targets.is_empty() || meaning.is_empty() || self.may_mean_extension(mention) {
            return None;
        }
        let mut library = None;
        for sense in &meaning {
            let file = self.library_behind(sense);
            if file.is_none() && (doubt.is_some() || !self.is_surely_foreign(head, sense)) {
                return None;
            }
            library = library.or(file);
        }
        let shelf = self.sight.as_ref()?.shelf;
        Some((decided(Outcome::External, targets), library.map(|file| shelf.get(file).file.package.as_str())))
    }

    /// A member that does not take the arguments leaves the call to an extension function.
    fn may_mean_extension(&mut self, mention: &Use) -> bool {
        let leaves_calls = self.family(self.home).class_rules().is_some_and(|rules| rules.extensions_take_calls);
        leaves_calls && self.callees(self.home, mention.expr).misfit.is_some()
    }

    fn receivers(&mut self, head: ExprId) -> Vec<Ty> {
        let Expr::Member { object, .. } = self.facts(self.home)[head] else { return Vec::new() };
        let receiver = self.value(self.home, object);
        match &self.types[receiver] {
            Type::Union(parts) | Type::Intersection(parts) => parts.to_vec(),
            _ => vec![receiver],
        }
    }

    /// A library's type parameter that we failed to infer may stand for a type of the workspace, whatever its bound.
    pub(super) fn has_settled_receiver(&mut self, head: ExprId) -> bool {
        let stand_in = self.sight.as_ref().and_then(|sight| sight.packaging.marks_stand_ins).map(Name::of);
        self.receivers(head).into_iter().all(|mut ty| {
            if let Some(mark) = stand_in.filter(|_| matches!(self.types[ty], Type::Instance { .. })) {
                let lineage = self.lineage(ty);
                return self.declaration_in(&lineage, mark).is_none();
            }
            while let Type::Projection { base: inner, .. } | Type::Class(inner) = self.types[ty] {
                ty = inner;
            }
            !matches!(self.types[ty], Type::Param(def) if self.is_library(def.file) || self.world.is_prelude(def.file))
        })
    }

    /// For a sense that no library declares: whether it is a member of a standard or outside type that hides nothing.
    fn is_surely_foreign(&mut self, head: ExprId, sense: &Sense) -> bool {
        match sense {
            Sense::Defs(group) => {
                group.iter().all(|hit| self.world.is_prelude(hit.def.file) || self.is_library(hit.def.file))
            }
            Sense::Value(_) => {
                let receivers = self.receivers(head);
                !receivers.is_empty() && receivers.into_iter().all(|ty| self.has_only_foreign_members(ty))
            }
            Sense::Doubt(_) => false,
        }
    }

    fn has_only_foreign_members(&self, ty: Ty) -> bool {
        match self.types[ty] {
            Type::Outside(Outside::Value(name)) => name.is_some() || self.dialect(self.home).closed_libraries,
            Type::Instance { def, .. } if self.world.is_prelude(def.file) => {
                // A record of any keys says nothing of the object that it describes.
                let is_record =
                    self.declared_by(def, LangItem::Index.name()).is_some() && self.def(def).kind == DefKind::Interface;
                !is_record && (self.is_foreign(ty) || !self.rules(self.home).has_smart_pointers)
            }
            _ => false,
        }
    }

    pub(super) fn has_library_definition(&self, meaning: &Meaning) -> bool {
        meaning.iter().any(|sense| matches!(sense, Sense::Defs(_)) && self.library_behind(sense).is_some())
    }
}
