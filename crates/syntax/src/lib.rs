//! One file's text to its facts and outline. Knows no other file, and no language except through `grammars/`.

mod catalog;
mod conventions;
mod draft;
mod language;
mod library;
mod lines;
mod lower;
mod masks;
mod outline;
mod rules;
mod tags;
mod tree;

use std::time::Duration;

pub use catalog::{Catalog, Provisioned};
pub use conventions::Conventions;
pub use language::{Language, Parsed};
pub use lines::Lines;

pub const PARSE_TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, thiserror::Error)]
pub enum ParseError {
    #[error("{0}")]
    Language(String),
    #[error("parsing took more than the limit of {} s", PARSE_TIME_LIMIT.as_secs())]
    TooSlow,
}
