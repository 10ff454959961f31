//! Best play by trying every move on every die, and every ordered roll.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use itertools::Itertools;

use crate::game::{Face, Game, Menu, Q, Verb};
use crate::score::score;

/// A die of the game, and the face that it shows.
pub type Die = (usize, usize);
/// The chance of each score.
pub type Odds = BTreeMap<Q, Q>;

pub fn mean(odds: &Odds) -> Q {
    odds.iter().map(|(score, chance)| score * chance).sum()
}

/// Every ordered roll of these dice.
pub fn rolls(game: &Game, dice: &[usize]) -> Vec<Vec<Die>> {
    dice.iter()
        .map(|&die| (0..game.dice[die].len()).map(move |face| (die, face)))
        .multi_cartesian_product()
        .collect()
}

pub fn pool(game: &Game, size: usize) -> Vec<usize> {
    [vec![0; size], game.plus.clone()].concat()
}

/// The uses of each ability, with the base ones and `extra`.
pub fn uses(game: &Game, extra: &[usize]) -> Vec<usize> {
    let times = |index: usize| {
        usize::from(game.abilities[index].base)
            + extra.iter().filter(|&&held| held == index).count()
    };
    game.abilities.iter().enumerate().map(|(index, ability)| ability.uses * times(index)).collect()
}

/// The dice that stay, sorted, and those that are rolled.
pub type Move = (Vec<Die>, Vec<usize>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Turn {
    pub defending: bool,
    /// By `defending`.
    pub hands: [Vec<Die>; 2],
    pub uses: Vec<usize>,
    /// The defense dice that are yet to be rolled.
    pub guards: usize,
}

pub struct Player<'a> {
    pub game: &'a Game,
    menu: &'a Menu,
    target: Option<Q>,
    turns: HashMap<Turn, Rc<Odds>>,
    scores: HashMap<Vec<Die>, Q>,
}

impl<'a> Player<'a> {
    pub fn new(game: &'a Game, menu: &'a Menu, target: Option<Q>) -> Self {
        Self { game, menu, target, turns: HashMap::new(), scores: HashMap::new() }
    }

    fn face(&self, (die, face): Die) -> Face {
        self.game.dice[die][face]
    }

    /// One attack, and the further ones that are worth making.
    pub fn attack(&mut self, size: usize, guards: usize, uses: &[usize]) -> Odds {
        let start = Turn { defending: false, hands: [vec![], vec![]], uses: uses.to_vec(), guards };
        let once = self.throw(&start, &(vec![], pool(self.game, size)), |player, turn| {
            if player.game.defense_first { Rc::new(player.defend(turn)) } else { player.turn(turn) }
        });
        let further = if mean(&once) > Q::from(0) { self.further_attacks(uses) } else { 0 };
        (0..further).fold(once.clone(), |sum, _| {
            let mut odds = Odds::new();
            for ((a, p), (b, q)) in sum.iter().cartesian_product(&once) {
                *odds.entry(a + b).or_default() += p * q;
            }
            odds
        })
    }

    pub fn further_attacks(&self, uses: &[usize]) -> usize {
        self.game
            .abilities
            .iter()
            .zip(uses)
            .filter(|(ability, _)| matches!(ability.verb, Verb::Attack))
            .map(|(_, uses)| uses)
            .sum()
    }

    fn throw(
        &mut self,
        turn: &Turn,
        (kept, thrown): &Move,
        then: impl Fn(&mut Self, &Turn) -> Rc<Odds>,
    ) -> Odds {
        let rolls = rolls(self.game, thrown);
        let mut odds = Odds::new();
        for roll in &rolls {
            let mut next = turn.clone();
            next.hands[usize::from(turn.defending)] =
                kept.iter().chain(roll).copied().sorted().collect();
            for (score, chance) in then(self, &next).iter() {
                *odds.entry(*score).or_default() += chance;
            }
        }
        odds.values_mut().for_each(|chance| *chance /= rolls.len() as i128);
        odds
    }

    fn defend(&mut self, turn: &Turn) -> Odds {
        let thrown = vec![self.game.defense_die; turn.guards];
        self.throw(
            &Turn { defending: true, guards: 0, ..turn.clone() },
            &(vec![], thrown),
            Self::turn,
        )
    }

