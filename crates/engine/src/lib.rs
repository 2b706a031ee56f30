//! Opens workspaces, and words the answers to questions about them.

mod answers;
mod destination;
mod workspace;

pub use answers::{Answer, Workspaces, estimate_tokens};
pub use destination::destination;
pub use naksh_index::{Error, Progress, Refreshed, Result, last_commit};
pub use naksh_insight::ModelFolders;
pub use naksh_sync::Cancel;
pub use naksh_vfs::ChangeQueue;
pub use naksh_vfs::source::read_text;
pub use workspace::{Engine, Options, Workspace};
