//! One file that holds a deck and its parts, to pass to a friend.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tableref_referee::uggtect::{Card, Part};

use super::deck::MAX_CARDS;
use super::deck_folder::deck_files;
use super::text::{decode, read_at_most};
use super::{card_text, clear_deck, parse_card, parse_parts, parts_path, parts_text, save, write_deck};

const VERSION: u32 = 1;
/// The largest deck, with the most parts on every card, fits in this. So does an upload.
const MAX_MEGABYTES: usize = 60;

/// It holds whole parts and card files, so that there is one reader for each.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct BundleFile {
    version: u32,
    parts: String,
    cards: Vec<String>,
}

/// A deck and its parts.
#[derive(Debug, PartialEq)]
pub struct Bundle {
    /// What the cards are for.
    pub parts: Vec<Part>,
    /// In order.
    pub cards: Vec<Card>,
}

impl Bundle {
    /// The file. One that could not be read again is refused.
    pub fn text(&self) -> Result<String> {
        let cards = self.cards.iter().map(|card| card_text(card, &self.parts)).collect();
        let file = toml::to_string_pretty(&BundleFile { version: VERSION, parts: parts_text(&self.parts), cards })?;
        let fits = self.cards.len() <= MAX_CARDS && file.len() < (MAX_MEGABYTES << 20) - 1024;
        ensure!(fits, "this deck is too large for one file. Split it");
        Ok(format!("# A deck for tableref. Open it in the workshop, or with `tableref deck import`.\n{file}"))
    }

    /// Reads a file made by [`Self::text`].
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &read_at_most(path, MAX_MEGABYTES << 20)?)
    }

    /// Writes the cards and a parts file into a folder. A deck that is there is moved aside, but only with `force`.
    pub fn unpack(&self, folder: &Path, force: bool) -> Result<Vec<PathBuf>> {
        if !force && let Some(taken) = deck_files(folder, true).first() {
            bail!("{}: a deck is here already. Choose another folder, or add --force to replace it", taken.display());
        }
        clear_deck(folder, true)?;
        let paths = write_deck(folder, &self.cards, &self.parts)?;
        save::keep(&parts_path(folder), parts_text(&self.parts).as_bytes(), false).map(|()| paths)
    }

    /// `origin` names the bytes in messages.
    pub fn parse(origin: &str, bytes: &[u8]) -> Result<Self> {
        let not_a_deck =
            || format!("{origin}: this is not a shared deck. Ask for a file made by `tableref deck export`");
        ensure!(bytes.len() <= MAX_MEGABYTES << 20, "{origin}: this file is over the limit of {MAX_MEGABYTES} MB");
        let text = decode(origin, bytes).with_context(not_a_deck)?;
        let table: toml::Table = text.parse().ok().with_context(not_a_deck)?;
        let is_newer = table.get("version").and_then(toml::Value::as_integer).is_some_and(|it| it > VERSION.into());
        ensure!(!is_newer, "{origin}: this deck is from a newer tableref. Install that to open it");
        let file: BundleFile = table.try_into().ok().with_context(not_a_deck)?;
        ensure!(!file.cards.is_empty(), "{origin}: this deck has no cards. Ask for it again");
        ensure!(file.cards.len() <= MAX_CARDS, "{origin}: a deck may have at most {MAX_CARDS} cards");
        let parts = parse_parts(&format!("{origin}, its parts"), &file.parts)?;
        let mut cards: Vec<Card> = Vec::new();
        for (number, text) in (1..).zip(&file.cards) {
            let card = parse_card(&format!("{origin}, card {number}"), text, &parts)?;
            let is_new = cards.iter().all(|other| other.name != card.name);
            ensure!(is_new, "{origin}: two cards are named `{}`. Give each its own `name`", card.name);
            cards.push(card);
        }
        Ok(Self { parts, cards })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tableref_referee::uggtect::{Placement, Pose};

    use super::*;

    fn bundle(name: &str) -> Bundle {
        let column = Placement { part: 1, pose: Pose::translation(0.0, 0.0, 30.0) };
        Bundle { parts: Part::default_set(), cards: vec![Card::new(name, 4, vec![column])] }
    }

    #[test]
    fn a_deck_that_was_exported_can_be_imported_however_large() {
        let mut large = bundle("Gate");
        large.cards = (0..MAX_CARDS).map(|number| bundle(&format!("{number:0100}")).cards.remove(0)).collect();
        let text = large.text().unwrap();
        assert!(text.len() > 1 << 20);
        assert_eq!(Bundle::parse("deck", text.as_bytes()).unwrap(), large);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_name_comes_back(name in "[a-zë'\"\\\\#<>]{1,20}") {
            let text = bundle(&name).text().unwrap();
            prop_assert_eq!(Bundle::parse("deck", text.as_bytes()).unwrap(), bundle(&name));
        }

        #[test]
        fn a_file_that_is_cut_short_is_refused_by_name(share in 0.0..0.99) {
            let text = bundle("Gate").text().unwrap();
            let cut = &text.as_bytes()[..(text.len() as f64 * share) as usize];
            prop_assert!(Bundle::parse("sent.deck", cut).unwrap_err().to_string().starts_with("sent.deck"));
        }
    }
}
