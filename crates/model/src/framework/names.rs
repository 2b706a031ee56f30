//! The names by which a rule says what of a framework it is about.

use serde::Deserialize;

use crate::{Name, last_name};

/// One name or a list of them, each from its module on and with dots between its parts: `flask.Flask.route`.
///
/// `{a,b}` stands for each of `a` and `b`. A function, a type and the values that they give have one name, so `()` is
/// only for the reader.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Written")]
pub struct OutsideNames {
    whole: Vec<Name>,
    last: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a name or a list of names")]
enum Written {
    One(String),
    Many(Vec<String>),
}

impl From<Written> for OutsideNames {
    fn from(written: Written) -> OutsideNames {
        let patterns = match written {
            Written::One(pattern) => vec![pattern],
            Written::Many(patterns) => patterns,
        };
        let mut names = OutsideNames::default();
        for name in patterns.iter().flat_map(|pattern| expand(&pattern.replace("()", ""))) {
            names.whole.push(Name::of(&name));
            names.last.push(Name::of(last_name(&name)));
        }
        names.whole.sort_unstable();
        names.last.sort_unstable();
        names.last.dedup();
        names
    }
}

pub(super) fn expand(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else { return vec![pattern.to_owned()] };
    let (choices, after) = rest.split_once('}').unwrap_or((rest, ""));
    choices.split(',').flat_map(|choice| expand(&format!("{before}{}{after}", choice.trim()))).collect()
}

impl OutsideNames {
    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.whole.binary_search(&Name::of(name)).is_ok()
    }

    /// Whether one of them ends in `last`. It costs far less than to find out what an expression stands for.
    pub fn may_end_in(&self, last: Name) -> bool {
        self.last.binary_search(&last).is_ok()
    }

    pub fn last_names(&self) -> &[Name] {
        &self.last
    }
}
