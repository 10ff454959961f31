//! `reports/` is what `dicewright report` makes of `designs/` today.

#![cfg(feature = "cli")]

mod common;

#[test]
fn the_reports_are_current() {
    let (code, changes, said) =
        common::run_in(&common::path(""), &["report", "--check", "--format", "table"]);
    assert_eq!(code, 0, "{changes}{said}");
    assert!(!said.contains("warning:"), "{said}");
}
