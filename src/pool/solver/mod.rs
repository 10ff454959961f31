//! The exact solver: expectiminimax over dense tables of hands.
//!
//! A [`Job`] is first planned as a graph of tables, so that its cost and the integer width that
//! it needs are known before anything is allocated. Means then go backward through the graph,
//! from scores to the first roll, and distributions go forward through the chosen moves.
//! A [`Strategy`] keeps those moves for the sampler.

mod backward;
mod contest;
mod cost;
mod forward;
mod graph;
mod hands;
mod kernels;
mod picks;
mod planner;
mod scores;
mod strategy;
mod weights;

use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::meter::Meter;
use super::model::{Attack, Role};
use super::rules::Rules;
use crate::error::Result;
use crate::exact::{Distribution, Int, Width, with_width};
use crate::options::Run;
use backward::{Solver, Wave};
pub(super) use cost::Cost;
use graph::{Graph, Id, Rolls};
use planner::Planner;
pub(super) use strategy::Strategy;

/// What is wanted of each attack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Means,
    Distributions,
    /// The moves of best play, to be followed with real dice.
    Moves,
}

/// Some attacks under one set of rules, ready to be solved. Further attacks are left out.
pub(super) struct Job<'a> {
    rules: &'a Rules,
    want: Want,
    graph: Graph,
    /// The table of each attack's value by its first roll.
    roots: Vec<Id>,
    waves: Vec<Wave>,
    /// Every table holds scores times this, which makes each of its means a whole number.
    scale: UBig,
    /// No entry of a table lies this far from 0.
    beyond: UBig,
    width: Width,
    /// The memory that following one attack forward takes.
    forward_bytes: f64,
    pub cost: Cost,
}

impl<'a> Job<'a> {
    /// `None` if even the plan would be too large to hold.
    pub fn plan(rules: &'a Rules, attacks: &[Attack], want: Want) -> Option<Self> {
        // Both are well within a second. A sampled run makes many plans, and can do without any.
        let budget = if want == Want::Moves { 50_000_000 } else { 500_000_000 };
        let mut planner = Planner::new(rules, Role::Attack, Meter::allowing(budget));
        let roots: Vec<Id> =
            attacks.iter().map(|attack| planner.attack(attack)).try_collect().ok()?;
        let graph = planner.graph;

        let scale = Rolls::covering(roots.iter().map(|&root| &graph.nodes[root].rolls)).ways();
        let beyond = rules.scoring.score_bound() * &scale + 1_u8;
        // A mean is summed over a die's sides before it is divided by them.
        let kinds = rules.attack.kinds.iter().chain(&rules.defense.kinds);
        let sides = kinds.map(|kind| kind.sides).max().unwrap_or(1);
        let mut bound = (&beyond * sides).max(&scale * sides);
        if want == Want::Distributions {
            let shapes = roots.iter().map(|&root| &graph.nodes[root].shape).unique();
            let first_roll = shapes.map(|shape| weights::total(&rules.attack, shape)).max();
            bound = bound.max(first_roll.unwrap_or(UBig::ONE) * &scale);
        }
        let width = Width::holding(&bound);
        let waves = backward::schedule(&graph, &roots, want, width);
        let mut job = Self {
            rules,
            want,
            graph,
            roots,
            waves,
            scale,
            beyond,
            width,
            forward_bytes: 0.0,
            cost: Cost::default(),
        };
        (job.cost, job.forward_bytes) = cost::estimate(&job)?;
        Some(job)
    }

    /// For a job planned with [`Want::Means`].
    pub fn means(&self, run: Run) -> Result<Vec<RBig>> {
        with_width!(self.width, N => Solver::<N>::new(self, run.progress).means())
    }

    /// For a job planned with [`Want::Distributions`].
    pub fn distributions(&self, run: Run) -> Result<Vec<Distribution>> {
        let spare = (run.max_memory as f64 - self.cost.bytes).max(0.0);
        let at_once = 1 + (spare / self.forward_bytes).min(1e6) as usize;
        with_width!(self.width, N => Solver::<N>::new(self, run.progress).distributions(at_once))
    }

    /// For a job planned with [`Want::Moves`]. Scores are given in `S`.
    pub fn strategy<S: Int>(&self, run: Run) -> Result<Strategy<'a, S>> {
        let rules = self.rules;
        with_width!(self.width, N => Strategy::new(rules, &Solver::<N>::new(self, run.progress)))
    }
}
