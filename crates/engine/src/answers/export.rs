//! The whole graph as nodes and edges, in an order that depends only on the files.

use std::collections::BTreeMap;

use naksh_index::{Node, Snapshot};
use naksh_model::{LinkKind, Symbol, SymbolKey, SymbolKind, SymbolRef};
use rustc_hash::FxHashMap;
use serde::Serialize;

pub struct Edge {
    pub source: u32,
    pub target: u32,
    pub kind: &'static str,
    pub lines: Vec<u32>,
}

pub struct Export<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
}

pub fn edge_type(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Call => "CALLS",
        LinkKind::Import => "IMPORTS",
        LinkKind::Type => "USES",
        LinkKind::Read | LinkKind::Write => "ACCESSES",
        LinkKind::Extends => "EXTENDS",
        LinkKind::Implements => "IMPLEMENTS",
        LinkKind::MethodOverrides => "METHOD_OVERRIDES",
        LinkKind::MethodImplements => "METHOD_IMPLEMENTS",
        LinkKind::Request => "FETCHES",
    }
}

/// The edge that leads to a symbol from what declares it.
pub fn membership(symbol: &Symbol) -> &'static str {
    match symbol.kind {
        _ if symbol.parent == SymbolKey::FILE => "DEFINES",
        SymbolKind::Method | SymbolKind::Constructor => "HAS_METHOD",
        SymbolKind::Property => "HAS_PROPERTY",
        _ => "DEFINES",
    }
}

impl<'a> Export<'a> {
    pub fn new(index: &'a Snapshot) -> Export<'a> {
        let mut nodes = Vec::new();
        let mut places = FxHashMap::<SymbolRef, u32>::default();
        let mut edges = Vec::new();
        let files = || index.files().filter(|file| file.record.is_indexed());
        for file in files() {
            for symbol in std::iter::once(None).chain(file.symbols().iter().map(Some)) {
                places.insert(file.reference(symbol.map_or(SymbolKey::FILE, |symbol| symbol.key)), nodes.len() as u32);
                nodes.push(Node { file, symbol });
            }
        }
        for file in files() {
            let mut own: BTreeMap<(u32, u32, &str), Vec<u32>> = BTreeMap::new();
            let place = |key| places[&file.reference(key)];
            for symbol in file.symbols() {
                own.insert((place(symbol.parent), place(symbol.key), membership(symbol)), vec![symbol.name_line]);
            }
            for (link, &target) in file.links.proven.iter().filter_map(|link| Some((link, places.get(&link.target)?))) {
                let source = place(link.source);
                let line = if link.line > 0 {
                    link.line
                } else {
                    nodes[source as usize].symbol.map_or(1, |symbol| symbol.name_line)
                };
                let lines = own.entry((source, target, edge_type(link.kind))).or_default();
                if lines.last() != Some(&line) {
                    lines.push(line);
                }
            }
            edges.extend(own.into_iter().map(|((source, target, kind), lines)| Edge { source, target, kind, lines }));
        }
        Export { nodes, edges }
    }

    /// `graph.json`, with one node or edge on each line.
    pub fn write_json(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        #[derive(Serialize)]
        struct ShownNode<'a> {
            id: &'a str,
            name: &'a str,
            kind: SymbolKind,
            file: &'a str,
            start_line: u32,
            end_line: u32,
        }
        #[derive(Serialize)]
        struct ShownEdge<'a> {
            source: &'a str,
            target: &'a str,
            r#type: &'a str,
            confidence: u8,
            lines: &'a [u32],
        }
        let ids: Vec<String> = self.nodes.iter().map(|node| node.id()).collect();
        let separator = |index: usize| if index == 0 { "\n" } else { ",\n" };
        write!(out, "{{\"version\":1,\"nodes\":[")?;
        for (index, (node, id)) in self.nodes.iter().zip(&ids).enumerate() {
            let (start_line, end_line) = node.lines();
            write!(out, "{}", separator(index))?;
            serde_json::to_writer(
                &mut *out,
                &ShownNode { id, name: node.name(), kind: node.kind(), file: node.file.path(), start_line, end_line },
            )?;
        }
        write!(out, "],\"edges\":[")?;
        for (index, edge) in self.edges.iter().enumerate() {
            let source = &ids[edge.source as usize];
            let target = &ids[edge.target as usize];
            write!(out, "{}", separator(index))?;
            serde_json::to_writer(
                &mut *out,
                &ShownEdge { source, target, r#type: edge.kind, confidence: 1, lines: &edge.lines },
            )?;
        }
        writeln!(out, "]}}")
    }
}
