//! Finds the repository around a folder, and opens it.

use std::path::{Path, PathBuf};

use crate::error::describe;
use crate::{Error, Result};

/// Where one repository is. Its paths are given from `folder`.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub top: PathBuf,
    /// From the top of the work tree to `folder`: empty, or with a slash at its end.
    pub prefix: String,
    pub folder: PathBuf,
    /// From the caller's folder to a submodule, likewise.
    pub mount: String,
    pub git_folder: PathBuf,
}

impl Location {
    pub fn around(folder: &Path) -> Result<Option<Location>> {
        let Some(top) = folder.ancestors().find(|top| is_top(top)) else { return Ok(None) };
        let mut prefix = String::new();
        for part in folder.strip_prefix(top).unwrap_or(folder) {
            prefix += &part.to_string_lossy();
            prefix.push('/');
        }
        let git_folder = git_folder_of(top)?;
        Ok(Some(Location { top: top.to_owned(), prefix, folder: folder.to_owned(), mount: String::new(), git_folder }))
    }

    /// The submodule at `path`, if it is checked out.
    pub fn submodule(&self, path: &str) -> Result<Option<Location>> {
        let top = self.folder.join(path);
        if !is_top(&top) || self.leads_through_link(path) {
            return Ok(None);
        }
        Ok(Some(self.below(path, git_folder_of(&top)?)))
    }

    /// A submodule whose files are gone. Git keeps its objects under its name, which is its path unless it was moved.
    pub fn removed_submodule(&self, path: &str) -> Location {
        self.below(path, self.git_folder.join("modules").join(&self.prefix).join(path))
    }

    fn below(&self, path: &str, git_folder: PathBuf) -> Location {
        let top = self.folder.join(path);
        Location {
            folder: top.clone(),
            top,
            prefix: String::new(),
            mount: format!("{}{path}/", self.mount),
            git_folder,
        }
    }

    fn leads_through_link(&self, path: &str) -> bool {
        let mut steps = Path::new(path).ancestors().filter(|step| !step.as_os_str().is_empty());
        steps.any(|step| self.folder.join(step).is_symlink())
    }

    /// During `git commit -a`, git tells its hooks of another index, which holds what is being committed.
    pub fn index_file(&self) -> PathBuf {
        let named = std::env::var_os("GIT_INDEX_FILE").map(|path| self.top.join(path));
        let is_ours = |path: &PathBuf| {
            let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
            folder.is_some() && folder == dunce::canonicalize(&self.git_folder).ok()
        };
        named.filter(is_ours).unwrap_or_else(|| self.git_folder.join("index"))
    }

    /// Whoever owns it: git's own check of the owner guards against running its programs, and none is run here.
    pub fn open(&self) -> Result<gix::Repository> {
        let options = gix::open::Options::default()
            .open_path_as_is(true)
            .filter_config_section(|section| section.source.kind() != gix::config::source::Kind::Repository)
            .config_overrides(["gitoxide.objects.allocLimitIfReducedTrust=0"]);
        let mut repository = gix::open_opts(&self.git_folder, options).map_err(|error| {
            self.unreadable_refs().unwrap_or_else(|| {
                let cause =
                    format!("The git repository of {} cannot be read: {}.", self.top.display(), describe(&error));
                Error::new(cause, "Run `git status` there, and mend what it reports.")
            })
        })?;
        // `core.worktree` could name any folder.
        repository.set_workdir(self.top.is_dir().then(|| self.top.clone()))?;
        Ok(repository)
    }

    /// Why its branches cannot be read, if that is so. Its index and objects still can.
    pub fn unreadable_refs(&self) -> Option<Error> {
        if !self.git_folder.join("reftable").is_dir() {
            return None;
        }
        let cause =
            format!("The git repository of {} uses the reftable format, which cannot be read.", self.top.display());
        Some(Error::new(cause, "Convert it with `git refs migrate --ref-format=files`."))
    }
}

/// As git does, it passes over a `.git` folder that has no `HEAD`. One that may not be entered counts.
fn is_top(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    dot_git.is_file() || dot_git.is_dir() && dot_git.join("HEAD").try_exists().unwrap_or(true)
}

/// Git's own folder for the work tree at `top`. In a submodule or a linked work tree, `.git` is a file that names it.
pub fn git_folder_of(top: &Path) -> Result<PathBuf> {
    let dot_git = top.join(".git");
    if !dot_git.is_file() {
        return Ok(dot_git);
    }
    gix::discover::path::from_gitdir_file(&dot_git).map_err(|error| {
        let cause = format!("{} does not name a git folder: {error}.", dot_git.display());
        Error::new(cause, "Run `git worktree repair` or `git submodule update --init`.")
    })
}

/// Whether a name from a repository stays inside the work tree.
pub fn is_plain(path: &str) -> bool {
    let is_odd_on_windows = cfg!(windows) && path.contains(['\\', ':']);
    !is_odd_on_windows && path.split('/').all(|part| !matches!(part, "" | "." | ".." | ".git"))
}
