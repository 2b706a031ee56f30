//! The graph as CSV files in GitNexus's schema, for the Cypher engine to load. Lines count from 0 there.
//!
//! A node table is `<Label>.csv`, and the edges between two of them are `<From>-<To>.csv`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use naksh_model::{LinkKind, SymbolKind};
use serde::Deserialize;
use serde_json::json;

use super::context::{doc, split_signature};
use crate::answers::export::Export;
use crate::answers::{Answer, LineReader, View};
use crate::architecture::Flows;
use crate::index::Node;
use crate::{Error, Result};

const CONTENT_BYTES: usize = 5000;

#[derive(Deserialize)]
pub struct Arguments {
    folder: PathBuf,
}

#[derive(Default)]
struct Tables(BTreeMap<String, String>);

/// A node's table and id.
type End<'a> = (&'a str, &'a str);

impl Tables {
    fn row(&mut self, table: &str, cells: &[&dyn ToString]) {
        let quoted: Vec<String> = cells
            .iter()
            .map(|cell| format!("\"{}\"", cell.to_string().replace('"', "\"\"").replace('\0', "")))
            .collect();
        self.0.entry(table.to_owned()).or_default().extend([quoted.join(",").as_str(), "\n"]);
    }

    fn edge(&mut self, from: End, to: End, kind: &str, reason: &str, step: usize) {
        self.row(&format!("{}-{}", from.0, to.0), &[&from.1, &to.1, &kind, &1.0, &reason, &step]);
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

pub fn answer(view: View, Arguments { folder }: Arguments) -> Result<Answer> {
    let (export, mut tables) = (Export::new(view.index), Tables::default());
    let ids: Vec<String> = export.nodes.iter().map(|node| node.id()).collect();
    let end = |node: u32| (label(export.nodes[node as usize].kind()), ids[node as usize].as_str());
    let community = |place: usize| format!("community-{}", place + 1);
    let (mut lines, mut folders) = (LineReader::new(view), BTreeSet::new());
    for (&node, place) in export.nodes.iter().zip(0..) {
        add_node(&mut tables, &mut lines, node, end(place).1);
        if let Some(cluster) = view.clusters().place_of(node.file.id).filter(|_| node.symbol.is_some()) {
            tables.edge(end(place), ("Community", &community(cluster)), "MEMBER_OF", "", 0);
        } else if node.symbol.is_none() && !node.file.folder().is_empty() {
            tables.edge(("Folder", node.file.folder()), end(place), "CONTAINS", "", 0);
            folders.extend(node.file.path().match_indices('/').map(|(end, _)| &node.file.path()[..end]));
        }
    }
    for path in folders {
        tables.row("Folder", &[&path, &path.rsplit('/').next().unwrap_or(path), &path]);
        path.rsplit_once('/')
            .into_iter()
            .for_each(|(parent, _)| tables.edge(("Folder", parent), ("Folder", path), "CONTAINS", "", 0));
    }
    let mut imports = BTreeSet::new();
    for edge in &export.edges {
        let file_of = |node: u32| export.nodes[node as usize].file.path();
        match edge.kind {
            // There, imports lead from file to file.
            "IMPORTS" => {
                imports.extend(Some((file_of(edge.source), file_of(edge.target))).filter(|(from, to)| from != to))
            }
            "ACCESSES" => {
                let kinds: BTreeSet<LinkKind> = view
                    .index
                    .graph()
                    .outgoing(edge.source)
                    .iter()
                    .filter(|arrow| arrow.other == edge.target)
                    .map(|arrow| arrow.kind)
                    .collect();
                let reasons = [(LinkKind::Read, "read"), (LinkKind::Write, "write")]
                    .into_iter()
                    .filter(|(kind, _)| kinds.contains(kind));
                reasons.for_each(|(_, reason)| tables.edge(end(edge.source), end(edge.target), edge.kind, reason, 0));
            }
            kind => tables.edge(end(edge.source), end(edge.target), kind, "", 0),
        }
    }
    imports.into_iter().for_each(|(from, to)| tables.edge(("File", from), ("File", to), "IMPORTS", "", 0));
    for (place, cluster) in view.clusters().all.iter().enumerate() {
        let keywords =
            list(cluster.files.iter().filter_map(|&file| view.index.file(file)).map(|file| file.stem()).take(5));
        tables.row(
            "Community",
            &[&community(place), &cluster.name, &cluster.name, &cluster.cohesion, &cluster.symbols, &keywords],
        );
    }
    let route_id = |place: usize| format!("route-{}", place + 1);
    for (place, route) in view.routes().iter().enumerate() {
        let Some((within, handler)) =
            view.index.graph().id(route.within).zip(view.index.graph().id(route.handler.unwrap_or(route.within)))
        else {
            continue;
        };
        tables
            .row("Route", &[&route_id(place), &route.path, &view.index.node(within).file.path(), &route.method, &"[]"]);
        tables.edge(end(handler), ("Route", &route_id(place)), "HANDLES_ROUTE", route.framework, 0);
    }
    for (place, flow) in view.flows().all.iter().enumerate() {
        let crossed: BTreeSet<String> = flow
            .steps
            .iter()
            .filter_map(|&step| view.clusters().place_of(view.index.node(step).file.id))
            .map(community)
            .collect();
        let (id, first, last) = (Flows::id(place), end(flow.steps[0]), end(flow.steps[flow.steps.len() - 1]));
        tables.row(
            "Process",
            &[
                &id,
                &flow.label,
                &flow.label,
                &flow.process_type(),
                &flow.steps.len(),
                &list(crossed.iter().map(String::as_str)),
                &first.1,
                &last.1,
            ],
        );
        flow.steps
            .iter()
            .zip(1..)
            .for_each(|(&node, step)| tables.edge(end(node), ("Process", &id), "STEP_IN_PROCESS", "", step));
        tables.edge(first, ("Process", &id), "ENTRY_POINT_OF", "", 0);
        flow.route
            .into_iter()
            .for_each(|route| tables.edge(("Route", &route_id(route)), ("Process", &id), "ENTRY_POINT_OF", "", 0));
    }
    let written = tables.0.iter().try_for_each(|(name, rows)| std::fs::write(folder.join(format!("{name}.csv")), rows));
    written.map_err(|error| {
        Error::new(format!("The tables for Cypher could not be written: {error}."), "Free some disk space.")
    })?;
    Ok(Answer::of(json!({"tables": tables.0.keys().collect::<Vec<_>>()})))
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
    let declared = symbol
        .signature()
        .split('=')
        .next()
        .and_then(|head| head.split_once(':'))
        .map_or("", |(_, written)| written.trim());
    let (result, declared) = if symbol.kind.is_data() {
        ("", declared)
    } else {
        (if symbol.kind.is_callable() { split_signature(symbol).1 } else { "" }, "")
    };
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
