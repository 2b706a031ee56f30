//! Calls of what the workspace does not define. They do what the rules say, and nothing else.

use std::sync::Arc;

use naksh_model::taint::{Check, Operand, Passes, Sanitiser};
use naksh_syntax::flow::{Node, NodeId};

use super::GapKind;
use super::arguments::{Argument, Call, gathered};
use super::book::Rule;
use super::state::State;
use super::texts::{self, Style};
use super::value::{Kinds, Value};
use super::walker::{Taker, Walker};

type Found<'w> = [(Arc<str>, Rule<'w>)];

impl<'w> Walker<'w> {
    pub fn call_library(&mut self, call: &Call<'w>, rules: &Found<'w>, taker: Taker) -> Value {
        let called_back = self.call_back(call, rules);
        let mut is_known = false;
        let mut result = None;
        for (name, rule) in rules {
            match *rule {
                Rule::Sink(sink) if matches!(taker, Taker::Method(next) if sink.undone_by.iter().any(|it| it == next)) =>
                {
                    result = Some(call.all_input());
                }
                Rule::Sink(sink) => {
                    is_known |= self.check_call(call, name, sink);
                    continue;
                }
                Rule::Sanitiser(sanitiser) if !self.applies(call, sanitiser) => continue,
                Rule::Source(source) => {
                    if let Some(target) = source.into.and_then(|position| call.positional(position)) {
                        let input = self.input(self.frame.unit.place(call.node), name.clone(), source.is_local);
                        self.fill(target.node, Value::holding(vec![input]), call.node);
                    }
                }
                Rule::Check(check) => self.apply_check(call, check),
                Rule::Fill(fill) => {
                    if let Some(target) = call.positional(fill.into) {
                        self.fill(target.node, call.all_input(), call.node);
                    }
                }
                Rule::Stops => self.frame.state = State::dead(),
                Rule::Callback(_) | Rule::Sanitiser(_) => {}
                _ if result.is_some() => {}
                _ => result = Some(self.result_by(*rule, call, &called_back)),
            }
            is_known = true;
        }
        if !is_known && call.is_given_input() && call.callee.taints.is_empty() {
            self.note_unknown(call, taker == Taker::Nothing);
        }
        let cleared = self.cleared_by(rules, call);
        let mut result = match result {
            Some(result) => result,
            None if cleared != Kinds::default() => call.all_input(),
            // A method of input, such as one that trims or splits it, gives input.
            None => Value::holding(call.callee.taints.clone()),
        };
        result.clear(cleared);
        result.add_names(&call.callee.names);
        result
    }

    fn result_by(&mut self, rule: Rule, call: &Call<'w>, called_back: &Option<Value>) -> Value {
        let first = call.positional(0).unwrap_or_else(Argument::nothing);
        match rule {
            Rule::Formats(style) => format(call, style),
            Rule::Lists => gathered(&call.arguments.iter().collect::<Vec<_>>()),
            Rule::Wraps => {
                let wrapped = if call.arguments.is_empty() { call.receiver.clone() } else { first };
                self.frame.wrapped.insert(call.node, wrapped.node);
                wrapped.value
            }
            Rule::Maps => called_back.clone().unwrap_or_else(|| {
                let mut names = first.value.names.clone();
                names.extend(first.value.constant().cloned());
                let mut input = call.all_input();
                input.clear(self.cleared_by(&self.frame.unit.book.rules_for(&names), call));
                input
            }),
            Rule::Reads => {
                self.note_lookup(call.node, &call.receiver.value, &first);
                let mut entry = self.read_entry(call.node, &call.receiver.value, &first.value);
                if call.receiver.value.taints.is_empty() {
                    entry.add_taints(&call.callee.taints);
                }
                call.positional(1).into_iter().for_each(|fallback| entry.join(&fallback.value));
                entry
            }
            Rule::Writes | Rule::Adds => {
                let mut holder = call.receiver.value.clone();
                match (rule, first.value.constant(), call.positional(1)) {
                    (Rule::Writes, Some(key), Some(second)) => holder.set(key, second.value),
                    (Rule::Writes, None, Some(second)) => holder.add(second.value),
                    _ => call.arguments.iter().for_each(|argument| holder.add(argument.value.clone())),
                }
                if call.is_given_input() {
                    self.fill(self.start_of_chain(call.receiver.node), holder.clone(), call.node);
                }
                holder
            }
            _ => call.all_input(),
        }
    }

