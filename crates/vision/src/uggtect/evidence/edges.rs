//! Where the parts have edges, and which way they run.

use nalgebra::{Vector2, Vector3};
use ndarray::Array2;

use super::Raster;
use crate::numbers::ramp;
use crate::uggtect::segmentation::Segmentation;

/// How fast agreement falls with the angle between two edges. It is gone at 26 degrees.
const ANGLE_STRICTNESS: f32 = 0.8;
/// How much the picture's own edges count beside the network's ridges.
const OWN_SHARE: f32 = 0.55;
/// Change of the colour's logarithm for a pixel, at which an edge of the picture is half believed.
const FAINT_EDGE: f32 = 0.025;
/// Grey levels added before that logarithm, so that noise in the dark stays small.
const BLACK_LEVEL: f32 = 25.0;
/// Out of 255: the chance of a part within two pixels over which the picture's own edges come to count.
const NEAR_PART: [f32; 2] = [3.0, 30.0];

/// A direction across an edge with its angle doubled, so that both ways across are the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Across(pub [f32; 2]);

impl Across {
    pub fn of(normal: Vector2<f32>) -> Self {
        Self([normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y])
    }

    /// This edge's strength, if it runs as the unit `model` does.
    pub fn agreement(self, model: Self) -> f32 {
        let ([x, y], [u, v]) = (self.0, model.0);
        (x * u + y * v - ANGLE_STRICTNESS * (x * v - y * u).abs()).max(0.0)
    }
}

pub struct Edges {
    /// Thin ridges along the edges, each from 0 to 1 whatever the contrast.
    pub ridges: Array2<Across>,
}

impl Edges {
    /// The network's ridges, and the picture's own edges wherever `parts` has some chance of a part. The network
    /// leaves out many an edge that is faint, or that lies between two parts of one colour.
    pub fn of(segmentation: &Segmentation, parts: &Array2<u8>) -> Self {
        let (image, near) = (&segmentation.image, parts.spread(u8::max).spread(u8::max));
        let (width, height) = (image.width(), image.height());
        let levels: [f32; 256] = std::array::from_fn(|level| (level as f32 + BLACK_LEVEL).ln());
        let colour =
            |x: usize, y: usize| Vector3::from(image.pixels()[y * width + x].map(|level| levels[usize::from(level)]));
        let tensors = Array2::from_shape_fn((height, width), |(y, x)| {
            if near[[y, x]] < NEAR_PART[0] as u8 || x == 0 || y == 0 || x + 1 == width || y + 1 == height {
                return Vector2::zeros();
            }
            let (falling, rising) =
                (colour(x + 1, y + 1) - colour(x - 1, y - 1), colour(x + 1, y - 1) - colour(x - 1, y + 1));
            let across = (2.0 * (colour(x + 1, y) - colour(x - 1, y)) + falling + rising) / 8.0;
            let down = (2.0 * (colour(x, y + 1) - colour(x, y - 1)) + falling - rising) / 8.0;
            Vector2::new(across.norm_squared() - down.norm_squared(), 2.0 * across.dot(&down))
        });
        let strengths = tensors.map(|tensor| tensor.norm().sqrt());
        let peaks = strengths.spread(f32::max);
        let ridges = Array2::from_shape_fn((height, width), |at| {
            let (strength, peak) = (strengths[at], peaks[at]);
            let own = strength * peak / (peak * peak + FAINT_EDGE * FAINT_EDGE)
                * ramp(near[at].into(), NEAR_PART[0], NEAR_PART[1]);
            let sum =
                Vector2::from(segmentation.ridges[at]) + tensors[at] * (OWN_SHARE * own / (strength * strength + 1e-9));
            Across((sum / sum.norm().max(1.0) * f32::from(near[at] > 0)).into())
        });
        Self { ridges }
    }

    /// From 0 to 1: whether an edge runs through a point as `model` does. `None` outside the picture.
    #[inline]
    pub fn agreement(&self, x: f32, y: f32, model: Across) -> Option<f32> {
        let (height, width) = self.ridges.dim();
        let (column, row) = (x as i32 as usize, y as i32 as usize);
        if x < 0.0 || y < 0.0 || column >= width - 1 || row >= height - 1 {
            return None;
        }
        let (right, down) = (x - column as i32 as f32, y - row as i32 as f32);
        let at = |y: usize, x: usize| self.ridges[[y, x]].0;
        let mix = |a: [f32; 2], b: [f32; 2], share: f32| [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
        let [upper, lower] = [row, row + 1].map(|y| mix(at(y, column), at(y, column + 1), right));
        Some(Across(mix(upper, lower, down)).agreement(model))
    }
}
