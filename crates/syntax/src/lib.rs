//! One file's text to its facts and outline. Knows no other file, and no language except through `grammars/`.

mod builds;
mod catalog;
mod conventions;
pub mod data;
mod details;
mod documented;
mod draft;
pub mod environment;
mod errors;
pub mod flow;
mod frameworks;
mod fuel;
pub mod hints;
mod keys;
mod language;
mod library;
mod lines;
mod lower;
mod macros;
mod masks;
mod outline;
mod pattern;
pub mod places;
mod preprocessor;
mod rules;
mod signature;
mod sql;
mod tags;
mod templates;
mod testing;
mod tree;
mod visibility;
mod words;

pub use catalog::{Catalog, Provisioned};
pub use conventions::Conventions;
pub use frameworks::frameworks;
pub use language::{Language, Parsed};
pub use lines::Lines;
pub use macros::{Asked, Macro, Macros, Surroundings};
pub use testing::Testing;
pub use words::Words;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ParseError {
    #[error("{0}")]
    Language(String),
    #[error("parsing it takes far more steps than a file of its size should")]
    TooCostly,
}
