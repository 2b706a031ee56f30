//! Finds files by their path, through the workspace's symbolic links.

use std::borrow::Cow;
use std::cmp::Reverse;

use naksh_model::{FileId, Name};

use super::Target;
use crate::installed::is_library_path;
use crate::manifests::Entry;
use crate::paths;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::types::{Module, Origin};

impl Resolver<'_> {
    pub fn follow_links<'p>(&mut self, path: &'p str) -> Cow<'p, str> {
        self.manifests(Entry::Links.whole()).links.follow(path)
    }

    pub fn file_at(&mut self, path: &str) -> Option<FileId> {
        if is_library_path(path) {
            return self.library_file_at(path);
        }
        let path = self.follow_links(path);
        self.publishers(Table::Path.entry(Name::of(&path))).iter().copied().find(|&file| self.path(file) == path)
    }

    /// The file beside the includer, else the nearest one whose path ends in `wanted`.
    ///
    /// Unless it may be `anywhere`, a bare name is the system's or stands in a folder that is commonly searched.
    pub fn included_file(&mut self, file: FileId, wanted: &str, anywhere: bool) -> Target {
        let own = self.path(file);
        if let Some(beside) = self.file_at(&paths::join(paths::folder(own), wanted)).filter(|&beside| beside != file) {
            return Target::Inside(Module::File(beside));
        }
        let namesakes = self.publishers(Table::Header.entry(Name::of(paths::file_name(wanted))));
        let linked = self.world.manifests().links.paths_ending_in(wanted);
        let mut candidates: Vec<(&str, FileId)> = namesakes.iter().map(|&found| (self.path(found), found)).collect();
        // A link is listed as a file too, and stands for its target.
        candidates.retain(|(path, _)| !linked.iter().any(|link| link == path));
        for path in &linked {
            candidates.extend(self.file_at(path).map(|found| (path.as_str(), found)));
        }
        let ending = format!("/{wanted}");
        candidates.retain(|&(path, found)| {
            let folder = paths::file_name(paths::folder(path));
            let is_searched = anywhere || wanted.contains('/') || ["include", "lib", "src"].contains(&folder);
            found != file && (path == wanted || path.ends_with(&ending) && is_searched)
        });
        let distance = |path: &str| (Reverse(paths::closeness(own, path)), path.matches('/').count());
        candidates.sort_by_cached_key(|&(path, _)| (distance(path), path));
        let Some(&(path, nearest)) = candidates.first() else { return Target::Outside(Origin::UNNAMED) };
        match candidates.iter().find(|&&(_, other)| other != nearest) {
            None => Target::Inside(Module::File(nearest)),
            // Only the build knows which: there may be one for each processor.
            Some((other, _)) if distance(other) == distance(path) => Target::Unknown,
            Some(_) => Target::Guessed(nearest),
        }
    }
}
