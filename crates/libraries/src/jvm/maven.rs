//! The jars of a Maven project, chosen as
//! <https://maven.apache.org/guides/introduction/introduction-to-dependency-mechanism.html> describes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use naksh_resolve::paths;
use parking_lot::RwLock;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ClassPath, Jar, MOST_JARS, release_of};
use crate::Machine;
use crate::memo::Memo;

/// How far parents, imports and properties are followed.
const DEEPEST: usize = 12;

#[derive(Default)]
pub struct Repositories {
    /// By path. Not a [`Memo`], since poms may name each other in a circle.
    poms: RwLock<FxHashMap<String, Option<Arc<Pom>>>>,
    /// Maven's and Gradle's.
    folders: Memo<(Option<String>, Option<String>)>,
}

#[derive(Clone, Default)]
pub struct Dependency {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub scope: String,
    pub kind: String,
    pub classifier: String,
    pub is_optional: bool,
    pub system_path: String,
}

/// With all that it inherits. Its properties are not yet put in.
#[derive(Clone, Default)]
struct Pom {
    properties: BTreeMap<String, String>,
    dependencies: Vec<Dependency>,
    /// The nearest first.
    managed: Vec<Dependency>,
    modules: Vec<String>,
    release: Vec<String>,
    /// A parent was not found, or a profile may change its dependencies.
    is_partial: bool,
}

fn child<'x>(node: Node<'x, 'x>, name: &str) -> Option<Node<'x, 'x>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn text(node: Node, name: &str) -> String {
    let found = node.children().find(|child| child.tag_name().name() == name);
    found.and_then(|child| child.text()).unwrap_or_default().trim().to_owned()
}

fn dependency(node: Node) -> Dependency {
    let kind = text(node, "type");
    let mut classifier = text(node, "classifier");
    // <https://maven.apache.org/ref/current/maven-core/artifact-handlers.html>
    if kind == "test-jar" && classifier.is_empty() {
        classifier.push_str("tests");
    }
    Dependency {
        group: text(node, "groupId"),
        artifact: text(node, "artifactId"),
        version: text(node, "version"),
        scope: text(node, "scope"),
        kind,
        classifier,
        is_optional: text(node, "optional") == "true",
        system_path: text(node, "systemPath"),
    }
}

fn dependencies<'x>(holder: Option<Node<'x, 'x>>) -> Vec<Dependency> {
    let list = holder.and_then(|holder| child(holder, "dependencies"));
    list.iter().flat_map(Node::children).filter(Node::is_element).map(dependency).collect()
}

impl Pom {
    fn fill(&self, written: &str) -> String {
        let mut filled = written.to_owned();
        for _ in 0..DEEPEST {
            let Some((before, (name, after))) =
                filled.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            else {
                break;
            };
            let Some(value) = self.properties.get(name) else { break };
            filled = format!("{before}{value}{after}");
        }
        filled
    }

    fn filled(&self, written: &Dependency) -> Dependency {
        Dependency {
            group: self.fill(&written.group),
            artifact: self.fill(&written.artifact),
            version: self.fill(&written.version),
            system_path: self.fill(&written.system_path),
            ..written.clone()
        }
    }
}

impl Dependency {
    fn key(&self) -> String {
        format!("{}:{}:{}", self.group, self.artifact, self.classifier)
    }

    pub fn is_passed_on(&self) -> bool {
        !self.is_optional && matches!(self.scope.as_str(), "" | "compile" | "runtime")
    }
}

