//! A project on disk, with its workspace.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use naksh_engine::{Engine, Options, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| Engine::new(Options::default()).unwrap());

pub struct Project {
    pub root: PathBuf,
    pub workspace: Workspace,
    folder: TempDir,
}

/// The files of a project that is written as `=== path`, each followed by its text.
pub fn files(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.split("\n=== ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")))
}

pub fn segments_in(index: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(index).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "segment")).collect()
}

impl Project {
    pub fn new(fixture: &str) -> Project {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let project =
            Project { workspace: Workspace::new(ENGINE.clone(), &root, &folder.path().join("index")), root, folder };
        files(fixture).for_each(|(path, text)| project.write(path, &format!("{text}\n")));
        project.workspace.refresh(None).unwrap();
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), text).unwrap();
    }

    /// The fields of an answer about the files as they are now.
    pub fn ask(&self, question: &str, arguments: Value) -> Value {
        self.workspace.refresh(None).unwrap();
        self.workspace.ask(question, arguments).unwrap().fields.into()
    }

    /// `graph.json` as `workspace` has it.
    pub fn graph_of(&self, workspace: &Workspace) -> Value {
        workspace.ask("generate_report", json!({"out": self.folder.path()})).unwrap();
        serde_json::from_slice(&fs::read(self.folder.path().join("graph.json")).unwrap()).unwrap()
    }

    /// The workspace as a server has it.
    pub fn served(&self) -> Workspace {
        let engine = Engine::new(Options { is_serving: true, ..Options::default() }).unwrap();
        let workspace = Workspace::new(engine, &self.root, &self.folder.path().join("index"));
        workspace.refresh(None).unwrap();
        workspace
    }

    /// Another workspace on the same files, with the index in the folder of this name.
    pub fn reopened(&self, index: &str) -> Workspace {
        let workspace = Workspace::new(ENGINE.clone(), &self.root, &self.folder.path().join(index));
        workspace.refresh(None).unwrap();
        workspace
    }
}
