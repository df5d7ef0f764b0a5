//! The one frame loop. Live play, a replay and judging a log again all run it, and no game ever sees a later frame.

use std::ops::ControlFlow;
use std::sync::mpsc::channel;

use anyhow::Result;
use tableref_vision::source::{FrameSource, Video};
use tableref_vision::{Camera, Image};
use tracing::debug_span;

use super::{Frame, Observer, Pairing, Remarked, SecondFrame, Session};

/// Hands on a frame every `period` seconds or so, until the source ends or `step` breaks off. Converting a frame costs
/// more than decoding it, so the others are not converted.
pub fn follow(
    source: &mut dyn FrameSource,
    period: f64,
    mut step: impl FnMut(f64, &Image) -> Result<ControlFlow<()>>,
) -> Result<()> {
    each_due(source, period, |time, source| step(time, debug_span!("convert").in_scope(|| source.picture())?))
}

fn each_due<S: FrameSource + ?Sized>(
    source: &mut S,
    period: f64,
    mut step: impl FnMut(f64, &mut S) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut next_look = f64::MIN;
    loop {
        let Some(time) = debug_span!("next frame").in_scope(|| source.advance())? else { return Ok(()) };
        if time >= next_look {
            next_look = time + period;
            if step(time, source)?.is_break() {
                return Ok(());
            }
        }
    }
}

/// As [`follow`], but another thread decodes the next frames meanwhile. If `step` breaks off, the video is left that
/// many frames further on.
pub fn follow_ahead(
    video: &mut Video,
    period: f64,
    mut step: impl FnMut(f64, &Image) -> Result<ControlFlow<()>>,
) -> Result<()> {
    /// Bytes of frames that may wait: at 720p, enough to decode on through a verdict.
    const MAX_WAITING: usize = 48 << 20;
    let depth = (MAX_WAITING / (3 * video.size()[0] * video.size()[1])).clamp(2, 32);
    let ((fill, filled), (free, freed)) = (channel(), channel::<Image>());
    std::thread::scope(|scope| {
        let decoding = scope.spawn(move || {
            let mut buffers = std::iter::repeat_with(Image::default).take(depth).chain(freed);
            each_due(video, period, |time, video| {
                let Some(mut buffer) = buffers.next() else { return Ok(ControlFlow::Break(())) };
                debug_span!("convert").in_scope(|| video.swap_picture(&mut buffer))?;
                fill.send((time, buffer)).ok();
                Ok(ControlFlow::Continue(()))
            })
        });
        // Dropped on leaving, which is what ends the decoding.
        let free = free;
        for (time, buffer) in filled {
            if step(time, &buffer)?.is_break() {
                return Ok(());
            }
            free.send(buffer).ok();
        }
        decoding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Whoever owns a game: this thread, or another.
pub trait Owner<G: Pairing> {
    /// Has the owner do something with the game, and waits for it.
    fn with<T: Send + 'static>(&mut self, work: impl FnOnce(&mut Session<G>) -> T + Send + 'static) -> Result<T>;
}

impl<G: Pairing> Owner<G> for Session<G> {
    fn with<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        Ok(work(self))
    }
}

/// Asks a game what it wants, looks for that in a frame, and tells the game what was seen.
pub fn look<G: Pairing>(frame: &Frame, observer: &mut G::Observer, owner: &mut impl Owner<G>) -> Result<()> {
    let time = frame.time;
    let _frame = debug_span!("frame", time).entered();
    let wanted = owner.with(move |session| session.wants(time))?;
    let seen = debug_span!("observe").in_scope(|| observer.observe(frame, &wanted))?;
    let scenery = observer.scenery();
    owner.with(move |session| {
        session.scenery = scenery;
        seen.into_iter().for_each(|seen| session.see(seen));
    })
}

/// A game with its observer, on the caller's thread and on the frames' own clock.
pub struct Referee<G: Pairing> {
    /// The game.
    pub session: Session<G>,
    /// What looks at its frames.
    pub observer: G::Observer,
    /// The camera's calibration, if it is known.
    pub calibration: Option<Camera>,
    /// The latest frame of a second camera, if there is one.
    pub second: Option<SecondFrame>,
}

impl<G: Pairing> Referee<G> {
    /// It keeps no log.
    pub fn new(game: G) -> Self {
        Self { observer: game.observer(false), session: Session::unlogged(game), calibration: None, second: None }
    }

    /// Takes in a frame that was captured at `time` seconds, and gives what there is to say.
    pub fn show(&mut self, time: f64, picture: &Image) -> Result<Vec<Remarked<G>>> {
        self.session.advance_to(time);
        let frame = Frame {
            time,
            picture,
            calibration: self.calibration,
            is_handedness_known: true,
            second: self.second.clone(),
        };
        look(&frame, &mut self.observer, &mut self.session)?;
        Ok(self.session.take_remarks())
    }
}
