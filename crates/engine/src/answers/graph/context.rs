//! One symbol from all sides.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use naksh_api::{self as api, Lists, Notes, requests};
use naksh_ide::{REQUESTED, Step, sorted};
use naksh_index::{Arrow, File, Node, NodeId, Role};
use naksh_insight::Flows;
use naksh_model::{LinkKind, Symbol};

use crate::Result;
use crate::answers::export::edge_type;
use crate::answers::locate::Wanted;
use crate::answers::show::{show_cluster, show_node, show_signature, show_site};
use crate::answers::{LineReader, Reply, View};

const DOC_CHARS: usize = 600;
pub(in crate::answers) const BODY_CHARS: usize = 6000;

pub fn answer(view: View, arguments: requests::Context) -> Result<Reply<api::Context>> {
    let requests::Context { name, uid, file_path, kind, include_content } = arguments;
    let written = uid.clone().or(name.clone()).unwrap_or_default();
    let node = match view.locate_node(&Wanted { name, uid, file_path, kind })? {
        Ok(node) => node,
        Err(miss @ api::Miss::NotFound(_)) => {
            let installed = view.in_libraries(&written)?;
            return Ok(match &installed[..] {
                [] => Reply::Miss(miss),
                [only] => only.context(view, include_content),
                several => Reply::Miss(view.ambiguous(several, |found| found.identify())),
            });
        }
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    let graph = view.index.graph();
    let Some(id) = graph.id(node.reference()) else { return Ok(Reply::Miss(view.not_found(node.name()))) };
    let members = view.with_members(node);
    let mut lines = LineReader::new(view);
    // A file is used through what it declares, and a class through its constructors.
    let stands_for = |member: &&NodeId| {
        **member == id
            || node.symbol.is_none()
            || view.index.node(**member).kind() == naksh_model::SymbolKind::Constructor
    };
    let is_other = |arrow: &Arrow| node.symbol.is_some() || members.binary_search(&arrow.other).is_err();
    let uses = members.iter().filter(stands_for).flat_map(|&member| graph.incoming(member));
    let sure = |steps: Vec<Step>| steps.into_iter().filter(|it| it.confidence == REQUESTED).map(|it| it.arrow);
    let of_counterparts = view.users_of_counterparts(id).into_iter().filter(|it| it.via.is_none()).map(|it| it.arrow);
    let requests = sure(view.requesters(id, std::iter::empty()));
    let incoming = by_kind(view, uses.filter(is_other).chain(of_counterparts).chain(requests));
    let declared = members.iter().map(|&member| view.index.node(member)).filter(|member| {
        member.reference() != node.reference()
            && (node.symbol.is_some() || member.symbol.is_some_and(|symbol| symbol.container().is_empty()))
    });
    let mut outgoing = by_kind(view, graph.outgoing(id).into_iter().filter(is_other).chain(sure(view.requested(id))));
    add_members(view, &mut outgoing, declared.collect());

    let mut notes = Notes::default();
    let mut possible = None;
    let mut possible_total = None;
    if let Some(symbol) = node.symbol {
        let mut sites = view.undecided_uses(node.file, symbol);
        sites.extend(view.dispatched_uses(node.reference()));
        sites.extend(view.uses_of_counterparts(node.file, symbol).1);
        sites.extend(view.guessed_otherwise(node.file, symbol));
        sites.extend(view.request_sites(node).into_iter().filter(|site| site.doubt.is_some()));
        let (shown, total) = view.page.of(&sorted(sites), 10, |site| show_site(view, site, symbol.name(), &mut lines));
        possible = Some(shown);
        possible_total = total;
        view.warn_of_unread(symbol.name(), &mut notes);
    }
    let (processes, processes_total) = view.page.of(view.flows().through(node), 8, |&(place, step_index)| {
        let flow = &view.flows().all[place];
        api::StepInFlow { id: Flows::id(place), name: flow.label.clone(), step_index, step_count: flow.steps.len() }
    });
    let fields = api::Context {
        status: api::Found::Found,
        symbol: show_subject(view, &mut lines, node),
        incoming,
        outgoing,
        possible,
        possible_total,
        notes,
        processes,
        processes_total,
        cluster: show_cluster(view, node.file),
    };
    Ok(Reply::with_text(fields, include_content.then(|| body(view, &mut lines, node, BODY_CHARS))))
}

fn show_subject(view: View, lines: &mut LineReader, node: Node) -> api::ContextSymbol {
    let mut shown = api::ContextSymbol {
        definition: show_node(node),
        id: node.id(),
        uid: node.id(),
        signature: None,
        doc: None,
        exported: None,
        package: None,
    };
    if let Some(symbol) = node.symbol {
        shown.signature = Some(show_signature(view, node.file, symbol));
        shown.doc = doc(lines, node.file, symbol);
        shown.exported = Some(node.is_exported());
        if let Some(doc) = &shown.doc {
            view.note_shown(node.file, symbol.doc_line..=symbol.end_line, doc);
        }
    }
    shown
}

pub(in crate::answers) fn body(view: View, lines: &mut LineReader, node: Node, room: usize) -> String {
    let (start, end) = node.lines();
    let text = cut_body(view, node.name(), lines.lines(node.file, start..=end), start, room);
    view.note_shown(node.file, start..=end, &text);
    text
}

/// Whole lines, as far as they fit. `text` begins on the line `start`.
pub(in crate::answers) fn cut_body(view: View, name: &str, mut text: String, start: u32, room: usize) -> String {
    if text.len() > room {
        text.truncate(text[..text.floor_char_boundary(room)].rfind('\n').unwrap_or(0));
        let next = start as usize + text.lines().count();
        view.warn(&format!("The body of {name} was cut; read_file gives the rest, from line {next}."));
    }
    text
}

fn by_kind(view: View, arrows: impl Iterator<Item = Arrow>) -> Lists<api::Linked> {
    let mut kinds: BTreeMap<&str, BTreeMap<(bool, NodeId), BTreeSet<u32>>> = BTreeMap::new();
    for arrow in arrows {
        let is_aside = view.index.node(arrow.other).file.record.role != Role::Source;
        let lines = kinds.entry(edge_type(arrow.kind)).or_default().entry((is_aside, arrow.other)).or_default();
        if arrow.line > 0 {
            lines.insert(arrow.line);
        }
    }
    let mut lists = Lists::default();
    for (kind, others) in kinds {
        let page = view.page.of(&Vec::from_iter(others), 30, |((_, other), lines)| api::Linked {
            definition: show_node(view.index.node(*other)),
            lines: (!lines.is_empty()).then(|| lines.iter().copied().collect()),
        });
        lists.add(&kind.to_lowercase(), page);
    }
    lists
}

fn add_members(view: View, lists: &mut Lists<api::Linked>, declared: Vec<Node>) {
    let is_file = declared.iter().any(|member| member.symbol.is_some_and(|symbol| symbol.container().is_empty()));
    let (data, callable): (Vec<Node>, Vec<Node>) = declared.into_iter().partition(|member| member.kind().is_data());
    let mut add = |name: &str, members: &[Node]| {
        if !members.is_empty() {
            lists.add(
                name,
                view.page.of(members, 30, |&member| api::Linked { definition: show_node(member), lines: None }),
            );
        }
    };
    if is_file {
        add("defines", &[callable, data].concat());
    } else {
        add("has_method", &callable);
        add("has_property", &data);
    }
}

/// The comment above a symbol, or the string that opens its body.
pub(in crate::answers) fn doc(lines: &mut LineReader, file: &File, symbol: &Symbol) -> Option<String> {
    doc_in(file.path(), symbol, |wanted| lines.lines(file, wanted))
}

pub(in crate::answers) fn doc_in(
    path: &str,
    symbol: &Symbol,
    lines: impl FnMut(RangeInclusive<u32>) -> String,
) -> Option<String> {
    let plain = whole_doc(path, symbol, lines)?.replace('\n', " ");
    Some(naksh_search::window(&plain, 0, DOC_CHARS)).filter(|doc| !doc.is_empty())
}

/// With its lines, and without the marks of a comment.
pub(in crate::answers) fn whole_doc(
    path: &str,
    symbol: &Symbol,
    mut lines: impl FnMut(RangeInclusive<u32>) -> String,
) -> Option<String> {
    let mut text = lines(symbol.doc_line..=symbol.start_line - 1);
    if text.trim().is_empty() && path.to_lowercase().contains(".py") {
        let body = lines(symbol.name_line..=symbol.end_line.min(symbol.name_line + 60));
        let opening = body.split_once(":\n")?.1.trim_start().trim_start_matches('r');
        let quotes = opening.get(..3).filter(|quotes| ["\"\"\"", "\'\'\'"].contains(quotes))?;
        text = opening[3..].split(quotes).next()?.to_owned();
    }
    let plain = text
        .lines()
        .map(|line| line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '#', '!']).trim())
        .collect::<Vec<_>>()
        .join("\n");
    Some(plain)
}

