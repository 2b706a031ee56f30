//! Patterns for names and paths, and the ways in which a framework spells one name after another.

use serde::Deserialize;

use super::names::expand;

/// Patterns with spaces between them. `*` stands for any text, and `{a,b}` for each of `a` and `b`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Patterns(Vec<String>);

impl From<String> for Patterns {
    fn from(text: String) -> Patterns {
        Patterns(text.split_whitespace().flat_map(expand).collect())
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, text: &str) -> bool {
        self.iter().any(|pattern| matches(pattern, text))
    }

    /// Whether one of them matches the path from one of its folders on.
    pub fn has_path(&self, path: &str) -> bool {
        let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
        std::iter::once(0).chain(starts).any(|start| self.has(&path[start..]))
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    if pattern.bytes().next().is_some_and(|first| first != b'*' && text.bytes().next() != Some(first)) {
        return false;
    }
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let Some(mut rest) = text.strip_prefix(head) else { return false };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    for part in middle.split('*') {
        let Some(at) = rest.find(part) else { return false };
        rest = &rest[at + part.len()..];
    }
    rest.ends_with(end)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Case {
    #[default]
    Same,
    Capital,
    Snake,
    Lower,
}

/// A name that is made of another, such as `get{Name}`. `{name}`, `{snake}` and `{lower}` give it in other cases.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    before: String,
    case: Case,
    after: String,
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Template, String> {
        let cases =
            [("{name}", Case::Same), ("{Name}", Case::Capital), ("{snake}", Case::Snake), ("{lower}", Case::Lower)];
        let found = cases.iter().find_map(|&(mark, case)| Some((text.split_once(mark)?, case)));
        let ((before, after), case) =
            found.ok_or(format!("{text} needs {{name}}, {{Name}}, {{snake}} or {{lower}}"))?;
        Ok(Template { before: before.to_owned(), case, after: after.to_owned() })
    }
}

impl Template {
    pub const SAME: &Template = &Template { before: String::new(), case: Case::Same, after: String::new() };
    pub const CAPITAL: &Template = &Template { before: String::new(), case: Case::Capital, after: String::new() };

    pub fn spell(&self, name: &str) -> String {
        let mut spelled = self.before.clone();
        for (at, c) in name.char_indices() {
            match self.case {
                Case::Capital if at == 0 => spelled.extend(c.to_uppercase()),
                Case::Same | Case::Capital => spelled.push(c),
                Case::Snake | Case::Lower => {
                    spelled.extend((self.case == Case::Snake && at > 0 && c.is_uppercase()).then_some('_'));
                    spelled.extend(c.to_lowercase());
                }
            }
        }
        spelled + &self.after
    }

    /// The name of which `text` is made. `None` if it has another form.
    pub fn read(&self, text: &str) -> Option<String> {
        // An empty string has a pointer that leads nowhere, and comparing with it stalls the processor.
        let inner = if self.before.is_empty() { text } else { text.strip_prefix(&self.before)? };
        let inner = if self.after.is_empty() { inner } else { inner.strip_suffix(&self.after)? };
        let mut rest = inner.chars();
        let first = rest.next()?;
        match self.case {
            Case::Capital => first.is_uppercase().then(|| first.to_lowercase().chain(rest).collect()),
            Case::Snake => {
                let mut words = inner.split('_');
                let first = words.next().unwrap_or_default().to_owned();
                Some(words.fold(first, |name, word| name + &Template::CAPITAL.spell(word)))
            }
            Case::Same | Case::Lower => Some(inner.to_owned()),
        }
    }
}

#[test]
fn a_star_stands_for_any_text_and_a_path_may_start_at_any_folder() {
    let patterns = Patterns::from("app/*route.{ts,js} test_*".to_owned());
    assert!(patterns.has_path("web/app/api/route.ts"));
    assert!(patterns.has_path("app/route.js"));
    assert!(!patterns.has_path("webapp/route.ts"));
    assert!(patterns.has("test_one") && !patterns.has("a_test_one"));
}

#[test]
fn a_name_is_read_from_one_form_and_spelled_in_another() {
    let template = |text: &str| Template::try_from(text.to_owned()).unwrap();
    let name = template("get{Name}Attribute").read("getFullNameAttribute").unwrap();
    assert_eq!(template("{snake}").spell(&name), "full_name");
    assert_eq!(template("{snake}").read("full_name").unwrap(), "fullName");
    assert_eq!(template("scope{Name}").read("scoped"), None);
}
