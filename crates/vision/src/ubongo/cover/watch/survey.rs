//! Says when and where to look for new boards: where the table has changed and come to rest.

use nalgebra::{Point2, Vector2};
use ndarray::Array2;

use super::glance::{Glance, is_change};
use crate::Image;
use crate::boxes::bounds;
use crate::ubongo::cover::flat::{Colour, soft_log};

/// Blocks along the picture's longer side, which makes a block about a cell wide, and samples along a block.
const BLOCKS: usize = 64;
const SAMPLES: usize = 3;
/// Seconds between surveys, which is also how long a block must rest.
const PERIOD: f64 = 0.12;
/// Seconds between searches where a pale area may have come into view, with a board awaited and with none, and
/// where anything else has changed.
const URGENT_PERIOD: f64 = 0.25;
const CALM_PERIOD: f64 = 2.0;
const IDLE_PERIOD: f64 = 8.0;
/// Fewer blocks than this are noise.
const LEAST_BLOCKS: usize = 3;
/// Blocks searched around a change, which may be only the corner of an area.
const MARGIN: f64 = 8.0;

/// What the boards that are being followed say about a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Free,
    /// A known board lies there.
    Known,
    /// A known board lay there, and has not been looked at since it changed.
    Pending,
    /// A board lies there that could not be read.
    Unread,
}

#[derive(Default)]
pub struct Survey {
    previous: Glance,
    /// Each block as it was when last searched, in today's light.
    searched: Glance,
    /// The colour of a pale area in today's light, once one has been seen.
    pale: Option<Colour>,
    /// Pixels along a block.
    side: usize,
    surveyed_at: Option<f64>,
    searched_at: Option<f64>,
}

impl Survey {
    pub fn learn_pale(&mut self, [red, green, blue]: [u8; 3]) {
        self.pale = Some(soft_log(Colour::from([blue, green, red].map(f32::from)) / 255.0));
    }

    /// How many blocks, among those at the pixels that are `wanted`, have the colour of a pale area.
    pub fn pale_blocks(&self, wanted: impl Fn(Point2<f64>) -> bool) -> usize {
        let is_pale = |colour: &Colour| self.pale.is_some_and(|pale| !is_change(colour - pale));
        self.previous
            .0
            .indexed_iter()
            .filter(|(index, colour)| is_pale(colour) && wanted(middle(*index, self.side)))
            .count()
    }

    /// The corners of the part of the picture to search now, if any.
    pub fn region(
        &mut self,
        time: f64,
        image: &Image,
        is_awaited: bool,
        claim: impl Fn(Point2<f64>) -> Claim,
    ) -> Option<[Point2<f64>; 2]> {
        let since = |then: Option<f64>| then.map_or(f64::INFINITY, |then| (time - then).abs());
        if since(self.surveyed_at) < PERIOD {
            return None;
        }
        self.surveyed_at = Some(time);
        let side = image.width().max(image.height()).div_ceil(BLOCKS).max(1);
        let now = blocks(image, side);
        self.side = side;
        let previous = std::mem::replace(&mut self.previous, now.clone());
        if previous.0.dim() != now.0.dim() {
            self.searched = Glance(now.0.map(|colour| colour.add_scalar(1.0)));
            return None;
        }
        let (moving, relight) = (now.changes(&previous), now.light_since(&previous));
        self.searched.0.iter_mut().chain(&mut self.pale).for_each(|colour| *colour += relight);

        let middle = |index| middle(index, side);
        let (mut fresh, mut urgent, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for (index, colour) in now.0.indexed_iter().filter(|(index, _)| !moving[*index]) {
            let is_fresh = is_change(colour - self.searched.0[index]);
            match claim(middle(index)) {
                Claim::Known => self.searched.0[index] = *colour,
                Claim::Unread if is_fresh => urgent.push(index),
                Claim::Unread => unread.push(index),
                Claim::Free if is_fresh && self.pale.is_none_or(|pale| looks_like(colour, &pale)) => urgent.push(index),
                Claim::Free if is_fresh => fresh.push(index),
                _ => {}
            }
        }
        let waited = since(self.searched_at);
        let mut due = if waited >= if is_awaited { URGENT_PERIOD } else { CALM_PERIOD } { urgent } else { Vec::new() };
        if waited >= IDLE_PERIOD {
            due.extend(fresh.iter().chain(&unread));
        }
        if due.len() < LEAST_BLOCKS {
            return None;
        }
        self.searched_at = Some(time);
        due.iter().for_each(|index| self.searched.0[*index] = now.0[*index]);
        let [low, high] = bounds(due.into_iter().map(middle));
        let (margin, size) = (Vector2::repeat(MARGIN * side as f64), Point2::new(image.width(), image.height()).cast());
        Some([(low - margin).sup(&Point2::origin()), (high + margin).inf(&size)])
    }
}

fn middle((row, column): (usize, usize), side: usize) -> Point2<f64> {
    Point2::new(column, row).map(|index| (index as f64 + 0.5) * side as f64)
}

/// Another seat may get more or less of the same light.
fn looks_like(colour: &Colour, pale: &Colour) -> bool {
    const BRIGHTNESS_SLACK: f32 = 0.3;
    let difference = colour - pale;
    !is_change(difference.add_scalar(-difference.mean().clamp(-BRIGHTNESS_SLACK, BRIGHTNESS_SLACK)))
}

fn blocks(image: &Image, side: usize) -> Glance {
    let (pixels, width) = (image.pixels(), image.width());
    let along = |block: usize| (0..SAMPLES).map(move |sample| block * side + (2 * sample + 1) * side / (2 * SAMPLES));
    Glance(Array2::from_shape_fn((image.height() / side, width / side), |(row, column)| {
        let samples =
            along(row).flat_map(|y| along(column).map(move |x| Colour::from(pixels[y * width + x].map(f32::from))));
        soft_log(samples.sum::<Colour>() / (255 * SAMPLES * SAMPLES) as f32)
    }))
}
