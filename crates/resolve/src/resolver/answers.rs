//! What a resolver has worked out, each with the kinds of evidence for which it holds.
//!
//! Invariant: an answer holds from the evidence that it was found with, up to the first that any question under it
//! would have used. So a second look works out again only what weaker evidence can change.

use std::cell::Cell;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use naksh_model::{ExprId, FileId, Name, Space};
use rustc_hash::FxHashMap;

use super::calls::Callees;
use super::lineage::Lineage;
use super::types::{DefRef, Env, Group, Module, Ty};
use super::{Meaning, Resolver, Sense};

/// What a type may rest on. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Declared,
    /// Doc comments, and the types that derive from the one in which the code stands.
    Documented,
    /// What holds for the code that we see. Other code may do otherwise, so the use stays in doubt.
    Observed,
    /// More than is ever asked for.
    Beyond,
}

impl Evidence {
    fn next(self) -> Evidence {
        match self {
            Evidence::Declared => Evidence::Documented,
            Evidence::Documented => Evidence::Observed,
            Evidence::Observed | Evidence::Beyond => Evidence::Beyond,
        }
    }
}

/// The evidence that counts now, and the first that would change the answer being worked out.
pub struct Grounds {
    pub evidence: Evidence,
    changes_with: Cell<Evidence>,
}

impl Default for Grounds {
    fn default() -> Grounds {
        Grounds { evidence: Evidence::Declared, changes_with: Cell::new(Evidence::Beyond) }
    }
}

impl Grounds {
    /// Whether `evidence` counts. Ask last, and only where it would be used.
    pub fn admit(&self, evidence: Evidence) -> bool {
        if evidence > self.evidence {
            self.note(evidence);
        }
        evidence <= self.evidence
    }

    /// For an answer that is remembered elsewhere, without its grounds.
    pub fn note_unknown(&self) {
        self.note(self.evidence.next());
    }

    fn note(&self, changes_with: Evidence) {
        self.changes_with.set(self.changes_with.get().min(changes_with));
    }
}

#[derive(Default)]
pub struct Answers {
    pub meanings: Table<(FileId, ExprId, Space), Meaning>,
    pub values: Table<(FileId, ExprId), Ty>,
    pub types: Table<(FileId, ExprId), Ty>,
    pub def_values: Table<DefRef, Ty>,
    pub results: Table<DefRef, Ty>,
    pub generics: Table<DefRef, Rc<[DefRef]>>,
    pub parts: Table<DefRef, Rc<[DefRef]>>,
    pub substitutions: Table<(Ty, Env), Ty>,
    pub lineages: Table<Ty, Rc<Lineage>>,
    pub members: Table<(Ty, Ty, Name, Space), Meaning>,
    pub callees: Table<(FileId, ExprId), Rc<Callees>>,
    pub exports: Table<(Module, Name, Space), Meaning>,
}

pub struct Table<K, V> {
    first: FxHashMap<K, Slot>,
    answers: Vec<Answer<V>>,
}

/// Where one answer to a question is kept.
#[derive(Clone, Copy)]
pub struct Slot(u32);

struct Answer<V> {
    value: Option<V>,
    holds: Range<Evidence>,
    /// The answer to the same question with other evidence.
    other: Option<Slot>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Table { first: FxHashMap::default(), answers: Vec::new() }
    }
}

/// Like `Clone`, which for a list goes through an iterator.
pub trait Duplicate {
    fn duplicate(&self) -> Self;
}

impl Duplicate for Ty {
    fn duplicate(&self) -> Ty {
        *self
    }
}

impl<T: ?Sized> Duplicate for Rc<T> {
    fn duplicate(&self) -> Rc<T> {
        self.clone()
    }
}

impl Duplicate for Meaning {
    #[inline(always)]
    fn duplicate(&self) -> Meaning {
        match &self[..] {
            [Sense::Defs(group)] => Meaning::from_buf([Sense::Defs(Group::from_slice(group))]),
            [only] => Meaning::from_buf([only.clone()]),
            _ => self.clone(),
        }
    }
}

impl<K: Hash + Eq, V: Duplicate> Table<K, V> {
    pub fn reserve(&mut self, more: usize) {
        self.first.reserve(more);
        self.answers.reserve(more);
    }

    /// The answer, or else the place for it.
    #[inline]
    pub fn recall(&mut self, key: K, grounds: &Grounds) -> Result<V, Slot> {
        let unused = Slot(self.answers.len() as u32);
        let mut slot = *self.first.entry(key).or_insert(unused);
        while let Some(answer) = self.answers.get_mut(slot.0 as usize) {
            if !answer.holds.contains(&grounds.evidence) {
                slot = *answer.other.get_or_insert(unused);
                continue;
            }
            let value = answer.value.as_ref().ok_or(slot)?;
            grounds.note(answer.holds.end);
            return Ok(value.duplicate());
        }
        self.answers.push(Answer { value: None, holds: grounds.evidence..grounds.evidence.next(), other: None });
        Err(slot)
    }

    /// What a question that meets itself gets. Whatever rests on that is worked out again with other evidence.
    pub fn begin(&mut self, slot: Slot, meanwhile: V) {
        self.answers[slot.0 as usize].value = Some(meanwhile);
    }

    pub fn settle(&mut self, slot: Slot, value: &V, changes_with: Evidence) {
        let answer = &mut self.answers[slot.0 as usize];
        answer.value = Some(value.duplicate());
        answer.holds.end = changes_with;
    }

    pub fn forget(&mut self, slot: Slot) {
        self.answers[slot.0 as usize].value = None;
    }
}

impl Resolver<'_> {
    /// What `work` gives, and the first evidence that would change it.
    #[inline]
    pub fn with_grounds<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Evidence) {
        let outer = self.grounds.changes_with.replace(Evidence::Beyond);
        let answer = work(self);
        let own = self.grounds.changes_with.get();
        self.grounds.note(outer);
        (answer, own)
    }
}

/// Answers from `self.answers.$table`, or works the answer out. A question that meets itself gets `$meanwhile`.
macro_rules! remember {
    ($self:ident.$table:ident[$key:expr] or $meanwhile:expr, $work:expr) => {{
        let slot = match $self.answers.$table.recall($key, &$self.grounds) {
            Ok(known) => return known,
            Err(slot) => slot,
        };
        $self.answers.$table.begin(slot, $meanwhile);
        match $self.with_grounds(|this| this.deeper($work)) {
            (Some(answer), changes_with) => {
                $self.answers.$table.settle(slot, &answer, changes_with);
                answer
            }
            (None, _) => {
                $self.answers.$table.forget(slot);
                $meanwhile
            }
        }
    }};
}
pub(crate) use remember;
