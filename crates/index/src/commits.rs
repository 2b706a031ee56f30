//! Moves snapshots to and from the store's manifest.

use std::path::PathBuf;
use std::sync::Arc;

use naksh_store::{Lock, Manifest, Segments, Version, decode, encode};
use serde::{Deserialize, Serialize};

use crate::totals::Totals;
use crate::{Indexer, Result, Snapshot};

#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Not a `PathBuf`, which cannot be encoded unless it is UTF-8.
    root: String,
    totals: Totals,
    undecided_calls: Option<usize>,
}

impl Summary {
    pub fn of(manifest: &Manifest) -> Result<Summary> {
        Ok(decode(&manifest.summary)?)
    }

    pub fn root(&self) -> PathBuf {
        PathBuf::from(&self.root)
    }

    pub fn totals(mut self) -> Totals {
        self.totals.undecided_calls = self.undecided_calls.map(Into::into).unwrap_or_default();
        self.totals
    }
}

impl Indexer {
    /// Makes `index` what all processes find, and the latest here.
    pub(crate) fn commit(&self, index: Arc<Snapshot>, lock: &Lock) -> Result<()> {
        let summary = Summary {
            root: self.root.to_string_lossy().into_owned(),
            totals: index.totals.clone(),
            undecided_calls: index.totals.undecided_calls.get().copied(),
        };
        Manifest { version: index.version, segments: index.segments.names(), summary: encode(&summary) }.write(lock)?;
        self.snapshot.set(index);
        Ok(())
    }

    /// Takes in what other processes have committed. Only the holder of the updater calls it.
    pub(crate) fn catch_up(&self, _: &Lock) -> Result<()> {
        let known = self.snapshot.read();
        let Some(manifest) = Manifest::read(&self.index_folder)? else {
            self.snapshot.set(Arc::new(Snapshot::open(Version::new_epoch(), Segments::default(), Totals::default())));
            return Ok(());
        };
        if manifest.version == known.version && manifest.segments == known.segments.names() {
            return Ok(());
        }
        let (version, totals) = (manifest.version, Summary::of(&manifest)?.totals());
        let goes_on = version.epoch == known.version.epoch && version.generation >= known.version.generation;
        let earlier = if goes_on { known.segments.clone() } else { Segments::default() };
        let segments = earlier.following(&self.index_folder, &manifest)?;
        if let Some(installation) = &self.installation {
            installation.catch_up(&earlier, &segments);
        }
        let next = if goes_on {
            let (mut next, _) = known.followed_by(version, segments);
            next.totals = totals;
            next
        } else {
            self.linker.clear();
            Snapshot::open(version, segments, totals)
        };
        self.snapshot.set(Arc::new(next));
        Ok(())
    }
}
