use naksh_api::{self as api, FileText, Miss, Notes, requests};
use naksh_libraries::Document;
use naksh_model::{Outline, Symbol};
use naksh_vfs::source::{self, Secret, Skip};
use naksh_vfs::walk;
use sha2::{Digest, Sha256};

use super::show::{kind_name, show_symbol_at};
use super::{Reply, View};
use crate::{Error, Result};

/// With its outline, a first part of this size stays within the default size of an answer.
const WHOLE_CHARS: usize = 9000;
const FIRST_PART_CHARS: usize = 3500;

impl View<'_> {
    pub(super) fn no_such_file(self, written: &str) -> Miss {
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written).to_lowercase();
        let is_near =
            |path: &&str| strsim::osa_distance(&path.rsplit('/').next().unwrap_or(path).to_lowercase(), &name) <= 2;
        let mut near: Vec<&str> = self.index.files().map(|file| file.path()).filter(is_near).collect();
        near.sort_by_cached_key(|path| (!path.ends_with(written), strsim::levenshtein(path, written)));
        near.truncate(8);
        Miss::not_found(near)
    }

    /// Refuses a path of which no version may be shown.
    pub(super) fn check_showable(self, path: &str) -> Result<()> {
        if source::is_private(path) {
            return Err(refusal(path, Skip::Secret));
        }
        if let Some(rule) = walk::hiding_rule(&self.workspace.root, path) {
            let cure = "Only the user can allow it, by changing that rule.";
            return Err(Error::new(format!("{path} is not shown: the rule {rule} keeps it from agents."), cure));
        }
        Ok(())
    }

    /// `path` has been confined. Its secrets are still to be masked.
    pub(super) fn bytes_to_show(self, path: &str) -> Result<Vec<u8>> {
        let absolute = self.workspace.root.join(path);
        if absolute.is_dir() {
            return Err(Error::new(format!("{path} is a folder."), "Give the path of a file in it."));
        }
        self.check_showable(path)?;
        source::read_bytes(&absolute).map_err(|skip| refusal(path, skip))
    }
}

pub(super) fn refusal(path: &str, skip: Skip) -> Error {
    Error::new(format!("{path} is not shown: it is {skip}."), "Choose a text file of the workspace.")
}

/// A file that may be shown.
struct Opened {
    path: String,
    sha256: String,
    /// With its secrets masked.
    text: String,
    secrets: Vec<Secret>,
    is_garbled: bool,
    /// Only for a library's file, since the index has the others.
    outline: Option<Outline>,
}

