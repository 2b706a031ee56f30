//! Reads and writes variables, members and items.

use std::rc::Rc;
use std::sync::Arc;

use naksh_model::{Flags, SymbolKey, SymbolKind};
use naksh_syntax::flow::{FunctionId, Node, NodeId, VariableId, Word};

use super::arguments::{Argument, Call};
use super::book::{ANY_RECEIVER, Added, Rule};
use super::value::{Kinds, Origin, Taint, Value};
use super::walker::Walker;
use super::{GapKind, Place, SourceSite};

pub fn member_names(object: &Value, member: &str) -> Vec<Arc<str>> {
    object.names.iter().map(|name| format!("{name}.{member}").into()).collect()
}

/// The names by which rules know a value that is written as `member`, if it is a member.
pub fn names_for_rules(value: &Value, member: Option<&Word>) -> Vec<Arc<str>> {
    let of_anything = member.map(|word| format!("{ANY_RECEIVER}.{}", word.text).into());
    value.names.iter().cloned().chain(of_anything).collect()
}

impl<'w> Walker<'w> {
    pub fn read(&mut self, node: NodeId) -> Value {
        let mut value = self.read_place(node);
        // A source that has gone nowhere yet was stored only to note a check of it. It comes in where it is read.
        let place = self.frame.unit.place(node);
        for taint in value.taints.iter_mut().filter(|taint| taint.trail.is_empty()) {
            if let Origin::Source(source) = &mut taint.origin {
                *source = Rc::new(SourceSite { place, name: source.name.clone(), is_local: source.is_local });
            }
        }
        value
    }

    fn read_place(&mut self, node: NodeId) -> Value {
        match self.node(node) {
            Node::Variable(variable, word) => self.read_variable(node, *variable, word),
            Node::Named(word) => self.read_unset(node, word, Value::default()),
            Node::Member(object, word) => {
                let object = Argument::of(*object, self.run(*object));
                self.read_property(node, object, word)
            }
            Node::Item(object, key) => {
                let object = self.run(*object);
                let index = self.run(*key);
                self.note_lookup(node, &object, &Argument::of(*key, index.clone()));
                self.read_entry(node, &object, &index)
            }
            _ => Value::default(),
        }
    }

    fn read_variable(&mut self, node: NodeId, variable: VariableId, word: &'w Word) -> Value {
        let unit = self.frame.unit;
        if let Some(this) = self.holder_of_bare_field(node) {
            let this = self.frame.state.get(this).cloned().unwrap_or_default();
            return self.read_member(node, &this, word);
        }
        let is_of_file = unit.program[variable].owner == FunctionId::TOP;
        self.unread.remove(&(unit.file.id, variable));
        let set = self.frame.state.variables.get(&variable).cloned();
        let mut value = Value::or_unset(set.as_deref(), || {
            if !is_of_file {
                return Value::default();
            }
            let is_in_function = self.frame.outermost != FunctionId::TOP;
            let left = is_in_function.then(|| self.left_by_top(unit, variable)).flatten();
            Value::or_unset(left.as_deref(), || self.read_unset(node, word, Value::default()))
        });
        self.add_declared(word, &mut value);
        value
    }

    /// The receiver, if `node` names one of its fields without it.
    fn holder_of_bare_field(&self, node: NodeId) -> Option<VariableId> {
        let unit = self.frame.unit;
        let Node::Variable(variable, word) = self.node(node) else { return None };
        if !unit.language.dialect().implicit_this || unit.program[*variable].owner != FunctionId::TOP {
            return None;
        }
        let (_, symbol) = self.view.index.symbol(unit.links_at(word).first()?.target)?;
        self.receiver_in_reach().filter(|_| symbol.kind == SymbolKind::Property)
    }

    pub fn receiver_in_reach(&self) -> Option<VariableId> {
        self.frame.unit.program.receiver_in(self.frame.function)
    }

