//! Settling, before sampling starts, how well each attack can afford to be played.
//!
//! It goes by counted steps on trial rolls, never by the clock, so it is the same everywhere.

use itertools::Itertools;
use rayon::prelude::*;

use super::dice::{Tapes, Use};
use super::player::Player;
use crate::error::{Problem, Result, dice};
use crate::exact::Int;
use crate::options::{Run, Sampling};
use crate::pool::evaluate::Question;
use crate::pool::model::{Attack, Role};
use crate::pool::rules::{Action, Rules};
use crate::pool::search::{self, Layout, Position};
use crate::pool::solver::Surveyor;

/// The steps that a run spends on looking ahead before it settles for less.
const BUDGET: f64 = 6e10;
/// Those that working out all of one round's positions may take, however many rounds there are.
const LEAST_PER_ROUND: f64 = 1e9;
const STEPS_PER_BRANCH: f64 = 60.0;
/// The steps that one attack may take on average, which bounds the memory of its search.
const MOST_PER_ATTACK: f64 = 2e7;
/// Rolling and counting one attack, without any search.
const OVERHEAD: f64 = 300.0;
const TRIALS: u64 = 16;

/// How far a player looks ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    /// To the end, among so few positions that each is worked out only once.
    Known,
    /// To the end.
    Full,
    /// To the end of its own turn, as if the other side had no reply.
    OwnTurn,
    /// One use at a time.
    OneMove,
}

/// How one attack is played.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub attack: &'a Attack,
    pub(super) sight: Sight,
    /// How many further attacks are made.
    pub(super) further_attacks: usize,
    /// Whether it is open that making them is right.
    unsure: bool,
    /// About what one sample takes.
    pub steps: f64,
}

impl<'a> Policy<'a> {
    /// A policy for each attack of each question, when each is played `plays` times a sample.
    pub fn for_questions<N: Int>(
        questions: &'a [Question],
        sampling: Sampling,
        plays: f64,
        run: Run,
    ) -> Result<Vec<Vec<Self>>> {
        let rounds: usize =
            questions.iter().map(|question| question.attacks.len() / question.together).sum();
        let per_round = (BUDGET / rounds as f64).max(LEAST_PER_ROUND);
        let known = |question: &Question| {
            let rounds = question.attacks.par_chunks(question.together);
            rounds
                .flat_map_iter(|round| known::<N>(&question.rules, round, per_round))
                .collect::<Vec<_>>()
        };
        let known = questions.iter().map(known).collect_vec();
        let attacks = questions
            .iter()
            .flat_map(|question| question.attacks.iter().map(|attack| (&question.rules, attack)));
        let costly = attacks
            .zip(known.iter().flatten())
            .filter(|&((rules, attack), known)| !known && !is_plain(rules, attack));
        let share = BUDGET / (sampling.samples as f64 * plays * costly.count().max(1) as f64);

        let settle = |(question, known): (&'a Question, Vec<bool>)| {
            let layout = Layout::new(&question.rules);
            let trial = Trial { layout: &layout, sampling, share: share.min(MOST_PER_ATTACK) };
            let policies = question.attacks.par_iter().zip(known).map(|(attack, known)| {
                run.progress.advance(0.0)?;
                trial.further_attacks::<N>(trial.sight::<N>(attack, known)?)
            });
            // Gathered whole, so that the problem reported is the first, on any number of threads.
            policies.collect::<Vec<_>>().into_iter().collect()
        };
        questions.iter().zip(known).map(settle).collect()
    }

    pub fn is_best(&self) -> bool {
        matches!(self.sight, Sight::Known | Sight::Full) && !self.unsure
    }

    /// The position before any dice are rolled.
    pub fn start<'l>(&self, layout: &'l Layout) -> Position<'l> {
        layout.start(&self.attack.held, self.attack.defense)
    }

    pub fn too_hard(&self) -> Problem {
        Problem::new(format!(
            "one hand of {} takes too long to play and score, even for sampling",
            dice(self.attack.dice)
        ))
        .help("roll fewer dice; wilds and `count = \"disjoint\"` cost most in large pools")
    }
}

/// Which of a round's attacks can have all their positions worked out and remembered: the
/// smallest, as many as fit together in a player's memory and in `steps`.
fn known<N: Int>(rules: &Rules, round: &[Attack], steps: f64) -> Vec<bool> {
    let scorer_memo = |attack: &Attack| {
        let mut pool = rules.pool(attack.dice);
        pool[0] += attack.held.added[Role::Attack as usize] as u16;
        let sizes = (1 + attack.defense + attack.held.added.iter().sum::<usize>()) as f64;
        if rules.scoring.remembers() {
            sizes * rules.scoring.remembered([&pool[..]].into_iter())
        } else {
            0.0
        }
    };
    let alone = round.iter().map(|attack| Surveyor::new(rules).add(attack).positions).collect_vec();
    let mut known = vec![false; round.len()];
    let mut together = Surveyor::new(rules);
    for at in (0..round.len()).sorted_by(|&a, &b| alone[a].total_cmp(&alone[b])) {
        let extent = together.add(&round[at]);
        known[at] = extent.positions + scorer_memo(&round[at]) <= Player::<N>::LASTING
            && extent.branches * STEPS_PER_BRANCH <= steps
            && search::can_reach_end(rules, &round[at]);
        if !known[at] {
            break;
        }
    }
    known
}

