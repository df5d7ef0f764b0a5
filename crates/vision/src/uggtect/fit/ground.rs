//! Gives depth to pieces whose place in the picture is known, by standing them on the table and on
//! each other. It is a beam search from the table up.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use nalgebra::{Point3, Vector3};
use tableref_referee::uggtect::Separation;

use super::gravity::{FLOATING, overlap_cost, standing_cost};
use super::piece::Piece;
use super::ramp::Ramp;
use super::refine::refine_floating;
use super::scene::second_is_in_front;
use super::sprite::Sprite;
use super::{Fit, Pinhole};

/// Partial scenes kept at each step, and the most of them that may have the same pieces placed.
const BEAM: [usize; 2] = [14, 3];
/// A piece is not moved along its ray by more than this share of its depth.
const MOST_SLIDE: f64 = 0.45;
/// Sine of the slope below which a ray says less about depth than the piece's size does.
const LEVEL_RAY: f64 = 0.035;
/// Cost of each millimetre of spread, so that among equal readings the compact one is kept.
const SPREAD_COST: f32 = 0.04;

/// A piece that fits the picture, at a depth that is only a guess.
pub struct Anchor {
    pub sprite: Sprite,
    /// The middle of its seen edges, which must keep its pixel when the depth changes.
    grip: Point3<f64>,
    /// Set once it was tried for want of better moves, so that no later search tries it for that reason again.
    pub is_spent: AtomicBool,
}

impl Anchor {
    pub fn at(fit: Fit, camera: &Pinhole, piece: Piece) -> Self {
        Self { sprite: Sprite::new(fit, camera, piece), grip: piece.centre(), is_spent: AtomicBool::new(false) }
    }

    pub fn fitted(fit: Fit, camera: &Pinhole, rough: Piece) -> Self {
        let (piece, grip) = refine_floating(fit, camera, rough);
        Self { sprite: Sprite::new(fit, camera, piece), grip, is_spent: AtomicBool::new(false) }
    }

    pub fn seen_anew(&self, fit: Fit, from: &Pinhole, to: &Pinhole) -> Self {
        let piece = super::carried(self.piece(), from, to);
        Self {
            sprite: Sprite::new(fit, to, piece),
            grip: self.grip + (piece.centre() - self.piece().centre()),
            is_spent: AtomicBool::new(self.is_spent.load(Ordering::Relaxed)),
        }
    }

    pub fn piece(&self) -> &Piece {
        &self.sprite.piece
    }

    /// The piece, moved along its ray until its bottom is at `level`.
    pub fn on_level(&self, fit: Fit, eye: &Point3<f64>, level: f64) -> Option<Piece> {
        let piece = self.piece().lying_on(fit.kit, Vector3::z());
        let (ray, rise) = (self.grip - eye, level - piece.bottom(fit.kit));
        let slide = rise * ray.z / (ray.z * ray.z + LEVEL_RAY * LEVEL_RAY * ray.norm_squared());
        let off_ray = (rise - slide * ray.z).abs();
        (slide.abs() < MOST_SLIDE && off_ray < fit.kit.thickness / 2.0)
            .then(|| piece.shifted(Vector3::new(ray.x * slide, ray.y * slide, rise)))
    }

    /// The piece, tilted and moved along its ray until it lies on a ramp.
    fn on_ramp(&self, fit: Fit, eye: &Point3<f64>, ramp: &Ramp) -> Option<Piece> {
        let (piece, ray) = (self.piece().lying_on(fit.kit, ramp.up), self.grip - eye);
        let slide = -ramp.clearance(fit.kit, &piece) / ray.dot(&ramp.up);
        Some(piece.shifted(ray * slide)).filter(|piece| slide.abs() < MOST_SLIDE && ramp.carries(fit.kit, piece, 1.0))
    }
}

/// A partial scene.
#[derive(Clone, Default)]
struct Stack {
    /// For each anchor in turn, its index among the options, if it is placed.
    placed: Vec<Option<usize>>,
    /// How far the score falls short of every placed piece fitting as its anchor does.
    regret: f32,
}

struct Grounding<'a> {
    fit: Fit<'a>,
    camera: &'a Pinhole,
    eye: Point3<f64>,
    anchors: &'a [&'a Anchor],
    /// Each anchor at each level tried so far. A sprite is made only for a piece that has a support.
    options: Vec<(Piece, Option<Sprite>)>,
    /// By anchor and level in tenths of a millimetre.
    by_level: HashMap<(usize, i32), Option<usize>>,
    /// By anchor and the ramp's own option.
    by_ramp: HashMap<(usize, usize), Option<usize>>,
    gaps: HashMap<(usize, usize), Separation>,
    losses: HashMap<(usize, usize), f32>,
}

