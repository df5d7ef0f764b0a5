//! Where the picture has edges, which way they run, and how far they stand out from the table's own.

use nalgebra::Vector2;

use super::backdrop::rim;
use super::plane::{Plane, quantile};

/// Grey levels a pixel, at mid brightness, at which an edge on a part is half believed.
const FAINT_EDGE: f32 = 3.2;
/// Among table colours, an edge is half believed at this multiple of the table's stronger edges.
const TABLE_EDGE_FACTOR: f32 = 1.3;
/// Shadows and grain change brightness only, so a change of colour counts this much more.
const COLOUR_WEIGHT: f32 = 1.4;
/// How fast agreement falls with the angle between two edges. It is gone at 26 degrees.
const ANGLE_STRICTNESS: f32 = 0.8;

/// A direction across an edge with its angle doubled, so that both ways across are the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Across(pub [f32; 2]);

impl Across {
    pub fn of(normal: Vector2<f32>) -> Self {
        Self([normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y])
    }

    pub fn strength(self) -> f32 {
        (self.0[0] * self.0[0] + self.0[1] * self.0[1]).sqrt()
    }

    /// This edge's strength, if it runs as the unit `model` does.
    pub fn agreement(self, model: Self) -> f32 {
        let ([x, y], [u, v]) = (self.0, model.0);
        (x * u + y * v - ANGLE_STRICTNESS * (x * v - y * u).abs()).max(0.0)
    }
}

/// Thin ridges along the edges, each from 0 to 1 whatever the contrast.
pub struct Edges(pub Plane<Across>);

impl Edges {
    pub fn find(pixels: &Plane<[u8; 3]>, novelty: &Plane<u8>) -> Self {
        let (width, height) = (pixels.width, pixels.height);
        let (strength, direction) = gradients(pixels);
        let mut on_table: Vec<_> = rim(width, height).map(|(at, _)| strength[at]).collect();
        let table_edge = (TABLE_EDGE_FACTOR * quantile(&mut on_table, 0.9).unwrap_or_default()).max(FAINT_EDGE);
        let near_novelty = novelty.spread(u8::min).spread(u8::max).spread(u8::max).spread(u8::max);
        let peak = strength.spread(|a, b| if a > b { a } else { b });

        let mut edges = direction;
        let inputs = strength.values.iter().zip(&peak.values).zip(&near_novelty.values);
        for (edge, ((&strength, &peak), &novelty)) in edges.values.iter_mut().zip(inputs) {
            let half = table_edge + (FAINT_EDGE - table_edge) * f32::from(novelty) / 255.0;
            let ridge = strength * peak / (peak * peak + half * half);
            edge.0 = edge.0.map(|value| value * ridge);
        }
        Self(edges)
    }

    /// From 0 to 1: whether an edge runs through a point as `model` does. `None` outside the picture.
    pub fn agreement(&self, x: f32, y: f32, model: Across) -> Option<f32> {
        let plane = &self.0;
        let (column, row) = (x as usize, y as usize);
        if x < 0.0 || y < 0.0 || column >= plane.width - 1 || row >= plane.height - 1 {
            return None;
        }
        let (right, down) = (x - column as f32, y - row as f32);
        let square = &plane.values[row * plane.width + column..][..plane.width + 2];
        let mix = |a: [f32; 2], b: [f32; 2], share: f32| [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
        let (upper, lower) =
            (mix(square[0].0, square[1].0, right), mix(square[plane.width].0, square[plane.width + 1].0, right));
        Some(Across(mix(upper, lower, down)).agreement(model))
    }
}

/// The colour gradient's size and unit direction, from the structure tensor of three opponent channels.
fn gradients(pixels: &Plane<[u8; 3]>) -> (Plane<f32>, Plane<Across>) {
    let (width, height) = (pixels.width, pixels.height);
    let channel =
        |mix: [f32; 3]| pixels.map(|&[b, g, r]| mix[0] * f32::from(b) + mix[1] * f32::from(g) + mix[2] * f32::from(r));
    let colour = COLOUR_WEIGHT / 2.0;
    let channels =
        [channel([0.2, 0.5, 0.3]), channel([0.0, -colour, colour]), channel([colour, -colour / 2.0, -colour / 2.0])];
    let (mut strength, mut direction) = (Plane::new(width, height), Plane::<Across>::new(width, height));
    let inner = width - 2;
    let mut tensor = [vec![0.0f32; inner], vec![0.0; inner]];
    for y in 1..height - 1 {
        let [cos, sin] = tensor.each_mut().map(|sums| &mut sums[..inner]);
        cos.fill(0.0);
        sin.fill(0.0);
        for channel in &channels {
            let [above, level, below] = [y - 1, y, y + 1].map(|y| &channel.row(y)[..inner + 2]);
            for x in 0..inner {
                let dx = (above[x + 2] - above[x] + 2.0 * (level[x + 2] - level[x]) + below[x + 2] - below[x]) / 8.0;
                let dy =
                    (below[x] - above[x] + 2.0 * (below[x + 1] - above[x + 1]) + below[x + 2] - above[x + 2]) / 8.0;
                cos[x] += dx * dx - dy * dy;
                sin[x] += 2.0 * dx * dy;
            }
        }
        let brightness = &channels[0].row(y)[1..][..inner];
        let strength = &mut strength.values[y * width + 1..][..inner];
        let direction = &mut direction.values[y * width + 1..][..inner];
        for x in 0..inner {
            let squared = (cos[x] * cos[x] + sin[x] * sin[x]).sqrt() + 1e-6;
            // The same edge has less contrast in the dark.
            strength[x] = squared.sqrt() * 200.0 / (brightness[x] + 80.0);
            direction[x] = Across([cos[x] / squared, sin[x] / squared]);
        }
    }
    (strength, direction)
}
