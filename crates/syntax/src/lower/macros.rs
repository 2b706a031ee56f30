//! Reads the call of a macro as the code that it makes.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bumpalo::Bump;
use naksh_model::{Expr, ExprId, Failure, Span};
use smallvec::smallvec;

use super::{Lowerer, Values, Visit};
use crate::macros::expansion::{self, Expansion, Made};
use crate::macros::made::{Chunk, Origin, Piece};
use crate::macros::tokens::{self, Token, is_word_character};
use crate::macros::{self, Asked, Definition, Surroundings};
use crate::rules::Action;
use crate::tree::{self, NodeId};

/// The compiler's own limit.
const MAX_DEPTH: usize = 128;
/// All that the macros of a file may make, in bytes.
const MADE_PER_FILE: usize = 200_000;
const MADE_PER_BYTE: usize = 4;

/// What is needed to expand the macros of one file.
pub struct Expanding<'a> {
    pub(super) surroundings: Surroundings<'a>,
    /// The macros that stand in for those of well-known libraries.
    library: &'a [Definition<'a>],
    arena: &'a Bump,
    own: OnceCell<Vec<Definition<'a>>>,
    borrowed: BTreeMap<&'a str, (Asked, Option<Rc<Chosen<'a>>>)>,
    /// The text of each chunk, with its start.
    texts: Vec<(u32, &'a str)>,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    OwnFile,
    OtherFile,
    Library,
}

struct Chosen<'a> {
    rules: Vec<Token<'a>>,
    source: Source,
    /// What `$crate` stands for.
    package: Option<String>,
}

impl<'a> Expanding<'a> {
    pub fn new(surroundings: Surroundings<'a>, library: &'a [Definition<'a>], arena: &'a Bump) -> Self {
        let own = OnceCell::new();
        Expanding { surroundings, library, arena, own, borrowed: BTreeMap::new(), texts: Vec::new(), depth: 0 }
    }

    pub(super) fn asked(&self) -> Vec<Asked> {
        self.borrowed.values().map(|(asked, _)| asked.clone()).collect()
    }

    /// The text of a stretch beyond the file's end.
    pub(super) fn text(&self, span: Span) -> Option<&'a str> {
        let (start, text) = self.texts[..self.texts.partition_point(|(start, _)| *start <= span.start)].last()?;
        text.get((span.start - start) as usize..span.end.checked_sub(*start)? as usize)
    }

    /// The macro that `path` means at byte `at` of `text`.
    fn choose(&mut self, path: &'a str, at: u32, text: &'a str) -> Option<Rc<Chosen<'a>>> {
        let name = path.rsplit(':').next()?.trim();
        let first = path.trim_start_matches(':').split(':').next()?.trim();
        let is_near = first == name || matches!(first, "crate" | "self" | "super");
        let mut own = self.own.get_or_init(|| macros::definitions(text)).iter().filter(|found| {
            is_near && found.name == name && found.function.as_ref().is_none_or(|function| function.contains(&at))
        });
        if let Some(found) = own.clone().rfind(|found| found.at < at).or_else(|| own.next()) {
            return Some(Rc::new(Chosen { rules: found.rules.clone(), source: Source::OwnFile, package: None }));
        }
        let surroundings = self.surroundings;
        let (_, borrowed) = self.borrowed.entry(name).or_insert_with(|| {
            let chosen = surroundings.borrow(name, text).map(|found| Chosen {
                rules: tokens::lex(found.rules, 0),
                source: Source::OtherFile,
                package: found.package,
            });
            (surroundings.ask(name), chosen.map(Rc::new))
        });
        if let Some(found) = borrowed.as_ref().filter(|found| is_near || found.package.as_deref() == Some(first)) {
            return Some(found.clone());
        }
        let found = self.library.iter().find(|found| found.name == name)?;
        Some(Rc::new(Chosen { rules: found.rules.clone(), source: Source::Library, package: None }))
    }
}

impl<'a> Lowerer<'a> {
    /// `expand(name, arguments, place, fallback…)`. If `place` selects a node, the call makes items that stand in that.
    /// The fallback is read if the call cannot be expanded.
    pub(super) fn expand(&mut self, action: &'a Action, node: NodeId) -> Values {
        if let Some(value) = self.read_expanded(action, node) {
            return smallvec![value];
        }
        let path = self.nodes(action.args.first(), node).first().map_or("", |&path| self.text_of(path));
        let own = self.expanding.own.get_or_init(|| macros::definitions(self.text));
        self.draft.facts.has_unexpanded_calls |= own.iter().any(|found| found.name == naksh_model::last_name(path));
        self.all_values(&action.args[3..], node);
        smallvec![ExprId::UNKNOWN]
    }

