//! A call whose parts have been worked out.

use std::sync::Arc;

use naksh_model::taint::{NamePatterns, Operand};
use naksh_syntax::flow::{NodeId, Word};

use super::book::any_fits;
use super::value::Value;

#[derive(Clone)]
pub struct Argument {
    pub node: NodeId,
    pub label: Option<Arc<str>>,
    pub value: Value,
    /// It stands for its items or its entries.
    pub is_spread: bool,
}

impl Argument {
    pub fn of(node: NodeId, value: Value) -> Argument {
        Argument { node, label: None, value, is_spread: false }
    }

    /// One that is not written in the call, so nothing can be stored in it.
    pub fn unwritten(value: Value) -> Argument {
        Argument::of(NodeId::NOTHING, value)
    }

    pub fn nothing() -> Argument {
        Argument::unwritten(Value::default())
    }
}

pub struct Call<'w> {
    pub node: NodeId,
    pub word: Option<&'w Word>,
    pub callee: Value,
    /// Nothing, for a call that has none.
    pub receiver: Argument,
    pub arguments: Vec<Argument>,
    pub constructs: bool,
}

impl Call<'_> {
    pub fn name(&self) -> &str {
        self.word.map_or("a computed function", |word| &word.text)
    }

    pub fn is_given_input(&self) -> bool {
        self.arguments.iter().any(|argument| argument.value.is_tainted())
    }

    pub fn is_given_one_of(&self, patterns: &NamePatterns) -> bool {
        self.arguments.iter().any(|argument| any_fits(patterns, &argument.value.names))
    }

    pub fn positional(&self, position: usize) -> Option<Argument> {
        for (place, argument) in self.arguments.iter().filter(|argument| argument.label.is_none()).enumerate() {
            if argument.is_spread {
                let value = argument.value.entry(&(position - place).to_string());
                return Some(Argument::unwritten(value));
            }
            if place == position {
                return Some(argument.clone());
            }
        }
        None
    }

    pub fn keyword(&self, keyword: &str) -> Option<Argument> {
        let labelled = self.arguments.iter().find(|argument| argument.label.as_deref() == Some(keyword));
        labelled.cloned().or_else(|| {
            let field = self.arguments.iter().find_map(|argument| argument.value.fields.get(keyword))?;
            Some(Argument::unwritten(field.clone()))
        })
    }

    pub fn operands(&self, operands: &[Operand]) -> Vec<Argument> {
        let mut found = Vec::new();
        for operand in operands {
            match operand {
                Operand::Position(position) => found.extend(self.positional(*position)),
                Operand::Keyword(keyword) => found.extend(self.keyword(keyword)),
                Operand::Receiver => found.push(self.receiver.clone()),
                Operand::Every => found.extend(self.arguments.iter().cloned()),
            }
        }
        found
    }

    /// One value with all the input that its receiver and arguments hold.
    pub fn all_input(&self) -> Value {
        let mut input = Value::holding(self.callee.taints.clone());
        for part in std::iter::once(&self.receiver).chain(&self.arguments) {
            input.add_taints(&part.value.flat().taints);
        }
        input
    }
}

/// The arguments as one list or dictionary.
pub fn gathered(arguments: &[&Argument]) -> Value {
    let mut all = Value::default();
    for (position, argument) in arguments.iter().enumerate() {
        match &argument.label {
            _ if argument.is_spread => all.join(&argument.value),
            Some(label) => all.set(label, argument.value.clone()),
            None => all.set(&position.to_string().into(), argument.value.clone()),
        }
    }
    all
}
