//! The uses behind an edge of the map, or all those of a symbol and its members.

use naksh_api::{self as api, Miss, requests};
use naksh_ide::Site;
use naksh_index::{File, Node};
use naksh_model::{FileId, Link, SymbolRef};
use rustc_hash::FxHashSet;

use super::map::modules_to_draw;
use crate::Result;
use crate::answers::graph::modules;
use crate::answers::locate::Wanted;
use crate::answers::show::show_site;
use crate::answers::{LineReader, Reply, View};

type Links<'a> = Vec<(&'a File, &'a Link)>;

pub fn answer(view: View, arguments: requests::Uses) -> Result<Reply<api::Uses>> {
    let from = arguments.from.as_deref();
    let found = if arguments.between_modules {
        between_modules(view, from.unwrap_or_default(), &arguments.to)
    } else {
        let wanted = Wanted { uid: Some(arguments.to), ..Wanted::default() };
        view.locate_node(&wanted)?.map(|target| into_node(view, from, target))
    };
    let mut links = match found {
        Ok(links) => links,
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    links.sort_by_key(|(file, link)| (file.path(), link.line));
    let mut lines = LineReader::new(view);
    let (uses, uses_total) = view.page.of(&links, 200, |&(file, link)| {
        // A link that no name spells out stands where its symbol does.
        let declared = || file.record.outline.get(link.source).map_or(1, |symbol| symbol.name_line);
        let line = if link.line > 0 { link.line } else { declared() };
        let site = Site { file, line, kind: link.kind, within: link.source, doubt: None };
        let name = view.index.symbol(link.target).map_or("", |(_, symbol)| symbol.name());
        api::Site { guess: link.is_guess.then_some(true), ..show_site(view, &site, name, &mut lines) }
    });
    Ok(Reply::Fields(api::Uses { uses, uses_total }))
}

fn between_modules<'a>(view: View<'a>, from: &str, to: &str) -> std::result::Result<Links<'a>, Miss> {
    let (all, _) = modules_to_draw(view);
    let used: FxHashSet<FileId> = all[modules::find(&all, to)?].files.iter().map(|file| file.id).collect();
    let mut links = Vec::new();
    for &file in &all[modules::find(&all, from)?].files {
        links.extend(file.links.proven.iter().filter(|link| used.contains(&link.target.file)).map(|link| (file, link)));
    }
    Ok(links)
}

/// From outside `target`, and from the file `from` alone if that is given.
fn into_node<'a>(view: View<'a>, from: Option<&str>, target: Node) -> Links<'a> {
    let members: Vec<SymbolRef> = view.with_members(target).iter().map(|&id| view.index.node(id).reference()).collect();
    let inside: FxHashSet<&SymbolRef> = members.iter().collect();
    let mut links: Links = members.iter().flat_map(|&member| view.index.links_to(member)).collect();
    links.retain(|(file, link)| {
        !inside.contains(&file.reference(link.source)) && from.is_none_or(|path| path == file.path())
    });
    links
}
