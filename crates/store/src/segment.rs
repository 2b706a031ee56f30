//! Reads one segment.
//!
//! Its rows and labels are mapped, and so shared by all processes. Blobs and buckets are copied out when they are
//! needed, since Linux maps, and counts against the process, sixteen pages or more around each one that is touched.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use memmap2::Mmap;
use naksh_model::{FileId, Key};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::damaged;
use crate::format::{CHECKSUM_BYTES, Footer, LAYERS, Piece, ROW_BYTES, RowHead, TableHead, file_name};
use crate::table::{Bucket, BucketCache, Shares};
use crate::{Layer, Part, Result, StoreError, Table, decode, or_unwind};

/// What holding a decoded piece costs in bytes, besides its contents.
const COST_OF_A_PIECE: usize = 200;
const MOST_FILES: u32 = 1 << 24;

pub struct Segment {
    mapped: Arc<Mapped>,
    /// For each of its tables.
    buckets: Box<[BucketCache]>,
    kept_bytes: AtomicUsize,
}

struct Mapped {
    file: File,
    modified: Option<SystemTime>,
    bytes: Mmap,
    footer: Footer,
    has_shown_damage: AtomicBool,
}

/// What one segment holds of one file in one layer.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    segment: &'a Arc<Segment>,
    layer: Layer,
    place: usize,
    bytes: &'a [u8; ROW_BYTES],
}

/// The way to a blob, which keeps its segment open.
#[derive(Clone)]
pub struct Blob {
    segment: Arc<Segment>,
    piece: Piece,
    stretch: Range<u64>,
}

fn stretch_of<'b>(bytes: &'b [u8], stretch: &Range<u64>) -> Result<&'b [u8]> {
    bytes.get(stretch.start as usize..stretch.end as usize).ok_or_else(|| damaged("it points past a segment's end"))
}

fn read_footer(bytes: &[u8], name: u64) -> Result<Footer> {
    let cut = || damaged("a segment has been cut short");
    let (rest, length) = bytes.split_last_chunk().ok_or_else(cut)?;
    let start = rest.len().checked_sub(u32::from_le_bytes(*length) as usize).ok_or_else(cut)?;
    let footer: Footer = decode(Piece::Footer.verified(&rest[start..])?)?;
    if footer.name != name || xxh3_64(stretch_of(bytes, &footer.directory)?) != footer.directory_checksum {
        return Err(damaged("a segment's rows do not match their checksum"));
    }
    for stretch in footer.rows.iter().chain(&footer.labels).chain([&footer.pages]) {
        stretch_of(bytes, stretch)?;
    }
    for rows in &footer.rows {
        let files = stretch_of(bytes, rows)?.as_chunks().0.iter().map(RowHead::file_of);
        if !files.chain([FileId(MOST_FILES)]).is_sorted_by(|one, next| one < next) {
            return Err(damaged("a segment's rows are out of order"));
        }
    }
    for head in &footer.tables {
        let buckets = Shares::of_buckets(head.pairs).count();
        if usize::from(head.table.0.0) >= LAYERS || stretch_of(bytes, &head.offsets)?.len() != 8 * (buckets + 1) {
            return Err(damaged("a table is malformed"));
        }
    }
    Ok(footer)
}

