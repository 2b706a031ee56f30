//! What the variables hold at one point of a function.

use std::rc::Rc;

use naksh_syntax::flow::VariableId;
use rustc_hash::FxHashMap;

use super::value::{Kinds, Value};

/// For some variables, the sinks for which checks have shown them to be harmless.
#[derive(Clone, Default)]
pub struct Checked(FxHashMap<VariableId, Kinds>);

impl Checked {
    pub fn of(&self, variable: VariableId) -> Kinds {
        self.0.get(&variable).copied().unwrap_or_default()
    }

    pub fn add(&mut self, variable: VariableId, kinds: Kinds) {
        self.0.insert(variable, self.of(variable).with(kinds));
    }

    pub fn keep_shared(&mut self, other: &Checked) {
        self.0.iter_mut().for_each(|(&variable, kinds)| *kinds = kinds.shared_with(other.of(variable)));
    }
}

#[derive(Clone, Default)]
pub struct State {
    pub variables: FxHashMap<VariableId, Rc<Value>>,
    pub checked: Checked,
    /// No run of the code gets here.
    pub is_dead: bool,
}

impl State {
    pub fn dead() -> State {
        State { is_dead: true, ..State::default() }
    }

    pub fn get(&self, variable: VariableId) -> Option<&Value> {
        self.variables.get(&variable).map(|value| &**value)
    }

    pub fn taint_count(&self) -> usize {
        self.variables.values().map(|value| value.taint_count()).sum()
    }

    /// Makes it the state where its way and that of `other` meet.
    pub fn join(&mut self, other: State) {
        if other.is_dead {
            return;
        }
        if self.is_dead {
            *self = other;
            return;
        }
        self.checked.keep_shared(&other.checked);
        for (variable, value) in &mut self.variables {
            if !value.is_partial && !other.variables.contains_key(variable) {
                Rc::make_mut(value).is_partial = true;
            }
        }
        for (variable, mut value) in other.variables {
            match self.variables.get_mut(&variable) {
                Some(own) if Rc::ptr_eq(own, &value) => {}
                Some(own) => Rc::make_mut(own).join(&value),
                None => {
                    Rc::make_mut(&mut value).is_partial = true;
                    self.variables.insert(variable, value);
                }
            }
        }
    }
}
