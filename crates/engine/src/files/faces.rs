//! The photos of a deck's printed cards: `NAME.jpg` beside `NAME.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tableref_referee::uggtect::Part;
use tableref_vision::source::read_photo;
use tableref_vision::uggtect::Face;

use super::deck::toml_files;
use super::read_card;

const EXTENSIONS: [&str; 5] = ["jpg", "jpeg", "png", "webp", "heic"];
/// Each takes a moment to read, and the box has 24.
const MAX_FACES: usize = 200;

/// The photos that lie beside a card's file.
pub fn photos_of(card: &Path) -> impl Iterator<Item = PathBuf> {
    let spellings = EXTENSIONS.iter().map(|it| [it.to_string(), it.to_uppercase()].map(|it| card.with_extension(it)));
    spellings.filter_map(|paths| paths.into_iter().find(|path| path.is_file()))
}

/// By the card's name, a small picture file of each card that has a photo.
pub fn read_faces(folder: &Path, parts: &[Part]) -> Result<BTreeMap<String, Vec<u8>>> {
    let cards = toml_files(folder).unwrap_or_default();
    let pictured = cards.iter().filter_map(|path| Some((photos_of(path).next()?, read_card(path, parts).ok()?.name)));
    let mut faces = BTreeMap::new();
    for (photo, name) in pictured {
        if faces.len() == MAX_FACES {
            tracing::warn!("{}: only the first {MAX_FACES} printed cards will be recognised", folder.display());
            break;
        }
        match read_photo(&photo) {
            Ok(photo) => _ = faces.insert(name, Face::of_photo(&photo)?.patch().encode("jpg")?),
            Err(error) => tracing::warn!("{error} Until then, that card will not be recognised."),
        }
    }
    Ok(faces)
}
