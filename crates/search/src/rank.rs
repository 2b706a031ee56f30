//! BM25 for chunks and for whole files in one pass over the postings.

use std::time::Instant;

use tantivy::Term;
use tantivy::schema::{Field, IndexRecordOption};

use crate::index::Place;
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
    /// The best first.
    pub passages: Vec<Passage>,
}

fn saturate((saturation, length_effect): (f32, f32), count: f32, relative_length: f32) -> f32 {
    count * (saturation + 1.0) / (count + saturation * (1.0 - length_effect + length_effect * relative_length))
}

fn rarity(holders: usize, all: f32) -> f32 {
    (1.0 + (all - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// The documents that hold one term in one field, and its count in each file.
#[derive(Default)]
struct Occurrences {
    chunks: Vec<(u32, Place, f32)>,
    files: Vec<(u32, f32)>,
}

impl SearchIndex {
    /// The best `limit` files. `prior` scales a file's score, and 0 leaves it out.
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
        let segments = self.searcher.segment_readers();
        let (length, chunks) =
            self.file_sizes.iter().fold((0.0, 0.0), |sum, size| (sum.0 + size.0 as f32, sum.1 + size.1 as f32));
        let files = self.files().count() as f32;
        let mut chunk_scores = vec![0.0; segments.iter().map(|segment| segment.max_doc() as usize).sum()];
        let (mut file_scores, mut path_scores) = (vec![0.0; self.file_sizes.len()], vec![0.0; self.file_sizes.len()]);
        let (mut found, mut slots) = (Occurrences::default(), vec![u32::MAX; self.file_sizes.len()]);
        let mut terms: Vec<&mut (String, f32)> = query.terms.iter_mut().collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut is_cut, mut touched) = (false, Vec::new());
        for (index, (term, weight)) in terms.into_iter().enumerate() {
            is_cut = index > 0 && Instant::now() > deadline;
            if is_cut {
                break;
            }
            self.read(self.fields.body, term, &mut found, &mut slots)?;
            let (in_chunks, in_files) =
                (*weight * rarity(found.chunks.len(), chunks), *weight * rarity(found.files.len(), files));
            for &(doc, place, count) in &found.chunks {
                touched.extend((chunk_scores[doc as usize] == 0.0).then_some((doc, place)));
                chunk_scores[doc as usize] +=
                    in_chunks * saturate(FOR_CHUNKS, count, place.length as f32 * chunks / length);
            }
            for &(file, count) in &found.files {
                file_scores[file as usize] +=
                    in_files * saturate(FOR_FILES, count, self.file_sizes[file as usize].0 as f32 * files / length);
            }
            self.read(self.fields.names, term, &mut found, &mut slots)?;
            for &(doc, place, _) in &found.chunks {
                touched.extend((chunk_scores[doc as usize] == 0.0).then_some((doc, place)));
                chunk_scores[doc as usize] += in_chunks * NAME_WEIGHT;
            }
            found.files.iter().for_each(|&(file, count)| {
                file_scores[file as usize] += in_files * NAME_WEIGHT * saturate(FOR_CHUNKS, count, 1.0)
            });
            self.read(self.fields.path, term, &mut found, &mut slots)?;
            let in_paths = *weight * rarity(found.files.len(), files) * PATH_WEIGHT;
            found.files.iter().for_each(|&(file, _)| path_scores[file as usize] += in_paths);
            *weight = in_files;
        }
        let scored = || touched.iter().map(|(doc, place)| (place, &chunk_scores[*doc as usize]));
        let mut best_chunks = vec![0.0f32; self.file_sizes.len()];
        scored()
            .for_each(|(place, &score)| best_chunks[place.file as usize] = best_chunks[place.file as usize].max(score));
        let mut hits: Vec<FileHit> = (0..self.file_sizes.len())
            .map(|file| {
                (
                    file as u32,
                    CHUNK_SHARE * best_chunks[file] + (1.0 - CHUNK_SHARE) * file_scores[file] + path_scores[file],
                )
            })
            .filter(|(_, score)| *score > 0.0)
            .map(|(file, score)| FileHit { file, score: score * prior(file), passages: Vec::new() })
            .filter(|hit| hit.score > 0.0)
            .collect();
        let best_first = |a: &FileHit, b: &FileHit| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file));
        if hits.len() > limit {
            hits.select_nth_unstable_by(limit, best_first);
            hits.truncate(limit);
        }
        hits.sort_by(best_first);
        (0..).zip(&hits).for_each(|(slot, hit)| slots[hit.file as usize] = slot);
        for (&Place { file, start_line, end_line, .. }, &score) in scored() {
            if let Some(hit) = hits.get_mut(slots[file as usize] as usize) {
                hit.passages.push(Passage { start_line, end_line, score });
            }
        }
        hits.iter_mut().for_each(|hit| {
            hit.passages.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.start_line.cmp(&b.start_line)))
        });
        Ok((hits, is_cut))
    }

    /// `slots` is scratch space, one for each file, which is left as it was found: all `u32::MAX`.
    fn read(&self, field: Field, term: &str, found: &mut Occurrences, slots: &mut [u32]) -> Result<(), SearchError> {
        found.chunks.clear();
        found.files.clear();
        let (term, mut first_doc) = (Term::from_field_text(field, term), 0);
        for segment in self.searcher.segment_readers() {
            let places = &self.places[&segment.segment_id()];
            if let Some(mut block) =
                segment.inverted_index(field)?.read_block_postings(&term, IndexRecordOption::WithFreqs)?
            {
                while !block.docs().is_empty() {
                    for (&doc, &count) in
                        block.docs().iter().zip(block.freqs()).filter(|(doc, _)| !segment.is_deleted(**doc))
                    {
                        let place = places[doc as usize];
                        let slot = &mut slots[place.file as usize];
                        if *slot == u32::MAX {
                            *slot = found.files.len() as u32;
                            found.files.push((place.file, 0.0));
                        }
                        found.files[*slot as usize].1 += count as f32;
                        found.chunks.push((first_doc + doc, place, count as f32));
                    }
                    block.advance();
                }
            }
            first_doc += segment.max_doc();
        }
        found.files.iter().for_each(|&(file, _)| slots[file as usize] = u32::MAX);
        Ok(())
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
        Ok(Query { terms: terms.into_iter().map(|term| (term, 1.0)).collect() })
    }
}
