//! Lists the files that git tracks or would track, less `.mcpignore`, each with a stamp that changes when it does.

mod descent;
mod rules;
mod stamp;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naksh_git::{Repository, Tracked};
use parking_lot::Mutex;

use descent::{Descent, ENVIRONMENT_MARKS, PROJECT_MARKS, Wanted};
use rules::{AGENT_RULES, GIT_RULES, RuleFiles, Verdict};
pub use stamp::{UNSETTLED, stamp};

use crate::ChangeQueue;
use crate::source::Skip;

const NEVER_ENTERED: [&str; 3] = [".git", "node_modules", "nakshastra-out"];

pub struct Entry {
    pub path: String,
    pub stamp: u64,
    pub size: u64,
    pub skip: Option<Skip>,
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// Every folder that was entered.
    pub folders: Vec<String>,
    /// Ignore files, or lines of them, that could not be used.
    pub problems: Vec<String>,
    /// A file turned out to have several names, and the others may not be watched yet.
    pub has_new_shared_files: bool,
}

/// Paths, each with all that is below it.
pub type Scope = BTreeSet<String>;

pub fn is_within(scope: &Scope, path: &str) -> bool {
    scope.contains(path) || path.match_indices('/').any(|(end, _)| scope.contains(&path[..end]))
}

/// Whether a change to this path may change which other files are listed.
pub fn changes_rules(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    ["", GIT_RULES, AGENT_RULES, ".gitmodules", ".git"].contains(&name)
        || ENVIRONMENT_MARKS.contains(&name)
        || PROJECT_MARKS.contains(&name)
}

/// Where a link leads, from the root; `None` if that is outside or nowhere.
fn link_target(root: &Path, link: &Path) -> Option<String> {
    crate::paths::below(root, &link.canonicalize().ok()?)
}

/// The rule of a `.mcpignore` that keeps `path` from the agent, and where it stands.
pub fn hiding_rule(root: &Path, path: &str) -> Option<String> {
    first_rule_against(root, path, false)
}

/// Likewise, but git's rules count too.
pub fn ignoring_rule(root: &Path, path: &str) -> Option<String> {
    first_rule_against(root, path, true)
}

/// Whether a `.gitignore` with this text leaves out the file of this name beside it.
pub fn ignores(gitignore: &str, name: &str) -> bool {
    let mut rules = ignore::gitignore::GitignoreBuilder::new("");
    for line in gitignore.lines() {
        // Git passes over a line that it cannot read.
        _ = rules.add_line(None, line);
    }
    rules.build().is_ok_and(|rules| rules.matched(name, false).is_ignore())
}

fn first_rule_against(root: &Path, path: &str, counts_git: bool) -> Option<String> {
    let files = RuleFiles::new(root);
    let mut rules = files.for_root();
    let mut place = root.to_owned();
    let mut names = path.split('/').peekable();
    while let Some(name) = names.next() {
        place.push(name);
        match rules.judge(&place, names.peek().is_some() || place.is_dir()) {
            Verdict::HiddenFromAgent(rule) => return Some(rules::describe(rule)),
            Verdict::IgnoredByGit(rule) if counts_git => return Some(rules::describe(rule)),
            _ if place.is_symlink() => return None,
            _ => files.add_folder(&mut rules, &place, |name| place.join(name).symlink_metadata().is_ok()),
        }
    }
    None
}

type IsSource = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub struct Walker {
    root: PathBuf,
    rule_files: RuleFiles,
    /// Whether a file at that path may use a symbol.
    is_source: IsSource,
    git: Arc<Mutex<Repository>>,
    pub tracked: Tracked,
    /// Files that git tracks although a rule leaves them out.
    left_out: Scope,
    /// Watches each folder before it is listed.
    pub queue: Option<Arc<ChangeQueue>>,
}

impl Walker {
    pub fn new(root: &Path, git: Arc<Mutex<Repository>>, is_source: IsSource) -> Walker {
        let rule_files = RuleFiles::new(root);
        Walker {
            root: root.to_owned(),
            rule_files,
            is_source,
            git,
            tracked: Tracked::default(),
            left_out: Scope::new(),
            queue: None,
        }
    }

    /// Everything, or what lies in `scope`.
    pub fn list(&mut self, scope: Option<&Scope>) -> Listing {
        let mut listing = match scope {
            Some(scope) => self.list_within(scope),
            None => self.list_all(),
        };
        listing.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing.entries.dedup_by(|a, b| a.path == b.path);
        listing.folders.sort_unstable();
        listing.folders.dedup();
        listing
    }

    fn list_all(&mut self) -> Listing {
        self.rule_files = RuleFiles::new(&self.root);
        let ask_git = || self.git.lock().tracked();
        let (mut listing, tracked) = rayon::join(|| Descent::run(self, Wanted::Everything), ask_git);
        if let Some(tracked) = tracked {
            self.tracked = tracked;
        }
        self.left_out = unlisted(&self.tracked.paths, &listing);
        self.add_tracked(&self.left_out, &mut listing);
        if let Some(queue) = &self.queue {
            queue.prune();
        }
        listing.problems.extend(self.rule_files.take_problems());
        listing
    }

    fn list_within(&self, scope: &Scope) -> Listing {
        let mut listing = Descent::run(self, Wanted::Within(scope));
        let mut left_out = Scope::new();
        for path in scope {
            left_out.extend(self.left_out.get(path).cloned());
            left_out.extend(self.left_out.range(format!("{path}/")..format!("{path}0")).cloned());
        }
        self.add_tracked(&left_out, &mut listing);
        listing
    }

    fn add_tracked(&self, paths: &Scope, listing: &mut Listing) {
        if !paths.is_empty() {
            let tracked = Descent::run(self, Wanted::Tracked(paths));
            listing.entries.extend(tracked.entries);
            listing.folders.extend(tracked.folders);
        }
    }

    /// Widens `scope` by the files that a rule leaves out, and that git has begun or ceased to track.
    pub fn follow_git(&mut self, scope: &mut Scope) {
        let Some(tracked) = self.git.lock().tracked() else { return };
        for path in self.tracked.paths.difference(&tracked.paths) {
            scope.extend(self.left_out.take(path));
        }
        let added: Scope = tracked.paths.difference(&self.tracked.paths).cloned().collect();
        if !added.is_empty() {
            let left_out = unlisted(&added, &Descent::run(self, Wanted::Within(&added)));
            scope.extend(left_out.iter().cloned());
            self.left_out.extend(left_out);
        }
        self.tracked = tracked;
    }

    /// Whether a file that git tracks is indexed.
    pub fn allows(&self, path: &str) -> bool {
        !path.split('/').any(|part| NEVER_ENTERED.contains(&part)) && hiding_rule(&self.root, path).is_none()
    }
}

fn unlisted(paths: &Scope, listing: &Listing) -> Scope {
    let listed: rustc_hash::FxHashSet<&str> = listing.entries.iter().map(|entry| entry.path.as_str()).collect();
    paths.iter().filter(|path| !listed.contains(path.as_str())).cloned().collect()
}
