//! The decks that a game or a dispute can use.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tableref_referee::uggtect::{Card, Part, new_deck, settle, stands};

use super::Shelf;
use crate::files::read_faces;
use crate::home::Home;
use crate::words::uggtect::Print;
use crate::words::{Text, Worded};

/// Which cards.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", content = "name", rename_all = "kebab-case")]
pub enum Deck {
    /// Made for the current parts.
    Made,
    /// The deck of this name on the shelf.
    Taught(String),
    /// Printed cards that the referee does not know.
    Untaught,
}

impl Deck {
    /// Each deck with its title. The first is the usual one: that of `--deck`, or else the made one.
    pub fn offered(home: &Home) -> Vec<(Self, Text)> {
        let mut decks: Vec<_> =
            Shelf(home).names().into_iter().map(|name| (Self::Taught(name.clone()), Text::same(name))).collect();
        let place = usize::from(home.given.deck.is_some()).min(decks.len());
        decks.insert(place, (Self::Made, Print::MadeDeck.words()));
        decks
    }

    /// Its cards, settled for these parts.
    pub fn cards(&self, home: &Home, parts: &[Part]) -> Result<Vec<Card>> {
        match self {
            Self::Made => {
                // Learning sizes gives no other cards, so a game's card can still be found for a dispute.
                let stated = Shelf(home).stated_parts()?.parts;
                let settled = |card: Card| Card { placements: settle(&stated, parts, &card.placements), ..card };
                let is_learnt = stated != parts && stated.len() == parts.len();
                if is_learnt { Ok(made_for(&stated)?.into_iter().map(settled).collect()) } else { made_for(parts) }
            }
            Self::Taught(name) => Shelf(home).cards(name, parts),
            Self::Untaught => Ok(Vec::new()),
        }
    }

    /// By the card's name, a small picture file of each of its printed cards that has a photo.
    pub fn faces(&self, home: &Home, parts: &[Part]) -> Result<BTreeMap<String, Vec<u8>>> {
        let Self::Taught(name) = self else { return Ok(BTreeMap::new()) };
        read_faces(&Shelf(home).folder(name)?, parts)
    }
}

/// The names of the cards that do not stand. Settling cannot save a beam whose posts are now of different heights.
pub fn falling_cards(deck: &[Card], parts: &[Part]) -> Vec<String> {
    deck.iter().filter(|card| !stands(parts, &card.placements)).map(|card| card.name.clone()).collect()
}

/// Making a deck takes a noticeable moment, so the latest is kept.
fn made_for(parts: &[Part]) -> Result<Vec<Card>> {
    static LATEST: Mutex<(Vec<Part>, Vec<Card>)> = Mutex::new((Vec::new(), Vec::new()));
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if latest.0 != parts {
        *latest = (parts.to_vec(), new_deck(parts, 0)?);
    }
    Ok(latest.1.clone())
}
