//! What a change did to symbols, and what it broke.

mod breaks;
mod broken_types;
mod changed_files;
mod comparison;
mod lost_links;
mod lost_routes;
mod misplaced;
mod new_faults;
mod syntax_errors;
mod unbound;
mod unjudged;

use std::collections::BTreeSet;

pub use breaks::Break;
pub use changed_files::{ChangedFiles, Scope, advice};
pub(crate) use comparison::State;
pub use comparison::{Change, ChangedSymbol, Comparison};
pub(crate) use lost_routes::RouteChange;
use naksh_index::{NodeId, Sandbox, Side};
use naksh_model::{FileId, Key, LinkKind, Name, SymbolKey, SymbolRef};

use crate::Analysis;

/// The symbols that may now behave otherwise: those changed, those broken, and those whose names mean something else.
pub fn affected(comparison: &Comparison, symbols: &[ChangedSymbol], breaks: &[Break]) -> Vec<NodeId> {
    let kept = symbols.iter().filter(|changed| changed.change != Change::Removed);
    let kept = kept.map(|changed| SymbolRef { file: changed.file, key: changed.symbol.key });
    let view = comparison.view;
    let is_in_callback_test = |file| view.index.file(file).is_some_and(|file| view.has_callback_tests(file));
    let broken = breaks.iter().filter(|broken| broken.within != SymbolKey::FILE || is_in_callback_test(broken.file));
    let broken = broken.map(|broken| SymbolRef { file: broken.file, key: broken.within });
    let graph = comparison.view.index.graph();
    let nodes = kept.chain(broken).chain(redirected(comparison)).filter_map(|symbol| graph.id(symbol));
    Vec::from_iter(nodes.collect::<BTreeSet<NodeId>>())
}

/// The symbols whose own text may be the same but whose names now mean something else, and top-level code that is new.
fn redirected(comparison: &Comparison) -> Vec<SymbolRef> {
    let mut found = Vec::new();
    for &file in comparison.after.traces.keys() {
        for (now, was) in comparison.uses(file).into_iter().filter(|(now, _)| now.kind != LinkKind::Import) {
            let is_changed = match was {
                Some(was) => !was.targets.iter().map(|&target| comparison.successor(target)).eq(now
                    .targets
                    .iter()
                    .copied()
                    .map(Some)),
                None => now.within == SymbolKey::FILE && matches!(now.kind, LinkKind::Call | LinkKind::Write),
            };
            found.extend(is_changed.then_some(SymbolRef { file, key: now.within }));
        }
    }
    // A test that is a callback is no symbol, and nor is markup, so any change to such a file counts.
    let view = comparison.view;
    let counts_whole = |file: &FileId| {
        view.index
            .file(*file)
            .is_some_and(|file| view.has_callback_tests(file) || !file.record.outline.markup.is_empty())
    };
    found.extend(
        comparison.changed.iter().copied().filter(counts_whole).map(|file| SymbolRef { file, key: SymbolKey::FILE }),
    );
    found
}

pub fn compare<'a>(view: Analysis<'a>, sandbox: &mut Sandbox, texts: &mut ChangedFiles) -> Comparison<'a> {
    let changed: Vec<FileId> = texts.paths.iter().map(|path| sandbox.id_of(path)).collect();
    let before = std::mem::take(&mut texts.before);
    let after = std::mem::take(&mut texts.after);

    let mut files: BTreeSet<FileId> = changed.iter().copied().collect();
    if !after.is_empty() {
        files.extend(sandbox.suppose(None, after.clone(), |state| state.affected.clone()).0);
    }
    let (traces, drafts) = sandbox.suppose(Some(Side::Before), before, |state| {
        files.extend(&state.affected);
        // Undecided uses looked nothing up, and a change of visibility alters no lookup.
        let outlines =
            changed.iter().filter_map(|&file| Some((state.drafts.outline(view.index, file)?, view.index.file(file))));
        let differing = outlines.flat_map(|(old, now)| {
            old.symbols.iter().filter(move |was| {
                now.and_then(|now| now.record.outline.get(was.key)).is_none_or(|now| now.signature() != was.signature())
            })
        });
        let names: BTreeSet<Name> = differing.map(|symbol| Name::of(symbol.name())).collect();
        let keys: BTreeSet<Key> = names.iter().map(|name| name.key()).collect();
        for &name in &names {
            files.extend(view.index.files_in_doubt_of(name).map(|file| file.id));
        }
        for user in changed.iter().flat_map(|&file| view.index.dependents(file)) {
            if user.links.mentions.iter().any(|used| keys.contains(&used.name)) {
                files.insert(user.id);
            }
        }
        state.trace(&Vec::from_iter(files.iter().copied()))
    });
    let before = State { drafts, traces };
    let (traces, drafts) = sandbox.suppose(Some(Side::After), after, |state| state.trace(&Vec::from_iter(files)));
    Comparison::new(view, before, State { drafts, traces }, changed)
}
