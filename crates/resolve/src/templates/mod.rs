//! Joins templates with the code that renders them. It names no language and no framework.
//!
//! Invariant: a file publishes each of its renderings under the name of the template's file, with a digest of all that
//! it gives. So a template finds its variables by recorded lookups, like any other name.

mod files;
mod properties;
mod variables;

use std::rc::Rc;

use naksh_model::{Dialect, FileId, Name, NameId};
use rustc_hash::FxHashMap;

use crate::paths;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::Meaning;
use files::Source;

/// A template: a file, or a part that it defines.
type Unit = (FileId, Option<NameId>);

#[derive(Default)]
pub(crate) struct Memo {
    sources: FxHashMap<Unit, Rc<[Source]>>,
    given: FxHashMap<(Unit, Name), Meaning>,
    /// Some variable has a type that running code could bend.
    pub has_unsure_variable: bool,
}

fn renderers_of(path: &str) -> Name {
    Table::Rendered.entry(Name::of(paths::file_name(path)))
}

/// A helper is for the templates of its own language. What has a sigil is for those with a language of their own.
fn offer_entry(dialect: &Dialect, name: &str) -> Name {
    if name.starts_with(['|', '%', '<']) {
        return Table::ForTemplates.entry(Name::of(name));
    }
    Table::ForTemplates.entry_in(dialect, Name::of(name))
}

impl Publication<'_> {
    pub fn add_templating(&mut self) {
        let facts = self.facts;
        let markup = facts.markup().map_or(0, |markup| markup.hash);
        for rendering in facts.renderings() {
            let digest = self.digester.rendering(rendering, markup);
            self.add(renderers_of(facts.names.text(rendering.path)), digest);
        }
        for &(name, value) in facts.offers() {
            let digest = self.digester.value(value);
            self.add(offer_entry(self.dialect, facts.names.text(name)), digest);
        }
        let Some(markup) = facts.markup() else { return };
        let folder = paths::folder(self.path);
        for start in folder.match_indices('/').map(|(slash, _)| slash + 1).chain([0]) {
            self.add(Table::TemplateFolder.entry(Name::of(&folder[start..])), EXISTS);
        }
        for &(name, _) in &markup.parts {
            self.add(Table::TemplatePart.entry(facts.names.name(name)), 1);
        }
    }
}
