//! What a live view needs of a picture, whatever the game.

use nalgebra::Point2;
use opencv::core::{Point, Rect, Scalar, Size};
use opencv::imgproc::{self, FONT_HERSHEY_DUPLEX, LINE_AA};
use opencv::prelude::*;

use crate::boxes::bounds;
use crate::{Image, Result};

/// Out of 255. When even the brightest things in view are below this, a webcam's noise swamps colours and seams.
const DIMMEST_HIGHLIGHT: u8 = 70;
/// The share of the picture that counts as its brightest things. Boards or parts cover at least this much.
const HIGHLIGHT_SHARE: f64 = 0.005;
/// Pixels between samples. A prime, so that they do not line up in columns.
const SAMPLE_STEP: usize = 97;
/// Pixels: a picture with a footer is made this wide, which suits a message to a phone.
const SHARED_WIDTH: usize = 1280;
/// At that width: the pixels from one line of the footer to the next, and the letters in a line.
const LEADING: usize = 44;
const LINE_LETTERS: usize = 66;
const MOST_LINES: usize = 12;
/// Blue, green and red.
const PAPER: [u8; 3] = [228, 243, 250];

impl Image {
    /// Whether there is too little light to judge by.
    pub fn is_too_dark(&self) -> bool {
        let samples = self.pixels().iter().step_by(SAMPLE_STEP);
        let lit = samples.clone().filter(|pixel| pixel.iter().any(|&channel| channel >= DIMMEST_HIGHLIGHT)).count();
        (lit as f64) < samples.len() as f64 * HIGHLIGHT_SHARE
    }

    /// Becomes a copy of `other`, in this picture's own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.reshape(other.size());
        self.pixels_mut().copy_from_slice(other.pixels());
    }

    /// A copy, shrunk if it is wider than `width`.
    pub fn no_wider_than(&self, width: usize) -> Result<Self> {
        if self.width() <= width {
            return Ok(self.clone());
        }
        let height = (self.height() * width).div_ceil(self.width());
        if self.width() >= 2 * width {
            return self.resized(width, height);
        }
        // This takes every pixel in too, and is several times quicker than averaging areas.
        let mut smaller = Self::new(width, height);
        imgproc::resize_def(&self.mat()?, &mut smaller.mat_mut()?, Size::new(width as i32, height as i32))?;
        Ok(smaller)
    }

    /// The part around some pixels, with half their extent to spare on each side.
    pub fn around(&self, pixels: &[Point2<f64>]) -> Result<Self> {
        if pixels.is_empty() {
            return Ok(self.clone());
        }
        let [low, high] = bounds(pixels.iter().copied());
        let corner = |at: Point2<f64>| {
            Point::new(at.x.clamp(0.0, self.width() as f64) as i32, at.y.clamp(0.0, self.height() as f64) as i32)
        };
        let part = Rect::from_points(corner(low - (high - low) / 2.0), corner(high + (high - low) / 2.0));
        if part.empty() { Ok(self.clone()) } else { Self::from_mat(&self.mat()?.roi(part)?) }
    }

    /// A copy to share, with `text` written in a strip below it.
    pub fn with_footer(&self, text: &str) -> Result<Self> {
        let picture = self.resized(
            SHARED_WIDTH,
            (self.height() * SHARED_WIDTH).div_ceil(self.width().max(1)).min(4 * SHARED_WIDTH),
        )?;
        let lines: Vec<String> = text.lines().flat_map(wrapped).take(MOST_LINES).collect();
        let mut whole = Self::new(SHARED_WIDTH, picture.height() + LEADING * lines.len() + LEADING / 2);
        let (above, strip) = whole.pixels_mut().split_at_mut(picture.pixels().len());
        above.copy_from_slice(picture.pixels());
        strip.fill(PAPER);
        for (row, line) in lines.iter().enumerate() {
            let at = Point::new(LEADING as i32 / 2, (picture.height() + LEADING * (row + 1)) as i32);
            imgproc::put_text(
                &mut whole.mat_mut()?,
                line,
                at,
                FONT_HERSHEY_DUPLEX,
                1.0,
                Scalar::all(30.0),
                2,
                LINE_AA,
                false,
            )?;
        }
        Ok(whole)
    }
}

fn wrapped(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_LETTERS) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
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
    fn a_long_footer_gets_more_lines() {
        let height = |words| Image::new(640, 360).with_footer(&"word ".repeat(words)).unwrap().height();
        assert_eq!([1, 20, 1000].map(height), [1, 2, MOST_LINES].map(|lines| 720 + lines * LEADING + LEADING / 2));
    }
}
