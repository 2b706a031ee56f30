//! Chooses the variable for a secret.

use naksh_index::{Error, Result};
use naksh_search::{Pattern, plain_words};

use super::{EnvFiles, Place};
use crate::Analysis;

/// The system sets these, and loaders leave alone what is set.
const RESERVED: [&str; 12] =
    ["PWD", "PATH", "HOME", "USER", "USERNAME", "HOST", "HOSTNAME", "SHELL", "TERM", "LANG", "TMP", "TEMP"];
/// What leads up to a name without being a part of it.
const LEAD_INS: [&str; 6] = ["self", "this", "set", "with", "process", "env"];
const MOST_WORDS: usize = 6;

pub struct Names<'a> {
    view: Analysis<'a>,
    prefix: String,
}

impl<'a> Names<'a> {
    pub fn new(view: Analysis<'a>, prefix: &str) -> Result<Names<'a>> {
        let is_name = prefix.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || prefix.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(Error::new("prefix cannot begin a variable's name.", "Use letters, digits and _, as in APP_."));
        }
        let joint = if prefix.is_empty() || prefix.ends_with('_') { "" } else { "_" };
        Ok(Names { view, prefix: format!("{prefix}{joint}") })
    }

    /// A name that already has this value, or that nothing has.
    pub fn choose(&self, label: Option<&str>, place: &Place, value: &str, env: &EnvFiles) -> String {
        if let Some(name) = env.added_for(value) {
            return name.to_owned();
        }
        let own = label.and_then(spelled).or_else(|| spelled(&place.kind)).unwrap_or("SECRET".into());
        let in_file = spelled(place.file.stem()).map(|stem| format!("{stem}_{own}"));
        let numbered = (2..).map(|number| format!("{own}_{number}"));
        let mut names = [own.clone()].into_iter().chain(in_file).chain(numbered).map(|it| self.prefix.clone() + &it);
        let is_free = |name: &String| env.holds(name, value) || !env.has(name) && !self.is_taken(name, place);
        names.find(is_free).expect("the numbers have no end")
    }

    /// Giving a value to a variable that other code reads would change what that code does.
    fn is_taken(&self, name: &str, place: &Place) -> bool {
        let Ok(read) = Pattern::regex(&format!(r#"(?:env\.|["'{{$]){name}\b"#)) else { return true };
        let reads = self.view.matching_lines(&read, &|_| true);
        RESERVED.contains(&name) || reads.iter().any(|(file, line, _)| file.id != place.file.id || *line != place.line)
    }
}

/// `stripe.apiKey` gives `STRIPE_API_KEY`.
fn spelled(code: &str) -> Option<String> {
    let words = plain_words(code);
    let words: Vec<&str> = words.iter().map(String::as_str).skip_while(|word| LEAD_INS.contains(word)).collect();
    let name = words.join("_").to_uppercase();
    let is_name = name.is_ascii() && name.starts_with(char::is_alphabetic) && !naksh_secrets::may_be_masked(code);
    (is_name && words.len() <= MOST_WORDS).then_some(name)
}
