//! `tableref replay uggtect`: referees a recorded game.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tableref_engine::{Report, files, uggtect};

use super::sitting::Sitting;
use crate::replay::{self, Commentary};

/// Referee a recorded game of Ugg-Tect
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref replay uggtect game.mp4 --deck cards\n  \
                        tableref replay uggtect game.mp4 --deck cards --shown-cards\n  \
                        tableref replay uggtect game.mp4 --deck cards --camera camera.toml --pictures calls")]
pub struct ReplayUggtect {
    /// The recorded game: a video, or the log of a game played with --record
    video: PathBuf,
    /// The folder of cards that were played with. A video needs it; a log has its own
    #[arg(long, value_name = "FOLDER")]
    deck: Option<PathBuf>,
    #[command(flatten)]
    sitting: Sitting,
    /// Teams claim by laying the printed card beside the monument, and nothing else scores. The deck needs NAME.jpg
    /// beside each NAME.toml
    #[arg(long)]
    shown_cards: bool,
    /// Write a picture of each call and each near miss into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

impl ReplayUggtect {
    pub fn run(self, json: bool) -> Result<Report> {
        if replay::is_log(&self.video) {
            return replay::judge_again(&self.video);
        }
        let folder = self.deck.context("a video needs --deck FOLDER, with the cards that were played")?;
        let set = self.sitting.parts_for_deck(&folder)?;
        let cards = files::read_deck(&folder, &set.parts)?;
        let mut video = self.sitting.pictures.video(&self.video)?;
        let mut commentary = Commentary::on(&video, self.pictures, json)?;
        let faces = files::read_faces(&folder, &set.parts)?;
        let calibration = self.sitting.setup([video.size()])?.camera;
        let recorded = uggtect::Recorded { set, cards, faces, calibration, only_shown: self.shown_cards };
        uggtect::replay(&mut video, recorded, &mut commentary)
    }
}
