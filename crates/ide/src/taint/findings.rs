//! What a search for taint gives.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use naksh_model::FileId;
use naksh_model::taint::SinkKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SourceSite {
    pub place: Place,
    pub name: Arc<str>,
    pub is_local: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SinkSite {
    pub place: Place,
    pub name: Arc<str>,
    pub kind: SinkKind,
}

pub struct Path {
    pub source: Rc<SourceSite>,
    pub sink: SinkSite,
    /// The lines between the two.
    pub steps: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

impl Path {
    /// Whoever starts a program can usually read its files and reach its network anyway.
    pub fn severity(&self) -> Severity {
        match (self.sink.kind, self.source.is_local) {
            (SinkKind::Sql | SinkKind::Shell | SinkKind::Eval, false) => Severity::Critical,
            (SinkKind::Path | SinkKind::Url | SinkKind::Custom, false) => Severity::High,
            (SinkKind::Html, false) => Severity::Medium,
            (SinkKind::Sql | SinkKind::Shell | SinkKind::Eval | SinkKind::Custom, true) => Severity::Medium,
            (SinkKind::Path | SinkKind::Url | SinkKind::Html, true) => Severity::Low,
        }
    }
}

/// Why input was followed no further. The likeliest to hide a path come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GapKind {
    NamedLikeSink,
    TooMuchWork,
    TooDeep,
    Unparsed,
    Stored,
    NoBody,
    Undecided,
    NoRule,
}

/// The places where one thing stopped input for one reason.
pub struct Gap<'f> {
    pub kind: GapKind,
    pub name: &'f str,
    pub places: &'f BTreeSet<Place>,
}

#[derive(Default)]
pub struct Findings {
    paths: BTreeMap<(Place, SinkKind, Place), Path>,
    gaps: BTreeMap<(GapKind, String), BTreeSet<Place>>,
    /// The lines at which input comes in.
    pub sources: BTreeSet<Place>,
    /// Those of the caller's names that some code has.
    pub matched: BTreeSet<String>,
}

impl Findings {
    /// Of the paths between two lines, the shortest is kept.
    pub(super) fn add_path(&mut self, path: Path) {
        let ends = (path.sink.place, path.sink.kind, path.source.place);
        if self.paths.get(&ends).is_none_or(|known| path.steps.len() < known.steps.len()) {
            self.paths.insert(ends, path);
        }
    }

    pub fn add_gap(&mut self, kind: GapKind, name: &str, place: Place) {
        self.gaps.entry((kind, name.to_owned())).or_default().insert(place);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values()
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap<'_>> {
        self.gaps.iter().map(|((kind, name), places)| Gap { kind: *kind, name, places })
    }
}
