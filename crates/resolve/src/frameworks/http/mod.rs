//! Reads the routes, mounts and requests of the file being resolved, by the `[routes]` of each framework.

mod arguments;
mod attributes;
mod calls;
mod files;
mod handlers;
mod lists;
mod matching;
mod mounts;
mod requests;
mod resources;
mod routers;
mod rows;
mod urls;
mod wording;

use naksh_model::{
    DeclaredRoute, Does, Expr, ExprId, Facts, FileId, Framework, Http, LinkKind, Mount, MountKind, RouteRule, RouterId,
    Span, SymbolKey, Use,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::manifests::Entry;
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;
use handlers::Handler;

/// An expression of some file.
type Value = (FileId, ExprId);

#[derive(Clone, Copy)]
struct Match {
    framework: &'static Framework,
    rule: &'static RouteRule,
}

/// What holds for the routes that are written inside a group.
#[derive(Clone)]
struct Group {
    router: RouterId,
    /// The namespace of their controllers.
    module: String,
    controller: Option<handlers::Controller>,
    name_prefix: String,
    resource: Option<resources::Around>,
}

struct Reader<'r, 'w> {
    resolver: &'r mut Resolver<'w>,
    home: FileId,
    facts: &'w Facts,
    frameworks: Vec<&'static Framework>,
    http: Http,
    matches: FxHashMap<Value, Option<Match>>,
    /// The callees of attributes, which some languages also have as calls.
    decorators: FxHashSet<ExprId>,
    /// Outer ones before those in them.
    groups: Vec<(Span, Group)>,
    /// The definitions and calls whose routers have been joined to where they come from.
    joined: FxHashSet<RouterId>,
    /// For each call of the file, the one that is made on its result.
    chains: Option<FxHashMap<ExprId, ExprId>>,
    /// What is left of the steps that one URL or request may take.
    steps: u32,
}

impl Resolver<'_> {
    /// `None` for the many files that have nothing to do with HTTP.
    pub fn read_http(&mut self) -> Option<Box<Http>> {
        let home = self.home;
        let has_rules = |it: &&Framework| !it.routes.calls.is_empty() || !it.routes.files.is_empty();
        let frameworks: Vec<_> = self.frameworks(home).filter(has_rules).collect();
        if frameworks.is_empty() {
            return None;
        }
        let mut reader = Reader {
            facts: self.facts(home),
            resolver: self,
            home,
            frameworks,
            http: Http::default(),
            matches: FxHashMap::default(),
            decorators: FxHashSet::default(),
            groups: Vec::new(),
            joined: FxHashSet::default(),
            chains: None,
            steps: 0,
        };
        reader.read();
        let http = reader.http;
        (http != Http::default() && !self.is_exhausted()).then(|| Box::new(http))
    }
}

impl<'w> Reader<'_, 'w> {
    fn read(&mut self) {
        self.read_file_routes();
        self.read_attributes();
        let mut found = Vec::new();
        for mention in self.calls() {
            match self.match_call((self.home, mention.expr)) {
                Some(matched) if matched.rule.does != Does::Request => found.push((mention, matched)),
                _ => self.read_request(mention),
            }
        }
        found.sort_by_key(|(mention, _)| mention.at);
        for (mention, matched) in found {
            self.read_call(mention, matched);
        }
        if self.frameworks.iter().any(|framework| !framework.routes.helper_endings.is_empty()) {
            self.read_helpers();
        }
        self.read_variables();
        self.follow_routers();
    }

    fn calls(&self) -> impl Iterator<Item = &'w Use> + use<'w> {
        let facts = self.facts;
        facts.uses.iter().filter(|it| it.kind == LinkKind::Call && matches!(facts[it.expr], Expr::Call { .. }))
    }

    fn mount(&mut self, child: RouterId, parent: RouterId, prefix: &str, kind: MountKind) {
        if child != parent {
            self.http.mounts.push(Mount { child, parent, prefix: prefix.to_owned(), kind, except: Vec::new() });
        }
    }

    /// A route that still lacks its method and its path.
    fn route(&mut self, framework: &Framework, router: RouterId, handler: Handler, line: u32) -> DeclaredRoute {
        let base_paths = &self.resolver.manifests(Entry::BasePaths.whole()).base_paths;
        let symbol = |def: Option<DefRef>| self.resolver.symbol(def?);
        DeclaredRoute {
            framework: framework.label(),
            router,
            method: String::new(),
            path: String::new(),
            base: base_paths.of(&framework.name, self.resolver.path(self.home)),
            keeps_slash: framework.routes.keeps_slash,
            name: None,
            handler: symbol(handler.function).or(symbol(handler.class)),
            class: symbol(handler.class),
            within: SymbolKey::FILE,
            line,
            end_line: line,
            yields_to: Vec::new(),
        }
    }

    fn add_routes(&mut self, route: &DeclaredRoute, methods: &[String], paths: &[String]) {
        for path in paths {
            for method in methods {
                self.http.routes.push(DeclaredRoute { method: method.clone(), path: path.clone(), ..route.clone() });
            }
        }
    }

    /// The line of the last name that starts in `span`.
    fn last_line_in(&self, span: Span) -> u32 {
        self.facts.uses.iter().filter(|mention| span.contains(mention.at)).map(|it| it.line).max().unwrap_or(0)
    }
}
