//! The uses that a change may have broken in a way that no check can prove.
//!
//! Invariant: where what a symbol takes, gives or holds has changed, each use that nobody edited is listed. So an
//! answer without breaks or possible ones means that all was checked.

use std::collections::BTreeMap;

use naksh_index::{File, is_override};
use naksh_model::{Details, FileId, Flags, LinkKind, Parameter, Symbol, SymbolKey, SymbolKind, SymbolRef};
use rustc_hash::FxHashSet;

use super::breaks::Break;
use super::comparison::{Change, ChangedSymbol, Comparison};

#[derive(Clone)]
struct Wording {
    reason: String,
    brief: String,
}

/// How each symbol has changed.
type Unjudged = BTreeMap<SymbolRef, Wording>;

impl Comparison<'_> {
    pub(super) fn unjudged_uses(&self, symbols: &[ChangedSymbol]) -> Vec<Break> {
        let unjudged = self.unjudged_changes(symbols);
        let mut breaks = self.hinted_uses_of_removed(symbols);
        if unjudged.is_empty() {
            return breaks;
        }
        let mut add = |file, line, within, Wording { reason, brief }| {
            breaks.push(Break { file, line, within, reason, brief: Some(brief), is_certain: false });
        };
        for (&file, trace) in &self.after.traces {
            let is_unedited = self.unedited_lines(file);
            for mention in trace.uses.iter().filter(|mention| mention.kind != LinkKind::Import) {
                let reason = mention.targets.iter().find_map(|target| unjudged.get(target));
                if let Some(reason) = reason.filter(|_| is_unedited(mention.line)) {
                    add(file, mention.line, mention.within, reason.clone());
                }
            }
            for link in trace.hierarchy.iter().filter(|link| is_override(link.kind)) {
                let method = SymbolRef { file, key: link.source };
                let Some(line) = self.symbol(&self.after, method).map(|method| method.name_line) else { continue };
                if let Some(reason) = unjudged.get(&link.target).filter(|_| is_unedited(line)) {
                    add(file, line, link.source, reason.clone());
                }
            }
        }
        for (&target, reason) in &unjudged {
            for (user, link) in self.view.index.links_to(target) {
                if !self.after.traces.contains_key(&user.id) && link.kind != LinkKind::Import && link.line > 0 {
                    add(user.id, link.line, link.source, reason.clone());
                }
            }
            let Some((file, symbol)) = self.view.index.symbol(target) else { continue };
            for site in self.view.undecided_uses_in_reach(file, symbol) {
                if !self.changed.contains(&site.file.id) {
                    let brief = format!("this may mean {}", symbol.name());
                    let reason = format!("if this means it, {}", reason.reason);
                    add(site.file.id, site.line, site.within, Wording { reason, brief });
                }
            }
        }
        breaks
    }

    fn unjudged_changes(&self, symbols: &[ChangedSymbol]) -> Unjudged {
        let mut unjudged = Unjudged::new();
        let edited = symbols.iter().filter(|changed| matches!(changed.change, Change::Signature | Change::Body));
        let edited: FxHashSet<_> = edited.map(|changed| (changed.file, changed.symbol.key)).collect();
        for &file in &self.changed {
            let Some((old, new)) = self.record(&self.before, file).zip(self.record(&self.after, file)) else {
                continue;
            };
            for was in &old.outline.symbols {
                let Some(target) = self.successor(SymbolRef { file, key: was.key }) else { continue };
                let Some(now) = new.outline.get(target.key).filter(|_| edited.contains(&(file, target.key))) else {
                    continue;
                };
                if let Some(how) = difference(was, &old.outline.details(was), now, &new.outline.details(now)) {
                    let reason = format!("{} {how}", self.label(SymbolRef { file, key: was.key }));
                    unjudged.insert(target, Wording { reason, brief: format!("{} has changed", was.name()) });
                }
            }
        }
        unjudged
    }

    /// Templates, strings and unread files that still name what is gone.
    fn hinted_uses_of_removed(&self, symbols: &[ChangedSymbol]) -> Vec<Break> {
        let mut breaks = Vec::new();
        for &ChangedSymbol { file, symbol, .. } in symbols.iter().filter(|changed| changed.change == Change::Removed) {
            let Some(record) = self.record(&self.before, file) else { continue };
            if self.lives_on(file, symbol, symbols) {
                continue;
            }
            let reason = format!("this may mean {}, which was removed", symbol.path());
            for site in self.view.hinted_uses_in(file, record, symbol) {
                let within = if self.changed.contains(&site.file.id) { SymbolKey::FILE } else { site.within };
                breaks.push(Break {
                    file: site.file.id,
                    line: site.line,
                    within,
                    reason: reason.clone(),
                    brief: Some(format!("this may mean {}", symbol.name())),
                    is_certain: false,
                });
            }
        }
        breaks
    }

    /// Whether a symbol that `file` has lost has only moved, or has an overload that is left.
    fn lives_on(&self, file: FileId, lost: &Symbol, symbols: &[ChangedSymbol]) -> bool {
        let Some(language) = self.language(file) else { return false };
        let is_new = |home: &File, other: &Symbol| {
            symbols.iter().any(|it| it.change == Change::Added && it.file == home.id && it.symbol.key == other.key)
        };
        let shares_names = |home: &File| {
            let spans_files = !language.conventions().modules_are_values;
            home.id == file || spans_files && self.view.system(home) == language.dialect().modules
        };
        let mut namesakes = self.view.index.symbols_named(lost.name()).into_iter();
        namesakes
            .any(|(home, other)| other.container() == lost.container() && (shares_names(home) || is_new(home, other)))
    }

    fn unedited_lines(&self, file: FileId) -> impl Fn(u32) -> bool {
        let mut edited = FxHashSet::default();
        if self.changed.contains(&file) {
            let old = self.text(&self.before, self.origin(file).unwrap_or(file));
            let old: FxHashSet<&str> = old.lines().map(str::trim).collect();
            let new = self.text(&self.after, file);
            edited.extend(
                (1..).zip(new.lines()).filter(|(_, line)| !old.contains(line.trim())).map(|(number, _)| number),
            );
        }
        move |line| !edited.contains(&line)
    }
}

