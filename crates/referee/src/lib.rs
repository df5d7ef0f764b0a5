//! The rules of Ubongo Junior and Ugg-Tect. Observations and times come in as values: nothing here
//! touches a camera, a file, the network or a clock.

mod game;
mod history;
mod spot;
pub mod ubongo;
pub mod uggtect;
mod verdict;

pub use game::{Effect, Game, Input, MAX_NAME_LETTERS, Now, Pace};
pub use history::{Book, Change, Entry, History, Step};
pub use spot::Spot;
pub use verdict::Verdict;
