//! The overrides and implementations that a change undid, where the resolver cannot call that a fault by itself.

use naksh_model::{FileId, Flags, Link, LinkKind, Symbol, SymbolRef};
use naksh_resolve::Trace;

use super::breaks::Break;
use super::comparison::Comparison;

impl Comparison<'_> {
    /// Whether a method was marked as an override; `None` in languages that have no such habit.
    pub(super) fn said_override(&self, old: SymbolRef) -> Option<bool> {
        self.language(old.file)?.conventions().says_override(self.symbol(&self.before, old)?.flags)
    }

    /// Types that no longer implement a method, and marked overrides that no longer override one.
    pub(super) fn broken_hierarchy(&self, file: FileId) -> Vec<Break> {
        let Some((before, after)) = self.before.traces.get(&file).zip(self.after.traces.get(&file)) else {
            return Vec::new();
        };
        before.hierarchy.iter().flat_map(|link| self.judge_link(file, link, after)).flatten().collect()
    }

    fn judge_link(&self, file: FileId, link: &Link, after: &Trace) -> [Option<Break>; 2] {
        let is_structural = self.language(file).is_some_and(|language| language.dialect().structural_interfaces);
        let old = SymbolRef { file, key: link.source };
        let method = self.successor(old);
        let base = self.successor(link.target);
        let is_kept = |now: &Link| {
            Some(now.source) == method.map(|method| method.key) && (!is_structural || Some(now.target) == base)
        };
        if after.hierarchy.iter().any(is_kept) {
            return [None, None];
        }
        let now = |symbol: Option<SymbolRef>| self.symbol(&self.after, symbol?);
        let broken = |site: &Symbol, line, reason, is_certain| Break {
            file,
            line,
            within: site.key,
            reason,
            brief: None,
            is_certain,
        };
        let own = self.label(old);
        let other = self.label(link.target);
        if is_structural {
            let site = now(method).filter(|_| link.kind == LinkKind::Implements && base.is_some());
            return [
                site.map(|site| broken(site, site.name_line, format!("{own} no longer implements {other}"), false)),
                None,
            ];
        }
        // The line is that of the mark, which is what has become untrue.
        let marked = now(method).filter(|method| method.flags.contains(Flags::OVERRIDE));
        let is_owed = |base: &Symbol| base.flags.contains(Flags::SIGNATURE) && !base.flags.contains(Flags::FILE_LOCAL);
        let class =
            now(self.symbol(&self.before, old).and_then(|old| self.successor(SymbolRef { file, key: old.parent })));
        let unimplemented = class.zip(now(base).filter(|base| is_owed(base))).map(|(class, base)| {
            // An optional member, or an abstract class, may go without.
            let is_optional = base.flags.contains(Flags::OPTIONAL)
                || class.flags.contains(Flags::ABSTRACT)
                || class.kind == naksh_model::SymbolKind::Interface;
            broken(class, class.name_line, format!("{other} is no longer implemented"), !is_optional)
        });
        [
            marked.map(|site| broken(site, site.start_line, format!("{own} no longer overrides {other}"), true)),
            unimplemented,
        ]
    }
}
