//! From where another photo would settle a doubt.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use tableref_referee::uggtect::{Direction, Viewpoint};

use super::fit::{Fit, Layout, Pinhole, Scene};
use super::sight::Sight;

/// Radians above the table of a camera that looks under a roof.
const LOW_ELEVATION: f64 = 0.2;
/// A low view is asked for only if it shows this much more of a part, since it is more trouble.
const LOW_VIEW_GAIN: f32 = 0.25;

/// The view that would show most of one piece.
pub fn better_view(fit: Fit, scene: &Scene, index: usize) -> Viewpoint {
    let (middle, forward) = (scene.pieces[index].centre(), scene.camera.forward());
    let sight = middle - scene.camera.eye();
    let lowering = (-sight.z).atan2(sight.xy().norm()) - LOW_ELEVATION;
    let lower = UnitQuaternion::new(Vector3::new(forward.y, -forward.x, 0.0) * -lowering);
    let sides =
        [(Direction::Front, 0.0), (Direction::Left, FRAC_PI_2), (Direction::Right, -FRAC_PI_2), (Direction::Back, PI)];
    let views =
        sides.into_iter().flat_map(|side| [(side, false), (side, true)]).skip(1).map(|((side, turn), is_low)| {
            // Turning the monument one way is walking round it the other.
            let turn =
                if is_low { lower } else { UnitQuaternion::identity() } * UnitQuaternion::new(Vector3::z() * turn);
            let camera_from_table = scene.camera.camera_from_table * Isometry3::rotation_wrt_point(turn, middle);
            let layout = Layout::of(fit, &Pinhole { camera_from_table, ..scene.camera }, &scene.pieces);
            (
                Sight::of(fit, &layout, index).visible - if is_low { LOW_VIEW_GAIN } else { 0.0 },
                Viewpoint { side, is_low },
            )
        });
    views
        .reduce(|best, view| if view.0 > best.0 { view } else { best })
        .map_or(Viewpoint { side: Direction::Back, is_low: false }, |best| best.1)
}
