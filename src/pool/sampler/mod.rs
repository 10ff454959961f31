//! Estimating by rolling, for pools too large to enumerate.
//!
//! Every sample is an attack really played: moves are chosen by a search that knows only the
//! dice on the table, and further dice are rolled afterwards. Results are counted in integers,
//! and each sample's dice depend only on the seed and its number, so threads can't change them.

mod dice;
mod guess;
pub(super) mod margin;
mod player;
mod policy;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashu_base::BitTest;
use dashu_int::UBig;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::evaluate::{Outcome, Question};
use super::search::Layout;
use crate::error::{Problem, Result, grouped};
use crate::exact::{Distribution, Int};
use crate::options::{Run, Sampling};
pub(super) use dice::{Dice, Tapes, Use};
pub(super) use player::Player;
pub(super) use policy::Policy;

/// The samples that share one stream of first rolls, and are the unit of work.
const CHUNK: u64 = 1024;
/// A sampled run that would take more steps than this is refused.
const MAX_STEPS: f64 = 2e12;

/// Evaluates `$body` with `$N` standing for an integer that holds the scores of `$questions`.
macro_rules! with_score_width {
    ($questions:expr, $N:ident => $body:expr) => {
        if $crate::pool::sampler::is_narrow($questions)? {
            type $N = i64;
            $body
        } else {
            type $N = dashu_int::IBig;
            $body
        }
    };
}
pub(super) use with_score_width;

/// Whether 64 bits hold every total of attacks, and every difference of two.
pub(super) fn is_narrow(questions: &[Question]) -> Result<bool> {
    let bits = |question: &Question| {
        let further = question.attacks.iter().map(|attack| attack.held.further_attacks).max();
        (question.rules.scoring.working_bound() * (2 + 2 * further.unwrap_or(0))).bit_len()
    };
    match questions.iter().map(bits).max().unwrap_or(0) {
        // Moves are compared in floats.
        900.. => Err(Problem::new("these points are too large or too finely divided to sample")
            .help("use simpler points")),
        bits => Ok(bits < 64),
    }
}

/// Fails if a run of this many steps is too long, and else starts the count of its progress.
pub(super) fn begin(steps: f64, sampling: Sampling, run: Run) -> Result<()> {
    if steps > MAX_STEPS {
        let fitting = (sampling.samples as f64 * MAX_STEPS / steps) as u64;
        let message = format!(
            "{} samples would take about {steps:.0e} steps, and a sampled run has up to {MAX_STEPS:.0e}",
            grouped(sampling.samples)
        );
        let fewer = if fitting >= 2 {
            format!("pass `--samples {fitting}` or fewer, or ")
        } else {
            String::new()
        };
        return Err(Problem::new(message).help(format!("{fewer}make the design smaller")));
    }
    run.progress.begin(steps);
    Ok(())
}

/// Shares the chunks of a run among as many workers as there are threads, or as memory allows.
/// Each adds to a tally of its own, so it must not matter who counted what.
pub(super) fn share<W, T: Send>(
    samples: u64,
    run: Run,
    start: impl Fn() -> (W, T) + Sync,
    work: impl Fn(&mut W, Range<u64>, &mut T) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let room = (run.max_memory / Player::<i64>::MOST_BYTES).max(1);
    let workers = room.min(samples.div_ceil(CHUNK)).min(rayon::current_num_threads() as u64);
    let next = AtomicU64::new(0);
    let shift = |_| {
        // Made here, so that its small, busy arrays share no cache line with another thread's.
        let (mut worker, mut tally) = start();
        loop {
            let first = next.fetch_add(CHUNK, Relaxed);
            if first >= samples {
                return Ok(tally);
            }
            work(&mut worker, first..samples.min(first + CHUNK), &mut tally)
                .inspect_err(|_| next.store(samples, Relaxed))?;
        }
    };
    (0..workers as usize).into_par_iter().with_max_len(1).map(shift).collect()
}

