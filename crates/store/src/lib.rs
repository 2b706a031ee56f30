//! The index on disk: for each file a few blobs in SQLite, stamped with the generation that wrote them.
//!
//! Invariant: the store is read and written only under its [`Lock`], so what a process reads is one generation.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The cure is to delete the index and build it again.
    #[error("the index is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Unusable(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(
                DiskFull | CannotOpen | ReadOnly | PermissionDenied | OutOfMemory | DatabaseBusy | SystemIoFailure,
            ) => StoreError::Unusable(error.to_string()),
            _ => StoreError::Damaged(error.to_string()),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> StoreError {
        StoreError::Unusable(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Record,
    Grams,
    Facts,
    Published,
    Links,
    Lookups,
}

impl Part {
    pub const ALL: [Part; 6] = [Part::Record, Part::Grams, Part::Facts, Part::Published, Part::Links, Part::Lookups];
}

/// Names one state of one index. An index that was built anew has another epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub epoch: i64,
    pub generation: i64,
    /// An update was committed in part, so some links may be missing or out of date.
    pub is_unfinished: bool,
}

/// Held by the operating system, so a killed process leaves none behind.
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

impl Lock {
    pub fn acquire(folder: &Path) -> Result<Lock> {
        fs::create_dir_all(folder)?;
        let file = File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
        file.lock()?;
        Ok(Lock(file))
    }
}

pub struct Store {
    connection: Connection,
    folder: PathBuf,
    epoch: i64,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be encoded")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| StoreError::Damaged(error.to_string()))
}

impl Store {
    pub fn open(folder: &Path, _: &Lock) -> Result<Store> {
        let connection = Connection::open(folder.join("index.db"))?;
        connection.execute_batch("PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL")?;
        if !connection.table_exists(None, "version")? {
            let epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
            let tables =
                Part::ALL.map(|part| format!("CREATE TABLE {part:?} (id INTEGER PRIMARY KEY, generation, data);"));
            connection.execute_batch(&format!(
                "BEGIN; {} CREATE TABLE version (epoch, generation, unfinished); INSERT INTO version VALUES ({epoch}, 0, 0); COMMIT",
                tables.concat()
            ))?;
        }
        let mut store = Store { connection, folder: folder.to_owned(), epoch: 0 };
        store.epoch = store.version()?.epoch;
        if !store.is_on_disk() {
            fs::write(folder.join("epoch"), store.epoch.to_string())?;
        }
        Ok(store)
    }

    /// False once the folder has been deleted or rebuilt under this connection.
    pub fn is_on_disk(&self) -> bool {
        Store::epoch_on_disk(&self.folder) == Some(self.epoch)
    }

    pub fn epoch_on_disk(folder: &Path) -> Option<i64> {
        fs::read_to_string(folder.join("epoch")).ok().filter(|_| folder.join("index.db").exists())?.parse().ok()
    }

    /// Deletes everything in the folder but the lock.
    pub fn erase(folder: &Path, _: &Lock) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            match path.file_name() {
                Some(name) if name == "lock" => {}
                _ if path.is_dir() => fs::remove_dir_all(path)?,
                _ => fs::remove_file(path)?,
            }
        }
        Ok(())
    }

    pub fn version(&self) -> Result<Version> {
        let mut statement = self.connection.prepare_cached("SELECT epoch, generation, unfinished FROM version")?;
        Ok(statement.query_row([], |row| {
            Ok(Version { epoch: row.get(0)?, generation: row.get(1)?, is_unfinished: row.get(2)? })
        })?)
    }

    pub fn get(&self, part: Part, id: u32) -> Result<Vec<u8>> {
        let mut statement = self.connection.prepare_cached(&format!("SELECT data FROM {part:?} WHERE id = ?"))?;
        let data: Option<Option<Vec<u8>>> = statement.query_row([id], |row| row.get(0)).optional()?;
        data.flatten().ok_or_else(|| StoreError::Damaged(format!("a file has no {part:?}")))
    }

    /// Every blob written after `generation`; `None` for one that was removed.
    pub fn since<T: DeserializeOwned + Send>(&self, part: Part, generation: i64) -> Result<Vec<(u32, Option<T>)>> {
        const BATCH: usize = 512;
        let mut statement = self.connection.prepare(&format!("SELECT id, data FROM {part:?} WHERE generation > ?"))?;
        let mut rows = statement.query_map([generation], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut found = Vec::new();
        loop {
            let batch: Vec<(u32, Option<Vec<u8>>)> = rows.by_ref().take(BATCH).collect::<rusqlite::Result<_>>()?;
            if batch.is_empty() {
                return Ok(found);
            }
            let decoded = batch
                .into_par_iter()
                .with_min_len(16)
                .map(|(id, data)| Ok((id, data.as_deref().map(decode).transpose()?)));
            found.extend(decoded.collect::<Result<Vec<_>>>()?);
        }
    }

    /// Writes or removes a blob. Nobody else sees it before the next [`Store::commit`].
    pub fn put(&self, part: Part, id: u32, generation: i64, data: Option<&[u8]>) -> Result<()> {
        self.begin()?;
        let mut statement =
            self.connection.prepare_cached(&format!("INSERT OR REPLACE INTO {part:?} VALUES (?, ?, ?)"))?;
        statement.execute(params![id, generation, data])?;
        Ok(())
    }

    pub fn commit(&self, version: Version) -> Result<()> {
        self.begin()?;
        self.connection.execute(
            "UPDATE version SET generation = ?, unfinished = ?",
            params![version.generation, version.is_unfinished],
        )?;
        self.connection.execute_batch("COMMIT")?;
        if !version.is_unfinished {
            // A log makes small commits cheap, but would have had a first index written twice.
            self.connection.execute_batch("PRAGMA journal_mode = WAL")?;
        }
        Ok(())
    }

    fn begin(&self) -> Result<()> {
        if self.connection.is_autocommit() {
            self.connection.execute_batch("BEGIN IMMEDIATE")?;
        }
        Ok(())
    }
}
