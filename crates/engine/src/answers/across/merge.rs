//! Makes one answer of those of several workspaces: lists are joined, with each row's workspace, and counts are added.

use naksh_api::Page;
use serde_json::{Map, Value, json};

use crate::answers::Answer;

type Fields = Map<String, Value>;

/// Each part holds its lists from their start. `by_workspace` gives each workspace's share of the `counted` fields,
/// since a page may end before its rows begin. Of any other field that is no list or count, the first part's is kept.
pub(super) fn merge(parts: Vec<(&str, Answer)>, page: Page, counted: &[&str]) -> Answer {
    let parts: Vec<(&str, &Fields)> = parts.iter().map(|(name, answer)| (*name, &answer.fields)).collect();
    let mut fields = merge_fields(&parts, page);
    let share = |&(name, part): &(&str, &Fields)| {
        let counts = counted.iter().map(|key| ((*key).to_owned(), count_of(part, key)));
        let counts: Fields = counts.filter(|(_, count)| *count > 0).map(|(key, count)| (key, count.into())).collect();
        (!counts.is_empty()).then(|| placed(name, counts.into()))
    };
    if !counted.is_empty() {
        fields.insert("by_workspace".into(), parts.iter().filter_map(share).collect());
    }
    Answer { fields, text: None }
}

/// A row, or a line of text, that says which workspace it is of.
pub(super) fn placed(workspace: &str, row: Value) -> Value {
    match row {
        Value::Object(fields) => std::iter::once(("workspace".to_owned(), json!(workspace))).chain(fields).collect(),
        Value::String(text) => format!("{workspace}: {text}").into(),
        other => other,
    }
}

/// A number, or the whole length of a list.
fn count_of(fields: &Fields, key: &str) -> u64 {
    let value = fields.get(&format!("{key}_total")).or(fields.get(key));
    value.and_then(|value| value.as_array().map(|rows| rows.len() as u64).or(value.as_u64())).unwrap_or(0)
}

fn merge_fields(parts: &[(&str, &Fields)], page: Page) -> Fields {
    let mut merged = Fields::new();
    for (key, first) in parts.iter().flat_map(|(_, fields)| fields.iter()) {
        if merged.contains_key(key) || key.ends_with("_total") {
            continue;
        }
        let values = || parts.iter().filter_map(|(name, fields)| Some((*name, fields.get(key)?)));
        let total: u64 = parts.iter().map(|(_, fields)| count_of(fields, key)).sum();
        let value = match first {
            Value::Array(_) => {
                let rows = join(parts, key, page);
                let is_whole = rows.len() as u64 == total;
                merged.insert(key.clone(), rows.into());
                merged.extend((!is_whole).then(|| (format!("{key}_total"), total.into())));
                continue;
            }
            Value::Number(_) => total.into(),
            Value::Bool(_) => values().all(|(_, value)| *value == true).into(),
            Value::Object(inner) if !inner.contains_key("file") => {
                let inner: Vec<_> = values().filter_map(|(name, value)| Some((name, value.as_object()?))).collect();
                merge_fields(&inner, page).into()
            }
            Value::String(_) if key == "warning" || key == "note" => {
                let said = values().filter_map(|(name, value)| Some(format!("{name}: {}", value.as_str()?)));
                said.collect::<Vec<_>>().join(" ").into()
            }
            other => other.clone(),
        };
        merged.insert(key.clone(), value);
    }
    merged
}

fn join(parts: &[(&str, &Fields)], key: &str, page: Page) -> Vec<Value> {
    let mut rows = Vec::new();
    for (name, fields) in parts {
        let own = fields.get(key).and_then(Value::as_array).into_iter().flatten();
        rows.extend(own.map(|row| placed(name, row.clone())));
        // The next page begins where this part was cut.
        if fields.contains_key(&format!("{key}_total")) {
            break;
        }
    }
    rows.into_iter().skip(page.offset).take(page.limit.unwrap_or(usize::MAX)).collect()
}
