//! Carries a rename to the uses that spell the name otherwise by a rule of their language: a property as its accessor,
//! an accessor as its property, and an attribute without the suffix of its class.

use naksh_index::Node;
use naksh_model::{Name, accessors_of, properties_of};

use super::Obstacle;
use super::bound::Setting;
use super::plan::{Confidence, Edit, Plan};
use crate::Analysis;

pub fn carry<'a>(setting: &Setting<'_, 'a>, plan: &Plan<'a>, edits: &mut Vec<Edit>) {
    let Setting { view, family, file, .. } = *setting;
    let Some((language, trace)) = view.language(file).zip(family.traces.get(&file.id)) else { return };
    let mut spellings: Vec<(String, String)> = Vec::new();
    if let Some(suffix) = language.conventions().attribute_suffix.as_deref() {
        let new = plan.new.strip_suffix(suffix).filter(|short| !short.is_empty()).unwrap_or(plan.new);
        spellings.extend(plan.old.strip_suffix(suffix).map(|old| (old.to_owned(), new.to_owned())));
    }
    let is_from_other_language = setting.members.iter().any(|it| it.file.record.language() != file.record.language());
    if language.conventions().has_accessors && is_from_other_language {
        spellings.extend(accessors_of(plan.old).into_iter().zip(accessors_of(plan.new)));
        spellings.extend(properties_of(plan.old).into_iter().zip(properties_of(plan.new)));
    }
    for (old, new) in spellings {
        for mention in trace.uses.iter().filter(|mention| mention.name == Name::of(&old)) {
            let at = mention.at as usize;
            let is_ours = mention.targets.iter().any(|target| family.members.contains(target));
            if is_ours && edits.iter().all(|edit| edit.at != at) {
                edits.push(Edit { at, length: old.len(), text: new.clone(), confidence: Confidence::Graph });
            }
        }
    }
}

/// The undecided uses in other languages, which need not hold the name as it is declared.
pub fn doubts<'a>(view: Analysis<'a>, members: &[Node<'a>]) -> Vec<Obstacle<'a>> {
    let mut doubts = Vec::new();
    for (file, symbol) in members.iter().filter_map(|member| Some((member.file, member.symbol?))) {
        for site in view.undecided_in_other_languages(file, symbol) {
            let why = "it may use this under another spelling; edit it yourself".to_owned();
            doubts.push(Obstacle { file: site.file, line: site.line, why });
        }
    }
    doubts
}