impl Repositories {
    fn folders(&self, machine: &Machine) -> (Option<String>, Option<String>) {
        self.folders.get("", || {
            let (disk, home) = (&machine.disk, machine.home());
            let options =
                disk.text(&format!("{}/.mvn/maven.config", machine.root)).or_else(|| disk.variable("MAVEN_OPTS"));
            let given = options.and_then(|options| {
                let path = options.split_once("maven.repo.local=")?.1.split_whitespace().next()?;
                Some(if std::path::Path::new(path).is_absolute() {
                    path.to_owned()
                } else {
                    format!("{}/{path}", machine.root)
                })
            });
            let maven = given.filter(|path| !path.starts_with("//")).or_else(|| {
                let home = home.as_ref()?;
                let settings = disk.text(&format!("{home}/.m2/settings.xml")).unwrap_or_default();
                let set = roxmltree::Document::parse(&settings).map(|xml| text(xml.root_element(), "localRepository"));
                let set = set
                    .ok()
                    .filter(|path| !path.is_empty())
                    .map(|path| path.replace("${user.home}", home).replace('\\', "/"));
                Some(set.unwrap_or_else(|| format!("{home}/.m2/repository")))
            });
            let gradle = disk.variable("GRADLE_USER_HOME").or_else(|| Some(format!("{}/.gradle", home?)));
            (maven, gradle.map(|home| format!("{home}/caches/modules-2/files-2.1")))
        })
    }

    /// The folders that hold a folder for each version of an artifact.
    fn shelves(&self, machine: &Machine, wanted: &Dependency) -> Vec<String> {
        let Dependency { group, artifact, .. } = wanted;
        if !crate::is_plain(&format!("{}/{artifact}", group.replace('.', "/"))) {
            return Vec::new();
        }
        let (maven, gradle) = self.folders(machine);
        let maven = maven.map(|folder| format!("{folder}/{}/{artifact}", group.replace('.', "/")));
        maven.into_iter().chain(gradle.map(|folder| format!("{folder}/{group}/{artifact}"))).collect()
    }

    pub fn versions(&self, machine: &Machine, wanted: &Dependency) -> Vec<String> {
        let mut versions = Vec::new();
        for shelf in self.shelves(machine, wanted) {
            machine.disk.landmark(&shelf);
            versions.extend(machine.disk.list(&shelf));
        }
        versions.retain(|version| {
            self.file(machine, &Dependency { version: version.clone(), ..wanted.clone() }, "jar").is_some()
        });
        versions.sort_by_key(|version| crate::words::numbers_in(version));
        versions.dedup();
        versions
    }

    pub fn file(&self, machine: &Machine, wanted: &Dependency, ending: &str) -> Option<String> {
        let Dependency { artifact, version, classifier, .. } = wanted;
        let classifier =
            if classifier.is_empty() || ending != "jar" { String::new() } else { format!("-{classifier}") };
        let name = format!("{artifact}-{version}{classifier}.{ending}");
        self.shelves(machine, wanted).iter().filter(|_| crate::is_plain(version)).find_map(|shelf| {
            let folder = format!("{shelf}/{version}");
            // Gradle keeps each file in a folder that is named after its hash.
            let hashed = || {
                machine.disk.list(&folder).iter().find_map(|hash| machine.disk.file(&format!("{folder}/{hash}/{name}")))
            };
            let found =
                if shelf.contains("/files-2.1/") { hashed() } else { machine.disk.file(&format!("{folder}/{name}")) };
            if found.is_none() && ending == "jar" {
                machine.disk.landmark(&folder);
            }
            found
        })
    }

    fn pom(&self, machine: &Machine, path: &str, depth: usize) -> Option<Arc<Pom>> {
        if let Some(known) = self.poms.read().get(path) {
            return known.clone();
        }
        if path.ends_with("/pom.xml") {
            machine.disk.landmark(path);
        }
        let xml = machine.disk.text(path).filter(|_| depth < DEEPEST)?;
        let pom = self.read_pom(machine, path, &xml, depth).map(Arc::new);
        self.poms.write().insert(path.to_owned(), pom.clone());
        pom
    }

