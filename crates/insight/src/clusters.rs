//! Modules: communities of source files that use each other and stand near each other.
//!
//! Clustering symbols by their calls alone gives one cluster for each large file, and one around each popular helper.
//! So files are the nodes, every file has the same say, and folders are nodes too, which draw their contents together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naksh_index::{File, Role, Snapshot};
use naksh_model::{FileId, LinkKind};
use naksh_resolve::paths;
use rustc_hash::FxHashMap;

/// How strongly a file is drawn to its folder. All its dependencies together weigh 1.
const FOLDER_PULL: f64 = 1.5;
const PARENT_PULL: f64 = 0.6;
const LARGE_SYMBOLS: usize = 10_000;
/// The share of a cluster's files that a folder must hold to name it.
const NAMING_SHARE: f64 = 0.6;

pub struct Cluster {
    pub name: String,
    /// The most depended on first.
    pub files: Vec<Arc<str>>,
    pub symbols: usize,
    /// The share of its members' calls and base types that stay inside.
    pub cohesion: f64,
    /// The other clusters that it uses, by place, each with the number of uses. The most used first.
    pub dependencies: Vec<(usize, u32)>,
}

#[derive(Default)]
pub struct Clusters {
    /// The largest first.
    pub all: Vec<Cluster>,
    places: FxHashMap<Arc<str>, usize>,
}

impl Clusters {
    pub(crate) fn new(index: &Snapshot) -> Clusters {
        let code = || index.files().filter(|file| file.symbol_count() > 0 || !file.dependencies.is_empty());
        let has_source = code().any(|file| file.record.role == Role::Source);
        let files: Vec<&File> = code().filter(|file| file.record.role == Role::Source || !has_source).collect();
        let mut groups: BTreeMap<u32, Vec<&File>> = BTreeMap::new();
        communities(index, &files)
            .into_iter()
            .zip(&files)
            .for_each(|(group, file)| groups.entry(group).or_default().push(file));
        let symbols = |files: &[&File]| files.iter().map(|file| file.symbol_count()).sum::<usize>();
        let mut groups: Vec<Vec<&File>> = groups.into_values().filter(|files| symbols(files) > 0).collect();
        groups.sort_by_key(|files| Reverse(symbols(files)));

        let mut clusters = Clusters::default();
        let root = main_folder(&files, "", 0.9);
        let all = files;
        for (place, mut files) in groups.into_iter().enumerate() {
            files.sort_by_cached_key(|file| {
                Reverse((index.dependents(file.id).count() + 1) * (file.symbol_count() + 1).ilog2() as usize)
            });
            clusters.places.extend(files.iter().map(|file| (file.record.path.clone(), place)));
            let name = names(&files, &all, root)
                .find(|name| clusters.all.iter().all(|other| other.name != *name))
                .unwrap_or_default();
            let symbols = symbols(&files);
            let files = files.iter().map(|file| file.record.path.clone()).collect();
            clusters.all.push(Cluster { name, files, symbols, cohesion: 1.0, dependencies: Vec::new() });
        }
        clusters.measure(index, &all);
        clusters
    }

    /// Works out each cluster's cohesion and dependencies.
    fn measure(&mut self, index: &Snapshot, files: &[&File]) {
        let places: FxHashMap<FileId, usize> =
            files.iter().filter_map(|file| Some((file.id, self.place_of(file)?))).collect();
        let mut uses = BTreeMap::<(usize, usize), u32>::new();
        // The ends of calls and of links to bases that lie in each cluster, and those whose other end does too.
        let mut ends = vec![0.0; self.all.len()];
        let mut inner_ends = vec![0.0; self.all.len()];
        let mut count = |file: &File| {
            let Some(&from) = places.get(&file.id) else { return };
            for link in &file.links.proven {
                let Some(&to) = places.get(&link.target.file) else { continue };
                if from != to {
                    *uses.entry((from, to)).or_default() += 1;
                }
                if matches!(link.kind, LinkKind::Call | LinkKind::Extends | LinkKind::Implements) {
                    for end in [from, to] {
                        ends[end] += 1.0;
                        inner_ends[end] += f64::from(from == to);
                    }
                }
            }
        };
        index.for_each_batch(|_, files| files.into_iter().for_each(&mut count));
        for ((from, to), count) in uses {
            self.all[from].dependencies.push((to, count));
        }
        for (cluster, (inside, all)) in self.all.iter_mut().zip(inner_ends.into_iter().zip(ends)) {
            cluster.cohesion = if all > 0.0 { (inside / all * 100.0f64).round() / 100.0 } else { 1.0 };
            cluster.dependencies.sort_by_key(|&(_, count)| Reverse(count));
        }
    }

