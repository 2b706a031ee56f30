//! A program made of pieces of a template, and of words that join them.
//!
//! Invariant: each byte of the program has a place in the template. A word that the template does not spell takes no
//! room there, which is how its uses and definitions are told from real ones.

use std::ops::Range;

use naksh_model::{Markup, Span};

use super::scan::span_in;

struct Piece {
    /// Its first byte in the program.
    at: u32,
    source: Span,
    is_copy: bool,
}

pub struct Woven<'t> {
    pub source: &'t str,
    pub code: String,
    pieces: Vec<Piece>,
    /// Where a word that is written next will stand.
    anchor: u32,
    pub markup: Markup,
    /// Stretches of the template that may hold code, and were left out.
    pub unread: Vec<Range<usize>>,
}

impl<'t> Woven<'t> {
    pub fn new(source: &'t str) -> Woven<'t> {
        Woven {
            source,
            code: String::new(),
            pieces: Vec::new(),
            anchor: 0,
            markup: Markup::default(),
            unread: Vec::new(),
        }
    }

    /// `part` is a slice of the template, here and below.
    pub fn span(&self, part: &str) -> Span {
        span_in(self.source, part)
    }

    pub fn copy(&mut self, part: &str) -> &mut Self {
        self.add(part, self.span(part), true)
    }

    pub fn write(&mut self, words: &str) -> &mut Self {
        self.add(words, Span::new(self.anchor, self.anchor), false)
    }

    /// Adds `part` as the language spells it.
    pub fn respell(&mut self, part: &str, spelling: &str) -> &mut Self {
        self.add(spelling, self.span(part), part == spelling)
    }

    /// What is written next stands where `part` starts.
    pub fn move_to(&mut self, part: &str) -> &mut Self {
        self.anchor = self.span(part).start;
        self
    }

    pub fn leave_unread(&mut self, part: &str) {
        self.unread.push(self.span(part).bytes());
    }

    pub fn append(&mut self, other: Woven) -> &mut Self {
        let shift = self.code.len() as u32;
        self.pieces.extend(other.pieces.into_iter().map(|piece| Piece { at: piece.at + shift, ..piece }));
        self.code.push_str(&other.code);
        self.markup.optional.extend(other.markup.optional);
        self.unread.extend(other.unread);
        self
    }

    fn add(&mut self, text: &str, source: Span, is_copy: bool) -> &mut Self {
        if !text.is_empty() {
            self.pieces.push(Piece { at: self.code.len() as u32, source, is_copy });
            self.code.push_str(text);
        }
        self.anchor = source.end;
        self
    }

    /// Where some bytes of the program stand in the template.
    pub fn place(&self, bytes: Span) -> Span {
        let piece_at = |byte: u32| self.pieces[..self.pieces.partition_point(|piece| piece.at <= byte)].last();
        let Some(first) = piece_at(bytes.start) else { return Span::default() };
        let within = |piece: &Piece, byte: u32| (piece.source.start + byte - piece.at).min(piece.source.end);
        let start = if first.is_copy { within(first, bytes.start) } else { first.source.start };
        match piece_at(bytes.end.saturating_sub(1)).filter(|_| !bytes.is_empty()) {
            Some(last) if last.is_copy => Span::new(start, within(last, bytes.end)),
            Some(last) => Span::new(start, last.source.end),
            None => Span::new(start, start),
        }
    }

    /// The program, made of `shown`, which is the template with some bytes covered.
    pub fn code_of(&self, shown: &str) -> String {
        let mut code = self.code.clone().into_bytes();
        for piece in self.pieces.iter().filter(|piece| piece.is_copy) {
            let copied = &shown.as_bytes()[piece.source.bytes()];
            code[piece.at as usize..][..copied.len()].copy_from_slice(copied);
        }
        String::from_utf8(code).unwrap_or_else(|_| " ".repeat(self.code.len()))
    }

    /// The stretches of the template that the program has nothing of, in order.
    pub fn gaps(&self) -> Vec<Range<usize>> {
        let mut taken: Vec<Span> = self.pieces.iter().map(|piece| piece.source).collect();
        taken.retain(|span| !span.is_empty());
        taken.sort_unstable();
        taken.push(Span::from(self.source.len()..self.source.len()));
        let mut gaps = Vec::new();
        let mut from = 0;
        for span in taken {
            if from < span.start {
                gaps.push(Span::new(from, span.start).bytes());
            }
            from = from.max(span.end);
        }
        gaps
    }

    /// `shown` with spaces for all that was not copied, so that a signature is only code.
    pub fn without_gaps(&self, shown: &str) -> String {
        let mut text: Vec<u8> = shown.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
        for piece in self.pieces.iter().filter(|piece| piece.is_copy) {
            text[piece.source.bytes()].copy_from_slice(&shown.as_bytes()[piece.source.bytes()]);
        }
        String::from_utf8(text).unwrap_or_else(|_| shown.to_owned())
    }
}
