//! Tables and their differences, as Python values and as text.

use std::sync::Arc;

use dicewright::{Cell, Diff, Format, Style};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::refusal;
use crate::work::perform;

#[pyclass(frozen, module = "dicewright._native")]
pub struct Table {
    table: Arc<dicewright::Table>,
    /// The differences that `table` lists, if it does. They have views of their own.
    diff: Option<Arc<Diff>>,
}

impl From<dicewright::Table> for Table {
    fn from(table: dicewright::Table) -> Self {
        Self { table: Arc::new(table), diff: None }
    }
}

#[pymethods]
impl Table {
    fn name(&self) -> &str {
        self.table.name()
    }

    fn heading(&self) -> String {
        self.table.heading()
    }

    fn method(&self) -> &str {
        self.table.accuracy().name()
    }

    fn columns(&self) -> &[String] {
        self.table.columns()
    }

    fn notes(&self) -> &[String] {
        self.table.notes()
    }

    fn __len__(&self) -> usize {
        self.table.rows().len()
    }

    /// Each row's values, with fractions if `exact`.
    fn values<'py>(&self, py: Python<'py>, exact: bool) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let table = self.table.clone();
        let rows: Vec<Vec<Value>> = perform(py, move || {
            let values = |row: &[Cell]| row.iter().map(|cell| Value::of(cell, exact)).collect();
            table.rows().map(values).collect()
        })?;
        let tuple = |row| py.check_signals().and_then(|()| PyTuple::new(py, row));
        rows.into_iter().map(tuple).collect()
    }

    /// The first rows as they are printed, each cell with whether it is a number.
    fn printed(&self, most: usize) -> Vec<Vec<(String, bool)>> {
        let printed = |cell: &Cell| (cell.to_string(), cell.to_f64().is_some());
        self.table.rows().take(most).map(|row| row.iter().map(printed).collect()).collect()
    }

    fn csv(&self, py: Python<'_>, fractions: bool) -> PyResult<String> {
        let mut style = Style::default();
        style.fractions = fractions;
        self.render(py, Format::Csv, style)
    }

    fn view(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Format::Table, Style::default())
    }

    fn chart(&self, py: Python<'_>) -> PyResult<String> {
        let table = self.table.clone();
        perform(py, move || table.chart())?.map_err(refusal)
    }

    fn diff(&self, py: Python<'_>, new: &Self, tolerance: f64) -> PyResult<Self> {
        let (old, new) = (self.table.clone(), new.table.clone());
        let compare = move || {
            let diff = Diff::between(&old, &new, tolerance)?;
            Ok(Self { table: Arc::new(diff.table()), diff: Some(Arc::new(diff)) })
        };
        perform(py, compare)?.map_err(refusal)
    }
}

impl Table {
    fn render(&self, py: Python<'_>, format: Format, style: Style) -> PyResult<String> {
        let (table, diff) = (self.table.clone(), self.diff.clone());
        perform(py, move || match diff {
            Some(diff) => diff.render(format, &style),
            None => table.render(format, &style),
        })
    }
}

/// A cell, with the slow part of its conversion done before the GIL is needed.
enum Value {
    Integer(String),
    Fraction(String),
    Float(f64),
    Flag(bool),
    Text(String),
    Empty,
}

impl Value {
    fn of(cell: &Cell, exact: bool) -> Self {
        (cell.to_integer().map(Self::Integer))
            .or_else(|| exact.then(|| cell.to_fraction())?.map(Self::Fraction))
            .or_else(|| cell.to_f64().map(Self::Float))
            .or_else(|| cell.to_bool().map(Self::Flag))
            .unwrap_or_else(|| match cell.is_empty() {
                true => Self::Empty,
                false => Self::Text(cell.to_string()),
            })
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Integer(digits) => integer(py, &digits),
            Self::Fraction(text) => {
                let (above, below) = text.split_once('/').unwrap_or((&text, "1"));
                let parts = (integer(py, above)?, integer(py, below)?);
                py.import("fractions")?.call_method1("Fraction", parts)
            }
            Self::Float(number) => number.into_bound_py_any(py),
            Self::Flag(flag) => flag.into_bound_py_any(py),
            Self::Text(text) => text.into_bound_py_any(py),
            Self::Empty => Ok(py.None().into_bound(py)),
        }
    }
}

fn integer<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    match digits.parse::<i64>() {
        Ok(small) => small.into_bound_py_any(py),
        // `int` refuses text of over 4,300 digits, but takes a `Decimal` of any length.
        Err(_) => {
            let decimal = py.import("decimal")?.call_method1("Decimal", (digits,))?;
            py.get_type::<PyInt>().call1((decimal,))
        }
    }
}
