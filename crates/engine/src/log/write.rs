//! Appends to a log. A line is handed to the system at once, which makes it safe from a crash of this program, and is
//! flushed to the disk on another thread, so that a slow disk stalls nothing.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::{Context, Result};
use serde::Serialize;

use super::read::{parse, read_bytes};
use super::{Contents, Header, Lock};
use crate::files::save;
use crate::words::{DiskTrouble, Worded};

/// In the folder of games. It is deleted when the disk is full, which leaves room for an evening's lines.
const RESERVE: &str = ".reserve";
const RESERVE_BYTES: usize = 256 << 10;
/// Files that may wait to be flushed. Beyond that, the system flushes them in its own time.
const MAX_WAITING: usize = 16;

static TO_FLUSH: LazyLock<SyncSender<File>> = LazyLock::new(|| {
    let (sender, files) = sync_channel::<File>(MAX_WAITING);
    std::thread::spawn(move || files.iter().for_each(|file| _ = file.sync_data()));
    sender
});

/// Sets room aside in the folder of games, if there is any.
pub fn keep_reserve(games: &Path) {
    if !games.join(RESERVE).exists() {
        // Random, since some disks store zeros in no room at all.
        let bytes: Vec<u8> = rand::random_iter().take(RESERVE_BYTES).collect();
        save::replace(&games.join(RESERVE), &bytes).ok();
    }
}

/// Writes a new file, or leaves none.
pub fn write_picture(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))?;
    TO_FLUSH.try_send(file).ok();
    Ok(())
}

/// A log that is being written. What the disk refuses is kept, and tried again.
pub struct Log {
    path: PathBuf,
    file: Option<(File, Lock)>,
    /// Bytes that the file holds whole.
    length: u64,
    unwritten: Vec<u8>,
    trouble: Option<DiskTrouble>,
}

impl Log {
    pub fn create(path: PathBuf, header: &Header) -> Self {
        let mut log = Self { path, file: None, length: 0, unwritten: Vec::new(), trouble: None };
        log.append(header);
        log
    }

    /// Opens a log to go on with it. The next line takes the place of a torn one.
    pub fn open(path: PathBuf) -> Result<(Self, Contents)> {
        let open = || -> Result<_> {
            let file = OpenOptions::new().read(true).write(true).open(&path)?;
            let lock = Lock::take(&path)?;
            let bytes = read_bytes(&file)?;
            Ok((parse(&bytes)?, bytes, (file, lock)))
        };
        let (contents, bytes, file) = open().with_context(|| path.display().to_string())?;
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            // An editor has saved it, perhaps in an encoding that new lines would not match.
            let (old, lock) = file;
            drop(old);
            save::replace(&path, contents.text.as_bytes())?;
            drop(lock);
            return Self::open(path);
        }
        let is_whole = contents.text.ends_with('\n');
        let torn = bytes.iter().rev().take_while(|&&byte| is_whole && byte != b'\n').count();
        let unwritten = if is_whole { Vec::new() } else { b"\n".into() };
        let length = (bytes.len() - torn) as u64;
        Ok((Self { path, file: Some(file), length, unwritten, trouble: None }, contents))
    }

    pub fn trouble(&self) -> Option<&DiskTrouble> {
        self.trouble.as_ref()
    }

    pub fn is_behind(&self) -> bool {
        matches!(self.trouble, Some(DiskTrouble::NotSaved { .. }))
    }

    /// Returns once the system has the line, or has refused it.
    pub fn append(&mut self, line: &impl Serialize) {
        serde_json::to_writer(&mut self.unwritten, line).expect("log lines are plain data");
        self.unwritten.push(b'\n');
        self.catch_up();
    }

    /// Writes what the disk has refused so far.
    pub fn catch_up(&mut self) {
        let _stage = tracing::debug_span!("log").entered();
        let mut written = self.write();
        if written.as_ref().is_err_and(is_full) && self.give_up_reserve() {
            written = self.write();
        }
        match written {
            Err(error) if !self.is_behind() => {
                self.report(DiskTrouble::NotSaved { path: self.path.clone(), cause: error.to_string() });
            }
            Ok(()) if self.is_behind() => self.trouble = None,
            _ => {}
        }
    }

    /// Something else did not fit on the disk.
    pub fn note_failure(&mut self, error: &io::Error) {
        tracing::warn!("{}: {error}", self.path.with_file_name("").display());
        if is_full(error) && self.trouble.is_none() {
            self.report(DiskTrouble::NearlyFull);
        }
    }

    /// Writes the whole log somewhere else, as a last resort.
    pub fn rescue(&self) -> io::Result<PathBuf> {
        let mut copy = tempfile::Builder::new().prefix("tableref-").suffix(".jsonl").tempfile()?;
        if self.length > 0 {
            io::copy(&mut io::Read::take(File::open(&self.path)?, self.length), &mut copy)?;
        }
        copy.write_all(&self.unwritten)?;
        Ok(copy.keep()?.1)
    }

    fn give_up_reserve(&mut self) -> bool {
        let is_freed = self.path.parent().is_some_and(|game| fs::remove_file(game.with_file_name(RESERVE)).is_ok());
        if is_freed {
            self.report(DiskTrouble::NearlyFull);
        }
        is_freed
    }

    fn report(&mut self, trouble: DiskTrouble) {
        tracing::warn!("{}", trouble.words());
        self.trouble = Some(trouble);
    }

    fn write(&mut self) -> io::Result<()> {
        let (file, _) = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(create_locked(&self.path)?),
        };
        file.set_len(self.length)?;
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(&self.unwritten)?;
        self.length += self.unwritten.len() as u64;
        self.unwritten.clear();
        TO_FLUSH.try_send(file.try_clone()?).ok();
        Ok(())
    }
}

fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

fn create_locked(path: &Path) -> io::Result<(File, Lock)> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok((File::create_new(path)?, Lock::take(path).map_err(io::Error::other)?))
}
