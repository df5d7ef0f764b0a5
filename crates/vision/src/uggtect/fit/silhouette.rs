//! The pixels that a convex part covers, as one span in each row.

use nalgebra::Vector2;

use super::piece::Line;

const EMPTY: [f32; 2] = [f32::MAX, f32::MIN];

pub struct Silhouette {
    first_row: i32,
    spans: Vec<[f32; 2]>,
    /// The least and greatest x and y.
    pub bounds: [Vector2<f32>; 2],
}

impl Silhouette {
    pub fn of(lines: &[Line]) -> Self {
        let mut bounds = [Vector2::repeat(f32::MAX), Vector2::repeat(f32::MIN)];
        for line in lines {
            bounds = [bounds[0].inf(&line.pixels[0]), bounds[1].sup(&line.pixels[0])];
        }
        let row_after = |y: f32| (y.clamp(-4000.0, 4000.0) + 4097.0) as i32 - 4096;
        let first_row = row_after(bounds[0].y);
        let mut spans = vec![EMPTY; (row_after(bounds[1].y) - first_row).max(0) as usize];
        for line in lines.iter().filter(|line| line.outer) {
            let [from, to] = line.pixels;
            let slope = (to.x - from.x) / (to.y - from.y);
            for row in row_after(from.y.min(to.y))..row_after(from.y.max(to.y)) {
                if let Some(span) = spans.get_mut((row - first_row) as usize) {
                    span[usize::from(line.normal.x > 0.0)] = from.x + (row as f32 - from.y) * slope;
                }
            }
        }
        Self { first_row, spans, bounds }
    }

    pub fn rows(&self) -> impl Iterator<Item = (i32, [f32; 2])> + '_ {
        (self.first_row..).zip(self.spans.iter().copied()).filter(|(_, [left, right])| left < right)
    }

    /// In a row that the part does not reach, left is beyond right.
    #[inline]
    pub fn span(&self, row: i32) -> [f32; 2] {
        self.spans.get((row - self.first_row) as usize).copied().unwrap_or(EMPTY)
    }

    pub fn area(&self) -> f32 {
        self.rows().map(|(_, [left, right])| right - left).sum()
    }

    /// Whether a point is inside, or within about `margin` pixels across and one up or down.
    #[inline]
    pub fn holds(&self, point: Vector2<f32>, margin: f32) -> bool {
        let row = (point.y + 4096.5) as i32 - 4096;
        point.x > self.bounds[0].x - margin
            && point.x < self.bounds[1].x + margin
            && [row, row - 2, row + 2].into_iter().zip([margin, 0.0, 0.0]).any(|(row, margin)| {
                let [left, right] = self.span(row);
                point.x > left - margin && point.x < right + margin
            })
    }

    pub fn may_meet(&self, other: &Self, margin: f32) -> bool {
        (0..2).all(|axis| {
            self.bounds[0][axis] < other.bounds[1][axis] + margin
                && other.bounds[0][axis] < self.bounds[1][axis] + margin
        })
    }

    /// Calls `visit` with each row, and each stretch of it, that none of `in_front` covers.
    pub fn for_each_visible(&self, in_front: &[&Self], mut visit: impl FnMut(i32, [f32; 2])) {
        fn uncovered(row: i32, span: [f32; 2], in_front: &[&Silhouette], visit: &mut impl FnMut(i32, [f32; 2])) {
            for (index, cover) in in_front.iter().enumerate() {
                let [left, right] = cover.span(row);
                if left < span[1] && right > span[0] {
                    for rest in [[span[0], left], [right, span[1]]].into_iter().filter(|[left, right]| left < right) {
                        uncovered(row, rest, &in_front[index + 1..], visit);
                    }
                    return;
                }
            }
            visit(row, span);
        }
        self.rows().for_each(|(row, span)| uncovered(row, span, in_front, &mut visit));
    }
}
