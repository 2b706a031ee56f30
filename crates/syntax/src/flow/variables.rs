//! Tells apart the variables of one name while a file is read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{FunctionId, Variable, VariableId};

struct Scope {
    function: FunctionId,
    is_of_named_function: bool,
    names: FxHashMap<Arc<str>, VariableId>,
}

pub struct Variables {
    pub all: Vec<Variable>,
    /// The file's first.
    scopes: Vec<Scope>,
}

impl Variables {
    pub fn new() -> Variables {
        let file = Scope { function: FunctionId::TOP, is_of_named_function: true, names: FxHashMap::default() };
        Variables { all: Vec::new(), scopes: vec![file] }
    }

    pub fn function(&self) -> FunctionId {
        self.scopes[self.scopes.len() - 1].function
    }

    pub fn open(&mut self, function: FunctionId, is_of_named_function: bool) {
        self.scopes.push(Scope { function, is_of_named_function, names: FxHashMap::default() });
    }

    pub fn close(&mut self) {
        self.scopes.pop();
    }

    pub fn declare(&mut self, name: &Arc<str>) -> VariableId {
        self.in_scope(self.scopes.len() - 1, name)
    }

    pub fn hoist(&mut self, name: &Arc<str>) -> VariableId {
        self.in_scope(self.function_scope(), name)
    }

    pub fn nearest(&mut self, name: &Arc<str>) -> VariableId {
        self.nearest_within(0, name)
    }

    pub fn local(&mut self, name: &Arc<str>) -> VariableId {
        self.nearest_within(self.scopes.iter().rposition(|scope| scope.is_of_named_function).unwrap_or(0), name)
    }

    /// Makes `name` mean in this function what it does around it.
    pub fn take_from_outside(&mut self, name: &Arc<str>) {
        let variable = self.nearest(name);
        let scope = self.function_scope();
        self.scopes[scope].names.insert(name.clone(), variable);
    }

    fn function_scope(&self) -> usize {
        self.scopes.iter().position(|scope| scope.function == self.function()).unwrap_or(0)
    }

    fn nearest_within(&mut self, outermost: usize, name: &Arc<str>) -> VariableId {
        let found = self.scopes[outermost..].iter().rev().find_map(|scope| scope.names.get(name).copied());
        found.unwrap_or_else(|| self.in_scope(outermost, name))
    }

    fn in_scope(&mut self, scope: usize, name: &Arc<str>) -> VariableId {
        let Scope { function, names, .. } = &mut self.scopes[scope];
        *names.entry(name.clone()).or_insert_with(|| {
            self.all.push(Variable { name: name.clone(), owner: *function });
            VariableId(self.all.len() as u32 - 1)
        })
    }
}
