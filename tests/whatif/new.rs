//! `dicewright new`.

use itertools::Itertools;

use crate::Folder;
use crate::common::{read, stems};

#[test]
fn every_listed_design_can_be_started_from() {
    let folder = Folder::empty();
    let listed = folder.printed("new --list");
    assert_eq!(listed.lines().sorted().collect_vec(), stems("designs", ".toml"));
    for name in listed.lines() {
        let file = format!("designs/{name}.toml");
        folder.printed(&format!("new {file} --from {name}"));
        assert_eq!(folder.read(&file), read(&file).as_bytes());
    }
    folder.printed("new game.toml");
    assert_eq!(folder.printed("run game.toml"), read("tests/reference/cribbage.tiers.csv"));
    folder.refuses("new other.toml --from yatzee", &["did you mean `yahtzee`?"]);
    assert!(!folder.path("other.toml").exists());
}

#[test]
fn nothing_is_overwritten_even_in_a_race() {
    let folder = Folder::with("mine");
    folder.refuses("new game.toml", &["exists already"]);
    assert_eq!(folder.read("game.toml"), b"mine");

    let names = stems("designs", ".toml");
    let start = |name: &String| folder.run(&format!("new race.toml --from {name}")).code == 0;
    let won: Vec<bool> = std::thread::scope(|scope| {
        let racers = names.iter().map(|name| scope.spawn(|| start(name))).collect_vec();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    let winner = won.iter().positions(|&won| won).exactly_one().ok().unwrap();
    assert_eq!(
        folder.read("race.toml"),
        read(&format!("designs/{}.toml", names[winner])).as_bytes()
    );
}
