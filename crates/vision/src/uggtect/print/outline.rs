//! Finds a card's four corners: the quadrilateral with the longest edges that have something other than the table
//! just inside them.

use std::f64::consts::TAU;

use nalgebra::{Matrix2, Point2, Vector2, Vector3};
use ndarray::Array2;

use crate::{Image, Result};

/// Pixels on the longer side of the picture that is searched.
const SIDE: usize = 480;
/// Share of the shorter side that is taken to show the table, all round.
const RIM: f64 = 0.07;
/// Levels of a channel in one bin of the table's colours.
const BIN: usize = 12;
const BINS: usize = 256 / BIN + 1;
/// Share of the rim in a bin and its neighbours at which a colour is half believed to be the table's.
const TABLE_SHARE: f64 = 0.004;
/// What an edge counts with the table's own colour inside it. A card may have that colour too.
const FAMILIAR: f64 = 0.4;
/// Change of colour for a pixel, over the brightness there, at which an edge is half believed.
const FAINT_EDGE: f64 = 0.035;
/// Pixels from an edge at which the colour inside is read.
const INSIDE: [f64; 2] = [1.5, 4.0];
/// Directions of a line's outward normal, and how many to each side a pixel votes for.
const DIRECTIONS: usize = 360;
const SPREAD: usize = 4;
/// Lines that are combined, and the directions and pixels within which two are one.
const MAX_LINES: usize = 44;
const SAME_LINE: (usize, usize) = (3, 3);
/// Radians between two neighbouring sides, as a steep view may leave them.
const CORNER: std::ops::Range<f64> = 0.75..2.4;
/// The share of a side that must be an edge for it to pay, and for the card to be believed.
const BREAK_EVEN: f64 = 0.42;
const MIN_SUPPORT: f64 = 0.3;
/// Share of the picture's shorter side that a card's sides have at least.
const MIN_LENGTH: f64 = 0.12;

/// The points whose dot product with `normal` is `offset`. The normal points out of the card.
struct Line {
    normal: Vector2<f64>,
    offset: f64,
    /// The support up to each pixel of its way, from `-reach`.
    sums: Vec<f64>,
}

struct Edges {
    gradients: Array2<Vector2<f64>>,
    novelty: Array2<f64>,
    /// Pixels beyond which nothing lies from the origin.
    reach: usize,
}

/// The corners of the card in a photo, clockwise, or `None` if no card lies wholly in view.
pub fn find_card(photo: &Image) -> Result<Option<[Point2<f64>; 4]>> {
    let shrink = (photo.width().max(photo.height()) as f64 / SIDE as f64).max(1.0);
    let [width, height] = photo.size().map(|side| (side as f64 / shrink) as usize);
    if width.min(height) < 16 {
        return Ok(None);
    }
    let edges = Edges::of(&photo.resized(width, height)?);
    let lines = edges.lines();
    let follows = |from: usize, to: usize| {
        let (from, to) = (lines[from].normal, lines[to].normal);
        CORNER.contains(&from.perp(&to).atan2(from.dot(&to)))
    };
    let after = |first: usize, from: usize| (first + 1..lines.len()).filter(move |&to| follows(from, to));
    let mut best: Option<(f64, [&Line; 4])> = None;
    for a in 0..lines.len() {
        for (b, c) in after(a, a).flat_map(|b| after(a, b).map(move |c| (b, c))) {
            for sides in after(a, c).filter(|&d| follows(d, a)).map(|d| [a, b, c, d].map(|line| &lines[line])) {
                let score = edges.score(sides).filter(|&score| score > best.map_or(0.0, |best| best.0));
                best = score.map(|score| (score, sides)).or(best);
            }
        }
    }
    let scale = Vector2::new(photo.width() as f64 / width as f64, photo.height() as f64 / height as f64);
    Ok(best.map(|(_, sides)| {
        let rough = corners(sides.map(|line| (line.normal, line.offset)));
        let fitted = corners([0, 1, 2, 3].map(|side| edges.fitted(sides[side], rough[(side + 3) % 4], rough[side])));
        fitted.map(|corner| corner.coords.add_scalar(0.5).component_mul(&scale).add_scalar(-0.5).into())
    }))
}

