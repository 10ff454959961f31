//! The native half of the Python package, which `dicewright/*.py` wrap.

#[pyo3::pymodule]
mod _native {}
