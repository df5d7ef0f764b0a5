//! What each pixel shows, as one of two networks of the same shape sees it.

use std::sync::LazyLock;

use nalgebra::{Point2, Vector2};
use ndarray::Array2;
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;
use tableref_referee::ubongo::Cell;

use super::cells::middle;
use super::window::Window;
use crate::network::{Network, OUTPUTS, Tensor, quarter, to_probabilities};
use crate::{Homography, Image, Result};

/// Pixels along a cell at which tiles are looked at: enough for a seam, and no more than a distant webcam gives.
pub const COVER_SCALE: i32 = 16;
/// The same for the pictured tiles, and for the small ones of six rows. A pictured cell then has at least six.
pub const PICTURE_SCALE: i32 = 24;
/// See [`PICTURE_SCALE`].
pub const SMALL_PICTURE_SCALE: i32 = 36;
/// The same for a first look at a whole board.
pub const OVERVIEW_SCALE: i32 = 10;

/// Log odds beyond which the network is simply sure.
const CERTAIN: f32 = 8.0;

/// Knows a table at any turn and at many scales.
static TABLE_NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("tables.weights")).expect("the weights are this network's"));

/// Knows only areas, at [`COVER_SCALE`] and square to their lattice.
static COVER_NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("covers.weights")).expect("the weights are this network's"));

/// What a pixel may show. It may be several at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The pale area, uncovered.
    Paper,
    /// The face of a tile.
    Tile,
    /// The edge of that face.
    Seam,
    /// A tile's picture on a board.
    Picture,
    /// A hand or an arm.
    Hand,
    /// A board, or anything over one.
    Board,
}

impl Class {
    /// How many there are.
    pub const COUNT: usize = 6;
}

/// One number for each pixel.
pub(super) type Map = Array2<f32>;

/// A picture, and the probability of each class at each of its pixels.
pub(super) struct Segments {
    pub image: Image,
    maps: [Map; Class::COUNT],
}

impl std::ops::Index<Class> for Segments {
    type Output = Map;

    fn index(&self, class: Class) -> &Map {
        &self.maps[class as usize]
    }
}

impl Segments {
    pub fn of(image: Image) -> Self {
        let _stage = tracing::debug_span!("segment").entered();
        Self::from_odds(&TABLE_NETWORK.run(&image, None), image)
    }

    fn from_odds(odds: &Tensor, image: Image) -> Self {
        let [width, height] = image.size();
        let mut maps: [Map; Class::COUNT] = std::array::from_fn(|_| Map::zeros((height, width)));
        // Row by row, since the odds of a whole picture do not stay in a cache.
        for y in 0..height {
            let squares = odds.row(y / 2).as_chunks::<{ 4 * OUTPUTS }>().0;
            for (class, map) in maps.iter_mut().enumerate() {
                let row = map.row_mut(y).into_slice().expect("maps are contiguous");
                let [left, right] = [0, 1].map(|x| quarter(x, y) * OUTPUTS + class);
                let (pairs, odd) = row.as_chunks_mut();
                pairs.iter_mut().zip(squares).for_each(|(pair, square)| *pair = [square[left], square[right]]);
                odd.iter_mut().for_each(|last| *last = squares[width / 2][left]);
                to_probabilities(row, CERTAIN);
            }
        }
        Self { maps, image }
    }

    /// The probability of paper or a tile.
    pub fn area(&self) -> Map {
        (&self[Class::Paper] + &self[Class::Tile]).mapv_into(|sum| sum.min(1.0))
    }

    /// The picture, and beside it each class in a colour of its own.
    pub fn picture(&self) -> Image {
        /// Blue, green and red, in the order of the classes.
        const INKS: [[f32; 3]; Class::COUNT] =
            [[200., 200., 200.], [0., 130., 0.], [0., 120., 255.], [180., 0., 255.], [0., 60., 150.], [70., 0., 0.]];
        let width = self.image.width();
        let mut picture = Image::new(2 * width, self.image.height());
        for (at, pixel) in picture.pixels_mut().iter_mut().enumerate() {
            let (y, x) = (at / (2 * width), at % width);
            let ink =
                |channel: usize| self.maps.iter().zip(INKS).map(|(map, ink)| map[(y, x)] * ink[channel]).sum::<f32>();
            *pixel = if at % (2 * width) < width {
                self.image.pixels()[y * width + x]
            } else {
                [0, 1, 2].map(|channel| ink(channel) as u8)
            };
        }
        picture
    }
}

