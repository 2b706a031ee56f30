//! Calls whose arguments no function of the name takes, and constructions of what can have no instances.

use std::rc::Rc;

use naksh_model::{Certainty, Expr, ExprId, FaultKind, Flags, Flaw, NameId, Passing, Use};

use super::names::nearest;
use super::slots::{MadeConstructor, Mismatch, Slot};
use super::{Finding, count};
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit};

impl<'w> Resolver<'w> {
    pub(super) fn check_arguments(&mut self, mention: &Use) -> Option<Finding> {
        let facts = self.facts(self.home);
        let Expr::Call { args, .. } = facts[mention.expr] else { return None };
        let args = &facts[args];
        if let Some((class, made)) = self.made_constructor_of(mention.expr) {
            // A variable may hold a derived class, which has other fields.
            let is_named = !self.callees(self.home, mention.expr).named_types.is_empty();
            let certainty = made.certainty?.max(if is_named { Certainty::Proven } else { Certainty::IfOnceSound });
            let flaws = self.flaws(args, &made.slots);
            return self.report_flaws(mention, class, &made.slots, flaws, certainty);
        }
        let callee = self.callees(self.home, mention.expr).misfit?;
        // One call may give several results, which are then all arguments.
        let may_spread = matches!(args, [only] if matches!(facts[*only], Expr::Call { .. }));
        // A method named through its type takes the receiver too, and a function value may be another by now.
        let is_direct = self.name_of(callee.def) == Some(facts.names.name(mention.name))
            && (callee.is_bound || self.container(callee.def).is_none());
        let usual = if is_direct && !may_spread { self.certainty_of_failure() } else { Certainty::IfOnceSound };
        let certainty = self.family(self.home).certainty_of_misfit(self, mention, callee, usual)?;
        self.misfit(mention, callee, certainty)
    }

    /// Says how the arguments of a call miss `callee`.
    pub(super) fn misfit(&mut self, mention: &Use, callee: Hit, certainty: Certainty) -> Option<Finding> {
        let facts = self.facts(self.home);
        let Expr::Call { args, .. } = facts[mention.expr] else { return None };
        let args = &facts[args];
        let slots = self.slots(callee);
        let mut flaws = if self.can_tell_flaws(args, callee, &slots) { self.flaws(args, &slots) } else { Vec::new() };
        if flaws.is_empty() {
            flaws.push(Flaw::Other);
        }
        self.report_flaws(mention, callee.def, &slots, flaws, certainty)
    }

    /// The class that a call constructs, if the language makes its constructor.
    pub fn made_constructor_of(&mut self, call: ExprId) -> Option<(DefRef, Rc<MadeConstructor>)> {
        let class = self.class_made_by(call)?;
        Some((class, self.family(class.file).made_constructor(self, class)?))
    }

    fn class_made_by(&mut self, call: ExprId) -> Option<DefRef> {
        let (made, _) = self.callees(self.home, call).made()?;
        self.class_behind(made).filter(|class| !self.world.is_prelude(class.file))
    }

    pub(super) fn check_instance(&mut self, mention: &Use) -> Option<Finding> {
        let Expr::Call { .. } = self.facts(self.home)[mention.expr] else { return None };
        let class = self.class_made_by(mention.expr)?;
        if !self.callees(self.home, mention.expr).named_types.contains(&class) {
            return None;
        }
        let part = self.family(class.file).abstract_part(self, class)?;
        let method = (part != class).then(|| self.spelling(part).into());
        Some((FaultKind::Abstract { method }, Certainty::Proven))
    }

    fn can_tell_flaws(&self, args: &[ExprId], callee: Hit, slots: &[Slot]) -> bool {
        let declaring = self.facts(callee.def.file);
        let namesakes = self.name_of(callee.def).map(|name| declaring.defs_named(self.def(callee.def).scope, name));
        if namesakes.is_some_and(|namesakes| namesakes.count() > 1) {
            return false;
        }
        let facts = self.facts(self.home);
        let is_special = |&arg: &ExprId| match facts[arg] {
            Expr::Def(id) => facts[id].flags.intersects(Flags::TRAILING | Flags::PROPS),
            _ => false,
        };
        self.rules(callee.def.file).passing_is_exact
            || !args.iter().any(is_special) && slots.iter().all(|slot| slot.passing != Passing::ByLabel)
    }

