//! Where in the file being resolved a name stands.

use naksh_model::{ExprId, ScopeId, Span, SymbolKey, Use};

use crate::resolver::Resolver;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub span: Span,
    pub line: u32,
    pub within: SymbolKey,
}

impl Place {
    pub fn of(mention: &Use) -> Place {
        Place { span: mention.span(), line: mention.line, within: mention.within }
    }

    /// Where `part` stands, if `whole` stands here and `part` is a slice of it.
    pub fn of_part(self, whole: &str, part: &str) -> Place {
        let offset = part.as_ptr() as usize - whole.as_ptr() as usize;
        let start = self.span.start + offset as u32;
        let line = self.line + whole[..offset].matches('\n').count() as u32;
        Place { span: Span::new(start, start + part.len() as u32), line, within: self.within }
    }
}

impl Resolver<'_> {
    /// That of a member's name, or of a string's text.
    pub(super) fn place_of(&mut self, expr: ExprId) -> Option<Place> {
        let facts = self.facts(self.home);
        let places = &mut self.memo.bound.places;
        if places.is_empty() {
            places.extend(facts.uses.iter().chain(&facts.quotes).map(|mention| (mention.expr, Place::of(mention))));
        }
        places.get(&expr).copied()
    }

    pub(super) fn place_at(&mut self, span: Span, within: SymbolKey) -> Place {
        let lengths = &self.facts(self.home).line_lengths;
        let ends = &mut self.memo.bound.line_ends;
        if ends.is_empty() {
            for length in lengths {
                ends.push(ends.last().unwrap_or(&0) + length);
            }
        }
        Place { span, line: ends.partition_point(|&end| end <= span.start) as u32 + 1, within }
    }

    pub(super) fn symbol_of_scope(&self, scope: ScopeId) -> SymbolKey {
        let facts = self.facts(self.home);
        facts.scope_chain(scope).find_map(|scope| facts[facts[scope].owner?].symbol).unwrap_or(SymbolKey::FILE)
    }
}
