//! The index on disk: for each file a few blobs in SQLite, stamped with the generation that wrote them.
//!
//! Invariant: the store is read and written only under its [`Lock`], so what a process reads is one generation.
//! Only a [`Reader`] goes without it, and checks each blob's generation instead.
//!
//! Invariant: what is read is what was written, or the read fails as [`StoreError::Damaged`]. Each row has a checksum,
//! and `digests` has the sum of those of each part and generation, which shows a row that is missing or out of date.

mod erase;
mod error;
mod reader;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use naksh_sync::{Cancel, FileLock};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use erase::erase_cache;
pub use error::{Result, StoreError};
pub use reader::Reader;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Record,
    Grams,
    Facts,
    Published,
    Links,
    Lookups,
    /// What was read of the installed libraries. It belongs to no file.
    Witnesses,
}

impl Part {
    pub const ALL: [Part; 7] =
        [Part::Record, Part::Grams, Part::Facts, Part::Published, Part::Links, Part::Lookups, Part::Witnesses];
}

/// Names one state of one index. An index that was built anew has another epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub epoch: i64,
    pub generation: i64,
    /// An update was committed in part, so some links may be missing or out of date.
    pub is_unfinished: bool,
}

impl Version {
    fn checksum(self) -> i64 {
        hash_of([self.epoch, self.generation, self.is_unfinished.into()]) as i64
    }
}

