//! Runs `tableref play`, and speaks just enough HTTP to it. A client library would not send the bad requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::program::{command, fixture};

/// A webcam's number that no computer has, so that no real camera is switched on.
pub const NO_CAMERA: [&str; 2] = ["--source", "9999"];
pub const FORM: (&str, &str) = ("Content-Type", "multipart/form-data; boundary=cut-here");
/// Videos play in real time, and a loaded machine is slow.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&self.body)))
    }
}

/// Dropping it is a `kill -9`.
pub struct Referee {
    child: Child,
    pub host: String,
}

impl Referee {
    pub fn start(home: &Path, options: &[&str]) -> Self {
        Self::start_with(command(), home, options)
    }

    pub fn start_with(mut program: Command, home: &Path, options: &[&str]) -> Self {
        program.args(["play", "--no-open", "--port", "0", "--home"]).arg(home).args(options);
        let mut child = program.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let host = lines.find_map(|line| Some(line.split_once("http://")?.1.split_once('/')?.0.to_owned()));
        Self { child, host: host.expect("the program prints its address") }
    }

    /// Sends a request's head, and leaves its body to the caller.
    pub fn begin(&self, method_and_path: &str, headers: &[(&str, &str)], length: usize) -> TcpStream {
        let own_host =
            [("Host", self.host.as_str())].into_iter().filter(|_| headers.iter().all(|(name, _)| *name != "Host"));
        let headers: Vec<_> =
            own_host.chain(headers.iter().copied()).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "{method_and_path} HTTP/1.0\r\n{}Content-Length: {length}\r\n\r\n", headers.concat()).unwrap();
        stream
    }

    pub fn ask(&self, method_and_path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let (mut stream, mut reply) = (self.begin(method_and_path, headers, body.len()), Vec::new());
        // A server that refuses a request may hang up before it has read all of it.
        stream.write_all(body).ok();
        stream.read_to_end(&mut reply).ok();
        let head = reply.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("a whole reply");
        let (body, head) = (reply.split_off(head + 4), String::from_utf8_lossy(&reply).to_lowercase());
        Reply { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), &[], b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.ask(&format!("POST {path}"), &[("Content-Type", "application/json")], body.to_string().as_bytes())
    }

    #[track_caller]
    pub fn must_post(&self, path: &str, body: &Value) {
        let reply = self.post(path, body);
        assert_eq!(reply.status, 200, "{body}: {}", String::from_utf8_lossy(&reply.body));
    }

    #[track_caller]
    pub fn start_game(&self, game: &str, choices: Value) {
        self.must_post("/api/start", &json!({ "game": game, "choices": choices, "after": self.game()["id"] }));
    }

    /// Zoë and Max play Ubongo, and the sand of the first round is running.
    #[track_caller]
    pub fn start_round_of_two(&self) {
        self.start_game("ubongo", json!({ "players": [{ "name": "Zoë" }, { "name": "Max" }], "hourglass": 600 }));
        self.start_first_round();
    }

    #[track_caller]
    pub fn start_first_round(&self) {
        self.act(json!({ "action": "start-round", "round": 1 }));
        self.wait_until(|state| state["game"]["play"]["phase"]["name"] == "first-turn");
    }

    /// Zoë plays Ubongo alone, on the board that the camera shows.
    #[track_caller]
    pub fn start_solo_round(&self, claim_by_key: bool) {
        let choices = json!({ "players": [{ "name": "Zoë" }], "hourglass": 600, "claim_by_key": claim_by_key });
        self.start_game("ubongo", choices);
        self.wait_until(|state| state["game"]["play"]["players"][0]["puzzle"]["tiles"].is_array());
        self.start_first_round();
    }

    /// Presses a button of the game on the table.
    #[track_caller]
    pub fn act(&self, mut action: Value) {
        action["game"] = self.id().into();
        self.must_post("/api/act", &action);
    }

    /// The buzzer of the first round.
    #[track_caller]
    pub fn award(&self, player: usize) {
        self.act(json!({ "action": "award", "player": player, "round": 1 }));
    }

    #[track_caller]
    pub fn undo(&self) {
        self.act(json!({ "action": "undo", "step": self.game()["undo"]["step"] }));
    }

    /// The action by which a team `does` something with the card that it has now.
    pub fn team_action(&self, team: usize, mut does: Value) -> Value {
        let game = self.game();
        (does["action"], does["game"], does["team"]) = ("team".into(), game["id"].clone(), team.into());
        does["turn"] = game["play"]["teams"][team]["turn"].clone();
        does
    }

    #[track_caller]
    pub fn team_does(&self, team: usize, does: &str) {
        self.act(self.team_action(team, json!({ "does": does })));
    }

    /// The address, with no leading slash, of a route about the card that a team has now.
    pub fn team_route(&self, team: usize, route: &str) -> String {
        format!("api/team/{team}/{route}?game={}&turn={}", self.id(), self.game()["play"]["teams"][team]["turn"])
    }

    /// Of the game on the table.
    pub fn id(&self) -> String {
        self.game()["id"].as_str().expect("a game is on the table").into()
    }

    /// Sends the program a signal, and waits for its end.
    #[cfg(unix)]
    pub fn signal(mut self, name: &str) {
        assert!(Command::new("kill").args(["-s", name, &self.child.id().to_string()]).status().unwrap().success());
        assert!(self.child.wait().unwrap().success());
    }

    pub fn game(&self) -> Value {
        self.get("/api/state").json()["game"].take()
    }

    /// Gives the first state that is as wanted.
    #[track_caller]
    pub fn wait_until(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let state = self.get("/api/state").json();
            if is_wanted(&state) {
                return state;
            }
            assert!(started.elapsed() < PATIENCE, "still {state}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Referee {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub fn log_of(home: &Path, id: &str) -> PathBuf {
    home.join("games").join(id).join("game.jsonl")
}

/// The options of `play` and `replay` for the bundled game of Ugg-Tect, but for its video.
pub fn demo_equipment() -> Vec<String> {
    let option = |(flag, end): (&str, &str)| [flag.to_owned(), fixture(&format!("demo/uggtect.{end}"))];
    [("--parts", "parts.toml"), ("--camera", "camera.toml"), ("--deck", "deck")].into_iter().flat_map(option).collect()
}

/// The body that goes with [`FORM`].
pub fn form(fields: &[(&str, &[u8])]) -> Vec<u8> {
    let field = |(name, bytes): &(&str, &[u8])| {
        let head = format!("--cut-here\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
        [head.as_bytes(), bytes, b"\r\n"].concat()
    };
    fields.iter().flat_map(field).chain(*b"--cut-here--\r\n").collect()
}

/// The choices for two teams of two.
pub fn two_teams() -> Value {
    let team = |name| json!({ "name": name, "members": ["One", "Two"] });
    json!({ "teams": [team("Lions"), team("Mammoths")] })
}
