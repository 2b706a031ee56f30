//! Which code asks for which route.

use naksh_model::SymbolRef;
use rustc_hash::FxHashMap;

use super::{Answering, HttpFile, RouteTable};

/// A request, with one route that answers it.
#[derive(Clone)]
pub struct Exchange {
    pub sender: SymbolRef,
    pub line: u32,
    pub method: String,
    /// Its place in the table.
    pub route: usize,
    pub is_sure: bool,
}

/// A URL that fits more routes than this is too vague to link.
pub const MAX_ANSWERS: usize = 12;

#[derive(Default)]
pub struct Traffic {
    /// By a route's handler, by its class, and for one that has neither by what declares it.
    by_server: FxHashMap<SymbolRef, Vec<Exchange>>,
    by_sender: FxHashMap<SymbolRef, Vec<Exchange>>,
}

impl Traffic {
    pub(super) fn new(table: &RouteTable, files: &[HttpFile]) -> Traffic {
        let mut traffic = Traffic::default();
        let mut known: FxHashMap<_, Answering> = FxHashMap::default();
        for file in files.iter().filter(|file| !table.all.is_empty() && file.asks_the_application()) {
            let folder = naksh_resolve::paths::folder(&file.record.path);
            let is_sent_at = |line| file.http.requests.iter().any(|other| other.is_sent && other.line == line);
            // What a test asks the path of, it goes on to request.
            for request in file.http.requests.iter().filter(|it| it.is_sent || file.is_test() && !is_sent_at(it.line)) {
                let key = (&request.method, &request.urls, request.is_sent, folder, file.is_test());
                let answering = known.entry(key).or_insert_with(|| table.answering(request, Some(file)));
                for &place in answering.routes.iter().filter(|_| answering.routes.len() <= MAX_ANSWERS) {
                    let sender = SymbolRef { file: file.id, key: request.within };
                    let is_sure = answering.is_sure && request.is_sent;
                    let method = request.method.clone();
                    traffic.add(table, Exchange { sender, line: request.line, method, route: place, is_sure });
                }
            }
        }
        traffic
    }

    pub fn add(&mut self, table: &RouteTable, exchange: Exchange) {
        let route = &table.all[exchange.route];
        let handler = route.handler.unwrap_or(route.within);
        for server in std::iter::once(handler).chain(route.class.filter(|&class| class != handler)) {
            self.by_server.entry(server).or_default().push(exchange.clone());
        }
        self.by_sender.entry(exchange.sender).or_default().push(exchange);
    }

    pub fn is_empty(&self) -> bool {
        self.by_sender.is_empty()
    }

    pub fn to(&self, server: SymbolRef) -> &[Exchange] {
        self.by_server.get(&server).map_or(&[], Vec::as_slice)
    }

    pub fn sent_by(&self, sender: SymbolRef) -> &[Exchange] {
        self.by_sender.get(&sender).map_or(&[], Vec::as_slice)
    }
}
