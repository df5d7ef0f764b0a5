//! A seat whose new board was never seen empty, because of a hand or a quick player, is judged as one photo is.

use tableref_referee::Verdict;

use super::{BoardState, Seen, Sighting, Watcher};
use crate::boxes::bounds;
use crate::ubongo::cover::JudgedBoard;
use crate::ubongo::cover::alone::judge_covered;
use crate::{Image, Result, Stages};

/// Seconds without a known board before a seat is looked at in this slow way: more than changing boards takes.
const ABSENCE: f64 = 4.0;
/// Seconds that the seat must rest first. Hands seldom do.
const REST: f64 = 0.4;
/// How much further from the last board's middle the next may reach.
const REACH: f64 = 1.5;
/// This much of the survey's pale at the seat is an area that is still open.
const PALE_BLOCKS: usize = 3;

#[derive(Default)]
pub struct Missed {
    /// When the rest began that was last looked at.
    tried: Option<f64>,
    pub finished: Option<JudgedBoard>,
}

impl Watcher {
    /// Looks at one such seat at the most, to keep a frame's cost bounded.
    pub(super) fn judge_missed_boards(&mut self, image: &Image) -> Result<()> {
        let seats = self.spots.iter().filter(|spot| spot.is_seat);
        let latest_arrival = seats.map(|spot| spot.tracked.arrived).fold(f64::MIN, f64::max);
        let due = self.spots.iter_mut().find(|spot| {
            let (tracked, is_untried) = (&spot.tracked, spot.missed.tried != Some(spot.tracked.resting_since));
            let is_long_gone =
                tracked.state == BoardState::Away && tracked.resting_since - tracked.last_seen >= ABSENCE;
            spot.is_seat && is_long_gone && is_untried && self.time - tracked.resting_since >= REST
        });
        let Some(spot) = due else { return Ok(()) };
        let since = *spot.missed.tried.insert(spot.tracked.resting_since);
        if self.survey.pale_blocks(|pixel| spot.tracked.distance_to(pixel) < super::SAME_PLACE / 2.0) >= PALE_BLOCKS {
            return Ok(());
        }
        let (centre, corners) = (spot.tracked.centre(), spot.tracked.outline());
        let reached = corners.iter().map(|corner| centre + (corner - centre) * REACH);
        let region = bounds(reached);
        let boards = judge_covered(image, region, self.die, &Stages::default())?;
        let is_finish = |board: &JudgedBoard| {
            let is_new = board.puzzle.as_ref().is_some_and(|puzzle| !spot.has_had(puzzle));
            is_new
                && board.ruling.verdict == Verdict::Valid
                && spot.tracked.distance_to(board.centre()) < super::SAME_PLACE
        };
        if let Some(board) = boards.into_iter().find(is_finish) {
            // It came with the others' boards or, with nobody to go by, soon after the last one went.
            let gone = spot.tracked.last_seen;
            let arrived = if latest_arrival > gone { latest_arrival.min(since) } else { gone + ABSENCE / 2.0 };
            self.sightings.extend([
                Sighting::new(arrived, spot.id, Seen::NewBoard),
                Sighting::new(since, spot.id, Seen::Finished),
            ]);
            (spot.missed.finished, spot.tracked.last_seen) = (Some(board), self.time);
        }
        Ok(())
    }
}
