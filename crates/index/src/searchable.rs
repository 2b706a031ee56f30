//! The search index is a cache, stamped with the generation that it reflects.
//!
//! An edit leaves it behind. The next search catches it up, so that only those who search pay for it.

use std::path::{Path, PathBuf};

use naksh_model::FileId;
use naksh_search::{SearchIndex, Writer};
use naksh_store::{Lock, Version};
use parking_lot::RwLock;
use rayon::prelude::*;

use crate::chunks::chunks;
use crate::layout::TEXT;
use crate::{File, Record, Result, Snapshot};

const FOLDER: &str = "search";
/// A larger text is data, of which only the head is ranked. Exact search still covers all of it.
const LARGEST_PROSE: usize = 1 << 20;
const RANKED_HEAD_OF_DATA: usize = 64 << 10;

pub struct Searchable {
    folder: PathBuf,
    pub index: Option<SearchIndex>,
}

fn stamp(version: Version) -> String {
    format!("{} {}", version.epoch, version.generation)
}

/// The generation of `epoch` that it reflects.
fn generation_of(index: &SearchIndex, epoch: i64) -> Option<i64> {
    index.stamp()?.strip_prefix(&format!("{epoch} "))?.parse().ok()
}

impl Searchable {
    pub fn new(index_folder: &Path) -> Searchable {
        Searchable { folder: index_folder.join(FOLDER), index: None }
    }

    pub fn reflects(&self, version: Version) -> bool {
        self.index.as_ref().is_some_and(|index| index.stamp() == Some(&stamp(version)))
    }

    pub fn erase(&mut self, _: &Lock) -> Result<()> {
        self.index = None;
        Ok(naksh_store::erase_cache(&self.folder)?)
    }

    /// If that fails there is none, and the first search makes one.
    pub fn borrow_from(&mut self, index_folder: &Path, lock: &Lock) -> Result<()> {
        self.erase(lock)?;
        match SearchIndex::borrow(&index_folder.join(FOLDER), &self.folder) {
            Ok(index) => self.index = Some(index),
            Err(_) => self.erase(lock)?,
        }
        Ok(())
    }

    /// For one that was borrowed along with the segments of `lent`.
    pub fn change_epoch(&mut self, lent: Version, epoch: i64, lock: &Lock) -> Result<()> {
        let generation = self.index.as_ref().and_then(|index| generation_of(index, lent.epoch));
        match self.index.as_ref().zip(generation.filter(|&generation| generation <= lent.generation)) {
            Some((index, generation)) => self.finish(index.writer()?, Version { epoch, generation, ..lent }),
            None => self.erase(lock),
        }
    }

    /// A writer on an empty index, for a first run to fill as it reads.
    pub fn start_afresh(&mut self, lock: &Lock) -> Result<Writer> {
        self.erase(lock)?;
        Ok(self.index.insert(SearchIndex::open(&self.folder)?).writer()?)
    }

    pub fn add(writer: &Writer, id: FileId, record: &Record, text: &str) -> Result<()> {
        let is_data = !record.is_only_code && text.len() > LARGEST_PROSE;
        let text = if is_data { &text[..text.floor_char_boundary(RANKED_HEAD_OF_DATA)] } else { text };
        Ok(writer.add(id.0, &record.path, &chunks(text, &record.outline))?)
    }

    /// Lets what has been added so far be searched. It must include every file that `version` has.
    pub fn publish(searchable: &RwLock<Searchable>, writer: &Writer, version: Version) -> Result<()> {
        writer.commit(&stamp(version))?;
        searchable.write().reload()
    }

    pub fn finish(&mut self, writer: Writer, version: Version) -> Result<()> {
        writer.finish(&stamp(version))?;
        self.reload()
    }

    fn reload(&mut self) -> Result<()> {
        Ok(self.index.iter_mut().try_for_each(SearchIndex::reload)?)
    }

    pub fn catch_up(
        &mut self,
        snapshot: &Snapshot,
        read: &(dyn Fn(&File) -> String + Sync),
        lock: &Lock,
    ) -> Result<()> {
        let mut reopened = self.index.take();
        if let Some(Err(error)) = reopened.as_mut().map(SearchIndex::reload) {
            tracing::info!(%error, "the search index could not be reloaded, and is opened anew");
            reopened = None;
        }
        self.index = match reopened {
            Some(index) => Some(index),
            None => Some(SearchIndex::open(&self.folder)?),
        };
        if self.reflects(snapshot.version) {
            return Ok(());
        }
        let reflected = self.index.as_ref().and_then(|it| Some((generation_of(it, snapshot.version.epoch)?, it)));
        let (generation, known, writer) = match reflected {
            Some((generation, index)) => (generation, index.files().collect(), index.writer()?),
            None => (-1, Vec::new(), self.start_afresh(lock)?),
        };
        let is_current = |id| snapshot.segments.row(TEXT, FileId(id)).is_some_and(|row| row.generation() <= generation);
        known.into_iter().filter(|&id| !is_current(id)).for_each(|id| writer.remove(id));
        let written = snapshot.segments.rows(TEXT).filter(|row| row.generation() > generation);
        let changed: Vec<&File> =
            written.filter_map(|row| snapshot.file(row.file())).filter(|file| file.record.is_indexed()).collect();
        changed.par_iter().try_for_each(|file| Searchable::add(&writer, file.id, &file.record, &read(file)))?;
        self.finish(writer, snapshot.version)
    }
}
