//! Ends a path where a condition has shown its value to be harmless.

use naksh_syntax::flow::{Node, NodeId};

use super::arguments::Argument;
use super::state::Checked;
use super::value::{Kinds, Taint, Value};
use super::walker::{Taker, Walker};

/// If its condition comes out as `when`, the place `subject` is harmless for some sinks.
#[derive(Clone, Copy)]
pub struct Proof {
    pub subject: NodeId,
    pub kinds: Kinds,
    pub when: bool,
}

/// What a function has checked whenever it returns false, and whenever it returns true. `None` if it never does.
#[derive(Default)]
pub struct Verdicts(pub [Option<Checked>; 2]);

impl Walker<'_> {
    pub fn add_proof(&mut self, condition: NodeId, subject: &Argument, kinds: Kinds, when: bool) {
        if subject.value.is_tainted() && kinds != Kinds::default() {
            self.frame.proofs.entry(condition).or_default().push(Proof { subject: subject.node, kinds, when });
        }
    }

    /// A value that equals one without input has none.
    pub fn compare(&mut self, node: NodeId, left: NodeId, right: NodeId) {
        self.frame.proofs.remove(&node);
        self.frame.taken = (left, Taker::Nothing);
        let sides = [left, right].map(|side| Argument::of(side, self.run(side)));
        if sides.iter().any(|side| !side.value.is_tainted()) {
            sides.iter().for_each(|side| self.add_proof(node, side, Kinds::ALL, true));
        }
    }

    /// Nor has a key that a table without input holds.
    pub fn note_lookup(&mut self, node: NodeId, table: &Value, key: &Argument) {
        self.frame.proofs.remove(&node);
        if !table.is_tainted() {
            self.add_proof(node, key, Kinds::ALL, true);
        }
    }

    pub fn note_condition(&mut self, target: NodeId, condition: NodeId) {
        let holder = match self.node(target) {
            Node::Collection(parts) => parts.first().copied().unwrap_or(NodeId::NOTHING),
            _ => target,
        };
        if let Node::Variable(variable, _) = self.node(holder) {
            self.frame.conditions.insert(*variable, condition);
        }
    }

    /// Narrows the state to the runs in which `condition`, which has been run, came out as `holds`.
    pub fn assume(&mut self, condition: NodeId, holds: bool) {
        if self.frame.proofs.is_empty() || self.frame.state.is_dead || self.fuel == 0 {
            return;
        }
        self.fuel -= 1;
        let proofs = self.frame.proofs.get(&condition).cloned().unwrap_or_default();
        for proof in proofs.into_iter().filter(|proof| proof.when == holds) {
            self.clear_place(proof.subject, proof.kinds);
        }
        match *self.node(condition) {
            Node::Not(inner) => self.assume(inner, !holds),
            Node::And(left, right) | Node::Or(left, right) => {
                let is_both = matches!(self.node(condition), Node::And(..)) == holds;
                let start = self.frame.state.clone();
                self.assume(left, holds);
                if is_both {
                    return self.assume(right, holds);
                }
                let by_left = std::mem::replace(&mut self.frame.state, start);
                self.assume(left, !holds);
                self.assume(right, holds);
                self.frame.state.join(by_left);
            }
            Node::Equal(left, right) => {
                for (tested, literal) in [(left, right), (right, left)] {
                    match self.node(literal) {
                        Node::No => self.assume(tested, !holds),
                        Node::Text(_) if holds => self.assume(tested, true),
                        _ => {}
                    }
                }
            }
            Node::Assign { value, .. } => self.assume(value, holds),
            Node::Variable(variable, _) => {
                // It is taken out meanwhile, since its condition may name it.
                if let Some(held) = self.frame.conditions.remove(&variable) {
                    self.assume(held, holds);
                    self.frame.conditions.insert(variable, held);
                }
            }
            _ => {}
        }
    }

    pub fn clear_place(&mut self, place: NodeId, kinds: Kinds) {
        if let Some(&wrapped) = self.frame.wrapped.get(&place) {
            return self.clear_place(wrapped, kinds);
        }
        if self.root_of(place).is_none() {
            return;
        }
        let mut value = self.run(place);
        if !value.is_tainted() {
            return;
        }
        if kinds != Kinds::ALL {
            self.check_parameters_behind(&value, kinds);
        }
        value.clear(kinds);
        self.store(place, value);
        if let Node::Variable(variable, _) = self.node(place) {
            self.frame.state.checked.add(*variable, kinds);
        }
    }

    /// A path or a URL is often checked in a decoded or resolved form, which then speaks for the parameter too.
    fn check_parameters_behind(&mut self, checked: &Value, kinds: Kinds) {
        let is_checked = |taint: &Taint| checked.taints.iter().any(|own| own.origin == taint.origin);
        for parameter in &self.frame.unit.program[self.frame.outermost].parameters {
            if let Node::Variable(variable, _) = self.node(parameter.pattern)
                && self.frame.state.get(*variable).is_some_and(|value| value.taints.iter().any(is_checked))
            {
                self.frame.state.checked.add(*variable, kinds);
            }
        }
    }

    /// Notes what has been checked where a function returns `result`, so that it can serve its callers as a check.
    pub fn note_verdict(&mut self, result: NodeId) {
        let outcomes: &[bool] = match self.node(result) {
            Node::No => &[false],
            Node::Nothing if result == NodeId::NOTHING => &[false],
            // Such as an error, from a function that returns none for a good value.
            Node::Call { .. } if !self.frame.proofs.contains_key(&result) => &[true],
            Node::Text(_) => &[true],
            _ => &[false, true],
        };
        for &outcome in outcomes {
            let state = self.frame.state.clone();
            self.assume(result, outcome);
            let checked = std::mem::replace(&mut self.frame.state, state).checked;
            match &mut self.frame.exits.verdicts.0[usize::from(outcome)] {
                Some(earlier) => earlier.keep_shared(&checked),
                none => *none = Some(checked),
            }
        }
    }
}
