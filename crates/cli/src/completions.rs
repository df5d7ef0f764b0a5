//! `completions`: a script that teaches a shell the commands and flags.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;
use tableref_engine::{Report, Status};

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = "Examples:
  tableref completions bash > ~/.local/share/bash-completion/completions/tableref
  tableref completions zsh > ~/.zfunc/_tableref
  tableref completions fish > ~/.config/fish/completions/tableref.fish")]
pub struct Completions {
    /// The shell that you use
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<Report> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "tableref", &mut script);
        let script = String::from_utf8(script)?;
        Report::new(Status::Done, script.clone(), &json!({"script": script}))
    }
}
