//! A live game: the camera's thread, the game and its log, and the server of the page.

mod archive;
mod camera;
mod clock;
pub mod command;
pub mod demo;
mod footage;
mod home;
mod journal;
mod ledger;
mod log;
mod paced_video;
mod play;
mod recording;
pub mod rejudge;
pub mod server;
mod session;
mod source;
mod spot;
mod table;

use anyhow::{Context, Result};
pub use footage::Footage;
pub use home::{Given, Home, save_in_folder};
pub use journal::{Journal, Tone};
pub use ledger::Ledger;
pub use log::Line;
pub use play::{Call, Eyes, GameKind, Pace, Play, Viewer};
pub use rejudge::Difference;
pub use spot::{Spot, check_name};
pub use table::{SharedTable, Sight, Table, is_plain_name};

/// One line here registers a game.
const GAMES: &[GameKind] = &[crate::ubongo::live::KIND, crate::uggtect::live::KIND];

fn game_kind(name: &str) -> Result<&'static GameKind> {
    GAMES.iter().find(|kind| kind.name == name).with_context(|| format!("there is no game called `{name}`"))
}
