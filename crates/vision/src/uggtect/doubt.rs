//! Why there is no verdict, and what would settle it.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Isometry3, UnitQuaternion, Vector2, Vector3};
use tableref_referee::uggtect::{Flaw, Part};

use super::fit::{Fit, Layout, Pinhole, Scene};
use super::sight::Sight;

/// Radians above the table of a camera that looks under a roof.
const LOW_ELEVATION: f64 = 0.2;
/// A low view is asked for only if it shows this much more of a part, since it is more trouble.
const LOW_VIEW_GAIN: f32 = 0.25;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// A part of the set is hidden, or seen too poorly to be placed.
    Unseen { part: usize, look: View },
    /// Which side this slab shows.
    SlabSide(usize),
    /// Too far off to be fine, and too near to be a flaw.
    Borderline(Flaw),
    /// A right and a wrong reading look alike.
    Unclear,
    /// With no known camera, standing and lying look alike from straight above.
    Overhead,
    /// A hand is in the way.
    Hand,
    /// The parts' models do not match the picture.
    PoorFit,
    /// This part looks to be of another size than its file says.
    Size { part: usize, size: Vector3<f64> },
    /// No monument was found.
    Nothing,
    /// One photo says right, and another wrong.
    Conflict,
}

/// Where to take another photo from, as seen from the camera.
#[derive(Clone, Copy, Debug)]
pub struct View {
    side: &'static str,
    is_low: bool,
}

impl std::fmt::Display for View {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "from the {}{}", self.side, if self.is_low { ", low down" } else { "" })
    }
}

/// The view that would show most of one piece.
pub fn better_view(fit: Fit, scene: &Scene, index: usize) -> View {
    let (middle, forward) = (scene.pieces[index].centre(), scene.camera.forward());
    let sight = middle - scene.camera.eye();
    let lowering = (-sight.z).atan2(sight.xy().norm()) - LOW_ELEVATION;
    let lower = UnitQuaternion::new(Vector3::new(forward.y, -forward.x, 0.0) * -lowering);
    let sides = [("front", 0.0), ("left", FRAC_PI_2), ("right", -FRAC_PI_2), ("back", PI)];
    let views =
        sides.into_iter().flat_map(|side| [(side, false), (side, true)]).skip(1).map(|((side, turn), is_low)| {
            // Turning the monument one way is walking round it the other.
            let turn =
                if is_low { lower } else { UnitQuaternion::identity() } * UnitQuaternion::new(Vector3::z() * turn);
            let camera_from_table = scene.camera.camera_from_table * Isometry3::rotation_wrt_point(turn, middle);
            let layout = Layout::of(fit, &Pinhole { camera_from_table, ..scene.camera }, &scene.pieces);
            (Sight::of(fit, &layout, index).visible - if is_low { LOW_VIEW_GAIN } else { 0.0 }, View { side, is_low })
        });
    views
        .reduce(|best, view| if view.0 > best.0 { view } else { best })
        .map_or(View { side: "back", is_low: false }, |best| best.1)
}

impl Doubt {
    /// The part that another photo can settle this for, if it is about one.
    pub fn part(&self) -> Option<usize> {
        match self {
            Self::Unseen { part, .. } | Self::SlabSide(part) => Some(*part),
            _ => None,
        }
    }

    pub fn text(&self, parts: &[Part], forward: Vector2<f64>) -> String {
        match self {
            Self::Unseen { part, look } => {
                format!("the {} cannot be seen well enough. Look {look}", parts[*part].title())
            }
            Self::SlabSide(part) => format!(
                "it is not clear which side the {} shows. Look from another side, with even light on it and on the other parts",
                parts[*part].title()
            ),
            Self::Borderline(flaw) => {
                format!("{}, which is too close to call. Let the opponents vote", flaw.text(parts, forward))
            }
            Self::Unclear => {
                "a right and a wrong monument look alike from here. Look from the left or the right".into()
            }
            Self::PoorFit => {
                "the parts do not fit the picture well. Take hands away and add light. If that does not help, \
                              the parts' sizes may be off: measure them with `tableref teach parts`"
                    .into()
            }
            Self::Hand => "a hand hides the monument. Hands off, please".into(),
            Self::Size { part, size } => {
                let sides = |size: &Vector3<f64>| format!("{:.0} x {:.0} x {:.0} mm", size.x, size.y, size.z);
                format!(
                    "the parts' sizes seem to be off, which is no fault of the builders: the {} looks about {}, not {}. Measure them with `tableref teach parts`",
                    parts[*part].title(),
                    sides(size),
                    sides(&parts[*part].size)
                )
            }
            Self::Overhead => {
                "heights do not show from straight above. Look from 30 to 55 degrees above the table".into()
            }
            Self::Nothing => {
                "no monument was found. Show all of it in good light, from 30 to 55 degrees above the table".into()
            }
            Self::Conflict => "the photos disagree. Check that they show the same monument, and take another".into(),
        }
    }
}
