//! `scan board` and `scan tiles`: what a photo shows, in words and as JSON.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use tableref_engine::files::save;
use tableref_engine::words::Worded;
use tableref_engine::words::ubongo::DIE_FACES;
use tableref_engine::{Report, Status};
use tableref_referee::ubongo::Shape;
use tableref_vision::Stages;
use tableref_vision::ubongo::{Board, Boards, LooseTile, find_boards, find_tiles};

use crate::outputs::Outputs;
use crate::pictures::Pictures;

/// Read every Ubongo board in a photo: its pale area and its pictured tiles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref scan board table.jpg
  tableref scan board table.jpg --picture read.jpg --json")]
pub struct ScanBoard {
    /// A photo of empty boards, taken from 35 degrees above the table or higher
    photo: PathBuf,
    #[command(flatten)]
    pictures: Pictures,
    /// Write the photo with the reading drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

#[derive(Serialize)]
struct BoardsJson {
    boards: Vec<BoardJson>,
    unread: Vec<UnreadJson>,
}

#[derive(Serialize)]
struct BoardJson {
    area: Vec<String>,
    choices: Vec<Vec<Vec<String>>>,
    /// The pixel at the middle of the area.
    centre: [f64; 2],
}

#[derive(Serialize)]
struct UnreadJson {
    trouble: &'static str,
    text: String,
}

impl ScanBoard {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside([&self.photo]).picture(&self.picture)?;
        let mut photo = self.pictures.photo(&self.photo)?;
        let boards = find_boards(&photo, stages)?;
        if let Some(path) = &self.picture {
            boards.draw(&mut photo, |trouble| trouble.words().to_string())?;
            save::picture(path, &photo)?;
        }
        let board_json = |board: &Board| BoardJson {
            area: board.puzzle.area.rows(),
            choices: board.puzzle.choices.iter().map(|row| row.iter().map(Shape::rows).collect()).collect(),
            centre: board.centre().map(f64::round).into(),
        };
        let unread = boards
            .unread
            .iter()
            .map(|board| UnreadJson { trouble: board.trouble.word(), text: board.trouble.words().en });
        let json = BoardsJson { boards: boards.read.iter().map(board_json).collect(), unread: unread.collect() };
        let words: String = (1..).zip(&boards.read).map(|(number, board)| describe(number, board)).collect();
        Report::new(status(boards.read.len()), words + &advice(&self.photo, &boards), &json)
    }
}

/// Read the Ubongo tiles that lie loose on the table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref scan tiles table.jpg
  tableref scan tiles table.jpg --picture read.jpg --json")]
pub struct ScanTiles {
    /// A photo of tiles that lie apart from each other
    photo: PathBuf,
    #[command(flatten)]
    pictures: Pictures,
    /// Write the photo with each tile outlined
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

#[derive(Serialize)]
struct TilesJson {
    tiles: Vec<TileJson>,
}

#[derive(Serialize)]
struct TileJson {
    shape: Vec<String>,
    /// The pixel at the middle of the tile's bounding box.
    centre: [f64; 2],
}

impl ScanTiles {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside([&self.photo]).picture(&self.picture)?;
        let mut photo = self.pictures.photo(&self.photo)?;
        let tiles = find_tiles(&photo, stages)?;
        if let Some(path) = &self.picture {
            tiles.iter().try_for_each(|tile| tile.draw(&mut photo))?;
            save::picture(path, &photo)?;
        }
        let shapes: Vec<Shape> = tiles.iter().map(|tile| tile.shape.clone()).collect();
        let words = match tiles.len() {
            0 => format!("{}: no loose tile found. Lay the tiles apart, wholly in view.", self.photo.display()),
            1 => format!("1 tile:\n{}", side_by_side(&shapes)),
            count => format!("{count} tiles, from left to right:\n{}", side_by_side(&shapes)),
        };
        let tile_json =
            |tile: &LooseTile| TileJson { shape: tile.shape.rows(), centre: tile.centre().map(f64::round).into() };
        Report::new(status(tiles.len()), words, &TilesJson { tiles: tiles.iter().map(tile_json).collect() })
    }
}

pub(super) fn status(found: usize) -> Status {
    if found == 0 { Status::Unsure } else { Status::Done }
}

/// What to mend, if a board was not read or none was seen.
pub(super) fn advice(photo: &Path, boards: &Boards) -> String {
    if boards.read.is_empty() && boards.unread.is_empty() {
        return format!("{}: no board found. Show the whole board from above, with nothing on it.", photo.display());
    }
    boards.unread.iter().map(|board| format!("{}\n", board.trouble.words())).collect()
}

fn describe(number: usize, board: &Board) -> String {
    let (area, choices) = (&board.puzzle.area, &board.puzzle.choices);
    let mut words = format!("Board {number} has {} cells:\n{}", area.size(), side_by_side(std::slice::from_ref(area)));
    for (row, tiles) in choices.iter().enumerate() {
        words += &format!("Tiles{}:\n{}", for_row(board, row), side_by_side(tiles));
    }
    words + "\n"
}

/// Names a row by its face of the die, on a board that has several.
pub(super) fn for_row(board: &Board, row: usize) -> String {
    let face = DIE_FACES.get(row).filter(|_| board.puzzle.choices.len() > 1);
    face.map(|face| format!(" for die {} ({face})", row + 1)).unwrap_or_default()
}

fn side_by_side(shapes: &[Shape]) -> String {
    let line = |y: i32| {
        let marks = |shape: &Shape| {
            (-2..shape.width()).map(|x| if shape.contains((x, y)) { '#' } else { ' ' }).collect::<String>()
        };
        shapes.iter().map(marks).collect::<String>().trim_end().to_owned() + "\n"
    };
    (0..shapes.iter().map(Shape::height).max().unwrap_or(0)).map(line).collect()
}