    pub fn pass(&mut self, turn: &Turn) -> Odds {
        let mut next = turn.clone();
        for (uses, ability) in next.uses.iter_mut().zip(&self.game.abilities) {
            *uses *= usize::from(ability.defends != turn.defending);
        }
        if turn.defending {
            for guard in std::mem::take(&mut next.hands[1]) {
                while let Some(at) =
                    next.hands[0].iter().position(|&die| self.face(die).alike(self.face(guard)))
                {
                    next.hands[0].remove(at);
                    if !self.game.cancel_all {
                        break;
                    }
                }
            }
        }
        match (turn.defending, self.game.defense_first) {
            (false, false) => self.defend(&next),
            (true, true) => (*self.turn(&Turn { defending: false, ..next })).clone(),
            _ => {
                let hand = &next.hands[0];
                let points = *self
                    .scores
                    .entry(hand.clone())
                    .or_insert_with(|| score(self.game, self.menu, hand));
                let reached = self.target.map(|target| Q::from(i128::from(points >= target)));
                Odds::from([(reached.unwrap_or(points), Q::from(1))])
            }
        }
    }

    pub fn make(&mut self, turn: &Turn, ability: usize, made: &Move) -> Odds {
        let mut next = turn.clone();
        next.uses[ability] -= 1;
        self.throw(&next, made, Self::turn)
    }

    fn turn(&mut self, turn: &Turn) -> Rc<Odds> {
        if let Some(known) = self.turns.get(turn) {
            return known.clone();
        }
        let sign = if turn.defending { -1 } else { 1 };
        let mut best = self.pass(turn);
        for (ability, made) in self.moves(turn) {
            let odds = self.make(turn, ability, &made);
            if mean(&odds) * sign > mean(&best) * sign {
                best = odds;
            }
        }
        self.turns.entry(turn.clone()).or_insert(Rc::new(best)).clone()
    }

    /// In the order that equal ones are preferred.
    pub fn moves(&self, turn: &Turn) -> Vec<(usize, Move)> {
        let hand = &turn.hands[usize::from(turn.defending)];
        let mut moves = Vec::new();
        for (index, ability) in self.game.abilities.iter().enumerate() {
            if ability.defends != turn.defending || turn.uses[index] == 0 {
                continue;
            }
            match ability.verb {
                Verb::Attack => {}
                Verb::Add(dice) => {
                    let die = if turn.defending { self.game.defense_die } else { 0 };
                    moves.push((index, (hand.clone(), vec![die; dice])));
                }
                Verb::Reroll(most) => {
                    for taken in (0..hand.len())
                        .powerset()
                        .filter(|taken| (1..=most.unwrap_or(99)).contains(&taken.len()))
                    {
                        let kept =
                            (0..hand.len()).filter(|at| !taken.contains(at)).map(|at| hand[at]);
                        moves.push((
                            index,
                            (kept.collect(), taken.iter().map(|&at| hand[at].0).collect()),
                        ));
                    }
                }
                _ => {
                    for at in 0..hand.len() {
                        for face in (0..self.game.dice[hand[at].0].len())
                            .filter(|&face| self.can_set(&ability.verb, hand, at, face))
                        {
                            let mut set = hand.clone();
                            set[at].1 = face;
                            set.sort();
                            moves.push((index, (set, vec![])));
                        }
                    }
                }
            }
        }
        moves.into_iter().sorted().dedup().collect()
    }

    /// Whether the die at `at` may be turned to its face `to`.
    fn can_set(&self, verb: &Verb, hand: &[Die], at: usize, to: usize) -> bool {
        let faces = &self.game.dice[hand[at].0];
        match verb {
            Verb::Flip => hand[at].1 + to + 1 == faces.len(),
            Verb::Choose(None) => true,
            Verb::Choose(Some(entries)) => {
                matches!(faces[to], Face::Plain(plain) if plain.shows(entries))
            }
            Verb::Copy => (0..hand.len())
                .filter(|&other| other != at)
                .map(|other| self.face(hand[other]))
                .any(|shown| {
                    if faces.contains(&shown) {
                        faces[to] == shown
                    } else {
                        shown.number().is_some() && faces[to].number() == shown.number()
                    }
                }),
            Verb::Shift(by, edge) => self.face(hand[at]).number().is_some_and(|number| {
                let (low, high) =
                    faces.iter().filter_map(|face| face.number()).minmax().into_option().unwrap();
                by.iter().any(|step| {
                    let mut reached = number + step;
                    while *edge != "stop" && !(low..=high).contains(&reached) {
                        reached += (low - reached).signum()
                            * if *edge == "wrap" { high - low + 1 } else { 1 };
                    }
                    faces[to].number() == Some(reached)
                })
            }),
            _ => unreachable!(),
        }
    }
}
