//! Static embeddings: a text's vector is the weighted sum of its tokens' vectors, with no network to run.

use std::path::Path;

use crate::Result;
use crate::vocabulary::Vocabulary;
use crate::weights::{Tensor, Weights};

pub struct Embedder {
    vocabulary: Vocabulary,
    weights: Weights,
    table: Tensor,
}

impl Embedder {
    /// A Model2Vec model, or the token table of a BERT encoder.
    pub fn load(folder: &Path) -> Result<Embedder> {
        let weights = Weights::load(folder)?;
        let table = weights.tensor("embeddings").or_else(|_| weights.tensor("embeddings.word_embeddings.weight"))?;
        Ok(Embedder { vocabulary: Vocabulary::load(folder, table.rows)?, weights, table })
    }

    /// Gives back the memory that a search has drawn in.
    pub fn rest(&self) {
        self.weights.unmap(self.table);
    }

    /// A vector of length 1, or of zeros if no word is known. Words are in lower case.
    pub fn embed<'a>(&self, words: impl IntoIterator<Item = (&'a str, f32)>) -> Vec<f32> {
        let (mut sum, mut ids) = (vec![0.0; self.table.columns], Vec::new());
        for (word, weight) in words {
            ids.clear();
            self.vocabulary.push_pieces(word, &mut ids);
            // A rare word counts once, however many pieces spell it.
            let weight = weight / (ids.len() as f32).sqrt();
            for &id in &ids {
                sum.iter_mut()
                    .zip(self.weights.row(self.table, id as usize))
                    .for_each(|(total, value)| *total += weight * value);
            }
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        sum.iter_mut().for_each(|value| *value /= length);
        sum
    }
}
