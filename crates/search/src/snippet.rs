//! The few characters that show why a hit matched.

use crate::Query;

/// The place in `lines` of the one that says most about the query.
pub fn best_line(lines: &[&str], query: &Query) -> usize {
    let scores = lines.iter().map(|line| query.overlap(line) / (1.0 + line.len() as f32 / 400.0));
    scores.enumerate().fold((0, 0.0), |best, line| if line.1 > best.1 { line } else { best }).0
}

/// Whole lines from the first on, as far as they fit in `limit` characters.
pub fn excerpt(lines: &[&str], limit: usize) -> String {
    let mut kept = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    let mut text = window(kept.next().unwrap_or_default(), 0, limit);
    let mut length = text.chars().count();
    for line in kept {
        length += 1 + line.chars().count();
        if length > limit {
            break;
        }
        text.extend(["\n", line]);
    }
    text
}

/// At most `limit` characters of `line` around byte `focus`, with an ellipsis where it was cut.
pub fn window(line: &str, focus: usize, limit: usize) -> String {
    let trimmed = line.trim();
    if trimmed.chars().nth(limit).is_none() {
        return trimmed.to_owned();
    }
    let lead = line[..focus].trim_start();
    let start = lead.char_indices().rev().nth(limit / 4).map_or(0, |(at, _)| at);
    let mut text = String::from(if start > 0 { "…" } else { "" });
    text.push_str(trimmed.get(start..).unwrap_or_default());
    if let Some((end, _)) =
        text.char_indices().nth(limit.saturating_sub(1)).filter(|_| text.chars().nth(limit).is_some())
    {
        let at_word = text[..end].rfind([' ', ',', '(']).filter(|&at| at > end * 3 / 4);
        text.truncate(at_word.unwrap_or(end));
        text.push('…');
    }
    text.chars().take(limit).collect()
}
