//! Judges a logged game's monuments again: each claim at its moment or, where nobody claimed, all that the video shows.

use std::sync::Arc;

use anyhow::Result;
use tableref_referee::uggtect::game::{Action, Call, Event, Outcome, Setup, ShownCards, TeamAction, Uggtect};
use tableref_referee::{Entry, Game};
use tableref_vision::Camera;

use super::new_game;
use crate::files;
use crate::presentation::Presented;
use crate::rejudge::{Comparison, Difference, Press, Rerun, fact};
use crate::session::{Footage, Pairing, SecondFrame, Session};
use crate::words::Worded;
use crate::words::uggtect::terminal as words;

/// The call's moment: the frame that was judged or, if the players decided, the last before they did.
fn moment(logged: &Uggtect, call: &Call) -> f64 {
    let decided = || logged.history().standing().iter().find(|entry| entry.number == call.number).map(|it| it.time);
    call.finding.as_ref().and_then(|finding| finding.seen).or_else(decided).unwrap_or(call.time)
}

/// The camera that was in use at an entry, or the first, if none had been logged by then.
fn camera_at(logged: &Uggtect, number: usize) -> Result<Option<Camera>> {
    let cameras = logged.history().standing().iter().filter_map(|entry| match &entry.event {
        Event::Camera { file } => Some((entry.number, file.as_deref())),
        _ => None,
    });
    let first = cameras.clone().next().filter(|_| logged.setup().automatic);
    let file = cameras.take_while(|(logged, _)| *logged < number).last().or(first).and_then(|(_, file)| file);
    Ok(file.map(|text| files::parse_camera("a camera in the log", text)).transpose()?)
}

/// The team holds that card, claims it, and has it judged on the frames of that moment.
fn claim_again(logged: &Uggtect, call: &Call, second: &Footage) -> Result<Press<Uggtect>> {
    let (team, card, calibration) = (call.team, call.face.clone(), camera_at(logged, call.number)?);
    let time = (moment(logged, call) - Uggtect::LIVE_LOOK_PERIOD).max(0.0);
    let site = call.finding.as_ref().and_then(|finding| finding.near).map(|at| Event::Seat { team, at });
    let (seen, second) = (moment(logged, call), second.clone());
    Ok((
        time,
        Box::new(move |referee| {
            referee.calibration = calibration;
            referee.second = second.picture_at(seen).ok().map(|it| SecondFrame { time: seen, picture: Arc::new(it) });
            let events = site.into_iter().chain([Event::Dealt { team, card }, Event::Claimed { team }]);
            events.for_each(|event| referee.session.recall(time, event));
            let turn = referee.session.game().book().teams[team].turn;
            referee.session.press(Action::Team { team, turn, does: TeamAction::LookNow }).ok();
        }),
    ))
}

pub fn compare(session: &Session<Uggtect>) -> Result<Comparison> {
    let logged = session.game();
    let is_automatic = logged.setup().automatic;
    let standing: Vec<_> = logged.book().calls.iter().filter(|call| call.outcome != Outcome::Struck).collect();
    // A picture has nothing to say about a foul, or about a card that the referee does not know.
    let is_known = |call: &Call| call.face.as_ref().is_some_and(|face| logged.equipment().card(&face.name).is_some());
    let judged: Vec<_> =
        standing.iter().filter(|call| call.outcome.is_about_the_monument() && is_known(call)).collect();

    let is_seat = |entry: &&Entry<Event>| matches!(entry.event, Event::Seat { .. } | Event::SeatsChanged { .. });
    let seats = logged.history().standing().iter().filter(is_seat);
    let mut presses: Vec<_> = seats.map(|entry| fact(entry.time, entry.event.clone())).collect();
    if is_automatic {
        let calibration = camera_at(logged, 0)?;
        presses.push((0.0, Box::new(move |referee| referee.calibration = calibration)));
    } else {
        presses.extend(
            judged
                .iter()
                .map(|call| claim_again(logged, call, &session.journal.second_footage))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    // The log says when each claim was made.
    let shown_cards = if is_automatic { logged.setup().shown_cards } else { ShownCards::Ignored };
    let rerun = Rerun::of(
        new_game(Setup { vote_first: false, shown_cards, ..logged.setup().clone() }, logged.equipment().clone())?,
        &session.journal,
        presses,
    )?;
    let filmed = &rerun.referee.session.game().book().calls;

    let (names, parts) = (logged.names(), &logged.equipment().parts);
    let difference = |call: &Call, log: String, video: String| {
        let about = call.face.as_ref().map(|face| face.name.clone()).unwrap_or_default();
        Difference { time: call.time, player: names[call.team].clone(), about, log, video }
    };
    let is_same = |one: &Call, other: &Call| one.team == other.team && one.face == other.face;
    let mut comparison = Comparison { calls: standing.len(), ..Comparison::default() };
    for call in
        judged.into_iter().filter(|call| rerun.shows(if is_automatic { call.time } else { moment(logged, call) }))
    {
        let again = filmed.iter().find(|again| is_same(again, call));
        if again.is_none() && !is_automatic {
            // The camera is unsure, which is no reason to doubt the log.
            continue;
        }
        comparison.checked += 1;
        let video = match (again.is_some_and(|again| again.outcome == Outcome::Built), call.outcome == Outcome::Built) {
            (true, false) => Outcome::Built.words().en,
            (false, true) => words::second_opinion(again.and_then(|again| again.finding.as_deref()), parts),
            _ => continue,
        };
        comparison.differences.push(difference(call, call.outcome.words().en, video));
    }
    let is_missed =
        |again: &&Call| again.time <= session.journal.now() && !standing.iter().any(|call| is_same(again, call));
    let missed = filmed.iter().filter(is_missed);
    comparison
        .differences
        .extend(missed.map(|again| difference(again, words::NOT_CALLED.into(), again.outcome.words().en)));
    Ok(comparison)
}
