//! Runs the rules of flow over a syntax tree.
//!
//! A node with no rule runs its children and gives nothing, so a missing rule loses a flow and never invents one.

use naksh_model::Flags;

use super::variables::Variables;
use super::verbs::Verb;
use super::{Arm, Function, FunctionId, Node, NodeId, Parameter, Program, VariableId, Word};
use crate::fuel::Fuel;
use crate::rules::{self, Condition, Nodes, Role, Rules};
use crate::tree::{self, Tree};
use crate::{Lines, ParseError};

type Term = rules::Term<Verb>;
type Action = rules::Action<Verb>;
type Syntax = tree::NodeId;

const MAX_DEPTH: u32 = 400;

struct Lowerer<'a> {
    rules: &'a Rules<Verb>,
    text: &'a str,
    lines: Lines,
    tree: Tree,
    program: Program,
    variables: Variables,
    /// `Declare` or `Hoist`, inside a pattern whose variables are new.
    binding: Option<Verb>,
    depth: u32,
}

pub fn lower(syntax: &tree_sitter::Tree, text: &str, rules: &Rules<Verb>) -> Result<Program, ParseError> {
    let mut tree = Tree::new(Fuel::for_text(text.as_bytes()));
    let root = tree.append(syntax, &rules.kinds, 0, None);
    let mut lowerer = Lowerer {
        rules,
        text,
        lines: Lines::new(text),
        tree,
        program: Program { is_partial: syntax.root_node().has_error(), ..Program::default() },
        variables: Variables::new(),
        binding: None,
        depth: 0,
    };
    lowerer.push(Node::Nothing, root);
    lowerer.add_function(None, root);
    lowerer.program.functions[0].body = lowerer.visit(root);
    lowerer.tree.fuel.check()?;
    Ok(Program { variables: lowerer.variables.all, ..lowerer.program })
}

impl<'a> Lowerer<'a> {
    fn visit(&mut self, syntax: Syntax) -> NodeId {
        self.tree.fuel.spend(20);
        if self.depth >= MAX_DEPTH || self.tree.fuel.is_spent() {
            self.program.is_partial = true;
            return NodeId::NOTHING;
        }
        self.depth += 1;
        let node = stacker::maybe_grow(128 << 10, 2 << 20, || self.apply_rule(syntax));
        self.depth -= 1;
        node
    }

    fn apply_rule(&mut self, syntax: Syntax) -> NodeId {
        let rules = self.rules;
        let of_kind = rules.by_kind.get(usize::from(self.tree[syntax].kind));
        let candidates = of_kind.into_iter().flat_map(|roles| &roles[Role::Value as usize]);
        let mut candidates = candidates.map(|&place| &rules.rules[usize::from(place)]);
        if let Some(rule) = candidates.find(|rule| self.holds(&rule.condition, syntax)) {
            let steps = self.all(&rule.terms, syntax);
            return self.last(steps, syntax);
        }
        let children: Vec<Syntax> = self.tree.children(syntax).filter(|&child| self.tree[child].is_code()).collect();
        let steps = children.into_iter().map(|child| self.visit(child)).collect();
        self.steps(steps, syntax)
    }

    fn holds(&self, condition: &Condition, syntax: Syntax) -> bool {
        condition.holds(&self.tree, syntax, |found| self.text_of(found), |_| false)
    }

    fn has_flag(&self, action: &Action, flag: Flags, syntax: Syntax) -> bool {
        action.flags.iter().any(|(own, condition)| *own == flag && self.holds(condition, syntax))
    }

