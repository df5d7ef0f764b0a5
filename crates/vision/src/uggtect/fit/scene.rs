//! A whole reading of the picture. Every scene is scored on the same pixels, with occlusion.

use nalgebra::Point3;
use tableref_referee::uggtect::Separation;

use super::gravity::{overlap_cost, standing_cost};
use super::piece::Piece;
use super::silhouette::Silhouette;
use super::sprite::Sprite;
use super::{Fit, Pinhole};

/// Score that a part must earn to be believed. Grain and shadow earn less by chance.
pub const PART_COST: f32 = 32.0;
/// Cost of a part far from all others. Of two depths that look alike, the one in the monument is likelier.
const APART_COST: f32 = 18.0;
/// Gaps, in shares of the kit's thickness, over which a part goes from near to far.
const APART_GAPS: [f64; 2] = [0.8, 3.0];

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
        for second in 0..pieces.len() {
            for first in 0..second {
                let between = pieces[first].separation(fit.kit, &pieces[second]);
                (gaps[first][second], gaps[second][first]) = (between.gap, between.gap);
                if sprites[first].may_meet(&sprites[second]) {
                    let (behind, front) =
                        if second_is_in_front(&between, &eye) { (first, second) } else { (second, first) };
                    fronts[behind].push(front);
                }
            }
        }
        Self { sprites, fronts, gaps }
    }

    pub fn in_front_of(&self, index: usize) -> Vec<&Silhouette> {
        self.fronts[index].iter().map(|&front| &self.sprites[front].silhouette).collect()
    }

    /// The pixels of one piece that show, less those that blur mixes with its surroundings.
    pub fn inner_pixels(&self, fit: Fit, index: usize) -> Vec<(usize, usize)> {
        let (silhouette, in_front, picture) =
            (&self.sprites[index].silhouette, self.in_front_of(index), &fit.evidence.pixels);
        let mut pixels = Vec::new();
        for (row, [left, right]) in silhouette.rows().filter(|(row, _)| (*row as usize) < picture.height) {
            let (above, below) = (silhouette.span(row - 2), silhouette.span(row + 2));
            let (left, right) = ((left + 2.0).max(above[0]).max(below[0]), (right - 1.0).min(above[1]).min(below[1]));
            let shows = |&x: &usize| !in_front.iter().any(|cover| cover.holds([x as f32, row as f32].into(), 2.0));
            pixels
                .extend((left as usize..(right as usize).min(picture.width)).filter(shows).map(|x| (x, row as usize)));
        }
        pixels
    }

    /// What the pixels of one piece say.
    pub fn seen_score(&self, fit: Fit, index: usize) -> f32 {
        self.sprites[index].score(fit, &self.in_front_of(index))
    }

    /// The cost of what holds one piece up.
    pub fn standing_cost(&self, fit: Fit, index: usize) -> f32 {
        let all = self.sprites.iter().map(|sprite| &sprite.piece).zip(self.gaps[index].iter().copied());
        standing_cost(fit.kit, &self.sprites[index].piece, all)
    }

    pub fn score(&self, fit: Fit) -> f32 {
        let score_of = |index: usize| {
            let gaps = &self.gaps[index];
            let overlaps: f32 = gaps[..index].iter().map(|&gap| overlap_cost(fit.kit, gap)).sum();
            let nearest = gaps.iter().copied().fold(f64::MAX, f64::min) / fit.kit.thickness;
            let apart = ((nearest - APART_GAPS[0]) / (APART_GAPS[1] - APART_GAPS[0])).clamp(0.0, 1.0) as f32;
            self.seen_score(fit, index) - PART_COST - self.standing_cost(fit, index) - overlaps - APART_COST * apart
        };
        (0..self.sprites.len()).map(score_of).sum()
    }
}

impl Scene {
    pub fn new(fit: Fit, camera: Pinhole, pieces: Vec<Piece>) -> Self {
        Self { score: Layout::of(fit, &camera, &pieces).score(fit), camera, pieces }
    }

    pub fn layout(&self, fit: Fit) -> Layout {
        Layout::of(fit, &self.camera, &self.pieces)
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
