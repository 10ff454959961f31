//! Rounds of attacks, beside a twin that lists every way a round can go.

use dicewright::{Accuracy, Table};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use crate::common::{Random, column, csv, exact, numbers, on_threads, open, sampling, scale};
use crate::enumeration::{Chances, both, certain, map, then, uniform};
use crate::{figure, row, table, try_design};

/// `dice` dice of `sides`, plus a number. On a critical hit they may become `fatal` ones.
#[derive(Clone, Copy)]
struct Damage {
    dice: i64,
    sides: i64,
    plus: i64,
    fatal: Option<i64>,
}

struct Attack {
    /// How many d20s are rolled, and whether the highest is kept.
    d20s: (usize, bool),
    blessed: bool,
    plus: i64,
    damage: Damage,
    times: i64,
}

struct Bonus {
    damage: Damage,
    on_crit: bool,
    per_round: Option<i64>,
    doubles: bool,
}

struct Build {
    pf2e: bool,
    lucky: bool,
    crit: i64,
    damage_roll: &'static str,
    attacks: Vec<Attack>,
    bonuses: Vec<Bonus>,
}

fn add(a: &Chances, b: &Chances) -> Chances {
    both(a, b, |a, b| a + b)
}

impl Damage {
    fn random(random: &mut Random, fatal: bool) -> Self {
        let (dice, sides, plus) =
            (random.between(0, 2), random.between(2, 4), random.between(-4, 3));
        Self { dice, sides, plus, fatal: (fatal && dice > 0 && random.below(3) == 0).then_some(5) }
    }

    fn text(self) -> String {
        let fatal = self.fatal.map_or(String::new(), |sides| format!("~{sides}"));
        let dice = if self.dice == 0 {
            String::new()
        } else {
            format!("{}d{}{fatal}", self.dice, self.sides)
        };
        format!("'{dice}{:+}'", self.plus)
    }
}

impl Build {
    fn random(random: &mut Random) -> Self {
        let pf2e = random.below(2) == 0;
        let attacks = (0..random.between(1, 2)).map(|_| Attack {
            d20s: random.pick(&[(1, true), (2, true), (2, false), (3, true)]),
            blessed: random.below(4) == 0,
            plus: random.between(-2, 12),
            damage: Damage::random(random, pf2e),
            times: random.between(1, 2),
        });
        let attacks = attacks.collect();
        let bonuses = (0..random.below(4)).map(|_| Bonus {
            damage: Damage::random(random, false),
            on_crit: random.below(3) == 0,
            per_round: random.pick(&[None, Some(1), Some(1), Some(2)]),
            doubles: random.below(3) > 0,
        });
        Self {
            bonuses: bonuses.collect(),
            pf2e,
            lucky: random.below(3) == 0,
            crit: if pf2e { 20 } else { random.pick(&[20, 20, 19, 15]) },
            damage_roll: random.pick(&["average", "average", "average", "min", "max"]),
            attacks,
        }
    }

    fn text(&self, acs: &[i64]) -> String {
        let attack = |attack: &Attack| {
            let d20 = match attack.d20s {
                (1, _) => "d20",
                (2, true) => ["1d20A", "2d20kh1"][attack.plus as usize % 2],
                (2, false) => ["1d20D", "2d20kl1"][attack.plus as usize % 2],
                _ => "1d20AA",
            };
            let (bless, damage) = (if attack.blessed { "-1d4+" } else { "" }, attack.damage.text());
            format!(
                "{{ to_hit = '{bless}{d20}{:+}', damage = {damage}, times = {} }}",
                attack.plus, attack.times
            )
        };
        let bonus = |(at, bonus): (usize, &Bonus)| {
            let limit =
                bonus.per_round.map_or(String::new(), |uses| format!(", per_round = {uses}"));
            let (damage, on) = (bonus.damage.text(), if bonus.on_crit { "crit" } else { "hit" });
            format!(
                "bonus.b{at} = {{ damage = {damage}, on = '{on}', doubles = {}{limit} }}\n",
                bonus.doubles
            )
        };
        let rules = if self.pf2e {
            "rules = 'pf2e'\n[builds.a]".to_owned()
        } else {
            format!("[builds.a]\ncrit = {}", self.crit)
        };
        format!(
            "ac = {acs:?}\n{rules}\nlucky = {}\ndamage_roll = '{}'\nattacks = [{}]\n{}",
            self.lucky,
            self.damage_roll,
            self.attacks.iter().map(attack).join(", "),
            self.bonuses.iter().enumerate().map(bonus).join("")
        )
    }

    fn natural(&self, (dice, highest): (usize, bool)) -> Chances {
        let d20 = uniform(&(1..=20).collect_vec());
        let hands = (0..dice).fold(certain(Vec::new()), |hands, _| {
            then(&hands, |hand| {
                map(&d20, |&face| hand.iter().copied().chain([face]).sorted().collect_vec())
            })
        });
        then(&hands, |hand| {
            let first = if self.lucky && hand[0] == 1 { d20.clone() } else { certain(hand[0]) };
            map(&first, |&first| {
                hand[1..].iter().fold(first, |a, &b| if highest { a.max(b) } else { a.min(b) })
            })
        })
    }

