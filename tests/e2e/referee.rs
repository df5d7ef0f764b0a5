//! Runs `tableref play`, and speaks just enough HTTP to it. A client library would not send the bad requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::program::command;

/// A webcam's number that no computer has, so that no real camera is switched on.
pub const NO_CAMERA: [&str; 2] = ["--source", "9999"];
pub const FORM: (&str, &str) = ("Content-Type", "multipart/form-data; boundary=cut-here");
/// Videos play in real time, and a loaded machine is slow.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Reply {
    pub status: u16,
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
        Reply { status: String::from_utf8_lossy(&reply[9..12]).parse().unwrap(), body: reply.split_off(head + 4) }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), &[], b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.ask(&format!("POST {path}"), &[("Content-Type", "application/json")], body.to_string().as_bytes())
    }

    #[track_caller]
    fn must_post(&self, path: &str, body: &Value) {
        let reply = self.post(path, body);
        assert_eq!(reply.status, 200, "{body}: {}", String::from_utf8_lossy(&reply.body));
    }

    #[track_caller]
    pub fn start_game(&self, game: &str, choices: Value) {
        self.must_post("/api/start", &json!({ "game": game, "choices": choices }));
    }

    /// Zoë plays Ubongo alone, on the board that the camera shows.
    #[track_caller]
    pub fn start_solo_round(&self, claim_by_key: bool) {
        let choices = json!({ "players": [{ "name": "Zoë" }], "hourglass": 600, "claim_by_key": claim_by_key });
        self.start_game("ubongo", choices);
        self.wait_until(|state| state["game"]["play"]["players"][0]["puzzle"]["tiles"].is_array());
        self.act(json!({ "action": "start-round" }));
        self.wait_until(|state| state["game"]["play"]["phase"]["name"] == "first-turn");
    }

    #[track_caller]
    pub fn act(&self, action: Value) {
        self.must_post("/api/act", &action);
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
