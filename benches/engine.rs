//! The library alone, without the start of a process. `benches/compare.py` sets it beside a peer.

use criterion::{Criterion, criterion_group, criterion_main};
use dicewright::{Design, Format, Method, Options, Situation, Style};

const SEVEN: &str = include_str!("seven.toml");
const CRIBBAGE: &str = include_str!("../designs/cribbage.toml");
const DUNGEON: &str = include_str!("../designs/dungeon.toml");
const YAHTZEE: &str = include_str!("../designs/yahtzee.toml");

fn design(text: &str, overrides: &[&str]) -> Design {
    Design::parse("bench.toml", text.as_bytes(), overrides).expect("the design is valid")
}

/// From design text to CSV.
fn csv(text: &str, overrides: &[&str], table: &str, options: &Options) -> String {
    let table = design(text, overrides).table(table, options).expect("the table is in budget");
    table.render(Format::Csv, &Style::default())
}

fn exact(criterion: &mut Criterion) {
    let wild = ["dice.joker.faces=[1, 2, 3, 4, 5, '*']", "pool.die=joker"];
    let mut group = criterion.benchmark_group("exact");
    group.sample_size(20);
    for (name, text, overrides, table) in [
        ("cribbage tiers", CRIBBAGE, &[][..], "tiers"),
        ("cribbage scores", CRIBBAGE, &[], "scores"),
        ("seven d6", SEVEN, &[], "values"),
        ("seven d10", SEVEN, &["pool.die=d10"], "values"),
        ("seven combos", SEVEN, &[], "combos"),
        ("seven wild", SEVEN, &wild, "values"),
        ("seven disjoint", SEVEN, &["scoring.count=disjoint"], "values"),
        ("seven fifteens", SEVEN, &["patterns.seven={ sum = 15, points = 2 }"], "values"),
        ("yahtzee values", YAHTZEE, &[], "values"),
        ("dungeon matchups", DUNGEON, &[], "matchups"),
    ] {
        group.bench_function(name, |bench| {
            bench.iter(|| csv(text, overrides, table, &Options::default()))
        });
    }
    group.finish();
}

fn searched(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("searched");
    group.sample_size(10);
    let mut options = Options::default();
    options.method = Some(Method::Sampled);
    options.samples = Some(4096);
    let large = ["pool.die=d20", "pool.sizes=40", "defense.dice=0"];
    group.bench_function("40d20, 4096 samples", |bench| {
        bench.iter(|| csv(SEVEN, &large, "values", &options))
    });

    let yahtzee = design(YAHTZEE, &[]);
    let mut situation = Situation::default();
    situation.hand = ["2", "2", "3", "4", "6"].map(str::to_owned).into();
    group.bench_function("yahtzee advice", |bench| {
        bench.iter(|| yahtzee.advise(&situation, &options).expect("the hand is valid"));
    });
    group.finish();
}

criterion_group!(benches, exact, searched);
criterion_main!(benches);
