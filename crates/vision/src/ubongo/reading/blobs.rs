//! Blobs in a grey picture, at one level after another.
//!
//! A reading cuts dozens of levels, most of whose blobs are specks. Joining runs of pixels and tracing only
//! the blobs that matter takes a quarter of the time of OpenCV's `findContours`.

use nalgebra::Point2;
use opencv::core::Mat;
use opencv::imgproc;
use opencv::prelude::*;

use super::raster::Colour;
use crate::{Image, Result};

/// The least and the greatest (exclusive) x and y of some pixels.
pub(super) type Bounds = [[usize; 2]; 2];

/// Pixels above some level that are joined by their sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Blob {
    pub bounds: Bounds,
    pub pixels: usize,
    /// The x of the first pixel in its top row.
    start: usize,
    pub level: u8,
}

impl Blob {
    /// Stands for a blob that was found at `level` in another view, and fills `bounds` in this one.
    pub fn within(bounds: Bounds, level: u8) -> Self {
        Self { bounds, pixels: 0, start: bounds[0][0], level }
    }

    pub fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.bounds[1][axis] - self.bounds[0][axis])
    }

    /// Pixels by which the four sides of the bounds differ from `other`'s, in all.
    pub fn shift_from(&self, other: &Self) -> usize {
        self.bounds.as_flattened().iter().zip(other.bounds.as_flattened()).map(|(a, b)| a.abs_diff(*b)).sum()
    }

    fn absorb(&mut self, later: Self) {
        for axis in 0..2 {
            self.bounds[0][axis] = self.bounds[0][axis].min(later.bounds[0][axis]);
            self.bounds[1][axis] = self.bounds[1][axis].max(later.bounds[1][axis]);
        }
        self.pixels += later.pixels;
    }
}

/// One value for each pixel of a picture.
pub(super) struct Levels {
    values: Vec<u8>,
    width: usize,
}

impl Levels {
    pub fn of(image: &Image, level: impl Fn(Colour) -> u8) -> Self {
        Self { values: image.pixels().iter().map(|&colour| level(colour)).collect(), width: image.width() }
    }

    /// How much the colour changes across each pixel.
    pub fn edges_of(image: &Image) -> Self {
        let (width, bytes) = (image.width(), image.pixels().as_flattened());
        let change = |reach: usize| {
            bytes[3 * (width - reach)..].iter().zip(&bytes[3 * (width + reach)..]).map(|(a, b)| a.abs_diff(*b))
        };
        let changes: Vec<u8> = change(1).zip(change(width)).map(|(across, down)| across.max(down)).collect();
        let mut values = vec![0; image.pixels().len()];
        values[width..].iter_mut().zip(changes.as_chunks().0).for_each(|(value, &[a, b, c])| *value = a.max(b).max(c));
        Self { values, width }
    }

    /// With dark lines up to two pixels wide painted over.
    pub fn closed(&self) -> Result<Self> {
        let open =
            Mat::new_rows_cols_with_data((self.values.len() / self.width) as i32, self.width as i32, &self.values)?;
        let mut closed = Mat::default();
        imgproc::morphology_ex_def(&open, &mut closed, imgproc::MORPH_CLOSE, &Mat::default())?;
        Ok(Self { values: closed.data_bytes()?.to_vec(), width: self.width })
    }

    /// The blobs above `level` that have at least `least_pixels`.
    pub fn blobs(&self, level: u8, least_pixels: usize) -> Vec<Blob> {
        // Each blob points at an earlier one that it has joined, or at itself.
        let (mut blobs, mut parents): (Vec<Blob>, Vec<usize>) = (Vec::new(), Vec::new());
        let (mut above, mut runs): (Vec<([usize; 2], usize)>, Vec<_>) = (Vec::new(), Vec::new());
        let mut ends = Vec::new();
        for (y, row) in self.values.chunks_exact(self.width).enumerate() {
            run_ends(row, level, &mut ends);
            let mut passed = 0;
            for &[from, to] in ends.as_chunks().0 {
                passed += above[passed..].iter().take_while(|(run, _)| run[1] <= from).count();
                let mut touching = above[passed..].iter().take_while(|(run, _)| run[0] < to).map(|&(_, blob)| blob);
                let run = Blob { bounds: [[from, y], [to, y + 1]], pixels: to - from, start: from, level };
                let mut own = touching.next().map_or(blobs.len(), |blob| root(&mut parents, blob));
                match blobs.get_mut(own) {
                    Some(blob) => blob.absorb(run),
                    None => {
                        blobs.push(run);
                        parents.push(own);
                    }
                }
                for other in touching {
                    let other = root(&mut parents, other);
                    if other != own {
                        let (later, joined) = (own.max(other), blobs[own.max(other)]);
                        own = own.min(other);
                        parents[later] = own;
                        blobs[own].absorb(joined);
                    }
                }
                runs.push(([from, to], own));
            }
            std::mem::swap(&mut above, &mut runs);
            runs.clear();
        }
        (0..blobs.len())
            .filter(|&at| parents[at] == at && blobs[at].pixels >= least_pixels)
            .map(|at| blobs[at])
            .collect()
    }

