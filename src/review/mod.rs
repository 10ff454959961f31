//! Reports, and the differences between them.

/// What differs between two tables.
#[derive(Debug, Clone)]
pub struct Diff;
