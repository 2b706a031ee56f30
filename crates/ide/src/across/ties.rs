//! Which packages of other workspaces a workspace uses, and how sure that is.

use std::path::{Component, Path, PathBuf};

use naksh_resolve::packages::{Package, Requirement, Source};
use naksh_resolve::paths;
use naksh_search::Pattern;

use super::Group;
use super::offer::system_of;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tie {
    pub member: usize,
    /// Its place among those that the member publishes.
    pub(super) package: usize,
    /// The name by which code imports it, if that is not its own.
    pub(super) alias: Option<String>,
    /// Why another package may be the one that is used.
    pub(super) doubt: Option<String>,
    /// A manifest requires it.
    pub(super) is_declared: bool,
}

impl Group<'_> {
    pub(super) fn package(&self, tie: &Tie) -> &Package {
        &self.members[tie.member].offer.packages.published[tie.package]
    }

    /// All that `user` takes from others, at any remove. Of several packages that have one name only one can stand
    /// beside it, which is that of `favoured` if it has one.
    pub(super) fn ties(&self, user: usize, favoured: usize) -> Vec<Tie> {
        let mut ties: Vec<Tie> = Vec::new();
        let take = |ties: &mut Vec<Tie>, owner: usize, requirement: &Requirement, doubt: Option<&String>| {
            let (chosen, rivals) = self.meet(owner, requirement, favoured);
            if let Some(mut tie) = chosen.filter(|tie| tie.member != user) {
                tie.doubt = tie.doubt.or(doubt.cloned());
                add(ties, tie);
            }
            rivals
        };
        let mut rivals = Vec::new();
        for requirement in &self.members[user].offer.packages.required {
            rivals.extend(take(&mut ties, user, requirement, None));
        }
        let mut undeclared = self.undeclared(user).to_vec();
        undeclared.sort_by_key(|tie| tie.member == favoured);
        let mut next = 0;
        loop {
            while let Some(tie) = ties.get(next).cloned() {
                let package = self.package(&tie);
                let inner = paths::join(&package.folder, "_");
                for requirement in &self.members[tie.member].offer.packages.required {
                    if requirement.system == package.system
                        && paths::ancestors(&inner).any(|it| it == requirement.folder)
                    {
                        rivals.extend(take(&mut ties, tie.member, requirement, tie.doubt.as_ref()));
                    }
                }
                next += 1;
            }
            let Some(tie) = undeclared.pop() else { return ties };
            let package = self.package(&tie);
            let is_taken = |other: &Tie| {
                (other.member, other.package) == (tie.member, tie.package)
                    || self.package(other).system == package.system && self.package(other).is_named(&package.name)
            };
            if !ties.iter().chain(&rivals).any(is_taken) {
                ties.push(tie);
            }
        }
    }

    fn all_packages(&self) -> impl Iterator<Item = Tie> {
        let counts = self.members.iter().map(|member| member.offer.packages.published.len()).enumerate();
        counts.flat_map(|(member, count)| {
            (0..count).map(move |package| Tie { member, package, alias: None, doubt: None, is_declared: true })
        })
    }

    /// The package that a requirement of `owner` means, and the others of its name.
    fn meet(&self, owner: usize, requirement: &Requirement, favoured: usize) -> (Option<Tie>, Vec<Tie>) {
        let of_system = || self.all_packages().filter(|tie| self.package(tie).system == requirement.system);
        let mut named: Vec<Tie> = of_system().filter(|tie| self.package(tie).is_named(&requirement.name)).collect();
        named.sort_by_key(|tie| (tie.member, self.package(tie).folder.len()));
        named.dedup_by_key(|tie| tie.member);
        let at_path = self.folder_of(owner, requirement).and_then(|at| of_system().find(|tie| self.lies_at(tie, &at)));
        let chosen = at_path.or_else(|| named.iter().find(|tie| tie.member == owner).cloned()).or_else(|| {
            let judged = |tie: &Tie| Tie { doubt: self.doubt_of(owner, requirement, tie), ..tie.clone() };
            let mut fitting: Vec<Tie> = named.iter().map(judged).collect();
            if fitting.iter().any(|tie| tie.doubt.is_none()) {
                fitting.retain(|tie| tie.doubt.is_none());
            }
            let mut tie = fitting.iter().find(|tie| tie.member == favoured).or(fitting.first())?.clone();
            if fitting.len() > 1 {
                let names: Vec<&str> = fitting.iter().map(|tie| self.members[tie.member].name).collect();
                tie.doubt = Some(format!("{} each publish {}", names.join(" and "), requirement.name));
            }
            Some(tie)
        });
        let with_alias = |tie: Tie| {
            let alias = requirement.alias.clone().filter(|alias| *alias != self.package(&tie).name);
            Tie { alias, ..tie }
        };
        (chosen.map(with_alias), named)
    }

    /// Why a package of the right name may not be the one that is required.
    fn doubt_of(&self, owner: usize, requirement: &Requirement, tie: &Tie) -> Option<String> {
        let package = self.package(tie);
        let user = self.members[owner].name;
        let used = self.members[tie.member].name;
        let name = &package.name;
        match &requirement.source {
            Source::Path(path) => Some(format!("{user} takes {name} from {path}, which is not where {used} has it")),
            Source::Registry(_) if package.is_private => {
                Some(format!("{user} takes {name} from a registry, and that of {used} is not published"))
            }
            Source::Registry(wanted) if package.is_other_major_than(wanted) => {
                Some(format!("{user} asks for {name} {wanted}, and {used} is at {}", package.version))
            }
            _ => None,
        }
    }

    fn folder_of(&self, owner: usize, requirement: &Requirement) -> Option<Vec<PathBuf>> {
        let Source::Path(path) = &requirement.source else { return None };
        let from = |root: &Path| real(&root.join(&requirement.folder).join(path));
        Some(self.roots_of(owner).map(from).collect())
    }

    fn roots_of(&self, member: usize) -> impl Iterator<Item = &Path> {
        let member = &self.members[member];
        std::iter::once(&member.view.indexer.root).chain(member.checkouts).map(PathBuf::as_path)
    }

    fn lies_at(&self, tie: &Tie, folders: &[PathBuf]) -> bool {
        self.roots_of(tie.member).any(|root| folders.contains(&root.join(&self.package(tie).folder)))
    }

    /// The packages of others that the code of `user` imports, whatever its manifests say.
    fn undeclared(&self, user: usize) -> &[Tie] {
        self.undeclared[user].get_or_init(|| {
            let member = &self.members[user];
            let view = member.view;
            let mut ties = Vec::new();
            for tie in self.all_packages().filter(|tie| tie.member != user) {
                let package = self.package(&tie);
                let is_spelled = |spelling: &String| {
                    let Ok(pattern) = Pattern::literal(spelling.trim_end()) else { return false };
                    let mut files = view.index.files_that_may_match(&pattern);
                    member.offer.spellings.iter().all(|own| own.binary_search(spelling).is_err())
                        && files.any(|file| {
                            system_of(view, &file.record) == Some(package.system)
                                && view.indexer.text(file).contains(spelling.as_str())
                        })
                };
                if self.members[tie.member].offer.spellings[tie.package].iter().any(is_spelled) {
                    let name = if package.name.is_empty() { self.members[tie.member].name } else { &package.name };
                    let doubt = format!("no manifest of {} requires {name}", member.name);
                    let doubt = (!package.is_imported_by_address()).then_some(doubt);
                    ties.push(Tie { doubt, is_declared: false, ..tie });
                }
            }
            ties
        })
    }
}

/// One requirement that proves a tie is enough.
fn add(ties: &mut Vec<Tie>, tie: Tie) {
    let is_same =
        |other: &&mut Tie| (other.member, other.package, &other.alias) == (tie.member, tie.package, &tie.alias);
    match ties.iter_mut().find(is_same) {
        Some(known) if tie.doubt.is_none() => known.doubt = None,
        Some(_) => {}
        None => ties.push(tie),
    }
}

/// With its links followed if it exists, and else without its `..`.
fn real(path: &Path) -> PathBuf {
    naksh_vfs::paths::real(path).unwrap_or_else(|_| {
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    })
}