    pub fn place_of(&self, file: &File) -> Option<usize> {
        self.places.get(file.path()).copied()
    }

    pub fn of(&self, file: &File) -> Option<&Cluster> {
        self.place_of(file).map(|place| &self.all[place])
    }
}

/// Each file's community.
fn communities(index: &Snapshot, files: &[&File]) -> Vec<u32> {
    let nodes: FxHashMap<FileId, u32> = files.iter().map(|file| file.id).zip(0..).collect();
    let mut sizes: BTreeMap<&str, f64> = BTreeMap::new();
    for file in files {
        let around = paths::ancestors(file.path());
        around.for_each(|folder| *sizes.entry(folder).or_default() += 1.0);
    }
    let folders: FxHashMap<&str, u32> = sizes.keys().copied().zip(files.len() as u32..).collect();
    let mut weights: BTreeMap<(u32, u32), f64> = BTreeMap::new();
    let mut add =
        |one: u32, other: u32, weight| *weights.entry((one.min(other), one.max(other))).or_default() += weight;
    let users: Vec<f64> = files
        .iter()
        .map(|file| index.dependents(file.id).filter(|user| nodes.contains_key(&user.id)).count() as f64)
        .collect();
    for (file, node) in files.iter().zip(0..) {
        // What everything uses says little about where its users belong.
        let pull = |target: u32, count: u32| (f64::from(count) / users[target as usize].max(1.0)).sqrt();
        let mut pulls: Vec<(u32, f64)> = file
            .dependencies
            .iter()
            .filter_map(|&(id, count)| nodes.get(&id).map(|&target| (target, pull(target, count))))
            .collect();
        pulls.sort_by_key(|&(target, _)| target);
        let total = pulls.iter().map(|(_, pull)| pull).sum::<f64>().max(1.0);
        pulls.into_iter().for_each(|(target, pull)| add(node, target, pull / total));
        add(node, folders[file.folder()], FOLDER_PULL);
    }
    for (folder, size) in sizes.iter().filter(|(folder, _)| !folder.is_empty()) {
        add(folders[folder], folders[paths::folder(folder)], PARENT_PULL * size.sqrt());
    }
    let edges: Vec<_> = weights.into_iter().map(|((one, other), weight)| (one, other, weight)).collect();
    let is_large = files.iter().map(|file| file.symbol_count()).sum::<usize>() > LARGE_SYMBOLS;
    let mut communities =
        naksh_graph::communities(files.len() + folders.len(), &edges, if is_large { 2.0 } else { 1.0 });
    communities.truncate(files.len());
    send_shared_home(index, files, &mut communities);
    absorb_strays(files, &mut communities);
    communities
}

