//! The outcomes and faults of tiny projects, and that they stay right under edits.

mod classes;
mod dart;
mod edits;
mod elixir;
mod faults;
mod imports;
mod java;
mod limits;
mod lua;
mod native;
mod overloads;
mod python;
mod scala;
mod schemas;
mod scripts;
mod shell;
mod support;
mod templates;
mod typescript;
mod untyped;

use naksh_model::{Certainty, Fault, FaultKind, FileId, Flaw, Outcome};
use support::Project;

const MARK_STARTS: [&str; 3] = ["// => ", "# => ", "-- => "];

/// A line says after `=>` what its names come to, with marks that are set apart by spaces:
/// - `name=path:Symbol` is resolved, and `name~path:Symbol` is guessed;
/// - `name@package` is external, and `name:Local` or `name:UndeclaredImport` has that outcome or doubt;
/// - `name!Kind` has a proven fault, and `name?Kind` a less certain one. A fault that is not marked fails the test.
fn check(fixture: &str) {
    let project = Project::new(fixture);
    let mut wrong = Vec::new();
    for (path, text) in support::files(fixture) {
        let has_marks = MARK_STARTS.iter().any(|start| text.contains(start));
        if has_marks && !project.resolutions.contains_key(&project.id(path)) {
            wrong.push(format!("{path} has marks and was not resolved"));
        }
    }
    for &file in project.resolutions.keys() {
        let (path, text) = &project.texts[file.0 as usize];
        let text = text.as_deref().unwrap();
        let (outcomes, faults) = (outcomes(&project, file), faults(&project, file, text));
        for (line, number) in text.lines().zip(1..) {
            let marked = MARK_STARTS.into_iter().find_map(|start| line.rsplit_once(start));
            let marks = marked.map_or("", |(_, marks)| marks);
            let marks: Vec<&str> = marks.split_whitespace().collect();
            let here = |all: &[(u32, String)]| -> Vec<String> {
                all.iter().filter(|(line, _)| *line == number).map(|(_, mark)| mark.clone()).collect()
            };
            let found = [here(&outcomes), here(&faults)].concat();
            let lacks_one = marks.iter().any(|mark| !found.iter().any(|found| found == mark));
            if lacks_one || here(&faults).iter().any(|fault| !marks.contains(&fault.as_str())) {
                wrong.push(format!("{path}:{number} is marked {marks:?} and has {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn outcomes(project: &Project, file: FileId) -> Vec<(u32, String)> {
    let facts = project.world.facts(file, project);
    let links = &project.resolutions[&file].links;
    assert_eq!(facts.uses.len(), links.outcomes.len());
    let mut marks = Vec::new();
    for (mention, outcome) in facts.uses.iter().zip(&links.outcomes) {
        let mut add = |mark: String| marks.push((mention.line, format!("{}{mark}", facts.names.text(mention.name))));
        match outcome {
            Outcome::Undecided(doubt) => add(format!(":{doubt:?}")),
            _ => add(format!(":{outcome:?}")),
        }
        for link in links.proven.iter().filter(|link| link.span() == mention.span()) {
            add(format!("{}{}", if link.is_guess { '~' } else { '=' }, project.name_of(link.target)));
        }
        for external in links.external.iter().filter(|external| external.span() == mention.span()) {
            add(format!("@{}", links.packages[usize::from(external.package)]));
        }
    }
    for label in &facts.labels {
        for link in links.proven.iter().filter(|link| link.span() == label.span()) {
            marks.push((label.line, format!("{}={}", facts.names.text(label.name), project.name_of(link.target))));
        }
    }
    marks
}

fn faults(project: &Project, file: FileId, text: &str) -> Vec<(u32, String)> {
    let mark = |fault: &Fault| {
        let line_of_span = 1 + text[..fault.span.start as usize].matches('\n').count() as u32;
        let kind: String = format!("{:?}", fault.kind).chars().take_while(char::is_ascii_alphabetic).collect();
        let detail = match &fault.kind {
            FaultKind::MissingMember { nearest: Some(nearest), .. } | FaultKind::Unbound { nearest: Some(nearest) } => {
                format!("({nearest})")
            }
            FaultKind::Misfit { flaw: Flaw::UnknownKeyword { keyword, .. }, .. } => format!("(no:{keyword})"),
            FaultKind::Misfit { flaw: Flaw::Repeated(keyword), .. } => format!("(twice:{keyword})"),
            FaultKind::Misfit { flaw: Flaw::OnlyByPosition(keyword), .. } => format!("(placed:{keyword})"),
            FaultKind::Misfit { given, least, .. } => format!("({given}/{least})"),
            _ => String::new(),
        };
        let sign = if fault.certainty == Certainty::Proven { '!' } else { '?' };
        (fault.line.max(line_of_span), format!("{}{sign}{kind}{detail}", fault.name.replace(' ', "_")))
    };
    project.resolutions[&file].links.faults.iter().map(mark).collect()
}
