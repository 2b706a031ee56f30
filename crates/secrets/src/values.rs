//! Tells a secret from the other things that stand under a secret's name: patterns, paths, templates and labels.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::names::{Claim, Class, is_among, mentions_secret, words};
use crate::{entropy, pattern, providers};

/// What schemas, settings and forms say about a secret.
const KEYWORDS: &str = "true false null none nil undefined empty unset required optional string str text bytes number \
    integer boolean object hidden enabled disabled default prompt inherit always never include omit auto input field \
    type value env environment generate generated random unknown invalid missing encrypted hashed plain plaintext";
const PLACEHOLDER_WORDS: &str = "your yourpassword changeme placeholder example redacted masked todo fixme tbd dummy \
    here replace replaceme insert change xxx";

/// Braces are in no generator's alphabet without other brackets, so these hold however random the rest looks.
static BRACED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[$#%]\{[A-Za-z_@$ ][\w .:-]*(?:[}(\[|?]|$)|\{\{.*\}\}|^\{[{%]|\{\$?[A-Za-z_][\w.]*(?:[(\[].*[)\]])?\}|^<[%?]",
    )
});
static REGEX_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\[[^\]]*(?:a-[zf]|A-[ZF]|0-9|\\[dws])[^\]]*\]|\\[dwsSDW][+*{]|\(\?(?:[:=!]|P?<|i\))|\[\^.+\][+*]")
});
static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^\$\(.*\)$ | ^<[\w\x20.:/|-]+>$ | ^%\w+%$ | ^@[\w.]+@$ | ^__\w+__$ | ^\[[\w\x20-]+\]$ | ^\{.*\}$ | ^\^.*\$$
        | \$[A-Z][A-Z\d]*_[A-Z] | ^\$[A-Z\d_]+$ | ^\$env: | %\(\w+\)[sd] | ^%(?:\d\$|\[\d\])[sv]$
        | \\\([\w.]+\) | \{\d*\} | \$\([A-Z_]+\)
        | ^[\^~>=v]*\d+\.\d+\.[\dx] | \*\*\* | \.\.\. | (?i:xxxx) | \[masked\] | ^ENC[(\[] | ^(?:arn|vault|op|ssm|env|file|classpath|secret|urn):",
    )
});
/// In a value with no digit, less is enough.
static LOOSE_TEMPLATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%[sdvq@]|(?:^|[^\w$])\$[A-Za-z_(]|<\w.*>|\.[*+]"));
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^(?:~|\.\.?|\$\w+|[A-Za-z]:)?[/\\][\w./\\:@~*?=&-]*$ | ^[a-z_.@][\w.-]*(?:/[a-z_.][\w.-]*)+/?$
        | ^[\w./\\-]+\.(?:pem|key|pub|crt|cer|der|p8|p12|pfx|jks|gpg|asc|txt|json|ya?ml|env|conf|html?|js|ts|py|php|svg|png)$",
    )
});

pub fn is_secret(value: &str, claim: Claim) -> bool {
    let shortest = match claim.class {
        Class::Password | Class::Passphrase if claim.is_firm => 4,
        Class::Password | Class::Passphrase | Class::Secret => 6,
        Class::Token => 8,
        Class::Key => 16,
    };
    if value.len() < shortest || !value.contains(char::is_alphanumeric) || value.contains(['\n', '\r']) {
        return false;
    }
    if value.contains(char::is_whitespace) {
        let is_phrase = claim.class == Class::Passphrase && claim.is_firm && !value.starts_with(char::is_uppercase);
        return is_phrase && !mentions_secret(value) && !is_stand_in(value);
    }
    if is_stand_in(value) {
        return false;
    }
    if claim.class == Class::Key {
        return is_scrambled(value) || is_jumbled(value) || providers::is_likely_key(value) && !reads_as_words(value);
    }
    let is_firm = claim.is_firm && claim.class != Class::Token;
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    if digits == value.len() {
        return is_firm && entropy(value.as_bytes()) > 0.0;
    }
    if digits > 0 {
        return is_firm || value.contains(char::is_alphabetic) && value.is_ascii() && !is_numbered_name(value);
    }
    is_jumbled(value) || is_firm && !is_label(value)
}

