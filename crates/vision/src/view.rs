//! What a live view needs of a picture, whatever the game.

use crate::{Image, Result};

/// Out of 255. When even the brightest things in view are below this, a webcam's noise swamps colours and seams.
const DIMMEST_HIGHLIGHT: u8 = 70;
/// The share of the picture that counts as its brightest things. Boards or parts cover at least this much.
const HIGHLIGHT_SHARE: f64 = 0.005;
/// Pixels between samples. A prime, so that they do not line up in columns.
const SAMPLE_STEP: usize = 97;

impl Image {
    /// Whether there is too little light to judge by.
    pub fn is_too_dark(&self) -> bool {
        let samples = self.pixels().iter().step_by(SAMPLE_STEP);
        let lit = samples.clone().filter(|pixel| pixel.iter().any(|&channel| channel >= DIMMEST_HIGHLIGHT)).count();
        (lit as f64) < samples.len() as f64 * HIGHLIGHT_SHARE
    }

    /// Becomes a copy of `other`, flipped left to right if asked, in this picture's own memory.
    pub fn copy_from(&mut self, other: &Self, mirror: bool) -> Result<()> {
        self.reshape(other.size());
        if mirror {
            opencv::core::flip(&other.mat()?, &mut self.mat_mut()?, 1)?;
        } else {
            self.pixels_mut().copy_from_slice(other.pixels());
        }
        Ok(())
    }

    /// A copy, shrunk if it is wider than `width`.
    pub fn no_wider_than(&self, width: usize) -> Result<Self> {
        if self.width() <= width {
            return Ok(self.clone());
        }
        self.resized(width, (self.height() * width).div_ceil(self.width()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dark_table_is_fine_as_long_as_the_things_on_it_are_lit() {
        let mut picture = Image::new(320, 180);
        picture.pixels_mut().fill([30; 3]);
        assert!(picture.is_too_dark());
        picture.pixels_mut()[..1000].fill([20, 40, 160]);
        assert!(!picture.is_too_dark());
    }

    #[test]
    fn a_mirrored_copy_swaps_left_and_right() {
        let (mut picture, mut copy) = (Image::new(3, 1), Image::default());
        picture.pixels_mut()[0] = [1, 2, 3];
        copy.copy_from(&picture, true).unwrap();
        assert_eq!(copy.pixels(), [[0; 3], [0; 3], [1, 2, 3]]);
    }
}
