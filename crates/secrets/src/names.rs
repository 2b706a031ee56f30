//! Finds the names that say "secret", and how firmly they say it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern;

const LONGEST_NAME: usize = 128;

const PASSWORD_WORDS: &str = "pass pw pwd pswd psk masterauth";
/// With these, `pass` and `pwd` are written as one word.
const OWNERS_OF_PASSWORDS: &str = "require store key db ssh sql mysql pg admin root user smtp mail ftp wifi proxy";
const SECRET_ENDINGS: [&str; 6] = ["secret", "secretkey", "apikey", "accesskey", "privatekey", "authkey"];
/// Before `key`, these make it a secret.
const KINDS_OF_KEY: &str = "api access secret private auth signing sign encryption encrypt crypto master app client \
    account license licence subscription shared hmac aes jwt consumer admin deploy webhook";
/// Before `key`, these make it none.
const KINDS_OF_PLAIN_KEY: &str = "public pub publishable cache primary foreign sort partition row storage idempotency \
    object host site gpg pgp websocket map hash i18n message translation";
/// After the secret word, these leave it a secret: `DB_PASSWORD_PROD`.
const VARIANTS: &str = "prod production dev development test testing staging stage live local qa uat default value \
    base old new admin root user db plain raw str string b64 base64 hex primary secondary word phrase";
/// After the secret word, these name something about it: `TOKEN_URL`.
const ATTRIBUTES: &str = "url uri endpoint path file filename dir name names id ids ref arn label title text hint \
    placeholder message msg error prompt description help type kind class field param header prefix suffix regex \
    regexp re pattern format chars charset alphabet length len size min max count limit policy algorithm alg \
    encoder hasher method mode version env var expiry expires expiration ttl timeout lifetime address alias \
    selector icon template route fingerprint sha checksum digest manager mgr provider store";
/// Before the secret word, these name a reference to a secret, or a cursor.
const REFERENCES: &str = "from pull page next continuation cancellation public";
/// Before the secret word, these name an action or a question, whose value is mostly a label.
const ACTIONS: &str = "show hide forgot forgotten reset change confirm enter invalid wrong missing is has use get \
    read check validate require required no bad incorrect update on need ask render first second";
/// The types that hold any text.
const TEXT_TYPES: &str = "string byte text char varchar nvarchar";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Words with spaces between them may be one.
    Passphrase,
    Password,
    Secret,
    /// As often a lexer's as a credential.
    Token,
    /// As often a map's as a credential.
    Key,
}

#[derive(Clone, Copy)]
pub struct Claim {
    pub class: Class,
    /// Whether even a plain word is taken for the secret.
    pub is_firm: bool,
}

impl Claim {
    pub fn firm_if(self, holds: bool) -> Self {
        Claim { is_firm: self.is_firm && holds, ..self }
    }

    /// For a name that is declared with the type in `written`. A type of the program's own is often an enumeration:
    /// `GrantPassword Grant = "owner"`, and surely `AuthPassword AuthKind = "pbkdf2sha1"`.
    pub fn with_type(self, written: &str) -> Option<Self> {
        let name = written.rsplit('.').next()?;
        let mut words = words(name).filter(|word| !is_among(word, "as constant not null default new from"));
        let first = words.next()?;
        let (last, is_one_word) = words.last().map_or((first, true), |last| (last, false));
        if is_among(last, TEXT_TYPES) || is_one_word && mentions_secret(last) {
            return Some(self);
        }
        if is_among(last, ATTRIBUTES) { None } else { Some(self.firm_if(false)) }
    }

    /// For a value that may have nothing to do with the name: it must look like a token.
    pub fn in_doubt(self) -> Self {
        Claim { class: if self.class == Class::Key { Class::Key } else { Class::Token }, is_firm: false }
    }
}

/// Three spellings of each are few enough for a vectorised search; every mix of cases is not.
static STEMS: LazyLock<Regex> = LazyLock::new(|| {
    let stems = ["Pass", "Pwd", "Pswd", "Psk", "_Pw", "Secret", "Token", "Key", "Cred", "Auth", "Salt"];
    let spellings = stems.map(|stem| format!("{stem}|{}|{}", stem.to_lowercase(), stem.to_uppercase()));
    pattern(&spellings.join("|"))
});

pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

