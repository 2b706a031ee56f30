//! Hashes what other files can learn about a definition.
//!
//! Positions are left out, and so is a function's body unless its result is inferred from it. A name at the top of
//! the file is hashed as a name only: whoever follows it looks up its own key.

use std::hash::{Hash, Hasher};

use naksh_model::template::Conditioned;
use naksh_model::{DefId, DefKind, Dialect, Expr, ExprId, Facts, Flags, NameId, Rendering, ScopeId};
use rustc_hash::FxHasher;

use crate::families;
use crate::publish::MAX_NAMESPACES;

enum Part {
    Def(DefId),
    Expr(ExprId),
}

pub(crate) struct Digester<'a> {
    facts: &'a Facts,
    dialect: &'a Dialect,
    hasher: FxHasher,
    pending: Vec<Part>,
    /// For each definition and then each expression, its number in the last walk that met it.
    met: Vec<u32>,
    /// For each expression. Few have one, and looking for it is a search.
    has_content: Vec<bool>,
    count: u32,
    walk_start: u32,
    /// What the key of a top-level definition covers is hashed by its name alone.
    is_shallow: bool,
}

impl<'a> Digester<'a> {
    pub fn new(facts: &'a Facts, dialect: &'a Dialect) -> Self {
        let met = vec![0; facts.defs.len() + facts.exprs.len()];
        let mut has_content = vec![false; facts.exprs.len()];
        for content in &facts.contents {
            has_content[content.expr.0 as usize] = true;
        }
        Digester {
            has_content,
            facts,
            dialect,
            hasher: FxHasher::default(),
            pending: Vec::new(),
            met,
            count: 1,
            walk_start: 1,
            is_shallow: false,
        }
    }

    pub fn def(&mut self, def: DefId) -> u32 {
        self.pending.push(Part::Def(def));
        self.place(self.facts[def].scope);
        self.finish()
    }

    /// Whoever reads the calls must also look up the top-level definitions around them.
    pub fn calls(&mut self, calls: impl Iterator<Item = ExprId>) -> u32 {
        self.pending.extend(calls.map(Part::Expr));
        self.is_shallow = true;
        let digest = self.finish();
        self.is_shallow = false;
        digest
    }

    /// Whether it is a top-level definition, or a member of types that lead up to one.
    fn is_keyed(&self, id: DefId) -> bool {
        let facts = self.facts;
        let mut around = std::iter::successors(Some(id), |&inner| {
            facts.container(inner).filter(|&holder| facts[holder].kind.has_members())
        });
        around.any(|def| facts.is_top(facts[def].scope) && facts[def].name.is_some())
    }

    pub fn globs(&mut self) -> u32 {
        for glob in &self.facts.globs {
            self.add((glob.flags, glob.visibility));
            self.place(glob.scope);
            self.pending.push(Part::Expr(glob.module));
        }
        self.finish()
    }

    pub fn value(&mut self, value: ExprId) -> u32 {
        self.exprs(&[value]);
        self.finish()
    }

    /// `markup` is the hash of the file, if it is a template.
    pub fn rendering(&mut self, rendering: &Rendering, markup: u64) -> u32 {
        self.name(Some(rendering.path));
        self.add((markup, rendering.finding, rendering.claim, rendering.is_open));
        self.exprs(rendering.subject.as_slice());
        for &(name, value) in &rendering.values {
            self.name(Some(name));
            self.exprs(&[value]);
        }
        self.add(rendering.condition.map(|condition| (condition.framework, condition.rule)));
        match rendering.condition.map(|condition| condition.on) {
            Some(Conditioned::Callee(callee)) => self.exprs(&[callee]),
            Some(Conditioned::Bases(class) | Conditioned::Handlers(class)) => self.pending.push(Part::Def(class)),
            None => {}
        }
        self.finish()
    }

