//! Referees a recorded game of Ugg-Tect.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;
use tableref_referee::Verdict;
use tableref_referee::uggtect::game::{Equipment, Remark, Setup, Uggtect};
use tableref_referee::uggtect::{Card, Fault};
use tableref_vision::Camera;
use tableref_vision::source::Video;

use super::new_game;
use crate::files::SizedParts;
use crate::presentation::{Moment, Narration, Presented};
use crate::replay::{Listener, Replayed};
use crate::report::Report;
use crate::session::Referee;
use crate::words::uggtect::{fault, terminal as words};

/// Any of the cards may match, and the score is provisional, since a silent video shows no claim and no discard.
pub fn replay(
    video: &mut Video,
    SizedParts { parts, source }: SizedParts,
    cards: Vec<Card>,
    calibration: Option<Camera>,
    listener: &mut dyn Listener,
) -> Result<Report> {
    let game = new_game(Setup::automatic(), Arc::new(Equipment { parts, cards, left_out: Vec::new() }))?;
    let replayed = Replayed::watch(Referee { calibration, ..Referee::new(game) }, video, 0.0, listener)?;
    let mut report = replayed.report(video, true, vec![source.sentence().into()])?;
    report.json["sizes"] = json!(source);
    Ok(report)
}

pub fn narration(game: &Uggtect, remark: &Remark, size: [usize; 2]) -> Option<Narration> {
    let name = |team: usize| game.names().swap_remove(team);
    let parts = &game.equipment().parts;
    let pictured = |team: usize, kind: &str, card: &str, faults: &[Fault], text| {
        let moment = Moment {
            player: team,
            verdict: if faults.is_empty() { Verdict::Valid } else { Verdict::Invalid },
            findings: faults.iter().map(|it| fault(it, parts)).collect(),
            card: Some(card.into()),
            picture_name: format!("team-{}-{kind}", team + 1),
        };
        Narration { text, moment: Some(moment) }
    };
    Some(match *remark {
        Remark::Joined { team } => {
            let pixel = game.first_seats()[team].pixel(size).map(f64::round);
            Narration { text: words::joined(&name(team), pixel.into()), moment: None }
        }
        Remark::Built { team, ref card } => pictured(team, "call", &card.name, &[], words::built(&name(team), card)),
        Remark::NearMiss { team, ref card, ref faults } => {
            pictured(team, "near-miss", card, faults, words::near_miss(&name(team), card, faults, parts))
        }
        _ => return None,
    })
}
