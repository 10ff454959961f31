//! Building the graph for some attacks. A table that two of them need is planned once, which is
//! how abilities, combos and loadouts come to share their sub-results.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Want;
use super::graph::{Blow, Graph, Id, Node, Op, Rolls, Step, Way};
use super::hands::{Census, Shape};
use super::replies::Contest;
use crate::pool::meter::{Meter, Spent};
use crate::pool::model::{Attack, Cancel, Role, Uses};
use crate::pool::rules::{Action, Change, Rules, Side};
use crate::pool::search::Move;

const STEPS_PER_NODE: usize = 600;
const STEPS_PER_INPUT: usize = 60;
const STEPS_PER_KIND: usize = 30;

/// What is still to come, from some point of play on. `then` is an index of another stage.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Stage {
    End,
    /// The side whose hands these are uses its abilities.
    Play {
        uses: Uses,
        then: usize,
    },
    /// One defense die is rolled, and cancels.
    Guard {
        then: usize,
    },
    /// Every die that is alike to this defense slot is cancelled.
    Sweep {
        slot: usize,
        then: usize,
    },
    /// A defender that can only add dice does so. It has no need to recall its earlier ones.
    Reinforce {
        uses: Uses,
        then: usize,
    },
    Contest {
        contest: usize,
        then: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Key {
    Stage(usize, Shape),
    Roll { from: Id, kind: usize },
    Place { from: Id, ability: usize, kind: usize },
    Kept { whole: Id, shape: Shape, more: usize },
}

pub(super) struct Planner<'a> {
    rules: &'a Rules,
    /// The side whose hands the tables are over.
    side: &'a Side,
    want: Want,
    pub graph: Graph,
    stages: Vec<Stage>,
    stage_numbers: FxHashMap<Stage, usize>,
    contest_numbers: FxHashMap<(usize, Uses), usize>,
    planned: FxHashMap<Key, Id>,
    meter: Meter,
}

fn less(shape: &Shape, kind: usize) -> Shape {
    let mut shape = shape.clone();
    shape[kind] -= 1;
    shape
}

fn kinds_in(shape: &Shape) -> impl Iterator<Item = usize> {
    shape.iter().positions(|&dice| dice > 0)
}

/// `uses` after one use of its entry `at`.
fn spending(uses: &Uses, at: usize) -> Uses {
    let mut uses = uses.clone();
    uses[at].1 -= 1;
    uses.retain(|&(_, left)| left > 0);
    uses
}

impl<'a> Planner<'a> {
    pub fn new(rules: &'a Rules, role: Role, want: Want, meter: Meter) -> Self {
        let side = rules.side(role);
        Self {
            rules,
            side,
            want,
            graph: Graph { nodes: Vec::new(), census: Census::new(side), contests: Vec::new() },
            stages: vec![Stage::End],
            stage_numbers: FxHashMap::default(),
            contest_numbers: FxHashMap::default(),
            planned: FxHashMap::default(),
            meter,
        }
    }

    /// The table of an attack's value by its first roll.
    pub fn attack(&mut self, attack: &Attack) -> Result<Id, Spent> {
        let stage = self.opening(attack, attack.held.of(Role::Attack))?;
        self.node(stage, &Shape::from_slice(&self.rules.pool(attack.dice)))
    }

    /// The table that holds the value of a move, or of passing, by the dice that it leaves lying.
    /// The attacker must be the first to act.
    pub fn after(&mut self, attack: &Attack, made: Option<&Move>) -> Result<Id, Spent> {
        let mut whole = Shape::from_slice(&self.rules.pool(attack.dice));
        let Some(Move { ability, change }) = made else {
            let stage = self.opening(attack, &Uses::new())?;
            return self.node(stage, &whole);
        };
        let uses = attack.held.of(Role::Attack);
        let at = uses.partition_point(|(held, _)| held < ability);
        let stage = self.opening(attack, &spending(uses, at))?;
        let mut lying = whole.clone();
        match change {
            Change::Set { .. } => {}
            Change::Reroll(dice) => {
                self.side.slots.iter().zip(dice).for_each(|(slot, dice)| lying[slot.kind] -= dice)
            }
            &Change::Add(dice) => whole[0] += dice as u16,
        }
        let whole = self.node(stage, &whole)?;
        self.refill(whole, &lying)
    }

