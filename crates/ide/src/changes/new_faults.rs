//! The faults that a change brought: those that the resolver finds after it and did not find before.

use naksh_index::Content;
use naksh_model::{Certainty, Counted, Fault, FaultKind, FileId, Flaw, OverrideFlaw, SymbolKey, SymbolRef, Visibility};
use naksh_resolve::Traced;
use rustc_hash::FxHashMap;

use super::breaks::Break;
use super::comparison::Comparison;
use crate::key_around;

impl Comparison<'_> {
    /// `uses` are the file's uses, each with what it was.
    pub(super) fn new_faults(&self, file: FileId, uses: &[(&Traced, Option<&Traced>)]) -> Vec<Break> {
        let Some(after) = self.after.traces.get(&file) else { return Vec::new() };
        let before = self.origin(file).and_then(|origin| self.before.traces.get(&origin));
        let mut unclaimed: Vec<Option<&Fault>> = before.into_iter().flat_map(|trace| &trace.faults).map(Some).collect();
        let mut earlier_uses: FxHashMap<usize, &Traced> = FxHashMap::default();
        let mut kept = vec![false; after.faults.len()];
        // A use that had its fault already claims that one, before any other can.
        for (now, was) in uses {
            let Some((place, was)) = now.fault.zip(*was) else { continue };
            earlier_uses.insert(place, was);
            let is_same = |old: &mut &Fault| old.is_like(&after.faults[place]);
            kept[place] = was.fault.and_then(|old| unclaimed.get_mut(old)?.take_if(is_same)).is_some();
        }
        let mut breaks = Vec::new();
        for (place, fault) in after.faults.iter().enumerate().filter(|(place, _)| !kept[*place]) {
            let was = earlier_uses.get(&place).copied();
            let was_linked = was.is_some_and(|was| !was.targets.is_empty());
            if !was_linked && self.claims_one(file, fault, &mut unclaimed) {
                continue;
            }
            let was_sound = was_linked || self.was_there(file, fault);
            let is_certain = match fault.certainty {
                Certainty::Proven => {
                    was_sound || !self.rests_on_syntax_errors(file, fault) && !self.is_on_disk(file, fault)
                }
                Certainty::IfOnceSound => was_sound,
                Certainty::Possible => false,
            };
            let loss = was.and_then(|was| self.loss_behind(fault, was));
            let brief = if loss.is_some() { was.and_then(|was| self.loss(was)?.brief) } else { in_brief(fault) };
            let reason = loss.unwrap_or_else(|| self.describe(file, fault));
            let (line, within) = self.place_of(file, fault);
            breaks.push(Break { file, line, within, reason, brief, is_certain });
        }
        breaks
    }

    /// Whether the same was wrong before, perhaps on a line that has moved.
    fn claims_one(&self, file: FileId, fault: &Fault, unclaimed: &mut [Option<&Fault>]) -> bool {
        let is_same = |old: &mut &Fault| {
            let successor = || self.successor(SymbolRef { file, key: old.within });
            old.is_like(fault) && (fault.line > 0 || successor().is_none_or(|now| now.key == fault.within))
        };
        unclaimed.iter_mut().any(|old| old.take_if(is_same).is_some())
    }

    /// For a fault that is of no use: whether what it is about stood there before the change.
    fn was_there(&self, file: FileId, fault: &Fault) -> bool {
        match fault.kind {
            FaultKind::Unimplemented { .. } | FaultKind::OverridesNothing if self.changed.contains(&file) => {
                let symbol = SymbolRef { file, key: fault.within };
                self.symbol(&self.before, symbol).is_some() && self.successor(symbol) == Some(symbol)
            }
            FaultKind::Unimplemented { .. } | FaultKind::OverridesNothing => true,
            FaultKind::Unsatisfied { ref given, ref interface } => {
                let before = self.before.traces.get(&file);
                before.is_some_and(|trace| trace.conversions.iter().any(|was| (&was.0, &was.1) == (given, interface)))
            }
            _ => false,
        }
    }

    /// A module that the index lacks may be a file that git ignores, or have a variant for each platform.
    fn is_on_disk(&self, file: FileId, fault: &Fault) -> bool {
        let is_path = fault.name.starts_with("./") || fault.name.starts_with("../");
        let Some((folder, name)) = fault.name.rsplit_once('/') else { return false };
        if fault.kind != FaultKind::MissingModule || !is_path {
            return false;
        }
        let importer = self.view.indexer.root.join(self.path(file));
        let Ok(entries) = std::fs::read_dir(importer.with_file_name(folder)) else { return false };
        // An import may name the file that the build makes of the source.
        let has_source_extension = self.view.indexer.catalog.detect(name, "").is_some();
        let stem = name.rsplit_once('.').filter(|_| has_source_extension).map_or(name, |(stem, _)| stem);
        entries.flatten().any(|entry| {
            let own = entry.file_name();
            let rest = own.to_str().and_then(|own| own.strip_prefix(stem));
            rest.is_some_and(|rest| {
                rest.is_empty() || rest.starts_with('.') && !rest.contains("test") && !rest.contains("spec")
            })
        })
    }

    /// What could not be parsed may hold the name.
    fn rests_on_syntax_errors(&self, file: FileId, fault: &Fault) -> bool {
        let owner = match &fault.kind {
            FaultKind::MissingMember { owner, .. } => self.view.index.file_at(owner).map(|owner| owner.id),
            _ => None,
        };
        std::iter::once(file).chain(owner).any(|file| {
            let content = self.record(&self.after, file).map(|record| &record.content);
            matches!(content, Some(Content::Code { has_syntax_errors: true, .. }))
        })
    }

    fn place_of(&self, file: FileId, fault: &Fault) -> (u32, SymbolKey) {
        let Some(outline) = self.record(&self.after, file).map(|record| &record.outline) else {
            return (fault.line, fault.within);
        };
        match (&fault.kind, outline.get(fault.within)) {
            (FaultKind::Unsatisfied { .. } | FaultKind::WrongType { .. }, _)
                if fault.within == SymbolKey::FILE && fault.line > 0 =>
            {
                (fault.line, key_around(outline, fault.line))
            }
            _ if fault.line > 0 => (fault.line, fault.within),
            // The line is that of the mark, which is what has become untrue.
            (FaultKind::OverridesNothing, Some(symbol)) => (symbol.start_line, fault.within),
            (_, Some(symbol)) => (symbol.name_line, fault.within),
            (_, None) => {
                let text = self.text(&self.after, file);
                let line = naksh_syntax::Lines::new(&text).line_of(fault.span.start);
                (line, key_around(outline, line))
            }
        }
    }

    /// What became of the use's earlier target says more than the fault does.
    fn loss_behind(&self, fault: &Fault, was: &Traced) -> Option<String> {
        let loss = self.loss(was)?;
        match &fault.kind {
            FaultKind::MissingMember { nearest: Some(nearest), .. } => {
                Some(format!("{}; the nearest name is {nearest}", loss.reason))
            }
            FaultKind::MissingModule | FaultKind::MissingMember { .. } => Some(loss.reason),
            FaultKind::Inaccessible { visibility: Visibility::File, .. } if loss.is_hidden => Some(loss.reason),
            _ => loss.is_gone.then_some(loss.reason),
        }
    }

    fn describe(&self, file: FileId, fault: &Fault) -> String {
        let name = &fault.name;
        let symbol = |target: Option<SymbolRef>| self.symbol(&self.after, target?);
        match &fault.kind {
            FaultKind::MissingModule => format!("there is no module {name}"),
            FaultKind::MissingTemplate => format!("there is no template {name}"),
            FaultKind::MissingMember { owner, nearest: None } => format!("{owner} has no {name}"),
            FaultKind::MissingMember { owner, nearest: Some(nearest) } => {
                format!("{owner} has no {name}; the nearest name is {nearest}")
            }
            FaultKind::MissingField { owner } => format!("{name} is missing, and {} requires it", or_its_type(owner)),
            FaultKind::UnknownField { owner, nearest: None } => format!("{} has no field {name}", or_its_type(owner)),
            FaultKind::UnknownField { owner, nearest: Some(nearest) } => {
                format!("{} has no field {name}; the nearest name is {nearest}", or_its_type(owner))
            }
            FaultKind::NotAwaited { source } => {
                format!("the result of {source} is asynchronous, and is used without being awaited")
            }
            FaultKind::Inaccessible { visibility, .. } => format!("{name} can be used only {}", region(*visibility)),
            FaultKind::Unbound { nearest: None } => format!("{name} is not defined or imported"),
            FaultKind::Unbound { nearest: Some(nearest) } => {
                format!("{name} is not defined or imported; the nearest name is {nearest}")
            }
            FaultKind::DefinedLater => {
                format!("{name} is not yet defined when this annotation is evaluated; put the annotation in quotes")
            }
            FaultKind::Misfit { target, flaw, .. } => {
                let callee = symbol(*target).map_or(&**name, |callee| callee.signature());
                format!("the arguments do not fit {callee}{}", describe_flaw(flaw))
            }
            FaultKind::Abstract { method: None } => format!("{name} is abstract, and cannot have instances"),
            FaultKind::Abstract { method: Some(method) } => {
                format!("{name} cannot have instances, since {method} is not implemented")
            }
            FaultKind::BadOverride { base, flaw } => describe_override(base, name, flaw),
            FaultKind::FinalBase => format!("{name} is final, and cannot be derived from"),
            FaultKind::BaseNeedsArguments => format!("every constructor of {name} needs arguments, and none are given"),
            FaultKind::WrongArgument { place, wanted, given } => {
                format!("argument {place} of {name} is {given}, where {wanted} is expected")
            }
            FaultKind::NeedsInstance => format!("{name} is not static, and is used without an instance"),
            FaultKind::NeedsType => format!("{name} is static, and is used through an instance"),
            FaultKind::NeedsAsyncCaller => format!("{name} is asynchronous, and is called by a function that is not"),
            FaultKind::Unimplemented { base } => format!("{base}.{name} is not implemented"),
            FaultKind::Miscount { of, has, wanted } => miscount(name, *of, *has, *wanted),
            FaultKind::WrongType { given, wanted } => {
                let value = if name.is_empty() { "the value" } else { name };
                format!("{value} is {given}, where {wanted} is expected")
            }
            FaultKind::Redeclared { file } => format!("{name} is declared already, in {file}"),
            FaultKind::Unused { is_import: true } => format!("{name} is imported and not used"),
            FaultKind::Unused { is_import: false } => format!("{name} is declared and not used"),
            FaultKind::OverridesNothing => {
                let method = symbol(Some(SymbolRef { file, key: fault.within }));
                format!("{} overrides nothing", method.map_or_else(|| name.to_string(), |method| method.path()))
            }
            FaultKind::Unsatisfied { given, interface } => {
                let verb = if self.was_there(file, fault) { "no longer implements" } else { "does not implement" };
                format!("{given} {verb} {interface}: {name} is missing or has another signature")
            }
        }
    }
}

