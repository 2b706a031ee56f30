//! The syntax errors that a change brought.

use naksh_index::Content;
use naksh_model::{FileId, SyntaxError};
use naksh_syntax::hints;

use super::breaks::Break;
use super::comparison::{Comparison, State};
use crate::key_around;

impl Comparison<'_> {
    /// The changed files that were read whole before, and are not now.
    pub fn newly_misread(&self) -> impl Iterator<Item = FileId> {
        let is_misread = |state, file| {
            let content = self.record(state, file).map(|record| &record.content);
            matches!(content, Some(Content::Code { has_syntax_errors: true, .. } | Content::Unparsed(_)))
        };
        self.changed
            .iter()
            .copied()
            .filter(move |&file| is_misread(&self.after, file) && !is_misread(&self.before, file))
    }

    /// The first new one of each file, since the later ones mostly follow from it.
    pub(super) fn new_syntax_errors(&self) -> Vec<Break> {
        self.changed.iter().filter_map(|&file| self.new_syntax_error(file)).collect()
    }

    fn new_syntax_error(&self, file: FileId) -> Option<Break> {
        let errors = self.syntax_errors(&self.after, file);
        let origin = self.origin(file).unwrap_or(file);
        let earlier = self.syntax_errors(&self.before, origin);
        if errors.len() <= earlier.len() {
            return None;
        }
        let old_text = self.text(&self.before, origin);
        let new_text = self.text(&self.after, file);
        let was_there = |error: &SyntaxError| {
            earlier.iter().any(|old| line_of(&old_text, old.start_line) == line_of(&new_text, error.start_line))
        };
        let error = errors.iter().find(|error| !was_there(error))?;
        // A grammar that does not know the whole language stumbles over sound code too.
        let lacks_token = error.missing.as_ref().is_some_and(|token| ["}", ")", "]"].contains(&&**token));
        let was_clean = earlier.is_empty() && self.record(&self.before, origin).is_some();
        // A template need be sound only once it is filled in, and no one leaves out a `!` that the grammar makes up.
        let is_excused = hints::is_template(self.path(file)) || error.missing.as_deref() == Some("!");
        let is_complete = self.language(file)?.conventions().grammar_is_complete && !is_excused;
        let is_certain = is_complete || was_clean && lacks_token;
        let reason = match &error.missing {
            Some(token) => format!("a syntax error: {token} is missing"),
            None => "a syntax error".to_owned(),
        };
        let line = first_edited_line(&old_text, &new_text, error).unwrap_or(error.start_line);
        let within = key_around(&self.record(&self.after, file)?.outline, line);
        Some(Break { file, line, within, reason, brief: None, is_certain })
    }

    fn syntax_errors<'s>(&'s self, state: &'s State, file: FileId) -> &'s [SyntaxError] {
        self.record(state, file).map_or(&[], |record| &record.outline.syntax_errors)
    }
}

fn line_of(text: &str, line: u32) -> Option<&str> {
    text.lines().nth(line.saturating_sub(1) as usize).map(str::trim)
}

/// An error may span a whole class, in which the edit tells where to look.
fn first_edited_line(old: &str, new: &str, error: &SyntaxError) -> Option<u32> {
    let diff = similar::TextDiff::from_lines(old, new);
    let edits = diff.ops().iter().filter(|edit| edit.tag() != similar::DiffTag::Equal);
    let mut lines = edits.map(|edit| edit.new_range().start as u32 + 1);
    lines.find(|line| (error.start_line..=error.end_line).contains(line))
}
