//! Whether a URL fits the path of a route, however its framework writes parameters.

#[derive(Debug, PartialEq)]
enum Segment {
    Literal(String),
    /// With the text before and after it.
    Parameter(String, String),
    Number,
    Optional,
    /// Any number of segments.
    Rest,
    /// The same, since it is not known.
    Unknown,
}

/// One for each choice of the path's optional parts.
#[derive(Debug, PartialEq)]
pub(super) struct Pattern(Vec<Vec<Segment>>);

/// A segment of a URL: what is known of its start, and whether that is all.
type Part<'u> = (&'u str, bool);

pub(super) struct Url<'u> {
    parts: Vec<Part<'u>>,
    /// Something that is not known stands before its path.
    has_base: bool,
    /// It names a host, which may be anyone's.
    is_remote: bool,
}

/// The better fit is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    literals: u32,
    pub is_sure: bool,
    has_no_rest: bool,
    /// It does not rest on a base being empty.
    pub is_whole: bool,
}

const LOCAL_HOSTS: [&str; 6] = ["localhost", "127.0.0.1", "0.0.0.0", "testserver", "test", "example.com"];

/// A slash between brackets parts nothing.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0u32;
    let parts = move |letter: char| {
        match letter {
            '{' | '<' | '(' => depth += 1,
            '}' | '>' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == '/' && depth == 0
    };
    path.split(parts).filter(|segment| !segment.is_empty())
}

impl Segment {
    fn new(text: &str) -> Segment {
        let Some(start) = text.find([':', '{', '<', '[', '*', '(', '$']) else {
            return Segment::Literal(text.to_owned());
        };
        let end = text.rfind(['}', '>', ']', ')']).map_or(text.len(), |end| end + 1);
        let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        match start {
            0 if text.starts_with("${") => Segment::Unknown,
            0 if text.starts_with('*') || text.ends_with('*') || has(&["{*", "...", "<path:", ":path}"]) => {
                Segment::Rest
            }
            0 if text.ends_with('?') || has(&["?}", "[["]) => Segment::Optional,
            0 if end == text.len() && has(&["<int:", ":int}", ":long}"]) => Segment::Number,
            _ => Segment::Parameter(text[..start].to_owned(), text[end.max(start)..].to_owned()),
        }
    }
}

impl Pattern {
    pub fn new(path: &str) -> Pattern {
        let path = path.trim_end_matches("{$}");
        let is_optional = |&(at, _): &(usize, &str)| path[at + 1..].starts_with(['/', '.']) || path[..at].len() <= 1;
        let mut choices: Vec<String> = Vec::new();
        for (at, _) in path.match_indices('(').filter(is_optional) {
            choices.push(path[..at].replace(['(', ')'], ""));
        }
        choices.push(if choices.is_empty() { path.to_owned() } else { path.replace(['(', ')'], "") });
        Pattern(choices.iter().map(|choice| segments(choice).map(Segment::new).collect()).collect())
    }

    pub fn fit(&self, url: &Url) -> Option<Fit> {
        let start = Fit { literals: 0, is_sure: !url.is_remote, has_no_rest: true, is_whole: !url.has_base };
        let mut best = None;
        for segments in &self.0 {
            best = best.max(fit(segments, &url.parts, start));
            for skipped in (1..segments.len()).filter(|_| url.has_base) {
                best = best.max(fit(&segments[skipped..], &url.parts, Fit { is_sure: false, ..start }));
            }
        }
        // What takes every URL says nothing of this one.
        best.filter(|fit| fit.literals > 0 || fit.is_sure && fit.has_no_rest && fit.is_whole)
    }
}

fn fit(segments: &[Segment], parts: &[Part], mut so_far: Fit) -> Option<Fit> {
    let Some((segment, later)) = segments.split_first() else { return parts.is_empty().then_some(so_far) };
    if let Segment::Optional | Segment::Rest | Segment::Unknown = segment {
        // Each further one of these multiplies the ways to fit.
        let most = if *segment == Segment::Optional || !so_far.has_no_rest { 1 } else { parts.len() };
        so_far.has_no_rest &= *segment == Segment::Optional;
        so_far.is_sure &= *segment != Segment::Unknown;
        return (0..=most.min(parts.len())).filter_map(|taken| fit(later, &parts[taken..], so_far)).max();
    }
    let (&(text, is_all), rest) = parts.split_first()?;
    match segment {
        Segment::Literal(literal) if literal.eq_ignore_ascii_case(text) => so_far.literals += 1,
        Segment::Literal(literal) if !is_all && literal.starts_with(text) => so_far.is_sure = false,
        Segment::Literal(literal) if text.strip_suffix(".json") == Some(literal) => {
            so_far.literals += 1;
            so_far.is_sure = false;
        }
        Segment::Number if !is_all || text.parse::<i64>().is_ok() => {}
        Segment::Parameter(before, after) if text.starts_with(before) && (!is_all || text.ends_with(after)) => {
            so_far.literals += u32::from(!before.is_empty());
        }
        _ => return None,
    }
    fit(later, rest, so_far)
}

impl<'u> Url<'u> {
    pub fn new(mut text: &'u str) -> Url<'u> {
        let mut url = Url { parts: Vec::new(), has_base: false, is_remote: false };
        if let Some((_, rest)) = text.split_once("://") {
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            let is_local = LOCAL_HOSTS.contains(&host.split(':').next().unwrap_or_default());
            url.is_remote = !is_local && !host.starts_with("${");
            url.has_base = host.starts_with("${");
            text = path;
        }
        while let Some((_, rest)) = text.strip_prefix("${").and_then(|hole| hole.split_once('}')) {
            url.has_base = true;
            text = rest;
        }
        for segment in segments(text) {
            let hole = if segment.starts_with([':', '<', '[']) { Some(0) } else { segment.find(['$', '{']) };
            url.parts.push((&segment[..hole.unwrap_or(segment.len())], hole.is_none()));
        }
        url
    }
}
