//! A caller's own scoring in place of a design's patterns. The twin tries it on random designs.

mod common;

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::{Arc, Mutex};

use common::{column, csv, design, exact, fractions, on_threads, open, sampling};
use dicewright::{Design, Face, Options, Scoring, Situation};
use itertools::Itertools;

type Calls = Arc<Mutex<Vec<Vec<Face>>>>;

/// `options` with a scoring of numbered hands, and the calls that it gets.
fn scored<T: Display>(
    mut options: Options,
    rule: impl Fn(&[i64]) -> T + Send + Sync + 'static,
) -> (Options, Calls) {
    let calls = Calls::default();
    let log = calls.clone();
    options.scoring = Some(Scoring::new(move |hand| {
        log.lock().unwrap().push(hand.to_vec());
        let number = |face: &Face| if let Face::Number(number) = face { *number } else { 0 };
        Ok::<_, Infallible>(rule(&hand.iter().map(number).collect_vec()))
    }));
    (options, calls)
}

fn cribbage(hand: &[i64]) -> usize {
    let pairs = hand.iter().array_combinations();
    let runs = hand.iter().array_combinations().filter(|&[a, b, c]| a + 1 == *b && b + 1 == *c);
    pairs.filter(|&[a, b]| a == b || a + b == 7).count() + 2 * runs.count()
}

fn refusal(design: &Design, table: &str, options: &Options) -> String {
    design.table(table, options).unwrap_err().to_string()
}

fn holding(hand: &str, abilities: &[&str], defense: usize) -> Situation {
    let mut situation = Situation::default();
    situation.hand = hand.split(',').map(str::to_owned).collect();
    situation.abilities = abilities.iter().map(|&name| name.to_owned()).collect();
    situation.defense = defense;
    situation
}

#[test]
fn cribbage_as_a_function_gives_the_same_bytes_and_asks_once_for_each_hand() {
    let design = open("tests/reference/cribbage.toml", &["loadouts.rogue=['flip', 'reroll']"]);
    let (options, calls) = scored(Options::default(), cribbage);
    for name in ["tiers", "values", "scores", "distribution", "loadouts"] {
        assert_eq!(csv(&design.table(name, &options).unwrap()), csv(&exact(&design, name)));
    }
    let situation = holding("1,2,2,5,6", &["flip", "reroll", "extra-attack"], 2);
    let advice = |options| csv(&design.advise(&situation, options).unwrap());
    assert_eq!(advice(&options), advice(&Options::default()));
    // Up to 11d6, with the added die: C(17, 6) hands.
    let calls = calls.lock().unwrap();
    assert_eq!((calls.len(), calls.iter().unique().count()), (12_376, 12_376));
}

#[test]
fn a_sampled_run_plays_as_the_patterns_do_and_asks_in_one_order() {
    let sizes = ["pool.die=d12", "pool.sizes=[3, 14]", "defense.dice=0", "tiers={}"];
    let design = open("benches/seven.toml", &sizes);
    let run = |threads| {
        let (options, calls) = scored(sampling(60, 3), cribbage);
        let table = on_threads(threads, || design.table("values", &options).unwrap());
        (column(&table, "value"), calls.lock().unwrap().clone())
    };
    let (values, calls) = run(1);
    assert_eq!(values, column(&design.table("values", &sampling(60, 3)).unwrap(), "value"));
    assert!(calls.iter().all_unique());
    assert!((values, calls) == run(4));
}

#[test]
fn hands_are_sorted_and_wilds_are_read_for_the_best() {
    let design = design(
        "dice.odd.faces = ['Heart', 10, '2  axe', '9', '', '*', 'Heart | 3']\n\
         pool = { die = 'odd', sizes = 1 }",
    );
    let (options, calls) = scored(Options::default(), |hand| hand.iter().sum::<i64>());
    // 0 + 10 + 0 + 9 + 0 + 10 + 3
    assert_eq!(fractions(&design.table("scores", &options).unwrap(), "mean"), ["32/7"]);
    let calls = calls.lock().unwrap();
    let texts = ["", "2 axe", "Heart"].map(|text| Face::Text(text.to_owned()));
    let faces = [3, 9, 10].map(Face::Number).into_iter().chain(texts);
    assert!(calls[0].is_empty());
    assert_eq!(calls[1..].concat().into_iter().sorted().collect_vec(), faces.collect_vec());
}

#[test]
fn the_finest_and_the_largest_floats_are_exact() {
    let design = design("pool = { die = 'd2', sizes = 1 }\nabilities.flip.do = 'flip'");
    for options in [Options::default(), sampling(100, 1)] {
        let tiny = |hand: &[i64]| if hand == [2] { "1/8" } else { "5e-324" };
        let table = design.table("scores", &scored(options, tiny).0).unwrap();
        assert_eq!(fractions(&table, "min"), [format!("1/2{}", "0".repeat(323))]);
    }
    let extreme = |hand: &[i64]| if hand == [2] { 1e308 } else { -1e308 };
    let table = design.table("values", &scored(Options::default(), extreme).0).unwrap();
    assert_eq!(fractions(&table, "value"), [format!("1{}", "0".repeat(308))]);
    assert!(refusal(&design, "values", &scored(sampling(100, 1), extreme).0).contains("too large"));
}

