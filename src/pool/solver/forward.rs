//! Distributions: following the weight of each first roll through the moves that best play makes.

use std::collections::BTreeMap;

use dashu_base::UnsignedAbs;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::backward::Solver;
use super::contest::Arena;
use super::graph::{Blow, Graph, Id, Node, Op, Step, Way};
use super::kernels::Board;
use super::weights;
use crate::error::Result;
use crate::exact::{Distribution, Int};
use crate::pool::rules::dictionary_order;

/// Where a move leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Pick {
    node: u32,
    entry: u32,
}

impl Pick {
    const NONE: Self = Self { node: u32::MAX, entry: 0 };
}

/// The move that is made from each entry of each choice.
pub(super) struct Picks(Vec<Vec<Pick>>);

impl Picks {
    pub fn new<N: Int>(graph: &Graph, board: &Board<N>, tables: &[Vec<N>]) -> Self {
        let mut picks = Self(Vec::new());
        for (id, node) in graph.nodes.iter().enumerate() {
            let made = match &node.op {
                Op::Best { ways, .. } => picks.pick(graph, board, tables, id, ways),
                _ => Vec::new(),
            };
            picks.0.push(made);
        }
        picks
    }

    /// Among the ways that reach an entry's value: passing, then the ability listed first, then
    /// the hand that comes first in dictionary order.
    fn pick<N: Int>(
        &self,
        graph: &Graph,
        board: &Board<N>,
        tables: &[Vec<N>],
        id: Id,
        ways: &[Way],
    ) -> Vec<Pick> {
        let (node, best) = (&graph.nodes[id], &tables[id]);
        let hand = |pick: Pick| {
            board
                .space
                .hand(&graph.nodes[pick.node as usize].shape, pick.entry as usize / board.lanes)
        };
        let precedes = |a: Pick, b: Pick| {
            if a.node == b.node {
                a.entry < b.entry
            } else {
                dictionary_order(&hand(a), &hand(b)).is_lt()
            }
        };
        let mut picks = vec![Pick::NONE; best.len()];
        let mut settled = vec![false; best.len()];
        for ways in ways.chunk_by(|a, b| a.ability == b.ability) {
            for way in ways {
                let from = &tables[way.from];
                let halfway = matches!(graph.nodes[way.from].op, Op::Best { halfway: true, .. });
                let mut offer = |entry: usize, source: usize| {
                    if !settled[entry] && from[source] == best[entry] {
                        let direct = Pick { node: way.from as u32, entry: source as u32 };
                        let pick = if halfway { self.0[way.from][source] } else { direct };
                        if picks[entry] == Pick::NONE || precedes(pick, picks[entry]) {
                            picks[entry] = pick;
                        }
                    }
                };
                if let Step::Same = way.step {
                    (0..best.len()).for_each(|entry| offer(entry, entry));
                }
                board.links(node, way.step, 0, best.len(), |link, open| {
                    link.each(0..best.len(), |entry, source| {
                        if open.is_none_or(|open| open[entry]) {
                            offer(entry, source);
                        }
                    });
                });
            }
            settled
                .iter_mut()
                .zip(&picks)
                .for_each(|(settled, &pick)| *settled = pick != Pick::NONE);
        }
        picks
    }
}

/// The weight that has reached each entry of the tables that it has yet to leave.
pub(super) struct Flows<'a, N> {
    graph: &'a Graph,
    board: &'a Board<'a, N>,
    waiting: BTreeMap<Id, Vec<N>>,
}

impl<'a, N: Int> Flows<'a, N> {
    /// `weights` must divide by every die that is still to be rolled.
    pub fn new(graph: &'a Graph, board: &'a Board<'a, N>, root: Id, weights: Vec<N>) -> Self {
        Self { graph, board, waiting: BTreeMap::from([(root, weights)]) }
    }

    pub fn at(&mut self, id: Id) -> &mut [N] {
        self.waiting
            .entry(id)
            .or_insert_with(|| vec![N::ZERO; self.board.len(&self.graph.nodes[id])])
    }

