//! A language: its settings, and its grammar and rules, which are compiled when its first file is met.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use bumpalo::Bump;
use naksh_model::{Dialect, Facts, Hint, Outline, SyntaxError};
use serde::Deserialize;

use crate::catalog::{Provisioned, built_in_grammar};
use crate::data;
use crate::draft::Draft;
use crate::fuel::Fuel;
use crate::lower::Expanding;
use crate::macros::{self, Asked, Definition, Macro, Surroundings};
use crate::masks::{Masks, with_names_restored};
use crate::preprocessor::{self, Prepared};
use crate::rules::{self, Rules};
use crate::tags::Tags;
use crate::templates::{self, Hosted, Syntax, Woven};
use crate::{Conventions, ParseError, Testing, errors, hints, library, lower, sql, tree};

/// The contents of a `language.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spec {
    /// Another language, from which this one takes every setting that it does not give, except its extensions.
    pub like: Option<String>,
    pub extensions: Vec<String>,
    /// Files that are in this language by their whole name.
    pub file_names: Vec<String>,
    /// The programs that a `#!` line names for it, without their version.
    pub interpreters: Vec<String>,
    /// Code commonly finds members and classes by a name in a string.
    pub names_in_strings: bool,
    /// Extensions of other languages that this one takes where the text matches the pattern.
    pub claims: BTreeMap<String, String>,
    pub grammar: String,
    pub rules: Vec<String>,
    pub prelude: Option<String>,
    /// The rules by which values are followed through its code.
    pub flow: Option<String>,
    /// The sources, sinks and sanitisers of its standard library, and of libraries that have no file of their own.
    pub taint: Option<String>,
    /// For a language with `macro_rules!`: the file of those that stand in for the macros of well-known libraries.
    pub macros: Option<String>,
    /// Its text goes through the C preprocessor.
    pub preprocessed: bool,
    /// It is read from its tokens, by `sql/`.
    pub is_sql: bool,
    /// The reader of a file that holds other things than code.
    pub markup: Option<Syntax>,
    /// Patterns whose groups find syntax that the grammar lacks. It is blanked before parsing.
    pub masks: Vec<String>,
    /// A pattern whose group finds a name that the grammar gives a syntax of its own. It is parsed as any other name.
    pub disguised: Option<String>,
    /// A pattern that ends in a line before which the grammar needs a `;`. It is written over that line's indent.
    pub missed_semicolon: Option<String>,
    /// The kinds of nodes that need no `;` before a `)`, though the grammar asks for one.
    pub ended_by_bracket: Vec<String>,
    /// A pattern for comments that tell a checker to pass over the lines on which a match stands.
    pub waiver: Option<String>,
    pub dialect: Dialect,
    pub conventions: Conventions,
    pub doc_types: Option<crate::documented::DocTypes>,
    pub tests: Testing,
}

pub struct Language {
    pub name: String,
    pub(crate) spec: Spec,
    provisioned: Option<Provisioned>,
    reader: OnceLock<Result<Reader, ParseError>>,
    pub(crate) flow: OnceLock<Result<crate::flow::Compiled, ParseError>>,
}

struct Reader {
    grammar: tree::Grammar,
    masks: Masks,
    method: Method,
    library_macros: Vec<Definition<'static>>,
}

enum Method {
    Rules(Rules),
    Tags(Tags),
}

pub struct Parsed {
    pub facts: Facts,
    pub outline: Outline,
    pub has_syntax_errors: bool,
    pub hints: Vec<Hint>,
    /// The macros of other files that it rests on.
    pub asked: Vec<Asked>,
}

impl Language {
    pub(crate) fn new(name: &str, spec: Spec, provisioned: Option<Provisioned>) -> Language {
        Language { name: name.to_owned(), spec, provisioned, reader: OnceLock::new(), flow: OnceLock::new() }
    }

