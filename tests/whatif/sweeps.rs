//! `--vary`.

use dicewright::{Accuracy, Design, Options, Table};
use itertools::Itertools;

use crate::common::{column, csv, exact, fractions, on_threads, open, sampling};
use crate::{Folder, PAIRS};

fn pairs() -> Design {
    Design::parse("game.toml", PAIRS.as_bytes(), &[]).unwrap()
}

fn varying(vary: &[&str], mut options: Options) -> Options {
    options.vary = vary.iter().map(|&text| text.to_owned()).collect();
    options
}

fn sweep(design: &Design, table: &str, vary: &[&str]) -> Table {
    design.table(table, &varying(vary, Options::default())).unwrap_or_else(|e| panic!("{e}"))
}

#[test]
fn every_combination_comes_in_order_with_the_last_changing_fastest() {
    let line = "run game.toml --fractions --vary pool.die=d6,d4 --vary patterns.pair.points=1..3";
    assert_eq!(
        Folder::with(PAIRS).printed(line),
        "pool.die,patterns.pair.points,ability,dice,defense,value\n\
         d6,1,reroll,2,0,5/36\nd6,2,reroll,2,0,5/18\nd6,3,reroll,2,0,5/12\n\
         d4,1,reroll,2,0,3/16\nd4,2,reroll,2,0,3/8\nd4,3,reroll,2,0,9/16\n"
    );
}

