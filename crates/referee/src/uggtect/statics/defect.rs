//! Mistakes that make a card impossible to build.

use super::{Meeting, bodies};
use crate::uggtect::{Part, Placement};

/// Millimetres by which a card may be off: it may have been typed for sizes that were measured a little differently.
const LEEWAY: f64 = 3.0;

/// Why no monument can look like a card.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct Defect {
    /// Index of the placement to mend.
    pub placement: usize,
    /// What is wrong and how to mend it, in words.
    pub cause: String,
}

/// The first part that floats, or passes through another or the table. Whether it all stays up is not checked.
pub fn find_defect(parts: &[Part], placements: &[Placement]) -> Option<Defect> {
    let bodies = bodies(parts, placements);
    let name = |index: usize| &parts[placements[index].part].name;
    let passes_through = |index: usize| {
        let body = &bodies[index];
        if body.bottom() < -LEEWAY {
            return Some(format!(
                "`{}` reaches {:.0} mm into the table. Raise its centre",
                name(index),
                -body.bottom()
            ));
        }
        bodies[..index].iter().enumerate().find_map(|(other, other_body)| {
            let depth = -Meeting::of(body, other_body).parting().1;
            let (name, other) = (name(index), name(other));
            (depth > LEEWAY).then(|| format!("`{name}` passes {depth:.0} mm through `{other}`. Move one of them"))
        })
    };
    let floats = |index: usize| {
        let others = bodies.iter().enumerate().filter(|&(other, _)| other != index);
        let crossings =
            others.filter_map(|(_, other)| Meeting::of(&bodies[index], other).along(&nalgebra::Vector3::z()));
        let below = crossings.filter(|(enter, leave)| enter + leave < 0.0);
        let fall = below.map(|(_, leave)| -leave).fold(bodies[index].bottom(), f64::min);
        (fall > LEEWAY)
            .then(|| format!("`{}` floats {fall:.0} mm above what is under it. Lower its centre", name(index)))
    };
    let first = |check: &dyn Fn(usize) -> Option<String>| {
        (0..bodies.len()).find_map(|placement| check(placement).map(|cause| Defect { placement, cause }))
    };
    first(&passes_through).or_else(|| first(&floats))
}
