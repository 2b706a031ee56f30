//! Keeps what was made from a whole snapshot, and decides when a question may use it beside a later one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwapOption;
use naksh_index::Snapshot;
use naksh_store::Version;
use parking_lot::Mutex;

use crate::{Clusters, FileRanks, Flows, Insight, SymbolRanks};

/// With no more symbols and links than this, a product takes a few milliseconds, and never lags.
const SMALL: usize = 20_000;
/// With no more than this, the first of each is worth waiting for.
const MODEST: usize = 500_000;

/// What a product has to be made again for.
#[derive(Clone, Copy)]
pub enum Follows {
    Text,
    /// The files, symbols and links, less their lines.
    Shape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lag {
    #[default]
    None,
    /// It was made before the shape last changed.
    Behind,
    /// It has not been made yet, and is empty.
    Missing,
}

#[derive(Default)]
pub struct Made<T> {
    version: Version,
    reshaped: i64,
    pub value: T,
}

impl<T> Made<T> {
    pub fn is_placeholder(&self) -> bool {
        self.version == Version::default()
    }

    fn is_current(&self, index: &Snapshot, follows: Follows) -> bool {
        match follows {
            Follows::Text => self.version == index.version,
            Follows::Shape => self.version.epoch == index.version.epoch && self.reshaped == index.totals.reshaped,
        }
    }

    pub fn lag_behind(&self, index: &Snapshot) -> Lag {
        if self.is_current(index, Follows::Shape) {
            Lag::None
        } else if self.is_placeholder() {
            Lag::Missing
        } else {
            Lag::Behind
        }
    }
}

#[derive(Default)]
pub struct Product<T> {
    latest: ArcSwapOption<Made<T>>,
    /// Held while one is made, so that two callers do not both make it.
    making: Mutex<()>,
    is_wanted: AtomicBool,
}

impl<T> Product<T> {
    /// Whether any question has asked for it.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.load(Relaxed)
    }

    pub fn is_current(&self, index: &Snapshot, follows: Follows) -> bool {
        self.kept(index, follows).is_some()
    }

    fn kept(&self, index: &Snapshot, follows: Follows) -> Option<Arc<Made<T>>> {
        self.latest.load_full().filter(|made| made.is_current(index, follows))
    }

    /// The one that is true of `index`, made now if need be.
    pub fn current(&self, index: &Snapshot, follows: Follows, make: impl FnOnce(&Snapshot) -> T) -> Arc<Made<T>> {
        if let Some(made) = self.kept(index, follows) {
            return made;
        }
        let _making = self.making.lock();
        self.kept(index, follows).unwrap_or_else(|| {
            let made = Arc::new(Made { version: index.version, reshaped: index.totals.reshaped, value: make(index) });
            let is_newer = |other: Arc<Made<T>>| {
                other.version.epoch == index.version.epoch && other.version.generation > index.version.generation
            };
            if !self.latest.load_full().is_some_and(is_newer) {
                self.latest.store(Some(made.clone()));
            }
            made
        })
    }
}

/// The products that one question has used, which stay the same until it is answered.
#[derive(Default)]
pub struct Pinned {
    may_lag: bool,
    lag: Mutex<Lag>,
    pub(crate) clusters: OnceLock<Arc<Made<Clusters>>>,
    pub(crate) flows: OnceLock<Arc<Made<Flows>>>,
    pub(crate) file_ranks: OnceLock<Arc<Made<FileRanks>>>,
    pub(crate) symbol_ranks: OnceLock<Arc<Made<SymbolRanks>>>,
}

impl Pinned {
    /// For a question about the whole workspace, which waits for them.
    pub fn current() -> Pinned {
        Pinned::default()
    }

    /// For a question that does not wait for them.
    pub fn lagging() -> Pinned {
        Pinned { may_lag: true, ..Pinned::default() }
    }

    /// The worst lag among those that were used.
    pub fn lag(&self) -> Lag {
        *self.lag.lock()
    }

    pub(crate) fn note(&self, lag: Lag) {
        let mut worst = self.lag.lock();
        *worst = lag.max(*worst);
    }
}

impl Insight<'_> {
    /// What this question should use rather than wait for a product, if anything.
    pub(crate) fn lagging<T: Default>(self, product: &Product<T>) -> Option<Arc<Made<T>>> {
        let size = self.index.totals.symbols + self.index.totals.links;
        // A command has no quiet moment in which they would be made.
        if !self.pinned.may_lag || !self.limits.is_serving || size <= SMALL {
            return None;
        }
        product.is_wanted.store(true, Relaxed);
        let latest = product.latest.load_full().filter(|made| !made.version.is_unfinished);
        latest.or_else(|| (size > MODEST).then(Arc::default))
    }
}
