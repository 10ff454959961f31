//! A defender with choices, against every attack hand.
//!
//! There are far too many pairs of an attack hand and a defense hand to keep, so they stream: the
//! defender's graph is solved for a batch of attack hands at a time, one to a lane.

use super::backward::Solver;
use super::forward::Flows;
use super::graph::{Contest, Id, Node, Op};
use super::kernels::Board;
use super::picks::Picks;
use super::weights;
use crate::error::Result;
use crate::exact::Int;
use crate::pool::model::Cancel;

/// All that the defender may leave of one table's hands, in one array.
pub(super) struct Arena<'a, 'j, N> {
    solver: &'a Solver<'j, N>,
    contest: &'a Contest,
    /// The tables that it is made of, each with its first place. The last is for whole hands.
    parts: Vec<(Id, usize)>,
    /// Their entries, divided by `rolls`, so that a weighted sum of them is a mean.
    values: Vec<N>,
    /// By place, then defense slot: the place of the hand that such a die leaves.
    struck: Vec<u32>,
    /// By number of dice less one, then rank: a defense hand as a smaller one and a slot more.
    origins: Vec<Vec<(u32, u32)>>,
    /// Of the defender's first roll.
    weights: Vec<N>,
    rolls: N,
}

impl<'a, 'j, N: Int> Arena<'a, 'j, N> {
    pub fn new(solver: &'a Solver<'j, N>, contest: usize, left: &[Id], tables: &[Vec<N>]) -> Self {
        let (rules, graph) = (solver.job.rules, &solver.job.graph);
        let contest = &graph.contests[contest];
        let first_roll = &contest.graph.nodes[contest.root].shape;
        let rolls = N::from_big(&weights::total(&rules.defense, first_roll).into());
        let (mut parts, mut values) = (Vec::new(), Vec::new());
        for &id in left {
            parts.push((id, values.len()));
            values.extend(tables[id].iter().map(|value| value.over(&rolls)));
        }

        let defense = solver.defense_board(1).space;
        let origins = (1..=contest.most_dice).map(|dice| {
            let mut origins = vec![(0, 0); defense.len(&[dice])];
            for slot in 0..rules.defense.slots.len() {
                let link = defense.link(&[dice], 0, Some(slot), None, 1);
                link.each(0..origins.len(), |hand, smaller| {
                    origins[hand] = (smaller as u32, slot as u32)
                });
            }
            origins
        });
        Self {
            struck: strikes(solver, &parts, values.len()),
            origins: origins.collect(),
            weights: weights::listed(&rules.defense, first_roll, &N::from(1)),
            solver,
            contest,
            parts,
            values,
            rolls,
        }
    }

    pub fn lanes(&self) -> usize {
        self.contest.lanes()
    }

    /// By number of dice, then defense hand and lane: the place of what that defense leaves of
    /// the attack hands from `start` on.
    fn leavings(&self, start: usize, lanes: usize) -> Vec<Vec<u32>> {
        let slots = self.solver.job.rules.defense.slots.len();
        let first = self.parts[self.parts.len() - 1].1 + start;
        let mut leavings =
            vec![(first..first + lanes).map(|place| place as u32).collect::<Vec<_>>()];
        for (fewer, origins) in self.origins.iter().enumerate() {
            let mut left = Vec::with_capacity(origins.len() * lanes);
            for &(smaller, slot) in origins {
                let struck = &self.struck[slot as usize..];
                let before = &leavings[fewer][smaller as usize * lanes..][..lanes];
                left.extend(before.iter().map(|&place| struck[place as usize * slots]));
            }
            leavings.push(left);
        }
        leavings
    }

    fn solve(&self, board: &Board<N>, leavings: &[Vec<u32>]) -> Vec<Vec<N>> {
        let mut tables = Vec::new();
        for node in &self.contest.graph.nodes {
            let table = if let Op::End = node.op {
                let places = &leavings[usize::from(node.shape[0])];
                places.iter().map(|&place| self.values[place as usize].clone()).collect()
            } else {
                let mut table = vec![N::ZERO; board.len(node)];
                board.fill(node, &tables, 0, &mut table);
                table
            };
            tables.push(table);
        }
        tables
    }

