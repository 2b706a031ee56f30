//! BM25 for chunks and for whole files in one pass over the postings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Instant;

use rayon::prelude::*;
use tantivy::postings::TermInfo;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{SegmentReader, Term};

use crate::index::{Extent, Place};
use crate::{Query, SearchError, SearchIndex};

/// BM25's k1 and b. A file goes on gaining from repeats, and loses less for its length, than a chunk does.
const FOR_CHUNKS: (f32, f32) = (1.2, 0.75);
const FOR_FILES: (f32, f32) = (3.0, 0.5);
/// What a term counts for in a defined name and in the path, beside its count in the text.
const NAME_WEIGHT: f32 = 0.5;
const PATH_WEIGHT: f32 = 1.0;
/// The share of a file's score that its best chunk gives.
const CHUNK_SHARE: f32 = 0.5;
const COMPLETIONS: usize = 8;
/// Fewer are read sooner than another thread wakes.
const POSTINGS_FOR_ALL_CORES: u32 = 40_000;

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub start_line: u32,
    pub end_line: u32,
    pub score: f32,
}

#[derive(Clone, Debug)]
pub struct FileHit {
    pub file: u32,
    pub score: f32,
    pub views: Views,
    /// The best first.
    pub passages: Vec<Passage>,
}

/// Other ways to sum a file's terms, each on a scale of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Views {
    /// Each term's weight is shared out among the files that hold it.
    pub rare: f32,
    /// A term counts for more if files that have it repeat it, as they do their subject and not a passing word.
    pub topical: f32,
    /// The title's terms, once each, by their rarity.
    pub title: f32,
}

fn saturate((saturation, length_effect): (f32, f32), count: f32, relative_length: f32) -> f32 {
    count * (saturation + 1.0) / (count + saturation * (1.0 - length_effect + length_effect * relative_length))
}

