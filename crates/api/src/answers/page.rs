//! What only the page shows.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::{AffectedFlow, Identified, Impacted, Site};

/// One level of the map: the modules, or the files of one.
#[derive(Serialize, TS)]
pub struct Level {
    pub of: LevelOf,
    pub nodes: Vec<MapNode>,
    /// From, to and the number of uses. The ends are places in `nodes`.
    pub edges: Vec<(usize, usize, u32)>,
    /// How many files of code are in no module.
    pub unplaced: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LevelOf {
    DeclaredModules,
    Clusters,
    Files,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct MapNode {
    /// A module's name, or a file's path.
    pub id: String,
    pub label: String,
    pub symbols: usize,
    pub description: Option<String>,
    /// Only for a module.
    pub files: Option<Vec<String>>,
}

/// A whole file, with its secrets masked. Places in `text` count UTF-16 units, as a browser does.
#[skip_serializing_none]
#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct Source {
    pub file: String,
    pub language: Option<String>,
    pub text: String,
    pub symbols: Vec<SourceSymbol>,
    /// Start, end, a place in `targets`, and whether it is a guess. In the order of the text.
    pub links: Vec<(usize, usize, usize, bool)>,
    pub targets: Vec<Identified>,
    /// Start, end, and why a name that the workspace defines could not be decided here.
    pub undecided: Vec<(usize, usize, String)>,
    pub masked_lines: Vec<u32>,
    /// Only if it was compared, and differs.
    pub earlier: Option<Earlier>,
}

#[derive(Serialize, TS)]
pub struct SourceSymbol {
    #[serde(flatten)]
    pub symbol: Identified,
    pub name_line: u32,
}

/// A file as the base of a change has it.
#[derive(Serialize, TS)]
pub struct Earlier {
    pub text: String,
    /// The start and end of some earlier lines, and of those that stand for them now. From 0, without the ends.
    pub hunks: Vec<(usize, usize, usize, usize)>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Folder {
    pub entries: Vec<FolderEntry>,
    pub entries_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FolderEntry {
    pub path: String,
    /// Only for a folder: how many it holds, at any depth.
    pub files: Option<usize>,
    /// Why it is not indexed.
    pub skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Uses {
    pub uses: Vec<Site>,
    pub uses_total: Option<usize>,
}

/// The files with syntax errors.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Misread {
    pub files: Vec<MisreadFile>,
    pub files_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct MisreadFile {
    pub file: String,
    pub line: u32,
    pub reason: String,
}

/// Every file that differs from a base, whether or not it can be shown.
#[derive(Serialize, TS)]
pub struct Diff {
    pub files: Vec<DiffFile>,
    /// What else could be the base.
    pub branches: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct DiffFile {
    pub file: String,
    pub change: FileChange,
    pub added: usize,
    pub removed: usize,
    /// Why its lines are not shown.
    pub hidden: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileChange {
    Added,
    Modified,
    Deleted,
}

/// What depends on a change.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Reach {
    /// The nearest first. Tests are left out.
    pub symbols: Vec<ReachedSymbol>,
    pub symbols_total: Option<usize>,
    pub flows: Vec<AffectedFlow>,
    pub flows_total: Option<usize>,
    /// More may be reached than is proven.
    pub is_lower_bound: bool,
}

#[derive(Serialize, TS)]
pub struct ReachedSymbol {
    #[serde(flatten)]
    pub step: Impacted,
    pub depth: u32,
    /// What it uses, one step nearer to the change.
    pub uses: String,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct GitState {
    pub branch: Option<String>,
    /// Changes when HEAD or the base does, or a merge begins or ends. Left out where there is no repository.
    pub stamp: Option<String>,
}
