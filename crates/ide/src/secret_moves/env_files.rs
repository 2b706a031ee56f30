//! The environment file, its example, and the rule that keeps it out of git. Each is only ever added to.

use std::path::Path;

use naksh_git::Repository;
use naksh_index::{Error, Result};
use naksh_journal::Rewrite;
use naksh_resolve::paths::{file_name, folder};
use naksh_vfs::paths::{self, Place};
use naksh_vfs::{source, walk};

#[derive(Clone)]
pub struct EnvFiles {
    values: Text,
    example: Text,
    gitignore: Text,
    added: Vec<(String, String)>,
}

/// A file, which is empty if it is absent.
#[derive(Clone)]
struct Text {
    path: String,
    text: String,
}

impl EnvFiles {
    pub fn read(root: &Path, values: &str, example: &str) -> Result<EnvFiles> {
        let values = Text::read(root, values)?;
        let example = Text::read(root, example)?;
        let is_plain = |path: &str| file_name(path).chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        let is_about_env = |path: &str| file_name(path).contains("env") && is_plain(path);
        if !is_about_env(&values.path) || !source::is_secret_file(&values.path) {
            let error = format!("{} is not named like an environment file, so agents could read it.", values.path);
            return Err(Error::new(error, "Use a name such as .env or .env.local."));
        } else if !is_about_env(&example.path) || source::is_secret_file(&example.path) {
            let error = format!("{} is not named like an example of an environment file.", example.path);
            return Err(Error::new(error, "Use a name such as .env.example."));
        }
        let tracked = Repository::new(root).tracked().unwrap_or_default();
        if let Some(failure) = tracked.failures.into_iter().next() {
            return Err(failure.into());
        } else if tracked.paths.contains(&values.path) {
            let error = format!("Git tracks {}, so the secrets would be committed with it.", values.path);
            return Err(Error::new(error, format!("Run `git rm --cached {}`, or name another file.", values.path)));
        }
        let gitignore = Text::read(root, format!("{}/.gitignore", folder(&values.path)).trim_start_matches('/'))?;
        Ok(EnvFiles { values, example, gitignore, added: Vec::new() })
    }

    pub fn path(&self) -> &str {
        &self.values.path
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.settings_of(name).next().is_some() || self.added.iter().any(|(added, _)| added == name)
    }

    /// Whether the file has the name once, and with this value.
    pub fn holds(&self, name: &str, value: &str) -> bool {
        let settings: Vec<&str> = self.values.settings_of(name).collect();
        let is_bare = quoted(value).is_some_and(|written| written == value);
        matches!(settings[..], [only] if Some(only) == quoted(value).as_deref() || is_bare && only.trim_matches(['"', '\'']) == value)
    }

    pub fn added_for(&self, value: &str) -> Option<&str> {
        self.added.iter().find(|(_, added)| added == value).map(|(name, _)| name.as_str())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        if self.added_for(value).is_none() {
            self.added.push((name.to_owned(), value.to_owned()));
        }
    }

    pub fn rewrites(&self) -> Vec<Rewrite> {
        let name = file_name(&self.values.path);
        let rule = (!walk::ignores(self.gitignore.body(), name)).then(|| name.to_owned());
        let lacks = |file: &Text, name| file.settings_of(name).next().is_none();
        let mut values = Vec::new();
        let mut names = Vec::new();
        for (name, value) in &self.added {
            if lacks(&self.values, name) {
                values.push(format!("{name}={}", quoted(value).expect("other values are refused")));
            }
            if lacks(&self.example, name) {
                names.push(format!("{name}="));
            }
        }
        let additions = [(&self.gitignore, Vec::from_iter(rule)), (&self.values, values), (&self.example, names)];
        additions.into_iter().filter(|(_, lines)| !lines.is_empty()).map(|(file, lines)| file.with(&lines)).collect()
    }
}

impl Text {
    fn read(root: &Path, written: &str) -> Result<Text> {
        let written = written.replace('\\', "/");
        let refuse = |why: &str, cure: &str| Error::new(format!("{written} {why}, so no file was changed."), cure);
        if root.join(&written).is_symlink() {
            return Err(refuse("is a link", "Replace it with a file, or name another."));
        }
        match paths::locate(root, Path::new(&written)) {
            Place::Missing(path) if root.join(folder(&path)).is_dir() => Ok(Text { path, text: String::new() }),
            Place::Missing(_) => Err(refuse("is in no folder that exists", "Make the folder, or name another file.")),
            Place::Outside => Err(refuse("is outside the workspace", "Give a path inside it.")),
            Place::Inside(path) => {
                let bytes = source::read_bytes(&root.join(&path));
                let bytes = bytes.map_err(|why| refuse(&format!("is {why}"), "Mend that, or name another file."))?;
                let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
                Ok(Text { path, text: text.ok_or_else(|| refuse("is not UTF-8", "Save it as UTF-8."))? })
            }
        }
    }

    fn body(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// What stands after the `=` of each line that sets it.
    fn settings_of(&self, name: &str) -> impl Iterator<Item = &str> {
        self.body().lines().filter_map(move |line| {
            let rest = line.trim().trim_start_matches("export ").trim_start().strip_prefix(name)?;
            Some(rest.trim_start().strip_prefix(['=', ':'])?.trim())
        })
    }

    fn with(&self, lines: &[String]) -> Rewrite {
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if self.body().is_empty() || self.text.ends_with('\n') { "" } else { line_end };
        let after = format!("{}{gap}{}{line_end}", self.text, lines.join(line_end));
        Rewrite { path: self.path.clone(), moved_to: None, before: self.text.clone().into(), after: after.into() }
    }
}

/// The value as a shell, Node and python-dotenv all read it, if there is such a form.
pub fn quoted(value: &str) -> Option<String> {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || "_./:@+=,%-".contains(c)) {
        Some(value.to_owned())
    } else if value.contains("${") || value.contains(['\\', '\r']) {
        None
    } else if !value.contains('\'') {
        Some(format!("'{value}'"))
    } else {
        (!value.contains(['"', '$', '`'])).then(|| format!("\"{value}\""))
    }
}
