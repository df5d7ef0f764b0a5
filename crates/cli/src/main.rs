//! The `tableref` program.

mod calibrate;
mod cameras;
mod commands;
mod completions;
mod files;
mod frames;
mod live;
mod replay;
mod report;
mod save;
mod ubongo;
mod uggtect;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    tableref_vision::source::silence_decoders();
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .without_time()
        .with_target(false)
        .with_level(false)
        .with_ansi(false)
        .init();
    let arguments = commands::Arguments::parse();
    let json = arguments.json;
    match commands::run(arguments).and_then(|report| report.print(json)) {
        Ok(status) => status.into(),
        Err(error) => {
            eprintln!("tableref: {error:#}");
            report::Status::Error.into()
        }
    }
}