    fn finish(&mut self) -> u32 {
        while let Some(part) = self.pending.pop() {
            let slot = match part {
                Part::Def(def) => def.0 as usize,
                Part::Expr(expr) => self.facts.defs.len() + expr.0 as usize,
            };
            if self.met[slot] >= self.walk_start {
                self.add(self.met[slot] - self.walk_start);
                continue;
            }
            self.met[slot] = self.count;
            self.count += 1;
            match part {
                Part::Def(def) => self.read_def(def),
                Part::Expr(expr) => self.read_expr(expr),
            }
        }
        self.walk_start = self.count;
        std::mem::take(&mut self.hasher).finish() as u32 | 1
    }

    fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    fn name(&mut self, name: Option<NameId>) {
        self.add(name.map(|name| self.facts.names.name(name)));
    }

    fn exprs(&mut self, exprs: &[ExprId]) {
        self.add(exprs.len());
        self.pending.extend(exprs.iter().map(|&expr| Part::Expr(expr)));
    }

    fn defs(&mut self, defs: impl Iterator<Item = DefId>) {
        let before = self.pending.len();
        self.pending.extend(defs.map(Part::Def));
        self.add(self.pending.len() - before);
    }

    /// What stands around a scope: the names of modules, and any other definition whole.
    fn place(&mut self, scope: ScopeId) {
        let facts = self.facts;
        for owner in facts.scope_chain(scope).filter_map(|scope| facts[scope].owner).take(MAX_NAMESPACES + 1) {
            match facts[owner].kind {
                DefKind::Module => self.name(facts[owner].name),
                _ if self.is_shallow && facts[owner].symbol.is_some() && self.is_keyed(owner) => {
                    return self.add(facts[owner].symbol);
                }
                _ => return self.pending.push(Part::Def(owner)),
            }
        }
    }

    fn read_def(&mut self, id: DefId) {
        let (facts, def) = (self.facts, &self.facts[id]);
        self.add((def.visibility, def.passing));
        // Only these checks ask, and an edit that is half typed should cost the others nothing.
        self.add(facts.has_syntax_errors && families::of(self.dialect).class_rules().is_some());
        self.add((def.kind, def.flags, def.symbol, def.reach.map(|reach| reach.until == u32::MAX)));
        self.name(def.name);
        self.name(def.label);
        self.exprs(def.value.as_slice());
        self.exprs(facts.documented_type(id).as_slice());
        for attribute in facts.attributes_of(id) {
            self.name(Some(attribute.name));
            self.exprs(attribute.callee.as_slice());
            self.exprs(&facts[attribute.args]);
            // A string may give the definition another name.
            for &arg in &facts[attribute.args] {
                let value = if let Expr::Labelled { value, .. } = facts[arg] { value } else { arg };
                self.add(facts.string(value));
            }
        }
        if !facts.is_top(def.scope) {
            self.place(def.scope);
        }
        let Some(shape) = def.shape.as_deref().filter(|_| def.kind != DefKind::Module) else { return };
        self.defs(shape.generics.iter().chain(&shape.params).copied());
        self.name(shape.holder);
        self.exprs(&shape.bases);
        self.exprs(shape.receiver.as_slice());
        self.exprs(shape.context.as_slice());
        self.exprs(if def.value.is_none() { &shape.results } else { &[] });
        let is_member = |member: &DefId| def.kind.has_members() || facts[*member].flags.contains(Flags::ASSIGNED);
        self.defs(facts.defs_in(shape.body).filter(is_member));
    }

