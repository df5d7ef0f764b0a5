//! The one frame loop. Replays and live games both run it: it never looks ahead and keeps no frames.

use std::ops::ControlFlow;

use anyhow::Result;
use tableref_vision::Image;
use tableref_vision::source::FrameSource;

/// Follows a game through its frames. Times are seconds on the source's own clock, and need not be evenly spaced.
pub trait Follower {
    /// Whether the frame at `time` is worth converting, which costs more than decoding it.
    fn wants(&self, time: f64) -> bool;

    /// Takes in a wanted frame, and says whether to go on.
    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>>;
}

/// Runs until the source ends or the follower breaks off.
pub fn follow(source: &mut dyn FrameSource, follower: &mut impl Follower) -> Result<()> {
    while let Some(time) = source.advance()? {
        if follower.wants(time) && follower.step(time, source.picture()?)?.is_break() {
            break;
        }
    }
    Ok(())
}
