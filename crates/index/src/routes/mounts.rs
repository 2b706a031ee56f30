//! Finds the prefixes under which a router is served.

use naksh_model::{Mount, MountKind, RouterId};
use naksh_resolve::paths;
use rustc_hash::{FxHashMap, FxHashSet};

use super::HttpFile;

/// How many mounts are followed for one route.
const MAX_STEPS: usize = 400;

const UNMOUNTED: &str = "nothing was found that mounts its router, so it may have a prefix or not be served";
const UNFOLLOWED: &str = "a setting that is not followed may change its path";

/// A whole path, and why it may be another.
pub(super) type Placed = (String, Option<&'static str>);

pub(super) struct Mounts<'a> {
    /// Leads from each id of a router to the one that stands for it.
    leaders: FxHashMap<RouterId, RouterId>,
    /// By child, each with the path of its file.
    mounts: FxHashMap<RouterId, Vec<(&'a str, &'a Mount)>>,
    prefixes: FxHashMap<RouterId, &'a str>,
    has_chosen: bool,
    /// The routers that have routes, at any depth.
    filled: FxHashSet<RouterId>,
}

/// The way up from one route.
struct Climb<'a> {
    file: &'a str,
    trail: Vec<RouterId>,
    steps: usize,
    found: Vec<Placed>,
}

impl<'a> Mounts<'a> {
    pub fn new(files: &[HttpFile<'a>]) -> Mounts<'a> {
        let (leaders, mounts, prefixes, filled) = Default::default();
        let mut all = Mounts { leaders, mounts, prefixes, has_chosen: false, filled };
        for &(one, other) in files.iter().flat_map(|file| &file.http.same) {
            let [one, other] = [one, other].map(|router| all.leader(router));
            if one != other {
                all.leaders.insert(one.max(other), one.min(other));
            }
        }
        let mut pending = Vec::new();
        for file in files {
            for mount in &file.http.mounts {
                all.has_chosen |= mount.kind == MountKind::Chosen;
                all.mounts.entry(all.leader(mount.child)).or_default().push((&file.record.path, mount));
            }
            for (router, prefix) in &file.http.prefixes {
                all.prefixes.insert(all.leader(*router), prefix);
            }
            pending.extend(file.http.routes.iter().map(|route| route.router));
        }
        while let Some(router) = pending.pop().map(|router| all.leader(router)) {
            if all.filled.insert(router) {
                pending.extend(all.mounts.get(&router).into_iter().flatten().map(|(_, mount)| mount.parent));
            }
        }
        all
    }

    fn leader(&self, mut router: RouterId) -> RouterId {
        while let Some(&next) = self.leaders.get(&router) {
            router = next;
        }
        router
    }

    pub fn has_routes(&self, router: RouterId) -> bool {
        self.filled.contains(&self.leader(router))
    }

    /// Each whole path of a route that `file` adds to `router`.
    pub fn place(&self, file: &str, router: RouterId, path: &str) -> Vec<Placed> {
        let mut climb = Climb { file, trail: Vec::new(), steps: 0, found: Vec::new() };
        self.climb(&mut climb, router, path, None);
        let mut found = climb.found;
        // A prefix that may be empty says nothing beside the path without it.
        let plain: Vec<String> = found.iter().filter(|it| it.1.is_none()).map(|(path, _)| join("/", path)).collect();
        found.retain(|(path, doubt)| {
            let known = without_holes(path);
            doubt.is_none() && known == *path || !plain.contains(&join("/", &known))
        });
        found
    }

    fn climb(&self, climb: &mut Climb, router: RouterId, path: &str, mut doubt: Option<&'static str>) {
        let router = self.leader(router);
        climb.steps += 1;
        if router == RouterId::ROOT {
            return climb.found.push((path.to_owned(), doubt));
        }
        let own = join(self.prefixes.get(&router).copied().unwrap_or_default(), path);
        let mut mounts = self.mounts.get(&router).cloned().unwrap_or_default();
        climb.trail.push(router);
        mounts.retain(|(_, mount)| !climb.trail.contains(&self.leader(mount.parent)));
        let is_global = |mount: &Mount| matches!(mount.kind, MountKind::Nearest | MountKind::Unfollowed);
        let nearness = |file: &str| paths::closeness(file, climb.file);
        let nearest = mounts.iter().filter(|(_, mount)| is_global(mount)).map(|(file, _)| nearness(file)).max();
        mounts.retain(|(file, mount)| !is_global(mount) || Some(nearness(file)) == nearest);
        if mounts.iter().any(|(_, mount)| mount.kind == MountKind::Unfollowed) {
            doubt = Some(UNFOLLOWED);
            mounts.retain(|(_, mount)| mount.kind != MountKind::Unfollowed);
        }
        let is_weak = |mount: &Mount| matches!(mount.kind, MountKind::Fallback | MountKind::Presumed);
        if mounts.iter().all(|(_, mount)| is_weak(mount)) {
            mounts.truncate(1);
        } else {
            mounts.retain(|(_, mount)| !is_weak(mount));
        }
        if mounts.is_empty() || climb.steps > MAX_STEPS {
            mounts.clear();
            climb.found.push((own.clone(), Some(UNMOUNTED)));
        }
        for (_, mount) in mounts {
            let inner = if mount.kind == MountKind::Replacing { path } else { &own };
            let is_excepted = mount.except.iter().any(|other| other.trim_matches('/') == inner.trim_matches('/'));
            let whole = join(if is_excepted { "" } else { &mount.prefix }, inner);
            let is_doubted = mount.kind == MountKind::Presumed && self.has_chosen;
            self.climb(climb, mount.parent, &whole, if is_doubted { Some(UNMOUNTED) } else { doubt });
        }
        climb.trail.pop();
    }
}

pub(super) fn join(prefix: &str, path: &str) -> String {
    match (prefix, path) {
        (only, "") | ("", only) => only.to_owned(),
        _ => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    }
}

fn without_holes(path: &str) -> String {
    let mut parts = path.split("${");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |known, part| known + part.split_once('}').map_or("", |(_, rest)| rest)).replace("//", "/")
}
