//! `recheck`: reported calls as regression cases.

use std::path::PathBuf;

use anyhow::Result;
use tableref_engine::Report;

/// Judge calls that were reported on the page again, and compare each with the players' answer
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if any verdict is wrong, and otherwise with 3 if any is unsure.

Examples:
  tableref recheck call.zip
  tableref recheck reports/")]
pub struct Recheck {
    /// Zips, or folders of them
    #[arg(required = true, value_name = "REPORT")]
    paths: Vec<PathBuf>,
}

impl Recheck {
    pub fn run(self) -> Result<Report> {
        tableref_engine::recheck(&self.paths)
    }
}
