//! Following a plain hand as dice come and go: how many it has of each pattern's groups, and the
//! total of the patterns that are simple enough to keep up to date.
//!
//! A die that comes adds just the matches that hold it. Their number is a short product of
//! binomials in the other dice, so a change of one die costs a few multiplications.

use std::ops::Range;
use std::sync::Arc;

use super::Scoring;
use super::matcher::Part;
use crate::exact::{Number, pascal};

/// The ways to pick some number of dice from one group.
#[derive(Debug, Clone, Copy, Default)]
struct Factor {
    group: usize,
    /// Where the binomials for that number start. The default picks none, and so is 1.
    binomials: usize,
}

/// The matches of one make-up that hold a given die.
struct Gain<N> {
    points: N,
    /// Two factors serve nearly every pattern, and a fixed number of them needs no branch.
    factors: [Factor; 2],
    more: Vec<Factor>,
}

struct Reading<N> {
    groups: Vec<usize>,
    gains: Vec<Gain<N>>,
}

struct Chart<N> {
    readings: Vec<Reading<N>>,
    /// Each pattern's stretch of all the groups.
    patterns: Vec<Range<usize>>,
    /// By dice picked, then dice to pick from.
    binomials: Vec<N>,
    stride: usize,
}

#[derive(Clone)]
pub(super) struct Tracker<N> {
    chart: Arc<Chart<N>>,
    /// By reading.
    shown: Vec<u16>,
    groups: Vec<u16>,
    pub total: N,
}

impl<N: Number> Tracker<N> {
    pub fn new(scoring: &Scoring) -> Self {
        let stride = scoring.most_dice + 1;
        let largest =
            scoring.patterns.iter().map(|priced| priced.matcher.largest).max().unwrap_or(0);
        let rows = &pascal::<N>(scoring.most_dice, largest);
        let binomials =
            (0..=largest).flat_map(|k| rows.iter().map(move |row| row[k].clone())).collect();

        let blank = |_| Reading { groups: Vec::new(), gains: Vec::new() };
        let mut readings: Vec<Reading<N>> = scoring.readings.iter().map(blank).collect();
        let (mut patterns, mut first) = (Vec::new(), 0);
        for priced in &scoring.patterns {
            for (reading, group) in readings.iter_mut().zip(&priced.matcher.group_of) {
                let Some(own) = *group else { continue };
                reading.groups.push(first + own);
                let makeups = scoring.tracked(priced).unwrap_or_default().iter();
                for (parts, price) in
                    makeups.filter(|(parts, _)| parts.iter().any(|part| part.0 == own))
                {
                    let others = parts
                        .iter()
                        .map(|&(group, dice)| (group, dice - usize::from(group == own)));
                    let mut factors = others.filter(|&(_, dice)| dice > 0).map(|(group, dice)| {
                        Factor { group: first + group, binomials: dice * stride }
                    });
                    reading.gains.push(Gain {
                        points: N::from_big(&priced.points[*price]),
                        factors: [(); 2].map(|()| factors.next().unwrap_or_default()),
                        more: factors.collect(),
                    });
                }
            }
            patterns.push(first..first + priced.matcher.numbers.len());
            first += priced.matcher.numbers.len();
        }
        let (shown, groups) = (vec![0; readings.len()], vec![0; first]);
        Self {
            chart: Arc::new(Chart { readings, patterns, binomials, stride }),
            shown,
            groups,
            total: N::ZERO,
        }
    }

    /// How many dice the hand has of each of a pattern's groups.
    pub fn groups(&self, pattern: usize) -> &[u16] {
        &self.groups[self.chart.patterns[pattern].clone()]
    }

    /// How many ways there are to pick `parts` from `counts`.
    #[inline]
    pub fn ways(&self, parts: &[Part], counts: &[u16]) -> N {
        let Chart { binomials, stride, .. } = &*self.chart;
        let of = |&(group, dice): &Part| &binomials[dice * stride + usize::from(counts[group])];
        parts.iter().fold(N::from(1), |ways, part| ways.times(of(part)))
    }

    /// Moves to the hand that begins `held`, and returns the steps that took. Dice leave before
    /// others come, so that no hand on the way is larger than the bounds allow for.
    pub fn follow(&mut self, held: &[u16]) -> usize {
        self.sweep::<false>(held) + self.sweep::<true>(held)
    }

    #[inline]
    fn sweep<const COMES: bool>(&mut self, held: &[u16]) -> usize {
        let Self { chart, shown, groups, total } = self;
        let lags = |shown: u16, held: u16| if COMES { shown < held } else { shown > held };
        let mut steps = 0;
        for (reading, (shown, &held)) in chart.readings.iter().zip(shown.iter_mut().zip(held)) {
            while lags(*shown, held) {
                if COMES {
                    *total += &chart.gain(reading, groups);
                    reading.groups.iter().for_each(|&group| groups[group] += 1);
                    *shown += 1;
                } else {
                    *shown -= 1;
                    reading.groups.iter().for_each(|&group| groups[group] -= 1);
                    *total -= &chart.gain(reading, groups);
                }
                steps += 5 + reading.groups.len() + 2 * reading.gains.len();
            }
        }
        steps
    }
}

impl<N: Number> Chart<N> {
    /// What one more die of `reading` adds to a hand of `groups`.
    #[inline]
    fn gain(&self, reading: &Reading<N>, groups: &[u16]) -> N {
        let ways =
            |factor: &Factor| &self.binomials[factor.binomials + usize::from(groups[factor.group])];
        let mut sum = N::ZERO;
        for Gain { points, factors: [a, b], more } in &reading.gains {
            sum += &more
                .iter()
                .fold(ways(a).times(ways(b)), |all, factor| all.times(ways(factor)))
                .times(points);
        }
        sum
    }
}