    /// The first stage of an attack in which the attacker has `uses`.
    fn opening(&mut self, attack: &Attack, uses: &Uses) -> Result<usize, Spent> {
        let mut stage = 0;
        for role in [self.rules.first.other(), self.rules.first] {
            stage = match role {
                Role::Attack => self.play_stage(uses.clone(), stage),
                Role::Defense => {
                    self.defense_stage(attack.defense, attack.held.of(role).clone(), stage)?
                }
            };
        }
        Ok(stage)
    }

    fn stage(&mut self, stage: Stage) -> usize {
        *self.stage_numbers.entry(stage).or_insert_with_key(|stage| {
            self.stages.push(stage.clone());
            self.stages.len() - 1
        })
    }

    fn play_stage(&mut self, uses: Uses, then: usize) -> usize {
        if uses.is_empty() { then } else { self.stage(Stage::Play { uses, then }) }
    }

    fn defense_stage(&mut self, dice: usize, uses: Uses, mut then: usize) -> Result<usize, Spent> {
        let added = |&(ability, uses): &(usize, usize)| match self.rules.defense.actions[&ability] {
            Action::Add(dice) => dice * uses,
            _ => 0,
        };
        let most_dice = dice + uses.iter().map(added).sum::<usize>();
        if most_dice == 0 {
            return Ok(then);
        }
        if uses.iter().any(|held| added(held) == 0) {
            let contest = self.contest(dice, most_dice, uses)?;
            return Ok(self.stage(Stage::Contest { contest, then }));
        }
        if !uses.is_empty() {
            then = self.stage(Stage::Reinforce { uses, then });
        }
        self.guards(dice, then)
    }

    fn guards(&mut self, dice: usize, then: usize) -> Result<usize, Spent> {
        self.meter.spend(dice * Meter::LOOKUP)?;
        Ok((0..dice).fold(then, |then, _| self.stage(Stage::Guard { then })))
    }

    fn contest(&mut self, dice: usize, most_dice: usize, uses: Uses) -> Result<usize, Spent> {
        if let Some(&known) = self.contest_numbers.get(&(dice, uses.clone())) {
            return Ok(known);
        }
        let mut inner = Planner::new(self.rules, Role::Defense, self.want, self.meter);
        let stage = inner.play_stage(uses.clone(), 0);
        let root = inner.node(stage, &smallvec::smallvec![dice as u16])?;
        self.meter = inner.meter;
        self.graph.contests.push(Contest::new(inner.side, inner.graph, root, most_dice as u16));
        self.contest_numbers.insert((dice, uses), self.graph.contests.len() - 1);
        Ok(self.graph.contests.len() - 1)
    }

    fn once(
        &mut self,
        key: Key,
        plan: impl FnOnce(&mut Self) -> Result<Id, Spent>,
    ) -> Result<Id, Spent> {
        self.meter.spend(STEPS_PER_INPUT + STEPS_PER_KIND * self.side.kinds.len())?;
        if let Some(&known) = self.planned.get(&key) {
            return Ok(known);
        }
        let id = plan(self)?;
        self.planned.insert(key, id);
        Ok(id)
    }

    fn node(&mut self, stage: usize, shape: &Shape) -> Result<Id, Spent> {
        self.once(Key::Stage(stage, shape.clone()), |planner| match planner.stages[stage].clone() {
            Stage::End => planner.push(shape, Op::End),
            Stage::Play { uses, then } => planner.play(&uses, then, shape),
            Stage::Guard { then } => planner.guard(then, shape),
            Stage::Sweep { slot, then } => {
                let miss = planner.node(then, shape)?;
                let blow = planner.blow(slot, 1, stage, shape)?;
                planner.cancel(miss, blow.into_iter().collect(), 1, shape)
            }
            Stage::Reinforce { uses, then } => planner.reinforce(&uses, then, shape),
            Stage::Contest { contest, then } => {
                let left = planner.leavings(contest, shape)?;
                let left = left.iter().map(|shape| planner.node(then, shape)).try_collect()?;
                planner.push(shape, Op::Contest { contest, left })
            }
        })
    }

