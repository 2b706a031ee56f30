//! The strings, settings and comments that still name a file as it was, after its imports are mended.

use std::collections::BTreeMap;
use std::ops::Range;

use naksh_index::{File, Traces};
use naksh_model::is_word;
use naksh_resolve::moves::Move;
use naksh_resolve::paths;
use naksh_search::Pattern;
use naksh_syntax::{Lines, hints};

use crate::Analysis;
use crate::named_paths::Naming;
use crate::rename::plan::{Confidence, Edit, FilePlan, Plan};
use crate::rename::{Obstacle, Possible, Request};

struct Mention<'a> {
    file: &'a File,
    line: u32,
    /// Of the line.
    bytes: Range<usize>,
    /// `None` if its new spelling is not known.
    respelled: Option<String>,
    /// A string or a setting, which a program may act on.
    is_live: bool,
}

/// `names` are the qualified names that change.
pub fn note<'a>(
    view: Analysis<'a>,
    moving: Move,
    names: &[(String, String)],
    traces: &Traces,
    request: &Request,
    files: &mut BTreeMap<&'a str, FilePlan<'a>>,
    plan: &mut Plan<'a>,
) {
    for mention in of_path(view, moving).into_iter().chain(of_names(view, names)) {
        let Mention { file, line, .. } = mention;
        let own = files.entry(file.path()).or_insert_with(|| FilePlan::of(view, file));
        let start = Lines::new(&own.text).start_of(line) as usize;
        let bytes = start + mention.bytes.start..start + mention.bytes.end;
        let is_mended = own.edits.iter().any(|edit| edit.at < bytes.end && bytes.start < edit.at + edit.length);
        // What the resolver has read is checked with the rest of the code.
        let mut uses = traces.get(&file.id).into_iter().flat_map(|trace| &trace.uses);
        let is_code = uses.any(|used| {
            (bytes.start.saturating_sub(1)..bytes.end).contains(&(used.at as usize)) && used.doubt.is_none()
        });
        let is_same = mention.respelled.as_deref() == own.text.get(bytes.clone());
        if is_mended || is_code || is_same {
            continue;
        }
        let is_wanted =
            if mention.is_live { request.possible == Some(Possible::Include) } else { request.include_text };
        let edit = mention.respelled.filter(|_| is_wanted).map(|text| Edit {
            at: bytes.start,
            length: bytes.len(),
            text,
            confidence: Confidence::TextSearch,
        });
        if mention.is_live {
            let cure = if is_wanted && edit.is_none() { "; edit it yourself" } else { "" };
            plan.doubts.push(Obstacle {
                file,
                line,
                why: format!("a string or a setting that may name the file{cure}"),
            });
        } else if edit.is_none() {
            plan.mentions.push(Obstacle { file, line, why: "prose that names the file".into() });
        }
        edit.into_iter().for_each(|edit| own.add(edit));
    }
    plan.mentions.dedup_by_key(|mention| (mention.file.id, mention.line));
}

fn is_live(file: &File, line: &str, is_quoted: bool) -> bool {
    let is_comment = ["//", "# ", "* ", "/*", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark));
    !is_comment && !hints::is_prose(file.path()) && (is_quoted || !file.record.is_only_code)
}

fn of_path<'a>(view: Analysis<'a>, moving: Move) -> Vec<Mention<'a>> {
    let mut found = Vec::new();
    for mention in view.mentions_of_path(moving.from, Naming::File, &|_| true) {
        let written = &mention.text[mention.bytes.clone()];
        let folder = mention.file.folder();
        // It names a file of the same name that lies elsewhere.
        let beside = paths::join(folder, written);
        if beside != moving.from && view.index.file_at(&beside).is_some() {
            continue;
        }
        found.push(Mention {
            file: mention.file,
            line: mention.line,
            respelled: respell(written, folder, moving),
            is_live: is_live(mention.file, &mention.text, mention.is_quoted),
            bytes: mention.bytes,
        });
    }
    found
}

/// Keeps what stands before the path's first known folder, and as much of the extension as was written.
fn respell(written: &str, folder: &str, moving: Move) -> Option<String> {
    let left_out = paths::file_name(moving.from).strip_prefix(paths::file_name(written))?;
    let from = moving.from.strip_suffix(left_out)?;
    let to = moving.to.strip_suffix(left_out)?;
    if paths::join(folder, written) == from {
        let path = paths::relative(folder, to);
        return Some(if written.starts_with("./") && !path.starts_with("..") { format!("./{path}") } else { path });
    }
    let mut endings = std::iter::once(0).chain(from.match_indices('/').map(|(slash, _)| slash + 1));
    let start = endings.find(|&start| written.ends_with(&from[start..]))?;
    Some(format!("{}{}", written.strip_suffix(&from[start..])?, to.strip_prefix(&from[..start])?))
}

fn of_names<'a>(view: Analysis<'a>, names: &[(String, String)]) -> Vec<Mention<'a>> {
    let mut found = Vec::new();
    for (old, new) in names.iter().filter(|(old, new)| old != new) {
        let Ok(pattern) = Pattern::literal(old) else { continue };
        let mut files: Vec<&File> = view.index.files_that_may_match(&pattern).collect();
        files.sort_unstable_by_key(|file| file.path());
        for file in files {
            for (line, text, _) in pattern.lines(&view.indexer.text(file)) {
                for (at, _) in text.match_indices(old.as_str()) {
                    let before = &text[..at];
                    let after = &text[at + old.len()..];
                    let is_whole = !before.ends_with(|c| is_word(c) || "./".contains(c)) && !after.starts_with(is_word);
                    // One word is a name only where something is taken from it.
                    let has_member = after.strip_prefix(['.', ':']).is_some_and(|rest| rest.starts_with(is_word));
                    let is_file = text[at..].starts_with(&format!("{old}.")) && names_other_file(view, text, at);
                    if is_whole && !is_file && (has_member || !old.chars().all(is_word)) {
                        let is_quoted = before.matches(['"', '\'']).count() % 2 == 1;
                        let is_live = is_live(file, text, is_quoted);
                        found.push(Mention {
                            file,
                            line,
                            bytes: at..at + old.len(),
                            respelled: Some(new.clone()),
                            is_live,
                        });
                    }
                }
            }
        }
    }
    found
}

/// Whether the dotted word at a byte is the name of a file.
fn names_other_file(view: Analysis, line: &str, at: usize) -> bool {
    let name = line[at..].split(|c| !is_word(c) && c != '.').next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    view.index.files_with_stem(stem).any(|file| paths::file_name(file.path()) == name)
}