    fn read_expanded(&mut self, action: &'a Action, node: NodeId) -> Option<ExprId> {
        if self.here.in_type || self.here.in_pattern || self.expanding.depth == MAX_DEPTH {
            return None;
        }
        let path = self.text_of(*self.nodes(action.args.first(), node).first()?);
        let brackets = *self.nodes(action.args.get(1), node).first()?;
        let holder = self.nodes(action.args.get(2), node).first().copied();
        let call = self.tree[node].span();
        let written_call = self.draft.made.chunk_at(call.start).map_or(call, |chunk| chunk.written_call);
        let chosen = self.expanding.choose(path, written_call.start, self.text);
        // A library's macro whose braces hold plain items is taken to make those.
        if chosen.is_none() && (holder.is_none() || !self.text_of(brackets).starts_with('{')) {
            return None;
        }
        let tokens = tokens::lex(self.text_of(brackets), self.tree[brackets].start);
        let arguments = tokens::inside(&tokens)?;
        let room = (MADE_PER_FILE + MADE_PER_BYTE * self.text.len()).checked_sub(self.draft.made.text.len())?;
        let expansion = match &chosen {
            Some(chosen) => expansion::expand(&chosen.rules, arguments, room, &self.tree.fuel)?,
            None => {
                let kept = |(index, token): (usize, &Token)| Made::Argument { index, is_spaced: token.is_spaced };
                Expansion { tokens: arguments.iter().enumerate().map(kept).collect(), dropped: Vec::new() }
            }
        };
        // With other features, a macro of the same name may run what this one leaves out.
        let is_from_library = chosen.as_ref().is_none_or(|chosen| chosen.source == Source::Library);
        if holder.is_none() && !expansion.dropped.is_empty() && !is_from_library {
            return None;
        }

        let chunk = Chunk { start: (self.text.len() + self.draft.made.text.len() + 1) as u32, call, written_call };
        let (code, pieces) = self.write_out(&expansion.tokens, arguments, chosen.as_deref(), &chunk, holder.is_some());
        let (prefix, suffix) = if holder.is_some() { ("", "") } else { ("fn f(){", "}") };
        let whole = [prefix, &code, suffix].concat();
        let syntax = tree::parse(&self.grammar, whole.as_bytes(), &self.tree.fuel).ok()?;
        if syntax.root_node().has_error() {
            return None;
        }
        let stretch = Span::new(chunk.start, chunk.start + code.len() as u32);
        self.expanding.texts.push((chunk.start, self.expanding.arena.alloc_str(&code)));
        self.draft.made.text.extend(["\n", &code]);
        self.draft.made.chunks.push(chunk);
        self.draft.made.pieces.extend(pieces);
        self.consume(brackets);
        self.draft.facts.tolerated.push((call, Failure::Any));
        for word in expansion.dropped.iter().map(|&index| arguments[index]) {
            self.draft.words_at(word.text, word.at as usize);
        }
        let root = self.tree.append(
            &syntax,
            &self.rules.kinds,
            i64::from(stretch.start) - prefix.len() as i64,
            Some(brackets),
        );
        Some(self.read_made(root, stretch, holder))
    }

    fn write_out(
        &self,
        tokens: &[Made<'a>],
        arguments: &[Token<'a>],
        chosen: Option<&Chosen<'a>>,
        chunk: &Chunk,
        makes_items: bool,
    ) -> (String, Vec<Piece>) {
        let made = &self.draft.made;
        let last = made.order(chunk.call.end - 1);
        let is_own = chosen.is_some_and(|chosen| chosen.source == Source::OwnFile);
        let package = chosen.and_then(|chosen| chosen.package.as_deref()).unwrap_or("crate");
        let mut code = String::new();
        let mut pieces = Vec::with_capacity(tokens.len());
        for token in tokens {
            let (text, is_spaced, origin, order) = match *token {
                Made::Argument { index, is_spaced } => {
                    let Token { text, at, .. } = arguments[index];
                    (text, is_spaced, made.origin(at), made.order(at))
                }
                Made::Template(token) if is_own => (token.text, token.is_spaced, Origin::Template(token.at), last),
                Made::Template(token) => (token.text, token.is_spaced, Origin::Elsewhere, last),
                Made::Crate => (package, true, Origin::Elsewhere, last),
                Made::Bracket(text) => (text, false, Origin::Elsewhere, last),
            };
            let would_join =
                code.ends_with(is_word_character) && text.starts_with(|c| is_word_character(c) || c == '"');
            code.extend((is_spaced || would_join).then_some(' '));
            let start = chunk.start + code.len() as u32;
            code.push_str(text);
            // No variable of the file is seen in an item, so its own order can stay.
            let order = if makes_items { start } else { order };
            pieces.push(Piece { span: Span::new(start, start + text.len() as u32), origin, order });
        }
        (code, pieces)
    }

    /// Visits the nodes under `root` that lie in `stretch`, and gives the value of the last.
    fn read_made(&mut self, root: NodeId, stretch: Span, holder: Option<NodeId>) -> ExprId {
        self.visits.resize(self.tree.len(), Visit::Pending);
        let reached = std::mem::replace(&mut self.reached, stretch.start);
        let parts = self.parts_within(root, stretch);
        if let Some(holder) = holder {
            parts.iter().for_each(|&part| self.tree.adopt(part, holder));
        }
        self.expanding.depth += 1;
        let mut value = self.share(Expr::Nothing);
        for part in parts {
            value = self.visit(part).first().copied().unwrap_or(ExprId::UNKNOWN);
        }
        self.expanding.depth -= 1;
        self.reached = reached.max(self.tree.parent(root).map_or(0, |brackets| self.tree[brackets].end));
        value
    }
}
