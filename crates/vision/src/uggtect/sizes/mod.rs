//! The parts' sizes as unknowns: measured from parts that lie apart, or learnt from a monument.

mod candidates;
mod learn;
mod measure;
mod own;
mod restack;

pub use learn::{Learnt, learn_sizes};
pub use measure::{Measured, measure_parts};

use nalgebra::Vector3;

use super::kit::Kit;
use crate::numbers::quantile;

/// The factor that makes the typical one of some blocks as thick as the kit assumes. A picture with nothing of known
/// size gives proportions only, and the tolerances suit the assumed thickness.
fn assumed_scale(kit: &Kit, sizes: &[Vector3<f64>], is_seen: impl Fn(usize) -> bool) -> f64 {
    let blocks = (0..sizes.len()).filter(|&kind| is_seen(kind) && !kit.kinds[kind].is_slab());
    let factor = quantile(blocks.map(|kind| kit.kinds[kind].part.size.y / sizes[kind].y), 0.5);
    if factor > 0.0 { factor } else { 1.0 }
}

/// A slab's thickness cannot be seen, so it stays as it was.
fn scaled(kit: &Kit, sizes: &[Vector3<f64>], factor: f64) -> Vec<Vector3<f64>> {
    let scaled = |(kind, size): (usize, &Vector3<f64>)| match kit.kinds[kind].is_slab() {
        true => (size.xy() * factor).push(size.z),
        false => size * factor,
    };
    sizes.iter().enumerate().map(scaled).collect()
}
