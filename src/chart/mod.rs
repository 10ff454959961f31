//! Tables drawn as SVG.

use crate::error::Problem;
use crate::{Error, Table};

impl Table {
    /// The table drawn as an SVG document.
    pub fn chart(&self) -> Result<String, Error> {
        Err(Problem::new(format!("the table `{}` has no chart", self.name())).into())
    }
}
