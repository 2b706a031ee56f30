//! What templates ask about the models that they are given.

use naksh_model::{ExprId, FileId};

use super::Memo;
use super::subjects::{Mode, Subject};
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Ty};

impl Resolver<'_> {
    /// The file whose language has the rules that hold in the one being resolved.
    pub(super) fn host(&self) -> FileId {
        self.memo.bound.host.unwrap_or(self.home)
    }

    /// A template with a language of its own takes the rules of the first code that gives it a variable.
    pub fn take_rules_of(&mut self, renderer: FileId) {
        let has_none = |file| self.dialect(file).modules == Default::default();
        if has_none(self.host()) && !has_none(renderer) {
            self.memo.bound = Memo { host: Some(renderer), ..Memo::default() };
        }
    }

    /// The type of what a query gives: a model, or a list of them.
    pub fn type_of_query(&mut self, file: FileId, expr: ExprId) -> Option<Ty> {
        let Subject { class, mode, store } = self.subject(file, expr)?;
        let instance = self.instance(class, &[]);
        match mode {
            Mode::One if store.is_none() => Some(instance),
            Mode::Many => {
                let list = self.dialect(class.file).tuple_type.as_deref()?;
                Some(self.prelude_type(class.file, Some(list), &[instance]))
            }
            _ => None,
        }
    }

    /// Whether `class` is a model to which no rule gives a member `text`. A query may still add one.
    pub fn is_lacking_in_model(&mut self, class: DefRef, text: &str) -> bool {
        self.model_rule(class).is_some_and(|rule| !rule.implied.has(text))
            && self.made_member(Subject::new(class, Mode::One), text).is_none()
            && self.reverse(class, text).is_none()
    }
}
