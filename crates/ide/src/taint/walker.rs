//! Runs the statements and expressions of a function.

use std::rc::Rc;

use naksh_model::{FileId, SymbolRef};
use naksh_syntax::flow::{Arm, FunctionId, Node, NodeId, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::book::Added;
use super::calls::Summary;
use super::conditions::{Proof, Verdicts};
use super::entries::Served;
use super::state::State;
use super::unit::Unit;
use super::value::{FunctionRef, Kinds, Taint, Value};
use super::{Findings, GapKind, Place, SinkSite, texts};
use crate::Analysis;

/// A value that a loop hands from variable to variable moves one step with each pass.
const MAX_PASSES: usize = 4;

pub struct Walker<'w> {
    pub view: Analysis<'w>,
    pub units: &'w FxHashMap<FileId, &'w Unit<'w>>,
    pub added: &'w Added,
    pub frame: Frame<'w>,
    /// The functions that are being run, the innermost last.
    pub stack: Vec<FunctionRef>,
    pub summaries: FxHashMap<(FunctionRef, Vec<Value>), Rc<Summary>>,
    pub bodies: FxHashMap<SymbolRef, Option<FunctionRef>>,
    /// What the code at the top of each file has left in its variables.
    pub tops: FxHashMap<FileId, State>,
    /// Where the top of a file has put input in a variable that nothing has read since. A file that includes it may.
    pub unread: FxHashMap<(FileId, VariableId), Place>,
    pub served: FxHashMap<FunctionRef, Vec<Served<'w>>>,
    /// The functions that have been run where they are written.
    pub run_in_place: FxHashSet<FunctionRef>,
    /// The steps that are left for the present entry.
    pub fuel: usize,
    pub findings: Findings,
}

