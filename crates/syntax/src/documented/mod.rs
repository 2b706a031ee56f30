//! The types that doc comments give: `@param`, `@return`, `@var` and `@type`, as JSDoc, PHPDoc and YARD write them.

mod types;

use std::ops::Range;

use naksh_model::{DefId, DefKind, ExprId, Facts};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::Words;
use crate::draft::Draft;

/// A longer comment is read only this far.
const MAX_COMMENT_BYTES: usize = 16 << 10;

/// A `language.toml` may have one, as `[doc_types]`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DocTypes {
    /// What stands before and after a type. Without them, it is the first thing after its tag.
    brackets: Option<[char; 2]>,
    /// The prelude's type for `T[]`.
    list: String,
    /// The names that stand for it too, with the type of its items as their last argument.
    lists: Words,
    /// The names of the type of `this`.
    selves: Words,
    /// The names of types that have no values but null.
    nulls: Words,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Parameter,
    Result,
    Variable,
}

struct Tag<'t> {
    subject: Subject,
    written: &'t str,
    name: &'t str,
}

pub fn read(draft: &mut Draft, text: &str, style: &DocTypes) {
    // A comment describes the first function and the first variable on the line below it.
    let mut taken = FxHashSet::default();
    for id in draft.facts.def_ids() {
        let def = &draft.facts[id];
        let is_function = def.kind.is_callable();
        if !is_function && def.kind != DefKind::Variable || def.name.is_none() {
            continue;
        }
        let Some(comment) = comment_above(text, &draft.marks.comments, def.span.start as usize) else { continue };
        let is_first = taken.insert((comment.start, is_function));
        for tag in text[comment].split('@').skip(1).filter_map(|tag| parse_tag(tag, style)) {
            for described in described_by(&draft.facts, id, &tag, is_first) {
                let scope = draft.facts[id].body().unwrap_or(draft.facts[id].scope);
                let ty = types::lower(draft, tag.written, scope, style);
                draft.facts.documented.extend((ty != ExprId::UNKNOWN).then_some((described, ty)));
            }
        }
    }
    draft.facts.documented.sort_by_key(|(def, _)| *def);
    draft.facts.documented.dedup_by_key(|(def, _)| *def);
}

/// The comments that end just above the line of byte `at`.
fn comment_above(text: &str, comments: &[Range<usize>], at: usize) -> Option<Range<usize>> {
    let earlier = &comments[..comments.partition_point(|comment| comment.end <= at)];
    let end = earlier.last().filter(|last| at - last.end < 200)?.end;
    let gap = text.get(end..at)?;
    if gap.matches('\n').count() > 1 || gap.contains([';', '{']) {
        return None;
    }
    let mut start = end;
    for comment in earlier.iter().rev() {
        let between = text.get(comment.end..start)?;
        if !between.trim().is_empty() || between.matches('\n').count() > 1 || end - comment.start > MAX_COMMENT_BYTES {
            break;
        }
        start = comment.start;
    }
    Some(start..end)
}

fn described_by(facts: &Facts, id: DefId, tag: &Tag, is_first: bool) -> Vec<DefId> {
    let def = &facts[id];
    let is_named =
        |own: DefId| facts[own].name.is_some_and(|name| facts.names.text(name).trim_start_matches('$') == tag.name);
    match (tag.subject, def.kind.is_callable()) {
        (Subject::Result, true) if is_first && def.kind != DefKind::Constructor => vec![id],
        (Subject::Parameter, true) if is_first => {
            let Some(&param) = def.params().iter().find(|&&param| is_named(param)) else { return Vec::new() };
            // A parameter may declare a field too.
            let fields =
                facts.defs_in(def.scope).filter(|&field| facts[param].span.contains(facts[field].name_span.start));
            let fields = fields.take(usize::from(def.kind == DefKind::Constructor));
            std::iter::once(param).chain(fields).collect()
        }
        (Subject::Variable, false) if is_named(id) || is_first && tag.name.is_empty() => vec![id],
        _ => Vec::new(),
    }
}

/// `text` follows an `@`.
fn parse_tag<'t>(text: &'t str, style: &DocTypes) -> Option<Tag<'t>> {
    let (word, rest) = text.split_once([' ', '\t'])?;
    let subject = match word.rsplit('-').next()? {
        "param" => Subject::Parameter,
        "return" | "returns" => Subject::Result,
        "var" | "type" => Subject::Variable,
        _ => return None,
    };
    let line = rest.lines().next()?.trim();
    let Some([open, close]) = style.brackets else {
        let (written, after) = line.split_at(types::length(line));
        let name = after.trim_start().strip_prefix('$').map_or("", first_word);
        return Some(Tag { subject, written, name });
    };
    let (before, inside) = line.split_once(open)?;
    let (written, after) = inside.split_once(close)?;
    let name = match subject {
        Subject::Parameter if before.is_empty() => first_word(after.trim_start_matches([' ', '['])),
        Subject::Parameter => first_word(before),
        _ => "",
    };
    Some(Tag { subject, written, name })
}

/// With its dots, so that `options.size` is not taken for `options`.
fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next().unwrap_or_default()
}
