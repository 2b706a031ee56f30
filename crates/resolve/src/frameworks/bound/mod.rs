//! The names that a framework binds: in strings, keywords, parameters and members that it makes.
//!
//! Invariant: a [`Bound`] has a target only if a rule says that its place names one, and the class or module to look in
//! is known. Where that is not known, the name is undecided.

mod fixtures;
mod known;
mod made;
mod meanings;
mod naming;
mod phrases;
mod pins;
mod places;
mod reading;
mod relations;
mod selection;
mod subjects;
mod tasks;
mod templates;

use std::rc::Rc;

use naksh_model::bindings::{Bindings, Template};
use naksh_model::{
    Doubt, ExprId, FileId, Link, LinkKind, Links, Name, Outcome, ScopeId, Span, SymbolKey, SymbolRef, Undecided,
};
use rustc_hash::FxHashMap;

use crate::resolver::types::DefRef;
use crate::resolver::{Resolver, Verdict};
pub(crate) use known::{add_entries, publish_signs};
pub use pins::{Pin, Standing};
use places::Place;

/// A place where a framework reads a name.
#[derive(Clone, Debug)]
pub struct Bound {
    pub span: Span,
    pub line: u32,
    pub within: SymbolKey,
    /// The name that it is sought by, which a framework may have spelled otherwise.
    pub name: Box<str>,
    pub tie: Tie,
    pub spelling: Spelling,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tie {
    Sure(SymbolRef),
    /// `owner` has no such name. If it `is_closed`, nothing is likely to add one.
    Missing {
        owner: Box<str>,
        is_closed: bool,
    },
    Undecided,
}

/// How a place follows the name of its target.
#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// It says a name of its own, such as that of a column.
    Apart,
    Made {
        declared: &'static Template,
        used: &'static Template,
    },
}

impl Spelling {
    const SAME: Spelling = Spelling::Made { declared: Template::SAME, used: Template::SAME };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A string, a keyword or a key that names a member.
    Member,
    /// A string that names something else.
    Other,
    /// A key that is also the variable which gives its value.
    Shorthand,
    /// A parameter of the function that has this scope.
    Parameter(ScopeId),
    /// A use of such a parameter, which has no link.
    Local,
    /// A part of the name of this symbol, where it is declared.
    PartOf(SymbolKey),
    /// A use of a made member, which has its link already.
    Use,
}

impl Bound {
    fn new(place: Place, name: &str, tie: Tie, form: Form) -> Bound {
        let Place { span, line, within } = place;
        Bound { span, line, within, name: name.into(), tie, spelling: Spelling::SAME, form }
    }

    pub fn target(&self) -> Option<SymbolRef> {
        if let Tie::Sure(target) = self.tie { Some(target) } else { None }
    }
}

/// All that is found in one file.
#[derive(Clone, Default)]
pub(crate) struct Found {
    pub bounds: Vec<Bound>,
    /// Those that no name spells out.
    implied: Vec<Link>,
}

#[derive(Default)]
pub(crate) struct Memo {
    host: Option<FileId>,
    active: Option<Rc<[&'static Bindings]>>,
    found: Found,
    subjects: FxHashMap<(FileId, ExprId), Option<subjects::Subject>>,
    models: FxHashMap<DefRef, Option<&'static naksh_model::bindings::Model>>,
    made: FxHashMap<DefRef, Rc<made::MadeMembers>>,
    /// The place of each expression's use, or of its quote, in the file being resolved.
    places: FxHashMap<ExprId, Place>,
    line_ends: Vec<u32>,
    fixture_scopes: FxHashMap<FileId, Rc<[FileId]>>,
}

impl Resolver<'_> {
    /// The rules that hold in this workspace, for the language of the file being resolved.
    fn bindings(&mut self) -> Rc<[&'static Bindings]> {
        if let Some(active) = &self.memo.bound.active {
            return active.clone();
        }
        let mut active = Vec::new();
        for framework in self.frameworks(self.host()) {
            let Some(bindings) = &framework.bound else { continue };
            let is_everywhere = bindings.signs.is_none() && bindings.sign_files.is_empty();
            if is_everywhere || !self.publishers(known::sign_of(framework)).is_empty() {
                active.push(bindings);
            }
        }
        self.memo.bound.active.insert(active.into()).clone()
    }

    /// The rules of one kind.
    fn bound_rules<T: 'static>(&mut self, of: fn(&'static Bindings) -> &'static [T]) -> Vec<&'static T> {
        self.bindings().iter().flat_map(|bindings| of(bindings)).collect()
    }

    /// `uses` and `labels` are the verdicts so far. Those of uses that only a framework's rules decide are changed.
    pub fn find_bound(&mut self, uses: &mut [Verdict], labels: &[Verdict]) -> Found {
        if self.bindings().is_empty() || self.is_history() {
            return Found::default();
        }
        self.bind_members(uses);
        if self.host() == self.home {
            self.bind_names(labels);
            self.bind_fixtures();
        }
        let mut found = std::mem::take(&mut self.memo.bound.found);
        if self.is_exhausted() {
            return Found::default();
        }
        found.bounds.sort_by_key(|bound| (bound.span, bound.target().is_none()));
        found.bounds.dedup_by(|later, kept| {
            later.span == kept.span && (later.name == kept.name || kept.target().is_some() && later.target().is_none())
        });
        // A symbol such as `:name` was undecided until now.
        let facts = self.facts(self.home);
        for bound in found.bounds.iter().filter(|bound| bound.target().is_some()) {
            let place = facts.uses.partition_point(|mention| mention.at < bound.span.start);
            if facts.uses.get(place).is_some_and(|word| word.at == bound.span.start && word.expr == ExprId::UNKNOWN) {
                uses[place].outcome = Outcome::Local;
                uses[place].doubt = None;
            }
        }
        found
    }

    fn is_history(&mut self) -> bool {
        let path = self.path(self.home);
        self.bindings().iter().any(|bindings| bindings.history.has_path(path))
    }

    fn add_bound(&mut self, bound: Bound) {
        self.memo.bound.found.bounds.push(bound);
    }

    /// Ties a place to a definition. It follows a rename only if it says that definition's name.
    fn bind(&mut self, place: Place, name: &str, def: DefRef, form: Form) {
        let Some(target) = self.symbol(def).filter(|_| self.is_own(def)) else { return };
        let spelling = if self.spelling(def) == name { Spelling::SAME } else { Spelling::Apart };
        self.add_bound(Bound { spelling, ..Bound::new(place, name, Tie::Sure(target), form) });
    }
}

impl Found {
    /// They are no calls, since no compiler would take them for any.
    pub fn add_to(self, links: &mut Links) {
        for Bound { span, line, within: source, name, tie, form, .. } in self.bounds {
            let name = Name::of(&name);
            let at = span.start;
            let length = u16::try_from(span.bytes().len()).unwrap_or(u16::MAX);
            let kind = LinkKind::Read;
            let doubt = match tie {
                _ if form == Form::Local => continue,
                Tie::Sure(_) if form == Form::Use => continue,
                Tie::Sure(target) => {
                    let spelled = name.key();
                    links.proven.push(Link { source, target, kind, line, at, length, spelled, is_guess: false });
                    continue;
                }
                Tie::Missing { .. } => Doubt::NoSuchMember,
                Tie::Undecided => Doubt::Bound,
            };
            links.undecided.push(Undecided { name, source, kind, line, at, length, doubt, clues: Default::default() });
        }
        links.proven.extend(self.implied);
    }
}
