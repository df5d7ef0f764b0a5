//! Printed cards that come into view. Where nobody presses anything, the monument beside each is judged against it.

use std::sync::Arc;

use anyhow::Result;
use tableref_referee::uggtect::Doubt;
use tableref_referee::uggtect::game::{Observation, Request, Uggtect};
use tableref_referee::{Spot, Verdict};
use tableref_vision::source::decode_photo;
use tableref_vision::uggtect::{CardWatcher, Face, ShownCard, monument_beside};
use tableref_vision::{Camera, Image};

use super::{Bench, Ruling, Shot};
use crate::session::{Frame, Seen, Wanted};

/// Seconds after which a monument is judged although something near its card still moves.
const PATIENCE: f64 = 2.5;
/// Seconds between two tries, and how many there are with no hand in the way.
const RETRY_AFTER: f64 = 0.5;
const MAX_TRIES: usize = 4;
/// Seconds for which a card may be out of sight before its last try stands.
const MAX_HIDDEN: f64 = 1.0;

/// A card whose monument has no verdict yet.
struct Presentation {
    card: ShownCard,
    last_seen: f64,
    due: f64,
    tries: usize,
    /// The monument has been judged as it stood still. What is done to it after that is no part of the claim.
    was_at_rest: bool,
    /// The latest try. A discard needs a second frame to agree.
    outcome: Option<Try>,
}

struct Try {
    verdict: Verdict,
    has_hand: bool,
    seen: Seen<Uggtect>,
}

impl Presentation {
    /// Takes in a try, and says whether the outcome now stands.
    fn enter(&mut self, latest: Option<Try>, is_still: bool) -> bool {
        let [before, now] = [&self.outcome, &latest].map(|it| it.as_ref().map(|it| it.verdict));
        if !latest.as_ref().is_some_and(|latest| latest.has_hand) {
            self.tries += 1;
            self.was_at_rest |= is_still;
        }
        self.outcome = latest.or(self.outcome.take());
        now == Some(Verdict::Valid) || (now == Some(Verdict::Invalid) && before == now) || self.tries == MAX_TRIES
    }
}

pub struct Prints {
    pub watcher: CardWatcher,
    /// Of the watcher's faces.
    names: Vec<String>,
    is_automatic: bool,
    presentations: Vec<Presentation>,
    /// A card has been seen the right way round.
    pub proves_handedness: bool,
}

impl Prints {
    pub fn new(bench: &Bench, is_automatic: bool) -> Self {
        let known = bench.equipment.faces.iter().filter(|(name, _)| bench.equipment.card(name).is_some());
        let face = |(name, file): (&String, &Vec<u8>)| {
            Some((name.clone(), Face::of_patch(&decode_photo(name, file).ok()?).ok()?))
        };
        let (names, faces) = known.filter_map(face).unzip();
        Self {
            watcher: CardWatcher::new(faces),
            names,
            is_automatic,
            presentations: Vec::new(),
            proves_handedness: false,
        }
    }

    /// Takes in a frame, and tells of the cards that are new in it.
    pub fn step(&mut self, frame: &Frame, request: &Request) -> Result<Vec<Observation>> {
        let mut seen = Vec::new();
        let mut cards = self.watcher.step(frame.time, frame.picture)?;
        if let Some(card) = cards.last() {
            self.proves_handedness = !card.is_mirrored;
            seen.extend(card.is_mirrored.then_some(Observation::MirroredCard));
        }
        // A card may have lain there since before its claim.
        let spot = |card: &ShownCard| Spot::of(card.pixel(), frame.picture.size());
        let is_awaited = |card: &&ShownCard| {
            let distance = |team: &usize| request.sites[*team].map_or(0.0, |site| site.distance(spot(card)));
            let nearest = (0..request.sites.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            request.examinations.iter().any(|asked| asked.card.is_none() && Some(asked.team) == nearest)
        };
        cards.extend(self.watcher.in_view().filter(is_awaited).cloned());
        for card in cards.into_iter().filter(|card| !card.is_mirrored) {
            if self.is_automatic {
                self.presentations.push(Presentation {
                    card,
                    last_seen: frame.time,
                    due: 0.0,
                    tries: 0,
                    was_at_rest: false,
                    outcome: None,
                });
            } else {
                seen.push(Observation::CardShown { at: spot(&card), card: self.names[card.face].clone() });
            }
        }
        Ok(seen)
    }

    /// Judges the monuments that are due, in a frame whose cards are covered, and gives the verdicts that stand.
    pub fn judge(
        &mut self,
        bench: &Bench,
        frame: &Frame,
        camera: Option<Camera>,
        wanted: &Wanted<Uggtect>,
    ) -> Result<Vec<Seen<Uggtect>>> {
        let mut verdicts = Vec::new();
        for mut open in std::mem::take(&mut self.presentations) {
            let name = &self.names[open.card.face];
            if wanted.request.laid_down.contains(name) {
                continue;
            }
            let mut stands = frame.time > open.last_seen + MAX_HIDDEN;
            if let Some(card) = self.watcher.in_view().find(|card| card.face == open.card.face) {
                open.last_seen = frame.time;
                let is_still = self.watcher.is_still_around(card);
                if open.was_at_rest && !is_still {
                    stands = true;
                } else if (is_still || frame.time >= card.since + PATIENCE) && frame.time >= open.due {
                    stands =
                        open.enter(judge_beside(bench, frame.picture, camera, wanted.game_time, card, name)?, is_still);
                    open.due = frame.time + RETRY_AFTER;
                }
            }
            if stands {
                verdicts.extend(open.outcome.map(|it| it.seen));
            } else {
                self.presentations.push(open);
            }
        }
        Ok(verdicts)
    }
}

/// `None` if no monument stands beside the card.
fn judge_beside(
    bench: &Bench,
    picture: &Image,
    camera: Option<Camera>,
    game_time: f64,
    card: &ShownCard,
    name: &str,
) -> Result<Option<Try>> {
    let _call = tracing::debug_span!("judge shown card").entered();
    let Some(pixel) = monument_beside(picture, &bench.equipment.parts, card.pixel())? else { return Ok(None) };
    let (near, frame) = (Spot::of(pixel, picture.size()), Arc::new(picture.clone()));
    let shot = Shot { camera, near: Some(near), seen: Some(game_time), ..Shot::photo(frame.clone()) };
    let Ruling { verdict, finding, picture, seat, .. } = bench.judge(&[shot], bench.plan(name)?)?;
    let has_hand = finding.doubt == Some(Doubt::Hand);
    let observation =
        Observation::Presented { at: seat.unwrap_or(near), card: name.into(), verdict, finding: Box::new(finding) };
    let seen = Seen { since: Some(card.since), observation, picture: Some(picture), frames: vec![frame] };
    Ok(Some(Try { verdict, has_hand, seen }))
}