    /// 0 for a miss, 1 for a hit and 2 for a critical hit.
    fn degrees(&self, attack: &Attack, ac: i64) -> Chances {
        let bless = if attack.blessed { uniform(&[1, 2, 3, 4]) } else { certain(0) };
        both(&self.natural(attack.d20s), &bless, |natural, bless| {
            let total = natural + attack.plus - bless;
            if !self.pf2e {
                return if natural == 1 {
                    0
                } else if natural >= self.crit {
                    2
                } else {
                    (total >= ac).into()
                };
            }
            let degree = if total >= ac + 10 {
                2
            } else if total >= ac {
                1
            } else if total <= ac - 10 {
                -1
            } else {
                0
            };
            (degree + i64::from(natural == 20) - i64::from(natural == 1)).clamp(0, 2)
        })
    }

    fn dice(&self, dice: i64, sides: i64) -> Chances {
        let die = match self.damage_roll {
            "min" => certain(1),
            "max" => certain(sides),
            _ => uniform(&(1..=sides).collect_vec()),
        };
        (0..dice).fold(certain(0), |sum, _| add(&sum, &die))
    }

    fn damage(&self, attack: &Attack, bonuses: &[&Bonus], crit: bool) -> Chances {
        let roll = |damage: Damage, doubles: bool| {
            let dice = damage.dice * if crit && doubles && !self.pf2e { 2 } else { 1 };
            let sides = damage.fatal.filter(|_| crit).unwrap_or(damage.sides);
            map(&self.dice(dice, sides), |total| total + damage.plus)
        };
        let with = |total, doubles: bool| {
            let bonuses = bonuses.iter().filter(|bonus| bonus.doubles == doubles);
            bonuses.fold(total, |total, bonus| add(&total, &roll(bonus.damage, doubles)))
        };
        let floor = i64::from(self.pf2e && attack.damage.dice > 0);
        let factor = if crit && self.pf2e { 2 } else { 1 };
        let total = map(&with(roll(attack.damage, true), true), |&total| total.max(floor) * factor);
        let extra =
            attack.damage.fatal.filter(|_| crit).map_or(certain(0), |sides| self.dice(1, sides));
        map(&with(add(&total, &extra), false), |&total| total.max(0))
    }

    /// The chances of each count of hits, count of critical hits and damage.
    fn round(&self, ac: i64) -> Chances<(i64, i64, i64)> {
        let attacks = self.attacks.iter().flat_map(|attack| (0..attack.times).map(move |_| attack));
        attacks.fold(certain((0, 0, 0)), |so_far, attack| {
            let degrees = self.degrees(attack, ac);
            let blow = |(hits, crits): (i64, i64)| {
                then(&degrees, |&degree| {
                    let applies = |bonus: &&Bonus| {
                        let (used, qualifies) =
                            if bonus.on_crit { (crits, degree == 2) } else { (hits, true) };
                        qualifies && used < bonus.per_round.unwrap_or(99)
                    };
                    let bonuses = self.bonuses.iter().filter(applies).collect_vec();
                    let damage = if degree == 0 {
                        certain(0)
                    } else {
                        self.damage(attack, &bonuses, degree == 2)
                    };
                    map(&damage, |&damage| (degree, damage))
                })
            };
            let blows = iproduct!(0..4, 0..4).map(blow).collect_vec();
            then(&so_far, |&(hits, crits, damage)| {
                map(&blows[(4 * hits + crits) as usize], |&(degree, more)| {
                    (hits + degree.min(1), crits + degree / 2, damage + more)
                })
            })
        })
    }
}

#[test]
fn random_builds_match_the_twin() {
    (0..150 * scale()).into_par_iter().for_each(|seed| {
        let mut random = Random::new(seed);
        let (build, ac) = (Build::random(&mut random), random.between(-2, 34));
        let (text, round) = (build.text(&[ac]), build.round(ac));
        let (listed, summary) =
            (table("d20", &text, "distribution"), table("d20", &text, "attacks"));
        let expected = map(&round, |&(_, _, damage)| damage);
        assert_eq!(
            column(&listed, "damage"),
            expected.keys().map(i64::to_string).collect_vec(),
            "{text}"
        );
        let mean = |part: fn(&(i64, i64, i64)) -> i64| {
            round.iter().map(|(way, p)| part(way) as f64 * p).sum()
        };
        let means: [f64; 3] = [mean(|way| way.0), mean(|way| way.1), mean(|way| way.2)];
        let found = ["hits", "crits", "mean"].map(|name| numbers(&summary, name)[0]);
        let found = numbers(&listed, "probability").into_iter().chain(found);
        for (found, expected) in found.zip_eq(expected.into_values().chain(means)) {
            assert!((found - expected).abs() < 1e-10, "{found}, not {expected}:\n{text}");
        }
    });
}

