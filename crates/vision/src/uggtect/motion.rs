//! Where and when the picture last changed, on a thumbnail that ignores drifting light.

use nalgebra::Point2;
use ndarray::Array2;

use crate::Image;
use crate::numbers::quantile;

/// Cells on the thumbnail's longer side. A part is two to four across.
const SIDE: usize = 200;
/// A channel has changed if it differs by this many grey levels plus this share of its value.
const CHANGE: (f32, f32) = (10.0, 0.1);
/// The camera has moved if this share of the cells with an edge change at once. Hands change fewer.
const SHAKEN_SHARE: f32 = 0.7;

type Colour = [f32; 3];

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Its colour since it last changed, in today's light.
    settled: Colour,
    changed_at: f64,
    /// Its colour when it was last studied.
    studied: Colour,
}

/// A box in the picture.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub low: Point2<f64>,
    pub high: Point2<f64>,
}

#[derive(Clone, Default)]
pub struct Motion {
    cells: Option<Array2<Cell>>,
    colours: Vec<Colour>,
    /// Pixels on the side of a cell.
    step: usize,
}

impl Region {
    pub fn holds(&self, pixel: &Point2<f64>) -> bool {
        (0..2).all(|axis| (self.low[axis]..self.high[axis]).contains(&pixel[axis]))
    }
}

fn differ(one: Colour, other: Colour) -> bool {
    let exceeds = |high: f32, low: f32| (1.0 - CHANGE.1) * high - low > CHANGE.0;
    (0..3)
        .fold(false, |any, channel| any | exceeds(one[channel], other[channel]) | exceeds(other[channel], one[channel]))
}

impl Motion {
    /// Takes in a frame, and says whether the camera seems to have moved.
    pub fn step(&mut self, time: f64, picture: &Image) -> bool {
        self.step = picture.width().max(picture.height()).div_ceil(SIDE).max(1);
        let (width, height) = (picture.width() / self.step, picture.height() / self.step);
        self.colours.clear();
        for row in 0..height {
            self.colours.extend((0..width).map(|column| picture.block_mean([column, row], self.step)));
        }
        let Some(cells) = self.cells.as_mut().filter(|cells| cells.dim() == (height, width)) else {
            let fresh = self.colours.iter().map(|&settled| Cell { settled, changed_at: time, studied: [-1e3; 3] });
            self.cells = Array2::from_shape_vec((height, width), fresh.collect()).ok();
            return false;
        };
        // Most of the picture is table, so the median ratio is the change of light.
        let gain: Colour = std::array::from_fn(|channel| {
            let pairs = self.colours.iter().zip(cells.iter()).step_by(23);
            quantile(pairs.map(|(now, cell)| (now[channel] + 1.0) / (cell.settled[channel] + 1.0)), 0.5)
        });
        let relit = |colour: Colour| [0, 1, 2].map(|channel| (colour[channel] * gain[channel]).min(255.0));
        let (mut edges, mut moved_edges, mut left) = (0, 0, None);
        for (cell, &now) in cells.iter_mut().zip(&self.colours) {
            (cell.settled, cell.studied) = (relit(cell.settled), relit(cell.studied));
            let has_changed = differ(cell.settled, now);
            if let Some((_, left_changed)) =
                left.replace((cell.settled, has_changed)).filter(|(left, _)| differ(*left, cell.settled))
            {
                edges += 1;
                moved_edges += usize::from(has_changed || left_changed);
            }
            if has_changed {
                (cell.settled, cell.changed_at) = (now, time);
            }
        }
        moved_edges > width && moved_edges as f32 > SHAKEN_SHARE * edges as f32
    }

    fn pixel(&self, (y, x): (usize, usize)) -> Point2<f64> {
        Point2::new(x as f64 + 0.5, y as f64 + 0.5) * self.step as f64
    }

    fn within<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = (Point2<f64>, &'a Cell)> {
        let near = self.cells.iter().flat_map(move |cells| {
            let along = |axis: usize, count: usize| {
                region.low[axis] as usize / self.step..count.min(region.high[axis] as usize / self.step + 1)
            };
            let (rows, columns) = (along(1, cells.nrows()), along(0, cells.ncols()));
            rows.flat_map(move |y| columns.clone().map(move |x| (self.pixel((y, x)), &cells[(y, x)])))
        });
        near.filter(|(pixel, _)| region.holds(pixel))
    }

    /// Square pixels of a region that changed after `time`.
    pub fn area_changed(&self, region: &Region, time: f64) -> f64 {
        (self.within(region).filter(|(_, cell)| cell.changed_at > time).count() * self.step * self.step) as f64
    }

    /// The middles of a region's cells that changed after `time`.
    pub fn changes(&self, region: &Region, time: f64) -> Vec<Point2<f64>> {
        self.within(region).filter(|(_, cell)| cell.changed_at > time).map(|(pixel, _)| pixel).collect()
    }

    /// The cells of a region that differ from when they were last studied, each with when it last changed.
    pub fn news(&self, region: &Region) -> Vec<(Point2<f64>, f64)> {
        let new = self.within(region).filter(|(_, cell)| differ(cell.settled, cell.studied));
        new.map(|(pixel, cell)| (pixel, cell.changed_at)).collect()
    }

    /// Square pixels in a cell.
    pub fn cell_area(&self) -> f64 {
        (self.step * self.step) as f64
    }

    pub fn mark_studied(&mut self, is_studied: impl Fn(&Point2<f64>) -> bool) {
        let Some(mut cells) = self.cells.take() else { return };
        for (index, cell) in cells.indexed_iter_mut() {
            if is_studied(&self.pixel(index)) {
                cell.studied = cell.settled;
            }
        }
        self.cells = Some(cells);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVERYWHERE: Region = Region { low: Point2::new(0.0, 0.0), high: Point2::new(400.0, 200.0) };

    fn checked_table(shift: usize, light: f32) -> Image {
        let mut table = Image::new(400, 200);
        for (index, pixel) in table.pixels_mut().iter_mut().enumerate() {
            let is_pale = ((index % 400 + shift) / 20 + index / 400 / 20).is_multiple_of(2);
            *pixel = [(light * if is_pale { 200.0 } else { 90.0 }) as u8; 3];
        }
        table
    }

    #[test]
    fn drifting_light_is_no_change_and_a_part_is() {
        let mut motion = Motion::default();
        motion.step(0.0, &checked_table(0, 1.0));
        motion.mark_studied(|_| true);
        let mut dimmer = checked_table(0, 0.7);
        assert!(!motion.step(1.0, &dimmer));
        assert_eq!(motion.news(&EVERYWHERE), []);
        (0..100).for_each(|index| dimmer.pixels_mut()[(50 + index / 10) * 400 + 100 + index % 10] = [0, 0, 255]);
        assert!(!motion.step(2.0, &dimmer));
        assert_eq!(motion.area_changed(&EVERYWHERE, 1.5), 100.0);
    }

    #[test]
    fn a_knocked_camera_is_noticed() {
        let mut motion = Motion::default();
        motion.step(0.0, &checked_table(0, 1.0));
        assert!(motion.step(0.2, &checked_table(6, 1.0)));
        assert!(!motion.step(0.4, &checked_table(6, 1.0)));
        assert!(motion.step(0.6, &checked_table(0, 1.0)));
    }
}
