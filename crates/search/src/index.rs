//! The inverted index. One document is a chunk of a file, and each line belongs to exactly one chunk.
//!
//! A file's own score is summed from its chunks' postings at query time, so its text is indexed once.

use std::path::Path;
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::directory::MmapDirectory;
use tantivy::index::SegmentId;
use tantivy::indexer::LogMergePolicy;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{Index, IndexReader, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::{SearchError, terms};

const WRITER_MEMORY: usize = 48 << 20;
/// Larger segments are left as they are: merging them would cost a first index a twentieth, and some edit seconds.
const MOST_MERGED_CHUNKS: usize = 10_000;
/// Beyond this much of a file, a table gives only the words that are new. The rest would be most of some indexes.
const FULLY_INDEXED_BYTES: usize = 256 << 10;

pub struct Chunk<'a> {
    pub start_line: u32,
    pub end_line: u32,
    pub text: &'a str,
    /// The names that it defines.
    pub names: String,
    /// It holds data rather than logic.
    pub is_table: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Fields {
    pub body: Field,
    pub names: Field,
    pub path: Field,
    file: Field,
    lines: Field,
    length: Field,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub file: u32,
    pub length: u32,
}

/// A file's chunks, which are neighbours in one segment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub segment: u32,
    pub first: u32,
    pub chunks: u32,
    pub length: u32,
}

pub struct SearchIndex {
    index: Index,
    reader: IndexReader,
    pub(crate) fields: Fields,
    pub(crate) searcher: Searcher,
    /// For each document of each segment.
    pub(crate) places: FxHashMap<SegmentId, Arc<[Place]>>,
    /// By file.
    pub(crate) extents: Vec<Extent>,
    pub(crate) totals: Totals,
    stamp: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub files: u64,
    pub chunks: u64,
    pub length: u64,
}

pub struct Writer {
    writer: RwLock<IndexWriter>,
    fields: Fields,
}

impl SearchIndex {
    pub fn open(folder: &Path) -> Result<SearchIndex, SearchError> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("code")
            .set_index_option(IndexRecordOption::WithFreqs)
            .set_fieldnorms(false);
        let (mut schema, text) = (Schema::builder(), TextOptions::default().set_indexing_options(indexing));
        let fields = Fields {
            body: schema.add_text_field("body", text.clone()),
            names: schema.add_text_field("names", text.clone()),
            path: schema.add_text_field("path", text),
            file: schema.add_u64_field("file", INDEXED | FAST),
            lines: schema.add_u64_field("lines", FAST),
            length: schema.add_u64_field("length", FAST),
        };
        std::fs::create_dir_all(folder)?;
        let index = Index::open_or_create(MmapDirectory::open(folder)?, schema.build())?;
        if let Some(file) = index.validate_checksum()?.iter().next() {
            return Err(SearchError::damage(format!("{} does not match its checksum", file.display())));
        }
        index.tokenizers().register("code", CodeTokenizer::default());
        let reader: IndexReader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let ((places, extents, totals, stamp), searcher) = (Default::default(), reader.searcher());
        let mut opened = SearchIndex { searcher, index, reader, fields, places, extents, totals, stamp };
        opened.reload()?;
        Ok(opened)
    }

    /// Opens a copy of the index in `lender`, which may be in use. The files that never change are shared.
    pub fn borrow(lender: &Path, folder: &Path) -> Result<SearchIndex, SearchError> {
        std::fs::create_dir_all(folder)?;
        // First the list of segments, so that none that it names is newer than the links.
        std::fs::copy(lender.join("meta.json"), folder.join("meta.json"))?;
        for entry in std::fs::read_dir(lender)? {
            let name = entry?.file_name();
            let (theirs, ours) = (lender.join(&name), folder.join(&name));
            if name != "meta.json" && !name.as_encoded_bytes().starts_with(b".") {
                std::fs::hard_link(&theirs, &ours).or_else(|_| std::fs::copy(&theirs, &ours).map(drop))?;
            }
        }
        std::fs::copy(lender.join(".managed.json"), folder.join(".managed.json"))?;
        SearchIndex::open(folder)
    }

    /// What the last commit that this process has seen said of itself.
    pub fn stamp(&self) -> Option<&str> {
        self.stamp.as_deref()
    }

    /// Sees what has been committed since, by any process.
    pub fn reload(&mut self) -> Result<(), SearchError> {
        self.reader.reload()?;
        (self.searcher, self.stamp) = (self.reader.searcher(), self.index.load_metas()?.payload);
        let known = std::mem::take(&mut self.places);
        (self.extents, self.totals) = Default::default();
        for (segment, number) in self.searcher.segment_readers().iter().zip(0..) {
            // The list of segments, which has their sizes, has no checksum.
            if segment.fast_fields().u64("file")?.num_docs() != segment.max_doc() {
                return Err(SearchError::damage("a segment is not of its listed size".into()));
            }
            let column = |name| segment.fast_fields().u64(name).map(|column| column.first_or_default_col(0));
            let (files, lengths) = (column("file")?, column("length")?);
            let read = |doc| Place { file: files.get_val(doc) as u32, length: lengths.get_val(doc) as u32 };
            let places =
                known.get(&segment.segment_id()).cloned().unwrap_or_else(|| (0..segment.max_doc()).map(read).collect());
            for doc in segment.doc_ids_alive() {
                let Place { file, length } = places[doc as usize];
                self.extents.resize(self.extents.len().max(file as usize + 1), Extent::default());
                let extent = &mut self.extents[file as usize];
                if extent.chunks == 0 {
                    (extent.segment, extent.first) = (number, doc);
                    self.totals.files += 1;
                }
                (extent.chunks, extent.length) = (extent.chunks + 1, extent.length + length);
                self.totals.chunks += 1;
                self.totals.length += u64::from(length);
            }
            self.places.insert(segment.segment_id(), places);
        }
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.extents).filter(|(_, extent)| extent.chunks > 0).map(|(file, _)| file)
    }

    /// Gives the first and last line of a chunk in a segment.
    pub(crate) fn lines_in(&self, segment: u32) -> Result<impl Fn(u32) -> (u32, u32) + use<>, SearchError> {
        let column = self.searcher.segment_reader(segment).fast_fields().u64("lines")?.first_or_default_col(0);
        Ok(move |doc| {
            let lines = column.get_val(doc);
            ((lines >> 32) as u32, lines as u32)
        })
    }

    pub fn writer(&self) -> Result<Writer, SearchError> {
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 4).clamp(1, 4));
        let writer = self.index.writer_with_num_threads(threads, threads * WRITER_MEMORY)?;
        let mut policy = LogMergePolicy::default();
        policy.set_max_docs_before_merge(MOST_MERGED_CHUNKS);
        writer.set_merge_policy(Box::new(policy));
        Ok(Writer { writer: RwLock::new(writer), fields: self.fields })
    }
}