fn sha256_of(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `None` if there is no such file.
fn open(view: View, written: &str) -> Result<Option<Opened>> {
    let confined = view.confine(written);
    if let Ok(Some(path)) = confined {
        return open_inside(view, path).map(Some);
    }
    let Some((path, Document { text, secrets, outline, .. })) = view.open_library(written) else {
        return confined.map(|_| None);
    };
    Ok(Some(Opened {
        path,
        sha256: sha256_of(text.as_bytes()),
        text,
        secrets,
        is_garbled: false,
        outline: Some(outline),
    }))
}

fn open_inside(view: View, path: String) -> Result<Opened> {
    let bytes = view.bytes_to_show(&path)?;
    let mut text = source::decode(&bytes).map_err(|skip| refusal(&path, skip))?;
    let is_code = view.workspace.catalog.is_only_code(&path, &text);
    let secrets = source::mask(&mut text, is_code);
    let is_garbled = text.contains(char::REPLACEMENT_CHARACTER) && encoding_rs::UTF_8.decode(&bytes).2;
    let may_be_installed = is_code && view.index.file_at(&path).is_none();
    let outline = may_be_installed.then(|| view.open_library(&path)).flatten().map(|(_, document)| document.outline);
    Ok(Opened { path, sha256: sha256_of(&bytes), text, secrets, is_garbled, outline })
}

pub fn answer(view: View, arguments: requests::ReadFile) -> Result<Reply<FileText>> {
    let Some(Opened { path, sha256, text, secrets, is_garbled, outline }) = open(view, &arguments.path)? else {
        return Ok(Reply::Miss(view.no_such_file(&arguments.path)));
    };
    if arguments.if_changed_since.as_ref().is_some_and(|known| known.eq_ignore_ascii_case(&sha256)) {
        return Ok(Reply::Fields(FileText::Unchanged { status: api::Unchanged::Unchanged }));
    }
    let known = outline.as_ref().or(view.index.file_at(&path).map(|file| &*file.record.outline));
    let lines: Vec<&str> = text.lines().collect();
    let head = api::FileHead { file: path.clone(), sha256, total_lines: lines.len() };
    let mut notes = Notes::default();
    if is_garbled {
        notes.warn(
            "The file is not UTF-8, so \u{FFFD} stands for what could not be read. Do not write those parts back.",
        );
    }
    if !arguments.symbols.is_empty() {
        return Ok(bodies(view, head, notes, &lines, known, &arguments));
    }
    let start = arguments.start_line.unwrap_or(1).max(1);
    let mut end = arguments.end_line.unwrap_or(usize::MAX);
    if start > lines.len().max(1) || end < start {
        let cure =
            format!("Give a start_line from 1 to {}, and an end_line that is not before it.", lines.len().max(1));
        return Err(Error::new(format!("{path} has no such lines."), cure));
    }
    end = end.min(lines.len());
    let mut shown = lines[start - 1..end].join("\n");
    let mut listed: Vec<&Symbol> = Vec::new();
    if arguments.end_line.is_none() && shown.len() > WHOLE_CHARS {
        let symbols = match known {
            Some(known) if arguments.start_line.is_none() => &known.symbols[..],
            _ => &[],
        };
        let room = shown.floor_char_boundary(if symbols.is_empty() { WHOLE_CHARS } else { FIRST_PART_CHARS });
        shown.truncate(shown[..room].rfind('\n').unwrap_or(room));
        end = start + shown.matches('\n').count();
        listed.extend(symbols.iter().filter(|symbol| !symbol.kind.is_data() || symbol.container().is_empty()));
        notes.warn("The file is long, so this is its first part. Ask for symbols, or for start_line and end_line.");
    }
    let (outline, outline_total) = view.page.of_any(&listed, 400, |symbol| {
        format!("{}-{} {} {}", symbol.start_line, symbol.end_line, kind_name(symbol.kind), symbol.path())
    });
    // The file need not be indexed, so these places come from its text.
    let mut masked = Vec::new();
    for secret in secrets.iter().filter(|secret| (start..=end).contains(&(secret.line as usize))) {
        masked.push(format!("{path}:{}", secret.line));
    }
    masked.dedup();
    let masked = (!masked.is_empty()).then_some(masked);
    let fields = api::FileLines { head, outline, outline_total, notes, start_line: start, end_line: end, masked };
    Ok(Reply::WithText(FileText::Lines(fields), if arguments.line_numbers { numbered(&shown, start) } else { shown }))
}

fn numbered(text: &str, first_line: usize) -> String {
    let lines: Vec<String> =
        (first_line..).zip(text.lines()).map(|(number, line)| format!("{number}\t{line}")).collect();
    lines.join("\n")
}

fn bodies(
    view: View,
    head: api::FileHead,
    mut notes: Notes,
    lines: &[&str],
    outline: Option<&Outline>,
    arguments: &requests::ReadFile,
) -> Reply<FileText> {
    let names = &arguments.symbols;
    let mut found = Vec::new();
    let mut missing = Vec::new();
    for name in names {
        let named = outline.map(|outline| with_overloads(outline, name)).unwrap_or_default();
        if named.is_empty() {
            missing.push(name.clone());
        }
        found.extend(named);
    }
    if found.is_empty() {
        return Reply::Miss(view.not_found(&names[0]));
    }
    let mut parts = Vec::new();
    let mut room = WHOLE_CHARS - 1000;
    for symbol in &found {
        let body =
            lines.get(symbol.doc_line as usize - 1..lines.len().min(symbol.end_line as usize)).unwrap_or_default();
        let mut kept = 0;
        while kept < body.len() && body[kept].len() < room {
            room -= body[kept].len() + 1;
            kept += 1;
        }
        let next = symbol.doc_line + kept as u32;
        if kept < body.len() {
            let name = symbol.name();
            notes.warn(&format!("{name} was cut; read on with start_line {next} and end_line {}.", symbol.end_line));
        }
        let part = body[..kept].join("\n");
        if let Some(file) = view.index.file_at(&head.file) {
            view.note_shown(file, symbol.doc_line..=next - 1, &part);
        }
        parts.push(if arguments.line_numbers { numbered(&part, symbol.doc_line as usize) } else { part });
    }
    let not_found = (!missing.is_empty()).then_some(missing);
    let symbols = found.iter().map(|symbol| show_symbol_at(&head.file, symbol)).collect();
    Reply::WithText(FileText::Bodies(api::FileBodies { head, notes, not_found, symbols }), parts.join("\n\n"))
}

/// Overloads share a name, and an id means only the first of them.
fn with_overloads<'o>(outline: &'o Outline, name: &str) -> Vec<&'o Symbol> {
    let mut named = naksh_ide::in_outline(outline, name.trim().trim_end_matches("()"));
    named.sort_by_key(|symbol| (symbol.kind.is_data(), symbol.start_line));
    let [first] = named[..] else { return named };
    if first.ordinal > 0 {
        return named;
    }
    let is_overload = |symbol: &&Symbol| symbol.name() == first.name() && symbol.container() == first.container();
    outline.symbols.iter().filter(is_overload).collect()
}