/// Whether looking less far would save nothing: each side has at most one use, of one die, and
/// there is no reply to foresee.
fn is_plain(rules: &Rules, attack: &Attack) -> bool {
    let held = &attack.held;
    let one_die = |role: Role| match held.of(role)[..] {
        [] => true,
        [(ability, 1)] => {
            !matches!(rules.side(role).actions[&ability], Action::Reroll(2..) | Action::Add(2..))
        }
        _ => false,
    };
    let second = rules.first.other();
    let reply = !held.of(second).is_empty() || second == Role::Defense && attack.defense > 0;
    one_die(Role::Attack) && one_die(Role::Defense) && (held.of(rules.first).is_empty() || !reply)
}

struct Trial<'l> {
    layout: &'l Layout<'l>,
    sampling: Sampling,
    /// The steps that a sample of one attack may spend on looking ahead.
    share: f64,
}

impl Trial<'_> {
    fn tapes(&self, attack: &Attack, seed: u64) -> Tapes {
        Tapes::new(seed, Use::Trials, [attack.dice, attack.defense])
    }

    /// The furthest sight that fits the share.
    fn sight<'a, N: Int>(&self, attack: &'a Attack, known: bool) -> Result<Policy<'a>> {
        let policy = |sight, steps: f64| Policy {
            attack,
            sight,
            further_attacks: 0,
            unsure: false,
            steps: steps + OVERHEAD,
        };
        if known {
            return Ok(policy(Sight::Known, 0.0));
        }
        let rules = self.layout.rules;
        let ladder = [
            (Sight::Full, self.share),
            (Sight::OwnTurn, self.share),
            (Sight::OneMove, MOST_PER_ATTACK),
        ];
        let tries = if is_plain(rules, attack) {
            &[(Sight::Full, MOST_PER_ATTACK)][..]
        } else if search::can_reach_end(rules, attack) {
            &ladder[..]
        } else {
            &ladder[2..]
        };
        let mut fitting = tries.iter().filter_map(|&(sight, most)| {
            Some(policy(sight, self.steps::<N>(&policy(sight, 0.0), most)?))
        });
        fitting.next().ok_or_else(|| policy(Sight::Full, 0.0).too_hard())
    }

    /// The mean steps of a few attacks, unless that is over `most`. They are rolled from one
    /// fixed seed, so that every seed estimates the same play.
    fn steps<N: Int>(&self, policy: &Policy, most: f64) -> Option<f64> {
        let (mut player, start) = (Player::<N>::new(self.layout), policy.start(self.layout));
        let mut tapes = self.tapes(policy.attack, 0);
        let mut used = 0;
        for _ in 0..TRIALS {
            player.allowance = ((most * TRIALS as f64) as u64)
                .saturating_sub(used)
                .min(4 * MOST_PER_ATTACK as u64);
            player.roll_and_play(policy, &start, &mut tapes).ok()?;
            used += player.steps();
        }
        Some(used as f64 / TRIALS as f64)
    }

    /// Further attacks are made if their mean is above 0. Where a score can be negative, that
    /// is judged on trial attacks, never on those that are counted.
    fn further_attacks<'a, N: Int>(&self, mut policy: Policy<'a>) -> Result<Policy<'a>> {
        const SURE: f64 = 4.0;
        let mut further = policy.attack.held.further_attacks;
        if further > 0 && self.layout.rules.scoring.can_be_negative() {
            let trials = (1e9 / policy.steps).clamp(100.0, 20_000.0).floor();
            let (mut player, start) = (Player::<N>::new(self.layout), policy.start(self.layout));
            let mut tapes = self.tapes(policy.attack, self.sampling.seed);
            let (mut sum, mut squares) = (0.0, 0.0);
            for _ in 0..trials as u64 {
                let score = player
                    .roll_and_play(&policy, &start, &mut tapes)
                    .map_err(|_| policy.too_hard())?
                    .approximate();
                sum += score;
                squares += score * score;
            }
            policy.unsure = sum * sum < SURE * SURE * (squares - sum * sum / trials);
            further *= usize::from(sum > 0.0);
        }
        policy.further_attacks = further;
        policy.steps *= (1 + further) as f64;
        Ok(policy)
    }
}