/// Where each side meets the next.
fn corners(sides: [(Vector2<f64>, f64); 4]) -> [Point2<f64>; 4] {
    [0, 1, 2, 3].map(|side| {
        let (one, next) = (sides[side], sides[(side + 1) % 4]);
        let normals = Matrix2::from_rows(&[one.0.transpose(), next.0.transpose()]);
        (normals.try_inverse().unwrap_or_default() * Vector2::new(one.1, next.1)).into()
    })
}

/// For each pixel, from 0 if the picture's rim has its colour to 1 if it does not.
fn novelty(image: &Image) -> Array2<f64> {
    let ([width, height], pixels) = (image.size(), image.pixels());
    let depth = (width.min(height) as f64 * RIM).ceil() as usize;
    let bin = |pixel: [u8; 3]| pixel.iter().fold(0, |bin, &level| bin * (BINS + 2) + usize::from(level) / BIN + 1);
    let is_rim =
        |&at: &usize| (at % width).min(width - 1 - at % width).min(at / width).min(height - 1 - at / width) < depth;
    let (rim, mut shares) = ((0..pixels.len()).filter(is_rim), vec![0.0; (BINS + 2).pow(3)]);
    let each = 1.0 / rim.clone().count() as f64;
    rim.for_each(|at| shares[bin(pixels[at])] += each);
    for step in [1, BINS + 2, (BINS + 2).pow(2)] {
        let beside =
            |at: usize| [at.wrapping_sub(step), at + step].iter().filter_map(|&at| shares.get(at)).sum::<f64>();
        shares = (0..shares.len()).map(|at| shares[at] + 0.3 * beside(at)).collect();
    }
    Array2::from_shape_fn((height, width), |(y, x)| TABLE_SHARE / (TABLE_SHARE + shares[bin(pixels[y * width + x])]))
}

impl Edges {
    fn of(image: &Image) -> Self {
        let [width, height] = image.size();
        let colour = |x: usize, y: usize| Vector3::from(image.pixels()[y * width + x].map(f64::from));
        let gradients = Array2::from_shape_fn((height, width), |(y, x)| {
            let ([left, right], [top, bottom]) =
                ([x.max(1) - 1, (x + 1).min(width - 1)], [y.max(1) - 1, (y + 1).min(height - 1)]);
            let across = |y: usize| colour(right, y) - colour(left, y);
            let down = |x: usize| colour(x, bottom) - colour(x, top);
            let (dx, dy) = (across(top) + 2.0 * across(y) + across(bottom), down(left) + 2.0 * down(x) + down(right));
            let channel = (dx.component_mul(&dx) + dy.component_mul(&dy)).imax();
            Vector2::new(dx[channel], dy[channel]) / 8.0 / (colour(x, y).max() + 30.0)
        });
        Self { gradients, novelty: novelty(image), reach: (width as f64).hypot(height as f64) as usize + 1 }
    }

    fn index(point: Point2<f64>) -> [usize; 2] {
        [point.y, point.x].map(|at| (at + 0.5).floor() as isize as usize)
    }

    /// From 0 to 1: whether a card's edge with this outward normal passes through a point.
    fn support(&self, point: Point2<f64>, normal: Vector2<f64>) -> f64 {
        let Some(gradient) = self.gradients.get(Self::index(point)) else { return 0.0 };
        let strength = (gradient.dot(&normal).abs() - 1.5 * gradient.perp(&normal).abs()).max(0.0).powi(2);
        let inside = INSIDE.iter().filter_map(|depth| self.novelty.get(Self::index(point - normal * *depth)));
        let novelty = inside.copied().fold(0.0, f64::max);
        strength / (strength + FAINT_EDGE * FAINT_EDGE) * (FAMILIAR + (1.0 - FAMILIAR) * novelty)
    }

