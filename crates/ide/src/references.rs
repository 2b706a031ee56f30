//! Every use of a symbol's name is one of three things: a proven reference, a possible one, or ruled out.

use naksh_index::{File, Role};
use naksh_model::{
    FileId, Flags, Link, LinkKind, Name, Symbol, SymbolKey, SymbolKind, SymbolRef, Undecided, Visibility, accessors_of,
    properties_of,
};
use rustc_hash::FxHashSet;

use crate::candidates::Candidate;
use crate::{Analysis, key_around};

pub(crate) const GUESSED_OTHERWISE: &str = "a nearer definition fits too, and only the build can tell";

pub struct Site<'a> {
    pub file: &'a File,
    pub line: u32,
    pub kind: LinkKind,
    pub within: SymbolKey,
    /// Why it is only possible.
    pub doubt: Option<String>,
}

impl<'a> Site<'a> {
    pub(crate) fn linked(file: &'a File, link: &Link, doubt: Option<String>) -> Site<'a> {
        Site { file, line: link.line, kind: link.kind, within: link.source, doubt }
    }

    /// For a place of which only the line is known.
    pub(crate) fn on_line(file: &'a File, line: u32, doubt: String) -> Site<'a> {
        Site { file, line, kind: LinkKind::Read, within: key_around(&file.record.outline, line), doubt: Some(doubt) }
    }

    pub(crate) fn undecided(file: &'a File, mention: &Undecided) -> Site<'a> {
        let doubt = Some(mention.doubt.explanation().to_owned());
        Site { file, line: mention.line, kind: mention.kind, within: mention.source, doubt }
    }
}

pub struct References<'a> {
    pub proven: Vec<Site<'a>>,
    pub possible: Vec<Site<'a>>,
    /// Those of `proven` that rest on a guess.
    pub guessed_lines: FxHashSet<(FileId, u32)>,
    pub ruled_out: usize,
}

impl<'a> Analysis<'a> {
    pub fn references(self, file: &'a File, symbol: &Symbol) -> References<'a> {
        let target = file.reference(symbol.key);
        let mut proven = self.proven_uses(file, symbol);
        let mut possible = self.undecided_uses(file, symbol);
        let (sure, unsure) = self.uses_of_counterparts(file, symbol);
        if !sure.is_empty() {
            proven = sorted(proven.into_iter().chain(sure).collect());
        }
        possible.extend(unsure);
        for site in self.request_sites(naksh_index::Node { file, symbol: Some(symbol) }) {
            if site.doubt.is_some() { possible.push(site) } else { proven.push(site) }
        }
        let proven = sorted(proven);
        possible.extend(self.dispatched_uses(target));
        possible.extend(self.guessed_otherwise(file, symbol));
        let proven_lines: FxHashSet<_> = proven.iter().map(|site| (site.file.id, site.line)).collect();
        possible.retain(|site| !proven_lines.contains(&(site.file.id, site.line)));
        let guesses = self.index.links_to(target).filter(|(_, link)| link.is_guess);
        References {
            proven,
            possible: sorted(possible),
            guessed_lines: guesses.map(|(file, link)| (file.id, link.line)).collect(),
            ruled_out: self.ruled_out(file, symbol),
        }
    }

    pub fn proven_uses(self, file: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        let links_to = |key| self.index.links_to(file.reference(key));
        sorted(with_constructions(file, symbol, |key| links_to(key).map(|(user, link)| (user, link, None))))
    }

    /// The uses of the name that could not be decided, and that may mean the symbol.
    pub fn undecided_uses(self, file: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        let candidate = Candidate::new(self, file, symbol);
        self.undecided_uses_where(file, symbol, |user, mention| candidate.may_be_meant(user, mention))
    }

    /// The same whatever their arguments, for a symbol whose parameters may have changed.
    pub fn undecided_uses_in_reach(self, file: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        let candidate = Candidate::new(self, file, symbol);
        self.undecided_uses_where(file, symbol, |user, mention| candidate.is_in_reach(user, mention))
    }

    fn undecided_uses_where(
        self,
        file: &File,
        symbol: &Symbol,
        counts: impl Fn(&File, &Undecided) -> bool,
    ) -> Vec<Site<'a>> {
        let mut sites = self.sites_in_doubt(symbol.name(), &counts);
        if let Some(class) = symbol.container().rsplit('.').next().filter(|_| symbol.kind == SymbolKind::Constructor) {
            sites.extend(self.sites_in_doubt(class, |user, it| it.kind == LinkKind::Call && counts(user, it)));
        }
        sites.extend(self.undecided_in_other_languages(file, symbol));
        sites.extend(self.hinted_uses(file, symbol));
        sites
    }

    /// Those that spell a property as its accessor, or an accessor as its property.
    pub(crate) fn undecided_in_other_languages(self, file: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        if !self.language(file).is_some_and(|language| language.conventions().has_accessors) {
            return Vec::new();
        }
        let is_property = symbol.kind.is_data() || symbol.flags.contains(Flags::GETTER);
        let mut names = if is_property { accessors_of(symbol.name()).into() } else { properties_of(symbol.name()) };
        names.retain(|name| name != symbol.name() && symbol.visibility != Visibility::Private);
        let counts = |user: &File, mention: &Undecided| {
            self.system(user) == self.system(file)
                && user.record.language() != file.record.language()
                && (mention.kind == LinkKind::Call) == is_property
                && self.language(user).is_some_and(|language| !language.dialect().counterparts.is_empty())
        };
        names.iter().flat_map(|name| self.sites_in_doubt(name, counts)).collect()
    }

    fn sites_in_doubt(self, name: &str, counts: impl Fn(&File, &Undecided) -> bool) -> Vec<Site<'a>> {
        let name = Name::of(name);
        let mut sites = Vec::new();
        for user in self.index.files_in_doubt_of(name) {
            let mentions = user.undecided_named(name).filter(|mention| counts(user, mention));
            sites.extend(mentions.map(|mention| Site::undecided(user, mention)));
        }
        sites
    }

    /// The uses of the symbol's name that were only guessed to mean another.
    pub fn guessed_otherwise(self, home: &File, symbol: &Symbol) -> Vec<Site<'a>> {
        let name = Name::of(symbol.name());
        let target = home.reference(symbol.key);
        let mut sites = Vec::new();
        for file in self.index.files_mentioning(name).filter(|file| self.system(file) == self.system(home)) {
            for link in &file.links.proven {
                let is_undecided = || file.undecided_named(name).any(|mention| mention.at == link.at);
                if link.is_guess && link.spelled == name.key() && link.target != target && !is_undecided() {
                    sites.push(Site::linked(file, link, Some(GUESSED_OTHERWISE.to_owned())));
                }
            }
        }
        sites
    }

