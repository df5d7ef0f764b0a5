//! What a calibration gives: a camera with its error and advice, or the reason why there is none.

use std::fmt;

use crate::Camera;

/// Share by which the focal length may be in doubt before advice is given, and before the result is refused.
const FOCAL_DOUBT: [f64; 2] = [0.015, 0.05];
/// The same two limits for the error, as a share of the picture's longer side: 0.8 and 2.5 pixels at 720p.
const ERROR: [f64; 2] = [0.0006, 0.002];

/// A value, or what stands in its way. Unlike an error, an obstacle is mended by taking another picture.
pub type Outcome<T> = Result<T, Obstacle>;

/// A camera, and how far it can be trusted.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// For pictures of the size given. The sheet's middle is the table's origin, and its long side the x axis.
    pub camera: Camera,
    /// Root mean square distance between the pattern as seen and as the camera predicts it, in pixels.
    pub error: f64,
    /// One standard deviation of the focal length, as a share of it.
    pub focal_doubt: f64,
    /// What would make it better. Empty when all is well.
    pub advice: Vec<Advice>,
}

/// Why the pictures cannot give a good camera. It displays as what to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// Too few of the sheet's markers were found.
    #[error("The calibration sheet was not found. Lay it flat, near the camera, in full view and out of glare.")]
    NoSheet,
    /// Neighbouring pixels have little to do with each other.
    #[error("The picture is mostly noise. Give the camera more light, and check that it shows the table.")]
    Noise,
    /// The sheet was found, as its mirror image.
    #[error("The picture is mirrored, which would make right monuments look wrong. Switch the mirroring off.")]
    Mirrored,
    /// With no perspective, distance and focal length cannot be told apart.
    #[error("The camera looks straight down on the sheet. Move it to the side, to look down at 30 to 55 degrees.")]
    FromAbove,
    /// The pattern says too little about the lens.
    #[error("The pattern shows too little perspective. Bring it nearer, and let the camera see it more at a slant.")]
    TooLittlePerspective,
    /// No camera explains the pattern.
    #[error("The pattern looks bent or blurred. Make it lie flat, hold the camera still, and do not crop or zoom.")]
    PoorFit,
    /// No chessboard with the given number of corners was found.
    #[error("The chessboard was not found. Keep all of it in view, and count its inner corners, not its squares.")]
    NoChessboard,
    /// One or two views of a chessboard leave the lens open.
    #[error("At least 3 photos must show the chessboard. Take 10 or more, each tilted another way.")]
    TooFewPhotos,
    /// The photo is not of the first one's size.
    #[error("This photo's size differs from the first one's. Use one camera, held the same way up.")]
    OtherSize,
}

/// How a usable calibration could be better. It displays as what to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The focal length is in some doubt.
    MorePerspective,
    /// The error is larger than a flat, sharp pattern leaves.
    Flatten,
    /// Parts will hide each other.
    RaiseCamera,
    /// Heights will be hard to see.
    LowerCamera,
    /// The chessboard never came near some of the picture's corners.
    CoverCorners,
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::MorePerspective => "For a surer result, bring the pattern nearer and show it more at a slant.",
            Self::Flatten => "The error is rather large. Check that the pattern is flat and the picture sharp.",
            Self::RaiseCamera => "The camera is low, so parts will hide each other. 30 to 55 degrees is best.",
            Self::LowerCamera => "The camera is steep, so heights will be hard to see. 30 to 55 degrees is best.",
            Self::CoverCorners => "Add photos with the chessboard near each corner of the picture.",
        })
    }
}

impl Calibration {
    /// Holds a fit to the limits that both patterns share.
    pub(super) fn checked(camera: Camera, error: f64, focal_doubt: f64) -> Outcome<Self> {
        let side = camera.lens.size[0].max(camera.lens.size[1]) as f64;
        let mut advice = Vec::new();
        for (value, [advised, most], hint, obstacle) in [
            (error / side, ERROR, Advice::Flatten, Obstacle::PoorFit),
            (focal_doubt, FOCAL_DOUBT, Advice::MorePerspective, Obstacle::TooLittlePerspective),
        ] {
            if value.is_nan() || value > most {
                return Err(obstacle);
            }
            advice.extend((value > advised).then_some(hint));
        }
        Ok(Self { camera, error, focal_doubt, advice })
    }

    /// The camera's height in millimetres, and the degrees by which it looks down at the table's origin.
    pub fn height_and_angle(&self) -> Option<(f64, f64)> {
        let position = self.camera.camera_from_table?.inverse().translation.vector;
        Some((position.z, position.z.atan2(position.xy().norm()).to_degrees()))
    }
}