    /// A member that is not called. It may still run a getter.
    fn read_property(&mut self, node: NodeId, object: Argument, word: &'w Word) -> Value {
        let unit = self.frame.unit;
        let mut value = self.read_member(node, &object.value, word);
        let mut symbols = unit.links_at(word).iter().filter_map(|link| self.view.index.symbol(link.target));
        if symbols.any(|(_, symbol)| symbol.flags.contains(Flags::GETTER)) {
            let receiver = object;
            let arguments = Vec::new();
            let call = Call { node, word: Some(word), callee: value, receiver, arguments, constructs: false };
            value = self.run_functions(&call, &call.callee.functions);
            self.add_declared(word, &mut value);
        }
        if unit.book.plain_members.contains(&*word.text) {
            value.clear(Kinds::ALL);
        }
        value
    }

    pub fn read_member(&mut self, node: NodeId, object: &Value, word: &'w Word) -> Value {
        let mut value = object.field_or(&word.text, || {
            let inherited = Value { names: member_names(object, &word.text), ..Value::holding(object.taints.clone()) };
            self.read_unset(node, word, inherited)
        });
        self.add_declared(word, &mut value);
        value
    }

    pub fn read_entry(&mut self, node: NodeId, object: &Value, key: &Value) -> Value {
        let Some(key) = key.constant() else { return object.any_entry() };
        if self.frame.unit.book.plain_members.contains(&**key) {
            return Value::default();
        }
        object.field_or(key, || {
            let mut value = object.unlisted();
            value.add_names(&member_names(object, key));
            self.add_sources(node, &mut value);
            value
        })
    }

    /// What a name stands for where this run has put nothing in it.
    fn read_unset(&mut self, node: NodeId, word: &'w Word, mut value: Value) -> Value {
        let unit = self.frame.unit;
        for link in unit.links_at(word) {
            let Some((file, symbol)) = self.view.index.symbol(link.target) else { continue };
            if symbol.kind.is_callable() {
                value.add_functions(self.body_of(link.target).as_slice());
            } else if symbol.kind.is_data()
                && symbol.parent == SymbolKey::FILE
                && file.id != unit.file.id
                && let Some(&other) = self.units.get(&file.id)
                && let Some(variable) = other.program.file_variable(symbol.name())
                && let Some(left) = self.left_by_top(other, variable)
            {
                return Value { is_partial: false, ..Value::clone(&left) };
            }
        }
        let inherited = std::mem::take(&mut value.names);
        value.add_names(unit.outside_names(word));
        value.add_names(&inherited);
        self.add_sources(node, &mut value);
        value
    }

    pub fn add_declared(&self, word: &Word, value: &mut Value) {
        value.add_names(self.frame.unit.outside_names(word));
        if self.frame.unit.is_plain(word) {
            value.clear(Kinds::ALL);
        }
    }

    fn add_sources(&mut self, node: NodeId, value: &mut Value) {
        if !value.taints.is_empty() {
            return;
        }
        let place = self.frame.unit.place(node);
        for (name, rule) in self.frame.unit.book.rules_for(&value.names) {
            if let Rule::Source(source) = rule
                && source.into.is_none()
            {
                return value.taints.push(self.input(place, name, source.is_local));
            }
        }
        let added = self.added;
        if let Some(name) = self.first_added(added.sources.iter(), node, value) {
            value.taints.push(self.input(place, name.as_str().into(), false));
        }
    }

    pub fn input(&mut self, place: Place, name: Arc<str>, is_local: bool) -> Taint {
        self.findings.sources.insert(place);
        Taint::new(Origin::Source(Rc::new(SourceSite { place, name, is_local })))
    }

