//! Referees a recorded game of Ugg-Tect.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;
use tableref_referee::Verdict;
use tableref_referee::uggtect::Card;
use tableref_referee::uggtect::game::{Equipment, Remark, Setup, ShownCards, Uggtect};
use tableref_vision::Camera;
use tableref_vision::source::Video;

use super::new_game;
use crate::files::SizedParts;
use crate::presentation::{Moment, Narration, Presented};
use crate::replay::{Listener, Replayed};
use crate::report::Report;
use crate::session::Referee;
use crate::words::Worded;
use crate::words::uggtect::{Lack, fault, findings, terminal as words};

/// What a recorded game was played with.
pub struct Recorded {
    /// The parts.
    pub set: SizedParts,
    /// The deck.
    pub cards: Vec<Card>,
    /// As [`crate::files::read_faces`] gives them.
    pub faces: BTreeMap<String, Vec<u8>>,
    /// The camera's, if it is known.
    pub calibration: Option<Camera>,
    /// Only a card that is shown scores.
    pub only_shown: bool,
}

/// Unless only shown cards score, any of the cards may match, and the score is provisional.
pub fn replay(video: &mut Video, recorded: Recorded, listener: &mut dyn Listener) -> Result<Report> {
    let Recorded { set, cards, faces, calibration, only_shown } = recorded;
    ensure!(!(only_shown && faces.is_empty()), Lack::NoFaces.words());
    let (is_unmeasured, SizedParts { parts, source }) = (!set.set().is_measured, set);
    let shown_cards = if only_shown { ShownCards::OnlyClaim } else { ShownCards::Claim };
    let equipment = Equipment { parts, cards, left_out: Vec::new(), is_unmeasured, faces };
    let game = new_game(Setup { shown_cards, ..Setup::automatic() }, Arc::new(equipment))?;
    let replayed = Replayed::watch(Referee { calibration, ..Referee::new(game) }, video, 0.0, listener)?;
    let mut report = replayed.report(video, !only_shown, vec![source.sentence().into()])?;
    report.json["sizes"] = json!(source);
    Ok(report)
}

pub fn narration(game: &Uggtect, remark: &Remark, size: [usize; 2]) -> Option<Narration> {
    let name = |team: usize| game.names().swap_remove(team);
    let parts = &game.equipment().parts;
    let pictured = |team: usize, kind: &str, card: &str, verdict, findings, text| {
        let picture_name = format!("team-{}-{kind}", team + 1);
        Narration {
            text,
            moment: Some(Moment { player: team, verdict, findings, card: Some(card.into()), picture_name }),
        }
    };
    Some(match *remark {
        Remark::Joined { team } => {
            let pixel = game.first_seats()[team].pixel(size).map(f64::round);
            Narration { text: words::joined(&name(team), pixel.into()), moment: None }
        }
        Remark::Built { team, ref card } => {
            pictured(team, "call", &card.name, Verdict::Valid, Vec::new(), words::built(&name(team), card))
        }
        Remark::NearMiss { team, ref card, ref faults } => {
            let findings = faults.iter().map(|it| fault(it, parts)).collect();
            pictured(
                team,
                "near-miss",
                card,
                Verdict::Invalid,
                findings,
                words::near_miss(&name(team), card, faults, parts),
            )
        }
        Remark::Ruled { team, ref card, verdict, ref finding } => {
            let text = words::shown(&name(team), card, verdict, finding, parts);
            pictured(team, "call", &card.name, verdict, findings(finding, parts), text)
        }
        Remark::Mirrored { is_sure: true } => Narration { text: words::MIRRORED_CARD.into(), moment: None },
        _ => return None,
    })
}
