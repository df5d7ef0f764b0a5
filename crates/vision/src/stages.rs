//! The debug switch: a picture of every stage.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Image, Result};

/// Where pictures of the stages go. The default draws nothing and costs nothing.
#[derive(Debug, Default)]
pub struct Stages {
    folder: Option<PathBuf>,
    written: AtomicUsize,
}

impl Stages {
    /// Writes numbered pictures into `folder`, which must exist.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), written: AtomicUsize::new(0) }
    }

    /// Calls `draw` only when the switch is on. A stage that cannot be written never fails a verdict.
    pub(crate) fn show(&self, name: &str, draw: impl FnOnce() -> Result<Image>) {
        let Some(folder) = &self.folder else { return };
        let number = self.written.fetch_add(1, Ordering::Relaxed);
        let path = folder.join(format!("{number:02}-{name}.png"));
        let outcome = match draw().and_then(|image| image.encode("png")) {
            Ok(bytes) => std::fs::write(&path, bytes).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(cause) = outcome {
            tracing::warn!("{} was not written: {cause}", path.display());
        }
    }
}