impl Segment {
    pub(crate) fn open(folder: &Path, name: u64) -> Result<Arc<Segment>> {
        let file = File::open(folder.join(file_name(name))).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => damaged("a segment is missing"),
            _ => error.into(),
        })?;
        let modified = file.metadata()?.modified().ok();
        // SAFETY: we never change a segment, and `check` notices if another program has.
        let bytes = unsafe { Mmap::map(&file)? };
        let footer = read_footer(&bytes, name)?;
        Ok(Segment::of(Arc::new(Mapped { file, modified, bytes, footer, has_shown_damage: false.into() })))
    }

    fn of(mapped: Arc<Mapped>) -> Arc<Segment> {
        let buckets = mapped.footer.tables.iter().map(|_| BucketCache::default()).collect();
        Arc::new(Segment { mapped, buckets, kept_bytes: AtomicUsize::new(0) })
    }

    /// The same, with nothing read yet.
    pub(crate) fn anew(&self) -> Arc<Segment> {
        Segment::of(self.mapped.clone())
    }

    /// Touching the map of a file that has been cut would end the process, and its rows were verified only once.
    pub(crate) fn check(&self) -> Result<()> {
        if self.mapped.has_shown_damage.load(Relaxed) {
            return Err(damaged("a part of it does not match its checksum"));
        }
        let now = self.mapped.file.metadata()?;
        let is_same = now.len() == self.size() && now.modified().ok() == self.mapped.modified;
        if is_same { Ok(()) } else { Err(damaged("another program has changed a segment")) }
    }

    /// Work that reads several indexes can then tell which one failed.
    fn or_unwind<T>(&self, read: Result<T>) -> T {
        if matches!(read, Err(StoreError::Damaged(_))) {
            self.mapped.has_shown_damage.store(true, Relaxed);
        }
        or_unwind(read)
    }

    /// No other segment has it.
    pub fn name(&self) -> u64 {
        self.mapped.footer.name
    }

    pub fn size(&self) -> u64 {
        self.mapped.bytes.len() as u64
    }

    /// How much of it has been decoded to be kept.
    pub(crate) fn kept_bytes(&self) -> usize {
        self.kept_bytes.load(Relaxed)
    }

    fn note_kept(&self, bytes: usize) {
        self.kept_bytes.fetch_add(bytes + COST_OF_A_PIECE, Relaxed);
    }

    /// `stretch` is one of the footer's, which were tested when it was opened.
    fn map_of(&self, stretch: &Range<u64>) -> &[u8] {
        &self.mapped.bytes[stretch.start as usize..stretch.end as usize]
    }

    pub(crate) fn read(&self, stretch: &Range<u64>) -> Result<Vec<u8>> {
        let mapped = stretch_of(&self.mapped.bytes, stretch)?;
        #[cfg(unix)]
        {
            let mut bytes = vec![0; mapped.len()];
            std::os::unix::fs::FileExt::read_exact_at(&self.mapped.file, &mut bytes, stretch.start)?;
            Ok(bytes)
        }
        #[cfg(not(unix))]
        Ok(mapped.to_vec())
    }

    fn read_piece(&self, piece: Piece, stretch: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = self.read(stretch)?;
        piece.verified(&bytes)?;
        bytes.truncate(bytes.len() - CHECKSUM_BYTES);
        Ok(bytes)
    }

    fn offset(&self, offsets: &Range<u64>, place: usize) -> Result<u64> {
        let bytes = self.map_of(offsets).as_chunks().0.get(place).ok_or_else(|| damaged("a page is missing"))?;
        Ok(u64::from_le_bytes(*bytes))
    }

    fn row_bytes(&self, layer: Layer) -> &[[u8; ROW_BYTES]] {
        self.map_of(&self.mapped.footer.rows[usize::from(layer.0)]).as_chunks().0
    }

    /// In the order of their files, with those that say that a file is gone.
    pub fn rows<'a>(self: &'a Arc<Self>, layer: Layer) -> impl DoubleEndedIterator<Item = Row<'a>> + ExactSizeIterator {
        self.row_bytes(layer).iter().enumerate().map(move |(place, bytes)| Row { segment: self, layer, place, bytes })
    }

    pub(crate) fn all_rows<'a>(self: &'a Arc<Self>) -> impl Iterator<Item = Row<'a>> {
        (0..LAYERS as u8).flat_map(|layer| self.rows(Layer(layer)))
    }

    pub fn row<'a>(self: &'a Arc<Self>, layer: Layer, file: FileId) -> Option<Row<'a>> {
        let rows = self.row_bytes(layer);
        // A first index leaves no gaps between ids.
        let place = match rows.get(file.0 as usize) {
            Some(row) if RowHead::file_of(row) == file => file.0 as usize,
            _ => rows.binary_search_by_key(&file, RowHead::file_of).ok()?,
        };
        Some(Row { segment: self, layer, place, bytes: &rows[place] })
    }

    pub(crate) fn tables(&self) -> &[TableHead] {
        &self.mapped.footer.tables
    }

    pub(crate) fn read_buckets(&self, head: &TableHead, places: Range<usize>) -> Result<Vec<Bucket>> {
        let start = self.offset(&head.offsets, places.start)?;
        let bytes = self.read(&(start..self.offset(&head.offsets, places.end)?))?;
        let at = |place: usize| Result::Ok(self.offset(&head.offsets, place)?.wrapping_sub(start));
        let read = |place: usize| {
            let sealed = stretch_of(&bytes, &(at(place)?..at(place + 1)?))?;
            Bucket::read(Piece::Bucket(head.table, place).verified(sealed)?)
        };
        places.map(read).collect()
    }

    /// The files whose rows here have `key`, in order. A later segment may have replaced them.
    pub fn holders(&self, table: Table, key: Key) -> &[FileId] {
        let Ok(number) = self.tables().binary_search_by_key(&table, |head| head.table) else { return &[] };
        let head = &self.tables()[number];
        let shares = Shares::of_buckets(head.pairs);
        let place = shares.holding(key.bits());
        let read = || {
            let stretch = self.offset(&head.offsets, place)?..self.offset(&head.offsets, place + 1)?;
            let bytes = self.read_piece(Piece::Bucket(table, place), &stretch)?;
            self.note_kept(bytes.len());
            Bucket::read(&bytes)
        };
        self.buckets[number].get(shares, place, || self.or_unwind(read())).get(key)
    }

    /// Pages hold what its writer has derived from all of its rows.
    pub fn has_pages(&self) -> bool {
        self.map_of(&self.mapped.footer.pages).len() > 8
    }

    pub fn page(&self, number: usize) -> Vec<u8> {
        let offsets = &self.mapped.footer.pages;
        let read = || {
            self.read_piece(Piece::Page(number), &(self.offset(offsets, number)?..self.offset(offsets, number + 1)?))
        };
        self.or_unwind(read())
    }
}