/// Whether `value` says where a secret is, how it looks or that one belongs here.
pub fn is_stand_in(value: &str) -> bool {
    let bytes = value.as_bytes();
    if value.contains("://") || BRACED.is_match(bytes) || REGEX_SYNTAX.is_match(bytes) {
        return true;
    }
    if is_scrambled(value) {
        return false;
    }
    if TEMPLATE.is_match(bytes) || !bytes.iter().any(u8::is_ascii_digit) && LOOSE_TEMPLATE.is_match(bytes) {
        return true;
    }
    if providers::is_likely_key(value) && !reads_as_words(value) {
        return false;
    }
    let is_variable = value.strip_prefix('$').is_some_and(|name| is_name(name) && mentions_secret(name));
    let is_placeholder = is_name(value) && words(value).any(|word| is_among(word, PLACEHOLDER_WORDS));
    is_variable || is_placeholder || PATH.is_match(bytes)
}

fn is_name(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte))
}

/// Such as `password2`, `keyword.es6` and `Float32Array`.
fn is_numbered_name(value: &str) -> bool {
    let numbers = || value.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    if !is_name(value) || numbers().count() > 1 || is_jumbled(value) {
        return false;
    }
    let digits = numbers().map(str::len).sum::<usize>();
    let is_compound =
        value.contains(['_', '-', '.', ':']) || words(value).count() > 1 && value.contains(char::is_uppercase);
    digits == 1 && mentions_secret(value)
        || digits <= 2 && is_compound
        || is_among(value, "base64 sha256 sha512 oauth2")
}

/// Whether a value with no digit is a caption, a keyword or the name of a field.
fn is_label(value: &str) -> bool {
    let core = value.trim_matches(['.', ':', '?', '*', '-', '_', '#', '(', ')', '[', ']', '\'', '"']);
    if core.len() < 5 || !core.is_ascii() {
        return true;
    }
    if !is_name(core) {
        return core.contains(['|', '[', '(', ',', '=', '/', '\\']);
    }
    let is_caption = core.starts_with(char::is_uppercase) && words(core).count() == 1;
    let is_constant = !core.contains(char::is_lowercase);
    let is_echo = words(core)
        .any(|word| is_among(word, "password passwd passphrase pass pwd secret secrets token key apikey credentials"));
    let is_keyword = words(core).last().is_some_and(|word| is_among(word, KEYWORDS));
    let is_boast = words(core).any(|word| is_among(word, "super top very dev insecure"));
    is_caption || is_constant || is_echo && !is_boast || is_keyword || core.contains(['.', ':'])
}

/// Whether letters of both cases follow each other as in no name.
pub fn is_jumbled(value: &str) -> bool {
    let letters = value.bytes().filter(u8::is_ascii_alphabetic).count();
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    let vowels = value.bytes().filter(|byte| b"aeiou".contains(&byte.to_ascii_lowercase())).count();
    let is_mixed = capitals * 4 >= letters && capitals * 5 <= letters * 4;
    letters >= 10 && is_mixed && (vowels * 5 < letters || words(value).count() * 3 > letters)
}

/// Whether nearly all of `value` is in words of some length, as in `convertPkcs8ToPkcs1`.
fn reads_as_words(value: &str) -> bool {
    let is_word = |word: &&str| word.len() >= 4 && word.contains(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']);
    words(value).filter(is_word).map(str::len).sum::<usize>() * 10 >= value.len() * 7
}

/// Whether `value` is as long and as mixed as a generator's output, whatever signs it happens to hold.
pub fn is_scrambled(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase(), byte.is_ascii_uppercase());
    let bytes = value.as_bytes();
    let changes = bytes.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let numbers = bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit()).count();
    let signs = b"!@#$%^&*+=".iter().filter(|sign| bytes.contains(sign)).count();
    let is_mixed = changes * 5 >= bytes.len() * 2 && numbers >= 3 || bytes.len() >= 32 && signs >= 3;
    bytes.len() >= 20 && value.is_ascii() && is_mixed && entropy(bytes) >= 3.5
}