    /// A user's grammar in the place of the one that `spec` names.
    pub(crate) fn provided(spec: Spec, grammar: &Provisioned) -> Language {
        let language = Language::new(&grammar.name, Spec { is_sql: false, ..spec }, Some(grammar.clone()));
        let has_rules = || language.reader().is_ok_and(|reader| matches!(reader.method, Method::Rules(_)));
        if !language.dialect().is_unchecked || !language.spec.rules.is_empty() && has_rules() {
            return language;
        }
        // Without our rules, such a dialect would link names across files only because they match.
        let Spec { extensions, interpreters, conventions, .. } = language.spec;
        let spec = Spec { extensions, interpreters, conventions, ..Spec::default() };
        Language::new(&grammar.name, spec, Some(grammar.clone()))
    }

    pub fn dialect(&self) -> &Dialect {
        &self.spec.dialect
    }

    pub fn conventions(&self) -> &Conventions {
        &self.spec.conventions
    }

    pub fn testing(&self) -> &Testing {
        &self.spec.tests
    }

    pub fn parse(&self, text: &str) -> Result<Parsed, ParseError> {
        self.parse_hiding(text, text, Surroundings::NONE)
    }

    pub fn shares_macros(&self) -> bool {
        self.spec.macros.is_some()
    }

    /// The macros of a text that other files may call. It needs no parse.
    pub fn macros_in(&self, text: &str) -> Vec<Macro> {
        if self.shares_macros() { macros::offered(text) } else { Vec::new() }
    }

    /// `shown` is `text` with some bytes covered. The tree and the names come from `text`; all wording from `shown`.
    pub fn parse_hiding(&self, text: &str, shown: &str, around: Surroundings) -> Result<Parsed, ParseError> {
        match self.spec.markup {
            Some(Syntax::Own(syntax)) => Ok(self.finish(syntax.read(text), shown, Box::default())),
            Some(Syntax::Hosted(syntax)) => self.parse_hosted(syntax, text, shown),
            None if self.spec.is_sql => Ok(self.finish(sql::read(text, shown), shown, Box::default())),
            None => self.parse_code(text, shown, self.prepare(text)?, around),
        }
    }

