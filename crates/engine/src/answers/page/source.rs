//! A whole file with its resolved names, and what it was before a change.
//!
//! Invariant: nothing is shown that `read_file` would refuse or mask, of the earlier text either.

use std::cmp::Reverse;

use naksh_api::{self as api, requests};
use naksh_index::{Content, File, Record};
use naksh_libraries::Document;
use naksh_model::{LinkKind, Span, Symbol, SymbolRef};
use naksh_vfs::source;
use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::{earlier_text, hunks};
use crate::Result;
use crate::answers::read_file::refusal;
use crate::answers::show::{show_node_with_id, show_symbol_at, show_symbol_in_full};
use crate::answers::{Reply, View};

/// A text as it is written, and with its secrets masked. Every byte has the same place in both.
struct Masked {
    written: String,
    shown: String,
    is_code: bool,
    lines: Vec<u32>,
}

pub fn answer(view: View, arguments: requests::Source) -> Result<Reply<api::Source>> {
    if view.index.file_at(&arguments.path).is_none()
        && let Some((path, document)) = view.open_library(&arguments.path)
    {
        view.warn("It is an installed library's, so its names are not linked.");
        return Ok(Reply::Fields(of_library(view, path, document)));
    }
    let present = view.confine(&arguments.path)?;
    let path = present.clone().unwrap_or(arguments.path);
    view.check_showable(&path)?;
    let earlier = if arguments.compares { earlier_text(view, &path, arguments.base_ref.as_deref())? } else { None };
    let written = match present {
        Some(_) => source::decode(&view.bytes_to_show(&path)?).map_err(|skip| refusal(&path, skip))?,
        None if earlier.is_some() => String::new(),
        None => return Ok(Reply::Miss(view.no_such_file(&path))),
    };
    let now = Masked::new(view, &path, written);
    let mut fields = api::Source {
        language: language_of(view, &path, &now.written),
        earlier: earlier.map(|earlier| compare(view, &Masked::new(view, &path, earlier), &now)),
        ..api::Source::default()
    };
    if let Some(file) = view.index.file_at(&path) {
        warn_of_gaps(view, file);
        if file.record.hash == Record::hash_of(&now.written) {
            add_names(view, file, &now, &mut fields);
        } else if file.record.is_indexed() {
            view.warn("It has changed since it was indexed, so its names are not linked yet.");
        }
    }
    Ok(Reply::Fields(api::Source { file: path, text: now.shown, masked_lines: now.lines, ..fields }))
}

fn of_library(view: View, path: String, document: Document) -> api::Source {
    let show = |symbol: &Symbol| {
        let id = format!("{path}:{}", symbol.path());
        let identified = api::Identified { definition: show_symbol_at(&path, symbol), signature: None, id };
        api::SourceSymbol { symbol: identified, name_line: symbol.name_line }
    };
    api::Source {
        language: language_of(view, &path, &document.text),
        symbols: document.outline.symbols.iter().map(show).collect(),
        masked_lines: document.secrets.iter().map(|secret| secret.line).collect(),
        text: document.text,
        file: path,
        ..api::Source::default()
    }
}

fn language_of(view: View, path: &str, text: &str) -> Option<String> {
    let catalog = &view.workspace.catalog;
    Some(catalog.languages()[catalog.detect(path, text)?].name.clone())
}

fn warn_of_gaps(view: View, file: &File) {
    match &file.record.content {
        Content::Skipped(skip) => view.warn(&format!("It is not indexed: {skip}.")),
        Content::Unparsed(why) => view.warn(&format!("It gave no symbols: {why}.")),
        Content::Code { has_syntax_errors: true, .. } => {
            let line = file.record.outline.syntax_errors.first().map_or(1, |error| error.start_line);
            view.warn(&format!("It does not parse cleanly from line {line}, so some names may not be linked."));
        }
        Content::Code { .. } | Content::Text => {}
    }
    if file.record.is_garbled {
        view.warn("It is not UTF-8, so \u{FFFD} stands for what could not be read.");
    }
}

