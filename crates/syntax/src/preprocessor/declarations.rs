//! Takes out the macros that annotate or wrap a declaration.
//!
//! No definition of a macro is needed: a declaration has one type and one name, so any further word in it is a macro.

use std::ops::Range;

use smallvec::SmallVec;

use super::tokens::{Kind, Role, Token, group_length, is_odd, role};
use super::{Edits, statements};

/// A macro whose name has one of these stands for the type that it is given.
const EXPORT_WORDS: [&str; 7] = ["API", "DECLARE", "EXPORT", "EXTERN", "FUNC", "PRIVATE", "PUBLIC"];
const CALLING_CONVENTIONS: [&str; 6] = ["API", "CALL", "CALLBACK", "CDECL", "ENTRY", "EXPORT"];

/// A name that is no keyword, with its qualifiers, its type arguments and the parentheses after it.
#[derive(Clone)]
struct Word {
    tokens: Range<usize>,
    /// Where its parentheses start. They are empty if it has none.
    group: usize,
    /// It is written as macros are.
    is_odd: bool,
    /// A keyword before it gives the type.
    follows_type: bool,
}

impl Word {
    fn has_group(&self) -> bool {
        self.group < self.tokens.end
    }
}

/// Goes through the declarations of the file, its namespaces and its classes.
pub fn strip(tokens: &[Token], edits: &mut Edits) {
    // For each open body of declarations, the name of its class if it is one.
    let mut bodies: Vec<Option<&[u8]>> = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let is_label = token.is(":") && at > start && is_access(&tokens[at - 1]);
        if !matches!(token.text, b";" | b"{" | b"}") && !is_label && !token.is_directive() {
            at += if token.is("(") { group_length(&tokens[at..]) } else { 1 };
            continue;
        }
        if tokens[start].is("template") {
            statements::mend_template(&tokens[start + 1..=start + angle_length(&tokens[start + 1..at])], edits);
        }
        let class = bodies.last().copied().flatten();
        let mut head = Head { tokens: &tokens[start..at - usize::from(is_label)], class, edits };
        match token.text {
            b"{" => match head.opened_body() {
                Some(body) => bodies.push(body),
                None => {
                    head.strip();
                    let body = &tokens[at..at + group_length(&tokens[at..])];
                    statements::mend_body(body, edits);
                    at += body.len() - 1;
                }
            },
            b";" => head.strip(),
            _ => head.end_lone_macros(true),
        }
        if token.is("}") {
            bodies.pop();
        }
        at += 1;
        start = at;
    }
}

fn is_access(token: &Token) -> bool {
    matches!(token.text, b"public" | b"protected" | b"private" | b"signals" | b"slots")
}

fn angle_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        depth += i32::from(token.is("<")) - i32::from(token.is(">"));
        at += if token.is("(") { group_length(&tokens[at..]) } else { 1 };
        if depth == 0 {
            break;
        }
    }
    at
}

/// Whether parentheses hold declarations, and not values.
fn holds_parameters(group: &[Token]) -> bool {
    let is_typed = |pair: &[Token]| {
        pair[0].kind == Kind::Word && (pair[1].kind == Kind::Word || matches!(pair[1].text, b"*" | b"&"))
    };
    group.windows(2).any(is_typed) || group.iter().any(|token| matches!(role(token.text), Role::BuiltInType))
}

/// A declaration, up to its `;` or `{`.
struct Head<'a, 't> {
    tokens: &'a [Token<'t>],
    /// The class in which it stands.
    class: Option<&'t [u8]>,
    edits: &'a mut Edits,
}

