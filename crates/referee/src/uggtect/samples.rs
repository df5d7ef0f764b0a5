//! The box's parts by name, for tests that build monuments.

use nalgebra::UnitQuaternion;

use super::{Placement, Pose};

pub const GREY: usize = 0;
pub const YELLOW: usize = 1;
pub const GREEN: usize = 2;
pub const BLUE: usize = 3;
pub const WHITE: usize = 4;
pub const RED: usize = 5;
pub const UPRIGHT: [f64; 3] = [0.0; 3];
pub const ALONG_X: [f64; 3] = [0.0, 90.0, 0.0];
pub const ALONG_Y: [f64; 3] = [90.0, 0.0, 0.0];

pub fn at(part: usize, centre: [f64; 3], degrees: [f64; 3]) -> Placement {
    let [x, y, z] = degrees.map(f64::to_radians);
    Placement { part, pose: Pose::from_parts(centre.into(), UnitQuaternion::from_euler_angles(x, y, z)) }
}
