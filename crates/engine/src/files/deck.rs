//! A deck: a folder of card files, among whatever else people keep there.

use std::path::{Path, PathBuf};

use tableref_referee::uggtect::{Card, Part};

use super::document::{Mistake, Result};
use super::text::{decode_text, read_bytes};
use super::{parse_camera, parse_card, parse_parts};

/// The box has 24.
pub const MAX_CARDS: usize = 5000;

/// The cards in order of file name. A second copy of a card counts once.
pub fn read_deck(folder: &Path, parts: &[Part]) -> Result<Vec<Card>> {
    let refuse = |cause: String| Mistake::in_file(folder.display(), cause);
    let paths = toml_files(folder)
        .map_err(|error| refuse(format!("cannot read this folder: {error}. A deck is a folder of card files")))?;
    if paths.len() > MAX_CARDS {
        return Err(refuse(format!("a deck may have at most {MAX_CARDS} cards. Split this one")));
    }
    let mut deck: Vec<(Card, String)> = Vec::new();
    for path in paths {
        let (origin, bytes) = (path.display().to_string(), read_bytes(&path)?);
        let text = decode_text(&origin, &bytes);
        if !is_meant_as_card(text.as_deref().unwrap_or(&String::from_utf8_lossy(&bytes))) {
            if !text.is_ok_and(|text| parse_parts("", &text).is_ok() || parse_camera("", &text).is_ok()) {
                tracing::warn!("{origin} is not a card, and is left out of the deck");
            }
            continue;
        }
        let card = parse_card(&origin, &text?, parts)?;
        match deck.iter().find(|(other, _)| other.name == card.name) {
            None => deck.push((card, origin)),
            Some((other, _)) if *other == card => {}
            Some((_, other)) => {
                let cause = format!("{other} is also named `{}`. Give each card its own `name`", card.name);
                return Err(Mistake::in_file(origin, cause));
            }
        }
    }
    if deck.is_empty() {
        return Err(refuse("there are no cards in this folder. Make some with `tableref deck new`".into()));
    }
    Ok(deck.into_iter().map(|(card, _)| card).collect())
}

/// Leaves out hidden files, such as the `._card.toml` that macOS puts on a memory stick.
pub fn toml_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".toml") && !name.starts_with(['.', '~']) && entry.path().is_file() {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Whether a file is meant as a card, whatever its mistakes.
pub fn is_card_file(path: &Path) -> bool {
    super::text::read_text(path).is_ok_and(|text| is_meant_as_card(&text))
}

/// Two of a card's three marks. A card with a mistake is then still reported, while a parts file or a
/// camera file, which have one mark each, is passed over.
fn is_meant_as_card(text: &str) -> bool {
    let marks: [&[&str]; 3] = [&["points"], &["part"], &["centre", "center", "rotation"]];
    let text = text.to_lowercase();
    let first_words = || text.lines().map(|line| line.trim_start_matches(['[', '"', ' ', '\t']));
    marks.iter().filter(|keys| first_words().any(|line| keys.iter().any(|key| line.starts_with(key)))).count() >= 2
}
