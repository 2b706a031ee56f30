//! Two states of a workspace, with the symbols and uses of one matched to those of the other.

use std::collections::VecDeque;

use naksh_index::{Drafts, Record, Traces};
use naksh_model::{FileId, Outline, Symbol, SymbolKey, SymbolRef};
use naksh_resolve::Traced;
use rustc_hash::FxHashMap;

use crate::Analysis;

pub struct State {
    pub drafts: Drafts,
    pub traces: Traces,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Removed,
    Signature,
    Body,
    Added,
}

#[derive(Clone, Copy)]
pub struct ChangedSymbol<'c> {
    pub change: Change,
    pub file: FileId,
    /// As it is now or, if it was removed, as it was.
    pub symbol: &'c Symbol,
}

pub struct Comparison<'a> {
    pub view: Analysis<'a>,
    pub before: State,
    pub after: State,
    /// The files whose text differs, in the order of their paths.
    pub changed: Vec<FileId>,
    /// Those of them that belong to other workspaces.
    pub(crate) guests: Vec<FileId>,
    /// What each symbol of those files has become.
    successors: FxHashMap<SymbolRef, Option<SymbolKey>>,
}

impl<'a> Comparison<'a> {
    pub fn new(view: Analysis<'a>, before: State, after: State, changed: Vec<FileId>) -> Self {
        let mut successors = FxHashMap::default();
        for &file in &changed {
            let symbols = |state: &State| {
                state.drafts.outline(view.index, file).map_or(Vec::new(), |outline| outline.symbols.clone())
            };
            let mut old = symbols(&before);
            let mut new = FxHashMap::<_, Vec<Symbol>>::default();
            symbols(&after).into_iter().for_each(|symbol| {
                new.entry((symbol.container().to_owned(), symbol.name().to_owned())).or_default().push(symbol)
            });
            // Overloads share a name, so those whose signature has stayed are paired first.
            for needs_signature in [true, false] {
                old.retain(|symbol| {
                    let namesakes = new.entry((symbol.container().to_owned(), symbol.name().to_owned())).or_default();
                    let place =
                        namesakes.iter().position(|other| !needs_signature || other.signature() == symbol.signature());
                    successors
                        .insert(SymbolRef { file, key: symbol.key }, place.map(|place| namesakes.remove(place).key));
                    place.is_none()
                });
            }
        }
        Comparison { view, before, after, changed, guests: Vec::new(), successors }
    }

    pub fn record<'s>(&'s self, state: &'s State, file: FileId) -> Option<&'s Record> {
        state.drafts.record(self.view.index, file)
    }

    pub fn symbol<'s>(&'s self, state: &'s State, symbol: SymbolRef) -> Option<&'s Symbol> {
        state.drafts.symbol(self.view.index, symbol)
    }

    pub fn path(&self, file: FileId) -> &str {
        self.record(&self.after, file).or(self.record(&self.before, file)).map_or("", |record| &record.path)
    }

    pub fn text(&self, state: &State, file: FileId) -> String {
        state.drafts.text(self.view.indexer, self.view.index, file)
    }

    /// `None` if it is gone.
    pub fn successor(&self, old: SymbolRef) -> Option<SymbolRef> {
        self.record(&self.after, old.file)?;
        self.successors.get(&old).map_or(Some(old), |key| key.map(|key| SymbolRef { file: old.file, key }))
    }

