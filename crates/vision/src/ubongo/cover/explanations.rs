//! Branch and bound over all ways to account for each cell of an area once.

use super::params::{Cue, Cues, cost};
use super::pieces::{Kind, Piece};

/// Natural log odds by which an explanation may trail the best and still be looked for.
const BEAM: f32 = 12.0;
/// Steps after which the search gives up, and explains nothing.
const MAX_STEPS: usize = 400_000;

/// What an explanation comes to. The best of each is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    /// The tiles of one row cover the area.
    Exact,
    /// A cell is bare or, failing that, a tile is out of place or not pictured.
    Faulty,
    /// No cell is bare, and on some there is something else.
    Incomplete,
}

/// A whole explanation of the picture.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// What it comes to.
    pub account: Account,
    /// What it pays for.
    pub cues: Cues,
    pub(super) pieces: Vec<Piece>,
}

impl Explanation {
    /// In natural log odds.
    pub fn cost(&self) -> f32 {
        cost(&self.cues)
    }

    /// The surprise at the picture that is left, in nats for each cell. A right one in a good picture leaves about 0.5.
    pub(super) fn misfit(&self) -> f32 {
        let cues = [Cue::Covered, Cue::Lookalike, Cue::Bare, Cue::Seam, Cue::Outline, Cue::Within];
        let cells: u32 = self.pieces.iter().map(|piece| piece.mask.count_ones()).sum();
        cues.iter().map(|cue| self.cues[*cue as usize]).sum::<f32>() / cells as f32
    }
}

struct Search<'a> {
    /// For each cell, the pieces whose first cell it is, with what each costs beyond the least for its cells.
    starting: Vec<Vec<(f32, &'a Piece)>>,
    /// Each row, as indices of pictured tiles.
    rows: &'a [Vec<usize>],
    chosen: Vec<&'a Piece>,
    /// With its excess, for each account.
    best: [Option<(f32, Explanation)>; 3],
    steps: usize,
}

/// The best explanation of each account, best first, as far as they are within the beam.
pub(super) fn explain(pieces: &[Piece], cells: usize, rows: &[Vec<usize>]) -> Vec<Explanation> {
    let members = |piece: &Piece| {
        let mask = piece.mask;
        (0..cells).filter(move |cell| mask >> cell & 1 == 1)
    };
    let mut least = vec![f32::INFINITY; cells];
    for piece in pieces {
        members(piece).for_each(|cell| least[cell] = least[cell].min(piece.cost / piece.mask.count_ones() as f32));
    }
    let mut starting = vec![Vec::new(); cells];
    for piece in pieces {
        let excess = piece.cost - members(piece).map(|cell| least[cell]).sum::<f32>();
        starting[piece.mask.trailing_zeros() as usize].push((excess, piece));
    }
    starting.iter_mut().for_each(|pieces| pieces.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let mut search = Search { starting, rows, chosen: Vec::new(), best: Default::default(), steps: 0 };
    search.extend(0, 0.0);
    let limit = if search.steps < MAX_STEPS { search.limit(false) } else { f32::MIN };
    let mut found: Vec<_> = search.best.into_iter().flatten().filter(|(excess, _)| *excess <= limit).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, explanation)| explanation).collect()
}

impl Search<'_> {
    /// The excess beyond which nothing is of interest.
    fn limit(&self, has_gap: bool) -> f32 {
        let excess = |account: Account| self.best[account as usize].as_ref().map_or(f32::INFINITY, |best| best.0);
        let [exact, faulty, incomplete] = [Account::Exact, Account::Faulty, Account::Incomplete].map(excess);
        let is_exact = self.chosen.iter().all(|piece| is_in_place(piece));
        let to_beat = if has_gap { faulty } else { faulty.max(incomplete).max(if is_exact { exact } else { 0.0 }) };
        to_beat.min(exact.min(faulty).min(incomplete) + BEAM)
    }

    fn extend(&mut self, taken: u128, excess: f32) {
        let cell = taken.trailing_ones() as usize;
        if cell == self.starting.len() {
            return self.keep(excess);
        }
        let has_gap = self.chosen.iter().any(|piece| piece.kind == Kind::Bare);
        let mut limit = self.limit(has_gap);
        for index in 0..self.starting[cell].len() {
            let (more, piece) = self.starting[cell][index];
            if excess + more >= limit || self.steps >= MAX_STEPS {
                break;
            }
            if piece.mask & taken == 0 {
                self.steps += 1;
                self.chosen.push(piece);
                self.extend(taken | piece.mask, excess + more);
                self.chosen.pop();
                limit = self.limit(has_gap);
            }
        }
    }

    fn keep(&mut self, excess: f32) {
        let has = |kind: Kind| self.chosen.iter().any(|piece| piece.kind == kind);
        // A tile that lies on another leaves a gap elsewhere.
        if self.chosen.iter().any(|piece| matches!(piece.kind, Kind::Buried(_))) && !has(Kind::Bare) {
            return;
        }
        let strangers = self.rows.iter().map(|row| self.strangers(row)).min().unwrap_or(0);
        let account = if has(Kind::Unexplained) && !has(Kind::Bare) {
            Account::Incomplete
        } else if strangers == 0 && self.chosen.iter().all(|piece| is_in_place(piece)) {
            Account::Exact
        } else {
            Account::Faulty
        };
        let (is_open, is_mixed) = (has(Kind::Bare), has(Kind::Bare) && (has(Kind::Foreign) || strangers > 0));
        let extra =
            Cue::Foreign.times(strangers as f32) + Cue::Open.times(is_open.into()) + Cue::Mixed.times(is_mixed.into());
        let best = &mut self.best[account as usize];
        if best.as_ref().is_none_or(|best| excess + cost(&extra) < best.0) {
            let cues = self.chosen.iter().map(|piece| piece.cues).sum::<Cues>() + extra;
            let pieces = self.chosen.iter().copied().cloned().collect();
            *best = Some((excess + cost(&extra), Explanation { account, cues, pieces }));
        }
    }

    /// How many of the chosen tiles are pictured, but not in this row or not that often.
    fn strangers(&self, row: &[usize]) -> usize {
        let is_one_too_many = |(index, piece): &(usize, &&Piece)| {
            let (Kind::Pictured(tile) | Kind::Buried(tile)) = piece.kind else { return false };
            // A buried tile may show in two pieces, so only whole ones use a picture up.
            let others = if piece.kind == Kind::Pictured(tile) { &self.chosen[..*index] } else { &self.chosen };
            let used = others.iter().filter(|other| other.kind == Kind::Pictured(tile)).count();
            used >= row.iter().filter(|pictured| **pictured == tile).count()
        };
        self.chosen.iter().enumerate().filter(is_one_too_many).count()
    }
}

fn is_in_place(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Pictured(_))
        && piece.cues[Cue::Slid as usize] + piece.cues[Cue::Overhang as usize] == 0.0
}
