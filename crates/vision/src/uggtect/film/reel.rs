//! The few frames of a film that are worth a study, and where things moved and hands were between them.

use std::collections::VecDeque;
use std::sync::Arc;

use nalgebra::Point2;

use crate::source::{FrameSource, Video};
use crate::uggtect::kit::Kit;
use crate::uggtect::locate::Overview;
use crate::uggtect::motion::{Motion, Region};
use crate::uggtect::segmentation::{Class, Segmentation};
use crate::uggtect::study::chosen;
use crate::{Image, Result};

/// Seconds between the frames that are looked at. A hand's visit takes longer.
const PERIOD: f64 = 0.18;
/// Seconds at a video's end that are gone through. No monument takes longer to build.
const MAX_SECONDS: f64 = 300.0;
/// Seconds without motion that make a rest.
const REST: f64 = 0.3;
/// Seconds of motion for which one frame is kept.
const STRETCH: f64 = 1.5;
/// Shares of the picture that may change in a rest, and that a passing arm changes at once.
const STILL: f64 = 0.0015;
const BURST: f64 = 0.012;
/// Share of the picture that a slow turn must have changed, to count as motion too.
const DRIFT: f64 = 0.008;
/// Frames that are kept, and the pixels that they may have together.
const MAX_FRAMES: usize = 24;
const MAX_PIXELS: usize = 24 * 1280 * 720;
const MIN_FRAMES: usize = 6;
/// Moments of motion that are kept: some ten minutes' worth.
const MAX_STIRS: usize = 3000;
/// Views of the finished monument that are studied.
const MAX_VIEWS: usize = 5;
/// About the number of paints that must meet for a frame to show the monument.
const MIN_PAINTS: f64 = 1.3;
/// Pixels of the picture in which hands are looked for.
const HAND_PIXELS: f64 = 240.0 * 136.0;
/// Cells along each side of a picture, for noting where something was.
const CELLS: usize = 32;
/// Cells over a monument that a hand must fill to have touched it.
const MIN_HAND_CELLS: u32 = 2;

/// For each row of cells, a bit for each column.
type Cells = [u32; CELLS];

#[derive(Clone)]
pub(super) struct Frame {
    pub time: f64,
    pub picture: Arc<Image>,
    pub is_rest: bool,
    /// The share of the picture that had just changed. The less, the sharper.
    motion: f64,
}

/// A moment of motion.
#[derive(Clone)]
struct Stir {
    time: f64,
    changed: Cells,
    hands: Cells,
    is_burst: bool,
    /// The camera moved.
    is_shaken: bool,
}

/// What is kept of a film, in bounded memory. A copy shares the frames.
#[derive(Clone, Default)]
pub struct Reel {
    /// The least and greatest pixel in which motion counts, if not all.
    site: Option<[Point2<f64>; 2]>,
    motion: Motion,
    pub(super) frames: VecDeque<Frame>,
    stirs: VecDeque<Stir>,
    /// The stillest frame of the stretch of motion that is going on, and when that began.
    stillest: Option<(Frame, f64)>,
    last: Option<Frame>,
}

impl Reel {
    /// For a camera that stays where it is, and sees more than one team: only what happens between two pixels counts.
    pub fn of_site(bounds: [Point2<f64>; 2]) -> Self {
        Self { site: Some(bounds), ..Self::default() }
    }

    /// Whether a frame of this time would be looked at. Others need not be decoded.
    pub fn wants(&self, time: f64) -> bool {
        self.last.as_ref().is_none_or(|last| time - last.time >= PERIOD)
    }

    /// Takes in the next frame.
    pub fn add(&mut self, time: f64, picture: &Image) -> Result<()> {
        if !self.wants(time) {
            return Ok(());
        }
        let corner = Point2::from(picture.size().map(|side| side as f64));
        let [low, high] = self.site.unwrap_or([Point2::origin(), corner]);
        let is_shaken = self.motion.step(time, picture);
        let changes = self.motion.changes(&Region { low, high }, self.last.as_ref().map_or(time, |last| last.time));
        let motion = changes.len() as f64 * self.motion.cell_area() / corner.coords.product();
        let frame = Frame { time, picture: Arc::new(picture.clone()), is_rest: false, motion };
        let drift =
            self.motion.news(&Region { low, high }).len() as f64 * self.motion.cell_area() / corner.coords.product();
        let is_moving = motion > STILL || drift > DRIFT;
        if is_moving {
            self.motion.mark_studied(|_| true);
        }
        if is_moving && self.last.is_some() {
            let mut changed = Cells::default();
            changes.iter().map(|pixel| cell(picture, pixel)).for_each(|[x, y]| changed[y] |= 1 << x);
            self.stirs.push_back(Stir { time, changed, hands: hands(picture)?, is_burst: motion > BURST, is_shaken });
            self.stirs.drain(..self.stirs.len().saturating_sub(MAX_STIRS));
            let (stillest, since) = self.stillest.take().unwrap_or((frame.clone(), time));
            let stillest = if motion < stillest.motion { frame.clone() } else { stillest };
            if time - since >= STRETCH { self.keep(stillest) } else { self.stillest = Some((stillest, since)) }
        } else if self.stirs.back().is_none_or(|stir| time - stir.time >= REST) {
            if self.is_at_rest() {
                self.frames.pop_back();
            }
            self.stillest = None;
            self.keep(Frame { is_rest: true, ..frame.clone() });
        }
        self.last = Some(frame);
        Ok(())
    }

