//! What is counted of a file when it is stored, so that nothing reads its symbols or links just to count them.

use naksh_model::{Key, LinkKind, Links, TestRole};
use naksh_resolve::paths;
use naksh_store::encode;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Record, Role};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct TextTally {
    pub symbols: usize,
    pub has_tests: bool,
    /// A hash of its path, role and symbols, less their lines.
    pub shape: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct LinkTally {
    pub uses: usize,
    pub links: usize,
    pub calls: usize,
    /// Their number for each name. Sorted.
    pub undecided_calls: Vec<(Key, usize)>,
    /// A hash of its links and undecided uses, less their lines.
    pub shape: u64,
}

impl TextTally {
    pub fn of(record: &Record) -> TextTally {
        let symbols = record.outline.symbols.iter();
        let shapes: Vec<_> = symbols.map(|symbol| (symbol.key, symbol.parent, symbol.kind, symbol.is_public)).collect();
        let shape = xxh3_64(&encode(&(&record.path, record.role, record.is_indexed(), &shapes)));
        TextTally { symbols: shapes.len(), has_tests: has_tests(record), shape }
    }
}

fn has_tests(record: &Record) -> bool {
    let has_role = |role| record.outline.symbols.iter().any(|symbol| symbol.test_role == Some(role));
    if record.role != Role::Test {
        return has_role(TestRole::Marked);
    }
    !record.outline.test_blocks.is_empty()
        || Role::of(paths::file_name(&record.path), true) == Role::Test
        || has_role(TestRole::Marked)
        || has_role(TestRole::Named)
}

impl LinkTally {
    pub fn of(links: &Links) -> LinkTally {
        let proven: Vec<_> = links.proven.iter().map(|link| (link.source, link.target, link.kind)).collect();
        let undecided: Vec<_> = links.undecided.iter().map(|mention| (mention.source, mention.name)).collect();
        let calls = links.undecided.iter().filter(|mention| mention.kind == LinkKind::Call);
        let mut called: Vec<Key> = calls.map(|mention| mention.name.key()).collect();
        called.sort_unstable();
        LinkTally {
            uses: links.outcomes.len(),
            links: proven.len(),
            calls: links.proven.iter().filter(|link| link.kind == LinkKind::Call).count(),
            undecided_calls: called.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect(),
            shape: xxh3_64(&encode(&(proven, undecided))),
        }
    }

    pub fn undecided_calls_of(&self, name: Key) -> usize {
        let calls = &self.undecided_calls;
        calls.binary_search_by_key(&name, |&(key, _)| key).map_or(0, |place| calls[place].1)
    }
}
