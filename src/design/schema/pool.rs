//! The keys of a pool design.

use serde_json::{Value, json};

use super::parts::{
    Key, any_of, flag, integer, keyword, list, matching, named, number, one_or_list, range, table,
    text, whole,
};

const MAX_DICE: usize = 200;
const MAX_FACES: usize = 100;
const MAX_USES: usize = 200;

pub(super) fn keys() -> Vec<Key> {
    let sizes = || range(whole(0..=MAX_DICE));
    let mut faces = list(face(), 1);
    faces["maxItems"] = MAX_FACES.into();
    let die = table(vec![Key::required(
        "faces",
        faces,
        "Each a number, words, or both. \"*\" is wild, and \"axe|heart\" is either.",
    )]);
    let pool = table(vec![
        Key::required("die", text(), "A dN such as \"d6\", or a die of this design."),
        Key::required("sizes", sizes(), "How many are rolled: 5, [3, 5] or \"3..10\"."),
        Key::optional("plus", one_or_list(text(), 0), "More dice that every pool has."),
    ]);
    let scoring = table(vec![
        count(),
        Key::optional("target", number(), "Makes the score 1 on reaching this, and else 0."),
    ]);
    let order = keyword(&["attack-first", "defense-first"]);
    let defense = table(vec![
        Key::optional("dice", sizes(), "How many defense dice are rolled. Default: 0."),
        Key::optional("die", text(), "The defender's die. Default: the pool's."),
        Key::optional("cancel", keyword(&["one", "all"]), "How many alike dice each removes."),
        Key::optional("order", order, "Which side uses its abilities first."),
    ]);
    let up_to = Key::optional("up_to", whole(2..=MAX_USES), "The largest set. Default: 2.");
    vec![
        Key::optional("dice", named(die), "Dice of your own, by name."),
        Key::required("pool", pool, "What the attacker rolls."),
        Key::optional("tiers", named(sizes()), "Named groups of sizes to average values over."),
        Key::optional("scoring", scoring, "How matches make up a score."),
        Key::optional("patterns", named(pattern()), "What scores, by name."),
        Key::optional("defense", defense, "Dice that remove attack dice which are alike."),
        Key::optional("abilities", named(ability()), "Ways to bend a roll, by name."),
        Key::optional("combos", table(vec![up_to]), "Prices every set of abilities of one side."),
        Key::optional("loadouts", named(one_or_list(text(), 0)), "Named sets of abilities."),
        Key::optional("fighters", named(fighter()), "Those who meet in duels, by name."),
    ]
}

fn face() -> Value {
    any_of([integer(), text()])
}

fn count() -> Key {
    Key::optional(
        "count",
        keyword(&["every", "disjoint", "best"]),
        "Score all matches, the best that share no die, or only the highest.",
    )
}

fn pattern() -> Value {
    let or_more = || matching(r"[+-]?[0-9]+\s*\+?");
    let size = || any_of([whole(1..=MAX_DICE), or_more()]);
    let entry = || one_or_list(face(), 1);
    let mut pattern = table(vec![
        Key::optional("same", one_or_list(size(), 1), "Dice alike: 2, \"3+\", or groups [3, 2]."),
        Key::optional("run", size(), "Numbers in a row: 3, or \"3+\" for at least 3."),
        Key::optional("sum", any_of([integer(), or_more()]), "A total: 7, or \"9+\"."),
        Key::optional("faces", one_or_list(entry(), 1), "A die for each; a list is any one of."),
        Key::optional("dice", size(), "With `sum`: how many dice. Default: any number."),
        Key::optional("of", entry(), "What every die of a match must show."),
        Key::optional("maximal", flag(), "Leaves out a match that lies inside a larger one."),
        Key::optional("limit", whole(1..=1_000_000_000), "The most matches that score in a hand."),
        Key::required(
            "points",
            any_of([number(), text()]),
            "A number, or a formula of n, face and sum.",
        ),
    ]);
    pattern["oneOf"] =
        json!(["same", "run", "sum", "faces"].map(|key| json!({ "required": [key] })));
    pattern
}

fn ability() -> Value {
    let verbs = keyword(&["flip", "shift", "choose", "copy", "reroll", "add", "attack"]);
    let dice = any_of([whole(1..=MAX_DICE), keyword(&["any"])]);
    let edges = keyword(&["stop", "wrap", "clamp"]);
    table(vec![
        Key::required("do", verbs, "What one use does."),
        Key::optional("uses", whole(1..=MAX_USES), "Uses in one attack. Default: 1."),
        Key::optional("side", keyword(&["attack", "defense"]), "Whose it is. Default: attack."),
        Key::optional("base", flag(), "Makes it a rule of the game: always held, with no row."),
        Key::optional("by", one_or_list(integer(), 1), "For shift: the steps, such as [-1, 1]."),
        Key::optional("edge", edges, "For shift: what happens past a die's ends. Default: stop."),
        Key::optional("to", one_or_list(face(), 1), "For choose: the faces allowed."),
        Key::optional("dice", dice, "For reroll and add: how many dice. Default: 1."),
    ])
}

fn fighter() -> Value {
    table(vec![
        Key::required("team", text(), "Fighters duel those of other teams."),
        Key::required("hp", whole(1..=10_000), "Hit points."),
        Key::required("dice", whole(0..=MAX_DICE), "The dice that it attacks with."),
        Key::optional("defense", whole(0..=MAX_DICE), "Its defense dice. Default: 0."),
        Key::optional("abilities", one_or_list(text(), 0), "What it holds, of either side."),
        count(),
        Key::optional("patterns", named(pattern()), "Its own menu, in place of the design's."),
    ])
}
