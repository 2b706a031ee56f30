//! The names of symbols: a package, the parts of a file's path, and then what stands around the symbol.
//!
//! Invariant: no two symbols have one name, since no two of a file have the same container, name and ordinal.

use naksh_index::{File, Node};
use naksh_model::{SymbolKind, SymbolRef};
use naksh_resolve::packages::Packages;
use rustc_hash::FxHashMap;
use scip::symbol::format_symbol;
use scip::types::descriptor::Suffix;
use scip::types::{Descriptor, Package, Symbol};

use crate::answers::View;

pub const SCHEME: &str = "nakshastramcp";

pub struct Names<'a> {
    view: View<'a>,
    packages: Packages,
    known: FxHashMap<SymbolRef, Option<String>>,
}

impl<'a> Names<'a> {
    pub fn new(view: View<'a>, packages: Packages) -> Names<'a> {
        Names { view, packages, known: FxHashMap::default() }
    }

    /// `None` for what is in no document.
    pub fn of(&mut self, target: SymbolRef) -> Option<String> {
        if let Some(known) = self.known.get(&target) {
            return known.clone();
        }
        let index = self.view.index;
        let node = index.graph().id(target).map(|id| index.node(id)).filter(|it| it.file.record.language().is_some());
        let name = node.map(|node| {
            format_symbol(Symbol {
                scheme: SCHEME.into(),
                package: Some(self.package_of(node.file)).into(),
                descriptors: descriptors(node),
                ..Symbol::default()
            })
        });
        self.known.insert(target, name.clone());
        name
    }

    fn package_of(&self, file: &File) -> Package {
        let holder = self.packages.holder(file.path(), self.view.system(file));
        let Some(package) = holder.filter(|package| !package.name.is_empty()) else { return Package::default() };
        // The crate does not escape spaces here, as the format asks.
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join("-");
        let manager = package.manager().to_owned();
        Package { manager, name: plain(&package.name), version: plain(&package.version), ..Package::default() }
    }
}

fn descriptor(name: &str, suffix: Suffix) -> Descriptor {
    let name = if name.is_empty() { "<unnamed>" } else { name };
    Descriptor { name: name.into(), suffix: suffix.into(), ..Descriptor::default() }
}

fn descriptors(node: Node) -> Vec<Descriptor> {
    let (Some(symbol), Some(parent)) = (node.symbol, node.parent()) else {
        return node.file.path().split('/').map(|part| descriptor(part, Suffix::Namespace)).collect();
    };
    // A method may be declared apart from its type.
    let around = parent.symbol.map(|_| parent.label()).unwrap_or_default();
    let is_whole = |rest: &&str| around.is_empty() || rest.is_empty() || rest.starts_with('.');
    let (mut all, between) = match symbol.container().strip_prefix(&around).filter(is_whole) {
        Some(rest) => (descriptors(parent), rest),
        None => (descriptors(Node { symbol: None, ..node }), symbol.container()),
    };
    all.extend(between.split('.').filter(|part| !part.is_empty()).map(|part| descriptor(part, Suffix::Type)));
    let suffix = match symbol.kind {
        SymbolKind::File | SymbolKind::Module => Suffix::Namespace,
        SymbolKind::Macro => Suffix::Macro,
        kind if kind.is_callable() => Suffix::Method,
        kind if kind.is_data() => Suffix::Term,
        _ => Suffix::Type,
    };
    let mut own = descriptor(symbol.name(), suffix);
    let repeat = (symbol.ordinal > 0).then(|| format!("+{}", symbol.ordinal));
    match repeat {
        Some(repeat) if suffix == Suffix::Method => own.disambiguator = repeat,
        Some(repeat) => all.push(descriptor(&repeat, Suffix::Meta)),
        None => {}
    }
    all.push(own);
    all
}
