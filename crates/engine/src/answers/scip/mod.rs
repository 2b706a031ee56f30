//! Writes the index in the format of <https://github.com/scip-code/scip/blob/main/scip.proto>.
//!
//! Invariant: it holds only what is proven, and every symbol that it names is defined in one of its documents.

mod bases;
mod document;
mod names;
mod positions;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use naksh_api::{self as api, requests};
use naksh_ide::across::Offer;
use naksh_index::{Record, Sandbox};
use naksh_journal::write_whole;
use protobuf::Message;
use scip::types::{Index, Metadata, TextEncoding, ToolInfo};

use super::{Reply, View};
use crate::{Error, Result, destination};
use bases::Bases;
use names::Names;

pub fn answer(view: View, sandbox: &mut Sandbox, arguments: &requests::ExportScip) -> Result<Reply<api::ScipExport>> {
    let root = &view.workspace.root;
    let wanted = PathBuf::from(&arguments.out);
    let path = match wanted.strip_prefix(root) {
        Ok(inside) => destination(root, inside)?,
        Err(_) => wanted,
    };
    // The file is replaced whole, which must not befall a device.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(unwritable(&path, "it is a folder or a device"));
    }
    let bases = Bases::new(view.index, sandbox);
    let mut names = Names::new(view, Offer::read(view.analysis, None).packages);
    let mut export = api::ScipExport { file: path.display().to_string(), ..Default::default() };
    let mut edited = None;
    // Messages that follow each other are read as one, so no more than one document is ever in memory.
    let mut write = |out: &mut dyn Write| -> io::Result<()> {
        Index { metadata: Some(metadata(root, &arguments.version)).into(), ..Index::default() }.write_to_writer(out)?;
        for file in view.index.files().filter(|file| file.record.language().is_some()) {
            let text = view.workspace.unmasked_text(file);
            if Record::hash_of(&text) != file.record.hash {
                edited = Some(file.path());
                return Err(io::ErrorKind::InvalidData.into());
            }
            let facts = sandbox.ask(|_, library| library.facts(file.id));
            let document = document::of(view, &bases, &mut names, file, &facts, text);
            export.documents += 1;
            export.symbols += document.symbols.len();
            export.occurrences += document.occurrences.len();
            Index { documents: vec![document], ..Index::default() }.write_to_writer(out)?;
        }
        Ok(())
    };
    let written = write_whole(&path, |out| write(out));
    if let Some(file) = edited {
        return Err(Error::new(format!("{file} changed during the export, so nothing was written."), "Run it again."));
    }
    written.map_err(|error| unwritable(&path, error))?;
    let unread = view.index.skipped_or_unparsed_files();
    let unread: Vec<_> =
        unread.filter(|file| file.record.written_in.is_some() && file.record.is_own_source()).collect();
    if let Some(first) = unread.first() {
        view.warn(&format!(
            "{} source file(s) were not parsed and are left out, such as {}.",
            unread.len(),
            first.path()
        ));
    }
    Ok(Reply::Fields(export))
}

fn metadata(root: &Path, version: &str) -> Metadata {
    let tool = ToolInfo { name: names::SCHEME.into(), version: version.into(), ..ToolInfo::default() };
    Metadata {
        tool_info: Some(tool).into(),
        project_root: url::Url::from_file_path(root).map(String::from).unwrap_or_default(),
        text_document_encoding: TextEncoding::UTF8.into(),
        ..Metadata::default()
    }
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("{} could not be written: {cause}.", path.display()), "Give --out a file in a writable folder.")
}