    /// The gravest changes first.
    pub fn changed_symbols(&self) -> Vec<ChangedSymbol<'_>> {
        let mut all = Vec::new();
        for &file in &self.changed {
            all.extend(self.changes_in(file).into_iter().map(|(change, symbol)| ChangedSymbol {
                change,
                file,
                symbol,
            }));
        }
        all.sort_by_key(|changed| changed.change);
        all
    }

    fn symbols<'s>(&'s self, state: &'s State, file: FileId) -> &'s [Symbol] {
        self.record(state, file).map_or(&[], |record| &record.outline.symbols)
    }

    fn changes_in(&self, file: FileId) -> Vec<(Change, &Symbol)> {
        let none = Outline::default();
        let old = self.record(&self.before, file).map_or(&none, |record| &record.outline);
        let new = self.record(&self.after, file).map_or(&none, |record| &record.outline);
        let old_text = self.text(&self.before, file);
        let new_text = self.text(&self.after, file);
        let old_bodies = own_lines(&old.symbols, &old_text);
        let new_bodies = own_lines(&new.symbols, &new_text);
        let mut unmatched: FxHashMap<SymbolKey, &Symbol> =
            self.symbols(&self.after, file).iter().map(|symbol| (symbol.key, symbol)).collect();
        let mut changes = Vec::new();
        for was in self.symbols(&self.before, file) {
            let successor = self.successor(SymbolRef { file, key: was.key });
            let Some(now) = successor.and_then(|successor| unmatched.remove(&successor.key)) else {
                changes.push((Change::Removed, was));
                continue;
            };
            let has_other_body = old_bodies.get(&was.key) != new_bodies.get(&now.key);
            // The shown signature is cut short, so its parts are compared too.
            let has_other_parts = || {
                let before = old.details(was);
                let after = new.details(now);
                before.parameters != after.parameters || before.declared != after.declared
            };
            let has_other_header = was.signature() != now.signature() || has_other_body && has_other_parts();
            if now.visibility != was.visibility || has_other_header && !now.kind.is_data() {
                changes.push((Change::Signature, now));
            } else if has_other_body {
                changes.push((Change::Body, now));
            }
        }
        changes.extend(unmatched.into_values().map(|symbol| (Change::Added, symbol)));
        changes.sort_by_key(|&(change, symbol)| (symbol.start_line, change, symbol.key));
        changes
    }

    /// The file that held this one's code before: itself, or one of its name that is gone.
    pub fn origin(&self, file: FileId) -> Option<FileId> {
        if self.before.traces.contains_key(&file) {
            return Some(file);
        }
        let name = |file| self.path(file).rsplit('/').next();
        let is_source = |&other: &FileId| self.record(&self.after, other).is_none() && name(other) == name(file);
        self.changed.iter().copied().find(is_source)
    }

    /// Each use of a file as it is now, with the same use as it was, if it was there.
    pub fn uses(&self, file: FileId) -> Vec<(&Traced, Option<&Traced>)> {
        let Some(now) = self.after.traces.get(&file) else { return Vec::new() };
        if !self.changed.contains(&file) {
            let earlier = self.before.traces.get(&file).map_or(&[][..], |trace| &trace.uses);
            return now.uses.iter().enumerate().map(|(index, mention)| (mention, earlier.get(index))).collect();
        }
        let origin = self.origin(file);
        let texts =
            (origin.map(|origin| self.text(&self.before, origin)).unwrap_or_default(), self.text(&self.after, file));
        let diff =
            similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&texts.0, &texts.1);
        // For each line, the earlier lines that it may stem from.
        let mut origins = Vec::new();
        for (tag, old, new) in diff.ops().iter().map(similar::DiffOp::as_tag_tuple) {
            origins.extend((0..new.len()).map(|offset| {
                if tag == similar::DiffTag::Equal { old.start + offset..old.start + offset + 1 } else { old.clone() }
            }));
        }
        let mut earlier: FxHashMap<_, VecDeque<&Traced>> = FxHashMap::default();
        for mention in
            origin.and_then(|origin| self.before.traces.get(&origin)).into_iter().flat_map(|trace| &trace.uses)
        {
            earlier.entry((mention.name, mention.kind, mention.is_member)).or_default().push_back(mention);
        }
        let pair = |mention: &Traced| {
            let alike = earlier.get_mut(&(mention.name, mention.kind, mention.is_member))?;
            let lines = origins.get(mention.line as usize - 1)?;
            let place = alike.iter().position(|other| lines.contains(&(other.line as usize - 1)))?;
            alike.remove(place)
        };
        now.uses.iter().zip(now.uses.iter().map(pair)).collect()
    }
}

/// Each symbol's lines, less those of the symbols inside it and blank ones.
fn own_lines<'t>(symbols: &[Symbol], text: &'t str) -> FxHashMap<SymbolKey, Vec<&'t str>> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut owners = vec![SymbolKey::FILE; lines.len() + 1];
    let mut owned: FxHashMap<SymbolKey, Vec<&str>> = FxHashMap::default();
    for symbol in symbols {
        owned.entry(symbol.key).or_default().extend(lines.get(symbol.start_line as usize - 1));
        if !symbol.flags.intersects(naksh_model::Flags::ASSIGNED | naksh_model::Flags::KEY) {
            let first = if symbol.parent == SymbolKey::FILE { symbol.start_line } else { symbol.doc_line };
            owners[(first as usize).min(lines.len())..=(symbol.end_line as usize).min(lines.len())].fill(symbol.key);
        }
    }
    lines
        .iter()
        .zip(&owners[1..])
        .filter(|(line, _)| !line.is_empty())
        .for_each(|(line, owner)| owned.entry(*owner).or_default().push(line));
    owned
}
