//! What was wrong with a video that could be played all the same.

use std::fmt;

/// A reason why calls may be missing or late. Times are seconds of the video.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VideoFault {
    /// The decoder met damage, and went on.
    Damaged {
        /// The last frame before it.
        from: f64,
        /// The last frame that it touched.
        to: f64,
    },
    /// Time passes with no picture.
    NoFrames {
        /// The last frame before the gap.
        from: f64,
        /// The first one after it.
        to: f64,
    },
    /// The frames were taken too far apart to follow a game.
    TimeLapse {
        /// At the table. `None` where only the motion in the pictures tells.
        seconds_per_frame: Option<f64>,
    },
}

impl fmt::Display for VideoFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let clock = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
        match *self {
            Self::Damaged { from, to } => write!(
                formatter,
                "The video is damaged between {} and {}, so a call there may be late or missing.",
                clock(from),
                clock(to.ceil())
            ),
            Self::NoFrames { from, to } => write!(
                formatter,
                "The video has no picture between {} and {}, so a call there may be late or missing.",
                clock(from),
                clock(to.ceil())
            ),
            Self::TimeLapse { seconds_per_frame } => {
                match seconds_per_frame {
                    Some(seconds) => write!(formatter, "This is a time-lapse, with one frame in {seconds:.1} s")?,
                    None => write!(formatter, "Things move as fast as in a time-lapse")?,
                }
                write!(formatter, ", so calls may be missing. Record at normal speed, with 10 frames a second or more.")
            }
        }
    }
}