impl<'a> Row<'a> {
    pub fn file(self) -> FileId {
        RowHead::file_of(self.bytes)
    }

    /// The one in which it was written.
    pub fn generation(self) -> i64 {
        RowHead::generation_of(self.bytes)
    }

    pub fn is_removal(self) -> bool {
        RowHead::start_of(self.bytes).is_none()
    }

    pub fn segment(self) -> &'a Arc<Segment> {
        self.segment
    }

    pub(crate) fn layer(self) -> Layer {
        self.layer
    }

    pub(crate) fn head(self) -> RowHead {
        RowHead::read(self.bytes)
    }

    /// The few bytes that are known of it without a read.
    pub fn label(self) -> &'a [u8] {
        let rows = self.segment.row_bytes(self.layer);
        let start = self.place.checked_sub(1).map_or(0, |before| RowHead::label_end_of(&rows[before]));
        let labels = self.segment.map_of(&self.segment.mapped.footer.labels[usize::from(self.layer.0)]);
        or_unwind(stretch_of(labels, &(start.into()..RowHead::label_end_of(self.bytes).into())))
    }

    /// `None` if it was written without that part.
    pub fn blob(self, part: Part) -> Option<Blob> {
        let stretch = self.head().stretch(usize::from(part.0)..usize::from(part.0) + 1);
        let piece = Piece::Blob(self.layer, self.file(), part);
        (!stretch.is_empty()).then(|| Blob { segment: self.segment.clone(), piece, stretch })
    }

    /// The default, if it was written without that part.
    pub fn read<T: DeserializeOwned + Default>(self, part: Part) -> T {
        self.blob(part).map(|blob| blob.read()).unwrap_or_default()
    }
}

impl Blob {
    pub fn read<T: DeserializeOwned>(&self) -> T {
        self.segment.or_unwind(self.segment.read_piece(self.piece, &self.stretch).and_then(|bytes| decode(&bytes)))
    }

    /// For a value that stays in memory, which counts towards [`Segments::kept_bytes`](crate::Segments::kept_bytes).
    pub fn keep<T: DeserializeOwned>(&self) -> T {
        let value = self.read();
        self.segment.note_kept((self.stretch.end - self.stretch.start) as usize);
        value
    }
}
