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

/// Nobody writes a longer name as one plain word, so its ending need not match one.
const MAX_STEMMED_BYTES: usize = 20;

type Cache = RefCell<FxHashMap<Box<str>, Rc<str>>>;

// Code repeats its words, and their parts even more, and stemming is slow.
thread_local! {
    /// The terms of each word, joined by spaces.
    static WORDS: Cache = Cache::default();
    /// The term of each part of a word, which is empty if it says nothing.
    static PARTS: Cache = Cache::default();
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|word| !word.is_empty())
}

fn cached(cache: &Cache, text: &str, work_out: fn(&str) -> String) -> Rc<str> {
    let mut cache = cache.borrow_mut();
    if let Some(known) = cache.get(text) {
        return known.clone();
    }
    if cache.len() >= MAX_CACHED_WORDS {
        cache.clear();
    }
    cache.entry(text.into()).or_insert(work_out(text).into()).clone()
}

pub fn terms_of(word: &str) -> Rc<str> {
    WORDS.with(|cache| cached(cache, word, analyse))
}

pub fn for_each_term(text: &str, mut visit: impl FnMut(&str)) {
    words(text).for_each(|word| terms_of(word).split_ascii_whitespace().for_each(&mut visit));
}

/// The parts of each identifier in lower case, unstemmed, as a language model would read them.
pub fn plain_words(text: &str) -> Vec<String> {
    words(text).filter(|word| word.len() <= MAX_WORD_BYTES).flat_map(parts).map(str::to_lowercase).collect()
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
    let (mut terms, mut count) = (String::with_capacity(2 * word.len() + 1), 0);
    for part in parts(word) {
        let term = PARTS.with(|cache| cached(cache, part, part_term));
        terms.extend([&*term, if term.is_empty() { "" } else { " " }]);
        count += 1;
    }
    if count > 1 {
        terms.push_str(&stem(word.replace('_', "").to_lowercase()));
    }
    terms.truncate(terms.trim_end().len());
    terms
}

fn part_term(part: &str) -> String {
    Some(part.to_lowercase()).filter(|part| part.len() > 1 && !is_stop_word(part)).map(stem).unwrap_or_default()
}

fn stem(word: String) -> String {
    let is_english = word.len() <= MAX_STEMMED_BYTES && word.is_ascii() && word.starts_with(char::is_alphabetic);
    if is_english { Stemmer::create(Algorithm::English).stem(&word).into_owned() } else { word }
}

pub fn is_stop_word(word: &str) -> bool {
    static SET: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

/// `parseHTTPHeader_v2` gives parse, HTTP, Header and v2.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split('_').flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut before = rest.chars().next()?;
            let is_start = |&(at, c): &(usize, char)| {
                let (previous, after) = (std::mem::replace(&mut before, c), &rest[at + c.len_utf8()..]);
                c.is_uppercase() && (!previous.is_uppercase() || after.starts_with(char::is_lowercase) && after != "s")
            };
            let end = rest.char_indices().skip(1).find(is_start).map_or(rest.len(), |(at, _)| at);
            let part;
            (part, rest) = rest.split_at(end);
            Some(part)
        })
    })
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
