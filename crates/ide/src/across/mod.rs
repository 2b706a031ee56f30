//! Links between workspaces: through a package that one publishes and another imports, and through HTTP.
//!
//! A workspace is resolved again with the files of those packages beside its own, so that the same rules hold as
//! within one. Nothing of it is stored.
//!
//! Invariant: a workspace's files are put beside another's only where a manifest or an import names their package.
//! Where that does not prove which package is meant, all that rests on it is possible.

mod breaks;
mod crossing;
mod edits;
mod impact;
mod offer;
mod references;
mod requests;
mod ties;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

pub use breaks::{Felt, Visit};
pub use crossing::Crossing;
pub use edits::Edits;
pub use impact::{Course, Reached};
use naksh_index::{Draft, File, Result, Traffic};
use naksh_model::SymbolRef;
pub use offer::Offer;
pub use ties::Tie;

use crate::Analysis;

pub struct Member<'a> {
    pub name: &'a str,
    pub view: Analysis<'a>,
    /// The folders of the other work trees and clones that it stands for.
    pub checkouts: &'a [PathBuf],
    pub offer: Arc<Offer>,
}

impl Member<'_> {
    /// Where its file at `path` stands among another workspace's. It sorts after that one's own.
    pub fn guest_path(&self, path: &str) -> String {
        format!("{{{}}}/{path}", self.name)
    }
}

/// A symbol or file of one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub member: usize,
    pub symbol: SymbolRef,
}

/// Does the dear work, and keeps it for the next question.
pub trait Keeper {
    /// Some of a member's files, as guests.
    fn lend(&self, group: &Group, member: usize, files: &[&File]) -> Result<Vec<Arc<Draft>>>;

    /// `None` if it could not be made, which the answer must say.
    fn crossing(&self, group: &Group, user: usize, ties: Vec<Tie>) -> Option<Arc<Crossing>>;
}

/// The workspaces that one question is about. No two of them are the same repository.
pub struct Group<'a> {
    pub members: Vec<Member<'a>>,
    keeper: &'a dyn Keeper,
    /// For each member, the packages that it imports without requiring them.
    undeclared: Vec<OnceCell<Vec<Tie>>>,
    /// By the member that uses, and then by the one that is used.
    crossings: Vec<Vec<OnceCell<Option<Arc<Crossing>>>>>,
    /// By the member that sends, and then by the one that serves.
    traffic: Vec<OnceCell<Vec<Traffic>>>,
}

impl<'a> Group<'a> {
    pub fn new(members: Vec<Member<'a>>, keeper: &'a dyn Keeper) -> Group<'a> {
        fn blank<T>(count: usize) -> Vec<OnceCell<T>> {
            (0..count).map(|_| OnceCell::new()).collect()
        }
        let count = members.len();
        let crossings = (0..count).map(|_| blank(count)).collect();
        Group { members, keeper, undeclared: blank(count), crossings, traffic: blank(count) }
    }

    fn view(&self, member: usize) -> Analysis<'a> {
        self.members[member].view
    }

    fn others(&self, member: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.members.len()).filter(move |&other| other != member)
    }

    /// How `user` resolves, if it takes a package from `used`.
    fn crossing(&self, user: usize, used: usize) -> Option<&Crossing> {
        let make = || {
            let ties = self.ties(user, used);
            if ties.iter().any(|tie| tie.member == used) { self.keeper.crossing(self, user, ties) } else { None }
        };
        self.crossings[user][used].get_or_init(make).as_deref()
    }

    /// The members that take a package from `used`.
    fn users_of(&self, used: usize) -> impl Iterator<Item = (usize, &Crossing)> {
        self.others(used).filter_map(move |user| Some((user, self.crossing(user, used)?)))
    }
}
