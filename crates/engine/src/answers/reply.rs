//! What a question's function gives, and how that becomes the answer that leaves the engine.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use naksh_api::Miss;
use naksh_index::File;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Map, Value};

use super::View;

pub(crate) enum Reply<T> {
    Fields(T),
    /// With source text, which goes in a block of its own.
    WithText(T, String),
    Miss(Miss),
}

/// A reply of any shape, with its footnotes.
#[derive(Debug, Serialize)]
pub struct Answer {
    pub fields: Map<String, Value>,
    pub text: Option<String>,
}

/// Gathers what an answer will end with.
#[derive(Default)]
pub(crate) struct Footnotes {
    masked: Mutex<BTreeSet<String>>,
    warnings: Mutex<Vec<String>>,
}

impl<T> Reply<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reply<U> {
        match self {
            Reply::Fields(fields) => Reply::Fields(convert(fields)),
            Reply::WithText(fields, text) => Reply::WithText(convert(fields), text),
            Reply::Miss(miss) => Reply::Miss(miss),
        }
    }

    pub fn with_text(fields: T, text: Option<String>) -> Reply<T> {
        match text {
            Some(text) => Reply::WithText(fields, text),
            None => Reply::Fields(fields),
        }
    }
}

impl<T: Serialize> From<Reply<T>> for Answer {
    fn from(reply: Reply<T>) -> Answer {
        match reply {
            Reply::Fields(fields) => Answer { fields: object_of(fields), text: None },
            Reply::WithText(fields, text) => Answer { fields: object_of(fields), text: Some(text) },
            Reply::Miss(miss) => Answer { fields: object_of(miss), text: None },
        }
    }
}

fn object_of(fields: impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(fields) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("every answer is an object with strings as its keys"),
    }
}

impl Footnotes {
    pub fn warn(&self, warning: &str) {
        self.warnings.lock().push(warning.to_owned());
    }

    pub fn add_to(self, answer: &mut Answer) {
        let mut warnings = self.warnings.into_inner();
        if !warnings.is_empty() {
            if let Some(Value::String(own)) = answer.fields.get("warning") {
                warnings.insert(0, own.clone());
            }
            answer.fields.insert("warning".to_owned(), warnings.join(" ").into());
        }
        let masked = self.masked.into_inner();
        if !masked.is_empty() {
            answer.fields.insert("masked".to_owned(), masked.into_iter().collect());
        }
    }
}

impl View<'_> {
    pub(crate) fn warn(self, warning: &str) {
        self.footnotes.warn(warning);
    }

    /// To be called with all source text that an answer shows, so that it can say where secrets were masked.
    pub(crate) fn note_shown(self, file: &File, lines: RangeInclusive<u32>, text: &str) {
        if !naksh_secrets::may_be_masked(text) {
            return;
        }
        for secret in file.record.secrets.iter().filter(|secret| lines.contains(&secret.line)) {
            self.footnotes.masked.lock().insert(format!("{}:{}", file.path(), secret.line));
        }
    }
}