    fn read_pom(&self, machine: &Machine, path: &str, xml: &str, depth: usize) -> Option<Pom> {
        let document = roxmltree::Document::parse(xml).ok()?;
        let project = document.root_element();
        let mut own = dependency(project);
        let mut pom = Pom::default();
        if let Some(node) = child(project, "parent") {
            let parent = dependency(node);
            let relative = child(node, "relativePath").map_or("..".into(), |_| text(node, "relativePath"));
            let beside = format!("{}/{}/pom.xml", paths::folder(path), relative.trim_end_matches("/pom.xml"));
            let beside = machine.disk.file(&beside).filter(|beside| path.ends_with("/pom.xml") && beside != path);
            let is_parent = |pom: &Arc<Pom>| pom.properties.get("project.artifactId") == Some(&parent.artifact);
            let found = beside.and_then(|beside| self.pom(machine, &beside, depth + 1)).filter(is_parent);
            let found = found.or_else(|| self.pom(machine, &self.file(machine, &parent, "pom")?, depth + 1));
            pom = found.map_or(Pom { is_partial: true, ..Pom::default() }, |found| Pom::clone(&found));
            pom.properties.insert("project.parent.version".into(), parent.version.clone());
            own.group = if own.group.is_empty() { parent.group } else { own.group };
            own.version = if own.version.is_empty() { parent.version } else { own.version };
        }
        for property in child(project, "properties").iter().flat_map(Node::children).filter(Node::is_element) {
            pom.properties.insert(property.tag_name().name().into(), property.text().unwrap_or_default().trim().into());
        }
        let folder = paths::folder(path).to_owned();
        pom.properties.insert("basedir".into(), folder.clone());
        for (name, value) in
            [("groupId", own.group), ("artifactId", own.artifact), ("version", own.version), ("basedir", folder)]
        {
            pom.properties.insert(format!("project.{name}"), value);
        }
        pom.dependencies.splice(0..0, dependencies(Some(project)));
        pom.managed.splice(0..0, dependencies(child(project, "dependencyManagement")));
        let modules = child(project, "modules");
        pom.modules = modules
            .iter()
            .flat_map(Node::children)
            .filter(Node::is_element)
            .filter_map(|module| module.text())
            .map(str::to_owned)
            .collect();
        let names_release = |node: &Node| {
            let name = node.tag_name().name();
            matches!(name.trim_start_matches("maven.compiler."), "release" | "source" | "target" | "java.version")
        };
        pom.release
            .extend(project.descendants().filter(names_release).filter_map(|node| node.text()).map(str::to_owned));
        let profiles = child(project, "profiles");
        pom.is_partial |= path.ends_with("/pom.xml")
            && profiles.iter().flat_map(Node::children).any(|profile| !dependencies(Some(profile)).is_empty());
        Some(pom)
    }

    /// The versions that a pom manages, with those that it imports. False if some could not be read.
    fn add_managed(&self, machine: &Machine, pom: &Pom, depth: usize, all: &mut FxHashMap<String, Dependency>) -> bool {
        let (imports, own): (Vec<Dependency>, Vec<Dependency>) =
            pom.managed.iter().map(|written| pom.filled(written)).partition(|managed| managed.scope == "import");
        for managed in own {
            all.entry(managed.key()).or_insert(managed);
        }
        let mut is_whole = !pom.is_partial;
        for import in imports {
            let is_new = all.insert(format!("import {}", import.key()), import.clone()).is_none();
            let imported = self.file(machine, &import, "pom").and_then(|path| self.pom(machine, &path, depth));
            is_whole &=
                !is_new || imported.is_some_and(|imported| self.add_managed(machine, &imported, depth + 1, all));
        }
        is_whole
    }

    fn needs(&self, machine: &Machine, pom: &Pom) -> Vec<Dependency> {
        let mut managed = FxHashMap::default();
        if pom.dependencies.iter().any(|written| written.version.is_empty()) {
            self.add_managed(machine, pom, 0, &mut managed);
        }
        let mut needs: Vec<Dependency> = pom.dependencies.iter().map(|written| pom.filled(written)).collect();
        for needed in &mut needs {
            let Some(managed) = managed.get(&needed.key()) else { continue };
            for (own, given) in [(&mut needed.version, &managed.version), (&mut needed.scope, &managed.scope)] {
                if own.is_empty() {
                    own.clone_from(given);
                }
            }
        }
        needs
    }

