//! Looks around an area: at the edges of its board, and at the tiles that lie beside it.

use nalgebra::{Point2, Vector2};
use ndarray::Array2;
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use super::marks::{Blob, Mark};
use super::pictures::Pictures;
use super::raster::median_colour;
use super::rows::RowReading;
use super::{Board, PicturedTile, Trouble};
use crate::boxes::{Bounds, bounds, corners};
use crate::ubongo::cells::{corner, extent, is_near, middle, sides_of};
use crate::ubongo::looks::{Light, Looks, Palette};
use crate::ubongo::segmentation::{Class, OVERVIEW_SCALE, Patch, blobs};
use crate::ubongo::view::View;
use crate::ubongo::window::Window;
use crate::{Homography, Image, Result, Stages};

/// Cells that the overview reaches beyond the area.
const REACH: i32 = 7;
/// The mean probability of a board along a line from which that is on one, and from which it may be.
const ON_BOARD: [f32; 2] = [0.4, 0.15];
/// The share of a cell from which a hand is on it.
const HAND_SHARE: f32 = 0.3;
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

impl Overview {
    pub fn of(image: &Image, pixel_from_cell: Homography, area: &Shape, stages: &Stages) -> Result<Self> {
        let _stage = tracing::debug_span!("overview").entered();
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

    /// A close look at the pictures. `None` if the board has none.
    pub fn pictures<'a>(&self, image: &'a Image, stages: &'a Stages) -> Result<Option<Pictures<'a>>> {
        let _stage = tracing::debug_span!("find pictures").entered();
        let neighbours = self.neighbours()?;
        let is_own = |at: Point2<f64>| neighbours.get(self.patch.window.index(at)) != Some(&true);
        Pictures::of(image, self.view, self.reach, is_own, stages)
    }

    /// The pixels that show other boards: apart from this one, and with an area of their own.
    fn neighbours(&self) -> Result<Array2<bool>> {
        /// The probability of a board that a narrow gap between two stays under.
        const APART: f32 = 0.7;
        /// Cells of paper and tiles that are more than a spare tile.
        const MIN_AREA: f32 = 5.5;
        let (window, area) = (self.patch.window, self.patch.segments.area());
        let middle = (window.dim().0 / 2, window.dim().1 / 2);
        let mut is_other = Array2::from_elem(window.dim(), false);
        for pixels in blobs(&self.patch.segments[Class::Board], APART)? {
            let cells = pixels.iter().map(|pixel| area[*pixel]).sum::<f32>() / OVERVIEW_SCALE.pow(2) as f32;
            if cells >= MIN_AREA && !pixels.contains(&middle) {
                pixels.iter().for_each(|pixel| is_other[*pixel] = true);
            }
        }
        Ok(is_other)
    }

    /// Counts cells from `origin`, for an area whose corner is there.
    pub fn move_origin(&mut self, origin: Cell) {
        self.patch.window.move_origin(origin);
        self.view.move_origin(origin);
        self.card.iter_mut().chain(&mut self.reach).for_each(|point| *point -= corner(origin).coords);
    }

    /// The board, with the best reading of its pictures in which each row covers `area`.
    pub fn board(&self, pictures: &Pictures, area: &Shape) -> Result<Board> {
        let _stage = tracing::debug_span!("read pictures").entered();
        let Some(rows) = pictures.read(area)? else { return Ok(self.unread(area)) };
        let (light, patch) = (Light::around(&self.patch, area), &pictures.patch);
        let mut looks = self.loose_tiles(area, light)?;
        let mut tile = |mark: &Mark| {
            let shape = mark.shape();
            looks.learn(&shape, Palette::of(patch, light, shape.cells(), &mark.placed));
            let colours = shape.cells().iter().filter_map(|cell| patch.colour(mark.placed.apply(middle(*cell))));
            let [blue, green, red] = median_colour(&colours.collect::<Vec<_>>());
            PicturedTile { shape, placed: mark.placed, colour: [red, green, blue] }
        };
        let pictured: Vec<Vec<PicturedTile>> =
            rows.iter().map(|row| row.marks.iter().map(&mut tile).collect()).collect();
        let choices = rows.iter().map(|row| row.marks.iter().map(Mark::shape).collect()).collect();
        // Under a hand, the area may go on, and there may be one more picture.
        let is_touched =
            sides_of(area.cells()).iter().any(|(_, beyond)| self.patch.share(Class::Hand, *beyond) > HAND_SHARE);
        let is_legible = |mark: &Mark| {
            let view = View { pixel_from_cell: self.view.pixel_from_cell * mark.placed, ..self.view };
            view.cell_sides(Point2::origin())[0] >= MIN_PICTURED_CELL
        };
        let is_guess = |row: &RowReading| is_touched || !row.is_clear || !row.marks.iter().all(is_legible);
        Ok(Board {
            card: bounds(pictured.iter().flatten().flat_map(PicturedTile::bounds).chain(self.card)),
            pictured,
            looks,
            guessed_rows: rows.iter().map(is_guess).collect(),
            skips_picture: rows.iter().any(|row| row.skips_one && !row.is_clear),
            misfit: rows.iter().map(|row| row.misfit).sum::<f32>() / rows.len() as f32,
            ..self.board_with(Puzzle::new(area.clone(), choices))
        })
    }

    /// The board, with no rows.
    pub fn unread(&self, area: &Shape) -> Board {
        self.board_with(Puzzle::new(area.clone(), Vec::new()))
    }

    /// What keeps the pictures from being read.
    pub fn trouble(&self, area: &Shape) -> Trouble {
        let otherwise = if self.is_cut_off() { Trouble::CutOff } else { Trouble::Unreadable };
        self.view.trouble(area, &self.patch).unwrap_or(otherwise)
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
            guessed_rows: Vec::new(),
            skips_picture: false,
            misfit: f32::INFINITY,
        }
    }

    fn loose_tiles(&self, area: &Shape, light: Light) -> Result<Looks> {
        let (mut looks, two_cells) = (Looks::default(), 3 * OVERVIEW_SCALE.pow(2) as usize / 2);
        for pixels in blobs(&self.patch.segments[Class::Tile], 0.5)?.iter().filter(|pixels| pixels.len() > two_cells) {
            let blob = Blob::new(self.patch.window, pixels, |at| self.patch.segments[Class::Tile].get(at).copied());
            if let Some(mark) = blob.marks(1.0).first().filter(|mark| mark.misfit <= MAX_LOOSE_MISFIT)
                && !is_near(area, blob.centre, 0.5)
            {
                looks.learn(&mark.shape(), Palette::of(&self.patch, light, mark.shape().cells(), &mark.placed));
            }
        }
        Ok(looks)
    }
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
