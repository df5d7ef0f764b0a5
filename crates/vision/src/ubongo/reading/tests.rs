//! Boards and tiles that are painted here, seen from any side, and read back.

use nalgebra::{Matrix3, Point2, Rotation3, Vector2, Vector3};
use rand::{Rng, SeedableRng};
use tableref_referee::ubongo::{Puzzle, Shape};

use super::raster::Colour;
use super::*;
use crate::Homography;
use crate::ubongo::cells::corner;

/// Pixels for each cell of a painted table, which is this many cells wide and high.
const CELL: f64 = 40.0;
const TABLE: f64 = 20.0;
const PALE: Colour = [225, 235, 240];
const INKS: [Colour; 4] = [[40, 60, 220], [210, 130, 40], [40, 200, 230], [190, 60, 200]];
const AREA: &str = ".##./####/####/##..";
/// Each covers `AREA`.
const ROWS: [&str; 6] = [
    "###/.#. ###/##. ##/#.",
    "###/##. ### ###/#..",
    "###/##. ### ####",
    "###/##. ###/#.. ##/#.",
    "###/##. ##/## ##/#.",
    "###/##. ##./.## ##/#.",
];

fn shapes(text: &str) -> Vec<Shape> {
    text.split(' ').map(|shape| shape.parse().unwrap()).collect()
}

struct Table(Image);

impl Table {
    fn new() -> Self {
        let mut image = Image::new((TABLE * CELL) as usize, (TABLE * CELL) as usize);
        image.pixels_mut().fill([90, 120, 150]);
        Self(image)
    }

    /// Lengths are in cells, from the table's top left corner.
    fn paint_box(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], colour: Colour) {
        let (pixel, stride) = (|cells: f64| (cells * CELL).round() as usize, self.0.width());
        for row in pixel(y)..pixel(y + height) {
            self.0.pixels_mut()[row * stride..][pixel(x)..pixel(x + width)].fill(colour);
        }
    }

    fn paint(&mut self, shape: &Shape, [x, y]: [f64; 2], cell: f64, colour: Colour) {
        for &(column, row) in shape.cells() {
            self.paint_box([x + f64::from(column) * cell, y + f64::from(row) * cell], [cell; 2], colour);
        }
    }

    /// A board whose area's corner is at (9, 7), with one row of tiles below it.
    fn with_junior_board(area: &str, row: &str) -> Self {
        let mut table = Self::new();
        table.paint_box([8.0, 6.0], [6.0, 7.5], [60, 150, 50]);
        table.paint(&area.parse().unwrap(), [9.0, 7.0], 1.0, PALE);
        for ((tile, x), ink) in shapes(row).iter().zip([8.4, 10.3, 12.2]).zip(INKS) {
            table.paint(tile, [x, 12.0], 0.35, ink);
        }
        table
    }

    /// The same, with six rows to the left of the area.
    fn with_original_board() -> Self {
        let mut table = Self::new();
        table.paint_box([5.0, 5.5], [9.0, 7.0], [25, 25, 25]);
        table.paint(&AREA.parse().unwrap(), [9.0, 7.0], 1.0, PALE);
        for (row, y) in ROWS.iter().zip(6..) {
            for ((tile, x), ink) in shapes(row).iter().zip([5.8, 6.7, 7.6]).zip(INKS) {
                table.paint(&tile.turned(), [x, f64::from(y)], 0.225, ink);
            }
        }
        table
    }

    /// A photo from `elevation` degrees above the table, and where the table's cells are in it.
    fn photo(&self, elevation: f64, turn: f64, distance: f64) -> (Image, Homography) {
        let rotation = Rotation3::from_euler_angles((elevation - 90.0).to_radians(), 0.0, 0.0)
            * Rotation3::from_euler_angles(0.0, 0.0, turn.to_radians());
        let mut pose = rotation.into_inner();
        pose.set_column(2, &(Vector3::z() * distance));
        let lens = Matrix3::new(900.0, 0.0, 480.0, 0.0, 900.0, 360.0, 0.0, 0.0, 1.0);
        let pixel_from_cell =
            Homography::from_matrix(lens * pose) * Homography::scaling(1.0, Vector2::repeat(-TABLE / 2.0));
        let painted_from_cell = Homography::scaling(CELL, Vector2::repeat(-0.5));
        (crate::rectify(&self.0, painted_from_cell * pixel_from_cell.inverse(), [960, 720]).unwrap(), pixel_from_cell)
    }
}

fn boards(image: &Image) -> Boards {
    find_boards(image, &Stages::default()).unwrap()
}

fn puzzles(image: &Image) -> Vec<Puzzle> {
    boards(image).read.iter().map(|board| board.puzzle.canonical()).collect()
}

fn troubles(image: &Image) -> Vec<Trouble> {
    boards(image).unread.iter().map(|board| board.trouble).collect()
}

fn puzzle(area: &str, rows: &[&str]) -> Puzzle {
    Puzzle::new(area.parse().unwrap(), rows.iter().map(|row| shapes(row)).collect()).canonical()
}

fn views(count: usize) -> impl Iterator<Item = (f64, f64)> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    (0..count).map(move |_| (random.random_range(35.0..90.0), random.random_range(0.0..360.0)))
}

