//! The inverted index. One document is a chunk of a file, and each line belongs to exactly one chunk.
//!
//! A file's own score is summed from its chunks' postings at query time, so its text is indexed once.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::directory::MmapDirectory;
use tantivy::index::SegmentId;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{Index, IndexReader, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::terms;

const WRITER_MEMORY: usize = 48 << 20;
/// Beyond this much of a file, a table gives only the words that are new. The rest would be most of some indexes.
const FULLY_INDEXED_BYTES: usize = 256 << 10;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SearchError(String);

macro_rules! from_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for SearchError {
            fn from(error: $error) -> SearchError {
                SearchError(error.to_string())
            }
        }
    )*};
}
from_errors!(tantivy::TantivyError, std::io::Error, tantivy::directory::error::OpenDirectoryError);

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
    pub start_line: u32,
    pub end_line: u32,
    pub length: u32,
}

pub struct SearchIndex {
    index: Index,
    reader: IndexReader,
    pub(crate) fields: Fields,
    pub(crate) searcher: Searcher,
    /// Where each document of each segment is.
    pub(crate) places: FxHashMap<SegmentId, Arc<[Place]>>,
    /// The summed length of each file's chunks, and how many they are.
    pub(crate) file_sizes: Vec<(u32, u32)>,
    stamp: Option<String>,
}

pub struct Writer {
    writer: IndexWriter,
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
        index.tokenizers().register("code", CodeTokenizer::default());
        let reader: IndexReader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let (places, file_sizes, stamp) = Default::default();
        let mut opened = SearchIndex { searcher: reader.searcher(), index, reader, fields, places, file_sizes, stamp };
        opened.reload()?;
        Ok(opened)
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
        self.file_sizes.clear();
        for segment in self.searcher.segment_readers() {
            let column = |name| segment.fast_fields().u64(name).map(|column| column.first_or_default_col(0));
            let (files, lines, lengths) = (column("file")?, column("lines")?, column("length")?);
            let read = |doc| {
                let (file, lines, length) =
                    (files.get_val(doc) as u32, lines.get_val(doc), lengths.get_val(doc) as u32);
                Place { file, start_line: (lines >> 32) as u32, end_line: lines as u32, length }
            };
            let places =
                known.get(&segment.segment_id()).cloned().unwrap_or_else(|| (0..segment.max_doc()).map(read).collect());
            for Place { file, length, .. } in segment.doc_ids_alive().map(|doc| places[doc as usize]) {
                self.file_sizes.resize(self.file_sizes.len().max(file as usize + 1), (0, 0));
                let (total, chunks) = self.file_sizes[file as usize];
                self.file_sizes[file as usize] = (total + length, chunks + 1);
            }
            self.places.insert(segment.segment_id(), places);
        }
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.file_sizes).filter(|(_, (_, chunks))| *chunks > 0).map(|(file, _)| file)
    }

    pub fn writer(&self) -> Result<Writer, SearchError> {
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 4).clamp(1, 4));
        Ok(Writer {
            writer: self.index.writer_with_num_threads(threads, threads * WRITER_MEMORY)?,
            fields: self.fields,
        })
    }
}

impl Writer {
    pub fn remove(&self, file: u32) {
        self.writer.delete_term(Term::from_field_u64(self.fields.file, file.into()));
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
        self.writer.run(documents.collect::<Vec<_>>())?;
        Ok(())
    }

    pub fn commit(mut self, stamp: &str) -> Result<(), SearchError> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(stamp);
        commit.commit()?;
        Ok(self.writer.wait_merging_threads()?)
    }
}

#[derive(Clone, Default)]
struct CodeTokenizer(Token);

struct CodeTokens<'a> {
    token: &'a mut Token,
    words: Box<dyn Iterator<Item = &'a str> + 'a>,
    terms: Rc<str>,
    taken: usize,
}

impl Tokenizer for CodeTokenizer {
    type TokenStream<'a> = CodeTokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> CodeTokens<'a> {
        self.0.position = 0;
        CodeTokens { token: &mut self.0, words: Box::new(terms::words(text)), terms: Rc::default(), taken: 0 }
    }
}

impl TokenStream for CodeTokens<'_> {
    fn advance(&mut self) -> bool {
        while self.taken >= self.terms.len() {
            let Some(word) = self.words.next() else { return false };
            (self.terms, self.taken) = (terms::terms_of(word), 0);
        }
        let rest = &self.terms[self.taken..];
        let length = rest.bytes().position(|byte| byte == b' ').unwrap_or(rest.len());
        self.token.text.clear();
        self.token.text.push_str(&rest[..length]);
        self.taken += length + 1;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