    /// `a` of `a.add(b).add(c)`.
    fn start_of_chain(&self, node: NodeId) -> NodeId {
        match self.node(node) {
            Node::Call { callee, .. } => match self.node(*callee) {
                Node::Member(object, _) => self.start_of_chain(*object),
                _ => node,
            },
            _ => node,
        }
    }

    fn apply_check(&mut self, call: &Call, check: &Check) {
        // A list or a pattern that is input itself proves nothing.
        let is_against_input = !check.takes.contains(&Operand::Receiver) && call.receiver.value.is_tainted();
        if is_against_input || !self.frame.unit.book.is_given(&check.given, call) {
            return;
        }
        let kinds = Kinds::of(&check.clears);
        for subject in call.operands(&check.takes) {
            match check.when {
                Passes::Returns => self.clear_place(subject.node, kinds),
                when => self.add_proof(call.node, &subject, kinds, when == Passes::True),
            }
        }
    }

    /// Runs the functions that a call is given, and gives what they return.
    fn call_back(&mut self, call: &Call<'w>, rules: &Found<'w>) -> Option<Value> {
        let is_function = |argument: &&Argument| !argument.value.functions.is_empty();
        call.arguments.iter().find(is_function)?;
        let named = rules.iter().find_map(|(_, rule)| if let Rule::Callback(it) = rule { Some(it) } else { None });
        let given: Vec<Value> = match named {
            Some(callback) => callback.parameters.iter().map(|name| Value::named(vec![name.as_str().into()])).collect(),
            None => {
                let mut item = call.receiver.value.element();
                item.add_taints(&call.callee.taints);
                if rules.iter().any(|(_, rule)| matches!(rule, Rule::Maps)) {
                    call.arguments.iter().filter(|it| !is_function(it)).for_each(|it| item.join(&it.value.element()));
                }
                // What a library hands to a callback is that library's, such as the connection of a pool.
                let of_library = Value::named(super::places::member_names(&call.callee, "callback"));
                item.add_names(&of_library.names);
                vec![item, of_library]
            }
        };
        let mut results = Vec::new();
        for argument in call.arguments.iter().filter(is_function) {
            results.push(match self.node(argument.node) {
                Node::Function(function) => self.run_in_place(*function, &given),
                _ => {
                    let arguments = given.iter().map(|value| Argument::unwritten(value.clone())).collect();
                    let receiver = Argument::nothing();
                    let callee = Value::default();
                    self.run_functions(
                        &Call { callee, receiver, arguments, constructs: false, ..*call },
                        &argument.value.functions,
                    )
                }
            });
        }
        Some(Value::any_of(results))
    }

    fn note_unknown(&mut self, call: &Call, is_discarded: bool) {
        let unit = self.frame.unit;
        let is_undecided = call.word.is_none_or(|word| unit.is_undecided(word));
        let is_first_input = call.positional(0).is_some_and(|first| !first.value.taints.is_empty());
        let kind = if call.callee.names.is_empty() && is_first_input && unit.book.has_sink_named(call.name()) {
            GapKind::NamedLikeSink
        } else if is_undecided {
            GapKind::Undecided
        } else if is_discarded {
            return;
        } else {
            GapKind::NoRule
        };
        self.gap(kind, call.name(), call.node);
    }

    fn applies(&self, call: &Call, sanitiser: &Sanitiser) -> bool {
        self.frame.unit.book.is_given(&sanitiser.given, call)
            && sanitiser.beside.as_ref().is_none_or(|names| call.is_given_one_of(names))
    }

    /// The sinks for which the result of a call is harmless.
    fn cleared_by(&self, rules: &Found, call: &Call) -> Kinds {
        let kinds = rules.iter().map(|(_, rule)| match rule {
            Rule::Check(check) if check.when != Passes::Returns => Kinds::ALL,
            Rule::Sanitiser(sanitiser) if !self.applies(call, sanitiser) => Kinds::default(),
            Rule::Sanitiser(sanitiser) if sanitiser.needs_quotes => Kinds::ESCAPED,
            Rule::Sanitiser(sanitiser) => Kinds::of(&sanitiser.clears),
            _ => Kinds::default(),
        });
        kinds.fold(Kinds::default(), Kinds::with)
    }
}

/// The template is the receiver if that is a string, and else the first argument.
fn format(call: &Call, style: Style) -> Value {
    let receiver = &call.receiver.value;
    match call.arguments.split_first() {
        Some((template, values))
            if receiver.text.is_none() && receiver.taints.is_empty() && template.label.is_none() =>
        {
            texts::formatted(&template.value, values, style)
        }
        _ => texts::formatted(receiver, &call.arguments, style),
    }
}