/// The segments of a window of a lattice.
pub(super) struct Patch {
    pub window: Window,
    pub segments: Segments,
}

impl Patch {
    pub fn of(image: &Image, pixel_from_cell: &Homography, window: Window) -> Result<Self> {
        Ok(Self { window, segments: Segments::of(window.picture(image, pixel_from_cell)?) })
    }

    /// For a window around an area. `empty` is that window's [`Window::picture`] of the board with no tiles on it.
    pub fn of_cover(
        image: &Image,
        pixel_from_cell: &Homography,
        window: Window,
        empty: Option<&Image>,
    ) -> Result<Self> {
        let picture = window.picture(image, pixel_from_cell)?;
        Ok(Self { window, segments: Segments::from_odds(&COVER_NETWORK.run(&picture, empty), picture) })
    }

    /// The probability at a point given in cells, or 0 beyond the window.
    #[inline]
    pub fn at(&self, class: Class, point: Point2<f64>) -> f32 {
        self.segments[class].get(self.window.index(point)).copied().unwrap_or(0.0)
    }

    /// The share of a cell that shows a class.
    pub fn share(&self, class: Class, cell: Cell) -> f32 {
        const SAMPLES: [f64; 5] = [-0.4, -0.2, 0.0, 0.2, 0.4];
        let points = SAMPLES.iter().flat_map(|x| SAMPLES.map(|y| middle(cell) + Vector2::new(*x, y)));
        points.map(|point| self.at(class, point)).sum::<f32>() / SAMPLES.len().pow(2) as f32
    }

    /// Blue, green and red at a point given in cells.
    pub fn colour(&self, point: Point2<f64>) -> Option<[u8; 3]> {
        let ((row, column), image) = (self.window.index(point), &self.segments.image);
        (row < image.height() && column < image.width()).then(|| image.pixels()[row * image.width() + column])
    }
}

/// What an OpenCV filter makes of a map.
pub(super) fn filtered(map: &Map, filter: impl FnOnce(&Mat, &mut Mat) -> opencv::Result<()>) -> Result<Map> {
    let (rows, columns) = map.dim();
    let source =
        Mat::new_rows_cols_with_data(rows as i32, columns as i32, map.as_slice().expect("maps are contiguous"))?;
    let mut result = Mat::default();
    filter(&source.try_clone()?, &mut result)?;
    Ok(Map::from_shape_vec(map.dim(), result.data_typed()?.to_vec()).expect("a filter keeps the size"))
}

/// The mean in a box around each pixel.
pub(super) fn box_mean(map: &Map, width: i32, height: i32) -> Result<Map> {
    filtered(map, |source, mean| imgproc::blur_def(source, mean, Size::new(width, height)))
}

/// The rows and columns of each group of touching pixels above `level`, the largest first.
pub(super) fn blobs(map: &Map, level: f32) -> Result<Vec<Vec<(usize, usize)>>> {
    let mask: Vec<u8> = map.iter().map(|value| u8::from(*value > level)).collect();
    let (mask, mut labels) =
        (Mat::new_rows_cols_with_data(map.nrows() as i32, map.ncols() as i32, &mask)?, Mat::default());
    let count = imgproc::connected_components(&mask, &mut labels, 4, opencv::core::CV_32S)?;
    let mut blobs = vec![Vec::new(); count as usize - 1];
    for (at, label) in labels.data_typed::<i32>()?.iter().enumerate().filter(|(_, label)| **label > 0) {
        blobs[*label as usize - 1].push((at / map.ncols(), at % map.ncols()));
    }
    blobs.sort_by_key(|blob| std::cmp::Reverse(blob.len()));
    Ok(blobs)
}