impl Writer {
    pub fn remove(&self, file: u32) {
        self.writer.read().delete_term(Term::from_field_u64(self.fields.file, file.into()));
    }

    pub fn add(&self, file: u32, path: &str, chunks: &[Chunk]) -> Result<(), SearchError> {
        let (mut bytes, mut seen) = (0, FxHashSet::default());
        let documents = chunks.iter().enumerate().filter_map(|(index, chunk)| {
            let mut document = TantivyDocument::with_capacity(chunk.text.len() + chunk.names.len() + path.len() + 64);
            bytes += chunk.text.len();
            if index > 0 && chunk.is_table && bytes > FULLY_INDEXED_BYTES {
                let pieces = terms::words(chunk.text).flat_map(|word| word.split('_'));
                let new: Vec<&str> = pieces.filter(|piece| seen.insert(*piece)).collect();
                document.add_text(self.fields.body, Some(new.join(" ")).filter(|new| !new.is_empty())?);
            } else {
                document.add_text(self.fields.body, chunk.text);
                document.add_text(self.fields.names, &chunk.names);
            }
            if index == 0 {
                document.add_text(self.fields.path, path);
            }
            document.add_u64(self.fields.file, file.into());
            document.add_u64(self.fields.lines, u64::from(chunk.start_line) << 32 | u64::from(chunk.end_line));
            document.add_u64(self.fields.length, chunk.text.bytes().filter(u8::is_ascii_alphabetic).count() as u64 + 1);
            Some(tantivy::indexer::UserOperation::Add(document))
        });
        let documents: Vec<_> = documents.collect();
        self.writer.read().run(documents)?;
        Ok(())
    }

    /// Other threads may go on adding meanwhile.
    pub fn commit(&self, stamp: &str) -> Result<(), SearchError> {
        let mut writer = self.writer.write();
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(stamp);
        commit.commit()?;
        Ok(())
    }

    pub fn finish(self, stamp: &str) -> Result<(), SearchError> {
        self.commit(stamp)?;
        Ok(self.writer.into_inner().wait_merging_threads()?)
    }
}

#[derive(Clone, Default)]
struct CodeTokenizer {
    token: Token,
    terms: String,
}

struct CodeTokens<'a> {
    token: &'a mut Token,
    rest: &'a str,
}

impl Tokenizer for CodeTokenizer {
    type TokenStream<'a> = CodeTokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> CodeTokens<'a> {
        self.token.position = 0;
        self.terms.clear();
        terms::enlarge_cache();
        terms::push_terms(text, &mut self.terms);
        CodeTokens { token: &mut self.token, rest: &self.terms }
    }
}

impl TokenStream for CodeTokens<'_> {
    fn advance(&mut self) -> bool {
        let Some(length) = self.rest.bytes().position(|byte| byte == b' ') else { return false };
        self.token.text.clear();
        self.token.text.push_str(&self.rest[..length]);
        self.rest = &self.rest[length + 1..];
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
