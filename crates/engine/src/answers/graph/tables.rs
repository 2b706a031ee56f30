//! The graph as CSV files in GitNexus's schema, for the Cypher engine to load. Lines count from 0 there.
//!
//! A node table is `<Label>.csv`, and the edges between two of them are `<From>-<To>.csv`.
//!
//! Invariant: an engine that holds the last tables, deletes what `removed` names with its edges, and adds these rows,
//! holds what a whole load would give. So an edit sends its files' nodes, and the edges out of them and into them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use naksh_api::{self as api, requests};
use naksh_index::{File, Node, NodeId};
use naksh_insight::Flows;
use naksh_model::{LinkKind, SymbolKey, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::context::doc;
use crate::answers::export::{edge_type, membership};
use crate::answers::{LineReader, Reply, View};
use crate::{Error, Result};

const CONTENT_BYTES: usize = 5000;
/// With more changed files than this, and more than a quarter of all, loading everything is quicker.
const FEW_FILES: usize = 20;

/// What the last tables held.
#[derive(Default)]
pub struct Exported {
    serial: usize,
    epoch: i64,
    files: FxHashMap<Arc<str>, Stamp>,
    folders: BTreeSet<String>,
    /// A hash of the rows of each part that is sent whole or not at all.
    communities: Option<u64>,
    processes: Option<u64>,
    community_count: usize,
}

/// While it stays the same, so do a file's nodes and the edges out of them.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    text: u64,
    shape: u64,
    community: Option<usize>,
}

#[derive(Default)]
struct Tables(BTreeMap<String, csv::Writer<Vec<u8>>>);

/// A node's table and id.
type End = (&'static str, String);

impl Tables {
    fn row(&mut self, table: &str, cells: &[&dyn ToString]) {
        let open = || csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
        let writer = self.0.entry(table.to_owned()).or_insert_with(open);
        let cells = cells.iter().map(|cell| cell.to_string().replace('\0', ""));
        writer.write_record(cells).expect("a table's rows are equally long");
        writer.flush().expect("it writes to memory");
    }

    fn edge(&mut self, from: &End, to: &End, kind: &str, reason: &str, step: usize) {
        self.row(&format!("{}-{}", from.0, to.0), &[&from.1, &to.1, &kind, &1.0, &reason, &step]);
    }

    fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for (name, rows) in &self.0 {
            hasher.update(name.as_bytes());
            hasher.update(rows.get_ref());
        }
        hasher.digest()
    }
}

fn label(kind: SymbolKind) -> &'static str {
    use SymbolKind::*;
    match kind {
        File => "File",
        Module => "Module",
        Class => "Class",
        Interface => "Interface",
        Struct => "Struct",
        Enum => "Enum",
        Trait => "Trait",
        Type => "TypeAlias",
        Function => "Function",
        Method => "Method",
        Constructor => "Constructor",
        Property => "Property",
        Constant => "Const",
        Variable => "Variable",
        Macro => "Macro",
    }
}

fn list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| item.replace([',', '[', ']', '{', '}', '\'', '"'], ""))
            .collect::<Vec<_>>()
            .join(",")
    )
}

fn end(node: Node) -> End {
    (label(node.kind()), node.id())
}

fn community(place: usize) -> End {
    ("Community", format!("community-{}", place + 1))
}

