//! A BERT cross-encoder, which reads a query and a passage together and says how well one answers the other.

use std::path::Path;
use std::time::Instant;

use ndarray::{Array2, ArrayView2, s};
use serde::Deserialize;

use crate::vocabulary::Vocabulary;
use crate::weights::{Tensor, Weights};
use crate::{Result, read_json};

const QUERY_TOKENS: usize = 40;
const PAIR_TOKENS: usize = 112;

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
}

/// A linear layer, or a normalisation.
struct Affine {
    weight: Tensor,
    bias: Tensor,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attended: Affine,
    attended_norm: Affine,
    widen: Affine,
    narrow: Affine,
    output_norm: Affine,
}

pub struct Reranker {
    config: Config,
    vocabulary: Vocabulary,
    weights: Weights,
    /// For tokens, positions, and the two sides of the pair.
    tables: [Tensor; 3],
    /// The tokens that open the pair and close each side.
    marks: (u32, u32),
    input_norm: Affine,
    layers: Vec<Layer>,
    pooler: Affine,
    classifier: Affine,
}

impl Reranker {
    pub fn load(folder: &Path) -> Result<Reranker> {
        let config: Config = read_json(&folder.join("config.json"))?;
        let weights = Weights::load(folder)?;
        let table = |name: &str| weights.tensor(&format!("embeddings.{name}_embeddings.weight"));
        let tables = [table("word")?, table("position")?, table("token_type")?];
        let width = tables[0].columns;
        let inner = config.intermediate_size;
        if tables[1].rows < PAIR_TOKENS
            || tables[2].rows < 2
            || width.checked_rem(config.num_attention_heads) != Some(0)
        {
            return Err("its config.json does not belong to its weights".into());
        }
        let affine = |name: &str, rows, columns, outputs| -> Result<Affine> {
            Ok(Affine {
                weight: weights.shaped(&format!("{name}.weight"), rows, columns)?,
                bias: weights.shaped(&format!("{name}.bias"), 1, outputs)?,
            })
        };
        let linear = |name: &str, outputs, inputs| affine(name, outputs, inputs, outputs);
        let norm = |name: &str| affine(name, 1, width, width);
        let layer = |index: usize| {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            Ok(Layer {
                query: linear(&name("attention.self.query"), width, width)?,
                key: linear(&name("attention.self.key"), width, width)?,
                value: linear(&name("attention.self.value"), width, width)?,
                attended: linear(&name("attention.output.dense"), width, width)?,
                attended_norm: norm(&name("attention.output.LayerNorm"))?,
                widen: linear(&name("intermediate.dense"), inner, width)?,
                narrow: linear(&name("output.dense"), width, inner)?,
                output_norm: norm(&name("output.LayerNorm"))?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        let input_norm = norm("embeddings.LayerNorm")?;
        let pooler = linear("pooler.dense", width, width)?;
        let classifier = linear("classifier", 1, width)?;
        let vocabulary = Vocabulary::load(folder, tables[0].rows)?;
        let marks = vocabulary.id("[CLS]").zip(vocabulary.id("[SEP]")).ok_or("its tokenizer lacks [CLS] or [SEP]")?;
        Ok(Reranker { config, vocabulary, weights, tables, marks, input_norm, layers, pooler, classifier })
    }

    /// Gives back the memory that a search has drawn in.
    pub fn rest(&self) {
        self.weights.unmap(self.tables[0]);
    }

    /// Higher is better. `None` if the deadline passes first. Words are in lower case.
    pub fn score(&self, query: &[String], passage: &[String], deadline: Instant) -> Option<f32> {
        let mut ids = vec![self.marks.0];
        let mut add = |words: &[String], most: usize| {
            words.iter().take(most).for_each(|word| self.vocabulary.push_pieces(word, &mut ids));
            ids.truncate(most - 1);
            ids.push(self.marks.1);
            ids.len()
        };
        let query_end = add(query, QUERY_TOKENS);
        add(passage, PAIR_TOKENS);
        let mut states = Array2::zeros((ids.len(), self.tables[0].columns));
        for (position, (mut state, id)) in states.rows_mut().into_iter().zip(ids).enumerate() {
            for (table, row) in self.tables.into_iter().zip([id as usize, position, usize::from(position >= query_end)])
            {
                state.iter_mut().zip(self.weights.row(table, row)).for_each(|(sum, value)| *sum += value);
            }
        }
        states = self.normalise(states, &self.input_norm);
        for (index, layer) in self.layers.iter().enumerate() {
            // Only the first token's last state is read.
            let wanted = if index + 1 == self.layers.len() { 1 } else { states.nrows() };
            states = (Instant::now() < deadline).then(|| self.encode(layer, &states, wanted))?;
        }
        let pooled = self.project(states.slice(s![..1, ..]), &self.pooler).mapv(f32::tanh);
        Some(self.project(pooled.view(), &self.classifier)[(0, 0)]).filter(|score| score.is_finite())
    }

    /// The next states of the first `wanted` tokens.
    fn encode(&self, layer: &Layer, states: &Array2<f32>, wanted: usize) -> Array2<f32> {
        let own = states.slice(s![..wanted, ..]);
        let queries = self.project(own, &layer.query);
        let keys = self.project(states.view(), &layer.key);
        let values = self.project(states.view(), &layer.value);
        let width = states.ncols() / self.config.num_attention_heads;
        let mut attended = Array2::zeros(own.raw_dim());
        for start in (0..states.ncols()).step_by(width) {
            let head = s![.., start..start + width];
            let mut shares = queries.slice(head).dot(&keys.slice(head).t()) / (width as f32).sqrt();
            for mut row in shares.rows_mut() {
                let most = row.fold(f32::MIN, |most, &share| most.max(share));
                row.mapv_inplace(|share| (share - most).exp());
                row /= row.sum();
            }
            attended.slice_mut(head).assign(&shares.dot(&values.slice(head)));
        }
        let attended = self.normalise(self.project(attended.view(), &layer.attended) + own, &layer.attended_norm);
        let widened = self.project(attended.view(), &layer.widen).mapv_into(gelu);
        self.normalise(self.project(widened.view(), &layer.narrow) + attended, &layer.output_norm)
    }

    fn project(&self, states: ArrayView2<f32>, linear: &Affine) -> Array2<f32> {
        states.dot(&self.weights.matrix(linear.weight).t()) + self.weights.matrix(linear.bias)
    }

    fn normalise(&self, mut states: Array2<f32>, norm: &Affine) -> Array2<f32> {
        for mut state in states.rows_mut() {
            state -= state.sum() / state.len() as f32;
            state /= (state.dot(&state) / state.len() as f32 + self.config.layer_norm_eps).sqrt();
        }
        states * self.weights.matrix(norm.weight) + self.weights.matrix(norm.bias)
    }
}

/// With the polynomial for the error function of Abramowitz and Stegun, 7.1.28, which the compiler can vectorise.
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 6] =
        [0.000_043_063_8, 0.000_276_567_2, 0.000_152_014_3, 0.009_270_527, 0.042_282_01, 0.070_523_08];
    let z = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).min(6.0);
    let power = (0..4).fold(TERMS.iter().fold(0.0, |sum, term| (sum + term) * z) + 1.0, |power: f32, _| power * power);
    0.5 * (x + x.abs() * (1.0 - 1.0 / power))
}

#[cfg(test)]
mod tests {
    #[test]
    fn gelu_matches_the_normal_distribution() {
        for (x, expected) in [(1.0, 0.841_344_7), (-1.0, -0.158_655_3), (0.0, 0.0), (30.0, 30.0)] {
            assert!((super::gelu(x) - expected).abs() < 1e-5, "{x}");
        }
    }
}
