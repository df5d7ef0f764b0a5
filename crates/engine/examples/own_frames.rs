//! Referees frames that another program supplies. Here they come from a video file:
//!
//!     cargo run --release --example own_frames -- fixtures/demo/ubongo.mp4 15

use anyhow::{Context, Result};
use tableref_engine::{Presented, Referee, ubongo};
use tableref_referee::Game;
use tableref_referee::ubongo::game::{Setup, USUAL_HOURGLASS};
use tableref_vision::source::{FrameSource, Video};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().context("give a video of a game of Ubongo, and the seconds in its hourglass")?;
    let hourglass = arguments.next().map_or(Ok(USUAL_HOURGLASS), |seconds| seconds.parse())?;

    // With named players and `automatic` off, `referee.session.press(..)` starts each round instead.
    let mut referee = Referee::new(ubongo::new_game(Setup::automatic(Some(hourglass)))?);
    let mut frames = Video::open(path.as_ref())?;
    while let Some(time) = frames.advance()? {
        for remarked in referee.show(time, frames.picture()?)? {
            // A remark is a typed value. The catalogue has words for those that are said aloud.
            if let Some(announcement) = referee.session.game().announcement(&remarked.remark) {
                println!("{:6.1}  {}", remarked.time, announcement.text);
            }
        }
    }
    let game = referee.session.game();
    game.names().iter().zip(game.scores()).for_each(|(name, score)| println!("{name}: {score}"));
    Ok(())
}
