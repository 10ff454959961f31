//! Looking ahead from a hand, past each move that is open to it.

use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::words::Words;
use crate::error::Problem;
use crate::exact::Number;
use crate::options::Run;
use crate::pool::meter::Spent;
use crate::pool::model::{Attack, Role};
use crate::pool::rules::{Change, Hand, Rules, dictionary_order};
use crate::pool::search::{self, Layout, Search, Worth};

/// The steps that a search for advice may take, and the moves that it may list.
const BUDGET: u64 = 2_000_000_000;
const MAX_MOVES: usize = 100_000;

pub(super) struct Row {
    pub ability: String,
    pub words: String,
    pub mean: RBig,
}

pub(super) struct Outlook<'a> {
    pub words: &'a Words<'a>,
    pub merged: &'a Rules,
    pub attack: &'a Attack,
    /// In the slots of `words`.
    pub hand: &'a [u16],
    pub run: Run<'a>,
}

impl Outlook<'_> {
    /// Passing, and then every move in the order that equal ones are preferred. It fails with no
    /// problem if there is too much to search.
    pub fn rank<N: Number + Worth>(&self, rehearses: bool) -> Result<Vec<Row>, Option<Problem>> {
        if !search::can_reach_end(self.merged, self.attack) {
            return Err(None);
        }
        let scale = N::from_big(&every_roll(self.merged, self.attack).into());
        let mut search = Search::new(self.merged, scale);
        search.scorer.rehearses = rehearses;
        // A search remembers less than a byte or two for each step.
        search.allow(BUDGET.min(self.run.max_memory));
        self.rows(&mut search).map_err(|_| search.scorer.failure)
    }

    fn rows<N: Number + Worth>(&self, search: &mut Search<N, N>) -> Result<Vec<Row>, Spent> {
        let Self { words, merged, attack, hand, .. } = *self;
        let (game, named) = (words.game, &words.rules.attack);
        let merge_slot = |slot: usize| {
            merged.attack.kinds[named.slots[slot].kind].slot_of[named.slots[slot].face]
        };
        let merge_hand = |hand: &[u16]| {
            let mut counts: Hand = smallvec::smallvec![0; merged.attack.slots.len()];
            hand.iter().enumerate().for_each(|(slot, &dice)| counts[merge_slot(slot)] += dice);
            counts
        };

        let unit = merged.scoring.unit() * every_roll(merged, attack);
        let layout = Layout::new(merged);
        let mut position = layout.start(&attack.held, attack.defense);
        merge_hand(hand)
            .iter()
            .enumerate()
            .for_each(|(slot, &dice)| position.put(Role::Attack, slot, dice as i16));
        let mean = |worth: N| worth.to_ratio() / &unit;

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
                        if merge_slot(from) == merge_slot(to)
                            && words.look(from) == words.look(to) =>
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
