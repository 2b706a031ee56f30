//! The routes of a workspace with their whole paths, and the requests that reach them.
//!
//! Invariant: they follow from what the files' links say of HTTP, and from nothing else. So they are put together when
//! first asked, from those files alone, and a snapshot shares them with the last unless one of those has changed.

mod mounts;
mod patterns;
mod table;
mod traffic;

use std::sync::{Arc, OnceLock};

use naksh_model::{FileId, Http};

use crate::reverse::{By, http_key};
use crate::update::LARGE_UPDATE;
use crate::{Record, Role, Snapshot};
pub use table::{Answering, Route, RouteTable};
pub use traffic::{Exchange, MAX_ANSWERS, Traffic};

/// A file that says something of HTTP.
#[derive(Clone, Copy)]
pub struct HttpFile<'a> {
    pub id: FileId,
    pub record: &'a Record,
    pub http: &'a Http,
}

impl HttpFile<'_> {
    fn is_test(&self) -> bool {
        self.record.role == Role::Test
    }

    /// A test with routes of its own asks for those.
    pub fn asks_the_application(&self) -> bool {
        !self.is_test() || self.http.routes.is_empty()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Served {
    table: Arc<OnceLock<RouteTable>>,
    traffic: Arc<OnceLock<Traffic>>,
}

impl Served {
    /// What of `old`'s still holds in `new`, which differs from it in `touched`.
    pub fn kept(old: &Snapshot, new: &Snapshot, touched: &[FileId]) -> Served {
        // Looking would read the links of each.
        if old.served.table.get().is_none() && !touched.is_empty() || touched.len() > LARGE_UPDATE {
            return Served::default();
        }
        let mut served = old.served.clone();
        for &id in touched {
            let [before, after] = [old, new].map(|snapshot| snapshot.http_file(id));
            let [was, is] = [before, after].map(|file| file.map(|it| (&it.record.path, it.record.role, it.http)));
            if was == is {
                continue;
            }
            served.traffic = Arc::default();
            if before.iter().chain(&after).any(|file| !file.is_test() && file.http.has_routing()) {
                return Served::default();
            }
        }
        served
    }
}

impl Snapshot {
    fn http_file(&self, id: FileId) -> Option<HttpFile<'_>> {
        let file = self.file(id)?;
        Some(HttpFile { id, record: &file.record, http: file.links.http.as_deref()? })
    }

    /// In the order of their paths.
    pub fn http_files(&self) -> Vec<HttpFile<'_>> {
        self.files_by(By::Http, http_key()).filter_map(|file| self.http_file(file.id)).collect()
    }

    pub fn routes(&self) -> &RouteTable {
        self.served.table.get_or_init(|| RouteTable::new(&self.http_files()))
    }

    pub fn traffic(&self) -> &Traffic {
        self.served.traffic.get_or_init(|| Traffic::new(self.routes(), &self.http_files()))
    }
}
