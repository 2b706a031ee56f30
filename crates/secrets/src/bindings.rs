//! Finds the literal that is bound to a secret's name, in any language or format.
//!
//! Invariant: work is linear in the text. Around a name only `REACH` bytes are looked at, and a longer value is read a
//! fixed number of times.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::names::{self, Claim, Class, is_among};
use crate::{Finding, Severity, pattern, values};

const REACH: usize = 240;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// What may stand between a name and its value. Each pattern matches at the start of the text.
struct Syntax {
    /// `: Union[str, None] =`, ` string =`, `[32] =`, `{ get; set; } =`
    typed: Regex,
    /// ` Key =`, ` As Key =`, ` varchar(20) :=`. Only what leads up to the name tells these from any two words.
    spaced_type: Regex,
    /// `Key(`, `new Key(`, `Key::from(`, `(char *)`
    conversion: Regex,
    /// `=`, `":`, `'] =>`
    assignment: Regex,
    /// ` ||`, `") ?:`, ` ==`, `).unwrap_or(`
    alternative: Regex,
    /// From after an assignment to the default of a look-up: `env.X ||`, `getenv("X",`
    lookup: Regex,
    /// `", `, `", default=`
    next_argument: Regex,
    /// `" value=`, and `value:` on the next line
    value_field: Regex,
    /// `>`, `</key><string>`
    element: Regex,
    element_end: Regex,
    /// Space, brackets, a conversion and a prefix, up to and with a quote.
    opening: Regex,
    /// From one literal to the next, where they are joined.
    joint: Regex,
    /// From a YAML key's colon to a value on the next line.
    block: Regex,
    /// A YAML anchor or tag.
    decoration: Regex,
    /// From an assignment to the text of a here-document.
    heredoc: Regex,
    /// Code, or a YAML tag or alias, where a value without quotes might stand.
    expression: Regex,
}

