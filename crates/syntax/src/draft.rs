//! A file's facts while they are gathered, with the places in the text that its outline will need.

use std::ops::Range;

use naksh_model::{
    Def, DefId, DefKind, Expr, ExprId, Facts, Flags, LinkKind, Name, NameId, Outline, Passing, Scope, ScopeId, Shape,
    Span, SymbolKey, Use, Visibility,
};
use rustc_hash::FxHashMap;

use crate::hints::Marks;
use crate::language::Spec;
use crate::macros::Asked;
use crate::macros::made::Made;
use crate::tree::NodeId;

/// Where a definition is written, in bytes.
#[derive(Clone, Default)]
pub struct Site {
    pub span: Span,
    pub name: Span,
    /// The start of the comments above it.
    pub doc_at: u32,
    /// Its type or result type. Empty if none is written.
    pub declared: Span,
    /// The node that declares it, to which its attributes belong.
    pub node: Option<NodeId>,
}

pub struct Draft {
    pub facts: Facts,
    /// One for each of `facts.defs`.
    pub sites: Vec<Site>,
    /// The bytes at which control flow forks, in order.
    pub forks: Vec<u32>,
    pub marks: Marks,
    pub made: Made,
    pub asked: Vec<Asked>,
    /// The code that only type checkers read.
    pub erased: Vec<Span>,
    name_ids: FxHashMap<Name, NameId>,
}

impl Draft {
    pub fn new() -> Draft {
        let mut facts = Facts::default();
        facts.exprs.push(Expr::Unknown);
        facts.scopes.push(Scope { parent: None, owner: None });
        let (sites, forks, marks, made, asked, erased, name_ids) = Default::default();
        Draft { facts, sites, forks, marks, made, asked, erased, name_ids }
    }

    /// With room for what a tree of that many nodes usually gives.
    pub fn for_nodes(nodes: usize) -> Draft {
        let mut draft = Draft::new();
        draft.facts.exprs.reserve(nodes / 2);
        draft.facts.uses.reserve(nodes / 5);
        draft.facts.defs.reserve(nodes / 12);
        draft.sites.reserve(nodes / 12);
        draft.name_ids.reserve(nodes / 24);
        draft
    }

    pub fn intern(&mut self, text: &str) -> NameId {
        *self.name_ids.entry(Name::of(text)).or_insert_with(|| self.facts.names.push(text))
    }

    pub fn has_name(&self, name: Name) -> bool {
        self.name_ids.contains_key(&name)
    }

    pub fn add_scope(&mut self, parent: ScopeId, owner: Option<DefId>) -> ScopeId {
        self.facts.scopes.push(Scope { parent: Some(parent), owner });
        ScopeId(self.facts.scopes.len() as u32 - 1)
    }

    pub fn add_def(&mut self, kind: DefKind, name: Option<NameId>, scope: ScopeId, flags: Flags, site: Site) -> DefId {
        self.facts.defs.push(Def {
            name,
            kind,
            flags,
            visibility: Visibility::Public,
            passing: Passing::ByPosition,
            span: site.span,
            name_span: site.name,
            scope,
            value: None,
            label: None,
            reach: None,
            symbol: None,
            shape: None,
        });
        self.sites.push(site);
        DefId(self.facts.defs.len() as u32 - 1)
    }

    /// Gives `def` a scope of its own.
    pub fn add_body(&mut self, def: DefId, parent: ScopeId) -> ScopeId {
        let body = self.add_scope(parent, Some(def));
        let (generics, params, bases, results) = Default::default();
        let shape = Shape { body, generics, params, bases, results, receiver: None, context: None, holder: None };
        self.facts[def].shape = Some(Box::new(shape));
        body
    }

    pub fn add_use(&mut self, name: NameId, expr: ExprId, kind: LinkKind, span: Span) -> u32 {
        let length = u16::try_from(span.bytes().len()).unwrap_or(u16::MAX);
        self.facts.uses.push(Use { name, expr, kind, at: span.start, length, line: 0, within: SymbolKey::FILE });
        self.facts.uses.len() as u32 - 1
    }

    pub fn add_label(&mut self, name: NameId, expr: ExprId, kind: LinkKind, span: Span) {
        self.add_use(name, expr, kind, span);
        self.facts.labels.extend(self.facts.uses.pop());
    }

    pub fn add_quote(&mut self, text: NameId, literal: ExprId, span: Span) {
        self.add_use(text, literal, LinkKind::Read, span);
        self.facts.quotes.extend(self.facts.uses.pop());
    }

    /// Records each word of text that was not parsed as a use that cannot be decided.
    pub fn words(&mut self, text: &str, bytes: Range<usize>) {
        self.words_at(text.get(bytes.clone()).unwrap_or_default(), bytes.start);
    }

    pub fn words_at(&mut self, stretch: &str, start: usize) {
        for word in stretch.split(|c: char| !c.is_alphanumeric() && c != '_') {
            if word.starts_with(|c: char| !c.is_numeric()) {
                let (name, at) = (self.intern(word), start + word.as_ptr() as usize - stretch.as_ptr() as usize);
                self.add_use(name, ExprId::UNKNOWN, LinkKind::Read, Span::from(at..at + word.len()));
            }
        }
    }

    pub fn finish(mut self, text: &str, spec: &Spec) -> (Facts, Outline) {
        for (def, site) in self.facts.defs.iter_mut().zip(&self.sites) {
            def.span = site.span;
            def.name_span = site.name;
        }
        crate::builds::flag_unusual(&mut self);
        self.facts.build_tables();
        if let Some(style) = spec.doc_types.as_ref().filter(|_| spec.dialect.untyped) {
            crate::documented::read(&mut self, text, style);
        }
        crate::visibility::settle(&mut self.facts, &spec.conventions);
        crate::keys::reveal(&mut self.facts);
        if spec.conventions.has_structural_shapes {
            crate::keys::label(&mut self);
        }
        let outline = crate::outline::build(&mut self, text, spec);
        self.facts.exprs.shrink_to_fit();
        self.facts.uses.shrink_to_fit();
        self.facts.defs.shrink_to_fit();
        (self.facts, outline)
    }
}
