//! The one picture type that crosses this crate's boundary.

use ndarray::Array3;
use opencv::boxed_ref::{BoxedRef, BoxedRefMut};
use opencv::core::{Mat, Size, ToInputArray, Vec3b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use crate::{Error, Result};

/// Out of 100: no visible blocks around drawn lines, at a fifth of a PNG's size.
const JPEG_QUALITY: i32 = 88;
/// Levels between a pixel's channels that rounding and compression can leave in a grey picture.
const GREY_SPREAD: u8 = 6;
/// Share of coloured pixels under which a picture is grey. One small part covers ten times as much.
const GREY_SHARE: f64 = 1e-4;

/// A colour picture: rows of 8-bit blue, green and red, with no padding.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    bgr: Array3<u8>,
}

impl Image {
    /// A black picture.
    pub fn new(width: usize, height: usize) -> Self {
        Self { bgr: Array3::zeros((height, width, 3)) }
    }

    /// In pixels.
    pub fn width(&self) -> usize {
        self.bgr.dim().1
    }

    /// In pixels.
    pub fn height(&self) -> usize {
        self.bgr.dim().0
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.width(), self.height()]
    }

    /// Whether the picture has no colour, however its file was stored.
    pub fn is_grey(&self) -> bool {
        let allowed = (self.pixels().len() as f64 * GREY_SHARE) as usize;
        let mut coloured = self.pixels().iter().filter(|&&[b, g, r]| b.max(g).max(r) - b.min(g).min(r) > GREY_SPREAD);
        coloured.nth(allowed).is_none()
    }

    /// The mean of nine pixels of the block in this column and row, where a block has `side` pixels each way.
    #[inline]
    pub(crate) fn block_mean(&self, [column, row]: [usize; 2], side: usize) -> [f32; 3] {
        let (offsets, mut sum) = ([side / 6, side / 2, 5 * side / 6], [0_u16; 3]);
        let block = &self.pixels()[(row * self.width() + column) * side..];
        for down in offsets {
            for right in offsets {
                let [blue, green, red] = block[down * self.width() + right].map(u16::from);
                sum = [sum[0] + blue, sum[1] + green, sum[2] + red];
            }
        }
        sum.map(|sum| f32::from(sum) / 9.0)
    }

    /// Swaps left and right.
    pub fn mirror(&mut self) {
        let width = self.width().max(1);
        self.pixels_mut().chunks_exact_mut(width).for_each(<[_]>::reverse);
    }

    /// This picture with another to its right, brought to the same height.
    pub fn beside(&self, other: &Self) -> Result<Self> {
        let other = other.resized((other.width() * self.height()).div_ceil(other.height().max(1)), self.height())?;
        let mut both = Self::new(self.width() + other.width(), self.height());
        opencv::core::hconcat2(&self.mat()?, &other.mat()?, &mut both.mat_mut()?)?;
        Ok(both)
    }

    /// A copy at another size.
    pub fn resized(&self, width: usize, height: usize) -> Result<Self> {
        Self::from_mat_resized(&self.mat()?, [width, height])
    }

    /// The bytes of a file of the kind that `extension` names: `jpg`, `png` or `webp`.
    pub fn encode(&self, extension: &str) -> Result<Vec<u8>> {
        let mut bytes = Vector::new();
        let options = Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, JPEG_QUALITY]);
        imgcodecs::imencode(&format!(".{extension}"), &self.mat()?, &mut bytes, &options)?;
        Ok(bytes.to_vec())
    }

    /// Keeps the memory if the size is already right. The content is then whatever it was.
    pub(crate) fn reshape(&mut self, [width, height]: [usize; 2]) {
        if self.size() != [width, height] {
            *self = Self::new(width, height);
        }
    }

    /// Row after row, each pixel as blue, green and red.
    #[inline]
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.bgr.as_slice().expect("images are contiguous").as_chunks().0
    }

    /// The same, to change them.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 3]] {
        self.bgr.as_slice_mut().expect("images are contiguous").as_chunks_mut().0
    }

    /// The same memory, for OpenCV to read.
    pub(crate) fn mat(&self) -> Result<BoxedRef<'_, Mat>> {
        let (rows, columns) = (self.height() as i32, self.width() as i32);
        Ok(Mat::new_rows_cols_with_bytes::<Vec3b>(rows, columns, self.pixels().as_flattened())?)
    }

    /// The same memory, for OpenCV to write. Its output must have this size and type.
    pub(crate) fn mat_mut(&mut self) -> Result<BoxedRefMut<'_, Mat>> {
        let (rows, columns) = (self.height() as i32, self.width() as i32);
        let bytes = self.pixels_mut().as_flattened_mut();
        Ok(Mat::new_rows_cols_with_bytes_mut::<Vec3b>(rows, columns, bytes)?)
    }

    /// A copy of an 8-bit BGR matrix.
    pub(crate) fn from_mat(mat: &impl MatTraitConst) -> Result<Self> {
        if mat.typ() != opencv::core::CV_8UC3 {
            return Err(Error::Processing("expected an 8-bit colour picture".into()));
        }
        let mut image = Self::new(mat.cols() as usize, mat.rows() as usize);
        mat.copy_to(&mut image.mat_mut()?)?;
        Ok(image)
    }

    /// A copy of a matrix, which must be 8-bit BGR, at the given size.
    pub(crate) fn from_mat_resized(
        mat: &(impl MatTraitConst + ToInputArray),
        [width, height]: [usize; 2],
    ) -> Result<Self> {
        let mut resized = Self::new(width, height);
        let method = if width < mat.cols() as usize { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
        imgproc::resize(mat, &mut resized.mat_mut()?, Size::new(width as i32, height as i32), 0.0, 0.0, method)?;
        Ok(resized)
    }
}
