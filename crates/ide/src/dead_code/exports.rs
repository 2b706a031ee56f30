//! The exports of an application, which are no promise to anyone: only its own files can import them.

use naksh_index::{File, Node, Sandbox};
use naksh_model::{FileId, SymbolKind};
use naksh_resolve::paths;
use naksh_search::Pattern;
use rustc_hash::FxHashSet;

use crate::Analysis;

/// What makes a bundler load every file of a folder: `import.meta.glob`, `require.context`, or a path with a hole.
const FOLDER_IMPORT: &str = r#"(?-i)(\.glob\w*|require\.context)\s*(<.*>)?\(|import\(\s*(/\*.*\*/\s*)?`"#;

/// Those of `exported` that no file can reach without writing their name.
pub fn unreachable<'a>(view: Analysis<'a>, sandbox: &mut Sandbox, mut exported: Vec<Node<'a>>) -> Vec<Node<'a>> {
    let mut files: Vec<FileId> = exported.iter().map(|node| node.file.id).collect();
    files.dedup();
    let traces = sandbox.trace(&files);
    files.retain(|file| traces.get(file).is_some_and(|trace| trace.standing.is_in_application));
    if files.is_empty() {
        return Vec::new();
    }
    let folders = folders_loaded_whole(view);
    let open = files_taken_whole(view, sandbox, &files);
    let closed: FxHashSet<FileId> = files.into_iter().filter(|file| !open.contains(file)).collect();
    exported.retain(|node| {
        closed.contains(&node.file.id) && !folders.iter().any(|folder| node.file.path().contains(folder.as_str()))
    });
    exported
}

/// Whether being an application's could make a difference. A method may be called on whatever is handed out.
pub fn is_judged(node: Node) -> bool {
    node.kind() != SymbolKind::Method
        && node.parent().is_some_and(|it| matches!(it.kind(), SymbolKind::File | SymbolKind::Module))
}

/// Those of `files` whose module some file uses as a value, at first hand or through a file that exports all of it again.
fn files_taken_whole(view: Analysis, sandbox: &mut Sandbox, files: &[FileId]) -> FxHashSet<FileId> {
    let mut open = FxHashSet::default();
    let mut passed_on: Vec<(FileId, FileId)> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = files.to_vec();
    while !pending.is_empty() {
        let users = pending.drain(..).flat_map(|file| view.index.dependents(file)).map(|user| user.id);
        let users: Vec<FileId> = users.filter(|&user| seen.insert(user)).collect();
        for (user, trace) in sandbox.trace(&users) {
            open.extend(&trace.standing.takes_whole);
            passed_on.extend(trace.standing.passes_on.iter().map(|&file| (user, file)));
            pending.extend((!trace.standing.passes_on.is_empty()).then_some(user));
        }
    }
    // A file that only exports others, and that nothing imports, is there for a build to start at.
    open.extend(passed_on.iter().map(|&(user, _)| user).filter(|&user| view.index.dependents(user).next().is_none()));
    while let Some(&(_, file)) = passed_on.iter().find(|(user, file)| open.contains(user) && !open.contains(file)) {
        open.insert(file);
    }
    open
}

/// Each as a part of a path.
fn folders_loaded_whole(view: Analysis) -> Vec<String> {
    let Ok(pattern) = Pattern::regex(FOLDER_IMPORT) else { return Vec::new() };
    let is_code = |file: &File| file.record.language().is_some();
    let mut folders = Vec::new();
    for (file, line, column) in view.matching_lines(&pattern, &is_code) {
        let text = view.indexer.text(file);
        let rest = text.lines().skip(line as usize - 1).take(2).collect::<String>();
        let Some(written) = rest.get(column..).and_then(|rest| rest.split(['"', '\'', '`']).nth(1)) else { continue };
        let fixed = written.split(['*', '$', '{']).next().unwrap_or_default();
        if fixed.starts_with('.') {
            folders.push(paths::join(file.folder(), fixed));
        } else if let Some((_, below_alias)) = fixed.split_once('/') {
            folders.push(below_alias.to_owned());
        }
    }
    folders
}
