//! What is known of a value: the input that it holds, its fields, and what it is.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use naksh_model::FileId;
use naksh_model::taint::SinkKind;
use naksh_syntax::flow::FunctionId;

use super::texts::HOLE;
use super::{Place, SourceSite};

/// The field that stands for all those whose key is not known.
pub const ANY_KEY: &str = "[]";
/// The field of a closure that has what it returns of the variables around it.
pub const RESULT_KEY: &str = "()";

const MAX_TAINTS: usize = 64;
const MAX_FIELDS: usize = 96;
const MAX_DEPTH: usize = 5;
const MAX_NAMES: usize = 12;
const MAX_NAME_BYTES: usize = 200;
const MAX_FUNCTIONS: usize = 16;

/// A set of kinds of sink, and of the two steps that together make a value harmless for SQL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u16);

impl Kinds {
    pub const ALL: Kinds = Kinds(u16::MAX);
    pub const ESCAPED: Kinds = Kinds(1 << 14);
    pub const QUOTED: Kinds = Kinds(1 << 15);

    /// As a rule writes them: none stands for all.
    pub fn of(kinds: &[SinkKind]) -> Kinds {
        if kinds.is_empty() { Kinds::ALL } else { Kinds(kinds.iter().fold(0, |bits, &kind| bits | (1 << kind as u8))) }
    }

    pub fn has(self, kind: SinkKind) -> bool {
        let both = Kinds::ESCAPED.with(Kinds::QUOTED);
        self.0 & (1 << kind as u8) != 0 || kind == SinkKind::Sql && self.shared_with(both) == both
    }

