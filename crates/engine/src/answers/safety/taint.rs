use std::cmp::Reverse;

use naksh_api::requests::{self, InspectSeverity};
use naksh_api::{self as api, TaintSeverity};
use naksh_ide::taint::{Added, Gap, GapKind, Path, Place, Severity, Taint};
use naksh_index::{File, Role, Sandbox};
use naksh_model::FileId;
use naksh_model::taint::SinkKind;
use rustc_hash::FxHashSet;

use crate::answers::{LineReader, Reply, View};
use crate::{Error, Result};

const KINDS: [(&str, SinkKind); 7] = [
    ("sql", SinkKind::Sql),
    ("shell", SinkKind::Shell),
    ("eval", SinkKind::Eval),
    ("path", SinkKind::Path),
    ("url", SinkKind::Url),
    ("html", SinkKind::Html),
    ("custom", SinkKind::Custom),
];

pub fn answer(view: View, sandbox: &mut Sandbox, arguments: &requests::Inspect) -> Result<Reply<api::Taint>> {
    let added = added_by(arguments)?;
    let target = arguments.target.as_deref();
    let wanted: FxHashSet<FileId> = view.files_in(target)?.iter().map(|file| file.id).collect();
    let is_read = |file: &&File| file.record.role == Role::Source || target.is_some() && wanted.contains(&file.id);
    let code = view.index.files().filter(|file| file.record.language().is_some());
    let (files, set_aside): (Vec<&File>, Vec<&File>) = code.partition(is_read);
    let mut taint = view.taint(sandbox, &files, &added)?;
    for file in view.index.skipped_or_unparsed_files().filter(is_read).filter(|it| it.record.written_in.is_some()) {
        taint.findings.add_gap(GapKind::Unparsed, file.path(), Place { file: file.id, line: 1 });
    }

    let least = match arguments.severity {
        None | Some(InspectSeverity::All) => Severity::Low,
        Some(InspectSeverity::Medium) => Severity::Medium,
        Some(InspectSeverity::High) => Severity::High,
        Some(InspectSeverity::Critical) => Severity::Critical,
    };
    let is_wanted = |place: &Place| wanted.contains(&place.file);
    let touches_target = |path: &&Path| [path.source.place, path.sink.place].iter().chain(&path.steps).any(is_wanted);
    let mut all: Vec<&Path> = taint.findings.paths().filter(touches_target).collect();
    all.retain(|path| path.severity() >= least);
    all.sort_by_key(|path| (Reverse(path.severity()), order(view, path.sink.place), order(view, path.source.place)));
    let mut lines = LineReader::new(view);
    let (paths, paths_total) = view.page.of(&all, 20, |path| show_path(view, &mut lines, path));

    let mut gaps = Vec::new();
    for gap in taint.findings.gaps() {
        let mut places: Vec<Place> = gap.places.iter().copied().filter(is_wanted).collect();
        places.sort_by_key(|&place| order(view, place));
        // Each call that may be a sink is worth a look of its own.
        let together = if gap.kind == GapKind::NamedLikeSink { 1 } else { places.len().max(1) };
        gaps.extend(places.chunks(together).map(|places| (places[0], places.len() - 1, reason(&gap))));
    }
    let (unfollowed, unfollowed_total) = view.page.of(&gaps, 10, |(place, more, reason)| api::Unfollowed {
        file: path_of(view, *place),
        line: place.line,
        reason: reason.clone(),
        more: (*more > 0).then_some(*more),
    });

    for name in added.all().filter(|&name| !taint.findings.matched.contains(name)) {
        view.warn(&format!("No code that was read uses {name}."));
    }
    let sources_found = taint.findings.sources.len();
    let hint = "No outside input was found. If it comes in by a way that has no rule, name that in sources.";
    Ok(Reply::Fields(api::Taint {
        paths,
        paths_total,
        unfollowed,
        unfollowed_total,
        files_read: taint.files_read,
        sources_found,
        not_read: not_read(&taint, set_aside.len()),
        hint: (sources_found == 0).then(|| hint.to_owned()),
    }))
}

