//! The answer of `inspect` about taint.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use crate::Whole;

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Taint {
    pub paths: Vec<TaintPath>,
    pub paths_total: Option<usize>,
    /// Where input went that could not be followed.
    pub unfollowed: Vec<Unfollowed>,
    pub unfollowed_total: Option<usize>,
    pub files_read: usize,
    /// The lines at which input comes in.
    pub sources_found: usize,
    /// The code that was not looked at.
    pub not_read: Option<String>,
    pub hint: Option<String>,
}

#[derive(Serialize, TS)]
pub struct TaintPath {
    pub severity: TaintSeverity,
    pub source: TaintEnd,
    /// The lines between the two.
    pub steps: Whole<TaintStep>,
    pub sink: TaintEnd,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaintSeverity {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Serialize, TS)]
pub struct TaintEnd {
    pub kind: String,
    pub name: String,
    #[serde(flatten)]
    pub step: TaintStep,
}

#[derive(Serialize, TS)]
pub struct TaintStep {
    pub file: String,
    pub line: u32,
    pub text: String,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Unfollowed {
    pub file: String,
    pub line: u32,
    pub reason: String,
    /// How many more lines have the same reason.
    pub more: Option<usize>,
}