static SYNTAX: LazyLock<Syntax> = LazyLock::new(|| Syntax {
    typed: pattern(
        r#"(?x)^(?: [?!]?[\x20\t]*:[\x20\t]* (?: "[\w.\[\]|\x20]+"
            | (?: [\w&'<>\[\]|.?!*\x20] | \b:: | \([^()\n]*\)
            | [\[<] (?: [^\[\]<>\n] | [\[<][^\[\]<>\n]*[\]>] )* [\]>] )+ )
        | [\x20\t]+(?i:string|\[\]byte|as\x20string)
        | (?:[\x20\t]*\[[\w\x20+]*\])+(?:\x20+[A-Z_]+)? | \s*\{\s*get;[\w\x20;]*\} )[\x20\t]*:?="#,
    ),
    spaced_type: pattern(
        r"^[ \t]+(?i:as +|constant +)?[\w.*\[\]]+(?:\([\w, ]*\))?(?i: not null)?(?:[ \t]*:?=| +(?i:default) )",
    ),
    conversion: pattern(r"^\s*(?:(?:new )?[A-Z]\w*(?:::(?:new|from|Borrowed))?\(|\((?:const |unsigned )*\w+ ?\*?\))"),
    assignment: pattern(r#"^(?:\\?["'`])?\]?[ \t]*(?:=>|:=|\?\??=|\|\|=|<-|=|:)"#),
    alternative: pattern(r#"^["']?[\])]?\s*(?:\|\||\?\?|\?:|or\b|[=!]==?|\.(?:unwrap_or|orElse)\(|\|\s*default\()"#),
    lookup: pattern(
        r#"(?x)^\s*(?: [\w$.\[\]()"'?>:-]+\s*(?:\|\||\?\?|\?:|\x20or\b|\.unwrap_or\(|\.unwrap_or_else\(\|_?\||\.orElse\()
        | [\w.:]*(?i:env|\.get|\.fetch|config|getProperty)\(\s*["'][\w.-]+["']\s*,\s*(?:default\s*=)?
        | [\w.]+\(\s*default\s*= | \{ )"#,
    ),
    next_argument: pattern(r#"^["'](?:\s*,\s*(?:(?:default|defaultValue|fallback)\s*[=:])?|\)[ ]*\{)"#),
    value_field: pattern(
        r#"^["']?[\s,:{]+(?:type\s*=\s*string\s+)?["']?(?i:value|default|defaultValue)["']?[ \t]*(?:=>|[:=])"#,
    ),
    element: pattern(
        r#"^(?:</\w+>\s*<(?:value|string)|["']?(?:\s+[\w:-]+="[^"<]*")*)>\s*(?:<value>)?(?:<!\[CDATA\[)?"#,
    ),
    element_end: pattern(r"^\s*(?:</|\]\]>)"),
    opening: pattern(
        r##"(?x)^(?: \s | \\\r?\n | \( | /\*[^*]*\*/ | \x20(?:\#|//)\x20.*\n | (?:new\x20)?(?:\[\]byte|[\w:.]*(?:String|Str|Secret)(?:::from|::new|\.new)?|Some|str
        |bytes|Buffer\.from|Optional\.of|_T|TEXT|F)\( | ConvertTo-SecureString )*
        (?: [rRbBuUfLN]{1,2}\#* | u8 | [@$]{1,2} | \\ )? (?: """\s* | '''\s* | ["'`] )"##,
    ),
    joint: pattern(r#"^["'`](?:\s|\\\r?\n)*[+.]?\s*[rb]?["'`]"#),
    block: pattern(r"^[ \t]*(?:[|>][+-]?)?[ \t]*\r?\n[ \t]+"),
    decoration: pattern(r"^[ \t]+(?:&[\w-]+|!!str)[ \t]"),
    heredoc: pattern(r#"^[ \t]*<<[<~-]?["']?[A-Z]+["']?\r?\n[ \t]*"#),
    expression: pattern(
        r"^(?:[*&!][A-Za-z_-]+$|[\[{(]|\$\(|[A-Za-z_$@]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)*[(\[]|[a-z_]+(?:(?:\.|::|->)[A-Za-z_]\w*)+$|[a-z]+(?:[A-Z][a-z]+)+$)",
    ),
});

pub fn find(text: &str, is_code: bool, found: &mut Vec<Finding>) {
    let mut reader = Reader { text, is_code, long_value_end: 0 };
    let mut done = 0;
    for name in names::candidates(text) {
        if name.start < done || !reader.may_be_bound(name.end) {
            continue;
        }
        let Some(claim) = names::claim_of(&text[name.clone()]) else { continue };
        let mut next = reader.secret_of(name, claim);
        while let Some(bytes) = next {
            done = bytes.end;
            next = reader.joined_literal(bytes.end);
            found.push(Finding { bytes, kind: "password", severity: Severity::Medium });
        }
    }
}

struct Reader<'t> {
    text: &'t str,
    is_code: bool,
    /// Where the last long value without quotes ended. The names inside it would each read it again.
    long_value_end: usize,
}

/// A name, with what leads up to it on its line.
#[derive(Clone, Copy)]
struct Site<'t> {
    lead: &'t str,
    name: &'t str,
    end: usize,
}

impl Site<'_> {
    fn is_inside(self, quote: char) -> bool {
        self.lead.matches(quote).count() % 2 == 1
    }

    fn starts_statement(self) -> bool {
        let is_keyword = |word| is_among(word, "- # export ENV ARG set setenv -x -gx define #define readonly local");
        self.lead.split_whitespace().all(is_keyword)
    }

    /// In `if password: mode = "strict"`, what follows the colon is no type.
    fn ends_condition(self) -> bool {
        self.lead.split_whitespace().next_back().is_some_and(|word| is_among(word, "if elif while case not and or"))
    }

    /// `const NAME`, `var other, NAME` and `DECLARE @NAME`
    fn follows_declaring_word(self) -> bool {
        let mut words = self.lead.trim_end_matches('@').split_whitespace().filter(|word| !word.ends_with(','));
        words.next_back().is_some_and(|word| is_among(word, "var const dim declare param"))
    }
}

impl<'t> Reader<'t> {
    /// A quick look, since most names are only used.
    fn may_be_bound(&self, at: usize) -> bool {
        !matches!(self.text.as_bytes().get(at), None | Some(b',' | b';' | b')'))
    }

    fn skip(&self, syntax: &Regex, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        Some(at + syntax.find(&bytes[at..bytes.len().min(at + REACH)])?.end())
    }

    fn skip_blanks(&self, at: usize) -> usize {
        at + self.text[at..].bytes().take(REACH).take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    fn judged(&self, value: Range<usize>, claim: Claim) -> Option<Range<usize>> {
        values::is_secret(&self.text[value.clone()], claim).then_some(value)
    }

    fn secret_of(&mut self, name: Range<usize>, claim: Claim) -> Option<Range<usize>> {
        let near = self.text.ceil_char_boundary(name.start.saturating_sub(REACH));
        let line_end = memchr::memrchr2(b'\n', b'\r', &self.text.as_bytes()[near..name.start]);
        let lead = &self.text[line_end.map_or(near, |at| near + at + 1)..name.start];
        let site = Site { lead, name: &self.text[name.clone()], end: name.end };
        if lead.ends_with("${") {
            return self.expansion_default(site, claim);
        }
        if let Some(at) = self.skip(&SYNTAX.alternative, site.end) {
            let is_comparison = self.text[..at].ends_with('=');
            // In `NAME==value`, the value may begin with the second sign.
            if self.is_code || self.literal(at).is_some() {
                return self.quoted(site, at, claim.firm_if(!is_comparison));
            }
        }
        if let Some(at) = self.skip(&SYNTAX.value_field, site.end) {
            return self.assigned(site, at, claim);
        }
        if let Some(value) = self.after_type(site, claim) {
            return Some(value);
        }
        if let Some(at) = self.skip(&SYNTAX.assignment, site.end) {
            let is_branch = lead.trim_end_matches(QUOTES).ends_with("? ");
            return self.assigned(site, at, claim.firm_if(!is_branch));
        }
        if let Some(at) = self.skip(&SYNTAX.next_argument, site.end) {
            return self.second_argument(site, at, claim);
        }
        if let Some(at) = self.skip(&SYNTAX.element, site.end) {
            let value = self.unquoted(at, if self.text[..at].ends_with('[') { b"]" } else { b"<" })?;
            self.skip(&SYNTAX.element_end, value.end)?;
            return self.judged(value, claim.firm_if(lead.ends_with(['<', '>', ':'])));
        }
        match self.text.as_bytes()[site.end] {
            b'(' => self.only_argument(site, claim),
            b'{' => self.quoted(site, site.end + 1, claim),
            b' ' | b'\t' => self.after_space(site, claim),
            _ => None,
        }
    }

    /// The value of a declaration that has a type after its name.
    fn after_type(&self, site: Site, claim: Claim) -> Option<Range<usize>> {
        let (at, claim) = match self.skip(&SYNTAX.typed, site.end) {
            Some(_) if site.ends_condition() => return None,
            Some(at) => (at, claim),
            None => self.spaced_type(site, claim)?,
        };
        match self.second_of_pair(site, at) {
            Some(second) => self.quoted(site, second, claim),
            None => self.initial(site, at, claim),
        }
    }

    /// Where the value of `const apiKey Key = "value"` is looked for, and what its type leaves of the claim.
    fn spaced_type(&self, site: Site, claim: Claim) -> Option<(usize, Claim)> {
        let starts_line = site.lead.trim_start().is_empty();
        if !starts_line && !site.follows_declaring_word() {
            return None;
        }
        let at = self.skip(&SYNTAX.spaced_type, site.end)?;
        let between = &self.text[site.end..at];
        // A line may also be one of a block of declarations, or hold a tag's attributes: `secret title="Step 1"`.
        if starts_line && between.strip_suffix('=').is_some_and(|rest| !rest.ends_with([' ', '\t', ':'])) {
            return None;
        }
        Some((at, claim.with_type(between)?))
    }

    /// `${NAME:-value}` in a shell, and `${name:value}` in Spring.
    fn expansion_default(&mut self, site: Site, claim: Claim) -> Option<Range<usize>> {
        let operator = [":-", ":=", ":"].into_iter().find(|operator| self.text[site.end..].starts_with(operator))?;
        let at = site.end + operator.len();
        if self.text[at..].starts_with(['?', '+']) {
            return None;
        }
        if self.text[at..].starts_with(QUOTES) {
            return self.judged(self.literal(at)?, claim);
        }
        let value = self.unquoted(at, b"}")?;
        let is_substring = self.text[value.clone()].bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
        if operator == ":" && is_substring { None } else { self.judged(value, claim) }
    }

    /// `define("NAME", "value")`, but not a list of names.
    fn second_argument(&self, site: Site, at: usize, claim: Claim) -> Option<Range<usize>> {
        let before = self.text[..site.end - site.name.len()].strip_suffix(QUOTES)?;
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
        let callee = near.trim_end().strip_suffix(['(', '{'])?;
        let callee = callee.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let binds = names::words(callee)
            .any(|word| is_among(word, "define env getenv setenv get set setdefault put fetch config"));
        self.quoted(site, at, if binds { claim } else { claim.in_doubt() })
    }

    /// `setPassword("value")` and `.password("value")`
    fn only_argument(&self, site: Site, claim: Claim) -> Option<Range<usize>> {
        let method = site.name.rsplit('.').next()?;
        let verb = names::words(method).next()?;
        let claim = names::claim_of(method)?.firm_if(claim.is_firm);
        if is_among(verb, "get read fetch load find lookup delete remove has") {
            return None;
        }
        let is_builder = verb.len() == method.len() && (site.name.contains('.') || site.lead.ends_with("->"));
        let binds = is_builder || is_among(verb, "set with");
        self.quoted(site, site.end, if binds { claim.firm_if(!is_builder) } else { claim.in_doubt() })
    }

    /// `#define NAME "value"`, `ENV NAME value` and `--password value`
    fn after_space(&mut self, site: Site, claim: Claim) -> Option<Range<usize>> {
        let at = self.skip_blanks(site.end);
        let is_declared = site.starts_statement() && site.lead.contains(char::is_alphabetic);
        if self.text[at..].starts_with(LINE_ENDS) {
            return None;
        }
        if let Some(value) = self.literal(at) {
            // What is assigned to is no value: `resource adminPassword 'Kind/v1' = {`.
            if self.after_literal(&value).starts_with('=') {
                return None;
            }
            // Prose quotes the names of things, with backticks above all.
            let is_prose = self.text[at..].starts_with(['`', '(']) && !is_declared;
            return if is_prose { None } else { self.quoted(site, at, claim.firm_if(is_declared)) };
        }
        let is_flag = site.name.starts_with("--") && !self.text[at..].starts_with('-');
        if !is_flag && (self.is_code || !site.starts_statement()) {
            return None;
        }
        let value = self.unquoted(at, b"\"'`")?;
        if is_flag || self.ends_line(value.end) { self.bare(value, claim.firm_if(is_declared)) } else { None }
    }

    /// A literal, one that is converted, or the default of a look-up.
    fn initial(&self, site: Site, at: usize, claim: Claim) -> Option<Range<usize>> {
        if let Some(value) = self.quoted(site, at, claim) {
            return Some(value);
        }
        let start = self.skip_blanks(at);
        if self.text[start..].starts_with('[') {
            return self.quoted(site, start + 1, claim.in_doubt());
        }
        if let Some(value) = self.converted(site, at, claim) {
            return Some(value);
        }
        let value = self.quoted(site, self.skip(&SYNTAX.lookup, at)?, claim)?;
        let is_key = self.text.as_bytes().get(value.end + 1) == Some(&b':');
        if is_key { None } else { Some(value) }
    }

    /// `Key("value")`. It may as well be a call that is given a name, as in `Env("S3_TOKEN_2")` or `Field("a2b", 1)`.
    fn converted(&self, site: Site, at: usize, claim: Claim) -> Option<Range<usize>> {
        let inside = self.skip(&SYNTAX.conversion, at)?;
        let value = self.quoted(site, inside, claim.with_type(&self.text[at..inside])?.in_doubt())?;
        let is_first_argument = self.text[..inside].ends_with('(') && self.after_literal(&value).starts_with(',');
        let text = &self.text[value.clone()];
        let is_name = text.contains(['_', '-', '.']) && names::mentions_secret(text);
        if is_first_argument || is_name { None } else { Some(value) }
    }

    /// The second of `user, password = "name", "value"` and of `auth=("name", "value")`.
    fn second_of_pair(&self, site: Site, at: usize) -> Option<usize> {
        let mut targets = site.lead.trim_end().strip_suffix(',').into_iter().flat_map(str::split_whitespace);
        let is_second_target = targets.next_back().is_some_and(|first| !first.contains(['=', '(', ':', '"', '\'']))
            && targets.all(|word| is_among(word, "var const let"))
            && self.text[..at].ends_with('=');
        let is_login = is_among(site.name, "auth credentials") && self.text[self.skip_blanks(at)..].starts_with('(');
        if !is_second_target && !is_login {
            return None;
        }
        let second = self.skip(&SYNTAX.next_argument, self.literal(at)?.end)?;
        // Arguments and parameters look much the same: `host, password="value", user="name"`.
        let between = &self.text[site.end..at];
        let may_be_argument = !is_login && (between == "=" || between.trim_end_matches([':', '=']).contains(':'));
        if may_be_argument && self.literal(second).is_none() { None } else { Some(second) }
    }

    fn assigned(&mut self, site: Site, at: usize, claim: Claim) -> Option<Range<usize>> {
        if let Some(second) = self.second_of_pair(site, at) {
            return self.quoted(site, second, Claim { class: Class::Password, ..claim });
        }
        let operator = &self.text[site.end..at];
        let at = self.skip(&SYNTAX.decoration, at).unwrap_or(at);
        if let Some(value) = self.initial(site, at, claim) {
            return Some(value);
        }
        if let Some(start) = self.skip(&SYNTAX.heredoc, at) {
            let value = self.unquoted(start, b"")?;
            return if self.ends_line(value.end) { self.judged(value, claim) } else { None };
        }
        self.assigned_without_quotes(site, operator, at, claim)
    }

    fn assigned_without_quotes(&mut self, site: Site, operator: &str, at: usize, claim: Claim) -> Option<Range<usize>> {
        let start = self.skip_blanks(at);
        if self.text[start..].starts_with(QUOTES) || self.text[start..].starts_with([':', '\\']) {
            return None;
        }
        let is_tight = operator == "=" && start == at;
        let is_in_string = QUOTES.into_iter().any(|quote| site.is_inside(quote)) && !operator.starts_with(QUOTES);
        let is_in_query = is_tight && site.lead.ends_with(['?', '&']);
        let is_in_list = operator.trim() == "=" && site.lead.trim_end().ends_with(';');
        if is_in_string || !self.is_code && (is_in_query || is_in_list) {
            // Far into a long line, the count of quotes says little.
            let claim = if self.is_code && site.lead.len() + 4 > REACH { claim.in_doubt() } else { claim };
            let value = self.unquoted(start, if is_in_query { b"&#\"'`<\\)" } else { b";\"'`\\" })?;
            return self.bare(value, claim.firm_if(is_tight && (is_in_query || is_in_list)));
        }
        // In code, what has no quotes is a name, but for the lines of an environment file in a long string.
        let is_variable = is_tight && !site.name.contains(char::is_lowercase);
        if self.is_code {
            let value = self.unquoted(start, b"\"'`,;()")?;
            let text = &self.text[value.clone()];
            let is_comment = ["#", "//"].contains(&site.lead.trim());
            let is_setting = (is_variable || is_comment) && self.ends_line(value.end) && !text.contains(['_', '.']);
            return if is_setting { self.bare(value, claim.firm_if(false)) } else { None };
        }
        let below = if operator.ends_with(':') { self.skip(&SYNTAX.block, at) } else { None };
        let mut value = self.unquoted(below.unwrap_or(start), b"")?;
        let is_last = self.ends_line(value.end);
        if below.is_some() && (!is_last || self.text[value.clone()].ends_with(':')) {
            return None;
        }
        let is_whole_line = is_last && (site.starts_statement() || operator.contains('\n'));
        let closers: &[char] = if site.lead.contains('{') { &[',', ';', '}'] } else { &[',', ';'] };
        let kept = self.text[value.clone()].trim_end_matches(closers).len();
        let is_firm = kept == value.len() && (is_whole_line || is_variable);
        value.end = value.start + kept;
        self.bare(value, claim.firm_if(is_firm))
    }

    fn ends_line(&self, at: usize) -> bool {
        let rest = &self.text[self.skip_blanks(at)..];
        rest.is_empty() || rest.starts_with(['\n', '\r', '#', '\\'])
    }

    fn bare(&self, value: Range<usize>, claim: Claim) -> Option<Range<usize>> {
        let value = self.judged(value, claim)?;
        let text = &self.text[value.clone()];
        let is_expression = SYNTAX.expression.is_match(text.as_bytes()) && !values::is_scrambled(text);
        let is_in_code = !claim.is_firm && text.contains([',', '\\', '{', '}', '[', '"']);
        if is_expression || is_in_code { None } else { Some(value) }
    }

    /// From `start` to a space or one of `stops`.
    fn unquoted(&mut self, start: usize, stops: &[u8]) -> Option<Range<usize>> {
        let rest = &self.text.as_bytes()[start..];
        let limit = if start < self.long_value_end { REACH } else { usize::MAX };
        let length =
            rest.iter().take(limit).take_while(|byte| !byte.is_ascii_whitespace() && !stops.contains(byte)).count();
        if length == limit {
            return None;
        }
        if length >= REACH {
            self.long_value_end = start + length;
        }
        Some(start..start + length)
    }

    fn quoted(&self, site: Site, at: usize, claim: Claim) -> Option<Range<usize>> {
        let value = self.literal(at)?;
        let between = &self.text[site.end..value.start];
        // In `"password=" + typed + "&"`, the quote ends a string.
        let ends_string = between.matches(QUOTES).count() == 1
            && between.ends_with(|quote| site.is_inside(quote))
            && self.text[value.clone()].starts_with(['+', '.', ',', ')', ';', ']', '}', '%', '&', '|', '<', '>']);
        // On a line of its own, a literal with a colon after it is the next key.
        let is_key = between.contains('\n') && self.text.as_bytes().get(value.end + 1) == Some(&b':');
        // A shell runs what stands in backticks, and prose names things with them.
        let is_command = !self.is_code && between.ends_with('`');
        // The brackets of C++'s `R"(value)"` are part of its quotes.
        let is_bracketed = between.ends_with("R\"") && self.text[value.clone()].starts_with('(');
        let value =
            if is_bracketed && self.text[..value.end].ends_with(')') { value.start + 1..value.end - 1 } else { value };
        if ends_string || is_key { None } else { self.judged(value, claim.firm_if(!is_command)) }
    }

    /// The inside of the literal that opens after `at`.
    fn literal(&self, at: usize) -> Option<Range<usize>> {
        self.rest_of_literal(self.skip(&SYNTAX.opening, at)?)
    }

    /// What follows the closing quote and any blanks.
    fn after_literal(&self, inside: &Range<usize>) -> &'t str {
        &self.text[self.skip_blanks(self.text.ceil_char_boundary(inside.end + 1))..]
    }

    fn rest_of_literal(&self, start: usize) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        let opening = bytes[..start].trim_ascii_end();
        let quote = *opening.last()?;
        let is_escaped = opening.ends_with(&[b'\\', quote]);
        let is_long = opening.ends_with(&[quote; 3]);
        let mut end = start;
        loop {
            end += memchr::memchr3(quote, b'\\', b'\n', bytes.get(end..)?)?;
            match bytes[end] {
                b'\n' if is_long => return Some(start..start + self.text[start..end].trim_end().len()),
                b'\n' => return None,
                b'\\' if is_escaped && bytes.get(end + 1) == Some(&quote) => return Some(start..end),
                b'\\' if bytes.get(end + 1) == Some(&b'\n') => return None,
                b'\\' => end += 2,
                _ => return Some(start..end),
            }
        }
    }

    /// The next part of a secret that is written in several.
    fn joined_literal(&self, end: usize) -> Option<Range<usize>> {
        let part = self.rest_of_literal(self.skip(&SYNTAX.joint, end)?)?;
        let text = &self.text[part.clone()];
        let is_key = self.after_literal(&part).starts_with([':', '=']);
        let is_part = text.len() >= 4 && !text.contains(char::is_whitespace) && !values::is_stand_in(text);
        if is_part && !is_key { Some(part) } else { None }
    }
}
