//! Writes the Java source that would declare a compiled class and those in it, with empty bodies.

use cafebabe::attributes::{AttributeData, AttributeInfo, InnerClassEntry};
use cafebabe::{ClassFile, MethodInfo, ParseOptions};
use naksh_model::is_word;

use super::signature::{Signature, class_name};

// <https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html#jvms-4.1-200-E.1>
const PUBLIC: u16 = 0x1;
const PRIVATE: u16 = 0x2;
const PROTECTED: u16 = 0x4;
const STATIC: u16 = 0x8;
const FINAL: u16 = 0x10;
const VARARGS: u16 = 0x80;
const INTERFACE: u16 = 0x200;
const ABSTRACT: u16 = 0x400;
const SYNTHETIC: u16 = 0x1000;
const ENUM: u16 = 0x4000;

const DEEPEST: usize = 8;

/// Other languages of the JVM may use these as names.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public return short static strictfp super switch synchronized this throw throws transient \
    true try void volatile while";

type Read<'r> = &'r dyn Fn(&str) -> Option<Vec<u8>>;

/// `class` is written as `java/util/Map`, and `read` gives the bytes of a class that is written so.
pub fn source(class: &str, read: Read) -> Option<String> {
    let (package, name) = class.rsplit_once('/').unwrap_or(("", class));
    let mut lines = vec!["// Declared from a compiled class.".to_owned()];
    lines.extend((!package.is_empty()).then(|| format!("package {};", package.replace('/', "."))));
    write_class(&mut lines, class, name, None, 0, read)?;
    Some(lines.join("\n") + "\n")
}

fn is_name(name: &str) -> bool {
    name.chars().all(is_word) && !name.is_empty() && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

fn is_seen(flags: u16, name: &str) -> bool {
    flags & (PRIVATE | SYNTHETIC) == 0 && is_name(name)
}

fn modifiers(flags: u16) -> String {
    let all = [
        (PUBLIC, "public "),
        (PROTECTED, "protected "),
        (ABSTRACT, "abstract "),
        (STATIC, "static "),
        (FINAL, "final "),
    ];
    all.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, word)| *word).collect()
}

fn generic_signature<'a>(attributes: &'a [AttributeInfo]) -> Option<&'a str> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Signature(text) => Some(&**text),
        _ => None,
    })
}

fn nested_classes<'a>(file: &'a ClassFile) -> impl Iterator<Item = &'a InnerClassEntry<'a>> {
    let all = file.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::InnerClasses(entries) => &entries[..],
        _ => &[],
    });
    all.filter(|entry| entry.outer_class_info.as_deref() == Some(&*file.this_class))
}

/// A nested class has its true modifiers in the class around it.
fn write_class(
    lines: &mut Vec<String>,
    class: &str,
    name: &str,
    nested: Option<u16>,
    depth: usize,
    read: Read,
) -> Option<()> {
    let bytes = read(class).filter(|_| depth < DEEPEST)?;
    let file = cafebabe::parse_class_with_options(&bytes, ParseOptions::default().parse_bytecode(false)).ok()?;
    let flags = nested.unwrap_or(file.access_flags.bits());
    let indent = "    ".repeat(depth);
    lines.push(format!("{indent}{} {{", header(&file, name, flags)?));
    if flags & ENUM != 0 {
        let cases = file.fields.iter().filter(|field| field.access_flags.bits() & ENUM != 0 && is_name(&field.name));
        lines.extend(cases.map(|case| format!("{indent}    {},", case.name)));
        lines.push(format!("{indent}    ;"));
    }
    for field in &file.fields {
        let own = field.access_flags.bits();
        if is_seen(own, &field.name) && own & ENUM == 0 {
            let descriptor = field.descriptor.to_string();
            let ty = Signature::new(generic_signature(&field.attributes).unwrap_or(&descriptor))?.next_type()?;
            lines.push(format!("{indent}    {}{ty} {};", modifiers(own), field.name));
        }
    }
    let takes_outer = nested.is_some_and(|flags| flags & STATIC == 0);
    for method in &file.methods {
        let is_constructor = method.name == "<init>";
        if is_seen(method.access_flags.bits(), if is_constructor { name } else { &method.name }) {
            lines.push(format!("{indent}    {}", declare_method(method, name, flags, is_constructor && takes_outer)?));
        }
    }
    for entry in nested_classes(&file) {
        let own = entry.access_flags.bits();
        if let Some(inner) = entry.inner_name.as_deref().filter(|inner| is_seen(own, inner)) {
            write_class(lines, &entry.inner_class_info, inner, Some(own), depth + 1, read)?;
        }
    }
    lines.push(format!("{indent}}}"));
    Some(())
}

