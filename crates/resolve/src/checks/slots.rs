//! The places that a call fills, whether a function declares them or the language makes them from fields, and the ways
//! in which arguments can miss them.

use naksh_model::{Certainty, Expr, ExprId, Flags, NameId, Passing};
use smallvec::{SmallVec, smallvec};

use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit};

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// The parameter or the field.
    pub def: DefRef,
    pub passing: Passing,
    pub is_optional: bool,
    pub is_variadic: bool,
    /// Its keyword is its name without the underscores that it starts with.
    pub drops_underscores: bool,
}

pub(crate) struct MadeConstructor {
    pub slots: Vec<Slot>,
    /// How sure it is that what does not fit them is wrong. `None` if there may be more that we cannot see.
    pub certainty: Option<Certainty>,
    /// It turns values of other types into those of its fields.
    pub converts: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Mismatch {
    Unfilled(Slot),
    TooMany { given: usize, most: usize },
    Unknown(NameId),
    Repeated(NameId),
    OnlyByPosition(NameId),
}

impl Slot {
    pub fn takes_position(self) -> bool {
        matches!(self.passing, Passing::ByPosition | Passing::ByEither)
    }

    pub fn takes_keyword(self) -> bool {
        matches!(self.passing, Passing::ByName | Passing::ByEither)
    }

    pub fn is_required(self) -> bool {
        !self.is_optional && !self.is_variadic
    }
}

impl<'w> Resolver<'w> {
    pub fn slots(&self, function: Hit) -> SmallVec<[Slot; 6]> {
        let mut slots = SmallVec::new();
        for def in self.def(function.def).params().iter().map(|&id| function.def.sibling(id)) {
            let param = self.def(def);
            let is_variadic = param.flags.contains(Flags::VARIADIC);
            let takes_receiver = function.is_bound && param.flags.contains(Flags::RECEIVER);
            if is_variadic || !takes_receiver && param.passing != Passing::AsBlock {
                let is_optional = param.flags.contains(Flags::OPTIONAL);
                slots.push(Slot { def, passing: param.passing, is_optional, is_variadic, drops_underscores: false });
            }
        }
        slots
    }

    pub fn keyword_of(&self, slot: Slot) -> &'w str {
        let def = self.def(slot.def);
        let name = def.name.or(def.label).map_or("", |name| self.facts(slot.def.file).names.text(name));
        name.trim_start_matches(if slot.drops_underscores { '_' } else { '$' })
    }

    /// `args` are those of a call in the file being resolved.
    pub fn mismatches(&self, args: &[ExprId], slots: &[Slot]) -> Vec<Mismatch> {
        let facts = self.facts(self.home);
        let mut positional = 0;
        let mut has_spread = false;
        let mut keywords: SmallVec<[NameId; 6]> = SmallVec::new();
        for &arg in args {
            match facts[arg] {
                Expr::Spread => has_spread = true,
                Expr::Labelled { label, .. } => keywords.push(label),
                Expr::Def(id) if facts[id].flags.contains(Flags::TRAILING) => {}
                _ => positional += 1,
            }
        }
        let is_gathered = self.dialect(self.home).gathers_keywords && !slots.iter().any(|slot| slot.takes_keyword());
        if is_gathered && !keywords.is_empty() {
            keywords.clear();
            positional += 1;
        }
        let mut found = Vec::new();
        let mut filled: SmallVec<[bool; 16]> = smallvec![false; slots.len()];
        let left = fill_by_position(slots, positional, &mut filled);
        if left > 0 && !slots.iter().any(|slot| slot.is_variadic && slot.takes_position()) {
            found.push(Mismatch::TooMany { given: positional, most: positional - left });
        }
        let takes_any_keyword = slots.iter().any(|slot| slot.is_variadic && slot.takes_keyword());
        for keyword in keywords {
            let is_named = |slot: &Slot| !slot.is_variadic && self.keyword_of(*slot) == facts.names.text(keyword);
            match slots.iter().position(is_named) {
                Some(place) if slots[place].takes_keyword() => {
                    if std::mem::replace(&mut filled[place], true) {
                        found.push(Mismatch::Repeated(keyword));
                    }
                }
                _ if takes_any_keyword => {}
                Some(place) => {
                    filled[place] = true;
                    found.push(Mismatch::OnlyByPosition(keyword));
                }
                None => found.push(Mismatch::Unknown(keyword)),
            }
        }
        if !has_spread {
            let unfilled = slots.iter().zip(filled).filter(|(slot, is_filled)| slot.is_required() && !is_filled);
            found.extend(unfilled.map(|(&slot, _)| Mismatch::Unfilled(slot)));
        }
        found
    }
}

/// Gives how many of `count` arguments are left over.
fn fill_by_position(slots: &[Slot], count: usize, filled: &mut [bool]) -> usize {
    // Arguments go to required parameters first, if those cannot be named: Ruby's `def f(a = 1, b)`.
    let must_come_by_position = |slot: &&Slot| slot.passing == Passing::ByPosition && slot.is_required();
    let mut reserved = slots.iter().filter(must_come_by_position).count();
    let mut left = count;
    for (slot, is_filled) in slots.iter().zip(filled) {
        if must_come_by_position(&slot) {
            reserved -= 1;
        } else if !slot.takes_position() || slot.is_variadic || left <= reserved {
            continue;
        }
        *is_filled = left > 0;
        left = left.saturating_sub(1);
    }
    left
}
