//! Writes each output file whole or not at all.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tableref_vision::Image;
use tempfile::NamedTempFile;

/// Writes `bytes` beside `path`, then moves them into place.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A link stays a link, and a private file stays private.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("this is not an ordinary file"));
        }
        let draft = draft_beside(&target, bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// As [`replace`], for files that took effort to make: one that exists is replaced only with `force`.
pub fn keep(path: &Path, bytes: &[u8], force: bool) -> Result<()> {
    if force {
        return replace(path, bytes);
    }
    match draft_beside(path, bytes).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(exists(path)),
        outcome => outcome.map(drop).with_context(|| cannot_write(path)),
    }
}

/// Refuses before the work what [`keep`] would refuse after it.
pub fn check_free(path: &Path, force: bool) -> Result<()> {
    if path.exists() && !force { Err(exists(path)) } else { Ok(()) }
}

/// As [`replace`], making the file's folder first.
pub fn with_folder(path: &Path, bytes: &[u8]) -> Result<()> {
    make_folder_of(path).and_then(|()| replace(path, bytes))
}

/// Makes the folder that a file is to go in.
pub fn make_folder_of(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make this folder. Check its name and the free space", folder.display()))
}

/// Refuses before the work a file that could not be written after it.
pub fn check_writable(path: &Path) -> Result<()> {
    make_folder_of(path)?;
    let tried =
        if path.is_dir() { Err(io::Error::other("this is a folder")) } else { draft_beside(path, b"").map(drop) };
    tried.with_context(|| cannot_write(path))
}

/// `wish`, or else `wish 2`, `wish 3` and so on.
pub fn first_free(wish: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{wish} {number}")));
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// A path in `folder` that nothing has yet, named as nearly like `like` as can be.
pub fn free_place(folder: &Path, like: &Path) -> PathBuf {
    let stem = like.file_stem().unwrap_or_default().to_string_lossy().replace('.', "-");
    let place = |stem: &str| folder.join(stem).with_extension(like.extension().unwrap_or_default());
    place(&first_free(&stem, |stem| !place(stem).exists()))
}

/// Saves a picture in the format that the path's extension names, or else as JPEG.
pub fn picture(path: &Path, image: &Image) -> Result<()> {
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let format = extension.filter(|extension| ["png", "webp"].contains(&extension.as_str()));
    replace(path, &image.encode(format.as_deref().unwrap_or("jpg"))?)
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created like any other file, since a temporary one would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write this file. Check its folder and the free space", path.display())
}

fn exists(path: &Path) -> anyhow::Error {
    anyhow!("{}: this file exists already. Choose another name, or add --force to replace it", path.display())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_kept_file_is_replaced_only_when_asked() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("card.toml");
        keep(&path, b"first", false).unwrap();
        assert!(keep(&path, b"second", false).unwrap_err().to_string().contains("--force"));
        assert_eq!(fs::read(&path).unwrap(), b"first");
        keep(&path, b"third", true).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_saved_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (saved, ordinary) = (folder.path().join("saved"), folder.path().join("ordinary"));
        replace(&saved, b"").unwrap();
        fs::write(&ordinary, b"").unwrap();
        assert_eq!(saved.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());
    }
}
