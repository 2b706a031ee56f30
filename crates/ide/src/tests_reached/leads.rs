//! One step towards the tests: what may run a piece of code, and how likely it is to.

use naksh_index::{Arrow, Node, NodeId, Role, is_override};
use naksh_model::{Flags, LinkKind, ModuleSystem, SymbolKind, TestRole};
use naksh_resolve::paths;

use super::cases::Case;
use super::data;
use crate::Analysis;
use crate::reach::name_in_doubt;

/// How unlikely it is that a run takes a step: a hundred times the natural logarithm of one over its chance.
pub type Cost = u32;

const STEP: Cost = 10;
/// Of a step that only a name or a convention suggests.
const GUESS: Cost = 100;
/// From code that runs as its file is loaded, and that a test may not depend on at all.
const LOADING: Cost = 300;
/// Each costs a search of the workspace's text.
const MOST_PATHS: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Vertex<'a> {
    Node(NodeId),
    /// The uses of a base method, which may run any override.
    Dispatch(NodeId),
    /// The undecided uses of a name.
    Name(&'a str, ModuleSystem),
    /// The strings and templates that may name a symbol.
    Hinted(NodeId),
    /// The strings that name a file, which may be gone.
    Path(Box<str>),
    Case(Case<'a>),
}

impl Vertex<'_> {
    pub fn node(&self) -> Option<NodeId> {
        if let Vertex::Node(node) = self { Some(*node) } else { None }
    }
}

pub struct Lead<'a> {
    pub to: Vertex<'a>,
    pub cost: Cost,
    pub is_possible: bool,
}

pub struct Leads<'a> {
    view: Analysis<'a>,
    found: Vec<Lead<'a>>,
    paths_sought: usize,
    /// Some were not looked for.
    pub is_cut: bool,
}

/// Of one among `count` that are alike.
fn one_of(count: usize) -> Cost {
    ((count.max(1) as f32).ln() * 100.0) as Cost
}

impl<'a> Leads<'a> {
    pub fn new(view: Analysis<'a>) -> Self {
        Leads { view, found: Vec::new(), paths_sought: 0, is_cut: false }
    }

