//! Looks around an area: at the edges of its board, the tiles pictured on it, and those that lie beside it.

use nalgebra::{Point2, Vector2};
use opencv::core::Size;
use opencv::imgproc;
use tableref_referee::ubongo::{Puzzle, Shape};

use super::marks::{Blob, Mark};
use super::raster::{difference, median_colour};
use super::rows::{self, Picture, Reading};
use super::{Board, PicturedTile, Trouble};
use crate::boxes::{Bounds, bounds, corners, holds};
use crate::ubongo::cells::{extent, is_near, middle, sides_of};
use crate::ubongo::looks::{Light, Looks, Palette};
use crate::ubongo::segmentation::{Class, Map, PICTURE_SCALE, Patch, SMALL_PICTURE_SCALE, blobs, filtered};
use crate::ubongo::view::View;
use crate::ubongo::window::Window;
use crate::{Homography, Image, Result, Stages};

/// Pixels along a cell in the overview, and the cells that it reaches beyond the area.
const OVERVIEW_SCALE: i32 = 10;
const REACH: i32 = 7;
/// The mean probability of a board along a line from which that is on one, and from which it may be.
const ON_BOARD: [f32; 2] = [0.4, 0.15];
/// Cells by which the edge of a board may be misjudged.
const MARGIN: f64 = 0.15;
/// Pixels of the smallest picture.
const MIN_PIXELS: usize = 20;
/// Cells of the area that the largest would fill.
const MAX_PICTURE_CELLS: i32 = 3;
/// The share of a cell from which a hand is on it.
const HAND_SHARE: f32 = 0.3;
/// More than a Junior board has, so they are the small ones of six rows.
const MANY_PICTURES: usize = 10;
/// Blobs that are read, at most. Two original boards side by side have 48.
const MAX_BLOBS: usize = 80;
/// Pixels of the photo across a pictured cell, below which a reading is a guess.
const MIN_PICTURED_CELL: f64 = 2.2;
/// [`Mark::misfit`] up to which a loose tile is trusted to show how that tile looks.
const MAX_LOOSE_MISFIT: f32 = 0.2;

/// A first, coarse look at the table around an area.
pub(in crate::ubongo) struct Overview {
    patch: Patch,
    view: View,
    /// The board's edges, in cells.
    card: Bounds,
    /// How far the board may reach, since a panel on it can look like the table.
    reach: Bounds,
}

/// A close look at the pictures on a board.
pub(in crate::ubongo) struct Pictures {
    patch: Patch,
    pictures: Vec<Picture>,
}

impl Pictures {
    /// Whether there are enough for this to be a board.
    pub fn are_several(&self) -> bool {
        self.pictures.iter().filter(|picture| picture.is_crisp()).count() > 1
    }
}

impl Overview {
    pub fn of(image: &Image, pixel_from_cell: Homography, area: &Shape, stages: &Stages) -> Result<Self> {
        let patch = Patch::of(image, &pixel_from_cell, Window::over(extent(area), OVERVIEW_SCALE).widened(REACH))?;
        stages.show("overview", || Ok(patch.segments.picture()));
        let view = View::new(image, pixel_from_cell);
        let [card, reach] = ON_BOARD.map(|share| card(&patch, &view, extent(area), share));
        Ok(Self { card, reach, patch, view })
    }

    /// The mean share of paper in the area's cells.
    pub fn paper(&self, area: &Shape) -> f32 {
        area.cells().iter().map(|cell| self.patch.share(Class::Paper, *cell)).sum::<f32>() / area.size() as f32
    }

    /// Whether tiles or paper fill cells next to the area, which is then only a part of one.
    pub fn is_part(&self, area: &Shape) -> bool {
        /// A loose tile that touches an area seldom fills two of the lattice's cells.
        const FULL: f32 = 0.7;
        let is_full = |cell| self.patch.share(Class::Tile, cell) + self.patch.share(Class::Paper, cell) > FULL;
        sides_of(area.cells()).into_iter().filter(|(_, beyond)| is_full(*beyond)).count() > 1
    }

