//! Scoring a hand from its face counts.
//!
//! [`Scoring`] is a menu compiled for some dice; a [`Scorer`] applies it. Dice reach both as
//! *tokens*: first the readings that the patterns can tell apart, then the wilds.

mod disjoint;
mod listing;
mod matcher;
mod prices;
mod scorer;
mod sums;
mod tracker;

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::meter::Meter;
use super::model::{Count, Die, Game, Look, Mark, Menu};
use crate::error::{Problem, Result};
use crate::exact::binomial;
use matcher::{Matcher, Parts};
use prices::Prices;
pub(super) use scorer::Scorer;

/// What the number that a hand is given stands for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Purpose<'a> {
    Score,
    /// 1 if the score reaches this, else 0.
    Target(&'a RBig),
    /// The score and the number of matches, packed as [`Scoring::unpack`] reads them. A higher
    /// score always packs higher, so wilds are read for the most points and then the most matches.
    Census,
    /// The score, with every face kept apart so that matches can be named.
    Listing,
}

impl<'a> Purpose<'a> {
    /// What play aims at outside a duel.
    pub fn of(game: &'a Game) -> Self {
        game.target.as_ref().map_or(Self::Score, Self::Target)
    }
}

#[derive(Debug, Clone)]
struct Priced {
    matcher: Matcher,
    prices: Prices,
    /// The prices in steps of `1 / Scoring::points_unit`.
    points: Vec<IBig>,
}

#[derive(Debug, Clone)]
pub(super) struct Scoring {
    count: Count,
    patterns: Vec<Priced>,
    /// One plain face for each token that is a reading.
    readings: Vec<Mark>,
    /// The readings open to each of the further tokens.
    wilds: Vec<Vec<usize>>,
    /// The token of each face of each kind of die.
    pub tokens: Vec<Vec<usize>>,
    most_dice: usize,
    points_unit: UBig,
    threshold: Option<IBig>,
    /// The census's place value for the score.
    packing: UBig,
}

impl Scoring {
    /// Compiles `menu` for hands of up to `pool[kind]` of each of `dice`.
    pub fn new(menu: &Menu, dice: &[Die], pool: &[usize], purpose: Purpose) -> Result<Self> {
        let mut readings: Vec<Mark> = Vec::new();
        let mut by_groups = FxHashMap::default();
        let mut reading_of = FxHashMap::default();
        for mark in dice.iter().flat_map(Die::marks).unique() {
            let groups = menu.patterns.iter().map(|pattern| pattern.group(mark)).collect_vec();
            let apart = matches!(purpose, Purpose::Listing).then_some(mark);
            let reading = *by_groups.entry((groups, apart)).or_insert_with(|| {
                readings.push(mark.clone());
                readings.len() - 1
            });
            reading_of.insert(mark, reading);
        }

        let mut wilds: Vec<Vec<usize>> = Vec::new();
        let mut token = |die: &Die, look: &Look| {
            let options = die
                .readings(look)
                .iter()
                .map(|mark| reading_of[mark])
                .sorted()
                .dedup()
                .collect_vec();
            if let [only] = options[..] {
                return only;
            }
            let wild = wilds.iter().position(|wild| *wild == options).unwrap_or(wilds.len());
            if wild == wilds.len() {
                wilds.push(options);
            }
            readings.len() + wild
        };
        let tokens = dice
            .iter()
            .map(|die| die.faces.iter().map(|face| token(die, &face.look)).collect())
            .collect();

        let most_dice = pool.iter().sum();
        let mut meter = Meter::allowing(Prices::BUDGET);
        let mut patterns = Vec::new();
        for pattern in menu.patterns.iter() {
            let too_many = |_| {
                let message = format!(
                    "the pattern `{}` can be matched in too many ways to work out",
                    pattern.name
                );
                Problem::at(&pattern.place, message)
                    .help("narrow it, give it plain points, or roll fewer dice")
            };
            let maximal = pattern.maximal && menu.count == Count::Every;
            let matcher = Matcher::new(pattern, maximal, &readings, most_dice, &mut meter)
                .map_err(too_many)?;
            let mut available = vec![0; matcher.numbers.len()];
            for (die, &count) in dice.iter().zip(pool) {
                for group in
                    die.marks().filter_map(|mark| matcher.group_of[reading_of[mark]]).unique()
                {
                    available[group] += count as u16;
                }
            }
            let prices =
                Prices::new(pattern, &matcher, &available, &mut meter).map_err(too_many)??;
            patterns.push(Priced { matcher, prices, points: Vec::new() });
        }

        let (points_unit, packing) = (UBig::ONE, UBig::ONE);
        let count = menu.count;
        let mut scoring = Self {
            count,
            patterns,
            readings,
            wilds,
            tokens,
            most_dice,
            points_unit,
            threshold: None,
            packing,
        };
        scoring.make_whole(menu, purpose)?;
        Ok(scoring)
    }

    /// Puts all points over one denominator.
    fn make_whole(&mut self, menu: &Menu, purpose: Purpose) -> Result<()> {
        const MOST_DIGITS: usize = 1000;
        let finest = UBig::from(10_u8).pow(MOST_DIGITS);
        for (priced, pattern) in self.patterns.iter().zip(menu.patterns.iter()) {
            for denominator in priced.prices.values.iter().map(RBig::denominator) {
                self.points_unit *= denominator / denominator.gcd(&self.points_unit);
                if self.points_unit > finest {
                    let message = format!(
                        "the points of the pattern `{}` make too many different fractions",
                        pattern.name
                    );
                    return Err(Problem::at(&pattern.points_place, message)
                        .help("divide by fewer different numbers"));
                }
            }
        }
        let unit = RBig::from(self.points_unit.clone());
        let census = matches!(purpose, Purpose::Census);
        if census {
            self.packing +=
                self.patterns.iter().map(|priced| self.most_matches(priced)).sum::<UBig>();
        }
        for priced in &mut self.patterns {
            let whole = |price: &RBig| (price * &unit).floor() * &self.packing + u8::from(census);
            priced.points = priced.prices.values.iter().map(whole).collect();
        }
        if let Purpose::Target(target) = purpose {
            self.threshold = Some((target * unit).ceil());
        }
        Ok(())
    }