    /// The first of the caller's `patterns` that `node` fits.
    pub fn first_added(
        &mut self,
        patterns: impl Iterator<Item = &'w String>,
        node: NodeId,
        value: &Value,
    ) -> Option<&'w String> {
        let mut patterns = patterns.peekable();
        patterns.peek()?;
        let unit = self.frame.unit;
        let word = unit.program.word(node);
        let mut names = names_for_rules(value, word.filter(|_| matches!(self.node(node), Node::Member(..))));
        names.extend(unit.program.dotted(node).map(Arc::from));
        for link in word.into_iter().flat_map(|word| unit.links_at(word)) {
            let symbol = self.view.index.symbol(link.target).map(|(_, symbol)| symbol);
            names.extend(symbol.into_iter().flat_map(|symbol| [symbol.name().into(), symbol.path().into()]));
        }
        let found = patterns.find(|pattern| Added::fits(pattern, &names))?;
        self.findings.matched.insert(found.clone());
        Some(found)
    }

    pub fn assign(&mut self, target: NodeId, source: NodeId) -> Value {
        let value = self.run(source);
        self.bind(target, value.clone());
        self.note_condition(target, source);
        value
    }

    /// Gives a value to a place, or its parts to those of a pattern.
    pub fn bind(&mut self, target: NodeId, mut value: Value) {
        match self.node(target) {
            Node::Collection(parts) => {
                for (position, &part) in parts.iter().enumerate() {
                    let (inner, key) = match self.node(part) {
                        Node::Spread(rest) => {
                            self.bind(*rest, value.clone());
                            continue;
                        }
                        Node::Labelled(key, inner) => (*inner, self.run(*key)),
                        _ => (part, super::texts::literal(&position.to_string())),
                    };
                    let entry = self.read_entry(part, &value, &key);
                    self.bind(inner, entry);
                }
            }
            _ => {
                self.check_assignment(target, &value);
                value.pass(self.frame.unit.place(target));
                self.store_input(target, value);
            }
        }
    }

    /// Stores a value that may hold new input, and says so if other functions could read that.
    pub fn store_input(&mut self, target: NodeId, value: Value) {
        let unit = self.frame.unit;
        let Some(root) = self.root_of(target) else { return };
        let Node::Variable(variable, word) = self.node(root) else { return };
        let holder = self.holder_of_bare_field(root);
        let is_shared = unit.program[*variable].owner == FunctionId::TOP && holder.is_none() && value.is_tainted();
        if root != target || holder.is_some() {
            self.frame.filled.insert(holder.unwrap_or(*variable));
        }
        self.store(target, value);
        if is_shared && self.frame.function == FunctionId::TOP {
            self.unread.insert((unit.file.id, *variable), unit.place(target));
        } else if is_shared {
            self.gap(GapKind::Stored, &word.text, target);
        }
    }

    /// The variable of which `node` is a part, or which it is.
    pub fn root_of(&self, node: NodeId) -> Option<NodeId> {
        match self.node(node) {
            Node::Variable(..) => Some(node),
            Node::Member(object, _) | Node::Item(object, _) => self.root_of(*object),
            _ => None,
        }
    }

    /// Changes the object in a place from within, as a method does.
    pub fn fill(&mut self, target: NodeId, mut value: Value, line_of: NodeId) {
        let Some(Node::Variable(variable, _)) = self.root_of(target).map(|root| self.node(root)) else { return };
        self.frame.filled.insert(*variable);
        value.pass(self.frame.unit.place(line_of));
        self.store_input(target, value);
    }

    pub fn store(&mut self, target: NodeId, value: Value) {
        if self.frame.state.is_dead || self.root_of(target).is_none() {
            return;
        }
        match self.node(target) {
            Node::Variable(variable, word) => match self.holder_of_bare_field(target) {
                Some(this) => Rc::make_mut(self.frame.state.variables.entry(this).or_default()).set(&word.text, value),
                None => drop(self.frame.state.variables.insert(*variable, Rc::new(value))),
            },
            Node::Member(object, word) => {
                let mut holder = self.run(*object);
                holder.set(&word.text, value);
                self.store(*object, holder);
            }
            Node::Item(object, key) => {
                let mut holder = self.run(*object);
                match self.run(*key).constant() {
                    Some(key) => holder.set(key, value),
                    None => holder.add(value),
                }
                self.store(*object, holder);
            }
            _ => {}
        }
    }
}
