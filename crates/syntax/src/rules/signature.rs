//! What each verb takes. A verb gives nothing for an argument that it lacks, so a wrong rule must fail when it loads.

use std::ops::RangeInclusive;

use naksh_model::LiteralKind;

use super::{Action, Setting, Verb, Verbs, keyword};

pub const ANY: usize = usize::MAX;

fn arity(verb: Verb) -> RangeInclusive<usize> {
    use Verb::*;
    match verb {
        This | Super | Root | Spread | Nothing | Unknown | Subject | Position => 0..=0,
        Branch | Mark | Flag | Section | Literal(LiteralKind::Null) => 0..=0,
        Define(_) | Param | Extends | Implements | Words | Skip => 0..=1,
        Scope | Typed | Untyped | Importing => 0..=ANY,
        Name | TypeName | MacroName | Builtin | Instance | TypeOf | ClassOf | Load | Await | Exactly | Optional => {
            1..=1
        }
        Namespace | Package | Bind | Declare | Attribute | Glob | Returns | Result | Receiver | Outer => 1..=1,
        Restrict | VisibleIn | Roughly | Unpack => 1..=1,
        Tolerate | Captures => 1..=2,
        MacroBody | Constrain | Erase => 1..=1,
        Configure => 2..=2,
        Expand => 3..=ANY,
        Literal(_) | Assign => 1..=2,
        Holds | Fails => 1..=3,
        Path | Call | Apply | Tuple | Union | Intersection | First | Keyed | Convert | Annotate => 1..=ANY,
        Member | TypeMember | Field | Case | Nth | Labelled | Bound | Import | Expect => 2..=2,
        Joined | Listed => 1..=ANY,
        Narrow => 2..=4,
        Each => 2..=ANY,
        Index | Payload | Reparse => 3..=3,
    }
}

fn settings(verb: Verb) -> &'static [Setting] {
    use Setting::*;
    match verb {
        Verb::Define(_) => &[Type, Value, Span, Context],
        Verb::Bind | Verb::Declare => &[Type, Value, Span, From],
        Verb::Param => &[Type, Value, Span, From, Label],
        Verb::Annotate => &[Value, Span],
        Verb::Path | Verb::Extends | Verb::Implements | Verb::Unpack => &[Value],
        Verb::Branch | Verb::Section | Verb::VisibleIn => &[Span],
        Verb::Call => &[Label],
        Verb::Returns => &[From],
        _ => &[],
    }
}

pub fn check_arity(word: &str, given: usize, takes: RangeInclusive<usize>) -> Result<(), String> {
    if takes.contains(&given) {
        return Ok(());
    }
    let wanted = match takes.into_inner() {
        (least, ANY) => format!("at least {least}"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    Err(format!("{word}() has {given} arguments, and takes {wanted}"))
}

impl Verbs for Verb {
    fn named(word: &str) -> Result<Verb, String> {
        keyword(word).or_else(|problem| {
            keyword(word).map(Verb::Define).or_else(|_| keyword(word).map(Verb::Literal)).or(Err(problem))
        })
    }

    fn check(word: &str, action: &Action) -> Result<(), String> {
        check_arity(word, action.args.len(), arity(action.verb))?;
        if action.verb == Verb::Tolerate {
            super::failure_of(action)?;
        }
        match action.options.iter().find(|(setting, _)| !settings(action.verb).contains(setting)) {
            Some((setting, _)) => Err(format!("{word}() has no option {}", format!("{setting:?}:").to_lowercase())),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    fn problem(rule: &str) -> Option<String> {
        crate::tree::choose_allocator();
        crate::rules::compile::<super::Verb>(&tree_sitter_go::LANGUAGE.into(), &[("a.rules", rule)]).err()
    }

    #[test]
    fn a_verb_that_is_given_the_wrong_things_does_not_load() {
        assert_eq!(problem("selector_expression = member(.operand, .field)"), None);
        assert_eq!(problem("\nblock = member(@)").unwrap(), "a.rules:2: member() has 1 arguments, and takes 2");
        assert_eq!(problem("block = call()").unwrap(), "a.rules:1: call() has 0 arguments, and takes at least 1");
        assert_eq!(problem("block = name(@, type: @)").unwrap(), "a.rules:1: name() has no option type:");
    }
}
