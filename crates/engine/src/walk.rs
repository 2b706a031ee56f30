//! Lists the files that git tracks or would track, less `.mcpignore`, each with a stamp that changes when it does.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ignore::gitignore::Gitignore;
use ignore::{Match, WalkBuilder, WalkState};
use parking_lot::Mutex;

use crate::source::Skip;
use crate::{ChangeQueue, git};

const NEVER_ENTERED: [&str; 3] = [".git", "node_modules", "nakshastra-out"];

/// The stamp of a file so new that another write might leave its times as they are. It never matches.
pub const UNSETTLED: u64 = 0;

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
    /// Lines of ignore files that could not be understood.
    pub problems: Vec<String>,
}

/// Paths, each with all that is below it.
pub type Scope = BTreeSet<String>;

pub fn is_within(scope: &Scope, path: &str) -> bool {
    scope.contains(path) || path.match_indices('/').any(|(end, _)| scope.contains(&path[..end]))
}

fn leads_into(scope: &Scope, folder: &str) -> bool {
    let prefix = format!("{folder}/");
    scope.range(prefix.clone()..).next().is_some_and(|path| path.starts_with(&prefix))
}

pub struct Walker {
    root: PathBuf,
    /// Files that git tracks although a rule ignores them.
    forced: Vec<String>,
    /// Watches each folder before it is listed.
    pub queue: Option<Arc<ChangeQueue>>,
}

impl Walker {
    pub fn new(root: &Path) -> Walker {
        Walker { root: root.to_owned(), forced: Vec::new(), queue: None }
    }

    /// Everything, or what lies in `scope`.
    pub fn list(&mut self, scope: Option<&Scope>) -> Listing {
        let in_repository = self.root.ancestors().any(|folder| folder.join(".git").exists());
        let mut listing = std::thread::scope(|threads| {
            let root = &self.root;
            let ask_git = || {
                git::paths(root, &["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).unwrap_or_default()
            };
            let forced =
                scope.is_none().then(|| threads.spawn(move || if in_repository { ask_git() } else { Vec::new() }));
            let listing = walk(root, in_repository, scope, self.queue.clone());
            if let Some(forced) = forced {
                self.forced = forced.join().unwrap_or_default();
            }
            listing
        });
        for path in self.forced.iter().filter(|path| scope.is_none_or(|scope| is_within(scope, path))) {
            if !self.allows(path) {
                continue;
            }
            for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
                self.queue.iter().for_each(|queue| queue.watch(&self.root.join(folder), folder));
            }
            if let Some(metadata) = fs::symlink_metadata(self.root.join(path)).ok().filter(|found| !found.is_dir()) {
                listing.entries.push(describe(&self.root, path.clone(), &metadata));
                listing.folders.extend(path.match_indices('/').map(|(end, _)| path[..end].to_owned()));
            }
        }
        self.queue.iter().filter(|_| scope.is_none()).for_each(|queue| queue.prune());
        listing.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing.entries.dedup_by(|a, b| a.path == b.path);
        listing
    }

    /// Whether a file that git tracks is indexed.
    pub fn allows(&self, path: &str) -> bool {
        !path.split('/').any(|part| NEVER_ENTERED.contains(&part)) && self.rule_against(path, &[".mcpignore"]).is_none()
    }

    /// The rule in an ignore file of one of these names that leaves `path` out, and where it stands.
    pub fn rule_against(&self, path: &str, names: &[&str]) -> Option<String> {
        let file = self.root.join(path);
        let mut rules = file.ancestors().skip(1).flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        rules.find_map(|rules| match Gitignore::new(&rules).0.matched_path_or_any_parents(&file, file.is_dir()) {
            Match::Ignore(rule) => Some(format!("`{}` in {}", rule.original(), rules.display())),
            _ => None,
        })
    }
}

fn walk(root: &Path, in_repository: bool, scope: Option<&Scope>, queue: Option<Arc<ChangeQueue>>) -> Listing {
    queue.iter().for_each(|queue| queue.watch(root, ""));
    let listing = Mutex::new(Listing::default());
    let mut builder = WalkBuilder::new(root);
    builder
        .hidden(false)
        .ignore(false)
        .require_git(in_repository)
        .parents(in_repository)
        .add_custom_ignore_filename(".mcpignore");
    builder.current_dir(root);
    let (base, wanted) = (root.to_owned(), scope.cloned());
    builder.filter_entry(move |entry| {
        let is_wanted = |scope: &Scope| {
            let path = relative(&base, entry.path());
            is_within(scope, &path) || leads_into(scope, &path)
        };
        let is_listed =
            !NEVER_ENTERED.iter().any(|name| entry.file_name() == *name) && wanted.as_ref().is_none_or(is_wanted);
        if let Some(queue) = queue.as_ref().filter(|_| is_listed && entry.file_type().is_some_and(|kind| kind.is_dir()))
        {
            queue.watch(entry.path(), &relative(&base, entry.path()));
        }
        is_listed
    });
    let visit = |found: Result<ignore::DirEntry, ignore::Error>| {
        let entry = match found {
            Ok(entry) => entry,
            Err(error) => return note_failure(root, error, &mut listing.lock()),
        };
        listing.lock().problems.extend(entry.error().map(ToString::to_string));
        let path = relative(root, entry.path());
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            if entry.depth() > 0 && entry.path().join(".git").exists() && !is_submodule(root, entry.path()) {
                listing.lock().entries.push(Entry { path, stamp: 1, size: 0, skip: Some(Skip::Repository) });
                return WalkState::Skip;
            }
            listing.lock().folders.push(path);
        } else if let Ok(metadata) = entry.metadata() {
            let mut described = describe(root, path, &metadata);
            described.skip = if entry.path().to_str().is_none() { Some(Skip::Unnameable) } else { described.skip };
            listing.lock().entries.push(described);
        }
        WalkState::Continue
    };
    if scope.is_some() {
        let mut walk = builder.build();
        let mut skipped: Option<PathBuf> = None;
        for found in &mut walk {
            let path = found.as_ref().ok().map(|entry| entry.path().to_owned());
            let is_below_skipped =
                path.as_ref().zip(skipped.as_ref()).is_some_and(|(path, skipped)| path.starts_with(skipped));
            if !is_below_skipped && visit(found) == WalkState::Skip {
                skipped = path;
            }
        }
    } else {
        builder.build_parallel().run(|| Box::new(&visit));
    }
    listing.into_inner()
}

