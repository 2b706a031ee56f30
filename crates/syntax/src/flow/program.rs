//! The program that every language is read as. It has no types, and no statement that is not also a value.

use std::ops::Index;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const NOTHING: NodeId = NodeId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

impl FunctionId {
    /// The code of the file itself.
    pub const TOP: FunctionId = FunctionId(0);
}

/// A name as it is written.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: Arc<str>,
    /// Its first byte, by which the index knows what it means.
    pub at: u32,
}

#[derive(Debug)]
pub enum Node {
    /// A value that holds no input.
    Nothing,
    /// False or null.
    No,
    /// Any other literal.
    Text(Arc<str>),
    Variable(VariableId, Word),
    /// A name that is no variable.
    Named(Word),
    /// A construct of the language that the rules of taint know by this name.
    Builtin(Arc<str>),
    Member(NodeId, Word),
    /// An object and a key.
    Item(NodeId, NodeId),
    /// Any of the items of a collection.
    Element(NodeId),
    Call {
        callee: NodeId,
        arguments: Vec<NodeId>,
        constructs: bool,
    },
    /// A key or keyword, and its value.
    Labelled(NodeId, NodeId),
    Spread(NodeId),
    /// A list, a dictionary or an object. As the target of an assignment it takes one apart.
    Collection(Vec<NodeId>),
    /// A string that is its parts, one after another.
    Joined(Vec<NodeId>),
    Either(Vec<NodeId>),
    Function(FunctionId),
    Assign {
        target: NodeId,
        value: NodeId,
    },
    /// Runs them in turn, and has the value of the last.
    Steps(Vec<NodeId>),
    Branch {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    Switch {
        subject: NodeId,
        arms: Vec<Arm>,
    },
    Repeat(NodeId),
    Attempt {
        body: NodeId,
        handlers: Vec<NodeId>,
    },
    Return(NodeId),
    /// Throws, or ends the program.
    Stop,
    Break,
    Continue,
    Not(NodeId),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Equal(NodeId, NodeId),
}

#[derive(Debug)]
pub struct Arm {
    pub body: NodeId,
    /// It takes whatever no other arm does.
    pub is_default: bool,
}

pub struct Variable {
    pub name: Arc<str>,
    /// A name that nothing declares is the file's.
    pub owner: FunctionId,
}

pub struct Parameter {
    pub pattern: NodeId,
    /// Its annotations, and what its default calls.
    pub marks: Vec<NodeId>,
    /// It takes all the arguments that no other does.
    pub is_rest: bool,
}

pub struct Function {
    pub name: Option<Word>,
    pub parent: FunctionId,
    pub receiver: Option<VariableId>,
    /// The receiver is written as its first parameter, so a call through its class passes it first.
    pub writes_receiver: bool,
    pub parameters: Vec<Parameter>,
    pub body: NodeId,
    pub start_line: u32,
    pub end_line: u32,
    /// It is written as an argument of a call.
    pub is_argument: bool,
}

#[derive(Default)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    pub(super) lines: Vec<u32>,
    pub variables: Vec<Variable>,
    /// Each before those that are written in it.
    pub functions: Vec<Function>,
    /// Some of its code has a syntax error, or is nested too deeply to be read.
    pub is_partial: bool,
}

impl Program {
    pub fn line(&self, node: NodeId) -> u32 {
        self.lines[node.0 as usize]
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    pub fn file_variable(&self, name: &str) -> Option<VariableId> {
        let is_it = |variable: &Variable| variable.owner == FunctionId::TOP && *variable.name == *name;
        self.variables.iter().position(is_it).map(|place| VariableId(place as u32))
    }

    /// That of the function, or else of the nearest one around it that has one.
    pub fn receiver_in(&self, function: FunctionId) -> Option<VariableId> {
        let outer = |&inner: &FunctionId| (inner != FunctionId::TOP).then(|| self[inner].parent);
        std::iter::successors(Some(function), outer).find_map(|id| self[id].receiver)
    }

    /// The name that a node ends in.
    pub fn word(&self, node: NodeId) -> Option<&Word> {
        match &self[node] {
            Node::Variable(_, word) | Node::Named(word) | Node::Member(_, word) => Some(word),
            _ => None,
        }
    }

    /// `a.b.c`, for a node that is nothing but names.
    pub fn dotted(&self, node: NodeId) -> Option<String> {
        match &self[node] {
            Node::Member(object, word) => Some(format!("{}.{}", self.dotted(*object)?, word.text)),
            Node::Builtin(name) => Some(name.to_string()),
            _ => Some(self.word(node)?.text.to_string()),
        }
    }
}

impl Index<NodeId> for Program {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Index<VariableId> for Program {
    type Output = Variable;
    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;
    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}
