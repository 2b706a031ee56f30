//! What the name at `file:line:column` means.

use naksh_api::{self as api, Notes};
use naksh_index::{File, Snapshot};
use naksh_model::{DefKind, Span, Symbol, SymbolKey, SymbolKind, Wording};
use naksh_resolve::{Declared, Holder};

use super::show::{show_symbol_at, show_symbol_in_full};
use super::{Reply, View};
use crate::{Error, Result};

const SIGNATURE_CHARS: usize = 140;

/// A path, and a line and a column that count from 1.
pub struct Place<'w>(&'w str, usize, usize);

impl<'w> Place<'w> {
    pub fn read(written: &'w str) -> Option<Place<'w>> {
        let (rest, column) = written.trim().rsplit_once(':')?;
        let (path, line) = rest.rsplit_once(':')?;
        Some(Place(path, line.parse().ok()?, column.parse().ok()?))
    }

    /// The column counts characters.
    fn byte_in(&self, text: &str) -> Result<u32> {
        let Place(path, line, column) = *self;
        let Some(written) = line.checked_sub(1).and_then(|above| text.lines().nth(above)) else {
            let cure = format!("Give a line from 1 to {}.", text.lines().count().max(1));
            return Err(Error::new(format!("{path} has no line {line}."), cure));
        };
        let Some((within, _)) = column.checked_sub(1).and_then(|before| written.char_indices().nth(before)) else {
            let cure = format!("Give a column from 1 to {}.", written.chars().count().max(1));
            return Err(Error::new(format!("Line {line} of {path} has no column {column}."), cure));
        };
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        Ok((start + within) as u32)
    }
}

pub fn answer(view: View, place: Place) -> Result<Reply<api::FoundSymbols>> {
    let Place(path, line, column) = place;
    let path = match view.files_named(path)[..] {
        [] => return Ok(Reply::Miss(view.no_such_file(path))),
        [file] => file.path(),
        _ => return Err(Error::new(format!("Several files end in {path}."), "Give more of its path.")),
    };
    view.workspace.in_sandbox(view.cancel, |index, sandbox| {
        let Some(file) = index.file_at(path).filter(|file| file.record.language().is_some()) else {
            return Err(Error::new(format!("{path} was not read as code."), "Give a place in a source file."));
        };
        let at = place.byte_in(&view.workspace.unmasked_text(file))?;
        let Some(meant) = sandbox.ask(|world, library| naksh_resolve::meant_at(world, library, file.id, at)) else {
            let cause = format!("No name stands at column {column} of {path}:{line}.");
            return Err(Error::new(cause, "Give a column, counted from 1, that lies in a name."));
        };
        let own = meant.definitions.iter().filter_map(|declared| in_workspace(view, index, declared));
        let mut found: Vec<api::FoundSymbol> = own.map(api::FoundSymbol::from).collect();
        found.extend(view.read_declared(&meant.definitions).iter().map(|found| found.show(view)));
        let mut notes = Notes::default();
        match meant.doubt {
            Some(doubt) => notes.warn(&format!("What it means is not decided: {}.", doubt.explanation())),
            None if found.is_empty() => {
                notes.note =
                    Some("It is a package, or belongs to the language or to a library that is not read.".into())
            }
            None => {}
        }
        let ty = meant.ty.map(|mut ty| {
            naksh_vfs::source::mask(&mut ty, true);
            ty
        });
        Ok(Reply::Fields(api::FoundSymbols { miss: None, symbols: found, symbols_total: None, ty, notes }))
    })
}

fn in_workspace(view: View, index: &Snapshot, declared: &Declared) -> Option<api::Identified> {
    let Holder::Workspace(id) = declared.holder else { return None };
    let file: &File = index.file(id)?;
    if declared.symbol == Some(SymbolKey::FILE) {
        return Some(identify_file(file.path(), file.record.lines));
    }
    if let Some(symbol) = declared.symbol.and_then(|key| file.record.outline.get(key)) {
        return Some(show_symbol_in_full(view, file, symbol));
    }
    let kind = match declared.kind {
        kind if kind.is_callable() => SymbolKind::Function,
        DefKind::Generic | DefKind::Type => SymbolKind::Type,
        DefKind::Module => SymbolKind::Module,
        kind if kind.has_members() => SymbolKind::Class,
        _ => SymbolKind::Variable,
    };
    let text = view.workspace.text(file);
    let local = unlisted(&text, declared.name_span, kind)?;
    view.note_shown(file, local.start_line..=local.end_line, local.signature());
    let before = text.get(..declared.name_span.start as usize)?.rsplit('\n').next()?;
    Some(api::Identified {
        definition: show_symbol_at(file.path(), &local),
        signature: Some(local.signature().to_owned()),
        id: format!("{}:{}:{}", file.path(), local.start_line, before.chars().count() + 1),
    })
}

pub fn identify_file(path: &str, lines: u32) -> api::Identified {
    let definition = api::Definition {
        name: naksh_resolve::paths::file_name(path).to_owned(),
        kind: SymbolKind::File,
        file: path.to_owned(),
        start_line: 1,
        end_line: lines.max(1),
        container: None,
    };
    api::Identified { definition, signature: None, id: path.to_owned() }
}

/// A definition that no outline lists, such as a local. Its line is its signature.
pub fn unlisted(text: &str, name: Span, kind: SymbolKind) -> Option<Symbol> {
    let before = text.get(..name.start as usize)?;
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = before.matches('\n').count() as u32 + 1;
    let signature = naksh_search::window(text[start..].lines().next()?, before.len() - start, SIGNATURE_CHARS);
    Some(Symbol::on_line(Wording::new("", text.get(name.bytes())?, &signature), kind, line))
}
