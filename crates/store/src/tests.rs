use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use naksh_model::{FileId, Key};
use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::format::{Footer, Piece, file_name};

const LAYER: Layer = Layer(1);
const PART: Part = Part(2);
const TABLE: Table = Table(LAYER, 3);
const FILES: u32 = 30;
const KEYS: u32 = 120;

/// What each file holds: its keys, which are its label and its blob too.
type Truth = BTreeMap<u32, Vec<u32>>;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        xxh3_64(&self.0.to_le_bytes()) as usize % limit
    }
}

fn key(number: u32) -> Key {
    Key::from_bits(number.wrapping_mul(0x9E37_79B9))
}

struct Index {
    folder: tempfile::TempDir,
    lock: Lock,
    segments: Segments,
    generation: i64,
    truth: Truth,
    random: Random,
}

impl Index {
    fn new(seed: u64) -> Index {
        let folder = tempfile::tempdir().unwrap();
        let lock = Lock::acquire(folder.path(), &Cancel::default(), |_| {}).unwrap();
        Index {
            folder,
            lock,
            segments: Segments::default(),
            generation: 0,
            truth: Truth::new(),
            random: Random(seed << 32),
        }
    }

    fn write(&mut self, changes: usize) {
        self.generation += 1;
        let mut writer = SegmentWriter::new(&self.lock).unwrap();
        let files: BTreeMap<u32, ()> = (0..changes).map(|_| (self.random.below(FILES as usize) as u32, ())).collect();
        for file in files.into_keys() {
            writer.remove(LAYER, FileId(file), self.generation);
            self.truth.remove(&file);
            if self.random.below(5) > 0 {
                let mut keys: Vec<u32> =
                    (0..self.random.below(40)).map(|_| self.random.below(KEYS as usize) as u32).collect();
                keys.sort_unstable();
                keys.dedup();
                let mut entry = Entry::new(LAYER, FileId(file), encode(&keys));
                entry.put(PART, &keys);
                entry.list_under(TABLE, keys.iter().copied().map(key).collect());
                writer.put(entry, self.generation).unwrap();
                self.truth.insert(file, keys);
            }
        }
        self.segments = self.segments.with(writer.finish(vec![b"page".to_vec()]).unwrap());
    }

    fn commit(&self) {
        let version = Version { generation: self.generation, ..Version::default() };
        Manifest { version, segments: self.segments.names(), summary: Vec::new() }.write(&self.lock).unwrap();
    }

    fn start_merging(&self, first: usize) -> Option<Merged> {
        self.segments.merge(first, self.folder.path(), |_| vec![b"page".to_vec()]).unwrap()
    }

    fn merge(&mut self, first: usize) {
        self.segments = self.segments.with_merged(self.start_merging(first).unwrap(), &self.lock).unwrap().unwrap();
    }

    fn files(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<PathBuf> = paths.filter(|path| !path.to_string_lossy().ends_with("lock")).collect();
        paths.sort_by_key(|path| path.metadata().unwrap().len());
        paths
    }
}

/// It reads each piece, and holds the pieces against each other.
fn contents(segments: &Segments) -> Truth {
    let truth: Truth = segments.rows(LAYER).map(|row| (row.file().0, row.read(PART))).collect();
    for file in 0..FILES {
        let label = segments.row(LAYER, FileId(file)).map(|row| row.label().to_vec());
        assert_eq!(label, truth.get(&file).map(encode));
    }
    for number in 0..KEYS {
        let mut found: Vec<u32> = segments.holders(TABLE, key(number)).map(|file| file.0).collect();
        found.sort_unstable();
        assert_eq!(
            found,
            Vec::from_iter(truth.iter().filter(|(_, keys)| keys.contains(&number)).map(|(file, _)| *file))
        );
    }
    assert!(segments.iter().all(|segment| segment.page(0) == b"page"));
    truth
}

fn reopened(folder: &Path) -> Result<Truth> {
    let Some(manifest) = Manifest::read(folder)? else { return Ok(Truth::new()) };
    let segments = Segments::default().following(folder, &manifest)?;
    catch_failed_read(|| contents(&segments))
}

