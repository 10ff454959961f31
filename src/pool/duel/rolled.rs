//! Sampled duels, each played to its end with real dice.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;

use super::{Bouts, Duel};
use crate::error::{Result, grouped};
use crate::exact::Int;
use crate::options::{Run, Sampling};
use crate::pool::sampler::{self, Player, Policy, Tapes, Use};
use crate::pool::search::Layout;

/// The rounds that a duel is taken to last when the time for each choice is shared out.
const USUAL_ROUNDS: f64 = 5.0;
/// Trial rounds stop after about this many steps.
const TRIAL_STEPS: f64 = 3e8;

pub(super) fn all<N: Int>(
    bouts: &Bouts,
    sampling: Sampling,
    run: Run,
) -> Result<(Vec<Duel>, bool)> {
    let policies = Policy::for_questions::<N>(&bouts.questions, sampling, 2.0 * USUAL_ROUNDS, run)?;
    let layouts = bouts.questions.iter().map(|question| Layout::new(&question.rules)).collect_vec();
    let ring = |fighters: [usize; 2]| Ring {
        bouts,
        fighters,
        layouts: fighters.map(|fighter| &layouts[fighter]),
        policies: bouts.both(&policies, fighters),
    };
    let rings = bouts.pairs().into_iter().map(ring).collect_vec();
    let steps: Vec<f64> = rings.iter().map(Ring::steps_per_duel::<N>).try_collect()?;
    sampler::begin(steps.iter().sum::<f64>() * sampling.samples as f64, sampling, run)?;
    let duels = rings.iter().zip(steps).map(|(ring, steps)| ring.sample::<N>(steps, sampling, run));
    Ok((duels.try_collect()?, policies.iter().flatten().any(|policy| !policy.is_best())))
}

/// One ordered pair. Each array is by who strikes first.
struct Ring<'a> {
    bouts: &'a Bouts<'a>,
    fighters: [usize; 2],
    layouts: [&'a Layout<'a>; 2],
    policies: [&'a Policy<'a>; 2],
}

impl Ring<'_> {
    /// Attacks in turn until `over`, which hears of who struck and the damage, says so.
    fn fight<N: Int>(
        &self,
        players: &mut [Player<N>; 2],
        tapes: &mut Tapes,
        mut over: impl FnMut(usize, f64) -> bool,
    ) -> Result<()> {
        let starts = [0, 1].map(|side| self.policies[side].start(self.layouts[side]));
        for side in [0, 1].into_iter().cycle() {
            let policy = self.policies[side];
            let score = players[side]
                .roll_and_play(policy, &starts[side], tapes)
                .map_err(|_| policy.too_hard())?;
            if over(side, score.approximate().max(0.0)) {
                break;
            }
        }
        Ok(())
    }

    /// The hit points that each side has to take from the other.
    fn to_take(&self) -> [f64; 2] {
        [1, 0].map(|foe| self.bouts.fighters[self.fighters[foe]].hp as f64)
    }

    /// Judged from trial rounds, which also show whether the duel can end at all.
    fn steps_per_duel<N: Int>(&self) -> Result<f64> {
        const ENOUGH_HITS: u32 = 50;
        let per_round = self.policies[0].steps + self.policies[1].steps;
        let most_rounds = (TRIAL_STEPS / per_round).max(100.0).floor();
        let (to_take, mut dealt, mut hits, mut rounds) = (self.to_take(), [0.0; 2], 0, 0.0);
        let mut tapes = Tapes::new(0, Use::Trials, self.fighters);
        self.fight(&mut self.layouts.map(Player::<N>::new), &mut tapes, |side, damage| {
            dealt[side] += damage.min(to_take[side]);
            hits += u32::from(damage > 0.0);
            rounds += side as f64;
            side == 1 && (hits >= ENOUGH_HITS || rounds >= most_rounds)
        })?;
        if hits == 0 {
            let cause =
                format!("can't hurt each other, or didn't in {} trial rounds", grouped(rounds));
            return Err(self.bouts.stalemate(self.fighters, &cause));
        }
        let [first, second] = [0, 1].map(|side| to_take[side] * rounds / dealt[side]);
        Ok(first.min(second) * per_round)
    }

    fn sample<N: Int>(&self, steps: f64, sampling: Sampling, run: Run) -> Result<Duel> {
        let start = || (self.layouts.map(Player::<N>::new), [0_u64; 2]);
        let tallies =
            sampler::share(sampling.samples, run, start, |players, samples, [wins, rounds]| {
                let mut tapes = Tapes::new(sampling.seed, Use::Duels, self.fighters);
                for sample in samples {
                    run.progress.advance(steps)?;
                    tapes.start(sample);
                    let mut left = self.to_take();
                    self.fight(players, &mut tapes, |side, damage| {
                        *rounds += u64::from(side == 0);
                        left[side] -= damage;
                        left[side] <= 0.0
                    })?;
                    *wins += u64::from(left[0] <= 0.0);
                }
                Ok(())
            })?;
        let mean = |part: usize| {
            let total: u64 = tallies.iter().map(|tally| tally[part]).sum();
            RBig::from_parts(IBig::from(total), UBig::from(sampling.samples))
        };
        Ok(Duel { fighters: self.fighters, win: mean(0), mean_rounds: mean(1) })
    }
}
