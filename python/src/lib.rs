//! The native half of the Python package. The modules in `dicewright/` wrap it, and turn Python
//! values into the plain text and numbers that it takes.

mod design;
mod scoring;
mod table;
mod work;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    dicewright,
    DesignError,
    PyValueError,
    "A design that can't be read, or a question that can't be answered.\n\n\
     Its message is the one that the command prints."
);

fn refusal(error: dicewright::Error) -> PyErr {
    DesignError::new_err(error.to_string())
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{DesignError, design::Design, design::Settings, table::Table};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_BYTES: usize = dicewright::Design::MAX_BYTES;

    #[pyfunction]
    fn command_line(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| dicewright::command_line(args))
    }
}
