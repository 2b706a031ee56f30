//! Of definitions that are each for another build, takes those of the usual one.
//!
//! Invariant: what is chosen so is a guess. It proves no fault, and a rename takes the others along.

use naksh_model::{DefKind, Flags, Space};

use super::scopes::Place;
use super::types::{DefRef, Group, Hit, Module, Type};
use super::{Meaning, Resolver, Sense};

impl Resolver<'_> {
    /// `None` unless some of `hits` are for the usual build, and some are not.
    pub(super) fn settle_variants(&mut self, hits: &Group, space: Space, place: Place) -> Option<Meaning> {
        let is_unusual = |hit: &Hit| self.def(hit.def).flags.contains(Flags::UNUSUAL);
        if hits.len() < 2 || !hits.iter().any(is_unusual) {
            return None;
        }
        let (unusual, usual): (Group, Group) = hits.iter().copied().partition(is_unusual);
        if usual.iter().all(|hit| self.def(hit.def).flags.contains(Flags::SIGNATURE)) {
            return None;
        }
        let found = self.settle(usual, space, place);
        let rivals = self.settle(unusual, space, place);
        self.note_variants(&found, &rivals).then_some(found)
    }

    /// False if `found` cannot stand for `rivals`, since it is not of the workspace.
    pub fn note_variants(&mut self, found: &Meaning, rivals: &Meaning) -> bool {
        let of_rivals =
            rivals.iter().filter_map(|sense| if let Sense::Defs(group) = sense { Some(group) } else { None });
        let mut others: Vec<DefRef> = of_rivals.flatten().map(|hit| hit.def).collect();
        others.retain(|other| !self.world.is_prelude(other.file));
        match &found[..] {
            [Sense::Defs(group)] if !self.world.is_prelude(group[0].def.file) => {
                others.retain(|other| group.iter().all(|hit| hit.def != *other));
                for hit in group.iter().filter(|_| !others.is_empty()) {
                    self.add_variants(hit.def, &others);
                }
                true
            }
            [Sense::Value(ty)] if rivals != found => match self.types[*ty] {
                Type::Module(Module::File(file)) => {
                    self.guessed_files.insert(file);
                    true
                }
                _ => others.is_empty(),
            },
            [] => false,
            _ => others.is_empty(),
        }
    }

    pub fn add_variants(&mut self, chosen: DefRef, others: &[DefRef]) {
        self.guessed.insert(chosen);
        let def = self.def(chosen);
        if def.kind.has_members() && def.kind != DefKind::Variant && others.iter().any(|it| it.file != chosen.file) {
            self.guessed_files.insert(chosen.file);
        }
        let Some(symbol) = self.symbol(chosen) else { return };
        let others: Vec<_> = others.iter().filter_map(|&other| self.symbol(other)).collect();
        let known = self.memo.variants.entry(symbol).or_default();
        known.extend(others);
        known.sort_unstable();
        known.dedup();
    }
}