    pub fn with(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub fn shared_with(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Source(Rc<SourceSite>),
    /// Whatever the caller has put in this part of its arguments.
    Caller(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Taint {
    pub origin: Origin,
    /// The sinks for which it has been made harmless.
    pub cleared: Kinds,
    pub trail: Rc<[Place]>,
}

impl Taint {
    pub fn new(origin: Origin) -> Taint {
        Taint { origin, cleared: Kinds::default(), trail: Rc::default() }
    }

    pub fn pass(&mut self, places: &[Place]) {
        let new = places.iter().filter(|place| !self.trail.contains(place));
        self.trail = self.trail.iter().chain(new).copied().collect();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionRef {
    pub file: FileId,
    pub id: FunctionId,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// They hold for all of it but the fields that are listed.
    pub taints: Vec<Taint>,
    pub fields: BTreeMap<Arc<str>, Value>,
    /// What it is outside the workspace.
    pub names: Vec<Arc<str>>,
    pub functions: Vec<FunctionRef>,
    /// What is known of it as a string, with [`HOLE`] for the rest.
    pub text: Option<Arc<str>>,
    /// As a variable or a field, it was set on some ways here and not on others.
    pub is_partial: bool,
}

impl Value {
    pub fn holding(taints: Vec<Taint>) -> Value {
        Value { taints, ..Value::default() }
    }

    pub fn named(names: Vec<Arc<str>>) -> Value {
        Value { names, ..Value::default() }
    }

    pub fn is_tainted(&self) -> bool {
        !self.taints.is_empty() || self.fields.values().any(Value::is_tainted)
    }

    pub fn taint_count(&self) -> usize {
        self.taints.len() + self.fields.values().map(Value::taint_count).sum::<usize>()
    }

    /// Its text, if all of that is known.
    pub fn constant(&self) -> Option<&Arc<str>> {
        self.text.as_ref().filter(|text| !text.contains(HOLE) && self.taints.is_empty())
    }

    pub fn add_taints(&mut self, taints: &[Taint]) {
        for taint in taints {
            let is_known = self.taints.iter().any(|own| own.origin == taint.origin && own.cleared == taint.cleared);
            if !is_known && taint.cleared != Kinds::ALL && self.taints.len() < MAX_TAINTS {
                self.taints.push(taint.clone());
            }
        }
    }

    pub fn add_names(&mut self, names: &[Arc<str>]) {
        for name in names {
            if self.names.len() < MAX_NAMES && name.len() <= MAX_NAME_BYTES && !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
    }

    pub fn add_functions(&mut self, functions: &[FunctionRef]) {
        for function in functions {
            if self.functions.len() < MAX_FUNCTIONS && !self.functions.contains(function) {
                self.functions.push(*function);
            }
        }
    }

    /// One value with all the input that it and its fields hold.
    pub fn flat(&self) -> Value {
        let mut flat = Value::holding(self.taints.clone());
        for field in self.fields.values() {
            flat.add_taints(&field.flat().taints);
        }
        flat
    }

    /// Changes it and each of its fields, at any depth.
    pub fn change_all(&mut self, change: &mut impl FnMut(&mut Value)) {
        change(self);
        self.fields.values_mut().for_each(|field| field.change_all(change));
    }

    pub fn clear(&mut self, kinds: Kinds) {
        self.change_all(&mut |part| {
            part.taints.iter_mut().for_each(|taint| taint.cleared = taint.cleared.with(kinds));
            part.taints.retain(|taint| taint.cleared != Kinds::ALL);
        });
    }

    pub fn pass(&mut self, place: Place) {
        self.change_all(&mut |part| part.taints.iter_mut().for_each(|taint| taint.pass(&[place])));
    }

    /// Makes it a value that may be either.
    pub fn join(&mut self, other: &Value) {
        for (key, field) in &mut self.fields {
            field.is_partial |= !other.fields.contains_key(key);
        }
        for (key, field) in &other.fields {
            match self.fields.get_mut(key) {
                Some(own) => own.join(field),
                None => self.set(key, Value { is_partial: true, ..field.clone() }),
            }
        }
        self.add_taints(&other.taints);
        self.add_names(&other.names);
        self.add_functions(&other.functions);
        self.is_partial |= other.is_partial;
        if self.text != other.text {
            let known = self.text.as_ref().or(other.text.as_ref());
            self.text = known.map(|text| format!("{}{HOLE}", text.trim_end_matches(HOLE)).into());
        }
    }

    pub fn any_of(values: impl IntoIterator<Item = Value>) -> Value {
        let joined = values.into_iter().reduce(|mut all, value| {
            all.join(&value);
            all
        });
        joined.unwrap_or_default()
    }

    /// The field if it is set on every way here. Otherwise also what `unset` gives.
    pub fn field_or(&self, key: &str, unset: impl FnOnce() -> Value) -> Value {
        Value::or_unset(self.fields.get(key), unset)
    }

    pub fn or_unset(set: Option<&Value>, unset: impl FnOnce() -> Value) -> Value {
        let Some(set) = set else { return unset() };
        let mut value = Value { is_partial: false, ..set.clone() };
        if set.is_partial {
            value.join(&unset());
        }
        value
    }

    /// What it has for a key that is not listed.
    pub fn unlisted(&self) -> Value {
        let mut value = self.fields.get(ANY_KEY).cloned().unwrap_or_default();
        value.is_partial = false;
        value.add_taints(&self.taints);
        value
    }

    pub fn entry(&self, key: &str) -> Value {
        self.field_or(key, || self.unlisted())
    }

    pub fn any_entry(&self) -> Value {
        let mut value = Value::any_of(self.fields.values().cloned());
        value.is_partial = false;
        value.add_taints(&self.taints);
        value.add_names(&self.names);
        value
    }

    /// The fields that are places in a list, in order.
    pub fn items(&self) -> Vec<&Value> {
        let placed = (0..).map_while(|place: usize| self.fields.get(place.to_string().as_str()));
        placed.chain(self.fields.get(ANY_KEY)).collect()
    }

    /// What a loop or a callback is given. A value that is no list, such as a promise, stands for what it holds.
    pub fn element(&self) -> Value {
        if self.items().is_empty() { self.clone() } else { self.any_entry() }
    }

    pub fn set(&mut self, key: &Arc<str>, mut value: Value) {
        if self.fields.len() >= MAX_FIELDS && !self.fields.contains_key(key) {
            return self.add(value);
        }
        value.cut_below(MAX_DEPTH);
        self.fields.insert(key.clone(), value);
    }

    /// Puts a value in under a key that is not known.
    pub fn add(&mut self, mut value: Value) {
        value.cut_below(MAX_DEPTH);
        match self.fields.get_mut(ANY_KEY) {
            Some(others) => others.join(&value),
            None => drop(self.fields.insert(ANY_KEY.into(), value)),
        }
    }

    fn cut_below(&mut self, depth: usize) {
        if depth > 1 {
            return self.fields.values_mut().for_each(|field| field.cut_below(depth - 1));
        }
        self.taints = self.flat().taints;
        self.fields.clear();
    }
}
