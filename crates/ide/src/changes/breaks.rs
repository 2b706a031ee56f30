//! What a change broke: the faults that it brought, and the links that it cut.
//!
//! The second covers what the resolver cannot call a fault by itself, such as a member that a type no longer declares.
//! A use that fails only because its receiver's type was lost is not listed: the cause is, once.

use naksh_model::{Doubt, FileId, LinkKind, Name, Outcome, Symbol, SymbolKey, SymbolKind, SymbolRef};
use naksh_resolve::Traced;

use super::comparison::{Change, ChangedSymbol, Comparison};

/// Beyond this many bytes, a line gets no further reason.
const LONG_REASON: usize = 200;

pub struct Break {
    pub file: FileId,
    pub line: u32,
    pub within: SymbolKey,
    pub reason: String,
    /// Enough for a reader who has just seen the same reason in full.
    pub brief: Option<String>,
    pub is_certain: bool,
}

/// What became of the target of a use.
pub(super) struct Loss {
    target: SymbolRef,
    pub is_gone: bool,
    pub is_hidden: bool,
    pub reason: String,
    pub brief: Option<String>,
}

/// The symbols that are gone or take other arguments, by name.
type Shaken<'c> = rustc_hash::FxHashMap<Name, (Change, &'c Symbol)>;

