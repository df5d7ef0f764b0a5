//! The pieces worth considering, and which of them go together before any has a depth.

use rayon::prelude::*;

use super::gravity::oddity_cost;
use super::ground::Anchor;
use super::leftover::{CoarseEdges, Leftover};
use super::piece::Piece;
use super::propose::Stage;
use super::scene::{PART_COST, SPARE_WORTH};
use super::sprite::Sprite;
use super::{Fit, Pinhole};
use crate::uggtect::evidence::Evidence;

/// Anchors nearer than this many pixels and radians, and this share of their depth, are one.
const SAME_ANCHOR: (f64, f64, f64) = (1.5, 0.1, 0.04);
/// Parts longer than this many times the kit's thickness are looked for on the coarser grid.
const LONG_PART: f64 = 3.6;
/// Most rounds of exchanging pieces. Two or three are enough.
const MOST_EXCHANGES: usize = 24;

/// The picture's edges on the grids for small and for long parts.
pub struct Grids([CoarseEdges; 2]);

impl Grids {
    pub fn of(evidence: &Evidence) -> Self {
        Self(rayon::join(|| CoarseEdges::of(evidence, 2), || CoarseEdges::of(evidence, 4)).into())
    }

    /// The best `count` rough pieces of one kind, beside those already `placed`.
    pub fn propose(&self, fit: Fit, stage: &Stage, kind: usize, placed: &[&Sprite], count: usize) -> Vec<Piece> {
        stage.propose(fit, &self.leftover(fit, kind, placed, stage.colour_share), kind, count)
    }

    /// The evidence for each kind that is easy to find, with nothing explained yet.
    pub fn untouched(&self, fit: Fit) -> Vec<(usize, Leftover)> {
        (0..fit.kit.kinds.len())
            .into_par_iter()
            .filter(|&kind| fit.kit.is_easy(kind))
            .map(|kind| (kind, self.leftover(fit, kind, &[], 1.0)))
            .collect()
    }

    pub fn leftover(&self, fit: Fit, kind: usize, placed: &[&Sprite], colour_share: f32) -> Leftover {
        let kind = &fit.kit.kinds[kind];
        Leftover::of(
            fit,
            &self.0[usize::from(kind.part.size.max() > LONG_PART * fit.kit.thickness)],
            kind.paint,
            placed,
            colour_share,
        )
    }
}

/// Anchors that were fitted under one camera.
pub struct Pool {
    pub camera: Pinhole,
    pub anchors: Vec<Anchor>,
}

/// What `sprite` adds to `others`, if each overlap is resolved in the way that suits best.
pub fn hopeful_gain<'a>(fit: Fit, sprite: &Sprite, others: impl Iterator<Item = &'a Sprite>) -> f32 {
    let loss = |other: &Sprite| sprite.loss_behind(fit, other).min(other.loss_behind(fit, sprite));
    sprite.alone - PART_COST - others.filter(|other| sprite.may_meet(other)).map(loss).sum::<f32>()
}

impl Pool {
    /// Fits rough pieces, and keeps those that are new.
    pub fn add(&mut self, fit: Fit, rough: Vec<Piece>) {
        let camera = self.camera;
        let fitted: Vec<_> = rough.into_par_iter().map(|piece| Anchor::fitted(fit, &camera, piece)).collect();
        for anchor in fitted {
            let (centre, (pixels, radians, depth)) = (anchor.piece().centre(), SAME_ANCHOR);
            let twin = self.anchors.iter().position(|other| {
                anchor.piece().is_like(fit.kit, other.piece(), depth * camera.depth(&centre), radians)
                    && (camera.project(&centre) - camera.project(&other.piece().centre())).norm() < pixels
            });
            match twin {
                Some(twin) if self.anchors[twin].sprite.alone >= anchor.sprite.alone => {}
                Some(twin) => self.anchors[twin] = anchor,
                None if is_plausible(fit, anchor.piece()) => self.anchors.push(anchor),
                None => {}
            }
        }
    }

    /// The same anchors under a camera that differs a little, or over evidence that has changed.
    pub fn seen_anew(&self, fit: Fit, camera: Pinhole) -> Self {
        Self {
            camera,
            anchors: self.anchors.iter().map(|anchor| anchor.seen_anew(fit, &self.camera, &camera)).collect(),
        }
    }

