//! Turns text into search terms: each identifier whole, and its parts stemmed.

use std::cell::RefCell;

use arrayvec::ArrayString;
use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

const MAX_WORD_BYTES: usize = 64;
/// Every thread that answers a question has a cache, so theirs are small.
const WORDS_CACHED_FOR_QUESTIONS: usize = 1 << 11;
const WORDS_CACHED_FOR_INDEXING: usize = 1 << 14;

const STOP_WORDS: &str = "a about after all also an and any are as at be been being but by can could did do does for from had \
    has have how i if in into is it its just me my no not of on or our self should so some such than that the their them \
    then there these they this those to too us very was we were what when where which while who why will with would you your";

/// Nobody writes a longer name as one plain word, so its ending need not match one.
const MAX_STEMMED_BYTES: usize = 20;

/// A word's hash and its terms, in one line of the processor's cache.
type Slot = (u64, ArrayString<52>);

thread_local! {
    /// Code repeats its words, and their parts even more, and stemming is slow.
    static CACHE: RefCell<Vec<Slot>> = RefCell::new(vec![Slot::default(); WORDS_CACHED_FOR_QUESTIONS]);
}

/// For a thread that will see all the words of a workspace.
pub fn enlarge_cache() {
    CACHE.with_borrow_mut(|cache| cache.resize(WORDS_CACHED_FOR_INDEXING, Slot::default()));
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = end_of_run::<false>(text, at);
        at = end_of_run::<true>(text, start);
        (start < at).then(|| &text[start..at])
    })
}

#[inline(always)]
fn end_of_run<const OF_WORD: bool>(text: &str, mut at: usize) -> usize {
    /// `None` for the bytes of wider characters.
    static IS_IN_WORD: [Option<bool>; 256] = {
        let (mut table, mut byte) = ([None; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = Some(byte.is_ascii_alphanumeric() || byte == b'_');
            byte += 1;
        }
        table
    };
    while let Some(&byte) = text.as_bytes().get(at) {
        match IS_IN_WORD[usize::from(byte)] {
            Some(is_in_word) if is_in_word == OF_WORD => at += 1,
            Some(_) => break,
            None => match text[at..].chars().next().filter(|wide| wide.is_alphanumeric() == OF_WORD) {
                Some(wide) => at += wide.len_utf8(),
                None => break,
            },
        }
    }
    at
}

/// Appends the terms of `text`, with a space after each.
pub fn push_terms(text: &str, terms: &mut String) {
    CACHE.with_borrow_mut(|cache| words(text).for_each(|word| push_word(cache, word, terms)));
}

pub fn terms_of(text: &str) -> String {
    let mut terms = String::with_capacity(2 * text.len());
    push_terms(text, &mut terms);
    terms
}

pub fn for_each_term(text: &str, visit: impl FnMut(&str)) {
    terms_of(text).split_terminator(' ').for_each(visit);
}

#[inline]
fn push_word(cache: &mut [Slot], word: &str, terms: &mut String) {
    let (hash, start) = (xxh3_64(word.as_bytes()) | 1 << 63, terms.len());
    let place = hash as usize & (cache.len() - 1);
    if cache[place].0 == hash {
        return terms.push_str(&cache[place].1);
    }
    analyse(cache, word, terms);
    if let Ok(found) = ArrayString::from(&terms[start..]) {
        cache[place] = (hash, found);
    }
}

/// The parts of each identifier in lower case, unstemmed, as a language model would read them.
pub fn plain_words(text: &str) -> Vec<String> {
    words(text).filter(|word| word.len() <= MAX_WORD_BYTES).flat_map(parts).map(str::to_lowercase).collect()
}

/// Scripts that put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

fn analyse(cache: &mut [Slot], word: &str, terms: &mut String) {
    if !word.is_ascii() && word.contains(is_unspaced) {
        let chars: Vec<char> = word.chars().collect();
        for run in chars.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            match is_unspaced(run[0]) {
                true => run.windows(run.len().min(2)).for_each(|pair| terms.extend(pair.iter().chain(&[' ']))),
                false => analyse(cache, &String::from_iter(run), terms),
            }
        }
    } else if word.len() <= MAX_WORD_BYTES {
        let mut count = 0;
        for part in parts(word) {
            count += 1;
            if part.len() < word.len() {
                push_word(cache, part, terms);
            } else if let Some(part) = Some(part.to_lowercase()).filter(|part| part.len() > 1 && !is_stop_word(part)) {
                push_stem(&part, terms);
            }
        }
        if count > 1 {
            let mut whole = word.to_lowercase();
            whole.retain(|c| c != '_');
            push_stem(&whole, terms);
        }
    }
}

fn push_stem(word: &str, terms: &mut String) {
    let is_english = word.len() <= MAX_STEMMED_BYTES && word.is_ascii() && word.starts_with(char::is_alphabetic);
    // No English ending has a digit in it.
    match is_english && !word.ends_with(|c: char| c.is_ascii_digit()) {
        true => terms.push_str(&Stemmer::create(Algorithm::English).stem(word)),
        false => terms.push_str(word),
    }
    terms.push(' ');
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
        assert_eq!(super::terms_of("parseHTTPHeaders"), "pars http header parsehttphead ");
        assert_eq!(super::terms_of("parse_http_headers"), super::terms_of("ParseHttpHeaders"));
        assert_eq!(super::terms_of("the"), "");
        assert_eq!(super::terms_of("用户名id"), "用户 户名 id ");
        assert_eq!(super::terms_of("«größe»—__init__"), "größe init ");
    }
}