#[test]
fn a_board_is_read_and_placed_from_any_side() {
    let table = Table::with_junior_board(AREA, ROWS[0]);
    for (elevation, turn) in views(12) {
        let (photo, pixel_from_table) = table.photo(elevation, turn, 22.0);
        let [board] = &boards(&photo).read[..] else { panic!("not one board from {elevation}, {turn}") };
        assert_eq!(board.puzzle.canonical(), puzzle(AREA, &ROWS[..1]));
        for [start, _] in board.puzzle.area.outline() {
            let place: Point2<f64> = pixel_from_table.inverse().apply(board.pixel_from_cell.apply(corner(start)));
            assert!((place - place.map(f64::round)).norm() < 0.04, "{place} from {elevation}, {turn}");
        }
    }
}

#[test]
fn six_rows_come_in_die_order_however_the_board_lies() {
    let (table, truth) = (Table::with_original_board(), puzzle(AREA, &ROWS));
    assert!(truth.is_solvable());
    for (elevation, turn) in views(6) {
        assert_eq!(puzzles(&table.photo(elevation, turn, 20.0).0), std::slice::from_ref(&truth), "{elevation}, {turn}");
    }
}

#[test]
fn the_pictures_say_how_many_cells_a_plain_box_has() {
    let (area, row) = ("####/####/####", "### ###/##. ###/#..");
    assert_eq!(puzzles(&Table::with_junior_board(area, row).photo(50.0, 70.0, 22.0).0), [puzzle(area, &[row])]);
}

#[test]
fn tiles_that_cannot_cover_the_area_are_not_believed() {
    let photo = Table::with_junior_board(AREA, "###/.#. ###/##. ####").photo(70.0, 10.0, 22.0).0;
    assert_eq!((puzzles(&photo), troubles(&photo)), (vec![], vec![Trouble::Unreadable]));
}

#[test]
fn the_gap_beside_a_laid_tile_is_no_puzzle() {
    let mut table = Table::with_junior_board("####/####/####", "### ###/##. ###/#..");
    table.paint(&"#/#/#".parse().unwrap(), [9.0, 7.0], 1.0, INKS[0]);
    assert!(puzzle("###/###/###", &["###/##. ###/#.."]).is_solvable());
    assert_eq!(puzzles(&table.photo(70.0, 10.0, 22.0).0), []);
}

#[test]
fn stray_marks_at_the_ends_of_six_rows_are_left_out() {
    let mut table = Table::with_original_board();
    for y in 6..12 {
        table.paint(&"#/#".parse().unwrap(), [8.6, f64::from(y) + 0.2], 0.2, INKS[0]);
    }
    assert_eq!(puzzles(&table.photo(70.0, 10.0, 20.0).0), [puzzle(AREA, &ROWS)]);
}

#[test]
fn a_board_with_a_hidden_row_is_not_read() {
    let mut table = Table::with_original_board();
    table.paint_box([5.0, 7.95], [3.6, 1.0], [140, 160, 210]);
    assert_eq!(puzzles(&table.photo(70.0, 10.0, 20.0).0), []);
}

#[test]
fn a_board_that_cannot_be_read_says_why() {
    assert_eq!(troubles(&Table::with_original_board().photo(80.0, 10.0, 100.0).0), [Trouble::TooFar]);
    let mut hidden = Table::with_junior_board(AREA, ROWS[0]);
    hidden.paint_box([8.0, 11.8], [6.0, 1.5], [60, 150, 50]);
    assert_eq!(troubles(&hidden.photo(25.0, 10.0, 18.0).0), [Trouble::TooLow]);
    for height in [11.5, 9.5] {
        let top =
            crate::rectify(&hidden.0, Homography::scaling(1.0, Vector2::zeros()), [800, (height * CELL) as usize]);
        assert_eq!(troubles(&top.unwrap()), [Trouble::CutOff], "cut at {height}");
    }
}

#[test]
fn loose_tiles_are_read_with_or_without_a_board_and_its_pictures_are_not() {
    let tiles = shapes("### #### ###/#.. ##/##");
    for mut table in [Table::new(), Table::with_junior_board(AREA, ROWS[0])] {
        for (tile, y) in tiles.iter().zip([5.0, 7.0, 9.0, 12.0]) {
            table.paint(tile, [3.0, y], 1.0, INKS[1]);
        }
        for (elevation, turn) in views(3) {
            let found = find_tiles(&table.photo(elevation, turn, 28.0).0, &Stages::default()).unwrap();
            let listed = |row: Vec<Shape>| Puzzle::new(tiles[0].clone(), vec![row]).canonical();
            assert_eq!(listed(found.into_iter().map(|tile| tile.shape).collect()), listed(tiles.clone()));
        }
    }
}

#[test]
fn noise_and_tiny_pictures_hold_nothing() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(3);
    for (width, height) in [(0, 0), (1, 1), (2, 2), (3, 500), (500, 3), (2500, 2), (320, 240)] {
        let mut image = Image::new(width, height);
        image.pixels_mut().fill_with(|| random.random());
        assert_eq!(puzzles(&image), []);
        assert_eq!(find_tiles(&image, &Stages::default()).unwrap(), []);
    }
}
