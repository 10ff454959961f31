//! Ranking the moves open to one hand.

mod hand;
mod words;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;

use super::evaluate::{Question, evaluate};
use super::meter::Spent;
use super::model::{Attack, Game, Held, MAX_DICE, Role};
use super::rules::{Change, Hand, Merge, Rules, dictionary_order};
use super::score::Purpose;
use super::search::{self, Layout, Search};
use super::solver::Want;
use crate::error::{Problem, Result, dice};
use crate::options::Run;
use crate::{Cell, Situation, Table, table};
use words::Words;

/// The steps that a search for advice may take, and the moves that it may list.
const BUDGET: u64 = 2_000_000_000;
const MAX_MOVES: usize = 100_000;

struct Row {
    ability: String,
    words: String,
    mean: RBig,
}

pub(crate) fn advise(game: &Game, situation: &Situation, run: Run) -> Result<Table> {
    let held = held(game, situation)?;
    let given = hand::read(game, &situation.hand)?;
    let mut counts = vec![0; game.dice.len()];
    given.iter().for_each(|die| counts[die.kind] += 1);

    // The hand is taken as it lies, whichever dice the design would roll.
    let as_given = Game { plus: counts.clone(), ..game.clone() };
    let attack = Attack { dice: 0, defense: situation.defense, held };
    let compile = |purpose, merge| {
        Rules::new(&as_given, &game.menu, purpose, std::slice::from_ref(&attack), merge)
    };
    // Moves are named among all the faces, and searched among those that the rules tell apart.
    let (named, merged) =
        (compile(Purpose::Listing, Merge::Nothing)?, compile(Purpose::of(game), Merge::Means)?);
    let hand = hand::settle(game, &given, &named, &merged)?;
    let words = Words { game, rules: &named };

    let too_far = |_: Spent| {
        Problem::new(format!("looking ahead from these {} would take too long", dice(given.len())))
            .help("name fewer abilities in `--with`, or fewer `--defense` dice")
    };
    let mut rows = rank(&words, &merged, &attack, &hand, run).map_err(too_far)?;
    let mut table = Table::new(table::Kind::Advice, caption(game, situation));
    table.layout = table::Layout::Ranking;
    table.preface = words.matches(&hand);
    let later = further_attacks(game, &attack, &counts, &mut table.notes, run)?;
    if game.defense.first == Role::Attack
        && !game.sizes.iter().any(|&size| game.pool(size) == counts)
    {
        table.notes.push(
            "the design rolls no pool of just these dice; the hand is taken as given".to_owned(),
        );
    }

    if situation.abilities.is_empty() && rows.len() == 1 && !game.priced().is_empty() {
        table
            .notes
            .push("the hand holds only base abilities: name others with `--with`".to_owned());
    }

    let passing = rows[0].mean.clone();
    rows.sort_by(|a, b| b.mean.cmp(&a.mean));
    let cells = |Row { ability, words, mean }| {
        vec![
            Cell::text(ability),
            Cell::text(words),
            Cell::exact(&mean + &later),
            Cell::exact(mean - &passing),
        ]
    };
    table.rows = rows.into_iter().map(cells).collect();
    Ok(table)
}

fn caption(game: &Game, situation: &Situation) -> String {
    let aim = game
        .target
        .as_ref()
        .map_or("mean final score".to_owned(), |target| format!("chance to reach {target}"));
    let against = match situation.defense {
        0 => String::new(),
        1 => ", against 1 defense die".to_owned(),
        dice => format!(", against {dice} defense dice"),
    };
    format!("The {aim} after each move and best play from there{against}.")
}

fn held(game: &Game, situation: &Situation) -> Result<Held> {
    if situation.defense > MAX_DICE {
        return Err(Problem::new(format!(
            "`--defense` is too high: a pool has up to {MAX_DICE} dice"
        )));
    }
    let defended = game.defense.first == Role::Defense;
    if defended && situation.defense > 0 {
        return Err(Problem::new(
            "`--defense` can't be above 0: this design is `defense-first`, \
             so no defense is still to come",
        )
        .help("give the hand that cancelling left, without `--defense`"));
    }
    let named = situation.abilities.iter().map(|name| game.ability(name.trim()));
    let mut held = game.hold(named.collect::<Result<Vec<_>>>()?)?;
    if defended {
        held.uses[Role::Defense as usize].clear();
        held.added[Role::Defense as usize] = 0;
    }
    Ok(held)
}

