//! Checks a command's output files before its work: each can be written, and none takes the place of something else.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::is_same_file;
use tableref_engine::files::save;

/// What `--picture` can write.
const PICTURE_EXTENSIONS: [&str; 4] = ["jpg", "jpeg", "png", "webp"];

pub struct Outputs {
    /// The inputs, and the outputs that have been checked.
    taken: Vec<PathBuf>,
}

impl Outputs {
    pub fn beside<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self { taken: inputs.into_iter().cloned().collect() }
    }

    /// A file that takes effort to make, and so replaces another only with `force`.
    pub fn kept(&mut self, path: &Path, force: bool) -> Result<()> {
        self.take(path).and_then(|()| save::check_free(path, force))
    }

    /// A file that is quickly made again. It replaces one of its own kind, which these extensions or none mark.
    pub fn replaced(&mut self, path: &Path, extensions: &[&str]) -> Result<()> {
        self.take(path)?;
        let is_own_kind = path.extension().is_none_or(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)));
        let (name, kind) = (path.display(), extensions[0]);
        ensure!(is_own_kind || !path.exists(), "{name}: this file would be lost. Give a name that ends in .{kind}");
        Ok(())
    }

    pub fn picture(&mut self, path: &Option<PathBuf>) -> Result<()> {
        path.iter().try_for_each(|path| self.replaced(path, &PICTURE_EXTENSIONS))
    }

    fn take(&mut self, path: &Path) -> Result<()> {
        let is_same = |other: &PathBuf| {
            is_same_file(path, other)
                .unwrap_or_else(|_| std::path::absolute(path).ok() == std::path::absolute(other).ok())
        };
        ensure!(
            !self.taken.iter().any(is_same),
            "{}: this command also uses this file for something else. Give the output another name",
            path.display()
        );
        self.taken.push(path.into());
        save::check_writable(path)
    }
}

/// Makes the folder that a command-line flag names.
pub fn folder_for(flag: &str, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make this folder. Give {flag} another", folder.display()))
}
