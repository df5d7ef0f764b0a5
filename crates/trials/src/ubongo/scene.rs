//! Paints what lies on the table, as one camera sees it, and what each point truly shows.

use tableref_vision::ubongo::Class;
use tiny_skia::{BlendMode, Pixmap, Transform};

use super::board::Board;
use super::tiles::{Tile, TileSet, outline};
use crate::camera::Camera;
use crate::dice::Dice;
use crate::paint::colour::{BLACK, Rgb};
use crate::paint::hand::Hand;
use crate::paint::table::{Table, clutter};
use crate::paint::{Brush, Point, moved, step};

/// Pixels of the canvas for each of the photo.
const OVERSAMPLING: f32 = 1.3;
/// Cells across the line that counts as a tile's edge.
const SEAM_WIDTH: f32 = 0.14;

/// The things on a table, each with its pose.
#[derive(Clone, Default)]
pub struct Scene {
    /// Lowest first.
    pub boards: Vec<(Board, Transform)>,
    /// Lowest first.
    pub tiles: Vec<Tile>,
    /// Over everything else.
    pub hands: Vec<(Hand, Transform)>,
    pub(super) clutter: Vec<(Dice, Transform)>,
}

/// A square of the table.
pub struct Canvas {
    pixmap: Pixmap,
    pixel_from_table: Transform,
}

impl Canvas {
    fn new(centre: Point, reach: f32, per_cell: f32) -> Self {
        let side = (2.0 * reach * per_cell) as u32;
        let pixel_from_table =
            Transform::from_translate(reach - centre[0], reach - centre[1]).post_scale(per_cell, per_cell);
        Self { pixmap: Pixmap::new(side, side).expect("a canvas is not empty"), pixel_from_table }
    }

    fn brush(&mut self) -> Brush<'_> {
        Brush::new(&mut self.pixmap, self.pixel_from_table)
    }

    /// Red, green and blue, each times the opacity, and the opacity.
    #[inline]
    fn sample(&self, point: Point) -> [f32; 4] {
        let (Transform { sx, tx, ty, .. }, side) = (self.pixel_from_table, self.pixmap.width() as usize);
        let (x, y) = (point[0] * sx + tx - 0.5, point[1] * sx + ty - 0.5);
        if !(x > 0.0 && y > 0.0 && x.max(y) < (side - 1) as f32) {
            return [0.0; 4];
        }
        let (column, row, pixels) = (x as usize, y as usize, self.pixmap.data().as_chunks::<4>().0);
        let four = [0, 1, side, side + 1].map(|offset| pixels[row * side + column + offset]);
        if four == [[0; 4]; 4] {
            return [0.0; 4];
        }
        let (right, down) = (x - column as f32, y - row as f32);
        let shares = [(1.0 - right) * (1.0 - down), right * (1.0 - down), (1.0 - right) * down, right * down];
        std::array::from_fn(|channel| (0..4).map(|at| f32::from(four[at][channel]) * shares[at]).sum::<f32>() / 255.0)
    }

    #[inline]
    pub fn over(&self, table: &Table, point: Point) -> Rgb {
        let [red, green, blue, opacity] = self.sample(point);
        let under = if opacity < 0.999 { table.colour(point) } else { BLACK };
        Rgb([
            red + under.0[0] * (1.0 - opacity),
            green + under.0[1] * (1.0 - opacity),
            blue + under.0[2] * (1.0 - opacity),
        ])
    }
}

/// What each point shows. The first canvas has paper, tile and seam, and the second picture, hand and board.
pub struct Truth([Canvas; 2]);

impl Truth {
    /// From 0 to 1, in the order of [`Class`].
    pub fn at(&self, point: Point) -> [f32; Class::COUNT] {
        let [[paper, tile, seam, _], [picture, hand, board, _]] = self.0.each_ref().map(|canvas| canvas.sample(point));
        [paper, tile, seam, picture, hand, board]
    }
}

/// Where a tile's face at some height, in tiles, seems to lie.
fn raised(tile: &Tile, set: &TileSet, camera: &Camera, height: f32) -> Transform {
    let [right, down] = camera.parallax(tile.centre()).map(|shift| shift * set.thickness * height);
    tile.pose.post_translate(right, down)
}

