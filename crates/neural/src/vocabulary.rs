//! WordPiece for words that search has already split and put in lower case.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{Result, read_json};

const MAX_WORD_BYTES: usize = 40;

#[derive(Deserialize)]
struct Tokenizer {
    model: Vocabulary,
}

#[derive(Deserialize)]
pub struct Vocabulary {
    #[serde(rename = "type")]
    kind: String,
    vocab: FxHashMap<Box<str>, u32>,
}

impl Vocabulary {
    /// `rows` is the number of tokens that the weights know.
    pub fn load(folder: &Path, rows: usize) -> Result<Vocabulary> {
        let vocabulary = read_json::<Tokenizer>(&folder.join("tokenizer.json"))?.model;
        if vocabulary.kind != "WordPiece" {
            return Err(format!("its tokenizer is {}, and only WordPiece is supported", vocabulary.kind));
        }
        let fits = vocabulary.vocab.values().all(|&id| (id as usize) < rows);
        fits.then_some(vocabulary).ok_or_else(|| "its tokenizer does not belong to its weights".into())
    }

    pub fn id(&self, token: &str) -> Option<u32> {
        self.vocab.get(token).copied()
    }

    /// Adds the word's longest pieces, from its start. A word that they cannot spell adds nothing.
    pub fn push_pieces(&self, word: &str, ids: &mut Vec<u32>) {
        let (before, mut rest, mut piece) = (ids.len(), word, String::new());
        while !rest.is_empty() && word.len() <= MAX_WORD_BYTES {
            piece.clear();
            piece.extend([if rest.len() < word.len() { "##" } else { "" }, rest]);
            let mark = piece.len() - rest.len();
            let mut ends = (mark + 1..=piece.len()).rev().filter(|&end| piece.is_char_boundary(end));
            let Some((end, id)) = ends.find_map(|end| Some((end, self.id(&piece[..end])?))) else {
                return ids.truncate(before);
            };
            ids.push(id);
            rest = &rest[end - mark..];
        }
    }
}
