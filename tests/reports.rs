//! `reports/` is what `dicewright report` makes of `designs/` today.

#![cfg(feature = "cli")]

mod common;

use std::process::Command;

#[test]
fn the_reports_are_current() {
    let mut check = Command::new(env!("CARGO_BIN_EXE_dicewright"));
    check.current_dir(common::path("")).args(["report", "--check", "--format", "table"]);
    let done = check.output().unwrap();
    let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert!(done.status.success(), "{said}");
    assert!(!said.contains("warning:"), "{said}");
}
