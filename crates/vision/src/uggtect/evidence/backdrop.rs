//! The colours of the table, learnt from the rim of the picture itself.

use nalgebra::{Matrix3, Vector3};
use ndarray::Array2;

use crate::numbers::ramp;
use crate::uggtect::paint::Tone;

/// Share of the picture's shorter side that makes up the rim.
const RIM_SHARE: f32 = 0.12;
const SAMPLES: usize = 900;
const SECTORS: f32 = 12.0;
/// A colour is the table's if this many sectors of the rim show it. A part, a hand or a cup fills fewer.
const LEAST_SECTORS: u32 = 4;
/// How much a step in level counts against a step in tint. Light changes the level far more.
const LEVEL_WEIGHT: f32 = 0.15;
/// Colours nearer than this, in weighted tone, are the same for counting sectors.
const SAME_TONE: f32 = 0.045;
const CLUSTERS: usize = 7;
const CLUSTER_STEPS: usize = 5;
/// Least standard deviation of a cluster's tint and level: sensor noise, and uneven light.
const LEAST_SPREAD: [f32; 2] = [0.016, 0.085];
/// Shadows: the share of the light that is left, and what is added to the squared distance.
const SHADOWS: [(f32, f32); 3] = [(0.76, 4.0), (0.57, 6.0), (0.42, 8.0)];
/// Share by which the tint may deepen in full shadow.
const DEEPENING: f32 = 0.8;
/// Standard deviations within which a colour is surely the table's, and beyond which it surely is not.
const NOVEL_DEVIATIONS: [f32; 2] = [2.0, 4.8];

struct Cluster {
    mean: Vector3<f32>,
    precision: Matrix3<f32>,
    /// Added to the squared distance, since a rare colour is weaker proof of the table.
    rarity: f32,
}

/// A mixture of Gaussians over tone.
pub struct Backdrop {
    clusters: Vec<Cluster>,
}

/// Pixels spread over the rim of a picture, each as `[y, x]` with its sector.
pub fn rim(width: usize, height: usize, count: usize) -> impl Iterator<Item = ([usize; 2], u32)> {
    let depth = (width.min(height) as f32 * RIM_SHARE).ceil();
    let (w, h) = (width as f32 - 1.0, height as f32 - 1.0);
    (0..count).map(move |index| {
        // The golden ratio spreads samples without beating against a checked cloth.
        let (round, inset) = (index as f32 / count as f32, (index as f32 * 0.618_034).fract() * depth);
        let along = (round * 4.0).fract();
        let (x, y) = match (round * 4.0) as usize {
            0 => (along * w, inset),
            1 => (w - inset, along * h),
            2 => (w - along * w, h - inset),
            _ => (inset, h - along * h),
        };
        ([y.clamp(0.0, h) as usize, x.clamp(0.0, w) as usize], (round * SECTORS) as u32)
    })
}

impl Backdrop {
    pub fn learn(pixels: &Array2<[u8; 3]>) -> Self {
        let samples: Vec<_> = rim(pixels.ncols(), pixels.nrows(), SAMPLES)
            .map(|(at, sector)| {
                let colour = pixels[at].map(f32::from);
                let tone = Tone::of(colour);
                (colour, tone.tint.push(tone.level * LEVEL_WEIGHT), 1u32 << sector)
            })
            .collect();
        let sectors_showing = |tone: &Vector3<f32>| {
            let near = |other: &Vector3<f32>| (tone - other).norm_squared() < SAME_TONE * SAME_TONE;
            samples.iter().fold(0, |seen, (_, other, sector)| seen | (sector * u32::from(near(other)))).count_ones()
        };
        let (colours, tones): (Vec<_>, Vec<_>) = (samples.iter())
            .filter(|(_, tone, _)| sectors_showing(tone) >= LEAST_SECTORS)
            .map(|&(colour, tone, _)| (colour, tone))
            .unzip();

        let mut clusters = Vec::new();
        for members in k_means(&tones).iter().filter(|members| members.len() > 1) {
            let rarity = (-2.0 * (members.len() as f32 * CLUSTERS as f32 / tones.len() as f32).ln()).max(0.0);
            for (light, penalty) in [(1.0, 0.0)].into_iter().chain(SHADOWS) {
                let shaded =
                    members.iter().map(|&member| Tone::of(colours[member].map(|channel| channel * light)).vector());
                // A shadow is lit by another source than the table around it, so its tint strays further.
                let tint_spread = LEAST_SPREAD[0] * (1.0 + 1.5 * (1.0 - light));
                // Light that bounces between table and parts deepens the table's own tint.
                let deepened = shaded.zip(0..).map(|(tone, index)| {
                    let depth = 1.0 + DEEPENING * (1.0 - light) * (index % 3) as f32 / 2.0;
                    (tone.xy() * depth).push(tone.z)
                });
                clusters.push(Cluster::of(&deepened.collect::<Vec<_>>(), tint_spread, rarity + penalty));
            }
        }
        Self { clusters }
    }

    /// From 0 for a colour of the table to 1 for one that the table does not have.
    pub fn novelty(&self, tone: &Tone) -> f32 {
        let tone = tone.vector();
        let squared = |cluster: &Cluster| {
            let offset = tone - cluster.mean;
            offset.dot(&(cluster.precision * offset)) + cluster.rarity
        };
        ramp(self.clusters.iter().map(squared).fold(1e6, f32::min).sqrt(), NOVEL_DEVIATIONS[0], NOVEL_DEVIATIONS[1])
    }
}

impl Cluster {
    fn of(tones: &[Vector3<f32>], tint_spread: f32, rarity: f32) -> Self {
        let mean = tones.iter().sum::<Vector3<f32>>() / tones.len() as f32;
        let scatter: Matrix3<f32> = tones.iter().map(|tone| (tone - mean) * (tone - mean).transpose()).sum();
        let least = Vector3::new(tint_spread, tint_spread, LEAST_SPREAD[1]).map(|spread| spread * spread);
        let covariance = scatter / tones.len() as f32 + Matrix3::from_diagonal(&least);
        Self { mean, precision: covariance.try_inverse().unwrap_or_default(), rarity }
    }
}

/// The indices in each cluster. The first means are the points furthest from each other.
fn k_means(points: &[Vector3<f32>]) -> Vec<Vec<usize>> {
    let nearest = |means: &[Vector3<f32>], point: &Vector3<f32>| {
        let distances = means.iter().map(|mean| (mean - point).norm_squared()).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let mut means = Vec::new();
    for _ in 0..CLUSTERS {
        let distances = points.iter().map(|point| (nearest(&means, point).1, *point));
        means.extend(distances.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point));
    }
    let mut members = vec![Vec::new(); means.len()];
    for _ in 0..CLUSTER_STEPS {
        members.iter_mut().for_each(Vec::clear);
        for (index, point) in points.iter().enumerate() {
            members[nearest(&means, point).0].push(index);
        }
        for (mean, members) in means.iter_mut().zip(&members).filter(|(_, members)| !members.is_empty()) {
            *mean = members.iter().map(|&member| points[member]).sum::<Vector3<f32>>() / members.len() as f32;
        }
    }
    members
}