#[test]
fn what_is_no_number_is_refused() {
    let design = design("pool = { die = 'd6', sizes = 2 }");
    for text in ["NaN", "inf", "", "1/0", "1/2/3", "1e999999999", "1@999999999", "three"] {
        let (options, _) = scored(Options::default(), move |hand| match hand {
            [3, 4] => text,
            _ => "0",
        });
        let message = refusal(&design, "scores", &options);
        assert!(message.contains(&format!("gave `{text}` for the hand `3, 4`")), "{message}");
    }
}

#[test]
fn a_failure_or_cancelling_ends_the_calls() {
    let small = design("pool = { die = 'd6', sizes = 3 }\nabilities.reroll.do = 'reroll'");
    let large = design("pool = { die = 'd20', sizes = 30 }\nabilities.reroll.do = 'reroll'");
    for (way, cancels) in (0..3).cartesian_product([false, true]) {
        let mut options = if way == 1 { sampling(100, 1) } else { Options::default() };
        let (progress, calls) = (options.progress.clone(), Arc::new(Mutex::new(0)));
        let count = calls.clone();
        options.scoring = Some(Scoring::new(move |_| {
            let mut count = count.lock().unwrap();
            *count += 1;
            match *count {
                5 if cancels => progress.cancel(),
                5 => return Err("no such rule"),
                _ => {}
            }
            Ok(1)
        }));
        let result = match way {
            0 => small.table("values", &options),
            1 => large.table("values", &options),
            _ => small.advise(&holding("1,2,3", &["reroll"], 0), &options),
        };
        let message = result.unwrap_err().to_string();
        assert!(message.contains(if cancels { "cancelled" } else { "no such rule" }), "{message}");
        assert_eq!(*calls.lock().unwrap(), 5);
    }
}

#[test]
fn too_much_work_is_refused_before_any_call() {
    let design = design(
        "pool = { die = 'd20', sizes = 40 }\nabilities.reroll = { do = 'reroll', dice = 'any' }",
    );
    let (mut options, calls) = scored(Options::default(), cribbage);
    assert!(refusal(&design, "scores", &options).contains("too large to solve exactly"));
    let situation = holding(&(1..=16).join(","), &["reroll"], 0);
    assert!(design.advise(&situation, &options).unwrap_err().to_string().contains("too long"));
    options.method = Some(dicewright::Method::Sampled);
    options.samples = Some(100_000_000);
    assert!(refusal(&design, "scores", &options).contains("`--max-memory` holds about"));
    assert!(calls.lock().unwrap().is_empty());
}

#[test]
fn fighters_keep_their_own_patterns_and_deal_whole_damage() {
    let duel = |more: &str| {
        design(&format!(
            "pool = {{ die = 'd2', sizes = 1 }}\n\
             fighters.a = {{ team = 'a', hp = 1, dice = 1{more} }}\n\
             fighters.b = {{ team = 'b', hp = 1, dice = 1, patterns.hit = {{ same = 1, points = 1 }} }}"
        ))
    };
    let on_two = |hand: &[i64]| u8::from(hand == [2]);
    for options in [Options::default(), sampling(4_000, 1)] {
        // `a` hits half the time, and `b` always.
        let table = duel("").table("matchups", &scored(options.clone(), on_two).0).unwrap();
        let wins = common::numbers(&table, "win");
        assert!((wins[0] - 0.5).abs() < 0.03 && wins[1] == 1.0, "{wins:?}");
        let halves = scored(options, |_| 0.5).0;
        assert!(refusal(&duel(""), "matchups", &halves).contains("damage is whole"));
    }
    let (options, _) = scored(Options::default(), on_two);
    let own = duel(", patterns.hit = { same = 1, points = 1 }");
    assert!(refusal(&own, "matchups", &options).contains("would change nothing"));
    assert!(refusal(&own, "patterns", &options).contains("no table `patterns`"));
    assert!(refusal(&duel(""), "matchups", &Options::default()).contains("`a` has no patterns"));
}

#[test]
fn a_design_with_no_patterns_needs_a_scoring() {
    let design = design("pool = { die = 'd6', sizes = 2 }\nscoring.target = 10.5");
    assert!(refusal(&design, "scores", &Options::default()).contains("has no patterns"));
    let (options, _) = scored(Options::default(), |hand| hand.iter().sum::<i64>());
    assert_eq!(fractions(&design.table("scores", &options).unwrap(), "mean"), ["1/12"]);
}
