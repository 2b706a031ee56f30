//! What speaks for a file, and how much each thing counts.

use std::sync::LazyLock;

use serde::Deserialize;

macro_rules! evidence {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Each from 0 to about 1. The same struct holds their weights.
        #[derive(Clone, Copy, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Evidence {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Evidence {
            pub fn named(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
                [$((stringify!($name), self.$name),)*].into_iter()
            }
        }
    };
}

evidence! {
    /// BM25 of the file and of its best passage.
    words,
    /// These three are [`naksh_search::Views`].
    rare_words,
    topical_words,
    title_words,
    /// The score of its best function, and the same where one with more branches counts for more.
    function,
    branching_function,
    /// It has many good passages.
    passages,
    /// The query has the words of its name, the title has their beginnings, or the query has its folders'.
    file_name,
    file_name_in_title,
    folder,
    /// The title's words are in the path, container and name of one definition.
    heading,
    /// Words that follow one another in the query do so in its names.
    phrases,
    /// The query gives its path, as a stack trace does.
    path,
    /// It defines a name that the title, or the rest, writes as code.
    name_in_title,
    name_in_body,
    /// It defines the name that is the whole query.
    definition,
    /// It holds a message that the query quotes.
    message,
    /// The best files use it, or their best passages do.
    used,
    called,
    /// What the query names uses it, or is used by it.
    used_by_named,
    uses_named,
    /// Tests and examples that match use it.
    tested,
    /// Commits whose messages match changed it.
    commits,
    /// Many commits did.
    churn,
    is_source,
    /// A later version of its folder stands beside it, or the folder says that it is old.
    is_superseded,
    /// Branches, and uses of names, for each line. A file of declarations and comments has few.
    branching,
    density,
    /// These two need a model.
    meaning,
    reranked,
}

/// What kind of text a query is.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Name,
    Question,
    /// A title and more, such as a bug report or a stack trace.
    Report,
}

impl Shape {
    pub fn of(text: &str) -> Shape {
        const LONGEST_QUESTION: usize = 40;
        match text.split_whitespace().count() {
            1 => Shape::Name,
            words if words > LONGEST_QUESTION || text.trim().contains('\n') => Shape::Report,
            _ => Shape::Question,
        }
    }
}

#[derive(Deserialize)]
struct Weights {
    question: Evidence,
    report: Evidence,
}

impl Evidence {
    /// Of two files, the odds that one is meant and not the other are `e` to the difference of these.
    pub fn weighed(&self, shape: Shape) -> f32 {
        static WEIGHTS: LazyLock<Weights> =
            LazyLock::new(|| toml::from_str(include_str!("weights.toml")).expect("every search reads them"));
        let weights = if shape == Shape::Report { &WEIGHTS.report } else { &WEIGHTS.question };
        self.named().zip(weights.named()).map(|((_, value), (_, weight))| value * weight).sum()
    }
}