    /// The peaks of a Hough transform.
    fn lines(&self) -> Vec<Line> {
        let normals: Vec<_> = (0..DIRECTIONS)
            .map(|at| at as f64 * TAU / DIRECTIONS as f64)
            .map(|at| Vector2::new(at.cos(), at.sin()))
            .collect();
        let mut votes = Array2::<f64>::zeros((DIRECTIONS, 2 * self.reach + 1));
        for ((y, x), gradient) in
            self.gradients.indexed_iter().filter(|(_, gradient)| gradient.norm() > FAINT_EDGE / 2.0)
        {
            let (point, own) = (Point2::new(x as f64, y as f64), gradient.y.atan2(gradient.x) / TAU + 1.0);
            for own in [own, own + 0.5].map(|turns| (turns * DIRECTIONS as f64 + 0.5) as usize) {
                // Squared, so that the long lines of a cloth do not crowd out the card's.
                let vote = self.support(point, normals[own % DIRECTIONS]).powi(3);
                for direction in (own - SPREAD..=own + SPREAD).map(|direction| direction % DIRECTIONS) {
                    votes[[direction, (normals[direction].dot(&point.coords) + self.reach as f64 + 0.5) as usize]] +=
                        vote;
                }
            }
        }
        let mut peaks: Vec<_> = votes.indexed_iter().filter(|(_, votes)| **votes > 4.0).collect();
        peaks.sort_by(|a, b| b.1.total_cmp(a.1));
        let middle = Vector2::new(self.novelty.ncols() as f64, self.novelty.nrows() as f64) / 2.0;
        let mut kept: Vec<(usize, f64)> = Vec::new();
        for ((direction, offset), _) in peaks {
            let offset = offset as f64 - self.reach as f64;
            let from_middle = |direction: usize, offset: f64| offset - normals[direction].dot(&middle);
            let is_same = |&(other, other_offset): &(usize, f64)| {
                direction.abs_diff(other).min(DIRECTIONS - direction.abs_diff(other)) <= SAME_LINE.0
                    && (from_middle(direction, offset) - from_middle(other, other_offset)).abs() <= SAME_LINE.1 as f64
            };
            if !kept.iter().any(is_same) {
                kept.push((direction, offset));
            }
            if kept.len() == MAX_LINES {
                break;
            }
        }
        kept.into_iter().map(|(direction, offset)| self.line(normals[direction], offset)).collect()
    }

    fn line(&self, normal: Vector2<f64>, offset: f64) -> Line {
        let (mut sums, along) = (vec![0.0], Vector2::new(-normal.y, normal.x));
        for step in 0..2 * self.reach {
            let point = Point2::from(along * (step as f64 - self.reach as f64));
            let beside = [-1.0, 0.0, 1.0].map(|beside| self.support(point + normal * (offset + beside), normal));
            sums.push(sums[step] + beside.into_iter().fold(0.0, f64::max));
        }
        Line { normal, offset, sums }
    }

    fn score(&self, sides: [&Line; 4]) -> Option<f64> {
        let corners = corners(sides.map(|line| (line.normal, line.offset)));
        let shortest = MIN_LENGTH * self.novelty.nrows().min(self.novelty.ncols()) as f64;
        let of_side = |side: usize| {
            let line = sides[side];
            let [from, to] =
                [corners[(side + 3) % 4], corners[side]].map(|at| line.normal.perp(&at.coords) + self.reach as f64);
            let support = line.sums.get(to as usize)? - line.sums.get(from as usize)?;
            (to - from > shortest && support > MIN_SUPPORT * (to - from)).then_some(support - BREAK_EVEN * (to - from))
        };
        (0..4).map(of_side).sum()
    }

    /// The straight line through the edge's points between two corners.
    fn fitted(&self, line: &Line, from: Point2<f64>, to: Point2<f64>) -> (Vector2<f64>, f64) {
        let (mut normal, mut pull, steps) = (Matrix2::identity() * 0.1, Vector2::zeros(), (to - from).norm() as usize);
        for share in (0..steps).map(|step| step as f64 / steps as f64) {
            for offset in [-2.0, -1.0, 0.0, 1.0, 2.0] {
                let point = (from.lerp(&to, share) + line.normal * offset).map(f64::round);
                let steepness = self.gradients.get(Self::index(point)).map_or(0.0, |gradient| gradient.norm().min(0.2));
                let (row, weight) =
                    (Vector2::new(1.0 - share, share), 5.0 * steepness * self.support(point, line.normal));
                normal += row * row.transpose() * weight;
                pull += row * weight * (line.normal.dot(&point.coords) - line.offset);
            }
        }
        let shifts = normal.try_inverse().unwrap_or_default() * pull;
        let run = (to - from + line.normal * (shifts.y - shifts.x)).normalize();
        let normal = Vector2::new(run.y, -run.x);
        (normal, normal.dot(&(from.coords + line.normal * shifts.x)))
    }
}
