//! What recorded rolls are measured against.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Dialect, Written, parse};
use crate::error::Result;
use crate::odds::{Figures, calculate, is_endless};
use crate::options::Run;
use crate::sources::Sources;
use crate::{Accuracy, Error, Options};

/// The exact odds of one expression.
pub(crate) struct Expected {
    figures: Figures,
    mean: RBig,
    variance: RBig,
}

impl Expected {
    /// `flag` is what messages call the text.
    pub fn of(text: &str, flag: &str, options: &Options) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let written = Written::of_argument(flag, text, &mut sources);
        Self::work_out(&written, Run::exact(options)).map_err(|problem| sources.error(&problem))
    }

    fn work_out(written: &Written, run: Run) -> Result<Self> {
        let expression = parse(written, Dialect::Plain)?;
        let figures = calculate(run, "test against fewer or smaller dice", |calculator| {
            let roll = expression.roll(calculator)?;
            calculator.figures(&roll)
        })?;
        let (mean, variance) = figures.moments();
        Ok(Self { figures, mean, variance })
    }

    pub fn mean(&self) -> RBig {
        self.mean.clone()
    }

    pub fn variance(&self) -> RBig {
        self.variance.clone()
    }

    /// A number far out in an unbounded tail gets the benefit of the doubt.
    pub fn can_roll(&self, number: &IBig) -> bool {
        let odds = &self.figures.odds;
        let number = i64::try_from(number).ok().filter(|&number| !is_endless(number));
        number.is_some_and(|number| {
            odds.is_far(number) || !odds.within(&(number..=number)).is_empty()
        })
    }

    pub fn is_truncated(&self) -> bool {
        self.figures.accuracy == Accuracy::Truncated
    }
}