    pub fn from(&mut self, vertex: &Vertex<'a>) -> Vec<Lead<'a>> {
        match vertex {
            Vertex::Node(id) => self.follow_node(*id),
            Vertex::Dispatch(base) => self.follow_dispatch(*base),
            Vertex::Name(name, system) => self.follow_name(name, *system),
            Vertex::Hinted(id) => self.follow_hints(*id),
            Vertex::Path(path) => self.follow_path(path),
            Vertex::Case(_) => {}
        }
        std::mem::take(&mut self.found)
    }

    fn add(&mut self, to: Vertex<'a>, cost: Cost, is_possible: bool) {
        self.found.push(Lead { to, cost, is_possible });
    }

    fn add_cases(&mut self, cases: Vec<Case<'a>>, cost: Cost, is_possible: bool) {
        for case in cases {
            self.add(Vertex::Case(case), cost, is_possible);
        }
    }

    fn add_node(&mut self, node: Node, cost: Cost, is_possible: bool) {
        if let Some(id) = self.view.index.graph().id(node.reference()) {
            self.add(Vertex::Node(id), cost, is_possible);
        }
    }

    /// For a use on `line` of the code of `user`.
    fn add_use(&mut self, user: NodeId, line: u32, cost: Cost, is_possible: bool) {
        let node = self.view.index.node(user);
        if let Some(case) = self.view.callback_around(node, line) {
            return self.add(Vertex::Case(case), cost + STEP, is_possible);
        }
        // The more branches a function has, the fewer of its runs take this one.
        let branches = node.symbol.filter(|symbol| symbol.test_role.is_none()).map_or(1, |symbol| symbol.complexity);
        self.add(Vertex::Node(user), cost + STEP + one_of(branches.into()) / 4, is_possible);
    }

    fn follow_node(&mut self, id: NodeId) {
        let view = self.view;
        let graph = view.index.graph();
        let node = view.index.node(id);
        let mut uses = graph.incoming(id);
        uses.extend(view.users_of_counterparts(id).into_iter().map(|step| step.arrow));
        if view.is_test(node) {
            self.add_cases(view.cases_of_test(node), 0, false);
            for call in uses.iter().filter(|arrow| arrow.kind == LinkKind::Call) {
                self.add_use(call.other, call.line, 0, false);
            }
            return;
        }
        uses.retain(|arrow| !is_override(arrow.kind) && (arrow.kind != LinkKind::Import || node.symbol.is_none()));
        for &Arrow { other, kind, line } in &uses {
            if kind == LinkKind::Read && view.is_import_line(other, line) {
                continue;
            }
            // Loading the file does not run a handler that is written in place.
            if view.exchanges_around(Arrow { other, kind, line }).next().is_some() {
                self.add_use(other, line, LOADING, true);
                continue;
            }
            // Naming a type seldom runs its code.
            let cost = if kind == LinkKind::Type { GUESS } else { 0 };
            self.add_use(other, line, cost, false);
        }
        for step in view.requesters(id, uses.iter().copied()).into_iter().chain(view.requesters_within(id)) {
            let is_possible = step.confidence < crate::REQUESTED;
            self.add_use(step.arrow.other, step.arrow.line, if is_possible { GUESS } else { 0 }, is_possible);
        }
        let bases = graph.overridden(id);
        for &base in &bases {
            self.add(Vertex::Dispatch(base), 0, false);
        }
        let is_in_doubt = view.has_possible_users(id);
        if let Some(name) = name_in_doubt(node).filter(|_| is_in_doubt) {
            self.add(Vertex::Name(name, view.system(node.file)), GUESS, true);
        }
        if view.is_runner_settings(node.file.path()) {
            self.add_cases(view.cases_under(node.file.folder()), LOADING, false);
        }
        let is_used = !uses.is_empty();
        if node.file.record.role == Role::Test && !data::is_data(node.file) {
            self.follow_set_up(node, is_used);
        }
        match node.symbol {
            Some(_) => self.follow_unseen_callers(node, is_used, !bases.is_empty() || is_in_doubt),
            None => self.follow_file(node, is_used),
        }
    }

    /// For what the language, a library or a string may call without a link.
    fn follow_unseen_callers(&mut self, node: Node<'a>, is_used: bool, is_dispatched: bool) {
        let view = self.view;
        let (Some(symbol), Some(parent), Some(language)) = (node.symbol, node.parent(), view.language(node.file))
        else {
            return;
        };
        let conventions = language.conventions();
        let is_implicit = conventions.is_called_by_name(symbol.name()) && !conventions.is_entry_point(symbol.name());
        if let Some(id) = view.node_id(node.file, symbol.key).filter(|_| !is_used) {
            self.add(Vertex::Hinted(id), GUESS, true);
        }
        if let Some(owner) = view.type_that_holds(node) {
            if is_implicit || symbol.kind == SymbolKind::Constructor && !is_used {
                self.add_node(owner, STEP, false);
            } else if symbol.kind.is_callable() && (is_dispatched || !is_used && view.may_be_called_back(node, owner)) {
                // Of all that may call it, those that also make its object are the likeliest to.
                self.add_node(owner, GUESS / 2, true);
            }
        } else if parent.symbol.is_some_and(|parent| parent.kind != SymbolKind::Module) {
            if !is_used && symbol.kind.is_callable() {
                self.add_node(parent, STEP, true);
            }
        } else if !is_used && symbol.test_role.is_none() && node.file.record.role != Role::Test {
            let is_registered =
                symbol.kind.is_callable() && view.has_active_attribute(node) && !view.has_linked_sibling(node);
            if is_implicit || is_registered || symbol.kind.is_data() {
                self.add_node(Node { file: node.file, symbol: None }, LOADING, true);
            }
        }
    }

    /// For what the runner calls around tests: a set-up method, or the top of a file. A fixture has links.
    fn follow_set_up(&mut self, node: Node<'a>, is_used: bool) {
        let view = self.view;
        let role = node.symbol.and_then(|symbol| symbol.test_role);
        if role == Some(TestRole::Fixture) {
            return;
        }
        let is_set_up = matches!(role, Some(TestRole::SetUp | TestRole::FolderSetUp));
        let is_type = node.symbol.is_some_and(|symbol| !symbol.kind.is_callable() && !symbol.kind.is_data());
        if is_used && !is_set_up && !is_type && node.symbol.is_some() {
            return;
        }
        if let Some(class) = if is_type { Some(node) } else { view.type_that_holds(node) } {
            let cases = view.cases_of_class(class);
            // A stand-in that a library calls is run by the tests that make it.
            if cases.is_empty() && !is_type {
                self.add_node(class, GUESS, true);
            }
            return self.add_cases(cases, STEP, false);
        }
        if role == Some(TestRole::FolderSetUp) || view.is_shared_set_up(node.file) {
            self.add_cases(view.cases_under(node.file.folder()), STEP, false);
        } else if view.holds_tests(node.file) {
            self.add(Vertex::Case(Case::whole(node.file)), STEP, false);
        }
    }

    fn follow_file(&mut self, node: Node<'a>, is_imported: bool) {
        let view = self.view;
        let is_unseen_helper = node.file.record.role == Role::Test && !is_imported && !view.holds_tests(node.file);
        if data::is_data(node.file) || is_unseen_helper {
            self.add(Vertex::Path(node.file.path().into()), 0, false);
        } else if view.language(node.file).is_some_and(|language| language.conventions().folder_is_package) {
            let mut cases = view.cases_under(node.file.folder());
            cases.retain(|case| view.index.file(case.file).is_some_and(|file| file.folder() == node.file.folder()));
            self.add_cases(cases, STEP, false);
        }
    }

    fn follow_dispatch(&mut self, base: NodeId) {
        let view = self.view;
        let (overrides, uses): (Vec<Arrow>, Vec<Arrow>) =
            view.index.graph().incoming(base).into_iter().partition(|arrow| is_override(arrow.kind));
        let has_body = view.index.node(base).symbol.is_some_and(|symbol| !symbol.flags.contains(Flags::SIGNATURE));
        let cost = one_of(overrides.len() + usize::from(has_body));
        for arrow in uses.iter().filter(|arrow| arrow.kind != LinkKind::Import) {
            self.add_use(arrow.other, arrow.line, cost, false);
        }
    }

    fn follow_name(&mut self, name: &str, system: ModuleSystem) {
        let view = self.view;
        let uses = view.index.graph().undecided(name);
        let cost = one_of(uses.len()) / 4;
        for arrow in uses.iter().filter(|arrow| view.system(view.index.node(arrow.other).file) == system) {
            self.add_use(arrow.other, arrow.line, cost, true);
        }
    }

    fn follow_hints(&mut self, id: NodeId) {
        let view = self.view;
        let node = view.index.node(id);
        for site in node.symbol.into_iter().flat_map(|symbol| view.hinted_uses(node.file, symbol)) {
            if let Some(user) = view.node_id(site.file, site.within) {
                self.add_use(user, site.line, 0, true);
            }
        }
    }

    fn follow_path(&mut self, path: &str) {
        let view = self.view;
        if view.is_runner_settings(path) {
            return self.add_cases(view.cases_under(paths::folder(path)), LOADING, false);
        }
        self.paths_sought += 1;
        if self.paths_sought > MOST_PATHS {
            self.is_cut = true;
            return;
        }
        let readers = data::readers(view, path);
        for &(reader, line) in &readers {
            self.add_use(reader, line, GUESS, true);
        }
        if readers.is_empty() {
            self.add_cases(data::cases_beside(view, path), LOADING, true);
        }
    }
}

impl Analysis<'_> {
    /// A name may be imported by taking a module apart, which reads it and runs nothing.
    fn is_import_line(self, user: NodeId, line: u32) -> bool {
        let node = self.index.node(user);
        let mut links = node.file.links_from(node.reference().key);
        node.symbol.is_none() && links.any(|link| link.line == line && link.kind == LinkKind::Import)
    }

