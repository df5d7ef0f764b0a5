//! A whole reading of the picture. Every scene is scored on the same pixels, with occlusion.

use nalgebra::Point3;
use tableref_referee::uggtect::Separation;

use super::flush;
use super::gravity::{FLOATING, TOPPLING, oddity_cost, overlap_cost, standing_cost};
use super::piece::Piece;
use super::silhouette::Silhouette;
use super::sprite::Sprite;
use super::{Fit, Pinhole};

/// Score that a part must earn to be believed. Grain and shadow earn less by chance.
pub const PART_COST: f32 = 32.0;
/// The most that a slab apart from the monument is worth. A sheet of paper must not take the slab from it.
pub const SPARE_WORTH: f32 = -10.0;
/// Share of the rest of a spare's score that counts, so that it still takes its best pose.
const SPARE_SHARE: f32 = 0.03;
/// Millimetres, as a share of the kit's thickness, up to which two parts belong to one monument.
const SAME_MONUMENT: f64 = 2.4;
/// Cost of a part at that gap from all others. Of two depths that look alike, the nearer is likelier.
const APART_COST: f32 = 15.0;

/// Sine. From more than 72 degrees above the table, heights hardly show.
const OVERHEAD: f64 = 0.95;

#[derive(Clone, Debug)]
pub struct Scene {
    pub camera: Pinhole,
    pub pieces: Vec<Piece>,
    pub score: f32,
}

/// A scene's pieces over the evidence, and which hides which.
pub struct Layout {
    pub sprites: Vec<Sprite>,
    /// For each piece, those in front of it.
    fronts: Vec<Vec<usize>>,
    /// Millimetres between each two pieces.
    gaps: Vec<Vec<f64>>,
    /// What the pieces' overlaps, rests and neighbours add to the score.
    prior: f32,
}

/// Of two convex solids, only the one on the camera's side of the plane between them can hide the other.
pub fn second_is_in_front(between: &Separation, eye: &Point3<f64>) -> bool {
    eye.coords.dot(&between.normal) > between.offset
}

impl Layout {
    pub fn of(fit: Fit, camera: &Pinhole, pieces: &[Piece]) -> Self {
        let sprites: Vec<_> = pieces.iter().map(|&piece| Sprite::new(fit, camera, piece)).collect();
        let (mut fronts, mut gaps) = (vec![Vec::new(); pieces.len()], vec![vec![f64::MAX; pieces.len()]; pieces.len()]);
        let eye = camera.eye();
        let oddities: f32 = pieces.iter().map(|piece| oddity_cost(fit.kit, piece)).sum();
        let mut prior = flush::score(&flush::ties(fit, camera, pieces)) - oddities;
        for second in 0..pieces.len() {
            for first in 0..second {
                let between = pieces[first].separation(fit.kit, &pieces[second]);
                (gaps[first][second], gaps[second][first]) = (between.gap, between.gap);
                prior -= overlap_cost(fit.kit, &between);
                if sprites[first].may_meet(&sprites[second]) {
                    let (behind, front) =
                        if second_is_in_front(&between, &eye) { (first, second) } else { (second, first) };
                    fronts[behind].push(front);
                }
            }
        }
        Self { sprites, fronts, gaps, prior }
    }

    pub fn in_front_of(&self, index: usize) -> Vec<&Silhouette> {
        self.fronts[index].iter().map(|&front| &self.sprites[front].silhouette).collect()
    }

    /// The pixels of one piece that show, as `[y, x]`, less those that blur mixes with its surroundings.
    pub fn inner_pixels(&self, fit: Fit, index: usize) -> Vec<[usize; 2]> {
        let (silhouette, in_front, picture) =
            (&self.sprites[index].silhouette, self.in_front_of(index), &fit.evidence.parts);
        let mut pixels = Vec::new();
        for (row, [left, right]) in silhouette.rows().filter(|(row, _)| (*row as usize) < picture.nrows()) {
            let (above, below) = (silhouette.span(row - 2), silhouette.span(row + 2));
            let (left, right) = ((left + 2.0).max(above[0]).max(below[0]), (right - 1.0).min(above[1]).min(below[1]));
            let shows = |&x: &usize| !in_front.iter().any(|cover| cover.holds([x as f32, row as f32].into(), 2.0));
            pixels.extend(
                (left as usize..(right as usize).min(picture.ncols())).filter(shows).map(|x| [row as usize, x]),
            );
        }
        pixels
    }

