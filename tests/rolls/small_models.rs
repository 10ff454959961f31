//! Step dice and METTLE, beside twins that list every roll.

use dicewright::Accuracy;
use itertools::{Itertools, iproduct};

use crate::common::{Random, column, numbers, open, sampling};
use crate::enumeration::{Chances, Modifier, Roll, Test, certain, map, then};
use crate::{figure, row, table};

fn near(found: f64, expected: f64, case: &str) {
    assert!((found - expected).abs() < 6e-7, "{found}, not {expected}: {case}");
}

fn chance<T>(chances: &Chances<T>, holds: impl Fn(&T) -> bool) -> f64 {
    chances.iter().filter(|(outcome, _)| holds(outcome)).map(|(_, chance)| chance).sum()
}

fn exploding(sides: i64, mode: &str) -> Chances {
    let mut modifiers = match mode {
        "advantage" => vec![Modifier::Best("A")],
        "disadvantage" => vec![Modifier::Best("D")],
        _ => Vec::new(),
    };
    modifiers.push(Modifier::Compound(Test("=", sides)));
    Roll::Dice(Roll::Number(1).into(), (1..=sides).collect(), modifiers).chances()
}

fn step(name: i64, mode: &str) -> Chances {
    if name == 2 { exploding(4, "disadvantage") } else { exploding(name, mode) }
}

const STEPS: [i64; 6] = [2, 3, 4, 7, 12, 20];
const DESIGN: &str =
    "dice = ['d2', 'd3', 'D4', 'd7', 'd12', 'd20']\ntargets = '-1..25'\nfate = 'd3'\nwins = 2";

#[test]
fn step_checks_match_the_twin() {
    let (checks, fate) = (table("step", DESIGN, "checks"), exploding(3, "normal"));
    assert_eq!(checks.rows().len(), 16 * 27);
    let rolls = iproduct!(STEPS, ["disadvantage", "normal", "advantage"]);
    for (name, mode) in rolls.filter(|&(name, mode)| name > 2 || mode == "normal") {
        let totals = step(name, mode);
        let helped = then(&totals, |&total| map(&fate, |more| (total > 1, total + more)));
        for target in -1..=25 {
            let keys = [&format!("d{name}"), mode, &target.to_string()];
            let found = |column| figure(&checks, &keys, column);
            near(
                found("success"),
                chance(&totals, |&total| total > 1 && total >= target),
                &keys.join(" "),
            );
            near(found("critical_failure"), totals[&1], &keys.join(" "));
            near(
                found("with_fate"),
                chance(&helped, |&(stands, all)| stands && all >= target),
                &keys.join(" "),
            );
        }
    }
}

#[test]
fn step_contests_match_the_twin() {
    let contests = table("step", DESIGN, "contests");
    for (first, second) in iproduct!(STEPS, STEPS) {
        let result = |own, foe: i64| {
            map(&step(own, "normal"), |&total| if total > foe / 2 { total } else { 0 })
        };
        let (a, b) = (result(first, second), result(second, first));
        let round = then(&a, |a| map(&b, |b| a.cmp(b)));
        let [lose, draw, win] = round.into_values().collect_array().unwrap();
        let p = win / (win + lose);
        let keys = [&format!("d{first}")[..], &format!("d{second}")];
        for (column, expected) in
            [("win", win), ("draw", draw), ("lose", lose), ("match", p * p * (3.0 - 2.0 * p))]
        {
            near(figure(&contests, &keys, column), expected, &keys.join(" "));
        }
    }
}

#[test]
fn random_mettle_dice_match_the_twin() {
    for seed in 0..30 {
        let mut random = Random::new(seed);
        let faces = (0..random.between(1, 5))
            .map(|_| (random.between(-1, 3), random.between(-1, 2)))
            .collect_vec();
        let (score, edge): (Vec<_>, Vec<_>) = faces.iter().copied().unzip();
        let ties = random.pick(&["succeed", "fail"]);
        let body = format!(
            "sizes = [0, 1, 4]\ndifficulty = '-1..5'\nties = '{ties}'\nscore = {score:?}\nedge = {edge:?}"
        );
        let [pools, checks, joint, contests] =
            ["pools", "checks", "joint", "contests"].map(|name| table("mettle", &body, name));
        let meets = |a: i64, b: i64| a > b || a == b && ties == "succeed";
        let pool = |faces: &[(i64, i64)], dice: i64| {
            let die: Chances<usize> =
                (0..faces.len()).map(|at| (at, 1.0 / faces.len() as f64)).collect();
            (0..dice).fold(certain((0, 0)), |sum, _| {
                then(&sum, |(s, e)| map(&die, |&at| (s + faces[at].0, e + faces[at].1)))
            })
        };

        let all = [0, 1, 4].into_iter().flat_map(|dice| pool(&faces, dice)).collect_vec();
        assert_eq!(
            column(&joint, "score"),
            all.iter().map(|((score, _), _)| score.to_string()).collect_vec()
        );
        assert_eq!(
            column(&joint, "edge"),
            all.iter().map(|((_, edge), _)| edge.to_string()).collect_vec()
        );
        numbers(&joint, "probability")
            .into_iter()
            .zip(all)
            .for_each(|(found, (_, p))| near(found, p, &body));
        for dice in [0, 1, 4] {
            let (rolls, key) = (pool(&faces, dice), dice.to_string());
            let scores = map(&rolls, |&(score, _)| score);
            let mode =
                scores.iter().find(|(_, p)| scores.values().all(|q| *q < *p + 1e-12)).unwrap();
            near(figure(&pools, &[&key], "mode"), *mode.0 as f64, &body);
            near(
                figure(&pools, &[&key], "mean_edge"),
                rolls.iter().map(|(roll, p)| roll.1 as f64 * p).sum(),
                &body,
            );
            for difficulty in -1..=5 {
                let (keys, success) = (
                    [&key[..], &difficulty.to_string()],
                    chance(&scores, |&s| meets(s, difficulty)),
                );
                if success == 0.0 {
                    assert_eq!(row(&checks, &keys), "0.000000,");
                    continue;
                }
                let edges = rolls.iter().filter(|(roll, _)| meets(roll.0, difficulty));
                near(figure(&checks, &keys, "success"), success, &body);
                near(
                    figure(&checks, &keys, "edge_on_success"),
                    edges.map(|(roll, p)| roll.1 as f64 * p / success).sum(),
                    &body,
                );
            }
            for against in [0, 1, 4] {
                let found = |column| figure(&contests, &[&key, &against.to_string()], column);
                let opposed =
                    then(&scores, |&own| map(&pool(&faces, against), |foe| meets(own, foe.0)));
                near(found("direct"), chance(&scores, |&score| meets(score, against)), &body);
                near(found("opposed"), chance(&opposed, |&wins| wins), &body);
                near(
                    found("success_pool"),
                    chance(&pool(&[(0, 0), (1, 0)], dice), |roll| meets(roll.0, against)),
                    &body,
                );
            }
        }
    }
}

#[test]
fn asked_to_sample_they_answer_exactly_with_no_margin() {
    for file in ["designs/step-dice.toml", "designs/mettle.toml"] {
        let design = open(file, &[]);
        for name in design.tables() {
            let table = design.table(name, &sampling(10, 1)).unwrap();
            assert_eq!(
                (table.accuracy(), &table.columns().last().unwrap()[..]),
                (Accuracy::Exact, "margin")
            );
            assert!(column(&table, "margin").iter().all(|margin| margin == "0.000000"));
        }
    }
}
