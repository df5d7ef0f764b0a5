use rand::prelude::*;
use serde_json::{Value, json};
use tableref_referee::uggtect::game::{Ending, Observation, Outcome, Uggtect};
use tableref_referee::uggtect::{Card, Part, Placement, Pose};
use tableref_referee::{Game, Spot, Verdict};

use super::Tried;
use crate::files;

const CARDS: u32 = 14;
const SPOTS: [Spot; 3] = [Spot(0.3, 0.5), Spot(0.5, 0.5), Spot(0.7, 0.5)];

fn any_card(rng: &mut StdRng) -> String {
    format!("Card {}", rng.random_range(0..CARDS))
}

impl Tried for Uggtect {
    fn random_setup(rng: &mut StdRng) -> Value {
        let parts = Part::default_set();
        let card = |number| {
            let column = Placement { part: 1, pose: Pose::translation(0.0, 0.0, 30.0) };
            files::card_text(&Card::new(&format!("Card {number}"), 3 + number % 3, vec![column]), &parts)
        };
        let count = if rng.random_bool(0.8) { 2 } else { 1 };
        let teams: Vec<_> =
            (0..count).map(|_| json!({ "name": "Lions", "members": vec!["Ugg"; rng.random_range(2..=4)] })).collect();
        json!({
            "teams": teams,
            "minutes": rng.random_bool(0.2).then_some(1.5),
            "hidden_scores": rng.random_bool(0.2),
            "printed": rng.random_bool(0.3),
            "automatic": rng.random_bool(0.2),
            "vote_first": rng.random_bool(0.3),
            "seed": rng.random::<u32>(),
            "parts": files::parts_text(&parts),
            "cards": (0..CARDS).map(card).collect::<Vec<_>>(),
        })
    }

    fn random_action(view: &Value, now: f64, rng: &mut StdRng) -> Value {
        let team = rng.random_range(0..view["names"].as_array().unwrap().len());
        let call = view["calls"].as_array().unwrap().choose(rng);
        let mut action = match (rng.random_range(0..24), call) {
            (0 | 1, Some(call)) => return call["changes"].as_array().unwrap().choose(rng).unwrap()[1].clone(),
            (2, _) => return json!({ "action": "seat", "team": team, "at": SPOTS.choose(rng) }),
            (3, _) => {
                let time = rng.random_bool(0.5).then(|| now * rng.random::<f64>());
                return json!({ "action": "add-call", "player": team, "time": time, "card": any_card(rng) });
            }
            (4..9, _) => json!({ "does": "claim" }),
            (9 | 10, _) => json!({ "does": "show", "card": any_card(rng) }),
            (11 | 12, _) => json!({ "does": "decide", "valid": rng.random_bool(0.8) }),
            (13 | 14, _) => json!({ "does": "vote", "protests": rng.random_range(0..4) }),
            (15, _) => json!({ "does": (["fell", "look-again", "look-now", "protest"].choose(rng)) }),
            (16, _) => json!({ "does": "discard", "cause": (["given-up", "touched"].choose(rng)) }),
            (17, _) => json!({ "does": "change-roles", "member": rng.random_range(0..4) }),
            _ => json!({ "does": "draw" }),
        };
        action["action"] = "team".into();
        action["team"] = team.into();
        action["turn"] = view["play"]["teams"][team]["turn"].clone();
        action
    }

    fn random_observations(&self, now: f64, rng: &mut StdRng) -> Vec<Observation> {
        let request = self.wants(now);
        let mut seen: Vec<_> = request.tapping.into_iter().map(|team| Observation::Still { team }).collect();
        for asked in request.examinations.into_iter().filter(|asked| asked.card.is_some()) {
            let verdict = *[Verdict::Valid, Verdict::Invalid, Verdict::Unsure].choose(rng).unwrap();
            seen.push(Observation::Judged { asked, verdict, finding: Box::default() });
        }
        if self.setup().automatic {
            seen.push(Observation::Sites(vec![SPOTS[0], SPOTS[2]]));
            seen.push(Observation::Built { site: rng.random_range(0..2), card: any_card(rng) });
        }
        seen
    }

    fn is_late(action: &Value, view: &Value) -> bool {
        let turn = |team| &view["play"]["teams"][team as usize]["turn"];
        action["action"] == "team" && action["team"].as_u64().is_some_and(|team| *turn(team) != action["turn"])
    }

    fn check_rules(&self, now: f64) {
        let book = self.book();
        let drawn: Vec<_> = book.drawn().flatten().collect();
        assert!(drawn.iter().enumerate().all(|(index, card)| !drawn[..index].contains(card)), "{drawn:?}");
        for call in &book.calls {
            let allowed = match call.outcome {
                Outcome::Built => 3..=5,
                Outcome::Struck => 0..=0,
                _ => -1..=-1,
            };
            assert!(allowed.contains(&call.points()), "{call:?}");
        }
        assert!(book.teams.iter().all(|team| !team.holders.contains(&team.ugg_tect)));
        assert!(book.teams.len() == 1 || self.site(0) != self.site(1));
        if self.ending(now) == Some(Ending::Victory) {
            let has_reached_ten = |team| {
                let own = book.calls_in_order().into_iter().filter(|call| call.team == team);
                let mut score = 0;
                own.into_iter().any(|call| {
                    score += call.points();
                    score >= 10
                })
            };
            assert!(!self.leaders().is_empty() && self.leaders().into_iter().all(has_reached_ten));
        }
    }
}
