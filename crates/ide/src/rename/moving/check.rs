//! Resolves the workspace as a move would leave it, and compares every use with how it resolves now.

use std::collections::BTreeSet;

use naksh_index::{Content, Drafts, File, Role, Sandbox, Traces};
use naksh_model::{FileId, LinkKind, Outcome, SymbolKey, SymbolKind, SymbolRef};
use naksh_resolve::{Bound, Trace, Traced};
use naksh_syntax::Lines;
use rustc_hash::FxHashSet;

use super::Cause;
use crate::Analysis;
use crate::rename::plan::{Edit, FilePlan};
use crate::rename::{Obstacle, Refusal};

/// A file as it is called before the move, and a symbol's place among its declarations.
type Place = (FileId, Option<usize>);

struct Check<'c, 'a> {
    view: Analysis<'a>,
    drafts: &'c Drafts,
    old_id: FileId,
    new_id: FileId,
}

pub fn verify<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    moved: &'a File,
    to: &str,
    files: &[FilePlan<'a>],
    cause: Cause,
) -> Result<(), Refusal<'a>> {
    let mut texts = vec![(moved.path().to_owned(), None)];
    for file in files {
        let path = file.moved_to.as_deref().unwrap_or(file.file.path());
        texts.push((path.to_owned(), Some(file.edited(&file.text))));
    }
    let new_id = sandbox.id_of(to);
    let (after, drafts) = sandbox.suppose(None, texts, |state| {
        let users = view.index.dependents(moved.id).map(|file| file.id);
        let files: BTreeSet<FileId> = state.affected.iter().copied().chain(users).collect();
        state.trace(&Vec::from_iter(files))
    });
    let check = Check { view, drafts: &drafts, old_id: moved.id, new_id };
    let before = sandbox.trace(&Vec::from_iter(after.keys().map(|&id| check.as_before(id))));

    let mut obstacles = Vec::new();
    for (&id, now) in &after {
        let (Some(file), Some(was)) = (view.index.file(check.as_before(id)), before.get(&check.as_before(id))) else {
            continue;
        };
        let plan = files.iter().find(|plan| plan.file.id == file.id);
        let mut found = check.changed_meanings(file, was, now, plan);
        // Until its class has the new name too, a file may be faulted for its own.
        if found.is_empty() && cause == Cause::Asked {
            found = check.new_faults(file, id, was, now, plan);
        }
        obstacles.extend(found.into_iter().map(|(line, why)| Obstacle { file, line, why }));
    }
    if view.language(moved).is_some_and(|language| language.conventions().folder_is_package) {
        obstacles.extend(check.cycle(to, &after).map(|why| Obstacle { file: moved, line: 1, why }));
    }
    if obstacles.is_empty() {
        return Ok(());
    }
    obstacles.sort_by_key(|obstacle| (obstacle.file.path(), obstacle.line));
    obstacles.dedup_by_key(|obstacle| (obstacle.file.id, obstacle.line));
    Err(Refusal {
        reason: format!("With the file at {to}, some code would no longer mean what it does now."),
        obstacles,
    })
}

/// Where a byte is once the edits are made. `None` if one replaces it.
fn shifted(edits: &[Edit], at: usize) -> Option<usize> {
    let mut now = at;
    for edit in edits.iter().take_while(|edit| edit.at <= at) {
        if at < edit.at + edit.length {
            return None;
        }
        now = now + edit.text.len() - edit.length;
    }
    Some(now)
}

impl Check<'_, '_> {
    fn as_before(&self, id: FileId) -> FileId {
        if id == self.new_id { self.old_id } else { id }
    }

    /// Namespaces are left out, since a move changes them.
    fn places(&self, drafts: &Drafts, targets: &[SymbolRef], with_files: bool) -> BTreeSet<Place> {
        let mut places = BTreeSet::new();
        for target in targets {
            let symbols = drafts.outline(self.view.index, target.file).into_iter().flat_map(|outline| &outline.symbols);
            let place =
                symbols.filter(|symbol| symbol.kind != SymbolKind::Module).position(|symbol| symbol.key == target.key);
            if place.is_some() || with_files && target.key == SymbolKey::FILE {
                places.insert((self.as_before(target.file), place));
            }
        }
        places
    }

