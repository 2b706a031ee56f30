//! Ranked and exact search over text. Knows files only as numbers.

mod error;
mod grams;
mod index;
mod pattern;
mod query;
mod rank;
mod snippet;
mod terms;

pub use error::SearchError;
pub use grams::{Grams, gram_pages};
pub use index::{Chunk, SearchIndex, Writer};
pub use pattern::Pattern;
pub use query::Query;
pub use rank::{FileHit, Passage, Views};
pub use snippet::{best_line, excerpt, indentation, outdented, window};
pub use terms::{for_each_term, is_stop_word, plain_words, terms_of};