/// Every function of one name, in Mikk's fields.
pub fn function_detail(view: View, arguments: requests::FunctionDetail) -> Result<Reply<api::FunctionDetails>> {
    crate::answers::check_query(&arguments.name)?;
    let mut found = view.candidates(&arguments.name);
    found.retain(|(_, symbol)| symbol.kind.is_callable());
    if found.is_empty() {
        return Ok(Reply::Miss(view.not_found(&arguments.name)));
    }
    let graph = view.index.graph();
    let room = BODY_CHARS / found.len().min(5);
    let mut lines = LineReader::new(view);
    let mut bodies = Vec::new();
    let (functions, functions_total) = view.page.of(&found, 5, |&(file, symbol)| {
        let node = Node { file, symbol: Some(symbol) };
        let id = view.node_id(file, symbol.key);
        bodies.push(body(view, &mut lines, node, room));
        let details = file.record.outline.details(symbol);
        api::FunctionDetail {
            definition: show_node(node),
            id: node.id(),
            lines: format!("{}-{}", symbol.start_line, symbol.end_line),
            module: show_cluster(view, file),
            params: details.parameters.iter().map(|parameter| parameter.written.to_owned()).collect(),
            return_type: details.declared.to_owned(),
            calls: ends_of_calls(view, id.into_iter().flat_map(|id| graph.outgoing(id))),
            called_by: ends_of_calls(view, id.into_iter().flat_map(|id| graph.incoming(id))),
        }
    });
    Ok(Reply::WithText(api::FunctionDetails { functions, functions_total }, bodies.join("\n\n")))
}

fn ends_of_calls(view: View, arrows: impl Iterator<Item = Arrow>) -> Vec<String> {
    let calls = arrows.filter(|arrow| arrow.kind == LinkKind::Call);
    let ids: BTreeSet<String> = calls.map(|arrow| view.index.node(arrow.other).id()).collect();
    Vec::from_iter(ids)
}