impl Comparison<'_> {
    pub fn breaks(&self, symbols: &[ChangedSymbol]) -> Vec<Break> {
        let mut shaken = Shaken::default();
        let added = symbols.iter().filter(|changed| changed.change == Change::Added);
        let added: rustc_hash::FxHashSet<_> = added.map(|it| (it.symbol.container(), it.symbol.signature())).collect();
        for &ChangedSymbol { change, symbol, .. } in symbols {
            // A value has the members that it had, wherever their type has moved.
            let is_member = !symbol.container().is_empty();
            if change == Change::Removed && is_member && added.contains(&(symbol.container(), symbol.signature())) {
                continue;
            }
            if change == Change::Removed || change == Change::Signature && symbol.kind.is_callable() {
                shaken.entry(Name::of(symbol.name())).or_insert((change, symbol));
            }
        }
        let mut breaks = Vec::new();
        for &file in self.after.traces.keys() {
            let uses = self.uses(file);
            let mut faults = self.new_faults(file, &uses);
            let mut cut = self.broken_hierarchy(file);
            cut.retain(|broken| !faults.iter().any(|fault| fault.is_certain && fault.line == broken.line));
            breaks.append(&mut faults);
            breaks.append(&mut cut);
            for (now, was) in uses {
                let was_linked = was.filter(|was| !was.targets.is_empty());
                let verdict = match was_linked {
                    Some(was) if now.fault.is_none() || was.fault.is_some() => self.judge(was, now),
                    None if now.fault.is_none() => self.judge_unlinked(was, now, &shaken),
                    _ => None,
                };
                breaks.extend(verdict.map(|(reason, is_certain)| Break {
                    file,
                    line: now.line,
                    within: now.within,
                    reason,
                    brief: was_linked.and_then(|was| self.loss(was)?.brief),
                    is_certain,
                }));
            }
        }
        breaks.extend(self.new_syntax_errors());
        breaks.extend(self.unbound_names(symbols));
        breaks.extend(self.lost_routes());
        breaks.extend(self.newly_misplaced());
        breaks.extend(self.unjudged_uses(symbols));
        breaks.sort_by_key(|broken| (self.path(broken.file), broken.line, !broken.is_certain));
        // One break for each line, with all that is certainly wrong there.
        breaks.dedup_by(|later, kept| {
            let is_same_line = (later.file, later.line) == (kept.file, kept.line);
            if is_same_line
                && later.is_certain
                && kept.reason.len() < LONG_REASON
                && !kept.reason.contains(&later.reason)
            {
                kept.reason = format!("{}; {}", kept.reason, later.reason);
            }
            is_same_line
        });
        breaks
    }

    pub(super) fn label(&self, old: SymbolRef) -> String {
        let symbol = self.symbol(&self.before, old).map(|symbol| symbol.path());
        symbol.map_or_else(
            || self.path(old.file).to_owned(),
            |path| path.split('#').next().unwrap_or_default().to_owned(),
        )
    }

    pub(super) fn language(&self, file: FileId) -> Option<&naksh_syntax::Language> {
        let record = self.record(&self.before, file).or(self.record(&self.after, file))?;
        Some(&self.view.indexer.catalog.languages()[record.language()?])
    }

    /// `None` for a use that had no target.
    pub(super) fn loss(&self, was: &Traced) -> Option<Loss> {
        let gone = was.targets.iter().find(|&&target| self.successor(target).is_none());
        let target = *gone.or(was.targets.last())?;
        let old = self.symbol(&self.before, target);
        let new = self.successor(target).and_then(|successor| self.symbol(&self.after, successor));
        let is_hidden =
            old.zip(new).is_some_and(|(old, new)| new.visibility < old.visibility || old.is_public && !new.is_public);
        let name = self.label(target);
        let path = self.path(target.file);
        let reason = if self.record(&self.after, target.file).is_none() {
            format!("{path} was deleted or moved")
        } else if gone.is_some() {
            format!("{name} is no longer defined in {path}")
        } else if is_hidden {
            format!("{name} is no longer exported from {path}")
        } else {
            format!("{name} can no longer be reached by this name")
        };
        let brief = match old {
            Some(old) if gone.is_some() => Some(format!("{} is gone", old.name())),
            Some(old) if is_hidden => Some(format!("{} is hidden", old.name())),
            _ => None,
        };
        Some(Loss { target, is_gone: gone.is_some(), is_hidden, reason, brief })
    }

    /// Why a use that was linked no longer is, and whether that is certain to break it.
    fn judge(&self, was: &Traced, now: &Traced) -> Option<(String, bool)> {
        if !now.targets.is_empty() {
            return None;
        }
        let Loss { target, is_gone, is_hidden, reason, .. } = self.loss(was)?;
        let was_method = self.symbol(&self.before, target).is_some_and(|old| old.kind == SymbolKind::Method);
        let was_assigned =
            self.symbol(&self.before, target).is_some_and(|old| old.flags.contains(naksh_model::Flags::ASSIGNED));
        let is_certain = match now.outcome {
            _ if was.outcome == Outcome::Inferred => (is_gone || is_hidden).then_some(false),
            // What was hidden still stands in the way of the library's method of that name.
            Outcome::Local | Outcome::Standard => (is_hidden && now.is_member).then_some(true),
            Outcome::Undecided(Doubt::UnknownReceiver) => (is_gone || is_hidden).then_some(false),
            Outcome::Undecided(Doubt::Ambiguous | Doubt::Unparsed) => (is_gone && !now.is_member).then_some(false),
            Outcome::Undecided(Doubt::TooMuchWork | Doubt::Failed) => Some(false),
            // The symbol is still there, and only we have lost the way to it.
            Outcome::Undecided(Doubt::UndeclaredImport) if !is_gone && !is_hidden => Some(false),
            Outcome::External if now.has_package && self.is_imported_instead(target) => None,
            Outcome::External if now.is_member && self.is_member_of_imported(target) => None,
            // That import is the cause, and is listed.
            Outcome::Undecided(Doubt::UnresolvedImport) if is_gone && self.is_imported_instead(target) => Some(false),
            // A base of a library declares it.
            Outcome::External if now.has_package && now.is_member && was_method && !is_hidden => None,
            // Nothing declared the field, and a base from outside the workspace may still have it.
            Outcome::External if now.is_member && is_gone && was_assigned => Some(false),
            // A base from outside the workspace may have a method of that name.
            Outcome::External if now.is_member && was_method && now.kind != LinkKind::Import => {
                (is_gone || is_hidden).then(|| is_hidden || self.said_override(target) == Some(false))
            }
            Outcome::External if now.is_member && !is_gone && !is_hidden => None,
            _ => Some(true),
        };
        Some((reason, is_certain?))
    }

    /// Whether the file that defined `old` now imports that name.
    fn is_imported_instead(&self, old: SymbolRef) -> bool {
        let Some((symbol, trace)) = self.symbol(&self.before, old).zip(self.after.traces.get(&old.file)) else {
            return false;
        };
        trace.imported.contains(&Name::of(symbol.name()))
    }

    /// The same for the type that declared `old`.
    fn is_member_of_imported(&self, old: SymbolRef) -> bool {
        let holder = self.symbol(&self.before, old).map(|member| SymbolRef { file: old.file, key: member.parent });
        holder.is_some_and(|holder| self.is_imported_instead(holder))
    }

    /// For a use that is new, or was never decided.
    fn judge_unlinked(&self, was: Option<&Traced>, now: &Traced, shaken: &Shaken) -> Option<(String, bool)> {
        let is_new_and_unbound = now.outcome == Outcome::External && !now.is_member && was.is_none();
        if now.doubt.is_none() && !is_new_and_unbound {
            return None;
        }
        let (change, symbol) = shaken.get(&now.name)?;
        let fate = if *change == Change::Removed { "was removed" } else { "has another signature" };
        Some((format!("this may mean {}, which {fate}", symbol.path()), false))
    }
}
