//! Macros that stand where no call can: in a function's body, and among the parameters of a template.

use super::Edits;
use super::tokens::{Kind, Role, Token, group_length, is_odd, role};

/// The keywords after which the grammar reads a type in parentheses.
const TAKE_TYPES: [&[u8]; 11] = [
    b"sizeof",
    b"offsetof",
    b"alignof",
    b"_Alignof",
    b"__alignof__",
    b"_Generic",
    b"typeid",
    b"catch",
    b"for",
    b"if",
    b"while",
];
/// Each call's arguments are read by themselves, so without a bound nested calls would take quadratic time.
const MOST_ARGUMENT_TOKENS: usize = 128;

pub fn mend_body(body: &[Token], edits: &mut Edits) {
    for (at, window) in body.windows(3).enumerate() {
        let [before, word, open] = window else { continue };
        if word.kind != Kind::Word || !open.is("(") {
            continue;
        }
        let is_declared = before.kind == Kind::Word && !matches!(role(before.text), Role::Stop) || before.is("<");
        if !is_declared && matches!(role(word.text), Role::Name) && !TAKE_TYPES.contains(&word.text) {
            mend_arguments(&body[at + 2..], edits);
        }
        if before.is("if") && is_odd(word.text) {
            edits.remove(&window[1..2]);
        }
        let is_loop = || is_odd(word.text) || word.text.windows(4).any(|part| part == b"each");
        if (matches!(before.text, b";" | b"{" | b"}") || before.is_directive()) && is_loop() {
            let end = at + 2 + group_length(&body[at + 2..]);
            let after = body[end - 1].bytes().end;
            // The head of a loop becomes a statement before its body.
            if body.get(end).is_some_and(|next| next.is("{") || next.kind == Kind::Word) && body[end - 1].is_spaced {
                edits.written.push((after, b';'));
            }
        }
    }
}

/// Makes a value of each argument that is a type, as in `container_of(p, struct kiln, door)`.
fn mend_arguments(call: &[Token], edits: &mut Edits) {
    let mut depth = 0;
    for (at, before) in call.iter().enumerate().take(MOST_ARGUMENT_TOKENS) {
        depth += before.nesting();
        if depth == 0 {
            return;
        }
        if depth > 1 || !matches!(before.text, b"(" | b",") {
            continue;
        }
        let rest = &call[at + 1..];
        let (argument, later) = rest.split_at(rest.iter().take_while(|it| it.kind == Kind::Word || it.is("*")).count());
        let Some(after) = later.first().filter(|after| !argument.is_empty() && matches!(after.text, b"," | b")"))
        else {
            continue;
        };
        let count =
            |test: fn(Role) -> bool| argument.iter().filter(|it| it.kind == Kind::Word && test(role(it.text))).count();
        let names = count(|role| matches!(role, Role::Name));
        let is_type = match names {
            0 => count(|role| matches!(role, Role::BuiltInType)) > 0,
            1 => count(|role| matches!(role, Role::Tag)) > 0 || argument[argument.len() - 1].is("*"),
            _ => false,
        };
        if is_type && names == 1 && before.is_spaced && after.is(",") {
            // As a cast of the next argument, its name is still read as a type's.
            edits.written.extend([(before.bytes().end, b'('), (after.bytes().start, b')')]);
        } else if is_type {
            edits.remove(argument);
            edits.written.push((argument[0].bytes().start, b'0'));
        }
    }
}

/// `template <class T, ENABLE_IF(…)>`, given what follows the keyword.
pub fn mend_template(parameters: &[Token], edits: &mut Edits) {
    for (at, window) in parameters.windows(3).enumerate() {
        if window[0].is(",") && is_odd(window[1].text) && window[1].kind == Kind::Word && window[2].is("(") {
            let end = at + 2 + group_length(&parameters[at + 2..]);
            if parameters.get(end).is_some_and(|next| next.is(">") || next.is(",")) {
                edits.remove(&parameters[at..end]);
            }
        }
    }
}