    /// How many uses of the symbol's name were shown to mean something else.
    fn ruled_out(self, file: &File, symbol: &Symbol) -> usize {
        let name = Name::of(symbol.name());
        let target = file.reference(symbol.key);
        let mut overridden = self.overridden(target);
        overridden.extend(self.counterparts(file, symbol).iter().map(|(file, other)| file.reference(other.key)));
        let is_meant = |other: SymbolRef| {
            other == target
                || overridden.contains(&other)
                || other.file == file.id && file.record.outline.get(other.key).is_some_and(|it| constructs(it, symbol))
        };
        let candidate = Candidate::new(self, file, symbol);
        let count = |user: &File| {
            let cannot_be = user.undecided_named(name).filter(|mention| !candidate.may_be_meant(user, mention));
            user.links.ruled_out(name, is_meant) + cannot_be.count()
        };
        self.index.files_mentioning(name).map(count).sum()
    }

    /// The uses of the methods that `method` overrides, which may run it.
    pub fn dispatched_uses(self, method: SymbolRef) -> Vec<Site<'a>> {
        let mut sites = Vec::new();
        let Some((file, symbol)) = self.index.symbol(method) else { return sites };
        let candidate = Candidate::new(self, file, symbol);
        for (file, base) in self.overridden(method).into_iter().filter_map(|base| self.index.symbol(base)) {
            let doubt = Some(format!("it uses {}, which this overrides", base.path()));
            for (user, link) in self.index.links_to(file.reference(base.key)) {
                if link.line > 0 && candidate.may_be_run_by(user, link) {
                    sites.push(Site::linked(user, link, doubt.clone()));
                }
            }
        }
        sorted(sites)
    }
}

pub(crate) fn constructs(member: &Symbol, class: &Symbol) -> bool {
    member.parent == class.key && member.kind == SymbolKind::Constructor
}

/// The uses of a symbol of `file`. A class is also used where its constructors are called by its name.
///
/// `links_to` gives the links to any symbol of that file, each with its own file and its doubt.
pub(crate) fn with_constructions<'a, 'l, Links: Iterator<Item = (&'a File, &'l Link, Option<String>)>>(
    file: &File,
    symbol: &Symbol,
    links_to: impl Fn(SymbolKey) -> Links,
) -> Vec<Site<'a>> {
    let name = Name::of(symbol.name()).key();
    let constructors = file.symbols().iter().filter(|member| constructs(member, symbol));
    let constructions = constructors.flat_map(|constructor| links_to(constructor.key));
    let constructions: Vec<_> = constructions.filter(|(_, link, _)| link.spelled == name).collect();
    let constructed: FxHashSet<_> = constructions.iter().map(|(user, link, _)| (user.id, link.line)).collect();
    let own = links_to(symbol.key)
        .filter(|(user, link, _)| link.kind != LinkKind::Type || !constructed.contains(&(user.id, link.line)));
    let written = own.chain(constructions).filter(|(_, link, _)| link.line > 0);
    written.map(|(user, link, doubt)| Site::linked(user, link, doubt)).collect()
}

pub fn sorted(mut sites: Vec<Site>) -> Vec<Site> {
    sites.sort_by_key(|site| (site.file.record.role != Role::Source, site.file.path(), site.line, site.kind));
    sites.dedup_by_key(|site| (site.file.id, site.line, site.kind));
    sites
}
