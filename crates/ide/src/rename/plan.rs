//! What a rename or a move would change, and what it leaves in doubt.

use naksh_index::File;

use super::Obstacle;
use crate::Analysis;

#[derive(Clone, Copy, PartialEq)]
pub enum Confidence {
    Graph,
    TextSearch,
}

/// Replaces `length` bytes, from the byte `at` on.
pub struct Edit {
    pub at: usize,
    pub length: usize,
    pub text: String,
    pub confidence: Confidence,
}

pub struct FilePlan<'a> {
    pub file: &'a File,
    pub text: String,
    /// The same with its secrets masked.
    pub shown: String,
    pub edits: Vec<Edit>,
    pub moved_to: Option<String>,
}

pub struct Plan<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub files: Vec<FilePlan<'a>>,
    pub doubts: Vec<Obstacle<'a>>,
    /// What outside the code would break, so that the plan may only be shown.
    pub held_back: Option<Obstacle<'a>>,
    /// In comments, strings and text files.
    pub mentions_left: usize,
    /// The prose that names a file which moves.
    pub mentions: Vec<Obstacle<'a>>,
    /// What is left for the user to do.
    pub advice: Vec<String>,
}

impl<'a> FilePlan<'a> {
    pub(super) fn of(view: Analysis, file: &'a File) -> Self {
        let text = view.indexer.unmasked_text(file);
        FilePlan { file, shown: view.indexer.masked(file, text.clone()), text, edits: Vec::new(), moved_to: None }
    }

    /// Keeps the edits in order. One that overlaps another is left out.
    pub(super) fn add(&mut self, edit: Edit) {
        if self.edits.iter().all(|other| other.at >= edit.at + edit.length || edit.at >= other.at + other.length) {
            let place = self.edits.partition_point(|other| (other.at, other.length) <= (edit.at, edit.length));
            self.edits.insert(place, edit);
        }
    }

    pub fn edited(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        self.edits.iter().rev().for_each(|edit| edited.replace_range(edit.at..edit.at + edit.length, &edit.text));
        edited
    }
}

impl<'a> Plan<'a> {
    pub(super) fn empty(old: &'a str, new: &'a str) -> Self {
        Plan {
            old,
            new,
            files: Vec::new(),
            doubts: Vec::new(),
            held_back: None,
            mentions_left: 0,
            mentions: Vec::new(),
            advice: Vec::new(),
        }
    }
}
