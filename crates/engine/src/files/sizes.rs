//! Whose sizes a card is read with: those given, those of the deck's parts file, or those that the cards record.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tableref_referee::uggtect::Part;
use tableref_vision::uggtect::Set;

use super::card::{RecordedSizes, recorded_sizes, same_size};
use super::deck::{MAX_CARDS, toml_files};
use super::document::Result;
use super::parts::read_parts;
use super::text::read_text;

/// Where the sizes of a set came from, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SizeSource {
    /// A parts file that the user named, or measured on the page.
    PartsFile,
    /// The `parts.toml` beside the cards.
    Deck,
    /// The `size` keys of the cards themselves.
    Card,
    /// Nothing said, so they are the default set's.
    Assumed,
    /// Nothing said, and the pictures showed others than the default set's.
    Pictures,
}

impl SizeSource {
    /// The source of the sizes that were used in the end.
    pub fn unless_learnt(self, were_learnt: bool) -> Self {
        if were_learnt { Self::Pictures } else { self }
    }

    /// For a verdict.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::PartsFile => "The sizes are those of your parts file.",
            Self::Deck => "The sizes are those of the deck's parts.toml.",
            Self::Card => "The sizes are those recorded on the cards.",
            Self::Assumed => "The sizes are assumed, and the pictures showed no others.",
            Self::Pictures => "The sizes are those that the pictures show.",
        }
    }
}

/// A set of parts in the best sizes that are known.
#[derive(Clone, Debug, PartialEq)]
pub struct SizedParts {
    /// The set.
    pub parts: Vec<Part>,
    /// Where its sizes come from.
    pub source: SizeSource,
}

impl SizedParts {
    /// For vision, which fits the sizes too if they are only assumed.
    pub fn set(&self) -> Set<'_> {
        Set { parts: &self.parts, is_measured: !matches!(self.source, SizeSource::Assumed | SizeSource::Pictures) }
    }

    /// For the cards in `folder`, which need not exist yet.
    pub fn for_deck(given: Option<&Path>, folder: &Path) -> Result<Self> {
        Ok(Self::from_file(given, folder)?.unwrap_or_else(|| Self::from_records(&records_in(folder))))
    }

    /// For one card file. Parts that it leaves unused get their sizes from cards beside it that are for the same set.
    pub fn for_card(given: Option<&Path>, card: &Path) -> Result<Self> {
        let folder = folder_of(card);
        if let Some(set) = Self::from_file(given, folder)? {
            return Ok(set);
        }
        let own = recorded_sizes(&read_text(card)?);
        let mut records = records_in(folder);
        records.retain(|other| same_set(&own, other));
        records.push(own);
        Ok(Self::from_records(&records))
    }

    /// For a card that came without a folder.
    pub fn for_card_text(text: &str) -> Self {
        Self::from_records(&[recorded_sizes(text)])
    }

    /// The given parts file, or else the folder's own.
    pub fn from_file(given: Option<&Path>, folder: &Path) -> Result<Option<Self>> {
        let own = parts_path(folder);
        let (path, source) = match given {
            Some(path) => (path, SizeSource::PartsFile),
            None if own.is_file() => (own.as_path(), SizeSource::Deck),
            None => return Ok(None),
        };
        Ok(Some(Self { parts: read_parts(Some(path))?, source }))
    }

    /// Cards taught before and after a new measurement differ, so each part gets the size that most of them record.
    fn from_records(records: &[RecordedSizes]) -> Self {
        let mut set = Self { parts: Part::default_set(), source: SizeSource::Assumed };
        for (index, part) in set.parts.iter_mut().enumerate() {
            let sizes: Vec<_> = records.iter().filter_map(|record| record.get(&index)).collect();
            let votes = |size| sizes.iter().filter(|other| same_size(size, other)).count();
            if let Some(&size) = sizes.iter().copied().max_by_key(|size| votes(size)) {
                // A card made with no parts file records the assumed sizes, which makes them no truer.
                if !same_size(&size, &part.size) {
                    set.source = SizeSource::Card;
                }
                part.size = size;
            }
        }
        set
    }
}

/// Where a deck keeps the parts that it was made for.
pub fn parts_path(folder: &Path) -> PathBuf {
    folder.join("parts.toml")
}

/// The deck that a card file is in.
pub fn folder_of(card: &Path) -> &Path {
    card.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What cannot be read records nothing. Whoever needs that card reports its mistake.
fn records_in(folder: &Path) -> Vec<RecordedSizes> {
    let paths = toml_files(folder).unwrap_or_default();
    paths.iter().take(MAX_CARDS).filter_map(|path| Some(recorded_sizes(&read_text(path).ok()?))).collect()
}

/// Whether two cards have parts in common, and agree on them all.
fn same_set(one: &RecordedSizes, other: &RecordedSizes) -> bool {
    let mut shared = one.iter().filter_map(|(part, size)| Some((size, other.get(part)?))).peekable();
    shared.peek().is_some() && shared.all(|(size, other_size)| same_size(size, other_size))
}