impl Scene {
    /// The things within `reach` of the camera's target. Shadows fall towards `shadows`, in radians.
    pub(super) fn paint(&self, dice: &mut Dice, set: &TileSet, camera: &Camera, reach: f32) -> Canvas {
        let mut canvas = Canvas::new(camera.target, reach, camera.zoom * OVERSAMPLING);
        let mut brush = canvas.brush();
        for (dice, pose) in &self.clutter {
            clutter(&mut brush.at(*pose), &mut dice.clone());
        }
        for (board, pose) in &self.boards {
            board.draw(&mut brush.at(*pose), set);
        }
        let (cast, darkness) =
            (step([0.0; 2], dice.around(3.2), dice.within(0.0..1.2) * set.thickness), dice.within(0.05..0.45));
        let (wall_light, slit, bevel) = (dice.within(0.0..0.6), dice.within(0.15..0.55), dice.within(-0.3..0.35));
        for level in 0..=self.tiles.iter().map(|tile| tile.level).max().unwrap_or(0) {
            let tiles = || self.tiles.iter().filter(|tile| tile.level == level);
            let (foot, edge) = (f32::from(level), |tile: &Tile| outline(&tile.shape, set.clearance, set.corner_radius));
            for tile in tiles() {
                let mut brush = brush.at(raised(tile, set, camera, foot / 2.0).post_translate(cast[0], cast[1]));
                brush.shade(&edge(tile), BLACK.shader(darkness));
                brush.wash(&edge(tile), 0.14, BLACK, darkness / 3.0);
                // Little light reaches into the slit between two tiles.
                brush.at(Transform::identity()).wash(&edge(tile), 0.05, BLACK, darkness);
            }
            for tile in tiles() {
                brush.at(raised(tile, set, camera, foot)).wash(&edge(tile), 2.0 * set.clearance + 0.02, BLACK, slit);
            }
            for (tile, height) in
                [0.0, 0.35, 0.7].into_iter().flat_map(|height| tiles().map(move |tile| (tile, height)))
            {
                let colour = set.edge_colour(&tile.shape).mix(BLACK, wall_light);
                brush.at(raised(tile, set, camera, foot + height)).fill(&edge(tile), colour);
            }
            for tile in tiles() {
                let mut brush = brush.at(raised(tile, set, camera, foot + 1.0));
                let is_back = tile.pose.sx * tile.pose.sy < tile.pose.kx * tile.pose.ky;
                set.draw_face(&mut brush, &tile.shape, &edge(tile), is_back);
                if bevel > 0.0 {
                    brush.wash(
                        &outline(&tile.shape, set.clearance + 0.015, set.corner_radius),
                        0.03,
                        Rgb([0.9; 3]),
                        bevel,
                    );
                }
            }
        }
        for (hand, pose) in &self.hands {
            hand.draw(&mut brush.at(*pose));
        }
        canvas
    }

    pub(super) fn truth(&self, set: &TileSet, camera: &Camera, reach: f32) -> Truth {
        /// As fine as the network ever sees it.
        const PER_CELL: f32 = 26.0;
        const FIRST: Rgb = Rgb([1.0, 0.0, 0.0]);
        const SECOND: Rgb = Rgb([0.0, 1.0, 0.0]);
        const THIRD: Rgb = Rgb([0.0, 0.0, 1.0]);
        let mut canvases = [0; 2].map(|_| Canvas::new(camera.target, reach, PER_CELL));
        canvases.iter_mut().for_each(|canvas| canvas.pixmap.fill(tiny_skia::Color::BLACK));
        let [mut cover, mut print] = canvases.each_mut().map(Canvas::brush);
        for (board, pose) in &self.boards {
            let (mut cover, mut print) = (cover.at(*pose), print.at(*pose));
            cover.fill(&board.edge(), BLACK);
            cover.fill(&outline(board.area(), 0.0, 0.0), FIRST);
            print.fill(&board.edge(), THIRD);
            for picture in &board.pictures {
                print.at(picture.pose).fill(&outline(&picture.shape, 0.0, 0.0), Rgb([1.0, 0.0, 1.0]));
            }
        }
        for tile in &self.tiles {
            let (top, edge) = (raised(tile, set, camera, f32::from(tile.level) + 1.0), outline(&tile.shape, 0.0, 0.0));
            cover.at(top).fill(&edge, SECOND);
            cover.at(top).blending(BlendMode::Lighten).stroke(&edge, SEAM_WIDTH, THIRD);
            print.at(top).blending(BlendMode::Darken).fill(&edge, THIRD);
        }
        for (hand, pose) in &self.hands {
            hand.silhouette(&mut cover.at(*pose), BLACK);
            hand.silhouette(&mut print.at(*pose).blending(BlendMode::Darken), THIRD);
            hand.silhouette(&mut print.at(*pose).blending(BlendMode::Lighten), SECOND);
        }
        Truth(canvases)
    }

    /// Whether no hand comes near the first board's area.
    pub fn is_clear(&self) -> bool {
        /// Cells from the middle of a cell: its corner, and a little more.
        const CLEARANCE: f32 = 0.9;
        let Some((board, pose)) = self.boards.first() else { return true };
        self.hands.iter().all(|(hand, hand_pose)| {
            let hand_from_board = hand_pose.invert().unwrap_or_default().pre_concat(*pose);
            let middles = board.area().cells().iter().map(|(x, y)| [*x as f32 + 0.5, *y as f32 + 0.5]);
            middles.map(|middle| hand.distance_to(moved(hand_from_board, middle))).all(|distance| distance > CLEARANCE)
        })
    }
}
