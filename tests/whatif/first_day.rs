//! The whole loop, as a new user meets it in an empty git repository.

use std::process::Command;

use crate::{Folder, Ran};

fn git(folder: &Folder, line: &str) {
    let mut git = Command::new("git");
    git.current_dir(folder.path("")).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    git.env("GIT_CONFIG_GLOBAL", folder.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    assert_eq!(Ran::of(git.args(line.split(' '))).code, 0, "git {line}");
}

#[test]
fn a_changed_point_value_is_caught_and_explained() {
    let folder = Folder::empty();
    git(&folder, "init");
    folder.printed("new designs/game.toml");
    folder.printed("report");
    git(&folder, "add .");
    git(&folder, "commit --message Start");
    folder.printed("report --check");
    folder.printed("diff --git HEAD");

    let text = String::from_utf8(folder.read("designs/game.toml")).unwrap();
    let changed = text.replace("run = 3, points = 2", "run = 3, points = 3");
    std::fs::write(folder.path("designs/game.toml"), changed).unwrap();
    let before = folder.read("reports/game/patterns.csv");
    let check = folder.run("report --check");
    // Three d6 show a run in 24 rolls of 216, so its points go from 2/9 to 3/9.
    let line = "pattern=run dice=3,mean_points,0.222222,0.333333,0.111111\n";
    assert!(check.code == 1 && check.out.contains(line), "{check:?}");
    assert_eq!(folder.read("reports/game/patterns.csv"), before);

    folder.printed("report");
    folder.printed("report --check");
    let Ran { code, out, .. } = folder.run("diff --git HEAD --format md");
    assert!(code == 1 && out.lines().count() < 80, "{out}");
    assert!(["tiers", "flip", "rank"].iter().all(|word| out.contains(word)), "{out}");
}
