//! Two small models that help search: token embeddings to compare meanings, and a cross-encoder to judge a pair.
//!
//! Both are read from a folder with `config.json`, `tokenizer.json` and `model.safetensors`. The weights are mapped,
//! so only the rows of the tokens that are met take memory.

mod embedder;
mod reranker;
mod vocabulary;
mod weights;

pub use embedder::Embedder;
pub use reranker::Reranker;

/// Why a model cannot be used.
pub type Result<T> = std::result::Result<T, String>;

fn read_json<T: serde::de::DeserializeOwned>(path: &std::path::Path) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    serde_json::from_slice(&bytes).map_err(|error| format!("{}: {error}", path.display()))
}