pub fn answer(view: View, arguments: requests::WriteTables) -> Result<Reply<api::WrittenTables>> {
    let folder = Path::new(&arguments.folder);
    let mut exported = view.workspace.exported.lock();
    let files: Vec<&File> = view.index.files().filter(|file| file.record.is_indexed()).collect();
    let stamp =
        |file: &File| Stamp { text: file.record.hash, shape: file.shape(), community: view.clusters().place_of(file) };
    let mut now = Exported {
        serial: exported.serial + 1,
        epoch: view.index.version.epoch,
        files: files.iter().map(|file| (file.record.path.clone(), stamp(file))).collect(),
        folders: folders_of(&files),
        community_count: view.clusters().all.len(),
        ..Exported::default()
    };
    let differing = |one: &Exported, other: &Exported| -> BTreeSet<Arc<str>> {
        let files = one.files.iter().filter(|(path, stamp)| other.files.get(*path) != Some(stamp));
        files.map(|(path, _)| path.clone()).collect()
    };
    let is_patch = arguments.since == Some(exported.serial)
        && exported.epoch == now.epoch
        && differing(&exported, &now).len() <= FEW_FILES.max(files.len() / 4);
    let nothing = Exported::default();
    let held = if is_patch { &*exported } else { &nothing };

    let mut tables = Tables::default();
    let sent: Vec<&File> = differing(&now, held).iter().filter_map(|path| view.index.file_at(path)).collect();
    add_files(view, &mut tables, &sent);
    if is_patch {
        add_edges_into(view, &mut tables, &sent);
    }
    for path in now.folders.difference(&held.folders) {
        tables.row("Folder", &[path, &path.rsplit('/').next().unwrap_or(path), path]);
        if let Some((parent, _)) = path.rsplit_once('/') {
            tables.edge(&("Folder", parent.to_owned()), &("Folder", path.clone()), "CONTAINS", "", 0);
        }
    }
    let communities = communities(view);
    now.communities = Some(communities.hash());
    if now.communities != held.communities {
        tables.0.extend(communities.0);
    }
    let processes = processes(view, None);
    now.processes = Some(processes.hash());
    let renews_processes = now.processes != held.processes;
    tables.0.extend(if renews_processes { processes.0 } else { self::processes(view, Some(&sent)).0 });

    let written =
        tables.0.iter().try_for_each(|(name, rows)| std::fs::write(folder.join(format!("{name}.csv")), rows.get_ref()));
    written.map_err(|error| {
        Error::new(format!("The tables for Cypher could not be written: {error}."), "Free some disk space.")
    })?;
    let removed = is_patch.then(|| api::Removed {
        files: differing(held, &now).iter().map(|path| path.to_string()).collect(),
        folders: held.folders.difference(&now.folders).cloned().collect(),
        communities: (now.community_count..held.community_count).map(|gone| community(gone).1).collect(),
        processes: renews_processes,
    });
    let fields = api::WrittenTables { tables: tables.0.into_keys().collect(), serial: now.serial, removed };
    *exported = now;
    Ok(Reply::Fields(fields))
}

fn folders_of(files: &[&File]) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    for file in files {
        let around = naksh_resolve::paths::ancestors(file.path());
        for folder in around.take_while(|folder| !folder.is_empty()) {
            if folders.contains(folder) {
                break;
            }
            folders.insert(folder.to_owned());
        }
    }
    folders
}

/// The edges that some links give, each once.
#[derive(Default)]
struct Edges(BTreeSet<(NodeId, NodeId, &'static str, &'static str)>);

impl Edges {
    fn add(&mut self, view: View, from: NodeId, to: NodeId, kind: LinkKind) {
        let reason = match kind {
            LinkKind::Read => "read",
            LinkKind::Write => "write",
            _ => "",
        };
        if kind != LinkKind::Import {
            self.0.insert((from, to, edge_type(kind), reason));
            return;
        }
        // There, imports lead from file to file.
        let file_of = |id| view.node_id(view.index.node(id).file, SymbolKey::FILE);
        if let Some((from, to)) = file_of(from).zip(file_of(to)).filter(|(from, to)| from != to) {
            self.0.insert((from, to, edge_type(kind), reason));
        }
    }

    fn write(self, view: View, tables: &mut Tables) {
        for (from, to, kind, reason) in self.0 {
            tables.edge(&end(view.index.node(from)), &end(view.index.node(to)), kind, reason, 0);
        }
    }
}

/// Their nodes, and the edges out of those.
fn add_files(view: View, tables: &mut Tables, files: &[&File]) {
    let graph = view.index.graph();
    let mut lines = LineReader::new(view);
    for &file in files {
        let community = view.clusters().place_of(file).map(community);
        let mut edges = Edges::default();
        for id in graph.ids_in(file) {
            let node = view.index.node(id);
            let own = end(node);
            add_node(tables, &mut lines, node, &own.1);
            if let Some((symbol, parent)) = node.symbol.zip(node.parent()) {
                tables.edge(&end(parent), &own, membership(symbol), "", 0);
                if let Some(community) = &community {
                    tables.edge(&own, community, "MEMBER_OF", "", 0);
                }
            } else if !file.folder().is_empty() {
                tables.edge(&("Folder", file.folder().to_owned()), &own, "CONTAINS", "", 0);
            }
            for arrow in graph.outgoing(id) {
                edges.add(view, id, arrow.other, arrow.kind);
            }
        }
        edges.write(view, tables);
    }
}