    /// Whether a library may call the method: it says that it overrides, is marked, or its class has a base.
    fn may_be_called_back(self, method: Node, class: Node) -> bool {
        let has_bases = class.symbol.is_some_and(|symbol| !class.file.record.outline.details(symbol).bases.is_empty());
        let says_override = method.symbol.is_some_and(|symbol| symbol.flags.contains(Flags::OVERRIDE));
        let marks_overrides = self.language(method.file).is_some_and(|language| language.conventions().marks_overrides);
        says_override || has_bases && !marks_overrides || self.has_active_attribute(method)
    }

    /// Whether a test has a link to another function that is marked alike, and so would have one to this.
    fn has_linked_sibling(self, node: Node) -> bool {
        let outline = &node.file.record.outline;
        let registry = |symbol| outline.details(symbol).attributes.first().and_then(|name| name.split('.').next());
        let mut siblings = outline.symbols.iter().filter(|&symbol| registry(symbol) == node.symbol.and_then(registry));
        siblings.any(|symbol| {
            self.index.links_to(node.file.reference(symbol.key)).any(|(user, _)| user.record.role == Role::Test)
        })
    }

    fn has_active_attribute(self, node: Node) -> bool {
        let (Some(symbol), Some(language)) = (node.symbol, self.language(node.file)) else { return false };
        let attributes = node.file.record.outline.details(symbol).attributes;
        attributes.iter().any(|name| !language.conventions().inert_attributes.contains(naksh_model::last_name(name)))
    }
}