fn ends_with(word: &str, ending: &str) -> bool {
    word.len() >= ending.len() && word.as_bytes()[word.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
}

/// The runs of letters in `name`, split where the case says so: `myAPIKey_2` has `my`, `API` and `Key`.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let bytes = name.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphabetic)?;
        let capitals = bytes[start..].iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let small = bytes[start + capitals..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        end = if capitals > 1 && small > 0 { start + capitals - 1 } else { start + capitals + small };
        Some(&name[start..end])
    })
}

fn class_of(word: &str, previous: &str) -> Option<Class> {
    if word.eq_ignore_ascii_case("keys") && is_among(previous, KINDS_OF_KEY) {
        return Some(Class::Token);
    }
    if word.eq_ignore_ascii_case("key") {
        if previous.is_empty() || is_among(previous, KINDS_OF_PLAIN_KEY) {
            return None;
        }
        return Some(if is_among(previous, KINDS_OF_KEY) { Class::Secret } else { Class::Key });
    }
    let is_owned =
        |ending: &str| ends_with(word, ending) && is_among(&word[..word.len() - ending.len()], OWNERS_OF_PASSWORDS);
    if ends_with(word, "passphrase") {
        Some(Class::Passphrase)
    } else if ["password", "passwd", "passcode"].iter().any(|ending| ends_with(word, ending))
        || is_among(word, PASSWORD_WORDS)
        || ["pass", "pwd"].into_iter().any(is_owned)
    {
        Some(Class::Password)
    } else if SECRET_ENDINGS.iter().any(|ending| ends_with(word, ending)) {
        Some(Class::Secret)
    } else if ends_with(word, "token") || is_among(word, "credential credentials creds passwords secrets") {
        Some(Class::Token)
    } else if is_among(word, "auth authorization salt") {
        Some(Class::Key)
    } else {
        None
    }
}

/// Whether `text` has a word such as `password` or `token`.
pub fn mentions_secret(text: &str) -> bool {
    words(text).any(|word| class_of(word, "api").is_some())
}

fn is_verb(word: &str, previous: &str, name: &str) -> bool {
    let has_object = name.starts_with(word) && words(name).nth(1).is_some_and(|next| !is_among(next, VARIANTS));
    is_among(previous, "should must can will to by proxy fastcgi uwsgi grpc") || has_object
}

/// What `name` says of the value that is bound to it.
pub fn claim_of(name: &str) -> Option<Claim> {
    let mut claim: Option<Claim> = None;
    let mut is_action = false;
    let mut previous = "";
    for word in words(name) {
        match (class_of(word, previous), claim) {
            // A chart's `existingUserSecret` names one, and .NET's `PublicKeyToken` is a digest.
            _ if is_among(word, "existing") && ends_with(name.trim_end_matches("Key"), "secret") => return None,
            (Some(_), None) if is_among(previous, "key") => {}
            (Some(_), _) if is_among(previous, REFERENCES) => claim = None,
            // The verb, as in `should_pass` and `passValue`.
            (Some(_), None) if is_among(word, "pass") && is_verb(word, previous, name) => {}
            // `PASSWORD_KEY` mostly says where a password is kept.
            (Some(Class::Key), Some(earlier)) => claim = Some(earlier.firm_if(false)),
            (Some(class), _) => {
                // A compiler has passes too, and a shell has `PWD`.
                let is_ambiguous = word.len() == name.len() && is_among(word, "pass pw pwd");
                claim = Some(Claim { class, is_firm: !is_action && !is_ambiguous && class != Class::Key });
            }
            (None, Some(_)) if is_among(word, ATTRIBUTES) => claim = None,
            (None, Some(earlier)) => claim = Some(earlier.firm_if(is_among(word, VARIANTS))),
            (None, None) => is_action |= is_among(word, ACTIONS),
        }
        previous = word;
    }
    claim
}

/// The names in `text` that have a secret word's letters in them, with their dots and dashes: `db.admin-password`.
pub fn candidates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let stem = STEMS.find_at(bytes, end)?.start();
            let start = stem - bytes[..stem].iter().rev().take_while(is_in_name).count();
            end = stem + bytes[stem..].iter().take_while(is_in_name).count();
            if end - start <= LONGEST_NAME {
                return Some(start..end);
            }
        }
    })
}
