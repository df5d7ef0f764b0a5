//! The order in which guesses at one board's area are tried.

use super::guess::Guess;
use super::lattices::Candidate;
use super::outcome::Outcome;
use super::paper::Paper;
use super::trial::{Photo, by_gaps, shapes};
use crate::Result;
use crate::ubongo::cover::JudgedBoard;
use crate::ubongo::reading::{Rows, pictured_rows};

/// Lattices of one plane on which an area is looked for, and from which pictures and gaps are.
const LATTICES_FOR_AREA: usize = 6;
const LATTICES_FOR_PICTURES: usize = 2;
/// Rival readings of the pictures that are tried.
const MOST_READINGS: usize = 3;
/// Guesses of a lower quality are made of the print: when the pictured tiles cover them, and when they do not.
const LEAST_QUALITY: f32 = 0.55;
const LEAST_QUALITY_FOR_GAPS: f32 = 0.6;
/// Pieces of this quality are surely tiles, and a guess must hold this share of their cells.
const SURE_QUALITY: f32 = 0.9;
const SURE_SHARE: f32 = 0.7;
/// Cells of tiles that make a board even if its pictures cannot be read, on a lattice that scores more than fingers do.
const TELLING_CELLS: usize = 8;
const TELLING_SCORE: f32 = 1.0;

/// The board on one plane, whose lattices are given best first.
pub fn judge_plane(photo: &Photo, candidates: &[Candidate]) -> Result<Option<JudgedBoard>> {
    let candidates = &candidates[..candidates.len().min(LATTICES_FOR_AREA)];
    let likeliest = &candidates[..candidates.len().min(LATTICES_FOR_PICTURES)];
    let Some(first) = candidates.first() else { return Ok(None) };
    let sure = Guess::likely(first, Guess::CRISP).filter(|crisp| crisp.quality >= SURE_QUALITY);
    let (mut outcome, mut unexplained) = (Outcome::default(), Vec::new());
    let mut is_settled_by = |guess: &Guess, offered: Option<&Rows>| -> Result<bool> {
        let is_worth_a_trial =
            guess.quality >= LEAST_QUALITY && sure.iter().all(|sure| guess.share_of(sure) >= SURE_SHARE);
        Ok(is_worth_a_trial && photo.try_guess(guess, offered)?.is_some_and(|next| outcome.settles(next)))
    };
    for candidate in likeliest {
        for guess in guesses(candidate, &[Guess::CONCEIVABLE, Guess::LIKELY, Guess::CRISP]) {
            if is_settled_by(&guess, None)? {
                return Ok(outcome.best);
            }
        }
        // The pictures say how many cells the area has, and so which further pieces belong to it.
        for likely in guesses(candidate, &[Guess::LIKELY, Guess::CRISP]) {
            photo.show(&likely);
            let readings = pictured_rows(photo.image, &likely.pixel_from_cell, &likely.area, photo.stages)?;
            if let Some((guess, rows)) = best_area(candidates, &readings)
                && is_settled_by(&guess, Some(rows))?
            {
                return Ok(outcome.best);
            }
            let pictured = readings.into_iter().find(|rows| likely.bears(rows)).unwrap_or_default();
            unexplained.push((likely, pictured.concat()));
        }
    }
    for guess in likeliest.iter().flat_map(Guess::completions) {
        if is_settled_by(&guess, None)? {
            return Ok(outcome.best);
        }
    }
    // A gap beside tiles on a board is a flaw whatever the area.
    for (likely, pictured) in unexplained {
        let is_telling = likely.area.size() >= TELLING_CELLS && likely.pieces.len() > 1 && first.score >= TELLING_SCORE;
        if (is_telling || !pictured.is_empty())
            && likely.is_plain()
            && likely.quality >= LEAST_QUALITY_FOR_GAPS
            && let Some(judged) = by_gaps(&likely, &Paper::of(photo.image, &likely, &pictured)?, &pictured)
        {
            return Ok(Some(judged));
        }
    }
    Ok(outcome.best)
}

/// [`Guess::likely`] for each share that gives another area.
fn guesses(candidate: &Candidate, shares: &[f32]) -> Vec<Guess> {
    let mut guesses: Vec<Guess> = shares.iter().filter_map(|share| Guess::likely(candidate, *share)).collect();
    guesses.dedup_by(|one, other| one.area == other.area);
    guesses
}

/// The best area that any of the first readings of the pictures covers. A reading that has missed a tile could
/// cover an area that has missed one too, so none with fewer tiles than the first is tried.
fn best_area<'a>(candidates: &[Candidate], readings: &'a [Rows]) -> Option<(Guess, &'a Rows)> {
    let tiles = |rows: &Rows| rows.iter().map(Vec::len).sum::<usize>();
    let fullest = readings.iter().filter(|rows| tiles(rows) >= tiles(&readings[0])).take(MOST_READINGS);
    let guesses = fullest.flat_map(|rows| {
        candidates.iter().filter_map(move |lattice| Some((Guess::covered_by(lattice, &shapes(rows))?, rows)))
    });
    guesses.reduce(|best, next| if next.0.worth() > best.0.worth() { next } else { best })
}