    fn text_of(&self, syntax: Syntax) -> &'a str {
        self.text.get(self.tree[syntax].bytes()).unwrap_or_default()
    }

    fn select(&self, term: &Term, syntax: Syntax) -> Nodes {
        match term {
            Term::Select(selector) => selector.select(&self.tree, syntax),
            Term::Either(options) => {
                let mut found = options.iter().map(|option| self.select(option, syntax));
                found.find(|nodes| !nodes.is_empty()).unwrap_or_default()
            }
            _ => Nodes::new(),
        }
    }

    fn word(&self, term: &Term, syntax: Syntax) -> Option<Word> {
        match term {
            Term::Text(text) => Some(Word { text: text.as_str().into(), at: u32::MAX }),
            _ => self.select(term, syntax).first().map(|&spelled| self.word_at(spelled)),
        }
    }

    fn word_at(&self, syntax: Syntax) -> Word {
        Word { text: self.text_of(syntax).into(), at: self.tree[syntax].start }
    }

    fn nodes(&mut self, term: &'a Term, syntax: Syntax) -> Vec<NodeId> {
        match term {
            Term::Select(_) => self.select(term, syntax).into_iter().map(|found| self.visit(found)).collect(),
            Term::Either(options) => {
                let mut found = options.iter().map(|option| self.nodes(option, syntax));
                found.find(|nodes| !nodes.is_empty()).unwrap_or_default()
            }
            Term::Text(text) => vec![self.push(Node::Text(text.as_str().into()), syntax)],
            Term::Action(action) if action.verb == Verb::Each => {
                let parts = self.select(&action.args[0], syntax);
                parts.into_iter().flat_map(|part| self.all(&action.args[1..], part)).collect()
            }
            Term::Action(action) => self.act(action, syntax).into_iter().collect(),
        }
    }

    fn all(&mut self, terms: &'a [Term], syntax: Syntax) -> Vec<NodeId> {
        terms.iter().flat_map(|term| self.nodes(term, syntax)).collect()
    }

    fn one(&mut self, term: &'a Term, syntax: Syntax) -> NodeId {
        let nodes = self.nodes(term, syntax);
        self.last(nodes, syntax)
    }

    /// A part of a pattern that declares nothing, such as the `a` of `a.b`.
    fn value(&mut self, term: &'a Term, syntax: Syntax) -> NodeId {
        self.pattern(None, term, syntax)
    }

    fn pattern(&mut self, binding: Option<Verb>, term: &'a Term, syntax: Syntax) -> NodeId {
        let outer = std::mem::replace(&mut self.binding, binding);
        let pattern = self.one(term, syntax);
        self.binding = outer;
        pattern
    }

    /// A name stands on its own line, which in a chain of calls is not the line on which the chain starts.
    fn push(&mut self, node: Node, syntax: Syntax) -> NodeId {
        let line = match &node {
            Node::Member(_, word) if word.at != u32::MAX => self.lines.line_of(word.at),
            Node::Call { callee, .. } if self.program.word(*callee).is_some() => self.program.line(*callee),
            _ => self.lines.line_of(self.tree[syntax].start),
        };
        self.program.nodes.push(node);
        self.program.lines.push(line);
        NodeId(self.program.nodes.len() as u32 - 1)
    }

    fn steps(&mut self, mut steps: Vec<NodeId>, syntax: Syntax) -> NodeId {
        steps.push(NodeId::NOTHING);
        self.last(steps, syntax)
    }

    fn last(&mut self, mut steps: Vec<NodeId>, syntax: Syntax) -> NodeId {
        let Some(last) = steps.pop() else { return NodeId::NOTHING };
        let is_idle = |node: &Node| matches!(node, Node::Nothing | Node::No | Node::Text(_) | Node::Variable(..));
        steps.retain(|&step| !is_idle(&self.program[step]));
        if steps.is_empty() {
            return last;
        }
        steps.push(last);
        self.push(Node::Steps(steps), syntax)
    }

    fn act(&mut self, action: &'a Action, syntax: Syntax) -> Option<NodeId> {
        let args = &action.args[..];
        let node = match action.verb {
            Verb::Skip | Verb::Each => return Some(NodeId::NOTHING),
            Verb::No => Node::No,
            Verb::Stop => Node::Stop,
            Verb::Break => Node::Break,
            Verb::Continue => Node::Continue,
            Verb::Text => Node::Text(self.word(&args[0], syntax)?.text),
            Verb::Named => Node::Named(self.word(&args[0], syntax)?),
            Verb::Builtin => Node::Builtin(self.word(&args[0], syntax)?.text),
            Verb::Variable | Verb::Local => {
                let word = self.word(&args[0], syntax)?;
                Node::Variable(self.variable(action.verb, &word), word)
            }
            Verb::This => {
                let receiver = self.program.receiver_in(self.variables.function())?;
                let text = self.variables.all[receiver.0 as usize].name.clone();
                Node::Variable(receiver, Word { text, at: u32::MAX })
            }
            Verb::Member => {
                let word = self.word(&args[1], syntax)?;
                Node::Member(self.value(&args[0], syntax), word)
            }
            Verb::Item => Node::Item(self.value(&args[0], syntax), self.value(&args[1], syntax)),
            Verb::Labelled => Node::Labelled(self.value(&args[0], syntax), self.one(&args[1], syntax)),
            Verb::And => Node::And(self.one(&args[0], syntax), self.one(&args[1], syntax)),
            Verb::Or => Node::Or(self.one(&args[0], syntax), self.one(&args[1], syntax)),
            Verb::Equal => Node::Equal(self.one(&args[0], syntax), self.one(&args[1], syntax)),
            Verb::Element => Node::Element(self.one(&args[0], syntax)),
            Verb::Spread => Node::Spread(self.one(&args[0], syntax)),
            Verb::Return => Node::Return(self.one(&args[0], syntax)),
            Verb::Not => Node::Not(self.one(&args[0], syntax)),
            Verb::Collection => Node::Collection(self.all(args, syntax)),
            Verb::Either => Node::Either(self.all(args, syntax)),
            Verb::Joined => self.joined(args, syntax),
            Verb::Call => self.call(action, syntax),
            Verb::Function => Node::Function(self.function(args, syntax)),
            Verb::Param | Verb::Receiver | Verb::Outer => {
                self.declare(action, syntax);
                return None;
            }
            Verb::Assign => {
                // The value may read an outer variable that the target then hides.
                let value = self.one(&args[1], syntax);
                Node::Assign { target: self.one(&args[0], syntax), value }
            }
            Verb::Declare | Verb::Hoist => return Some(self.pattern(Some(action.verb), &args[0], syntax)),
            Verb::Steps | Verb::Last | Verb::Scope => return Some(self.sequence(action.verb, args, syntax)),
            Verb::Repeat => Node::Repeat(self.sequence(Verb::Steps, args, syntax)),
            Verb::Branch => Node::Branch {
                condition: self.one(&args[0], syntax),
                then: self.one(&args[1], syntax),
                otherwise: args.get(2).map_or(NodeId::NOTHING, |term| self.one(term, syntax)),
            },
            Verb::Switch => self.switch(args, syntax),
            Verb::Attempt => Node::Attempt { body: self.one(&args[0], syntax), handlers: self.all(&args[1..], syntax) },
        };
        Some(self.push(node, syntax))
    }

    fn variable(&mut self, verb: Verb, word: &Word) -> VariableId {
        match (self.binding, verb) {
            (Some(Verb::Hoist), _) => self.variables.hoist(&word.text),
            (Some(_), _) => self.variables.declare(&word.text),
            (None, Verb::Local) => self.variables.local(&word.text),
            (None, _) => self.variables.nearest(&word.text),
        }
    }

    fn sequence(&mut self, verb: Verb, terms: &'a [Term], syntax: Syntax) -> NodeId {
        if verb == Verb::Scope {
            self.variables.open(self.variables.function(), false);
        }
        let steps = self.all(terms, syntax);
        if verb == Verb::Scope {
            self.variables.close();
        }
        if verb == Verb::Steps { self.steps(steps, syntax) } else { self.last(steps, syntax) }
    }

    fn joined(&mut self, terms: &'a [Term], syntax: Syntax) -> Node {
        let parts = self.all(terms, syntax);
        let text = |&part: &NodeId| if let Node::Text(text) = &self.program[part] { Some(&**text) } else { None };
        match parts.iter().map(text).collect::<Option<String>>() {
            Some(whole) => Node::Text(whole.into()),
            None => Node::Joined(parts),
        }
    }

    fn call(&mut self, action: &'a Action, syntax: Syntax) -> Node {
        let callee = self.one(&action.args[0], syntax);
        let arguments = self.all(&action.args[1..], syntax);
        for &argument in &arguments {
            if let Node::Function(function) = self.program[argument] {
                self.program.functions[function.0 as usize].is_argument = true;
            }
        }
        Node::Call { callee, arguments, constructs: self.has_flag(action, Flags::NEW, syntax) }
    }

    fn switch(&mut self, terms: &'a [Term], syntax: Syntax) -> Node {
        let subject = self.one(&terms[0], syntax);
        let mut arms = Vec::new();
        for (term, is_default) in terms[1..].iter().zip([false, true]) {
            arms.extend(self.nodes(term, syntax).into_iter().map(|body| Arm { body, is_default }));
        }
        Node::Switch { subject, arms }
    }

    fn add_function(&mut self, name: Option<Word>, syntax: Syntax) -> FunctionId {
        self.program.functions.push(Function {
            name,
            parent: self.variables.function(),
            receiver: None,
            writes_receiver: false,
            parameters: Vec::new(),
            body: NodeId::NOTHING,
            start_line: self.lines.line_of(self.tree[syntax].start),
            end_line: self.lines.line_of(self.tree[syntax].end.saturating_sub(1)),
            is_argument: false,
        });
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    fn function(&mut self, terms: &'a [Term], syntax: Syntax) -> FunctionId {
        let name = self.word(&terms[0], syntax).filter(|name| !name.text.is_empty());
        let is_named = name.is_some();
        let function = self.add_function(name, syntax);
        let binding = self.binding.take();
        self.variables.open(function, is_named);
        self.program.functions[function.0 as usize].body = self.sequence(Verb::Steps, &terms[1..], syntax);
        self.variables.close();
        self.binding = binding;
        function
    }

    fn declare(&mut self, action: &'a Action, syntax: Syntax) {
        let function = self.variables.function().0 as usize;
        let first = &action.args[0];
        match action.verb {
            Verb::Param => {
                let marks = self.all(&action.args[1..], syntax);
                let pattern = self.pattern(Some(Verb::Declare), first, syntax);
                let is_rest = self.has_flag(action, Flags::VARIADIC, syntax);
                self.program.functions[function].parameters.push(Parameter { pattern, marks, is_rest });
            }
            Verb::Receiver => {
                let receiver = self.word(first, syntax).map(|word| self.variables.declare(&word.text));
                self.program.functions[function].receiver = receiver;
                self.program.functions[function].writes_receiver = !matches!(first, Term::Text(_));
            }
            _ => {
                for name in self.select(first, syntax) {
                    self.variables.take_from_outside(&self.word_at(name).text);
                }
            }
        }
    }
}
