//! One game in progress. The engine feeds frames and button presses to a game of `tableref-referee`, and keeps the
//! log, the file formats and the catalogue of words.
//!
//! To referee frames of your own, use a [`Referee`]: `examples/own_frames.rs` is a whole program.

pub mod case;
pub mod files;
mod home;
pub mod live;
mod log;
mod presentation;
#[cfg(test)]
mod random_play;
mod recheck;
mod rejudge;
pub mod replay;
mod report;
mod session;
pub mod ubongo;
pub mod uggtect;
pub mod words;

pub use home::{Given, Home, is_plain_name};
pub use presentation::{Moment, Narration, Presented, Viewer};
pub use recheck::recheck;
pub use report::{Report, Status};
pub use session::{Pairing, Referee, Remarked, SecondFrame, Seen, Session};

/// One line here registers a game.
pub const GAMES: &[live::GameKind] = &[ubongo::KIND, uggtect::KIND];
