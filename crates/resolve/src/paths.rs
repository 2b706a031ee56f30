//! Workspace paths: relative, with forward slashes. The root is the empty path.

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders around `path`, innermost first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// A path that leaves the workspace keeps its leading `..`, and so names no file.
pub fn join(base: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// How many leading parts two paths share.
pub fn closeness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

/// Of a C or C++ file: whether it is there to be included, not compiled.
pub fn is_header(path: &str) -> bool {
    let extension = path.bytes().rposition(|byte| byte == b'.').and_then(|dot| path.as_bytes().get(dot + 1));
    !matches!(extension, Some(b'c' | b'C'))
}