/// The best `count` ways of standing all the anchors up.
pub fn ground(fit: Fit, camera: &Pinhole, anchors: &[&Anchor], count: usize) -> Vec<Vec<Piece>> {
    let (options, by_level, by_ramp, gaps, losses) = Default::default();
    let mut grounding = Grounding { fit, camera, eye: camera.eye(), anchors, options, by_level, by_ramp, gaps, losses };
    let mut beam = vec![Stack { placed: vec![None; anchors.len()], regret: 0.0 }];
    for step in 0..anchors.len() {
        let mut grown = Vec::new();
        for stack in &beam {
            for anchor in (0..anchors.len()).filter(|&anchor| stack.placed[anchor].is_none()) {
                grounding.grow(stack, anchor, &mut grown);
            }
        }
        grown.sort_by(|a, b| a.regret.total_cmp(&b.regret));
        let most_alike = if step + 1 == anchors.len() { count } else { BEAM[1] };
        beam.clear();
        for stack in grown {
            let alike =
                |other: &&Stack| other.placed.iter().zip(&stack.placed).all(|(a, b)| a.is_some() == b.is_some());
            if beam.iter().filter(alike).count() < most_alike && beam.iter().all(|other| other.placed != stack.placed) {
                beam.push(stack);
            }
            if beam.len() == BEAM[0] {
                break;
            }
        }
    }
    beam.iter()
        .map(|stack| stack.placed.iter().flatten().map(|&option| grounding.options[option].0).collect())
        .collect()
}

impl Grounding<'_> {
    /// Adds to `grown` each way of putting one more anchor on `stack`.
    fn grow(&mut self, stack: &Stack, anchor: usize, grown: &mut Vec<Stack>) {
        let kit = self.fit.kit;
        let placed: Vec<usize> = stack.placed.iter().flatten().copied().collect();
        let own_level = self.anchors[anchor].piece().bottom(kit);
        let tops = placed.iter().map(|&other| self.options[other].0.top(kit));
        let levels: Vec<f64> = tops.chain([0.0]).collect();
        let mut options: Vec<_> = levels.into_iter().map(|level| (false, self.option(anchor, level))).collect();
        options.extend(placed.iter().map(|&other| (false, self.option_on_ramp(anchor, other))));
        options.push((true, self.option(anchor, own_level)));
        let mut taken = Vec::with_capacity(options.len());
        for (is_own, option) in options {
            let Some(option) = option.filter(|option| !taken.contains(option)) else { continue };
            let gaps: Vec<_> = placed.iter().map(|&other| self.gap(option, other)).collect();
            let others = placed.iter().zip(&gaps).map(|(&other, gap)| (&self.options[other].0, gap.0.gap));
            let standing = standing_cost(kit, &self.options[option].0, others);
            // Only its own depth is a reason for a piece to float, and nearly resting is not resting.
            if standing >= FLOATING && !is_own {
                continue;
            }
            let standing = if is_own { standing.max(FLOATING) } else { standing };
            taken.push(option);
            let piece = self.options[option].0;
            let sprite = self.options[option].1.get_or_insert_with(|| Sprite::new(self.fit, self.camera, piece));
            let mut regret = stack.regret + standing + self.anchors[anchor].sprite.alone - sprite.alone;
            for (&other, &(between, other_in_front)) in placed.iter().zip(&gaps) {
                let hidden = if other_in_front { self.loss(option, other) } else { self.loss(other, option) };
                regret += overlap_cost(kit, &between) + hidden + SPREAD_COST * between.gap.max(0.0) as f32;
            }
            let mut placed = stack.placed.clone();
            placed[anchor] = Some(option);
            grown.push(Stack { placed, regret });
        }
    }

    fn option(&mut self, anchor: usize, level: f64) -> Option<usize> {
        *self.by_level.entry((anchor, (level * 10.0).round() as i32)).or_insert_with(|| {
            self.options.push((self.anchors[anchor].on_level(self.fit, &self.eye, level)?, None));
            Some(self.options.len() - 1)
        })
    }

    fn option_on_ramp(&mut self, anchor: usize, slab: usize) -> Option<usize> {
        let ramp = Ramp::of(self.fit.kit, &self.options[slab].0)?;
        *self.by_ramp.entry((anchor, slab)).or_insert_with(|| {
            self.options.push((self.anchors[anchor].on_ramp(self.fit, &self.eye, &ramp)?, None));
            Some(self.options.len() - 1)
        })
    }

    /// The gap between two options, and whether the second is in front.
    fn gap(&mut self, one: usize, other: usize) -> (Separation, bool) {
        let (low, high) = (one.min(other), one.max(other));
        let between = *self
            .gaps
            .entry((low, high))
            .or_insert_with(|| self.options[low].0.separation(self.fit.kit, &self.options[high].0));
        (between, second_is_in_front(&between, &self.eye) == (high == other))
    }

    fn loss(&mut self, behind: usize, front: usize) -> f32 {
        match (&self.options[behind].1, &self.options[front].1) {
            (Some(hidden), Some(cover)) if hidden.may_meet(cover) => {
                *self.losses.entry((behind, front)).or_insert_with(|| hidden.loss_behind(self.fit, cover))
            }
            _ => 0.0,
        }
    }
}
