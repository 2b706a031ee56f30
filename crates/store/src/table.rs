//! A reverse index: the files that have each key. Keys are hashes, so their top bits spread them evenly over buckets.
//!
//! A bucket holds its number of keys, then each key with the end of its files, then the files.

use std::ops::Range;
use std::sync::OnceLock;

use naksh_model::{FileId, Key};

use crate::error::damaged;
use crate::format::Piece;
use crate::{Result, Table};

/// A bucket has from this many to twice as many, on average. It is read and kept as a whole.
const PAIRS_PER_BUCKET: u64 = 48;
const CACHE_CHUNK: usize = 128;

/// A key and a file, which sort in that order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(u64);

impl Pair {
    fn new(key: u32, file: FileId) -> Pair {
        Pair(u64::from(key) << 32 | u64::from(file.0))
    }

    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn file(self) -> FileId {
        FileId(self.0 as u32)
    }
}

/// The keys in equal shares, of which there are a power of two.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    bits: u32,
}

impl Shares {
    pub fn of_buckets(pairs: u64) -> Shares {
        Shares::of(pairs, PAIRS_PER_BUCKET)
    }

    pub fn of(pairs: u64, per_share: u64) -> Shares {
        Shares { bits: (pairs / per_share).max(1).ilog2().min(31) }
    }

    pub fn count(self) -> usize {
        1 << self.bits
    }

    pub fn holding(self, key: u32) -> usize {
        (u64::from(key) << self.bits >> 32) as usize
    }

    /// Those of these shares that overlap the share `place` of `other`.
    pub fn overlapping(self, other: Shares, place: usize) -> Range<usize> {
        let first = (place as u64) << (32 - other.bits);
        let last = first + (1 << (32 - other.bits)) - 1;
        self.holding(first as u32)..self.holding(last as u32) + 1
    }
}

/// Spreading the pairs over their buckets first leaves only short runs to sort.
pub(crate) fn sorted_pairs(files: &[(FileId, Vec<Key>)]) -> Vec<Pair> {
    let total: usize = files.iter().map(|(_, keys)| keys.len()).sum();
    let shares = Shares::of_buckets(total as u64);
    let mut next = vec![0; shares.count() + 1];
    for key in files.iter().flat_map(|(_, keys)| keys) {
        next[shares.holding(key.bits()) + 1] += 1;
    }
    for share in 0..shares.count() {
        next[share + 1] += next[share];
    }
    let mut pairs = vec![Pair::default(); total];
    for (file, keys) in files {
        for key in keys {
            let place = &mut next[shares.holding(key.bits())];
            pairs[*place] = Pair::new(key.bits(), *file);
            *place += 1;
        }
    }
    let mut start = 0;
    for &end in &next[..shares.count()] {
        pairs[start..end].sort_unstable();
        start = end;
    }
    pairs
}

/// Pieces that are sealed, back to back.
#[derive(Default)]
pub(crate) struct Run {
    pub bytes: Vec<u8>,
    pub ends: Vec<u64>,
}

impl Run {
    /// `pairs` are sorted, and lie in `buckets`.
    pub fn of_buckets(table: Table, shares: Shares, buckets: Range<usize>, mut pairs: &[Pair]) -> Run {
        let mut run = Run::default();
        for bucket in buckets {
            let own;
            (own, pairs) = pairs.split_at(pairs.iter().take_while(|pair| shares.holding(pair.key()) == bucket).count());
            let by_key = || own.chunk_by(|one, other| one.key() == other.key());
            let start = run.bytes.len();
            run.bytes.extend((by_key().count() as u32).to_le_bytes());
            let mut end = 0;
            for same in by_key() {
                end += same.len() as u32;
                run.bytes.extend(same[0].key().to_le_bytes());
                run.bytes.extend(end.to_le_bytes());
            }
            for pair in own {
                run.bytes.extend(pair.file().0.to_le_bytes());
            }
            run.end_piece(Piece::Bucket(table, bucket), start);
        }
        run
    }

    pub fn end_piece(&mut self, piece: Piece, start: usize) {
        piece.seal(&mut self.bytes, start);
        self.ends.push(self.bytes.len() as u64);
    }
}

pub(crate) struct Bucket {
    /// Sorted, each with the end of its files.
    keys: Box<[(u32, u32)]>,
    files: Box<[FileId]>,
}

impl Bucket {
    pub fn read(bytes: &[u8]) -> Result<Bucket> {
        let malformed = || damaged("a table is malformed");
        let (count, rest) = bytes.as_chunks::<4>().0.split_first().ok_or_else(malformed)?;
        let (keys, files) = rest.split_at_checked(u32::from_le_bytes(*count) as usize * 2).ok_or_else(malformed)?;
        let keys = keys.as_chunks().0.iter().map(|&[key, end]| (u32::from_le_bytes(key), u32::from_le_bytes(end)));
        let bucket = Bucket {
            keys: keys.collect(),
            files: files.iter().map(|&file| FileId(u32::from_le_bytes(file))).collect(),
        };
        let last_end = bucket.keys.last().map_or(0, |&(_, end)| end as usize);
        let is_sound = bucket.keys.is_sorted_by_key(|&(_, end)| end) && last_end == bucket.files.len();
        if is_sound { Ok(bucket) } else { Err(malformed()) }
    }

    fn files_at(&self, place: usize) -> &[FileId] {
        let start = place.checked_sub(1).map_or(0, |before| self.keys[before].1);
        &self.files[start as usize..self.keys[place].1 as usize]
    }

    pub fn get(&self, key: Key) -> &[FileId] {
        self.keys.binary_search_by_key(&key.bits(), |&(key, _)| key).map_or(&[], |place| self.files_at(place))
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let keys = self.keys.iter().enumerate();
        keys.flat_map(|(place, &(key, _))| self.files_at(place).iter().map(move |&file| Pair::new(key, file)))
    }
}

type Slots<T> = OnceLock<Box<[OnceLock<T>]>>;

/// The buckets of a table that have been read. It takes no room for stretches of which none has.
#[derive(Default)]
pub(crate) struct BucketCache(Slots<Box<[OnceLock<Bucket>]>>);

impl BucketCache {
    pub fn get(&self, shares: Shares, place: usize, read: impl FnOnce() -> Bucket) -> &Bucket {
        fn blank<T>(count: usize) -> Box<[OnceLock<T>]> {
            (0..count).map(|_| OnceLock::new()).collect()
        }
        let chunks = self.0.get_or_init(|| blank(shares.count().div_ceil(CACHE_CHUNK)));
        let chunk = chunks[place / CACHE_CHUNK].get_or_init(|| blank(shares.count().min(CACHE_CHUNK)));
        chunk[place % CACHE_CHUNK].get_or_init(read)
    }
}