fn added_by(arguments: &requests::Inspect) -> Result<Added> {
    let mut sinks = Vec::new();
    for written in &arguments.sinks {
        let of_kind = |&(word, kind): &(&str, SinkKind)| Some((kind, written.strip_prefix(word)?.strip_prefix(':')?));
        let (kind, name) = KINDS.iter().find_map(of_kind).unwrap_or((SinkKind::Custom, written));
        sinks.push((kind, dotted(name)?));
    }
    let all = |names: &[String]| names.iter().map(|name| dotted(name)).collect::<Result<Vec<_>>>();
    Ok(Added { sources: all(&arguments.sources)?, sinks, sanitisers: all(&arguments.sanitisers)? })
}

/// A name as the rules write it, whatever its language puts between the parts.
fn dotted(written: &str) -> Result<String> {
    let name = written.trim().replace("()", "").replace("::", ".").replace("->", ".").replace('\\', ".");
    let name = name.trim_start_matches('.').trim_end_matches('(');
    let is_part = |part: &str| {
        part == "*" || !part.is_empty() && part.chars().all(|c| naksh_model::is_word(c) || "$@/:-#".contains(c))
    };
    if name == "*" || !name.split('.').all(is_part) {
        return Err(Error::new(
            format!("{written:?} is not the name of a function or a value."),
            "Give a name such as read_message, Store.run, kafka.*.poll or, for a sink, sql:Store.run.",
        ));
    }
    Ok(name.to_owned())
}

fn order(view: View, place: Place) -> (u32, u32) {
    (view.index.rank(place.file), place.line)
}

fn path_of(view: View, place: Place) -> String {
    view.index.file(place.file).map_or("", File::path).to_owned()
}

fn show_path(view: View, lines: &mut LineReader, path: &Path) -> api::TaintPath {
    let mut step = |place: Place, name: &str| {
        let mut text = String::new();
        if let Some(file) = view.index.file(place.file) {
            text = lines.around(file, place.line, naksh_model::last_name(name));
            view.note_shown(file, place.line..=place.line, &text);
        }
        api::TaintStep { file: path_of(view, place), line: place.line, text }
    };
    let Path { source, sink, steps } = path;
    let source_kind = if source.is_local { "local" } else { "request" };
    let sink_kind = KINDS.iter().find(|(_, kind)| *kind == sink.kind).map_or("", |(word, _)| word);
    api::TaintPath {
        severity: match path.severity() {
            Severity::Low => TaintSeverity::Low,
            Severity::Medium => TaintSeverity::Medium,
            Severity::High => TaintSeverity::High,
            Severity::Critical => TaintSeverity::Critical,
        },
        source: api::TaintEnd {
            kind: source_kind.to_owned(),
            name: source.name.to_string(),
            step: step(source.place, &source.name),
        },
        steps: steps.iter().map(|&place| step(place, "")).collect(),
        sink: api::TaintEnd {
            kind: sink_kind.to_owned(),
            name: sink.name.to_string(),
            step: step(sink.place, &sink.name),
        },
    }
}

fn reason(Gap { kind, name, .. }: &Gap) -> String {
    match kind {
        GapKind::NamedLikeSink => {
            format!("input goes to {name}, which is named like a sink, but is not known to be one")
        }
        GapKind::TooMuchWork => format!("{name} takes more work to follow than one function is allowed"),
        GapKind::TooDeep => format!("input goes to {name} through too many calls"),
        GapKind::Unparsed => "the file could not be parsed in full".to_owned(),
        GapKind::Stored => format!("input is stored in {name}, which other code may read"),
        GapKind::NoBody => format!("input goes to {name}, whose code was not found or has too many implementations"),
        GapKind::Undecided => format!("input goes to {name}, and it is not proven what that calls"),
        GapKind::NoRule => format!("input goes to {name}, and no rule says whether its result holds it"),
    }
}

fn not_read(taint: &Taint, set_aside: usize) -> Option<String> {
    let mut parts: Vec<String> =
        taint.other_languages.iter().map(|(name, count)| format!("{count} in {name}")).collect();
    if set_aside > 0 {
        parts.push(format!("{set_aside} of tests, examples and copied code, which target can name"));
    }
    (!parts.is_empty()).then(|| format!("Files: {}.", parts.join("; ")))
}
