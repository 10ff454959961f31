//! The product beside a brute-force twin that shares nothing with it, on seeded random designs.
//!
//! `TWIN_SCALE=20 cargo test --test twin` tries twenty times as many.

#[path = "../common/mod.rs"]
mod common;
mod game;
mod large;
mod offer;
mod play;
mod random;
mod score;
mod tables;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use common::{Random, column, fractions, numbers, sampling, scale};
use dicewright::{Accuracy, Options, Situation};
use game::{Game, Q};
use itertools::Itertools;
use num_traits::ToPrimitive;
use offer::Offer;
use play::{Player, Turn, mean};
use rayon::prelude::*;

const PLAYING_GAMES: u64 = 600;

fn for_games(count: u64, make: fn(&mut Random) -> Game, check: impl Fn(&Game, &mut Random) + Sync) {
    let failure = |seed| {
        let mut random = Random::new(seed);
        let game = make(&mut random);
        let panic = catch_unwind(AssertUnwindSafe(|| check(&game, &mut random))).err()?;
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Some(format!("seed {seed}: {}\n{}", cause.unwrap_or_default(), game.toml()))
    };
    // Reported from this thread, as the test harness doesn't hear the others.
    let failures: Vec<String> = (0..count * scale()).into_par_iter().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} games differ:\n{}",
        failures.len(),
        failures.iter().take(3).join("\n")
    );
}

