//! The balancing loop in a git repository.

use crate::common::read;
use crate::project::{GAME, GOAL, Project};

fn commit(project: &Project) {
    project.shell("git add -A").exits(0);
    project.shell("git -c user.name=test -c user.email=test@example.com commit -qm test").exits(0);
}

fn repository() -> Project {
    let project = Project::with(&[("designs/game.toml", &format!("{GAME}{GOAL}"))]);
    project.shell("git init -q").exits(0);
    project.run("report").exits(0);
    commit(&project);
    project
}

#[test]
fn a_new_user_can_go_round_the_loop() {
    let project = Project::with(&[]);
    project.shell("git init -q").exits(0);
    project.run("new designs/game.toml --from cribbage").exits(0);
    project.run("report").exits(0);
    commit(&project);
    project.run("report --check").exits(0);
    project.run("diff --git HEAD").exits(0);

    project.edit("designs/game.toml", "run = 3, points = 2", "run = 3, points = 3");
    // 24 of the 216 rolls of three dice are runs.
    let line = "game/patterns.csv,pattern=run dice=3,mean_points,0.222222,0.333333,0.111111";
    project.run("report --check").exits(1).prints(&[line]).tells(&["stale", "values.csv"]);
    project.run("diff --git HEAD").exits(0);
    project.run("report").exits(0);
    project.run("report --check").exits(0);
    project.run("diff --git HEAD").exits(1).prints(&[line]);
    project.run("diff --git HEAD --format md").exits(1).prints(&[
        "cells changed",
        "Largest changes",
        "pattern=run",
        "Changes of rank",
    ]);
}

#[test]
fn any_path_can_be_compared_with_its_past() {
    let project = repository();
    project.edit("reports/game/patterns.csv", "pair,2,0.166667", "pair,2,0.5");
    let line = |file| [format!("{file},pattern=pair dice=2,chance,0.166667,0.500000,0.333333")];
    assert_eq!(project.run("diff --git HEAD reports/game/").rows(), line("patterns.csv"));
    assert_eq!(
        project.run("diff --git HEAD ./reports/game/patterns.csv").rows(),
        line("patterns.csv")
    );
    assert_eq!(project.run("diff --git HEAD designs/..").rows(), line("reports/game/patterns.csv"));
    let mut elsewhere = Project::with(&[]).command("dicewright");
    elsewhere
        .current_dir(project.path("designs"))
        .args(["diff", "--git", "HEAD"])
        .arg(project.path("reports"));
    assert_eq!(elsewhere.output().unwrap().status.code(), Some(1));

    std::fs::rename(project.path("reports"), project.path("new [réports]")).unwrap();
    project.run("diff --git HEAD --format table").exits(1).prints(&["5 files removed"]);
    project
        .run("diff --git HEAD reports/game/values.csv --format table")
        .prints(&["1 file removed"]);
    project
        .run("diff --git HEAD 'new [réports]' --format table")
        .exits(1)
        .prints(&["5 files added"]);
    commit(&project);
    project.run("diff --git HEAD 'new [réports]'").exits(0);
}

#[test]
fn trouble_with_git_is_named() {
    let project = repository();
    project.run("diff --git nowhere").exits(2).tells(&["no revision `nowhere`"]);
    project.run("diff --git=--output=x").exits(2).tells(&["no revision"]);
    project.run("diff --git HEAD typo").exits(2).tells(&["no `typo`"]);
    project.run("diff --git HEAD a b").exits(2).tells(&["one PATH"]);
    let outside = Project::with(&[("reports/a.csv", "a\n1\n")]);
    outside.run("diff --git HEAD").exits(2).tells(&["not a git repository"]);
}

#[test]
fn the_manuals_diff_driver_shows_changed_added_removed_and_renamed_files() {
    let project = repository();
    let manual = read("docs/reports.md");
    let line = |start| manual.lines().find(|line| line.starts_with(start)).unwrap();
    project.write(".gitattributes", line("reports/**"));
    project.shell(&line("$ git config diff.")[2..]).exits(0);

    project.edit("reports/game/patterns.csv", "pair,2,0.166667", "pair,2,0.5");
    project.remove("reports/game/scores.csv");
    project.write("reports/game/added.csv", "id,n\n1,2\n");
    project.write("reports/game/broken.csv", "id,n\n1,2\n1,2\n");
    project.shell("git mv reports/game/values.csv reports/game/worth.csv").exits(0);
    project.shell("git add -A").exits(0);
    project.shell("git diff HEAD -M").exits(0).tells(&["broken.csv", "duplicate"]).prints(&[
        "added.csv: file added, with 1 row",
        "pattern=pair dice=2  chance  0.167 → 0.500  +0.333",
        "scores.csv: file removed, with 2 rows",
        "reports/game/worth.csv: No differences.",
    ]);
}