    /// Whether the board runs out of the picture.
    fn is_cut_off(&self) -> bool {
        /// Cells beyond the last that was seen of it.
        const STEP: f64 = 0.3;
        let ends = corners([self.card[0] - Vector2::repeat(STEP), self.card[1] + Vector2::repeat(STEP)]);
        (0..4).any(|side| !self.view.shows(nalgebra::center(&ends[side], &ends[(side + 1) % 4])))
    }

    /// `None` if the board has none.
    pub fn pictures(&self, image: &Image, stages: &Stages) -> Result<Option<Pictures>> {
        let look = |[low, high]: Bounds, scale: i32| {
            let window = Window::over([low - Vector2::repeat(MARGIN), high + Vector2::repeat(MARGIN)], scale);
            let patch = Patch::of(image, &self.view.pixel_from_cell, window)?;
            stages.show("pictures", || Ok(patch.segments.picture()));
            Ok::<_, crate::Error>(patch)
        };
        let mut patch = look(self.reach, PICTURE_SCALE)?;
        let mut found = blobs(&patch.segments[Class::Picture], 0.5)?;
        found.retain(|pixels| pixels.len() >= MIN_PIXELS && self.is_own(patch.window.point(pixels[0])));
        if found.is_empty() {
            return Ok(None);
        }
        if found.len() >= MANY_PICTURES {
            let [low, high] = bounds(found.iter().flatten().map(|pixel| patch.window.point(*pixel)));
            patch = look([low - Vector2::repeat(MARGIN), high + Vector2::repeat(MARGIN)], SMALL_PICTURE_SCALE)?;
        }
        Ok(Some(Pictures {
            pictures: self.pictures_in(&patch, &patch.segments[Class::Picture], |at| self.is_own(at))?,
            patch,
        }))
    }

    fn pictures_in(&self, patch: &Patch, map: &Map, is_wanted: impl Fn(Point2<f64>) -> bool) -> Result<Vec<Picture>> {
        let found = blobs(map, 0.5)?;
        let is_inside = |(row, column): &(usize, usize)| {
            (1..map.nrows() - 1).contains(row) && (1..map.ncols() - 1).contains(column)
        };
        let is_whole =
            |pixels: &[(usize, usize)]| patch.window.per_cell == PICTURE_SCALE || pixels.iter().all(is_inside);
        let sizes = MIN_PIXELS..(MAX_PICTURE_CELLS * patch.window.per_cell.pow(2)) as usize;
        let large = found.iter().filter(|pixels| sizes.contains(&pixels.len()) && is_whole(pixels)).take(MAX_BLOBS);
        let centre = |pixels: &[(usize, usize)]| {
            let [low, high] = bounds(pixels.iter().map(|pixel| patch.window.point(*pixel)));
            nalgebra::center(&low, &high)
        };
        let wanted = large.filter(|pixels| is_wanted(centre(pixels)));
        Ok(wanted.map(|pixels| Picture::new(Blob::new(patch.window, map, pixels))).collect())
    }

    fn is_own(&self, at: Point2<f64>) -> bool {
        holds(&self.reach, at, MARGIN) && self.view.shows(at)
    }

