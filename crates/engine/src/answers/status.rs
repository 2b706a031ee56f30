use std::collections::BTreeMap;

use naksh_model::LinkKind;
use serde_json::json;

use super::{Answer, View, round};
use crate::Result;
use crate::index::Content;

impl View<'_> {
    /// The number of files in each language, the most first.
    pub(super) fn languages(self) -> serde_json::Map<String, serde_json::Value> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for language in self.index.files().filter_map(|file| file.record.language()) {
            *counts.entry(&self.workspace.engine.catalog.languages()[language].name).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        counts.into_iter().map(|(name, count)| (name.to_owned(), json!(count))).collect()
    }
}

pub fn answer(view: View) -> Result<Answer> {
    let (mut files, mut symbols, mut edges, mut proven, mut undecided, mut with_errors) = (0, 0, 0, 0, 0, 0);
    let mut skipped = Vec::new();
    for file in view.index.files() {
        files += usize::from(file.record.is_indexed());
        symbols += file.symbols().len();
        edges += file.links.proven.len();
        proven += file.links.proven.iter().filter(|link| link.kind == LinkKind::Call).count();
        // A name that the workspace never defines cannot be a call into it.
        undecided += file
            .links
            .undecided
            .iter()
            .filter(|mention| mention.kind == LinkKind::Call && view.index.is_defined(mention.name))
            .count();
        match &file.record.content {
            Content::Skipped(skip) => {
                skipped.push((*skip == crate::source::Skip::Binary, file.path(), skip.to_string()))
            }
            Content::Unparsed(why) => {
                skipped.push((false, file.path(), format!("searchable, but gave no symbols: {why}")))
            }
            Content::Code { has_syntax_errors, .. } => with_errors += usize::from(*has_syntax_errors),
            Content::Text => {}
        }
    }
    skipped.sort();
    let resolved = if undecided == 0 { 1.0 } else { round(proven as f64 / (proven + undecided) as f64) };
    let mut answer = Answer::of(json!({
        "files": files, "symbols": symbols, "edges": edges, "calls": proven, "calls_resolved": resolved,
        "languages": view.languages(), "files_with_syntax_errors": with_errors,
    }));
    answer.list("skipped", &skipped, view.page, 10, |(_, file, reason)| json!({"file": file, "reason": reason}));
    for problem in view.workspace.problems.lock().iter().take(3) {
        answer.warn(&format!("An ignore rule was passed over: {problem}."));
    }
    Ok(answer)
}
