//! The links, forms and redirects that still spell a path which no route has any more.

use std::collections::BTreeMap;

use naksh_index::{File, RouteTable};
use naksh_search::Pattern;
use naksh_syntax::hints;

use super::Break;
use super::comparison::Comparison;
use crate::key_around;

/// How far below the start of a request its URL may stand.
const LINES_OF_REQUEST: u32 = 2;

impl Comparison<'_> {
    pub(super) fn lost_links(&self, old: &RouteTable, new: &RouteTable) -> Vec<Break> {
        let kept = spellings(new);
        let is_code = |file: &File| file.record.language().is_some() || hints::is_template(file.path());
        let mut breaks = Vec::new();
        for (spelling, path) in spellings(old).iter().filter(|it| !kept.contains_key(it.0)) {
            if self.view.cancel.is_cancelled() {
                break;
            }
            let Ok(pattern) = Pattern::regex(spelling) else { continue };
            for (file, line, _) in self.view.matching_lines(&pattern, &is_code) {
                if !is_read_as_http(file, line) {
                    let within = key_around(&file.record.outline, line);
                    let reason = format!("this may lead to {path}, which is no longer served");
                    breaks.push(Break { file: file.id, line, within, reason, brief: None, is_certain: false });
                }
            }
        }
        breaks
    }
}

/// Requests are judged by their URLs, and a route's own path may be a part of any.
fn is_read_as_http(file: &File, line: u32) -> bool {
    let Some(http) = &file.links.http else { return false };
    http.routes.iter().any(|route| route.line == line)
        || http.requests.iter().any(|it| it.is_sent && (it.line..=it.line + LINES_OF_REQUEST).contains(&line))
}

/// Each path, by the regular expression for the ways to write it.
fn spellings(table: &RouteTable) -> BTreeMap<String, &str> {
    let paths = table.all.iter().flat_map(|route| route.inner_path.iter().chain([&route.path]));
    paths.filter_map(|path| Some((spelling(path)?, path.as_str()))).collect()
}

/// `None` for a path that does not begin with a word.
fn spelling(path: &str) -> Option<String> {
    let is_parameter = |segment: &str| segment.contains([':', '{', '<', '[', '*', '$']);
    let required = path.split('(').next().unwrap_or(path);
    let segments: Vec<&str> = required.split('/').filter(|segment| !segment.is_empty()).collect();
    segments.first().filter(|first| !is_parameter(first))?;
    let mut spelling = String::from(r#"(?:["'`]|redirect:|@\{)"#);
    for segment in segments {
        spelling.push('/');
        spelling +=
            &if is_parameter(segment) { String::from(r"(?:[\w-]+|[$#<{][^/]*[}>\w])") } else { regex::escape(segment) };
    }
    Some(spelling + r#"/?["'`?#(}]"#)
}
