//! Runs a language's rules over a syntax tree.
//!
//! Invariant: every node is visited once. After a rule has run, the children that it left are visited too, so a rule
//! that is missing or incomplete loses precision but never a use.

mod attributes;
mod bindings;
mod declarations;
mod expressions;
mod globals;
mod literals;
mod macro_names;
mod macros;
mod modifiers;
mod reading;
mod tables;

use naksh_model::{DefId, Dialect, Expr, ExprId, ExprList, NameId, ScopeId, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::ParseError;
use crate::draft::Draft;
use crate::fuel::Fuel;
use crate::rules::{Action, Condition, Nodes, Place, Role, Rule, Rules, Term, Verb};
use crate::templates::Woven;
use crate::tree::{ERROR_KIND, NodeId, Tree};
pub use macros::Expanding;

/// Deeper code is read as plain words, which bounds the work of every later stage.
const MAX_DEPTH: u32 = 1500;

type Values = SmallVec<[ExprId; 4]>;

#[derive(Clone, Copy)]
enum Visit {
    Pending,
    One(ExprId),
    Many(ExprList),
}

/// What holds for a node and all below it, until a rule says otherwise.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    depth: u32,
    in_type: bool,
    in_import: bool,
    in_pattern: bool,
    in_attribute: bool,
    marks: Option<modifiers::Marks>,
    /// The end of the enclosing branch, and of the other arms after it.
    branch: (u32, u32),
    binder: bindings::Binder,
    /// The bytes in which the condition being read holds.
    region: (u32, u32),
}

struct Lowerer<'a> {
    rules: &'a Rules,
    dialect: &'a Dialect,
    grammar: tree_sitter::Language,
    text: &'a str,
    /// The program that was parsed in the place of `text`, and where each node is in that.
    woven: Option<(&'a str, Vec<naksh_model::Span>)>,
    tree: Tree,
    draft: Draft,
    visits: Vec<Visit>,
    here: Context,
    /// Set by `package`: a node, and the scope for the rest of its children.
    package: Option<(NodeId, ScopeId)>,
    /// The open stretches whose definitions have a visibility by default, the innermost last.
    sections: Vec<modifiers::Section>,
    /// The visibility that a statement gives a name of a scope, static or not.
    restrictions: FxHashMap<(ScopeId, NameId, bool), Visibility>,
    notes: attributes::Notes,
    /// The functions and classes that have taken the name of a variable.
    adopted: FxHashSet<DefId>,
    /// The end of the furthest leaf read so far.
    reached: u32,
    /// By expression, the place in `facts.uses` of the use that a name or a member made.
    uses: Vec<Option<u32>>,
    shared: FxHashMap<Expr, ExprId>,
    outer_names: Vec<(ScopeId, NameId)>,
    assignments: Vec<(ExprId, ExprId)>,
    expanding: Expanding<'a>,
}

/// If the tree is of a program that was woven from `text`, `woven` has that program.
pub fn lower<'a>(
    syntax: tree_sitter::Tree,
    text: &'a str,
    woven: Option<(&Woven, &'a str)>,
    rules: &'a Rules,
    dialect: &'a Dialect,
    expanding: Expanding<'a>,
    fuel: Fuel,
) -> Result<Draft, ParseError> {
    let mut tree = Tree::new(fuel);
    let root = tree.append(&syntax, &rules.kinds, 0, None);
    if !rules.tokens.is_empty() {
        tree.name_tokens(&rules.tokens);
    }
    let woven = woven.map(|(woven, code)| (code, tree.relocate(|span| woven.place(span))));
    let here = Context {
        scope: ScopeId::FILE,
        depth: 0,
        in_type: false,
        in_import: false,
        in_pattern: false,
        in_attribute: false,
        marks: None,
        branch: (u32::MAX, u32::MAX),
        binder: bindings::Binder::default(),
        region: (0, 0),
    };
    let mut lowerer = Lowerer {
        rules,
        dialect,
        grammar: syntax.language().clone(),
        text,
        woven,
        visits: vec![Visit::Pending; tree.len()],
        draft: Draft::for_nodes(tree.len()),
        tree,
        here,
        package: None,
        sections: Vec::new(),
        restrictions: FxHashMap::default(),
        notes: attributes::Notes::default(),
        adopted: FxHashSet::default(),
        reached: 0,
        uses: Vec::new(),
        shared: FxHashMap::default(),
        outer_names: Vec::new(),
        assignments: Vec::new(),
        expanding,
    };
    lowerer.draft.facts.has_syntax_errors = syntax.root_node().has_error();
    drop(syntax);
    let nodes = (0..lowerer.tree.len() as NodeId).map(|id| &lowerer.tree[id]);
    lowerer.draft.forks =
        nodes.filter(|node| rules.forks.get(node.kind as usize) == Some(&true)).map(|node| node.start).collect();
    lowerer.draft.marks = lowerer.tree.marks(&rules.kinds);
    lowerer.visit(root);
    lowerer.settle_globals();
    lowerer.merge_assignments();
    lowerer.name_extensions();
    lowerer.fill_tables();
    lowerer.apply_restrictions();
    lowerer.attach_notes();
    lowerer.draft.asked = lowerer.expanding.asked();
    lowerer.tree.fuel.check()?;
    Ok(lowerer.draft)
}