fn filled() -> Index {
    let mut index = Index::new(1);
    index.write(60);
    index.write(4);
    index.commit();
    index
}

#[test]
fn random_writes_and_merges_match_a_map_and_leave_earlier_states_alone() {
    let mut index = Index::new(2);
    for round in 0..150 {
        let (earlier, earlier_truth) = (index.segments.anew(), index.truth.clone());
        let changes = if round % 25 == 0 { 60 } else { 1 + index.random.below(4) };
        index.write(changes);
        if round % 3 == 0 {
            let first = index.random.below(index.segments.iter().len());
            index.merge(first);
        }
        index.commit();
        assert_eq!(reopened(index.folder.path()).unwrap(), index.truth);
        assert_eq!(contents(&earlier), earlier_truth);
        let changed = index.segments.files_changed_from(&earlier, LAYER);
        assert!(changed.len() <= changes);
        assert!(
            (0..FILES)
                .all(|file| changed.contains(&FileId(file)) || index.truth.get(&file) == earlier_truth.get(&file))
        );
        assert_eq!(index.files().len(), index.segments.iter().len() + 1);
    }
}

#[test]
fn a_table_too_large_to_merge_at_once_is_whole() {
    let mut index = Index::new(3);
    for file in 0..3 {
        let mut entry = Entry::new(LAYER, FileId(file), Vec::new());
        entry.list_under(TABLE, (0..[1_100_000, 5000, 3][file as usize]).map(key).collect());
        let mut writer = SegmentWriter::new(&index.lock).unwrap();
        writer.put(entry, 1).unwrap();
        index.segments = index.segments.with(writer.finish(Vec::new()).unwrap());
    }
    index.merge(0);
    for number in (0..10).chain((10..1_200_000).step_by(997)) {
        let expected = [1_100_000, 5000, 3].iter().filter(|&&count| number < count).count();
        assert_eq!(index.segments.holders(TABLE, key(number)).count(), expected);
    }
}

#[test]
fn a_kill_at_any_step_leaves_the_last_commit_and_the_next_clears_up() {
    let mut index = filled();
    let (segments, truth) = (index.segments.clone(), index.truth.clone());
    let is_as_committed = |index: &Index| assert_eq!(reopened(index.folder.path()).unwrap(), truth);

    drop(SegmentWriter::new(&index.lock).unwrap());
    is_as_committed(&index);
    index.write(10);
    is_as_committed(&index);
    fs::write(index.folder.path().join("merging"), "half of a merged segment").unwrap();
    is_as_committed(&index);
    index.merge(0);
    is_as_committed(&index);

    (index.segments, index.truth) = (segments, truth);
    index.write(3);
    index.commit();
    assert_eq!(reopened(index.folder.path()).unwrap(), index.truth);
    assert_eq!(index.files().len(), 4);
}

#[test]
fn a_merge_keeps_what_was_written_meanwhile_and_yields_to_another() {
    let mut index = filled();
    let merged = index.start_merging(0).unwrap();
    assert!(index.start_merging(0).is_none());
    index.write(5);
    index.commit();
    index.segments = index.segments.with_merged(merged, &index.lock).unwrap().unwrap();
    assert_eq!((index.segments.iter().len(), contents(&index.segments)), (2, index.truth.clone()));

    let outdated = index.start_merging(1).unwrap();
    assert!(index.segments.base().with_merged(outdated, &index.lock).unwrap().is_none());
}

#[test]
fn any_byte_that_is_changed_or_cut_off_is_harmless_or_damage() {
    let index = filled();
    let expect_right_or_damage = |what: &str| match reopened(index.folder.path()) {
        Ok(found) => assert_eq!(found, index.truth, "{what}"),
        Err(error) => assert!(matches!(error, StoreError::Damaged(_)), "{what}: {error:?}"),
    };
    for path in index.files() {
        let whole = fs::read(&path).unwrap();
        for at in (1..whole.len()).step_by(1 + whole.len() / 400) {
            let mut flipped = whole.clone();
            flipped[at] ^= 1 << (at % 8);
            for (what, bytes) in [("flipped", &flipped[..]), ("cut", &whole[..at])] {
                fs::write(&path, bytes).unwrap();
                expect_right_or_damage(&format!("{what} at {at}"));
            }
        }
        fs::write(&path, whole).unwrap();
    }
    fs::remove_file(index.files().pop().unwrap()).unwrap();
    assert!(matches!(reopened(index.folder.path()), Err(StoreError::Damaged(_))));
}

