//! Reads a file as a small program that says only how values move, by the language's `flow.rules`.
//!
//! Nothing of it is stored, and its rules are compiled only when someone asks for taint.

mod lower;
mod program;
mod variables;
mod verbs;

use naksh_model::taint;

use crate::rules::{self, Rules};
use crate::{Language, ParseError, data};
pub use program::{Arm, Function, FunctionId, Node, NodeId, Parameter, Program, Variable, VariableId, Word};

pub(crate) struct Compiled {
    rules: Rules<verbs::Verb>,
    standard: taint::Rules,
}

impl Language {
    pub fn has_flow(&self) -> bool {
        self.spec.flow.is_some() && self.spec.markup.is_none()
    }

    pub fn flow_of(&self, text: &str) -> Result<Program, ParseError> {
        lower::lower(&self.tree_of(text)?, text, &self.compiled_flow()?.rules)
    }

    /// Those that hold whatever the framework.
    pub fn taint_rules(&self) -> Result<&taint::Rules, ParseError> {
        Ok(&self.compiled_flow()?.standard)
    }

    /// Node kinds and fields that the rules of flow name and the grammar lacks.
    pub fn unknown_flow_names(&self) -> Result<&[String], ParseError> {
        Ok(&self.compiled_flow()?.rules.unknown_names)
    }

    fn compiled_flow(&self) -> Result<&Compiled, ParseError> {
        let compile = || {
            let rules = rules::compile(self.grammar()?, &[file(&self.spec.flow)?]).map_err(ParseError::Language)?;
            let (name, text) = file(&self.spec.taint)?;
            let standard = toml::from_str(text).map_err(|error| ParseError::Language(format!("{name}: {error}")))?;
            Ok(Compiled { rules, standard })
        };
        self.flow.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}

/// Its name and its text.
fn file(name: &Option<String>) -> Result<(&str, &'static str), ParseError> {
    let name = name.as_deref().unwrap_or_default();
    let text = data::file(name).ok_or_else(|| ParseError::Language(format!("grammars/{name} is missing")))?;
    Ok((name, text))
}
