//! How risky it is to change a symbol, by Mikk's score.

use naksh_api::{self as api, Risk, requests};
use naksh_index::NodeId;
use naksh_model::LinkKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::answers::locate::Wanted;
use crate::answers::show::show_node;
use crate::answers::{Reply, View};

pub const MAX_DEPTH: u32 = 8;
pub const MAX_SCORED: usize = 500;
pub const CRITICAL: f64 = 80.0;
const HIGH: f64 = 60.0;
const MEDIUM: f64 = 40.0;
pub const RANK_WEIGHT: f64 = 25.0;
const AUTH_WORDS: [&str; 12] = [
    "auth",
    "authenticate",
    "authentication",
    "login",
    "logout",
    "token",
    "hash",
    "password",
    "jwt",
    "session",
    "credential",
    "permission",
];
const DATA_WORDS: [&str; 8] = ["db", "database", "query", "sql", "cache", "transaction", "migration", "schema"];

pub fn answer(view: View, arguments: requests::ExplainRisk) -> Result<Reply<api::RiskScore>> {
    let node = match view.locate_node(&Wanted { name: Some(arguments.name), ..Wanted::default() })? {
        Ok(node) => node,
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    let candidates = match node.symbol {
        Some(_) => Vec::from_iter(view.index.graph().id(node.reference())),
        None => view.with_members(node),
    };
    let mut scorer = Scorer::new(view);
    let scored = candidates.into_iter().map(|id| (id, scorer.score(id)));
    let Some((id, score)) = scored.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Ok(Reply::Miss(view.not_found(node.name())));
    };
    let level = match score {
        CRITICAL.. => Risk::Critical,
        HIGH.. => Risk::High,
        MEDIUM.. => Risk::Medium,
        _ => Risk::Low,
    };
    let factors = scorer.factors(id).into_iter().filter(|(_, points)| *points >= 0.5);
    Ok(Reply::Fields(api::RiskScore {
        symbol: show_node(view.index.node(id)),
        score: score as u32,
        level,
        factors: factors.map(|(name, points)| api::RiskFactor { name, points: points.round() as u32 }).collect(),
    }))
}

pub struct Scorer<'a> {
    view: View<'a>,
    /// The users of each node that any score has reached, one for each use.
    known_users: FxHashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Scorer<'a> {
    pub fn new(view: View<'a>) -> Self {
        Scorer { view, known_users: FxHashMap::default() }
    }

    pub fn score(&mut self, id: NodeId) -> f64 {
        self.factors(id).iter().map(|(_, points)| points).sum::<f64>().min(100.0)
    }

    fn factors(&mut self, id: NodeId) -> [(String, f64); 6] {
        let node = self.view.index.node(id);
        let (uses, depth) = self.reach(id);
        let words = naksh_search::plain_words(&format!("{} {}", node.name(), node.file.path()));
        let has = |listed: &[&str]| {
            let is_listed =
                |word: &String| listed.contains(&word.as_str()) || listed.contains(&word.trim_end_matches('s'));
            f64::from(words.iter().any(is_listed))
        };
        [
            (format!("{uses} direct and indirect use(s)"), (10.0 * (uses as f64 + 1.0).log2()).min(45.0)),
            (format!("dependents {depth} level(s) deep"), f64::from(2 * depth).min(20.0)),
            ("central in the call graph".into(), RANK_WEIGHT * self.view.symbol_ranks().of(node)),
            ("exported".into(), 12.0 * f64::from(node.is_exported())),
            ("its name or path speaks of authentication".into(), 25.0 * has(&AUTH_WORDS)),
            ("its name or path speaks of stored data".into(), 15.0 * has(&DATA_WORDS)),
        ]
    }

    /// How many uses lead to it, and in how many steps at most.
    fn reach(&mut self, id: NodeId) -> (usize, u32) {
        let graph = self.view.index.graph();
        let mut seen = FxHashSet::from_iter([id]);
        let mut frontier = vec![id];
        let mut uses = 0;
        let mut depth = 0;
        while depth < MAX_DEPTH && seen.len() < MAX_SCORED {
            for used in std::mem::take(&mut frontier) {
                let users = self.known_users.entry(used).or_insert_with(|| {
                    let arrows = graph.incoming(used).into_iter().filter(|arrow| arrow.kind != LinkKind::Import);
                    arrows.map(|arrow| arrow.other).collect()
                });
                uses += users.len();
                frontier.extend(users.iter().filter(|&&user| seen.insert(user)));
            }
            if frontier.is_empty() {
                break;
            }
            depth += 1;
        }
        (uses, depth)
    }
}
