//! What builders make of a card: the same within the tolerance, or with one flaw.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::Vector3;
use tableref_referee::Verdict;
use tableref_referee::uggtect::{
    Card, FlawKind, Part, PartShape, Placement, Tolerance, compare, mirror, stands, turned_over,
};

use super::building::yaw;
use crate::dice::Dice;

/// Changes that are tried before a card is given up.
const MAX_TRIES: usize = 60;
/// Millimetres and radians by which careful builders stray.
const STRAY: (f64, f64) = (3.0, 0.12);

/// The flaws that are drawn.
pub const FLAWS: [FlawKind; 7] = [
    FlawKind::Swapped,
    FlawKind::Moved,
    FlawKind::Turned,
    FlawKind::SlabSide,
    FlawKind::Mirrored,
    FlawKind::Missing,
    FlawKind::Extra,
];

/// The card and the monument that was built from it, or `None` if this design allows no such flaw.
pub fn attempt(
    dice: &mut Dice,
    parts: &[Part],
    design: &[Placement],
    flaw: Option<FlawKind>,
) -> Option<(Card, Vec<Placement>)> {
    // The truth must not hang on a millimetre.
    let lenient = Tolerance { flaw_mm: 19.0, flaw_degrees: 55.0, ..Tolerance::default() };
    (0..MAX_TRIES).find_map(|_| {
        let (mut wanted, mut built) = (design.to_vec(), design.to_vec());
        let [one, other] = [0; 2].map(|_| dice.among(0..design.len()));
        let push = yaw(dice.among(0.0..TAU)) * Vector3::x();
        match flaw {
            None => {}
            Some(FlawKind::Swapped) => (built[one].part, built[other].part) = (design[other].part, design[one].part),
            Some(FlawKind::Moved) => built[one].pose.translation.vector += push * dice.among(20.0..45.0),
            Some(FlawKind::Turned) => built[one].pose.rotation = yaw(FRAC_PI_2) * design[one].pose.rotation,
            Some(FlawKind::SlabSide) if parts[design[one].part].shape == PartShape::Slab => {
                built[one].pose = turned_over(&design[one].pose);
            }
            Some(FlawKind::SlabSide) => return None,
            Some(FlawKind::Mirrored) => built.iter_mut().for_each(|placed| *placed = mirror(placed)),
            Some(FlawKind::Missing) => drop(built.remove(one)),
            Some(FlawKind::Extra) => drop(wanted.remove(one)),
        }
        if !is_buildable(parts, &wanted) || !is_buildable(parts, &built) {
            return None;
        }
        for index in 0..built.len() {
            let mut strayed = built.clone();
            strayed[index].pose.translation.vector +=
                yaw(dice.among(0.0..TAU)) * Vector3::x() * dice.among(0.0..STRAY.0);
            strayed[index].pose.rotation = yaw(dice.among(-STRAY.1..STRAY.1)) * built[index].pose.rotation;
            built = if is_buildable(parts, &strayed) { strayed } else { built };
        }
        let card = Card::new("trial", 3, wanted);
        let truth = if flaw.is_some() { Verdict::Invalid } else { Verdict::Valid };
        (compare(parts, &card, &built, &lenient).verdict() == truth).then_some((card, built))
    })
}

/// It stands, has three parts or more, and each touches the table or another part and is near the rest.
fn is_buildable(parts: &[Part], placements: &[Placement]) -> bool {
    /// Millimetres.
    const TOUCH: f64 = 0.05;
    const NEAR: f64 = 20.0;
    let fits = |one: &Placement| {
        let others = placements.iter().filter(|other| other.part != one.part);
        let gaps = others.map(|other| parts[one.part].separation(&one.pose, &parts[other.part], &other.pose).gap);
        let (gap, bottom) = (gaps.fold(f64::MAX, f64::min), -parts[one.part].reach(&one.pose, &-Vector3::z()));
        gap > -TOUCH && bottom > -TOUCH && gap < if bottom < TOUCH { NEAR } else { TOUCH }
    };
    placements.len() >= 3 && placements.iter().all(fits) && stands(parts, placements)
}
