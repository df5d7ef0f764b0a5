//! Live games, with a 1080p MJPEG stream of 30 frames a second for their camera.

use std::fs;
use std::io::{Read, Write};
use std::iter::repeat_n;
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::camera::{Camera, FRAME, STREAM_HEAD, stream_part};
use crate::measure::{Table, count_calls, memory_rows, peak_megabytes};
use crate::media::Scratch;
use crate::program::fixture;
use crate::referee::Referee;
use crate::targets::UBONGO_GAME;

/// The bundled game of two, above a copy of itself.
const FOUR_BOARDS: &str = "-vf fps=10,crop=1280:540:0:30,split[a][b];[a][b]vstack,pad=1920:1080:320:0 -q:v 5";
/// Each picture is sent so many times, to make 30 frames a second.
const REPEATS: usize = 3;
/// Memory is read after this, and after ten times as long.
const SHORT: Duration = Duration::from_secs(14);
/// Games in which a call's delay is measured.
const GAMES: u32 = 7;
/// Linux's unit of processor time.
const TICKS_PER_SECOND: f64 = 100.0;

/// A game of four, held to one core.
pub fn four_boards(table: &mut Table) {
    let scratch = Scratch::new();
    scratch.convert(&fixture(UBONGO_GAME), FOUR_BOARDS, "%d.jpg");
    let pictures: Vec<_> = (1..).map_while(|number| fs::read(scratch.path(&format!("{number}.jpg"))).ok()).collect();
    let (referee, process) = pinned_referee(&scratch, "0", &["--source", &serve(pictures.into_iter()).address]);
    let players = ["A", "B", "C", "D"].map(|name| json!({ "name": name }));
    referee.start_game("ubongo", json!({ "players": players, "hourglass": 15, "automatic": true }));

    let (start, used_before) = (Instant::now(), processor_seconds(process));
    let peaks = [SHORT, 10 * SHORT].map(|length| {
        sleep(length.saturating_sub(start.elapsed()));
        peak_megabytes(process).unwrap()
    });
    let share = (processor_seconds(process) - used_before) / start.elapsed().as_secs_f64();
    let calls = count_calls(&referee.game());
    assert!(calls > 0, "the game was not followed");
    // A program that cannot keep up uses nearly all of its core.
    table.row("live, 1080p, four boards", share, 0.9, "of one core", &format!("{calls} calls"));
    memory_rows(table, "live", peaks);
}

/// From the camera's first frame of a finished board to the call in the page's state.
pub fn delay_of_a_call(table: &mut Table) {
    let scratch = Scratch::new();
    let [empty, gap, valid] = ["empty", "gap", "valid"].map(|name| {
        scratch.convert(&fixture(&format!("ubongo/junior.{name}.jpg")), "-s 1920x1080 -q:v 5", &format!("{name}.jpg"))
    });
    let delay = |game: u32| {
        let camera = Camera::showing_file(&empty);
        let referee = Referee::start(scratch.path(&format!("home-{game}")).as_ref(), &["--source", &camera.address]);
        referee.start_solo_round(false);
        camera.show_file(&gap);
        // Each game finishes at another moment between two frames.
        sleep(Duration::from_secs(1) + 2 * FRAME * game / GAMES);
        camera.show_file(&valid);
        let start = Instant::now();
        while count_calls(&referee.game()) == 0 {
            assert!(start.elapsed() < SHORT, "the board was not called");
            sleep(Duration::from_millis(3));
        }
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut delays: Vec<f64> = (0..GAMES).map(delay).collect();
    delays.sort_by(f64::total_cmp);
    let median = format!("median {:.0} ms", delays[delays.len() / 2]);
    table.row("finished board to call, slowest", delays[delays.len() - 1], 300.0, "ms", &median);
}

/// Runs `play` on these cores alone, and gives its process id too.
pub fn pinned_referee(scratch: &Scratch, cores: &str, options: &[&str]) -> (Referee, u32) {
    let (mut pinned, id_file) = (Command::new("sh"), scratch.path("id"));
    pinned.args(["-c", r#"echo $$ >"$0"; exec taskset -c "$@""#, &id_file, cores, env!("CARGO_BIN_EXE_tableref")]);
    let referee = Referee::start_with(pinned, scratch.path("home").as_ref(), options);
    (referee, fs::read_to_string(id_file).unwrap().trim().parse().unwrap())
}

pub struct Stream {
    pub address: String,
    longest_delay: Arc<Mutex<Duration>>,
}

impl Stream {
    /// The most that a frame was sent late. A reader that falls behind fills the socket, and so holds up the sender.
    pub fn longest_delay(&self) -> Duration {
        *self.longest_delay.lock().unwrap()
    }
}

/// Sends the pictures to the first client as a phone's webcam app would.
pub fn serve(pictures: impl Iterator<Item = Vec<u8>> + Send + 'static) -> Stream {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let stream =
        Stream { address: format!("http://{}/video", server.local_addr().unwrap()), longest_delay: Arc::default() };
    let longest_delay = stream.longest_delay.clone();
    std::thread::spawn(move || -> std::io::Result<()> {
        let mut client = server.accept()?.0;
        assert!(client.read(&mut [0; 4096])? > 0);
        client.write_all(STREAM_HEAD)?;
        let start = Instant::now();
        for (picture, number) in pictures.flat_map(|picture| repeat_n(picture, REPEATS)).zip(0..) {
            sleep((FRAME * number).saturating_sub(start.elapsed()));
            client.write_all(&stream_part(&picture))?;
            let mut longest = longest_delay.lock().unwrap();
            *longest = start.elapsed().saturating_sub(FRAME * number).max(*longest);
        }
        Ok(())
    });
    stream
}

pub fn processor_seconds(process: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}
