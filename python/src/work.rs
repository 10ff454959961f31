//! Running the library away from the caller's thread, which stays free to hear Ctrl-C.

use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

const STACK: usize = 16 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How long interrupted work has to wind down, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(300);

/// Does `work` without the GIL.
pub fn perform<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    perform_or_stop(py, work, || ())
}

/// As [`perform`], and calls `stop` if the caller is interrupted.
///
/// Each call has threads of its own. A pool that was kept would have none after `os.fork()`, and
/// none to spare for a scoring function that asks for a table itself.
pub fn perform_or_stop<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
    stop: impl FnOnce(),
) -> PyResult<T> {
    let (running, mut finished) = channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _running = running;
        let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK);
        threads.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(work))
    })?;
    let mut goes_on = |time| {
        let finished = &mut finished;
        py.detach(move || finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout))
    };
    while goes_on(BETWEEN_LOOKS) {
        if let Err(interruption) = look_for_interruption(py) {
            stop();
            goes_on(GRACE);
            return Err(interruption);
        }
    }
    let done = py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic));
    done.map_err(|cause| PyOSError::new_err(format!("can't start the solver's threads: {cause}")))
}

/// Signals reach only the main thread. A scoring function's thread is stopped by an exception
/// sent to it, which is raised only when some Python code runs.
fn look_for_interruption(py: Python<'_>) -> PyResult<()> {
    py.check_signals()?;
    py.eval(c"None", Some(&pyo3::types::PyDict::new(py)), None).map(drop)
}