/// The sole right to use the index in a folder.
pub struct Lock(#[expect(dead_code, reason = "dropping it releases the lock")] FileLock);

impl Lock {
    /// While it waits, `waiting_for` is told the id of the process that holds the lock.
    pub fn acquire(folder: &Path, cancel: &Cancel, waiting_for: impl FnMut(u32)) -> Result<Lock> {
        Ok(Lock(FileLock::acquire(&folder.join("lock"), cancel, waiting_for)?))
    }
}

pub struct Store {
    connection: Connection,
    folder: PathBuf,
    epoch: i64,
    /// What the open transaction adds to each digest, by part and generation.
    pending: RefCell<BTreeMap<(u8, i64), i64>>,
}

struct Row {
    id: u32,
    generation: i64,
    checksum: i64,
    data: Option<Vec<u8>>,
}

impl Row {
    fn read(row: &rusqlite::Row) -> rusqlite::Result<Row> {
        Ok(Row { id: row.get(0)?, generation: row.get(1)?, checksum: row.get(2)?, data: row.get(3)? })
    }

    fn verified(self, part: Part) -> Result<Option<Vec<u8>>> {
        if self.checksum != checksum(part, self.id, self.generation, self.data.as_deref()) {
            return Err(StoreError::Damaged(format!("a file's {part:?} does not match its checksum")));
        }
        Ok(self.data)
    }
}

fn hash_of<const COUNT: usize>(numbers: [i64; COUNT]) -> u64 {
    xxh3_64(numbers.map(i64::to_le_bytes).as_flattened())
}

fn checksum(part: Part, id: u32, generation: i64, data: Option<&[u8]>) -> i64 {
    let place = hash_of([part as i64, id.into(), generation, data.is_some().into()]);
    xxh3_64_with_seed(data.unwrap_or_default(), place) as i64
}

fn schema() -> Vec<String> {
    let mut statements = vec![
        "CREATE TABLE version (epoch, generation, unfinished, checksum)".to_owned(),
        "CREATE TABLE digests (part, generation, digest, PRIMARY KEY (part, generation)) WITHOUT ROWID".to_owned(),
    ];
    for part in Part::ALL {
        statements.push(format!("CREATE TABLE {part:?} (id INTEGER PRIMARY KEY, generation, checksum, data)"));
        statements.push(format!("CREATE INDEX {part:?}ByGeneration ON {part:?} (generation)"));
    }
    statements
}

/// Makes the tables of a new database, and checks those of any other.
fn prepare(connection: &Connection) -> Result<()> {
    let mut statement = connection.prepare("SELECT CAST(sql AS BLOB) FROM sqlite_schema ORDER BY rowid")?;
    let found: Vec<Vec<u8>> = statement.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    if found.is_empty() {
        let epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64;
        let checksum = Version { epoch, ..Version::default() }.checksum();
        let tables = schema().join(";");
        connection.execute_batch(&format!(
            "BEGIN; {tables}; INSERT INTO version VALUES ({epoch}, 0, 0, {checksum}); COMMIT"
        ))?;
    } else if !found.into_iter().eq(schema().into_iter().map(String::into_bytes)) {
        return Err(StoreError::Damaged("its tables are not the expected ones".into()));
    }
    Ok(())
}

fn select_since(part: Part, generation: i64) -> String {
    // Reading all is quickest in the table's own order.
    let way = if generation == 0 { "NOT INDEXED".to_owned() } else { format!("INDEXED BY {part:?}ByGeneration") };
    format!("SELECT id, generation, checksum, data FROM {part:?} {way} WHERE generation > ?")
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
        // An update uses some twenty statements, more than the default holds.
        connection.set_prepared_statement_cache_capacity(32);
        prepare(&connection)?;
        let mut store = Store { connection, folder: folder.to_owned(), epoch: 0, pending: RefCell::default() };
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

    /// Leaves no index in the folder, even if another process has it open.
    pub fn erase(folder: &Path, _: &Lock) -> Result<()> {
        erase::erase_index(folder, &|file| fs::remove_file(file))
    }

    pub fn version(&self) -> Result<Version> {
        let mut statement =
            self.connection.prepare_cached("SELECT epoch, generation, unfinished, checksum FROM version")?;
        let (version, checksum) = statement.query_row([], |row| {
            let version = Version { epoch: row.get(0)?, generation: row.get(1)?, is_unfinished: row.get(2)? };
            Ok((version, row.get::<_, i64>(3)?))
        })?;
        if checksum != version.checksum() {
            return Err(StoreError::Damaged("its version does not match its checksum".into()));
        }
        Ok(version)
    }

    pub fn get(&self, part: Part, id: u32) -> Result<Vec<u8>> {
        let missing = || StoreError::Damaged(format!("a file has no {part:?}"));
        let select = format!("SELECT id, generation, checksum, data FROM {part:?} WHERE id = ?");
        let row = self.connection.prepare_cached(&select)?.query_row([id], Row::read).optional()?;
        row.filter(|row| row.id == id).ok_or_else(missing)?.verified(part)?.ok_or_else(missing)
    }

    /// Every blob written after `generation`, in the order of ids; `None` for one that was removed.
    pub fn since<T: DeserializeOwned + Send>(&self, part: Part, generation: i64) -> Result<Vec<(u32, Option<T>)>> {
        const BATCH: usize = 512;
        let mut statement = self.connection.prepare(&select_since(part, generation))?;
        let mut rows = statement.query_map([generation], Row::read)?;
        let mut found = Vec::new();
        let mut digest = 0i64;
        loop {
            let batch: Vec<Row> = rows.by_ref().take(BATCH).collect::<rusqlite::Result<_>>()?;
            if batch.is_empty() {
                break;
            }
            digest = batch.iter().fold(digest, |digest, row| digest.wrapping_add(row.checksum));
            let decoded = batch
                .into_par_iter()
                .with_min_len(16)
                .map(|row| Ok((row.id, row.verified(part)?.as_deref().map(decode).transpose()?)));
            found.extend(decoded.collect::<Result<Vec<_>>>()?);
        }
        if digest != self.digest_since(part, generation)? {
            return Err(StoreError::Damaged(format!("rows of {part:?} are missing or out of date")));
        }
        found.sort_unstable_by_key(|&(id, _)| id);
        Ok(found)
    }

    fn digest_since(&self, part: Part, generation: i64) -> Result<i64> {
        let mut statement =
            self.connection.prepare_cached("SELECT digest FROM digests WHERE part = ? AND generation > ?")?;
        let mut sum = 0i64;
        for digest in statement.query_map(params![part as u8, generation], |row| row.get(0))? {
            sum = sum.wrapping_add(digest?);
        }
        for (&(pending_part, pending_generation), &added) in self.pending.borrow().iter() {
            if pending_part == part as u8 && pending_generation > generation {
                sum = sum.wrapping_add(added);
            }
        }
        Ok(sum)
    }

    /// Writes or removes a blob. Nobody else sees it before the next [`Store::commit`].
    pub fn put(&self, part: Part, id: u32, generation: i64, data: Option<&[u8]>) -> Result<()> {
        self.begin()?;
        let mut select =
            self.connection.prepare_cached(&format!("SELECT generation, checksum FROM {part:?} WHERE id = ?"))?;
        let replaced: Option<(i64, i64)> = select.query_row([id], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
        let checksum = checksum(part, id, generation, data);
        let mut insert =
            self.connection.prepare_cached(&format!("INSERT OR REPLACE INTO {part:?} VALUES (?, ?, ?, ?)"))?;
        insert.execute(params![id, generation, checksum, data])?;
        if let Some((generation, checksum)) = replaced {
            self.add_to_digest(part, generation, checksum.wrapping_neg());
        }
        self.add_to_digest(part, generation, checksum);
        Ok(())
    }

    fn add_to_digest(&self, part: Part, generation: i64, amount: i64) {
        let mut pending = self.pending.borrow_mut();
        let added = pending.entry((part as u8, generation)).or_default();
        *added = added.wrapping_add(amount);
    }

    fn write_digests(&self) -> Result<()> {
        let mut select =
            self.connection.prepare_cached("SELECT digest FROM digests WHERE part = ? AND generation = ?")?;
        let mut delete = self.connection.prepare_cached("DELETE FROM digests WHERE part = ? AND generation = ?")?;
        let mut insert = self.connection.prepare_cached("INSERT OR REPLACE INTO digests VALUES (?, ?, ?)")?;
        for ((part, generation), added) in self.pending.take() {
            let stored: Option<i64> = select.query_row(params![part, generation], |row| row.get(0)).optional()?;
            match stored.unwrap_or(0).wrapping_add(added) {
                // The generation has no rows left.
                0 => delete.execute(params![part, generation])?,
                digest => insert.execute(params![part, generation, digest])?,
            };
        }
        Ok(())
    }

    pub fn commit(&self, version: Version) -> Result<()> {
        self.begin()?;
        self.write_digests()?;
        let version = Version { epoch: self.epoch, ..version };
        self.connection.execute(
            "UPDATE version SET generation = ?, unfinished = ?, checksum = ?",
            params![version.generation, version.is_unfinished, version.checksum()],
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
