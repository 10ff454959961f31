//! Tables drawn as SVG.

use crate::error::{Problem, Result};
use crate::table::Kind;
use crate::{Error, Table};

impl Table {
    /// The table drawn as an SVG document.
    pub fn chart(&self) -> Result<String, Error> {
        Ok(draw(self, None)?)
    }
}

/// Whether a report should draw tables of this kind.
pub(crate) fn has_chart(_: Kind) -> bool {
    false
}

/// The table drawn for a page that has [`stylesheet`], with what changed since `baseline`.
pub(crate) fn draw(table: &Table, _baseline: Option<&Table>) -> Result<String> {
    Err(Problem::new(format!("the table `{}` has no chart", table.name())))
}

/// The rules that make charts follow a page's `color-scheme`.
pub(crate) fn stylesheet() -> String {
    String::new()
}

/// How often each value was recorded in one column of one group.
pub(crate) struct Tally {
    pub group: String,
    pub column: String,
    pub counts: Vec<(f64, u64)>,
}

/// Recorded values, beside the mean of the dice `against`.
pub(crate) fn ridgelines(_against: &str, _expected: f64, _tallies: &[Tally]) -> Result<String> {
    Err(Problem::new("the table `audit` has no chart"))
}
