//! The verdict on a monument, from what each view of it says.

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::{Direction, Fault, Flaw, FlawKind, Part};
use crate::Verdict;

/// Where to take another photo from, as seen from the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// Left, right, front or back.
    pub side: Direction,
    /// Low enough to see under a roof.
    pub is_low: bool,
}

/// Why there is no verdict. Parts are indices into the set. With a [`Fault`] for its flaw, it is stored in the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Doubt<F = Flaw> {
    /// A part of the set is hidden, or seen too poorly to be placed.
    Unseen { part: usize, look: Viewpoint },
    /// Which side this slab shows.
    SlabSide(usize),
    /// What holds this part up is hidden.
    Unsupported(usize),
    /// Too far off to be fine, and too near to be a flaw.
    Borderline(F),
    /// A right and a wrong reading look alike.
    Unclear,
    /// With no known camera, standing and lying look alike from straight above.
    Overhead,
    /// A hand is in the way.
    Hand,
    /// The parts' models do not match the picture.
    PoorFit,
    /// This part looks to be of another size than its file says.
    Size { part: usize, size: [f64; 3] },
    /// No monument was found.
    Nothing,
    /// One photo says right, and another wrong.
    Conflict,
}

impl Doubt {
    /// The doubt for someone who looks across the table in the direction `forward`.
    pub fn seen_from(&self, parts: &[Part], forward: Vector2<f64>) -> Doubt<Fault> {
        match *self {
            Self::Borderline(ref flaw) => Doubt::Borderline(flaw.seen_from(parts, forward)),
            Self::Unseen { part, look } => Doubt::Unseen { part, look },
            Self::SlabSide(part) => Doubt::SlabSide(part),
            Self::Unsupported(part) => Doubt::Unsupported(part),
            Self::Size { part, size } => Doubt::Size { part, size },
            Self::Unclear => Doubt::Unclear,
            Self::Overhead => Doubt::Overhead,
            Self::Hand => Doubt::Hand,
            Self::PoorFit => Doubt::PoorFit,
            Self::Nothing => Doubt::Nothing,
            Self::Conflict => Doubt::Conflict,
        }
    }

    /// The part that another photo can settle this for, if it is about one.
    fn part(&self) -> Option<usize> {
        match self {
            Self::Unseen { part, .. } | Self::SlabSide(part) => Some(*part),
            _ => None,
        }
    }
}

/// What one view says about a card. With no flaws and no doubts, the monument is right.
#[derive(Clone, Copy, Debug)]
pub struct Testimony<'a> {
    /// What is plainly wrong.
    pub flaws: &'a [Flaw],
    /// What the view leaves open.
    pub doubts: &'a [Doubt],
}

/// The verdict of all views together, the index of the view that decides, and the doubt if it is unsure.
pub fn weigh(views: &[Testimony]) -> (Verdict, usize, Option<Doubt>) {
    let wrong = views.iter().position(|view| !view.flaws.is_empty());
    let right = views.iter().position(|view| view.flaws.is_empty() && view.doubts.is_empty());
    match (wrong, right) {
        (Some(wrong), Some(_)) => (Verdict::Unsure, wrong, Some(Doubt::Conflict)),
        (Some(wrong), None) => (Verdict::Invalid, wrong, None),
        (None, Some(right)) => (Verdict::Valid, right, None),
        (None, None) => match lasting_doubt(views) {
            None => (Verdict::Valid, 0, None),
            doubt => (Verdict::Unsure, 0, doubt),
        },
    }
}

/// A doubt that no view settles. A view settles the parts that it has no doubt about, if all its doubts are about
/// other parts.
fn lasting_doubt(views: &[Testimony]) -> Option<Doubt> {
    let Some(first) = views.first() else { return Some(Doubt::Nothing) };
    let all = || views.iter().map(|view| view.doubts);
    let usable: Vec<_> = all().filter(|doubts| doubts.iter().all(|doubt| doubt.part().is_some())).collect();
    if let Some(borderline) = all().flatten().find(|doubt| matches!(doubt, Doubt::Borderline(_))) {
        return Some(borderline.clone());
    }
    let Some(doubts) = usable.first() else { return first.doubts.iter().find(|doubt| doubt.part().is_none()).cloned() };
    let lasts = |doubt: &&Doubt| usable.iter().all(|others| others.iter().any(|other| other.part() == doubt.part()));
    doubts.iter().find(lasts).cloned()
}

/// Whether one mend would make a monument right. With a part missing, it is only not finished yet.
pub fn is_near_miss(flaws: &[Flaw]) -> bool {
    let mut mends = flaws.iter().filter(|flaw| flaw.kind != FlawKind::Mirrored);
    !flaws.is_empty() && mends.clone().count() <= 1 && mends.all(|flaw| flaw.kind != FlawKind::Missing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_settle_each_others_doubts_but_not_a_conflict() {
        let flaws = [Flaw { kind: FlawKind::Mirrored, parts: Vec::new() }];
        let [right, wrong] = [&[][..], &flaws].map(|flaws| Testimony { flaws, doubts: &[] });
        let [one, other] =
            [&[Doubt::SlabSide(0)], &[Doubt::SlabSide(1)]].map(|doubts| Testimony { flaws: &[], doubts });
        assert_eq!(weigh(&[one, other]), (Verdict::Valid, 0, None));
        assert_eq!(weigh(&[one, one]), (Verdict::Unsure, 0, Some(Doubt::SlabSide(0))));
        assert_eq!(weigh(&[one, wrong]), (Verdict::Invalid, 1, None));
        assert_eq!(weigh(&[right, wrong]), (Verdict::Unsure, 1, Some(Doubt::Conflict)));
        assert_eq!(weigh(&[]), (Verdict::Unsure, 0, Some(Doubt::Nothing)));
    }
}
