use naksh_api::{self as api, Notes, requests};
use naksh_index::{Content, File};
use naksh_search::Pattern;

use super::place::{self, Place};
use super::show::{kind_name, show_symbol_in_full};
use super::{Reply, View, check_query};
use crate::Result;

pub fn answer(view: View, arguments: requests::FindSymbol) -> Result<Reply<api::FoundSymbols>> {
    let requests::FindSymbol { name, kind, fuzzy } = arguments;
    check_query(&name)?;
    if let Some(place) = Place::read(&name) {
        return place::answer(view, place);
    }
    let kind = kind.map(kind_name);
    let mut found = view.candidates(&name);
    if found.is_empty() {
        let mut installed = view.in_libraries(&name)?;
        installed.retain(|found| kind.as_ref().is_none_or(|kind| kind_name(found.kind()) == *kind));
        if !installed.is_empty() {
            let (symbols, symbols_total) = view.page.of(&installed, 10, |found| found.show(view));
            return Ok(Reply::Fields(api::FoundSymbols {
                miss: None,
                symbols,
                symbols_total,
                ty: None,
                notes: Notes::default(),
            }));
        }
    }
    if fuzzy {
        let exact = found.clone();
        found.extend(
            view.similar(&name)
                .into_iter()
                .filter(|(_, symbol)| !exact.iter().any(|(_, known)| std::ptr::eq(*known, *symbol))),
        );
    }
    if let Some(kind) = kind {
        found.retain(|(_, symbol)| kind_name(symbol.kind) == kind);
    }
    let miss = found.is_empty().then(|| view.not_found(&name));
    let (symbols, symbols_total) =
        view.page.of(&found, 30, |(file, symbol)| show_symbol_in_full(view, file, symbol).into());
    let mut notes = Notes::default();
    view.warn_of_unread(&name, &mut notes);
    if let Some(file) = view.unparsed_holder_of(&name) {
        notes.warn(&format!("{} holds the name but could not be parsed; server_status says why.", file.path()));
    }
    if found.is_empty()
        && let Ok(pattern) = Pattern::literal(name.trim())
    {
        let is_damaged = |file: &File| matches!(file.record.content, Content::Code { has_syntax_errors: true, .. });
        if let Some((file, line, _)) = view.matching_lines(&pattern, &is_damaged).first() {
            notes.warn(&format!("{}:{line} holds the name, in a file that parsed only in part.", file.path()));
        }
    }
    Ok(Reply::Fields(api::FoundSymbols { miss, symbols, symbols_total, ty: None, notes }))
}
