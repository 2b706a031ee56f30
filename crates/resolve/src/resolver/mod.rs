//! The state of resolving one file. Every question is answered on demand and remembered for that file alone.

mod answers;
mod applicable;
mod arguments;
mod callers;
pub(crate) mod calls;
mod clues;
pub(crate) mod fit;
mod hierarchy;
mod inference;
mod labels;
pub(crate) mod lineage;
pub(crate) mod links;
mod members;
mod nulls;
mod overloads;
pub(crate) mod scopes;
mod second_look;
mod trace;
pub(crate) mod types;
mod values;
mod variants;

use std::cell::RefCell;
use std::rc::Rc;

use naksh_model::{Def, DefId, Dialect, Doubt, ExprId, Facts, FileId, Key, Links, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::families::{self, Family, Inclusions, Rules};
use crate::installed::Sight;
use crate::{Library, World};
pub(crate) use answers::remember;
use answers::{Answers, Grounds};
pub(crate) use links::Verdict;
pub use links::all_undecided;
pub use trace::{Trace, Traced, trace};
use types::{DefRef, Group, Module, Ty, Types};

/// A question that rests on more questions than this is unknown.
const MAX_DEPTH: u32 = 300;

/// How many questions a file may ask. They are counted and not timed, so that the answer is the same on any machine.
const FUEL_PER_FILE: usize = 2_000_000;
const FUEL_PER_USE: usize = 200;

pub struct Resolution {
    pub links: Links,
    /// Every key that was looked up, found or not. Sorted.
    pub lookups: Vec<Key>,
}

pub fn resolve(world: &World, library: &dyn Library, file: FileId) -> Resolution {
    let mut resolver = Resolver::new(world, library, file);
    let judgement = resolver.judge_file();
    resolver.resolution(judgement)
}

/// Both for the price of little more than one.
pub fn resolve_and_trace(world: &World, library: &dyn Library, file: FileId) -> (Resolution, Trace) {
    let mut resolver = Resolver::new(world, library, file);
    let judgement = resolver.judge_file();
    (resolver.resolution(judgement.clone()), trace::finish(resolver, judgement))
}

impl Resolver<'_> {
    fn resolution(&mut self, judgement: links::Judgement) -> Resolution {
        let links = self.link_file(judgement);
        let mut lookups: Vec<Key> = self.lookups.iter().copied().collect();
        lookups.sort_unstable();
        Resolution { links, lookups }
    }
}

/// One thing that a name may stand for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sense {
    Defs(Group),
    /// A value with no definition in the workspace, or a module.
    Value(Ty),
    Doubt(Doubt),
}

/// Empty if nothing has the name; several senses for a union, or for branches that bind it differently.
pub(crate) type Meaning = SmallVec<[Sense; 1]>;

pub(crate) fn doubt(doubt: Doubt) -> Meaning {
    smallvec![Sense::Doubt(doubt)]
}

/// All else that is worked out. A second look starts with an empty one.
#[derive(Default)]
pub(crate) struct Memo {
    /// Through how many functions a parameter is being followed to its callers.
    steps_to_callers: u8,
    /// The types whose lineage is being worked out.
    open_lineages: Vec<DefRef>,
    /// How deep the unification in progress has gone.
    unifying: u32,
    /// Types share their parts, so without this a walk would take exponential time.
    foreign: RefCell<FxHashMap<Ty, bool>>,
    pub inclusions: Inclusions,
    pub templates: crate::templates::Memo,
    pub forms: crate::checks::Forms,
    pub frameworks: crate::frameworks::Memo,
    pub tested_calls: Option<Rc<FxHashMap<ExprId, naksh_model::Certainty>>>,
    /// The definitions of the file being resolved that have members.
    pub type_bodies: Option<Rc<[DefId]>>,
    /// Whether the type of a definition can be relied on.
    pub sure: FxHashMap<DefRef, bool>,
    pub classes: families::Classes,
    pub bound: crate::frameworks::bound::Memo,
    attribute_names: Option<FxHashSet<ExprId>>,
    /// Where a use has several faults, those after its first.
    pub further_faults: Vec<naksh_model::Fault>,
    /// For the expressions of the file being resolved, whether their type is known for sure.
    pub sure_types: FxHashMap<ExprId, bool>,
    /// For each of its names that has type arguments, how many.
    pub type_argument_counts: Option<FxHashMap<ExprId, usize>>,
    /// Whether every call of the macros of the file being resolved is expanded in it.
    pub keeps_its_macros: Option<bool>,
    pub parent_modules: FxHashMap<FileId, Option<Module>>,
    /// For each symbol that was taken as that of the usual build, its namesakes for other builds.
    pub variants: FxHashMap<naksh_model::SymbolRef, Vec<naksh_model::SymbolRef>>,
    pub package_names: FxHashMap<Name, Option<Name>>,
}

