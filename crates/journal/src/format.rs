//! The journal's bytes: a list of rewrites in postcard, a list of the folders to make if there are any, and then a
//! checksum, which the first releases left out.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// What becomes of one file. Paths are relative to the root.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub moved_to: Option<String>,
    #[serde(with = "serde_bytes")]
    pub before: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub after: Vec<u8>,
}

const CHECKSUM_BYTES: usize = 8;

pub fn encode(rewrites: &[Rewrite], new_folders: &[String]) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(rewrites).expect("plain data can be encoded");
    if !new_folders.is_empty() {
        bytes = postcard::to_extend(new_folders, bytes).expect("plain data can be encoded");
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub fn decode(bytes: &[u8]) -> Option<(Vec<Rewrite>, Vec<String>)> {
    let (rewrites, mut rest) = postcard::take_from_bytes(bytes).ok()?;
    let mut new_folders = Vec::new();
    if rest.len() > CHECKSUM_BYTES {
        (new_folders, rest) = postcard::take_from_bytes(rest).ok()?;
    }
    let lists = &bytes[..bytes.len() - rest.len()];
    let is_sound = rest.is_empty() && new_folders.is_empty() || rest == xxh3_64(lists).to_le_bytes();
    is_sound.then_some((rewrites, new_folders))
}
