//! Files under a full disk, Ctrl-C, permissions and symbolic links.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::project::{GAME, GOAL, Project};
use crate::report::reported;

const TUNE: &str = "dicewright tune game.toml --vary patterns.pair.points=1..2 --write";

/// A design that `TUNE` changes.
fn untuned() -> String {
    format!("{GAME}{GOAL}").replace("points = 1", "points = 5")
}

#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let project = reported(&["designs/game"]);
    project.edit("designs/game.toml", "points = 1", "points = 2");
    project.write("game.toml", untuned() + &"# padding\n".repeat(200));
    let before = project.files(".");
    // The tables fit under this limit on a file's size, and the charts don't.
    for command in ["dicewright report", "dicewright report --out fresh", TUNE] {
        let full = format!("sh -c 'trap \"\" XFSZ; ulimit -f 1; {command}'");
        project.shell(&full).exits(2).tells(&["can't write"]);
        assert!(project.files(".") == before, "{command}");
    }
}

#[test]
fn the_next_run_clears_away_what_a_killed_one_left() {
    let project = reported(&["designs/game"]);
    let before = project.files("reports");
    project
        .shell("sh -c 'ulimit -c 0; ulimit -f 1; dicewright report --set patterns.pair.points=2'");
    let after = project.files("reports");
    assert!(after.len() > before.len() && before.iter().all(|(name, old)| after[name] == *old));
    project.run("report").exits(0);
    assert!(project.files("reports") == before);
}

#[test]
fn ctrl_c_leaves_each_report_old_or_new_and_no_draft() {
    let names: Vec<String> = (0..20).map(|at| format!("designs/game-{at:02}")).collect();
    let project = reported(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let reports = || names.iter().map(|name| project.files(&name.replace("designs", "reports")));
    let old: Vec<_> = reports().collect();

    let mut report = project.command("dicewright");
    report.args(["report", "--set", "patterns.pair.points=2"]).stderr(Stdio::null());
    let mut child = report.spawn().unwrap();
    let is_drafting = |name: &String| {
        fs::read_dir(project.path(&name.replace("designs", "reports"))).unwrap().count()
            > old[0].len()
    };
    while child.try_wait().unwrap().is_none() {
        if names.iter().any(is_drafting) {
            project.shell(&format!("sh -c 'kill -INT {}'", child.id())).exits(0);
            break;
        }
    }
    child.wait().unwrap();
    let interrupted: Vec<_> = reports().collect();

    project.run("report --set patterns.pair.points=2").exits(0);
    for ((found, old), new) in interrupted.iter().zip(&old).zip(reports()) {
        assert!(found == old || *found == new, "{:?}", found.keys());
    }
}

/// The tests may have been started with these signals ignored, which GNU's `env` can undo.
#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_the_old_file_and_no_draft() {
    let project = Project::with(&[("out/rounds.parquet", "old")]);
    let before = project.files("out");
    for signal in ["TERM", "HUP"] {
        let mut attack = project.command("env");
        attack.args(["--default-signal", env!("CARGO_BIN_EXE_dicewright")]);
        attack.args("attack -t 5 -w d8 -n 1000000000 -o out/rounds.parquet".split(' '));
        let mut child = attack.spawn().unwrap();
        while fs::read_dir(project.path("out")).unwrap().count() == 1 {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        project.shell(&format!("sh -c 'kill -{signal} {}'", child.id())).exits(0);
        assert!(!child.wait().unwrap().success() && project.files("out") == before, "{signal}");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    let project = Project::with(&[("real/game.toml", &untuned())]);
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(project.path("real/game.toml"), Permissions::from_mode(0o660)).unwrap();
    symlink("real/game.toml", project.path("game.toml")).unwrap();
    project.shell(TUNE).exits(0);
    assert!(project.path("game.toml").is_symlink());
    assert!(project.read("real/game.toml").contains("points = 1"));
    assert_eq!(mode("real/game.toml"), 0o660);

    project.shell("sh -c 'umask 027; dicewright report real'").exits(0);
    assert_eq!(mode("reports/game/values.csv"), 0o640);
}

#[test]
fn a_link_in_a_report_is_never_followed() {
    let project = reported(&["designs/game"]);
    project.write("mine.csv", "mine");
    project.remove("reports/game/values.csv");
    symlink("../../mine.csv", project.path("reports/game/values.csv")).unwrap();
    project.run("report").exits(2).tells(&["`values.csv`"]);
    project.remove("designs/game.toml");
    project.run("report").exits(0);
    assert_eq!(project.read("reports/game/values.csv"), "mine");
}