/// `None` where the full reason is short, or cannot be told from others in fewer words.
fn in_brief(fault: &Fault) -> Option<String> {
    let name = &fault.name;
    match &fault.kind {
        FaultKind::Misfit { flaw: Flaw::Missing(names), .. } => Some(format!("{name} needs {}", names.join(", "))),
        FaultKind::Misfit { flaw: Flaw::TooMany { most, .. }, .. } => Some(format!("{name} takes at most {most}")),
        FaultKind::Misfit { flaw: Flaw::UnknownKeyword { keyword, .. }, .. } => {
            Some(format!("{name} takes no {keyword}"))
        }
        FaultKind::Misfit { .. } => Some(format!("the arguments do not fit {name}")),
        FaultKind::MissingMember { .. } | FaultKind::UnknownField { .. } => Some(format!("there is no {name}")),
        FaultKind::MissingField { .. } => Some(format!("{name} is missing")),
        FaultKind::NotAwaited { .. } => Some(format!("{name} is not awaited")),
        FaultKind::Inaccessible { .. } => Some(format!("{name} is hidden")),
        _ => None,
    }
}

fn or_its_type(owner: &str) -> &str {
    if owner.is_empty() { "the type that is called for" } else { owner }
}

fn describe_override(base: &str, name: &str, flaw: &OverrideFlaw) -> String {
    match flaw {
        OverrideFlaw::Final => format!("{base}.{name} cannot be overridden"),
        OverrideFlaw::Hidden => format!("{name} is less visible than {base}.{name}, which it overrides"),
        OverrideFlaw::Static => format!("only one of {name} and {base}.{name} is static"),
        OverrideFlaw::Async => format!("only one of {name} and {base}.{name} is asynchronous"),
        OverrideFlaw::Result { wanted, given } => format!("{name} gives {given}, where {base}.{name} gives {wanted}"),
    }
}

