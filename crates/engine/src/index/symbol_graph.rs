//! The links between symbols in both directions, for questions that walk far. Nodes are numbered in path order.

use naksh_model::{FileId, LinkKind, Name, Symbol, SymbolKey, SymbolKind, SymbolRef};
use rustc_hash::FxHashMap;

use super::{File, Snapshot};

pub type NodeId = u32;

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

struct Arrows {
    starts: Vec<u32>,
    arrows: Vec<Arrow>,
}

pub struct SymbolGraph {
    /// Each node's file, and its place among the file's nodes, of which the file itself is the first.
    places: Vec<(FileId, u32)>,
    ids: FxHashMap<SymbolRef, NodeId>,
    outgoing: Arrows,
    incoming: Arrows,
    undecided: FxHashMap<Name, Vec<Arrow>>,
}

pub fn is_override(kind: LinkKind) -> bool {
    matches!(kind, LinkKind::MethodOverrides | LinkKind::MethodImplements)
}

impl Arrows {
    fn new(nodes: usize, all: impl Iterator<Item = (NodeId, Arrow)> + Clone) -> Arrows {
        let mut starts = vec![0u32; nodes + 2];
        all.clone().for_each(|(node, _)| starts[node as usize + 2] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut arrows = vec![Arrow { other: 0, kind: LinkKind::Call, line: 0 }; starts[nodes + 1] as usize];
        for (node, arrow) in all {
            let next = &mut starts[node as usize + 1];
            arrows[*next as usize] = arrow;
            *next += 1;
        }
        Arrows { starts, arrows }
    }

    fn of(&self, node: NodeId) -> &[Arrow] {
        &self.arrows[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

impl SymbolGraph {
    pub(super) fn new(index: &Snapshot) -> SymbolGraph {
        let (mut places, mut ids) = (Vec::new(), FxHashMap::default());
        let files = || index.files().filter(|file| file.record.is_indexed());
        for file in files() {
            for (key, place) in
                std::iter::once(SymbolKey::FILE).chain(file.symbols().iter().map(|symbol| symbol.key)).zip(0..)
            {
                ids.insert(file.reference(key), places.len() as NodeId);
                places.push((file.id, place));
            }
        }
        let (mut links, mut undecided) = (Vec::new(), FxHashMap::<Name, Vec<Arrow>>::default());
        for file in files() {
            links.extend(file.links.proven.iter().filter_map(|link| {
                Some((
                    *ids.get(&file.reference(link.source))?,
                    Arrow { other: *ids.get(&link.target)?, kind: link.kind, line: link.line },
                ))
            }));
            for mention in file.links.undecided.iter().filter(|mention| index.is_defined(mention.name)) {
                let arrow = ids.get(&file.reference(mention.source)).map(|&other| Arrow {
                    other,
                    kind: mention.kind,
                    line: mention.line,
                });
                undecided.entry(mention.name).or_default().extend(arrow);
            }
        }
        let incoming = Arrows::new(
            places.len(),
            links.iter().map(|&(source, arrow)| (arrow.other, Arrow { other: source, ..arrow })),
        );
        SymbolGraph { outgoing: Arrows::new(places.len(), links.iter().copied()), incoming, places, ids, undecided }
    }

    pub fn ids(&self) -> std::ops::Range<NodeId> {
        0..self.places.len() as NodeId
    }

    pub fn id(&self, reference: SymbolRef) -> Option<NodeId> {
        self.ids.get(&reference).copied()
    }

    pub fn outgoing(&self, node: NodeId) -> &[Arrow] {
        self.outgoing.of(node)
    }

    pub fn incoming(&self, node: NodeId) -> &[Arrow] {
        self.incoming.of(node)
    }

    /// The undecided uses of a name, each from the node that holds it.
    pub fn undecided(&self, name: &str) -> &[Arrow] {
        self.undecided.get(&Name::of(name)).map_or(&[], |arrows| arrows)
    }

    /// The methods that `method` overrides or implements, at any remove.
    pub fn overridden(&self, method: NodeId) -> Vec<NodeId> {
        let (mut found, mut next) = (vec![method], 0);
        while let Some(&current) = found.get(next) {
            for arrow in self.outgoing(current).iter().filter(|arrow| is_override(arrow.kind)) {
                found.extend((!found.contains(&arrow.other)).then_some(arrow.other));
            }
            next += 1;
        }
        found.split_off(1)
    }
}

impl Snapshot {
    pub fn node(&self, id: NodeId) -> Node<'_> {
        let (file, place) = self.graph().places[id as usize];
        let file = self.file(file).expect("the graph was made from this snapshot");
        Node { file, symbol: place.checked_sub(1).map(|place| &file.symbols()[place as usize]) }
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
