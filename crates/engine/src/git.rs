//! Runs the `git` command, read-only, and without the programs that a repository's own settings could start.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result};

fn run(root: &Path, args: &[&str], input: &str) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args([
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.quotepath=false",
        "-c",
        "log.showsignature=false",
        "--no-optional-locks",
        "--no-pager",
    ]);
    command
        .args(args)
        .current_dir(root)
        .env("LC_ALL", "C")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        let pipe = child.stdin.take();
        std::thread::scope(|threads| {
            threads.spawn(|| pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
            child.wait_with_output()
        })
    });
    let output = output.map_err(|error| {
        Error::new(format!("git could not be run: {error}."), "Install git and put it on the PATH.")
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint.lines().next().unwrap_or("it failed").trim_start_matches("fatal: ");
    let cure = if cause.contains("not a git repository") {
        "Run `git init` and make a first commit."
    } else {
        "Check the repository with `git status`."
    };
    Err(Error::new(format!("git says: {cause}."), cure))
}

pub fn text(root: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(root, args, "")?).trim_end().to_owned())
}

/// The output of a command that was given `-z`.
pub fn paths(root: &Path, args: &[&str]) -> Result<Vec<String>> {
    Ok(String::from_utf8_lossy(&run(root, args, "")?).split_terminator('\0').map(str::to_owned).collect())
}

/// The paths at which the work tree may differ from a commit, or with `""` from what is staged. Sorted.
pub fn differing(root: &Path, revision: &str) -> Result<Vec<String>> {
    let diff = [
        "diff",
        "-z",
        "--name-only",
        "--relative",
        "--no-renames",
        "--no-ext-diff",
        "--ignore-submodules",
        revision,
        "--",
    ];
    let mut found = paths(root, &diff.into_iter().filter(|arg| !arg.is_empty()).collect::<Vec<_>>())?;
    found.extend(paths(root, &["ls-files", "-z", "--others", "--exclude-standard"])?);
    found.retain(|path| !path.contains('\n'));
    found.sort();
    found.dedup();
    Ok(found)
}

/// Each path's bytes in a commit, or with `""` as staged. `None` where it has no such file.
pub fn contents(root: &Path, revision: &str, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
    let output = run(
        root,
        &["cat-file", "--batch"],
        &paths.iter().map(|path| format!("{revision}:./{path}\n")).collect::<String>(),
    )?;
    let mut rest = &output[..];
    let next = |_| {
        let (header, after) = rest.split_at_checked(memchr::memchr(b'\n', rest)? + 1)?;
        rest = after;
        let header = String::from_utf8_lossy(header);
        let (bytes, after) = rest.split_at_checked(header.trim_end().rsplit(' ').next()?.parse().ok()?)?;
        rest = after.get(1..)?;
        header.contains(" blob ").then(|| bytes.to_vec())
    };
    Ok(paths.iter().map(next).collect())
}