    /// Fills the means of the attack hands from `start` on. They come as zeros.
    pub fn fill(&self, start: usize, part: &mut [N]) {
        let lanes = part.len();
        let tables = self.solve(&self.solver.defense_board(lanes), &self.leavings(start, lanes));
        for (values, weight) in tables[self.contest.root].chunks(lanes).zip(&self.weights) {
            part.iter_mut().zip(values).for_each(|(mean, value)| *mean += &value.times(weight));
        }
    }

    /// The defender's moves against `lanes` attack hands from `start` on.
    pub fn picks(&self, start: usize, lanes: usize) -> Picks {
        let board = self.solver.defense_board(lanes);
        Picks::new(&self.contest.graph, &board, &self.solve(&board, &self.leavings(start, lanes)))
    }

    /// Passes the weight of each attack hand on to what the defender leaves of it.
    pub fn spread(&self, weights: &[N], onward: &mut Flows<N>) -> Result<()> {
        let graph = &self.contest.graph;
        let mut arrived = vec![N::ZERO; self.values.len()];
        for (batch, weights) in weights.chunks(self.lanes()).enumerate() {
            self.solver.progress.advance(0.0)?;
            let board = self.solver.defense_board(weights.len());
            let leavings = self.leavings(batch * self.lanes(), weights.len());
            let picks = Picks::new(graph, &board, &self.solve(&board, &leavings));
            let shares: Vec<N> = weights.iter().map(|weight| weight.over(&self.rolls)).collect();
            let first = self
                .weights
                .iter()
                .flat_map(|weight| shares.iter().map(|share| share.times(weight)));
            let mut flows = Flows::new(graph, &board, self.contest.root, first.collect());
            while let Some((id, weights)) = flows.next_outside(&picks, |_| Ok(()))? {
                let places = &leavings[usize::from(graph.nodes[id].shape[0])];
                places
                    .iter()
                    .zip(&weights)
                    .for_each(|(&place, weight)| arrived[place as usize] += weight);
            }
        }
        for &(id, first) in &self.parts {
            onward
                .at(id)
                .iter_mut()
                .zip(&arrived[first..])
                .for_each(|(sum, weight)| *sum += weight);
        }
        Ok(())
    }
}

/// The table [`Arena::struck`].
fn strikes<N: Int>(solver: &Solver<N>, parts: &[(Id, usize)], places: usize) -> Vec<u32> {
    let (rules, nodes) = (solver.job.rules, &solver.job.graph.nodes);
    let (board, slots) = (solver.board(), rules.defense.slots.len());
    let firsts: rustc_hash::FxHashMap<_, _> =
        parts.iter().map(|&(id, first)| (&nodes[id].shape, first)).collect();
    // The smallest hands are struck no further, so what they would lose isn't in the arena.
    let smaller = |node: &Node, victim: usize| {
        let mut shape = node.shape.clone();
        let dice = &mut shape[rules.attack.slots[victim].kind];
        *dice = dice.checked_sub(1)?;
        firsts.get(&shape).copied()
    };
    let mut struck: Vec<u32> =
        (0..places as u32).flat_map(|place| std::iter::repeat_n(place, slots)).collect();
    for &(id, first) in parts {
        let node = &nodes[id];
        for (slot, victims) in rules.victims.iter().enumerate() {
            // The victim that is listed first is written last, and so wins.
            for (victim, below) in
                victims.iter().rev().filter_map(|&victim| Some((victim, smaller(node, victim)?)))
            {
                board.lifting(node, victim).each(0..board.len(node), |hand, rest| {
                    struck[(first + hand) * slots + slot] = match rules.cancel {
                        Cancel::One => (below + rest) as u32,
                        Cancel::All => struck[(below + rest) * slots + slot],
                    };
                });
            }
        }
    }
    struck
}
