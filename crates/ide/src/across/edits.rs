//! What the change of one workspace may mean to others. It outlives the sandbox that it was found in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naksh_index::{Draft, Sandbox};
use naksh_model::ModuleSystem;
use naksh_resolve::packages::Packages;

use super::Member;
use super::offer::system_of;
use crate::changes::{self, Change, ChangedFiles, RouteChange};

/// Each pair is a file before and after the change.
#[derive(Default)]
pub struct Edits {
    /// The code that differs from the index in either state, as guests, by its own path.
    pub(super) files: BTreeMap<String, [Option<Arc<Draft>>; 2]>,
    pub(super) manifests: BTreeMap<String, [Option<String>; 2]>,
    /// The paths at which the two states differ.
    pub(super) changed: Vec<String>,
    pub(super) routes: Option<RouteChange>,
    /// The top-level symbols that are gone or have another signature, each with what became of it.
    pub(super) shaken: Vec<(ModuleSystem, String, &'static str)>,
}

impl Edits {
    pub fn find(member: &Member, sandbox: &mut Sandbox, mut files: ChangedFiles) -> Edits {
        let view = member.view;
        let drafted = files.before.iter().chain(&files.after).map(|(path, _)| path);
        let paths: BTreeSet<String> = drafted.chain(&files.paths).cloned().collect();
        let comparison = changes::compare(view, sandbox, &mut files);
        let mut edits = Edits { changed: files.paths, ..Edits::default() };
        edits.routes = comparison.route_change().map(|(change, _)| change);
        let states = [&comparison.before, &comparison.after];
        for path in paths {
            let id = sandbox.id_of(&path);
            let records = states.map(|state| comparison.record(state, id));
            if Packages::is_manifest(&path) || records.iter().flatten().any(|record| record.manifest.is_some()) {
                let texts = states.map(|state| comparison.record(state, id).map(|_| comparison.text(state, id)));
                edits.manifests.insert(path.clone(), texts);
            }
            if records.iter().flatten().any(|record| record.written_in.is_some()) {
                let place = member.guest_path(&path);
                let lent = states.map(|it| sandbox.lend(view.index, &it.drafts, id, &place, comparison.text(it, id)));
                edits.files.insert(path, lent);
            }
        }
        for changed in comparison.changed_symbols().iter().filter(|changed| changed.symbol.container().is_empty()) {
            let fate = match changed.change {
                Change::Removed => "was removed",
                Change::Signature => "has another signature",
                Change::Body | Change::Added => continue,
            };
            let system = comparison.record(&comparison.before, changed.file).and_then(|it| system_of(view, it));
            edits.shaken.extend(system.map(|system| (system, changed.symbol.name().to_owned(), fate)));
        }
        edits
    }

    pub fn has_manifests(&self) -> bool {
        !self.manifests.is_empty()
    }
}
