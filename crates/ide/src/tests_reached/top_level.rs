//! Notices a change to the code that runs as a file is loaded, which belongs to no symbol.

use naksh_model::{FileId, LinkKind, SymbolKey, SymbolRef};
use naksh_resolve::{Trace, Traced};

use crate::changes::{ChangedSymbol, Comparison};

/// Imports do not count, nor does a line that only offers a changed symbol, which has tests of its own.
pub fn has_changed(comparison: &Comparison, symbols: &[ChangedSymbol], file: FileId) -> bool {
    let (Some(before), Some(after)) = (comparison.before.traces.get(&file), comparison.after.traces.get(&file)) else {
        return false;
    };
    let old_text = comparison.text(&comparison.before, file);
    let new_text = comparison.text(&comparison.after, file);
    let old = top_lines(before, &old_text);
    let new = top_lines(after, &new_text);
    let lacks = |lines: &[(&str, &[Traced])], text: &str| lines.iter().all(|(other, _)| *other != text);
    let calls = |uses: &[Traced]| uses.iter().any(|mention| mention.kind == LinkKind::Call);
    let is_changed = |target: &SymbolRef| {
        target.file == file && symbols.iter().any(|it| it.file == file && it.symbol.key == target.key)
    };
    let offers = |uses: &[Traced]| !calls(uses) && uses.iter().flat_map(|mention| &mention.targets).any(is_changed);
    new.iter().any(|(text, uses)| lacks(&old, text) && !offers(uses))
        || old.iter().any(|(text, uses)| lacks(&new, text) && calls(uses))
}

/// Each with its uses.
fn top_lines<'t>(trace: &'t Trace, text: &'t str) -> Vec<(&'t str, &'t [Traced])> {
    let lines: Vec<&str> = text.lines().collect();
    let mut found = Vec::new();
    for uses in trace.uses.chunk_by(|one, other| one.line == other.line) {
        if uses.iter().all(|mention| mention.within == SymbolKey::FILE && mention.kind != LinkKind::Import) {
            found.extend(lines.get(uses[0].line as usize - 1).map(|line| (line.trim(), uses)));
        }
    }
    found
}
