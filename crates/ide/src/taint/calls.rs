//! Follows a call into the workspace's own functions.
//!
//! A function is run on stand-ins for its callers' input, so that one run serves all calls of the same shape, and
//! what one caller passes never comes back to another.

use std::rc::Rc;

use naksh_index::is_override;
use naksh_model::{Flags, LinkKind, Symbol, SymbolKind, SymbolRef, properties_of};
use naksh_syntax::flow::{Function, FunctionId, Node, NodeId, VariableId, Word};

use super::arguments::{Argument, Call, gathered};
use super::places::names_for_rules;
use super::state::{Checked, State};
use super::unit::Unit;
use super::value::{FunctionRef, Kinds, Origin, RESULT_KEY, Taint, Value};
use super::walker::{Frame, Taker, Walker};
use super::{GapKind, Place, SinkSite};

const MAX_CALL_DEPTH: usize = 40;
/// How often a function may be in the midst of being run.
const MAX_RECURSION: usize = 2;
const MAX_IMPLEMENTATIONS: usize = 16;

/// What a function does with arguments of one shape.
pub struct Summary {
    result: Value,
    hits: Vec<(SinkSite, Taint)>,
    /// For its receiver, and then each parameter.
    effects: Vec<Effect>,
    never_returns: bool,
}

struct Effect {
    /// The object afterwards, if something was stored in it.
    filled: Option<Value>,
    checked: Kinds,
    /// If the result is false, and if it is true.
    checked_when: [Kinds; 2],
}

/// The input for which each stand-in stands.
struct Passed {
    inputs: Vec<Vec<Taint>>,
    place: Place,
}

impl Passed {
    /// Texts are kept only beside input, so that calls with other constants share a run.
    fn take_from(values: &mut [Value], place: Place) -> Passed {
        let keeps_texts = values.iter().any(Value::is_tainted);
        let mut inputs = Vec::new();
        for value in values {
            value.change_all(&mut |part| {
                part.text.take_if(|_| !keeps_texts);
                if !part.taints.is_empty() {
                    let stand_in = vec![Taint::new(Origin::Caller(inputs.len()))];
                    inputs.push(std::mem::replace(&mut part.taints, stand_in));
                }
            });
        }
        Passed { inputs, place }
    }

    fn actual(&self, taint: &Taint) -> Vec<Taint> {
        let Origin::Caller(place) = taint.origin else { return vec![taint.clone()] };
        let mut inputs = self.inputs[place].clone();
        for input in &mut inputs {
            input.cleared = input.cleared.with(taint.cleared);
            input.pass(&[self.place]);
            input.pass(&taint.trail);
        }
        inputs
    }

    fn put_back(&self, value: &Value) -> Value {
        let mut value = value.clone();
        value.change_all(&mut |part| {
            for taint in std::mem::take(&mut part.taints) {
                part.add_taints(&self.actual(&taint));
            }
        });
        value
    }
}

