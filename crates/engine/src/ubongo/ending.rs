//! The verdict on the boards in a video, as they stand at its end.

use anyhow::Result;
use tableref_referee::Verdict;
use tableref_referee::ubongo::{CoverDoubt, CoverRuling};
use tableref_vision::source::{Still, Video};
use tableref_vision::ubongo::{JudgedBoard, judge_photo};
use tableref_vision::{Image, Stages};

/// Frames before the last, and the seconds between them. A phone shakes for about this long as its button is pressed.
const EARLIER_FRAMES: usize = 6;
const PERIOD: f64 = 0.25;

/// The frame that decides, with its boards.
pub struct Ending {
    /// The frame.
    pub still: Still,
    /// The one with the most tiles first.
    pub boards: Vec<JudgedBoard>,
}

impl Ending {
    fn verdict(&self) -> Verdict {
        self.boards.first().map_or(Verdict::Unsure, |board| board.ruling.verdict)
    }

    fn is_hidden(&self) -> bool {
        self.boards.first().is_some_and(|board| board.ruling.doubt == Some(CoverDoubt::Hidden))
    }
}

/// With no photo of the `empty` boards, the first frame is taken for one if no tile lies on them there.
pub fn judge_video(video: &mut Video, empty: Option<&Image>, die: Option<u8>, stages: &Stages) -> Result<Ending> {
    let first = video.still()?.picture;
    let stills = video.ending(EARLIER_FRAMES, PERIOD)?;
    if empty.is_none() && shows_empty_boards(&first)? {
        let ending = judge_stills(&stills, Some(&first), die, stages)?;
        // Otherwise the video may have gone on to other boards.
        if ending.verdict() != Verdict::Unsure || ending.is_hidden() {
            return Ok(ending);
        }
    }
    judge_stills(&stills, empty, die, stages)
}

fn shows_empty_boards(picture: &Image) -> Result<bool> {
    let boards = judge_photo(picture, None, None, &Stages::default())?;
    Ok(!boards.is_empty() && boards.iter().all(|board| board.puzzle.is_some() && board.tiles() == 0))
}

/// The latest verdict holds unless the one before it differs. What came before a hand says nothing of the end.
fn judge_stills(stills: &[Still], empty: Option<&Image>, die: Option<u8>, stages: &Stages) -> Result<Ending> {
    let judge = |still: &Still| -> Result<Ending> {
        Ok(Ending { boards: judge_photo(&still.picture, empty, die, stages)?, still: still.clone() })
    };
    let mut best = judge(&stills[0])?;
    for still in &stills[1..] {
        if best.is_hidden() {
            break;
        }
        let earlier = judge(still)?;
        match (best.verdict(), earlier.verdict()) {
            (Verdict::Unsure, Verdict::Unsure) if best.boards.is_empty() || earlier.is_hidden() => best = earlier,
            (_, Verdict::Unsure) if earlier.is_hidden() => break,
            (_, Verdict::Unsure) => {}
            (Verdict::Unsure, _) => best = earlier,
            (later, before) if later == before => break,
            _ => {
                best.boards[0].ruling = CoverRuling::unsure(CoverDoubt::Unclear);
                break;
            }
        }
    }
    Ok(best)
}
