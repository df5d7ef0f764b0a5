//! The `tableref` program: arguments in, and a report out.

mod calibrate;
mod cameras;
mod commands;
mod completions;
mod demo;
mod outputs;
mod pictures;
mod play;
mod recheck;
mod replay;
mod timings;
mod ubongo;
mod uggtect;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tableref_engine::{Report, Status};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

use self::timings::Timings;

/// The system's allocator hands large blocks back at once, and each picture then pays for fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tableref_vision::source::silence_decoders();
    let arguments = if std::env::args_os().len() > 1 {
        commands::Arguments::parse()
    } else {
        // Whoever opens the program from a file manager has no way to name a command.
        commands::Arguments::parse_from(["tableref", "play"])
    };
    let (json, timings) = (arguments.json, arguments.timings.then(Timings::default));
    let messages = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    let messages = messages.without_time().with_target(false).with_level(false).with_ansi(false);
    tracing_subscriber::registry().with(messages.with_filter(LevelFilter::INFO)).with(timings.clone()).init();

    let report = tracing::debug_span!("whole command").in_scope(|| commands::run(arguments));
    let status = report.and_then(|report| print(report, json)).unwrap_or_else(|error| {
        writeln!(std::io::stderr(), "tableref: {error:#}").ok();
        Status::Error
    });
    if let Some(timings) = timings {
        write!(std::io::stderr(), "{timings}").ok();
    }
    ExitCode::from(status as u8)
}

fn print(report: Report, json: bool) -> Result<Status> {
    let text = if json { report.json.to_string() } else { report.words };
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(report.status),
    }
}
