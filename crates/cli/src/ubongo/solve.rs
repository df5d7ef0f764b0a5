//! `solve`: a solution, or one tile of it, for each board in a photo.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tableref_engine::Report;
use tableref_engine::files::save;
use tableref_referee::ubongo::{PlacedTile, Puzzle, Shape};
use tableref_vision::Stages;
use tableref_vision::ubongo::{Board, find_boards};

use super::scan::{advice, for_row, status};
use crate::outputs::Outputs;
use crate::pictures::Pictures;

/// Show how to solve each Ubongo board in a photo, or give one tile as a hint
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref solve board.jpg
  tableref solve board.jpg --hint --picture hint.jpg
  tableref solve original-board.jpg --die 4")]
pub struct Solve {
    /// A photo of empty boards
    photo: PathBuf,
    #[command(flatten)]
    pictures: Pictures,
    /// Show where one tile goes, and no more
    #[arg(long)]
    hint: bool,
    /// The row of an original board: 1 shield, 2 hand, 3 antelope, 4 snake, 5 elephant, 6 mask
    #[arg(long, value_name = "1-6", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=6))]
    die: u8,
    /// Write the photo with the tiles drawn in their places
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

#[derive(Serialize)]
struct SolutionsJson {
    boards: Vec<SolutionJson>,
}

#[derive(Serialize)]
struct SolutionJson {
    area: Vec<String>,
    /// The area's rows, with a letter for each tile and `#` for a cell that is left open.
    solution: Vec<String>,
}

impl Solve {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside([&self.photo]).picture(&self.picture)?;
        let mut photo = self.pictures.photo(&self.photo)?;
        let boards = find_boards(&photo, stages)?;
        let (mut words, mut solutions) = (String::new(), Vec::new());
        for (number, board) in (1..).zip(&boards.read) {
            let (row, tiles) = (self.row(board), self.tiles_to_show(&board.puzzle)?);
            if self.picture.is_some() {
                tiles.iter().try_for_each(|tile| board.draw_tile(&mut photo, row, tile))?;
            }
            let solution = lettered(&board.puzzle.area, &tiles);
            let what = if self.hint { "one tile goes on the letters" } else { "each letter is one tile" };
            words += &format!("Board {number}{}, {what}:\n", for_row(board, row));
            words.extend(solution.iter().map(|line| format!("  {}\n", line.replace('.', " ").trim_end())));
            solutions.push(SolutionJson { area: board.puzzle.area.rows(), solution });
        }
        if let Some(path) = &self.picture {
            save::picture(path, &photo)?;
        }
        Report::new(
            status(solutions.len()),
            words + &advice(&self.photo, &boards),
            &SolutionsJson { boards: solutions },
        )
    }

    fn row(&self, board: &Board) -> usize {
        usize::from(self.die).min(board.puzzle.choices.len()) - 1
    }

    fn tiles_to_show(&self, puzzle: &Puzzle) -> Result<Vec<PlacedTile>> {
        let die = Some(self.die);
        Ok(if self.hint { puzzle.hint(die)?.into_iter().collect() } else { puzzle.solution(die)?.unwrap_or_default() })
    }
}

fn lettered(area: &Shape, tiles: &[PlacedTile]) -> Vec<String> {
    let mark = |cell| match ('A'..='Z').zip(tiles).find(|(_, tile)| tile.cells.contains(&cell)) {
        Some((letter, _)) => letter,
        None if area.contains(cell) => '#',
        None => '.',
    };
    (0..area.height()).map(|y| (0..area.width()).map(|x| mark((x, y))).collect()).collect()
}