#[test]
fn rolled_rounds_agree_with_the_exact_table() {
    let inside = (0..60).into_par_iter().flat_map_iter(|seed| {
        let text = Build::random(&mut Random::new(seed)).text(&[3, 12, 18, 25]);
        let design = try_design("d20", &text).unwrap();
        let (solved, rolled) =
            (exact(&design, "attacks"), design.table("attacks", &sampling(4000, seed)).unwrap());
        let off = |name| {
            let pairs = numbers(&solved, name).into_iter().zip_eq(numbers(&rolled, name));
            pairs.map(|(a, b)| (a - b).abs()).collect_vec()
        };
        // Four standard errors of up to four attacks, each with a variance of ¼ at most.
        assert!(
            ["hits", "crits", "p_zero"]
                .into_iter()
                .flat_map(off)
                .all(|off| off < 4.0 / 4000_f64.sqrt()),
            "{text}"
        );
        let offs = off("mean").into_iter().zip(numbers(&rolled, "margin"));
        offs.map(move |(off, margin)| {
            assert!(off <= 2.5 * margin, "{off} against {margin}:\n{text}");
            off <= margin
        })
    });
    let inside = inside.filter(|&inside| inside).count();
    assert!((218..=238).contains(&inside), "{inside} of 240");
}

#[test]
fn rolled_rounds_are_the_same_on_any_threads() {
    let design = open("designs/5e-builds.toml", &["ac=[12, 20]"]);
    let written = |threads| {
        on_threads(threads, || csv(&design.table("attacks", &sampling(9000, 3)).unwrap()))
    };
    assert_eq!(written(1), written(3));
}

/// A round of one attack whose d20 can only show `natural`.
fn blow(rules: &str, natural: i64, damage: &str, more: &str) -> Table {
    let attack = format!("{{ to_hit = 'd20min{natural}max{natural}', damage = '{damage}' }}");
    table(
        "d20",
        &format!("rules = '{rules}'\nac = 10\n[builds.a]\nattacks = [{attack}]\n{more}"),
        "attacks",
    )
}

#[test]
fn damage_follows_the_rules_in_cases_worked_by_hand() {
    for (rules, natural, damage, more, mean) in [
        // The higher of 2d6 has the mean 161/36.
        ("5e", 20, "2d6kh1+3", "", 2.0 * 161.0 / 36.0 + 3.0),
        ("5e", 20, "10*d4", "", 50.0),
        ("5e", 20, "d6!", "", 8.4),
        ("5e", 20, "(d3)d2", "", 6.0),
        ("5e", 20, "{d1,2d1}kh1", "", 4.0),
        ("5e", 10, "2g6+d8rr1+d6!", "damage_roll = 'min'", 5.0),
        ("5e", 10, "20-d4+d8rr8", "damage_roll = 'max'", 23.0),
        ("pf2e", 10, "d4-9", "", 1.0),
        ("pf2e", 10, "-9", "", 0.0),
        ("pf2e", 20, "d4-9", "bonus.deadly = { damage = 'd8', on = 'crit', doubles = false }", 6.5),
        ("pf2e", 20, "2f6~10+4", "", 35.5),
        ("pf2e", 20, "2d6~10+4", "damage_roll = 'max'", 58.0),
    ] {
        let found = figure(&blow(rules, natural, damage, more), &["a", "10"], "mean");
        assert!((found - mean).abs() < 1e-6, "{rules} {damage}: {found}");
    }
    let exploding = blow("5e", 10, "d6!", "");
    assert_eq!(
        (exploding.accuracy(), column(&exploding, "max")),
        (Accuracy::Truncated, vec!["inf".into()])
    );
}

#[test]
fn many_attacks_have_the_mean_of_their_parts() {
    // Each hits half the time, a tenth of those critically. The first hit all but surely comes.
    let attacks = "ac = 11\nbuilds.a.attacks = [{ to_hit = 0, damage = 'd6', times = 60 }]\n";
    assert_eq!(figure(&table("d20", attacks, "attacks"), &["a", "11"], "mean"), 115.5);
    let limited = format!("{attacks}builds.a.bonus.b = {{ damage = '7', per_round = 2 }}");
    assert_eq!(figure(&table("d20", &limited, "attacks"), &["a", "11"], "mean"), 129.5);
    let endless = limited.replace("60", "9000").replace("= 2", "= 4000").replace("d6", "0");
    let refusal = try_design("d20", &endless).unwrap().table("attacks", &Default::default());
    assert!(refusal.unwrap_err().to_string().contains("--method sampled"));
}

#[test]
fn a_tie_goes_to_the_first_build_and_a_gap_ends_no_run() {
    let body = "ac = [1, 5, 30, 31]\n\
        builds.sure.attacks = [{ to_hit = 40, damage = 2 }]\n\
        builds.wild.attacks = [{ to_hit = 0, damage = 10 }]\n\
        builds.twin.attacks = [{ to_hit = 0, damage = 10 }]";
    let leaders = table("d20", body, "leaders");
    assert_eq!(csv(&leaders), "build,from_ac,to_ac\nwild,1,5\nsure,30,31\n");
    assert_eq!(
        row(&table("d20", body, "attacks"), &["wild", "30"]),
        "0.050000,0.050000,0.500000,2.179449,0,0,10,0.950000"
    );
}
