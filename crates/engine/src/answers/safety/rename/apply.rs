//! Writes a rename.
//!
//! Invariant: from before the index is refreshed until the last file is written, no other rename of this root runs.
//! Nothing is written until planning has ended without meeting damage or being cancelled.

use super::{Arguments, propose};
use crate::Result;
use crate::answers::{Answer, Call};

pub(in crate::answers) fn answer(call: Call, arguments: &Arguments) -> Result<Answer> {
    let Call { workspace, cancel, .. } = call;
    let journal = call.lock_unless(arguments.dry_run)?;
    let mut rewrites = None;
    let answer = workspace.in_sandbox(cancel, |index, sandbox| {
        call.answer(index, |view| propose(view, sandbox, arguments, &mut rewrites))
    })?;
    if let Some(rewrites) = rewrites {
        journal.expect("a dry run approves nothing").apply(rewrites, cancel)?;
    }
    Ok(answer)
}
