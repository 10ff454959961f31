//! The figures that the games and earlier tools publish.

use itertools::{Itertools, iproduct};

use crate::common::{column, exact, fractions, numbers, open};
use crate::{dist, figure, row, table};

/// Percent: critical failure and the targets 4, 8 and 12, each with disadvantage, plain, and with
/// advantage.
const ADVENTURE: [(&str, [f64; 12]); 5] = [
    ("d4", [43.8, 25.0, 6.3, 6.3, 25.0, 43.8, 1.6, 6.3, 10.9, 0.4, 1.6, 2.7]),
    ("d6", [30.6, 16.7, 2.8, 25.0, 50.0, 75.0, 2.3, 13.9, 25.5, 0.5, 2.9, 5.1]),
    ("d8", [23.4, 12.5, 1.6, 39.1, 62.5, 84.6, 1.6, 12.5, 23.4, 1.0, 8.1, 14.6]),
    ("d10", [19.0, 10.0, 1.0, 49.0, 70.0, 91.0, 9.0, 30.0, 51.0, 0.9, 9.0, 17.1]),
    ("d12", [16.0, 8.3, 0.7, 56.3, 75.0, 93.8, 17.4, 41.7, 66.0, 0.7, 8.3, 16.0]),
];

#[test]
fn the_adventure_system_table_agrees_but_for_three_errata() {
    let checks = exact(&open("designs/step-dice.toml", &[]), "checks");
    let columns =
        [("4", "critical_failure"), ("4", "success"), ("8", "success"), ("12", "success")];
    let mut errata = Vec::new();
    for (die, published) in ADVENTURE {
        let cells = iproduct!(columns, ["disadvantage", "normal", "advantage"]);
        for (((target, column), mode), published) in cells.zip_eq(published) {
            let ours = 100.0 * figure(&checks, &[die, mode, target], column);
            if (ours - published).abs() > 0.0501 {
                errata.push(format!("{die} {mode} {target}: {ours:.2}"));
            }
        }
    }
    assert_eq!(errata, ["d6 normal 12: 2.78", "d8 advantage 4: 85.94", "d8 normal 12: 7.81"]);
}

#[test]
fn the_adventure_system_examples_agree() {
    let checks = exact(&open("designs/step-dice.toml", &["targets=[3, 4, 5, 10]"]), "checks");
    let success = |die, target| figure(&checks, &[die, "normal", target], "success");
    assert_eq!(
        [success("d4", "5"), success("d8", "3"), success("d8", "10")],
        [0.25, 0.75, 7.0 / 64.0]
    );
    assert_eq!(
        ["d4!", "d8!"].map(|die| column(&dist(die, "summary"), "mean").remove(0)),
        ["3.333333", "5.142857"]
    );
    assert_eq!(column(&dist("(d8!)>=10", "summary"), "mean"), ["0.109375"]);

    let untrained = |column| figure(&checks, &["d2", "normal", "4"], column);
    let with_fate = untrained("with_fate") / (1.0 - untrained("critical_failure"));
    assert_eq!(format!("{:.1}", 100.0 * with_fate), "90.7");
    assert_eq!(fractions(&dist("(d6)>=2", "summary"), "mean"), ["5/6"]);
}

#[test]
fn mettle_scores_have_their_published_moments() {
    let pools = exact(&open("designs/mettle.toml", &["sizes=[1, 2, 3, 10, 200]"]), "pools");
    for n in [1_u32, 2, 3, 10, 200] {
        let found = ["mean", "sd", "max"].map(|column| figure(&pools, &[&n.to_string()], column));
        let n = f64::from(n);
        assert!(
            found[0] == n
                && (found[1] - (4.0 * n / 3.0).sqrt()).abs() < 6e-7
                && found[2] == 3.0 * n
        );
    }
}

/// With `crit = n`, the chance of a critical hit is that of a natural `n` or more.
#[test]
fn lucky_with_disadvantage_has_the_published_naturals() {
    let build = |n| {
        format!(
            "builds.{n} = {{ lucky = true, crit = {n}, attacks = [{{ to_hit = 'd20D', damage = 1 }}] }}\n"
        )
    };
    let attacks = table("d20", &format!("ac = 0\n{}", (2..=20).map(build).join("")), "attacks");
    let reaching =
        numbers(&attacks, "crits").into_iter().map(|chance| (chance * 8000.0).round() as i64);
    let rolls = [8000].into_iter().chain(reaching).chain([0]).tuple_windows().map(|(a, b)| a - b);
    assert_eq!(
        rolls.collect_vec(),
        [58].into_iter().chain((2..=20).map(|n| 902 - 44 * n)).collect_vec()
    );
}

#[test]
fn twelve_damage_at_a_half_and_three_quarters_is_six_and_nine() {
    let attacks =
        table("d20", "ac = [6, 11]\nbuilds.a.attacks = [{ to_hit = 0, damage = 12 }]", "attacks");
    assert_eq!(fractions(&attacks, "mean"), ["9", "6"]);
}

#[test]
fn the_simulators_medians_and_maximum_agree() {
    let body = "ac = [12, 14, 16, 18, 20]\nbuilds.a.attacks = [{ to_hit = '1d20+7', damage = '1d8+4', times = 2 }]";
    let attacks = table("d20", body, "attacks");
    assert_eq!(column(&attacks, "median"), ["15", "12", "10", "9", "7"]);
    assert_eq!(column(&attacks, "max"), ["40"; 5]);
}

#[test]
fn three_pf2e_strikes_deal_ten_and_a_half() {
    let strikes = ["+10", "+5", "+0"].map(|bonus| format!("{{ to_hit = '{bonus}', damage = 10 }}"));
    let body = format!("rules = 'pf2e'\nac = 20\nbuilds.a.attacks = [{}]", strikes.join(", "));
    assert!(row(&table("d20", &body, "attacks"), &["a", "20"]).contains(",10.500000,"));
}
