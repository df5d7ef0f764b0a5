//! The eight ways in which a picture may be stored, and how each is brought upright.

use opencv::core::{self, Mat};

use crate::{Image, Result};

/// What brings a stored picture upright: first the transposition, then the flips.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orientation {
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Orientation {
    /// From a photo's EXIF tag.
    pub fn from_exif(tag: u32) -> Self {
        Self {
            transpose: matches!(tag, 5..=8),
            flip_x: matches!(tag, 2 | 3 | 6 | 7),
            flip_y: matches!(tag, 3 | 4 | 7 | 8),
        }
    }

    /// From a video's display matrix, which shows the stored (x, y) at (ax + cy, bx + dy).
    pub fn from_matrix([a, b, c, d]: [i32; 4]) -> Self {
        if b.unsigned_abs() > a.unsigned_abs() {
            Self { transpose: true, flip_x: c < 0, flip_y: b < 0 }
        } else {
            Self { transpose: false, flip_x: a < 0, flip_y: d < 0 }
        }
    }

    /// The upright size from the stored one, or the other way round.
    pub fn turn_size(self, [width, height]: [usize; 2]) -> [usize; 2] {
        if self.transpose { [height, width] } else { [width, height] }
    }

    /// Writes `stored` upright into `image`, whose memory is kept if its size is right.
    pub fn apply(self, stored: &(impl core::MatTraitConst + core::ToInputArray), image: &mut Image) -> Result<()> {
        image.reshape(self.turn_size([stored.cols() as usize, stored.rows() as usize]));
        let mut upright = image.mat_mut()?;
        let flip_code = match (self.flip_x, self.flip_y) {
            (false, false) => None,
            (true, false) => Some(1),
            (false, true) => Some(0),
            (true, true) => Some(-1),
        };
        match (self.transpose, flip_code) {
            (false, None) => stored.copy_to(&mut upright)?,
            (false, Some(code)) => core::flip(stored, &mut upright, code)?,
            (true, None) => core::transpose(stored, &mut upright)?,
            (true, Some(code)) => {
                let mut transposed = Mat::default();
                core::transpose(stored, &mut transposed)?;
                core::flip(&transposed, &mut upright, code)?;
            }
        }
        Ok(())
    }
}
