//! Functions that are run through a member, as `job.delay(…)` runs `job`.

use naksh_model::bindings::Task;
use naksh_model::{Certainty, Expr, ExprId, FaultKind, Use};

use super::selection::{argument, is_true};
use crate::resolver::types::{DefRef, Hit};
use crate::resolver::{Resolver, Verdict};

impl Resolver<'_> {
    /// Whether `mention`, a member of `object`, runs a task.
    pub(super) fn bind_task(&mut self, mention: &Use, object: ExprId, verdict: &mut Verdict) -> bool {
        let name = self.facts(self.home).names.name(mention.name);
        for rule in self.bindings().iter().flat_map(|bindings| &bindings.tasks) {
            if rule.run_by.has_name(name)
                && let [task] = self.own_defs(self.home, object)[..]
                && self.selects(&rule.what, task)
            {
                self.decide(verdict, &[task], mention.kind);
                if let Some(misfit) = self.misfit_of_task(rule, task, mention) {
                    verdict.fault = Some(Box::new(self.fault_of(mention, (misfit, Certainty::IfOnceSound))));
                }
                return true;
            }
        }
        false
    }

    /// The arguments that a call hands to its task, if all of them can be read.
    fn task_arguments(&mut self, rule: &Task, mention: &Use) -> Option<Vec<ExprId>> {
        let facts = self.facts(self.home);
        let Expr::Call { args, .. } = facts[mention.expr] else { return None };
        let name = facts.names.name(mention.name);
        let mut given = Vec::new();
        if rule.called_by.has_name(name) || facts[args].iter().any(|&arg| facts[arg] == Expr::Spread) {
            given.extend(&facts[args]);
        } else if rule.packed_by.has_name(name) {
            for (place, keyword) in rule.packs.iter().enumerate() {
                let pack = argument(facts, &facts[args], keyword).or(argument(facts, &facts[args], &place.to_string()));
                let Some(pack) = pack else { continue };
                // A variable may be given more items on the way.
                let (_, items) = self
                    .written_items(self.home, pack)
                    .filter(|_| !matches!(facts[pack], Expr::Name { .. } | Expr::Member { .. }))?;
                given.extend(items);
            }
        } else {
            return None;
        }
        given.iter().all(|&arg| facts[arg] != Expr::Spread).then_some(given)
    }

    fn misfit_of_task(&mut self, rule: &Task, task: DefRef, mention: &Use) -> Option<FaultKind> {
        let given = self.task_arguments(rule, mention)?;

        let facts = self.facts(task.file);
        // Another attribute may wrap it in anything.
        let [mark] = facts.attributes_of(task.id) else { return None };
        let takes_itself = argument(facts, &facts[mark.args], &rule.takes_itself).is_some_and(|it| is_true(facts, it));
        let slots = self.slots(Hit::plain(task));
        let slots = slots.get(usize::from(takes_itself)..)?;
        if slots.iter().any(|slot| slot.is_variadic) {
            return None;
        }
        let flaw = self.flaws(&given, slots).into_iter().next()?;
        Some(self.misfit_kind(task, given.len(), slots, flaw))
    }
}
