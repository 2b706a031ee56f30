//! Calls of asynchronous functions whose results are used as if they had been awaited.

use std::rc::Rc;

use naksh_model::{Certainty, DefKind, Expr, ExprId, FaultKind, Flags, LangItem, LinkKind, Use};
use rustc_hash::FxHashMap;

use super::Finding;
use crate::families::is_among;
use crate::resolver::Resolver;

impl<'w> Resolver<'w> {
    pub(super) fn check_awaited(&mut self, mention: &Use) -> Option<Finding> {
        let facts = self.facts(self.home);
        let members = self.family(self.home).members_of_pending()?;
        if let Expr::Member { object, .. } = facts[self.head_of(mention)]
            && !is_among(members, facts.names.text(mention.name))
            && let Some(call) = self.call_behind(object).filter(|&call| self.is_pending(call))
            && !self.is_typed(self.home)
        {
            let certainty =
                if self.is_given_to_pending(call, mention) { Certainty::IfOnceSound } else { Certainty::Proven };
            return Some((FaultKind::NotAwaited { source: self.source_of(object).into() }, certainty));
        }
        if !self.is_pending(mention.expr) {
            return None;
        }
        let certainty = *self.tested_calls().get(&mention.expr)?;
        Some((FaultKind::NotAwaited { source: facts.names.text(mention.name).into() }, certainty))
    }

    /// Whether the file assigns the member to what `call` gives, as it does to give a promise a `cancel`.
    fn is_given_to_pending(&mut self, call: ExprId, member: &Use) -> bool {
        let facts = self.facts(self.home);
        let mut objects = Vec::new();
        for write in facts.uses.iter().filter(|other| other.kind == LinkKind::Write && other.name == member.name) {
            if let Expr::Member { object, .. } = facts[write.expr] {
                objects.push(object);
            }
        }
        // A function that is assigned at the top of a file extends its object.
        let holders =
            facts.def_ids().filter(|&id| facts[id].name == Some(member.name)).filter_map(|id| facts.container(id));
        objects.extend(holders.filter(|&id| facts[id].kind == DefKind::Extension).filter_map(|id| facts[id].value));
        objects.into_iter().any(|object| self.call_behind(object) == Some(call))
    }

    fn is_pending(&mut self, call: ExprId) -> bool {
        if !matches!(self.facts(self.home)[call], Expr::Call { constructs: false, .. }) {
            return false;
        }
        let callees = self.callees(self.home, call);
        let is_async = |target: &crate::resolver::types::DefRef| {
            let flags = self.def(*target).flags;
            // A decorator may give back another function, and a declared type may allow one.
            flags & (Flags::ASYNC | Flags::GENERATOR | Flags::GETTER | Flags::TYPED) == Flags::ASYNC
                && self.facts(target.file).attributes_of(target.id).is_empty()
        };
        callees.doubt.is_none() && !callees.targets.is_empty() && callees.targets.iter().all(is_async)
    }

    /// The call that `value` is, or that gave a variable of this file its only value.
    fn call_behind(&mut self, value: ExprId) -> Option<ExprId> {
        let facts = self.facts(self.home);
        let value = match facts[value] {
            Expr::Name { .. } => {
                let variable = self.variable(self.home, value).filter(|variable| variable.file == self.home)?;
                self.def(variable).value.filter(|_| self.def(variable).kind == DefKind::Variable)?
            }
            _ => value,
        };
        matches!(facts[value], Expr::Call { .. }).then_some(value)
    }

    /// The name of the function or variable from which a value comes.
    pub(super) fn source_of(&mut self, value: ExprId) -> &'w str {
        let facts = self.facts(self.home);
        let called = self.call_behind(value).and_then(|call| match facts[call] {
            Expr::Call { callee, .. } => facts.final_name(callee),
            _ => None,
        });
        called.or(facts.final_name(value)).unwrap_or("the value")
    }

    /// The calls whose results are conditions. A variable may also hold nothing, in ways that leave no fact.
    fn tested_calls(&mut self) -> Rc<FxHashMap<ExprId, Certainty>> {
        if let Some(known) = &self.memo.tested_calls {
            return known.clone();
        }
        let facts = self.facts(self.home);
        let mut tested = FxHashMap::default();
        for condition in facts.conversions.iter().filter(|it| facts.is_item(it.wanted, LangItem::Condition)) {
            if let Some(call) = self.call_behind(condition.given) {
                tested.insert(call, if call == condition.given { Certainty::Proven } else { Certainty::IfOnceSound });
            }
        }
        for expr in &facts.exprs {
            if let Expr::Await(value) = *expr
                && let Some(call) = self.call_behind(value)
            {
                tested.remove(&call);
            }
        }
        self.memo.tested_calls.insert(Rc::new(tested)).clone()
    }
}
