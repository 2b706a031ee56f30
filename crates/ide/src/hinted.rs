//! The places that may use a symbol although no scope or type can say so: strings, templates and unread files.

use std::cell::OnceCell;

use naksh_index::{Content, File, Record};
use naksh_model::template::property_of;
use naksh_model::{Doubt, FileId, Hint, HintKind, Key, Name, Symbol, SymbolKind, SymbolRef, is_word};
use naksh_resolve::whole_word;
use naksh_search::Pattern;
use naksh_syntax::{Lines, hints};
use naksh_vfs::source;

use crate::{Analysis, Site};

pub(crate) const IN_STRING: &str = "a string that may name it";

/// The symbol that hints are held against.
struct Wanted<'a> {
    file: FileId,
    record: &'a Record,
    symbol: &'a Symbol,
    is_member: bool,
    is_type: bool,
}

impl<'a> Analysis<'a> {
    pub fn hinted_uses(self, file: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        self.hinted_uses_in(file.id, &file.record, symbol)
    }

    /// `record` may be an earlier one of the file.
    pub(crate) fn hinted_uses_in(self, file: FileId, record: &Record, symbol: &Symbol) -> Vec<Site<'a>> {
        let holder = record.outline.get(symbol.parent);
        // Nothing outside a function can name what is declared in it.
        let is_local = holder.is_some_and(|holder| holder.kind.is_callable()) && !symbol.kind.is_data();
        let is_in_type = holder.is_some_and(|holder| !holder.kind.is_callable() && holder.kind != SymbolKind::Module);
        let wanted = Wanted {
            file,
            record,
            symbol,
            is_member: is_in_type || matches!(symbol.kind, SymbolKind::Method | SymbolKind::Property),
            is_type: !symbol.kind.is_callable() && !symbol.kind.is_data(),
        };
        let mut sites = self.sites_of_hints(symbol.name(), |user, hint| {
            (!is_local || user.id == file) && self.may_mean(user, hint, &wanted)
        });
        let languages = self.indexer.catalog.languages();
        let has_accessors = record.language().is_some_and(|language| languages[language].conventions().has_accessors);
        if !is_local {
            sites.extend(self.undecided_in_templates(symbol.name(), &wanted));
        }
        let conventions = record.language().map(|language| languages[language].conventions());
        if let Some(conventions) = conventions.filter(|conventions| conventions.is_used_from_outside) {
            sites.extend(self.spelled_elsewhere(symbol.name(), record, conventions.ignores_case));
        }
        let is_accessor = has_accessors && symbol.kind == SymbolKind::Method;
        if let Some(property) = property_of(symbol.name()).filter(|_| is_accessor) {
            sites.extend(self.undecided_in_templates(&property, &wanted));
            let names_property = |user: &File, hint: &Hint| match hint.kind {
                HintKind::Template | HintKind::TemplateMember => true,
                HintKind::Property => self.may_mean(user, hint, &wanted),
                _ => false,
            };
            sites.extend(self.sites_of_hints(&property, names_property));
        }
        sites
    }

    /// The lines of other languages that hold `name` in any case, as a string or generated code would.
    fn spelled_elsewhere(self, name: &str, own: &Record, ignores_case: bool) -> Vec<Site<'a>> {
        let words: Vec<String> = name.to_lowercase().split('_').map(regex::escape).collect();
        let spellings = format!("(?:get|set|has)?{}(?:client|server|servicer|stub)?", words.join("_?"));
        let Ok(pattern) = Pattern::regex(&whole_word(&spellings)) else { return Vec::new() };
        let is_searched = |file: &File| {
            file.record.written_in.is_some() && (ignores_case || file.record.language() != own.language())
        };
        let mut sites = Vec::new();
        for lines in self.matching_lines(&pattern, &is_searched).chunk_by(|one, other| one.0.id == other.0.id) {
            let file = lines[0].0;
            let read = if file.record.language() == own.language() { self.lines_read(file, name) } else { Vec::new() };
            for &(_, line, _) in lines.iter().filter(|(_, line, _)| read.binary_search(line).is_err()) {
                let doubt = "it may be named here, in a string or through generated code";
                sites.push(Site::on_line(file, line, doubt.into()));
            }
        }
        sites
    }

    /// In order, the lines of SQL on which `name` is a use or a definition, and those that are comments.
    fn lines_read(self, file: &File, name: &str) -> Vec<u32> {
        let hashed = Name::of(name);
        let text = self.indexer.text(file);
        let comments = (1..).zip(text.lines()).filter(|(_, line)| line.trim_start().starts_with("--"));
        let mut lines: Vec<u32> = comments.map(|(number, _)| number).collect();
        lines.extend(file.links.proven.iter().filter(|link| link.spelled == hashed.key()).map(|link| link.line));
        lines.extend(file.undecided_named(hashed).map(|mention| mention.line));
        lines.extend(file.symbols().iter().filter(|symbol| symbol.is_named(name)).map(|symbol| symbol.name_line));
        lines.sort_unstable();
        lines
    }

    /// A template with a language of its own may be rendered by any other.
    fn undecided_in_templates(self, name: &str, wanted: &Wanted) -> Vec<Site<'a>> {
        let languages = self.indexer.catalog.languages();
        let family = |record: &Record| record.language().map(|language| languages[language].dialect().modules);
        let name = Name::of(name);
        let mut sites = Vec::new();
        for user in self.index.files_in_doubt_of(name) {
            if family(&user.record) != family(wanted.record) && family(&user.record) != Some(Default::default()) {
                continue;
            }
            for mention in user.undecided_named(name) {
                let is_member = matches!(mention.doubt, Doubt::UnknownReceiver | Doubt::NoSuchMember);
                let is_in_markup = user.record.outline.markup.iter().any(|span| span.contains(mention.at));
                if is_in_markup && (!is_member || wanted.is_member || wanted.symbol.kind.is_callable()) {
                    let doubt = Some(explanation(user, HintKind::Template));
                    sites.push(Site { doubt, ..Site::undecided(user, mention) });
                }
            }
        }
        sites
    }

    fn sites_of_hints(self, name: &str, counts: impl Fn(&File, &Hint) -> bool) -> Vec<Site<'a>> {
        let key = Name::of(name).key();
        let mut sites = Vec::new();
        for user in self.index.files_hinting(key) {
            let text = OnceCell::new();
            for hint in user.record.hints.of(key).iter().filter(|hint| counts(user, hint)) {
                if is_string(hint.kind) && self.has_only_bound_strings(user, &text, hint.line, name) {
                    continue;
                }
                for line in self.lines_of(user, hint, name) {
                    sites.push(Site::on_line(user, line, explanation(user, hint.kind)));
                }
            }
        }
        sites
    }

    /// Whether a framework's rules have given a target to each string on the line that holds `name`.
    fn has_only_bound_strings(self, user: &File, text: &OnceCell<(String, Lines)>, line: u32, name: &str) -> bool {
        let key = Name::of(name).key();
        let links = user.links.proven.iter().filter(|link| link.line == line && link.spelled == key && !link.is_guess);
        let linked: Vec<usize> = links.map(|link| link.at as usize).collect();
        if linked.is_empty() {
            return false;
        }
        let (text, lines) = text.get_or_init(|| {
            let text = self.indexer.unmasked_text(user);
            let lines = Lines::new(&text);
            (text, lines)
        });
        let mut in_strings = Vec::new();
        for at in text.match_indices(name).map(|(at, _)| at).filter(|&at| lines.line_of(at as u32) == line) {
            let is_of_path = |c: char| is_word(c) || "-.:#@\\$".contains(c);
            let is_whole = (!text[..at].ends_with(is_word) || text[..at].ends_with("__"))
                && (!text[at + name.len()..].starts_with(is_word) || text[at + name.len()..].starts_with("__"));
            if is_whole && text[..at].trim_end_matches(is_of_path).ends_with(['"', '\'', '`']) {
                in_strings.push(at);
            }
        }
        !in_strings.is_empty() && in_strings.iter().all(|at| linked.contains(at))
    }

    fn may_mean(self, user: &File, hint: &Hint, wanted: &Wanted) -> bool {
        let languages = self.indexer.catalog.languages();
        let family = |language: Option<usize>| language.map(|language| languages[language].dialect().modules);
        let own_family = family(wanted.record.written_in);
        let is_kin = family(user.record.written_in).is_none_or(|family| {
            Some(family) == own_family || family == Default::default() && hints::is_template(user.path())
        });
        // What a parsed script says as plain text is meant for other languages than its own.
        let is_of_text = matches!(hint.kind, HintKind::Script | HintKind::Path(_))
            && user.record.language().is_some()
            && !user.record.is_only_code;
        if is_of_text && is_kin {
            return false;
        }
        let is_kin = is_kin || is_of_text;
        match hint.kind {
            HintKind::Template => true,
            HintKind::TemplateMember => wanted.is_member || wanted.symbol.kind.is_callable(),
            HintKind::PageScript => own_family == family(self.indexer.catalog.language_of_pages()),
            HintKind::Script | HintKind::Misparsed | HintKind::Unread | HintKind::Reflected => is_kin,
            HintKind::String => is_kin && (wanted.is_member || wanted.is_type || knows(user, wanted.file)),
            HintKind::Property => is_kin && wanted.is_member,
            HintKind::AssignedString => is_kin && (wanted.is_member || wanted.is_type),
            HintKind::Path(None) => is_kin && wanted.is_type,
            HintKind::Path(Some(qualifier)) => {
                self.qualifies(qualifier, wanted) || is_kin && self.patches(user, wanted)
            }
        }
    }

    /// Whether a name may stand before the symbol's: its class, its module or package, or a module that imports it.
    fn qualifies(self, qualifier: Key, wanted: &Wanted) -> bool {
        let is_named = |name: &str| Name::of(name).key() == qualifier;
        if wanted.symbol.container().rsplit('.').next().is_some_and(is_named) {
            return true;
        }
        let names_module =
            |path: &str| path.rsplit('/').take(3).filter_map(|name| name.split('.').next()).any(is_named);
        let mut links = self.index.links_to(SymbolRef { file: wanted.file, key: wanted.symbol.key });
        !wanted.is_member && (names_module(&wanted.record.path) || links.any(|(user, _)| names_module(user.path())))
    }

    /// A test may reach a method through a subclass or an instance, as in `patch("shop.views.cart.total")`.
    fn patches(self, user: &File, wanted: &Wanted) -> bool {
        wanted.is_member && user.record.role == naksh_index::Role::Test && user.record.language().is_some()
    }

    /// The source in which `name` could not even be looked for, by path.
    pub fn unsearchable_for(self, name: &str) -> Vec<&'a str> {
        let mut paths: Vec<&str> = self.index.unread_files().map(File::path).collect();
        if !name.is_ascii() {
            paths.extend(self.index.garbled_files().filter(|file| file.record.written_in.is_some()).map(File::path));
            paths.sort_unstable();
        }
        paths
    }

    /// A source file that holds `name` and gave no symbols, and so may define it.
    pub fn unparsed_holder_of(self, name: &str) -> Option<&'a File> {
        let key = Name::of(name).key();
        let is_unread = |file: &&File| file.record.hints.of(key).iter().any(|hint| hint.kind == HintKind::Unread);
        self.index.files_hinting(key).filter(is_unread).find(|file| file.record.is_own_source())
    }

    fn lines_of(self, user: &File, hint: &Hint, name: &str) -> Vec<u32> {
        if hint.kind != HintKind::Unread {
            return vec![hint.line];
        }
        match source::salvage(&self.indexer.root.join(user.path())) {
            Ok(text) => hints::unread_lines(&text, name),
            Err(_) => vec![1],
        }
    }
}

