//! One line for the user's shell that runs just the given tests. Each family of runners has a file here.

mod bats;
mod cargo;
mod dart;
mod dotnet;
mod elixir;
mod go;
mod jvm;
mod lua;
mod node;
mod php;
mod python;
mod ruby;
mod shell;
mod swift;

use std::collections::{BTreeMap, BTreeSet};

use naksh_ide::Test;
use naksh_index::File;
use naksh_model::ModuleSystem;
use naksh_resolve::paths;
use naksh_vfs::source;

use crate::answers::View;
use shell::Shell;

/// With more tests than this, whole files are run, so that the command stays short. With more files, their folders.
const MAX_NAMED: usize = 50;

/// How a file's tests are run. Files with the same `folder` and `program` share a command.
struct Start {
    folder: String,
    program: Vec<String>,
    /// The words after `program`, for each command that it takes.
    arguments: fn(&Batch) -> Vec<Vec<String>>,
}

impl Start {
    fn new(folder: &str, program: &str, arguments: fn(&Batch) -> Vec<Vec<String>>) -> Start {
        Start { folder: folder.to_owned(), program: program.split(' ').map(String::from).collect(), arguments }
    }

    fn with(mut self, words: impl IntoIterator<Item = String>) -> Start {
        self.program.extend(words);
        self
    }
}

/// A file of tests, and the project around it.
#[derive(Clone, Copy)]
struct Place<'a> {
    view: View<'a>,
    file: &'a File,
}

impl<'a> Place<'a> {
    fn start(self) -> Option<Start> {
        match self.view.system(self.file) {
            ModuleSystem::Cargo => cargo::start(self),
            ModuleSystem::Dotnet => dotnet::start(self),
            ModuleSystem::Go => go::start(self),
            ModuleSystem::Jvm => jvm::start(self),
            ModuleSystem::Node => node::start(self),
            ModuleSystem::Php => php::start(self),
            ModuleSystem::Python => python::start(self),
            ModuleSystem::Ruby => ruby::start(self),
            ModuleSystem::Swift => swift::start(self),
            ModuleSystem::Dart => dart::start(self),
            ModuleSystem::Elixir => elixir::start(self),
            ModuleSystem::Lua => lua::start(self),
            ModuleSystem::Shell => bats::start(self),
            ModuleSystem::C
            | ModuleSystem::Proto
            | ModuleSystem::Sql
            | ModuleSystem::Terraform
            | ModuleSystem::None => None,
        }
    }

    /// The nearest first.
    fn folders(self) -> impl Iterator<Item = &'a str> {
        paths::ancestors(self.file.path())
    }

    fn text(self) -> String {
        self.view.workspace.text(self.file)
    }

    fn has(self, folder: &str, name: &str) -> bool {
        self.view.workspace.root.join(folder).join(name).exists()
    }

    fn read(self, folder: &str, name: &str) -> Option<String> {
        source::read_if_there(&self.view.workspace.root.join(folder).join(name))
    }

    fn says(self, folder: &str, name: &str, word: &str) -> bool {
        self.read(folder, name).is_some_and(|text| text.contains(word))
    }

    /// The nearest folder that has one of `names`.
    fn nearest(self, names: &[&str]) -> Option<&'a str> {
        self.folders().find(|folder| names.iter().any(|name| self.has(folder, name)))
    }
}

/// The tests of one command.
struct Batch<'b> {
    folder: &'b str,
    tests: Vec<&'b Test<'b>>,
    /// The files that are run whole.
    whole: BTreeSet<&'b str>,
}

impl<'b> Batch<'b> {
    fn new(folder: &'b str, tests: Vec<&'b Test<'b>>) -> Self {
        let whole = tests.iter().filter(|test| test.name.is_none() || tests.len() > MAX_NAMED);
        Batch { folder, whole: whole.map(|test| test.file.path()).collect(), tests }
    }

    /// `None` if its file is run whole.
    fn name(&self, test: &Test<'b>) -> Option<&'b str> {
        test.name.filter(|_| !self.whole.contains(test.file.path()))
    }

    fn relative(&self, path: &str) -> String {
        let path = below(self.folder, path);
        // A path that begins with a dash would be read as a flag.
        if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
    }

    /// One word for each test, each once. None at all if they are too many, which runs everything.
    fn each(&self, word: impl Fn(&Test<'b>) -> String) -> Vec<String> {
        let words: BTreeSet<String> = self.tests.iter().map(|test| word(test)).collect();
        if words.len() > MAX_NAMED { Vec::new() } else { Vec::from_iter(words) }
    }

    /// Each file with what `pick` adds to choose a test in it. Too many files give their folders.
    fn paths(&self, pick: impl Fn(&Test<'b>, &str) -> String) -> Vec<String> {
        let suffix = |test: &Test<'b>| self.name(test).map(|name| pick(test, name)).unwrap_or_default();
        let files = self.each(|test| self.relative(test.file.path()) + &suffix(test));
        if !files.is_empty() {
            return files;
        }
        let folders = self.each(|test| self.relative(test.file.folder()));
        if folders.iter().any(String::is_empty) { Vec::new() } else { folders }
    }

    fn files(&self) -> Vec<String> {
        self.paths(|_, _| String::new())
    }

    /// A regular expression for any of the names, unless some file is run whole.
    fn any_name(&self) -> Option<String> {
        let names = self.each(|test| regex::escape(test.name.unwrap_or_default()));
        self.whole.is_empty().then(|| format!("({})", names.join("|")))
    }
}

fn below<'p>(folder: &str, path: &'p str) -> &'p str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

/// A flag and its value, if there is one.
fn option(flag: &str, value: Option<String>) -> Vec<String> {
    value.map_or(Vec::new(), |value| vec![flag.to_owned(), value])
}

impl<'a> View<'a> {
    /// The command, and the files that it leaves out since no known runner takes them.
    pub(super) fn test_command(self, tests: &[Test<'a>]) -> (Option<String>, Vec<&'a File>) {
        let mut by_file: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
        for test in tests {
            by_file.entry(test.file.path()).or_default().push(test);
        }
        let mut groups = BTreeMap::new();
        let mut unknown = Vec::new();
        for tests in by_file.into_values() {
            let file = tests[0].file;
            let Some(Start { folder, program, arguments }) = (Place { view: self, file }).start() else {
                unknown.push(file);
                continue;
            };
            groups.entry((folder, program)).or_insert((arguments, Vec::new())).1.extend(tests);
        }
        let shell = Shell::of_user();
        let mut commands = Vec::new();
        for ((folder, program), (arguments, tests)) in groups {
            for words in arguments(&Batch::new(&folder, tests)) {
                commands.push(shell.command(&folder, &[program.clone(), words].concat()));
            }
        }
        ((!commands.is_empty()).then(|| shell.chain(&commands)), unknown)
    }
}
