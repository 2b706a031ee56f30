//! What the changes of all workspaces have broken in one, beyond what it can tell by itself.

use std::collections::BTreeSet;

use naksh_index::{Guests, HttpFile, NodeId, Result, Sandbox, Side};
use naksh_model::{Doubt, FileId, LinkKind, Name, Outcome, SymbolRef};
use naksh_resolve::packages::Packages;
use rustc_hash::FxHashSet;

use super::{Edits, Group, Tie};
use crate::changes::{self, Break, Change, ChangedFiles, Comparison, State};
use crate::key_around;

#[derive(Default)]
pub struct Felt {
    pub breaks: Vec<Break>,
    /// The symbols that may now behave otherwise.
    pub affected: Vec<NodeId>,
}

/// The packages of others that one workspace takes, before and after their changes.
pub struct Visit {
    guests: [Guests; 2],
    /// The paths of the guests that differ.
    changed: Vec<String>,
    /// Something of theirs has changed.
    has_news: bool,
    /// Why what it shows is only possible.
    doubt: Option<String>,
}

impl Group<'_> {
    /// The comparisons that `user` needs. `edits` are those of each member.
    pub fn visits(&self, user: usize, edits: &[Edits]) -> Result<Vec<Visit>> {
        let mut seen: Vec<Vec<Tie>> = Vec::new();
        let mut visits = Vec::new();
        for editor in (0..edits.len()).filter(|&member| !edits[member].changed.is_empty()) {
            let all = self.ties(user, editor);
            let sure: Vec<Tie> = all.iter().filter(|tie| tie.doubt.is_none()).cloned().collect();
            for ties in [sure, all] {
                let is_concerned = ties.iter().any(|tie| editor == user || tie.member == editor);
                if is_concerned && !seen.contains(&ties) {
                    visits.push(self.visit(&ties, edits)?);
                    seen.push(ties);
                }
            }
        }
        Ok(visits)
    }

    fn visit(&self, ties: &[Tie], edits: &[Edits]) -> Result<Visit> {
        let present = self.guests(ties)?;
        let mut doubts: Vec<&Tie> = ties.iter().filter(|tie| tie.doubt.is_some()).collect();
        doubts.sort_by_key(|tie| edits[tie.member].changed.is_empty());
        let doubt = doubts.first().and_then(|tie| tie.doubt.clone());
        let mut visit = Visit { guests: [present.clone(), present], changed: Vec::new(), has_news: false, doubt };
        for tie in ties {
            let member = &self.members[tie.member];
            let edits = &edits[tie.member];
            for (path, drafts) in &edits.files {
                let mut records = drafts.iter().flatten().map(|draft| &draft.record);
                if !records.any(|record| member.offer.is_offered(member.view, self.package(tie), path, record)) {
                    continue;
                }
                let place = member.guest_path(path);
                for (guests, draft) in visit.guests.iter_mut().zip(drafts) {
                    guests.files.remove(place.as_str());
                    guests.files.extend(draft.clone().map(|draft| (draft.record.path.clone(), draft)));
                }
                visit.changed.extend(edits.changed.contains(path).then_some(place));
            }
            for (path, texts) in edits.manifests.iter().filter(|(path, _)| self.is_manifest_for(tie, path)) {
                for (guests, text) in visit.guests.iter_mut().zip(texts) {
                    guests.manifests.remove(&member.guest_path(path));
                    guests.manifests.extend(text.clone().map(|text| (member.guest_path(path), text)));
                }
                visit.has_news |= texts[0] != texts[1];
            }
        }
        visit.changed.sort();
        visit.changed.dedup();
        visit.has_news |= !visit.changed.is_empty();
        Ok(visit)
    }

    /// Compares the two states of `user` by itself, and then among its guests.
    pub fn compare<'g>(
        &'g self,
        user: usize,
        sandbox: &mut Sandbox,
        files: &mut ChangedFiles,
        visits: &[Visit],
        edits: &[Edits],
    ) -> (Comparison<'g>, Felt) {
        let texts = [files.before.clone(), files.after.clone()];
        let alone = changes::compare(self.view(user), sandbox, files);
        let mut felt = Felt::default();
        for visit in visits {
            visit.feel(&alone, sandbox, texts.clone(), &mut felt);
        }
        for editor in self.others(user) {
            felt.breaks.extend(self.lost_routes(user, &alone, editor, &edits[editor]));
            felt.breaks.extend(self.stray_uses(user, editor, &edits[editor]));
        }
        let graph = alone.view.index.graph();
        felt.affected.extend(felt.breaks.iter().filter_map(|it| graph.id(SymbolRef { file: it.file, key: it.within })));
        (alone, felt)
    }

    fn lost_routes(&self, sender: usize, alone: &Comparison, server: usize, edits: &Edits) -> Vec<Break> {
        let Some(change) = &edits.routes else { return Vec::new() };
        let mut files: Vec<HttpFile> = alone.view.index.http_files();
        files.retain(|file| alone.record(&alone.after, file.id).is_some_and(|record| record.hash == file.record.hash));
        let mut breaks = Vec::new();
        for (file, request) in self.requests_leaving(sender, &files) {
            let Some((reason, is_certain)) = change.judge(request, None) else { continue };
            breaks.push(Break {
                file: file.id,
                line: request.line,
                within: request.within,
                reason: format!("in {}, {reason}", self.members[server].name),
                brief: None,
                is_certain: is_certain && !self.is_served_elsewhere(request, server),
            });
        }
        breaks
    }

    /// The uses of a changed name that may reach it in a way which is not followed: by a path, or in a language whose
    /// packages are not read.
    fn stray_uses(&self, user: usize, editor: usize, edits: &Edits) -> Vec<Break> {
        let view = self.view(user);
        let mut breaks = Vec::new();
        for (system, text, fate) in &edits.shaken {
            let name = Name::of(text);
            let reason = format!("this may mean {text} of {}, which {fate}", self.members[editor].name);
            let mut add = |file: FileId, line, within| {
                breaks.push(Break { file, line, within, reason: reason.clone(), brief: None, is_certain: false });
            };
            for file in view.index.files_mentioning(name).filter(|file| view.system(file) == *system) {
                let has_packages = Packages::knows(*system);
                for mention in file.undecided_named(name) {
                    if !has_packages || mention.doubt == Doubt::UnresolvedImport && self.may_name(user, file, editor) {
                        add(file.id, mention.line, mention.source);
                    }
                }
                let is_outside = file.links.mentions_of(name).is_some_and(|mentions| mentions.elsewhere > 0);
                if !has_packages && is_outside && file.links.outcomes.contains(&Outcome::External) {
                    for line in naksh_syntax::hints::unread_lines(&view.indexer.text(file), text) {
                        add(file.id, line, key_around(&file.record.outline, line));
                    }
                }
            }
        }
        breaks
    }
}