/// Compares whole tables as fractions, and `sd` by its square.
fn compare(game: &Game, offer: Offer, names: &[&str]) {
    let (design, options) = offer.of(game, Options::default());
    let mut twin = tables::Twin::new(game);
    for &name in names.iter().filter(|name| design.tables().contains(name)) {
        let (table, expected) = (design.table(name, &options).unwrap(), twin.table(name));
        assert_eq!(table.rows().len(), expected.len(), "rows of {name}");
        for (row, expected) in table.rows().zip(&expected) {
            for ((cell, expected), column) in row.iter().zip_eq(expected).zip(table.columns()) {
                if column == "sd" {
                    let sd = expected.parse::<Q>().unwrap().to_f64().unwrap().sqrt();
                    assert!(
                        (cell.to_f64().unwrap() - sd).abs() < 1e-11,
                        "{name}: sd in {row:?} isn't {sd}"
                    );
                } else {
                    assert_eq!(
                        &cell.to_fraction().unwrap_or(cell.to_string()),
                        expected,
                        "{name}: {column} in {row:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn scoring_agrees() {
    for_games(500, Random::scoring_game, |game, _| {
        compare(game, Offer::Patterns, &["scores", "distribution", "patterns"])
    });
}

#[test]
fn best_play_agrees() {
    let names = ["scores", "distribution", "values", "tiers", "combos", "loadouts"];
    for_games(PLAYING_GAMES, Random::playing_game, |game, _| {
        compare(game, Offer::Patterns, &names)
    });
    for_games(PLAYING_GAMES / 2, Random::playing_game, |game, _| {
        compare(game, Offer::Rule, &names)
    });
}

#[test]
fn the_random_games_combine_every_key() {
    let keys = [
        "\"*\"",
        "|",
        "plus = [\"die1\", \"die2\"]",
        "\"every\"",
        "\"disjoint\"",
        "\"best\"",
        "target",
        "same = [",
        "same = \"",
        "run",
        "sum = ",
        "faces = [[",
        "of",
        "maximal",
        "limit",
        "sum / n",
        "die = \"die1\"",
        "cancel = \"all\"",
        "defense-first",
        "flip",
        "stop",
        "wrap",
        "clamp",
        "to = ",
        "copy",
        "\"any\"",
        "\"reroll\", dice = 2",
        "\"add\"",
        "do = \"attack\"",
        "uses = 2",
        "side = \"defense\"",
        "base = true",
    ];
    let texts =
        (0..PLAYING_GAMES).map(|seed| Random::new(seed).playing_game().toml()).collect_vec();
    let counts = ["\"every\"", "\"disjoint\"", "\"best\""];
    let pairs = keys
        .iter()
        .array_combinations()
        .filter(|pair| !pair.iter().all(|key| counts.contains(key)));
    let unmet = pairs
        .filter(|[a, b]| !texts.iter().any(|text| text.contains(*a) && text.contains(*b)))
        .collect_vec();
    assert!(unmet.is_empty(), "no game has both of {unmet:?}");
}

#[test]
fn advice_agrees() {
    assert_eq!(compare_advice(500, Offer::Patterns, 1 << 30), 0);
    assert_eq!(compare_advice(150, Offer::Rule, 1 << 30), 0);
}

/// This much memory lets a search ask a rule about 25 hands, and past that the solver takes over.
#[test]
fn advice_from_the_solver_agrees() {
    let refused = compare_advice(400, Offer::Rule, 50_000);
    assert!(refused < 100 * scale(), "{refused} refused");
}

/// Returns how many games were too large for `max_memory`.
fn compare_advice(games: u64, offer: Offer, max_memory: u64) -> u64 {
    let refused = AtomicU64::new(0);
    for_games(games, Random::playing_game, |game, random| {
        let size = game.sizes[game.sizes.len() - 1];
        let hand = play::pool(game, size)
            .into_iter()
            .map(|die| (die, random.below(game.dice[die].len())))
            .sorted()
            .collect_vec();
        let with = (0..game.abilities.len()).filter(|&at| !game.abilities[at].base).collect_vec();
        let guards = if game.defense_first { 0 } else { game.defense[game.defense.len() - 1] };
        let mut situation = Situation::default();
        situation.hand = hand.iter().map(|(die, face)| format!("die{die}:#{}", face + 1)).collect();
        situation.abilities = with.iter().map(|at| format!("a{at}")).collect();
        situation.defense = guards;
        let (design, mut options) = offer.of(game, Options::default());
        options.max_memory = max_memory;
        let table = match design.advise(&situation, &options) {
            Err(error) if error.to_string().contains("too l") => {
                refused.fetch_add(1, Relaxed);
                return;
            }
            table => table.unwrap(),
        };

        let mut player = Player::new(game, &game.menu, game.target);
        let turn = Turn {
            defending: false,
            hands: [hand.clone(), vec![]],
            uses: play::uses(game, &with),
            guards,
        };
        let pass = mean(&player.pass(&turn));
        let (mut all, mut telling) =
            (BTreeSet::new(), BTreeSet::from([("pass".to_owned(), Q::from(0))]));
        for (ability, made) in player.moves(&turn) {
            let row = (format!("a{ability}"), mean(&player.make(&turn, ability, &made)) - pass);
            let faces = |dice: &[play::Die]| {
                dice.iter()
                    .map(|&(die, face)| format!("{die} {:?}", game.dice[die][face]))
                    .sorted()
                    .collect_vec()
            };
            // A move that leaves the same text showing need not be listed.
            if made.1.is_empty() && faces(&made.0) == faces(&hand) {
                all.insert(row)
            } else {
                telling.insert(row)
            };
        }
        all.extend(telling.clone());

        let gains =
            fractions(&table, "gain").iter().map(|gain| gain.parse::<Q>().unwrap()).collect_vec();
        let listed: BTreeSet<_> =
            column(&table, "ability").into_iter().zip(gains.clone()).collect();
        assert!(telling.is_subset(&listed) && listed.is_subset(&all), "{listed:?}\n{telling:?}");
        assert!(gains.is_sorted_by(|a, b| a >= b));
        assert_eq!(Some(&gains[0]), all.iter().map(|(_, gain)| gain).max());
        let further = player.further_attacks(&turn.uses);
        if further == 0 || !game.defense_first {
            let fresh = mean(&player.attack(size, guards, &turn.uses)).max(Q::from(0));
            let later = fresh * further as i128 / (further as i128 + 1);
            assert_eq!(fractions(&table, "mean")[0], (pass + gains[0] + later).to_string());
        }
    });
    refused.into_inner()
}

#[test]
fn duels_agree() {
    for_games(400, Random::duel_game, |game, random| {
        let shares = game.fighters.iter().any(|fighter| fighter.menu.is_none());
        let offer = if shares && random.below(3) == 0 { Offer::Rule } else { Offer::Patterns };
        let (design, options) = offer.of(game, Options::default());
        let table = design.table("matchups", &options);
        let Some(expected) = tables::matchups(game) else {
            return assert!(
                table.unwrap_err().to_string().contains("`f0` and `f1` can't hurt each other")
            );
        };
        let table = table.unwrap();
        for (name, expected) in ["win", "mean_rounds"].into_iter().zip(expected) {
            for (got, expected) in numbers(&table, name).into_iter().zip_eq(expected) {
                assert!(
                    (got - expected).abs() < 1e-9 * expected.max(1.0),
                    "{name}: {got}, not {expected}"
                );
            }
        }
    });
}

/// Compares a sampled table with the twin's, unless its play was approximate. `p_zero` shows
/// whether equal moves are settled as exact play settles them.
fn compare_sampled(game: &Game, offer: Offer, max_memory: u64) -> Accuracy {
    const SAMPLES: f64 = 20_000.0;
    let (design, mut options) = offer.of(game, sampling(SAMPLES as u64, 1));
    options.max_memory = max_memory;
    let table = design.table("loadouts", &options).unwrap();
    if table.accuracy() == Accuracy::Sampled {
        let expected = tables::Twin::new(game).table("loadouts");
        let twin = |column: usize| {
            expected.iter().map(move |row| row[column].parse::<Q>().unwrap().to_f64().unwrap())
        };
        for (value, margin, expected) in
            itertools::izip!(numbers(&table, "value"), numbers(&table, "margin"), twin(3))
        {
            assert!(
                (value - expected).abs() <= 3.0 * margin + 1e-12,
                "value {value} ± {margin}, not {expected}"
            );
        }
        for (chance, expected) in numbers(&table, "p_zero").into_iter().zip(twin(9)) {
            let error = (expected * (1.0 - expected) / SAMPLES).sqrt() + 1.0 / SAMPLES;
            assert!((chance - expected).abs() <= 5.5 * error, "p_zero {chance}, not {expected}");
        }
    }
    table.accuracy()
}

#[test]
fn sampling_that_follows_the_solver_agrees() {
    for (games, offer) in [(300, Offer::Patterns), (30, Offer::Rule)] {
        for_games(games, Random::playing_game, |game, _| {
            assert_eq!(compare_sampled(game, offer, 1 << 30), Accuracy::Sampled)
        });
    }
}

/// With no memory for the solver's tables, every move is found by looking ahead.
#[test]
fn sampling_that_searches_agrees() {
    for (games, offer) in [(300, Offer::Patterns), (30, Offer::Rule)] {
        let counts = [AtomicU64::new(0), AtomicU64::new(0)];
        for_games(games, Random::playing_game, |game, _| {
            let is_best = compare_sampled(game, offer, 1) == Accuracy::Sampled;
            counts[usize::from(is_best)].fetch_add(1, Relaxed);
        });
        let [approximate, compared] = counts.map(AtomicU64::into_inner);
        assert!(compared > 20 * approximate, "{compared} compared, {approximate} approximate");
    }
}
