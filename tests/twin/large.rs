//! Work beyond the twin's reach, where the answer is known another way.

use dicewright::{Options, Situation};

use crate::common::{design, exact, fractions};

#[test]
fn two_hundred_attacks_have_a_binomial_total() {
    let design = design(
        "pool = { die = 'd2', sizes = 1 }\npatterns.head = { faces = [2], points = 3 }\n\
         abilities.again = { do = 'attack', uses = 199, base = true }",
    );
    let scores = exact(&design, "scores");
    let two_to_the_200 = "1606938044258990275541962092341162602522202993782792835301376";
    assert_eq!(fractions(&scores, "p_zero"), [format!("1/{two_to_the_200}")]);
    assert_eq!(
        ["mean", "median", "max"].map(|name| fractions(&scores, name)),
        [["300"], ["300"], ["600"]]
    );
}

#[test]
fn too_many_totals_are_refused_before_solving() {
    let design = design(
        "pool = { die = 'd6', sizes = 50 }\npatterns.run = { run = 3, points = 1 }\n\
         defense.dice = 2\nabilities.again = { do = 'attack', uses = 199, base = true }",
    );
    // Solving would stop at once, with another message.
    let options = Options::default();
    options.progress.cancel();
    let message = design.table("scores", &options).unwrap_err().to_string();
    assert!(message.contains("200 attacks") && message.contains("--method sampled"), "{message}");
}

#[test]
fn advice_that_is_too_wide_to_search_is_solved() {
    let design = design(
        "pool = { die = 'd10', sizes = 9 }\npatterns.pair = { same = 2, points = 1 }\n\
         abilities.rerolls = { do = 'reroll', dice = 'any', uses = 2 }",
    );
    let mut situation = Situation::default();
    situation.hand = (1..=9).map(|face| face.to_string()).collect();
    situation.abilities = vec!["rerolls".to_owned()];
    let advice = design.advise(&situation, &Options::default()).unwrap();
    // Rerolling everything is a fresh attack with one reroll left.
    let fresh = design.set(&["abilities.rerolls.uses=1", "abilities.rerolls.base=true"]).unwrap();
    let row = advice.rows().find(|row| row[1].to_string() == "reroll everything").unwrap();
    assert_eq!([row[2].to_fraction().unwrap()], fractions(&exact(&fresh, "scores"), "mean")[..]);
}