    fn changed_meanings(&self, file: &File, was: &Trace, now: &Trace, plan: Option<&FilePlan>) -> Vec<(u32, String)> {
        let edits = plan.map_or(&[][..], |plan| &plan.edits);
        let text = plan.map_or_else(|| self.view.indexer.unmasked_text(file), |plan| plan.text.clone());
        let imports_folders = self.view.language(file).is_some_and(|language| language.conventions().folder_is_package);
        let mut found = Vec::new();
        for old in &was.uses {
            let is_path = !imports_folders
                && text.get(old.at as usize..).is_some_and(|rest| rest.starts_with(['"', '\'', '`', '<']));
            let Some(at) = shifted(edits, old.at as usize) else { continue };
            let meant = self.places(&Drafts::default(), &old.targets, is_path);
            let is_same = |new: &Traced| {
                let is_lost = new.doubt.is_some() && old.doubt.is_none() && old.outcome != Outcome::Local;
                self.places(self.drafts, &new.targets, is_path) == meant && !is_lost
            };
            let first = now.uses.partition_point(|new| (new.at as usize) < at);
            let mut alike = now.uses[first..].iter().take_while(|new| new.at as usize == at).peekable();
            if (alike.peek().is_some() || !meant.is_empty()) && !alike.any(is_same) {
                found.push((old.line, "a name here would mean something else, or nothing".to_owned()));
            }
        }
        let count_bound = |trace: &Trace| trace.bound.iter().filter(|bound| bound.target().is_some()).count();
        if count_bound(now) < count_bound(was) {
            let is_lost = |old: &&Bound| now.bound.iter().all(|new| new.name != old.name || new.target().is_none());
            let lost = was.bound.iter().filter(|old| old.target().is_some()).find(is_lost);
            found.push((lost.map_or(1, |old| old.line), "a framework would no longer find what this names".to_owned()));
        }
        if was.hierarchy.len() != now.hierarchy.len() && !imports_folders {
            found.push((1, "what this overrides or implements would change".to_owned()));
        }
        found
    }

    fn new_faults(
        &self,
        file: &File,
        id: FileId,
        was: &Trace,
        now: &Trace,
        plan: Option<&FilePlan>,
    ) -> Vec<(u32, String)> {
        let lines = plan.map(|plan| (plan, Lines::new(&plan.text)));
        let line_before = |at: u32, line: u32| {
            let Some((plan, lines)) = &lines else { return line.max(1) };
            let old = was
                .uses
                .iter()
                .rev()
                .find(|old| shifted(&plan.edits, old.at as usize).is_some_and(|now| now <= at as usize));
            old.map_or(1, |old| lines.line_of(old.at))
        };
        let mut found = Vec::new();
        let mut old_faults: Vec<_> = was.faults.iter().map(|fault| std::mem::discriminant(&fault.kind)).collect();
        for fault in &now.faults {
            match old_faults.iter().position(|kind| *kind == std::mem::discriminant(&fault.kind)) {
                Some(place) => drop(old_faults.swap_remove(place)),
                None => found.push((
                    line_before(fault.span.start, fault.line),
                    format!("{} could not be used here", fault.name),
                )),
            }
        }
        let is_open_import = |mention: &&Traced| mention.kind == LinkKind::Import && mention.doubt.is_some();
        if let Some(import) = now.uses.iter().filter(is_open_import).nth(was.uses.iter().filter(is_open_import).count())
        {
            found.push((line_before(import.at, import.line), "an import would not be found".to_owned()));
        }
        let has_errors = |content: &Content| matches!(content, Content::Code { has_syntax_errors: true, .. });
        let is_misread = self.drafts.record(self.view.index, id).is_some_and(|record| has_errors(&record.content));
        if is_misread && !has_errors(&file.record.content) {
            found.push((1, "the file would not parse".to_owned()));
        }
        found
    }

    /// Where folders are packages, none may depend on itself.
    fn cycle(&self, to: &str, after: &Traces) -> Option<String> {
        let index = self.view.index;
        let home = naksh_resolve::paths::folder(to);
        let folder_of = |id: FileId| if id == self.new_id { Some(home) } else { index.file(id).map(File::folder) };
        let used_by = |id: FileId| -> Vec<FileId> {
            match after.get(&id) {
                Some(trace) => {
                    trace.uses.iter().flat_map(|mention| &mention.targets).map(|target| target.file).collect()
                }
                None => {
                    index.file(id).into_iter().flat_map(|file| file.dependencies.iter()).map(|&(id, _)| id).collect()
                }
            }
        };
        // Each new dependency starts or ends at the file's new folder.
        let mut seen = FxHashSet::default();
        let mut pending = vec![home];
        while let Some(folder) = pending.pop() {
            let sources =
                index.files_under(folder).filter(|file| file.folder() == folder && file.record.role != Role::Test);
            let is_test = Role::of(to, true) == Role::Test;
            let ids = sources
                .map(|file| file.id)
                .filter(|&id| id != self.old_id)
                .chain((folder == home && !is_test).then_some(self.new_id));
            for next in ids.flat_map(used_by).filter(|&id| id != self.old_id).filter_map(folder_of) {
                if next == home && folder != home {
                    return Some(format!("the packages in {home} and {folder} would import each other"));
                } else if next != home && seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        None
    }
}
