//! Picture operations on an `ndarray` matrix with a value for each pixel, indexed `[y, x]`.

use ndarray::Array2;
use opencv::core::{CV_32S, Mat};
use opencv::imgproc;
use opencv::prelude::*;

/// For matrices in row order with no padding, which is how `ndarray` makes them.
pub trait Raster<T: Copy + Default> {
    /// Row after row. Inner loops use slices, which the compiler vectorises.
    fn values(&self) -> &[T];

    fn values_mut(&mut self) -> &mut [T];

    fn row_values(&self, y: usize) -> &[T];

    /// The nearest pixel's value, or the default outside.
    fn nearest(&self, x: f32, y: f32) -> T;

    /// Combines each square of `cell` pixels into one value.
    fn pooled<U: Copy + Default>(&self, cell: usize, combine: impl Fn(U, T) -> U) -> Array2<U>;

    /// Combines each pixel with its eight neighbours. Unlike OpenCV's dilation, this also takes sets of bits.
    fn spread(&self, combine: impl Fn(T, T) -> T) -> Self;
}

impl<T: Copy + Default> Raster<T> for Array2<T> {
    #[inline]
    fn values(&self) -> &[T] {
        self.as_slice().expect("rasters are contiguous")
    }

    #[inline]
    fn values_mut(&mut self) -> &mut [T] {
        self.as_slice_mut().expect("rasters are contiguous")
    }

    #[inline]
    fn row_values(&self, y: usize) -> &[T] {
        self.row(y).to_slice().expect("rasters are contiguous")
    }

    #[inline]
    fn nearest(&self, x: f32, y: f32) -> T {
        self.get([y, x].map(|at| ((at + 1.5) as i32 - 1) as usize)).copied().unwrap_or_default()
    }

    fn pooled<U: Copy + Default>(&self, cell: usize, combine: impl Fn(U, T) -> U) -> Array2<U> {
        let (height, width) = (self.nrows() / cell, self.ncols() / cell);
        let mut pooled = Array2::from_elem((height, width), U::default());
        for y in 0..height * cell {
            let cells = &mut pooled.values_mut()[y / cell * width..][..width];
            for (total, pixels) in cells.iter_mut().zip(self.row_values(y).chunks_exact(cell)) {
                *total = pixels.iter().fold(*total, |total, &pixel| combine(total, pixel));
            }
        }
        pooled
    }

    fn spread(&self, combine: impl Fn(T, T) -> T) -> Self {
        let pass = |raster: &Self, stride: usize| {
            let (mut spread, values) = (raster.clone(), raster.values());
            if values.len() > 2 * stride {
                let neighbours = values.iter().zip(&values[2 * stride..]);
                for (value, (&before, &after)) in spread.values_mut()[stride..].iter_mut().zip(neighbours) {
                    *value = combine(*value, combine(before, after));
                }
            }
            spread
        };
        pass(&pass(self, 1), self.ncols())
    }
}

/// The cells of each blob, as `[y, x]`. Cells that touch only at a corner are apart.
pub fn blobs(cells: &Array2<bool>) -> Vec<Vec<[usize; 2]>> {
    let label = || -> opencv::Result<_> {
        let (mask, mut labels) = (cells.mapv(u8::from), Mat::default());
        let mask = Mat::new_rows_cols_with_data(mask.nrows() as i32, mask.ncols() as i32, mask.values())?;
        let count = imgproc::connected_components(&mask, &mut labels, 4, CV_32S)?;
        // Label 0 is the background.
        let mut blobs = vec![Vec::new(); count as usize - 1];
        for (((y, x), _), &label) in
            cells.indexed_iter().zip(labels.data_typed::<i32>()?).filter(|(_, label)| **label > 0)
        {
            blobs[label as usize - 1].push([y, x]);
        }
        Ok(blobs)
    };
    label().expect("a window has some cells, and OpenCV labels any such mask")
}