pub(crate) struct Resolver<'w> {
    pub world: &'w World,
    library: &'w dyn Library,
    /// The file whose links are wanted.
    pub home: FileId,
    /// They are asked for far more often than any others.
    home_facts: &'w Facts,
    home_dialect: &'w Dialect,
    home_family: &'static dyn Family,
    pub types: Types,
    pub lookups: FxHashSet<Key>,
    pub answers: Answers,
    pub grounds: Grounds,
    pub memo: Memo,
    /// The outside packages that have been met.
    pub packages: Vec<Box<str>>,
    /// The definitions that were chosen for being the nearest or the only ones, with no proof that they are meant.
    pub guessed: FxHashSet<DefRef>,
    /// The files that were chosen so.
    pub guessed_files: FxHashSet<FileId>,
    /// Only a resolver that follows imports into the installed libraries has it.
    pub sight: Option<Sight<'w>>,
    depth: u32,
    fuel: usize,
}

impl<'w> Resolver<'w> {
    pub fn new(world: &'w World, library: &'w dyn Library, home: FileId) -> Self {
        let mut resolver = Resolver {
            world,
            library,
            home,
            home_facts: world.facts(home, library),
            home_dialect: world.dialect(home),
            home_family: families::of(world.dialect(home)),
            types: Types::new(),
            lookups: FxHashSet::default(),
            answers: Answers::default(),
            grounds: Grounds::default(),
            memo: Memo::default(),
            packages: Vec::new(),
            guessed: FxHashSet::default(),
            guessed_files: FxHashSet::default(),
            sight: None,
            depth: 0,
            fuel: FUEL_PER_FILE + FUEL_PER_USE * world.facts(home, library).uses.len(),
        };
        resolver.lookups.extend(resolver.family(home).project_entry().map(Name::key));
        resolver
    }

    /// Another resolver of the same file, which has worked nothing out yet.
    pub fn afresh(&self) -> Self {
        Resolver::new(self.world, self.library, self.home)
    }

    pub fn spend_much(&mut self, steps: usize) {
        self.fuel = self.fuel.saturating_sub(steps);
    }

    /// Counts one step of work. False once the file has had its share.
    pub fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        !self.is_exhausted()
    }

    /// From then on no answer can be trusted.
    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH || !self.spend() {
            self.grounds.note_unknown();
            return None;
        }
        self.depth += 1;
        let answer = stacker::maybe_grow(128 << 10, 2 << 20, || work(self));
        self.depth -= 1;
        Some(answer)
    }

    pub fn facts(&self, file: FileId) -> &'w Facts {
        if file == self.home { self.home_facts } else { self.world.facts(file, self.library) }
    }

    pub fn def(&self, def: DefRef) -> &'w Def {
        &self.facts(def.file)[def.id]
    }

    pub fn name_of(&self, def: DefRef) -> Option<Name> {
        self.facts(def.file).name_of(def.id)
    }

    pub fn container(&self, def: DefRef) -> Option<DefRef> {
        self.facts(def.file).container(def.id).map(|id| def.sibling(id))
    }

    pub fn dialect(&self, file: FileId) -> &'w Dialect {
        if file == self.home { self.home_dialect } else { self.world.dialect(file) }
    }

    pub fn family(&self, file: FileId) -> &'static dyn Family {
        if file == self.home { self.home_family } else { families::of(self.world.dialect(file)) }
    }

    pub fn rules(&self, file: FileId) -> &'static Rules {
        self.family(file).rules()
    }

    pub fn path(&self, file: FileId) -> &'w str {
        &self.world.unit(file).path
    }

    /// Notes that the answer depends on what `file` has under a name made from its own.
    pub fn depend_on(&mut self, file: FileId, entry: impl FnOnce(Name) -> Name) {
        if file != self.home
            && let Some(id) = self.world.unit(file).id
        {
            self.lookups.insert(entry(id).key());
        }
    }

    pub fn publishers(&mut self, entry: Name) -> &'w [FileId] {
        self.lookups.insert(entry.key());
        self.installed_publishers(entry).unwrap_or_else(|| self.world.publishers(entry.key()))
    }

    /// The definitions published under `entry`, in the order of their paths.
    pub fn published(&mut self, entry: Name) -> Vec<DefRef> {
        let mut files = self.publishers(entry).to_vec();
        files.sort_by_key(|&file| self.path(file));
        files.into_iter().flat_map(|file| self.published_by(file, entry)).collect()
    }

    pub fn published_by(&self, file: FileId, entry: Name) -> impl Iterator<Item = DefRef> + use<'w> {
        self.world.entries(file, entry, self.library).map(move |id| DefRef { file, id })
    }
}

impl DefRef {
    /// Another definition of the same file.
    pub fn sibling(self, id: DefId) -> DefRef {
        DefRef { file: self.file, id }
    }
}
