//! Starts a run at each function, and gives the handlers of routes what their framework does.

use std::rc::Rc;

use naksh_index::Route;
use naksh_model::taint::Handlers;
use naksh_model::{HTTP_METHODS, SymbolKind, is_word};
use naksh_resolve::DeclaredType;
use naksh_syntax::flow::{FunctionId, Node, Parameter, VariableId, Word};

use super::book::{Rule, any_fits};
use super::state::State;
use super::unit::Unit;
use super::value::{FunctionRef, RESULT_KEY, Value};
use super::walker::{Exits, Frame, Walker};
use super::{Findings, GapKind, Place};

/// The steps that one entry may take, with all that it calls. They are counted, so any machine gives the same answer.
const FUEL_PER_ENTRY: usize = 1_000_000;

/// A route that a function serves.
#[derive(Clone, Copy)]
pub struct Served<'w> {
    route: &'w Route,
    rules: &'w Handlers,
}

impl<'w> Walker<'w> {
    pub fn find_handlers(&mut self) {
        for route in &self.view.index.routes().all {
            let Some(&unit) = self.units.get(&route.handler.unwrap_or(route.within).file) else { continue };
            let Some(rules) = unit.book.handlers_of(&route.framework) else { continue };
            for id in self.handlers_in(unit, route) {
                self.served.entry(FunctionRef { file: unit.file.id, id }).or_default().push(Served { route, rules });
            }
        }
    }

    fn handlers_in(&self, unit: &Unit, route: &Route) -> Vec<FunctionId> {
        let program = &unit.program;
        let symbol = route.handler.and_then(|handler| self.view.index.symbol(handler)).map(|(_, symbol)| symbol);
        if let Some(function) = symbol.and_then(|symbol| unit.function_of(symbol)) {
            // One without parameters may only make the handler.
            let is_made = |&id: &FunctionId| program[id].parent == function && !program[id].is_argument;
            let made = program.function_ids().filter(is_made).filter(|_| program[function].parameters.is_empty());
            return std::iter::once(function).chain(made.filter(|&id| program[id].name.is_none())).collect();
        }
        if let Some(class) = symbol.filter(|symbol| symbol.kind == SymbolKind::Class) {
            let is_verb = |name: &Word| HTTP_METHODS.iter().any(|method| method.eq_ignore_ascii_case(&name.text));
            let methods = unit.functions_within(class.start_line, class.end_line);
            return methods.filter(|&id| program[id].name.as_ref().is_some_and(is_verb)).collect();
        }
        let (start, end) = symbol.map_or((route.line, route.end_line), |symbol| (symbol.start_line, symbol.end_line));
        if end == u32::MAX {
            return Vec::new();
        }
        let within: Vec<FunctionId> = unit.functions_within(start, end).filter(|&id| program[id].is_argument).collect();
        within.iter().copied().filter(|&id| !within.contains(&program[id].parent)).collect()
    }

    pub fn run_file(&mut self, unit: &'w Unit<'w>) {
        self.run_top(unit);
        for id in unit.program.function_ids().skip(1) {
            if !self.run_in_place.contains(&FunctionRef { file: unit.file.id, id }) {
                self.run_entry(unit, id);
            }
        }
    }

    pub fn finish(mut self) -> Findings {
        for ((file, variable), place) in self.unread {
            self.findings.add_gap(GapKind::Stored, &self.units[&file].program[variable].name, place);
        }
        self.findings
    }

    fn run_top(&mut self, unit: &'w Unit<'w>) {
        if !self.tops.contains_key(&unit.file.id) {
            self.tops.insert(unit.file.id, State::default());
            let end = self.run_entry(unit, FunctionId::TOP);
            if !end.is_dead {
                self.tops.insert(unit.file.id, end);
            }
        }
    }

    /// Lets the functions that the top of a file calls see its variables as they are now.
    pub fn publish_top(&mut self) {
        self.tops.insert(self.frame.unit.file.id, self.frame.state.clone());
    }

    pub fn left_by_top(&mut self, unit: &'w Unit<'w>, variable: VariableId) -> Option<Rc<Value>> {
        self.run_top(unit);
        self.unread.remove(&(unit.file.id, variable));
        self.tops.get(&unit.file.id)?.variables.get(&variable).cloned()
    }

    fn run_entry(&mut self, unit: &'w Unit<'w>, id: FunctionId) -> State {
        let outer_frame = std::mem::replace(&mut self.frame, Frame::new(unit, id));
        let outer_fuel = std::mem::replace(&mut self.fuel, FUEL_PER_ENTRY);
        let outer_stack = std::mem::take(&mut self.stack);
        let exits = self.run_as_entry(id, &[]);
        if self.fuel == 0 {
            let function = &unit.program[id];
            let name = function.name.as_ref().map_or(unit.file.path(), |name| &name.text);
            self.findings.add_gap(GapKind::TooMuchWork, name, Place { file: unit.file.id, line: function.start_line });
        }
        self.frame = outer_frame;
        self.fuel = outer_fuel;
        self.stack = outer_stack;
        exits.state
    }

