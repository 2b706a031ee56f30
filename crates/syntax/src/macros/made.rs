//! The code that macros make. While a file is read, that code lies after its end; then all moves to where it is written.
//!
//! Invariant: no place beyond the file's text is left in its facts. A name is used where it is written, so one in
//! another file's macro is a use of that file's. Only what it defines or implements stands here, with no bytes.

use std::borrow::Cow;

use naksh_model::{Expr, Facts, Flags, LinkKind, Position, Span, SymbolKey, Use};
use rustc_hash::FxHashMap;

use crate::Lines;
use crate::draft::Site;

/// Where a made token is written.
#[derive(Clone, Copy)]
pub enum Origin {
    /// Among the arguments of a call in the file.
    Argument(u32),
    /// In a definition in the file.
    Template(u32),
    Elsewhere,
}

/// One made token.
#[derive(Clone, Copy)]
pub struct Piece {
    pub span: Span,
    pub origin: Origin,
    /// Its place as variables see it. A template's tokens come after all arguments, so that no argument sees a variable
    /// of the template, and none sees a variable that is declared after the call.
    pub order: u32,
}

/// What one call made.
pub struct Chunk {
    pub start: u32,
    /// The call, which may itself be made.
    pub call: Span,
    /// The call in the file that led to it.
    pub written_call: Span,
}

#[derive(Default)]
pub struct Made {
    /// It follows the file's text.
    pub text: String,
    pub chunks: Vec<Chunk>,
    pub pieces: Vec<Piece>,
}

impl Made {
    pub fn after<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.text.is_empty() { Cow::Borrowed(text) } else { Cow::Owned([text, &self.text].concat()) }
    }

    /// `None` for a place in the file itself.
    pub fn chunk_at(&self, at: u32) -> Option<&Chunk> {
        self.chunks[..self.chunks.partition_point(|chunk| chunk.start <= at)].last()
    }

    fn piece_at(&self, at: u32) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.span.start <= at)].last()
    }

    pub fn origin(&self, at: u32) -> Origin {
        let Some(piece) = self.piece_at(at) else { return Origin::Argument(at) };
        match piece.origin {
            Origin::Argument(start) => Origin::Argument(start + at - piece.span.start),
            Origin::Template(start) => Origin::Template(start + at - piece.span.start),
            Origin::Elsewhere => Origin::Elsewhere,
        }
    }

    pub fn order(&self, at: u32) -> u32 {
        self.piece_at(at).map_or(at, |piece| piece.order)
    }

    /// Where a name is written.
    pub fn written(&self, name: Span) -> Span {
        let Some(chunk) = self.chunk_at(name.start) else { return name };
        match self.origin(name.start) {
            Origin::Argument(start) | Origin::Template(start) => Span::new(start, start + name.end - name.start),
            Origin::Elsewhere => Span::new(chunk.written_call.start, chunk.written_call.start),
        }
    }

    /// Where a definition is written: among the arguments or in the template, whichever has its name.
    pub fn written_site(&self, site: &Site) -> Site {
        let Some(chunk) = self.chunk_at(site.span.start) else { return site.clone() };
        let name = self.written(site.name);
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.span.start < site.span.start)..];
        let pieces = &later[..later.partition_point(|piece| piece.span.start < site.span.end)];
        let is_template = |piece: &&Piece| matches!(piece.origin, Origin::Template(_));
        let parts: Vec<&Piece> = match self.origin(site.name.start) {
            Origin::Argument(_) => pieces.iter().filter(|piece| matches!(piece.origin, Origin::Argument(_))).collect(),
            Origin::Template(_) => pieces.first().into_iter().chain(pieces.last()).filter(is_template).collect(),
            Origin::Elsewhere => Vec::new(),
        };
        let start = parts.first().map_or(name.start, |first| self.written(first.span).start.min(name.start));
        let end = parts.last().map_or(name.end, |last| self.written(last.span).end.max(name.end));
        let span = if start == end { chunk.written_call } else { Span::new(start, end) };
        Site { span, name, doc_at: span.start, ..site.clone() }
    }

    /// Moves all that was made into the file. The uses must be in order, and know the symbols around them.
    pub fn settle(&self, facts: &mut Facts, sites: &[Site], lines: &Lines) {
        let Some(start) = self.chunks.first().map(|chunk| chunk.start) else { return };
        self.settle_variables(facts);
        for (def, site) in facts.defs.iter_mut().zip(sites).filter(|(_, site)| site.span.start >= start) {
            let written = self.written_site(site);
            def.span = written.span;
            def.name_span = written.name;
        }
        for expr in &mut facts.exprs {
            match expr {
                Expr::Name { at: Position::At(at), .. } => *at = self.order(*at),
                Expr::Labelled { at, .. } | Expr::Keyed { at, .. } => *at = self.written(Span::new(*at, *at)).start,
                Expr::Call { end, .. } if *end > start => *end = self.written(Span::new(*end - 1, *end)).end,
                _ => {}
            }
        }
        for index in facts.uses.partition_point(|mention| mention.at < start)..facts.uses.len() {
            let Use { at, within: SymbolKey::FILE, .. } = facts.uses[index] else { continue };
            // The macro's own name is a use, and stands in the same symbol.
            let call = self.chunk_at(at).map_or(at, |chunk| chunk.call.start);
            let name = facts.uses.partition_point(|mention| mention.at < call);
            facts.uses[index].within = facts.uses[name].within;
        }
        for uses in [&mut facts.uses, &mut facts.labels] {
            uses.retain(|mention| {
                mention.kind == LinkKind::Implements || !matches!(self.origin(mention.at), Origin::Elsewhere)
            });
            for mention in uses.iter_mut().filter(|mention| mention.at >= start) {
                let written = self.written(mention.span());
                mention.at = written.start;
                mention.length = written.bytes().len() as u16;
                mention.line = lines.line_of(written.start);
            }
            uses.sort_by_key(|mention| mention.at);
        }
        // The whole of a call is tolerated, so nothing that it made is checked.
        facts.tolerated.retain(|(span, _)| span.start < start);
        facts.conversions.retain(|conversion| conversion.span.start < start);
        facts.unpackings.retain(|unpacking| unpacking.span.start < start);
    }

    fn settle_variables(&self, facts: &mut Facts) {
        let mut alike = FxHashMap::default();
        for id in facts.def_ids() {
            let def = &mut facts[id];
            let Some(piece) = self.piece_at(def.name_span.start) else { continue };
            def.flags |= Flags::MADE;
            let Some(reach) = &mut def.reach else { continue };
            if piece.order == piece.span.start {
                continue;
            }
            reach.from = piece.order;
            if self.chunk_at(piece.span.start).is_some_and(|chunk| piece.order == self.order(chunk.call.end - 1)) {
                // It is the template's own, and nothing after the call sees it.
                reach.until = piece.order + 1;
                reach.resumes = u32::MAX;
            }
            // Of two in one place, we cannot tell which a name means.
            if let Some(earlier) = alike.insert((def.scope, def.name, piece.order), id) {
                facts[earlier].value = None;
                facts[id].value = None;
            }
        }
    }
}