    /// The board, with the best reading of its pictures in which each row covers `area`.
    pub fn board(&self, Pictures { patch, pictures }: &Pictures, area: &Shape) -> Result<Board> {
        let is_legible = |mark: &Mark| {
            let view = View { pixel_from_cell: self.view.pixel_from_cell * mark.placed, ..self.view };
            view.cell_sides(Point2::origin())[0] >= MIN_PICTURED_CELL
        };
        let is_small = patch.window.per_cell == SMALL_PICTURE_SCALE;
        let field = bounds(pictures.iter().filter(|picture| !is_small || picture.is_crisp()).map(Picture::centre));
        let traced = || {
            self.pictures_in(patch, &contrast(patch)?, |at| {
                holds(&field, at, if is_small { 2.0 } else { 4.0 } * MARGIN)
            })
        };
        let reading = match rows::read(pictures, area) {
            // The network is apt to take part of a small red picture for one of the original boards' stripes.
            seen if is_small => Reading::settle(rows::read(&traced()?, area), seen).filter(|six| six.rows.len() > 1),
            seen if pictures.len() < 2 || seen.as_ref().is_some_and(|seen| seen.is_clear) => seen,
            seen => rows::read(&mended(pictures, traced()?), area).filter(|mended| mended.is_clear).or(seen),
        };
        let Some(Reading { rows, is_clear, misfit }) = reading else { return Ok(self.unread(area)) };
        let light = Light::around(&self.patch, area);
        let mut looks = self.loose_tiles(area, light)?;
        for mark in rows.iter().flatten() {
            looks.learn(&mark.shape, Palette::of(patch, light, mark.shape.cells(), &mark.placed));
        }
        let tile = |mark: &Mark| {
            let colours = mark.shape.cells().iter().filter_map(|cell| patch.colour(mark.placed.apply(middle(*cell))));
            let [blue, green, red] = median_colour(&colours.collect::<Vec<_>>());
            PicturedTile { shape: mark.shape.clone(), placed: mark.placed, colour: [red, green, blue] }
        };
        let choices = rows.iter().map(|row| row.iter().map(|mark| mark.shape.clone()).collect()).collect();
        let pictured: Vec<Vec<PicturedTile>> = rows.iter().map(|row| row.iter().map(tile).collect()).collect();
        let card = bounds(pictured.iter().flatten().flat_map(PicturedTile::bounds).chain(self.card));
        // Under a hand, the area may go on, and there may be one more picture.
        let is_touched =
            sides_of(area.cells()).iter().any(|(_, beyond)| self.patch.share(Class::Hand, *beyond) > HAND_SHARE);
        let is_guess = is_touched || !(is_clear && rows.iter().flatten().all(is_legible));
        Ok(Board { pictured, card, looks, is_guess, misfit, ..self.board_with(Puzzle::new(area.clone(), choices)) })
    }

    /// The board, with no rows.
    pub fn unread(&self, area: &Shape) -> Board {
        Board { is_guess: true, ..self.board_with(Puzzle::new(area.clone(), Vec::new())) }
    }

    /// What keeps the pictures from being read.
    pub fn trouble(&self, area: &Shape) -> Trouble {
        let levels = area.cells().iter().filter_map(|cell| self.patch.colour(middle(*cell))).flatten();
        let otherwise = if self.is_cut_off() { Trouble::CutOff } else { Trouble::Unreadable };
        self.view.trouble(area, levels.fold(0, u8::max)).unwrap_or(otherwise)
    }

    /// The board, with a puzzle that was not read from its pictures.
    pub fn board_with(&self, puzzle: Puzzle) -> Board {
        let bare = puzzle.area.cells().iter().filter(|cell| self.patch.share(Class::Paper, **cell) > 0.5);
        let colours: Vec<[u8; 3]> = bare.filter_map(|cell| self.patch.colour(middle(*cell))).collect();
        Board {
            pale: (colours.len() == puzzle.area.size()).then(|| median_colour(&colours)),
            puzzle,
            pixel_from_cell: self.view.pixel_from_cell,
            pictured: Vec::new(),
            card: self.card,
            under_hand: Window::over(self.card, 1)
                .cells()
                .filter(|cell| self.patch.share(Class::Hand, *cell) > HAND_SHARE)
                .collect(),
            looks: Looks::default(),
            is_guess: false,
            misfit: f32::INFINITY,
        }
    }

    fn loose_tiles(&self, area: &Shape, light: Light) -> Result<Looks> {
        let (mut looks, two_cells) = (Looks::default(), 3 * OVERVIEW_SCALE.pow(2) as usize / 2);
        for pixels in blobs(&self.patch.segments[Class::Tile], 0.5)?.iter().filter(|pixels| pixels.len() > two_cells) {
            let blob = Blob::new(self.patch.window, &self.patch.segments[Class::Tile], pixels);
            if let Some(mark) = blob.marks(1.0).first().filter(|mark| mark.misfit <= MAX_LOOSE_MISFIT)
                && !is_near(area, blob.centre, 0.5)
            {
                looks.learn(&mark.shape, Palette::of(&self.patch, light, mark.shape.cells(), &mark.placed));
            }
        }
        Ok(looks)
    }
}

