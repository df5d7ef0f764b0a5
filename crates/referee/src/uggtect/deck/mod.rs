//! Makes a deck of monuments for any set of parts.
//!
//! Each card has a footing and a number of parts. Many designs are sketched for it, and the best-looking one is
//! kept that stands, can be seen, and is new.

mod design;
mod footing;
mod looks;
mod sight;
mod site;
mod stance;
#[cfg(test)]
mod tests;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::footing::Footing;
use self::site::Site;
use super::statics::{Margin, bodies, centred, withstands};
use super::{Card, FlawKind, Part, PartShape, Placement, Tolerance, compare};

/// As many as the box has.
const CARDS: usize = 24;
/// More parts than this make a card too slow to build by grunts.
const MOST_PARTS: usize = 7;
/// Designs sketched in one round.
const SKETCHES: usize = 24;
/// Rounds in which a card must have its own footing and a new outline. Small sets run out of those.
const CHOOSY_ROUNDS: usize = 6;
/// Rounds after which the set is taken to have no more monuments.
const ROUNDS: usize = 40;

const BEASTS: [&str; CARDS] = [
    "Aurochs", "Badger", "Bear", "Beaver", "Bison", "Boar", "Crane", "Eagle", "Elk", "Fox", "Hare", "Horse", "Hyena",
    "Ibex", "Lion", "Lynx", "Mammoth", "Otter", "Owl", "Raven", "Reindeer", "Rhino", "Salmon", "Wolf",
];

/// The parts do not allow a whole deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "these parts give only {found} clearly different monuments, and a deck needs {CARDS}. Add more or larger parts"
)]
pub struct TooFewMonuments {
    /// How many were found.
    pub found: usize,
}

/// 24 cards, easiest first and worth 3 to 5 points. Each monument is sturdy and can be checked from a camera 30 to 55
/// degrees above the table, and none is a stage in building another. The same parts and seed give the same deck.
pub fn new_deck(parts: &[Part], seed: u64) -> Result<Vec<Card>, TooFewMonuments> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let has_slab = parts.iter().any(|part| part.shape == PartShape::Slab);
    let mut chosen: Vec<Monument> = Vec::new();
    for slot in 0..CARDS {
        let next = next_monument(parts, Footing::for_slot(slot, has_slab), slot % 3, &chosen, &mut random);
        chosen.push(next.ok_or(TooFewMonuments { found: slot })?);
    }
    chosen.sort_by(|a, b| a.difficulty.total_cmp(&b.difficulty));
    let mut beasts = BEASTS;
    beasts.shuffle(&mut random);
    let cards = chosen.into_iter().zip(beasts).enumerate().map(|(rank, (monument, beast))| {
        Card::new(&format!("{beast} {}", monument.kind), 3 + (3 * rank / CARDS) as u32, monument.card.placements)
    });
    Ok(cards.collect())
}

struct Monument {
    card: Card,
    kind: &'static str,
    outline: Vec<[i64; 4]>,
    difficulty: f64,
}

fn next_monument(
    parts: &[Part],
    footing: Footing,
    left_out: usize,
    chosen: &[Monument],
    random: &mut ChaCha8Rng,
) -> Option<Monument> {
    let most = parts.len().min(MOST_PARTS);
    (0..ROUNDS).find_map(|round| {
        let choosy = round < CHOOSY_ROUNDS;
        // A monument of three parts or fewer is a stage of too many others.
        let count = most.saturating_sub(left_out).max(most.min(4));
        let mut sketches: Vec<(f64, Site)> = Vec::new();
        for _ in 0..SKETCHES {
            let footing = if choosy { footing } else { Footing::any(random) };
            if let Some(site) = design::sketch(parts, footing, count, !choosy, random) {
                sketches.push((looks::appeal(&site) + random.random::<f64>(), site));
            }
        }
        sketches.sort_by(|a, b| b.0.total_cmp(&a.0));
        sketches.iter().find_map(|(_, site)| {
            let outline = looks::outline(site);
            if choosy && chosen.iter().any(|other| other.outline == outline) {
                return None;
            }
            let card = Card::new("", 0, centred(parts, site.placements()));
            let is_good = is_playable(parts, &card.placements, site.footing)
                && chosen.iter().all(|other| differ(parts, &card, &other.card) && differ(parts, &other.card, &card));
            is_good.then(|| Monument { card, kind: looks::kind(site), outline, difficulty: looks::difficulty(site) })
        })
    })
}

/// It can be seen, is sturdy, and stays up at each stage, so that no part must be held while the next is placed.
fn is_playable(parts: &[Part], placements: &[Placement], footing: Footing) -> bool {
    let bodies = bodies(parts, placements);
    sight::can_be_checked(parts, placements, &bodies, footing.clear_sides())
        && withstands(&bodies, Margin::STURDY)
        && (2..bodies.len()).all(|stage| withstands(&bodies[..stage], Margin::CAREFUL))
}

/// Whether `card` is plainly neither `other`, nor its mirror image, nor a stage in building it.
fn differ(parts: &[Part], card: &Card, other: &Card) -> bool {
    if card.placements.len() > other.placements.len() {
        return true;
    }
    let flaws = compare(parts, card, &other.placements, &Tolerance::default()).flaws;
    flaws.iter().any(|flaw| flaw.kind != FlawKind::Extra) && flaws.iter().all(|flaw| flaw.kind != FlawKind::Mirrored)
}
