//! The one frame loop. Replays and live games both run it: it never looks ahead and keeps no frames.

use std::ops::ControlFlow;

use anyhow::Result;
use tableref_vision::Image;
use tableref_vision::source::FrameSource;

/// Follows a game through its frames. Times are seconds on the source's own clock, and need not be evenly spaced.
pub trait Follower {
    /// The least seconds between the frames that it looks at. Converting a frame costs more than decoding it.
    const LOOK_PERIOD: f64;

    /// Takes in a frame, and says whether to go on.
    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>>;
}

/// Runs until the source ends or the follower breaks off.
pub fn follow<F: Follower>(source: &mut dyn FrameSource, follower: &mut F) -> Result<()> {
    let mut next_look = f64::MIN;
    while let Some(time) = source.advance()? {
        if time >= next_look {
            next_look = time + F::LOOK_PERIOD;
            if follower.step(time, source.picture()?)?.is_break() {
                break;
            }
        }
    }
    Ok(())
}