impl<'w> Walker<'w> {
    pub fn call(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId], constructs: bool) -> Value {
        let taker = if self.frame.taken.0 == node { self.frame.taken.1 } else { Taker::Other };
        let unit = self.frame.unit;
        let word = unit.program.word(callee);
        let (receiver, function) = self.run_callee(callee);
        let arguments = arguments.iter().map(|&argument| self.run_argument(argument)).collect();
        let call = Call { node, word, callee: function, receiver, arguments, constructs };
        self.frame.proofs.remove(&node);
        if self.frame.state.is_dead {
            return Value::default();
        }
        let is_sanitised = self.apply_added(&call, callee);
        let mut result = self.call_own(&call).unwrap_or_else(|| {
            let member = word.filter(|_| matches!(self.node(callee), Node::Member(..)));
            let rules = unit.book.rules_for(&names_for_rules(&call.callee, member));
            self.call_library(&call, &rules, if is_sanitised { Taker::Nothing } else { taker })
        });
        let added = self.added;
        if let Some(name) = self.first_added(added.sources.iter(), callee, &call.callee) {
            result.add_taints(&[self.input(unit.place(node), name.as_str().into(), false)]);
        }
        if is_sanitised || word.is_some_and(|word| unit.is_plain(word)) {
            result.clear(Kinds::ALL);
        }
        result
    }

    /// Gives the receiver, and what is called.
    fn run_callee(&mut self, callee: NodeId) -> (Argument, Value) {
        match self.node(callee) {
            Node::Member(object, word) => {
                self.frame.taken = (*object, Taker::Method(&word.text));
                let receiver = Argument::of(*object, self.run(*object));
                let function = self.read_member(callee, &receiver.value, word);
                (receiver, function)
            }
            _ => (Argument::nothing(), self.run(callee)),
        }
    }

    /// A function that is written in the call is run later, when it is known what it is given.
    fn run_argument(&mut self, node: NodeId) -> Argument {
        match self.node(node) {
            Node::Labelled(label, value) => {
                let label = self.run(*label).text;
                Argument { label, ..self.run_argument(*value) }
            }
            Node::Spread(inner) => Argument { is_spread: true, ..Argument::of(*inner, self.run(*inner)) },
            Node::Function(id) => {
                let functions = vec![FunctionRef { file: self.frame.unit.file.id, id: *id }];
                Argument::of(node, Value { functions, ..Value::default() })
            }
            _ => Argument::of(node, self.run(node)),
        }
    }

    /// Applies the caller's own sinks, and says whether it has named this as a sanitiser.
    fn apply_added(&mut self, call: &Call, callee: NodeId) -> bool {
        let added = self.added;
        for (kind, name) in &added.sinks {
            if self.first_added(std::iter::once(name), callee, &call.callee).is_some() {
                let site = self.sink_at(call.node, name, *kind);
                call.arguments.iter().for_each(|argument| self.reach(&site, &argument.value.flat().taints));
            }
        }
        self.first_added(added.sanitisers.iter(), callee, &call.callee).is_some()
    }

    /// `None` if it calls nothing of the workspace.
    fn call_own(&mut self, call: &Call<'w>) -> Option<Value> {
        let unit = self.frame.unit;
        let index = self.view.index;
        let mut functions = call.callee.functions.clone();
        let mut others = Vec::new();
        for link in call.word.into_iter().flat_map(|word| unit.links_at(word)) {
            let Some((_, symbol)) = index.symbol(link.target) else { continue };
            if !symbol.kind.is_callable() {
                others.push((link.target, symbol));
                continue;
            }
            let bodies = self.bodies_called(call, link.target, link.at);
            if bodies.is_empty() {
                others.push((link.target, symbol));
            }
            functions.extend(bodies.into_iter().filter(|body| !call.callee.functions.contains(body)));
        }
        let mut result = match others.first() {
            _ if !functions.is_empty() => self.run_functions(call, &functions),
            Some(&(target, symbol)) => self.call_without_body(call, target, symbol)?,
            None => return None,
        };
        for argument in &call.arguments {
            if let Node::Function(function) = self.node(argument.node) {
                self.run_in_place(*function, &[]);
            }
        }
        result.add_taints(&call.callee.fields.get(RESULT_KEY).map(Value::flat).unwrap_or_default().taints);
        Some(result)
    }

    pub fn body_of(&mut self, target: SymbolRef) -> Option<FunctionRef> {
        let units = self.units;
        let index = self.view.index;
        *self.bodies.entry(target).or_insert_with(|| {
            let id = units.get(&target.file)?.function_of(index.symbol(target)?.1)?;
            Some(FunctionRef { file: target.file, id })
        })
    }

    /// With the overrides, unless the class of the receiver is known to inherit the method.
    fn bodies_called(&mut self, call: &Call, target: SymbolRef, at: u32) -> Vec<FunctionRef> {
        let index = self.view.index;
        let is_inherited = self.frame.unit.file.links.receivers.iter().any(|(own, _)| *own == at);
        let is_method = index.symbol(target).is_some_and(|(_, symbol)| symbol.kind == SymbolKind::Method);
        let mut methods = vec![target];
        if is_method && !(is_inherited && self.body_of(target).is_some()) {
            let mut next = 0;
            while next < methods.len() && methods.len() <= MAX_IMPLEMENTATIONS {
                for (file, link) in index.links_to(methods[next]).filter(|(_, link)| is_override(link.kind)) {
                    if self.units.contains_key(&file.id) && !methods.contains(&file.reference(link.source)) {
                        methods.push(file.reference(link.source));
                    }
                }
                next += 1;
            }
        }
        if methods.len() > MAX_IMPLEMENTATIONS {
            methods.truncate(1);
            if call.is_given_input() {
                self.gap(GapKind::NoBody, call.name(), call.node);
            }
        }
        methods.into_iter().filter_map(|method| self.body_of(method)).collect()
    }

    /// Of a type with no constructor, an accessor that a build makes, or a function whose code is not at hand.
    fn call_without_body(&mut self, call: &Call<'w>, target: SymbolRef, symbol: &Symbol) -> Option<Value> {
        match symbol.kind {
            SymbolKind::Class | SymbolKind::Struct => Some(self.record(call, target)),
            SymbolKind::Type => Some(call.all_input()),
            SymbolKind::Property => self.access(call, symbol),
            kind if kind.is_callable() => {
                if call.is_given_input() {
                    self.gap(GapKind::NoBody, call.name(), call.node);
                }
                Some(Value::default())
            }
            _ => None,
        }
    }

    fn record(&self, call: &Call, class: SymbolRef) -> Value {
        let mut record = Value::named(call.callee.names.clone());
        let Some(file) = self.view.index.file(class.file) else { return record };
        let members = file.record.outline.children(class.key).iter().map(|&place| &file.symbols()[place as usize]);
        let mut fields = members.filter(|it| it.kind == SymbolKind::Property && !it.flags.contains(Flags::STATIC));
        for argument in &call.arguments {
            if argument.is_spread {
                record.join(&argument.value);
            } else if let Some(key) = argument.label.clone().or_else(|| Some(fields.next()?.name().into())) {
                record.set(&key, argument.value.clone());
            }
        }
        record
    }

    /// `None` if the field holds a function, which is what is called.
    fn access(&mut self, call: &Call<'w>, field: &Symbol) -> Option<Value> {
        let is_accessor = properties_of(call.name()).into_iter().any(|property| field.is_named(&property));
        let mut object = call.receiver.value.clone();
        match &call.arguments[..] {
            [] if is_accessor || self.frame.unit.language.dialect().implicit_this => Some(object.entry(field.name())),
            [argument] if is_accessor || self.frame.unit.language.dialect().implicit_this => {
                object.set(&field.name().into(), argument.value.clone());
                self.fill(call.receiver.node, object.clone(), call.node);
                Some(object)
            }
            _ => None,
        }
    }

    pub fn run_functions(&mut self, call: &Call<'w>, functions: &[FunctionRef]) -> Value {
        let mut results = Vec::new();
        for &function in functions {
            results.extend(self.run_function(call, function, functions.len() == 1));
        }
        Value::any_of(results)
    }

    fn run_function(&mut self, call: &Call<'w>, target: FunctionRef, is_only: bool) -> Option<Value> {
        let unit = *self.units.get(&target.file)?;
        let function = &unit.program[target.id];
        let makes_object = self.makes_object(call);
        let given = self.match_arguments(call, unit, function, makes_object);
        let mut values: Vec<Value> = given.iter().map(|argument| argument.value.clone()).collect();
        let passed = Passed::take_from(&mut values, self.frame.unit.place(call.node));
        let Some(summary) = self.summary(unit, target, values) else {
            if self.stack.len() >= MAX_CALL_DEPTH && call.is_given_input() {
                self.gap(GapKind::TooDeep, call.name(), call.node);
            }
            return None;
        };
        for (sink, taint) in &summary.hits {
            self.reach(sink, &passed.actual(taint));
        }
        let mut result = passed.put_back(&summary.result);
        for (position, (argument, effect)) in given.iter().zip(&summary.effects).enumerate() {
            if let Some(mut filled) = effect.filled.as_ref().map(|filled| passed.put_back(filled)) {
                if position == 0 && makes_object {
                    result = filled;
                    continue;
                }
                if !is_only {
                    filled.join(&argument.value);
                }
                if filled.is_tainted() || argument.value.is_tainted() {
                    self.write_back(call, position, argument, filled);
                }
            }
            if is_only {
                if effect.checked != Kinds::default() {
                    self.clear_place(argument.node, effect.checked);
                }
                self.add_proof(call.node, argument, effect.checked_when[0], false);
                self.add_proof(call.node, argument, effect.checked_when[1], true);
            }
        }
        if is_only && summary.never_returns {
            self.frame.state = State::dead();
        }
        Some(result)
    }

    fn write_back(&mut self, call: &Call, position: usize, argument: &Argument, filled: Value) {
        match self.implied_receiver(call) {
            Some(this) if position == 0 => {
                self.frame.filled.insert(this);
                self.frame.state.variables.insert(this, Rc::new(filled));
            }
            _ => self.fill(argument.node, filled, call.node),
        }
    }

    fn implied_receiver(&self, call: &Call) -> Option<VariableId> {
        let is_bare = call.receiver.node == NodeId::NOTHING && !call.constructs;
        self.receiver_in_reach().filter(|_| is_bare && self.frame.unit.language.dialect().implicit_this)
    }

    fn makes_object(&self, call: &Call) -> bool {
        call.constructs || call.word.is_some_and(|word| self.links_to_class(word, LinkKind::Type))
    }

    fn links_to_class(&self, word: &Word, kind: LinkKind) -> bool {
        let links = self.frame.unit.links_at(word).iter().filter(|link| link.kind == kind);
        links.filter_map(|link| self.view.index.symbol(link.target)).any(|(_, it)| it.kind == SymbolKind::Class)
    }

    /// What its receiver is given, and then each parameter.
    fn match_arguments(&self, call: &Call, unit: &Unit, function: &Function, makes_object: bool) -> Vec<Argument> {
        let mut rest: Vec<&Argument> = call.arguments.iter().collect();
        let qualifier = self.frame.unit.program.word(call.receiver.node);
        let is_through_class = qualifier.is_some_and(|word| self.links_to_class(word, LinkKind::Read));
        let receiver = if makes_object || function.receiver.is_none() {
            Argument::nothing()
        } else if function.writes_receiver && is_through_class && !rest.is_empty() {
            rest.remove(0).clone()
        } else if let Some(this) = self.implied_receiver(call) {
            Argument::unwritten(self.frame.state.get(this).cloned().unwrap_or_default())
        } else {
            call.receiver.clone()
        };
        let mut given = vec![receiver];
        for parameter in &function.parameters {
            let name = unit.program.word(parameter.pattern).map_or("", |word| word.text.trim_start_matches('$'));
            let by_label = rest.iter().position(|argument| argument.label.as_deref() == Some(name));
            let by_place = rest.iter().position(|argument| argument.label.is_none());
            given.push(match by_label.or(by_place) {
                _ if parameter.is_rest => Argument::unwritten(gathered(&rest)),
                Some(place) if rest[place].is_spread => {
                    let spread = &rest[place].value;
                    Argument::unwritten(spread.field_or(name, || spread.entry(&(given.len() - 1 - place).to_string())))
                }
                Some(place) => rest.remove(place).clone(),
                None => Argument::nothing(),
            });
            if parameter.is_rest {
                rest.retain(|argument| argument.label.is_some() || argument.is_spread);
            }
        }
        given
    }

    /// `None` if the calls go too deep.
    fn summary(&mut self, unit: &'w Unit<'w>, target: FunctionRef, given: Vec<Value>) -> Option<Rc<Summary>> {
        let key = (target, given);
        if let Some(known) = self.summaries.get(&key) {
            return Some(known.clone());
        }
        if self.stack.len() >= MAX_CALL_DEPTH || self.stack.iter().filter(|&&it| it == target).count() >= MAX_RECURSION
        {
            return None;
        }
        if self.frame.outermost == FunctionId::TOP {
            self.publish_top();
        }
        self.stack.push(target);
        let caller = std::mem::replace(&mut self.frame, Frame::new(unit, target.id));
        let exits = self.run_body(target.id, key.1.clone());
        let frame = std::mem::replace(&mut self.frame, caller);
        self.stack.pop();

        let function = &unit.program[target.id];
        let parameters = function.parameters.iter().map(|parameter| match unit.program[parameter.pattern] {
            Node::Variable(variable, _) => Some(variable),
            _ => None,
        });
        let effect = |variable: Option<VariableId>| {
            let checked_in =
                |checked: Option<&Checked>| variable.zip(checked).map(|(it, all)| all.of(it)).unwrap_or_default();
            let filled = variable.filter(|it| frame.filled.contains(it)).and_then(|it| exits.state.get(it));
            Effect {
                filled: filled.cloned(),
                checked: checked_in(Some(&exits.state.checked)),
                checked_when: exits.verdicts.0.each_ref().map(|verdict| checked_in(verdict.as_ref())),
            }
        };
        let effects = std::iter::once(function.receiver).chain(parameters).map(effect).collect();
        // A method that only throws is there to be replaced.
        let never_returns = exits.state.is_dead && function.receiver.is_none();
        let summary = Rc::new(Summary { result: exits.result(), hits: frame.hits, effects, never_returns });
        if self.fuel > 0 {
            self.summaries.insert(key, summary.clone());
        }
        Some(summary)
    }
}