fn add_names(view: View, file: &File, text: &Masked, fields: &mut api::Source) {
    for symbol in file.symbols() {
        let name_line = symbol.name_line;
        fields.symbols.push(api::SourceSymbol { symbol: show_symbol_in_full(view, file, symbol), name_line });
    }
    if file.links.proven.is_empty() && file.links.undecided.is_empty() {
        return;
    }
    let units = utf16_places(&text.shown);
    let mut taken = FxHashSet::default();
    // A name is linked once, and not at all inside a secret, which its target would spell out.
    let mut claim = |span: Span| {
        let shown = text.shown.get(span.bytes()).filter(|shown| !shown.is_empty())?;
        let is_free = text.written.get(span.bytes()) == Some(shown) && taken.insert(span.start);
        is_free.then(|| (units[span.start as usize], units[span.end as usize]))
    };
    let mut links: Vec<_> = file.links.proven.iter().filter(|link| link.line > 0).collect();
    links.sort_by_key(|link| (link.at, link.kind != LinkKind::Call));
    let mut places: FxHashMap<SymbolRef, usize> = FxHashMap::default();
    for link in links {
        let Some(target) = view.index.graph().id(link.target) else { continue };
        let Some((start, end)) = claim(link.span()) else { continue };
        let place = *places.entry(link.target).or_insert_with(|| {
            let node = view.index.node(target);
            let signature = node.symbol.map(|symbol| symbol.signature().to_owned());
            fields.targets.push(api::Identified { signature, ..show_node_with_id(node) });
            fields.targets.len() - 1
        });
        fields.links.push((start, end, place, link.is_guess));
    }
    for mention in file.links.undecided.iter().filter(|mention| view.index.is_defined(mention.name)) {
        if let Some((start, end)) = claim(mention.span()) {
            fields.undecided.push((start, end, mention.doubt.explanation().to_owned()));
        }
    }
}

/// For each byte of `text` and for its end, how many UTF-16 units come before.
fn utf16_places(text: &str) -> Vec<usize> {
    let mut places = Vec::with_capacity(text.len() + 1);
    let mut units = 0;
    for character in text.chars() {
        places.extend(std::iter::repeat_n(units, character.len_utf8()));
        units += character.len_utf16();
    }
    places.push(units);
    places
}

fn compare(view: View, was: &Masked, now: &Masked) -> api::Earlier {
    let text = was.without_secrets_of(now);
    let shown = hunks(&text, &now.shown);
    if !now.lines.is_empty() && shown != hunks(&was.written, &now.written) {
        view.warn("Some of what has changed is masked.");
    }
    api::Earlier { text, hunks: shown }
}

impl Masked {
    fn new(view: View, path: &str, written: String) -> Masked {
        let mut shown = written.clone();
        let is_code = view.workspace.catalog.is_only_code(path, &written);
        let secrets = source::mask(&mut shown, is_code);
        Masked { written, shown, is_code, lines: secrets.iter().map(|secret| secret.line).collect() }
    }

    /// Each line of each secret, with what stands for it. The longest first, since one may hold another.
    fn secrets(&self) -> Vec<(&str, &str)> {
        let mut found = Vec::new();
        for finding in naksh_secrets::find(&self.written, self.is_code) {
            let covers = self.shown[finding.bytes.clone()].lines();
            found.extend(self.written[finding.bytes].lines().map(str::trim).zip(covers.map(str::trim)));
        }
        found.retain(|(secret, cover)| secret != cover);
        found.sort_by_key(|(secret, _)| Reverse(secret.len()));
        found
    }

    /// A value may be known for a secret only by what stands around it now, such as its variable's new name.
    fn without_secrets_of(&self, now: &Masked) -> String {
        let secrets = now.secrets();
        let shown_now: FxHashSet<&str> = now.shown.split_inclusive('\n').collect();
        let mut text = String::new();
        for line in self.shown.split_inclusive('\n') {
            let mut line = line.to_owned();
            if !shown_now.contains(line.as_str()) {
                for (secret, cover) in &secrets {
                    line = line.replace(secret, cover);
                }
            }
            text.push_str(&line);
        }
        text
    }
}
