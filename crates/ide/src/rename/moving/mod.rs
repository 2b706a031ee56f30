//! Plans the move of a file, or refuses. What each language needs is in `naksh_resolve::moves`.

mod check;
mod mentions;
mod unread;

use std::collections::BTreeMap;

use naksh_index::{Content, File, Role, Sandbox};
use naksh_model::{FileId, Name};
use naksh_resolve::moves::{self, Mends, Move, Mover, Project, Source};
use naksh_resolve::paths;
use naksh_syntax::{Lines, Surroundings};
use naksh_vfs::source;

use super::plan::{Confidence, Edit, FilePlan, Plan};
use super::{Obstacle, Refusal, Request, refuse};
use crate::Analysis;

/// Why a file moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Asked,
    /// Its class is renamed, and that rename edits the names.
    FollowsClass,
}

/// `request.new_name` is the new path, from the root.
pub fn checked_move<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    file: &'a File,
    request: &Request<'a>,
) -> Result<Plan<'a>, Refusal<'a>> {
    let mut plan = Plan::empty(file.path(), request.new_name);
    let files = plan_move(view, sandbox, file, request.new_name, Cause::Asked, request, &mut plan)?;
    plan.files = files;
    Ok(plan)
}

/// Gives the files to change, and adds to `plan` what is in doubt.
pub(super) fn plan_move<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    file: &'a File,
    to: &str,
    cause: Cause,
    request: &Request,
    plan: &mut Plan<'a>,
) -> Result<Vec<FilePlan<'a>>, Refusal<'a>> {
    check_places(view, file, to)?;
    let text = view.indexer.unmasked_text(file);
    let manifests = sandbox.manifests();
    let moving = Move { project: &view, manifests, file: file.id, from: file.path(), to, text: &text };
    let own_mover = moves::mover(view.system(file));
    if let Some(reason) = own_mover.refusal(moving).filter(|_| cause == Cause::Asked) {
        return refuse(reason);
    }
    if !view.unsearchable_for(file.stem()).is_empty() && request.possible.is_none() {
        return refuse("A file that may name it could not be read; server_status names it. Set possible to skip to go on without it.".into());
    }
    plan.advice.extend(own_mover.advice(moving));

    let concerned = concerned_files(view, moving, own_mover);
    let traces = sandbox.trace(&Vec::from_iter(concerned.values().map(|file| file.id)));
    let mut files =
        BTreeMap::from([(file.path(), FilePlan { moved_to: Some(to.to_owned()), ..FilePlan::of(view, file) })]);
    let mut obstacles = Vec::new();
    for user in concerned.into_values() {
        let (Some(language), Some(trace)) = (view.language(user), traces.get(&user.id)) else { continue };
        let own = files.entry(user.path()).or_insert_with(|| FilePlan::of(view, user));
        let surroundings = Surroundings { path: user.path(), macros: view.index };
        let parsed = match language.parse_hiding(&own.text, &own.text, surroundings) {
            Ok(parsed) => parsed,
            Err(why) => {
                plan.doubts.push(Obstacle { file: user, line: 1, why: format!("the file is not parsed: {why}") });
                continue;
            }
        };
        let source = Source { id: user.id, path: user.path(), text: &own.text, facts: &parsed.facts, trace };
        let mut mends = Mends::default();
        moves::mover(view.system(user)).mend_paths(moving, &source, &mut mends);
        if cause == Cause::Asked && view.system(user) == view.system(file) {
            own_mover.mend_names(moving, &source, &mut mends);
        }
        let lines = Lines::new(&own.text);
        let obstacle = |(at, why): (usize, String)| Obstacle { file: user, line: lines.line_of(at as u32), why };
        obstacles.extend(mends.obstacles.into_iter().map(obstacle));
        plan.doubts.extend(mends.doubts.into_iter().map(obstacle));
        for (bytes, text) in mends.edits {
            own.add(Edit { at: bytes.start, length: bytes.len(), text, confidence: Confidence::Graph });
        }
    }
    if !obstacles.is_empty() {
        obstacles.dedup_by_key(|obstacle| (obstacle.file.id, obstacle.line));
        return Err(Refusal { reason: format!("At {to}, the file could not be used as it is now."), obstacles });
    }
    if cause == Cause::Asked {
        plan.doubts.extend(conventions_felt(view, file, to));
    }
    let names = if cause == Cause::Asked { own_mover.qualified_names(moving) } else { Vec::new() };
    mentions::note(view, moving, &names, &traces, request, &mut files, plan);
    unread::note(view, file, &unread::Spellings::of(moving, own_mover, &names)?, request, &files, plan)?;
    plan.doubts.dedup_by_key(|doubt| (doubt.file.id, doubt.line));

    let files: Vec<FilePlan> =
        files.into_values().filter(|file| !file.edits.is_empty() || file.moved_to.is_some()).collect();
    check::verify(view, sandbox, file, to, &files, cause)?;
    Ok(files)
}

