//! Writes a whole deck into a folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tableref_referee::uggtect::{Card, Part};

use super::deck::{is_card_file, toml_files};
use super::{card_text, parts_path, photos_of, save};

/// Such as `card-07.toml`.
pub fn card_file_name(number: usize) -> String {
    format!("card-{number:02}.toml")
}

/// Writes one file for each card. If any of their names is taken, nothing is written.
pub fn write_deck(folder: &Path, deck: &[Card], parts: &[Part]) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = (1..=deck.len()).map(|number| folder.join(card_file_name(number))).collect();
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        bail!("{}: this card exists already. Choose another folder, or add --force to replace it", taken.display());
    }
    fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make this folder. Choose another", folder.display()))?;
    for (path, card) in paths.iter().zip(deck) {
        save::keep(path, card_text(card, parts).as_bytes(), false)?;
    }
    Ok(paths)
}

/// The files of the deck that is in a folder: its cards, and its parts if asked.
pub(super) fn deck_files(folder: &Path, with_parts: bool) -> Vec<PathBuf> {
    let is_numbered = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("card-"));
    let belongs =
        |path: &PathBuf| is_numbered(path) || is_card_file(path) || (with_parts && *path == parts_path(folder));
    toml_files(folder).unwrap_or_default().into_iter().filter(belongs).collect()
}

/// Makes way for another deck. The old one moves, whole, into a new subfolder, so it is neither lost nor mixed in.
pub fn clear_deck(folder: &Path, with_parts: bool) -> Result<()> {
    let aside = save::free_place(folder, Path::new("replaced"));
    let cards = deck_files(folder, with_parts);
    let photos: Vec<_> = cards.iter().flat_map(|card| photos_of(card)).collect();
    cards.iter().chain(&photos).try_for_each(|file| {
        let moved = fs::create_dir_all(&aside)
            .and_then(|()| fs::rename(file, aside.join(file.file_name().unwrap_or_default())));
        moved.with_context(|| format!("{}: cannot move this file to {}", file.display(), aside.display()))
    })
}