/// Those from other files, which went with the nodes that they led to.
fn add_edges_into(view: View, tables: &mut Tables, files: &[&File]) {
    let graph = view.index.graph();
    let inside: FxHashSet<_> = files.iter().map(|file| file.id).collect();
    let mut edges = Edges::default();
    for id in files.iter().flat_map(|file| graph.ids_in(file)) {
        for arrow in graph.incoming(id) {
            if !inside.contains(&view.index.node(arrow.other).file.id) {
                edges.add(view, arrow.other, id, arrow.kind);
            }
        }
    }
    edges.write(view, tables);
}

fn communities(view: View) -> Tables {
    let mut tables = Tables::default();
    for (place, cluster) in view.clusters().all.iter().enumerate() {
        let files = cluster.files.iter().filter_map(|path| view.index.file_at(path));
        let keywords = list(files.map(File::stem).take(5));
        tables.row(
            "Community",
            &[&community(place).1, &cluster.name, &cluster.name, &cluster.cohesion, &cluster.symbols, &keywords],
        );
    }
    tables
}

/// Routes and processes with their edges, or only the edges from some `files` to them.
fn processes(view: View, files: Option<&[&File]>) -> Tables {
    let graph = view.index.graph();
    let only: Option<FxHashSet<_>> = files.map(|files| files.iter().map(|file| file.id).collect());
    let is_sent = |node: Node| only.as_ref().is_none_or(|only| only.contains(&node.file.id));
    let mut tables = Tables::default();
    let mut routes: FxHashMap<(NodeId, String), End> = FxHashMap::default();
    for (place, route) in view.routes().iter().enumerate() {
        let (Some(within), Some(handler)) = (graph.id(route.within), graph.id(route.handler.unwrap_or(route.within)))
        else {
            continue;
        };
        let own = ("Route", format!("route-{}", place + 1));
        if only.is_none() {
            tables.row("Route", &[&own.1, &route.path, &view.index.node(within).file.path(), &route.method, &"[]"]);
        }
        if is_sent(view.index.node(handler)) {
            tables.edge(&end(view.index.node(handler)), &own, "HANDLES_ROUTE", &route.framework, 0);
        }
        routes.insert((handler, route.label()), own);
    }
    for (place, flow) in view.flows().all.iter().enumerate() {
        let ids = flow.steps_in(view.index);
        if ids.len() < flow.steps.len() {
            continue;
        }
        let steps: Vec<Node> = ids.iter().map(|&id| view.index.node(id)).collect();
        let own = ("Process", Flows::id(place));
        for (&node, step) in steps.iter().zip(1..).filter(|(node, _)| is_sent(**node)) {
            tables.edge(&end(node), &own, "STEP_IN_PROCESS", "", step);
        }
        if is_sent(steps[0]) {
            tables.edge(&end(steps[0]), &own, "ENTRY_POINT_OF", "", 0);
        }
        if only.is_some() {
            continue;
        }
        let crossed = steps.iter().filter_map(|step| view.clusters().place_of(step.file));
        let crossed: BTreeSet<String> = crossed.map(|place| community(place).1).collect();
        tables.row(
            "Process",
            &[
                &own.1,
                &flow.label,
                &flow.label,
                &flow.process_type(),
                &steps.len(),
                &list(crossed.iter().map(String::as_str)),
                &steps[0].id(),
                &steps[steps.len() - 1].id(),
            ],
        );
        if let Some(route) = flow.route.clone().and_then(|label| routes.get(&(ids[0], label))) {
            tables.edge(route, &own, "ENTRY_POINT_OF", "", 0);
        }
    }
    tables
}

fn add_node(tables: &mut Tables, lines: &mut LineReader, node: Node, id: &str) {
    let (start, end) = node.lines();
    let content = if node.kind().is_data() {
        lines.line(node.file, start).to_owned()
    } else {
        lines.lines(node.file, start..=end.min(start + 200))
    };
    let content = &content[..content.floor_char_boundary(CONTENT_BYTES)];
    let Some(symbol) = node.symbol else {
        return tables.row("File", &[&id, &node.name(), &node.file.path(), &content]);
    };
    let description = doc(lines, node.file, symbol).unwrap_or_default();
    let written = node.file.record.outline.details(symbol).declared;
    let result = if symbol.kind.is_callable() { written } else { "" };
    let declared = if symbol.kind.is_data() { written } else { "" };
    tables.row(
        label(symbol.kind),
        &[
            &id,
            &symbol.name(),
            &node.file.path(),
            &(start - 1),
            &(end - 1),
            &node.is_exported(),
            &content,
            &description,
            &symbol.parameters,
            &result,
            &declared,
        ],
    );
}
