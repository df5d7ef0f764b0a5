//! `cargo bench` measures each stage, then each speed target beside its baseline. docs/speed.md has the method.
//! `cargo bench --bench speed -- verdicts memory` runs only the sections named.

#[cfg(target_os = "linux")]
#[path = "../tests/e2e/camera.rs"]
#[expect(dead_code, reason = "shared with the tests, which use the rest")]
mod camera;
#[cfg(target_os = "linux")]
mod live;
#[cfg(target_os = "linux")]
mod long_log;
mod measure;
#[path = "../tests/e2e/media.rs"]
mod media;
#[path = "../tests/e2e/program.rs"]
#[expect(dead_code, reason = "shared with the tests, which use the rest")]
mod program;
#[cfg(target_os = "linux")]
#[path = "../tests/e2e/referee.rs"]
#[expect(dead_code, reason = "shared with the tests, which use the rest")]
mod referee;
mod stages;
mod targets;
#[cfg(target_os = "linux")]
mod two_cameras;

use std::process::ExitCode;

use measure::Table;

type Section = fn(&mut Table);

const SECTIONS: &[(&str, Section)] = &[
    ("stages", |_| stages::run()),
    ("verdicts", targets::verdicts),
    ("videos", targets::videos),
    ("replays", targets::replays),
    ("deck", targets::larger_deck),
    #[cfg(target_os = "linux")]
    ("memory", targets::memory),
    #[cfg(target_os = "linux")]
    ("live", live::four_boards),
    #[cfg(target_os = "linux")]
    ("call", live::delay_of_a_call),
    #[cfg(target_os = "linux")]
    ("cameras", two_cameras::run),
    #[cfg(target_os = "linux")]
    ("undo", long_log::undo),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let Some(unknown) = wanted.iter().find(|wanted| SECTIONS.iter().all(|(name, _)| name != wanted)) {
        let names: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
        eprintln!("There is no section {unknown}. The sections are {}.", names.join(", "));
        return ExitCode::from(2);
    }
    let mut table = Table::default();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            section(&mut table);
        }
    }
    ExitCode::from(u8::from(table.has_miss))
}
