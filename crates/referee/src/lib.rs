//! The rules of Ubongo Junior and Ugg-Tect. Observations and times come in as values: nothing here
//! touches a camera, a file, the network or a clock.

mod history;
pub mod ubongo;
pub mod uggtect;
mod verdict;

pub use history::{Entry, History, Refusal, Rules};
pub use verdict::Verdict;