fn header(file: &ClassFile, name: &str, flags: u16) -> Option<String> {
    let mut generics = String::new();
    let mut bases: Vec<String> = file.super_class.iter().chain(&file.interfaces).map(|base| class_name(base)).collect();
    if let Some(text) = generic_signature(&file.attributes) {
        let mut signature = Signature::new(text)?;
        generics = signature.generics()?;
        bases.clear();
        while !signature.is_done() {
            bases.push(signature.next_type()?);
        }
    }
    let (parent, interfaces) = bases.split_at(bases.len().min(1));
    let list = |keyword: &str, types: &[String]| match types {
        [] => String::new(),
        [only] if only == "Object" => String::new(),
        _ => format!(" {keyword} {}", types.join(", ")),
    };
    Some(if flags & INTERFACE != 0 {
        format!("{}interface {name}{generics}{}", modifiers(flags & (PUBLIC | PROTECTED)), list("extends", interfaces))
    } else if flags & ENUM != 0 {
        format!("{}enum {name}{}", modifiers(flags & (PUBLIC | PROTECTED)), list("implements", interfaces))
    } else {
        format!(
            "{}class {name}{generics}{}{}",
            modifiers(flags),
            list("extends", parent),
            list("implements", interfaces)
        )
    })
}

fn declare_method(method: &MethodInfo, class: &str, class_flags: u16, takes_outer: bool) -> Option<String> {
    let flags = method.access_flags.bits();
    let generic = generic_signature(&method.attributes);
    let descriptor = method.descriptor.to_string();
    let mut read = Signature::new(generic.unwrap_or(&descriptor))?.method()?;
    if takes_outer && generic.is_none() && !read.parameters.is_empty() {
        read.parameters.remove(0);
    }
    if let Some(last) = read.parameters.last_mut().filter(|last| flags & VARARGS != 0 && last.ends_with("[]")) {
        last.replace_range(last.len() - 2.., "...");
    }
    let names = parameter_names(method).filter(|names| names.len() == read.parameters.len());
    let named = |(place, ty): (usize, &String)| match &names {
        Some(names) => format!("{ty} {}", names[place]),
        None => format!("{ty} arg{place}"),
    };
    let parameters = read.parameters.iter().enumerate().map(named).collect::<Vec<_>>().join(", ");
    let generics = if read.generics.is_empty() { read.generics } else { read.generics + " " };
    let head = if method.name == "<init>" { class.to_owned() } else { format!("{} {}", read.result, method.name) };
    let default = if class_flags & INTERFACE != 0 && flags & (ABSTRACT | STATIC) == 0 { "default " } else { "" };
    let body = if flags & ABSTRACT != 0 { ";" } else { " {}" };
    Some(format!("{}{default}{generics}{head}({parameters}){body}", modifiers(flags)))
}

/// From what a compiler keeps for reflection, or else for a debugger.
fn parameter_names<'a>(method: &'a MethodInfo) -> Option<Vec<&'a str>> {
    let names: Vec<&str> = method.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::MethodParameters(entries) => entries.iter().map(|entry| entry.name.as_deref()).collect(),
        AttributeData::Code(code) => code.attributes.iter().find_map(|attribute| {
            let AttributeData::LocalVariableTable(locals) = &attribute.data else { return None };
            let mut parameters: Vec<_> =
                locals.iter().filter(|local| local.start_pc == 0 && local.name != "this").collect();
            parameters.sort_by_key(|local| local.index);
            Some(parameters.iter().map(|local| &*local.name).collect())
        }),
        _ => None,
    })?;
    names.iter().all(|name| is_name(name)).then_some(names)
}
