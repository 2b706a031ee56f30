//! Blanks the bodies of functions, which are most of a library's text and which no other file can see.
//!
//! It goes by the layout that the language's formatter gives. Its caller parses the whole text if the result has errors.

/// `begins_function` is asked of each line without its indent.
pub fn blanked(text: &str, begins_function: fn(&str) -> bool) -> String {
    let mut kept = String::with_capacity(text.len());
    // The indent of the function whose header, or else whose body, is being read.
    let mut header: Option<&str> = None;
    let mut body: Option<&str> = None;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        if let Some(indent) = body {
            if line.strip_prefix(indent).is_some_and(|rest| rest.trim_end() == "}") {
                body = None;
            } else {
                kept.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
                continue;
            }
        } else {
            let indent = &line[..line.len() - line.trim_start().len()];
            if begins_function(code) {
                header = Some(indent);
            }
            if code.ends_with('{')
                && header == Some(indent)
                && !code.ends_with("struct {")
                && !code.ends_with("interface {")
            {
                body = header;
            }
            if code.is_empty()
                || code.ends_with(['{', '}', ';'])
                || code.ends_with(')') && header == Some(indent) && !indent.starts_with(' ')
            {
                header = None;
            }
        }
        kept.push_str(line);
    }
    if body.is_some() { text.to_owned() } else { kept }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_bodies_go_and_no_byte_moves() {
        let text =
            "impl A {\n    fn a(\n        b: B,\n    ) -> C {\n        if é {\n        }\n    }\n    fn d();\n}\n";
        let short = super::blanked(text, |line| line.starts_with("fn "));
        assert_eq!(short.len(), text.len());
        assert_eq!(short.split_whitespace().collect::<Vec<_>>().join(" "), "impl A { fn a( b: B, ) -> C { } fn d(); }");
    }

    #[test]
    fn a_function_without_a_body_takes_no_later_one() {
        let text = "func a()\ntype B struct {\n\tc int\n}\nvar d = E{\n\tf: 1,\n}\n";
        assert_eq!(super::blanked(text, |line| line.starts_with("func ")), text);
    }
}