impl<'a> Lowerer<'a> {
    fn visit(&mut self, node: NodeId) -> Values {
        match self.visits[node as usize] {
            Visit::Pending => self.run(node, Role::Value),
            Visit::One(value) => smallvec![value],
            Visit::Many(list) => self.draft.facts[list].into(),
        }
    }

    fn is_pending(&self, node: NodeId) -> bool {
        matches!(self.visits[node as usize], Visit::Pending)
    }

    /// Keeps `node` from being visited.
    fn consume(&mut self, node: NodeId) {
        if self.is_pending(node) {
            self.visits[node as usize] = Visit::One(ExprId::UNKNOWN);
        }
    }

    fn rule_for(&self, node: NodeId, role: Role) -> Option<&'a Rule> {
        let rules = self.rules;
        let candidates = &rules.by_kind.get(self.tree[node].kind as usize)?[role as usize];
        candidates.iter().map(|&index| &rules.rules[index as usize]).find(|rule| self.holds(&rule.condition, node))
    }

    fn run(&mut self, node: NodeId, role: Role) -> Values {
        self.consume(node);
        if self.here.depth >= MAX_DEPTH || self.tree.fuel.is_spent() {
            self.words(node);
            return smallvec![ExprId::UNKNOWN];
        }
        let outer = self.here;
        self.here.depth += 1;
        self.here.in_pattern = matches!(role, Role::Binding);
        let values = match self.here.depth % 16 {
            0 => stacker::maybe_grow(512 << 10, 4 << 20, || self.run_rule(node, role)),
            _ => self.run_rule(node, role),
        };
        self.here = outer;
        if self.tree.first_child(node).is_none() {
            self.reached = self.reached.max(self.tree[node].end);
        }
        self.visits[node as usize] = match values[..] {
            [value] => Visit::One(value),
            _ => Visit::Many(self.draft.facts.push_list(&values)),
        };
        values
    }

    fn run_rule(&mut self, node: NodeId, role: Role) -> Values {
        let (mut values, mut defined): (Values, _) = (smallvec![ExprId::UNKNOWN], None);
        for term in self.rule_for(node, role).map_or(&[][..], |rule| &rule.terms) {
            values = self.values(term, node);
            if matches!(term, Term::Action(Action { verb: Verb::Define(_), .. })) {
                defined = Some(values.clone());
            }
        }
        let is_error = self.tree[node].kind == ERROR_KIND;
        let mut next = self.tree.first_child(node);
        while let Some(child) = next {
            if self.tree[child].is_code() && self.is_pending(child) {
                if is_error && self.tree.first_child(child).is_none() {
                    self.words(child);
                } else {
                    self.run(child, Role::Value);
                }
                if let Some((_, scope)) = self.package.take_if(|(parent, _)| *parent == node) {
                    self.here.scope = scope;
                }
            }
            next = self.tree.next_sibling(child);
        }
        defined.unwrap_or(values)
    }

    #[inline]
    fn holds(&self, condition: &Condition, node: NodeId) -> bool {
        condition.0.is_empty() || self.passes(condition, node)
    }

    fn passes(&self, condition: &Condition, node: NodeId) -> bool {
        condition.holds(&self.tree, node, |found| self.text_of(found), |place| self.is_in(place))
    }

    fn is_in(&self, place: Place) -> bool {
        let facts = &self.draft.facts;
        match place {
            Place::Class => facts[self.here.scope].owner.is_some_and(|owner| facts[owner].kind.has_members()),
            Place::Module => facts.is_top(self.here.scope),
            Place::Type => self.here.in_type,
            Place::Import => self.here.in_import,
        }
    }

    fn text_of(&self, node: NodeId) -> &'a str {
        if let Some((code, spans)) = &self.woven
            && let Some(span) = spans.get(node as usize)
        {
            return code.get(span.bytes()).unwrap_or_default();
        }
        self.text
            .get(self.tree[node].bytes())
            .or_else(|| self.expanding.text(self.tree[node].span()))
            .unwrap_or_default()
    }

    fn nodes(&self, term: Option<&Term>, node: NodeId) -> Nodes {
        match term {
            Some(Term::Select(selector)) => selector.select(&self.tree, node),
            Some(Term::Either(options)) => options
                .iter()
                .map(|option| self.nodes(Some(option), node))
                .find(|found| !found.is_empty())
                .unwrap_or_default(),
            _ => Nodes::new(),
        }
    }

    /// The first node that `term` reads, however deep in its verbs.
    fn first_node(&self, term: &Term, node: NodeId) -> Option<NodeId> {
        match term {
            Term::Select(selector) => selector.first(&self.tree, node),
            Term::Either(terms) | Term::Action(Action { args: terms, .. }) => {
                terms.iter().find_map(|term| self.first_node(term, node))
            }
            Term::Text(_) => None,
        }
    }

    /// The name that `term` gives, with the node that spells it. That node is then not visited.
    fn name(&mut self, term: Option<&Term>, node: NodeId) -> Option<(NameId, Option<NodeId>)> {
        match term? {
            Term::Text(text) => Some((self.draft.intern(text), None)),
            Term::Either(options) => options.iter().find_map(|option| self.name(Some(option), node)),
            Term::Select(selector) => {
                let spelled = selector.first(&self.tree, node)?;
                if spelled != node {
                    self.consume(spelled);
                }
                Some((self.spelling(spelled), Some(spelled)))
            }
            Term::Action(Action { verb: Verb::Position, .. }) => {
                Some((self.draft.intern(&self.here.binder.position.to_string()), None))
            }
            Term::Action(_) => None,
        }
    }

    fn spelling(&mut self, node: NodeId) -> NameId {
        let text = self.text_of(node);
        // A Ruby symbol spells the name after its colon.
        let text = text.strip_prefix(':').filter(|_| !self.dialect.colons_begin_names).unwrap_or(text);
        // An Elixir keyword spells the name before its colon and a space.
        let text = text.strip_suffix(char::is_whitespace).and_then(|rest| rest.strip_suffix(':')).unwrap_or(text);
        let is_quoted = text.starts_with(['"', '\'', '`']);
        self.draft.intern(if is_quoted { text.trim_matches(['"', '\'', '`']) } else { text })
    }

    fn values(&mut self, term: &'a Term, node: NodeId) -> Values {
        match term {
            Term::Select(selector) => {
                let found = selector.select(&self.tree, node);
                if let [only] = found[..] {
                    return self.visit(only);
                }
                let mut values = Values::new();
                for &each in &found {
                    values.extend_from_slice(&self.visit(each));
                }
                values
            }
            Term::Either(options) => options
                .iter()
                .map(|option| self.values(option, node))
                .find(|found| !found.is_empty())
                .unwrap_or_default(),
            Term::Text(_) => Values::new(),
            Term::Action(action) => self.act(action, node),
        }
    }

    fn all_values(&mut self, terms: &'a [Term], node: NodeId) -> Values {
        if let [only] = terms {
            return self.values(only, node);
        }
        let mut values = Values::new();
        for term in terms {
            values.extend_from_slice(&self.values(term, node));
        }
        values
    }

    fn value(&mut self, term: Option<&'a Term>, node: NodeId) -> Option<ExprId> {
        self.values(term?, node).first().copied()
    }

    fn act(&mut self, action: &'a Action, node: NodeId) -> Values {
        use Verb::*;
        match action.verb {
            Define(kind) => return self.define(kind, action, node).into_iter().collect(),
            Scope | Branch | Typed | Untyped | Importing | Mark | Reparse | Words | Skip | Each => {
                return self.read(action, node);
            }
            Namespace | Package | Import | Glob | Bound | Returns | Result | Receiver | Extends | Implements => {
                self.declare(action, node);
            }
            Flag | Section | Restrict => self.modify(action, node),
            Annotate | VisibleIn => {
                self.annotate(action, node);
            }
            Unpack => return self.unpack(action, node).into_iter().collect(),
            Expand => return self.expand(action, node),
            Captures => self.captures(action, node),
            MacroBody => self.macro_body(action, node),
            Constrain => self.constrain(action, node),
            Configure => self.configure(action, node),
            Tolerate => self.tolerate(action, node),
            Erase => {
                let nodes = self.nodes(action.args.first(), node);
                self.draft.erased.extend(nodes.iter().map(|&code| self.tree[code].span()));
            }
            Convert => self.convert(action, node),
            Bind | Declare | Attribute | Param | Assign | Expect | Holds | Fails | Narrow | Outer => {
                self.bind(action, node);
            }
            _ => return self.express(action, node).into_iter().collect(),
        }
        Values::new()
    }
}