    /// What the pixels of one piece say, now and earlier.
    pub fn seen_score(&self, fit: Fit, index: usize) -> f32 {
        self.sprites[index].score(fit, &self.in_front_of(index)) + fit.recalled(&self.sprites[index].piece)
    }

    /// The cost of what holds one piece up.
    pub fn standing_cost(&self, fit: Fit, index: usize) -> f32 {
        let all = self.sprites.iter().map(|sprite| &sprite.piece).zip(self.gaps[index].iter().copied());
        standing_cost(fit.kit, &self.sprites[index].piece, all)
    }

    /// Whether a piece rests on another.
    pub fn is_stacked(&self, fit: Fit, index: usize) -> bool {
        let piece = &self.sprites[index].piece;
        (piece.bottom(fit.kit) > 0.5 || piece.hinge(fit.kit).is_some()) && self.standing_cost(fit, index) < TOPPLING
    }

    /// The pieces of the group that is most like a monument. A row of spare parts has none on another.
    pub fn members(&self, fit: Fit) -> Vec<usize> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, gaps) in self.gaps.iter().enumerate() {
            let is_near = |&other: &usize| gaps[other] < SAME_MONUMENT * fit.kit.thickness;
            let (joined, apart): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.iter().any(is_near));
            groups = apart;
            groups.push([joined.concat(), vec![index]].concat());
        }
        let likeness = |&index: &usize| {
            2 + 6 * usize::from(self.is_stacked(fit, index))
                + usize::from(fit.kit.kinds[self.sprites[index].piece.kind].is_slab())
        };
        let mut best =
            groups.into_iter().max_by_key(|group| group.iter().map(likeness).sum::<usize>()).unwrap_or_default();
        best.sort_unstable();
        best
    }

    pub fn score(&self, fit: Fit) -> f32 {
        let members = self.members(fit);
        let score_of = |index: usize| {
            let gaps = &self.gaps[index];

            let apart = (gaps.iter().copied().fold(f64::MAX, f64::min) / fit.kit.thickness / SAME_MONUMENT)
                .clamp(0.0, 1.0) as f32;
            let mut worth = self.seen_score(fit, index) - PART_COST - APART_COST * apart * apart;
            let (piece, standing) = (&self.sprites[index].piece, self.standing_cost(fit, index));
            // Only a roof can seem to float, with its posts out of sight.
            let is_adrift = standing >= FLOATING && oddity_cost(fit.kit, piece) > 0.0;
            if fit.kit.kinds[piece.kind].is_slab() && (is_adrift || !members.contains(&index) || members.len() == 1) {
                worth -= (1.0 - SPARE_SHARE) * (worth - SPARE_WORTH).max(0.0);
            }
            worth - standing
        };
        self.prior + (0..self.sprites.len()).map(score_of).sum::<f32>()
    }
}

impl Scene {
    pub fn new(fit: Fit, camera: Pinhole, pieces: Vec<Piece>) -> Self {
        Self { score: Layout::of(fit, &camera, &pieces).score(fit), camera, pieces }
    }

    pub fn layout(&self, fit: Fit) -> Layout {
        Layout::of(fit, &self.camera, &self.pieces)
    }

    /// Whether a part of its monument has nothing under it.
    pub fn floats(&self, fit: Fit) -> bool {
        let layout = self.layout(fit);
        layout.members(fit).into_iter().any(|index| layout.standing_cost(fit, index) >= FLOATING)
    }

    pub fn is_seen_from_above(&self) -> bool {
        self.middle().is_some_and(|middle| (self.camera.eye() - middle).normalize().z > OVERHEAD)
    }

    /// The mean of the pieces' centres.
    pub fn middle(&self) -> Option<Point3<f64>> {
        middle(&self.pieces)
    }
}

pub fn middle(pieces: &[Piece]) -> Option<Point3<f64>> {
    let sum = pieces.iter().map(|piece| piece.centre().coords).reduce(|sum, centre| sum + centre)?;
    Some((sum / pieces.len() as f64).into())
}