    fn prepare<'t>(&self, text: &'t str) -> Result<Prepared<'t>, ParseError> {
        let (code, blanked) = self.reader()?.masks.apply(text);
        let mut prepared = Prepared { code, blanked, conditional: Vec::new(), unusual: Vec::new() };
        if self.spec.preprocessed {
            preprocessor::see_through(&mut prepared);
        }
        Ok(prepared)
    }

    /// The facts of the declarations that stand in for the language's standard library.
    pub fn prelude(&self) -> Result<Facts, ParseError> {
        let text = self.spec.prelude.as_deref().and_then(data::file).unwrap_or_default();
        Ok(self.parse_code(text, text, Prepared::plain(text), Surroundings::NONE)?.facts)
    }

    /// Loads the grammar and says where symbols will come from.
    pub fn symbol_source(&self) -> Result<&'static str, ParseError> {
        Ok(match &self.reader()?.method {
            Method::Rules(_) => "built-in rules",
            Method::Tags(tags) => tags.source(),
        })
    }

    /// Parses the text as it is, and does nothing more.
    pub fn grammar_accepts(&self, text: &str) -> Result<bool, ParseError> {
        Ok(!tree::parse(self.grammar()?, text.as_bytes(), &Fuel::for_text(text.as_bytes()))?.root_node().has_error())
    }

    /// The bytes of comments and strings, in order.
    pub fn prose(&self, text: &str) -> Result<Vec<Range<usize>>, ParseError> {
        let woven = match self.spec.markup {
            Some(Syntax::Own(_)) => return Ok(std::iter::once(0..text.len()).collect()),
            Some(Syntax::Hosted(syntax)) => syntax.weave(text).unwrap_or_else(|| syntax.weave_less(text)),
            None if self.spec.is_sql => return Ok(sql::prose(text)),
            None => return self.prose_of_code(text),
        };
        let mut found = woven.gaps();
        found.extend(self.prose_of_code(&woven.code)?.into_iter().map(|bytes| woven.place(bytes.into()).bytes()));
        found.sort_by_key(|bytes| bytes.start);
        Ok(found)
    }

    fn prose_of_code(&self, text: &str) -> Result<Vec<Range<usize>>, ParseError> {
        let tree = self.tree_of(text)?;
        let (mut found, mut pending) = (Vec::new(), vec![tree.root_node()]);
        while let Some(node) = pending.pop() {
            match ["comment", "string", "heredoc", "jsx_text"].iter().any(|kind| node.kind().contains(kind)) {
                true => found.push(node.byte_range()),
                false => pending.extend(node.named_children(&mut node.walk())),
            }
        }
        found.sort_by_key(|bytes| bytes.start);
        Ok(found)
    }

    /// The syntax tree as an S-expression, for those who write rules.
    pub fn syntax_tree(&self, text: &str) -> Result<String, ParseError> {
        Ok(self.tree_of(text)?.root_node().to_sexp())
    }

    pub(crate) fn tree_of(&self, text: &str) -> Result<tree_sitter::Tree, ParseError> {
        let reader = self.reader()?;
        tree::parse(
            reader.grammar.for_text(text.as_bytes()),
            &self.prepare(text)?.code,
            &Fuel::for_text(text.as_bytes()),
        )
    }

    pub(crate) fn grammar(&self) -> Result<&tree_sitter::Language, ParseError> {
        Ok(&self.reader()?.grammar.plain)
    }

    /// Node kinds and fields that the rules name and the grammar lacks.
    pub fn unknown_rule_names(&self) -> Result<&[String], ParseError> {
        Ok(match &self.reader()?.method {
            Method::Rules(rules) => &rules.unknown_names,
            Method::Tags(_) => &[],
        })
    }

    fn parse_code(
        &self,
        text: &str,
        shown: &str,
        Prepared { code, blanked, conditional, unusual }: Prepared,
        around: Surroundings,
    ) -> Result<Parsed, ParseError> {
        let reader = self.reader()?;
        let fuel = Fuel::for_text(&code);
        let tree = tree::parse(reader.grammar.for_text(&code), &code, &fuel)?;
        let text = &*with_names_restored(text, shown, &tree);
        let syntax_errors = errors::find(&tree, text, &self.spec.ended_by_bracket, |bytes| bytes);
        let arena = Bump::new();
        let expanding = Expanding::new(around, &reader.library_macros, &arena);
        let mut draft = match &reader.method {
            Method::Rules(rules) => lower::lower(tree, text, None, rules, self.dialect(), expanding, fuel)?,
            Method::Tags(tags) => tags.draft(&tree, text),
        };
        blanked.into_iter().for_each(|bytes| draft.words(text, bytes));
        draft.facts.tolerated.extend(reader.masks.waived_lines(text).map(|span| (span, naksh_model::Failure::Any)));
        draft.facts.tolerated.extend(conditional.into_iter().map(|bytes| (bytes.into(), naksh_model::Failure::Any)));
        draft.facts.unusual.extend(unusual.into_iter().map(naksh_model::Span::from));
        templates::find_renderings(&mut draft, text, self.dialect());
        Ok(self.finish(draft, text, syntax_errors))
    }

    fn parse_hosted(&self, syntax: Hosted, text: &str, shown: &str) -> Result<Parsed, ParseError> {
        let reader = self.reader()?;
        let parse = |woven: &Woven| {
            let (code, blanked) = reader.masks.apply(&woven.code);
            let fuel = Fuel::for_text(&code);
            Ok::<_, ParseError>((tree::parse(reader.grammar.for_text(&code), &code, &fuel)?, blanked, fuel))
        };
        let mut woven = syntax.weave(text).unwrap_or_else(|| syntax.weave_less(text));
        let (mut tree, mut blanked, mut fuel) = parse(&woven)?;
        if tree.root_node().has_error() && syntax.is_component() {
            woven = syntax.weave_less(text);
            (tree, blanked, fuel) = parse(&woven)?;
        }
        let Method::Rules(rules) = &reader.method else { return Ok(self.finish(Draft::new(), shown, Box::default())) };
        // An error in markup may be ours, in how we have woven it.
        let is_code = woven.markup.spans.is_empty();
        let syntax_errors = if is_code {
            errors::find(&tree, shown, &self.spec.ended_by_bracket, |bytes| woven.place(bytes))
        } else {
            Box::default()
        };
        let covered = woven.code_of(shown);
        let code = with_names_restored(&woven.code, &covered, &tree).into_owned();
        let arena = Bump::new();
        let expanding = Expanding::new(Surroundings::NONE, &reader.library_macros, &arena);
        let mut draft = lower::lower(tree, shown, Some((&woven, &code)), rules, self.dialect(), expanding, fuel)?;
        let blanked = blanked.into_iter().map(|bytes| woven.place(bytes.into()).bytes());
        blanked.chain(woven.unread.clone()).for_each(|bytes| draft.words(shown, bytes));
        draft.facts.tolerated.extend(reader.masks.waived_lines(shown).map(|span| (span, naksh_model::Failure::Any)));
        templates::settle(syntax, &mut woven, &mut draft, shown, self.dialect());
        if syntax == Hosted::Notebook {
            return Ok(self.finish(draft, &woven.without_gaps(shown), syntax_errors));
        }
        Ok(self.finish(draft, shown, syntax_errors))
    }

    fn finish(&self, mut draft: Draft, text: &str, syntax_errors: Box<[SyntaxError]>) -> Parsed {
        let has_syntax_errors = !syntax_errors.is_empty();
        let asked = std::mem::take(&mut draft.asked);
        let mut read: Vec<u32> = draft.facts.uses.iter().map(|mention| mention.at).collect();
        read.extend(draft.sites.iter().map(|site| site.name.start));
        read.sort_unstable();
        let hints = hints::in_code(text, &draft.marks, &read, has_syntax_errors, self.spec.names_in_strings);
        let (facts, mut outline) = draft.finish(text, &self.spec);
        outline.syntax_errors = syntax_errors;
        outline.markup = facts.markup().map(|markup| markup.spans[..].into()).unwrap_or_default();
        Parsed { facts, outline, has_syntax_errors, hints, asked }
    }

    fn reader(&self) -> Result<&Reader, ParseError> {
        self.reader.get_or_init(|| self.compile().map_err(ParseError::Language)).as_ref().map_err(Clone::clone)
    }

    fn compile(&self) -> Result<Reader, String> {
        let built_in = built_in_grammar(&self.spec.grammar);
        let masks = Masks::new(&self.spec)?;
        let library_macros = macros::definitions(self.spec.macros.as_deref().and_then(data::file).unwrap_or_default());
        let Some(provisioned) = &self.provisioned else {
            let grammar = built_in.ok_or_else(|| format!("there is no grammar named {}", self.spec.grammar))?;
            let method = Method::Rules(self.rules(&grammar)?);
            return Ok(Reader { grammar: tree::Grammar::built_in(grammar), masks, method, library_macros });
        };
        let grammar = library::load(&provisioned.library, &self.name)?;
        let method = match (&provisioned.query, built_in) {
            (Some(query), _) => Method::Tags(Tags::from_query(&grammar, query)?),
            (None, Some(built_in)) if self.rules_fit(&grammar, &built_in)? => Method::Rules(self.rules(&grammar)?),
            (None, _) => Method::Tags(Tags::from_node_names(&grammar)),
        };
        Ok(Reader { grammar: tree::Grammar::provided(grammar), masks, method, library_macros })
    }

    /// Another release of the same grammar lacks a few names at most; an unrelated grammar lacks dozens.
    fn rules_fit(&self, grammar: &tree_sitter::Language, built_in: &tree_sitter::Language) -> Result<bool, String> {
        const TOLERATED: usize = 10;
        Ok(self.rules(grammar)?.unknown_names.len() <= self.rules(built_in)?.unknown_names.len() + TOLERATED)
    }

    fn rules(&self, grammar: &tree_sitter::Language) -> Result<Rules, String> {
        let files = self.spec.rules.iter().map(|name| {
            data::file(name).map(|text| (name.as_str(), text)).ok_or_else(|| format!("grammars/{name} is missing"))
        });
        rules::compile(grammar, &files.collect::<Result<Vec<_>, _>>()?)
    }
}
