//! The few characters that show why a hit matched.

use crate::Query;

/// The place in `lines` of the one that says most about the query.
pub fn best_line(lines: &[&str], query: &Query) -> usize {
    let scores = lines.iter().map(|line| query.overlap(line) / (1.0 + line.len() as f32 / 400.0));
    scores.enumerate().fold((0, 0.0), |best, line| if line.1 > best.1 { line } else { best }).0
}

/// Whole lines around `lines[best]` in at most `limit` characters, and the place of the first. They begin with the
/// block that holds that line if there is room, end with that block at the latest, and keep their shape.
pub fn excerpt(lines: &[&str], best: usize, limit: usize) -> (usize, String) {
    if best >= lines.len() {
        return (best, String::new());
    }
    let fits = |first: usize, last: usize| outdented(&lines[first..=last]).chars().count() <= limit;
    if !fits(best, best) {
        return (best, window(lines[best], 0, limit));
    }
    let mut first = best;
    for above in (0..best).rev().take_while(|&above| fits(above, best)) {
        let line = lines[above];
        let can_begin = says_something(line) && !line.trim_start().starts_with([')', ']', '}']);
        if can_begin && indentation(line).len() < indentation(lines[first]).len() {
            first = above;
        }
    }
    let depth = indentation(lines[first]).len();
    let mut last = best;
    for (below, line) in lines.iter().enumerate().skip(best + 1) {
        let has_left_block = !line.trim().is_empty() && indentation(line).len() < depth;
        if has_left_block || !fits(first, below) {
            break;
        }
        if says_something(line) {
            last = below;
        }
    }
    (first, outdented(&lines[first..=last]))
}

/// The lines without the indentation that all of them have.
pub fn outdented(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let shared = written.map(|line| indentation(line).len()).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|line| line.get(shared..).unwrap_or_default().trim_end()).collect();
    lines.join("\n")
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// False for a line that is empty, or only closes a bracket, a tag or a block.
fn says_something(line: &str) -> bool {
    let line = line.trim();
    line.contains(char::is_alphanumeric) && !line.starts_with("</") && line != "end"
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

#[cfg(test)]
mod tests {
    use super::excerpt;

    const VIEW: &str = "function View() {\n  return (\n    <Panel>\n      <Row>\n        <Total />\n      </Row>\n    </Panel>\n  );\n}";

    fn around(text: &str, best: usize, limit: usize) -> (usize, String) {
        excerpt(&Vec::from_iter(text.lines()), best, limit)
    }

    #[test]
    fn an_excerpt_begins_with_the_outermost_block_that_fits() {
        assert_eq!(around(VIEW, 4, 30), (2, "<Panel>\n  <Row>\n    <Total />".into()));
        assert_eq!(around(VIEW, 4, 200).0, 0);
    }

    #[test]
    fn an_excerpt_stays_in_its_block() {
        let text = "if a_condition_that_is_far_too_long_to_be_shown:\n    one()\n\n    two()\nthree()";
        assert_eq!(around(text, 1, 40), (1, "one()\n\ntwo()".into()));
    }

    #[test]
    fn a_long_line_is_cut() {
        assert_eq!(around("    abcdefghij", 0, 5), (0, "abcd…".into()));
        assert_eq!(around("", 0, 5), (0, String::new()));
    }
}
