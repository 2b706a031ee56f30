//! Templates whose code is that of a language with a grammar.

mod blade;
mod components;
mod erb;
mod notebook;
mod razor;
mod svelte;
mod vue;

use naksh_model::{DefKind, Dialect, ExprId, Flags, Name, Span, Use};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::Woven;
use crate::draft::Draft;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hosted {
    Blade,
    Erb,
    Notebook,
    Razor,
    Svelte,
    Vue,
}

impl Hosted {
    /// `None` if its markup cannot be read.
    pub fn weave(self, text: &str) -> Option<Woven<'_>> {
        let mut woven = match self {
            Hosted::Blade => blade::weave(text),
            Hosted::Erb => erb::weave(text),
            Hosted::Razor => razor::weave(text),
            Hosted::Notebook => return notebook::weave(text),
            Hosted::Svelte => return svelte::weave(text),
            Hosted::Vue => return vue::weave(text),
        }?;
        woven.markup.spans.push(Span::from(0..text.len() + 1));
        Some(woven)
    }

    /// What can be read of a file whose markup cannot.
    pub fn weave_less(self, text: &str) -> Woven<'_> {
        if self.is_component() {
            return components::scripts_alone(text);
        }
        let mut woven = Woven::new(text);
        if self == Hosted::Notebook {
            woven.leave_unread(text);
        }
        woven
    }

    /// Whether it has scripts, which are code like any other, beside its markup.
    pub fn is_component(self) -> bool {
        matches!(self, Hosted::Svelte | Hosted::Vue)
    }
}

/// Completes the facts of a woven program, and takes out of them what its template does not spell.
pub(crate) fn settle(syntax: Hosted, woven: &mut Woven, draft: &mut Draft, text: &str, dialect: &Dialect) {
    draft.marks.strings.sort_by_key(|bytes| bytes.start);
    draft.marks.comments.sort_by_key(|bytes| bytes.start);
    for (def, site) in draft.facts.defs.iter_mut().zip(&draft.sites) {
        if def.name.is_some() && site.name.is_empty() && syntax == Hosted::Razor {
            def.flags.insert(Flags::HIDDEN);
            def.name = def.name.filter(|_| def.kind != DefKind::Class);
        }
    }
    if !woven.markup.spans.is_empty() {
        woven.markup.hash = Name::of(woven.source).short().into();
        *super::markup(draft) = std::mem::take(&mut woven.markup);
        match syntax {
            Hosted::Razor => razor::settle(draft),
            Hosted::Svelte | Hosted::Vue => components::settle(syntax, draft),
            _ => {}
        }
    }
    super::find_renderings(draft, text, dialect);
    let is_read = |mention: &&Use| mention.expr != ExprId::UNKNOWN && mention.length > 0;
    let read: FxHashSet<u32> = draft.facts.uses.iter().filter(is_read).map(|mention| mention.at).collect();
    draft.facts.uses.retain(|it| it.length > 0 && (it.expr != ExprId::UNKNOWN || !read.contains(&it.at)));
}