    /// The last minutes of a video.
    pub fn of_video(video: &mut Video) -> Result<Self> {
        if let Some(start) = video.seconds().map(|end| end - MAX_SECONDS).filter(|start| *start > 0.0) {
            video.seek(start)?;
        }
        let mut reel = Self::default();
        while let Some(time) = video.advance()? {
            if reel.wants(time) {
                reel.add(time, video.picture()?)?;
            }
        }
        Ok(reel)
    }

    /// The second of the latest frame that was looked at.
    pub fn end(&self) -> Option<f64> {
        self.last.as_ref().map(|last| last.time)
    }

    /// The latest frame that was looked at.
    pub fn last_picture(&self) -> Option<&Image> {
        self.last.as_ref().map(|last| &*last.picture)
    }

    fn is_at_rest(&self) -> bool {
        self.frames
            .back()
            .is_some_and(|frame| frame.is_rest && self.stirs.back().is_none_or(|stir| stir.time < frame.time))
    }

    /// When full, it thins out the frames of motion first, and then forgets the oldest.
    fn keep(&mut self, frame: Frame) {
        let room = (MAX_PIXELS / frame.picture.pixels().len().max(1)).clamp(MIN_FRAMES, MAX_FRAMES);
        self.frames.push_back(frame);
        if self.frames.len() > room {
            let gap = |&index: &usize| self.frames[index + 1].time - self.frames[index - 1].time;
            let moving = (1..room).filter(|&index| !self.frames[index].is_rest);
            self.frames.remove(moving.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0));
        }
    }

    fn between(&self, from: f64, to: f64) -> impl Iterator<Item = &Stir> {
        self.stirs.iter().filter(move |stir| stir.time > from && stir.time <= to)
    }

    /// Whether the camera moved between two frames, or that is too long ago to know.
    pub(super) fn was_shaken(&self, from: &Frame, to: &Frame) -> bool {
        let is_forgotten = self.stirs.len() == MAX_STIRS && self.stirs[0].time > from.time;
        is_forgotten || self.between(from.time, to.time).any(|stir| stir.is_shaken)
    }

    /// Whether a hand was between two pixels at some time between two frames. Under a camera that stands still,
    /// anything large that passed there counts as one.
    pub(super) fn was_visited(&self, bounds: [Point2<f64>; 2], from: &Frame, to: &Frame) -> bool {
        let [[left, top], [right, bottom]] = bounds.map(|pixel| cell(&to.picture, &pixel));
        let columns = (u32::MAX << left) & (u32::MAX >> (CELLS - 1 - right));
        let count =
            |cells: &Cells| cells[top..=bottom.max(top)].iter().map(|row| (row & columns).count_ones()).sum::<u32>();
        let is_steady = from.is_rest && to.is_rest && !self.was_shaken(from, to);
        self.between(from.time, to.time).any(|stir| {
            count(&stir.hands) >= MIN_HAND_CELLS || (is_steady && stir.is_burst && count(&stir.changed) > 0)
        })
    }

    /// Frames that show the monument as it stands at the end, from as many sides as there are. The latest is first.
    pub(in crate::uggtect) fn closing_views(&self, kit: &Kit, near: Option<Point2<f64>>) -> Result<Vec<&Image>> {
        let mut frames = self.last.iter().filter(|_| !self.is_at_rest()).chain(self.frames.iter().rev());
        let mut closing = None;
        for frame in frames.by_ref() {
            let spots = chosen(Overview::of(&frame.picture)?.spots(kit), kit, near);
            closing = spots.into_iter().find(|spot| spot.strength >= MIN_PAINTS).map(|spot| (frame, spot.bounds));
            // A monument that was cleared away is gone. Only a camera that has swung aside leaves it standing.
            if closing.is_some() || !self.between(frame.time - STRETCH, f64::MAX).any(|stir| stir.is_shaken) {
                break;
            }
        }
        let Some((mut later, bounds)) = closing else { return Ok(self.last_picture().into_iter().collect()) };
        let (mut same, mut rest) = (vec![later], later);
        for frame in frames {
            if frame.is_rest && self.was_visited(bounds, frame, rest) {
                // The frames since then are those of the visit.
                same.retain(|frame| frame.time >= rest.time || !rest.is_rest);
                break;
            }
            if self.was_visited(bounds, frame, later) {
                break;
            }
            same.push(frame);
            (later, rest) = (frame, if frame.is_rest { frame } else { rest });
        }
        let count = same.len().min(MAX_VIEWS);
        Ok((0..count).map(|view| &*same[view * same.len() / count].picture).collect())
    }
}

fn cell(picture: &Image, pixel: &Point2<f64>) -> [usize; 2] {
    [0, 1].map(|axis| ((pixel[axis] / picture.size()[axis] as f64 * CELLS as f64) as usize).min(CELLS - 1))
}

/// The cells that a hand mostly fills.
fn hands(picture: &Image) -> Result<Cells> {
    let shrink = (picture.pixels().len() as f64 / HAND_PIXELS).sqrt().max(1.0);
    let [width, height] = picture.size().map(|side| ((side as f64 / shrink) as usize).max(CELLS));
    let mut sums = [[0; CELLS]; CELLS];
    for ((y, x), classes) in Segmentation::of(picture.resized(width, height)?).classes.indexed_iter() {
        sums[y * CELLS / height][x * CELLS / width] += usize::from(classes[Class::Hand as usize]);
    }
    let half = 128 * width * height / (CELLS * CELLS);
    Ok(sums.map(|row| (0..CELLS).map(|x| u32::from(row[x] > half) << x).sum()))
}
