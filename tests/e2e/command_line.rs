//! What holds for every command.

use crate::media::Scratch;
use crate::program::{fixture, tableref};

#[test]
fn it_answers_with_its_version() {
    let run = tableref(["--version"]);
    assert_eq!((run.status, run.stdout.trim()), (0, concat!("tableref ", env!("CARGO_PKG_VERSION"))));
}

/// The commands that `--help` lists.
fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect()
}

#[test]
fn every_command_has_examples_in_its_help() {
    let (mut paths, mut checked) = (vec![String::new()], 0);
    while let Some(path) = paths.pop() {
        let help = tableref(path.split_whitespace().chain(["--help"])).stdout;
        let below = subcommands(&help);
        assert!(!below.is_empty() || help.contains(&format!("\n  tableref{path}")), "no example for{path}");
        paths.extend(below.iter().map(|name| format!("{path} {name}")));
        checked += 1;
    }
    assert!(checked > 10);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = tableref(["completions", shell]).stdout;
        assert!(script.contains("calibrate") && script.contains("hourglass"), "{shell}");
    }
}

#[test]
fn a_mistake_in_a_card_is_given_with_its_file_and_line() {
    let scratch = Scratch::new();
    let clean = std::fs::read_to_string(fixture("uggtect/roof.card.toml")).unwrap();
    let card = scratch.write("card.toml", clean.replace("\"blue\"", "\"bleu\""));
    let run = tableref(["judge", "uggtect", "fixtures/uggtect/roof.jpg", "--card", &card]);
    assert!(run.status == 2 && run.stderr.contains("card.toml, line 10: unknown part `bleu`"), "{run:?}");
}
