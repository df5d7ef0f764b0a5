//! `judge ubongo`: the verdict on a photo or a video of a covered board.

use std::path::PathBuf;

use anyhow::Result;
use tableref_engine::Report;
use tableref_engine::files::save;
use tableref_engine::ubongo::verdict::{nothing_found, picture, report};
use tableref_engine::ubongo::{Ending, judge_video};
use tableref_engine::words::ubongo::NO_BOARD_IN_EITHER;
use tableref_vision::Stages;
use tableref_vision::source::is_video;
use tableref_vision::ubongo::judge_photo;

use crate::outputs::Outputs;
use crate::pictures::Pictures;

const EXAMPLES: &str = "Examples:
  tableref judge ubongo covered.jpg
  tableref judge ubongo covered.jpg --board empty.jpg --picture verdict.jpg
  tableref judge ubongo clip.mp4
  tableref judge ubongo original.jpg --board empty.jpg --die 3";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The board with its tiles on it. In a video, it is judged as it stands at the end
    photo: PathBuf,
    #[command(flatten)]
    pictures: Pictures,
    /// The same board with no tiles on it, for a surer verdict
    #[arg(long, value_name = "EMPTY_PHOTO")]
    board: Option<PathBuf>,
    /// The printed row that counts on an original board [default: any one]
    #[arg(long, value_name = "1-6", value_parser = clap::value_parser!(u8).range(1..=6))]
    die: Option<u8>,
    /// Write the photo with the tiles and flaws drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

pub fn run(arguments: Arguments, stages: &Stages) -> Result<Report> {
    Outputs::beside([&arguments.photo].into_iter().chain(&arguments.board)).picture(&arguments.picture)?;
    let pictures = arguments.pictures;
    let read_empty = || arguments.board.as_deref().map(|path| pictures.photo(path)).transpose();
    let (photo, boards, time) = if is_video(&arguments.photo) {
        let Ending { still, boards } =
            judge_video(&mut pictures.video(&arguments.photo)?, read_empty()?.as_ref(), arguments.die, stages)?;
        (still.picture, boards, Some(still.time))
    } else {
        let (photo, empty) = std::thread::scope(|scope| {
            let photo = scope.spawn(|| pictures.photo(&arguments.photo));
            let empty = read_empty();
            (photo.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), empty)
        });
        let photo = photo?;
        let boards = judge_photo(&photo, empty?.as_ref(), arguments.die, stages)?;
        (photo, boards, None)
    };
    if let Some(path) = &arguments.picture {
        save::picture(path, &picture(&photo, &boards)?)?;
    }
    let is_lost = boards.is_empty() && arguments.board.is_some();
    Ok(if is_lost { nothing_found(NO_BOARD_IN_EITHER) } else { report(&boards) }?.at_time(time))
}
