//! Bytes as lines and UTF-16 units, which is how editors count. A byte order mark is no part of the text.

use naksh_model::Span;
use naksh_syntax::Lines;
use scip::types::occurrence::{Typed_enclosing_range, Typed_range};
use scip::types::{MultiLineRange, Occurrence, SingleLineRange};

pub struct Positions {
    lines: Lines,
    /// After each character beyond ASCII: its end, and how many more bytes than units there are up to it.
    excesses: Vec<(u32, u32)>,
    length: u32,
}

impl Positions {
    pub fn new(text: &str) -> Positions {
        let mut excess = 0;
        let mut excesses = Vec::new();
        for (at, letter) in text.char_indices().filter(|(_, letter)| !letter.is_ascii()) {
            excess += (letter.len_utf8() - letter.len_utf16()) as u32;
            excesses.push(((at + letter.len_utf8()) as u32, excess));
        }
        Positions { lines: Lines::new(text), excesses, length: text.len() as u32 }
    }

    /// Counted from 1.
    pub fn start_of(&self, line: u32) -> u32 {
        self.lines.start_of(line).min(self.length)
    }

    fn units_before(&self, byte: u32) -> u32 {
        let passed = &self.excesses[..self.excesses.partition_point(|&(end, _)| end <= byte)];
        byte - passed.last().map_or(0, |&(_, excess)| excess)
    }

    fn position(&self, byte: u32) -> (i32, i32) {
        let byte = byte.min(self.length);
        let line = self.lines.line_of(byte);
        (line as i32 - 1, (self.units_before(byte) - self.units_before(self.start_of(line))) as i32)
    }

    /// In both forms, since readers from before the typed one know only the other.
    fn range(&self, span: Span) -> (Vec<i32>, Typed_range) {
        let (start_line, start_character) = self.position(span.start);
        let (end_line, end_character) = self.position(span.end);
        if start_line == end_line {
            let typed = SingleLineRange { line: start_line, start_character, end_character, ..Default::default() };
            return (vec![start_line, start_character, end_character], Typed_range::SingleLineRange(typed));
        }
        let typed = MultiLineRange { start_line, start_character, end_line, end_character, ..Default::default() };
        (vec![start_line, start_character, end_line, end_character], Typed_range::MultiLineRange(typed))
    }

    pub fn occurrence(&self, symbol: String, symbol_roles: i32, span: Span, enclosing: Option<Span>) -> Occurrence {
        let (range, typed) = self.range(span);
        let mut occurrence = Occurrence { symbol, symbol_roles, range, typed_range: Some(typed), ..Default::default() };
        if let Some((range, typed)) = enclosing.map(|span| self.range(span)) {
            occurrence.enclosing_range = range;
            occurrence.typed_enclosing_range = match typed {
                Typed_range::SingleLineRange(it) => Some(Typed_enclosing_range::SingleLineEnclosingRange(it)),
                Typed_range::MultiLineRange(it) => Some(Typed_enclosing_range::MultiLineEnclosingRange(it)),
                _ => None,
            };
        }
        occurrence
    }
}