    fn play(&mut self, uses: &Uses, then: usize, shape: &Shape) -> Result<Id, Spent> {
        // Choosing the face that a die already shows is as good as passing.
        let chooses_freely = |&(ability, _): &(usize, usize)| match &self.side.actions[&ability] {
            Action::Choose(targets) => targets.len() == self.side.slots.len(),
            _ => false,
        };
        let mut ways = Vec::new();
        if self.want != Want::Means
            || kinds_in(shape).count() == 0
            || !uses.iter().any(chooses_freely)
        {
            ways.push(Way { ability: None, step: Step::Same, from: self.node(then, shape)? });
        }
        for (at, &(ability, _)) in uses.iter().enumerate() {
            self.meter.spend(10 * uses.len())?;
            let next = self.play_stage(spending(uses, at), then);
            let mut way = |step, from| ways.push(Way { ability: Some(ability), step, from });
            match self.side.actions[&ability] {
                Action::Turn(_) => way(Step::Turn { ability }, self.node(next, shape)?),
                Action::Choose(_) | Action::Copy(_) => {
                    for kind in kinds_in(shape) {
                        let from = self.node(next, shape)?;
                        way(Step::Lift { kind }, self.place(from, ability, kind)?);
                    }
                }
                Action::Reroll(most) => {
                    for kind in kinds_in(shape) {
                        let whole = self.node(next, shape)?;
                        way(Step::Lift { kind }, self.kept(whole, less(shape, kind), most - 1)?);
                    }
                }
                Action::Add(dice) => {
                    let mut larger = shape.clone();
                    larger[0] += dice as u16;
                    let whole = self.node(next, &larger)?;
                    way(Step::Same, self.refill(whole, shape)?);
                }
            }
        }
        self.push(shape, Op::Best { role: self.side.role, ways, halfway: false })
    }

    /// The value of a hand with a die of `kind` in the air, to be put down at best.
    fn place(&mut self, from: Id, ability: usize, kind: usize) -> Result<Id, Spent> {
        self.once(Key::Place { from, ability, kind }, |planner| {
            let ways = vec![Way { ability: None, step: Step::Place { ability, kind }, from }];
            let shape = less(&planner.graph.nodes[from].shape, kind);
            planner.push(&shape, Op::Best { role: planner.side.role, ways, halfway: true })
        })
    }

    /// The value of keeping a hand of `shape`, or up to `more` dice fewer, and rolling the rest
    /// of a hand of the table `whole`.
    fn kept(&mut self, whole: Id, shape: Shape, more: usize) -> Result<Id, Spent> {
        let more = more.min(shape.iter().map(|&dice| usize::from(dice)).sum());
        if more == 0 {
            return self.refill(whole, &shape);
        }
        self.once(Key::Kept { whole, shape: shape.clone(), more }, |planner| {
            let mut ways =
                vec![Way { ability: None, step: Step::Same, from: planner.refill(whole, &shape)? }];
            for kind in kinds_in(&shape) {
                let from = planner.kept(whole, less(&shape, kind), more - 1)?;
                ways.push(Way { ability: None, step: Step::Lift { kind }, from });
            }
            planner.push(&shape, Op::Best { role: planner.side.role, ways, halfway: true })
        })
    }

    /// The value of a hand of `shape` when the rest of a hand of `whole` is rolled.
    fn refill(&mut self, whole: Id, shape: &Shape) -> Result<Id, Spent> {
        let mut from = whole;
        for kind in 0..shape.len() {
            for _ in shape[kind]..self.graph.nodes[whole].shape[kind] {
                from = self.once(Key::Roll { from, kind }, |planner| {
                    planner.push(
                        &less(&planner.graph.nodes[from].shape, kind),
                        Op::Roll { kind, from },
                    )
                })?;
            }
        }
        Ok(from)
    }