/// The folders directly in `folder` that hold any of `files`, with their counts. The fullest first.
fn subfolders<'f>(files: &[&'f File], folder: &str) -> Vec<(&'f str, usize)> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut counts = BTreeMap::<&str, usize>::new();
    for path in files.iter().map(|file| file.path()) {
        if let Some(length) = path.strip_prefix(&prefix).and_then(|rest| rest.find('/')) {
            *counts.entry(&path[..prefix.len() + length]).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// The deepest folder below `from` that holds this share of `files`.
fn main_folder<'f>(files: &[&'f File], from: &'f str, share: f64) -> &'f str {
    match subfolders(files, from).first() {
        Some(&(folder, count)) if count as f64 >= share * files.len() as f64 => main_folder(files, folder, share),
        _ => from,
    }
}

/// Names for a cluster, the best first. `root` is the folder that holds nearly all the source, which goes unsaid.
fn names(files: &[&File], all: &[&File], root: &str) -> impl Iterator<Item = String> + use<> {
    let short = |folder: &str| match folder.strip_prefix(root).and_then(|rest| rest.strip_prefix('/')) {
        Some(rest) => rest.to_owned(),
        None => folder.rsplit('/').next().filter(|_| folder == root).unwrap_or(folder).to_owned(),
    };
    let short = |folder: &str| {
        Some(without_route_marks(&short(folder))).filter(|name| !name.is_empty()).unwrap_or("root".into())
    };
    let folder = main_folder(files, "", NAMING_SHARE);
    // Others know a cluster by the file that they use most, so the name must cover that too.
    let top = files.first().map(|file| file.folder()).filter(|top| top.len() > root.len());
    let folder = top.filter(|top| folder.starts_with(&format!("{top}/"))).unwrap_or(folder);
    let under = |files: &[&File], folder: &str| {
        files
            .iter()
            .filter(|file| {
                folder.is_empty() || file.path().strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
            })
            .count()
    };
    let mut parts = subfolders(files, folder);
    parts
        .iter_mut()
        .for_each(|(part, count)| *part = main_folder(files, part, NAMING_SHARE * *count as f64 / files.len() as f64));
    parts.push((folder, files.iter().filter(|file| file.folder() == folder).count()));
    parts.sort_by_key(|&(_, count)| Reverse(count));
    let main = parts.iter().enumerate().filter(|(place, (_, count))| *place == 0 || count * 5 >= files.len()).take(3);
    let mut by_parts: Vec<String> = main.map(|(_, (part, _))| short(part)).collect();
    by_parts.dedup();
    let by_parts = by_parts.join(" + ");
    // A folder that other clusters share would mislead.
    let name = if under(files, folder) * 2 > under(all, folder) && folder.len() > root.len() {
        short(folder)
    } else {
        by_parts
    };
    let stems: Vec<&str> = files
        .iter()
        .map(|file| file.stem())
        .filter(|stem| !["index", "mod", "lib", "__init__"].contains(stem))
        .take(2)
        .collect();
    let by_files = if stems.is_empty() { name.clone() } else { format!("{name} ({})", stems.join(", ")) };
    let numbered = (1..).map(move |number| if number == 1 { by_files.clone() } else { format!("{by_files} {number}") });
    std::iter::once(name).chain(numbered)
}

/// Folders such as `(main)` and `[userId]` speak to a router, and say nothing of what is in them.
fn without_route_marks(folder: &str) -> String {
    let parts: Vec<&str> = folder.split('/').filter(|part| !part.starts_with(['(', '['])).collect();
    if parts.is_empty() { folder.to_owned() } else { parts.join("/") }
}

/// A file that most clusters use joins the one that has most of its folder. Left with its heaviest user, it would
/// make them all seem to depend on that user.
fn send_shared_home(index: &Snapshot, files: &[&File], groups: &mut [u32]) {
    const FEWEST_USERS: usize = 3;
    let group_of: FxHashMap<FileId, u32> = files.iter().map(|file| file.id).zip(groups.iter().copied()).collect();
    let count = groups.iter().collect::<BTreeSet<_>>().len();
    let mut folders: FxHashMap<&str, BTreeMap<u32, usize>> = FxHashMap::default();
    for (file, &group) in files.iter().zip(groups.iter()) {
        *folders.entry(file.folder()).or_default().entry(group).or_default() += 1;
    }
    for (file, group) in files.iter().zip(groups) {
        let around = &folders[file.folder()];
        let Some((&home, _)) = around.iter().find(|&(_, &size)| size * 2 > around.values().sum()) else { continue };
        if home == *group {
            continue;
        }
        let users: BTreeSet<&u32> = index.dependents(file.id).filter_map(|user| group_of.get(&user.id)).collect();
        if users.len() >= FEWEST_USERS && users.len() * 2 > count {
            *group = home;
        }
    }
}

/// Among many clusters, each of one file joins the one that has most files near it.
fn absorb_strays(files: &[&File], groups: &mut [u32]) {
    const FEW: usize = 12;
    let mut sizes: BTreeMap<u32, usize> = BTreeMap::new();
    for &group in groups.iter() {
        *sizes.entry(group).or_default() += 1;
    }
    if sizes.len() <= FEW {
        return;
    }
    for stray in 0..files.len() {
        if sizes[&groups[stray]] > 1 {
            continue;
        }
        let fullest_in = |folder: &str| {
            let prefix = format!("{folder}/");
            let first = files.partition_point(|file| file.path() < prefix.as_str());
            let near = (first..files.len()).take_while(|&other| files[other].path().starts_with(&prefix));
            let mut counts = BTreeMap::<u32, usize>::new();
            for group in near.map(|other| groups[other]).filter(|group| sizes[group] > 1) {
                *counts.entry(group).or_default() += 1;
            }
            counts.into_iter().max_by_key(|&(_, count)| count)
        };
        let mut around = paths::ancestors(files[stray].path()).take_while(|folder| !folder.is_empty());
        if let Some((host, _)) = around.find_map(fullest_in) {
            groups[stray] = host;
        }
    }
}
