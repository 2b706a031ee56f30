//! The requests that one workspace sends to the routes of another.
//!
//! Invariant: a request surely reaches a route only if its URL surely fits no route of any other workspace.

use naksh_index::{Answering, Exchange, HttpFile, MAX_ANSWERS, Role, Traffic};
use naksh_model::{Request, SymbolRef};

use super::Group;

impl<'a> Group<'a> {
    /// The requests of `files` that may leave the workspace of `sender`.
    pub(super) fn requests_leaving<'f>(
        &self,
        sender: usize,
        files: &[HttpFile<'f>],
    ) -> Vec<(HttpFile<'f>, &'f Request)> {
        let own = self.view(sender).index.routes();
        let mut leaving = Vec::new();
        // The tests of a server ask that server.
        let asks_others = |file: &&HttpFile| file.record.role != Role::Test || own.all.is_empty();
        for file in files.iter().filter(|file| file.asks_the_application()).filter(asks_others) {
            for request in file.http.requests.iter().filter(|request| request.is_sent) {
                let is_by_name = request.urls.iter().any(|url| url.starts_with('@'));
                let is_relative = request.urls.iter().all(|url| url.starts_with('/'));
                if !(is_by_name || is_relative && is_sure(&own.answering(request, Some(file)))) {
                    leaving.push((*file, request));
                }
            }
        }
        leaving
    }

    /// Whether the URL surely fits a route of any member but `server`.
    pub(super) fn is_served_elsewhere(&self, request: &Request, server: usize) -> bool {
        self.others(server).any(|other| is_sure(&self.view(other).index.routes().answering(request, None)))
    }

    /// The senders in it are symbols of `sender`, and the routes are those of `server`.
    pub(super) fn traffic(&self, sender: usize, server: usize) -> &Traffic {
        &self.traffic[sender].get_or_init(|| {
            let requests = self.requests_leaving(sender, &self.view(sender).index.http_files());
            let to = |server| if server == sender { Traffic::default() } else { self.traffic_to(server, &requests) };
            (0..self.members.len()).map(to).collect()
        })[server]
    }

    fn traffic_to(&self, server: usize, requests: &[(HttpFile, &Request)]) -> Traffic {
        let table = self.view(server).index.routes();
        let mut traffic = Traffic::default();
        for (file, request) in requests {
            let answering = table.answering(request, None);
            if answering.routes.is_empty() || answering.routes.len() > MAX_ANSWERS {
                continue;
            }
            let is_sure = answering.is_sure && !self.is_served_elsewhere(request, server);
            for route in answering.routes {
                let sender = SymbolRef { file: file.id, key: request.within };
                traffic.add(
                    table,
                    Exchange { sender, line: request.line, method: request.method.clone(), route, is_sure },
                );
            }
        }
        traffic
    }
}

fn is_sure(answering: &Answering) -> bool {
    answering.is_sure && !answering.routes.is_empty()
}
