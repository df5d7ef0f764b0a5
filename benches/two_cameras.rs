//! A recorded game of Ugg-Tect before two 720p MJPEG streams of 30 frames a second, with a claim every few seconds.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::live::{pinned_referee, processor_seconds, serve};
use crate::measure::{Table, peak_megabytes};
use crate::media::Scratch;
use crate::program::fixture;
use crate::referee::{demo_equipment, two_teams};

/// Of the bundled game, in which the team on the left has then built this card.
const STILL_MOMENT: &str = "-ss 42.9 -t 0.5 -vf fps=10 -q:v 5";
const CARD: &str = "card-12";
const CLAIMS: usize = 5;
const BUILDING: Duration = Duration::from_secs(3);

pub fn run(table: &mut Table) {
    let scratch = Scratch::new();
    scratch.convert(&fixture("demo/uggtect.mp4"), STILL_MOMENT, "%d.jpg");
    let pictures: Vec<_> = (1..).map_while(|number| fs::read(scratch.path(&format!("{number}.jpg"))).ok()).collect();
    let streams = [(); 2].map(|()| serve(pictures.clone().into_iter().cycle()));
    let equipment = demo_equipment();
    let mut options = vec!["--record", "--source", &streams[0].address, "--second-source", &streams[1].address];
    options.extend(equipment.iter().map(String::as_str));
    let (referee, process) = pinned_referee(&scratch, "0,1", &options);
    referee.wait_until(|state| state["camera"]["size"].is_array() && state["second_camera"]["size"].is_array());

    let (start, used_before) = (Instant::now(), processor_seconds(process));
    let claim = |_| {
        let mut choices = two_teams();
        choices["printed"] = true.into();
        referee.start_game("uggtect", choices);
        referee.team_does(0, "draw");
        sleep(BUILDING);
        referee.team_does(0, "claim");
        referee.wait_until(|state| state["game"]["play"]["teams"][0]["claim"]["stage"] == "players");
        let shown = Instant::now();
        referee.act(referee.team_action(0, json!({ "does": "show", "card": CARD })));
        referee.wait_until(|state| state["game"]["scores"] == json!([3, 0]));
        shown.elapsed()
    };
    let slowest = (0..CLAIMS).map(claim).max().unwrap().as_secs_f64();
    let cores = (processor_seconds(process) - used_before) / start.elapsed().as_secs_f64();
    let backlog = streams.iter().map(|stream| stream.longest_delay()).max().unwrap();
    table.row("two 720p cameras, recorded", cores, 1.8, "of two cores", &format!("slowest claim {slowest:.1} s"));
    table.row("  longest that a stream was held up", backlog.as_secs_f64() * 1000.0, 100.0, "ms", "");
    table.row("  memory", peak_megabytes(process).unwrap(), 500.0, "MB", "");
}