impl Visit {
    /// `texts` are the workspace's own, before and after, and `alone` is their comparison.
    fn feel(
        &self,
        alone: &Comparison,
        sandbox: &mut Sandbox,
        texts: [Vec<(String, Option<String>)>; 2],
        felt: &mut Felt,
    ) {
        let view = alone.view;
        let guests: Vec<FileId> = self.changed.iter().map(|path| sandbox.id_of(path)).collect();
        let mut files: BTreeSet<FileId> =
            alone.after.traces.keys().chain(&alone.changed).chain(&guests).copied().collect();
        // Undecided uses have looked nothing up.
        let drafts = self.changed.iter().filter_map(|path| self.guests[0].files.get(path.as_str()));
        for symbol in drafts.flat_map(|draft| &draft.record.outline.symbols) {
            files.extend(view.index.files_in_doubt_of(Name::of(symbol.name())).map(|file| file.id));
        }
        let [before, after] = texts;
        let (traces, drafts) = sandbox.suppose_among(&self.guests[0], Some(Side::BeforeAmongGuests), before, |state| {
            files.extend(state.affected.iter().filter(|_| self.has_news));
            state.trace(&Vec::from_iter(files.iter().copied()))
        });
        let before = State { drafts, traces };
        let (traces, drafts) = sandbox.suppose_among(&self.guests[1], Some(Side::AfterAmongGuests), after, |state| {
            state.trace(&Vec::from_iter(files))
        });
        let changed = alone.changed.iter().chain(&guests).copied().collect();
        let mut comparison = Comparison::new(view, before, State { drafts, traces }, changed);
        comparison.guests = guests;

        let symbols = comparison.changed_symbols();
        let mut breaks = comparison.breaks(&symbols);
        breaks.retain(|broken| !comparison.guests.contains(&broken.file));
        if let Some(doubt) = &self.doubt {
            for broken in &mut breaks {
                broken.reason = format!("{}, but {doubt}", broken.reason);
                broken.is_certain = false;
            }
        }
        felt.affected.extend(changes::affected(&comparison, &symbols, &breaks));
        felt.breaks.append(&mut breaks);
        let edited = symbols.iter().filter(|it| it.change != Change::Added && comparison.guests.contains(&it.file));
        let edited: FxHashSet<SymbolRef> = edited.map(|it| SymbolRef { file: it.file, key: it.symbol.key }).collect();
        for (&file, trace) in &comparison.after.traces {
            for mention in trace.uses.iter().filter(|mention| mention.kind != LinkKind::Import) {
                if mention.targets.iter().any(|target| edited.contains(target)) {
                    felt.affected.extend(view.index.graph().id(SymbolRef { file, key: mention.within }));
                }
            }
        }
    }
}

impl Felt {
    /// Adds it to what the workspace has found by itself, which stands. A line has one break, a certain one if any.
    pub fn add_to(mut self, alone: &Comparison, breaks: &mut Vec<Break>, affected: &mut Vec<NodeId>) {
        breaks.append(&mut self.breaks);
        breaks.sort_by_key(|broken| (alone.path(broken.file), broken.line, !broken.is_certain));
        breaks.dedup_by_key(|broken| (broken.file, broken.line));
        affected.append(&mut self.affected);
        affected.sort_unstable();
        affected.dedup();
    }
}
