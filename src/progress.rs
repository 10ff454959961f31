//! The handle through which a run is watched and stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Problem, Result};

/// Watches or cancels a run. Clones share one state.
#[derive(Debug, Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// The share of the current run's work that is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let total = self.0.total.load(Relaxed).max(1);
        self.0.done.load(Relaxed).min(total) as f64 / total as f64
    }

    /// Makes every run that uses this handle stop soon, with an error.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn begin(&self, steps: f64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(steps as u64, Relaxed);
    }

    /// Records work done, and fails if the run was cancelled.
    pub(crate) fn advance(&self, steps: f64) -> Result<()> {
        self.0.done.fetch_add(steps as u64, Relaxed);
        if self.0.cancelled.load(Relaxed) {
            return Err(Problem::new("the run was cancelled"));
        }
        Ok(())
    }
}
