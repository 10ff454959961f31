//! A Python function as the library's [`Scoring`].

use std::sync::{Arc, Mutex, PoisonError};

use dicewright::{Face, Scoring};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The `Scorer` of `_scoring.py`, and what it raised: the library passes on only a message.
pub struct Scorer {
    scorer: Py<PyAny>,
    raised: Mutex<Option<PyErr>>,
}

impl Scorer {
    pub fn new(scorer: Py<PyAny>) -> Arc<Self> {
        Arc::new(Self { scorer, raised: Mutex::new(None) })
    }

    pub fn scoring(self: Arc<Self>) -> Scoring {
        Scoring::new(move |hand| {
            let answer = Python::try_attach(|py| self.ask(py, hand)).ok_or("Python has ended")?;
            answer.map_err(|raised| {
                *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
                "it raised an exception"
            })
        })
    }

    fn ask(&self, py: Python<'_>, hand: &[Face]) -> PyResult<String> {
        let faces = hand.iter().map(|face| match face {
            Face::Number(number) => number.into_bound_py_any(py),
            Face::Text(text) => text.into_bound_py_any(py),
        });
        let hand = PyTuple::new(py, faces.collect::<PyResult<Vec<_>>>()?)?;
        self.scorer.bind(py).call1((hand,))?.extract()
    }

    pub fn take_raised(&self) -> Option<PyErr> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Breaks off the call that is under way, if there is one.
    pub fn interrupt(&self, py: Python<'_>) {
        // The caller is about to get an exception already, and that is the one that matters.
        let _ = self.scorer.call_method0(py, "interrupt");
    }
}

/// Does `work`, keeping Python's state for this thread meanwhile. Making it anew for each hand
/// would take longer than most scoring functions do.
pub fn with_thread_state<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    Python::attach(|py| py.detach(work))
}
