//! A second camera, which joins a game of two teams.

use serde_json::{Value, json};

use crate::camera::Camera;
use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::{Referee, demo_equipment, log_of, two_teams};

/// In the bundled game at this moment, the team on the left has built this card.
const MOMENT: &str = "-ss 43.3 -frames:v 1 -q:v 3";
const CARD: &str = "card-12";
const ARM_BEFORE_IT: &str = "-vf drawbox=x=0:y=300:w=480:h=70:color=0xc8906c:t=fill -q:v 3";
/// Its monument is in plain view, and is no card-12.
const ONLY_THE_OTHER_TEAM: &str = "-ss 41 -frames:v 1 -vf crop=760:720:520:0 -q:v 3";

fn claim(state: &Value) -> &Value {
    &state["game"]["play"]["teams"][0]["claim"]
}

#[test]
fn a_second_camera_settles_a_claim_but_never_by_the_other_teams_monument() {
    let scratch = Scratch::new();
    let whole = scratch.convert(&fixture("demo/uggtect.mp4"), MOMENT, "whole.jpg");
    let main = Camera::showing_file(&scratch.convert(&whole, ARM_BEFORE_IT, "arm.jpg"));
    let mut options = vec!["--record".into(), "--source".into(), main.address.clone()];
    options.extend(demo_equipment());
    let home = scratch.path("home");
    let referee = Referee::start(home.as_ref(), &options.iter().map(String::as_str).collect::<Vec<_>>());
    let mut choices = two_teams();
    choices["printed"] = true.into();
    referee.start_game("uggtect", choices);
    referee.wait_until(|state| state["camera"]["size"].is_array());
    ["draw", "claim"].into_iter().for_each(|does| referee.team_does(0, does));
    referee.act(referee.team_action(0, json!({ "does": "show", "card": CARD })));
    referee.wait_until(|state| claim(state)["unsure"] == 1);

    assert_eq!(referee.post("/api/camera/second", &json!({ "source": main.address })).status, 400);
    let look_with = |second: &Camera, width: usize| {
        referee.must_post("/api/camera/second", &json!({ "source": second.address }));
        referee.wait_until(|state| state["second_camera"]["size"][0] == width);
        referee.team_does(0, "look-again");
    };
    look_with(
        &Camera::showing_file(&scratch.convert(&fixture("demo/uggtect.mp4"), ONLY_THE_OTHER_TEAM, "other.jpg")),
        760,
    );
    let state = referee.wait_until(|state| claim(state)["unsure"] != 1);
    assert_eq!(claim(&state)["unsure"], 2, "{state}");
    look_with(&Camera::showing_file(&whole), 1280);
    let mut state = referee.wait_until(|state| claim(state)["unsure"] != 2);
    assert_eq!(state["game"]["scores"], json!([3, 0]), "{state}");

    let (id, call) = (referee.id(), state["game"]["calls"][0]["number"].take());
    let zip = referee.post(&format!("/api/games/{id}/report/{call}"), &json!({ "was_right": true })).body;
    assert_eq!(tableref(["recheck", &scratch.write("call.zip", zip)]).status, 0);
    referee.act(json!({ "action": "end" }));
    let again = tableref(["replay", "uggtect", log_of(home.as_ref(), &id).to_str().unwrap(), "--json"]).json();
    assert_eq!((&again["checked"], &again["differences"]), (&json!(1), &json!([])), "both recordings are judged");
}