    /// A set of anchors that explains much, found by adding or exchanging one at a time, and its score.
    pub fn explain(&self, fit: Fit) -> (Vec<&Anchor>, f32) {
        let (mut chosen, mut score) = (Vec::<&Anchor>::new(), 0.0);
        for _ in 0..MOST_EXCHANGES + fit.kit.kinds.iter().map(|kind| kind.members.len()).sum::<usize>() {
            let moves = self.moves(fit, &chosen, &[]);
            let Some(best) = moves.into_iter().filter(|one| one.gain > 1.0).max_by(|a, b| a.gain.total_cmp(&b.gain))
            else {
                break;
            };
            // A move's gain is an estimate, so the sum is taken afresh.
            let changed = best.applied_to(&chosen);
            let gain_of = |index: usize| {
                hopeful_gain(fit, &changed[index].sprite, changed[..index].iter().map(|anchor| &anchor.sprite))
            };
            let total: f32 = (0..changed.len()).map(gain_of).sum();
            if total <= score {
                break;
            }
            (chosen, score) = (changed, total);
        }
        (chosen, score)
    }

    /// Each way of changing `chosen` by one anchor of the pool, with what it may gain.
    pub fn moves<'a>(&'a self, fit: Fit, chosen: &[&Anchor], spares: &[usize]) -> Vec<Move<'a>> {
        let without = |leaving: Vec<usize>| {
            (0..chosen.len()).filter(move |index| !leaving.contains(index)).map(|index| &chosen[index].sprite)
        };
        let worth_of = |index: usize| {
            let worth = hopeful_gain(fit, &chosen[index].sprite, without(vec![index]));
            if spares.contains(&index) && fit.kit.kinds[chosen[index].piece().kind].is_slab() {
                worth.min(SPARE_WORTH)
            } else {
                worth
            }
        };
        let worth: Vec<_> = (0..chosen.len()).map(worth_of).collect();
        let mut moves: Vec<_> =
            (0..chosen.len()).map(|index| Move { leaving: vec![index], joining: None, gain: -worth[index] }).collect();
        for anchor in &self.anchors {
            let kind = anchor.piece().kind;
            let overlap = |other: &&Anchor| {
                anchor.sprite.alone - PART_COST - hopeful_gain(fit, &anchor.sprite, [&other.sprite].into_iter())
            };
            let overlaps: Vec<f32> = chosen.iter().map(overlap).collect();
            let alike: Vec<_> = (0..chosen.len()).filter(|&index| chosen[index].piece().kind == kind).collect();
            let mut departures: Vec<Vec<usize>> = alike.iter().map(|&index| vec![index]).collect();
            if alike.len() < fit.kit.kinds[kind].members.len() {
                departures.push(Vec::new());
            }
            // It may also take the place of a piece of another kind, which has the same colour.
            let rivals = (0..chosen.len())
                .filter(|&index| !alike.contains(&index) && overlaps[index] > worth[index].max(PART_COST) / 3.0);
            let with_rivals: Vec<_> = rivals
                .flat_map(|rival| departures.iter().map(move |leaving| [&leaving[..], &[rival]].concat()))
                .collect();
            for leaving in departures.into_iter().chain(with_rivals) {
                let change = |index: usize| if leaving.contains(&index) { worth[index] } else { overlaps[index] };
                let gain = anchor.sprite.alone
                    - PART_COST
                    - oddity_cost(fit.kit, anchor.piece())
                    - (0..chosen.len()).map(change).sum::<f32>();
                moves.push(Move { leaving, joining: Some(anchor), gain });
            }
        }
        moves
    }
}

/// A piece that a fit has sunk deep into the table is a picture of something else.
fn is_plausible(fit: Fit, piece: &Piece) -> bool {
    fit.free_camera.is_some() || piece.bottom(fit.kit) > -4.0 * fit.kit.thickness
}

/// A small change to a set of anchors.
pub struct Move<'a> {
    /// Indices into the set.
    pub leaving: Vec<usize>,
    pub joining: Option<&'a Anchor>,
    pub gain: f32,
}

impl<'a> Move<'a> {
    pub fn applied_to(&self, chosen: &[&'a Anchor]) -> Vec<&'a Anchor> {
        let staying = (0..chosen.len()).filter(|index| !self.leaving.contains(index)).map(|index| chosen[index]);
        staying.chain(self.joining).collect()
    }
}
