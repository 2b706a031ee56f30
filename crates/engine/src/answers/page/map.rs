//! One level of the map, with every edge: the modules, or the files of one.

use naksh_api::{self as api, LevelOf, MapNode, requests};
use naksh_index::{File, Node};
use naksh_insight::Module;
use naksh_model::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::answers::graph::modules;
use crate::answers::show::{show_path, unless_empty};
use crate::answers::{Reply, View};

pub fn answer(view: View, arguments: requests::Map) -> Result<Reply<api::Level>> {
    let (all, of) = modules_to_draw(view);
    let placed: FxHashSet<FileId> = all.iter().flat_map(|module| &module.files).map(|file| file.id).collect();
    let unplaced: Vec<&File> =
        view.index.files().filter(|file| file.record.language().is_some() && !placed.contains(&file.id)).collect();
    let level = match arguments.module {
        Some(name) => match modules::find(&all, &name) {
            Ok(place) => of_files(&all[place].files),
            Err(miss) => return Ok(Reply::Miss(miss)),
        },
        // Scripts without functions make no module.
        None if arguments.unplaced || all.is_empty() => of_files(&unplaced),
        None => api::Level { unplaced: unplaced.len(), ..of_modules(&all, of) },
    };
    Ok(Reply::Fields(level))
}

/// The declared modules, or else the clusters, which also stand in while `mikk.json` is broken.
pub(super) fn modules_to_draw(view: View<'_>) -> (Vec<Module<'_>>, LevelOf) {
    match view.modules() {
        Ok(all) if all.iter().any(|module| module.cohesion.is_none()) => (all, LevelOf::DeclaredModules),
        Ok(all) => (all, LevelOf::Clusters),
        Err(error) => {
            view.warn(&format!("{error} Until then, these are the modules that clustering finds."));
            (view.cluster_modules(), LevelOf::Clusters)
        }
    }
}

fn of_modules(all: &[Module], of: LevelOf) -> api::Level {
    let mut nodes = Vec::new();
    let mut edges = Vec::new();
    for (from, module) in all.iter().enumerate() {
        nodes.push(MapNode {
            id: module.name.clone(),
            label: module.name.clone(),
            symbols: module.symbols(),
            description: module.description.as_deref().and_then(unless_empty),
            files: Some(module.files.iter().map(show_path).collect()),
        });
        edges.extend(module.dependencies.iter().map(|&(to, uses)| (from, to, uses)));
    }
    api::Level { of, nodes, edges, unplaced: 0 }
}

fn of_files(files: &[&File]) -> api::Level {
    let places: FxHashMap<FileId, usize> = files.iter().map(|file| file.id).zip(0..).collect();
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    for &file in files {
        *namesakes.entry(Node { file, symbol: None }.name()).or_default() += 1;
    }
    let mut nodes = Vec::new();
    let mut edges = Vec::new();
    for (from, &file) in files.iter().enumerate() {
        let name = Node { file, symbol: None }.name();
        let label = match file.folder().rsplit('/').next() {
            Some(folder) if namesakes[name] > 1 && !folder.is_empty() => format!("{folder}/{name}"),
            _ => name.to_owned(),
        };
        let id = file.path().to_owned();
        nodes.push(MapNode { id, label, symbols: file.symbols().len(), description: None, files: None });
        edges.extend(file.dependencies.iter().filter_map(|(target, uses)| Some((from, *places.get(target)?, *uses))));
    }
    api::Level { of: LevelOf::Files, nodes, edges, unplaced: 0 }
}
