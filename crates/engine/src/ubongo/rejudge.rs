//! Plays a logged game's rounds again, with only the finishes that its video shows.

use anyhow::Result;
use tableref_referee::ubongo::game::{Action, Event, Setup, Ubongo};
use tableref_referee::{Entry, Game};

use super::new_game;
use crate::presentation::Presented;
use crate::rejudge::{Comparison, Difference, Press, Rerun, fact};
use crate::session::Session;
use crate::words::ubongo as words;

/// The rounds, rolls, seats and corrections are taken as they were. Of a finish, only a player's key is.
fn press(logged: &Ubongo, &Entry { time, ref event, .. }: &Entry<Event>) -> Option<Press<Ubongo>> {
    match *event {
        Event::Finished { player } | Event::Claimed { player } | Event::Awarded { player } => {
            let round = logged.book().round_at(time).filter(|_| logged.setup().claim_by_key)?.number;
            Some((time, Box::new(move |referee| _ = referee.session.press(Action::Claim { player, round }))))
        }
        Event::Struck { .. } => None,
        _ => Some(fact(time, event.clone())),
    }
}

pub fn compare(session: &Session<Ubongo>) -> Result<Comparison> {
    let logged = session.game();
    let presses = logged.history().standing().iter().filter_map(|entry| press(logged, entry)).collect();
    let rerun = Rerun::of(new_game(Setup { automatic: false, ..logged.setup().clone() })?, &session.journal, presses)?;
    let (filmed, names) = (rerun.referee.session.game(), logged.names());

    let mut comparison = Comparison::default();
    for (index, round) in logged.book().rounds.iter().enumerate() {
        for (player, name) in names.iter().enumerate() {
            let log = round.awards().find(|award| award.player == player);
            let video = filmed.book().rounds.get(index).and_then(|it| it.awards().find(|award| award.player == player));
            let video = video.filter(|award| log.is_some() || award.time <= session.journal.now());
            let Some(call) = log.or(video) else { continue };
            let is_checked = rerun.shows(call.time) && (video.is_some() || filmed.place_of(player).is_some());
            comparison.calls += usize::from(log.is_some());
            comparison.checked += usize::from(log.is_some() && is_checked);
            let [log, video] = [log, video].map(|award| words::gems(award.map_or(0, |award| award.gems)));
            if is_checked && log != video {
                let (player, about) = (name.clone(), words::round(round.number));
                comparison.differences.push(Difference { time: call.time, player, about, log, video });
            }
        }
    }
    Ok(comparison)
}
