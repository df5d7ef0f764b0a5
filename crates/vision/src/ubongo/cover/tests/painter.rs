//! Paints boards and tiles in styles that no fixture has.

use nalgebra::{Matrix3, Point2, Rotation2, Vector2};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use crate::ubongo::Board;
use crate::ubongo::cover::flat::Colour;
use crate::{Homography, Image};

const SIZE: [usize; 2] = [400, 300];
const PALE: [f32; 3] = [0.8, 0.86, 0.88];

#[derive(Clone, Copy, Debug)]
pub enum Style {
    Plain,
    /// As in Ubongo Mini: only the seams tell the tiles apart.
    OneColour,
    /// One colour, with an outlined and spotted animal.
    OneColourDrawn,
    /// As pale as the area, with an outlined and spotted animal.
    White,
    /// A picture whose colours change from cell to cell.
    Painted,
}

pub struct Table {
    random: ChaCha8Rng,
    style: Style,
    pub board: Board,
}

/// A smooth pattern between -1 and 1, about one wave to a unit.
fn waves(at: Point2<f64>, seed: f64) -> f32 {
    let wave = |turn: f64| (5.0 * (Rotation2::new(turn * 2.4 + seed) * at).x * (0.7 + turn / 6.0) + seed * turn).sin();
    ((wave(1.0) + wave(2.0) + wave(3.0)) / 3.0) as f32
}

/// How far inside some cells a point is, up to half a cell. It is negative outside them.
fn depth(cells: &[Cell], at: Point2<f64>) -> f64 {
    let (x, y) = (at.x.floor() as i32, at.y.floor() as i32);
    let is_inside = cells.contains(&(x, y));
    let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
    let distance = |(x, y): Cell| {
        ((at - Point2::new(x, y).cast()).add_scalar(-0.5).abs().add_scalar(-0.5)).sup(&Vector2::zeros()).norm()
    };
    let nearest = around.filter(|cell| cells.contains(cell) != is_inside).map(distance).fold(0.5, f64::min);
    if is_inside { nearest } else { -nearest }
}

impl Table {
    pub fn new(area: Shape, tiles: Vec<Shape>, style: Style, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let turned = Rotation2::new(random.random_range(0.0..6.3)).to_homogeneous()
            * Matrix3::new_translation(&Vector2::repeat(-2.0));
        let camera = Matrix3::new(32.0, -4.0, 200.0, 0.0, 22.0, 150.0, 0.0, -0.02, 1.0);
        let pixel_from_cell = Homography::from_matrix(camera * turned);
        let board = Board {
            puzzle: Puzzle::new(area, vec![tiles]),
            pixel_from_cell,
            pale: [224, 219, 204],
            pictured: Vec::new(),
        };
        Self { random, style, board }
    }

    /// The board, nudged and in another light unless it is empty, with each tile lying a little loosely.
    pub fn photo(&mut self, tiles: &[Vec<Cell>]) -> Image {
        self.photo_with_first_slid(tiles, Vector2::zeros())
    }

    /// The same, with the first tile moved by `slide` cells.
    pub fn photo_with_first_slid(&mut self, tiles: &[Vec<Cell>], slide: Vector2<f64>) -> Image {
        let nudge = if tiles.is_empty() { 0.0 } else { 1.0 };
        let mut between = |reach: f64| self.random.random_range(-1.0..1.0) * reach;
        let moved = Rotation2::new(between(0.1 * nudge))
            .to_homogeneous()
            .append_translation(&Vector2::new(between(0.5 * nudge), between(0.5 * nudge)));
        let light = Colour::from_fn(|_, _| 0.9 + between(0.15 * nudge) as f32);
        let mut laid: Vec<_> =
            tiles.iter().map(|cells| (cells, Vector2::new(between(0.06), between(0.06)), between(9.0))).collect();
        if let Some((_, offset, _)) = laid.first_mut() {
            *offset += slide;
        }
        let cell_from_pixel = (self.board.pixel_from_cell * Homography::from_matrix(moved)).inverse();
        let mut image = Image::new(SIZE[0] * 2, SIZE[1] * 2);
        for (index, pixel) in image.pixels_mut().iter_mut().enumerate() {
            let at = cell_from_pixel
                .apply(Point2::new(index % (SIZE[0] * 2), index / (SIZE[0] * 2)).map(|at| at as f64 / 2.0 - 0.25));
            let is_near = at.iter().all(|at| (-1.5..5.5).contains(at));
            let on_tile = laid.iter().enumerate().filter(|_| is_near).find_map(|(number, (cells, offset, seed))| {
                let depth = depth(cells, at - offset);
                (depth > 0.0).then(|| self.tile(number, at, depth, *seed))
            });
            let colour = on_tile.unwrap_or_else(|| if is_near { self.print(at) } else { Colour::new(0.2, 0.3, 0.45) });
            let noise = self.random.random_range(-0.03..0.03);
            *pixel = colour.component_mul(&light).map(|level| ((level + noise) * 255.0) as u8).into();
        }
        image.resized(SIZE[0], SIZE[1]).unwrap()
    }

    fn print(&self, at: Point2<f64>) -> Colour {
        match depth(self.board.puzzle.area.cells(), at) {
            0.0.. => PALE.into(),
            -0.05.. => Colour::repeat(0.15),
            _ if waves(at * 1.3, 1.0) > 0.45 => Colour::new(0.15, 0.3, 0.1),
            _ => Colour::new(0.25, 0.55, 0.25),
        }
    }

    fn tile(&self, number: usize, at: Point2<f64>, depth: f64, seed: f64) -> Colour {
        const PAINTS: [[f32; 3]; 4] = [[0.2, 0.5, 0.9], [0.8, 0.5, 0.3], [0.2, 0.35, 0.6], [0.6, 0.3, 0.8]];
        let is_ink = (depth - 0.15 - 0.05 * f64::from(waves(at * 1.5, seed))).abs() < 0.02
            || depth > 0.2 && waves(at * 2.2, seed) > 0.6;
        let colour: Colour = match self.style {
            Style::Plain => PAINTS[number % 4].into(),
            Style::OneColourDrawn | Style::White if is_ink => Colour::repeat(0.15),
            Style::OneColour | Style::OneColourDrawn => PAINTS[0].into(),
            Style::White => Colour::new(0.86, 0.87, 0.87),
            Style::Painted => Colour::from_fn(|channel, _| 0.5 + 0.35 * waves(at * 0.6, seed + channel as f64 * 2.0)),
        };
        // The cut edge of the cardboard.
        if depth < 0.025 { colour * 0.5 } else { colour }
    }
}
