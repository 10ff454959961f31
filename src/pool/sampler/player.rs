//! Playing one attack out with real dice.

use rustc_hash::FxHashMap;

use super::dice::{Roll, Tapes};
use super::guess;
use super::policy::{Policy, Sight};
use crate::exact::Int;
use crate::pool::meter::Spent;
use crate::pool::model::Role;
use crate::pool::search::{Layout, Move, Position, Search};

/// One thread's means of play. What it remembers makes it quicker, and changes no move.
pub(crate) struct Player<'a, N> {
    layout: &'a Layout<'a>,
    /// For attacks with so few positions that all can be remembered, with the moves made there.
    lasting: Search<'a, N, f64>,
    decided: FxHashMap<u128, Option<Box<Move>>>,
    /// For the others, whose positions seldom come twice. It is kept small enough to stay cached.
    passing: Search<'a, N, f64>,
    /// The steps that one attack may take.
    pub allowance: u64,
}

impl<'a, N: Int> Player<'a, N> {
    /// The positions that a player remembers for good.
    pub const LASTING: f64 = 1.7e6;
    const PASSING: usize = 20_000;
    pub const MOST_BYTES: u64 = 256 << 20;

    pub fn new(layout: &'a Layout<'a>) -> Self {
        let search = || Search::new(layout.rules, 1.0);
        Self {
            layout,
            lasting: search(),
            decided: FxHashMap::default(),
            passing: search(),
            allowance: 400_000_000,
        }
    }

    /// The steps that the last attack took, if its policy isn't [`Sight::Known`].
    pub fn steps(&self) -> u64 {
        self.passing.scorer.meter.used
    }

    /// The total of an attack that begins with `roll`, and of any further ones.
    pub fn play(
        &mut self,
        policy: &Policy,
        start: &Position,
        roll: &Roll,
        tapes: &mut Tapes,
    ) -> Result<N, Spent> {
        let mut total = self.play_one(policy.sight, start, roll, tapes)?;
        for _ in 0..policy.further_attacks {
            let roll = tapes.of(Role::Attack).roll(self.layout.rules, policy.attack);
            total += &self.play_one(policy.sight, start, &roll, tapes)?;
        }
        Ok(total)
    }

    /// As [`Self::play`], with the first roll from the tapes too.
    pub fn roll_and_play(
        &mut self,
        policy: &Policy,
        start: &Position,
        tapes: &mut Tapes,
    ) -> Result<N, Spent> {
        let roll = tapes.of(Role::Attack).roll(self.layout.rules, policy.attack);
        self.play(policy, start, &roll, tapes)
    }

    fn play_one(
        &mut self,
        sight: Sight,
        start: &Position,
        roll: &Roll,
        tapes: &mut Tapes,
    ) -> Result<N, Spent> {
        if self.passing.remembered() > Self::PASSING {
            self.passing.forget();
        }
        self.passing.allow(self.allowance);
        // Each position is worked out only once, however the work falls among the attacks.
        self.lasting.allow(u64::MAX);

        let rules = self.layout.rules;
        let shown =
            |role: Role| roll[role as usize].iter().enumerate().filter(|&(_, &dice)| dice > 0);
        let mut position = start.clone();
        shown(Role::Attack).for_each(|(slot, &dice)| position.put(Role::Attack, slot, dice as i16));
        for role in [rules.first, rules.first.other()] {
            if role == Role::Defense {
                shown(role).for_each(|(slot, &dice)| position.land(role, slot, dice as i16));
            }
            while let Some(made) = self.decide(sight, &mut position, role)? {
                position.apply(role, made.ability, &made.change, 1);
                while let Some(kind) = position.next_to_roll(role) {
                    position.land(role, tapes.of(role).slot(rules.side(role), kind), 1);
                }
            }
            position.pass(role);
        }
        let search = if sight == Sight::Known { &mut self.lasting } else { &mut self.passing };
        search.scorer.score(position.hand(Role::Attack))
    }

    fn decide(
        &mut self,
        sight: Sight,
        position: &mut Position,
        role: Role,
    ) -> Result<Option<Move>, Spent> {
        if !position.has_uses(role) {
            return Ok(None);
        }
        match sight {
            Sight::Known => {
                if let Some(made) = self.decided.get(&position.name()) {
                    return Ok(made.as_deref().cloned());
                }
                let (made, _) = self.lasting.best_move(position, role)?;
                self.decided.insert(position.name(), made.clone().map(Box::new));
                Ok(made)
            }
            Sight::Full => Ok(self.passing.best_move(position, role)?.0),
            Sight::OwnTurn => {
                let mut alone = position.clone();
                alone.ignore_reply(role);
                Ok(self.passing.best_move(&mut alone, role)?.0)
            }
            Sight::OneMove => {
                guess::one_move(&mut self.passing, self.layout.rules.side(role), position)
            }
        }
    }
}
