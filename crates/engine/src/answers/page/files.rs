//! Lists files: those of a folder, those whose path holds some text, and those with syntax errors.

use std::collections::BTreeMap;

use naksh_api::{self as api, FolderEntry, requests};
use naksh_index::{Content, File};

use crate::Result;
use crate::answers::{Reply, View};

pub fn folder(view: View, arguments: requests::Folder) -> Result<Reply<api::Folder>> {
    let path = arguments.path.unwrap_or_default();
    let wanted = arguments.containing.map(|text| text.to_lowercase());
    let start = if path.is_empty() { 0 } else { path.len() + 1 };
    let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
    let mut files = Vec::new();
    for file in view.index.files_under(&path) {
        if let Some(wanted) = &wanted {
            if file.path().to_lowercase().contains(wanted) {
                files.push(file);
            }
        } else if let Some(length) = file.path().get(start..).and_then(|rest| rest.find('/')) {
            *folders.entry(&file.path()[..start + length]).or_default() += 1;
        } else {
            files.push(file);
        }
    }
    if let Some(wanted) = &wanted {
        files.sort_by_cached_key(|file| (file.stem().to_lowercase() != *wanted, file.path().len()));
    }
    let folders = folders.into_iter().map(|(path, files)| (path, Some(files), None));
    let all: Vec<_> = folders.chain(files.into_iter().map(|file| (file.path(), None, why_skipped(file)))).collect();
    let (entries, entries_total) = view.page.of(&all, 500, |(path, files, skipped)| FolderEntry {
        path: (*path).to_owned(),
        files: *files,
        skipped: skipped.clone(),
    });
    Ok(Reply::Fields(api::Folder { entries, entries_total }))
}

pub(super) fn why_skipped(file: &File) -> Option<String> {
    match &file.record.content {
        Content::Skipped(skip) => Some(skip.to_string()),
        _ => None,
    }
}

pub fn misread(view: View, _: requests::Misread) -> Result<Reply<api::Misread>> {
    let is_misread = |file: &&File| matches!(file.record.content, Content::Code { has_syntax_errors: true, .. });
    let all: Vec<&File> = view.index.files().filter(is_misread).collect();
    let (files, files_total) = view.page.of(&all, 100, |file| {
        let first = file.record.outline.syntax_errors.first();
        let reason = match first.and_then(|error| error.missing.as_ref()) {
            Some(missing) => format!("the grammar misses `{missing}` here"),
            None => "the grammar cannot read this".to_owned(),
        };
        api::MisreadFile { file: file.path().to_owned(), line: first.map_or(1, |error| error.start_line), reason }
    });
    Ok(Reply::Fields(api::Misread { files, files_total }))
}
