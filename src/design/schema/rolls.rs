//! The keys of the models that are made of plain rolls: dice, d20, step and mettle.

use serde_json::Value;

use super::parts::{
    Key, any_of, flag, integer, keyword, named, one_or_list, range, table, text, whole,
};

fn roll() -> Value {
    any_of([text(), integer()])
}

fn any_number() -> Value {
    whole(-1_000_000..=1_000_000)
}

fn some_named(each: Value) -> Value {
    let mut section = named(each);
    section["minProperties"] = 1.into();
    section
}

pub(super) fn dice() -> Vec<Key> {
    vec![Key::required(
        "rolls",
        some_named(roll()),
        "Dice expressions such as \"4d6kh3\", by name.",
    )]
}

pub(super) fn d20() -> Vec<Key> {
    let attack = table(vec![
        Key::required("to_hit", roll(), "The attack roll, such as \"1d20A+7\", or its bonus."),
        Key::required("damage", roll(), "The damage of a hit, such as \"2d6+4\"."),
        Key::optional("times", whole(0..=10_000), "How often it is made in a round. Default: 1."),
    ]);
    let bonus = table(vec![
        Key::required("damage", roll(), "What it adds."),
        Key::optional("on", keyword(&["hit", "crit"]), "What it needs. Default: hit."),
        Key::optional("per_round", whole(0..=10_000), "Only the first so many attacks get it."),
        Key::optional("doubles", flag(), "Whether a critical hit doubles it. Default: true."),
    ]);
    let damage_roll = keyword(&["average", "min", "max"]);
    let build = table(vec![
        Key::required("attacks", one_or_list(attack, 1), "The attacks of one round, in order."),
        Key::optional("bonus", named(bonus), "More damage on a hit or a critical hit, by name."),
        Key::optional("lucky", flag(), "Rerolls one d20 that shows 1."),
        Key::optional(
            "crit",
            whole(1..=20),
            "In 5e, the lowest natural critical hit. Default: 20.",
        ),
        Key::optional("damage_roll", damage_roll, "Roll damage dice, or fix them low or high."),
    ]);
    vec![
        Key::optional("rules", keyword(&["5e", "pf2e"]), "Whose hits and crits. Default: 5e."),
        Key::optional(
            "ac",
            range(any_number()),
            "The armour classes to attack. Default: \"0..39\".",
        ),
        Key::required("builds", some_named(build), "The attackers to compare, by name."),
    ]
}

pub(super) fn step() -> Vec<Key> {
    vec![
        Key::required("dice", one_or_list(text(), 1), "The dice of traits. \"d2\" is untrained."),
        Key::required(
            "targets",
            range(whole(-1_000..=1_000)),
            "The totals that checks must reach.",
        ),
        Key::optional("fate", text(), "A die that may be added to a check."),
        Key::optional("wins", whole(1..=100), "The rounds that take a contest. Default: 1."),
    ]
}

pub(super) fn mettle() -> Vec<Key> {
    let faces = || one_or_list(any_number(), 1);
    vec![
        Key::required("sizes", range(whole(0..=200)), "How many dice are rolled."),
        Key::required("difficulty", range(any_number()), "The Scores that checks must meet."),
        Key::optional("ties", keyword(&["succeed", "fail"]), "What equal means. Default: succeed."),
        Key::optional("score", faces(), "Each face's Score. Default: [1, 2, 3, 0, 0, 0]."),
        Key::optional("edge", faces(), "Each face's Edge. Default: [0, 0, 0, 1, 1, 1]."),
    ]
}