/// Checksums stop nearly all damage, so here they are mended, and only the reader's own care is left.
#[test]
fn a_malformed_segment_with_good_checksums_fails_without_a_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut index = filled();
    let name = index.segments.names()[0];
    let path = index.folder.path().join(file_name(name));
    let whole = fs::read(&path).unwrap();
    let footer_length = u32::from_le_bytes(*whole.last_chunk().unwrap()) as usize;
    let footer_start = whole.len() - 4 - footer_length;
    index.segments = Segments::default();
    for _ in 0..rounds {
        let mut bytes = whole[..whole.len() - 12].to_vec();
        for _ in 0..1 + index.random.below(3) {
            let from_end = [footer_length - 8, 2500, bytes.len()][index.random.below(3)].min(bytes.len());
            let at = bytes.len() - 1 - index.random.below(from_end);
            bytes[at] = [0, 1, 0x7f, 0xff, index.random.below(256) as u8][index.random.below(5)];
        }
        let Ok(mut footer) = decode::<Footer>(&bytes.split_off(footer_start)) else { continue };
        let directory = bytes.get(footer.directory.start as usize..footer.directory.end as usize);
        footer.directory_checksum = xxh3_64(directory.unwrap_or_default());
        bytes.extend(encode(&footer));
        Piece::Footer.seal(&mut bytes, footer_start);
        bytes.extend(((bytes.len() - footer_start) as u32).to_le_bytes());
        fs::write(&path, bytes).unwrap();

        let Ok(segment) = Segment::open(index.folder.path(), name) else { continue };
        let segments = Segments::default().with(segment.clone());
        for row in segment.rows(LAYER) {
            _ = catch_failed_read(|| (row.label().len(), row.read::<Vec<u32>>(PART), segments.row(LAYER, row.file())));
        }
        _ = catch_failed_read(|| (0..KEYS).flat_map(|number| segments.holders(TABLE, key(number))).count());
        _ = catch_failed_read(|| segment.page(0));
        _ = catch_failed_read(|| segments.merge(0, index.folder.path(), |_| Vec::new()));
    }
}

#[test]
fn a_segment_that_is_cut_while_it_is_open_is_damage() {
    let index = filled();
    index.segments.check().unwrap();
    fs::File::options().write(true).open(index.files().pop().unwrap()).unwrap().set_len(10).unwrap();
    assert!(matches!(index.segments.check(), Err(StoreError::Damaged(_))));
}

#[test]
fn borrowed_segments_outlive_their_lender() {
    let (lender, mut borrower) = (filled(), Index::new(4));
    let manifest = Manifest::read(lender.folder.path()).unwrap().unwrap();
    // The first time, the borrower is killed before it commits.
    for _ in 0..2 {
        borrower.segments = Segments::borrow(lender.folder.path(), &manifest, &borrower.lock).unwrap();
    }
    (borrower.truth, borrower.generation) = (lender.truth.clone(), lender.generation);
    borrower.write(5);
    borrower.commit();
    assert_eq!(reopened(lender.folder.path()).unwrap(), lender.truth);
    lender.lock.erase().unwrap();
    assert_eq!(reopened(borrower.folder.path()).unwrap(), borrower.truth);
}

#[test]
fn an_index_whose_segments_cannot_be_deleted_is_empty_once_erased() {
    let index = filled();
    let as_windows = |file: &Path| match file.extension() {
        Some(_) => Err(io::ErrorKind::ResourceBusy.into()),
        None => fs::remove_file(file),
    };
    index.lock.erase_by(&as_windows).unwrap();
    assert_eq!(reopened(index.folder.path()).unwrap(), Truth::new());
    assert_eq!(contents(&index.segments), index.truth);
}
