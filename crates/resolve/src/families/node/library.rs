//! What TypeScript's standard library and React declare, as far as the checks of shapes need it.

use naksh_model::{DefKind, Facts, Flags, Name};

use super::Node;
use crate::checks::{Known, Primitive, Standard, Structure};
use crate::families::is_among;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

const OBJECT: &str = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";
const FUNCTION: &str = "apply arguments bind call caller length name prototype";
const NUMBER: &str = "toExponential toFixed toPrecision";
const PROMISE: &str = "catch finally then";
const ARRAY: &str = "at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap \
    forEach includes indexOf join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice some sort \
    splice toReversed toSorted toSpliced unshift values with";
const STRING: &str = "anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed fontcolor fontsize \
    includes indexOf isWellFormed italics lastIndexOf length link localeCompare match matchAll normalize padEnd padStart \
    repeat replace replaceAll search slice small split startsWith strike sub substr substring sup toLocaleLowerCase \
    toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart";
const ERROR: &str = "cause message name stack";
const EVENT_EMITTER: &str = "addListener emit eventNames getMaxListeners listenerCount listeners off on once \
    prependListener prependOnceListener rawListeners removeAllListeners removeListener setMaxListeners";

/// What the JSX types of the common runtimes and styling libraries allow on every component.
const FREE_PROPS: [&str; 9] = ["key", "ref", "children", "class", "style", "slot", "css", "sx", "tw"];

pub(super) const PENDING: &str =
    "catch finally then constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

impl Structure for Node {
    /// Only its types show that the script of a component is TypeScript.
    fn is_typed(&self, path: &str, facts: Option<&Facts>) -> bool {
        match path.rsplit('.').next() {
            Some("ts" | "tsx" | "mts" | "cts") => true,
            Some("vue" | "svelte") => {
                facts.is_some_and(|facts| facts.defs.iter().any(|def| def.flags.contains(Flags::TYPED)))
            }
            _ => false,
        }
    }

    fn known(&self, package: Option<&str>, name: &str) -> Option<Known> {
        Some(match (package, name) {
            (None, "String") => Known::Primitive(Primitive::String),
            (None, "Number") => Known::Primitive(Primitive::Number),
            (None, "Boolean" | "__Is") => Known::Primitive(Primitive::Boolean),
            (None, "Array" | "ReadonlyArray") => Known::Array,
            (None, "Promise") => Known::Promise,
            (None, "Record") => Known::Record,
            (None, "Readonly" | "NonNullable" | "NoInfer") => Known::Same,
            (None, "Awaited") => Known::Awaited,
            (None, "ReturnType") => Known::ResultOf,
            (None, "Partial") => Known::Partial,
            (None, "Required") => Known::Required,
            (None, "Pick") => Known::Pick,
            (None, "Omit") => Known::Omit,
            (None, "Error" | "TypeError" | "RangeError") => Known::Base(ERROR),
            (None, "freeze") | (Some("react"), "useCallback") => Known::Passes,
            (Some("events" | "node:events" | "eventemitter3"), "EventEmitter") => Known::Base(EVENT_EMITTER),
            (Some("react"), "FC" | "FunctionComponent" | "ComponentType") => Known::Component,
            (Some("react"), "PropsWithChildren") => Known::With("children"),
            (Some("react"), "useMemo") => Known::Runs,
            (Some("react"), "memo") => Known::Wraps(0),
            (Some("react"), "forwardRef") => Known::Wraps(1),
            (Some("react"), "useState") => Known::Holds,
            (Some("react"), "createContext") => Known::Provides,
            (Some("react"), "useContext") => Known::Consumes,
            _ => return None,
        })
    }

    fn standard(&self, kind: Standard) -> (&'static str, &'static str) {
        match kind {
            Standard::Object => ("Object", OBJECT),
            Standard::Function => ("Function", FUNCTION),
            Standard::Array => ("Array", ARRAY),
            Standard::Promise => ("Promise", PROMISE),
            Standard::Primitive(Primitive::String) => ("String", STRING),
            Standard::Primitive(Primitive::Number) => ("Number", NUMBER),
            Standard::Primitive(Primitive::Boolean) => ("Boolean", ""),
        }
    }

    /// A name that is no identifier, such as `aria-label`, is not checked.
    fn is_free_prop(&self, name: &str) -> bool {
        name.contains('-') || FREE_PROPS.contains(&name)
    }

    fn has_default_props(&self, resolver: &mut Resolver, name: &str) -> bool {
        let entry = Table::Extension.entry_in(resolver.dialect(resolver.home), Name::of(name));
        !resolver.publishers(entry).is_empty()
    }

    fn is_augmented(&self, resolver: &mut Resolver, name: &str, def: Option<DefRef>) -> bool {
        let may_merge = def.is_none_or(|def| resolver.def(def).kind != DefKind::Object);
        may_merge && !resolver.publishers(merged(Name::of(name))).is_empty()
    }
}

/// The entry of the types that add to another of this name.
fn merged(name: Name) -> Name {
    Table::Global.entry(Name::of("interface").join(name))
}

/// An interface adds to others of its name if it is global, or stands in the declaration of a module.
pub(super) fn publish_merging_types(publication: &mut Publication, is_global: bool) {
    let facts = publication.facts;
    for id in facts.def_ids().filter(|&id| matches!(facts[id].kind, DefKind::Interface | DefKind::Enum)) {
        let mut owners = facts.scope_chain(facts[id].scope).filter_map(|scope| facts[scope].owner);
        let is_in_module =
            owners.any(|owner| facts[owner].kind == DefKind::Module && facts[owner].flags.contains(Flags::UNSCOPED));
        if let Some(name) = facts.name_of(id).filter(|_| is_global || is_in_module) {
            publication.add(merged(name), EXISTS);
        }
    }
}

pub(super) fn is_of_every_object(name: &str) -> bool {
    is_among(OBJECT, name)
}
