//! One file that holds a deck and its parts, to pass to a friend.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tableref_referee::uggtect::{Card, Part};

use crate::files::{card_text, decode_text, parse_card, parse_parts, parts_text};

const VERSION: u32 = 1;

/// It holds whole parts and card files, so that there is one reader for each.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct BundleFile {
    version: u32,
    parts: String,
    cards: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Bundle {
    pub parts: Vec<Part>,
    pub cards: Vec<Card>,
}

impl Bundle {
    pub fn text(&self) -> Result<String> {
        let cards = self.cards.iter().map(|card| card_text(card, &self.parts)).collect();
        let file = toml::to_string_pretty(&BundleFile { version: VERSION, parts: parts_text(&self.parts), cards })?;
        Ok(format!("# A deck for tableref. Open it in the workshop, or with `tableref deck import`.\n{file}"))
    }

    /// `origin` names the bytes in messages.
    pub fn parse(origin: &str, bytes: &[u8]) -> Result<Self> {
        let not_a_deck =
            || format!("{origin}: this is not a shared deck. Ask for a file made by `tableref deck export`");
        let text = decode_text(origin, bytes).with_context(not_a_deck)?;
        let table: toml::Table = text.trim_start_matches('\u{feff}').parse().ok().with_context(not_a_deck)?;
        let is_newer = table.get("version").and_then(toml::Value::as_integer).is_some_and(|it| it > VERSION.into());
        ensure!(!is_newer, "{origin}: this deck is from a newer tableref. Install that to open it");
        let file: BundleFile = table.try_into().ok().with_context(not_a_deck)?;
        ensure!(!file.cards.is_empty(), "{origin}: this deck has no cards. Ask for it again");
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
