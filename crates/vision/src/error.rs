//! What can go wrong while seeing.

use std::path::PathBuf;

use crate::source::CameraTrouble;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded for the person at the table.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be used.
    #[error("{}: {cause}. {remedy}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
        /// What to do about it.
        remedy: String,
    },
    /// A live camera gives no picture for now.
    #[error(transparent)]
    Camera(#[from] CameraTrouble),
    /// The image library refused an operation.
    #[error("image processing failed: {0}")]
    Processing(String),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString, remedy: &str) -> Self {
        Self::File { path: path.into(), cause: cause.to_string(), remedy: remedy.into() }
    }
}

impl From<opencv::Error> for Error {
    fn from(error: opencv::Error) -> Self {
        Self::Processing(error.message)
    }
}