    fn guard(&mut self, then: usize, shape: &Shape) -> Result<Id, Spent> {
        let miss = self.node(then, shape)?;
        let defense = &self.rules.defense;
        let mut blows = Vec::new();
        for (slot, guard) in defense.slots.iter().enumerate() {
            let after = match self.rules.cancel {
                Cancel::One => then,
                Cancel::All => self.stage(Stage::Sweep { slot, then }),
            };
            blows.extend(self.blow(slot, guard.weight, after, shape)?);
        }
        self.cancel(miss, blows, defense.kinds[0].sides, shape)
    }

    /// `None` if no hand of `shape` has a die that this defense slot cancels.
    fn blow(
        &mut self,
        slot: usize,
        weight: u32,
        after: usize,
        shape: &Shape,
    ) -> Result<Option<Blow>, Spent> {
        let mut victims = Vec::new();
        for &victim in &self.rules.victims[slot] {
            let kind = self.side.slots[victim].kind;
            if shape[kind] > 0 {
                victims.push((victim, self.node(after, &less(shape, kind))?));
            }
        }
        Ok((!victims.is_empty()).then_some(Blow { slot, weight, victims }))
    }

    fn cancel(
        &mut self,
        miss: Id,
        blows: Vec<Blow>,
        sides: u32,
        shape: &Shape,
    ) -> Result<Id, Spent> {
        if blows.is_empty() {
            Ok(miss)
        } else {
            self.push(shape, Op::Cancel { miss, blows, sides })
        }
    }

    fn reinforce(&mut self, uses: &Uses, then: usize, shape: &Shape) -> Result<Id, Spent> {
        let mut ways = vec![Way { ability: None, step: Step::Same, from: self.node(then, shape)? }];
        for (at, &(ability, _)) in uses.iter().enumerate() {
            let Action::Add(dice) = self.rules.defense.actions[&ability] else { continue };
            let next = self.defense_stage(dice, spending(uses, at), then)?;
            ways.push(Way {
                ability: Some(ability),
                step: Step::Same,
                from: self.node(next, shape)?,
            });
        }
        self.push(shape, Op::Best { role: Role::Defense, ways, halfway: false })
    }

    /// Every shape that a contest may leave of `shape`, smallest first.
    fn leavings(&mut self, contest: usize, shape: &Shape) -> Result<Vec<Shape>, Spent> {
        let most = match self.rules.cancel {
            Cancel::One => self.graph.contests[contest].most_dice,
            Cancel::All => shape.iter().sum(),
        };
        let exposed = self
            .rules
            .victims
            .iter()
            .flatten()
            .map(|&victim| self.side.slots[victim].kind)
            .unique()
            .collect_vec();
        let (mut all, mut layer) = (vec![shape.clone()], vec![shape.clone()]);
        for _ in 0..most {
            self.meter.spend(STEPS_PER_KIND * shape.len() * (1 + layer.len() * exposed.len()))?;
            let smaller =
                layer.iter().cartesian_product(&exposed).filter(|&(shape, &kind)| shape[kind] > 0);
            layer = smaller.map(|(shape, &kind)| less(shape, kind)).unique().collect();
            all.extend(layer.iter().cloned());
        }
        all.reverse();
        Ok(all)
    }

    fn push(&mut self, shape: &Shape, op: Op) -> Result<Id, Spent> {
        self.meter.spend(STEPS_PER_NODE)?;
        let nodes = &self.graph.nodes;
        let mut rolls = Rolls::covering(op.inputs().iter().map(|&input| &nodes[input].rolls));
        match &op {
            Op::End | Op::Best { .. } => {}
            Op::Roll { kind, .. } => rolls.add(self.side.kinds[*kind].sides, 1),
            Op::Cancel { sides, .. } => rolls.add(*sides, 1),
            Op::Contest { contest, .. } => {
                let Contest { graph, root, .. } = &self.graph.contests[*contest];
                rolls.add_all(&graph.nodes[*root].rolls);
                rolls.add(self.rules.defense.kinds[0].sides, graph.nodes[*root].shape[0].into());
            }
        }
        let steps = super::cost::of_node(&self.graph, self.side, shape, &op);
        let hands = self.graph.census.of_shape(shape);
        self.graph.nodes.push(Node { shape: shape.clone(), op, rolls, hands, steps });
        Ok(self.graph.nodes.len() - 1)
    }
}
