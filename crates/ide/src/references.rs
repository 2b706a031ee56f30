//! Every use of a symbol's name is one of three things: a proven reference, a possible one, or ruled out.

use naksh_index::{File, Role, is_override};
use naksh_model::{
    FileId, Flags, LinkKind, Name, Symbol, SymbolKey, SymbolKind, SymbolRef, Undecided, Visibility, accessors_of,
    properties_of,
};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::candidates::Candidate;

pub struct Site<'a> {
    pub file: &'a File,
    pub line: u32,
    pub kind: LinkKind,
    pub within: SymbolKey,
    /// Why it is only possible.
    pub doubt: Option<String>,
}

impl<'a> Site<'a> {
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
        possible.extend(self.guessed_otherwise(Name::of(symbol.name()), target));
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

    /// The uses of `target`. A class is also used where its constructors are called.
    pub fn proven_uses(self, file: &'a File, symbol: &Symbol) -> Vec<Site<'a>> {
        let constructors = file
            .symbols()
            .iter()
            .filter(|member| member.parent == symbol.key && member.kind == SymbolKind::Constructor);
        let name = Name::of(symbol.name()).key();
        let constructions = constructors.flat_map(|constructor| self.index.links_to(file.reference(constructor.key)));
        let constructions: Vec<_> = constructions.filter(|(_, link)| link.spelled == name).collect();
        let constructed: FxHashSet<_> = constructions.iter().map(|(file, link)| (file.id, link.line)).collect();
        let own = self.index.links_to(file.reference(symbol.key));
        let own = own.filter(|(file, link)| {
            link.line > 0 && !(link.kind == LinkKind::Type && constructed.contains(&(file.id, link.line)))
        });
        let site = |(file, link): (&'a File, &naksh_model::Link)| Site {
            file,
            line: link.line,
            kind: link.kind,
            within: link.source,
            doubt: None,
        };
        sorted(own.chain(constructions).map(site).collect())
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

    /// The uses of `name` that were only guessed to mean another symbol than `target`.
    fn guessed_otherwise(self, name: Name, target: SymbolRef) -> Vec<Site<'a>> {
        let system = self.index.file(target.file).map(|file| self.system(file));
        let mut sites = Vec::new();
        for file in self.index.files_mentioning(name).filter(|file| Some(self.system(file)) == system) {
            for link in &file.links.proven {
                let is_undecided = || file.undecided_named(name).any(|mention| mention.at == link.at);
                if link.is_guess && link.spelled == name.key() && link.target != target && !is_undecided() {
                    let doubt = Some("a nearer definition fits too, and only the build can tell".to_owned());
                    sites.push(Site { file, line: link.line, kind: link.kind, within: link.source, doubt });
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
        let constructs_it = |member: &Symbol| member.parent == symbol.key && member.kind == SymbolKind::Constructor;
        let is_meant = |other: SymbolRef| {
            other == target
                || overridden.contains(&other)
                || other.file == file.id && file.record.outline.get(other.key).is_some_and(constructs_it)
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
                    sites.push(Site {
                        file: user,
                        line: link.line,
                        kind: link.kind,
                        within: link.source,
                        doubt: doubt.clone(),
                    });
                }
            }
        }
        sorted(sites)
    }

    /// The methods that `method` overrides or implements, at any remove.
    pub(crate) fn overridden(self, method: SymbolRef) -> Vec<SymbolRef> {
        let mut found = vec![method];
        for next in 0.. {
            let Some((current, file)) =
                found.get(next).and_then(|current| Some((current.key, self.index.file(current.file)?)))
            else {
                break;
            };
            for link in file.links.proven.iter().filter(|link| link.source == current && is_override(link.kind)) {
                found.extend((!found.contains(&link.target)).then_some(link.target));
            }
        }
        found.split_off(1)
    }
}

pub fn sorted(mut sites: Vec<Site>) -> Vec<Site> {
    sites.sort_by_key(|site| (site.file.record.role != Role::Source, site.file.path(), site.line, site.kind));
    sites.dedup_by_key(|site| (site.file.id, site.line, site.kind));
    sites
}
