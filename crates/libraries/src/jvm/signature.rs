//! Turns the signatures and descriptors of a class file into Java.
//! See <https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html#jvms-4.7.9.1>.

/// A longer one could nest deeply enough to overflow the stack.
const LONGEST: usize = 4000;

/// What is still to be read of a signature.
pub struct Signature<'s>(&'s str);

pub struct Method {
    /// With its brackets, or empty.
    pub generics: String,
    pub parameters: Vec<String>,
    pub result: String,
}

/// `java.util.Map.Entry` for `java/util/Map$Entry`.
pub fn class_name(internal: &str) -> String {
    let is_implicit = |name: &&str| !name.contains('/');
    internal.strip_prefix("java/lang/").filter(is_implicit).unwrap_or(internal).replace(['/', '$'], ".")
}

impl<'s> Signature<'s> {
    pub fn new(text: &'s str) -> Option<Self> {
        (text.len() <= LONGEST).then_some(Signature(text))
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    fn take(&mut self, mark: char) -> bool {
        let rest = self.0.strip_prefix(mark);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn until(&mut self, marks: &[char]) -> Option<&'s str> {
        let (name, rest) = self.0.split_at(self.0.find(marks)?);
        self.0 = rest;
        Some(name)
    }

    pub fn generics(&mut self) -> Option<String> {
        if !self.take('<') {
            return Some(String::new());
        }
        let mut all = Vec::new();
        while !self.take('>') {
            let name = self.until(&[':'])?;
            let mut bounds = Vec::new();
            while self.take(':') {
                if !self.0.starts_with(':') {
                    bounds.push(self.next_type()?);
                }
            }
            bounds.retain(|bound| bound != "Object");
            all.push(if bounds.is_empty() {
                name.to_owned()
            } else {
                format!("{name} extends {}", bounds.join(" & "))
            });
        }
        Some(format!("<{}>", all.join(", ")))
    }

    pub fn method(mut self) -> Option<Method> {
        let generics = self.generics()?;
        self.take('(').then_some(())?;
        let mut parameters = Vec::new();
        while !self.take(')') {
            parameters.push(self.next_type()?);
        }
        Some(Method { generics, parameters, result: self.next_type()? })
    }

    pub fn next_type(&mut self) -> Option<String> {
        let mark = self.0.chars().next()?;
        self.take(mark);
        let plain = match mark {
            'B' => "byte",
            'C' => "char",
            'D' => "double",
            'F' => "float",
            'I' => "int",
            'J' => "long",
            'S' => "short",
            'Z' => "boolean",
            'V' => "void",
            '*' => "?",
            '+' => return Some(format!("? extends {}", self.next_type()?)),
            '-' => return Some(format!("? super {}", self.next_type()?)),
            '[' => return Some(self.next_type()? + "[]"),
            'L' => return self.class(),
            'T' => {
                let name = self.until(&[';'])?;
                self.take(';');
                name
            }
            _ => return None,
        };
        Some(plain.to_owned())
    }

    /// Of an inner class, only its own type arguments are kept.
    fn class(&mut self) -> Option<String> {
        let mut internal = String::new();
        loop {
            internal.push_str(self.until(&['<', ';', '.'])?);
            let mut arguments = Vec::new();
            if self.take('<') {
                while !self.take('>') {
                    arguments.push(self.next_type()?);
                }
            }
            if self.take('.') {
                internal.push('$');
                continue;
            }
            self.take(';').then_some(())?;
            let name = class_name(&internal);
            return Some(if arguments.is_empty() { name } else { format!("{name}<{}>", arguments.join(", ")) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Signature;

    #[test]
    fn a_generic_method_reads_as_java() {
        let text = "<R:Ljava/lang/Object;C::Ljava/lang/Comparable<TC;>;>(La/F<-TT;+TR;>;[[I)La/Outer<TT;>.Inner<*>;";
        let method = Signature::new(text).unwrap().method().unwrap();
        assert_eq!(method.generics, "<R, C extends Comparable<C>>");
        assert_eq!(method.parameters, ["a.F<? super T, ? extends R>", "int[][]"]);
        assert_eq!(method.result, "a.Outer.Inner<?>");
    }

    #[test]
    fn a_broken_signature_gives_nothing() {
        for text in ["(", "(L", "<T", "(La<)V", "(Q)V", ""] {
            assert!(Signature::new(text).unwrap().method().is_none(), "{text}");
        }
    }
}