/// The pictures that the network saw plainly, and in place of the others what was `traced` there.
fn mended(seen: &[Picture], mut traced: Vec<Picture>) -> Vec<Picture> {
    /// Cells between the middles of two tracings of one picture, at most.
    const SAME_PLACE: f64 = 0.7;
    let crisp = || seen.iter().filter(|picture| picture.is_crisp());
    traced.retain(|picture| crisp().all(|other| (other.centre() - picture.centre()).norm() > SAME_PLACE));
    traced.extend(crisp().cloned());
    traced
}

/// How unlike the pictures' ground each pixel is, from 0 to 1. For plain pictures on an even ground, this is sharper
/// than the network's map.
fn contrast(patch: &Patch) -> Result<Map> {
    /// Pixels across the neighbourhood of a picture, and across that in which a picture's own contrast is measured.
    const NEAR: i32 = 9;
    const EDGE: i32 = 5;
    /// Levels of difference that a ground has within itself.
    const NOISE: f32 = 8.0;
    /// The share of a picture's contrast at which its edge is traced.
    const LEVEL: f32 = 0.5;
    /// The probability of a picture below which a pixel is ground.
    const GROUND: f32 = 0.3;
    let greatest = |map: &Map, side: i32| {
        let square = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(side, side))?;
        filtered(map, |source, greatest| imgproc::dilate_def(source, greatest, &square))
    };
    let (pictures, pixels) = (&patch.segments[Class::Picture], patch.segments.image.pixels());
    let near = greatest(pictures, NEAR)?;
    let around = pixels.iter().zip(near.iter().zip(pictures)).filter(|(_, (near, own))| **near > 0.5 && **own < GROUND);
    let ground = median_colour(&around.map(|(colour, _)| *colour).collect::<Vec<_>>());
    let unlike = Map::from_shape_fn(near.dim(), |(y, x)| f32::from(difference(pixels[y * near.ncols() + x], ground)));
    let share = |unlike: &f32, full: &f32| {
        (0.5 + (unlike - LEVEL * full.max(5.0 * NOISE)) / (0.8 * full).max(4.0 * NOISE)).clamp(0.0, 1.0)
    };
    Ok(ndarray::Zip::from(&unlike).and(&greatest(&unlike, EDGE)?).map_collect(share))
}

/// Pushes each side of the area's box outwards for as long as a `share` of it is on a board.
fn card(patch: &Patch, view: &View, area: Bounds, share: f32) -> Bounds {
    const SAMPLES: u8 = 12;
    /// What lies under a hand is only guessed.
    const HAND_DOUBT: f32 = 0.7;
    /// What looks like a tile may be a panel.
    const TILE_DOUBT: f32 = 0.35;
    let mut card = area;
    for (side, outwards) in [(0, -1.0), (1, 1.0)] {
        for axis in 0..2 {
            let is_on_board = |place: &f64| {
                let share_at = |sample: u8| {
                    let mut at = area[0].lerp(&area[1], (f64::from(sample) + 0.5) / f64::from(SAMPLES));
                    at[axis] = *place;
                    let board = patch.at(Class::Board, at).max(TILE_DOUBT * patch.at(Class::Tile, at));
                    board * (1.0 - HAND_DOUBT * patch.at(Class::Hand, at)) * f32::from(view.shows(at))
                };
                (0..SAMPLES).map(share_at).sum::<f32>() > share * f32::from(SAMPLES)
            };
            let places = (1..REACH * OVERVIEW_SCALE)
                .map(|step| area[side][axis] + outwards * f64::from(step) / f64::from(OVERVIEW_SCALE));
            card[side][axis] = places.take_while(is_on_board).last().unwrap_or(area[side][axis]);
        }
    }
    card
}
