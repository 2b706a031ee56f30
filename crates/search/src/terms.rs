//! Turns text into search terms: each identifier whole, and its parts stemmed.

use std::cell::RefCell;
use std::rc::Rc;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

const MAX_WORD_BYTES: usize = 64;
const MAX_CACHED_WORDS: usize = 50_000;

const STOP_WORDS: &str = "a about after all also an and any are as at be been being but by can could did do does for from had \
    has have how i if in into is it its just me my no not of on or our self should so some such than that the their them \
    then there these they this those to too us very was we were what when where which while who why will with would you your";

thread_local! {
    /// The terms of each word, joined by spaces. Code repeats its words, and stemming is slow.
    static CACHE: RefCell<FxHashMap<Box<str>, Rc<str>>> = RefCell::default();
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|word| !word.is_empty())
}

pub fn terms_of(word: &str) -> Rc<str> {
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.get(word) {
            return known.clone();
        }
        if cache.len() >= MAX_CACHED_WORDS {
            cache.clear();
        }
        cache.entry(word.into()).or_insert(analyse(word).into()).clone()
    })
}

pub fn for_each_term(text: &str, mut visit: impl FnMut(&str)) {
    words(text).for_each(|word| terms_of(word).split_ascii_whitespace().for_each(&mut visit));
}

/// The parts of each identifier in lower case, unstemmed, as a language model would read them.
pub fn plain_words(text: &str) -> Vec<String> {
    words(text).filter(|word| word.len() <= MAX_WORD_BYTES).flat_map(parts).collect()
}

/// Scripts that put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

fn analyse(word: &str) -> String {
    if word.contains(is_unspaced) {
        let chars: Vec<char> = word.chars().collect();
        let runs = chars.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)).map(|run| match is_unspaced(run[0]) {
            true => run.windows(run.len().min(2)).map(String::from_iter).collect::<Vec<_>>().join(" "),
            false => analyse(&String::from_iter(run)),
        });
        return runs.collect::<Vec<_>>().join(" ");
    }
    if word.len() > MAX_WORD_BYTES {
        return String::new();
    }
    let (parts, stemmer) = (parts(word), Stemmer::create(Algorithm::English));
    let is_telling = |part: &&String| part.len() > 1 && !is_stop_word(part);
    let stem = |part: &String| if part.is_ascii() { stemmer.stem(part).into_owned() } else { part.clone() };
    let mut terms: Vec<String> = parts.iter().filter(is_telling).map(stem).collect();
    if parts.len() > 1 {
        terms.push(stem(&parts.concat()));
    }
    terms.join(" ")
}

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// `parseHTTPHeader_v2` gives parse, http, header and v2.
fn parts(word: &str) -> Vec<String> {
    let chars: Vec<char> = word.chars().collect();
    let mut parts = vec![String::new()];
    for (index, &c) in chars.iter().enumerate() {
        let after_lower = index > 0 && !chars[index - 1].is_uppercase();
        let before_lower = chars.get(index + 1).is_some_and(|next| next.is_lowercase()) && chars[index + 1..] != ['s'];
        if c == '_' || c.is_uppercase() && (after_lower || before_lower) {
            parts.push(String::new());
        }
        parts.last_mut().into_iter().filter(|_| c != '_').for_each(|part| part.extend(c.to_lowercase()));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn spellings_of_one_name_give_the_same_terms() {
        assert_eq!(super::analyse("parseHTTPHeaders"), "pars http header parsehttphead");
        assert_eq!(super::analyse("parse_http_headers"), super::analyse("ParseHttpHeaders"));
        assert_eq!(super::analyse("the"), "");
        assert_eq!(super::analyse("用户名id"), "用户 户名 id");
    }
}
