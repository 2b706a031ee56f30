//! Says where an answer's text was masked. The masking itself happens as files are read.

use std::collections::BTreeSet;

use naksh_secrets::MARK;
use serde_json::{Map, Value};

use super::{Answer, View};

impl View<'_> {
    pub(super) fn note_masking(self, mut answer: Answer) -> Answer {
        let (mut places, is_in_text) = (BTreeSet::new(), answer.text.as_ref().is_some_and(|text| text.contains(MARK)));
        self.find_masked(&answer.fields, None, is_in_text, &mut places);
        if !answer.fields.contains_key("masked") && !answer.fields.contains_key("findings") {
            answer.note_masked(places.into_iter().collect());
        }
        answer
    }

    fn find_masked(
        self,
        fields: &Map<String, Value>,
        outer_file: Option<&str>,
        is_in_text: bool,
        places: &mut BTreeSet<String>,
    ) {
        let path = fields.get("file").and_then(Value::as_str).or(outer_file);
        let line = |name: &str| fields.get(name).and_then(Value::as_u64).map(|line| line as u32);
        let is_shown =
            is_in_text || fields.values().any(|value| value.as_str().is_some_and(|text| text.contains(MARK)));
        if let Some((path, first)) = path.zip(line("start_line").or(line("line"))).filter(|_| is_shown) {
            // A snippet runs on for a few lines.
            let lines = first..=line("end_line").unwrap_or(first + 10);
            let secrets = self.index.file_at(path).into_iter().flat_map(|file| &file.record.secrets);
            places.extend(
                secrets.filter(|secret| lines.contains(&secret.line)).map(|secret| format!("{path}:{}", secret.line)),
            );
        }
        let inner =
            fields.values().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        inner.filter_map(Value::as_object).for_each(|inner| self.find_masked(inner, path, is_in_text, places));
    }
}

impl Answer {
    pub(super) fn note_masked(&mut self, mut places: Vec<String>) {
        places.dedup();
        if !places.is_empty() {
            self.set("masked", places);
        }
    }
}
