//! Filling a job's tables, from the scores back to the first roll.

use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::contest::Arena;
use super::graph::{Graph, Id, Node, Op};
use super::hands::{Census, Shape, Space};
use super::kernels::Board;
use super::picks::Picks;
use super::scores::Scores;
use super::weights::Weights;
use super::{Job, Want};
use crate::Progress;
use crate::error::Result;
use crate::exact::{Int, Width};

/// A large table is filled in parts of about this many entries, which stay in a core's cache.
const PART: usize = 1 << 14;
/// Tables are filled side by side until together they take this much memory.
const WINDOW_BYTES: f64 = 16e6;

/// Tables that need none of each other, and so are filled at once.
#[derive(Debug, Clone, Default)]
pub(super) struct Wave {
    /// The first rolls whose weights are needed from this wave on.
    pub weigh: Vec<Shape>,
    pub fill: Vec<Id>,
    /// What no later wave needs.
    pub free: Vec<Id>,
    pub unweigh: Vec<Shape>,
}

/// Takes the tables in the order planned, where those that belong together lie together, a
/// window at a time. The peak memory is then known beforehand, whatever the threads do.
pub(super) fn schedule(graph: &Graph, roots: &[Id], want: Want, width: Width) -> Vec<Wave> {
    let nodes = &graph.nodes;
    // Following the moves needs the scores, and of the means only those that decide a move.
    let decides = |node: &Node| matches!(node.op, Op::End | Op::Best { .. });
    let mut needed = nodes.iter().map(|node| want == Want::Means || decides(node)).collect_vec();
    let mut kept =
        nodes.iter().map(|node| want != Want::Means && matches!(node.op, Op::End)).collect_vec();
    for (id, node) in nodes.iter().enumerate().rev() {
        // A defender's moves are worked out from the values of what it may leave.
        let replayed = want != Want::Means && matches!(node.op, Op::Contest { .. });
        for input in node.op.inputs() {
            needed[input] |= needed[id] || replayed;
            kept[input] |= replayed;
        }
    }

    let mut waves: Vec<Wave> = Vec::new();
    let (mut filled_in, mut last_read) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    let (mut window_start, mut window_bytes) = (0, 0.0);
    for (id, node) in nodes.iter().enumerate().filter(|&(id, _)| needed[id]) {
        if window_bytes > WINDOW_BYTES {
            (window_start, window_bytes) = (waves.len(), 0.0);
        }
        window_bytes += node.hands * width.bytes();
        let inputs = node.op.inputs();
        let wave = inputs.iter().map(|&input| filled_in[input] + 1).fold(window_start, usize::max);
        waves.resize_with(waves.len().max(wave + 1), Wave::default);
        waves[wave].fill.push(id);
        filled_in[id] = wave;
        inputs.into_iter().chain([id]).for_each(|read| last_read[read] = last_read[read].max(wave));
    }

    (0..nodes.len())
        .filter(|&id| needed[id] && !kept[id])
        .for_each(|id| waves[last_read[id]].free.push(id));
    if want == Want::Means {
        let first_rolls = roots.iter().map(|&root| (&nodes[root].shape, filled_in[root]));
        for (shape, used) in &first_rolls.sorted().chunk_by(|&(shape, _)| shape) {
            let used = used.map(|(_, wave)| wave).collect_vec();
            waves[used[0]].weigh.push(shape.clone());
            waves[used[used.len() - 1]].unweigh.push(shape.clone());
        }
    }
    waves
}

/// A job being solved in the integer `N`.
pub(super) struct Solver<'a, N> {
    pub job: &'a Job<'a>,
    pub progress: &'a Progress,
    pub attack: Space<'a>,
    /// Present if some defender has choices.
    defense: Option<Space<'a>>,
    pub scale: N,
    beyond: N,
    scores: Scores<'a>,
}

impl<'a, N: Int> Solver<'a, N> {
    pub fn new(job: &'a Job<'a>, progress: &'a Progress) -> Self {
        let (rules, graph) = (job.rules, &job.graph);
        let defense =
            |census: &'a Census| Space::new(&rules.defense, census, &[graph.most_guards()]);
        Self {
            job,
            progress,
            attack: Space::new(
                &rules.attack,
                &graph.census,
                &graph.tallest(rules.attack.kinds.len()),
            ),
            defense: graph.contests.first().map(|contest| defense(&contest.graph.census)),
            scale: N::from_big(&job.scale.clone().into()),
            beyond: N::from_big(&job.beyond.clone().into()),
            scores: Scores::new(rules),
        }
    }

