//! Sees the tiles that lie on a board. `docs/judging-covers.md` explains the method.
//!
//! A `sight` turns the network's maps into `evidence`, prices all `pieces` by it with the weights in `params`, and
//! searches for the best `explanations`. `photo` and `watch` say where to look, and `print` finds a board again.

mod change;
mod colours;
mod evidence;
mod explanations;
mod judged;
mod params;
mod photo;
mod pieces;
mod print;
mod sight;
mod watch;

pub use explanations::{Account, Explanation};
pub use judged::JudgedBoard;
pub use params::{Cue, Cues};
pub use photo::judge_photo;
pub use watch::{BoardState, Place, Seen, Sighting, Watcher};
