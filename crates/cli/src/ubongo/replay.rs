//! `replay ubongo`: referees a recorded game.

use std::path::PathBuf;

use anyhow::Result;
use tableref_engine::{Report, ubongo};

use crate::pictures::Pictures;
use crate::replay::{self, Commentary};

const EXAMPLES: &str = "Examples:
  tableref replay ubongo game.mp4
  tableref replay ubongo game.mp4 --hourglass 60 --pictures calls";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The recorded game, or the log of one played with --record
    video: PathBuf,
    #[command(flatten)]
    input: Pictures,
    /// How long the sand runs [default: as in the log beside the video, or else 45]
    #[arg(long, value_name = "SECONDS")]
    hourglass: Option<f64>,
    /// Write a picture of each call and each rejected attempt into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Report> {
    if replay::is_log(&arguments.video) {
        return replay::judge_again(&arguments.video);
    }
    let mut video = arguments.input.video(&arguments.video)?;
    let mut commentary = Commentary::on(&video, arguments.pictures, json)?;
    ubongo::replay(&arguments.video, &mut video, arguments.hourglass, &mut commentary)
}
