//! Templates that have a language of their own. Nothing in one is an error: what is not understood is passed over.

mod angular;
mod expressions;
mod go;
mod jinja;
mod page;
mod thymeleaf;

use naksh_model::template::Reading;
use naksh_model::{ExprId, Name, Span};
use serde::Deserialize;

use super::markup;
use crate::draft::Draft;
use page::Page;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Own {
    Angular,
    Go,
    Jinja,
    Thymeleaf,
    Twig,
}

impl Own {
    pub fn read(self, text: &str) -> Draft {
        let mut draft = Draft::new();
        self.read_into(&mut draft, text, text, None);
        super::find_renderings(&mut draft, text, &Default::default());
        draft
    }

    /// Reads `template`, a slice of `text`. One that stands in code has its `subject` from there.
    pub(super) fn read_into(self, draft: &mut Draft, text: &str, template: &str, subject: Option<ExprId>) {
        let mut page = Page::new(draft, text, subject);
        let span = page.span(template);
        match self {
            Own::Angular => angular::read(&mut page, template),
            Own::Go => go::read(&mut page, template),
            Own::Jinja | Own::Twig => jinja::read(&mut page, template),
            Own::Thymeleaf => thymeleaf::read(&mut page, template),
        }
        let markup = markup(draft);
        markup.reading = match self {
            Own::Angular => Reading::Members,
            Own::Go | Own::Jinja => Reading::Properties,
            Own::Thymeleaf | Own::Twig => Reading::Getters,
        };
        markup.spans.push(Span::new(span.start, span.end + 1));
        markup.hash = Name::of(text).short().into();
    }
}
