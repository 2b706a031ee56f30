//! The edits that make a string literal a read of the environment.
//!
//! Invariant: a literal is taken only where its text is plain and any expression may stand.

mod constants;
mod imports;
mod settings;

use std::ops::Range;

use regex::Regex;
use tree_sitter::{Node, Tree};

use crate::{Language, ParseError};
use settings::Settings;

pub struct TextEdit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// A string that can be replaced.
pub struct Literal {
    pub bytes: Range<usize>,
    pub value: String,
    /// The code that says what it is for: the name, key or keyword that it is given to.
    pub label: Option<Range<usize>>,
    /// It is the whole value of `label`, which a compiler may therefore take for a constant.
    pub is_declared: bool,
    after_read: &'static str,
}

/// A file of a language that can read the environment.
pub struct Source<'a> {
    language: &'a Language,
    settings: &'static Settings,
    text: &'a str,
    tree: Tree,
}

impl<'a> Source<'a> {
    /// `None` if the language has no such read.
    pub fn new(language: &'a Language, text: &'a str) -> Result<Option<Source<'a>>, ParseError> {
        let Some(settings) = settings::of(&language.name) else { return Ok(None) };
        Ok(Some(Source { language, settings, text, tree: language.tree_of(text)? }))
    }

    pub fn has_syntax_errors(&self) -> bool {
        self.tree.root_node().has_error()
    }

    pub fn runs_in_browser(&self) -> bool {
        self.settings.in_browser.as_deref().is_some_and(|source| pattern(source).is_match(self.text))
    }

    /// The name that the read relies on, if the folder's other files could give it another meaning.
    pub fn name_needed_of_folder(&self) -> Option<&'static str> {
        self.settings.shares_folder.then_some(&self.settings.needs)
    }

    pub fn how_to_load(&self, file: &str) -> String {
        self.settings.loading.replace("{file}", file)
    }

    /// The string that holds these bytes, or why it cannot be replaced.
    pub fn literal_around(&self, bytes: Range<usize>) -> Result<Literal, &'static str> {
        let is_string = |node: &Node| self.settings.strings.contains(node.kind());
        let node = self.nodes_around(bytes).find(is_string).ok_or("it is not within one string literal")?;
        let (value, after_read) = self.value_of(node)?;
        let parent =
            node.parent().filter(|&parent| self.is_place(parent, node)).ok_or("only a literal may stand there")?;
        let declaration = self.constant_declaration(node);
        if lineage(node).any(|outer| self.is_constant_place(outer) && Some(outer) != declaration) {
            return Err("only a constant may stand there");
        }
        if declaration.is_some_and(|declaration| !self.can_vary(declaration, node)) {
            return Err("its constant has a type of its own, or shares its declaration");
        }
        let is_declared = declaration.is_some() || parent.kind() == "variable_declarator";
        let label = label_of(node).map(|label| label.byte_range());
        Ok(Literal { bytes: node.byte_range(), value, label, is_declared, after_read })
    }

    /// Each literal with its variable's name. The edits are in order, and do not overlap.
    pub fn edits(&self, reads: &[(&Literal, &str)]) -> Result<Vec<TextEdit>, &'static str> {
        let read = &self.settings.read[&self.language.name];
        let mut edits = Vec::new();
        for (literal, name) in reads {
            let text = read.replace("NAME", name) + literal.after_read;
            edits.push(TextEdit { bytes: literal.bytes.clone(), text });
        }
        let first = reads.iter().map(|(literal, _)| literal.bytes.start).min().unwrap_or_default();
        self.vary_constants(&mut edits);
        edits.extend(self.import(first)?);
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        Ok(edits)
    }

    fn nodes_around(&self, bytes: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        self.tree.root_node().descendant_for_byte_range(bytes.start, bytes.end).into_iter().flat_map(lineage)
    }

    fn is_place(&self, parent: Node, node: Node) -> bool {
        let mut places = self.settings.places.iter().map(|place| place.split_once('.').unwrap_or((place, "")));
        places.any(|(kind, field)| {
            kind == parent.kind() && (field.is_empty() || parent.child_by_field_name(field) == Some(node))
        })
    }

    fn is_constant_place(&self, node: Node) -> bool {
        self.settings.constant_places.contains(node.kind())
    }

    fn value_of(&self, node: Node) -> Result<(String, &'static str), &'static str> {
        const UNUSUAL: &str = "its string has code or escapes in it, or an unusual form";
        let written = &self.text[node.byte_range()];
        let quoted = written.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let prefix = written[..written.len() - quoted.len()].to_lowercase();
        let after_read = if prefix.is_empty() { "" } else { self.settings.prefixes.get(&prefix).ok_or(UNUSUAL)? };
        let unquote = |quote: &String| Some((quoted.strip_prefix(quote)?.strip_suffix(quote)?, quote.len()));
        let (inner, quote_length) = self.settings.quotes.iter().find_map(unquote).ok_or(UNUSUAL)?;
        // What is left of a longer quote, which the language gives rules of its own.
        if inner.starts_with(&quoted[..1]) {
            return Err(UNUSUAL);
        }
        let mut value = String::new();
        let mut at = node.end_byte() - quote_length - inner.len();
        for part in descendants(node) {
            if part.kind().contains("escape") {
                value += &self.text[at..part.start_byte()];
                value.push(match &self.text[part.byte_range()] {
                    "\\n" => '\n',
                    "\\\"" => '"',
                    _ => return Err(UNUSUAL),
                });
                at = part.end_byte();
            } else if !part.kind().contains("string") {
                return Err(UNUSUAL);
            }
        }
        value += &self.text[at..node.end_byte() - quote_length];
        if value.contains('\\') {
            return Err(UNUSUAL);
        }
        Ok((value.replace("\r\n", "\n"), after_read))
    }

    fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn line_start(&self, at: usize) -> usize {
        let mark = if self.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        self.text[..at].rfind('\n').map_or(mark, |end| end + 1)
    }

    fn next_line_start(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end + 1)
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a test compiles it")
}

/// The node, and those around it.
fn lineage(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// The named ones, in the order of the text.
fn descendants(node: Node) -> Vec<Node> {
    let mut found = Vec::new();
    let mut pending = vec![node];
    while let Some(next) = pending.pop() {
        found.push(next);
        pending.extend(named_children(next).into_iter().rev());
    }
    found.split_off(1)
}

/// The nearest name or key before it in its statement.
fn label_of(string: Node) -> Option<Node> {
    const MOST_LEVELS: usize = 3;
    for node in lineage(string).take(MOST_LEVELS) {
        let parent = node.parent()?;
        let in_field =
            ["name", "left", "key", "pattern", "property"].iter().find_map(|field| parent.child_by_field_name(field));
        let label =
            in_field.or_else(|| node.prev_named_sibling()).filter(|label| label.end_byte() <= string.start_byte());
        if label.is_some() {
            return label;
        }
    }
    None
}