    pub fn can_match(&self, pattern: usize) -> bool {
        !self.patterns[pattern].points.is_empty()
    }

    pub fn is_whole(&self, pattern: usize) -> bool {
        self.patterns[pattern].prices.values.iter().all(RBig::is_int)
    }

    pub fn can_be_negative(&self) -> bool {
        self.threshold.is_none()
            && self.count != Count::Disjoint
            && self
                .patterns
                .iter()
                .flat_map(|priced| &priced.points)
                .any(|points| *points < IBig::ZERO)
    }

    /// Scores are given in steps of one over this.
    pub fn unit(&self) -> UBig {
        if self.threshold.is_some() { UBig::ONE } else { self.points_unit.clone() }
    }

    /// A census as its score, in steps of one over [`Self::unit`], and its number of matches.
    pub fn unpack(&self, census: &IBig) -> (IBig, IBig) {
        let score = RBig::from_parts(census.clone(), self.packing.clone()).floor();
        let matches = census - &score * &self.packing;
        (score, matches)
    }

    /// No hand has more subsets than this that are no larger than a match.
    fn most_matches(&self, priced: &Priced) -> UBig {
        (0..=priced.matcher.largest).map(|size| binomial(self.most_dice, size)).sum()
    }

    fn dearest(priced: &Priced) -> UBig {
        priced.points.iter().map(|points| points.unsigned_abs()).max().unwrap_or_default()
    }

    /// The most that one match can change a score by.
    pub fn dearest_match(&self) -> f64 {
        let dearest = self.patterns.iter().map(Self::dearest).max().unwrap_or_default();
        if self.threshold.is_some() {
            1.0
        } else {
            RBig::from_parts(dearest.into(), self.unit()).to_f64().value()
        }
    }

    /// No score lies further from 0 than this.
    pub fn score_bound(&self) -> UBig {
        if self.threshold.is_some() { UBig::ONE } else { self.points_bound() }
    }

    /// As [`Self::score_bound`], before any target is applied.
    pub fn points_bound(&self) -> UBig {
        let dearest = self.patterns.iter().map(Self::dearest).max().unwrap_or_default();
        let total = |priced: &Priced| {
            let all = self.most_matches(priced);
            Self::dearest(priced)
                * priced.matcher.limit.map_or(all.clone(), |limit| all.min(limit.into()))
        };
        match self.count {
            Count::Every => self.patterns.iter().map(total).sum(),
            Count::Disjoint => dearest * self.most_dice,
            Count::Best => dearest,
        }
    }

    /// No number that a [`Scorer`] works with lies further from 0 than this.
    pub fn working_bound(&self) -> UBig {
        let counted = self.patterns.iter().map(|priced| self.most_matches(priced));
        let target = self.threshold.iter().map(|threshold| threshold.unsigned_abs());
        counted.chain(target).fold(self.points_bound(), UBig::max)
    }

    /// A pattern's make-ups with their prices, if its total is kept up as dice come and go.
    fn tracked<'a>(&self, priced: &'a Priced) -> Option<&'a [(Parts, usize)]> {
        priced.prices.makeups.as_deref().filter(|_| self.count == Count::Every)
    }

    /// Whether the whole score is kept up that way.
    pub fn is_quick(&self) -> bool {
        self.wilds.is_empty() && self.patterns.iter().all(|priced| self.tracked(priced).is_some())
    }

    /// Whether a [`Scorer`] works through other hands, and remembers them.
    pub fn remembers(&self) -> bool {
        self.count == Count::Disjoint || !self.wilds.is_empty()
    }

    /// About how many hands a [`Scorer`] remembers, at most, once it has scored every hand of
    /// each of `pools`.
    pub fn remembered<'a>(&self, pools: impl Iterator<Item = &'a [u16]>) -> f64 {
        let disjoint = self.count == Count::Disjoint;
        let with_options = |&token: &usize| {
            let wild = token.checked_sub(self.readings.len());
            wild.map_or(&[][..], |wild| &self.wilds[wild]).iter().copied().chain([token])
        };
        // Disjoint scoring also meets every smaller hand, as if there were one more, empty, face.
        let faces = |tokens: &Vec<usize>| {
            tokens.iter().flat_map(with_options).unique().count() + usize::from(disjoint)
        };
        let faces = self.tokens.iter().map(faces).collect_vec();
        let of_kind = |(&dice, &faces): (&u16, &usize)| {
            binomial(usize::from(dice) + faces - 1, faces - 1).to_f64().value()
        };
        let hands = pools.map(|pool| pool.iter().zip(&faces).map(of_kind).product::<f64>());
        if disjoint {
            let limits = self
                .patterns
                .iter()
                .filter_map(|priced| priced.matcher.binding_limit(self.most_dice));
            hands.fold(1.0, f64::max) * limits.map(|limit| limit as f64 + 1.0).product::<f64>()
        } else {
            hands.sum()
        }
    }
}