    /// Moves the weight on until it has all come to an end or a contest, and hands that over.
    /// `passed` hears of each table on the way.
    pub fn next_outside(
        &mut self,
        picks: &Picks,
        passed: impl Fn(Id) -> Result<()>,
    ) -> Result<Option<(Id, Vec<N>)>> {
        while let Some((id, mut weights)) = self.waiting.pop_last() {
            passed(id)?;
            let (board, node) = (self.board, &self.graph.nodes[id]);
            match &node.op {
                Op::End | Op::Contest { .. } => return Ok(Some((id, weights))),
                Op::Best { .. } => {
                    for (pick, weight) in
                        picks.0[id].iter().zip(&weights).filter(|(_, weight)| **weight != N::ZERO)
                    {
                        self.at(pick.node as usize)[pick.entry as usize] += weight;
                    }
                }
                Op::Roll { kind, from } => {
                    let (side, onward) = (board.space.side, self.at(*from));
                    N::divide_all(&mut weights, side.kinds[*kind].sides);
                    for slot in side.kinds[*kind].slots.clone() {
                        let share = N::from(side.slots[slot].weight as i32);
                        let link = board.placing(node, slot);
                        link.each(0..weights.len(), |entry, next| {
                            onward[next] += &weights[entry].times(&share)
                        });
                    }
                }
                Op::Cancel { miss, blows, sides } => {
                    self.cancel(node, weights, *miss, blows, *sides)
                }
            }
        }
        Ok(None)
    }

    fn cancel(&mut self, node: &Node, mut weights: Vec<N>, miss: Id, blows: &[Blow], sides: u32) {
        let board = self.board;
        N::divide_all(&mut weights, sides);
        let mut misses = vec![sides; weights.len()];
        let mut last_blow = vec![usize::MAX; weights.len()];
        for (at, blow) in blows.iter().enumerate() {
            let share = N::from(blow.weight as i32);
            for &(slot, from) in &blow.victims {
                let onward = self.at(from);
                board.lifting(node, slot).each(0..weights.len(), |entry, next| {
                    if std::mem::replace(&mut last_blow[entry], at) != at {
                        misses[entry] -= blow.weight;
                        onward[next] += &weights[entry].times(&share);
                    }
                });
            }
        }
        for ((sum, weight), misses) in self.at(miss).iter_mut().zip(&weights).zip(misses) {
            *sum += &weight.times(&N::from(misses as i32));
        }
    }
}

impl<N: Int> Solver<'_, N> {
    /// Follows up to `at_once` attacks at a time.
    pub fn distributions(&self, at_once: usize) -> Result<Vec<Distribution>> {
        let tables = self.tables()?;
        let picks = Picks::new(&self.job.graph, &self.board(), &tables);
        let mut found = FxHashMap::default();
        for roots in self.job.roots.iter().copied().unique().collect_vec().chunks(at_once) {
            let followed = roots
                .par_iter()
                .with_max_len(1)
                .map(|&root| Ok((root, self.follow(root, &tables, &picks)?)));
            found.extend(followed.collect::<Result<Vec<_>>>()?);
        }
        Ok(self.job.roots.iter().map(|root| found[root].clone()).collect())
    }

    fn follow(&self, root: Id, tables: &[Vec<N>], picks: &Picks) -> Result<Distribution> {
        let (graph, board) = (&self.job.graph, self.board());
        let first = weights::listed(self.attack.side, &graph.nodes[root].shape, &self.scale);
        let mut flows = Flows::new(graph, &board, root, first);
        let mut scores = FxHashMap::<&N, N>::default();
        let passed = |id| self.progress.advance(self.job.forward_steps_of(id));
        while let Some((id, weights)) = flows.next_outside(picks, passed)? {
            if let Op::Contest { contest, left } = &graph.nodes[id].op {
                Arena::new(self, *contest, left, tables).spread(&weights, &mut flows)?;
            } else {
                for (score, weight) in tables[id].iter().zip(&weights) {
                    *scores.entry(score).or_insert(N::ZERO) += weight;
                }
            }
        }
        let outcomes = scores
            .into_iter()
            .map(|(score, weight)| (self.unscaled(score), weight.into().unsigned_abs()));
        Ok(Distribution::new(outcomes, self.job.rules.scoring.unit()))
    }
}