fn rarity(holders: usize, all: f32) -> f32 {
    (1.0 + (all - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// One segment's share of a search.
struct Tally<'a> {
    segment: &'a SegmentReader,
    places: &'a [Place],
    chunk_scores: Vec<f32>,
    /// Where the postings of the term in hand are, and the files that they are in.
    term: Option<TermInfo>,
    holders: Vec<Holder>,
}

struct Holder {
    file: u32,
    count: u32,
    best_chunk: f32,
}

#[derive(Clone, Copy, Default)]
struct FileScore {
    whole: f32,
    best_chunk: f32,
    path: f32,
    views: Views,
}

impl Tally<'_> {
    /// Takes a term in hand, and gives the number of chunks that hold it.
    fn find(&mut self, term: &Term) -> Result<u32, SearchError> {
        let inverted = self.segment.inverted_index(term.field())?;
        self.term = inverted.get_term_info(term)?;
        Ok(match (&self.term, self.segment.alive_bitset()) {
            (None, _) => 0,
            (Some(term), None) => term.doc_freq,
            (Some(term), Some(alive)) => {
                inverted.read_postings_from_terminfo(term, IndexRecordOption::Basic)?.doc_freq_given_deletes(alive)
            }
        })
    }

    /// `gain` is what a chunk gets for a count, given its length.
    fn read(&mut self, field: Field, gain: impl Fn(f32, f32) -> f32) -> Result<(), SearchError> {
        self.holders.clear();
        let Some(term) = &self.term else { return Ok(()) };
        let inverted = self.segment.inverted_index(field)?;
        let mut block = inverted.read_block_postings_from_terminfo(term, IndexRecordOption::WithFreqs)?;
        let alive = self.segment.alive_bitset();
        self.chunk_scores.resize(self.places.len(), 0.0);
        while !block.docs().is_empty() {
            let postings = block.docs().iter().zip(block.freqs());
            for (&doc, &count) in postings.filter(|(doc, _)| alive.is_none_or(|alive| alive.is_alive(**doc))) {
                let (Place { file, length }, score) = (self.places[doc as usize], &mut self.chunk_scores[doc as usize]);
                *score += gain(count as f32, length as f32);
                match self.holders.last_mut().filter(|last| last.file == file) {
                    Some(last) => (last.count, last.best_chunk) = (last.count + count, last.best_chunk.max(*score)),
                    None => self.holders.push(Holder { file, count, best_chunk: *score }),
                }
            }
            block.advance();
        }
        Ok(())
    }
}

/// Scores the chunks that hold a term. `gain_for` is told how many they are. Gives the number of their files.
fn score_chunks<Gain: Fn(f32, f32) -> f32 + Sync>(
    tallies: &mut [Tally],
    term: Term,
    gain_for: impl FnOnce(usize) -> Gain,
) -> Result<usize, SearchError> {
    let chunks = tallies.iter_mut().map(|tally| tally.find(&term)).sum::<Result<u32, _>>()?;
    let gain = gain_for(chunks as usize);
    let read = |tally: &mut Tally| tally.read(term.field(), &gain);
    match chunks < POSTINGS_FOR_ALL_CORES {
        true => tallies.iter_mut().try_for_each(read)?,
        false => tallies.par_iter_mut().try_for_each(read)?,
    }
    Ok(tallies.iter().map(|tally| tally.holders.len()).sum())
}

fn score_files(tallies: &[Tally], scores: &mut [FileScore], add: impl Fn(&mut FileScore, &Holder)) {
    for holder in tallies.iter().flat_map(|tally| &tally.holders) {
        let score = &mut scores[holder.file as usize];
        score.best_chunk = score.best_chunk.max(holder.best_chunk);
        add(score, holder);
    }
}

/// `prior` is slow, and at most 1, so it is asked only about files that can still be among the best.
fn best_files(scores: &[FileScore], prior: &dyn Fn(u32) -> f32, limit: usize) -> Vec<FileHit> {
    let score_of = |FileScore { whole, best_chunk, path, .. }: &FileScore| {
        CHUNK_SHARE * best_chunk + (1.0 - CHUNK_SHARE) * whole + path
    };
    // The bits of positive numbers sort as they do.
    let scored = scores.iter().map(score_of).zip(0u32..).filter(|&(score, _)| score > 0.0);
    let mut candidates: BinaryHeap<_> = scored.map(|(score, file)| (score.to_bits(), Reverse(file))).collect();
    let mut hits: Vec<FileHit> = Vec::new();
    while let Some((bits, Reverse(file))) = candidates.pop() {
        let most = f32::from_bits(bits);
        if hits.len() >= limit && hits.last().is_none_or(|worst| worst.score > most) {
            break;
        }
        let score = most * prior(file);
        if score > 0.0 {
            let place = hits.partition_point(|hit| hit.score > score || hit.score == score && hit.file < file);
            hits.insert(place, FileHit { file, score, views: scores[file as usize].views, passages: Vec::new() });
            hits.truncate(limit);
        }
    }
    hits
}

impl SearchIndex {
    /// The best `limit` files. `prior`, from 0 to 1, scales a file's score, and 0 leaves it out.
    ///
    /// Each term's weight in `query` is scaled by its rarity, for choosing snippets. The flag says that time ran out
    /// before the lightest terms were read.
    pub fn rank(
        &self,
        query: &mut Query,
        prior: &dyn Fn(u32) -> f32,
        limit: usize,
        deadline: Instant,
    ) -> Result<(Vec<FileHit>, bool), SearchError> {
        let (files, chunks, length) = (self.totals.files as f32, self.totals.chunks as f32, self.totals.length as f32);
        let (per_file, per_chunk) = (files / length, chunks / length);
        let mut tallies: Vec<Tally> = (self.searcher.segment_readers().iter())
            .map(|segment| {
                let (chunk_scores, term, holders) = Default::default();
                Tally { segment, places: &self.places[&segment.segment_id()], chunk_scores, term, holders }
            })
            .collect();
        let (mut scores, mut is_cut) = (vec![FileScore::default(); self.extents.len()], false);
        let Query { terms, title, absent, .. } = query;
        let mut terms: Vec<&mut (String, f32)> = terms.iter_mut().collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (index, (term, weight)) in terms.into_iter().enumerate() {
            is_cut = index > 0 && Instant::now() > deadline;
            if is_cut {
                break;
            }
            let (term_in, mut in_chunks) = (|field| Term::from_field_text(field, term), 0.0);
            let holders = score_chunks(&mut tallies, term_in(self.fields.body), |holders| {
                in_chunks = *weight * rarity(holders, chunks);
                move |count, length| in_chunks * saturate(FOR_CHUNKS, count, length * per_chunk)
            })?;
            let in_files = *weight * rarity(holders, files);
            let occurrences: u32 = tallies.iter().flat_map(|tally| &tally.holders).map(|holder| holder.count).sum();
            let repetition = (occurrences as f32 / holders as f32).ln_1p();
            let in_title = if title.contains(term) { rarity(holders, files) } else { 0.0 };
            score_files(&tallies, &mut scores, |score, &Holder { file, count, .. }| {
                let length = self.extents[file as usize].length as f32;
                let gain = in_files * saturate(FOR_FILES, count as f32, length * per_file);
                score.whole += gain;
                score.views.rare += *weight / holders as f32;
                score.views.topical += gain * repetition;
                score.views.title += in_title;
            });
            let is_in_text = holders > 0;
            score_chunks(&mut tallies, term_in(self.fields.names), |_| |_, _| in_chunks * NAME_WEIGHT)?;
            score_files(&tallies, &mut scores, |score, holder| {
                score.whole += in_files * NAME_WEIGHT * saturate(FOR_CHUNKS, holder.count as f32, 1.0);
            });
            let holders = score_chunks(&mut tallies, term_in(self.fields.path), |_| |_, _| 0.0)?;
            let in_paths = *weight * rarity(holders, files) * PATH_WEIGHT;
            score_files(&tallies, &mut scores, |score, _| score.path += in_paths);
            *weight = in_files;
            if !is_in_text && holders == 0 {
                absent.push(term.clone());
            }
        }
        let mut hits = best_files(&scores, prior, limit);
        for hit in &mut hits {
            let Extent { segment, first, chunks, .. } = self.extents[hit.file as usize];
            let scores = tallies[segment as usize].chunk_scores.iter().skip(first as usize).zip(first..);
            let lines = self.lines_in(segment)?;
            for (&score, doc) in scores.take(chunks as usize).filter(|(score, _)| **score > 0.0) {
                let (start_line, end_line) = lines(doc);
                hit.passages.push(Passage { start_line, end_line, score });
            }
            hit.passages.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.start_line.cmp(&b.start_line)));
        }
        Ok((hits, is_cut))
    }

    /// For a query that finds nothing: the indexed terms that begin like its own.
    pub fn relax(&self, query: &Query) -> Result<Query, SearchError> {
        let mut terms = Vec::new();
        for (term, _) in query.terms.iter().filter(|(term, _)| term.chars().count() >= 4) {
            let start: String = term.chars().take((term.chars().count() * 3 / 4).max(4)).collect();
            for segment in self.searcher.segment_readers() {
                let inverted = segment.inverted_index(self.fields.body)?;
                let mut stream = inverted.terms().range().ge(&start).into_stream()?;
                for _ in 0..COMPLETIONS {
                    let known = stream.next().map(|(known, _)| String::from_utf8_lossy(known).into_owned());
                    terms.extend(known.filter(|known| known.starts_with(&start)));
                }
            }
        }
        terms.sort();
        terms.dedup();
        Ok(Query {
            terms: terms.into_iter().map(|term| (term, 1.0)).collect(),
            absent: query.absent.clone(),
            ..Query::default()
        })
    }
}
