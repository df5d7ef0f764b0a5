//! What holds for every command.

use crate::program::tableref;

#[test]
fn it_answers_with_its_version() {
    let run = tableref(["--version"]);
    assert_eq!((run.status, run.stdout.trim()), (0, concat!("tableref ", env!("CARGO_PKG_VERSION"))));
}
