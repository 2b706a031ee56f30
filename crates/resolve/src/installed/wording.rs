//! Words an inferred type, for someone who asks what a name means.

use naksh_model::{DefKind, Flags, Name};

use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit, Outside, Ty, Type};

/// What lies deeper in a type is left out.
const MOST_LEVELS: u8 = 4;
const MOST_KEYS: usize = 8;
const UNKNOWN: &str = "?";

impl Resolver<'_> {
    /// `None` if nothing is known of it.
    pub(super) fn word_type(&mut self, ty: Ty) -> Option<String> {
        Some(self.word_to_depth(ty, MOST_LEVELS)).filter(|text| text != UNKNOWN)
    }

    fn word_to_depth(&mut self, ty: Ty, levels: u8) -> String {
        let Some(levels) = levels.checked_sub(1) else { return "…".into() };
        match self.types.get(ty) {
            Type::Nothing => "nothing".into(),
            Type::Param(def) if self.def(def).kind == DefKind::Generic => self.spelling(def).into(),
            Type::Param(_) | Type::Projection { .. } => {
                let apparent = self.apparent(ty);
                self.word_to_depth(apparent, levels + u8::from(apparent != ty))
            }
            Type::Instance { def, .. } if self.spelling(def).is_empty() => self.word_keys(def),
            Type::Instance { def, args, .. } => {
                let name = self.spelling(def);
                let name = if self.world.is_prelude(def.file) { name.trim_start_matches('_') } else { name };
                if args.is_empty() { name.into() } else { format!("{name}<{}>", self.word_all(&args, ", ", levels)) }
            }
            Type::Class(instance) => format!("the type {}", self.word_to_depth(instance, levels)),
            Type::Function(group) => self.word_function(group[0], levels),
            Type::Module(_) => "a module".into(),
            Type::Tuple(parts) => format!("({})", self.word_all(&parts, ", ", levels)),
            Type::Union(parts) => self.word_all(&parts, " | ", levels),
            Type::Intersection(parts) => self.word_all(&parts, " & ", levels),
            Type::Outside(Outside::Value(Some(name)) | Outside::Holder(Some(name))) => {
                let mut texts = self.facts(self.home).names.texts();
                texts.find(|text| Name::of(text) == name).unwrap_or(UNKNOWN).into()
            }
            Type::Outside(_) | Type::Unknown => UNKNOWN.into(),
        }
    }

    fn word_all(&mut self, parts: &[Ty], between: &str, levels: u8) -> String {
        parts.iter().map(|&part| self.word_to_depth(part, levels)).collect::<Vec<_>>().join(between)
    }

    fn word_function(&mut self, function: Hit, levels: u8) -> String {
        let mut parameters = Vec::new();
        for param in self.def(function.def).params().iter().map(|&id| function.def.sibling(id)) {
            if self.def(param).flags.contains(Flags::RECEIVER) {
                continue;
            }
            let ty = self.def_value(param);
            let ty = self.substitute(ty, function.env);
            parameters.push(match (self.spelling(param), self.word_to_depth(ty, levels)) {
                ("", ty) => ty,
                (name, ty) if ty == UNKNOWN => name.to_owned(),
                (name, ty) => format!("{name}: {ty}"),
            });
        }
        let result = self.result_of(function);
        format!("({}) -> {}", parameters.join(", "), self.word_to_depth(result, levels))
    }

    fn word_keys(&self, object: DefRef) -> String {
        let facts = self.facts(object.file);
        let mut keys: Vec<_> = self.def(object).body().into_iter().flat_map(|body| facts.defs_in(body)).collect();
        keys.sort_unstable();
        let mut names: Vec<&str> = keys.iter().take(MOST_KEYS).map(|&id| self.spelling(object.sibling(id))).collect();
        names.extend((keys.len() > MOST_KEYS).then_some("…"));
        format!("{{ {} }}", names.join(", "))
    }
}
