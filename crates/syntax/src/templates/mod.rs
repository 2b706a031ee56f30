//! Reads templates, components and notebooks, and finds the code that renders them.
//!
//! Where the code in a template is that of a language with a grammar, `hosted/` weaves it into a whole program, which
//! is lowered as any other. A language that is a template's own is read by `own/`, straight to facts.
//!
//! Invariant: every use has the byte and the line at which the template spells it. What is not read gives no use, and so
//! stays a hint.

mod hosted;
mod html;
mod own;
mod renderings;
mod scan;
mod woven;

use std::sync::LazyLock;

use naksh_model::{Markup, Templating};
use regex::Regex;
use serde::Deserialize;

pub(crate) use hosted::{Hosted, settle};
pub(crate) use own::Own;
pub(crate) use renderings::find as find_renderings;
pub(crate) use woven::Woven;

use crate::data;
use crate::draft::Draft;

/// The `markup` of a `language.toml`.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub(crate) enum Syntax {
    Hosted(Hosted),
    Own(Own),
}

#[derive(Deserialize)]
struct Signs {
    sign: Vec<Sign>,
}

#[derive(Deserialize)]
struct Sign {
    language: String,
    endings: Vec<String>,
    text: Option<String>,
    #[serde(skip)]
    pattern: std::sync::OnceLock<Regex>,
}

static SIGNS: LazyLock<Vec<Sign>> = LazyLock::new(|| {
    let text = data::file("unparsed/templates.toml").expect("it is embedded");
    toml::from_str::<Signs>(text).expect("a test reads templates.toml").sign
});

impl Sign {
    fn is_in(&self, text: &str) -> bool {
        let compile = |pattern| Regex::new(pattern).expect("a test compiles every pattern");
        self.text.as_deref().is_none_or(|pattern| self.pattern.get_or_init(|| compile(pattern)).is_match(text))
    }
}

/// The language of a template that its extension alone does not tell.
pub(crate) fn language_of(path: &str, text: &str) -> Option<&'static str> {
    let is_named = |sign: &&Sign| sign.endings.iter().any(|ending| path.ends_with(ending));
    SIGNS.iter().filter(is_named).find(|sign| sign.is_in(text)).map(|sign| sign.language.as_str())
}

/// Whether a string may be the path of a template.
fn has_template_ending(path: &str) -> bool {
    SIGNS.iter().any(|sign| sign.endings.iter().any(|ending| path.len() > ending.len() && path.ends_with(ending)))
}

fn templating(draft: &mut Draft) -> &mut Templating {
    draft.facts.templating.get_or_insert_default()
}

fn markup(draft: &mut Draft) -> &mut Markup {
    templating(draft).markup.get_or_insert_default()
}

#[test]
fn every_sign_compiles() {
    for sign in SIGNS.iter() {
        sign.is_in("");
    }
}
