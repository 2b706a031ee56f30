//! One pass down the tree.
//!
//! Invariant: it follows no link, so nothing that it lists lies outside the root.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::rules::{Rules, Verdict};
use super::stamp::{UNSETTLED, has_other_names, stamp};
use super::{Entry, Listing, NEVER_ENTERED, Scope, Walker, is_within, link_target};
use crate::source::{self, Skip};

/// What marks a folder of installed Python packages.
pub const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// `python -m venv .` puts an environment beside a project's own files, of which these tell.
pub const PROJECT_MARKS: [&str; 4] = ["pyproject.toml", "setup.py", "manage.py", "requirements.txt"];

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Everything,
    Within(&'a Scope),
    /// Just these files, which git tracks although a rule leaves them out.
    Tracked(&'a Scope),
}

pub struct Descent<'a> {
    walker: &'a Walker,
    wanted: Wanted<'a>,
    listing: Mutex<Listing>,
}

impl<'a> Descent<'a> {
    pub fn run(walker: &'a Walker, wanted: Wanted<'a>) -> Listing {
        let descent = Descent { walker, wanted, listing: Mutex::default() };
        descent.folder("", &walker.rule_files.for_root(), false);
        descent.listing.into_inner()
    }

    /// `is_hidden` says that `.mcpignore` names the folder or one above it.
    fn folder(&self, path: &str, outer_rules: &Rules, is_hidden: bool) {
        let folder = self.walker.root.join(path);
        if let Some(queue) = &self.walker.queue {
            queue.watch_folder(&folder, path);
        }
        let chosen = self.chosen_names(path);
        let is_whole = chosen.is_none();
        let names = match chosen.map_or_else(|| all_names(&folder), Ok) {
            Ok(names) => names,
            Err(error) => return self.fail(path, &error),
        };
        let holds = |name: &str| match is_whole {
            true => names.iter().any(|own| own == name),
            false => folder.join(name).symlink_metadata().is_ok(),
        };
        let mut rules = outer_rules.clone();
        if !path.is_empty() {
            if holds(".git") && !is_submodule(&self.walker.root, &folder) {
                return self.skip(path, 1, Skip::Repository);
            }
            let is_environment = ENVIRONMENT_MARKS.into_iter().any(holds) && !PROJECT_MARKS.into_iter().any(holds);
            if is_environment || is_site_packages(path) {
                return self.skip(path, 1, Skip::Environment);
            }
            self.walker.rule_files.add_folder(&mut rules, &folder, holds);
        }
        self.listing.lock().folders.push(path.to_owned());
        let visit = |name: &OsString| self.entry(path, name, &rules, is_hidden);
        match self.wanted {
            Wanted::Everything => names.par_iter().for_each(visit),
            _ => names.iter().for_each(visit),
        }
    }

    /// The entries of the folder that lead to what is wanted; `None` if all do.
    fn chosen_names(&self, path: &str) -> Option<Vec<OsString>> {
        let scope = match self.wanted {
            Wanted::Everything => return None,
            Wanted::Within(scope) if is_within(scope, path) => return None,
            Wanted::Within(scope) | Wanted::Tracked(scope) => scope,
        };
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let below = scope.range(prefix.clone()..).map_while(|wanted| wanted.strip_prefix(&prefix));
        let names: BTreeSet<&str> = below.filter_map(|rest| rest.split('/').next()).collect();
        Some(names.into_iter().filter(|name| !["", ".", ".."].contains(name)).map(OsString::from).collect())
    }

    fn entry(&self, folder: &str, name: &OsString, rules: &Rules, mut is_hidden: bool) {
        if NEVER_ENTERED.iter().any(|never| name == never) {
            return;
        }
        let separator = if folder.is_empty() { "" } else { "/" };
        let path = format!("{folder}{separator}{}", name.to_string_lossy());
        let absolute = self.walker.root.join(folder).join(name);
        let found = fs::symlink_metadata(&absolute);
        let is_tracked = matches!(self.wanted, Wanted::Tracked(_));
        match rules.judge(&absolute, found.as_ref().is_ok_and(Metadata::is_dir)) {
            Verdict::Kept => {}
            Verdict::IgnoredByGit(_) if is_tracked => {}
            Verdict::HiddenFromAgent(_) if is_tracked => is_hidden = true,
            Verdict::IgnoredByGit(_) | Verdict::HiddenFromAgent(_) => return,
        }
        if is_hidden && !found.as_ref().is_ok_and(|found| found.is_dir() || self.is_source_file(&path, found)) {
            return;
        }
        match found {
            Err(error) => self.fail(&path, &error),
            Ok(_) if name.to_str().is_none() => self.skip(&path, 1, Skip::Unnameable),
            Ok(found) if found.is_dir() => self.folder(&path, rules, is_hidden),
            Ok(found) => self.file(path, &absolute, found, is_hidden),
        }
    }

    fn is_source_file(&self, path: &str, found: &Metadata) -> bool {
        found.is_file() && (self.walker.is_source)(path)
    }

    fn file(&self, path: String, absolute: &Path, mut found: Metadata, is_hidden: bool) {
        if let Some(queue) = self.walker.queue.as_ref().filter(|_| found.is_file()) {
            let is_shared = has_other_names(&found);
            let is_worth_watching = is_shared || queue.has_spare_watches() && (self.walker.is_source)(&path);
            // A write between the first look and the watch must show in the stamp.
            if is_worth_watching && queue.watch_file(absolute, &path) {
                found = fs::symlink_metadata(absolute).unwrap_or(found);
                self.listing.lock().has_new_shared_files |= is_shared;
            }
        }
        let skip = if found.is_symlink() {
            Some(link_target(&self.walker.root, absolute).map_or(Skip::LinkOutside, Skip::LinkInside))
        } else if is_hidden {
            Some(Skip::Ignored)
        } else {
            (!found.is_file()).then_some(Skip::Special)
        };
        // What is made of the file depends on why it is skipped, which may change while the file does not.
        let stamp = match (stamp(&found), &skip) {
            (UNSETTLED, _) => UNSETTLED,
            (stamp, None) => stamp,
            (stamp, Some(skip)) => xxhash_rust::xxh3::xxh3_64_with_seed(format!("{skip:?}").as_bytes(), stamp) | 1,
        };
        self.listing.lock().entries.push(Entry { path, stamp, size: found.len(), skip });
    }

    fn fail(&self, path: &str, error: &io::Error) {
        if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
            return;
        }
        let skip = Skip::from(io::Error::from(error.kind()));
        self.skip(path, if skip.may_pass() { UNSETTLED } else { 1 }, skip);
    }

    fn skip(&self, path: &str, stamp: u64, skip: Skip) {
        self.listing.lock().entries.push(Entry { path: path.to_owned(), stamp, size: 0, skip: Some(skip) });
    }
}

fn all_names(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}

fn is_site_packages(path: &str) -> bool {
    let mut folders = path.rsplit('/');
    folders.next() == Some("site-packages") && folders.take(2).any(|above| above.eq_ignore_ascii_case("lib"))
}

fn is_submodule(root: &Path, folder: &Path) -> bool {
    folder.ancestors().skip(1).take_while(|parent| parent.starts_with(root)).any(|parent| {
        let file = parent.join(".gitmodules");
        let registered = if file.is_symlink() { None } else { source::read_if_there(&file) }.unwrap_or_default();
        let mut settings = registered.lines().filter_map(|line| line.split_once('='));
        settings.any(|(key, value)| key.trim() == "path" && parent.join(value.trim().trim_matches('"')) == folder)
    })
}
