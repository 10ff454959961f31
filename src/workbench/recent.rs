//! The tables made last, so that a baseline, another page of rows or a download costs no run.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::lock;
use super::refusal::Result;
use crate::Table;

const MOST_TABLES: usize = 64;
const MOST_CELLS: usize = 1_000_000;
/// A table and its baseline are kept whatever their size.
const FEWEST_TABLES: usize = 2;

/// By a name for all that they were made from, with the last one used in front.
#[derive(Default)]
pub(super) struct Recent(Mutex<VecDeque<(String, Arc<Table>)>>);

impl Recent {
    pub fn get_or_make(
        &self,
        key: String,
        make: impl FnOnce() -> Result<Table>,
    ) -> Result<Arc<Table>> {
        let known = lock(&self.0).iter().find(|(known, _)| *known == key).map(|hit| hit.1.clone());
        let table = known.map_or_else(|| make().map(Arc::new), Ok)?;

        let mut tables = lock(&self.0);
        tables.retain(|(known, _)| *known != key);
        tables.push_front((key, table.clone()));
        let mut cells = 0;
        let fitting = tables.iter().take_while(|(_, table)| {
            cells += table.rows.len() * table.columns.len();
            cells <= MOST_CELLS
        });
        let kept = fitting.count().clamp(FEWEST_TABLES, MOST_TABLES);
        tables.truncate(kept);
        Ok(table)
    }
}
