//! Resolves the workspace with a plan's edits, and compares every use with how it resolves now.

use naksh_index::{Content, Drafts, Sandbox};
use naksh_model::{FileId, Flags, LinkKind, Name, Symbol, SymbolRef};
use naksh_resolve::{Trace, Traced};
use rustc_hash::FxHashMap;

use super::family::Family;
use super::plan::{Confidence, Plan};
use super::{Obstacle, Refusal};
use crate::Analysis;

/// A symbol's place in its file's outline, which a rename keeps.
type Place = (FileId, Option<usize>);

struct Mismatch {
    file: FileId,
    line: u32,
    at: Option<u32>,
    why: &'static str,
}

/// Drops the edits of names that lead to the symbol through a key which keeps its own name, as in `{ old: new }`.
pub fn verify<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    family: &Family,
    plan: &mut Plan<'a>,
) -> Result<(), Refusal<'a>> {
    let first = mismatches(view, sandbox, family, plan);
    if first.is_empty() {
        return Ok(());
    }
    if plan.files.iter().flat_map(|file| &file.edits).any(|edit| edit.text.starts_with(&format!("{}: ", plan.old))) {
        for file in &mut plan.files {
            file.edits.retain(|edit| {
                !first.iter().any(|found| found.file == file.file.id && found.at == Some(edit.at as u32))
            });
        }
        plan.files.retain(|file| !file.edits.is_empty());
        if mismatches(view, sandbox, family, plan).is_empty() {
            return Ok(());
        }
    }
    let obstacles = first.into_iter().filter_map(|found| {
        Some(Obstacle { file: view.index.file(found.file)?, line: found.line, why: found.why.into() })
    });
    Err(Refusal {
        reason: format!("With the name {}, some code would no longer mean what it does now.", plan.new),
        obstacles: obstacles.collect(),
    })
}

fn mismatches(view: Analysis, sandbox: &mut Sandbox, family: &Family, plan: &Plan) -> Vec<Mismatch> {
    let texts = plan.files.iter().map(|file| (file.file.path().to_owned(), Some(file.edited(&file.text)))).collect();
    let (after, drafts) = sandbox.suppose(None, texts, |state| {
        // Only a file that writes one of the two names, or a type that gains or loses a method, can resolve otherwise at first hand.
        let is_near = |id: &FileId| {
            family.traces.contains_key(id)
                || view.index.file(*id).is_some_and(|file| {
                    file.mentions(Name::of(plan.new)) > 0
                        || file.symbols().iter().any(|symbol| symbol.name() == plan.new)
                })
        };
        state.trace(&state.affected.iter().copied().filter(is_near).collect::<Vec<_>>())
    });
    let others = sandbox.trace(&after.keys().copied().filter(|id| !family.traces.contains_key(id)).collect::<Vec<_>>());
    let edits: FxHashMap<FileId, _> = plan.files.iter().map(|file| (file.file.id, &file.edits)).collect();
    let mut found = Vec::new();
    for (&file, now) in &after {
        let Some(was) = family.traces.get(&file).or(others.get(&file)) else { continue };
        let has_errors = |drafts: &Drafts| {
            drafts
                .record(view.index, file)
                .is_some_and(|record| matches!(record.content, Content::Code { has_syntax_errors: true, .. }))
        };
        if was.uses.len() != now.uses.len() || has_errors(&drafts) && !has_errors(&Drafts::default()) {
            let line =
                was.uses.iter().zip(&now.uses).find(|(was, now)| was.line != now.line).map_or(1, |(was, _)| was.line);
            found.push(Mismatch { file, line, at: None, why: "the file would parse differently" });
            continue;
        }
        let edit_at = |at: u32| edits.get(&file).and_then(|edits| edits.iter().find(|edit| edit.at == at as usize));
        for (index, old) in was.uses.iter().enumerate() {
            let is_same = |new: &Traced| {
                let is_key = |&target: &SymbolRef| {
                    drafts
                        .symbol(view.index, target)
                        .is_some_and(|key| key.flags.contains(Flags::KEY) && key.is_named(plan.old))
                };
                let keeps_key = old.name == Name::of(plan.old)
                    && edit_at(old.at).is_none()
                    && (new.is_local || new.targets.iter().any(is_key));
                let is_unlinked =
                    |mention: &Traced| mention.targets.is_empty() && !mention.outcome.is_local_or_standard();
                let is_guess = edit_at(old.at).is_some_and(|edit| edit.confidence == Confidence::TextSearch);
                let is_alike = places(view, &Drafts::default(), &old.targets) == places(view, &drafts, &new.targets)
                    && is_unlinked(old) == is_unlinked(new)
                    && old.is_local == new.is_local;
                // Which callers are asked for a type depends on how common a name is.
                let is_inferred = old.is_guess() || new.is_guess() && is_unlinked(old);
                keeps_key || is_guess || is_inferred || is_alike && (old.is_misfit || !new.is_misfit)
            };
            // The two sides of a shorthand stand at one byte, in either order.
            let twins = (index.saturating_sub(1)..=index + 1)
                .filter(|&other| was.uses.get(other).is_some_and(|twin| twin.at == old.at));
            if !twins.into_iter().any(|other| is_same(&now.uses[other])) {
                found.push(Mismatch {
                    file,
                    line: old.line,
                    at: Some(old.at),
                    why: "a name here would mean something else",
                });
            }
        }
        for bound in &was.bound {
            let Some(target) = bound.target().map(|target| place(view, &Drafts::default(), target)) else { continue };
            let mut alike =
                now.bound.iter().filter(|other| other.line == bound.line).filter_map(|other| other.target());
            if !alike.any(|other| place(view, &drafts, other) == target) {
                let why = "a framework would no longer find what this names";
                found.push(Mismatch { file, line: bound.line, at: None, why });
            }
        }
        let before = hierarchy(view, &Drafts::default(), file, was);
        let after = hierarchy(view, &drafts, file, now);
        let differing = before
            .iter()
            .filter(|link| !after.contains(link))
            .chain(after.iter().filter(|link| !before.contains(link)));
        let line = |(_, index): Place| {
            view.index
                .file(file)
                .zip(index)
                .and_then(|(file, index)| declared(file.symbols()).nth(index))
                .map_or(1, |symbol| symbol.name_line)
        };
        found.extend(differing.map(|&(source, ..)| Mismatch {
            file,
            line: line(source),
            at: None,
            why: "what this overrides or implements would change",
        }));
    }
    found.sort_by_key(|found| (view.index.file(found.file).map(|file| file.path()), found.line));
    found
}

/// Spelling out a shorthand makes a symbol of its key, so keys are not counted.
fn declared(symbols: &[Symbol]) -> impl Iterator<Item = &Symbol> {
    symbols.iter().filter(|symbol| !symbol.flags.contains(Flags::KEY))
}

fn place(view: Analysis, drafts: &Drafts, symbol: SymbolRef) -> Place {
    (
        symbol.file,
        drafts
            .outline(view.index, symbol.file)
            .and_then(|outline| declared(&outline.symbols).position(|other| other.key == symbol.key)),
    )
}

fn places(view: Analysis, drafts: &Drafts, symbols: &[SymbolRef]) -> Vec<Place> {
    symbols.iter().map(|&symbol| place(view, drafts, symbol)).collect()
}

fn hierarchy(view: Analysis, drafts: &Drafts, file: FileId, trace: &Trace) -> Vec<(Place, Place, LinkKind)> {
    trace
        .hierarchy
        .iter()
        .map(|link| {
            (place(view, drafts, SymbolRef { file, key: link.source }), place(view, drafts, link.target), link.kind)
        })
        .collect()
}
