//! Cards stay with their ugg-tect, and pictures, keys and passwords with their owner.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::camera::Camera;
use crate::program::tableref;
use crate::referee::{NO_CAMERA, Referee, two_teams};

const WITH_PHONES: [&str; 3] = [NO_CAMERA[0], NO_CAMERA[1], "--lan"];

/// What comes before each address of a team's ugg-tect, or with no team of any player's phone.
fn prefix(referee: &Referee, team: Option<usize>) -> String {
    let links = referee.get("/api/links").json();
    let link = team.map_or(&links[0]["phone"], |team| &links[0]["teams"][team]);
    format!("/k/{}", link["link"].as_str().unwrap().split_once("/k/").unwrap().1)
}

fn held_card(referee: &Referee, team: usize) -> String {
    let secret = referee.get(&format!("/{}", referee.team_route(team, "secret"))).json();
    secret["card"]["name"].as_str().unwrap().into()
}

/// A state without the list of the whole deck, which does not tell who holds what.
fn told(mut state: Value) -> String {
    state["game"]["play"]["cards"].take();
    state.to_string()
}

#[test]
fn a_team_link_shows_only_that_teams_card() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &WITH_PHONES);
    let mut choices = two_teams();
    choices["hidden_scores"] = true.into();
    referee.start_game("uggtect", choices);
    (0..2).for_each(|team| referee.team_does(team, "draw"));
    let (lions, guest) = (prefix(&referee, Some(0)), prefix(&referee, None));
    let [own, other] = [0, 1].map(|team| held_card(&referee, team));

    let state = referee.get(&format!("{lions}api/state")).json();
    assert!(state.to_string().contains(&own) && !state.to_string().contains(&other));
    assert_eq!(state["game"]["scores"], json!([0, null]));
    let picture = |name: &str| format!("{lions}api/team/0/card?game={}&name={}", referee.id(), name.replace(' ', "+"));
    assert_eq!([&own, &other].map(|name| referee.get(&picture(name)).status), [200, 404]);
    let others = ["secret", "hint"].map(|route| referee.team_route(1, route));
    let shared = ["api/view", "api/links", "api/v1/games", "api/workshop/decks"].map(String::from);
    for path in others.iter().chain(&shared) {
        assert_eq!(referee.get(&format!("{lions}{path}")).status, 403, "{path}");
    }
    let undo = json!({ "game": referee.id(), "action": "undo", "step": referee.game()["undo"]["step"] });
    let end = json!({ "game": referee.id(), "action": "end" });
    for action in [referee.team_action(1, json!({ "does": "claim" })), undo, end] {
        assert_eq!(referee.post(&format!("{lions}api/act"), &action).status, 403, "{action}");
    }

    let state = told(referee.get(&format!("{guest}api/state")).json());
    assert!(!state.contains(&own) && !state.contains(&other));
    let secret = referee.team_route(0, "secret");
    for path in [format!("{guest}{secret}"), format!("{guest}api/links"), "/k/guessed/".into()] {
        assert_eq!(referee.get(&path).status, 403, "{path}");
    }
    assert_eq!(referee.post(&format!("{guest}api/games/{}/delete", referee.id()), &json!({})).status, 403);
}

#[test]
fn a_change_of_roles_takes_the_cards_off_the_old_phone() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &WITH_PHONES);
    referee.start_game("uggtect", two_teams());
    let old = prefix(&referee, Some(0));
    referee.act(referee.team_action(0, json!({ "does": "change-roles", "member": 1 })));
    referee.team_does(0, "draw");
    let (new, card) = (prefix(&referee, Some(0)), held_card(&referee, 0));
    for (phone, may_know) in [(old, false), (new, true)] {
        assert_eq!(referee.get(&format!("{phone}api/state")).json().to_string().contains(&card), may_know);
        assert_eq!(referee.get(&format!("{phone}{}", referee.team_route(0, "secret"))).status == 200, may_know);
    }
}

#[test]
fn a_card_is_not_shown_before_the_taps_and_a_discard_stays_face_down() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &WITH_PHONES);
    referee.start_game("uggtect", two_teams());
    referee.team_does(0, "draw");
    let (card, lions, mammoths) = (held_card(&referee, 0), prefix(&referee, Some(0)), prefix(&referee, Some(1)));
    referee.act(referee.team_action(0, json!({ "does": "discard", "cause": "given-up" })));
    for path in ["/api/state".into(), format!("{mammoths}api/state"), "/api/v1/state".into()] {
        assert!(!told(referee.get(&path).json()).contains(&card), "{path}");
    }
    assert!(referee.get(&format!("{lions}api/state")).json()["game"]["calls"].to_string().contains(&card));

    referee.team_does(1, "draw");
    let card = held_card(&referee, 1);
    referee.team_does(1, "claim");
    referee.wait_until(|state| {
        let has_tapped = state["game"]["play"]["teams"][1]["claim"]["stage"] != "taps";
        assert_eq!(told(state.clone()).contains(&card), has_tapped);
        has_tapped
    });
}

#[cfg(unix)]
#[test]
fn the_home_folder_is_made_private_although_it_exists() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempfile::tempdir().unwrap();
    fs::set_permissions(home.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let _referee = Referee::start(home.path(), &WITH_PHONES);
    for name in ["", "games", "keys.json"] {
        assert_eq!(home.path().join(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_nowhere(secret: &str, home: &Path, referee: &Referee) {
    assert!(!referee.get("/api/state").json().to_string().contains(secret));
    for file in files_in(home) {
        let text = format!("{} {}", file.display(), String::from_utf8_lossy(&fs::read(&file).unwrap()));
        assert!(!text.contains(secret), "{text}");
    }
}

#[test]
fn a_streams_password_reaches_no_file_and_no_page() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("calibration/sheet.jpg"));
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let with_login = camera.address.replace("http://", "HTTP://mum:hunter2@");
    for address in [with_login, format!("{}?user=mum&pwd=hunter2", camera.address)] {
        referee.must_post("/api/camera", &json!({ "source": address }));
        referee.wait_until(|state| state["camera"]["size"].is_array());
        assert_eq!(referee.post("/api/camera/calibrate", &json!({})).json()["done"], true);
        assert_nowhere("hunter2", home.path(), &referee);
    }
}

#[test]
fn a_password_that_the_first_release_stored_is_used_once_more_and_struck() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("calibration/sheet.jpg"));
    let address = format!("{}?pwd=hunter2", camera.address);
    let preferences = json!({ "version": 1, "source": address, "mirrored": [address] });
    fs::write(home.path().join("preferences.json"), preferences.to_string()).unwrap();
    let referee = Referee::start(home.path(), &[]);
    assert_eq!(referee.wait_until(|state| state["camera"]["size"].is_array())["camera"]["mirrored"], true);
    assert_nowhere("hunter2", home.path(), &referee);
}

#[test]
fn a_streams_password_does_not_reach_the_terminal() {
    // This test's own port, which hangs up on whatever comes.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let home = tempfile::tempdir().unwrap();
    let address = format!("RTSP://mum:hunter2@{host}/live");
    let referee = Referee::start(home.path(), &["--source", &address]);
    referee.wait_until(|state| state["camera"]["trouble"].is_string());
    assert_nowhere("hunter2", home.path(), &referee);

    let (home, mistyped) = (home.path().to_str().unwrap(), address.replace("RTSP", "RSTP"));
    let run = tableref(["play", "--no-open", "--home", home, "--source", &mistyped]);
    assert!(run.status == 2 && run.stderr.contains("/live") && !run.stderr.contains("hunter2"), "{run:?}");
}
