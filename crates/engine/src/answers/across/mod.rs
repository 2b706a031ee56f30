//! The questions that span workspaces. Each workspace's part is worded as its own answer would be, and they are merged.
//!
//! Invariant: a workspace that could not be read is named under `not_read`, and the answer then gives no all-clear.

mod changes;
mod impact;
mod keeper;
mod locate;
mod merge;
mod references;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use keeper::Kept;
use naksh_api::Page;
use naksh_api::requests::Request;
use naksh_ide::Analysis;
use naksh_ide::across::{Group, Member, Offer};
use naksh_index::{Sandbox, Snapshot};
use naksh_insight::Pinned;
use naksh_store::catch_failed_read;
use naksh_sync::Cancel;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Answer, Call, Footnotes, Reply, View, parse, warn_of_lag};
use crate::{Error, Result, Workspace};

/// How often a question is answered again because an index has moved on meanwhile.
const RETRIES: usize = 2;
/// The size of a later page, where the caller gives none.
const USUAL_LIMIT: usize = 30;

/// The workspaces that one question is about. No two of them are checkouts of one repository.
#[derive(Clone, Default)]
pub struct Workspaces {
    named: Vec<Named>,
    /// Why each could not be opened, by its name.
    unread: BTreeMap<String, String>,
}

#[derive(Clone)]
struct Named {
    name: String,
    workspace: Arc<Workspace>,
    checkouts: Vec<PathBuf>,
}

/// One workspace, as one attempt at an answer sees it.
struct Part<'a> {
    name: &'a str,
    workspace: &'a Workspace,
    checkouts: &'a [PathBuf],
    index: Arc<Snapshot>,
    pinned: Pinned,
}

/// One attempt at an answer.
struct Spanning<'a> {
    parts: Vec<Part<'a>>,
    page: Page,
    cancel: &'a Cancel,
    unread: Mutex<BTreeMap<String, String>>,
}

impl Workspaces {
    /// `checkouts` are the folders of the other work trees and clones that it stands for.
    pub fn add(&mut self, name: String, workspace: Arc<Workspace>, checkouts: Vec<PathBuf>) {
        self.named.push(Named { name, workspace, checkouts });
    }

    pub fn add_unread(&mut self, name: String, reason: String) {
        self.unread.insert(name, reason);
    }

    pub fn ask(&self, question: &str, arguments: &Value, cancel: &Cancel) -> Result<Answer> {
        let mut attempts = 0..self.named.len();
        loop {
            // An index that has shown damage fails this, and is built anew.
            self.named.iter().try_for_each(|it| it.workspace.repairing_if_damaged(cancel, || Ok(())))?;
            match catch_failed_read(|| self.answer(question, arguments, cancel)) {
                Err(_) if attempts.next().is_some() => {}
                answer => return answer?,
            }
        }
    }

    fn answer(&self, question: &str, arguments: &Value, cancel: &Cancel) -> Result<Answer> {
        let request: Request = parse(&json!({"question": question, "arguments": arguments}))?;
        if let Some((name, reason)) = self.unread.first_key_value().filter(|_| self.named.is_empty()) {
            return Err(Error::new(format!("No workspace could be read, such as {name}."), reason));
        }
        let page: Page = parse(arguments)?;
        let page = Page { limit: page.limit.or((page.offset > 0).then_some(USUAL_LIMIT)), ..page };
        let mut retries = RETRIES;
        loop {
            let spanning = Spanning { parts: self.parts(), page, cancel, unread: Mutex::new(self.unread.clone()) };
            let answer = match &request {
                Request::FindReferences(arguments) => references::answer(&spanning, arguments),
                Request::Impact(arguments) => impact::answer(&spanning, arguments),
                Request::DetectChanges(arguments) => changes::answer(&spanning, arguments),
                _ => Err(Error::new(format!("{question} does not span workspaces."), "Name one workspace.")),
            };
            cancel.check()?;
            if retries == 0 || spanning.parts.iter().all(|it| it.workspace.snapshot().version == it.index.version) {
                return answer.map(|answer| spanning.naming_unread(answer));
            }
            retries -= 1;
        }
    }

