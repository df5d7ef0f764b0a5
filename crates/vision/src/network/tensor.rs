//! Feature maps, laid out so that three neighbouring pixels are one run of memory.

use std::ops::Range;

/// Pixel after pixel, each with all its channels. A border of zeros goes around, of which one column serves as
/// both the end of a row and the start of the next.
#[derive(Clone, Debug)]
pub struct Tensor {
    /// In pixels, without the border.
    pub size: [usize; 2],
    /// Values for each pixel.
    pub channels: usize,
    /// With the border.
    pub values: Vec<f32>,
}

impl Tensor {
    /// All zero.
    pub fn new(size: [usize; 2], channels: usize) -> Self {
        Self { size, channels, values: vec![0.0; ((size[0] + 1) * (size[1] + 2) + 1) * channels] }
    }

    /// Pixels from one row to the next.
    pub fn pitch(&self) -> usize {
        self.size[0] + 1
    }

    /// The places from the first pixel to the last, with the border between the rows.
    pub fn span(&self) -> Range<usize> {
        self.pitch() + 1..self.pitch() * (self.size[1] + 1)
    }

    /// The values at some places.
    pub fn at(&self, places: Range<usize>) -> Range<usize> {
        places.start * self.channels..places.end * self.channels
    }

    fn place(&self, x: usize, y: usize) -> Range<usize> {
        let place = (y + 1) * self.pitch() + x + 1;
        self.at(place..place + 1)
    }

    /// The channels of one pixel.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> &[f32] {
        &self.values[self.place(x, y)]
    }

    /// The same, to change them.
    #[inline]
    pub fn pixel_mut(&mut self, x: usize, y: usize) -> &mut [f32] {
        let place = self.place(x, y);
        &mut self.values[place]
    }

    /// Every pixel's x and y.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [width, height] = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// Restores the zeros between the rows, after a pass over the whole span.
    pub fn clear_border(&mut self) {
        for y in 0..self.size[1] {
            self.pixel_mut(self.size[0], y).fill(0.0);
        }
    }

    /// Half as wide and high, with each square of four pixels as the channels of one.
    pub fn folded(&self) -> Self {
        let mut folded = Self::new(self.size.map(|side| side / 2), 4 * self.channels);
        for (x, y) in self.pixels() {
            folded.pixel_mut(x / 2, y / 2)[quarter(x, y) * self.channels..][..self.channels]
                .copy_from_slice(self.pixel(x, y));
        }
        folded
    }

    /// Twice as wide and high, with each pixel repeated.
    pub fn doubled(&self) -> Self {
        let mut doubled = Self::new(self.size.map(|side| side * 2), self.channels);
        for (x, y) in doubled.pixels() {
            doubled.pixel_mut(x, y).copy_from_slice(self.pixel(x / 2, y / 2));
        }
        doubled
    }
}

/// Which of a square of four pixels this one is.
#[inline]
pub fn quarter(x: usize, y: usize) -> usize {
    y % 2 * 2 + x % 2
}