/// What has changed about a symbol that its users may depend on.
fn difference(was: &Symbol, old: &Details, now: &Symbol, new: &Details) -> Option<String> {
    let flipped = was.flags ^ now.flags;
    if flipped.contains(Flags::ASYNC) {
        return Some(
            if now.flags.contains(Flags::ASYNC) { "is now asynchronous" } else { "is no longer asynchronous" }.into(),
        );
    }
    if was.kind != now.kind && !(was.kind.is_data() && now.kind.is_data())
        || flipped.intersects(Flags::STATIC | Flags::GENERATOR)
    {
        return Some("is now declared in another way".into());
    }
    if now.kind.is_data() && flipped.contains(Flags::OPTIONAL) {
        return Some(if now.flags.contains(Flags::OPTIONAL) { "is now optional" } else { "is now required" }.into());
    }
    if is_other_type(old.declared, new.declared)
        || now.kind.is_callable() && old.declared.is_empty() != new.declared.is_empty()
    {
        let verb = if now.kind.is_callable() { "gives" } else { "is" };
        return Some(format!("now {verb} {}, not {}", or_unwritten(new.declared), or_unwritten(old.declared)));
    }
    if now.kind == SymbolKind::Type {
        return Some("is now another type".into());
    }
    if old.generics.len() != new.generics.len() {
        return Some("has other type parameters".into());
    }
    parameter_difference(&old.parameters, &new.parameters)
}

fn parameter_difference(old: &[Parameter], new: &[Parameter]) -> Option<String> {
    let is_required = |parameter: &Parameter| !parameter.flags.intersects(Flags::OPTIONAL | Flags::VARIADIC);
    for (place, now) in new.iter().enumerate() {
        let name = if now.name().is_empty() { now.written } else { now.name() };
        let earlier_place = old.iter().position(|was| !was.name().is_empty() && was.name() == now.name());
        match old.get(earlier_place.unwrap_or(place)) {
            Some(_) if earlier_place.is_some_and(|earlier| earlier != place) => {
                return Some(format!("takes {name} in another place"));
            }
            Some(was) if is_other_type(was.declared(), now.declared()) => {
                return Some(format!("now takes {name} as {}, not {}", now.declared(), was.declared()));
            }
            Some(was) if is_required(was) => {}
            _ if is_required(now) => return Some(format!("now requires {name}")),
            _ => {}
        }
    }
    None
}

fn is_other_type(old: &str, new: &str) -> bool {
    let tokens = |text: &str| text.replace(|c: char| c.is_whitespace() || "\"',".contains(c), "");
    !old.is_empty() && !new.is_empty() && tokens(old) != tokens(new)
}

fn or_unwritten(declared: &str) -> &str {
    if declared.is_empty() { "no written type" } else { declared }
}
