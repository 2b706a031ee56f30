//! Keeps what is dear to work out between workspaces, for as long as the indexes that it rests on stay as they are.

use std::sync::Arc;

use naksh_ide::across::{Crossing, Group, Keeper, Offer, Tie};
use naksh_index::{Draft, Drafts, File, Snapshot};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Spanning;
use crate::Result;

/// A workspace has more than one only where several others publish a package of one name.
const MOST_CROSSINGS: usize = 3;

/// The epoch and the generation of an index.
type Stamp = (i64, i64);
/// The ties, and the name and state of the workspace itself and of each that they lead to.
type Grounds = (Vec<Tie>, Vec<(String, Stamp)>);

#[derive(Default)]
pub(crate) struct Kept {
    offer: Option<(Stamp, Arc<Offer>)>,
    /// Its files as the guests of others, by their paths there.
    lent: FxHashMap<Arc<str>, Arc<Draft>>,
    crossings: Vec<(Grounds, Arc<Crossing>)>,
}

fn stamp_of(index: &Snapshot) -> Stamp {
    (index.version.epoch, index.version.generation)
}

impl Spanning<'_> {
    pub(super) fn offer(&self, member: usize) -> Arc<Offer> {
        let part = &self.parts[member];
        let stamp = stamp_of(&part.index);
        if let Some((_, offer)) = part.workspace.kept.lock().offer.as_ref().filter(|(known, _)| *known == stamp) {
            return offer.clone();
        }
        let offer = Arc::new(Offer::read(self.analysis(member), None));
        part.workspace.kept.lock().offer = Some((stamp, offer.clone()));
        offer
    }
}

impl Keeper for Spanning<'_> {
    fn lend(&self, group: &Group, member: usize, files: &[&File]) -> Result<Vec<Arc<Draft>>> {
        let part = &self.parts[member];
        let mut lent = Vec::new();
        let mut missing = Vec::new();
        for &file in files {
            let path = group.members[member].guest_path(file.path());
            let is_current = |draft: &&Arc<Draft>| {
                draft.record.hash == file.record.hash && draft.record.asked_macros == file.record.asked_macros
            };
            match part.workspace.kept.lock().lent.get(path.as_str()).filter(is_current) {
                Some(draft) => lent.push(draft.clone()),
                None => missing.push((file.id, path)),
            }
        }
        if !missing.is_empty() {
            let index = &*part.index;
            let fresh: Vec<Arc<Draft>> = self.in_sandbox(member, |sandbox| {
                let unchanged = Drafts::default();
                let lend = |(id, path): &(_, String)| sandbox.lend(index, &unchanged, *id, path, String::new());
                Ok(missing.par_iter().filter_map(lend).collect())
            })?;
            part.workspace.kept.lock().lent.extend(fresh.iter().map(|it| (it.record.path.clone(), it.clone())));
            lent.extend(fresh);
        }
        Ok(lent)
    }

    fn crossing(&self, group: &Group, user: usize, ties: Vec<Tie>) -> Option<Arc<Crossing>> {
        let members = std::iter::once(user).chain(ties.iter().map(|tie| tie.member));
        let states = members.map(|member| (self.parts[member].name.to_owned(), stamp_of(&self.parts[member].index)));
        let grounds: Grounds = (ties.clone(), states.collect());
        let kept = &self.parts[user].workspace.kept;
        if let Some((_, crossing)) = kept.lock().crossings.iter().find(|(known, _)| *known == grounds) {
            return Some(crossing.clone());
        }
        let cross = |guests| self.in_sandbox(user, |sandbox| Ok(group.cross(user, &ties, &guests, sandbox)));
        let crossing = match group.guests(&ties).and_then(cross) {
            Ok(crossing) => Arc::new(crossing),
            Err(error) => {
                self.note_unread(user, error.to_string());
                return None;
            }
        };
        let crossings = &mut kept.lock().crossings;
        crossings.retain(|((known, _), _)| *known != ties);
        crossings.insert(0, (grounds, crossing.clone()));
        crossings.truncate(MOST_CROSSINGS);
        Some(crossing)
    }
}