fn is_string(kind: HintKind) -> bool {
    matches!(
        kind,
        HintKind::String | HintKind::AssignedString | HintKind::Reflected | HintKind::Property | HintKind::Path(_)
    )
}

fn knows(user: &File, file: FileId) -> bool {
    user.id == file || user.dependencies.iter().any(|&(target, _)| target == file)
}

pub(crate) fn explanation(user: &File, kind: HintKind) -> String {
    match (kind, &user.record.content) {
        (
            HintKind::String | HintKind::AssignedString | HintKind::Reflected | HintKind::Property | HintKind::Path(_),
            _,
        ) => IN_STRING.into(),
        (HintKind::Template | HintKind::TemplateMember | HintKind::PageScript, _) => "it stands in a template".into(),
        (HintKind::Script, _) => "it stands in a script that is not parsed".into(),
        (HintKind::Misparsed, _) if user.record.is_garbled => "the file is not UTF-8, and may be misread here".into(),
        (HintKind::Misparsed, _) => "the file parsed only in part".into(),
        (HintKind::Unread, Content::Skipped(skip)) => format!("the file is not parsed: it is {skip}"),
        (HintKind::Unread, Content::Unparsed(why)) => format!("the file is not parsed: {why}"),
        (HintKind::Unread, _) => "the file's language is not parsed".into(),
    }
}