/// One run of a function, and of the closures in it.
pub struct Frame<'w> {
    pub unit: &'w Unit<'w>,
    pub outermost: FunctionId,
    pub function: FunctionId,
    pub state: State,
    pub exits: Exits,
    /// The loops and switches around, the innermost last.
    jumps: Vec<Jumps>,
    /// The sinks that the caller's values reach.
    pub hits: Vec<(SinkSite, Taint)>,
    pub proofs: FxHashMap<NodeId, Vec<Proof>>,
    /// The conditions whose results variables hold.
    pub conditions: FxHashMap<VariableId, NodeId>,
    /// For the calls that give what they are given, that.
    pub wrapped: FxHashMap<NodeId, NodeId>,
    /// The variables in whose objects something was stored.
    pub filled: FxHashSet<VariableId>,
    /// The node that is about to be run, and what takes its value.
    pub taken: (NodeId, Taker<'w>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Taker<'w> {
    Nothing,
    /// A method of this name is called on it.
    Method(&'w str),
    Other,
}

/// How a function ends.
pub struct Exits {
    pub state: State,
    pub results: Vec<(NodeId, Value)>,
    pub verdicts: Verdicts,
}

impl Exits {
    pub fn none() -> Exits {
        Exits { state: State::dead(), results: Vec::new(), verdicts: Verdicts::default() }
    }

    pub fn result(&self) -> Value {
        Value::any_of(self.results.iter().map(|(_, value)| value.clone()))
    }
}

struct Jumps {
    is_loop: bool,
    breaks: State,
    continues: State,
}

impl<'w> Frame<'w> {
    pub fn new(unit: &'w Unit<'w>, function: FunctionId) -> Frame<'w> {
        Frame {
            unit,
            outermost: function,
            function,
            state: State::default(),
            exits: Exits::none(),
            jumps: Vec::new(),
            hits: Vec::new(),
            proofs: FxHashMap::default(),
            conditions: FxHashMap::default(),
            wrapped: FxHashMap::default(),
            filled: FxHashSet::default(),
            taken: (NodeId::NOTHING, Taker::Nothing),
        }
    }
}

impl<'w> Walker<'w> {
    pub fn new(
        view: Analysis<'w>,
        units: &'w FxHashMap<FileId, &'w Unit<'w>>,
        added: &'w Added,
        first: &'w Unit<'w>,
    ) -> Walker<'w> {
        let mut walker = Walker {
            view,
            units,
            added,
            frame: Frame::new(first, FunctionId::TOP),
            stack: Vec::new(),
            summaries: FxHashMap::default(),
            bodies: FxHashMap::default(),
            tops: FxHashMap::default(),
            unread: FxHashMap::default(),
            served: FxHashMap::default(),
            run_in_place: FxHashSet::default(),
            fuel: 0,
            findings: Findings::default(),
        };
        walker.find_handlers();
        walker
    }

    pub fn node(&self, node: NodeId) -> &'w Node {
        &self.frame.unit.program[node]
    }

    pub fn gap(&mut self, kind: GapKind, name: &str, node: NodeId) {
        self.findings.add_gap(kind, name, self.frame.unit.place(node));
    }

    pub fn run(&mut self, node: NodeId) -> Value {
        if self.fuel == 0 || self.frame.state.is_dead {
            return Value::default();
        }
        self.fuel -= 1;
        stacker::maybe_grow(256 << 10, 4 << 20, || self.run_node(node))
    }

    pub fn run_for_effect(&mut self, node: NodeId) {
        self.frame.taken = (node, Taker::Nothing);
        self.run(node);
    }

    fn run_all(&mut self, nodes: &[NodeId]) -> Vec<Value> {
        nodes.iter().map(|&node| self.run(node)).collect()
    }

    fn run_node(&mut self, node: NodeId) -> Value {
        match self.node(node) {
            Node::Nothing => {}
            Node::No => return texts::literal(""),
            Node::Text(text) => return Value { text: Some(text.clone()), ..Value::default() },
            Node::Builtin(name) => return Value::named(vec![name.clone()]),
            Node::Variable(..) | Node::Named(_) | Node::Member(..) | Node::Item(..) => return self.read(node),
            Node::Element(collection) => return self.run(*collection).element(),
            Node::Call { callee, arguments, constructs } => return self.call(node, *callee, arguments, *constructs),
            Node::Labelled(_, value) | Node::Spread(value) => return self.run(*value),
            Node::Collection(parts) => return self.collection(parts),
            Node::Joined(parts) => return texts::joined(&self.run_all(parts)),
            Node::Either(parts) => return Value::any_of(self.run_all(parts)),
            Node::Function(function) => return self.closure(*function),
            Node::Assign { target, value } => return self.assign(*target, *value),
            Node::Steps(steps) => {
                let Some((&last, earlier)) = steps.split_last() else { return Value::default() };
                earlier.iter().for_each(|&step| self.run_for_effect(step));
                return self.run(last);
            }
            Node::Branch { condition, then, otherwise } => return self.branch(*condition, *then, *otherwise),
            Node::Switch { subject, arms } => return self.switch(*subject, arms),
            Node::Repeat(body) => self.repeat(*body),
            Node::Attempt { body, handlers } => self.attempt(*body, handlers),
            Node::Return(value) => self.leave_function(node, *value),
            Node::Stop => self.frame.state = State::dead(),
            Node::Break => self.jump(false),
            Node::Continue => self.jump(true),
            Node::Not(inner) => self.run_for_effect(*inner),
            Node::And(left, right) => return self.short_circuit(*left, *right, true),
            Node::Or(left, right) => return self.short_circuit(*left, *right, false),
            Node::Equal(left, right) => self.compare(node, *left, *right),
        }
        Value::default()
    }

    fn collection(&mut self, parts: &[NodeId]) -> Value {
        let mut whole = Value::default();
        let mut position = Some(0);
        for &part in parts {
            match self.node(part) {
                Node::Labelled(key, value) => {
                    let key = self.run(*key);
                    let value = self.run(*value);
                    match key.constant() {
                        Some(key) => whole.set(key, value),
                        None => whole.add(value),
                    }
                }
                Node::Spread(inner) => {
                    let inner = self.run(*inner);
                    position = None;
                    whole.add_taints(&inner.taints);
                    if inner.items().is_empty() {
                        inner.fields.into_iter().for_each(|(key, field)| whole.set(&key, field));
                    } else {
                        whole.add(inner.element());
                    }
                }
                _ => {
                    let value = self.run(part);
                    match position {
                        Some(place) => whole.set(&usize::to_string(&place).into(), value),
                        None => whole.add(value),
                    }
                    position = position.map(|place| place + 1);
                }
            }
        }
        whole
    }

    /// Runs `work` from the state `start`, and gives its value unless it never ends. Its last state is joined to `end`.
    fn way(&mut self, start: State, end: &mut State, work: impl FnOnce(&mut Self) -> Value) -> Option<Value> {
        self.frame.state = start;
        let value = work(self);
        let state = std::mem::replace(&mut self.frame.state, State::dead());
        let goes_on = !state.is_dead;
        end.join(state);
        goes_on.then_some(value)
    }

    fn branch(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> Value {
        self.run_for_effect(condition);
        let start = self.frame.state.clone();
        let mut end = State::dead();
        let values = [(then, true), (otherwise, false)].map(|(body, holds)| {
            self.way(start.clone(), &mut end, |this| {
                this.assume(condition, holds);
                this.run(body)
            })
        });
        self.frame.state = end;
        Value::any_of(values.into_iter().flatten())
    }

    /// `right` runs only if `left` comes out as `goes_on`.
    fn short_circuit(&mut self, left: NodeId, right: NodeId, goes_on: bool) -> Value {
        let first = self.run(left);
        let start = self.frame.state.clone();
        self.assume(left, !goes_on);
        let mut end = self.frame.state.clone();
        let second = self.way(start, &mut end, |this| {
            this.assume(left, goes_on);
            this.run(right)
        });
        self.frame.state = end;
        Value::any_of((!goes_on).then_some(first).into_iter().chain(second))
    }

    fn switch(&mut self, subject: NodeId, arms: &[Arm]) -> Value {
        self.run_for_effect(subject);
        let start = self.frame.state.clone();
        let mut end = if arms.iter().any(|arm| arm.is_default) { State::dead() } else { start.clone() };
        self.frame.jumps.push(Jumps { is_loop: false, breaks: State::dead(), continues: State::dead() });
        let mut values = Vec::new();
        for arm in arms {
            values.extend(self.way(start.clone(), &mut end, |this| {
                if !arm.is_default {
                    this.clear_place(subject, Kinds::ALL);
                }
                this.run(arm.body)
            }));
        }
        self.frame.jumps.pop().into_iter().for_each(|jumps| end.join(jumps.breaks));
        self.frame.state = end;
        Value::any_of(values)
    }

    fn repeat(&mut self, body: NodeId) {
        let mut start = self.frame.state.clone();
        let mut end = State::dead();
        for _ in 0..MAX_PASSES {
            let before = start.taint_count();
            self.frame.jumps.push(Jumps { is_loop: true, breaks: State::dead(), continues: State::dead() });
            self.way(start.clone(), &mut start, |this| this.run(body));
            if let Some(jumps) = self.frame.jumps.pop() {
                start.join(jumps.continues);
                end.join(jumps.breaks);
            }
            if start.taint_count() == before {
                break;
            }
        }
        end.join(start);
        self.frame.state = end;
    }

    fn jump(&mut self, continues: bool) {
        let state = std::mem::replace(&mut self.frame.state, State::dead());
        match self.frame.jumps.iter_mut().rev().find(|jumps| jumps.is_loop || !continues) {
            Some(jumps) if continues => jumps.continues.join(state),
            Some(jumps) => jumps.breaks.join(state),
            None => self.frame.state = state,
        }
    }

    fn attempt(&mut self, body: NodeId, handlers: &[NodeId]) {
        let mut failed = self.frame.state.clone();
        self.run_for_effect(body);
        let mut end = self.frame.state.clone();
        failed.join(end.clone());
        for &handler in handlers {
            self.way(failed.clone(), &mut end, |this| this.run(handler));
        }
        self.frame.state = end;
    }

    fn leave_function(&mut self, node: NodeId, result: NodeId) {
        let mut value = self.run(result);
        if self.frame.state.is_dead {
            return;
        }
        value.pass(self.frame.unit.place(node));
        self.frame.exits.results.push((node, value));
        self.note_verdict(result);
        let state = std::mem::replace(&mut self.frame.state, State::dead());
        self.frame.exits.state.join(state);
    }

    /// Runs a function of the frame's file in the present state. `given` is its receiver, and then its parameters.
    pub fn run_body(&mut self, id: FunctionId, given: Vec<Value>) -> Exits {
        let function = &self.frame.unit.program[id];
        let outer_function = std::mem::replace(&mut self.frame.function, id);
        let outer_exits = std::mem::replace(&mut self.frame.exits, Exits::none());
        let outer_jumps = std::mem::take(&mut self.frame.jumps);
        let mut given = given.into_iter();
        if let (Some(value), Some(receiver)) = (given.next(), function.receiver) {
            self.frame.state.variables.insert(receiver, Rc::new(value));
        }
        for parameter in &function.parameters {
            self.bind(parameter.pattern, given.next().unwrap_or_default());
        }
        self.run_for_effect(function.body);
        if !self.frame.state.is_dead {
            self.note_verdict(NodeId::NOTHING);
        }
        let mut exits = std::mem::replace(&mut self.frame.exits, outer_exits);
        exits.state.join(std::mem::replace(&mut self.frame.state, State::dead()));
        self.frame.function = outer_function;
        self.frame.jumps = outer_jumps;
        exits
    }
}
