//! The ignore rules that hold in a folder.
//!
//! The `ignore` crate's own walker opens any file of the right name, be it a link to a device or to a secret. Here
//! only a plain file inside the workspace is read.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::source;

pub const AGENT_RULES: &str = ".mcpignore";
pub const GIT_RULES: &str = ".gitignore";

/// Outermost first.
#[derive(Clone, Default)]
pub struct Rules {
    agent: Vec<Arc<Gitignore>>,
    git: Vec<Arc<Gitignore>>,
}

pub enum Verdict<'r> {
    Kept,
    HiddenFromAgent(&'r Glob),
    IgnoredByGit(&'r Glob),
}

/// Reads rule files, and compiles each text once.
#[derive(Default)]
pub struct RuleFiles {
    root: PathBuf,
    compiled: Mutex<FxHashMap<PathBuf, (String, Arc<Gitignore>)>>,
    /// The user's own rules for all repositories, by the top of each.
    global: Mutex<FxHashMap<PathBuf, Arc<Gitignore>>>,
    problems: Mutex<Vec<String>>,
}

impl Rules {
    /// A `!` line of `.mcpignore` takes in what git ignores.
    pub fn judge(&self, path: &Path, is_folder: bool) -> Verdict<'_> {
        match innermost_match(&self.agent, path, is_folder) {
            Match::Ignore(rule) => return Verdict::HiddenFromAgent(rule),
            Match::Whitelist(_) => return Verdict::Kept,
            Match::None => {}
        }
        match innermost_match(&self.git, path, is_folder) {
            Match::Ignore(rule) => Verdict::IgnoredByGit(rule),
            _ => Verdict::Kept,
        }
    }
}

fn innermost_match<'r>(files: &'r [Arc<Gitignore>], path: &Path, is_folder: bool) -> Match<&'r Glob> {
    let mut matches = files.iter().rev().map(|rules| rules.matched(path, is_folder));
    matches.find(|found| !found.is_none()).unwrap_or(Match::None)
}

/// The rule and where it stands.
pub fn describe(rule: &Glob) -> String {
    format!("`{}` in {}", rule.original(), rule.from().unwrap_or(Path::new("git's settings")).display())
}

impl RuleFiles {
    pub fn new(root: &Path) -> RuleFiles {
        RuleFiles { root: root.to_owned(), ..RuleFiles::default() }
    }

    /// What was wrong with the files that were compiled since the last time.
    pub fn take_problems(&self) -> Vec<String> {
        let mut problems = std::mem::take(&mut *self.problems.lock());
        problems.sort();
        problems.dedup();
        problems
    }

    /// The rules for the root's entries. Those of the folders above it count only inside a repository.
    pub fn for_root(&self) -> Rules {
        let mut folders: Vec<&Path> = self.root.ancestors().collect();
        if !folders.iter().any(|folder| folder.join(".git").exists()) {
            folders.truncate(1);
        }
        let mut rules = Rules::default();
        for folder in folders.into_iter().rev() {
            self.add_folder(&mut rules, folder, |name| folder.join(name).symlink_metadata().is_ok());
        }
        rules
    }

    /// `holds` says whether the folder has an entry of that name.
    pub fn add_folder(&self, rules: &mut Rules, folder: &Path, holds: impl Fn(&str) -> bool) {
        if holds(".git") {
            let compile_global = || Arc::new(GitignoreBuilder::new(folder).build_global().0);
            rules.git = vec![self.global.lock().entry(folder.to_owned()).or_insert_with(compile_global).clone()];
            rules.git.extend(self.read(folder, &common_git_folder(folder).join("info/exclude")));
        }
        for (name, files) in [(GIT_RULES, &mut rules.git), (AGENT_RULES, &mut rules.agent)] {
            if holds(name) {
                files.extend(self.read(folder, &folder.join(name)));
            }
        }
    }

    fn read(&self, folder: &Path, file: &Path) -> Option<Arc<Gitignore>> {
        let note = |problem: String| self.problems.lock().push(format!("{}: {problem}", file.display()));
        if fs::symlink_metadata(file).ok()?.is_symlink() && !self.may_follow(file) {
            note("it is a link that leads outside the workspace, to a secret or nowhere".into());
            return None;
        }
        let text = source::read_text(file).map_err(|skip| note(format!("it is {skip}"))).ok()?;
        if let Some((_, rules)) = self.compiled.lock().get(file).filter(|(known, _)| *known == text) {
            return Some(rules.clone());
        }
        let mut builder = GitignoreBuilder::new(folder);
        for (line, number) in text.lines().zip(1..) {
            if let Err(error) = builder.add_line(Some(file.to_owned()), line) {
                note(format!("line {number}: {error}"));
            }
        }
        let rules = Arc::new(builder.build().map_err(|error| note(error.to_string())).ok()?);
        self.compiled.lock().insert(file.to_owned(), (text, rules.clone()));
        Some(rules)
    }

    /// Links above the root are the user's own.
    fn may_follow(&self, link: &Path) -> bool {
        let is_plain_target = |target: &str| !source::is_private(target);
        !link.starts_with(&self.root) || super::link_target(&self.root, link).is_some_and(|path| is_plain_target(&path))
    }
}

/// A linked work tree shares most of git's folder with the main one.
fn common_git_folder(top: &Path) -> PathBuf {
    let own = naksh_git::git_folder_of(top).unwrap_or_else(|_| top.join(".git"));
    match source::read_if_there(&own.join("commondir")) {
        Some(common) => own.join(common.trim()),
        None => own,
    }
}
