use naksh_api::requests::{self, SecretsScanSeverity};
use naksh_api::{self as api, Notes};
use naksh_index::{Content, File};
use naksh_secrets::{Finding, Severity};
use naksh_vfs::source::{self, Secret, Skip};

use crate::Result;
use crate::answers::{Reply, View};

const PREVIEW_BYTES: usize = 60;

pub fn answer(view: View, arguments: requests::SecretsScan) -> Result<Reply<api::Secrets>> {
    let requests::SecretsScan { severity, path, exclude, recursive } = arguments;
    let written = path.unwrap_or(".".into());
    let Some(top) = view.confine(&written)? else { return Ok(Reply::Miss(view.no_such_file(&written))) };
    let excluded = exclude
        .iter()
        .filter(|glob| !glob.is_empty())
        .map(|glob| view.path_filter(Some(glob), &mut Notes::default()))
        .collect::<Result<Vec<_>>>()?;
    let mut files: Vec<&File> =
        if top.is_empty() { view.index.files().collect() } else { view.index.files_under(&top).collect() };
    files.retain(|file| {
        !excluded.iter().any(|matches| matches(file))
            && (recursive || [file.folder(), file.path()].contains(&top.as_str()))
    });
    let mut findings = Vec::new();
    let mut unread = Vec::new();
    for &file in &files {
        let may_hold_secrets = match &file.record.content {
            Content::Skipped(Skip::TooLarge | Skip::Unreadable(_)) => {
                unread.push(file.path());
                continue;
            }
            Content::Skipped(Skip::Secret | Skip::Minified) => true,
            _ => !file.record.secrets.is_empty(),
        };
        if may_hold_secrets {
            match scan(view, file) {
                Some(found) => findings.extend(found),
                None => unread.push(file.path()),
            }
        }
    }
    let least = match severity {
        None | Some(SecretsScanSeverity::All | SecretsScanSeverity::Medium) => Severity::Medium,
        Some(SecretsScanSeverity::High) => Severity::High,
        Some(SecretsScanSeverity::Critical) => Severity::Critical,
    };
    findings.retain(|(_, secret, _)| secret.severity >= least);
    findings.sort_by_key(|(_, secret, _)| std::cmp::Reverse(secret.severity));
    let count = |severity| findings.iter().filter(|(_, secret, _)| secret.severity == severity).count();
    let by_severity = api::SeverityCounts {
        critical: count(Severity::Critical),
        high: count(Severity::High),
        medium: count(Severity::Medium),
    };
    let (findings, findings_total) = view.page.of(&findings, 100, |(file, secret, preview)| api::SecretFinding {
        file: file.to_string(),
        line: secret.line,
        kind: secret.kind.to_string(),
        severity: match secret.severity {
            Severity::Medium => api::Severity::Medium,
            Severity::High => api::Severity::High,
            Severity::Critical => api::Severity::Critical,
        },
        preview: preview.clone(),
    });
    if let Some(first) = unread.first() {
        view.warn(&format!("{} file(s) could not be read, such as {first}.", unread.len()));
    }
    Ok(Reply::Fields(api::Secrets { files_scanned: files.len() - unread.len(), by_severity, findings, findings_total }))
}

/// `None` if the file cannot be read.
fn scan<'f>(view: View, file: &'f File) -> Option<Vec<(&'f str, Secret, String)>> {
    let is_key_file = source::is_secret_file(file.path());
    let mut text = match source::read_text(&view.workspace.root.join(file.path())) {
        Ok(text) => text,
        Err(Skip::Binary) if is_key_file => {
            return Some(vec![(
                file.path(),
                Secret { line: 1, kind: "key-file".into(), severity: Severity::High },
                naksh_secrets::MARK.into(),
            )]);
        }
        Err(_) => return None,
    };
    let findings = if is_key_file {
        naksh_secrets::find_in_secret_file(&text)
    } else {
        naksh_secrets::find(&text, view.workspace.catalog.is_only_code(file.path(), &text))
    };
    naksh_secrets::mask(&mut text, &findings);
    let lines = naksh_syntax::Lines::new(&text);
    let mut listed = Vec::new();
    for Finding { bytes, kind, severity } in findings {
        let secret = Secret { line: lines.line_of(bytes.start as u32), kind: kind.into(), severity };
        listed.push((file.path(), secret, preview(&text[..bytes.start], is_key_file)));
    }
    Some(listed)
}

/// What leads up to a secret on its line. What follows it, or stands beside it in a key file, may be another that no
/// rule knows.
fn preview(before: &str, is_key_file: bool) -> String {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(PREVIEW_BYTES))..];
    let lead = match near.rsplit_once('\n') {
        Some((_, line)) => line,
        // The line's start, and so its name, is out of sight.
        None if is_key_file && near.len() < before.len() => "",
        None => near,
    };
    let shown = if is_key_file { lead.find(['=', ':']).map_or("", |at| &lead[..=at]) } else { lead };
    format!("{}{}", shown.trim_start(), naksh_secrets::MARK)
}
