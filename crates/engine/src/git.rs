//! Runs the `git` command, read-only, and without the programs that a repository's own settings could start.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result};

pub fn run(root: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(["-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "--no-optional-locks", "--no-pager"]).args(args);
    let output = (command.current_dir(root).env("LC_ALL", "C").stdin(Stdio::null()).output())
        .map_err(|error| Error::new(format!("git could not be run: {error}."), "Install git and put it on the PATH."))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint.lines().next().unwrap_or("it failed").trim_start_matches("fatal: ");
    Err(Error::new(format!("git says: {cause}."), "Check the repository with `git status`."))
}

pub fn text(root: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(root, args)?).trim_end().to_owned())
}

/// The output of a command that was given `-z`.
pub fn paths(root: &Path, args: &[&str]) -> Result<Vec<String>> {
    Ok(String::from_utf8_lossy(&run(root, args)?).split_terminator('\0').map(str::to_owned).collect())
}