    pub fn board(&self) -> Board<'_, N> {
        Board { space: &self.attack, lanes: 1, beyond: &self.beyond }
    }

    pub fn defense_board(&self, lanes: usize) -> Board<'_, N> {
        let space = self.defense.as_ref().expect("a job with a contest has the defender's hands");
        Board { space, lanes, beyond: &self.beyond }
    }

    pub fn means(&self) -> Result<Vec<RBig>> {
        let Job { graph, roots, rules, .. } = self.job;
        let unit = &self.job.unit * &self.job.scale;
        let mut means: FxHashMap<Id, RBig> = roots.iter().map(|&root| (root, RBig::ZERO)).collect();
        let mut weights = FxHashMap::<&Shape, Weights>::default();
        let mut tables = vec![Vec::new(); graph.nodes.len()];
        for wave in &self.job.waves {
            let weigh = |shape: &Shape| Weights::new(&rules.attack, shape, self.attack.len(shape));
            weights.par_extend(wave.weigh.par_iter().map(|shape| (shape, weigh(shape))));
            let filled = wave.fill.par_iter().map(|&id| {
                let table = self.table(id, &tables)?;
                let mean = means.contains_key(&id).then(|| {
                    let weights = &weights[&graph.nodes[id].shape];
                    RBig::from_parts(weights.weigh(&table), &weights.total * &unit)
                });
                // Letting go at once lets the next table have the same, still cached, memory.
                Ok((if wave.free.binary_search(&id).is_ok() { Vec::new() } else { table }, mean))
            });
            for (&id, (table, mean)) in wave.fill.iter().zip(filled.collect::<Result<Vec<_>>>()?) {
                tables[id] = table;
                means.extend(mean.map(|mean| (id, mean)));
            }
            wave.free.iter().for_each(|&id| tables[id] = Vec::new());
            wave.unweigh.iter().for_each(|shape| drop(weights.remove(shape)));
        }
        Ok(roots.iter().map(|root| means[root].clone()).collect())
    }

    /// The tables that are kept for following the moves, and the attacker's moves.
    pub fn picks(&self) -> Result<(Vec<Vec<N>>, Picks)> {
        let (graph, board) = (&self.job.graph, self.board());
        let mut tables = vec![Vec::new(); graph.nodes.len()];
        let mut picks = Picks(vec![Vec::new(); graph.nodes.len()]);
        for wave in &self.job.waves {
            let filled = wave.fill.par_iter().map(|&id| {
                let table = self.table(id, &tables)?;
                Ok((picks.of(graph, &board, &tables, id, &table), table))
            });
            for (&id, filled) in wave.fill.iter().zip(filled.collect::<Result<Vec<_>>>()?) {
                (picks.0[id], tables[id]) = filled;
            }
            for &id in &wave.free {
                tables[id] = Vec::new();
                picks.release(graph, id);
            }
        }
        Ok((tables, picks))
    }

    fn table(&self, id: Id, tables: &[Vec<N>]) -> Result<Vec<N>> {
        let node = &self.job.graph.nodes[id];
        let board = self.board();
        let mut table = vec![N::ZERO; board.len(node)];
        let steps = self.job.steps_of(id, self.job.cost.scoring_steps) / node.hands;
        let done = |part: &[N]| self.progress.advance(steps * part.len() as f64);
        let mut in_parts = |len: usize, fill: &(dyn Fn(usize, &mut [N]) -> Result<()> + Sync)| {
            let parts = table.par_chunks_mut(len).enumerate();
            parts.try_for_each(|(at, part)| fill(at * len, part).and_then(|()| done(part)))
        };
        match &node.op {
            Op::End if let Some(listed) = &self.job.listed => in_parts(PART, &|start, part| {
                for (entry, &place) in part.iter_mut().zip(&listed.places[id][start..]) {
                    *entry = N::from_big(&listed.scores[place as usize]).times(&self.scale);
                }
                Ok(())
            })?,
            Op::End => in_parts(PART / 4, &|start, part| {
                let first = self.job.graph.census.hand(&node.shape, start);
                self.scores.fill(&self.attack, first, &self.scale, part)
            })?,
            Op::Contest { contest, left } => {
                let arena = Arena::new(self, *contest, left, tables);
                in_parts(arena.lanes(), &|start, part| {
                    arena.fill(start, part);
                    Ok(())
                })?;
            }
            _ => in_parts(self.attack.part_len(&node.shape, PART), &|start, part| {
                board.fill(node, tables, start, part);
                Ok(())
            })?,
        }
        Ok(table)
    }

    /// A table's entry as the score that it stands for, in steps of one over the job's unit.
    pub fn unscaled(&self, entry: &N) -> IBig {
        entry.over(&self.scale).into()
    }
}
