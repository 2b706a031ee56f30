use naksh_api::{self as api, Notes, requests};
use naksh_ide::References;

use super::show::{show_site, show_symbol_in_full};
use super::{LineReader, Reply, View, check_query};
use crate::Result;

pub fn answer(view: View, arguments: requests::FindReferences) -> Result<Reply<api::References>> {
    check_query(&arguments.symbol_name)?;
    let (file, symbol) = match view.locate(&arguments.symbol_name) {
        Ok(found) => found,
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    Ok(Reply::Fields(word(view, show_symbol_in_full(view, file, symbol), view.references(file, symbol))))
}

pub(super) fn word(view: View, symbol: api::Identified, found: References) -> api::References {
    let References { proven, possible, guessed_lines, ruled_out } = found;
    let name = &symbol.definition.name;
    let mut notes = Notes::default();
    let has_unread = view.warn_of_unread(name, &mut notes);
    let complete = possible.is_empty() && !has_unread && !view.index.version.is_unfinished;

    let mut lines = LineReader::new(view);
    let (references, references_total) = view.page.of(&proven, 60, |site| api::Site {
        guess: guessed_lines.contains(&(site.file.id, site.line)).then_some(true),
        ..show_site(view, site, name, &mut lines)
    });
    let (possible, possible_total) = view.page.of(&possible, 20, |site| show_site(view, site, name, &mut lines));
    api::References { symbol, references, references_total, possible, possible_total, ruled_out, notes, complete }
}

impl View<'_> {
    /// Warns of source in which `name` could not even be looked for, and says whether there is any.
    pub(super) fn warn_of_unread(self, name: &str, notes: &mut Notes) -> bool {
        let unread = self.unsearchable_for(name);
        if let Some(first) = unread.first() {
            notes.warn(&format!(
                "{} file(s) or folder(s) that may hold the name could not be read, or are not UTF-8, such as {first}.",
                unread.len()
            ));
        }
        !unread.is_empty()
    }

    /// The same for an answer about many names.
    pub(super) fn warn_of_unread_source(self) -> bool {
        let unread: Vec<_> = self.index.unread_files().collect();
        if let Some(first) = unread.first() {
            let count = unread.len();
            let path = first.path();
            self.warn(&format!(
                "{count} file(s) or folder(s) could not be read, such as {path}, so uses may be missing."
            ));
        }
        !unread.is_empty()
    }
}
