//! Classes that a change has left where their loader or compiler does not look for them.

use naksh_model::FileId;
use naksh_resolve::moves::{self, Misplaced};

use super::Break;
use super::comparison::{Comparison, State};

impl Comparison<'_> {
    pub(super) fn newly_misplaced(&self) -> Vec<Break> {
        let mut breaks = Vec::new();
        for &file in &self.changed {
            let Some(Misplaced { class, reason, is_certain }) = self.misplaced(&self.after, file) else { continue };
            let origin = self.origin(file);
            if origin.is_some_and(|origin| self.misplaced(&self.before, origin).is_some()) {
                continue;
            }
            let outline = self.record(&self.after, file).map(|record| &record.outline);
            let line = outline.and_then(|outline| outline.get(class)).map_or(1, |class| class.name_line);
            // A new file may be included by its path.
            let is_used = self.view.index.dependents(file).next().is_some();
            let is_certain = is_certain && (origin.is_some() || is_used);
            breaks.push(Break { file, line, within: class, reason, brief: None, is_certain });
        }
        breaks
    }

    fn misplaced(&self, state: &State, file: FileId) -> Option<Misplaced> {
        let record = self.record(state, file)?;
        let system = self.view.indexer.catalog.languages()[record.language()?].dialect().modules;
        moves::mover(system).misplaced(&self.view, &record.path, &|| self.text(state, file), &record.outline)
    }
}