fn describe_flaw(flaw: &Flaw) -> String {
    match flaw {
        Flaw::Missing(names) if names.len() == 1 => format!("; {} is missing", names[0]),
        Flaw::Missing(names) => format!("; {} are missing", names.join(", ")),
        Flaw::TooMany { given, most } => format!("; it takes at most {most} by position, and is given {given}"),
        Flaw::UnknownKeyword { keyword, nearest: None } => format!("; it takes no {keyword}"),
        Flaw::UnknownKeyword { keyword, nearest: Some(nearest) } => {
            format!("; it takes no {keyword}, and the nearest name is {nearest}")
        }
        Flaw::Repeated(keyword) => format!("; {keyword} is given twice"),
        Flaw::OnlyByPosition(keyword) => format!("; {keyword} can be given only by position"),
        Flaw::Other => String::new(),
    }
}

fn miscount(name: &str, of: Counted, has: u16, wanted: u16) -> String {
    let several = |noun: &str| format!("{has} {noun}{}", if has == 1 { "" } else { "s" });
    let name = if name.is_empty() { "it" } else { name };
    match of {
        Counted::Results => format!("{name} has {}, and its place takes {wanted}", several("result")),
        Counted::Returned => format!("this returns {}, and {name} declares {wanted}", several("value")),
        Counted::Parts => format!("the tuple has {}, and the pattern has {wanted}", several("part")),
        Counted::Fields => format!("{name} has {}, and is written with {wanted}", several("field")),
        Counted::Parameters => format!("{name} has {}, and its trait declares {wanted}", several("parameter")),
        Counted::TypeArguments => format!("{name} takes {}, and is given {wanted}", several("type argument")),
    }
}

fn region(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Local | Visibility::File => "in its own file",
        Visibility::Private => "in its own type",
        Visibility::OwnObject => "by its own object",
        Visibility::Module => "in its own module",
        Visibility::ParentModule | Visibility::NamedModule => "in a module around it",
        Visibility::Package | Visibility::Bundle => "in its own package",
        Visibility::Unit => "in the crate, assembly or module that declares it",
        Visibility::Protected | Visibility::ProtectedInUnit | Visibility::ProtectedOrUnit => "in derived types",
        Visibility::ProtectedOrPackage => "in its own package and in derived types",
        Visibility::Discouraged | Visibility::Public => "where what holds it can be",
    }
}
