//! The verbs of `flow.rules`. Most build the [`Node`](super::Node) of their name.

use serde::Deserialize;

use crate::rules::{ANY, Action, Verbs, check_arity, keyword};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Skip,
    No,
    Text,
    /// The nearest variable of a name, or else the file's.
    Variable,
    /// The same, but a named function sees none from outside.
    Local,
    Named,
    Builtin,
    This,
    Member,
    Item,
    Element,
    Call,
    Labelled,
    Spread,
    Collection,
    Joined,
    Either,
    /// Its name, and then its parameters and body.
    Function,
    /// A pattern, and its marks.
    Param,
    Receiver,
    Assign,
    /// The variables of a pattern are new in their scope.
    Declare,
    /// They are new in their function.
    Hoist,
    /// These names mean the variables from outside the function.
    Outer,
    /// Runs its arguments, and gives nothing.
    Steps,
    /// Runs them, and gives the last.
    Last,
    Scope,
    Branch,
    /// Its subject, its arms, and its default arm.
    Switch,
    Repeat,
    Attempt,
    Return,
    Stop,
    Break,
    Continue,
    Not,
    And,
    Or,
    Equal,
    Each,
}

impl Verbs for Verb {
    fn named(word: &str) -> Result<Verb, String> {
        keyword(word)
    }

    fn check(word: &str, action: &Action<Verb>) -> Result<(), String> {
        use Verb::*;
        let takes = match action.verb {
            Skip | No | This | Stop | Break | Continue => 0..=0,
            Text | Variable | Local | Named | Builtin | Element | Spread | Receiver | Declare | Hoist | Outer => 1..=1,
            Return | Not => 1..=1,
            Member | Item | Labelled | Assign | And | Or | Equal => 2..=2,
            Branch | Switch => 2..=3,
            Call | Collection | Joined | Either | Param | Steps | Last | Scope | Repeat => 1..=ANY,
            Function | Attempt | Each => 2..=ANY,
        };
        check_arity(word, action.args.len(), takes)?;
        if action.options.is_empty() { Ok(()) } else { Err(format!("{word}() has no options")) }
    }
}
