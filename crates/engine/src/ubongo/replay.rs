//! Referees a recorded game of Ubongo.

use std::any::Any;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use tableref_referee::Verdict;
use tableref_referee::ubongo::game::{Remark, Setup, USUAL_HOURGLASS, Ubongo};
use tableref_vision::source::Video;

use super::{KIND, new_game};
use crate::live::read_beside;
use crate::presentation::{Moment, Narration, Presented};
use crate::replay::{Listener, Replayed};
use crate::report::Report;
use crate::session::{Referee, Remarked, Session};
use crate::words::ubongo as words;

/// Seconds after the last round in which a finish within it may still be reported.
const AFTERMATH: f64 = 3.0;

/// With no `hourglass`, it is that of the log beside the video, or else it is assumed.
pub fn replay(path: &Path, video: &mut Video, hourglass: Option<f64>, listener: &mut dyn Listener) -> Result<Report> {
    let logged = read_beside(&[KIND], path).and_then(|play| (play as Box<dyn Any>).downcast::<Session<Ubongo>>().ok());
    let logged = logged.as_ref().map(|session| session.game().setup());
    let is_assumed = hourglass.is_none() && logged.is_none();
    let seconds = hourglass.or(logged.map_or(Some(USUAL_HOURGLASS), |setup| setup.hourglass));
    let setup = Setup { mixed: logged.is_some_and(|setup| setup.mixed), ..Setup::automatic(seconds) };
    let referee = Referee::new(new_game(setup).context("--hourglass")?);
    // The players' own hourglass may have run on, so what it would have let in is watched for too.
    let replayed = Replayed::watch(referee, video, if is_assumed { f64::INFINITY } else { AFTERMATH }, listener)?;

    let names = replayed.referee.session.game().names();
    let (mut notes, mut shut_out) = (Vec::new(), Vec::new());
    for &(time, remark) in &replayed.remarks {
        if let Remark::TooLate { player, round, seconds } = remark {
            notes.extend(is_assumed.then(|| words::shut_out(time, &names[player], round, seconds)));
            shut_out.push(json!({ "time": (time * 100.0).round() / 100.0, "player": names[player], "round": round }));
        }
    }
    if is_assumed {
        notes.insert(0, words::assumed_hourglass(USUAL_HOURGLASS, !shut_out.is_empty()));
    } else if hourglass.is_none() {
        notes.push(words::HOURGLASS_FROM_LOG.into());
    }
    let mut report = replayed.report(video, false, notes)?;
    report.json["hourglass"] = json!(seconds);
    report.json["hourglass_assumed"] = is_assumed.into();
    report.json["shut_out"] = shut_out.into();
    Ok(report)
}

pub fn narration(referee: &Referee<Ubongo>, remarked: &Remarked<Ubongo>, size: [usize; 2]) -> Option<Narration> {
    let game = referee.session.game();
    let name = |player: usize| game.names().swap_remove(player);
    let pictured = |player: usize, kind: &str, verdict, findings, text| {
        let picture_name = format!("player-{}-{kind}", player + 1);
        Narration { text, moment: Some(Moment { player, verdict, findings, card: None, picture_name }) }
    };
    let plain = |text| Narration { text, moment: None };
    Some(match remarked.remark {
        Remark::Joined { player } => {
            let pixel = game.first_seats()[player].pixel(size).map(f64::round);
            let is_late = game.book().calls().iter().any(|call| call.player != player);
            plain(words::joined(&name(player), pixel.into(), is_late))
        }
        // The first round's start is known only once every player has laid a tile.
        Remark::RoundStarted { round: 2.. } => plain(game.announcement(&remarked.remark)?.text.en),
        Remark::Finished { player } => {
            let award = game.book().round_at(remarked.time)?.awards().find(|award| award.player == player)?;
            pictured(player, "call", Verdict::Valid, Vec::new(), words::finished(&name(player), award.gems))
        }
        Remark::TooLate { player, .. } => {
            pictured(player, "late", Verdict::Valid, Vec::new(), words::finished(&name(player), 0))
        }
        Remark::Rejected { player } => {
            let flaws = referee.observer.findings(game.place_of(player)?.id).ok()?;
            pictured(player, "rejected", Verdict::Invalid, flaws.clone(), words::rejected(&name(player), flaws))
        }
        _ => return None,
    })
}
