//! Makes C and C++ readable for a grammar that knows no preprocessor, in one pass over the tokens before the parse.
//!
//! Invariant: every byte keeps its place, and each name that is taken out is reported, so that it stays a possible use.

mod branches;
mod declarations;
mod statements;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use tokens::{Kind, Token};

/// The text to parse.
pub struct Prepared<'t> {
    pub code: Cow<'t, [u8]>,
    /// The stretches whose names the grammar does not see.
    pub blanked: Vec<Range<usize>>,
    /// The stretches that only some builds take, though the grammar sees no condition there.
    pub conditional: Vec<Range<usize>>,
    /// The branches that the usual build leaves out.
    pub unusual: Vec<Range<usize>>,
}

impl<'t> Prepared<'t> {
    pub fn plain(text: &'t str) -> Self {
        Prepared {
            code: Cow::Borrowed(text.as_bytes()),
            blanked: Vec::new(),
            conditional: Vec::new(),
            unusual: Vec::new(),
        }
    }
}

#[derive(Default)]
struct Edits {
    removed: Vec<(Kind, Range<usize>)>,
    /// Each is written over white space, a comma, or what is removed.
    written: Vec<(usize, u8)>,
    conditional: Vec<Range<usize>>,
    unusual: Vec<Range<usize>>,
}

impl Edits {
    fn remove(&mut self, tokens: &[Token]) {
        self.removed.extend(tokens.iter().map(|token| (token.kind, token.bytes())));
    }
}

pub fn see_through(prepared: &mut Prepared) {
    let mut edits = Edits::default();
    let tokens = branches::straighten(tokens::lex(&prepared.code), &mut edits);
    declarations::strip(&tokens, &mut edits);
    for (kind, bytes) in edits.removed {
        prepared.code.to_mut()[bytes.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        if !matches!(kind, Kind::Mark | Kind::Literal) {
            prepared.blanked.push(bytes);
        }
    }
    for (at, byte) in edits.written {
        prepared.code.to_mut()[at] = byte;
    }
    prepared.conditional = edits.conditional;
    prepared.unusual = edits.unusual;
}

#[cfg(test)]
mod tests {
    fn check(written: &str, parsed: &str) {
        let mut prepared = super::Prepared::plain(written);
        super::see_through(&mut prepared);
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words(str::from_utf8(&prepared.code).unwrap()), words(parsed));
    }

    #[test]
    fn annotations_go() {
        check(
            "class A { Set* all GUARDED_BY(mu); void Lock() const LOCKS() {} };",
            "class A { Set* all ; void Lock() const {} };",
        );
        check("static noinline int __fire(int a) __releases(a) {}", "static int __fire(int a) {}");
        check("BOOL WINAPI fire(IN HANDLE kiln, int n UNUSED);", "BOOL fire( HANDLE kiln, int n );");
        check("class API Kiln final : A { CONSTEXPR Kiln(); };", "class Kiln final : A { Kiln(); };");
    }

    #[test]
    fn wrappers_go() {
        check("UNUSED(static int fire(int a, int b)) {}", "static int fire(int a, int b) {}");
        check("KILN_PUBLIC(char *) fire(void);", "char * fire(void);");
        check("int fire OF((int a));", "int fire (int a) ;");
    }

    #[test]
    fn a_macro_on_its_own_line_is_a_declaration() {
        check("struct a {\nFIELDS\nint b;\nMORE(c)\n};", "struct a { FIELDS;int b; MORE(c);};");
    }

    #[test]
    fn macros_that_are_no_calls_are_made_harmless() {
        check("FLAG(bool, loud, false);", "FLAG( );");
        check(
            "void f() { for_each_kiln(a, b) { if CONSTEXPR (a) {} } }",
            "void f() { for_each_kiln(a, b);{ if (a) {} } }",
        );
        check(
            "void f() { a = owner(b, struct c, d) + most(unsigned long, e); }",
            "void f() { a = owner(b,(struct c) d) + most(0 , e); }",
        );
        check("template <class T, ENABLE_IF(!T::a)> void f();", "template <class T > void f();");
    }

    #[test]
    fn names_in_capitals_stay() {
        let sound = "static Kiln MAIN(1); int MD5(char* a); BOOL\nfire(void); u32 __spare; enum a __b(int c) {} LIST(a) all; TEST(A, B) { if (a) F(b); }";
        check(sound, sound);
    }

    #[test]
    fn one_of_two_torn_branches_is_kept() {
        check("void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }", "void f() { if (a) { } }");
        check("#if 0\nint f(long a)\n#else\nint f(int a)\n#endif\n{}", "int f(int a) {}");
        check("int a[] = {\n#if A\n1,\n#else\n2,\n#endif\n};", "int a[] = { 1, 2, };");
        let whole = "#if A\nint a;\n#else\nlong a;\n#endif\n";
        check(whole, whole);
    }
}
