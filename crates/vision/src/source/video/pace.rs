//! Notices a video that was sped up, which most files do not state. At normal speed a hand has hardly moved after
//! a tenth of a second, so little has changed beside what changes in a whole one. In a time-lapse it is already gone.

use std::collections::VecDeque;

use crate::Image;

/// Columns and rows of the cells that are compared. A hand covers some dozens.
const GRID: [usize; 2] = [48, 27];
/// Pixels sampled along each side of a cell.
const SAMPLES: usize = 4;
/// Added to a cell's summed levels, so that noise in the dark is no change of colour.
const DARK_LEVEL: f32 = 60.0;
/// Change in a channel's share of a cell's colour that counts. Flicker and shadow leave the shares alone.
const MIN_CHANGE: f32 = 0.04;
/// Seconds.
const SHORT_LAG: f64 = 0.1;
const LONG_LAG: f64 = 1.0;
/// Of the short lag's change to the long one's. Rendered games give up to 0.18, and 0.28 or more at eight times the speed.
const MIN_TIME_LAPSE_RATIO: f64 = 0.27;
/// Share of the cells that change in the short lag. Rendered games give up to 1.2%, and 2.9% or more at that speed.
const MIN_TIME_LAPSE_CHANGE: f64 = 0.02;
/// A second or two of looks. One hand's sweep is no time-lapse.
const MIN_COMPARISONS: usize = 15;

type Thumbnail = Vec<[f32; 3]>;

#[derive(Default)]
pub struct Pace {
    /// With their times, back to the latest that is a long lag old.
    recent: VecDeque<(f64, Thumbnail)>,
    comparisons: usize,
    /// Shares of the cells, summed over the comparisons.
    short_change: f64,
    long_change: f64,
}

impl Pace {
    pub fn add(&mut self, time: f64, picture: &Image) {
        self.recent.retain(|(earlier, _)| (time - 2.0 * LONG_LAG..time).contains(earlier));
        // Frames do not come exactly on time.
        if self.recent.back().is_some_and(|(last, _)| time - last < 0.9 * SHORT_LAG) {
            return;
        }
        let now = thumbnail(picture);
        let long_ago = self.recent.iter().rfind(|(earlier, _)| time - earlier >= LONG_LAG - SHORT_LAG / 2.0);
        if let (Some((_, long_ago)), Some((last_time, last))) = (long_ago, self.recent.back()) {
            self.short_change += changed_share(last, &now) * SHORT_LAG / (time - last_time);
            self.long_change += changed_share(long_ago, &now);
            self.comparisons += 1;
        }
        self.recent.push_back((time, now));
    }

    pub fn is_sped_up(&self) -> bool {
        self.comparisons >= MIN_COMPARISONS
            && self.short_change >= MIN_TIME_LAPSE_CHANGE * self.comparisons as f64
            && self.short_change >= MIN_TIME_LAPSE_RATIO * self.long_change
    }
}

/// Each cell's colour, as the shares of its channels.
fn thumbnail(picture: &Image) -> Thumbnail {
    let (size, pixels) = (picture.size(), picture.pixels());
    let samples = |axis: usize, cell: usize| {
        (cell * SAMPLES..(cell + 1) * SAMPLES).map(move |sample| sample * size[axis] / (GRID[axis] * SAMPLES))
    };
    let colour = |cell: usize| {
        let mut mean = [0.0; 3];
        for y in samples(1, cell / GRID[0]) {
            for x in samples(0, cell % GRID[0]) {
                for (mean, level) in mean.iter_mut().zip(pixels[y * size[0] + x]) {
                    *mean += f32::from(level) / (SAMPLES * SAMPLES) as f32;
                }
            }
        }
        let total = mean.iter().sum::<f32>() + DARK_LEVEL;
        mean.map(|level| level / total)
    };
    (0..GRID[0] * GRID[1]).map(colour).collect()
}

fn changed_share(before: &Thumbnail, after: &Thumbnail) -> f64 {
    let has_changed = |(one, other): &(&[f32; 3], &[f32; 3])| {
        (0..3).any(|channel| (one[channel] - other[channel]).abs() > MIN_CHANGE)
    };
    before.iter().zip(after).filter(has_changed).count() as f64 / after.len() as f64
}
