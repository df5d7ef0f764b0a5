//! A value for each pixel.

use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Plane<T> {
    pub width: usize,
    pub height: usize,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Plane<T> {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, values: vec![T::default(); width * height] }
    }

    pub fn from_fn(width: usize, height: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self { width, height, values }
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Plane<U> {
        Plane { width: self.width, height: self.height, values: self.values.iter().map(convert).collect() }
    }

    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.width..][..self.width]
    }

    /// The nearest pixel's value, or the default outside the plane.
    pub fn at(&self, x: f32, y: f32) -> T {
        let (column, row) = ((x + 1.5) as i32 - 1, (y + 1.5) as i32 - 1);
        if (column as usize) < self.width && (row as usize) < self.height {
            self[(column as usize, row as usize)]
        } else {
            T::default()
        }
    }

    /// Combines each square of `cell` pixels into one value.
    pub fn pooled<U: Copy + Default>(&self, cell: usize, combine: impl Fn(U, T) -> U) -> Plane<U> {
        let mut pooled = Plane::new(self.width / cell, self.height / cell);
        for y in 0..pooled.height * cell {
            let cells = &mut pooled.values[y / cell * pooled.width..][..pooled.width];
            for (total, pixels) in cells.iter_mut().zip(self.row(y).chunks_exact(cell)) {
                *total = pixels.iter().fold(*total, |total, &pixel| combine(total, pixel));
            }
        }
        pooled
    }

    /// Combines each pixel with its eight neighbours. `combine` must be a minimum, a maximum or the like.
    pub fn spread(&self, combine: impl Fn(T, T) -> T) -> Self {
        let pass = |values: &[T], stride: usize| {
            let mut spread = values.to_vec();
            if values.len() > 2 * stride {
                let neighbours = values.iter().zip(&values[2 * stride..]);
                for (value, (&before, &after)) in spread[stride..].iter_mut().zip(neighbours) {
                    *value = combine(*value, combine(before, after));
                }
            }
            spread
        };
        Self { values: pass(&pass(&self.values, 1), self.width), ..*self }
    }
}

impl<T> Index<(usize, usize)> for Plane<T> {
    type Output = T;

    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.values[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Plane<T> {
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.values[y * self.width + x]
    }
}
