//! Writes a whole deck into a folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tableref_referee::uggtect::{Card, Part};

use crate::files::card_text;
use crate::save;

pub fn card_file_name(number: usize) -> String {
    format!("card-{number:02}.toml")
}

/// Writes one file for each card. Without `force`, a folder that has card files is left alone.
pub fn write_deck(folder: &Path, deck: &[Card], parts: &[Part], force: bool) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = (1..=deck.len()).map(|number| folder.join(card_file_name(number))).collect();
    if !force && let Some(taken) = paths.iter().find(|path| path.exists()) {
        bail!("{}: this card exists already. Choose another folder, or add --force to replace it", taken.display());
    }
    fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make this folder. Choose another", folder.display()))?;
    for (path, card) in paths.iter().zip(deck) {
        save::keep(path, card_text(card, parts).as_bytes(), force)?;
    }
    Ok(paths)
}
