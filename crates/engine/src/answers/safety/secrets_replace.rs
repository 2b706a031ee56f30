//! Words a plan to move secrets to the environment, and writes it.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};

use naksh_api::requests::SecretsReplace as Arguments;
use naksh_api::{self as api, Notes, RenameStatus};
use naksh_ide::secret_moves::{self, EnvFiles, Place};
use naksh_index::{File, Role};
use naksh_journal::Rewrite;

use crate::answers::{Answer, Call, Reply, View};
use crate::{Error, Result};

const HISTORY: &str = "A key that was ever committed is still in git's history: revoke it, and make a new one.";
const IN_TEST: &str = "it is in a test, where it is likely made up; name the file in files to move it";

pub(in crate::answers) fn answer(call: Call, arguments: &Arguments) -> Result<Answer> {
    let Call { workspace, cancel, .. } = call;
    let journal = call.lock_unless(arguments.dry_run)?;
    let mut rewrites = Vec::new();
    let answer = call.answer(&workspace.snapshot(), |view| propose(view, arguments, &mut rewrites))?;
    if let Some(journal) = journal.filter(|_| !rewrites.is_empty()) {
        // The journal changes only files that exist. A kill before it leaves empty ones, which harm nothing.
        let mut made = Vec::new();
        let written =
            make_absent(&workspace.root, &rewrites, &mut made).and_then(|()| Ok(journal.apply(rewrites, cancel)?));
        if written.is_err() {
            remove_empty(&made);
        }
        written?;
    }
    Ok(answer)
}

/// The reply says that the plan was applied unless this is a dry run, so it may be given only after that.
fn propose(view: View, arguments: &Arguments, rewrites: &mut Vec<Rewrite>) -> Result<Reply<api::SecretMoves>> {
    let mut files: Vec<&File> = Vec::new();
    for written in &arguments.files {
        let accepts = view.path_filter(Some(written), &mut Notes::default())?;
        if !view.index.files().any(&accepts) {
            return Ok(Reply::Miss(view.no_such_file(written)));
        }
        files.extend(view.index.files().filter(|file| accepts(file)));
    }
    let mut tests = Vec::new();
    if arguments.files.is_empty() {
        (tests, files) = view.index.files().partition(|file| file.record.role == Role::Test);
    }
    files.retain(|file| !file.record.secrets.is_empty());
    files.sort_by_key(|file| file.path());
    files.dedup_by_key(|file| file.id);
    let env = EnvFiles::read(&view.workspace.root, &arguments.env_file, &arguments.env_example_file)?;
    let mut plan = secret_moves::plan(view.analysis, &files, env, arguments.prefix.as_deref().unwrap_or_default())?;
    for file in tests {
        let places =
            file.record.secrets.iter().map(|secret| Place { file, line: secret.line, kind: secret.kind.clone() });
        plan.refused.extend(places.map(|place| (place, IN_TEST.to_owned())));
    }
    let status = match plan.moved.is_empty() {
        true if !plan.refused.is_empty() => RenameStatus::Refused,
        false if !arguments.dry_run => RenameStatus::Applied,
        _ => RenameStatus::Planned,
    };
    let mut notes = Notes::default();
    if !plan.refused.is_empty() {
        notes.warn(&format!("{} secret(s) stay where they are; refused says why.", plan.refused.len()));
    }
    if !plan.moved.is_empty() {
        notes.note = Some(format!("{HISTORY} {}", plan.loading.join(" ")));
    } else if plan.refused.is_empty() {
        notes.note = Some("No secret was found, so there is nothing to change.".into());
    }
    let show = |place: &Place| api::SecretPlace {
        file: place.file.path().to_owned(),
        line: place.line,
        kind: place.kind.clone(),
    };
    let (replacements, replacements_total) =
        view.page.of(&plan.moved, 100, |(place, name)| api::MovedSecret { place: show(place), variable: name.clone() });
    let (refused, refused_total) =
        view.page.of(&plan.refused, 30, |(place, why)| api::KeptSecret { place: show(place), why: why.clone() });
    let (files, files_total) = view.page.of(&plan.rewrites, 100, |rewrite| rewrite.path.clone());
    *rewrites = plan.rewrites;
    Ok(Reply::Fields(api::SecretMoves {
        status,
        applied: status == RenameStatus::Applied,
        replacements,
        replacements_total,
        refused,
        refused_total,
        files,
        files_total,
        notes,
    }))
}

fn make_absent(root: &Path, rewrites: &[Rewrite], made: &mut Vec<PathBuf>) -> Result<()> {
    for Rewrite { path, .. } in rewrites.iter().filter(|rewrite| !root.join(&rewrite.path).exists()) {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if naksh_secrets::is_secret_file(path) {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.open(root.join(path)).map_err(|cause| {
            Error::new(
                format!("{path} could not be made ({cause}), so no file was changed."),
                "Check its folder's rights.",
            )
        })?;
        made.push(root.join(path));
    }
    Ok(())
}

fn remove_empty(files: &[PathBuf]) {
    for file in files.iter().filter(|file| file.metadata().is_ok_and(|found| found.len() == 0)) {
        if let Err(error) = std::fs::remove_file(file) {
            tracing::warn!(%error, "an empty file that was made for secrets could not be removed");
        }
    }
}
