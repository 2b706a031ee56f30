//! Symbols and files, picked by what is known of them.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::Identified;

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FunctionList {
    pub functions: Vec<ListedFunction>,
    pub functions_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ListedFunction {
    #[serde(flatten)]
    pub symbol: Identified,
    pub module: Option<String>,
    pub exported: bool,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FileList {
    pub files: Vec<ListedFile>,
    pub files_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ListedFile {
    pub file: String,
    pub language: Option<String>,
    pub module: Option<String>,
    pub role: FileRole,
    pub lines: u32,
    /// The workspace's files and the packages that it uses.
    pub imports: usize,
    pub exports: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    Source,
    Test,
    ExampleOrGenerated,
    Text,
}
