//! One file as a document: its symbols, their definitions, and its proven uses.
//!
//! Invariant: positions come from the text as it is, and all wording from the text whose secrets are masked.

use std::collections::BTreeMap;

use naksh_index::{File, Node, Role};
use naksh_model::{Facts, Flags, LinkKind, Span, Symbol, SymbolKey, SymbolKind};
use protobuf::Enum;
use rustc_hash::FxHashSet;
use scip::types::symbol_information::Kind;
use scip::types::{Document, Language, PositionEncoding, Relationship, Signature, SymbolInformation, SymbolRole};

use super::bases::Bases;
use super::names::Names;
use super::positions::Positions;
use crate::answers::View;
use crate::answers::graph::context::whole_doc;

/// The roles and the enclosing range of each symbol at each place.
type Marks = BTreeMap<(Span, String), (SymbolRole, Option<Span>)>;

pub fn of(view: View, bases: &Bases, names: &mut Names, file: &File, facts: &Facts, text: String) -> Document {
    let positions = Positions::new(&text);
    let masked = view.workspace.masked(file, text);
    let language = view.language(file).map_or(String::new(), |language| language_name(&language.name));

    let mut marks = Marks::new();
    mark_definitions(view, names, file, facts, &mut marks, |line| {
        let start = positions.start_of(line);
        let rest = masked.get(start as usize..).unwrap_or_default();
        start + (rest.len() - rest.trim_start().len()) as u32
    });
    if let Some(name) = names.of(file.reference(SymbolKey::FILE)) {
        marks.insert((Span::default(), name), (SymbolRole::Definition, Some(Span::from(0..masked.len()))));
    }
    mark_uses(names, file, &mut marks);
    let in_test = if file.record.role == Role::Test { SymbolRole::Test.value() } else { 0 };
    let occurrences = marks
        .into_iter()
        .map(|((span, name), (role, around))| positions.occurrence(name, role.value() | in_test, span, around));

    let lines: Vec<&str> = masked.lines().collect();
    let nodes = std::iter::once(None).chain(file.symbols().iter().map(Some)).map(|symbol| Node { file, symbol });
    Document {
        relative_path: file.path().to_owned(),
        position_encoding: PositionEncoding::UTF16CodeUnitOffsetFromLineStart.into(),
        occurrences: occurrences.collect(),
        symbols: nodes.filter_map(|node| information(bases, names, node, &language, &lines)).collect(),
        language,
        ..Document::default()
    }
}

/// `first_word_of` gives the byte at which a line's text begins.
fn mark_definitions(
    view: View,
    names: &mut Names,
    file: &File,
    facts: &Facts,
    marks: &mut Marks,
    first_word_of: impl Fn(u32) -> u32,
) {
    let has_prototypes = view.language(file).is_some_and(|language| language.conventions().has_prototypes);
    let mut defined = FxHashSet::default();
    for def in &facts.defs {
        let Some(symbol) = def.symbol.and_then(|key| file.record.outline.get(key)) else { continue };
        let Some(name) = names.of(file.reference(symbol.key)) else { continue };
        let is_first = defined.insert(symbol.key);
        // A later assignment only writes it.
        if !is_first && symbol.kind.is_data() {
            continue;
        }
        let is_prototype = has_prototypes && symbol.kind.is_callable() && def.flags.contains(Flags::SIGNATURE);
        let role = if is_prototype { SymbolRole::ForwardDefinition } else { SymbolRole::Definition };
        let mut start = def.span.start.min(def.name_span.start);
        if is_first && symbol.doc_line < symbol.start_line {
            start = start.min(first_word_of(symbol.doc_line));
        }
        marks.insert((def.name_span, name), (role, Some(Span::new(start, def.span.end.max(def.name_span.end)))));
    }
}

fn mark_uses(names: &mut Names, file: &File, marks: &mut Marks) {
    let mut modules_named = FxHashSet::default();
    for link in file.links.proven.iter().filter(|link| link.line > 0 && link.length > 0 && !link.is_guess) {
        // An import of a package leads to each of its files.
        if link.target.key == SymbolKey::FILE && !modules_named.insert(link.at) {
            continue;
        }
        let role = match link.kind {
            LinkKind::Import => SymbolRole::Import,
            LinkKind::Write => SymbolRole::WriteAccess,
            _ => SymbolRole::ReadAccess,
        };
        if let Some(name) = names.of(link.target) {
            marks.entry((link.span(), name)).or_insert((role, None));
        }
    }
}

fn information(
    bases: &Bases,
    names: &mut Names,
    node: Node,
    language: &str,
    lines: &[&str],
) -> Option<SymbolInformation> {
    let mut information = SymbolInformation {
        symbol: names.of(node.reference())?,
        display_name: node.name().to_owned(),
        kind: node.symbol.map_or(Kind::File, kind_of).into(),
        ..SymbolInformation::default()
    };
    let Some(symbol) = node.symbol else { return Some(information) };
    let doc = whole_doc(node.file.path(), symbol, |wanted| {
        let lines = wanted.filter_map(|line| lines.get((line as usize).checked_sub(1)?).copied());
        lines.collect::<Vec<_>>().join("\n")
    });
    information.documentation.extend(doc.map(|doc| doc.trim().to_owned()).filter(|doc| !doc.is_empty()));
    if !symbol.signature().is_empty() {
        let signature =
            Signature { language: language.into(), text: symbol.signature().into(), ..Signature::default() };
        information.signature_documentation = Some(signature).into();
    }
    // The uses of a method may run its overrides, while those of a type say nothing of the derived ones.
    let is_reference = symbol.kind.is_callable() || symbol.kind.is_data();
    let relate = |symbol| Relationship { symbol, is_implementation: true, is_reference, ..Relationship::default() };
    information.relationships.extend(bases.of(node.reference()).into_iter().filter_map(|it| names.of(it)).map(relate));
    Some(information)
}

fn kind_of(symbol: &Symbol) -> Kind {
    match symbol.kind {
        SymbolKind::File => Kind::File,
        SymbolKind::Module => Kind::Module,
        SymbolKind::Class => Kind::Class,
        SymbolKind::Interface => Kind::Interface,
        SymbolKind::Struct => Kind::Struct,
        SymbolKind::Enum => Kind::Enum,
        SymbolKind::Trait => Kind::Trait,
        SymbolKind::Type => Kind::TypeAlias,
        SymbolKind::Function => Kind::Function,
        SymbolKind::Method => Kind::Method,
        SymbolKind::Constructor => Kind::Constructor,
        SymbolKind::Property => Kind::Property,
        SymbolKind::Constant => Kind::Constant,
        SymbolKind::Variable => Kind::Variable,
        SymbolKind::Macro => Kind::Macro,
    }
}

/// As the format spells it, if it knows it.
fn language_name(ours: &str) -> String {
    let ours = if ours == "tsx" { "TypeScriptReact" } else { ours };
    let mut known = Language::VALUES.iter().map(|language| format!("{language:?}"));
    known.find(|name| name.eq_ignore_ascii_case(ours)).unwrap_or_else(|| ours.to_owned())
}