    fn read_expr(&mut self, id: ExprId) {
        let facts = self.facts;
        self.add(std::mem::discriminant(&facts[id]));
        if self.has_content[id.0 as usize]
            && let Some(content) = facts.content_of(id)
        {
            self.add(content.kind);
            self.exprs(&facts[content.parts]);
        }
        match facts[id] {
            Expr::Unknown | Expr::Nothing | Expr::Root | Expr::Spread => {}
            Expr::Name { name, scope, at, space } => {
                self.add(space);
                self.read_name(name, scope, at.byte());
            }
            Expr::Member { object, name, space } => {
                self.add(space);
                self.name(Some(name));
                self.exprs(&[object]);
            }
            Expr::Call { callee, args, constructs, .. } => {
                self.add(constructs);
                self.exprs(&[callee]);
                self.exprs(&facts[args]);
            }
            Expr::Apply { base, args } => {
                self.exprs(&[base]);
                self.exprs(&facts[args]);
            }
            Expr::Index { base, args, fallback } => {
                self.exprs(&[base, fallback]);
                self.exprs(&facts[args]);
            }
            Expr::This(scope) | Expr::Super(scope) => self.place(scope),
            Expr::Builtin(name) => self.name(Some(name)),
            Expr::Rendered(place) => self.name(Some(facts.renderings()[place as usize].path)),
            Expr::Module { specifier, scope } => {
                self.name(Some(specifier));
                self.place(scope);
            }
            Expr::Instance(inner) | Expr::TypeOf(inner) | Expr::ClassOf(inner) | Expr::Await(inner) => {
                self.exprs(&[inner])
            }
            Expr::Literal { kind, text, value } => {
                self.add(kind);
                self.name(text);
                self.exprs(&[value]);
            }
            Expr::Exactly(value) | Expr::Optional(value) | Expr::Roughly(value) => self.exprs(&[value]),
            Expr::Keyed { value, entries, .. } => {
                self.exprs(&[value]);
                self.exprs(&facts[entries]);
            }
            Expr::Def(def) => self.pending.push(Part::Def(def)),
            Expr::Tuple(list) | Expr::Union(list) | Expr::Intersection(list) | Expr::First(list) => {
                self.exprs(&facts[list])
            }
            Expr::Nth { tuple: inner, index } | Expr::Expected { call: inner, index } => {
                self.add(index);
                self.exprs(&[inner]);
            }
            Expr::Case { subject, name, scope, at } => {
                self.exprs(&[subject]);
                self.read_name(name, scope, at);
            }
            Expr::Payload { variant, subject, name } => {
                self.name(Some(name));
                self.exprs(&[variant, subject]);
            }
            Expr::Labelled { label, value, .. } => {
                self.name(Some(label));
                self.exprs(&[value]);
            }
        }
    }

    fn read_name(&mut self, name: NameId, scope: ScopeId, at: u32) {
        let facts = self.facts;
        self.name(Some(name));
        for (distance, scope) in facts.scope_chain(scope).enumerate() {
            for def in facts.defs_named(scope, facts.names.name(name)) {
                let is_top = facts.is_top(scope);
                if !is_top || self.dialect.rebinding || self.dialect.defines_globally {
                    self.add((
                        distance,
                        facts[def].reach.map(|reach| (at < reach.from, at < reach.until, at < reach.resumes)),
                    ));
                }
                self.pending.extend((!is_top).then_some(Part::Def(def)));
            }
            let local_globs = facts.globs.iter().filter(|glob| glob.scope == scope && !facts.is_top(scope));
            self.pending.extend(local_globs.map(|glob| Part::Expr(glob.module)));
        }
        let narrowings = facts.narrowings_at(name, at);
        self.pending.extend(narrowings.map(|narrowing| Part::Expr(narrowing.value)));
    }
}

/// Of all expressions with their places, and of what definitions they belong to.
pub(crate) fn of_all_code(facts: &Facts) -> u32 {
    let mut hasher = FxHasher::default();
    (&facts.exprs, &facts.lists).hash(&mut hasher);
    facts.names.texts().for_each(|text| text.hash(&mut hasher));
    for def in &facts.defs {
        (def.name, def.kind, def.flags, def.span, def.scope, def.value).hash(&mut hasher);
        def.shape.as_ref().map(|shape| &shape.results).hash(&mut hasher);
    }
    hasher.finish() as u32 | 1
}
