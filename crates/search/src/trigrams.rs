//! A small filter for each file, which rules out most files for an exact search without reading them.

use serde::{Deserialize, Serialize};

/// A long text holds nearly every run somewhere, so each block of its lines has a filter of its own.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCK_FILTER_BYTES: usize = 2048;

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
        let size = (((text.len() as f64).powf(0.6) * 1.5) as usize).next_power_of_two().clamp(16, BLOCK_FILTER_BYTES);
        let (mut filters, mut rest) = (Vec::new(), text.as_bytes());
        while !rest.is_empty() {
            let line_end = rest.get(BLOCK_BYTES..).and_then(|beyond| memchr::memchr(b'\n', beyond));
            let (block, start) = (&rest[..line_end.map_or(rest.len(), |end| BLOCK_BYTES + end + 1)], filters.len());
            filters.resize(start + size, 0);
            let bits = &mut filters[start..];
            hashes(block).for_each(|hash| bits[(hash >> 3) as usize & (size - 1)] |= 1 << (hash & 7));
            rest = &rest[block.len()..];
        }
        Trigrams(filters.into())
    }

    pub(crate) fn may_hold(&self, hashes: &[u32]) -> bool {
        let holds = |bits: &[u8]| {
            hashes.iter().all(|hash| bits[(hash >> 3) as usize & (bits.len() - 1)] & 1 << (hash & 7) != 0)
        };
        self.0.chunks(BLOCK_FILTER_BYTES).any(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::{Trigrams, hashes};

    #[test]
    fn every_line_of_a_long_text_is_held() {
        let lines: Vec<String> = (0..30_000).map(|number| format!("register_{number}_mask")).collect();
        let filter = Trigrams::of(&lines.join("\n"));
        let holds = |text: &str| filter.may_hold(&hashes(text.as_bytes()).collect::<Vec<_>>());
        assert!(lines.iter().all(|line| holds(line)));
        assert!(!holds("something else"));
    }
}