    /// Leaves out a workspace whose files are all in another's index too.
    fn parts(&self) -> Vec<Part<'_>> {
        let holds = |outer: &Named, inner: &Named| {
            let below = naksh_vfs::paths::below(&outer.workspace.root, &inner.workspace.root);
            let index = outer.workspace.snapshot();
            below.is_some_and(|path| !path.is_empty() && index.files_under(&path).any(|file| file.record.is_indexed()))
        };
        let outermost = self.named.iter().filter(|inner| !self.named.iter().any(|outer| holds(outer, inner)));
        let mut parts = Vec::new();
        for Named { name, workspace, checkouts } in outermost {
            parts.push(Part { name, workspace, checkouts, index: workspace.snapshot(), pinned: Pinned::lagging() });
        }
        parts
    }
}

impl Spanning<'_> {
    fn analysis(&self, member: usize) -> Analysis<'_> {
        let part = &self.parts[member];
        Analysis { indexer: part.workspace, index: &part.index, cancel: self.cancel }
    }

    fn member(&self, member: usize, offer: Arc<Offer>) -> Member<'_> {
        let Part { name, checkouts, .. } = self.parts[member];
        Member { name, view: self.analysis(member), checkouts, offer }
    }

    fn group(&self) -> Group<'_> {
        self.group_of((0..self.parts.len()).map(|member| self.member(member, self.offer(member))).collect())
    }

    fn group_of<'s>(&'s self, members: Vec<Member<'s>>) -> Group<'s> {
        for (place, member) in members.iter().enumerate() {
            if let Some(path) = member.offer.packages.unreadable.first() {
                self.note_unread(
                    place,
                    format!("{path} does not parse, so what it publishes or requires is not known."),
                );
            }
            if member.view.index.version.is_unfinished {
                self.note_unread(place, "Its index is not finished.".into());
            }
        }
        Group::new(members, self)
    }

    /// A part holds all that may come before the end of the page.
    fn call(&self, member: usize) -> Call<'_> {
        let Part { workspace, pinned, .. } = &self.parts[member];
        let page = Page { limit: self.page.limit.map(|limit| limit + self.page.offset), offset: 0 };
        Call { workspace, page, pinned, cancel: self.cancel, rests_on_links: true }
    }

    /// Words one workspace's part of the answer.
    fn word<T: serde::Serialize>(&self, member: usize, word: impl FnOnce(View) -> T) -> Result<Answer> {
        let part = &self.parts[member];
        let mut answer = self.call(member).answer(&part.index, |view| Ok(Reply::Fields(word(view))))?;
        let footnotes = Footnotes::default();
        warn_of_lag(&part.pinned, &footnotes);
        footnotes.add_to(&mut answer);
        Ok(answer)
    }

    /// It fails if the index is no longer the one that this attempt began with.
    fn in_sandbox<T>(&self, member: usize, work: impl Fn(&mut Sandbox) -> Result<T>) -> Result<T> {
        let Part { workspace, index, .. } = &self.parts[member];
        let work = |now: &Snapshot, sandbox: &mut Sandbox| {
            if now.version != index.version {
                return Err(Error::new("It changed while it was being read.", "Ask again."));
            }
            work(sandbox)
        };
        workspace.repairing_if_damaged(self.cancel, || workspace.in_sandbox(self.cancel, work))
    }

    fn note_unread(&self, member: usize, reason: String) {
        self.unread.lock().entry(self.parts[member].name.to_owned()).or_insert(reason);
    }

    fn has_unread(&self) -> bool {
        !self.unread.lock().is_empty()
    }

    fn naming_unread(&self, mut answer: Answer) -> Answer {
        let unread = self.unread.lock();
        if !unread.is_empty() {
            let rows = unread.iter().map(|(name, reason)| json!({"workspace": name, "reason": reason}));
            answer.fields.insert("not_read".into(), rows.collect());
            let names: Vec<&str> = unread.keys().map(String::as_str).collect();
            warn(&mut answer, &format!("{} could not be read in full, so this may be incomplete.", names.join(", ")));
        }
        answer
    }
}

fn warn(answer: &mut Answer, warning: &str) {
    let footnotes = Footnotes::default();
    footnotes.warn(warning);
    footnotes.add_to(answer);
}

/// Warns of the workspaces that may use a symbol in a way that is not followed, and says whether there are any.
fn warn_of_unlinkable(answer: &mut Answer, users: &[&str]) -> bool {
    if !users.is_empty() {
        warn(answer, &format!("{} may use it too: this language is not linked across workspaces.", users.join(", ")));
    }
    !users.is_empty()
}