#[test]
fn only_commas_outside_brackets_and_quotes_split() {
    let values = |vary: &str| {
        let table = sweep(&pairs(), "patterns", &[vary]);
        table.rows().map(|row| row[0].to_string()).dedup().join(" | ")
    };
    assert_eq!(values("pool.sizes=[2, 3], 4,'2..3',3..4"), "[2, 3] | 4 | 2..3 | 3..4");
    assert_eq!(values(r#"title="a,\",b",'c,d',Bob's,(e,f)"#), "a,\",b | c,d | Bob's | (e,f)");
    assert_eq!(values("patterns.pair.points=-1..1"), "-1 | 0 | 1");
    assert_eq!(values("patterns.pair.points=3,0.5,2*n,3,0.50,3.0"), "3 | 0.500000 | 2*n");
    assert_eq!(values("pool={die='d4',sizes=2}"), "{die='d4',sizes=2}");

    let line = "run game.toml --format json --vary patterns.pair.points=-2,1.5,n --vary \
                patterns.pair.maximal=true";
    let json: serde_json::Value = Folder::with(PAIRS).printed(line).parse().unwrap();
    let cells = json["rows"].as_array().unwrap().iter().map(|row| &row["patterns.pair.points"]);
    assert_eq!(cells.format(" ").to_string(), "-2 1.5 \"n\"");
    assert_eq!(json["rows"][0]["patterns.pair.maximal"], true);
}

#[test]
fn a_sweep_is_its_overrides_one_by_one_on_any_number_of_threads() {
    let design = open("designs/dungeon.toml", &["pool.sizes=3", "defense.dice=0..1"]);
    for (name, options) in [("loadouts", Options::default()), ("values", sampling(200, 7))] {
        let one = |(die, points): (&str, i32)| {
            let set = [format!("pool.die={die}"), format!("patterns.run.points={points}")];
            let table = design.set(&[&set[0], &set[1]]).unwrap().table(name, &options).unwrap();
            csv(&table).lines().skip(1).map(|line| format!("{die},{points},{line}\n")).join("")
        };
        let expected = ["d6", "d4"].into_iter().cartesian_product(1..=3).map(one).join("");
        let options = varying(&["pool.die=d6,d4", "patterns.run.points=1..3"], options.clone());
        for threads in [1, 2, 5] {
            let swept = csv(&on_threads(threads, || design.table(name, &options).unwrap()));
            assert_eq!(swept.split_once('\n').unwrap().1, expected);
            assert_eq!(options.progress.fraction(), 1.0);
        }
    }
}

#[test]
fn a_combination_that_needs_all_the_memory_gets_it() {
    let design = pairs().set(&["pool.sizes=9"]).unwrap();
    let mut options = Options::default();
    let fits = |bytes: &u64| {
        options.max_memory = *bytes;
        design.table("values", &options).is_ok()
    };
    let least = (8..32).map(|power| 1 << power).find(fits).unwrap();
    let vary = ["pool.sizes=2,9,3,4", "patterns.pair.points=1,2"];
    let mut options = varying(&vary, options);
    let swept = on_threads(4, || design.table("values", &options).unwrap());
    assert_eq!(csv(&swept), csv(&sweep(&design, "values", &vary)));

    options.max_memory = least / 2;
    let refusal = |threads| on_threads(threads, || design.table("values", &options).unwrap_err());
    assert!(
        refusal(4).to_string().contains("with pool.sizes=9, patterns.pair.points=1: too large")
    );
    assert_eq!(refusal(4).to_string(), refusal(1).to_string());
}

#[test]
fn columns_and_methods_may_differ() {
    let tiered = pairs().set(&["tiers={ low = 1, high = 2 }"]).unwrap();
    assert_eq!(
        csv(&sweep(&tiered, "tiers", &["pool.sizes=2,[1,2],1"])),
        "pool.sizes,ability,defense,low,high\n2,reroll,0,,0.138889\n\
         \"[1,2]\",reroll,0,0.000000,0.138889\n1,reroll,0,0.000000,\n"
    );
    let mixed = sweep(&pairs().set(&["samples=100"]).unwrap(), "values", &["method=exact,sampled"]);
    let margins = column(&mixed, "margin");
    assert_eq!((mixed.accuracy(), margins[0].as_str()), (Accuracy::Sampled, "0.000000"));
    assert_ne!(margins[1], "0.000000");
}

#[test]
fn a_varied_key_may_complete_the_design() {
    let line = "run game.toml --set abilities={} --set abilities.x.uses=1 --fractions \
                --vary abilities.x.do=choose,flip";
    assert_eq!(
        Folder::with(PAIRS).printed(line),
        "abilities.x.do,ability,dice,defense,value\nchoose,x,2,0,5/6\nflip,x,2,0,1/6\n"
    );
}

#[test]
fn the_terminal_shows_the_values_line_under_line() {
    let line = "run game.toml --set abilities.pick.do=choose --set pool.sizes=1..2 --format table \
                --vary patterns.pair.points=36,4.5";
    let shown = Folder::with(PAIRS).printed(line);
    let lines = shown.lines().skip(6).map(|line| line.split_whitespace().join(" "));
    assert_eq!(
        lines.collect_vec(),
        ["reroll 36 0.00 5.00", "reroll 4.5 0.00 0.63", "pick 36 0.00 30.00", "pick 4.5 0.00 3.75"]
    );
}

#[test]
fn each_warning_is_given_once() {
    let folder = Folder::with(PAIRS);
    let said = |args: &str| {
        let err = folder.run(&format!("run game.toml {args}")).err;
        err.lines().filter(|line| line.starts_with(['w', 'n'])).join("\n")
    };
    let always = said("--set patterns.five={same=5,points=1} --vary pool.die=d4,d6,d8");
    assert!(
        always.starts_with("warning: the pattern `five`") && !always.contains('\n'),
        "{always}"
    );
    let some = said("--set patterns.five={same=5,points=1} --vary pool.sizes=3..5");
    assert!(some.starts_with("warning: with pool.sizes=3 and 1 more: ") && !some.contains('\n'));
    assert_eq!(
        said("--vary seed=1,2 --vary pool.die=d4,d6"),
        "note: `seed` makes no difference to the table `values`"
    );
    assert_eq!(
        Folder::with(format!("{PAIRS}[dice.hero]\nfaces = [1, 2]\n"))
            .run("run game.toml --set dice.hreo.faces=[1]")
            .err
            .matches("did you mean `hero`?")
            .count(),
        1
    );
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause() {
    let folder = Folder::with(PAIRS);
    for (args, parts) in [
        ("pool.dei=d4,d6", &["error: unknown key `dei`", "--vary:1:6", "`die`?"][..]),
        ("nothing.here=1,2", &["unknown key `nothing`"]),
        ("patterns.piar.points=1,2", &["did you mean `pair`?"]),
        ("abilities.rerol.uses=1,2", &["did you mean `reroll`?"]),
        ("pool.die=d4,hex", &["with pool.die=hex: unknown die", "--vary:1:13"]),
        ("pool.sizes=195..201", &["with pool.sizes=201: ", "200 dice"]),
        ("pool.die", &["`--vary` takes PATH=A,B,C"]),
        ("pool.die=d4,,d6", &["an empty value"]),
        ("pool.sizes=[2,3", &["`[` is never closed"]),
        ("pool.sizes=4..2", &["runs backward"]),
        ("patterns.pair.points=0.5..2", &["whole numbers"]),
        ("patterns.pair.points=1..3,5", &["a range is one value"]),
        ("seed=1,2 --vary seed=3", &["would undo"]),
        ("seed=1,2 --seed 3", &["`--seed` overrides"]),
        ("seed=0..100000", &["100,001", "up to 100,000 combinations"]),
        ("seed=1..400 --vary samples=2..401", &["160,000", "100,000"]),
        ("seed=0..99999999999999999999999999", &["100,000"]),
        ("seed=1..100000 --set pool.sizes=2..4 --set defense.dice=0..7", &["2,000,000 rows"]),
        ("seed=1..100000 --set pool.die=d10 --set pool.sizes=20", &["10¹³"]),
    ] {
        folder.refuses(&format!("run game.toml --vary {args}"), parts);
    }
}

#[test]
fn a_cancelled_sweep_stops() {
    let options = varying(&["seed=1..100000"], Options::default());
    options.progress.cancel();
    assert!(pairs().table("values", &options).unwrap_err().to_string().contains("cancelled"));
}

#[test]
fn setting_a_key_leaves_the_first_design_as_it_was() {
    let design = pairs();
    let richer = design.set(&["patterns.pair.points=36", "title=Rich"]).unwrap();
    assert_eq!(column(&exact(&richer, "values"), "value"), ["5.000000"]);
    assert_eq!(column(&exact(&design, "values"), "value"), ["0.138889"]);
    assert_eq!((design.title(), richer.title()), (None, Some("Rich")));
}

#[test]
fn every_model_can_be_varied() {
    let swept = |body: &str, table: &str, vary: &str, figure: &str| {
        let design = Design::parse("game.toml", format!("format = 1\n{body}").as_bytes(), &[]);
        fractions(&sweep(&design.unwrap(), table, &[vary]), figure).join(" ")
    };
    let dice = "model = 'dice'\nrolls.r = 'd6'";
    assert_eq!(swept(dice, "summary", "rolls.r=2d6,{d2,d2}kh1,(d4,d6)", "mean"), "7 7/4 6");
    // Against AC 11, a bonus of b hits on 10 + b faces of 20.
    let d20 = "model = 'd20'\nac = 11\n[[builds.b.attacks]]\nto_hit = 0\ndamage = 1";
    assert_eq!(swept(d20, "attacks", "builds.b.attacks.1.to_hit=-2..0", "hits"), "2/5 9/20 1/2");
    // One die scores 1 or more on three faces, and more than 1 on two.
    let mettle = "model = 'mettle'\nsizes = 1\ndifficulty = 1";
    assert_eq!(swept(mettle, "checks", "ties=succeed,fail", "success"), "1/2 1/3");
    let step = "model = 'step'\ndice = 'd4'\ntargets = 4";
    assert_eq!(swept(step, "checks", "dice=d4,d6", "success"), "1/16 1/4 7/16 1/4 1/2 3/4");
}

#[test]
fn advice_can_be_varied() {
    let line = "advise game.toml --hand 1,2 --with reroll --fractions --vary pool.die=d2,d4";
    let advice = Folder::with(PAIRS).printed(line);
    let best = advice.lines().filter(|line| line.contains("keep 1") || line.contains("a 2"));
    let gains = best.map(|line| (&line[..2], line.rsplit(',').next().unwrap()));
    assert_eq!(gains.collect_vec(), [("d2", "1/2"), ("d4", "1/4")], "{advice}");
}
