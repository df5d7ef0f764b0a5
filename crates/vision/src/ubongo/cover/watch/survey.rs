//! Says when and where to look for new boards: where the table has changed and come to rest.

use std::collections::BTreeSet;

use nalgebra::{Point2, Vector2};
use ndarray::Array2;

use super::glance::{Glance, is_change, less_light};
use crate::Image;
use crate::boxes::{Bounds, bounds};
use crate::ubongo::cover::colours::{Colour, soft_log};

/// Blocks along the picture's longer side, which makes a block about a cell wide.
const BLOCKS: usize = 64;
/// Seconds between surveys, which is also how long a block must rest.
const PERIOD: f64 = 0.12;
/// Seconds between searches where a board is likely, and where one is only possible.
const URGENT_PERIOD: f64 = 0.25;
const CALM_PERIOD: f64 = 2.0;
/// Seconds between thorough searches of all else that has changed. They grow apart from the first figure to the
/// second, since a board that nobody saw arrive was most likely there from the start.
const FIRST_IDLE_PERIOD: f64 = 0.5;
const MAX_IDLE_PERIOD: f64 = 30.0;
/// Seconds of watching after which that period is one second. It grows with their square.
const IDLE_SLOWING: f64 = 14.0;
/// Fewer changed blocks than this in a square of nine are noise, or the rim of a shadow.
const MIN_BLOCKS: usize = 4;
/// Blocks searched around a change, which may be only the corner of an area.
const MARGIN: f64 = 8.0;
/// How much more or less of the same light another seat may get, on the soft log scale.
const SEAT_LIGHT: f32 = 0.15;

/// What is known of the table at a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Free,
    /// A known board lies there.
    Known,
    /// A known board lay there, and has not been looked at since it changed.
    Pending,
    /// A board lies there that could not be read, or a player's next board is overdue.
    Suspect,
}

/// The parts of the picture to search now.
#[derive(Default)]
pub struct Regions {
    /// For empty boards that stand out.
    pub quick: Option<Bounds>,
    /// For any board, however much lies on it.
    pub thorough: Option<Bounds>,
}

/// One kind of search.
#[derive(Default)]
struct Sweep {
    /// Each block as it was when last searched, in today's light.
    searched: Glance,
    searched_at: Option<f64>,
}

impl Sweep {
    /// The blocks that have changed, among those that have waited as long as their `period`.
    fn due(
        &mut self,
        time: f64,
        now: &Glance,
        periods: impl Iterator<Item = ((usize, usize), f64)>,
    ) -> Vec<(usize, usize)> {
        let waited = seconds_since(self.searched_at, time);
        let ripe =
            periods.filter(|(index, period)| waited >= *period && is_change(now.0[*index] - self.searched.0[*index]));
        let ripe: BTreeSet<_> = ripe.map(|(index, _)| index).collect();
        let company = |&(row, column): &(usize, usize)| {
            let rows = row.saturating_sub(1)..=row + 1;
            rows.map(|row| ripe.range((row, column.saturating_sub(1))..=(row, column + 1)).count()).sum::<usize>()
        };
        let due: Vec<_> = ripe.iter().copied().filter(|index| company(index) >= MIN_BLOCKS).collect();
        if due.is_empty() {
            return Vec::new();
        }
        self.searched_at = Some(time);
        due.iter().for_each(|index| self.searched.0[*index] = now.0[*index]);
        due
    }
}

#[derive(Default)]
pub struct Survey {
    previous: Glance,
    quick: Sweep,
    thorough: Sweep,
    /// The colour of a pale area in today's light, once one has been seen.
    pale: Option<Colour>,
    started_at: f64,
    surveyed_at: Option<f64>,
}

impl Survey {
    pub fn learn_pale(&mut self, pale: [u8; 3]) {
        self.pale = Some(soft_log(Colour::from(pale.map(f32::from)) / 255.0));
    }

    /// `is_awaited` says that some player is without a board.
    pub fn regions(
        &mut self,
        time: f64,
        image: &Image,
        is_awaited: bool,
        claim: impl Fn(Point2<f64>) -> Claim,
    ) -> Regions {
        if seconds_since(self.surveyed_at, time) < PERIOD {
            return Regions::default();
        }
        self.surveyed_at = Some(time);
        let side = image.width().max(image.height()).div_ceil(BLOCKS).max(1);
        let now = blocks(image, side);
        let previous = std::mem::replace(&mut self.previous, now.clone());
        if previous.0.dim() != now.0.dim() {
            let unlike_anything =
                || Sweep { searched: Glance(now.0.map(|colour| colour.add_scalar(1.0))), searched_at: None };
            (self.quick, self.thorough, self.started_at) = (unlike_anything(), unlike_anything(), time);
            return Regions::default();
        }
        let (moving, relight) = (now.changes(&previous), now.light_since(&previous));
        let remembered = self.quick.searched.0.iter_mut().chain(&mut self.thorough.searched.0);
        remembered.chain(&mut self.pale).for_each(|colour| *colour += relight);

        let middle =
            |(row, column): (usize, usize)| Point2::new(column, row).map(|index| (index as f64 + 0.5) * side as f64);
        let idle = ((time - self.started_at) / IDLE_SLOWING).powi(2).clamp(FIRST_IDLE_PERIOD, MAX_IDLE_PERIOD);
        let mut periods = Vec::new();
        for (index, colour) in now.0.indexed_iter().filter(|(index, _)| !moving[*index]) {
            let is_pale = || self.pale.is_none_or(|pale| !is_change(less_light(colour - pale, SEAT_LIGHT)));
            match claim(middle(index)) {
                Claim::Known => (self.quick.searched.0[index], self.thorough.searched.0[index]) = (*colour, *colour),
                Claim::Pending => {}
                Claim::Suspect => periods.push((index, URGENT_PERIOD, URGENT_PERIOD)),
                Claim::Free if !is_pale() => periods.push((index, f64::INFINITY, idle)),
                Claim::Free if is_awaited => periods.push((index, URGENT_PERIOD, idle.min(CALM_PERIOD))),
                Claim::Free => periods.push((index, CALM_PERIOD, idle)),
            }
        }
        let region = |due: Vec<(usize, usize)>| {
            let [low, high] = bounds(due.iter().copied().map(middle));
            let (margin, size) = (Vector2::repeat(MARGIN * side as f64), Point2::from(image.size()).cast());
            (!due.is_empty()).then(|| [(low - margin).sup(&Point2::origin()), (high + margin).inf(&size)])
        };
        Regions {
            quick: region(self.quick.due(time, &now, periods.iter().map(|(index, quick, _)| (*index, *quick)))),
            thorough: region(self.thorough.due(
                time,
                &now,
                periods.iter().map(|(index, _, thorough)| (*index, *thorough)),
            )),
        }
    }
}

fn seconds_since(then: Option<f64>, now: f64) -> f64 {
    then.map_or(f64::INFINITY, |then| (now - then).abs())
}

fn blocks(image: &Image, side: usize) -> Glance {
    Glance(Array2::from_shape_fn((image.height() / side, image.width() / side), |(row, column)| {
        soft_log(Colour::from(image.block_mean([column, row], side)) / 255.0)
    }))
}