fn check_places<'a>(view: Analysis, file: &File, to: &str) -> Result<(), Refusal<'a>> {
    let root = &view.indexer.root;
    let from = file.path();
    // Where case does not count, the file itself answers to a name that differs only in that.
    let is_taken = match to.to_lowercase() == from.to_lowercase() {
        true => view.index.file_at(to).is_some(),
        false => root.join(to).symlink_metadata().is_ok(),
    };
    let system_at =
        |path| view.indexer.catalog.detect(path, "").map(|it| view.indexer.catalog.languages()[it].dialect().modules);
    if to == from {
        refuse("That is its path already.".into())
    } else if is_taken {
        refuse(format!("{to} exists, and a move overwrites nothing. Choose another path."))
    } else if let Some(blocker) = paths::ancestors(to).find(|folder| root.join(folder).is_file()) {
        refuse(format!("{blocker} is a file, and cannot hold one. Choose another path."))
    } else if source::is_private(to) {
        refuse(format!("{to} is a place for secrets or for git, and is never read. Choose another path."))
    } else if let Content::Skipped(skip) = &file.record.content {
        refuse(format!("{from} is not indexed, so what uses it is not known: it is {skip}. Move it by hand."))
    } else if let Content::Unparsed(why) = &file.record.content {
        refuse(format!("{from} is not parsed, so its imports are not known: {why}. Move it by hand."))
    } else if system_at(from) != system_at(to) {
        refuse(format!("{to} would be read as another language. Keep the extension."))
    } else {
        Ok(())
    }
}

/// The files of code that may need an edit, by path.
fn concerned_files<'a>(view: Analysis<'a>, moving: Move, mover: &dyn Mover) -> BTreeMap<&'a str, &'a File> {
    let index = view.index;
    let mut ids: Vec<FileId> = index.dependents(moving.file).map(|file| file.id).chain([moving.file]).collect();
    for top in view.outline(moving.file).into_iter().flat_map(moves::top_symbols) {
        ids.extend(index.files_in_doubt_of(Name::of(top.name())).map(|file| file.id));
    }
    let stem = paths::file_name(moving.from).split('.').find(|part| !part.is_empty()).unwrap_or_default();
    let says_stem = view
        .files_that_may_say(stem)
        .into_iter()
        .filter(|path| view.text(path).is_some_and(|text| text.contains(stem)));
    let bystanders = mover.bystanders(moving);
    ids.extend(says_stem.chain(bystanders.iter().map(String::as_str)).filter_map(|path| Some(index.file_at(path)?.id)));
    let files = ids.into_iter().filter_map(|id| index.file(id));
    files.filter(|file| file.record.language().is_some()).map(|file| (file.path(), file)).collect()
}

/// What finds the file by its place, before or after.
fn conventions_felt<'a>(view: Analysis<'a>, file: &'a File, to: &str) -> Option<Obstacle<'a>> {
    let exists = |path: &str| view.exists(path);
    let is_collected = |path: &str| {
        let stem = paths::file_name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
        let testing = view.language(file).map(|language| language.testing());
        Role::of(path, true) == Role::Test && testing.is_some_and(|testing| testing.files.contains(stem))
    };
    let why = match naksh_syntax::places::felt_by(file.path(), to, &exists) {
        Some(why) => why.to_owned(),
        None if is_collected(file.path()) && !is_collected(to) => "a runner would no longer find its tests".into(),
        None => return None,
    };
    Some(Obstacle { file, line: 1, why })
}