    /// The outer outline of a blob, clockwise, halfway between its pixels and their neighbours.
    /// `None` if it has more than `most_points`.
    pub fn outline(&self, blob: &Blob, most_points: usize) -> Option<Vec<Point2<f64>>> {
        let is_in = |[x, y]: [isize; 2]| {
            (0..self.width as isize).contains(&x)
                && y >= 0
                && self.values.get(y as usize * self.width + x as usize).is_some_and(|&value| value > blob.level)
        };
        // Walk along the pixels' sides, with the blob on the right.
        let first = ([blob.start as isize, blob.bounds[0][1] as isize], [1, 0]);
        let (([mut x, mut y], [mut dx, mut dy]), mut points) = (first, Vec::new());
        while points.len() < most_points {
            points.push(Point2::new(x as f64 + dy as f64 / 2.0, y as f64 - dx as f64 / 2.0));
            if !is_in([x + dx, y + dy]) {
                (dx, dy) = (-dy, dx);
            } else if is_in([x + dx + dy, y + dy - dx]) {
                (x, y, dx, dy) = (x + dx + dy, y + dy - dx, dy, -dx);
            } else {
                (x, y) = (x + dx, y + dy);
            }
            if ([x, y], [dx, dy]) == first {
                return Some(points);
            }
        }
        None
    }

    pub fn picture(&self) -> Image {
        let mut image = Image::new(self.width, self.values.len() / self.width);
        image.pixels_mut().iter_mut().zip(&self.values).for_each(|(pixel, &value)| *pixel = [value; 3]);
        image
    }
}

/// Where each run of values above `level` starts and ends.
fn run_ends(row: &[u8], level: u8, ends: &mut Vec<usize>) {
    const LANES: usize = 16;
    ends.clear();
    let (chunks, rest) = row.as_chunks::<LANES>();
    let scan = |values: &[u8], start: usize, ends: &mut Vec<usize>| {
        let above = values.iter().enumerate().fold(0_u32, |bits, (at, &value)| bits | u32::from(value > level) << at);
        let mut changes = (above ^ (above << 1 | (ends.len() % 2) as u32)) & ((1 << values.len()) - 1);
        while changes != 0 {
            ends.push(start + changes.trailing_zeros() as usize);
            changes &= changes - 1;
        }
    };
    for (index, chunk) in chunks.iter().enumerate() {
        let is_in_run = ends.len() % 2 == 1;
        // Most chunks hold no end, and this test is one vector instruction.
        if chunk.map(|value| value > level) != [is_in_run; LANES] {
            scan(chunk, index * LANES, ends);
        }
    }
    scan(rest, chunks.len() * LANES, ends);
    if ends.len() % 2 == 1 {
        ends.push(row.len());
    }
}

fn root(parents: &mut [usize], mut at: usize) -> usize {
    while parents[at] != at {
        parents[at] = parents[parents[at]];
        at = parents[at];
    }
    at
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::raster::enclosed_area;
    use super::*;
    use crate::boxes::bounds;

    #[test]
    fn blobs_of_noise_agree_with_opencv_and_their_outlines_go_around_them() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for level in [0, 80, 110, 140, 250] {
            let levels = Levels { values: (0..37 * 20).map(|_| random.random()).collect(), width: 37 };
            let mask: Vec<u8> = levels.values.iter().map(|&value| u8::from(value > level)).collect();
            let mask = Mat::new_rows_cols_with_data(20, 37, &mask).unwrap();
            let labels = imgproc::connected_components(&mask, &mut Mat::default(), 4, opencv::core::CV_32S).unwrap();
            let blobs = levels.blobs(level, 1);
            assert_eq!(blobs.len(), labels as usize - 1);
            for blob in blobs {
                let outline = levels.outline(&blob, usize::MAX).unwrap();
                assert_eq!(
                    bounds(outline.clone()).map(|end| [end.x, end.y].map(|at| (at + 0.5) as usize)),
                    blob.bounds
                );
                assert!(enclosed_area(&outline) >= blob.pixels as f64 - 0.5);
            }
        }
    }
}