fn note_failure(root: &Path, error: ignore::Error, listing: &mut Listing) -> WalkState {
    match (&error, error.io_error().map(std::io::Error::kind)) {
        (_, Some(std::io::ErrorKind::NotFound)) => {}
        (ignore::Error::WithDepth { err, .. }, _) => return note_failure(root, (**err).clone(), listing),
        (ignore::Error::WithPath { path, .. }, Some(kind)) if path.is_dir() && path != root => {
            let skip = Some(Skip::Unreadable(kind.to_string()));
            listing.entries.push(Entry { path: relative(root, path), stamp: 1, size: 0, skip });
        }
        _ => listing.problems.push(error.to_string()),
    }
    WalkState::Continue
}

fn is_submodule(root: &Path, folder: &Path) -> bool {
    folder.ancestors().skip(1).take_while(|parent| parent.starts_with(root)).any(|parent| {
        let registered = fs::read_to_string(parent.join(".gitmodules")).unwrap_or_default();
        let mut settings = registered.lines().filter_map(|line| line.split_once('='));
        settings.any(|(key, value)| key.trim() == "path" && parent.join(value.trim().trim_matches('"')) == folder)
    })
}

fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn describe(root: &Path, path: String, metadata: &Metadata) -> Entry {
    let skip = if metadata.is_symlink() {
        let is_inside = dunce::canonicalize(root.join(&path)).is_ok_and(|target| target.starts_with(root));
        Some(if is_inside { Skip::LinkInside } else { Skip::LinkOutside })
    } else {
        (!metadata.is_file()).then_some(Skip::Special)
    };
    Entry { path, stamp: stamp(metadata), size: metadata.len(), skip }
}

pub fn stamp(metadata: &Metadata) -> u64 {
    let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    let since_epoch = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    #[cfg(unix)]
    let (inode, changed) = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32))
    };
    #[cfg(not(unix))]
    let (inode, changed) = (0, since_epoch);
    let clock_tick = if changed.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    if now.abs_diff(changed) < clock_tick {
        return UNSETTLED;
    }
    let parts = [metadata.len(), since_epoch.as_nanos() as u64, changed.as_nanos() as u64, inode];
    xxhash_rust::xxh3::xxh3_64(parts.map(u64::to_le_bytes).as_flattened()) | 1
}
