//! Keeps two programs from writing one log. The lock is on a file of its own, since on Windows a locked file cannot be
//! read either, and a review reads the log of a game that is being played.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Result, bail};

/// Held until it is dropped.
pub struct Lock(Option<File>);

impl Lock {
    /// Fails only if another has it. A disk that is full, or has no locks, is no reason not to play.
    pub fn take(log: &Path) -> Result<Self> {
        let file = File::create(log.with_extension("lock")).ok();
        if let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            bail!("another tableref is playing this game. Close that one first");
        }
        Ok(Self(file))
    }
}

impl Drop for Lock {
    /// Closing alone would leave it locked while a child process, such as the browser's opener, has the handle.
    fn drop(&mut self) {
        self.0.as_ref().map(File::unlock);
    }
}
