//! What a change did to the names that a framework binds: a string that now names nothing, or a name that was held.

use naksh_model::bindings::Hold;
use naksh_model::{FileId, Symbol, SymbolKey};
use naksh_resolve::{Bound, Form, Tie};

use super::breaks::Break;
use super::comparison::{Change, ChangedSymbol, Comparison};

impl Comparison<'_> {
    pub(super) fn unbound_names(&self, symbols: &[ChangedSymbol]) -> Vec<Break> {
        let mut breaks = self.renamed_pins(symbols);
        for &file in self.after.traces.keys() {
            self.cut_bounds(file, &mut breaks);
        }
        breaks
    }

    fn cut_bounds(&self, file: FileId, breaks: &mut Vec<Break>) {
        let origin = self.origin(file);
        let before = origin.and_then(|origin| self.before.traces.get(&origin)).map_or(&[][..], |trace| &trace.bound);
        let after = &self.after.traces[&file].bound;
        let is_edited = self.changed.contains(&file);
        let is_same = |was: &Bound, now: &Bound| was.name == now.name && (is_edited || was.span == now.span);
        let mut add = |line, within, reason, is_certain| {
            breaks.push(Break { file, line, within, reason, brief: None, is_certain });
        };
        for now in after {
            let Tie::Missing { owner, is_closed } = &now.tie else { continue };
            let mut earlier = before.iter().filter(|was| is_same(was, now) && was.form != Form::Use).peekable();
            let is_new = earlier.peek().is_none();
            if earlier.clone().any(|was| was.tie == now.tie) {
                continue;
            }
            let is_meant =
                |was: &&Bound| was.within == now.within || was.target().is_some_and(|it| self.successor(it).is_none());
            if let Some(target) = earlier.filter(is_meant).find_map(Bound::target) {
                let is_gone = self.successor(target).is_none();
                let reason = if is_gone { self.gone(target) } else { format!("{owner} no longer has {}", now.name) };
                add(now.line, now.within, reason, is_gone || !is_edited);
            } else if is_new && *is_closed {
                add(now.line, now.within, format!("{owner} declares no {}", now.name), false);
            }
        }
        let mut lost: Vec<(&Bound, _)> = before.iter().filter_map(|was| Some((was, was.target()?))).collect();
        lost.retain(|(was, target)| {
            !matches!(was.form, Form::Use | Form::Local) && self.is_lost(was, *target, is_edited, after)
        });
        let Some(origin) = origin.filter(|_| !lost.is_empty()) else { return };
        let old_text = self.text(&self.before, origin);
        let new_text = self.text(&self.after, file);
        for (was, target) in lost {
            let written = old_text.lines().nth(was.line as usize - 1).unwrap_or_default();
            let alike = (1u32..).zip(new_text.lines()).filter(|(_, line)| *line == written);
            let Some((line, _)) = alike.min_by_key(|(line, _)| line.abs_diff(was.line)) else { continue };
            let here = after.iter().find(|now| now.line == line && now.name == was.name);
            if here.is_some_and(|now| now.tie != Tie::Undecided) {
                continue;
            }
            let is_gone = self.successor(target).is_none();
            let reason = if is_gone {
                self.gone(target)
            } else {
                format!("{} no longer names {}", was.name, self.label(target))
            };
            let within = self.record(&self.after, file).and_then(|record| record.outline.around(line));
            // A plugin may have a fixture of that name.
            let is_certain = is_gone && here.is_none() && !matches!(was.form, Form::Parameter(_));
            add(line, within.map_or(SymbolKey::FILE, |symbol| symbol.key), reason, is_certain);
        }
    }

    /// Whether a place that named `target` may now name nothing, for all that is known without its text.
    fn is_lost(&self, was: &Bound, target: naksh_model::SymbolRef, is_edited: bool, after: &[Bound]) -> bool {
        if is_edited {
            self.successor(target).is_none()
        } else {
            after.iter().all(|now| now.span != was.span || now.tie == Tie::Undecided)
        }
    }

    fn gone(&self, target: naksh_model::SymbolRef) -> String {
        format!("{} is no longer defined in {}", self.label(target), self.path(target.file))
    }

    /// A symbol whose name was held is gone, and one of its kind has come in its place.
    fn renamed_pins(&self, symbols: &[ChangedSymbol]) -> Vec<Break> {
        let mut breaks = Vec::new();
        for &ChangedSymbol { file, symbol: old, .. } in symbols.iter().filter(|it| it.change == Change::Removed) {
            let mut pins = self.before.traces.get(&file).into_iter().flat_map(|trace| &trace.standing.pins);
            let Some(pin) = pins.find(|pin| pin.symbol == old.key && pin.holds == Hold::Name) else { continue };
            let is_heir = |it: &&ChangedSymbol| {
                let is_alike = it.symbol.kind.is_callable() == old.kind.is_callable()
                    && it.symbol.kind.is_data() == old.kind.is_data();
                it.change == Change::Added && it.file == file && it.symbol.container() == old.container() && is_alike
            };
            let heirs = symbols.iter().filter(is_heir).map(|it| it.symbol);
            let Some(new) = heirs.min_by_key(|new| new.name_line.abs_diff(old.name_line)) else { continue };
            if !self.keeps_name(file, new, old) {
                let reason = format!("{} seems to be renamed to {}. {}", old.name(), new.name(), pin.why(old.name()));
                breaks.push(Break {
                    file,
                    line: new.name_line,
                    within: new.key,
                    reason,
                    brief: None,
                    is_certain: false,
                });
            }
        }
        breaks
    }

    /// Whether the new symbol gives the old name in a string, or a migration of the same change tells of it.
    fn keeps_name(&self, file: FileId, new: &Symbol, old: &Symbol) -> bool {
        let plain = |text: &str| text.to_lowercase().replace('_', "");
        let name = plain(old.name());
        let is_held =
            self.after.traces[&file].standing.pins.iter().any(|pin| pin.symbol == new.key && pin.holds == Hold::Name);
        let text = self.text(&self.after, file);
        let mut own = text.lines().take(new.end_line as usize).skip(new.start_line as usize - 1);
        let is_history = |other: &&FileId| self.after.traces.get(other).is_some_and(|trace| trace.standing.is_history);
        !is_held && own.any(|line| line.contains(['"', '\'']) && plain(line).contains(&name))
            || self
                .changed
                .iter()
                .filter(is_history)
                .any(|&other| plain(&self.text(&self.after, other)).contains(&name))
    }
}
