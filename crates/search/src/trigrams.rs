//! A small filter for each file, which rules out most files for an exact search without reading them.

use serde::{Deserialize, Serialize};

/// One bit for each run of three ASCII bytes in the text, ignoring case. Runs may share a bit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trigrams(#[serde(with = "serde_bytes")] Box<[u8]>);

pub(crate) fn hashes(text: &[u8]) -> impl Iterator<Item = u32> {
    let runs = text.iter().scan(0x80_8080, |run: &mut u32, byte| {
        *run = (*run << 8 | u32::from(byte.to_ascii_lowercase())) & 0xFF_FFFF;
        Some(*run)
    });
    runs.filter(|run| run & 0x80_8080 == 0).map(|run| run.wrapping_mul(0x9E37_79B1) >> 12)
}

impl Trigrams {
    pub fn of(text: &str) -> Trigrams {
        // The number of different runs grows more slowly than the text.
        let size = ((text.len() as f64).powf(0.6) * 1.5) as usize;
        let mut bits = vec![0; size.next_power_of_two().clamp(16, 1 << 15)];
        let mask = bits.len() - 1;
        hashes(text.as_bytes()).for_each(|hash| bits[(hash >> 3) as usize & mask] |= 1 << (hash & 7));
        Trigrams(bits.into())
    }

    pub(crate) fn may_hold(&self, hashes: &[u32]) -> bool {
        !self.0.is_empty()
            && hashes.iter().all(|hash| self.0[(hash >> 3) as usize & (self.0.len() - 1)] & 1 << (hash & 7) != 0)
    }
}