/// The outcome of each attack of each question, and whether any was played short of the best.
pub(super) fn sample(
    questions: &[Question],
    sampling: Sampling,
    run: Run,
) -> Result<(Vec<Vec<Outcome>>, bool)> {
    with_score_width!(questions, N => sample_in::<N>(questions, sampling, run))
}

fn sample_in<N: Int>(
    questions: &[Question],
    sampling: Sampling,
    run: Run,
) -> Result<(Vec<Vec<Outcome>>, bool)> {
    let policies = Policy::for_questions::<N>(questions, sampling, 1.0, run)?;
    let steps: f64 = policies.iter().flatten().map(|policy| policy.steps).sum();
    begin(steps * sampling.samples as f64, sampling, run)?;

    let mut outcomes = Vec::new();
    for (question, policies) in questions.iter().zip(&policies) {
        let layout = Layout::new(&question.rules);
        let rounds = policies.chunks(question.together);
        let played = rounds.map(|round| sample_round::<N>(&layout, round, sampling, run));
        outcomes.push(played.flatten_ok().try_collect()?);
    }
    Ok((outcomes, policies.iter().flatten().any(|policy| !policy.is_best())))
}

/// How often each score came up, and each difference from the first attack of the round.
#[derive(Clone)]
struct Tally<N> {
    scores: FxHashMap<N, u64>,
    differences: FxHashMap<N, u64>,
}

/// Plays attacks that differ only in what is held, all on the same rolls.
fn sample_round<N: Int>(
    layout: &Layout,
    round: &[Policy],
    sampling: Sampling,
    run: Run,
) -> Result<Vec<Outcome>> {
    let (scoring, attack) = (&layout.rules.scoring, round[0].attack);
    let about = [attack.dice, attack.defense];
    let steps: f64 = round.iter().map(|policy| policy.steps).sum();
    let starts = round.iter().map(|policy| policy.start(layout)).collect_vec();

    let blank = || {
        vec![
            Tally::<N> { scores: FxHashMap::default(), differences: FxHashMap::default() };
            round.len()
        ]
    };
    let start = || (Player::<N>::new(layout), blank());
    let tallies = share(sampling.samples, run, start, |player, samples, tallies| {
        let mut first_rolls =
            Dice::new(sampling.seed, Use::FirstRolls, about, samples.start / CHUNK);
        let mut tapes = Tapes::new(sampling.seed, Use::LaterRolls, about);
        run.progress.advance(steps * (samples.end - samples.start) as f64)?;
        for sample in samples {
            let roll = first_rolls.roll(layout.rules, attack);
            tapes.start(sample);
            let mut baseline = None;
            for ((policy, start), tally) in round.iter().zip(&starts).zip(&mut *tallies) {
                tapes.rewind();
                let score =
                    player.play(policy, start, &roll, &mut tapes).map_err(|_| policy.too_hard())?;
                let mut difference = score.clone();
                difference -= baseline.get_or_insert_with(|| score.clone());
                *tally.scores.entry(score).or_default() += 1;
                *tally.differences.entry(difference).or_default() += 1;
            }
        }
        Ok(())
    })?;

    let outcome = |at: usize| {
        let gathered = |counts: fn(&Tally<N>) -> &FxHashMap<N, u64>| {
            let all = tallies.iter().flat_map(|tallies| counts(&tallies[at]));
            Distribution::new(
                all.map(|(score, &times)| (score.clone().into(), UBig::from(times))),
                scoring.unit(),
            )
        };
        let scores = gathered(|tally| &tally.scores);
        let measured = if at == 0 {
            scores.variance()
        } else {
            gathered(|tally| &tally.differences).variance()
        };
        let margin =
            margin::of_mean(measured.to_f64().value(), sampling.samples, scoring.dearest_match());
        Outcome { mean: scores.mean(), distribution: Some(scores), margin }
    };
    Ok((0..round.len()).map(outcome).collect())
}
