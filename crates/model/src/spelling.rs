//! The names of a property and of its accessors, by the JavaBeans convention as Kotlin follows it.

/// The getter, and then the setter. `isOpen` is its own getter.
pub fn accessors_of(property: &str) -> [String; 2] {
    if let Some(rest) = after_verb(property, "is") {
        return [property.to_owned(), format!("set{rest}")];
    }
    let mut letters = property.chars();
    let capitalised: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    [format!("get{capitalised}"), format!("set{capitalised}")]
}

/// The properties of which this may be an accessor.
pub fn properties_of(accessor: &str) -> Vec<String> {
    let Some(rest) = after_verb(accessor, "get").or_else(|| after_verb(accessor, "set")) else { return Vec::new() };
    let mut letters = rest.chars();
    let mut properties = vec![letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()];
    if accessor.starts_with("set") {
        properties.push(format!("is{rest}"));
    }
    properties
}

fn after_verb<'t>(name: &'t str, verb: &str) -> Option<&'t str> {
    name.strip_prefix(verb).filter(|rest| rest.starts_with(char::is_uppercase))
}
