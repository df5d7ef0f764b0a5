//! Finds the card of a deck that a studied monument matches, or nearly matches.

use tableref_referee::Verdict;
use tableref_referee::uggtect::{
    Card, FlawKind, Part, Placement, Ruling, Tolerance, Weights, compare, is_near_miss, weigh,
};

use super::Seen;
use crate::uggtect::hearing::Question;
use crate::uggtect::monument::placements;
use crate::uggtect::study::Study;

/// Cards that are compared in full, out of those whose parts are at the most similar heights.
const SHORTLIST: usize = 5;
/// Most cards that get to add starting points to the search.
const MOST_ASSESSED: usize = 2;
/// A card that differs from the scan by more flaws than this is not what was built.
const MOST_FLAWS: usize = 2;

/// How many of a card's parts have no like part at about their height. It is far cheaper than lining them up.
fn height_misfit(parts: &[Part], card: &Card, found: &[Placement], tolerance: &Tolerance) -> f64 {
    let misfit = |wanted: &Placement| {
        let alike = found.iter().filter(|one| parts[one.part].stands_in_for(&parts[wanted.part]));
        alike
            .map(|one| (one.pose.translation.z - wanted.pose.translation.z).abs() / tolerance.flaw_mm)
            .fold(1.0, f64::min)
    };
    let unused = found.iter().filter(|one| one.pose.translation.z > parts[one.part].size.max() / 2.0 + 1.0);
    let unused =
        unused.filter(|one| !card.placements.iter().any(|wanted| parts[one.part].stands_in_for(&parts[wanted.part])));
    card.placements.iter().map(misfit).sum::<f64>() + unused.count() as f64
}

/// The cards that differ least from a study's best scene, each with its count of flaws.
fn nearest_cards(study: &Study, parts: &[Part], deck: &[Card], tolerance: &Tolerance) -> Vec<(usize, usize)> {
    let found = placements(study.fit(), study.best());
    let mut shortlist: Vec<_> =
        deck.iter().map(|card| height_misfit(parts, card, &found, tolerance)).zip(0..).collect();
    shortlist.sort_by(|a, b| a.0.total_cmp(&b.0));
    let flaws = |card: usize| {
        compare(parts, &deck[card], &found, tolerance)
            .flaws
            .iter()
            .filter(|flaw| flaw.kind != FlawKind::SlabSide)
            .count()
    };
    let mut nearest: Vec<_> = shortlist.into_iter().take(SHORTLIST).map(|(_, card)| (card, flaws(card))).collect();
    nearest.sort_by_key(|&(_, flaws)| flaws);
    nearest
}

#[derive(Default)]
pub struct Match {
    pub seen: Option<Seen>,
    /// A card is near, and another frame may tell.
    pub is_in_doubt: bool,
}

pub fn match_deck(study: &mut Study, parts: &[Part], deck: &[Card], tolerance: &Tolerance) -> Match {
    let mut outcome = Match::default();
    let near = nearest_cards(study, parts, deck, tolerance).into_iter().filter(|&(_, flaws)| flaws <= MOST_FLAWS);
    for (card, _) in near.take(MOST_ASSESSED) {
        let hearing = Question { parts, card: &deck[card], tolerance }.hear(study);
        let Ruling { verdict, flaws, .. } = weigh(&[&hearing.testimony], &Weights::FOR_RECORDINGS);
        let monument = hearing.monument;
        match verdict {
            Verdict::Valid => return Match { seen: Some(Seen::Finished { card, monument }), is_in_doubt: false },
            Verdict::Unsure => outcome.is_in_doubt = true,
            Verdict::Invalid if is_near_miss(&flaws) && outcome.seen.is_none() => {
                outcome.seen = Some(Seen::NearMiss { card, flaws, monument })
            }
            Verdict::Invalid => {}
        }
    }
    outcome
}
