//! Writes one file so that it survives a crash.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

const TEMPORARY_PREFIX: &str = ".naksh-tmp";

/// Leaves the old contents or the new, whatever happens. A file that is replaced keeps its mode.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
    let mut buffered = BufWriter::new(file.as_file());
    fill(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    if let Ok(replaced) = fs::metadata(path) {
        file.as_file().set_permissions(replaced.permissions())?;
    }
    file.as_file().sync_data()?;
    file.persist(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

/// Writes into the file itself, which so keeps its links, owner and extended attributes.
pub fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let permissions = file.metadata()?.permissions();
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    // A write clears the set-user-id bit.
    if file.metadata()?.permissions() != permissions {
        file.set_permissions(permissions)?;
    }
    Ok(())
}

/// Makes it last that `path` was made, moved or removed.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and logs its changes anyway.
    let Some(folder) = path.parent().filter(|folder| cfg!(unix) && folder.is_dir()) else { return Ok(()) };
    match File::open(folder)?.sync_all() {
        // Some network file systems have no such call.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        outcome => outcome,
    }
}
