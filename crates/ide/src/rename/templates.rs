//! The edits of uses that a template spells in a way of its own.

use naksh_model::Facts;
use naksh_model::template::{property_of, separated};
use naksh_resolve::{Trace, Traced};

use super::family::Family;
use super::plan::{Confidence, Edit};

/// An edit for each proven use that replacing the word `old` would not mend.
pub fn respelled(family: &Family, text: &str, facts: &Facts, trace: &Trace, old: &str, new: &str) -> Vec<Edit> {
    let is_ours = |it: &&Traced| !it.is_local && it.targets.iter().any(|target| family.members.contains(target));
    let mut edits: Vec<Edit> = Vec::new();
    for ours in trace.uses.iter().filter(is_ours) {
        let place = facts.uses.partition_point(|mention| mention.at < ours.at);
        let Some(mention) = facts.uses.get(place).filter(|mention| mention.at == ours.at) else { continue };
        let bytes = mention.span().bytes();
        let Some(written) = text.get(bytes.clone()) else { continue };
        let spelling = match facts.markup_at(ours.at) {
            // An escape may join it to the word before, as in `\nname`.
            _ if written == old && text[..bytes.start].ends_with(r"\n") => new.to_owned(),
            Some(markup) if markup.shorthands.contains(&ours.at) => {
                let is_attribute = trace.uses.iter().filter(is_ours).any(|it| it.at == ours.at && it.is_member);
                let is_value = trace.uses.iter().filter(is_ours).any(|it| it.at == ours.at && !it.is_member);
                let attribute = if is_attribute { new } else { written };
                let value = if is_value { new } else { facts.names.text(mention.name) };
                edits.push(written_out(text, bytes, attribute, value));
                continue;
            }
            Some(_) if written != old => match spelled_like(written, old, new) {
                Some(spelling) => spelling,
                None => continue,
            },
            _ => continue,
        };
        edits.push(Edit { at: bytes.start, length: bytes.len(), text: spelling, confidence: Confidence::Graph });
    }
    edits.dedup_by_key(|edit| edit.at);
    edits
}

/// `new` in the way in which `written` spells `old`.
fn spelled_like(written: &str, old: &str, new: &str) -> Option<String> {
    if property_of(old).is_some_and(|property| property == written) {
        return Some(property_of(new).unwrap_or_else(|| new.to_owned()));
    }
    (separated(old, '-') == written).then(|| separated(new, '-'))
}

/// For `{name}`, `bind:name` or `:name`.
fn written_out(text: &str, name: std::ops::Range<usize>, attribute: &str, value: &str) -> Edit {
    let before = &text[..name.start];
    let is_braced = before.ends_with('{') && text[name.end..].starts_with('}');
    let is_quoted =
        !is_braced && before.rsplit(char::is_whitespace).next().is_some_and(|it| it == ":" || it == "v-bind:");
    let bytes = if is_braced { name.start - 1..name.end + 1 } else { name };
    let text = if is_quoted { format!("{attribute}=\"{value}\"") } else { format!("{attribute}={{{value}}}") };
    Edit { at: bytes.start, length: bytes.len(), text, confidence: Confidence::Graph }
}
