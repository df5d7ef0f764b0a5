//! Feature maps, laid out so that three neighbouring pixels are one run of memory.

use std::ops::Range;

use rayon::prelude::*;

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

    /// The channels of one row of pixels.
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[self.place(0, y).start..self.place(self.size[0], y).start]
    }

    /// The same, to change them.
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        let row = self.place(0, y).start..self.place(self.size[0], y).start;
        &mut self.values[row]
    }

    /// Each row's y and channels, for all cores to fill.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [f32])> {
        let (places, pitch, width) = (self.at(self.span()), self.pitch() * self.channels, self.size[0] * self.channels);
        self.values[places].par_chunks_mut(pitch).map(move |row| &mut row[..width]).enumerate()
    }

    /// Has all cores `fill` in the channels of each x and y.
    pub fn fill_with(&mut self, fill: impl Fn(usize, usize, &mut [f32]) + Sync) {
        let channels = self.channels;
        self.par_rows_mut()
            .for_each(|(y, row)| row.chunks_exact_mut(channels).enumerate().for_each(|(x, pixel)| fill(x, y, pixel)));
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
        for y in 0..self.size[1] {
            let pairs = self.row(y).chunks_exact(2 * self.channels);
            for (four, pair) in folded.row_mut(y / 2).chunks_exact_mut(4 * self.channels).zip(pairs) {
                four[quarter(0, y) * self.channels..][..pair.len()].copy_from_slice(pair);
            }
        }
        folded
    }

    /// Adds each pixel of a tensor half as wide and high to the four that it covers.
    pub fn add_doubled(&mut self, coarse: &Self) {
        for y in 0..self.size[1] {
            let pixels = coarse.row(y / 2).chunks_exact(coarse.channels).flat_map(|pixel| [pixel; 2]);
            for (sums, pixel) in self.row_mut(y).chunks_exact_mut(coarse.channels).zip(pixels) {
                sums.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
            }
        }
    }
}

/// Which of a square of four pixels this one is.
#[inline]
pub fn quarter(x: usize, y: usize) -> usize {
    y % 2 * 2 + x % 2
}
