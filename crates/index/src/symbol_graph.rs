//! The links between symbols in both directions, for questions that walk far.
//!
//! Nothing is built for it: a node's outgoing links are its file's own, and its incoming ones are in the files that a
//! reverse index names. So a walk costs what it reaches, however large the workspace is.

use std::sync::Arc;

use naksh_model::{LinkKind, Name, Symbol, SymbolKey, SymbolKind, SymbolRef};

use crate::{File, Snapshot};

/// A file or symbol of one snapshot. They sort by path, and then as they stand in their file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    /// Its file's rank.
    file: u32,
    /// Its place among the file's nodes, of which the file itself is the first.
    place: u32,
}

/// A file or symbol in any snapshot that has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    path: Arc<str>,
    key: SymbolKey,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub file: &'a File,
    /// `None` for the file itself.
    pub symbol: Option<&'a Symbol>,
}

/// A link as seen from one of its ends. `line` is in the file that it starts from.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub other: NodeId,
    pub kind: LinkKind,
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct SymbolGraph<'a> {
    index: &'a Snapshot,
}

pub fn is_base(kind: LinkKind) -> bool {
    matches!(kind, LinkKind::Extends | LinkKind::Implements)
}

pub fn is_override(kind: LinkKind) -> bool {
    matches!(kind, LinkKind::MethodOverrides | LinkKind::MethodImplements)
}

impl<'a> SymbolGraph<'a> {
    /// Every node of the workspace, in order.
    pub fn ids(self) -> impl Iterator<Item = NodeId> + use<'a> {
        self.index.files().flat_map(move |file| self.ids_in(file))
    }

    /// A file and its symbols. A skipped file has no node.
    pub fn ids_in(self, file: &File) -> impl Iterator<Item = NodeId> + use<> {
        let count = if file.record.is_indexed() { file.symbol_count() as u32 + 1 } else { 0 };
        let file = self.index.rank(file.id);
        (0..count).map(move |place| NodeId { file, place })
    }

    pub fn node_count(self) -> usize {
        self.index.totals.files + self.index.totals.symbols
    }

    pub fn id(self, reference: SymbolRef) -> Option<NodeId> {
        self.id_in(self.index.file(reference.file)?, reference.key)
    }

    fn id_in(self, file: &File, key: SymbolKey) -> Option<NodeId> {
        let place = if key == SymbolKey::FILE { 0 } else { file.record.outline.place_of(key)? + 1 };
        file.record.is_indexed().then(|| NodeId { file: self.index.rank(file.id), place })
    }

    /// `None` if it is gone.
    pub fn find(self, anchor: &Anchor) -> Option<NodeId> {
        self.id_in(self.index.file_at(&anchor.path)?, anchor.key)
    }

    /// In the order in which they are written.
    pub fn outgoing(self, id: NodeId) -> Vec<Arrow> {
        let node = self.index.node(id);
        let links = node.file.links_from(node.reference().key);
        links
            .filter_map(|link| Some(Arrow { other: self.id(link.target)?, kind: link.kind, line: link.line }))
            .collect()
    }

    /// By path, and then in the order in which they are written.
    pub fn incoming(self, id: NodeId) -> Vec<Arrow> {
        let mut arrows = Vec::new();
        for (file, link) in self.index.links_to(self.index.node(id).reference()) {
            arrows.extend(self.id_in(file, link.source).map(|other| Arrow { other, kind: link.kind, line: link.line }));
        }
        arrows
    }

    /// The undecided uses of a name, each from the node that holds it. Ordered like incoming links.
    pub fn undecided(self, name: &str) -> Vec<Arrow> {
        let name = Name::of(name);
        let mut arrows = Vec::new();
        for file in self.index.files_in_doubt_of(name) {
            for mention in file.undecided_named(name) {
                let source = self.id_in(file, mention.source);
                arrows.extend(source.map(|other| Arrow { other, kind: mention.kind, line: mention.line }));
            }
        }
        arrows
    }

    /// The file of each undecided use of a name, in no useful order, for a caller that needs only the first few.
    pub fn holders_of_undecided(self, name: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        let name = Name::of(name);
        let files = self.index.any_files_in_doubt_of(name);
        files.flat_map(move |file| file.undecided_named(name).map(move |_| file))
    }

    /// The methods that `method` overrides or implements, at any remove.
    pub fn overridden(self, method: NodeId) -> Vec<NodeId> {
        let mut found = vec![method];
        let mut next = 0;
        while let Some(node) = found.get(next).map(|&id| self.index.node(id)) {
            let links = node.file.links_from(node.reference().key).filter(|link| is_override(link.kind));
            for base in links.filter_map(|link| self.id(link.target)) {
                if !found.contains(&base) {
                    found.push(base);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }
}

impl NodeId {
    /// The symbol at `place` in the outline of this node's file.
    pub fn beside(self, place: u32) -> NodeId {
        NodeId { file: self.file, place: place + 1 }
    }
}

impl Snapshot {
    pub fn graph(&self) -> SymbolGraph<'_> {
        SymbolGraph { index: self }
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        let file = self.file_ranked(id.file).expect("the id is of this snapshot");
        Node { file, symbol: id.place.checked_sub(1).map(|place| &file.symbols()[place as usize]) }
    }
}

impl<'a> Node<'a> {
    pub fn id(self) -> String {
        self.symbol
            .map_or_else(|| self.file.path().to_owned(), |symbol| format!("{}:{}", self.file.path(), symbol.path()))
    }

    pub fn name(self) -> &'a str {
        self.symbol.map_or_else(|| self.file.path().rsplit('/').next().unwrap_or_default(), |symbol| symbol.name())
    }

    /// With its container, and without the number of an overload.
    pub fn label(self) -> String {
        match self.symbol.filter(|symbol| !symbol.container().is_empty()) {
            Some(symbol) => format!("{}.{}", symbol.container(), symbol.name()),
            None => self.name().to_owned(),
        }
    }

    pub fn kind(self) -> SymbolKind {
        self.symbol.map_or(SymbolKind::File, |symbol| symbol.kind)
    }

    pub fn lines(self) -> (u32, u32) {
        self.symbol.map_or((1, self.file.record.lines.max(1)), |symbol| (symbol.start_line, symbol.end_line))
    }

    pub fn reference(self) -> SymbolRef {
        self.file.reference(self.symbol.map_or(SymbolKey::FILE, |symbol| symbol.key))
    }

    pub fn anchor(self) -> Anchor {
        Anchor { path: self.file.record.path.clone(), key: self.reference().key }
    }

    /// The symbol that declares it, else its file.
    pub fn parent(self) -> Option<Node<'a>> {
        self.symbol.map(|symbol| Node { file: self.file, symbol: self.file.record.outline.get(symbol.parent) })
    }

    /// Whether it is public, and so is all that holds it.
    pub fn is_exported(self) -> bool {
        std::iter::successors(Some(self), |node| node.parent())
            .all(|node| node.symbol.is_none_or(|symbol| symbol.is_public))
    }
}
