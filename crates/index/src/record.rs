//! What is learnt from one file alone.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use naksh_model::{Facts, Hints, Outline};
use naksh_resolve::{Manifests, Problem};
use naksh_store::Row;
use naksh_syntax::{Asked, Catalog, Macro, Macros, Surroundings, hints};
use naksh_vfs::source::{self, PARSE_LIMIT, Secret, Skip};
use serde::{Deserialize, Serialize};

use crate::Stored;
use crate::layout::{HINTS, OUTLINE, RECORD, required};
use crate::roles::Role;
use crate::tally::TextTally;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Skipped(Skip),
    Text,
    /// Code that is searchable but gave no symbols, and why.
    Unparsed(String),
    Code {
        language: usize,
        has_syntax_errors: bool,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub path: Arc<str>,
    /// Of the text before it is masked.
    pub hash: u64,
    pub content: Content,
    /// Its language, or the one whose symbols it can use, whether or not it was parsed.
    pub written_in: Option<usize>,
    /// It is not valid UTF-8, so some of its characters were lost.
    pub is_garbled: bool,
    /// It is read as code, and not as plain text too.
    pub is_only_code: bool,
    /// It may hold source, and not even the names in it are known.
    pub is_opaque: bool,
    pub role: Role,
    pub lines: u32,
    #[serde(skip)]
    pub outline: Stored<Outline>,
    #[serde(skip)]
    pub hints: Stored<Hints>,
    pub secrets: Vec<Secret>,
    /// The text, if it says where modules are.
    pub manifest: Option<String>,
    /// Those that it offers to other files.
    pub macros: Vec<Macro>,
    pub asked_macros: Vec<Asked>,
}

impl Record {
    fn new(catalog: &Catalog, path: &str, text: &str, content: Content) -> Record {
        Record {
            path: path.into(),
            hash: 0,
            content,
            written_in: written_in(catalog, path, text),
            is_garbled: text.contains(char::REPLACEMENT_CHARACTER),
            is_only_code: false,
            is_opaque: false,
            role: Role::of(path, false),
            lines: 0,
            outline: Stored::default(),
            hints: Stored::default(),
            secrets: Vec::new(),
            manifest: None,
            macros: Vec::new(),
            asked_macros: Vec::new(),
        }
    }

    pub(crate) fn stored_in(row: Row) -> (Record, TextTally) {
        let (record, tally): (Record, TextTally) = required(row, RECORD).keep();
        let (outline, hints) = (Stored::in_row(Some(row), OUTLINE), Stored::in_row(Some(row), HINTS));
        (Record { outline, hints, ..record }, tally)
    }

    pub fn skipped(catalog: &Catalog, root: &Path, path: &str, skip: Skip) -> Record {
        let mut record = Record::new(catalog, path, "", Content::Skipped(skip.clone()));
        let is_source = is_source(catalog, path);
        match skip {
            Skip::Binary | Skip::Minified | Skip::TooLarge | Skip::Ignored | Skip::Failed if is_source => {
                match source::salvage(&root.join(path)) {
                    Ok(text) if record.written_in.is_some() => record.hints = Hints::new(hints::unread(&text)).into(),
                    Ok(text) => record.hints = Hints::new(hints::in_text(path, &text)).into(),
                    Err(why) => record.is_opaque = why != Skip::Binary,
                }
            }
            Skip::Unreadable(_) | Skip::Unnameable => record.is_opaque = is_source || root.join(path).is_dir(),
            Skip::LinkInside(target) => record.manifest = Some(format!("-> {target}")),
            _ => {}
        }
        record
    }

    /// Leaves the secrets in `text` masked. The facts are those of the text as it was, and their wording is masked.
    pub fn read(catalog: &Catalog, macros: &dyn Macros, path: &str, text: &mut String) -> (Record, Option<Facts>) {
        let mut record = Record::new(catalog, path, text, Content::Text);
        let language = catalog.detect(path, text);
        record.hash = Record::hash_of(text);
        let written = if language.is_some() { text.clone() } else { String::new() };
        record.macros = crate::macros::offered(catalog, path, text);
        record.is_only_code = language.is_some_and(|it| !catalog.languages()[it].conventions().is_also_text);
        record.secrets = source::mask(text, record.is_only_code);
        let text = text.as_str();
        let mut hints = Vec::new();
        let mut facts = None;
        record.content = match language {
            None => Content::Text,
            Some(_) if text.len() > PARSE_LIMIT => Content::Unparsed("larger than the parsing limit of 4 MB".into()),
            Some(language) => {
                match catalog.languages()[language].parse_hiding(&written, text, Surroundings { path, macros }) {
                    Ok(parsed) => {
                        (record.outline, facts) = (parsed.outline.into(), Some(parsed.facts));
                        hints.extend(parsed.hints);
                        record.asked_macros = parsed.asked;
                        Content::Code { language, has_syntax_errors: parsed.has_syntax_errors }
                    }
                    Err(error) => Content::Unparsed(error.to_string()),
                }
            }
        };
        if hints::is_template(path) {
            hints.extend(hints::in_template(path, text, facts.as_ref()));
        } else if !record.is_only_code {
            hints.extend(hints::in_text(path, text));
        }
        if facts.is_none() && record.written_in.is_some() {
            hints.extend(hints::unread(text));
        }
        record.hints = Hints::new(hints).into();
        record.role = Role::of(path, language.is_some());
        let head = &text[..text.floor_char_boundary(400)];
        if record.role == Role::Source
            && ["@generated", "DO NOT EDIT", "<auto-generated"].iter().any(|mark| head.contains(mark))
        {
            record.role = Role::Aside;
        }
        record.lines =
            (memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.ends_with('\n'))) as u32;
        record.manifest = Manifests::is_manifest(path).then(|| text.to_owned());
        (record, facts)
    }

    /// Whether the macros of other files that it was read with are still these.
    pub(crate) fn agrees_with(&self, macros: &dyn Macros) -> bool {
        Surroundings { path: &self.path, macros }.would_answer(&self.asked_macros)
    }

    /// Why it does not parse, if it is a manifest.
    pub(crate) fn manifest_problem(&self) -> Option<Problem> {
        let alone = Manifests::new(&BTreeMap::from([(&*self.path, self.manifest.as_deref()?)]));
        alone.problems().first().cloned()
    }

    pub fn hash_of(text: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(text.as_bytes()) | 1
    }

    pub fn language(&self) -> Option<usize> {
        if let Content::Code { language, .. } = self.content { Some(language) } else { None }
    }

    /// Whether it is code that someone wrote for this project, and that may be shown.
    pub fn is_own_source(&self) -> bool {
        !matches!(self.content, Content::Text | Content::Skipped(Skip::Minified | Skip::Ignored))
    }

    pub fn is_indexed(&self) -> bool {
        !matches!(self.content, Content::Skipped(_))
    }
}

fn written_in(catalog: &Catalog, path: &str, text: &str) -> Option<usize> {
    catalog.detect(path, text).or_else(|| catalog.position(hints::language_used_by(path)?))
}

/// Whether a file at this path may use a symbol.
pub fn is_source(catalog: &Catalog, path: &str) -> bool {
    catalog.is_only_code(path, "") || hints::language_used_by(path).is_some() || hints::is_template(path)
}
