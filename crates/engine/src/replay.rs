//! A replay: the frame loop over a video file, for a game that sets itself up.

use std::ops::ControlFlow;

use anyhow::Result;
use serde_json::json;
use tableref_referee::Pace;
use tableref_vision::Image;
use tableref_vision::source::Video;

use crate::presentation::{Narration, Presented};
use crate::report::{Report, Status};
use crate::session::{Referee, follow_ahead};
use crate::words;

/// Follows a replay as it goes.
pub trait Listener {
    /// So many seconds of the video have been watched. An error stops the replay.
    fn watched(&mut self, seconds: f64) -> Result<()>;
    /// Something happened. The picture has what the camera made of it.
    fn hear(&mut self, time: f64, narration: &Narration, picture: Option<&Image>) -> Result<()>;
}

/// A game after its video.
pub(crate) struct Replayed<G: Presented> {
    pub referee: Referee<G>,
    /// All that was said, with its time.
    pub remarks: Vec<(f64, G::Remark)>,
    /// How much of the video was watched.
    pub seconds: f64,
}

impl<G: Presented> Replayed<G> {
    /// Watches until the video ends, or until the game has been over for `aftermath` seconds.
    pub fn watch(referee: Referee<G>, video: &mut Video, aftermath: f64, listener: &mut dyn Listener) -> Result<Self> {
        let mut replayed = Self { referee, remarks: Vec::new(), seconds: 0.0 };
        let mut stopped = None;
        let mut over_since = None;
        follow_ahead(video, G::LOOK_PERIOD, |time, picture| {
            listener.watched(time)?;
            for remarked in replayed.referee.show(time, picture)? {
                if let Some(narration) = G::narration(&replayed.referee, &remarked, picture.size()) {
                    listener.hear(remarked.time, &narration, remarked.picture.as_deref())?;
                }
                replayed.remarks.push((remarked.time, remarked.remark));
            }
            over_since = (replayed.referee.session.pace() == Pace::Over).then(|| over_since.unwrap_or(time));
            let is_done = over_since.is_some_and(|since| time >= since + aftermath);
            stopped = is_done.then_some(time);
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(Self { seconds: stopped.unwrap_or(video.time()), ..replayed })
    }

    /// A score is provisional if it rests on things that a silent video cannot show. `notes` come before it.
    pub fn report(&self, video: &Video, is_provisional: bool, notes: Vec<String>) -> Result<Report> {
        let game = self.referee.session.game();
        let (names, scores) = (game.names(), game.scores());
        let leaders = game.leaders().into_iter().filter(|_| game.is_decided(self.seconds));
        let winners: Vec<_> = leaders.map(|leader| names[leader].clone()).collect();
        let warnings: Vec<_> = video.faults().iter().map(ToString::to_string).collect();

        let mut lines: Vec<_> = video.is_cut_short().then(|| words::cut_short(self.seconds)).into_iter().collect();
        lines.extend_from_slice(&warnings);
        if names.is_empty() {
            lines.push(words::NO_GAME_FOUND.into());
        } else {
            lines.extend(notes.into_iter().chain(words::standings(&names, &scores, &winners, is_provisional)));
        }

        let seats =
            game.first_seats().into_iter().map(|seat| <[f64; 2]>::from(seat.pixel(video.size()).map(f64::round)));
        let player = |((name, score), seat)| json!({ "name": name, "seat": seat, "score": score });
        let json = json!({
            "players": names.iter().zip(&scores).zip(seats).map(player).collect::<Vec<_>>(),
            "calls": game.scored(true),
            "winners": winners,
            "provisional": is_provisional,
            "seconds": self.seconds,
            "cut_short": video.is_cut_short(),
            "warnings": warnings,
        });
        Report::new(if names.is_empty() { Status::Unsure } else { Status::Done }, lines.join("\n"), &json)
    }
}
