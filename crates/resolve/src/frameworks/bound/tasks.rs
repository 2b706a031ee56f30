//! Functions that are run through a member, as `job.delay(…)` runs `job`.

use naksh_model::bindings::Task;
use naksh_model::{Certainty, Expr, ExprId, FaultKind, Flags, Flaw, Passing, Use};

use super::selection::{argument, is_true};
use crate::resolver::types::DefRef;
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
        let home = self.facts(self.home);
        let facts = self.facts(task.file);
        // Another attribute may wrap it in anything.
        let [mark] = facts.attributes_of(task.id) else { return None };
        let takes_itself = argument(facts, &facts[mark.args], &rule.takes_itself).is_some_and(|it| is_true(facts, it));
        let params = self.def(task).params().get(usize::from(takes_itself)..)?;
        if params.iter().any(|&id| facts[id].flags.contains(Flags::VARIADIC)) {
            return None;
        }
        let keyword = |&arg: &ExprId| {
            if let Expr::Labelled { label, .. } = home[arg] { Some(home.names.text(label)) } else { None }
        };
        let keywords: Vec<&str> = given.iter().filter_map(keyword).collect();
        let count = given.len() - keywords.len();
        let most = params.iter().filter(|&&id| facts[id].passing != Passing::ByName).count();
        let names: Vec<&str> = params.iter().map(|&id| self.spelling(task.sibling(id))).collect();
        let is_required = |place: &usize| !facts[params[*place]].flags.contains(Flags::OPTIONAL);
        let unfilled = (count..params.len()).filter(is_required).map(|place| names[place]);
        let missing: Vec<Box<str>> = unfilled.filter(|name| !keywords.contains(name)).map(Box::from).collect();
        let flaw = if count > most {
            Flaw::TooMany { given: count as u16, most: most as u16 }
        } else if let Some(&unknown) = keywords.iter().find(|keyword| !names.contains(keyword)) {
            Flaw::UnknownKeyword { keyword: unknown.into(), nearest: None }
        } else if !missing.is_empty() {
            Flaw::Missing(missing)
        } else {
            return None;
        };
        let least = (0..params.len()).filter(is_required).count() as u16;
        let most = Some(params.len() as u16);
        Some(FaultKind::Misfit { target: self.symbol(task), given: given.len() as u16, least, most, flaw })
    }
}
