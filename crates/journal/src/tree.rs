//! Reads and writes the root's files, and none outside it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::files::{overwrite, sync_folder_of};
use crate::{Error, Result, Rewrite, failed};

/// A write that is cut short, by a kill or a full disk, ends at a multiple of this.
const BLOCK: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Old,
    /// Written in part, or written and not yet moved.
    Torn,
    New,
    /// Changed or removed by someone else.
    Edited,
}

pub struct Tree {
    root: PathBuf,
}

impl Tree {
    pub fn new(root: &Path) -> Tree {
        Tree { root: root.to_owned() }
    }

    /// Where `path` really is. Git's own folder counts as outside.
    fn locate(&self, path: &str) -> Result<PathBuf> {
        let real = match fs::canonicalize(self.root.join(path)) {
            Ok(real) => real,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Error::Changed(path.to_owned())),
            Err(error) => return Err(failed(path)(error)),
        };
        // Windows gives real paths a prefix such as `\\?\UNC\`, which the root must have too.
        let root = if cfg!(windows) { fs::canonicalize(&self.root).map_err(failed(path))? } else { self.root.clone() };
        let is_inside = real.strip_prefix(root).is_ok_and(|rest| rest.iter().all(|part| part != ".git"));
        if is_inside { Ok(real) } else { Err(Error::Outside(path.to_owned())) }
    }

    fn locate_folder_of(&self, path: &str) -> Result<PathBuf> {
        self.locate(path.rsplit_once('/').map_or("", |(folder, _)| folder))
    }

    fn open(&self, path: &str) -> Result<File> {
        File::options().read(true).write(true).open(self.locate(path)?).map_err(failed(path))
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        // Opening a pipe would wait for its writer.
        fs::read(self.locate(path).ok().filter(|real| real.is_file())?).ok()
    }

    /// Whether a file has this very name. Some file systems also answer to it in another case.
    fn has_name(&self, path: &str) -> bool {
        let path = self.root.join(path);
        let Some(folder) = path.parent() else { return false };
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| Some(entry.file_name().as_os_str()) == path.file_name())
    }

    /// The folders around `path` that are not there, the outermost first.
    fn missing_folders<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        folders.filter(|folder| self.root.join(folder).symlink_metadata().is_err())
    }

    /// Each after those around it.
    pub fn folders_to_make(&self, rewrites: &[Rewrite]) -> Vec<String> {
        let destinations = rewrites.iter().filter_map(|rewrite| rewrite.moved_to.as_deref());
        let folders: BTreeSet<&str> = destinations.flat_map(|path| self.missing_folders(path)).collect();
        folders.into_iter().map(str::to_owned).collect()
    }

    pub fn make_folders(&self, folders: &[String]) -> Result<()> {
        for folder in folders {
            self.locate_folder_of(folder)?;
            let path = self.root.join(folder);
            fs::create_dir(&path).and_then(|()| sync_folder_of(&path)).map_err(failed(folder))?;
        }
        Ok(())
    }

    pub fn remove_if_empty(&self, folders: &[String]) {
        for folder in folders.iter().rev().filter(|folder| self.locate_folder_of(folder).is_ok()) {
            // One that holds something stays, and so may one that cannot be removed.
            fs::remove_dir(self.root.join(folder)).ok();
        }
    }

    fn check_move(&self, from: &str, to: &str) -> Result<()> {
        self.locate_folder_of(from)?;
        if !is_plain(to) {
            return Err(Error::Outside(to.to_owned()));
        }
        self.locate_folder_of(self.missing_folders(to).next().unwrap_or(to))?;
        let changes_only_case = from.to_lowercase() == to.to_lowercase();
        let is_taken =
            if changes_only_case { self.has_name(to) } else { self.root.join(to).symlink_metadata().is_ok() };
        if is_taken { Err(Error::Taken(to.to_owned())) } else { Ok(()) }
    }

    fn move_file(&self, from: &str, to: &str) -> Result<()> {
        self.check_move(from, to)?;
        fs::rename(self.root.join(from), self.root.join(to)).map_err(failed(to))
    }

    /// Finds what would stop the rewrites midway. Gives those that do something, and one for a file of several names.
    pub fn check(&self, rewrites: Vec<Rewrite>) -> Result<Vec<Rewrite>> {
        let mut kept: Vec<Rewrite> = Vec::new();
        let mut files: HashMap<Identity, Names> = HashMap::new();
        for rewrite in rewrites {
            if rewrite.before == rewrite.after && rewrite.moved_to.is_none() {
                continue;
            }
            let real = self.locate(&rewrite.path)?;
            let metadata = fs::metadata(&real).map_err(failed(&rewrite.path))?;
            if metadata.permissions().readonly() {
                return Err(Error::ReadOnly(rewrite.path));
            } else if !metadata.is_file() {
                return Err(Error::Changed(rewrite.path));
            }
            self.open_unchanged(&rewrite)?;
            if let Some(destination) = &rewrite.moved_to {
                self.check_move(&rewrite.path, destination)?;
            }
            let (identity, links) = identify(&real, &metadata);
            let names = files.entry(identity).or_insert(Names { first: kept.len(), links, seen: HashSet::new() });
            names.seen.insert(real);
            match kept.get(names.first) {
                None => kept.push(rewrite),
                Some(first) if first.after == rewrite.after && rewrite.moved_to.is_none() => {}
                Some(_) => return Err(Error::Shared(rewrite.path)),
            }
        }
        // A name that the plan lacks may be outside the root, or mean something else where it is.
        let shared = files.values().filter(|names| names.links > names.seen.len() as u64);
        if let Some(first) = shared.map(|names| names.first).min() {
            return Err(Error::Shared(kept.swap_remove(first).path));
        }
        if kept.is_empty() { Err(Error::NothingToDo) } else { Ok(kept) }
    }

    pub fn open_unchanged(&self, rewrite: &Rewrite) -> Result<File> {
        let mut file = self.open(&rewrite.path)?;
        let mut found = Vec::new();
        file.read_to_end(&mut found).map_err(failed(&rewrite.path))?;
        if found == rewrite.before { Ok(file) } else { Err(Error::Changed(rewrite.path.clone())) }
    }

    pub fn apply(&self, file: File, rewrite: &Rewrite) -> Result<()> {
        overwrite(file, &rewrite.after).map_err(failed(&rewrite.path))?;
        match &rewrite.moved_to {
            Some(destination) => self.move_file(&rewrite.path, destination),
            None => Ok(()),
        }
    }

    /// The name that the file has now.
    fn current_name<'r>(&self, rewrite: &'r Rewrite) -> &'r str {
        match &rewrite.moved_to {
            Some(destination) if !self.has_name(&rewrite.path) => destination,
            _ => &rewrite.path,
        }
    }

    /// Waits until the file is on the disk as it is now.
    pub fn sync(&self, rewrite: &Rewrite) -> Result<()> {
        let name = self.current_name(rewrite);
        self.open(name)?.sync_data().map_err(failed(name))?;
        if let Some(destination) = &rewrite.moved_to {
            for path in [&rewrite.path, destination] {
                sync_folder_of(&self.root.join(path)).map_err(failed(path))?;
            }
        }
        Ok(())
    }

    pub fn state(&self, rewrite: &Rewrite) -> State {
        let name = self.current_name(rewrite);
        let Some(found) = self.read(name) else { return State::Edited };
        let has_moved = name != rewrite.path;
        if found == rewrite.after && has_moved == rewrite.moved_to.is_some() {
            State::New
        } else if has_moved {
            State::Edited
        } else if found == rewrite.before {
            State::Old
        } else if found == rewrite.after
            || is_torn(&found, &rewrite.before, &rewrite.after)
            || is_torn(&found, &rewrite.after, &rewrite.before)
        {
            State::Torn
        } else {
            State::Edited
        }
    }

    /// Restores the files, the last first; or none, if someone has edited one, since that edit may need the others.
    pub fn undo(&self, rewrites: &[Rewrite]) -> Result<()> {
        let mut written = Vec::new();
        for rewrite in rewrites {
            match self.state(rewrite) {
                State::Old => {}
                State::Torn | State::New => written.push(rewrite),
                State::Edited => return Err(Error::Changed(rewrite.path.clone())),
            }
        }
        for rewrite in written.iter().rev() {
            let name = self.current_name(rewrite);
            if name != rewrite.path {
                self.move_file(name, &rewrite.path)?;
            }
            overwrite(self.open(&rewrite.path)?, &rewrite.before).map_err(failed(&rewrite.path))?;
        }
        written.into_iter().try_for_each(|rewrite| self.sync(rewrite))
    }
}

/// Whether a path only leads down from the root, and not into git's folder.
pub fn is_plain(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(name) if name != ".git"))
}

/// Whether `found` is what writing `new` over `old` leaves when it stops between two blocks, or before the end is cut.
fn is_torn(found: &[u8], old: &[u8], new: &[u8]) -> bool {
    let agreeing = found.iter().zip(new).take_while(|(found, new)| found == new).count();
    let written = if agreeing == new.len() { agreeing } else { agreeing - agreeing % BLOCK };
    written > 0 && found[written..] == old[written.min(old.len())..]
}

/// The names under which the rewrites reach one file.
struct Names {
    /// Its place among the rewrites that are kept.
    first: usize,
    links: u64,
    seen: HashSet<PathBuf>,
}

#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

/// What all names of a file share, and how many hard links it has.
#[cfg(unix)]
fn identify(_: &Path, metadata: &fs::Metadata) -> (Identity, u64) {
    use std::os::unix::fs::MetadataExt;
    ((metadata.dev(), metadata.ino()), metadata.nlink())
}

#[cfg(not(unix))]
fn identify(real: &Path, _: &fs::Metadata) -> (Identity, u64) {
    (real.to_owned(), 1)
}
