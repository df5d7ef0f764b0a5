//! Live play. One thread owns the game, one takes each camera's frames, and one looks at them.

mod archive;
mod browser;
mod camera;
mod desk;
mod feed;
mod paced_video;
mod play;
mod recording;
mod source;
mod table;

pub use archive::{Archive, judge_again, read_beside};
pub use camera::Cameraman;
pub use feed::Role;
pub use play::{Demo, GameKind, Play, Summary};
pub use source::{Source, webcam_names};
pub use table::Table;
