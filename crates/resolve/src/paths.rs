//! Workspace paths: relative, with forward slashes. The root is the empty path.

/// Paths are short, so this beats the standard search, which is made for long texts.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

pub fn folder(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |slash| slash + 1)..]
}

/// The folders around `path`, innermost first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// A path that leaves the workspace keeps its leading `..`, and so names no file.
pub fn join(base: &str, relative: &str) -> String {
    let mut path = String::with_capacity(base.len() + relative.len() + 16);
    for part in parts(base).chain(parts(relative)) {
        match part {
            "" | "." => {}
            ".." if !path.is_empty() && file_name(&path) != ".." => path.truncate(folder(&path).len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    path
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    // A pattern of several characters is tried at each, with no search to set up.
    path.split(['/'])
}

/// The way from `folder` to `path`, which is `.` if they are the same.
pub fn relative(folder: &str, path: &str) -> String {
    let from: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let parts = [&vec![".."; from.len() - shared], &to[shared..]].concat();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

/// How many leading parts two paths share.
pub fn closeness(one: &str, other: &str) -> usize {
    let shared = one.bytes().chain([b'/']).zip(other.bytes().chain([b'/'])).take_while(|(a, b)| a == b);
    shared.filter(|&(byte, _)| byte == b'/').count()
}

/// Of a C or C++ file: whether it is there to be included, not compiled.
pub fn is_header(path: &str) -> bool {
    let extension = path.bytes().rposition(|byte| byte == b'.').and_then(|dot| path.as_bytes().get(dot + 1));
    !matches!(extension, Some(b'c' | b'C'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_parts_count_as_shared() {
        assert_eq!(super::closeness("a/bc/d.c", "a/b/d.c"), 1);
        assert_eq!(super::closeness("a/b", "a/b/d.c"), 2);
        assert_eq!(super::closeness("a/d.c", "a/d.c"), 2);
    }
}
