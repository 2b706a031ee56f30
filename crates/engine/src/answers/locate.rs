//! The one symbol that a caller means, or the answer that says why there is none.

use naksh_api::{self as api, Miss};
use naksh_ide::Found;
use naksh_index::{File, Node};

use super::View;
use super::show::{kind_name, show_node_with_id, show_symbol_in_full};
use crate::Error;

#[derive(Clone, Default)]
pub struct Wanted {
    pub name: Option<String>,
    pub uid: Option<String>,
    pub file_path: Option<String>,
    pub kind: Option<String>,
}

impl<'a> View<'a> {
    /// The one symbol that `written` means, or the answer that says why there is none.
    pub(super) fn locate(self, written: &str) -> Result<Found<'a>, Miss> {
        let found = self.without_redundant(self.candidates(written));
        match found[..] {
            [only] => Ok(only),
            [] => Err(self.not_found(written)),
            _ => Err(self.ambiguous_symbols(&found)),
        }
    }

    /// The one symbol or file that the graph tools' parameters name, or the answer that says why there is none.
    pub(super) fn locate_node(self, wanted: &Wanted) -> crate::Result<Result<Node<'a>, Miss>> {
        let missing = || Error::new("No symbol was named.", "Give its name, or its id from an earlier answer.");
        let written = wanted.uid.as_ref().or(wanted.name.as_ref()).ok_or_else(missing)?;
        super::check_query(written)?;
        let mut found = self.candidates(written);
        if let Some(path) = wanted.file_path.as_ref().filter(|_| wanted.uid.is_none()) {
            let files = self.files_named(path);
            found.retain(|(file, _)| {
                files.iter().any(|named| named.id == file.id) || files.is_empty() && file.path().contains(path.as_str())
            });
        }
        found.retain(|(_, symbol)| {
            wanted.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(&kind_name(symbol.kind)))
        });
        let files: Vec<&File> = self.files_named(written).into_iter().filter(|file| file.record.is_indexed()).collect();
        Ok(match (&self.without_redundant(found)[..], &files[..]) {
            (&[(file, symbol)], _) => Ok(Node { file, symbol: Some(symbol) }),
            ([], &[file]) => Ok(Node { file, symbol: None }),
            ([], []) if written.contains('/') && !written.contains(':') => Err(self.no_such_file(written)),
            ([], []) => Err(self.not_found(written)),
            ([], files) => Err(self.ambiguous(files, |&file| show_node_with_id(Node { file, symbol: None }))),
            (found, _) => Err(self.ambiguous_symbols(found)),
        })
    }

    pub(super) fn ambiguous<T>(self, found: &[T], show: impl FnMut(&T) -> api::Identified) -> Miss {
        let hint = "Ask again with one candidate's id.".to_owned();
        let (candidates, candidates_total) = self.page.of(found, 25, show);
        Miss::Ambiguous(api::Ambiguous { hint, candidates, candidates_total })
    }

    fn ambiguous_symbols(self, found: &[Found]) -> Miss {
        self.ambiguous(found, |(file, symbol)| show_symbol_in_full(self, file, symbol))
    }

    pub(super) fn not_found(self, written: &str) -> Miss {
        let name = written.rsplit([':', '.', '#']).next().unwrap_or(written);
        let mut near: Vec<&str> = Vec::new();
        for (_, symbol) in self.similar(name) {
            if near.len() < 8 && !near.contains(&symbol.name()) {
                near.push(symbol.name());
            }
        }
        Miss::not_found(near)
    }
}