    /// A function at the top of a file is run later, when the file's variables are all known.
    pub fn closure(&mut self, id: FunctionId) -> Value {
        let functions = vec![FunctionRef { file: self.frame.unit.file.id, id }];
        let mut closure = Value { functions, ..Value::default() };
        if self.frame.function != FunctionId::TOP {
            let result = self.run_in_place(id, &[]);
            if result.is_tainted() {
                closure.set(&RESULT_KEY.into(), result);
            }
        }
        closure
    }

    /// Runs a function where it is written, so that it sees the variables around it. It may also never run.
    pub fn run_in_place(&mut self, id: FunctionId, given: &[Value]) -> Value {
        if self.frame.state.is_dead {
            return Value::default();
        }
        let unit = self.frame.unit;
        self.run_in_place.insert(FunctionRef { file: unit.file.id, id });
        let before = self.frame.state.clone();
        let mut exits = self.run_as_entry(id, given);
        let result = exits.result();
        exits.state.variables.retain(|&variable, _| unit.program[variable].owner != id);
        self.frame.state = before;
        self.frame.state.join(exits.state);
        result
    }

    fn run_as_entry(&mut self, id: FunctionId, given: &[Value]) -> Exits {
        let unit = self.frame.unit;
        let served = self.served.get(&FunctionRef { file: unit.file.id, id }).cloned().unwrap_or_default();
        let mut values = vec![Value::default()];
        for (position, parameter) in unit.program[id].parameters.iter().enumerate() {
            let mut value = given.get(position).cloned().unwrap_or_default();
            self.add_entry_input(parameter, position, &served, &mut value);
            if let Some(name) = unit.program[id].name.as_ref().filter(|name| unit.book.main == Some(&name.text)) {
                value.taints.push(self.input(unit.place(parameter.pattern), name.text.clone(), true));
            }
            values.push(value);
        }
        let exits = self.run_body(id, values);
        if let Some(kind) = served.iter().find_map(|served| served.rules.returns) {
            for (node, result) in &exits.results {
                // A status or headers may follow the body.
                let body = result.fields.get("0").unwrap_or(result);
                self.reach(&self.sink_at(*node, "the result of a handler", kind), &body.taints);
            }
        }
        exits
    }

    fn add_entry_input(&mut self, parameter: &Parameter, position: usize, served: &[Served], value: &mut Value) {
        let unit = self.frame.unit;
        let word = unit.program.word(parameter.pattern);
        if word.is_some_and(|word| unit.is_plain(word)) {
            return;
        }
        let place = unit.place(parameter.pattern);
        let mark_words = parameter.marks.iter().filter_map(|&mark| match unit.program[mark] {
            Node::Call { callee, .. } => unit.program.word(callee),
            _ => unit.program.word(mark),
        });
        let marks: Vec<_> = mark_words.flat_map(|mark| unit.outside_names(mark)).cloned().collect();
        if let Some((name, _)) = unit.book.rules_for(&marks).into_iter().find(|it| matches!(it.1, Rule::Source(_))) {
            return value.taints.push(self.input(place, name, false));
        }
        for served in served {
            if let Some(name) = served.rules.parameters.get(position) {
                value.add_names(&[name.as_str().into()]);
            } else if let Some(word) = word.filter(|word| is_input(unit, word, served))
                && !any_fits(&served.rules.injected, &marks)
            {
                let name = format!("{} of {}", word.text, served.route.label());
                return value.taints.push(self.input(place, name.into(), false));
            }
        }
    }
}

fn is_input(unit: &Unit, parameter: &Word, Served { route, rules }: &Served) -> bool {
    let name = parameter.text.trim_start_matches('$');
    if rules.plain_in_path.iter().any(|form| route.path.contains(&form.replace("NAME", name))) {
        return false;
    }
    let is_in_path = route.path.match_indices(name).any(|(at, _)| {
        route.path[..at].ends_with(['<', '{', ':']) && !route.path[at + name.len()..].starts_with(is_word)
    });
    match (unit.declared_type(parameter), &rules.input_types) {
        (None | Some(DeclaredType::Outside(_)), _) if rules.takes_path && is_in_path => true,
        (None | Some(DeclaredType::Class), Some(_)) => true,
        (Some(DeclaredType::Outside(declared)), Some(types)) => types.each().iter().any(|name| **name == **declared),
        _ => false,
    }
}