    /// What an artifact of a repository depends on. `None` if its pom is not there.
    pub fn needs_of(&self, machine: &Machine, artifact: &Dependency) -> Option<Vec<Dependency>> {
        Some(self.needs(machine, &*self.pom_of(machine, artifact)?))
    }

    fn pom_of(&self, machine: &Machine, artifact: &Dependency) -> Option<Arc<Pom>> {
        self.pom(machine, &self.file(machine, artifact, "pom")?, 0)
    }

    /// The workspace's own modules, by their artifacts.
    fn modules(&self, machine: &Machine, project: &str) -> FxHashMap<String, Arc<Pom>> {
        let mut modules = FxHashMap::default();
        let mut pending: Vec<String> = machine.within_workspace(project).map(str::to_owned).collect();
        while let Some(folder) = pending.pop() {
            let path = machine.disk.file(&format!("{folder}/pom.xml"));
            let Some(pom) = path.and_then(|path| self.pom(machine, &path, 0)) else { continue };
            if modules.insert(pom.fill("${project.groupId}:${project.artifactId}"), pom.clone()).is_none() {
                pending.extend(pom.modules.iter().map(|module| format!("{folder}/{}", module.trim())));
            }
        }
        modules
    }

    pub(super) fn class_path(&self, machine: &Machine, project: &str) -> Option<ClassPath> {
        let pom = self.pom(machine, &format!("{project}/pom.xml"), 0)?;
        let modules = self.modules(machine, project);
        let mut managed = FxHashMap::default();
        let knows_versions = self.add_managed(machine, &pom, 0, &mut managed);
        let release =
            pom.release.iter().map(|written| release_of(&pom.fill(written))).filter(|&release| release < 100).max();
        let mut class_path = ClassPath { jars: Vec::new(), is_whole: knows_versions, release: release.unwrap_or(0) };
        let mut seen = FxHashSet::default();
        // The nearest mention of an artifact decides its version, and among equals the first.
        let mut pending: VecDeque<(Dependency, bool)> =
            self.needs(machine, &pom).into_iter().map(|needed| (needed, true)).collect();
        while let Some((mut needed, is_direct)) = pending.pop_front() {
            if !seen.insert(needed.key()) {
                continue;
            }
            if let Some(managed) =
                managed.get(&needed.key()).filter(|managed| !is_direct && !managed.version.is_empty())
            {
                needed.version.clone_from(&managed.version);
            }
            // Another classifier may be of a jar that the module's sources do not give.
            let is_of_sources = matches!(needed.classifier.as_str(), "" | "tests");
            let module = modules.get(&format!("{}:{}", needed.group, needed.artifact)).filter(|_| is_of_sources);
            let its_pom = match module {
                Some(module) => Some(module.clone()),
                None if needed.kind == "pom" => self.pom_of(machine, &needed),
                None if !needed.system_path.is_empty() => {
                    let is_own = needed.system_path.starts_with(&machine.root);
                    class_path.jars.extend(is_own.then(|| Jar {
                        path: needed.system_path.clone(),
                        is_exact: true,
                        is_standard: false,
                    }));
                    is_own.then(Arc::default)
                }
                None => {
                    let jar = self.file(machine, &needed, "jar");
                    class_path.is_whole &= jar.is_some();
                    // Exclusions are not followed, and may leave another version the nearest.
                    let is_exact = is_direct
                        || knows_versions
                            && (managed.contains_key(&needed.key()) || self.versions(machine, &needed).len() == 1);
                    class_path.jars.extend(jar.map(|path| Jar { path, is_exact, is_standard: false }));
                    self.pom_of(machine, &needed)
                }
            };
            class_path.is_whole &= its_pom.as_ref().is_some_and(|pom| !pom.is_partial) && seen.len() < MOST_JARS;
            let further = its_pom.iter().flat_map(|pom| self.needs(machine, pom));
            let passed_on = further.filter(|further| further.is_passed_on() && seen.len() < MOST_JARS);
            pending.extend(passed_on.map(|further| (further, false)));
        }
        Some(class_path)
    }
}