impl<'t> Head<'_, 't> {
    fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    fn after_group(&self, at: usize) -> usize {
        if self.is(at, "(") { at + group_length(&self.tokens[at..]) } else { at }
    }

    fn word(&self, start: usize, follows_type: bool) -> Word {
        let mut at = start + usize::from(self.is(start, "::"));
        loop {
            at += usize::from(self.is(at, "~"));
            if self.is(at, "operator") {
                let later = self.tokens.iter().skip(at + 2).take_while(|token| !token.is("("));
                at += 2 + later.count();
                break;
            }
            at += 1;
            if self.is(at, "<") {
                at += angle_length(&self.tokens[at..]);
            }
            if !self.is(at, "::") {
                break;
            }
            at += 1;
        }
        let group = at.min(self.tokens.len());
        let is_odd = group == start + 1 && is_odd(self.tokens[start].text);
        // `Type (*name)(…)`
        let end = if self.is(group + 1, "*") && !is_odd { group } else { self.after_group(group) };
        Word { tokens: start..end, group, is_odd, follows_type }
    }

    /// The words from `at` on, as far as only keywords and declarators' marks stand between them.
    fn words(&self, mut at: usize) -> SmallVec<[Word; 4]> {
        let mut words = SmallVec::new();
        let mut has_type = false;
        while let Some(token) = self.tokens.get(at) {
            at = match (token.kind, token.text) {
                (_, b"template") if self.is(at + 1, "<") => at + 1 + angle_length(&self.tokens[at + 1..]),
                (_, b"[") => at + group_length(&self.tokens[at..]),
                (_, b"*" | b"&" | b"template" | b"\"C\"") => at + 1,
                (Kind::Word, _) | (_, b"::" | b"~") => match role(token.text) {
                    Role::Modifier => self.after_group(at + 1),
                    Role::BuiltInType => {
                        has_type = true;
                        if self.is(at + 2, "*") { at + 1 } else { self.after_group(at + 1) }
                    }
                    Role::Tag => {
                        has_type = true;
                        self.word(at + 1 + usize::from(self.is(at + 1, "class")), true).group
                    }
                    Role::Stop => break,
                    Role::Name => {
                        let word = self.word(at, has_type);
                        let end = word.tokens.end;
                        words.push(word);
                        end
                    }
                },
                _ => break,
            };
        }
        words
    }

    fn remove(&mut self, word: &Word) {
        self.edits.remove(&self.tokens[word.tokens.clone()]);
    }

    /// Leaves what stands between its parentheses.
    fn unwrap(&mut self, word: &Word) {
        self.edits.remove(&self.tokens[word.tokens.start..=word.group]);
        self.edits.remove(&self.tokens[word.tokens.end - 1..word.tokens.end]);
    }

    fn end_after(&mut self, word: &Word) {
        self.edits.written.push((self.tokens[word.tokens.end - 1].bytes().end, b';'));
    }

    /// The macros at the start that each end their line.
    fn lone_macros<'w>(&self, words: &'w [Word]) -> &'w [Word] {
        let mut next = 0;
        let is_lone = |word: &&Word| {
            let follows = std::mem::replace(&mut next, word.tokens.end) == word.tokens.start;
            follows && word.is_odd && self.tokens[word.tokens.end - 1].ends_line
        };
        &words[..words.iter().take_while(is_lone).count()]
    }

    /// For a head in which no name is declared. If `is_cut`, no `;` or body follows it.
    fn end_lone_macros(&mut self, is_cut: bool) {
        let words = self.words(0);
        for word in self.lone_macros(&words) {
            let is_last = word.tokens.end == self.tokens.len();
            if is_cut && (is_last || self.class.is_some()) || word.has_group() && !is_last && words.len() > 1 {
                self.end_after(word);
            }
        }
    }

    /// `Some` if a body of declarations follows, with the name of its class if it is one.
    fn opened_body(&mut self) -> Option<Option<&'t [u8]>> {
        let mut at = 0;
        loop {
            let token = self.tokens.get(at)?;
            at = match token.text {
                b"namespace" | b"struct" | b"class" | b"union" | b"enum" => break,
                b"\"C\"" if at + 1 == self.tokens.len() => return Some(None),
                b"<" => at + angle_length(&self.tokens[at..]),
                b"=" => return None,
                _ => self.after_group(at + 1),
            };
        }
        let start = at + 1 + usize::from(self.is(at, "enum") && self.is(at + 1, "class"));
        let words = self.words(start);
        let name = words.iter().rfind(|word| !word.is_odd).or(words.last());
        let is_other = |token: &Token| matches!(token.text, b"*" | b"&" | b"=" | b"[");
        let is_type = words.last().is_none_or(|last| !last.has_group())
            && name.is_none_or(|name| !name.has_group())
            && words.iter().filter(|word| !word.is_odd).count() <= 1
            && !self.tokens[start..].iter().take_while(|token| !token.is(":") && !token.is("<")).any(is_other);
        if !is_type {
            return None;
        }
        for word in words.iter().filter(|word| name.is_some_and(|name| name.tokens != word.tokens)) {
            self.remove(word);
        }
        let before = self.words(0);
        let lone = self.lone_macros(&before).len();
        for (index, word) in before.iter().enumerate().filter(|(_, word)| word.is_odd && word.tokens.end <= at) {
            if index < lone { self.end_after(word) } else { self.remove(word) }
        }
        match self.tokens[at].text {
            b"enum" => {
                self.tokens = &[];
                None
            }
            b"namespace" => Some(None),
            _ => Some(Some(name.map_or(b"", |name| self.tokens[name.tokens.start].text))),
        }
    }

    fn strip(&mut self) {
        let words = self.words(0);
        let Some(place) = self.place_of_name(&words) else {
            match &words[..] {
                [only] if self.wraps_declaration(only) => self.unwrap(only),
                [only] if self.takes_types_and_values(only) => {
                    self.edits.remove(&self.tokens[only.group + 1..only.tokens.end - 1]);
                }
                _ => self.end_lone_macros(false),
            }
            return;
        };
        let (before, name, after) = (&words[..place], &words[place], &words[place + 1..]);
        let kept = if name.follows_type || self.is_constructor(name) { None } else { self.place_of_type(before) };
        let lone = self.lone_macros(before).len();
        for (index, word) in before.iter().enumerate() {
            if Some(index) != kept {
                if index < lone { self.end_after(word) } else { self.remove(word) }
            } else if word.has_group() && self.has_part(word, &EXPORT_WORDS, str::contains) {
                self.unwrap(word);
            }
        }
        for word in after.iter().take_while(|word| word.is_odd && word.follows_type == name.follows_type) {
            // `int name OF((int a))`, from the time before prototypes
            let group = &self.tokens[word.group..word.tokens.end];
            if !name.has_group() && self.is(word.group + 1, "(") && holds_parameters(group) {
                self.unwrap(word);
            } else {
                self.remove(word);
            }
        }
        self.strip_parameters(name);
    }

    fn strip_parameters(&mut self, function: &Word) {
        let Some(all) = self.tokens.get(function.group + 1..function.tokens.end - 1) else { return };
        if all.iter().any(|token| token.is("(") || token.is("<")) {
            return;
        }
        for tokens in all.split(|token| token.is(",")) {
            if tokens.len() > 2 && tokens.iter().any(|token| token.kind == Kind::Word && is_odd(token.text)) {
                // No `;` may end a line here.
                let semicolons = self.edits.written.len();
                Head { tokens, class: None, edits: self.edits }.strip();
                self.edits.written.truncate(semicolons);
            }
        }
    }

    fn place_of_name(&self, words: &[Word]) -> Option<usize> {
        let has_type = |place: usize| place > 0 || words[place].follows_type;
        let takes_parameters = |&place: &usize| {
            let group = &self.tokens[words[place].group..words[place].tokens.end];
            has_type(place) && !self.is(words[place].group + 1, "(") && holds_parameters(group)
        };
        if let Some(function) = words.iter().position(|word| word.has_group() && !word.is_odd) {
            return Some(function);
        }
        if let Some(function) = (0..words.len()).rfind(takes_parameters) {
            return Some(function);
        }
        let place = words.iter().rposition(|word| !word.is_odd)?;
        // In `MACRO Type NAME` the type is no name.
        let is_sure = words[place].follows_type
            || words[..place].iter().any(|word| !word.is_odd)
            || place + 1 == words.len()
            || self.class.is_some() && words[place + 1].has_group();
        // What is declared in parentheses is not among the words.
        let is_whole =
            words.last().is_some_and(|last| !self.is(last.tokens.end, "(") && !self.is(last.tokens.end + 1, "("));
        (has_type(place) && is_sure && is_whole).then_some(place)
    }

    fn place_of_type(&self, words: &[Word]) -> Option<usize> {
        let is_convention = |word: &Word| {
            self.tokens[word.tokens.start].text.starts_with(b"__")
                || self.has_part(word, &CALLING_CONVENTIONS, str::ends_with)
        };
        let likelihood = |word: &Word| {
            let is_pointed_to = self.is(word.tokens.end, "*") || self.is(word.tokens.end, "&");
            (is_pointed_to, !word.is_odd, !word.has_group(), !is_convention(word))
        };
        (0..words.len()).max_by_key(|&place| likelihood(&words[place]))
    }

    fn has_part(&self, word: &Word, parts: &[&'static str], test: fn(&str, &'static str) -> bool) -> bool {
        let text = str::from_utf8(self.tokens[word.tokens.start].text).unwrap_or_default();
        parts.iter().any(|part| test(text, part))
    }

    fn is_constructor(&self, name: &Word) -> bool {
        let is_its_class = match &self.tokens[name.tokens.start..name.group] {
            [only] => Some(only.text) == self.class,
            [.., class, _, own] if class.text == own.text => true,
            written => written.iter().any(|token| token.is("~")) && !written.iter().any(|token| token.is("operator")),
        };
        is_its_class && name.has_group()
    }

    /// `MACRO(bool, name, false)`, which is neither a call nor a declaration.
    fn takes_types_and_values(&self, word: &Word) -> bool {
        let Some(inner) = self.tokens.get(word.group + 1..word.tokens.end - 1) else { return false };
        let has_type = inner.iter().any(|token| matches!(role(token.text), Role::BuiltInType | Role::Tag));
        let has_value =
            inner.iter().any(|token| token.kind == Kind::Literal || matches!(token.text, b"true" | b"false"));
        word.is_odd
            && !word.follows_type
            && has_type
            && (has_value || self.class.is_none())
            && !inner.iter().any(|token| token.is("="))
    }

    /// `MACRO(static int name(…))`
    fn wraps_declaration(&self, word: &Word) -> bool {
        let Some(inner) = self.tokens.get(word.group + 1..word.tokens.end - 1) else { return false };
        let leading = inner.iter().take_while(|token| token.kind == Kind::Word || token.is("*")).count();
        let is_function = leading >= 2 && inner.get(leading).is_some_and(|token| token.is("("));
        word.is_odd && !word.follows_type && is_function && leading + group_length(&inner[leading..]) == inner.len()
    }
}