/// Passing, and then every move in the order that equal ones are preferred.
fn rank(
    words: &Words,
    merged: &Rules,
    attack: &Attack,
    hand: &[u16],
    run: Run,
) -> Result<Vec<Row>, Spent> {
    if !search::can_reach_end(merged, attack) {
        return Err(Spent);
    }
    let (game, named) = (words.game, &words.rules.attack);
    let merge_slot =
        |slot: usize| merged.attack.kinds[named.slots[slot].kind].slot_of[named.slots[slot].face];
    let merge_hand = |hand: &[u16]| {
        let mut counts: Hand = smallvec::smallvec![0; merged.attack.slots.len()];
        hand.iter().enumerate().for_each(|(slot, &dice)| counts[merge_slot(slot)] += dice);
        counts
    };

    let scale = every_roll(merged, attack);
    let unit = merged.scoring.unit() * &scale;
    let layout = Layout::new(merged);
    let mut position = layout.start(&attack.held, attack.defense);
    merge_hand(hand)
        .iter()
        .enumerate()
        .for_each(|(slot, &dice)| position.put(Role::Attack, slot, dice as i16));
    let mut search = Search::<IBig, IBig>::new(merged, scale.into());
    // A search remembers less than a byte or two for each step.
    search.allow(BUDGET.min(run.max_memory));
    let mean = |worth: IBig| RBig::from_parts(worth, unit.clone());

    let pass = mean(search.passing(&position, Role::Attack)?);
    let mut rows =
        vec![Row { ability: "pass".to_owned(), words: "keep the hand".to_owned(), mean: pass }];
    for &(ability, _) in attack.held.of(Role::Attack) {
        let mut changes = Vec::new();
        named.changes(&named.actions[&ability], hand, &mut |change| {
            changes.push((change.leaves(hand), change.clone()));
            if rows.len() + changes.len() > MAX_MOVES { Err(Spent) } else { Ok(()) }
        })?;
        changes.sort_by(|a, b| dictionary_order(&a.0, &b.0));
        let mut found = Vec::new();
        for (_, change) in changes {
            let searched = match &change {
                &Change::Set { from, to }
                    if merge_slot(from) == merge_slot(to) && words.look(from) == words.look(to) =>
                {
                    continue;
                }
                &Change::Set { from, to } => {
                    Change::Set { from: merge_slot(from), to: merge_slot(to) }
                }
                Change::Reroll(dice) => Change::Reroll(merge_hand(dice)),
                Change::Add(_) => change.clone(),
            };
            let worth = search.after(&mut position, Role::Attack, ability, &searched)?;
            found.push((words.change(&game.abilities[ability].effect, &change, hand), worth));
        }
        let name = &game.abilities[ability].name;
        rows.extend(found.into_iter().unique().map(|(words, worth)| Row {
            ability: name.clone(),
            words,
            mean: mean(worth),
        }));
    }
    Ok(rows)
}

/// A number that divides by the sides of all the dice that may yet be rolled.
fn every_roll(rules: &Rules, attack: &Attack) -> UBig {
    let of_side = |role: Role| {
        let sides: UBig =
            rules.side(role).kinds.iter().map(|kind| kind.sides).unique().map(UBig::from).product();
        sides.pow(search::most_rolled(rules, attack, role))
    };
    of_side(Role::Attack) * of_side(Role::Defense)
}

/// What the further attacks add to every row: they are made whatever becomes of this hand.
fn further_attacks(
    game: &Game,
    attack: &Attack,
    counts: &[usize],
    notes: &mut Vec<String>,
    run: Run,
) -> Result<RBig> {
    let further = attack.held.further_attacks;
    if further == 0 {
        return Ok(RBig::ZERO);
    }
    let defenders = game.abilities.iter().any(|ability| ability.role == Role::Defense);
    if game.defense.first == Role::Defense && (defenders || game.defense.dice != [0]) {
        notes.push(
            "the means leave out the further attack: \
             what cancelling left doesn't say what was rolled"
                .to_owned(),
        );
        return Ok(RBig::ZERO);
    }
    let held = Held { further_attacks: 0, ..attack.held.clone() };
    let fresh =
        Attack { dice: counts[0].saturating_sub(game.plus[0]), defense: attack.defense, held };
    let question = Question::new(game, &game.menu, Purpose::of(game), vec![fresh], 1, Want::Means)?;
    let (outcomes, _) = evaluate(game, &[question], Want::Means, Run { sampling: None, ..run })
        .map_err(|problem| {
            problem.help("leave the further attack out: it adds the same to every move")
        })?;
    let later = outcomes[0][0].mean.clone().max(RBig::ZERO) * RBig::from(further);
    notes.push(format!(
        "every mean includes {} for attacking again afterwards",
        Cell::exact(later.clone())
    ));
    Ok(later)
}
