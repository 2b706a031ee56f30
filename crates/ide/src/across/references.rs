//! The uses of a symbol in every workspace.

use naksh_index::{File, Node, is_override};
use naksh_model::{Doubt, FileId, Link, Name, Symbol, SymbolKey, SymbolKind};
use naksh_resolve::packages::Packages;
use naksh_syntax::Lines;
use rustc_hash::FxHashSet;

use super::crossing::{Crossing, Outbound};
use super::{Group, Place};
use crate::candidates::Candidate;
use crate::references::{constructs, with_constructions};
use crate::{References, Site, sorted};

/// No file of any workspace has this id.
const ELSEWHERE: FileId = FileId(u32::MAX);

/// A symbol, and the member that has it.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub member: usize,
    pub file: &'a File,
    pub symbol: &'a Symbol,
}

impl Wanted<'_> {
    fn place(self, key: SymbolKey) -> Place {
        Place { member: self.member, symbol: self.file.reference(key) }
    }
}

impl<'a> Group<'a> {
    /// For each member, its uses of a symbol of `owner`.
    pub fn references(&self, owner: usize, file: &'a File, symbol: &'a Symbol) -> Vec<References<'a>> {
        let wanted = Wanted { member: owner, file, symbol };
        let bases = self.overridden(wanted.place(symbol.key));
        let in_member = |user: usize| {
            let mut found = if user == owner {
                self.view(owner).references(file, symbol)
            } else {
                self.uses_in(user, wanted, &bases)
            };
            // It has seen to its own bases.
            let foreign = bases.iter().filter(|base| (user, base.member) != (owner, owner));
            found.possible.extend(foreign.flat_map(|&base| self.dispatched_in(user, base)));
            let proven: FxHashSet<_> = found.proven.iter().map(|site| (site.file.id, site.line)).collect();
            found.possible.retain(|site| !proven.contains(&(site.file.id, site.line)));
            References { possible: sorted(found.possible), ..found }
        };
        (0..self.members.len()).map(in_member).collect()
    }

    fn uses_in(&self, user: usize, wanted: Wanted<'a>, bases: &[Place]) -> References<'a> {
        let view = self.view(user);
        let name = Name::of(wanted.symbol.name());
        let mut sites = self.request_sites(user, wanted);
        sites.extend(self.undecided_in(user, wanted));
        sites.extend(self.hinted_in(user, wanted));
        let mut ruled_out = 0;
        if let Some(crossing) = self.crossing(user, wanted.member) {
            let links_to = |key| {
                let links = crossing.links_to(wanted.place(key));
                links.filter_map(|it| Some((view.index.file(it.file)?, &it.link, it.doubt.clone())))
            };
            sites.extend(with_constructions(wanted.file, wanted.symbol, links_to));
            let own = wanted.file.symbols().iter().filter(|it| constructs(it, wanted.symbol)).chain([wanted.symbol]);
            let meant: Vec<Place> = own.map(|it| wanted.place(it.key)).chain(bases.iter().copied()).collect();
            let is_meant = |place: Place| meant.contains(&place);
            for file in view.index.files_mentioning(name) {
                ruled_out += crossing.links_of(file).ruled_out(name, |it| crossing.place_of(it).is_some_and(is_meant));
            }
        }
        let (possible, proven) = sites.into_iter().partition(|site| site.doubt.is_some());
        References { proven: sorted(proven), possible, guessed_lines: FxHashSet::default(), ruled_out }
    }

    /// The uses in another member that could not be decided, and that may mean the symbol.
    pub(super) fn undecided_in(&self, user: usize, wanted: Wanted<'a>) -> Vec<Site<'a>> {
        let view = self.view(user);
        let crossing = self.way_from(user, wanted);
        let is_module_loose = crossing.is_some_and(|(crossing, _)| crossing.has_loose_guests);
        let candidate = Candidate::abroad(self.view(wanted.member), wanted.file, wanted.symbol, is_module_loose);
        let name = Name::of(wanted.symbol.name());
        let mut sites = Vec::new();
        let Some((crossing, _)) = crossing else {
            // An import that could not be followed may lead here by a path.
            for file in view.index.files_in_doubt_of(name).filter(|_| wanted.symbol.container().is_empty()) {
                let strays = file.undecided_named(name).filter(|it| it.doubt == Doubt::UnresolvedImport);
                let strays =
                    strays.filter(|it| candidate.may_be_meant(file, it) && self.may_name(user, file, wanted.member));
                sites.extend(strays.map(|it| Site::undecided(file, it)));
            }
            return sites;
        };
        for file in view.index.files_mentioning(name) {
            let named = crossing.links_of(file).undecided.iter().filter(|it| it.name == name);
            sites.extend(named.filter(|it| candidate.may_be_meant(file, it)).map(|it| Site::undecided(file, it)));
        }
        sites
    }

    /// Whether a file of `user`, or one of its manifests, holds a path through the folder of `used`.
    pub(super) fn may_name(&self, user: usize, file: &File, used: usize) -> bool {
        let view = self.view(user);
        let texts =
            || view.index.manifests().filter_map(|it| it.record.manifest.clone()).chain([view.indexer.text(file)]);
        let used = &self.members[used];
        let folders =
            std::iter::once(&used.view.indexer.root).chain(used.checkouts).filter_map(|root| root.file_name());
        folders.map(|name| format!("/{}", name.to_string_lossy())).any(|part| texts().any(|text| text.contains(&part)))
    }

    /// The strings and templates of another member that may name the symbol, and its imports of that name that have
    /// not found the package's files.
    pub(super) fn hinted_in(&self, user: usize, wanted: Wanted<'a>) -> Vec<Site<'a>> {
        let Some((crossing, package)) = self.way_from(user, wanted) else { return Vec::new() };
        let view = self.view(user);
        let mut sites = view.hinted_uses_in(ELSEWHERE, &wanted.file.record, wanted.symbol);
        let name = Name::of(wanted.symbol.name());
        let plain = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
        for file in view.index.files_mentioning(name) {
            let links = crossing.links_of(file);
            let is_of_package =
                |place: u16| links.packages.get(usize::from(place)).is_some_and(|it| plain(it) == plain(package));
            for external in links.external.iter().filter(|it| it.name == name.key() && is_of_package(it.package)) {
                let line = Lines::new(&view.indexer.text(file)).line_of(external.at);
                sites.push(Site::on_line(file, line, Doubt::UnresolvedImport.explanation().to_owned()));
            }
        }
        sites
    }

    /// With the name of the package through which `user` may reach the symbol.
    fn way_from(&self, user: usize, wanted: Wanted) -> Option<(&Crossing, &str)> {
        let crossing = self.crossing(user, wanted.member)?;
        Some((crossing, crossing.way_to(wanted.place(wanted.symbol.key))?))
    }

    fn request_sites(&self, sender: usize, wanted: Wanted) -> Vec<Site<'a>> {
        let server = self.view(wanted.member);
        let node = Node { file: wanted.file, symbol: Some(wanted.symbol) };
        let mut sites = Vec::new();
        if server.index.routes().all.is_empty() {
            return sites;
        }
        for (exchange, _) in server.exchanges_into(self.traffic(sender, wanted.member), node).iter().filter(|it| it.1) {
            sites.extend(server.site_of(exchange, self.view(sender)));
        }
        sites
    }

    /// The methods that `method` overrides or implements, at any remove and in any member.
    pub(super) fn overridden(&self, method: Place) -> Vec<Place> {
        let mut found = vec![method];
        let mut next = 0;
        while let Some(&Place { member, symbol }) = found.get(next) {
            let view = self.view(member);
            let mut bases: Vec<Place> =
                view.overridden(symbol).into_iter().map(|symbol| Place { member, symbol }).collect();
            if view.index.symbol(symbol).is_some_and(|(_, symbol)| symbol.kind == SymbolKind::Method) {
                let links = self.links_leaving(Place { member, symbol });
                bases.extend(links.iter().filter(|it| is_override(it.link.kind)).map(|it| it.target));
            }
            for base in bases {
                found.extend((!found.contains(&base)).then_some(base));
            }
            next += 1;
        }
        found.split_off(1)
    }

    pub(super) fn links_leaving(&self, source: Place) -> Vec<&Outbound> {
        let mut links = Vec::new();
        for used in self.others(source.member) {
            let all = self.crossing(source.member, used).into_iter().flat_map(|it| it.links_from(source.symbol));
            links.extend(all.filter(|outbound| outbound.target.member == used));
        }
        links
    }

    /// The uses of `base` in `user`, each of which may run an override.
    fn dispatched_in(&self, user: usize, base: Place) -> Vec<Site<'a>> {
        let view = self.view(user);
        let Some((_, symbol)) = self.view(base.member).index.symbol(base.symbol) else { return Vec::new() };
        let doubt = Some(format!("it uses {}, which this overrides", symbol.path()));
        let site = |file: &'a File, link: &Link| (link.line > 0).then(|| Site::linked(file, link, doubt.clone()));
        if user == base.member {
            return view.index.links_to(base.symbol).filter_map(|(file, link)| site(file, link)).collect();
        }
        let links = self.crossing(user, base.member).into_iter().flat_map(|crossing| crossing.links_to(base));
        links.filter_map(|outbound| site(view.index.file(outbound.file)?, &outbound.link)).collect()
    }

    /// The members that use the name of a symbol in a language whose packages are not read, so that they may mean it.
    pub fn unlinkable_users(&self, owner: usize, file: &File, name: &str) -> Vec<&'a str> {
        let system = self.view(owner).system(file);
        let may_mean = |user: &usize| {
            let view = self.view(*user);
            let is_unlinked = |file: &File| {
                file.undecided_named(Name::of(name)).next().is_some()
                    || file.links.mentions_of(Name::of(name)).is_some_and(|mentions| mentions.elsewhere > 0)
            };
            view.index.files_mentioning(Name::of(name)).any(|file| view.system(file) == system && is_unlinked(file))
        };
        if Packages::knows(system) {
            return Vec::new();
        }
        self.others(owner).filter(may_mean).map(|user| self.members[user].name).collect()
    }
}