    pub fn flaws(&self, args: &[ExprId], slots: &[Slot]) -> Vec<Flaw> {
        let text = |name: NameId| self.facts(self.home).names.text(name);
        let mut flaws = Vec::new();
        let mut missing: Vec<Box<str>> = Vec::new();
        for mismatch in self.mismatches(args, slots) {
            match mismatch {
                Mismatch::Unfilled(slot) => missing.push(match self.keyword_of(slot) {
                    "" => "an argument".into(),
                    keyword => keyword.into(),
                }),
                Mismatch::TooMany { given, most } => {
                    flaws.push(Flaw::TooMany { given: count(given), most: count(most) })
                }
                Mismatch::Repeated(keyword) => flaws.push(Flaw::Repeated(text(keyword).into())),
                Mismatch::OnlyByPosition(keyword) => flaws.push(Flaw::OnlyByPosition(text(keyword).into())),
                Mismatch::Unknown(keyword) => {
                    let named = slots.iter().filter(|slot| slot.takes_keyword());
                    let nearest = nearest(text(keyword), named.map(|&slot| self.keyword_of(slot)).collect());
                    flaws.push(Flaw::UnknownKeyword { keyword: text(keyword).into(), nearest });
                }
            }
        }
        // A misspelt keyword is one mistake, though it also leaves its parameter without an argument.
        missing.retain(|name| {
            !flaws.iter().any(|flaw| matches!(flaw, Flaw::UnknownKeyword { nearest: Some(meant), .. } if meant == name))
        });
        if !missing.is_empty() {
            flaws.push(Flaw::Missing(missing));
        }
        flaws
    }

    /// The first is the call's own fault. The others are kept if they are proven.
    fn report_flaws(
        &mut self,
        mention: &Use,
        target: DefRef,
        slots: &[Slot],
        flaws: Vec<Flaw>,
        certainty: Certainty,
    ) -> Option<Finding> {
        let facts = self.facts(self.home);
        let Expr::Call { args, .. } = facts[mention.expr] else { return None };
        let given = facts[args].len();
        let kinds: Vec<FaultKind> =
            flaws.into_iter().map(|flaw| self.misfit_kind(target, given, slots, flaw)).collect();
        let mut kinds = kinds.into_iter();
        let first = kinds.next()?;
        for kind in kinds {
            let fault = self.fault_of(mention, (kind, certainty));
            if fault.certainty == Certainty::Proven {
                self.memo.further_faults.push(fault);
            }
        }
        Some((first, certainty))
    }

    /// `given` is the number of the arguments that `target` does not take.
    pub fn misfit_kind(&self, target: DefRef, given: usize, slots: &[Slot], flaw: Flaw) -> FaultKind {
        let least = count(slots.iter().filter(|slot| slot.is_required()).count());
        let most = (!slots.iter().any(|slot| slot.is_variadic)).then_some(count(slots.len()));
        FaultKind::Misfit { target: self.symbol(target), given: count(given), least, most, flaw }
    }

    /// A call may span many lines, so a fault that is about one keyword stands at that.
    pub(super) fn keyword_at_fault(&self, call: &Use, kind: &FaultKind) -> Option<&'w Use> {
        let FaultKind::Misfit { flaw, .. } = kind else { return None };
        let (Flaw::UnknownKeyword { keyword, .. } | Flaw::Repeated(keyword) | Flaw::OnlyByPosition(keyword)) = flaw
        else {
            return None;
        };
        let facts = self.facts(self.home);
        let later = &facts.labels[facts.labels.partition_point(|label| label.at < call.at)..];
        later.iter().find(|label| label.expr == call.expr && facts.names.text(label.name) == &**keyword)
    }
}
